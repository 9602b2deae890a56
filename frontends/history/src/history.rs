//! Stepping a game, and going back in it.

use std::sync::Arc;

use truestep::StepReport;
use truestep_game::{
    CheckError, Input, Inputs, LoadError, PosePlayer, Recorder, Replay, SavedGame,
};
use truestep_levels::rival_input;

use crate::OwnedGame;
use crate::marks::{Mark, Past};
use crate::playback::Playback;

/// No program reads a file of over 1 GiB. The rest is for the last key of the pose track, with every moving body.
const MAX_RECORDING_BYTES: usize = 960 << 20;

/// What to tell a user whose [recording is full](History::is_recording_full).
pub const RECORDING_IS_FULL: &str =
    "the recording has reached its limit of 960 MiB: it is kept, and later steps are left out";

/// A game that may follow a replay, be recorded, and be rewound.
pub struct History {
    present: Present,
    playback: Option<Playback>,
    past: Option<Past>,
    has_jumped: bool,
    max_recording_bytes: usize,
}

/// All that a [`Mark`] holds.
struct Present {
    game: OwnedGame,
    recorder: Option<Recorder<Vec<u8>>>,
    poses: Option<PosePlayer<Arc<[u8]>>>,
}

impl Present {
    fn mark(&self) -> Mark {
        // With this much room, the engine need not count first.
        let mut snapshot = vec![0; self.game.save_len() * 9 / 8];
        let length = self
            .game
            .snapshot(&mut snapshot)
            .expect("a snapshot is never that long");
        snapshot.truncate(length);
        snapshot.shrink_to_fit();
        Mark {
            steps: self.game.steps(),
            snapshot,
            recorder: (self.recorder.as_ref()).map(|own| own.with_output(own.output().len())),
            poses: self.poses.clone(),
        }
    }

    fn return_to(&mut self, mark: &Mark) {
        (self.game.restore(&mark.snapshot)).expect("a mark is of its own history's game");
        self.recorder =
            (self.recorder.take().zip(mark.recorder.as_ref())).map(|(mut now, then)| {
                let mut output = std::mem::take(now.output_mut());
                output.truncate(*then.output());
                then.with_output(output)
            });
        self.poses.clone_from(&mark.poses);
    }
}

impl History {
    /// It keeps nothing until it is asked to.
    pub fn new(game: OwnedGame) -> Self {
        Self {
            present: Present {
                game,
                recorder: None,
                poses: None,
            },
            playback: None,
            past: None,
            has_jumped: false,
            max_recording_bytes: MAX_RECORDING_BYTES,
        }
    }

    /// Drives the game with a replay while that lasts. If it `is_checked`, every hash must be the recorded one, and a
    /// replay from another simulation revision plays from its pose track.
    ///
    /// # Errors
    ///
    /// If it is checked, and `game` is not where it starts.
    pub fn following(
        game: OwnedGame,
        replay: &Replay<'_>,
        is_checked: bool,
    ) -> Result<Self, CheckError> {
        let (playback, mut history) = (Playback::new(replay, is_checked), Self::new(game));
        if playback.is_posed() {
            history.present.poses = PosePlayer::new(playback.bytes.clone()).ok();
        } else if is_checked {
            replay.check_start(history.game())?;
        }
        history.playback = Some(playback);
        Ok(history)
    }

    /// Starts a [`recording`](Self::recording), if the game is at step 0 and is simulated.
    pub fn record(&mut self) {
        if self.game().steps() == 0 && self.present.poses.is_none() {
            self.present.recorder = Some(Recorder::new(self.game(), Vec::new()));
            self.forget_past();
        }
    }

    /// From now on, it can [go back](Self::go_back_to). That takes up to 64 MiB, and 16 bytes a step.
    pub fn keep_past(&mut self) {
        self.past
            .get_or_insert_with(|| Past::starting_at(self.present.mark()));
    }

    fn forget_past(&mut self) {
        if self.past.take().is_some() {
            self.keep_past();
        }
    }

