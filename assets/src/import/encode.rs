//! Writes the level's pictures, as PNG files.

use std::io::Write;

use png::{BitDepth, ColorType, Compression, Encoder};

use super::{Outcome, Progress};

/// In grey of 16 bits.
pub(super) fn height_map(
    [columns, rows]: [usize; 2],
    samples: &[u16],
    progress: Progress<'_>,
) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut write = || {
        let mut encoder = Encoder::new(&mut bytes, columns as u32, rows as u32);
        encoder.set_depth(BitDepth::Sixteen);
        encoder.set_compression(Compression::Fast);
        let mut writer = encoder.write_header()?;
        let mut stream = writer.stream_writer_with_size(1 << 16)?;
        for (index, row) in samples.chunks(columns).enumerate() {
            progress("writing the height map", index as f64 / rows as f64);
            stream.write_all(
                &row.iter()
                    .flat_map(|sample| sample.to_be_bytes())
                    .collect::<Vec<_>>(),
            )?;
        }
        stream.finish()?;
        writer.finish()
    };
    write().map_err(|error| format!("cannot encode its height map: {error}"))?;
    Ok(bytes)
}

/// In channels of 8 bits.
pub(super) fn picture(
    [columns, rows]: [usize; 2],
    colour: ColorType,
    levels: &[u8],
) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, columns as u32, rows as u32);
    encoder.set_color(colour);
    encoder.set_compression(Compression::Fast);
    let written = encoder
        .write_header()
        .and_then(|mut writer| writer.write_image_data(levels));
    written.map_err(|error| format!("cannot encode a picture: {error}"))?;
    Ok(bytes)
}
