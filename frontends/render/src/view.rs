//! Where the picture is taken from, and the one place where fixed point becomes floating point.

use glam::{Affine3A, Quat, Vec3};
use truestep::{Pose, Real};

/// A viewpoint that keeps the horizon level.
///
/// The eye stays in fixed point, and is subtracted from each position before that is rounded to a
/// float. A scene therefore draws the same however far from the origin it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// The eye's position in the world.
    pub eye: truestep::Vec3,
    /// Radians across the shorter side of the screen.
    pub field_of_view: f32,
    /// Metres ahead at which its subject is. Detail is spent there.
    pub distance: f32,
    forward: Vec3,
}

impl View {
    /// The field of view of a new `View`: 55 degrees.
    pub const FIELD_OF_VIEW: f32 = 0.96;

    /// Looks from `eye` along `direction`, or along +x if that is zero.
    pub fn new(eye: truestep::Vec3, direction: impl Into<[f32; 3]>) -> Self {
        Self {
            eye,
            field_of_view: Self::FIELD_OF_VIEW,
            distance: 10.0,
            forward: Vec3::from(direction.into()).normalize_or(Vec3::X),
        }
    }

    /// The unit vector into the screen.
    #[doc(hidden)]
    pub fn forward(&self) -> Vec3 {
        self.forward
    }

    /// The point of the world that it looks at.
    pub fn subject(&self) -> truestep::Vec3 {
        self.eye + to_fixed(self.forward * self.distance)
    }

    /// The unit vector to the right of the screen.
    #[doc(hidden)]
    pub fn right(&self) -> Vec3 {
        self.forward.cross(Vec3::Y).normalize_or(Vec3::Z)
    }

    /// The unit vector to the top of the screen.
    #[doc(hidden)]
    pub fn up(&self) -> Vec3 {
        self.right().cross(self.forward)
    }

    /// A point of the world as metres from the eye, in the world's axes.
    #[doc(hidden)]
    pub fn relative(&self, point: truestep::Vec3) -> Vec3 {
        to_float(point - self.eye)
    }

    /// From a body's frame to metres from the eye.
    #[doc(hidden)]
    pub fn place(&self, pose: Pose) -> Affine3A {
        Affine3A::from_rotation_translation(rotation(pose), self.relative(pose.position))
    }

    /// Radians from straight ahead to a direction, on the level; positive to the right.
    #[doc(hidden)]
    pub fn bearing(&self, direction: Vec3) -> f32 {
        let right = self.right();
        libm::atan2f(direction.dot(right), direction.dot(Vec3::Y.cross(right)))
    }
}

/// Cheaper than `Real::to_num`, and as exact.
#[inline]
pub(crate) fn float(value: Real) -> f32 {
    value.to_bits() as f32 / Real::ONE.to_bits() as f32
}

#[inline]
pub(crate) fn to_float(vector: truestep::Vec3) -> Vec3 {
    Vec3::new(float(vector.x), float(vector.y), float(vector.z))
}

/// Saturates, and turns a NaN into zero.
pub(crate) fn to_fixed(vector: Vec3) -> truestep::Vec3 {
    let fixed = |value: f32| Real::from_bits((value * Real::ONE.to_bits() as f32) as i64);
    truestep::Vec3::new(fixed(vector.x), fixed(vector.y), fixed(vector.z))
}

pub(crate) fn rotation(pose: Pose) -> Quat {
    let q = pose.rotation;
    Quat::from_xyzw(float(q.x), float(q.y), float(q.z), float(q.w))
}

/// A point of the world in a body's frame.
pub(crate) fn to_local(pose: Pose, point: truestep::Vec3) -> truestep::Vec3 {
    pose.rotation.inverse().rotate(point - pose.position)
}
