//! PNG files: plain height maps, and the tiles of web maps that hold heights in their colours.

use std::io::BufReader;
use std::path::Path;

use png::{BitDepth, Decoder, Transformations};

use super::chunks::Compression;
use super::{Heights, NoData, READING, Raster, open};
use crate::heightmap::explain;
use crate::import::geography::Placing;
use crate::import::grid::{Grid, checked_size};
use crate::import::settings::refuse_any;
use crate::import::{Encoding, Outcome, Progress, Reading, Tile};

/// The shares of red, green and blue in brightness (ITU-R BT.709).
const BRIGHTNESS: [f64; 3] = [0.2126, 0.7152, 0.0722];

/// Turns pixels into values.
struct Palette {
    encoding: Encoding,
    channels: usize,
    /// The bytes of a channel.
    depth: usize,
    nodata: NoData,
    is_coloured: bool,
}

impl Palette {
    fn decode(&mut self, pixels: &[u8], values: &mut Vec<f32>) {
        for pixel in pixels.chunks_exact(self.channels * self.depth) {
            // Doubling a lone byte takes 255 to exactly 65,535.
            let level = |channel: usize| {
                let bytes = &pixel[channel * self.depth..];
                u16::from_be_bytes([bytes[0], bytes[self.depth - 1]])
            };
            let colour =
                [0, 1, 2].map(|channel| level(if self.channels < 3 { 0 } else { channel }));
            let is_clear = self.channels.is_multiple_of(2) && level(self.channels - 1) == 0;
            let [red, green, blue] = colour.map(|level| f64::from(level >> 8));
            self.is_coloured |= colour != [colour[0]; 3];
            values.push(
                self.nodata.sift(match self.encoding {
                    Encoding::Brightness => {
                        (0..3)
                            .map(|i| BRIGHTNESS[i] * f64::from(colour[i]))
                            .sum::<f64>()
                            / 65535.0
                    }
                    _ if is_clear => f64::NAN,
                    Encoding::Terrarium => red * 256.0 + green + blue / 256.0 - 32768.0,
                    Encoding::TerrainRgb => (red * 65536.0 + green * 256.0 + blue) / 10.0 - 10000.0,
                }),
            );
        }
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
    let file = open(path)?;
    let length = file.metadata().map_err(super::cannot_read)?.len();
    let mut decoder = Decoder::new(BufReader::new(file));
    decoder.set_transformations(Transformations::EXPAND);
    let header = decoder.read_header_info().map_err(explain)?;
    let size = checked_size(header.width.into(), header.height.into())?;
    if header.raw_bytes() as u64 / Compression::Deflate.most_inflation() > length {
        return Err(format!(
            "the file is truncated: {length} bytes cannot hold {} x {} pixels",
            size[0], size[1]
        ));
    }
    let mut reader = decoder.read_info().map_err(explain)?;
    if reader.info().is_animated() {
        return Err("it is an animation".into());
    }
    let (colour, depth) = reader.output_color_type();
    let mut palette = Palette {
        encoding,
        channels: colour.samples(),
        depth: if depth == BitDepth::Sixteen { 2 } else { 1 },
        nodata: NoData([None, reading.nodata]),
        is_coloured: false,
    };
    if encoding != Encoding::Brightness && palette.channels < 3 {
        return Err(
            "it is grey, and a Terrarium or Terrain-RGB tile is in colour: leave out --encoding"
                .into(),
        );
    }
    let mut values = Vec::with_capacity(size[0] * size[1]);
    if reader.info().interlaced {
        let mut pixels = vec![
            0;
            reader
                .output_buffer_size()
                .ok_or("it is too large for this computer")?
        ];
        reader.next_frame(&mut pixels).map_err(explain)?;
        palette.decode(&pixels, &mut values);
    } else {
        while let Some(row) = reader.next_row().map_err(explain)? {
            palette.decode(row.data(), &mut values);
            progress(READING, values.len() as f64 / (size[0] * size[1]) as f64);
        }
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
    if palette.is_coloured && reading.encoding.is_none() {
        notes.push("it is in colour, and is read by its brightness; for a map tile, give --encoding terrarium or terrain-rgb".into());
    }
    Ok(Raster {
        grid: Grid { size, values },
        placing: tile.map(|tile| Placing::of_tile(tile, size)),
        heights: match encoding {
            Encoding::Brightness => Heights::Shades {
                is_coloured: palette.is_coloured,
            },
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
