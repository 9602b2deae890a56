//! The samples of a TIFF file. Only its first image is read: any others are overviews or masks.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;

use tiff::TiffError;
use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::Tag;

use super::geokeys::Tags;
use super::{NoData, READING, Raster, cannot_read, open};
use crate::import::grid::{Grid, checked_size};
use crate::import::{Outcome, Progress, Reading};

pub(super) type Tiff = Decoder<BufReader<File>>;

/// The compressions that can be read, by their codes: none, LZW, Deflate twice, and PackBits.
const COMPRESSIONS: [u16; 5] = [1, 5, 8, 32946, 32773];
/// None of them makes more bytes than this of one.
const MOST_INFLATION: u64 = 4096;
/// Room for a whole image of the largest size in one strip.
const MOST_CHUNK_BYTES: usize = 1 << 30;

pub(super) fn explain(error: TiffError) -> String {
    match error {
        TiffError::IoError(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
            cannot_read(error)
        }
        TiffError::UnsupportedError(what) => {
            format!("this kind of TIFF file cannot be read: {what}")
        }
        TiffError::LimitsExceeded => {
            "one of its tags, strips or tiles is larger than any real file's".into()
        }
        other => format!("it is not a sound TIFF file: {other}"),
    }
}

pub(super) fn read(path: &Path, reading: &Reading, progress: Progress<'_>) -> Outcome<Raster> {
    let file = open(path)?;
    let length = file.metadata().map_err(cannot_read)?.len();
    let mut limits = Limits::default();
    (limits.decoding_buffer_size, limits.intermediate_buffer_size) =
        (MOST_CHUNK_BYTES, MOST_CHUNK_BYTES);
    let mut tiff = Decoder::new(BufReader::new(file))
        .map_err(explain)?
        .with_limits(limits);
    let (columns, rows) = tiff.dimensions().map_err(explain)?;
    let size = checked_size(columns.into(), rows.into())?;
    check_layout(&mut tiff)?;
    let stored = stored_chunks(&mut tiff, length)?;
    let tags = Tags::read(&mut tiff)?;
    let mut notes = Vec::new();
    let (placing, flips) = tags.placing(size, reading, &mut notes)?.unzip();

    let mut grid = read_samples(
        &mut tiff,
        size,
        &stored,
        NoData([tags.nodata, reading.nodata]),
        progress,
    )?;
    grid.flip(flips.unwrap_or_default());
    if let Some([scale, offset]) = tags.scale_and_offset() {
        grid.map(|value| value * scale + offset);
    }
    Ok(Raster {
        grid,
        placing,
        heights: tags.heights(),
        notes,
    })
}

fn check_layout(tiff: &mut Tiff) -> Outcome<()> {
    let mut number =
        |tag| Ok::<u16, String>(tiff.find_tag_unsigned(tag).map_err(explain)?.unwrap_or(1));
    let (bands, compression) = (number(Tag::SamplesPerPixel)?, number(Tag::Compression)?);
    if bands != 1 {
        return Err(format!(
            "it has {bands} bands, as a photo or a shaded map has, and elevation has one; \
             `gdal_translate -b 1` keeps the first"
        ));
    }
    if !COMPRESSIONS.contains(&compression) {
        let name = match compression {
            6 | 7 => "JPEG".into(),
            34887 => "LERC".into(),
            34925 => "LZMA".into(),
            50000 => "ZSTD".into(),
            code => format!("number {code}"),
        };
        return Err(format!(
            "its compression, {name}, cannot be read; `gdal_translate -co COMPRESS=DEFLATE` changes it"
        ));
    }
    match number(Tag::BitsPerSample)? {
        8 | 16 | 32 | 64 => Ok(()),
        bits => Err(format!(
            "its samples have {bits} bits; allowed are 8, 16, 32 and 64"
        )),
    }
}

/// Whether each strip or tile is in the file. A sparse file leaves out those that have no data.
fn stored_chunks(tiff: &mut Tiff, length: u64) -> Outcome<Vec<bool>> {
    let tags = match tiff.get_chunk_type() {
        ChunkType::Strip => [Tag::StripOffsets, Tag::StripByteCounts],
        ChunkType::Tile => [Tag::TileOffsets, Tag::TileByteCounts],
    };
    let [offsets, counts] = tags.map(|tag| tiff.find_tag_unsigned_vec::<u64>(tag));
    let [offsets, counts] =
        [offsets.map_err(explain)?, counts.map_err(explain)?].map(Option::unwrap_or_default);
    let end = offsets
        .iter()
        .zip(&counts)
        .map(|(offset, count)| offset.saturating_add(*count))
        .max();
    if let Some(end) = end.filter(|&end| end > length) {
        return Err(format!(
            "the file is truncated: it has {length} bytes, and its samples run to byte {end}"
        ));
    }
    let (width, height) = tiff.chunk_dimensions();
    let most = counts
        .iter()
        .max()
        .unwrap_or(&0)
        .saturating_mul(MOST_INFLATION);
    if most != 0 && u64::from(width) * u64::from(height.min(tiff.chunk_data_dimensions(0).1)) > most
    {
        return Err(format!(
            "the file is truncated: its bytes cannot hold {width} x {height} samples"
        ));
    }
    Ok(counts.iter().map(|&count| count != 0).collect())
}

fn read_samples(
    tiff: &mut Tiff,
    size: [usize; 2],
    stored: &[bool],
    nodata: NoData,
    progress: Progress<'_>,
) -> Outcome<Grid> {
    let (width, height) = tiff.chunk_dimensions();
    let [width, height] = [width, height].map(|count| count.max(1) as usize);
    let across = size[0].div_ceil(width);
    if stored.len() != across * size[1].div_ceil(height) {
        return Err(format!(
            "its {} strips or tiles do not make up {} x {} samples",
            stored.len(),
            size[0],
            size[1]
        ));
    }
    let mut values = Vec::with_capacity(size[0] * size[1]);
    for (index, &is_stored) in stored.iter().enumerate() {
        progress(READING, index as f64 / stored.len() as f64);
        let chunk = is_stored
            .then(|| tiff.read_chunk(index as u32))
            .transpose()
            .map_err(explain)?;
        let (left, top) = (index % across * width, index / across * height);
        // Memory is only touched as far as the file has proved sound.
        values.resize((top + height).min(size[1]) * size[0], f32::NAN);
        let own_width = width.min(size[0] - left);
        let places = values[top * size[0]..]
            .chunks_mut(size[0])
            .flat_map(|row| &mut row[left..left + own_width]);
        macro_rules! copy {
            ($($kind:ident)+) => {
                match &chunk {
                    $(Some(DecodingResult::$kind(samples)) => {
                        places.zip(samples).for_each(|(place, &sample)| *place = nodata.sift(sample as f64))
                    })+
                    Some(DecodingResult::F16(samples)) => {
                        places.zip(samples).for_each(|(place, sample)| *place = nodata.sift(sample.to_f64()))
                    }
                    None => {}
                }
            };
        }
        copy!(U8 U16 U32 U64 I8 I16 I32 I64 F32 F64);
    }
    Ok(Grid { size, values })
}