    /// Takes one step, with an input for each of the first seats. Rivals drive the others, and a replay replaces all.
    ///
    /// # Errors
    ///
    /// If the game parts from the replay at this step.
    pub fn step(&mut self, taken_seats: &[Input]) -> Result<StepReport, CheckError> {
        let game = self.game();
        let recorded = (self.playback.as_ref()).and_then(|playback| playback.next(game.steps()));
        let input = |seat| {
            taken_seats
                .get(seat)
                .copied()
                .unwrap_or_else(|| rival_input(game, seat))
        };
        let report = self.advance(match recorded {
            Some(step) => step.inputs,
            None => (0..game.level().seat_count()).map(input).collect(),
        });
        match recorded.filter(|_| self.is_checked()) {
            Some(step) => CheckError::compare(self.game(), step.hash).map(|()| report),
            None => Ok(report),
        }
    }

    /// Takes one step with exactly these inputs.
    pub fn advance(&mut self, inputs: Inputs) -> StepReport {
        self.advance_and(inputs, |_| {})
    }

    /// The same, with a change from outside at the step's end. The recording has the hash after it, which its inputs do
    /// not lead to.
    pub fn advance_and(
        &mut self,
        inputs: Inputs,
        change: impl FnOnce(&mut OwnedGame),
    ) -> StepReport {
        let has_room = !self.is_recording_full();
        let (present, mut report) = (&mut self.present, StepReport::default());
        match &mut present.poses {
            Some(poses) => poses.step(&mut present.game),
            None => report = present.game.step(inputs),
        }
        change(&mut present.game);
        if let Some(recorder) = present.recorder.as_mut().filter(|_| has_room) {
            recorder.record(&present.game, inputs);
        }
        if let Some(past) = &mut self.past {
            past.push(inputs, present.game.steps(), || present.mark());
        }
        report
    }

    fn is_checked(&self) -> bool {
        (self.playback.as_ref()).is_some_and(|playback| playback.is_checked && !playback.is_posed())
    }

    /// Goes back to an earlier step, or as near to it as the past [was kept](Self::keep_past). The recording is cut there.
    pub fn go_back_to(&mut self, step: u64) {
        let steps = self.game().steps();
        if let Some(past) = self
            .past
            .as_mut()
            .filter(|past| step.max(past.first_step()) < steps)
        {
            let (mark, inputs) = past.cut_before(step);
            self.present.return_to(mark);
            inputs
                .into_iter()
                .for_each(|inputs| _ = self.advance(inputs));
            self.has_jumped = true;
        }
    }

    /// The present instant, for a caller that keeps its own past.
    pub fn mark(&self) -> Mark {
        self.present.mark()
    }

    /// Goes back to a mark, and cuts the recording there. Marks that were made after it are then of no use.
    ///
    /// # Panics
    ///
    /// If it is another level's.
    pub fn return_to(&mut self, mark: &Mark) {
        self.present.return_to(mark);
        self.forget_past();
    }

    /// The [save](truestep_game::Game::save) of the game as it was at a mark.
    ///
    /// # Panics
    ///
    /// Likewise.
    pub fn state_at(&mut self, mark: &Mark) -> Vec<u8> {
        let (now, game) = (self.mark(), &mut self.present.game);
        let mut save = Vec::new();
        let saved = game.restore(&mark.snapshot).and_then(|()| {
            save.resize(game.save_len(), 0);
            game.save(&mut save).and(game.restore(&now.snapshot))
        });
        saved
            .map(|()| save)
            .expect("a mark is of its own history's game")
    }

    /// The game as it stands, as the file of a [`SavedGame`].
    pub fn save(&self) -> Vec<u8> {
        SavedGame::write(
            self.game(),
            &mut vec![0; self.game().save_len()],
            Vec::new(),
        )
        .expect("the buffer has the length that the game asked for")
    }

