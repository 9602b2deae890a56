//! The public quaternion.

use core::ops::Mul;

use super::real::{Real, mul};
use super::trig::sin_cos;
use super::vec3::{Vec3, sum_of_products, to_unit_length};
use crate::real;

/// A rotation, as a quaternion of length 1.
///
/// ```
/// use truestep::{Quat, Vec3, math::radians, real};
/// let left_turn = Quat::from_axis_angle(Vec3::Y, radians(real!(90))).unwrap();
/// assert!((left_turn.rotate(Vec3::X) + Vec3::Z).length() < real!(1e-8));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Quat {
    /// The axis's x, times the sine of half the angle.
    pub x: Real,
    /// The axis's y, times the sine of half the angle.
    pub y: Real,
    /// The axis's z, times the sine of half the angle.
    pub z: Real,
    /// The cosine of half the angle.
    pub w: Real,
}

impl Quat {
    /// No rotation.
    pub const IDENTITY: Self = Self::new(Real::ZERO, Real::ZERO, Real::ZERO, Real::ONE);

    /// A quaternion from its components, taken as they are.
    #[must_use]
    pub const fn new(x: Real, y: Real, z: Real, w: Real) -> Self {
        Self { x, y, z, w }
    }

    /// The components as `[x, y, z, w]`.
    #[must_use]
    pub const fn to_array(self) -> [Real; 4] {
        [self.x, self.y, self.z, self.w]
    }

    /// A right-handed turn about an axis of any length, or `None` if the axis is zero.
    #[must_use]
    pub fn from_axis_angle(axis: Vec3, radians: Real) -> Option<Self> {
        let (sin, cos) = sin_cos(mul(radians, real!(0.5)));
        let Vec3 { x, y, z } = axis.normalized()? * sin;
        Some(Self::new(x, y, z, cos))
    }

    /// The same rotation with length 1, or `None` if all components are zero.
    #[must_use]
    pub fn normalized(self) -> Option<Self> {
        to_unit_length(self.to_array()).map(|[x, y, z, w]| Self::new(x, y, z, w))
    }

    /// The rotation that undoes this one.
    #[must_use]
    pub fn inverse(self) -> Self {
        let Vec3 { x, y, z } = -self.axis_part();
        Self::new(x, y, z, self.w)
    }

    /// Turns a vector.
    #[must_use]
    pub fn rotate(self, vector: Vec3) -> Vec3 {
        let half = self.axis_part().cross(vector);
        let swing = half + half;
        vector + swing * self.w + self.axis_part().cross(swing)
    }

    /// The rotation `alpha` (0 to 1) of the short way from this one to `next`.
    #[must_use]
    pub fn nlerp(self, next: Self, alpha: Real) -> Self {
        let (from, to) = (self.to_array(), next.to_array());
        let opposed = sum_of_products([0, 1, 2, 3].map(|i| (from[i], to[i]))) < 0;
        let keep = Real::ONE.saturating_sub(alpha);
        let take = if opposed {
            alpha.saturating_neg()
        } else {
            alpha
        };
        let [x, y, z, w] = [0, 1, 2, 3].map(|i| sum_of_products([(from[i], keep), (to[i], take)]));
        Self::new(x, y, z, w).normalized().unwrap_or(self)
    }

    fn axis_part(self) -> Vec3 {
        Vec3::new(self.x, self.y, self.z)
    }
}

impl Default for Quat {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// `a * b` turns by `b` first, then by `a`.
impl Mul for Quat {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let (a, b) = (self.axis_part(), other.axis_part());
        let Vec3 { x, y, z } = b * self.w + a * other.w + a.cross(b);
        Self::new(x, y, z, mul(self.w, other.w).saturating_sub(a.dot(b)))
    }
}
