//! The constants that meshes and height fields share. A change to one moves their hashes.

use crate::math::{Unit, fx};

/// How far, in radians, a normal may lean past what a peak allows. A box that lies flat on a plateau's
/// corner is exactly on that limit.
pub const PEAK_LEAN: Unit = fx!(0.01);
/// A point that grazes a face is tested against it at the end of the step, and at this share of the step.
pub const GRAZE_TIME: Unit = fx!(0.6);
