//! Fills the holes of a grid with the smoothest surface that meets their rims, as a soap film would.
//!
//! That is Laplace's equation. It is solved on a grid of half the size first, so the work is in proportion to the grid
//! however large a hole is.

use super::grid::Grid;

/// Sweeps at the full size. They only have to smooth what the size before could not show. Each smaller size gets twice
/// as many, for half the work.
const SWEEPS: usize = 24;
/// How far past the mean of its neighbours a sweep moves a sample.
const OVER_RELAXATION: f32 = 1.8;

/// A bit for each sample of a grid.
#[derive(Default)]
pub(super) struct Marks(Vec<u64>);

impl Marks {
    pub fn of(marks: impl Iterator<Item = bool>) -> Self {
        let mut words = Vec::new();
        for (index, is_marked) in marks.enumerate() {
            if index % 64 == 0 {
                words.push(0);
            }
            words[index / 64] |= u64::from(is_marked) << (index % 64);
        }
        Self(words)
    }

    pub fn has(&self, index: usize) -> bool {
        self.0
            .get(index / 64)
            .is_some_and(|word| word >> (index % 64) & 1 != 0)
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    fn indices(&self) -> impl Iterator<Item = usize> {
        let words = self.0.iter().enumerate().filter(|(_, word)| **word != 0);
        words.flat_map(|(at, word)| {
            (0..64)
                .filter(move |bit| word >> bit & 1 != 0)
                .map(move |bit| 64 * at + bit)
        })
    }
}

/// Returns where the holes were. The grid is not all holes.
pub(super) fn fill(grid: &mut Grid) -> Marks {
    fill_with(grid, SWEEPS)
}

fn fill_with(grid: &mut Grid, sweeps: usize) -> Marks {
    let holes = Marks::of(grid.values.iter().map(|value| value.is_nan()));
    if holes.is_empty() {
        return holes;
    }
    let mut coarse = halved(grid);
    // A long, thin grid soon shrinks in only one direction.
    let shrinking = grid.values.len().div_ceil(coarse.values.len());
    fill_with(&mut coarse, if shrinking > 2 { 2 * sweeps } else { sweeps });
    let [columns, rows] = grid.size;
    for index in holes.indices() {
        grid.values[index] = coarse.at(index % columns / 2, index / columns / 2);
    }
    for _ in 0..sweeps {
        for index in holes.indices() {
            let (column, row) = (index % columns, index / columns);
            let around = grid.at(column.saturating_sub(1), row)
                + grid.at((column + 1).min(columns - 1), row)
                + grid.at(column, row.saturating_sub(1))
                + grid.at(column, (row + 1).min(rows - 1));
            grid.values[index] += OVER_RELAXATION * (around / 4.0 - grid.values[index]);
        }
    }
    holes
}

/// Each sample is the mean of up to four that are known.
fn halved(grid: &Grid) -> Grid {
    let size = grid.size.map(|count| count.div_ceil(2));
    let mean = |index: usize| {
        let first = [2 * (index % size[0]), 2 * (index / size[0])];
        let [columns, rows] =
            [0, 1].map(|axis| first[axis]..(first[axis] + 2).min(grid.size[axis]));
        let values = rows.flat_map(|row| columns.clone().map(move |column| grid.at(column, row)));
        let known = values.filter(|value| !value.is_nan());
        let (sum, count) = known.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
        sum / count
    };
    Grid {
        size,
        values: (0..size[0] * size[1]).map(mean).collect(),
    }
}
