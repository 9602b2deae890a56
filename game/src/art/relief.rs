//! A height map that is only drawn.

use core::fmt;

use truestep::{Real, limits};

use crate::wire::{Sink, Wire, read};

/// Heights over the terrain's own rectangle, from corner to corner, with any number of samples.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Relief<'a> {
    size: [u32; 2],
    heights: [Real; 2],
    samples: &'a [[u8; 2]],
}

impl<'a> Relief<'a> {
    /// `samples` run row by row, each two little-endian bytes, from 0 at the first of `heights` to 65,535 at the
    /// second. `None` if they do not fill a `size` of at least 2 x 2, or a height is out of [`limits::HEIGHT`].
    pub fn new(size: [u32; 2], heights: [Real; 2], samples: &'a [u8]) -> Option<Self> {
        let samples = samples.as_chunks().0;
        let is_sound = size.iter().all(|&count| count >= 2)
            && u64::from(size[0]) * u64::from(size[1]) == samples.len() as u64
            && heights.iter().all(|height| limits::HEIGHT.contains(height));
        is_sound.then_some(Self {
            size,
            heights,
            samples,
        })
    }

    /// Its columns and rows.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The heights of samples 0 and 65,535, in the terrain's frame.
    pub fn heights(&self) -> [Real; 2] {
        self.heights
    }

    /// A column or row past the last means the last.
    #[inline]
    pub fn sample(&self, column: u32, row: u32) -> u16 {
        let [columns, rows] = self.size;
        let index =
            row.min(rows - 1) as usize * columns as usize + column.min(columns - 1) as usize;
        u16::from_le_bytes(self.samples[index])
    }

    pub(super) fn read(mut bytes: &'a [u8]) -> Option<Self> {
        Self::new(read(&mut bytes)?, read(&mut bytes)?, bytes)
    }

    pub(super) fn write(&self, sink: &mut Sink) {
        self.size.write(sink);
        self.heights.write(sink);
        sink(self.samples.as_flattened());
    }
}

impl fmt::Debug for Relief<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Relief").field(&self.size).finish()
    }
}
