//! The ground of the new level, in the numbers that the level has for it.

use super::grid::Grid;
use super::holes::Marks;
use super::land::Land;
use crate::stock::Stock;

/// The ground's measures are written to a micrometre.
pub(super) const FINE_DECIMALS: i32 = 6;

/// What is known of the ground at a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cover {
    Measured,
    /// The file had no data.
    Filled,
    /// Or other water.
    Sea,
    /// A mesh has no ground there.
    Void,
}

/// A height map that is centred on the origin.
pub(super) struct Terrain {
    pub size: [usize; 2],
    pub cell: [f64; 2],
    /// The widest cell of the file. Neither resampling nor scaling adds detail.
    pub source_cell: f64,
    /// Of sample 0, and of sample 65,535.
    pub heights: [f64; 2],
    pub samples: Vec<u16>,
    pub land: Option<Land>,
    holes: Marks,
    /// What the `holes` are.
    hole: Cover,
    sea: Option<u16>,
}

/// With at most so many decimals, and no minus before a zero.
pub(super) fn tidy(number: f64, decimals: i32) -> f64 {
    let scale = libm::exp10(decimals.into());
    (number * scale).round() / scale + 0.0
}

/// As it is written in the level.
pub(super) fn to_micrometres(metres: f64) -> f64 {
    tidy(metres, FINE_DECIMALS)
}

impl Terrain {
    /// The grid has been filled where it had `holes`.
    pub fn new(grid: &Grid, cell: [f64; 2], holes: Marks, hole: Cover) -> Self {
        let mut terrain = Self {
            size: grid.size,
            cell: cell.map(to_micrometres),
            source_cell: 0.0,
            heights: grid.range().unwrap_or_default().map(to_micrometres),
            samples: Vec::new(),
            land: None,
            holes,
            hole,
            sea: None,
        };
        terrain.samples = grid
            .values
            .iter()
            .map(|&value| terrain.sample_for(value.into()))
            .collect();
        terrain
    }

    /// Takes all ground at a height of 0 as sea.
    pub fn mark_sea(&mut self) {
        self.sea = Some(self.sample_for(0.0));
    }

    fn sample_for(&self, height: f64) -> u16 {
        // Level ground gives NaN, which becomes 0.
        ((height - self.heights[0]) / self.quantum() + 0.5) as u16
    }

    /// The height of one unit of a sample.
    pub fn quantum(&self) -> f64 {
        (self.heights[1] - self.heights[0]) / f64::from(u16::MAX)
    }

    pub fn sample(&self, column: usize, row: usize) -> u16 {
        self.samples[row * self.size[0] + column]
    }

    pub fn cover(&self, column: usize, row: usize) -> Cover {
        match self.holes.has(row * self.size[0] + column) {
            true => self.hole,
            false if self.sea == Some(self.sample(column, row)) => Cover::Sea,
            false if self.material(column, row).is_some_and(Stock::is_water) => Cover::Sea,
            false => Cover::Measured,
        }
    }

    /// Of a cell, if a land cover gives it one.
    pub fn material(&self, column: usize, row: usize) -> Option<&'static Stock> {
        self.land.as_ref()?.at(column, row)
    }

    /// From its first sample to its last, along x and z.
    pub fn extent(&self) -> [f64; 2] {
        [0, 1].map(|axis| (self.size[axis] - 1) as f64 * self.cell[axis])
    }

    /// The column and the row of an x and a z, held to its edges.
    pub fn locate(&self, place: [f64; 2]) -> [f64; 2] {
        let last = self.size.map(|count| (count - 1) as f64);
        [0, 1].map(|axis| (place[axis] / self.cell[axis] + last[axis] / 2.0).clamp(0.0, last[axis]))
    }

    /// On the triangles that the engine makes of it.
    pub fn height_at(&self, place: [f64; 2]) -> f64 {
        let at = self.locate(place);
        let [column, row] = [0, 1].map(|axis| (at[axis] as usize).min(self.size[axis] - 2));
        let (u, v) = (at[0] - column as f64, at[1] - row as f64);
        let sample = |east, south| f64::from(self.sample(column + east, row + south));
        let (corner, to_east, to_south) = match u + v <= 1.0 {
            true => (sample(0, 0), u, v),
            false => (sample(1, 1), 1.0 - v, 1.0 - u),
        };
        let level = corner + (sample(1, 0) - corner) * to_east + (sample(0, 1) - corner) * to_south;
        self.heights[0] + level * self.quantum()
    }

    /// The rise for each metre along x and along z, over `reach` metres to each side.
    pub fn gradient(&self, [x, z]: [f64; 2], reach: f64) -> [f64; 2] {
        [[reach, 0.0], [0.0, reach]].map(|[dx, dz]| {
            (self.height_at([x + dx, z + dz]) - self.height_at([x - dx, z - dz])) / (2.0 * reach)
        })
    }
}
