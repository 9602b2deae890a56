//! The best drive so far, as poses to draw.

use truestep::{Pose, Real};
use truestep_game::Replay;

use crate::OwnedGame;

pub(crate) struct Ghost {
    /// The steps that it took to win.
    pub steps: u64,
    /// Each step of its pose track, with the slot and the pose of each part of the player's vehicle.
    keys: Vec<(u64, Vec<(u32, Pose)>)>,
}

impl Ghost {
    /// `None` unless it is a replay of this game's level, and that has a vehicle. One of any revision will do.
    pub fn of(replay: &[u8], game: &OwnedGame) -> Option<Self> {
        let replay = Replay::parse(replay).ok()?;
        let vehicle = game
            .first_seat()
            .vehicle()
            .filter(|_| replay.simulation_id() == game.level().simulation_id())?;
        let slots: Vec<_> = vehicle
            .wheels()
            .chain([vehicle.chassis()])
            .map(|part| part.id().index())
            .collect();
        let keys = replay.keys().map(|key| {
            let poses = slots
                .iter()
                .filter_map(|&slot| Some((slot, key.pose_of(slot)?)));
            (key.step(), poses.collect())
        });
        Some(Self {
            steps: replay.len(),
            keys: keys.collect(),
        })
    }

    /// Where a part was, `alpha` of the way through the step that made so many. It is gone once it has won.
    pub fn pose(&self, slot: u32, steps: u64, alpha: Real) -> Option<Pose> {
        let next = self.keys.partition_point(|key| key.0 < steps);
        let [from, to] = [self.keys.get(next.checked_sub(1)?)?, self.keys.get(next)?];
        let [start, end] = [from, to].map(|key| key.1.iter().find(|part| part.0 == slot));
        let share =
            (Real::saturating_from_num(steps - 1 - from.0) + alpha) / (to.0 - from.0) as i64;
        Some(start?.1.interpolate(end?.1, share))
    }
}
