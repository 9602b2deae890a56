//! Places that the player must pass on the way to the goal, and returns to after a fall.

use truestep::{Error, Pose, Real, Vec3};

use super::evaluate::Occasion;
use crate::wire::wire_struct;
use crate::{Game, Goal, Input, Outcome, recovery};

/// A place to pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    /// A point on the ground, and the way that a player who returns there faces.
    pub pose: Pose,
    /// How near the player's centre of mass must come, in metres.
    pub radius: Real,
}

wire_struct!(Checkpoint {
    pose: Pose,
    radius: Real
});

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    /// The level's checkpoints in order, where they stand in this world.
    pub fn checkpoints(&self) -> impl Iterator<Item = Goal> {
        self.level()
            .logic()
            .checkpoints()
            .iter()
            .map(|Checkpoint { pose, radius }| Goal {
                position: pose.position + self.site.offset,
                radius,
            })
    }

    /// How many of them the player has passed.
    pub fn checkpoints_passed(&self) -> usize {
        self.logic.checkpoints as usize
    }

    /// The next checkpoint, or else the goal.
    pub fn destination(&self) -> Option<Goal> {
        self.checkpoints()
            .nth(self.checkpoints_passed())
            .or(self.goal())
    }

    /// Counts a checkpoint that the player is at, and ends a fall in a level that has any. Returns whether the
    /// goal counts.
    #[inline(never)]
    pub(crate) fn follow_checkpoints(&mut self) -> bool {
        let Some(player) = self.player_body().map(|body| body.position()) else {
            return false;
        };
        let (count, next) = (
            self.level().logic().checkpoints().len(),
            self.checkpoints().nth(self.checkpoints_passed()),
        );
        if self.outcome() == Outcome::Playing && count > 0 {
            self.logic.checkpoints +=
                u32::from(next.is_some_and(|next| next.is_reached_from(player)));
            if self.rules.has_fallen(player) {
                // If it cannot, the fall loses.
                _ = self.return_player();
            }
        }
        let occasion = &mut Occasion::new(Input::NONE, self.logic.rng);
        self.checkpoints_passed() >= count
            && self.holds(self.level().logic().goal_condition(), occasion)
    }

    pub(super) fn return_player(&mut self) -> Result<(), Error> {
        let (logic, body) = (
            self.level().logic(),
            self.player_body().filter(|_| self.wreck().is_none()),
        );
        let last = self
            .checkpoints_passed()
            .checked_sub(1)
            .and_then(|last| logic.checkpoints().get(last));
        let (id, mut pose) = (
            body.ok_or(Error::StaleHandle)?.id(),
            last.map_or(logic.start(), |last| last.pose),
        );
        pose.position += self.site.offset + recovery::LIFT;
        self.world.set_pose(id, pose)?;
        self.world.set_velocity(id, Vec3::ZERO)?;
        self.world.set_spin(id, Vec3::ZERO)
    }
}
