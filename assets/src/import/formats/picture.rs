//! PNG files: plain height maps, and the tiles of web maps that hold heights in their colours.

use std::path::Path;

use super::{Heights, NoData, READING, Raster};
use crate::import::geography::Placing;
use crate::import::grid::{Grid, checked_size};
use crate::import::settings::refuse_any;
use crate::import::{Encoding, Outcome, Progress, Reading, Tile};
use crate::picture::{Decoding, Deep, Picture, brightness};

fn value(pixel: Deep, encoding: Encoding) -> f64 {
    let [red, green, blue, _] = pixel.map(|level| f64::from(level >> 8));
    match encoding {
        Encoding::Brightness => brightness(pixel) / 65535.0,
        _ if pixel[3] == 0 => f64::NAN,
        Encoding::Terrarium => red * 256.0 + green + blue / 256.0 - 32768.0,
        Encoding::TerrainRgb => (red * 65536.0 + green * 256.0 + blue) / 10.0 - 10000.0,
    }
}

pub(super) fn read(path: &Path, reading: &Reading, progress: Progress<'_>) -> Outcome<Raster> {
    let encoding = reading.encoding.unwrap_or(Encoding::Brightness);
    refuse_any(
        &[("--ground-unit", reading.ground_unit.is_some())],
        "a PNG file: give --cell in metres",
    )?;
    match encoding {
        Encoding::Brightness => refuse_any(
            &[("--height-unit", reading.height_unit.is_some())],
            "a plain PNG file: give --heights in metres",
        )?,
        _ => refuse_any(
            &[("--heights", reading.heights.is_some())],
            "a tile, whose colours are metres",
        )?,
    }
    let (nodata, mut is_coloured) = (NoData([None, reading.nodata]), false);
    let decoding = Decoding {
        check: checked_size,
        progress: &mut |share| progress(READING, share),
        convert: |pixel: Deep| {
            is_coloured |= pixel[..3] != [pixel[0]; 3];
            nodata.sift(value(pixel, encoding))
        },
    };
    let Picture {
        size,
        pixels: values,
    } = Picture::open(path, decoding)?;
    if encoding != Encoding::Brightness && !is_coloured {
        return Err(
            "it is grey, and a Terrarium or Terrain-RGB tile is in colour: leave out --encoding"
                .into(),
        );
    }

    let mut notes = Vec::new();
    let mut tile = reading.tile;
    if encoding != Encoding::Brightness && tile.is_none() && reading.cell.is_none() {
        let (text, found) = tile_in(path)
            .ok_or("a tile does not hold its cell size: give --tile Z/X/Y, or --cell in metres")?;
        notes.push(format!(
            "by its path it is taken as the tile {text}; --tile says otherwise"
        ));
        tile = Some(found);
    }
    if is_coloured && reading.encoding.is_none() {
        notes.push("it is in colour, and is read by its brightness; for a map tile, give --encoding terrarium or terrain-rgb".into());
    }
    Ok(Raster {
        grid: Grid { size, values },
        placing: tile.map(|tile| Placing::of_tile(tile, size)),
        heights: match encoding {
            Encoding::Brightness => Heights::Shades { is_coloured },
            _ => Heights::Of(1.0),
        },
        notes,
    })
}

/// The tile of a path that ends as a tile server's does, in `Z/X/Y.png`.
fn tile_in(path: &Path) -> Option<(String, Tile)> {
    let column = path.parent()?;
    let parts = [
        column.parent()?.file_name()?,
        column.file_name()?,
        path.file_stem()?,
    ];
    let text = parts.map(|part| part.to_string_lossy()).join("/");
    let tile = text.parse().ok()?;
    Some((text, tile))
}
