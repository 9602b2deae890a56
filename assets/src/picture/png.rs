//! PNG files of every depth and colour type.

use std::io::{BufRead, Seek};

use png::{BitDepth, Decoder, DecodingError, Transformations};

use super::{Decoding, Deep, Picture};
use crate::{Outcome, files, memory};

/// The most bytes that Deflate makes of one.
const MOST_INFLATION: u64 = 1032;

pub(super) fn decode<T>(
    file: impl BufRead + Seek,
    length: u64,
    mut decoding: Decoding<'_, impl FnMut(Deep) -> T>,
) -> Outcome<Picture<T>> {
    let mut decoder = Decoder::new(file);
    // Palettes and depths under 8 become 8 bits; 16 bits stay.
    decoder.set_transformations(Transformations::EXPAND);
    let header = decoder.read_header_info().map_err(explain)?;
    let size @ [columns, rows] = (decoding.check)(header.width.into(), header.height.into())?;
    if header.raw_bytes() as u64 / MOST_INFLATION > length {
        return Err(format!(
            "the file is truncated: {length} bytes cannot hold {columns} x {rows} pixels"
        ));
    }
    let mut reader = decoder.read_info().map_err(explain)?;
    if reader.info().is_animated() {
        return Err("it is an animation".into());
    }
    let (colour, depth) = reader.output_color_type();
    let (channels, width) = (
        colour.samples(),
        if depth == BitDepth::Sixteen { 2 } else { 1 },
    );
    let mut pixels = memory::for_pixels(size)?;
    let mut add = |bytes: &[u8]| {
        let deep = bytes
            .chunks_exact(channels * width)
            .map(|pixel| widen(pixel, width));
        pixels.extend(deep.map(&mut decoding.convert));
        (decoding.progress)(pixels.len() as f64 / (columns * rows) as f64);
    };
    if reader.info().interlaced {
        let room = reader.output_buffer_size();
        let mut bytes = memory::zeros(room.unwrap_or(usize::MAX), "its interlaced rows")?;
        reader.next_frame(&mut bytes).map_err(explain)?;
        add(&bytes);
    } else {
        while let Some(row) = reader.next_row().map_err(explain)? {
            add(row.data());
        }
    }
    Ok(Picture { size, pixels })
}

/// Each channel has `width` bytes. Doubling a lone byte takes 255 to exactly 65,535.
#[inline]
fn widen(pixel: &[u8], width: usize) -> Deep {
    let level = |channel: usize| {
        u16::from_be_bytes([pixel[channel * width], pixel[channel * width + width - 1]])
    };
    match pixel.len() / width {
        1 => [level(0), level(0), level(0), u16::MAX],
        2 => [0, 0, 0, 1].map(level),
        3 => [level(0), level(1), level(2), u16::MAX],
        _ => [0, 1, 2, 3].map(level),
    }
}

fn explain(error: DecodingError) -> String {
    match error {
        DecodingError::IoError(error) => files::explain(error),
        other => format!("it is not a sound PNG file: {other}"),
    }
}
