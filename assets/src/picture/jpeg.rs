//! JPEG files, decoded in integers and without SIMD, to the same pixels on every host.

use zune_jpeg::JpegDecoder;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::zune_core::bytestream::ZCursor;
use zune_jpeg::zune_core::colorspace::ColorSpace;
use zune_jpeg::zune_core::options::DecoderOptions;

use super::{Decoding, Deep, Picture};
use crate::{Outcome, memory};

const START_OF_SCAN: [u8; 2] = [0xff, 0xda];
const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];

/// A block of 8 x 8 takes at least a bit.
const MOST_PIXELS_PER_BYTE: usize = 8 * 64;

pub(crate) fn decode<T>(
    bytes: &[u8],
    mut decoding: Decoding<'_, impl FnMut(Deep) -> T>,
) -> Outcome<Picture<T>> {
    // The decoder would paint the rest grey, and its strict mode refuses files that cameras write.
    let last = |marker: [u8; 2]| bytes.windows(2).rposition(|pair| pair == marker);
    if last(END_OF_IMAGE) <= last(START_OF_SCAN) {
        return Err("the file is truncated".into());
    }
    let options = DecoderOptions::default()
        .set_use_unsafe(false)
        .set_strict_mode(false)
        .set_max_width(u16::MAX.into())
        .set_max_height(u16::MAX.into())
        .jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(explain)?;
    let (columns, rows) = decoder.dimensions().unwrap_or_default();
    let size = (decoding.check)(columns as u64, rows as u64)?;
    if columns * rows / MOST_PIXELS_PER_BYTE > bytes.len() {
        let length = bytes.len();
        return Err(format!(
            "the file is truncated: {length} bytes cannot hold {columns} x {rows} pixels"
        ));
    }
    (decoding.progress)(0.0);
    let mut pixels = memory::for_pixels(size)?;
    let levels = decoder.decode().map_err(explain)?;
    let channels = levels.len() / (columns * rows);
    let widen = |pixel: &[u8]| {
        let level = |channel: usize| 257 * u16::from(pixel[channel % channels]);
        [level(0), level(1), level(2), u16::MAX]
    };
    let deep = levels.chunks_exact(channels.max(1)).map(widen);
    pixels.extend(deep.map(&mut decoding.convert));
    match pixels.len() == columns * rows {
        true => Ok(Picture { size, pixels }),
        false => Err("it is not a sound JPEG file: its pixels do not fill it".into()),
    }
}

fn explain(error: DecodeErrors) -> String {
    let cause = error.to_string();
    format!(
        "it is not a sound JPEG file: {}",
        cause.trim().trim_matches('"')
    )
}
