//! How steep the ground is, at the size of a jeep.

use truestep_game::jeep::JEEP;

use super::Progress;
use super::terrain::{Cover, Terrain};
use crate::stock::{self, Stock};

/// Slopes are taken over at least this many metres. A tyre rolls over finer roughness.
const BASELINE: f64 = 0.95;
const GRAVITY: f64 = 9.81;

/// A slope in percent: metres of rise in 100.
pub(super) type Grade = u8;
/// The grade of a cliff, and of a place with no ground.
pub(super) const IMPASSABLE: Grade = Grade::MAX;
/// A route keeps to this where it can: 25°. It leaves torque and grip to spare for bumps and turns.
pub(super) const EASY: Grade = 47;

/// The steepest slope that the jeep can climb from a standstill on an imported level with no land cover.
pub fn steepest_climb_degrees() -> f64 {
    climb(JEEP.tyre_friction.to_num(), 0.0).to_degrees()
}

/// In radians: the lesser of what its torque and its grip allow.
fn climb(friction: f64, rolling: f64) -> f64 {
    let wheels = JEEP
        .axles
        .iter()
        .map(|axle| 2.0 * axle.wheel_mass.to_num::<f64>());
    let weight = GRAVITY * (JEEP.chassis_mass.to_num::<f64>() + wheels.sum::<f64>());
    let pull =
        JEEP.torque_curve[0].torque.to_num::<f64>() / JEEP.axles[0].wheel_radius.to_num::<f64>();
    // From pull = weight (sin a + rolling cos a).
    let by_torque = libm::asin(pull / weight / libm::hypot(1.0, rolling)) - libm::atan(rolling);
    by_torque.min(libm::atan(
        (JEEP.tyre_friction.to_num::<f64>() * friction).sqrt(),
    ))
}

pub(super) fn climb_degrees_on(stock: &Stock) -> f64 {
    climb(stock.friction.to_num(), stock.rolling_resistance.to_num()).to_degrees()
}

pub(super) fn steepest_climb() -> Grade {
    (100.0 * libm::tan(steepest_climb_degrees().to_radians())) as Grade
}

pub(super) fn degrees(grade: Grade) -> f64 {
    libm::atan(f64::from(grade) / 100.0).to_degrees()
}

/// The grade of each *plot*: a cell of the terrain, or a few fine ones together.
#[derive(Clone)]
pub(super) struct Slopes {
    pub size: [usize; 2],
    /// The terrain's cells in a plot, and its size in metres.
    stride: [usize; 2],
    pub plot: [f64; 2],
    /// The x and z of the first plot's corner.
    corner: [f64; 2],
    pub grades: Vec<Grade>,
}

impl Slopes {
    pub fn of(terrain: &Terrain, progress: Progress<'_>) -> Self {
        let stride = [0, 1].map(|axis| {
            ((BASELINE / terrain.cell[axis]).ceil() as usize).min(terrain.size[axis] - 1)
        });
        let size = [0, 1].map(|axis| (terrain.size[axis] - 1) / stride[axis]);
        let plot = [0, 1].map(|axis| terrain.cell[axis] * stride[axis] as f64);
        let [per_x, per_z] = plot.map(|metres| (100.0 * terrain.quantum() / metres) as f32);
        let mut grades = Vec::with_capacity(size[0] * size[1]);
        for row in 0..size[1] {
            progress("measuring slopes", row as f64 / size[1] as f64);
            grades.extend((0..size[0]).map(|column| {
                let corners = corners_of([column, row], stride);
                if corners
                    .iter()
                    .any(|&[column, row]| terrain.cover(column, row) == Cover::Void)
                {
                    return IMPASSABLE;
                }
                let [a, b, c, d] =
                    corners.map(|[column, row]| f32::from(terrain.sample(column, row)));
                let square = |x: f32, z: f32| (x * per_x) * (x * per_x) + (z * per_z) * (z * per_z);
                (square(b - a, c - a).max(square(d - c, d - b)).sqrt() + 0.5) as Grade
            }));
        }
        Self {
            size,
            stride,
            plot,
            corner: terrain.extent().map(|span| -span / 2.0),
            grades,
        }
    }