    /// Goes on from a saved game. A replay starts at step 0, so the recording is dropped. A replay that is being
    /// followed goes on if it passes through that instant, or is not checked.
    ///
    /// # Errors
    ///
    /// If the game does not take it. Nothing has then changed.
    pub fn load(&mut self, saved: &SavedGame<'_>) -> Result<(), LoadError> {
        saved.load_into(&mut self.present.game)?;
        let (steps, hash) = (self.game().steps(), self.game().hash());
        (self.playback)
            .take_if(|own| own.is_posed() || own.is_checked && own.recorded_hash(steps) != hash);
        (self.present.recorder, self.present.poses, self.has_jumped) = (None, None, true);
        self.forget_past();
        Ok(())
    }

    /// Goes on in a game of a level that differs only in its looks or names. Returns whether it does.
    pub fn restyle(&mut self, mut game: OwnedGame) -> bool {
        let is_alike = game.level().simulation_id() == self.game().level().simulation_id()
            && game.world().capacity() == self.game().world().capacity()
            && game.restore(&self.mark().snapshot).is_ok();
        if is_alike {
            self.present.game = game;
        }
        is_alike
    }

    /// The game, to draw or to measure.
    pub fn game(&self) -> &OwnedGame {
        &self.present.game
    }

    /// The game's hash. While a pose track plays, it is the hash that was recorded.
    pub fn hash(&self) -> u64 {
        match &self.playback {
            Some(playback) if playback.is_posed() => playback.recorded_hash(self.game().steps()),
            _ => self.game().hash(),
        }
    }

    /// The replay so far, if one is being recorded.
    pub fn recording(&self) -> Option<Vec<u8>> {
        self.recording_with(&[])
    }

    /// Whether the recording takes no more steps. It grows only by whole sections, so it then ends with one.
    pub fn is_recording_full(&self) -> bool {
        (self.recorded_so_far()).is_some_and(|bytes| bytes.len() >= self.max_recording_bytes)
    }

    /// The sections of it that are complete, which lack up to nine steps and the closing section.
    pub fn recorded_so_far(&self) -> Option<&[u8]> {
        Some(self.present.recorder.as_ref()?.output())
    }

    /// The [`recording`](Self::recording), with the [saves](truestep_game::Game::save) of some of its steps.
    pub fn recording_with(&self, states: &[(u64, Vec<u8>)]) -> Option<Vec<u8>> {
        let mut recorder = self.present.recorder.clone()?;
        states
            .iter()
            .filter(|_| !self.is_recording_full())
            .for_each(|(steps, save)| recorder.keep_state(*steps, save));
        Some(recorder.finish(self.game()))
    }

    /// The replay that it follows.
    pub fn replay(&self) -> Option<&[u8]> {
        Some(&self.playback.as_ref()?.bytes)
    }

    /// How many steps that has.
    pub fn replay_len(&self) -> Option<u64> {
        self.playback.as_ref().map(Playback::len)
    }

    /// How many of them are left.
    pub fn remaining(&self) -> Option<u64> {
        Some(self.replay_len()?.saturating_sub(self.game().steps()))
    }

    /// The simulation revision of the replay, if it plays from its pose track.
    pub fn posed_revision(&self) -> Option<u32> {
        Some(
            self.playback
                .as_ref()
                .filter(|own| own.is_posed())?
                .revision,
        )
    }

    /// Whether it has come here by a player's inputs alone: with no replay, no rewinding and no saved game.
    pub fn is_unaided(&self) -> bool {
        self.playback.is_none() && !self.has_jumped
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_recording_keeps_its_start_and_goes_on_once_it_is_rewound() {
        let game = crate::start(truestep_levels::DUNES.baked.into()).unwrap();
        let mut history = History::new(game);
        history.record();
        history.keep_past();
        let drive = |history: &mut History, steps: u32| {
            (0..steps).for_each(|_| _ = history.step(&[Input::NONE]).unwrap());
        };
        drive(&mut history, 20);
        let start = history.recording().unwrap();
        history.max_recording_bytes = history.recorded_so_far().unwrap().len();
        drive(&mut history, 25);
        assert!(history.is_recording_full() && history.recording().unwrap() == start);
        history.go_back_to(5);
        assert!(!history.is_recording_full());
        drive(&mut history, 33);
        assert!(history.recording().unwrap() == start && Replay::parse(&start).is_ok());
    }
}
