//! The layout of a TIFF file. Only its first image is read: any others are overviews or masks.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use tiff::TiffError;
use tiff::decoder::{ChunkType, Decoder};
use tiff::tags::{ByteOrder, Tag};

use super::chunks::{Compression, Samples};
use super::{cannot_read, open};
use crate::import::Outcome;
use crate::import::grid::checked_size;

pub(super) type Tiff = Decoder<BufReader<File>>;

/// A tile may be wider than its image, but no real one is by more than this many samples.
const WIDEST_TILE: usize = 1 << 14;

/// The `PlanarConfiguration` in which each band has chunks of its own.
const PLANAR: u16 = 2;

/// More than any photo has.
const MOST_BANDS: usize = 16;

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
}
