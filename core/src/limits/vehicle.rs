//! The ranges of vehicles.

use core::ops::RangeInclusive;

use crate::math::radians;
use crate::{Real, real};

/// The axles of a vehicle.
pub const AXLES: RangeInclusive<u32> = 1..=4;
/// Its wheels, on all axles together.
pub const WHEELS: RangeInclusive<u32> = 2..=2 * *AXLES.end();
/// The points of its torque curve.
pub const TORQUE_POINTS: RangeInclusive<u32> = 1..=8;
/// The height of its chassis's centre, in metres.
pub const CENTRE_HEIGHT: RangeInclusive<Real> = real!(0)..=real!(50);
/// How fast its wheels steer, in radians a second.
pub const STEERING_SPEED: RangeInclusive<Real> = real!(0.01)..=real!(100);
/// An axle's angle at full right, in radians: 60 degrees either way.
pub const STEERING: RangeInclusive<Real> = radians(real!(-60))..=radians(real!(60));
/// How far an axle is ahead of the chassis's centre, in metres.
pub const AXLE_OFFSET: RangeInclusive<Real> = real!(-50)..=real!(50);
/// The distance between an axle's wheels, in metres.
pub const TRACK: RangeInclusive<Real> = real!(0)..=real!(50);
/// How far a wheel can rise, and how far it can drop, in metres.
pub const WHEEL_TRAVEL: RangeInclusive<Real> = real!(0)..=real!(10);
/// An axle's part of the engine's torque.
pub const DRIVE: RangeInclusive<Real> = real!(0)..=real!(1000);
/// A wheel's mass over that of the vehicle's lightest.
pub const WHEEL_MASS_RATIO: RangeInclusive<u32> = 1..=16;
