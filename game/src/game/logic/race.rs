//! Whose turn it is, and who has won.

use truestep::Real;

use crate::logic::{IS_BUILT, Players};
use crate::wire::wire_struct;
use crate::{Game, Inputs, Outcome};

/// How far one driver has come.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Standing {
    pub checkpoints: u32,
    /// As the first driver's [`Progress`](crate::rules::Progress) has it.
    pub stranded_steps: u32,
    pub finished_at: Option<u64>,
}

wire_struct!(Standing { checkpoints: u32, stranded_steps: u32, finished_at: Option<u64> });

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    /// Whose input the next step should be given, in a level that is played by turns.
    pub fn turn(&self) -> Option<usize> {
        let Players { count, turn } = self.level().logic().players();
        let value = self.logic.variables.get(usize::from(turn?))?;
        Some((*value).clamp(Real::ZERO, Real::from(count - 1)).to_num())
    }

    pub(crate) fn is_race(&self) -> bool {
        IS_BUILT && self.logic.standings.len() > 1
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
