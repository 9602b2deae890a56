//! Volume and inertia of solid shapes. A wheel counts as a plain cylinder.

use super::Convex;
use crate::math::{PI, mul, sqrt};
use crate::{Quat, Real, Vec3, real};

/// How a solid of one density is spread, in its shape's frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MassProperties {
    /// Its volume. In cubic metres a small one would lose its digits.
    pub litres: Real,
    pub centre: Vec3,
    /// The turn from its principal axes to the shape's.
    pub principal: Quat,
    /// The radius of gyration about each principal axis: the square root of inertia over mass. All
    /// zero for a shape that cannot turn.
    pub gyration: Vec3,
}

/// The turns about its origin that leave a shape as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symmetry {
    None,
    /// Any about y.
    Axle,
    /// Any.
    Ball,
}

impl Convex<'_> {
    pub fn symmetry(self) -> Symmetry {
        match self {
            Self::Sphere(_) => Symmetry::Ball,
            Self::Wheel { .. } => Symmetry::Axle,
            Self::Box(_) | Self::Triangle(_) => Symmetry::None,
        }
    }

    pub fn mass_properties(self) -> MassProperties {
        let litres = |factors: &[Real]| {
            factors
                .iter()
                .fold(real!(1000), |all, &factor| mul(all, factor))
        };
        let root = |square: Real| sqrt(square).unwrap_or_default();
        let hypot = |a: Real, b: Real| Vec3::new(a, b, Real::ZERO).length();
        let slab = root(Real::ONE / 3);
        let Vec3 { x, y, z } = self.half_extents().to_vec3();
        let (litres, gyration) = match self {
            Self::Sphere(_) => (
                litres(&[PI * 4 / 3, x, x, x]),
                Vec3::new(x, x, x) * root(real!(0.4)),
            ),
            Self::Box(_) => (
                litres(&[real!(8), x, y, z]),
                Vec3::new(hypot(y, z), hypot(z, x), hypot(x, y)) * slab,
            ),
            Self::Triangle(_) => (Real::ZERO, Vec3::ZERO),
            Self::Wheel { .. } => {
                let across = hypot(x / 2, mul(y, slab));
                (
                    litres(&[PI * 2, x, x, y]),
                    Vec3::new(across, mul(x, root(real!(0.5))), across),
                )
            }
        };
        MassProperties {
            litres,
            centre: Vec3::ZERO,
            principal: Quat::IDENTITY,
            gyration,
        }
    }
}
