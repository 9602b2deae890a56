//! Random values, mild or wild.

use truestep::{Material, Pose, Quat, Real, Vec3};

use super::{Chaos, Temper};
use crate::{pick, r, v};

impl Chaos {
    pub(super) fn one_in(&mut self, count: u32) -> bool {
        self.rng.below(count) == 0
    }

    pub(super) fn between(&mut self, low: f64, high: f64) -> Real {
        self.rng.between(r(low), r(high))
    }

    /// A mild value, or when wild, often one of the ends of the full range or one between them.
    pub(super) fn value(&mut self, mild: [f64; 2], [least, most]: [f64; 2]) -> Real {
        match if self.temper == Temper::Wild {
            self.rng.below(40)
        } else {
            u32::MAX
        } {
            0 => [Real::MIN, Real::MAX, Real::ZERO][self.rng.below(3) as usize],
            1..=5 => r(least),
            6..=10 => r(most),
            11..=20 => (self.between(least, most) >> self.rng.below(12)).max(r(least)),
            _ => self.between(mild[0], mild[1]),
        }
    }

    pub(super) fn vector(&mut self, mild: f64, most: f64) -> Vec3 {
        let length = self.value([0.0, mild], [0.0, most]);
        let direction = match self.rng.below(4) {
            0 => [Vec3::X, -Vec3::X, -Vec3::Y, Vec3::Z][self.rng.below(4) as usize],
            _ => Vec3::from([0; 3].map(|_| self.between(-1.0, 1.0))),
        };
        direction.normalized().unwrap_or(Vec3::X) * length
    }

    pub(super) fn pose(&mut self) -> Pose {
        let far = if self.one_in(30) { 4e6 } else { 1500.0 };
        let (position, axis) = (
            self.origin + v(0, 4, 0) + self.vector(4.0, far),
            self.vector(1.0, 1.0),
        );
        let turn = Quat::from_axis_angle(axis, self.between(-4.0, 4.0));
        Pose::new(
            position,
            turn.filter(|_| !self.one_in(3)).unwrap_or_default(),
        )
    }

    pub(super) fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        choices
            .get(self.rng.below(choices.len().max(1) as u32) as usize)
            .copied()
    }

    pub(super) fn one_of<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        pick(&mut self.rng, &choices)
    }

    pub(super) fn material(&mut self) -> Material {
        let mut material = Material::new().friction(self.value([0.0, 1.0], [0.0, 10.0]));
        if self.one_in(3) {
            material.restitution = self.value([0.0, 0.8], [0.0, 1.0]);
        }
        if self.one_in(4) {
            material.rolling_resistance = self.value([0.0, 0.3], [0.0, 1.0]);
        }
        material
    }
}
