//! An aerial photo, cut to the level.

use std::path::Path;

use super::overlay::{self, Frame};
use super::{Outcome, Progress, encode};

/// The most pixels along a side. With its mipmaps, that takes 85 MiB.
pub(super) const MAX_SIDE: usize = 4096;

pub(super) struct Photo {
    /// A PNG file.
    pub bytes: Vec<u8>,
    pub size: [usize; 2],
}

/// With no `frame`, all of it is kept.
pub(super) fn read(
    path: &Path,
    frame: Option<&Frame>,
    notes: &mut Vec<String>,
    progress: Progress<'_>,
) -> Outcome<Photo> {
    let projection = frame.map_or(super::geography::Projection::METRES, Frame::projection);
    let overlay = overlay::read(path, projection, progress)?;
    let spans = match frame {
        Some(frame) => frame.spans(&overlay, "the photo", notes)?,
        None => overlay.picture.size.map(|count| [0.0, count as f64]),
    };
    let own = spans.map(|[from, to]| ((to - from).abs().round() as usize).max(1));
    let size = own.map(|count| count.min(MAX_SIDE));
    if size != own {
        let ([wide, tall], [columns, rows]) = (own, size);
        notes.push(format!("the photo is reduced from {wide} x {tall} to {columns} x {rows} pixels; a --crop keeps more of its detail"));
    }
    progress("cutting the photo", 0.0);
    let picture = overlay.picture.resampled(size, spans);
    let shown = picture
        .pixels
        .iter()
        .filter(|pixel| pixel[3] >= 128)
        .count();
    let shown = shown as f64 / picture.pixels.len() as f64;
    if shown < 1.0 - overlay::NOTICEABLE {
        notes.push(format!(
            "the photo covers only {:.0}% of the level",
            100.0 * shown
        ));
    }
    let bytes = encode::picture(size, png::ColorType::Rgba, picture.pixels.as_flattened())?;
    Ok(Photo { bytes, size })
}
