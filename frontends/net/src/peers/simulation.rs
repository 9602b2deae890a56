//! Doing what GGRS asks: stepping, and going back.

use std::collections::VecDeque;

use ggrs::{Frame, GgrsRequest};
use truestep::{BodyKind, Real};
use truestep_game::{Action, BodyChange, Input, Inputs};
use truestep_history::{History, Mark, OwnedGame};

use super::rollback::{Types, WINDOW};
use super::{MAX_INPUT_DELAY, Setup};
use crate::inputs_of;

/// The first frames take no step, so that a player has an input for step 1 whatever its delay.
const LEAD: Frame = MAX_INPUT_DELAY as Frame;

/// The states that are kept, to show where a desync began. One is found within a second.
const KEPT_STEPS: usize = 180;
const KEPT_BYTES: usize = 128 << 20;

/// The last bit of a spin inside the engine.
const LEAST_SPIN: Real = Real::from_bits(1 << 12);

/// Whether a step has been run before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// It has not, though it may rest on guesses.
    First,
    /// It has, and is run again after a rollback. What was shown of it then is to be replaced, and not repeated.
    Again,
}

pub(super) struct Simulation {
    pub history: History,
    pub frame: Frame,
    pub limit: Option<u64>,
    /// The steps that rest on no guess.
    pub confirmed: u64,
    /// The most steps that have run, and how many ran again.
    reached: u64,
    pub repeated: u64,
    /// The latest steps in order, each with its hash.
    recent: VecDeque<(Mark, u64)>,
    script: Vec<Inputs>,
    flip_bit: Option<u64>,
}

impl Simulation {
    pub fn new(game: OwnedGame, setup: &Setup) -> Self {
        let mut history = History::new(game);
        history.record();
        Self {
            recent: [(history.mark(), history.hash())].into(),
            history,
            frame: 0,
            limit: setup.steps,
            confirmed: 0,
            reached: 0,
            repeated: 0,
            script: setup.script.clone(),
            flip_bit: setup.flip_bit,
        }
    }

    pub fn steps_by(&self, frame: Frame) -> u64 {
        u64::try_from(frame - LEAD)
            .unwrap_or(0)
            .min(self.limit.unwrap_or(u64::MAX))
    }

    /// What the script has a seat do in a frame. In a level that is played by turns, all have the same.
    pub fn scripted(&self, frame: Frame, seat: usize) -> Option<Input> {
        let inputs = self.script.get(usize::try_from(frame - LEAD).ok()?)?;
        Some(inputs[seat.min(self.history.game().level().seat_count() - 1)])
    }

    fn index_of(&self, steps: u64) -> Option<usize> {
        let index = usize::try_from(steps.checked_sub(self.recent.front()?.0.steps())?).ok()?;
        (index < self.recent.len()).then_some(index)
    }

    /// `None` if that is too long ago, or yet to come.
    pub fn hash_after(&self, steps: u64) -> Option<u64> {
        Some(self.recent[self.index_of(steps)?].1)
    }

    pub fn obey(&mut self, request: GgrsRequest<Types>, watch: &mut dyn FnMut(&OwnedGame, Pass)) {
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                cell.save(
                    frame,
                    None,
                    self.hash_after(self.steps_by(frame)).map(u128::from),
                );
            }
            GgrsRequest::LoadGameState { frame, .. } => {
                self.frame = frame;
                self.return_to(self.steps_by(frame));
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                if self.steps_by(self.frame + 1) > self.history.game().steps() {
                    let taken = |seat| inputs.get(seat).map(|&(bytes, _)| Input::from_bytes(bytes));
                    let inputs = inputs_of(self.history.game(), |seat| {
                        taken(seat).or(self.scripted(self.frame, seat))
                    });
                    let pass = self.step(inputs);
                    watch(self.history.game(), pass);
                }
                self.frame += 1;
            }
        }
    }

    fn step(&mut self, inputs: Inputs) -> Pass {
        self.history.advance_and(inputs, |game| {
            if self.flip_bit == Some(game.steps()) {
                flip_a_bit(game);
            }
        });
        let mark = self.history.mark();
        let room = (KEPT_BYTES / mark.bytes()).clamp(2 * WINDOW, KEPT_STEPS);
        let steps = mark.steps();
        self.recent.push_back((mark, self.history.hash()));
        self.recent.drain(..self.recent.len().saturating_sub(room));
        if steps > self.reached {
            self.reached = steps;
            return Pass::First;
        }
        self.repeated += 1;
        Pass::Again
    }

    pub fn return_to(&mut self, steps: u64) {
        if let Some(index) = self
            .index_of(steps)
            .filter(|_| steps < self.history.game().steps())
        {
            self.recent.truncate(index + 1);
            self.history.return_to(&self.recent[index].0);
        }
    }

    pub fn recording_with_states(&mut self) -> Option<Vec<u8>> {
        let states = self
            .recent
            .iter()
            .map(|(mark, _)| (mark.steps(), self.history.state_at(mark)));
        let states: Vec<_> = states.collect();
        self.history.recording_with(&states)
    }
}

fn flip_a_bit(game: &mut OwnedGame) -> Option<()> {
    let moving = || {
        game.world()
            .bodies()
            .find(|body| body.kind() == BodyKind::Dynamic)
    };
    let body = game
        .player_body()
        .filter(|body| body.kind() == BodyKind::Dynamic)
        .or_else(moving)?;
    let (slot, mut spin) = (game.slot_of(body.id())?, body.spin());
    spin.x ^= LEAST_SPIN;
    game.act(Action::Body(slot, BodyChange::Spin(spin))).ok()
}
