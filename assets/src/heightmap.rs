//! Height maps from grey pictures.

use std::path::Path;

use crate::Outcome;
use crate::picture::{Decoding, Deep, Picture};

/// The most samples in a height map: 10,000 × 10,000, which bakes to 200 MB.
pub(crate) const MAX_SAMPLES: u64 = 100_000_000;

pub(crate) struct HeightMap {
    pub columns: u32,
    pub rows: u32,
    /// Row by row, two little-endian bytes each, from 0 for black to 65,535 for white.
    pub samples: Vec<u8>,
}

impl HeightMap {
    /// Reads a picture of any depth whose pixels are grey. Alpha is ignored.
    pub(crate) fn read(path: &Path, progress: &mut dyn FnMut(f64)) -> Outcome<Self> {
        let (mut count, mut first_coloured) = (0, None);
        let convert = |[red, green, blue, _]: Deep| {
            if red != green || red != blue {
                first_coloured.get_or_insert(count);
            }
            count += 1;
            red.to_le_bytes()
        };
        let decoding = Decoding {
            check: |columns, rows| checked_size(columns, rows, MAX_SAMPLES),
            progress,
            convert,
        };
        let Picture { size, pixels } = Picture::open(path, decoding)?;
        if let Some(index) = first_coloured {
            let (row, column) = (index / size[0], index % size[0]);
            return Err(format!(
                "the pixel in row {row}, column {column} is coloured; a height map is grey"
            ));
        }
        Ok(Self {
            columns: size[0] as u32,
            rows: size[1] as u32,
            samples: pixels.into_flattened(),
        })
    }
}

/// Of a grid of heights that may have up to `most` samples.
pub(crate) fn checked_size(columns: u64, rows: u64, most: u64) -> Outcome<[usize; 2]> {
    if columns < 2 || rows < 2 || columns.saturating_mul(rows) > most {
        return Err(format!(
            "it has {columns} x {rows} samples; allowed is at least 2 x 2, and up to {most} in all"
        ));
    }
    Ok([columns as usize, rows as usize])
}
