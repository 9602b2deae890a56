//! The ranges of what enters the engine. A value outside its range is refused with
//! [`Error::OutOfRange`].

use core::ops::RangeInclusive;

use crate::{Error, Pose, Real, Vec3, real};

/// Each coordinate of a position, in metres.
pub const POSITION: RangeInclusive<Real> = real!(-4_000_000)..=real!(4_000_000);
/// The edges, diameter or width of a shape that moves, and of any wheel, in metres.
pub const MOVING_SIZE: RangeInclusive<Real> = real!(0.01)..=real!(100);
/// The edges of a static box or the diameter of a static sphere, in metres.
pub const STATIC_SIZE: RangeInclusive<Real> = real!(0.001)..=real!(2000);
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
/// The length of gravity, in metres a second squared.
pub const GRAVITY: RangeInclusive<Real> = real!(0)..=real!(1000);
/// Steps a second.
pub const RATE: RangeInclusive<u32> = 30..=480;
/// Each pool of a [`Capacity`](crate::Capacity).
pub const POOL: RangeInclusive<u32> = 0..=1 << 20;
/// The distance between the samples of a height field, in metres.
pub const CELL: RangeInclusive<Real> = real!(0.01)..=real!(500);
/// The width or depth of a height field, in metres.
pub const FIELD_SIZE: RangeInclusive<Real> = real!(0.01)..=real!(200_000);
/// A height in a height field, in metres.
pub const HEIGHT: RangeInclusive<Real> = real!(-12_000)..=real!(12_000);
/// The difference in height within one cell of a height field, in metres.
pub const CELL_RISE: RangeInclusive<Real> = real!(0)..=real!(1000);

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
