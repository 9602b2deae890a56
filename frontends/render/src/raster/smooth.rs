//! The last pass: smooths the stairs of sloping edges, by Reshetov's morphological antialiasing.
//!
//! Where two rows differ sharply for a stretch, and the difference then steps up or down a row, the
//! true edge is a line through the middle of that step. The pixels it crosses are blended by the
//! area on its far side. Columns are treated likewise.

use bytemuck::{Pod, bytes_of, bytes_of_mut, cast_slice_mut};

use super::Band;
use super::block::mask;
use crate::colour::blend;

/// The difference in one channel that makes an edge. Grass seldom reaches it.
const CONTRAST: u8 = 26;

/// Pixels that are tested for edges together, in a loop that vectorizes.
const RUN: usize = 32;

#[inline(always)]
pub(super) fn smooth(band: &mut Band) {
    // The depths have done their work, so their buffer keeps the pixels as they were.
    let before: &mut [u32] = cast_slice_mut(band.depths);
    before.copy_from_slice(band.colours);
    let (width, height) = (band.screen.width as usize, band.rows.len());
    let rows = Lines {
        before,
        strides: [1, width],
        counts: [width, height],
    };
    let columns = Lines {
        before,
        strides: [width, 1],
        counts: [height, width],
    };
    for y in 0..height {
        let row = &before[y * width..][..width];
        let below = before
            .get((y + 1) * width..(y + 2) * width)
            .unwrap_or_default();
        find_edges(row, below, |x| rows.smooth_stair(band.colours, x, y));
        find_edges(row, &row[1..], |x| columns.smooth_stair(band.colours, y, x));
    }
}

/// Whether any channel differs sharply between two pixels, or two runs of them.
#[inline(always)]
fn differ<T: Pod>(one: &T, other: &T) -> bool {
    let gaps = bytes_of(one)
        .iter()
        .zip(bytes_of(other))
        .map(|(one, other)| one.abs_diff(*other));
    gaps.fold(0, u8::max) > CONTRAST
}

/// A bit for each pair of pixels that differ.
#[inline(always)]
fn edges(one: &[u32; RUN], other: &[u32; RUN]) -> u32 {
    let mut excess = [0u32; RUN];
    let pairs = bytes_of(one).iter().zip(bytes_of(other));
    for (excess, (one, other)) in bytes_of_mut(&mut excess).iter_mut().zip(pairs) {
        *excess = one.abs_diff(*other).saturating_sub(CONTRAST);
    }
    let bit = |index: usize| mask(excess[index] != 0) & 1 << index;
    (0..RUN).fold(0, |bits, index| bits | bit(index))
}

#[inline(always)]
fn find_edges(one: &[u32], other: &[u32], mut found: impl FnMut(usize)) {
    let runs = one.as_chunks().0.iter().zip(other.as_chunks().0);
    for (run, (one, other)) in runs.enumerate() {
        // Most runs have none, which is quicker to tell.
        let mut edges = if differ(one, other) {
            edges(one, other)
        } else {
            0
        };
        while edges != 0 {
            found(run * RUN + edges.trailing_zeros() as usize);
            edges &= edges - 1;
        }
    }
    let length = one.len().min(other.len());
    (length / RUN * RUN..length)
        .filter(|&index| differ(&one[index], &other[index]))
        .for_each(found);
}

/// The band as rows or as columns: index 0 runs along a line, and 1 from line to line.
struct Lines<'a> {
    before: &'a [u32],
    strides: [usize; 2],
    counts: [usize; 2],
}

impl Lines<'_> {
    fn index(&self, along: usize, line: usize) -> usize {
        along * self.strides[0] + line * self.strides[1]
    }

    fn at(&self, along: usize, line: usize) -> &u32 {
        &self.before[self.index(along, line)]
    }

    /// Smooths the stretch of edge between `line` and the next that starts at `first`, if one does.
    fn smooth_stair(&self, pixels: &mut [u32], first: usize, line: usize) {
        let is_split = |along: usize| differ(self.at(along, line), self.at(along, line + 1));
        if first > 0 && is_split(first - 1) {
            return;
        }
        let end = (first + 1..self.counts[0]).find(|&along| !is_split(along));
        let length = end.unwrap_or(self.counts[0]) - first;
        let ends = [
            (first, first.checked_sub(1), 1),
            (first + length - 1, end, -1),
        ];
        for (last, beyond, inward) in ends {
            // The line in which the edge steps is the one that changes colour past the end.
            let steps = |line| {
                beyond.is_some_and(|beyond| differ(self.at(last, line), self.at(beyond, line)))
            };
            let (crossed, other) = match (steps(line), steps(line + 1)) {
                (true, false) => (line, line + 1),
                (false, true) => (line + 1, line),
                _ => continue,
            };
            for count in 0..length.div_ceil(2) {
                // The triangle is half a pixel high at the step, and ends half way along.
                let share = match length - 2 * count {
                    1 => 32 / length,
                    left => 128 * (left - 1) / length,
                };
                let along = last.wrapping_add_signed(inward * count as isize);
                let pixel = &mut pixels[self.index(along, crossed)];
                *pixel = blend(*pixel, *self.at(along, other), share as u32);
            }
        }
    }
}
