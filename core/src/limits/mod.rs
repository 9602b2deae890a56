//! The ranges of what enters the engine. A value outside its range is refused with
//! [`Error::OutOfRange`].

mod force;
mod geometry;
mod joint;
mod query;
mod shape;
mod soft;
mod vehicle;

use core::ops::RangeInclusive;

pub use force::*;
pub use geometry::*;
pub use joint::*;
pub use query::*;
pub use shape::*;
pub use soft::*;
pub use vehicle::*;

use crate::{Error, Pose, Real, Vec3, real};

/// Each coordinate of a position, in metres.
pub const POSITION: RangeInclusive<Real> = real!(-4_000_000)..=real!(4_000_000);
/// Mass, in kilograms: every moving shape at the default density is inside it.
pub const MASS: RangeInclusive<Real> = real!(0.0001)..=real!(1_000_000_000);
/// The length of a velocity, in metres a second.
pub const SPEED: RangeInclusive<Real> = real!(0)..=real!(500);
/// The length of a spin, in radians a second.
pub const SPIN: RangeInclusive<Real> = real!(0)..=real!(1000);
/// The coefficient of friction.
pub const FRICTION: RangeInclusive<Real> = real!(0)..=real!(10);
/// The coefficient of restitution.
pub const RESTITUTION: RangeInclusive<Real> = real!(0)..=real!(1);
/// The coefficient of rolling resistance.
pub const ROLLING_RESISTANCE: RangeInclusive<Real> = real!(0)..=real!(1);
/// Density, in kilograms a cubic metre.
pub const DENSITY: RangeInclusive<Real> = real!(0.001)..=real!(1_000_000);
/// The distance from a moving body's centre of mass to its farthest point, in metres.
pub const REACH: RangeInclusive<Real> = real!(0)..=real!(120);
/// What a body takes of gravity.
pub const GRAVITY_SCALE: RangeInclusive<Real> = real!(-16)..=real!(16);
/// Damping of velocity or of spin, per second.
pub const DAMPING: RangeInclusive<Real> = real!(0)..=real!(1000);
/// A body's coefficient of drag in air.
pub const DRAG: RangeInclusive<Real> = real!(0)..=real!(100);
/// The length of gravity, in metres a second squared.
pub const GRAVITY: RangeInclusive<Real> = real!(0)..=real!(1000);
/// Steps a second.
pub const RATE: RangeInclusive<u32> = 30..=480;
/// Substeps in a step.
pub const SUBSTEPS: RangeInclusive<u32> = 1..=32;
/// Substeps a second.
pub const SUBSTEP_RATE: RangeInclusive<u32> = 60..=1920;
/// The bytes of geometry that a world can hold in its own memory.
pub const GEOMETRY_BYTES: RangeInclusive<u32> = 0..=1 << 29;
/// The room of a [`Capacity`](crate::Capacity) for bodies, and that for pairs, for contacts and for events.
pub const POOL: RangeInclusive<u32> = 0..=1 << 20;
/// Its room for joints.
pub const JOINT_POOL: RangeInclusive<u32> = 0..=1 << 18;
/// Its room for vehicles.
pub const VEHICLE_POOL: RangeInclusive<u32> = 0..=1 << 16;
/// Its room for force fields.
pub const FORCE_FIELD_POOL: RangeInclusive<u32> = 0..=1 << 16;
/// Its room for geometries.
pub const GEOMETRY_POOL: RangeInclusive<u32> = 0..=1 << 16;

#[inline(never)]
pub(crate) fn check(
    quantity: &'static str,
    value: Real,
    range: RangeInclusive<Real>,
) -> Result<(), Error> {
    let (min, max) = range.into_inner();
    if (min..=max).contains(&value) {
        Ok(())
    } else {
        Err(Error::OutOfRange {
            quantity,
            value,
            min,
            max,
        })
    }
}

pub(crate) fn check_count(
    quantity: &'static str,
    count: usize,
    range: RangeInclusive<u32>,
) -> Result<(), Error> {
    let real = |count: usize| Real::saturating_from_num(count);
    check(
        quantity,
        real(count),
        real(*range.start() as usize)..=real(*range.end() as usize),
    )
}

#[inline(never)]
pub(crate) fn check_each(
    quantity: &'static str,
    vector: Vec3,
    range: RangeInclusive<Real>,
) -> Result<(), Error> {
    vector
        .to_array()
        .iter()
        .try_for_each(|&part| check(quantity, part, range.clone()))
}

/// Checks a vector's length. One that rounding took a hair past the end is let through.
#[inline(never)]
pub(crate) fn check_length(
    quantity: &'static str,
    vector: Vec3,
    range: RangeInclusive<Real>,
) -> Result<(), Error> {
    let length = vector.length();
    if length.saturating_sub(*range.end()) <= real!(0.00001) {
        return Ok(());
    }
    check(quantity, length, range)
}

/// Returns the pose with its rotation at length 1.
pub(crate) fn check_pose(pose: Pose) -> Result<Pose, Error> {
    check_each("position", pose.position, POSITION)?;
    let rotation = pose.rotation.normalized().ok_or(Error::OutOfRange {
        quantity: "rotation",
        value: Real::ZERO,
        min: Real::DELTA,
        max: Real::MAX,
    })?;
    Ok(Pose::new(pose.position, rotation))
}
