//! Volume, centre of mass and inertia.

mod primitives;
mod principal;
mod sum;

use bytemuck::{Pod, Zeroable};

pub(crate) use sum::MassSum;

use crate::{Quat, Real, Vec3, real};

/// How a solid of one density is spread, in its shape's frame.
///
/// Its moment of inertia about a principal axis is its mass times the square of its radius of gyration
/// about that axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MassProperties {
    /// Its volume, which is also its mass in kilograms at the default density. In cubic metres a small
    /// one would lose its digits. A point counts as one litre.
    pub litres: Real,
    /// Its centre of mass.
    pub centre: Vec3,
    /// The turn from its principal axes to the shape's.
    pub inertia_axes: Quat,
    /// The radius of gyration about each principal axis, in metres. All zero for a shape that cannot
    /// turn.
    pub gyration: Vec3,
}

/// [`MassProperties`] as geometry stores them.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct MassRecord {
    litres: Real,
    centre: Vec3,
    principal: [Real; 4],
    gyration: Vec3,
}

impl MassRecord {
    pub fn new(solid: &MassProperties) -> Self {
        Self {
            litres: solid.litres,
            centre: solid.centre,
            principal: solid.inertia_axes.to_array(),
            gyration: solid.gyration,
        }
    }

    pub fn properties(&self) -> MassProperties {
        let [x, y, z, w] = self.principal;
        MassProperties {
            litres: self.litres,
            centre: self.centre,
            inertia_axes: Quat::new(x, y, z, w),
            gyration: self.gyration,
        }
    }

    /// Whether it can be that of a solid that is within `radius` of its origin.
    pub fn is_plausible(&self, radius: Real) -> bool {
        let [x, y, z, w] = self.principal;
        let turn = Vec3::new(Vec3::new(x, y, z).length(), w, Real::ZERO).length();
        let is_inside = |length: Real| (Real::ZERO..=radius).contains(&length);
        self.litres >= 0
            && turn.dist(Real::ONE) < real!(1e-8)
            && is_inside(self.centre.length())
            && self.gyration.to_array().into_iter().all(is_inside)
    }
}
