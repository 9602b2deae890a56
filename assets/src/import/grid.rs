//! A rectangle of heights.

use super::Outcome;
use crate::heightmap;

/// The most samples that are read: 16,384 × 16,384, which take 1 GiB.
const MOST_SAMPLES: u64 = 1 << 28;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Grid {
    /// Columns and rows.
    pub size: [usize; 2],
    /// Row by row from the north. A hole is NaN.
    pub values: Vec<f32>,
}

/// Checks the size that a header claims.
pub(super) fn checked_size(columns: u64, rows: u64) -> Outcome<[usize; 2]> {
    heightmap::checked_size(columns, rows, MOST_SAMPLES)
}

impl Grid {
    pub fn at(&self, column: usize, row: usize) -> f32 {
        self.values[row * self.size[0] + column]
    }

    /// The least and the most of its values. `None` if it is all holes.
    pub fn range(&self) -> Option<[f64; 2]> {
        let widen = |[low, high]: [f32; 2], &value: &f32| [low.min(value), high.max(value)];
        let [low, high] = self.values.iter().fold([f32::NAN; 2], widen);
        (!low.is_nan()).then(|| [low.into(), high.into()])
    }

    pub fn holes(&self) -> usize {
        self.values.iter().filter(|value| value.is_nan()).count()
    }

    pub fn map(&mut self, change: impl Fn(f64) -> f64) {
        for value in &mut self.values {
            *value = change(f64::from(*value)) as f32;
        }
    }

    /// Keeps the samples from `first` to `last`.
    pub fn crop(&mut self, first: [usize; 2], last: [usize; 2]) {
        let size = [0, 1].map(|axis| last[axis] - first[axis] + 1);
        for row in 0..size[1] {
            let start = (first[1] + row) * self.size[0] + first[0];
            self.values
                .copy_within(start..start + size[0], row * size[0]);
        }
        self.values.truncate(size[0] * size[1]);
        self.values.shrink_to_fit();
        self.size = size;
    }

    /// Reverses the order of its columns, or of its rows.
    pub fn flip(&mut self, [columns, rows]: [bool; 2]) {
        if rows {
            self.values.reverse();
        }
        if columns != rows {
            self.values
                .chunks_mut(self.size[0])
                .for_each(<[f32]>::reverse);
        }
    }

    /// The same ground, from corner to corner, with another number of samples. It has no holes.
    pub fn resampled(&self, size: [usize; 2]) -> Self {
        let [across, down] = [0, 1].map(|axis| taps(self.size[axis], size[axis]));
        let (mut values, mut line) = (
            Vec::with_capacity(size[0] * size[1]),
            vec![0.0; self.size[0]],
        );
        for (first, weights) in &down {
            line.fill(0.0);
            for (row, weight) in self.values.chunks(self.size[0]).skip(*first).zip(weights) {
                for (sum, &value) in line.iter_mut().zip(row) {
                    *sum += weight * f64::from(value);
                }
            }
            values.extend(across.iter().map(|(first, weights)| {
                let terms = weights.iter().zip(&line[*first..]);
                terms.map(|(weight, value)| weight * value).sum::<f64>() as f32
            }));
        }
        Self { size, values }
    }
}

/// For each new sample, the first old one that it is made of, and their weights.
///
/// It is the mean of the old line over the width of a new cell. That narrows toward the ends, so a plane stays a plane.
fn taps(old: usize, new: usize) -> Vec<(usize, Vec<f64>)> {
    let (end, ratio) = ((old - 1) as f64, (old - 1) as f64 / (new - 1) as f64);
    let tap = |index: usize| {
        let middle = (index as f64 * ratio).min(end);
        let reach = (ratio / 2.0).min(middle).min(end - middle).floor();
        let first = ((middle - reach) as usize).min(old - 2);
        let (count, past) = (2 * reach as usize + 1, middle - reach - first as f64);
        let mut weights = vec![0.0; count + 1];
        for place in 0..count {
            weights[place] += (1.0 - past) / count as f64;
            weights[place + 1] += past / count as f64;
        }
        (first, weights)
    };
    (0..new).map(tap).collect()
}
