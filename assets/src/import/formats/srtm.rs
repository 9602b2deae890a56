//! SRTM tiles: one degree square, in big-endian metres, with no header. Only the name says where one lies.

use std::io::{BufReader, Read};
use std::path::Path;

use flate2::read::GzDecoder;
use zip::ZipArchive;

use super::{Heights, NoData, Raster, cannot_read, has_extension, open};
use crate::import::geography::{Placing, Projection};
use crate::import::grid::Grid;
use crate::import::settings::refuse_any;
use crate::import::{Outcome, Reading};

/// The columns and rows of a tile of 3 arc-seconds, of one of 1, and of one that is halved toward a pole.
const SIZES: [[usize; 2]; 3] = [[1201, 1201], [3601, 3601], [1801, 3601]];
const MOST_BYTES: u64 = 2 * 3601 * 3601;
const VOID: f64 = -32768.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::import) enum Packing {
    Bare,
    Zip,
    Gzip,
}

pub(super) fn read(path: &Path, packing: Packing, reading: &Reading) -> Outcome<Raster> {
    refuse_any(
        &[("--ground-unit", reading.ground_unit.is_some())],
        "an SRTM tile",
    )?;
    let file = BufReader::new(open(path)?);
    let mut name = path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    let bytes = match packing {
        Packing::Bare => read_tile(file)?,
        Packing::Gzip if name.to_lowercase().contains(".hgt") => read_tile(GzDecoder::new(file))?,
        Packing::Gzip => {
            return Err(
                "it is compressed, and is not named as a .hgt.gz file: unpack it first".into(),
            );
        }
        Packing::Zip => {
            let damaged = |error| format!("the zip file is truncated or damaged: {error}");
            let mut archive = ZipArchive::new(file).map_err(damaged)?;
            let inside = only_tile(archive.file_names().filter_map(Result::ok))?;
            name = format!(
                "{} {name}",
                inside.rsplit(['/', '\\']).next().unwrap_or_default()
            );
            read_tile(archive.by_name(&inside).map_err(damaged)?)?
        }
    };
    let size = SIZES.into_iter().find(|size| 2 * size[0] * size[1] == bytes.len()).ok_or_else(|| {
        let length = if bytes.len() as u64 > MOST_BYTES { "more".into() } else { bytes.len().to_string() };
        format!(
            "it is truncated, or no SRTM tile: one has 2884802 bytes for 1201 x 1201 samples or {MOST_BYTES} for \
             3601 x 3601, and this has {length}"
        )
    })?;
    let placing = south_west_corner(&name).map(|[west, south]| Placing {
        first: [west, south + 1.0],
        step: size.map(|count| 1.0 / (count - 1) as f64),
        projection: Projection::Degrees,
        system: None,
    });
    if placing.is_none() && reading.cell.is_none() {
        return Err("only its name says where an SRTM tile lies: call it as it came, such as N57E011.hgt, or give --cell".into());
    }
    let nodata = NoData([Some(VOID), reading.nodata]);
    let values = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&pair| nodata.sift(i16::from_be_bytes(pair).into()));
    Ok(Raster {
        grid: Grid {
            size,
            values: values.collect(),
        },
        placing,
        heights: Heights::Of(1.0),
        notes: Vec::new(),
    })
}

fn read_tile(reader: impl Read) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    reader
        .take(MOST_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(cannot_read)?;
    Ok(bytes)
}

fn only_tile(names: impl Iterator<Item = impl AsRef<str>>) -> Outcome<String> {
    // macOS adds a file of attributes for each that it packs.
    let is_tile =
        |name: &String| has_extension(name.as_ref(), "hgt") && !name.starts_with("__MACOSX");
    let tiles: Vec<_> = names
        .map(|name| name.as_ref().to_owned())
        .filter(is_tile)
        .collect();
    match &tiles[..] {
        [tile] => Ok(tile.clone()),
        _ => Err(format!(
            "the zip file holds {} .hgt files, and is only read if it holds one: unpack it first",
            tiles.len()
        )),
    }
}

/// The longitude and the latitude in a name such as `N57E011`.
fn south_west_corner(name: &str) -> Option<[f64; 2]> {
    name.to_ascii_uppercase()
        .as_bytes()
        .windows(7)
        .find_map(|part| {
            let angle = |part: &[u8], [up, down]: [u8; 2], most: u8| {
                let size: u8 = str::from_utf8(&part[1..]).ok()?.parse().ok()?;
                let sign = [(up, 1.0), (down, -1.0)]
                    .into_iter()
                    .find(|pair| pair.0 == part[0])?
                    .1;
                (size <= most).then_some(sign * f64::from(size))
            };
            Some([
                angle(&part[3..], *b"EW", 180)?,
                angle(&part[..3], *b"NS", 90)?,
            ])
        })
}
