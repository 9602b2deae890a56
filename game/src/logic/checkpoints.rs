//! Places that the player must pass on the way to the goal, and returns to after a fall.

use truestep::{Pose, Real};

use crate::wire::wire_struct;

/// A place to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Checkpoint {
    /// A point on the ground, and the way that a player who returns there faces.
    pub pose: Pose,
    /// How near the player's centre of mass must come, in metres.
    pub radius: Real,
}

impl Checkpoint {
    /// A checkpoint from its parts.
    pub const fn new(pose: Pose, radius: Real) -> Self {
        Self { pose, radius }
    }
}

wire_struct!(Checkpoint {
    pose: Pose,
    radius: Real
});
