//! Goes along a span several pixels at a time, in arrays, so that the work on them vectorizes.

use core::ops::Range;

use super::Band;

pub(super) const BLOCK: usize = 8;

/// Pixels of a row. The last block of a span reaches past its end, and must leave those pixels as they are.
pub(super) struct Block<'a> {
    pub colours: &'a mut [u32; BLOCK],
    pub depths: &'a mut [f32; BLOCK],
    /// Pixels from its first to the end of the span.
    pub left: i32,
}

impl Band<'_> {
    #[inline(always)]
    pub(super) fn each_block(
        &mut self,
        row: i32,
        columns: Range<i32>,
        mut visit: impl FnMut(Block),
    ) {
        let mut left = columns.end - columns.start;
        // A screen has under 2^32 pixels, and the compiler then needs no test for overflow.
        let mut at = self.range(row, columns).start as u32;
        let depths = &mut self.depths[..self.colours.len()];
        while let Some(colours) = block_at(self.colours, at)
            && let Some(depths) = block_at(depths, at)
        {
            visit(Block {
                colours,
                depths,
                left,
            });
            (at, left) = (at + BLOCK as u32, left - BLOCK as i32);
            if left <= 0 {
                return;
            }
        }
        // The buffers end within this block.
        let (at, count) = (at as usize, left as usize);
        let (mut colours, mut depths) = ([0; BLOCK], [0.0; BLOCK]);
        colours[..count].copy_from_slice(&self.colours[at..][..count]);
        depths[..count].copy_from_slice(&self.depths[at..][..count]);
        visit(Block {
            colours: &mut colours,
            depths: &mut depths,
            left,
        });
        self.colours[at..][..count].copy_from_slice(&colours[..count]);
        self.depths[at..][..count].copy_from_slice(&depths[..count]);
    }
}

#[inline(always)]
fn block_at<T>(buffer: &mut [T], at: u32) -> Option<&mut [T; BLOCK]> {
    buffer
        .get_mut(at as usize..at as usize + BLOCK)?
        .first_chunk_mut()
}

/// All ones or all zeros. Unlike a branch, it vectorizes.
#[inline(always)]
pub(super) fn mask(is_set: bool) -> u32 {
    u32::from(is_set).wrapping_neg()
}

#[inline(always)]
pub(super) fn choose(mask: u32, set: u32, clear: u32) -> u32 {
    set & mask | clear & !mask
}

#[inline(always)]
pub(super) fn choose_float(mask: u32, set: f32, clear: f32) -> f32 {
    f32::from_bits(choose(mask, set.to_bits(), clear.to_bits()))
}

#[inline(always)]
pub(super) fn is_any_set(masks: [u32; BLOCK]) -> bool {
    masks.iter().fold(0, |any, own| any | own) != 0
}
