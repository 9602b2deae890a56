//! TIFF files that are pictures: aerial photos, and land covers with a palette.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use tiff::tags::Tag;

use super::chunks::Compression;
use super::geokeys::Tags;
use super::layout::{Layout, Tiff, explain, open_tiff};
use super::{READING, open};
use crate::import::geography::Placing;
use crate::import::{Outcome, Progress, Reading};
use crate::memory;
use crate::picture::{self, Decoding, Deep, Picture, jpeg};

// Values of `PhotometricInterpretation`.
const BLACK_IS_ZERO: u16 = 1;
const RGB: u16 = 2;
const PALETTE: u16 = 3;
const YCBCR: u16 = 6;

/// The values of `ExtraSamples` that make a band alpha. A fourth band is as often infrared.
const ALPHA: [u16; 2] = [1, 2];

/// Its first row is not always the north: see the sign of the placing's step.
pub(crate) fn read(
    path: &Path,
    reading: &Reading,
    progress: Progress<'_>,
) -> Outcome<(Picture, Option<Placing>)> {
    let (mut tiff, layout) = open_tiff(path, |_| Ok(()))?;
    let colours = Colours::read(&mut tiff, &layout)?;
    let placing = Tags::read(&mut tiff, path)?.map(reading, &mut Vec::new())?;
    let tables = tiff.get_tag_u8_vec(Tag::JPEGTables).unwrap_or_default();
    let mut levels = Picture {
        size: layout.size,
        pixels: memory::for_pixels(layout.size)?,
    };
    let mut file = BufReader::new(open(path)?);
    for index in 0..layout.places.len() {
        progress(READING, index as f64 / layout.places.len() as f64);
        let [[left, top], _] = layout.part(index);
        read_chunk(&mut file, &layout, index, &tables, &mut levels).map_err(|error| {
            format!("its pixels from row {top}, column {left} are damaged: {error}")
        })?;
    }
    levels
        .pixels
        .resize(layout.size[0] * layout.size[1], [0; 4]);
    Ok((colours.paint(levels), placing))
}

/// Stores the first four bands.
fn read_chunk(
    file: &mut BufReader<File>,
    layout: &Layout,
    index: usize,
    tables: &[u8],
    levels: &mut Picture<Deep>,
) -> io::Result<()> {
    let ((offset, count), [[left, top], [wide, tall]]) = (layout.places[index], layout.part(index));
    let (bands, first_band) = (layout.samples.bands, index / layout.chunks_per_band());
    if count == 0 || first_band >= 4 {
        return Ok(());
    }
    file.seek(SeekFrom::Start(offset))?;
    let mut store = |row: usize, samples: &mut dyn Iterator<Item = u16>| {
        let start = (top + row) * levels.size[0];
        // Memory is only touched as far as the file has proved sound.
        levels
            .pixels
            .resize(levels.pixels.len().max(start + levels.size[0]), [0; 4]);
        for pixel in &mut levels.pixels[start + left..][..wide] {
            for (band, sample) in (first_band..first_band + bands).zip(&mut *samples) {
                pixel
                    .get_mut(band)
                    .into_iter()
                    .for_each(|level| *level = sample);
            }
        }
    };
    let mut bytes = vec![0; layout.row_bytes()];
    let mut chunk = layout
        .compression
        .open(file.take(count), bytes.len() * tall)?;
    if layout.compression == Compression::Jpeg {
        let block = jpeg_chunk(tables, &mut chunk).map_err(io::Error::other)?;
        for (row, pixels) in block.pixels.chunks(block.size[0]).take(tall).enumerate() {
            store(
                row,
                &mut pixels
                    .iter()
                    .flat_map(|pixel| pixel.iter().take(bands).copied()),
            );
        }
        return Ok(());
    }
    for row in 0..tall {
        chunk.read_exact(&mut bytes)?;
        store(
            row,
            &mut layout
                .samples
                .decode(&mut bytes)
                .map(|sample| sample as u16),
        );
    }
    Ok(())
}

/// Each chunk is a JPEG file but for the tables that all share, which are one with no picture.
fn jpeg_chunk(tables: &[u8], chunk: &mut dyn Read) -> Outcome<Picture<Deep>> {
    let own = crate::files::read_all(chunk)?;
    let whole = match (tables.split_last_chunk::<2>(), own.get(2..)) {
        (Some((tables, _end)), Some(rest)) => [tables, rest].concat(),
        _ => own,
    };
    let decoding = Decoding {
        check: picture::checked_size,
        progress: &mut |_| {},
        convert: |pixel: Deep| pixel.map(|level| level >> 8),
    };
    jpeg::decode(&whole, decoding)
}

/// What the bands mean.
struct Colours {
    /// Of colour: 1 or 3.
    bands: usize,
    has_alpha: bool,
    /// All the reds, then the greens, then the blues.
    palette: Vec<u16>,
}

impl Colours {
    fn read(tiff: &mut Tiff, layout: &Layout) -> Outcome<Self> {
        let mut numbers = |tag| {
            tiff.find_tag_unsigned_vec::<u16>(tag)
                .map(Option::unwrap_or_default)
                .map_err(explain)
        };
        let (kind, extras) = (
            numbers(Tag::PhotometricInterpretation)?,
            numbers(Tag::ExtraSamples)?,
        );
        let is_jpeg = layout.compression == Compression::Jpeg;
        let bands = match (kind.first().copied().unwrap_or(BLACK_IS_ZERO), layout.bands) {
            _ if !layout.samples.are_levels() || (is_jpeg && layout.samples.bands > 3) => None,
            (RGB | BLACK_IS_ZERO, 3..) => Some(3),
            (YCBCR, 3) if is_jpeg => Some(3),
            (BLACK_IS_ZERO | PALETTE, _) => Some(1),
            _ => None,
        };
        let bands = bands.ok_or("its bands are not grey, a palette, or red, green and blue of 8 or 16 bits: save it as PNG")?;
        Ok(Self {
            bands,
            has_alpha: layout.bands == bands + 1
                && extras.last().is_some_and(|kind| ALPHA.contains(kind)),
            palette: numbers(Tag::ColorMap)?,
        })
    }

    fn paint(&self, levels: Picture<Deep>) -> Picture {
        // Cameras of 11 or 12 bits leave the top of 16 unused, so the brightest level is white.
        let brightest = levels
            .pixels
            .iter()
            .flat_map(|pixel| &pixel[..self.bands])
            .max();
        let white = u32::from(*brightest.unwrap_or(&0)).max(255);
        let channel = |pixel: Deep, channel: usize| match self.palette.len() / 3 {
            0 => (u32::from(pixel[channel % self.bands]) * 255 / white) as u8,
            count => {
                (self.palette[channel * count + usize::from(pixel[0]).min(count - 1)] >> 8) as u8
            }
        };
        let paint = |pixel: Deep| {
            let is_clear = self.has_alpha && pixel[self.bands] == 0;
            [
                channel(pixel, 0),
                channel(pixel, 1),
                channel(pixel, 2),
                if is_clear { 0 } else { u8::MAX },
            ]
        };
        Picture {
            size: levels.size,
            pixels: levels.pixels.into_iter().map(paint).collect(),
        }
    }
}