    /// As the jeep feels them: on each material, the grade of dry earth that would take as much of what it can give.
    /// Even level ground costs something where it grips badly. `None` with no land cover.
    pub fn felt(&self, terrain: &Terrain) -> Option<Self> {
        terrain.land.as_ref()?;
        let gain = |stock| {
            f64::from(steepest_climb()) / 100.0 / libm::tan(climb_degrees_on(stock).to_radians())
        };
        let gains: Vec<_> = stock::ALL
            .iter()
            .map(|stock| (stock, gain(stock)))
            .collect();
        let mut felt = self.clone();
        for (index, grade) in felt.grades.iter_mut().enumerate() {
            let [column, row] =
                corners_of([index % self.size[0], index / self.size[0]], self.stride)[0];
            let name = terrain.material(column, row).map(|stock| stock.name);
            if let Some(&(_, gain)) = gains.iter().find(|(stock, _)| Some(stock.name) == name) {
                *grade = (f64::from(*grade) * gain)
                    .max(f64::from(EASY) * (1.0 - 1.0 / gain))
                    .round() as Grade;
            }
        }
        Some(felt)
    }

    pub fn share_too_steep(&self, terrain: &Terrain) -> f64 {
        let limit = steepest_climb();
        let plots = self.grades.iter().enumerate();
        let ground = plots.filter(|&(index, &grade)| {
            grade < IMPASSABLE || self.cover(terrain, index) != Cover::Void
        });
        let (steep, all) = ground.fold((0, 0), |(steep, all), (_, &grade)| {
            (steep + u32::from(grade > limit), all + 1)
        });
        f64::from(steep) / f64::from(all.max(1))
    }

    /// The plot that an x and a z are in, or else the nearest.
    pub fn locate(&self, place: [f64; 2]) -> [usize; 2] {
        [0, 1].map(|axis| {
            (((place[axis] - self.corner[axis]) / self.plot[axis]) as usize)
                .min(self.size[axis] - 1)
        })
    }

    pub fn index_at(&self, place: [f64; 2]) -> usize {
        let [column, row] = self.locate(place);
        row * self.size[0] + column
    }

    pub fn middle(&self, index: usize) -> [f64; 2] {
        let at = [index % self.size[0], index / self.size[0]];
        [0, 1].map(|axis| self.corner[axis] + (at[axis] as f64 + 0.5) * self.plot[axis])
    }

    /// That of a corner which is not measured, if there is one.
    pub fn cover(&self, terrain: &Terrain, index: usize) -> Cover {
        corners_of([index % self.size[0], index / self.size[0]], self.stride)
            .into_iter()
            .map(|[column, row]| terrain.cover(column, row))
            .find(|&cover| cover != Cover::Measured)
            .unwrap_or(Cover::Measured)
    }

    /// Gives each plot the steepest grade within `metres` of its middle. Beyond the edge is a cliff. `None` if that
    /// is within each plot itself.
    pub fn widened(&self, metres: f64) -> Option<Self> {
        let reach = self
            .plot
            .map(|plot| (metres / plot - 0.5).ceil().max(0.0) as usize);
        (reach != [0; 2]).then(|| {
            let mut widened = self.clone();
            let [columns, rows] = self.size;
            for row in 0..rows {
                spread(&mut widened.grades[row * columns..][..columns], 1, reach[0]);
            }
            for column in 0..columns {
                spread(&mut widened.grades[column..], columns, reach[1]);
            }
            widened
        })
    }
}

/// The samples at a plot's corners: north-west, north-east, south-west and south-east.
fn corners_of([column, row]: [usize; 2], stride: [usize; 2]) -> [[usize; 2]; 4] {
    [[0, 0], [1, 0], [0, 1], [1, 1]]
        .map(|[east, south]| [(column + east) * stride[0], (row + south) * stride[1]])
}

/// Works on every `step`th grade.
fn spread(grades: &mut [Grade], step: usize, reach: usize) {
    let edge = std::iter::repeat_n(IMPASSABLE, reach);
    let line: Vec<_> = edge
        .clone()
        .chain(grades.iter().step_by(step).copied())
        .chain(edge)
        .collect();
    for (grade, near) in grades
        .iter_mut()
        .step_by(step)
        .zip(line.windows(2 * reach + 1))
    {
        *grade = near.iter().copied().fold(0, Grade::max);
    }
}
