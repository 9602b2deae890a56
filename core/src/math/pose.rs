//! A position with a rotation.

use super::{Quat, Real, Vec3};

/// Where something is and how it is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Pose {
    /// Its origin, in metres.
    pub position: Vec3,
    /// The turn from its own axes to the world's.
    pub rotation: Quat,
}

impl Pose {
    /// At the origin, not turned.
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY);

    /// A pose from its parts.
    #[must_use]
    pub const fn new(position: Vec3, rotation: Quat) -> Self {
        Self { position, rotation }
    }

    /// At a position, not turned.
    ///
    /// ```
    /// use truestep::{Pose, vec3};
    /// assert_eq!(Pose::at(vec3!(0, 2, 0)).transform(vec3!(1, 0, 3)), vec3!(1, 2, 3));
    /// ```
    #[must_use]
    pub const fn at(position: Vec3) -> Self {
        Self::new(position, Quat::IDENTITY)
    }

    /// Takes a point from this pose's own frame to the world.
    #[must_use]
    pub fn transform(self, point: Vec3) -> Vec3 {
        self.position + self.rotation.rotate(point)
    }

    /// The pose `alpha` (0 to 1) of the way to `next`, for drawing between two steps.
    /// [`Clock::alpha`](crate::Clock::alpha) gives the fraction.
    #[must_use]
    pub fn interpolate(self, next: Self, alpha: Real) -> Self {
        Self::new(
            self.position + (next.position - self.position) * alpha,
            self.rotation.nlerp(next.rotation, alpha),
        )
    }
}
