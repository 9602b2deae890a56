//! The formats of elevation files.

mod ascii;
mod chunks;
mod geokeys;
mod geotiff;
mod layout;
pub(super) mod orthophoto;
mod picture;
mod prj;
mod srtm;
pub(super) mod world;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::geography::Placing;
use super::grid::Grid;
use super::settings::refuse_any;
use super::{Outcome, Progress, Reading};
use crate::files::has_extension;

pub(super) const EXTENSIONS: [&str; 7] = ["tif", "tiff", "asc", "hgt", "zip", "gz", "png"];
pub(super) const READING: &str = "reading";

/// A file's content, before its heights are made metres.
pub(super) struct Raster {
    pub grid: Grid,
    pub placing: Option<Placing>,
    pub heights: Heights,
    pub notes: Vec<String>,
}

/// What a file says about its values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Heights {
    /// Each is so many metres.
    Of(f64),
    Unstated,
    /// They run from 0 for black to 1 for white.
    Shades {
        is_coloured: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    GeoTiff,
    Ascii,
    Png,
    Srtm(srtm::Packing),
}

impl Format {
    pub fn of(path: &Path) -> Outcome<Self> {
        // A pipe could not be read a second time.
        if !std::fs::metadata(path).map_err(cannot_read)?.is_file() {
            return Err("it is not a plain file".into());
        }
        let mut start = Vec::new();
        open(path)?
            .take(512)
            .read_to_end(&mut start)
            .map_err(cannot_read)?;
        Ok(match start[..] {
            [] => return Err("it is empty".into()),
            [b'P', b'K', 3, 4, ..] => Self::Srtm(srtm::Packing::Zip),
            _ if has_extension(path, "hgt") => Self::Srtm(srtm::Packing::Bare),
            [0x1f, 0x8b, ..] => Self::Srtm(srtm::Packing::Gzip),
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Self::GeoTiff,
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            _ if ascii::begins(&start) || has_extension(path, "asc") => Self::Ascii,
            _ => {
                return Err("it is not a GeoTIFF, an Esri ASCII grid, an SRTM .hgt file, a PNG, an OBJ or a glTF file".into());
            }
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::GeoTiff => "GeoTIFF",
            Self::Ascii => "Esri ASCII grid",
            Self::Png => "PNG",
            Self::Srtm(_) => "SRTM tile",
        }
    }

    pub fn read(self, path: &Path, reading: &Reading, progress: Progress<'_>) -> Outcome<Raster> {
        if self != Self::Png {
            refuse_any(&reading.of_pictures(), "any file but a PNG")?;
        }
        match self {
            Self::GeoTiff => geotiff::read(path, reading, progress),
            Self::Ascii => ascii::read(path, reading, progress),
            Self::Png => picture::read(path, reading, progress),
            Self::Srtm(packing) => srtm::read(path, packing, reading),
        }
    }
}

fn open(path: &Path) -> Outcome<File> {
    File::open(path).map_err(cannot_read)
}

fn cannot_read(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => "the file is truncated".into(),
        _ => format!("cannot read it: {error}"),
    }
}

/// The values that mark a hole: the file's and the user's.
#[derive(Clone, Copy)]
struct NoData([Option<f64>; 2]);

impl NoData {
    /// No ground is this far from sea level in any unit. Writers round the lowest `f32` in many ways.
    const ABSURD: f64 = 1e30;

    /// NaN for a hole.
    #[inline]
    fn sift(self, value: f64) -> f32 {
        let is_mark = |mark: Option<f64>| mark.is_some_and(|mark| mark as f32 == value as f32);
        match value.abs() < Self::ABSURD && !self.0.into_iter().any(is_mark) {
            true => value as f32,
            false => f32::NAN,
        }
    }
}
