//! Which of a legend's colours each pixel of a land cover has.

use std::collections::BTreeMap;

use crate::picture::{Picture, Rgba};
use crate::source::text::hex;

/// A pixel this near to a legend's colour, in each channel, is that colour as a JPEG file or a brush leaves it.
const TOLERANCE: u8 = 24;
/// Farther colours lie along edges, each on few pixels. One with this share of them is a class that the legend lacks.
pub(crate) const CLASS_SHARE: f64 = 0.01;
/// The most colours that a message lists.
const LISTED: usize = 12;

fn gaps(one: [u8; 3], other: [u8; 3]) -> [u8; 3] {
    [0, 1, 2].map(|channel| one[channel].abs_diff(other[channel]))
}

fn opaque(&[red, green, blue, alpha]: &Rgba) -> Option<[u8; 3]> {
    (alpha >= 128).then_some([red, green, blue])
}

/// Gives each pixel the value of the nearest colour in `legend`, or `clear` where it is clear.
///
/// The error lists the colours that cover much and are near none.
pub(crate) fn classify<T: Copy>(
    picture: &Picture,
    legend: &[([u8; 3], T)],
    clear: T,
) -> Result<Picture<T>, String> {
    let mut pixels = Vec::with_capacity(picture.pixels.len());
    // By a colour's top 4 bits, so that noise does not hide a class: the count, and the first colour seen.
    let mut strays = BTreeMap::new();
    for run in picture.pixels.chunk_by(|one, other| one == other) {
        let mut value = clear;
        if let Some(colour) = opaque(&run[0]) {
            let squares = |own| {
                gaps(own, colour)
                    .map(|gap| u32::from(gap).pow(2))
                    .iter()
                    .sum::<u32>()
            };
            let nearest = legend.iter().min_by_key(|entry| squares(entry.0));
            value = nearest.map_or(clear, |entry| entry.1);
            if nearest.is_none_or(|entry| gaps(entry.0, colour).iter().any(|&gap| gap > TOLERANCE))
            {
                strays
                    .entry(colour.map(|level| level >> 4))
                    .or_insert((0, colour))
                    .0 += run.len();
            }
        }
        pixels.resize(pixels.len() + run.len(), value);
    }
    let mut classes: Vec<_> = strays.into_values().collect();
    classes.sort_by(|one, other| other.cmp(one));
    let shares = classes
        .iter()
        .map(|&(count, colour)| (colour, count as f64 / pixels.len() as f64));
    let listed = shares
        .filter(|&(_, share)| share >= CLASS_SHARE)
        .take(LISTED);
    let listed: Vec<_> = listed
        .map(|(colour, share)| format!("{} ({:.0}%)", hex(colour), 100.0 * share))
        .collect();
    match listed.is_empty() {
        true => Ok(Picture {
            size: picture.size,
            pixels,
        }),
        false => Err(listed.join(", ")),
    }
}
