//! Levels for several players: each in a vehicle, or by turns.

use truestep::Real;

use crate::wire::wire_struct;
use crate::{Game, Inputs, Level, MAX_PLAYERS, Outcome};

/// Who plays a level. The default is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Players {
    /// From 1 to [`MAX_PLAYERS`]. Unless they take turns, each drives one of the level's vehicles, in order.
    pub count: u8,
    /// The variable that holds whose turn it is, from 0.
    pub turn: Option<u8>,
}

wire_struct!(Players { count: u8, turn: Option<u8> });

impl Default for Players {
    fn default() -> Self {
        Self {
            count: 1,
            turn: None,
        }
    }
}

impl Players {
    pub(super) fn drivers(self) -> usize {
        self.turn.map_or(self.count.into(), |_| 1)
    }

    pub(super) fn is_sound(self, variables: usize) -> bool {
        (1..=MAX_PLAYERS).contains(&usize::from(self.count))
            && self.turn.is_none_or(|turn| usize::from(turn) < variables)
    }
}

/// How far one driver has come.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Standing {
    pub checkpoints: u32,
    /// As the first driver's [`Progress`](crate::rules::Progress) has it.
    pub stranded_steps: u32,
    pub finished_at: Option<u64>,
}

wire_struct!(Standing { checkpoints: u32, stranded_steps: u32, finished_at: Option<u64> });

impl Level<'_> {
    /// How many can play it together.
    pub fn player_count(&self) -> usize {
        self.logic().players().count.into()
    }

    /// How many of them play at once: the [`Inputs`] that a step heeds. It is 1 if they take turns.
    pub fn seat_count(&self) -> usize {
        self.logic().players().drivers()
    }
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    /// Whose input the next step should be given, in a level that is played by turns.
    pub fn turn(&self) -> Option<usize> {
        let Players { count, turn } = self.level().logic().players();
        let value = self.logic.variables.get(usize::from(turn?))?;
        Some((*value).clamp(Real::ZERO, Real::from(count - 1)).to_num())
    }

    pub(crate) fn is_race(&self) -> bool {
        super::IS_BUILT && self.logic.standings.len() > 1
    }

    /// Drives every vehicle but the first.
    #[inline(never)]
    pub(crate) fn drive_rivals(&mut self, inputs: &Inputs) {
        for seat in 1..self.logic.standings.len() {
            self.drive_vehicle(seat, inputs[seat].controls());
        }
    }

    /// The first to reach the goal wins the game, and the others may still finish. Nobody loses it by a fall.
    #[inline(never)]
    pub(crate) fn judge_race(&mut self) -> Outcome {
        let (steps, mut verdict) = (self.steps() + 1, Outcome::Playing);
        for seat in 0..self.logic.standings.len() {
            let goal_counts = self.follow_checkpoints(seat);
            let place = self.seat_or_first(seat).body().map(|body| body.position());
            if self.seat_or_first(seat).outcome() == Outcome::Playing
                && self.rules.judge(steps, place, goal_counts) == Outcome::Won
            {
                (self.logic.standings[seat].finished_at, verdict) = (Some(steps), Outcome::Won);
            }
        }
        match verdict {
            Outcome::Won => verdict,
            _ => self.rules.judge(steps, None, false),
        }
    }
}
