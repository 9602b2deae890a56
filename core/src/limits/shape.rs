//! The ranges of shapes.

use core::ops::RangeInclusive;

use crate::{Real, real};

/// The edges, diameter, height or width of a shape that moves, and of any wheel, in metres.
pub const MOVING_SIZE: RangeInclusive<Real> = real!(0.01)..=real!(100);
/// The edges, diameter or height of a static primitive, in metres.
pub const STATIC_SIZE: RangeInclusive<Real> = real!(0.001)..=real!(2000);
/// The rounding of a convex shape, in metres. A primitive's is also at most the radius of the largest
/// ball inside it.
pub const ROUNDING: RangeInclusive<Real> = real!(0)..=real!(50);
/// Each coordinate of a point of a hull, in metres.
pub const HULL_POINT: RangeInclusive<Real> = real!(-200)..=real!(200);
/// The vertices that a hull keeps. It can be built from any number of points.
pub const HULL_VERTICES: RangeInclusive<u32> = 4..=128;
