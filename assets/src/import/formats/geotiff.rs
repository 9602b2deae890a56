//! The layout of a TIFF file. Only its first image is read: any others are overviews or masks.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use tiff::TiffError;
use tiff::decoder::{ChunkType, Decoder};
use tiff::tags::{ByteOrder, Tag};

use super::chunks::{Compression, Samples};
use super::geokeys::Tags;
use super::{NoData, READING, Raster, cannot_read, open};
use crate::import::grid::{Grid, checked_size};
use crate::import::{Outcome, Progress, Reading};
use crate::memory;

pub(super) type Tiff = Decoder<BufReader<File>>;

/// A tile may be wider than its image, but no real one is by more than this many samples.
const WIDEST_TILE: usize = 1 << 14;

/// The `PlanarConfiguration` in which each band has chunks of its own.
const PLANAR: u16 = 2;

/// More than any photo has.
const MOST_BANDS: usize = 16;

/// The bit of an image's type that makes it a mask.
const MASK: u32 = 4;

pub(super) fn explain(error: TiffError) -> String {
    match error {
        TiffError::IoError(error) => cannot_read(error),
        TiffError::UnsupportedError(what) => {
            format!("this kind of TIFF file cannot be read: {what}")
        }
        TiffError::LimitsExceeded => "one of its tags is larger than any real file's".into(),
        other => format!("it is not a sound TIFF file: {other}"),
    }
}

/// `accept` may refuse its kind, which says more than any damage would.
pub(super) fn open_tiff(
    path: &Path,
    accept: fn(&Layout) -> Outcome<()>,
) -> Outcome<(Tiff, Layout)> {
    let file = open(path)?;
    let length = file.metadata().map_err(cannot_read)?.len();
    let mut tiff = Decoder::new(BufReader::new(file)).map_err(explain)?;
    let layout = Layout::read(&mut tiff)?;
    accept(&layout)?;
    layout.check(length)?;
    Ok((tiff, layout))
}

fn holds_heights(layout: &Layout) -> Outcome<()> {
    let bands = layout.bands;
    if bands != 1 {
        return Err(format!(
            "it has {bands} bands, as a photo or a shaded map has, and elevation has one; \
             `gdal_translate -b 1` keeps the first"
        ));
    }
    if layout.compression == Compression::Jpeg {
        return Err("its compression, JPEG, is for photos: it does not keep heights".into());
    }
    Ok(())
}

pub(super) fn read(path: &Path, reading: &Reading, progress: Progress<'_>) -> Outcome<Raster> {
    let (mut tiff, layout) = open_tiff(path, holds_heights)?;
    let tags = Tags::read(&mut tiff, path)?;
    let (heights, mut notes) = (tags.heights(reading)?, Vec::new());
    if tags.nodata().or(reading.nodata).is_none() && has_mask(&mut tiff) {
        notes.push(
            "it has a mask, which is not read; --nodata names the value that its holes have".into(),
        );
    }
    let (placing, flips) = tags.placing(layout.size, reading, &mut notes)?.unzip();

    let mut grid = layout.decode(
        &mut BufReader::new(open(path)?),
        NoData([tags.nodata(), reading.nodata]),
        progress,
    )?;
    grid.flip(flips.unwrap_or_default());
    if let Some([scale, offset]) = tags.scale_and_offset() {
        grid.map(|value| value * scale + offset);
    }
    Ok(Raster {
        grid,
        placing,
        heights,
        notes,
    })
}

/// GDAL writes one as the second image.
fn has_mask(tiff: &mut Tiff) -> bool {
    let next = tiff.image_ifd().directory().next();
    let directory = next.and_then(|next| tiff.read_directory(next).ok());
    directory.is_some_and(|directory| {
        let kind = tiff
            .read_directory_tags(&directory)
            .get_tag_u32(Tag::NewSubfileType);
        kind.is_ok_and(|kind| kind & MASK != 0)
    })
}

pub(super) struct Layout {
    pub size: [usize; 2],
    /// The columns and rows of a strip or a tile: a *chunk*.
    chunk: [usize; 2],
    /// Where each is, and its bytes. A sparse file gives none to those that have no data.
    pub places: Vec<(u64, u64)>,
    pub compression: Compression,
    /// In all. A chunk holds them all, or each has chunks of its own.
    pub bands: usize,
    pub samples: Samples,
}

