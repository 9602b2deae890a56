//! What the world needs to know of a mesh, a compound or a distance field. The builder stores it.

use bytemuck::{Pod, Zeroable};

use super::bytes::require;
use crate::limits::{self, MOVING_REACH};
use crate::math::{Fx, Length, Point, V3};
use crate::shape::{MassProperties, MassRecord};
use crate::{Error, Real, Vec3, real};

/// A thinner shape counts as this thin, in metres: half of the least size of a moving primitive.
const THINNEST: Length = Fx::from_real(real!(0.005));

/// Where a shape lies in its own frame.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Extents {
    pub bounds: [Vec3; 2],
    /// How far it reaches from its origin, and from its centre of mass.
    pub reach: [Real; 2],
}

impl Extents {
    pub const NOTHING: Self = Self {
        bounds: [
            Vec3::new(Real::MAX, Real::MAX, Real::MAX),
            Vec3::new(Real::MIN, Real::MIN, Real::MIN),
        ],
        reach: [Real::ZERO; 2],
    };

    pub fn include_box(&mut self, [low, high]: [Vec3; 2]) {
        self.bounds = [self.bounds[0].least(low), self.bounds[1].most(high)];
    }

    /// `centre` is the centre of mass.
    pub fn include_ball(&mut self, point: Vec3, radius: Real, centre: Vec3) {
        for (reach, from) in self.reach.iter_mut().zip([Vec3::ZERO, centre]) {
            // Only a shape that can move needs the exact figure, and the root is slow.
            let offset = point - from;
            let length = if offset.largest() > *MOVING_REACH.end() {
                offset.largest().saturating_mul_int(2)
            } else {
                Point::from_vec3(offset).length().to_real()
            };
            *reach = length.saturating_add(radius).max(*reach);
        }
    }

    /// Whether it is near enough to its origin for its mass to be worked out.
    pub fn is_small(&self) -> bool {
        self.bounds
            .iter()
            .all(|corner| corner.largest() <= *MOVING_REACH.end())
    }

    pub fn half_size(&self) -> Point {
        V3::from_vec3((self.bounds[1] - self.bounds[0]) * real!(0.5))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Measures {
    pub extents: Extents,
    /// All zeros for a shape that was too large to move when it was built.
    mass: MassRecord,
    /// The centre and radius of a ball inside the solid. The radius is zero if none is known.
    core_centre: Point,
    core_radius: Length,
    /// Half of its least thickness, roughly.
    pub thinnest: Length,
    unused: u32,
}

impl Measures {
    pub fn new(extents: Extents, mass: Option<MassProperties>, thinnest: Length) -> Self {
        Self {
            extents,
            mass: mass.map_or(MassRecord::zeroed(), |mass| MassRecord::new(&mass)),
            thinnest: thinnest.max(THINNEST),
            ..Self::zeroed()
        }
    }

    pub fn with_core(self, core_centre: Point, core_radius: Length) -> Self {
        Self {
            core_centre,
            core_radius,
            ..self
        }
    }

    pub fn core(&self) -> Option<(Point, Length)> {
        self.core_radius
            .is_positive()
            .then_some((self.core_centre, self.core_radius))
    }

    pub fn mass(&self) -> Option<MassProperties> {
        Some(self.mass.properties()).filter(|mass| mass.litres > 0)
    }

    pub fn centre(&self) -> Vec3 {
        self.mass.properties().centre
    }

    /// [`Surface::radius`](super::Surface::radius). `None` if it is too large to move.
    pub fn radius(&self) -> Option<Length> {
        let reach = self.extents.reach[0];
        (reach <= *MOVING_REACH.end()).then(|| Length::from_real(reach))
    }

    pub fn check_can_move(&self) -> Result<(), Error> {
        let reach = self.extents.reach[0].max(self.extents.reach[1]);
        limits::check("reach of moving geometry", reach, MOVING_REACH)?;
        self.mass().map(|_| ()).ok_or(Error::ShapeMustBeStatic)
    }

    /// Checks stored measures against the extents that the data really has.
    pub fn check(&self, extents: &Extents) -> Result<(), Error> {
        let most = *MOVING_REACH.end() * 4;
        let is_small = |length: Length| length.is_within(Fx::from_real(most));
        require(
            self.extents == *extents
                && self.mass().is_none_or(|_| self.mass.is_plausible(most))
                && self.core_centre.0.into_iter().all(is_small)
                && is_small(self.core_radius)
                && self.thinnest >= THINNEST,
            "measures",
        )
    }
}
