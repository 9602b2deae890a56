//! Passing checkpoints, and returning to the last one after a fall.

use truestep::{Error, Pose, Real, Vec3, real};

use super::evaluate::Occasion;
use crate::logic::Checkpoint;
use crate::{Game, Goal, Input, Outcome, recovery};

/// Metres between the places that two drivers return to.
const LANE: Real = real!(2.5);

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
        self.first_seat().checkpoints_passed()
    }

    /// The player's next checkpoint, or else the goal.
    pub fn destination(&self) -> Option<Goal> {
        self.first_seat().destination()
    }

    /// Counts a checkpoint that a driver is at, and ends a fall in a race, or in a level that has any. Returns whether
    /// the goal counts.
    #[inline(never)]
    pub(crate) fn follow_checkpoints(&mut self, seat: usize) -> bool {
        let Some(player) = self.seat_or_first(seat).body().map(|body| body.position()) else {
            return false;
        };
        let (count, next) = (
            self.level().logic().checkpoints().len(),
            self.checkpoints()
                .nth(self.seat_or_first(seat).checkpoints_passed()),
        );
        let is_playing = self.seat_or_first(seat).outcome() == Outcome::Playing;
        if let Some(standing) = self.logic.standings.get_mut(seat).filter(|_| is_playing) {
            standing.checkpoints +=
                u32::from(next.is_some_and(|next| next.is_reached_from(player)));
        }
        if (is_playing && count > 0 || self.is_race()) && self.rules.has_fallen(player) {
            // If it cannot, the fall loses.
            _ = self.return_player(seat);
        }
        let occasion = &mut Occasion::new(Input::NONE, self.logic.rng);
        self.seat_or_first(seat).checkpoints_passed() >= count
            && self.holds(self.level().logic().goal_condition(), occasion)
    }

    pub(super) fn return_player(&mut self, seat: usize) -> Result<(), Error> {
        let (logic, own) = (self.level().logic(), self.seat_or_first(seat));
        let body = own.body().filter(|_| seat > 0 || self.wreck().is_none());
        let last = (own.checkpoints_passed().checked_sub(1))
            .and_then(|last| logic.checkpoints().get(last));
        let mut pose = match last {
            Some(last) => self.abreast(last.pose, seat),
            None if seat == 0 => logic.start(),
            None => self.start_of(seat),
        };
        let id = body.ok_or(Error::StaleHandle)?.id();
        pose.position += self.site.offset + recovery::LIFT;
        self.world.set_pose(id, pose)?;
        self.world.set_velocity(id, Vec3::ZERO)?;
        self.world.set_spin(id, Vec3::ZERO)
    }

    /// Not inlined, as a vehicle's definition takes much of a chip's stack.
    #[inline(never)]
    fn start_of(&self, seat: usize) -> Pose {
        let vehicle = self.level().vehicles().get(seat);
        vehicle.map(|own| own.def().pose).unwrap_or_default()
    }

    /// So that two who return to one checkpoint do not land on each other.
    fn abreast(&self, mut middle: Pose, seat: usize) -> Pose {
        let halves = 2 * seat as i64 + 1 - self.logic.standings.len() as i64;
        let turn = middle.rotation.normalized().unwrap_or_default();
        middle.position += turn.rotate(Vec3::Z * (LANE * halves / 2));
        middle
    }
}
