//! PNG and JPEG files, as rectangles of whatever their pixels stand for.

#[cfg(feature = "jpeg")]
pub(crate) mod jpeg;
mod png;
mod resample;

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::Path;

#[cfg(feature = "import")]
pub(crate) use resample::Span;

use crate::{Outcome, files};

/// The most pixels that are read: 16,384 × 16,384, which take 1 GiB.
pub(crate) const MAX_PIXELS: u64 = 1 << 28;

/// Red, green, blue and alpha.
pub(crate) type Rgba = [u8; 4];
/// The same from 0 to 65,535, whatever the file's depth.
pub(crate) type Deep = [u16; 4];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Picture<T = Rgba> {
    /// Columns and rows.
    pub size: [usize; 2],
    /// Row by row from the top.
    pub pixels: Vec<T>,
}

/// How a file's pixels become a picture's.
pub(crate) struct Decoding<'a, F> {
    /// Refuses a size that a header claims, before any room is made for it.
    pub check: fn(u64, u64) -> Outcome<[usize; 2]>,
    /// Is told the share that is done.
    pub progress: &'a mut dyn FnMut(f64),
    pub convert: F,
}

pub(crate) fn checked_size(columns: u64, rows: u64) -> Outcome<[usize; 2]> {
    match (1..=MAX_PIXELS).contains(&columns.saturating_mul(rows)) {
        true => Ok([columns as usize, rows as usize]),
        false => Err(format!(
            "it has {columns} x {rows} pixels; allowed are 1 to {MAX_PIXELS} in all"
        )),
    }
}

/// From 0 to 65,535, by the shares of ITU-R BT.709. Grey keeps its level.
pub(crate) fn brightness([red, green, blue, _]: Deep) -> f64 {
    (2126.0 * f64::from(red) + 7152.0 * f64::from(green) + 722.0 * f64::from(blue)) / 10_000.0
}

impl<T> Picture<T> {
    pub fn open(path: &Path, decoding: Decoding<'_, impl FnMut(Deep) -> T>) -> Outcome<Self> {
        let file = files::open(path)?;
        let length = File::metadata(&file).map_err(files::explain)?.len();
        Self::decode(BufReader::new(file), length, decoding)
    }

    /// Gamma and colour profiles are ignored.
    fn decode(
        mut file: impl BufRead + Seek,
        length: u64,
        decoding: Decoding<'_, impl FnMut(Deep) -> T>,
    ) -> Outcome<Self> {
        match file.fill_buf().map_err(files::explain)? {
            [] => Err("it is empty".into()),
            #[cfg(feature = "jpeg")]
            [0xff, 0xd8, ..] => jpeg::decode(&files::read_all(file)?, decoding),
            #[cfg(not(feature = "jpeg"))]
            [0xff, 0xd8, ..] => Err(crate::needs_feature("a JPEG file", "jpeg")),
            [0x89, ..] => png::decode(file, length, decoding),
            _ => Err("it is neither a PNG nor a JPEG file".into()),
        }
    }

    /// The pixel in which a place falls, where the whole picture runs from 0 to 1 each way.
    pub fn at(&self, place: [f64; 2]) -> &T {
        let index = |axis: usize| {
            ((place[axis] * self.size[axis] as f64) as usize).min(self.size[axis] - 1)
        };
        &self.pixels[index(1) * self.size[0] + index(0)]
    }
}

fn in_colour(progress: &mut dyn FnMut(f64)) -> Decoding<'_, impl FnMut(Deep) -> Rgba> {
    Decoding {
        check: checked_size,
        progress,
        convert: |pixel: Deep| pixel.map(|level| (level >> 8) as u8),
    }
}

impl Picture {
    pub fn read(path: &Path, progress: &mut dyn FnMut(f64)) -> Outcome<Self> {
        Self::open(path, in_colour(progress))
    }

    pub fn from_bytes(bytes: &[u8], progress: &mut dyn FnMut(f64)) -> Outcome<Self> {
        Self::decode(Cursor::new(bytes), bytes.len() as u64, in_colour(progress))
    }
}
