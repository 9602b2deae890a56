//! Rewinding, seeking, saved games and the best run.

use std::error::Error;
use std::time::Duration;

use truestep_game::{FileKind, Outcome, SavedGame};
use truestep_render::PastPose;

use super::{END_OF_REPLAY, NOT_SAVED, Play};
use crate::Stage;
use crate::ghost::Ghost;

/// Steps back for each that would have gone forward.
const REWIND_SPEED: u64 = 2;
/// The most steps that a seek runs in one frame, so that the window still answers.
const SEEK_STEPS: u32 = 150;
/// Of a key or a button that skips.
const SKIP_SECONDS: u64 = 5;
const REMARK_TIME: Duration = Duration::from_millis(2500);

impl<S: Stage> Play<S> {
    pub(super) fn keep_history(&mut self) {
        let best = self.stage.recall(FileKind::Replay);
        self.ghost = best.and_then(|replay| Ghost::of(&replay, self.stage.game()));
        let is_timed = self.is_timed();
        if let Some(history) = self.stage.history_mut() {
            if is_timed {
                history.record();
            }
            history.keep_past();
        }
    }

    /// Whether a win could be the best.
    fn is_timed(&self) -> bool {
        let game = self.stage.game();
        self.drivers.len() == 1
            && game.player_vehicle().is_some()
            && game.level().can_be_won()
            && self
                .stage
                .history()
                .is_some_and(|history| history.is_unaided())
    }

    /// Call it after each step.
    pub(super) fn keep_if_best(&mut self) -> Option<()> {
        let (game, own) = (self.stage.game(), self.stage.game().first_seat());
        let has_just_won = own.outcome() == Outcome::Won && own.finished_at() == Some(game.steps());
        let is_faster = self
            .ghost
            .as_ref()
            .is_none_or(|best| game.steps() < best.steps);
        let replay = (has_just_won && is_faster && self.is_timed())
            .then(|| self.stage.history()?.recording())??;
        let is_kept = self.stage.keep(FileKind::Replay, replay);
        self.remark(if is_kept {
            "Your best time. Its ghost drives next."
        } else {
            "Your best time, but it cannot be kept."
        });
        Some(())
    }

    fn remark(&mut self, text: &'static str) {
        self.remark = Some((text, REMARK_TIME));
    }

    pub(super) fn rewind(&mut self, ticks: u32) {
        if ticks > 0 {
            PastPose::remember(&mut self.past, self.stage.game());
            self.go_back_to(
                self.stage
                    .game()
                    .steps()
                    .saturating_sub(REWIND_SPEED * u64::from(ticks)),
            );
        }
    }

    fn go_back_to(&mut self, step: u64) {
        if let Some(history) = self.stage.history_mut() {
            history.go_back_to(step);
        }
        self.effects.go_back_to(self.stage.game().steps());
        self.has_seen_outcome &= self.outcome() != Outcome::Playing;
        self.pause.take_if(|why| *why == END_OF_REPLAY);
    }

    /// The length of the replay that is being watched.
    pub(super) fn seekable(&self) -> Option<u64> {
        let length = self.stage.history()?.replay_len()?;
        (length > 0 && self.stage.game().steps() <= length).then_some(length)
    }

    pub(super) fn seek_to(&mut self, share: f32) {
        self.seek = self
            .seekable()
            .map(|length| (f64::from(share.clamp(0.0, 1.0)) * length as f64).round() as u64);
    }

    pub(super) fn skip(&mut self, is_forward: bool) {
        let game = self.stage.game();
        let (now, span) = (
            self.seek.unwrap_or(game.steps()),
            SKIP_SECONDS * u64::from(game.rate()),
        );
        self.seek = match is_forward {
            true => self.seekable().map(|length| length.min(now + span)),
            false => Some(now.saturating_sub(span)),
        };
    }

    pub(super) fn seek_on(&mut self, target: u64) -> Result<(), Box<dyn Error>> {
        self.seek = None;
        if target < self.stage.game().steps() {
            self.go_back_to(target);
        } else {
            for _ in (self.stage.game().steps()..target).take(SEEK_STEPS as usize) {
                self.step()?;
            }
            self.seek = Some(target).filter(|&target| target > self.stage.game().steps());
        }
        self.cut();
        Ok(())
    }

    pub(super) fn save(&mut self) {
        let simulated = self
            .stage
            .history()
            .filter(|history| history.posed_revision().is_none());
        let file = simulated.map(|history| history.save());
        let is_kept = file.is_some_and(|file| self.stage.keep(FileKind::Save, file));
        self.remark(if is_kept {
            "Saved"
        } else {
            "It cannot be saved"
        });
    }

    pub(super) fn load(&mut self) {
        let Some(file) = self.stage.recall(FileKind::Save) else {
            return self.remark("This level has no saved game");
        };
        let Ok(saved) = SavedGame::parse(&file) else {
            return self.remark("The saved game is damaged");
        };
        if !self.stage.set_recording_aside() {
            self.pause = Some(NOT_SAVED);
        } else if self
            .stage
            .history_mut()
            .is_some_and(|history| history.load(&saved).is_ok())
        {
            (self.pause, self.has_seen_outcome, self.seek) = (None, false, None);
            self.effects.clear();
            self.cut();
            self.remark("Loaded");
        } else {
            self.remark("The saved game does not fit this level");
        }
    }
}
