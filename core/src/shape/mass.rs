//! Volume and inertia of solid shapes. A wheel counts as a plain cylinder.

use super::Shape;
use crate::math::{PI, mul, sqrt};
use crate::{Real, Vec3, real};

impl Shape {
    /// The mass at `density`, or zero for a shape with no end.
    pub(crate) fn mass(self, density: Real) -> Real {
        // The density goes in first, so that a small volume keeps its digits.
        let product = |factors: &[Real]| {
            factors
                .iter()
                .fold(density, |mass, &factor| mul(mass, factor))
        };
        match self {
            Self::Sphere { radius } => product(&[PI * 4 / 3, radius, radius, radius]),
            Self::Box { size } => product(&size.to_array()),
            Self::Wheel { radius, width } => product(&[PI, radius, radius, width]),
            Self::Plane | Self::HeightField(_) => Real::ZERO,
        }
    }

    /// The radius of gyration about each axis: the square root of inertia over mass.
    pub(crate) fn gyration(self) -> Vec3 {
        let root = |square: Real| sqrt(square).unwrap_or_default();
        let hypot = |a: Real, b: Real| Vec3::new(a, b, Real::ZERO).length();
        let slab = root(Real::ONE / 12);
        match self {
            Self::Sphere { radius } => Vec3::new(radius, radius, radius) * root(real!(0.4)),
            Self::Box {
                size: Vec3 { x, y, z },
            } => Vec3::new(hypot(y, z), hypot(z, x), hypot(x, y)) * slab,
            Self::Wheel { radius, width } => {
                let across = hypot(radius / 2, mul(width, slab));
                Vec3::new(across, mul(radius, root(real!(0.5))), across)
            }
            Self::Plane | Self::HeightField(_) => Vec3::ZERO,
        }
    }
}
