//! The ranges of joints.

use core::ops::RangeInclusive;

use crate::{Real, real};

/// The distance from the origin of a body that is not static to a joint's anchor on it, in metres.
pub const JOINT_ARM: RangeInclusive<Real> = real!(0)..=real!(250);
/// A limit or a motor's target along an axis, in metres, or about a hinge's axis, in radians.
pub const JOINT_TRAVEL: RangeInclusive<Real> = real!(-2000)..=real!(2000);
/// A limit or a motor's target for a swing, or half the opening of a cone, in radians: 172 degrees.
/// At half a turn a swing has no direction.
pub const JOINT_SWING: RangeInclusive<Real> = real!(-3)..=real!(3);
/// A stiffness, a damping, or a force or torque that caps a motor or breaks a joint, in SI units.
pub const JOINT_STRENGTH: RangeInclusive<Real> = real!(0)..=real!(2_000_000_000);
/// The frequency of a tuned spring, in hertz.
pub const JOINT_HERTZ: RangeInclusive<Real> = real!(0)..=real!(100_000);
/// The damping ratio of a tuned spring.
pub const JOINT_DAMPING_RATIO: RangeInclusive<Real> = real!(0)..=real!(1000);
