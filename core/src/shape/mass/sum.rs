//! Adds up the mass properties of a closed surface, or of several solids.

use super::{MassProperties, principal};
use crate::math::Point;
use crate::{Pose, Real, Vec3};

/// Means and mean squares have this many fraction bits: those of a product of two lengths.
const MEAN_BITS: u32 = 40;
/// The low bits that a weighted mean loses, to fit.
const DROPPED_BITS: u32 = 32;
/// The weight of a litre's last bit, times 1,000.
const WEIGHT_OF_LITRES: i128 = 6 << (60 - 32);

/// The moments of a solid about the origin. A weight is six times a volume, with 60 fraction bits, and
/// so is exact for a tetrahedron.
#[derive(Clone, Copy, Default)]
pub(crate) struct MassSum {
    weight: i128,
    /// Weights times 4 times the mean of each coordinate.
    first: [i128; 3],
    /// Weights times 20 times the mean of each product of two. Only the lower triangle is used.
    second: [[i128; 3]; 3],
}

/// Adds `weight × mean`, less the dropped bits.
fn accumulate(sum: &mut i128, weight: i128, mean: i128) {
    let (high, low) = (weight >> DROPPED_BITS, weight & ((1 << DROPPED_BITS) - 1));
    let rest = low
        .saturating_mul(mean)
        .saturating_add(1 << (DROPPED_BITS - 1))
        >> DROPPED_BITS;
    *sum = sum
        .saturating_add(high.saturating_mul(mean))
        .saturating_add(rest);
}

impl MassSum {
    /// Adds the tetrahedron between the origin and a triangle of a closed surface. The corners run
    /// anticlockwise from outside, and are within 256 m on each axis.
    pub fn add_triangle(&mut self, corners: [Point; 3]) {
        let [a, b, c] = corners;
        let area = b.cross(c).0;
        let weight = (0..3)
            .map(|i| i128::from(a[i].0) * i128::from(area[i].0))
            .sum();
        let sum = a + b + c;
        self.weight = self.weight.saturating_add(weight);
        for i in 0..3 {
            accumulate(&mut self.first[i], weight, sum[i].widen::<20>().0.into());
            for j in 0..=i {
                let products = a[i] * a[j] + b[i] * b[j] + c[i] * c[j] + sum[i] * sum[j];
                accumulate(&mut self.second[i][j], weight, products.0.into());
            }
        }
    }

    /// Adds a solid at a pose. It weighs its `litres`, which the caller may scale by a density.
    pub fn add_part(&mut self, part: &MassProperties, pose: Pose) {
        let bits = |value: Real| i128::from(value.to_bits());
        let times = |a: Real, b: Real| (bits(a) * bits(b)) >> (64 - MEAN_BITS);
        let weight = bits(part.litres) * WEIGHT_OF_LITRES / 1000;
        let centre = pose.transform(part.centre).to_array();
        // The mean products about its centre are half the sum of the squared radii of gyration on the
        // diagonal, less the inertia.
        let (turn, gyration) = (pose.rotation * part.inertia_axes, part.gyration.to_array());
        let units = [Vec3::X, Vec3::Y, Vec3::Z];
        let arms = [0, 1, 2].map(|k| (turn.rotate(units[k]) * gyration[k]).to_array());
        let half_trace = gyration
            .iter()
            .map(|&radius| times(radius, radius))
            .sum::<i128>()
            / 2;
        self.weight = self.weight.saturating_add(weight);
        for i in 0..3 {
            accumulate(
                &mut self.first[i],
                weight,
                (bits(centre[i]) * 4) << (MEAN_BITS - 32),
            );
            for j in 0..=i {
                let inertia: i128 = arms.iter().map(|arm| times(arm[i], arm[j])).sum();
                let own = if i == j { half_trace } else { 0 } - inertia;
                accumulate(
                    &mut self.second[i][j],
                    weight,
                    (own + times(centre[i], centre[j])) * 20,
                );
            }
        }
    }

    /// `None` unless the volume is positive.
    pub fn finish(&self) -> Option<MassProperties> {
        if self.weight <= 0 {
            return None;
        }
        let centre = self.first.map(|sum| self.mean(sum) / 4);
        let covariance = |i: usize, j: usize| {
            self.mean(self.second[i.max(j)][i.min(j)]) / 20 - ((centre[i] * centre[j]) >> MEAN_BITS)
        };
        let matrix = [0, 1, 2].map(|i| [0, 1, 2].map(|j| covariance(i, j)));
        // The matrix is scaled so that its largest entry has 52 bits.
        let largest = matrix
            .as_flattened()
            .iter()
            .map(|entry| entry.unsigned_abs())
            .max()?;
        let excess = largest.checked_ilog2().unwrap_or(0) as i32 - 52;
        let shifted = |value: i128, left: i32| {
            if left < 0 {
                value >> -left
            } else {
                value << left
            }
        };
        let rows = matrix.map(|row| row.map(|entry| saturated(shifted(entry, -excess))).into());
        let (inertia_axes, [x, y, z]) = principal::diagonalize(rows);
        let radius = |square: Real| {
            let square = shifted(
                square.to_bits().max(0).into(),
                excess + 64 - MEAN_BITS as i32,
            );
            saturated(square.isqrt())
        };
        Some(MassProperties {
            litres: saturated(self.weight.saturating_mul(1000) / WEIGHT_OF_LITRES),
            centre: centre
                .map(|part| saturated(part >> (MEAN_BITS - 32)))
                .into(),
            inertia_axes,
            gyration: Vec3::new(radius(y + z), radius(z + x), radius(x + y)),
        })
    }

    /// Undoes [`accumulate`]. The result is held to 64 bits.
    fn mean(&self, sum: i128) -> i128 {
        let room = sum
            .unsigned_abs()
            .leading_zeros()
            .saturating_sub(2)
            .min(DROPPED_BITS);
        let mean = (sum << room) / (self.weight >> (DROPPED_BITS - room)).max(1);
        mean.clamp(i64::MIN.into(), i64::MAX.into())
    }
}

fn saturated(bits: i128) -> Real {
    Real::from_bits(bits.clamp(i64::MIN.into(), i64::MAX.into()) as i64)
}
