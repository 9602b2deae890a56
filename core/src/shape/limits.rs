//! The ranges of shapes.

use core::ops::RangeInclusive;

use crate::{Real, real};

/// The edges, diameter or width of a shape that moves, and of any wheel, in metres.
pub const MOVING_SIZE: RangeInclusive<Real> = real!(0.01)..=real!(100);
/// The edges of a static box or the diameter of a static sphere, in metres.
pub const STATIC_SIZE: RangeInclusive<Real> = real!(0.001)..=real!(2000);
