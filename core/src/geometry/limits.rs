//! The ranges of geometry.

use core::ops::RangeInclusive;

use crate::{Real, real};

/// The distance between the samples of a height field, in metres.
pub const CELL: RangeInclusive<Real> = real!(0.01)..=real!(500);
/// The width or depth of a height field, in metres.
pub const FIELD_SIZE: RangeInclusive<Real> = real!(0.01)..=real!(200_000);
/// A height in a height field, in metres.
pub const HEIGHT: RangeInclusive<Real> = real!(-12_000)..=real!(12_000);
/// The difference in height within one cell of a height field, in metres.
pub const CELL_RISE: RangeInclusive<Real> = real!(0)..=real!(1000);
