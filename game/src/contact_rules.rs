//! Teams, one-way platforms and conveyors.

use truestep::{Real, Vec3, real};

use crate::wire::wire_struct;

/// How the body in a slot meets others, beyond what its definition says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ContactRule {
    /// The body's slot.
    pub slot: u32,
    /// Bodies of one team pass through each other. Zero is no team.
    pub team: u32,
    /// The only side from which it is solid, as a unit vector in its own axes.
    pub one_way: Option<Vec3>,
    /// The velocity of its surface, in its own axes.
    pub conveyor: Option<Vec3>,
}

wire_struct!(ContactRule { slot: u32, team: u32, one_way: Option<Vec3>, conveyor: Option<Vec3> });

impl ContactRule {
    /// The speed of the fastest conveyor, in metres a second.
    pub const MAX_CONVEYOR: Real = real!(200);

    /// One that changes nothing yet.
    pub const fn new(slot: u32) -> Self {
        Self {
            slot,
            team: 0,
            one_way: None,
            conveyor: None,
        }
    }
}
