//! A density map, and a quick bound on it over any rectangle.

use std::path::Path;

use crate::picture::{self, Decoding, Deep, Picture};
use crate::{Outcome, work};

/// Across and down a picture, which repeats every 1.
pub(super) type Uv = [f64; 2];

pub(super) struct Density {
    /// The picture, then the greatest of each 2 x 2 of its pixels, and so on down to one.
    levels: Vec<Picture<u16>>,
}

impl Density {
    pub fn even() -> Self {
        Self::new(Picture {
            size: [1, 1],
            pixels: vec![u16::MAX],
        })
    }

    /// A pixel's brightness, times its alpha.
    pub fn read(path: &Path, progress: &mut dyn FnMut(f64)) -> Outcome<Self> {
        let convert = |pixel: Deep| {
            (picture::brightness(pixel) * f64::from(pixel[3]) / 65535.0).ceil() as u16
        };
        let decoding = Decoding {
            check: picture::checked_size,
            progress,
            convert,
        };
        Picture::open(path, decoding).map(Self::new)
    }

    pub fn new(picture: Picture<u16>) -> Self {
        let mut levels = vec![picture];
        while let Some(last) = levels.last().filter(|last| last.size != [1, 1]) {
            let size = last.size.map(|side| side.div_ceil(2));
            let mut pixels = vec![0; size[0] * size[1]];
            for (row, line) in last.pixels.chunks(last.size[0]).enumerate() {
                for (most, pair) in pixels[row / 2 * size[0]..].iter_mut().zip(line.chunks(2)) {
                    *most = pair.iter().fold(*most, |most, &level| most.max(level));
                }
            }
            levels.push(Picture { size, pixels });
        }
        Self { levels }
    }

    /// What it took to read.
    pub fn work(&self) -> u64 {
        work::of(self.levels[0].pixels.len(), work::PIXEL)
    }

    pub fn is_black(&self) -> bool {
        self.levels.last().is_none_or(|whole| whole.pixels == [0])
    }

    pub fn at(&self, uv: Uv) -> u16 {
        *self.levels[0].at(uv.map(|part| part - part.floor()))
    }

    /// No pixel between two corners is brighter than this.
    pub fn most(&self, low: Uv, high: Uv) -> u16 {
        let [columns, rows] =
            [0, 1].map(|axis| runs(low[axis], high[axis], self.levels[0].size[axis]));
        let rectangles = columns
            .iter()
            .flatten()
            .flat_map(|&columns| rows.iter().flatten().map(move |&rows| (columns, rows)));
        rectangles
            .map(|(columns, rows)| self.most_in(columns, rows))
            .max()
            .unwrap_or(0)
    }

    /// From the level at which they span at most 3 pixels each way.
    fn most_in(&self, columns: [usize; 2], rows: [usize; 2]) -> u16 {
        let widest = (columns[1] - columns[0]).max(rows[1] - rows[0]);
        let shift = widest.checked_ilog2().unwrap_or(0) as usize;
        let level = &self.levels[shift];
        let lines =
            (rows[0] >> shift..=rows[1] >> shift).map(|row| &level.pixels[row * level.size[0]..]);
        let pixels = lines.flat_map(|line| &line[columns[0] >> shift..=columns[1] >> shift]);
        pixels.copied().max().unwrap_or(0)
    }
}

/// The first and the last pixel of what lies between two coordinates. It is in two pieces if it crosses an edge.
fn runs(low: f64, high: f64, side: usize) -> [Option<[usize; 2]>; 2] {
    let (start, end) = (low - low.floor(), high - low.floor());
    let first = |share: f64| ((share * side as f64) as usize).min(side - 1);
    // What only touches the edge of a pixel has no area in it.
    let last = |share: f64| ((share * side as f64).ceil() as usize).clamp(1, side) - 1;
    match end <= 1.0 {
        true => [Some([first(start), last(end).max(first(start))]), None],
        false => [Some([first(start), side - 1]), Some([0, last(end - 1.0)])],
    }
}
