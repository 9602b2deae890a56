//! The part of a picture that the rasterizer and the HUD draw on.

use core::ops::Range;

use embedded_graphics::prelude::Size;

/// The rows of the screen that are being drawn.
pub(crate) struct Band<'a> {
    pub colours: &'a mut [u32],
    /// 1 / depth: larger is nearer, and 0 is the sky.
    pub depths: &'a mut [f32],
    pub screen: Size,
    pub rows: Range<i32>,
}

impl<'a> Band<'a> {
    /// A whole screen with no depths, for a HUD alone.
    pub fn flat(colours: &'a mut [u32], screen: Size) -> Self {
        let rows =
            0..(screen.height as usize).min(colours.len() / screen.width.max(1) as usize) as i32;
        Self {
            colours,
            depths: &mut [],
            screen,
            rows,
        }
    }

    /// A copy for one function's use, which the compiler can keep in registers.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Band<'_> {
        Band {
            depths: &mut self.depths[..self.colours.len()],
            colours: self.colours,
            screen: self.screen,
            rows: self.rows.clone(),
        }
    }

    #[inline]
    pub fn range(&self, row: i32, columns: Range<i32>) -> Range<usize> {
        let start = (row - self.rows.start) as usize * self.screen.width as usize;
        start + columns.start as usize..start + columns.end as usize
    }

    /// The colours of part of a row, which must lie in the band.
    #[inline]
    pub fn colours(&mut self, row: i32, columns: Range<i32>) -> &mut [u32] {
        let range = self.range(row, columns);
        &mut self.colours[range]
    }

    /// The same with their depths.
    #[inline]
    pub fn span(&mut self, row: i32, columns: Range<i32>) -> (&mut [u32], &mut [f32]) {
        let range = self.range(row, columns);
        (&mut self.colours[range.clone()], &mut self.depths[range])
    }
}
