//! The constants that set how joints behave. A change to one moves every hash.

use crate::math::{Speed, Unit, fx};

/// The share of a joint's error that one substep undoes. More overshoots under warm starting.
pub const JOINT_CORRECTION: Unit = fx!(0.25);
/// The fastest that a joint's error is undone, in metres a second.
pub const JOINT_PULL_IN: Speed = fx!(10);
