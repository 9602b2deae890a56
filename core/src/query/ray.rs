//! Rays, and what they and other queries hit.

use super::{Beam, Bounds};
use crate::limits::{self, POSITION, QUERY_LENGTH};
use crate::math::{Direction, far};
use crate::{Error, Real, Vec3};

/// A line with a start and an end. A hit at either end counts.
///
/// A ray that starts inside a solid hits it at once, and both sides of a mesh or a height field stop
/// it, unless it is [`fronts_only`](Self::fronts_only).
///
/// ```
/// use truestep::query::{Posed, Ray};
/// use truestep::{Pose, Shape, real, vec3};
///
/// let ball = Posed::new(Shape::sphere(real!(0.05)), Pose::IDENTITY)?;
/// let ray = Ray::new(vec3!(1000, 0.03, 0), vec3!(-1, 0, 0), real!(2000))?;
/// let hit = ball.cast_ray(&ray).unwrap();
/// assert!(hit.point.x.dist(real!(0.04)) < real!(0.00001));
/// # Ok::<(), truestep::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ray {
    pub(super) origin: Vec3,
    pub(super) direction: Direction,
    pub(super) length: Real,
    pub(super) fronts_only: bool,
}

impl Ray {
    /// A ray of `length` metres. The length of `direction` does not matter.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if `direction` is zero, or beyond [`POSITION`] or [`QUERY_LENGTH`].
    pub fn new(origin: Vec3, direction: Vec3, length: Real) -> Result<Self, Error> {
        limits::check_each("origin", origin, POSITION)?;
        limits::check("length", length, QUERY_LENGTH)?;
        let direction = far::direction_of(direction).ok_or(Error::OutOfRange {
            quantity: "direction",
            value: Real::ZERO,
            min: Real::DELTA,
            max: Real::MAX,
        })?;
        Ok(Self::along(origin, direction, length))
    }

    /// The ray from one point to another.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn between(from: Vec3, to: Vec3) -> Result<Self, Error> {
        Self::new(from, to - from, (to - from).length())
    }

    pub(crate) fn along(origin: Vec3, direction: Direction, length: Real) -> Self {
        Self {
            origin,
            direction,
            length,
            fronts_only: false,
        }
    }

    /// The same ray, passing out of any solid that it starts in and through the backs of triangles.
    #[must_use]
    pub const fn fronts_only(mut self) -> Self {
        self.fronts_only = true;
        self
    }

    /// Where it starts.
    #[must_use]
    pub const fn origin(&self) -> Vec3 {
        self.origin
    }

    /// Its direction, of length 1.
    #[must_use]
    pub fn direction(&self) -> Vec3 {
        self.direction.to_vec3()
    }

    /// In metres.
    #[must_use]
    pub const fn length(&self) -> Real {
        self.length
    }

    pub(super) fn at(&self, distance: Real) -> Vec3 {
        self.origin + far::reach(self.direction, distance)
    }

    pub(crate) fn beam(&self) -> Beam {
        let start = Bounds::at(self.origin);
        Beam::new(&start, self.direction, self.length, Real::ZERO)
    }
}

/// A place on a shape that a ray, a sweep or a point query found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Hit {
    /// In metres: along the ray or the sweep, or from the point, and then negative inside a solid.
    pub distance: Real,
    /// On the shape's surface. For a ray that starts inside, its origin.
    pub point: Vec3,
    /// Out of the surface, on the side that was met. For a ray that starts inside, against the ray.
    pub normal: Vec3,
    /// The child, triangle or half cell that was hit. Zero for other shapes.
    pub part: u32,
    /// The same of the shape that was asked with.
    pub own_part: u32,
}
