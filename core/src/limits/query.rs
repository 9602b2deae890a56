//! The ranges of queries.

use core::ops::RangeInclusive;

use crate::{Real, real};

/// The length of a ray or a sweep, and the range of a search, in metres.
pub const QUERY_LENGTH: RangeInclusive<Real> = real!(0)..=real!(1_000_000);
/// The time in which an impact is looked for, in seconds.
pub const QUERY_TIME: RangeInclusive<Real> = real!(0)..=real!(1000);