impl Layout {
    fn read(tiff: &mut Tiff) -> Outcome<Self> {
        let (columns, rows) = tiff.dimensions().map_err(explain)?;
        let size = checked_size(columns.into(), rows.into())?;
        let (is_big_endian, (wide, tall)) = (
            tiff.byte_order() == ByteOrder::BigEndian,
            tiff.chunk_dimensions(),
        );
        let [offsets, counts] = match tiff.get_chunk_type() {
            ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
            ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
        };
        let mut all = |tag| {
            tiff.find_tag_unsigned_vec(tag)
                .map(Option::unwrap_or_default)
                .map_err(explain)
        };
        let places = all(offsets)?.into_iter().zip(all(counts)?).collect();
        let mut number = |tag| {
            let numbers = tiff.find_tag_unsigned_vec(tag).map_err(explain)?;
            Outcome::Ok(
                numbers
                    .and_then(|all| all.first().copied())
                    .unwrap_or(1_u16),
            )
        };
        let bands = usize::from(number(Tag::SamplesPerPixel)?);
        if !(1..=MOST_BANDS).contains(&bands) {
            return Err(format!(
                "it has {bands} bands, and allowed are 1 to {MOST_BANDS}"
            ));
        }
        let compression = Compression::of(number(Tag::Compression)?)?;
        // Writers leave the tag in files whose compression takes no predictor.
        let is_predicted = !matches!(
            compression,
            Compression::None | Compression::PackBits | Compression::Jpeg
        );
        let predictor = if is_predicted {
            number(Tag::Predictor)?
        } else {
            1
        };
        let mut samples = Samples::new(
            number(Tag::BitsPerSample)?,
            number(Tag::SampleFormat)?,
            predictor,
            is_big_endian,
        )?;
        if number(Tag::PlanarConfiguration)? != PLANAR {
            samples.bands = bands;
        }
        Ok(Self {
            size,
            chunk: [wide.max(1) as usize, (tall.max(1) as usize).min(size[1])],
            places,
            compression,
            bands,
            samples,
        })
    }

    pub fn chunks_per_band(&self) -> usize {
        self.size[0].div_ceil(self.chunk[0]) * self.size[1].div_ceil(self.chunk[1])
    }

    /// The first column and row of a chunk, and how many of each are in the image.
    pub fn part(&self, index: usize) -> [[usize; 2]; 2] {
        let index = index % self.chunks_per_band();
        let across = self.size[0].div_ceil(self.chunk[0]);
        let first = [
            index % across * self.chunk[0],
            index / across * self.chunk[1],
        ];
        [
            first,
            [0, 1].map(|axis| self.chunk[axis].min(self.size[axis] - first[axis])),
        ]
    }

    pub fn row_bytes(&self) -> usize {
        self.chunk[0] * self.samples.bands * self.samples.width
    }

    /// Whether a file of this length can hold what its tags claim.
    fn check(&self, length: u64) -> Outcome<()> {
        let ([columns, rows], [wide, tall]) = (self.size, self.chunk);
        if self.places.len() != self.chunks_per_band() * (self.bands / self.samples.bands)
            || wide > columns + WIDEST_TILE
        {
            let count = self.places.len();
            return Err(format!(
                "its {count} strips or tiles of {wide} x {tall} do not make up {columns} x {rows} samples"
            ));
        }
        for (index, &(offset, count)) in self
            .places
            .iter()
            .enumerate()
            .filter(|(_, place)| place.1 != 0)
        {
            let (end, rows) = (offset.saturating_add(count), self.part(index)[1][1]);
            if end > length {
                return Err(format!(
                    "the file is truncated: it has {length} bytes, and its samples run past byte {end}"
                ));
            }
            if self.row_bytes() as u64 * rows as u64
                > count.saturating_mul(self.compression.most_inflation())
            {
                return Err(format!(
                    "the file is truncated: {count} bytes cannot hold {wide} x {rows} samples"
                ));
            }
        }
        Ok(())
    }

    fn decode(
        &self,
        file: &mut BufReader<File>,
        nodata: NoData,
        progress: Progress<'_>,
    ) -> Outcome<Grid> {
        let (columns, mut bytes) = (self.size[0], vec![0; self.row_bytes()]);
        let mut values = memory::for_pixels(self.size)?;
        for (index, &(offset, count)) in self.places.iter().enumerate() {
            progress(READING, index as f64 / self.places.len() as f64);
            let [[left, top], [wide, tall]] = self.part(index);
            let mut read = || -> io::Result<()> {
                file.seek(SeekFrom::Start(offset))?;
                let mut chunk = self
                    .compression
                    .open(file.by_ref().take(count), bytes.len() * tall)?;
                for start in (top..top + tall).map(|row| row * columns) {
                    chunk.read_exact(&mut bytes)?;
                    // Memory is only touched as far as the file has proved sound.
                    values.resize(values.len().max(start + columns), f32::NAN);
                    for (value, sample) in values[start + left..][..wide]
                        .iter_mut()
                        .zip(self.samples.decode(&mut bytes))
                    {
                        *value = nodata.sift(sample);
                    }
                }
                Ok(())
            };
            if count != 0 {
                read().map_err(|error| {
                    format!("its samples from row {top}, column {left} are damaged: {error}")
                })?;
            }
        }
        values.resize(columns * self.size[1], f32::NAN);
        Ok(Grid {
            size: self.size,
            values,
        })
    }
}
