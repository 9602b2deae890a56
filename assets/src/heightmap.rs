//! Height maps from PNG files.

use std::fs::File;
use std::io::{BufReader, ErrorKind};
use std::path::Path;

use png::{BitDepth, Decoder, DecodingError, Transformations};

/// The most samples in a height map: 10,000 × 10,000, which bakes to 200 MB.
pub(crate) const MAX_SAMPLES: u64 = 100_000_000;

pub(crate) struct HeightMap {
    pub columns: u32,
    pub rows: u32,
    /// Row by row, two little-endian bytes each, from 0 for black to 65,535 for white.
    pub samples: Vec<u8>,
}

impl HeightMap {
    /// Reads a PNG of any depth whose pixels are grey. Alpha and gamma are ignored.
    pub(crate) fn read(path: &Path) -> Result<Self, String> {
        let file = File::open(path).map_err(|error| error.to_string())?;
        let mut decoder = Decoder::new(BufReader::new(file));
        // Palettes and depths under 8 become 8 bits; 16 bits stay.
        decoder.set_transformations(Transformations::EXPAND);
        let (columns, rows) = decoder.read_header_info().map_err(explain)?.size();
        if columns < 2 || rows < 2 || u64::from(columns) * u64::from(rows) > MAX_SAMPLES {
            return Err(format!(
                "it has {columns} x {rows} samples; \
                 allowed is at least 2 x 2, and up to {MAX_SAMPLES} in all"
            ));
        }

        let mut reader = decoder.read_info().map_err(explain)?;
        let size = reader
            .output_buffer_size()
            .ok_or("it is too large for this computer")?;
        let mut pixels = vec![0; size];
        let format = reader.next_frame(&mut pixels).map_err(explain)?;
        if (format.width, format.height) != (columns, rows) {
            return Err("it is an animation".into());
        }
        let depth = if format.bit_depth == BitDepth::Sixteen {
            2
        } else {
            1
        };
        let samples =
            grey_levels(&pixels, format.color_type.samples(), depth).map_err(|index| {
                let (row, column) = (index / columns as usize, index % columns as usize);
                format!("the pixel in row {row}, column {column} is coloured; a height map is grey")
            })?;
        Ok(Self {
            columns,
            rows,
            samples,
        })
    }
}

/// From pixels of `channels` samples, each of `depth` bytes. Fails with the index of one in colour.
fn grey_levels(pixels: &[u8], channels: usize, depth: usize) -> Result<Vec<u8>, usize> {
    let colours = if channels < 3 { 1 } else { 3 };
    let pixels = pixels.chunks_exact(channels * depth);
    let mut samples = Vec::with_capacity(pixels.len() * 2);
    for (index, pixel) in pixels.enumerate() {
        let level = &pixel[..depth];
        if pixel
            .chunks_exact(depth)
            .take(colours)
            .any(|other| other != level)
        {
            return Err(index);
        }
        // PNG is big-endian. Doubling a lone byte takes 255 to exactly 65,535.
        samples.extend([level[depth - 1], level[0]]);
    }
    Ok(samples)
}

pub(crate) fn explain(error: DecodingError) -> String {
    match error {
        DecodingError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            "the file is truncated".into()
        }
        DecodingError::IoError(error) => error.to_string(),
        other => format!("it is not a sound PNG file: {other}"),
    }
}
