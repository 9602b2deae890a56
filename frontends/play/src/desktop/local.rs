//! A session with files, as a stage.

use std::error::Error;
use std::time::Duration;

use truestep_game::{FileKind, Input};
use truestep_history::History;
use truestep_host::{Reload, Session};
use truestep_levels::BuiltIn;
use truestep_render::Effects;

use super::{tell, tell_of};
use crate::{OwnedGame, Reloaded, Stage};

fn or_tell<T>(result: Result<T, truestep_host::Error>) -> Option<T> {
    result.inspect_err(|error| tell("error", error)).ok()
}

impl Stage for &mut Session {
    fn game(&self) -> &OwnedGame {
        Session::game(self)
    }

    fn step(&mut self, inputs: &[Input], effects: &mut Effects) -> Result<(), Box<dyn Error>> {
        let stepped = Session::step(self, inputs);
        if let Some(note) = Session::take_note(self) {
            tell("note", note);
        }
        effects.observe(Session::game(self));
        Ok(stepped.map(drop)?)
    }

    fn history(&self) -> Option<&History> {
        Some(Session::history(self))
    }

    fn history_mut(&mut self) -> Option<&mut History> {
        Some(Session::history_mut(self))
    }

    fn start(&mut self, level: Option<&'static BuiltIn>) -> bool {
        let started = match level {
            Some(level) => self.switch_to(level),
            None => self.restart(),
        };
        or_tell(started).map(tell_of).is_some()
    }

    fn follow_files(&mut self, elapsed: Duration) -> Option<Reloaded> {
        let reloaded = match self.reload_if_changed(elapsed)? {
            Reload::Failed(error) => {
                tell("error", error);
                return Some(Reloaded::Failed);
            }
            Reload::Restarted(recording) => {
                tell_of(recording);
                Reloaded::Restarted
            }
            _ => Reloaded::Restyled,
        };
        self.notes().iter().for_each(|note| tell("note", note));
        tell("note", "the level is reloaded");
        Some(reloaded)
    }

    fn keep(&mut self, kind: FileKind, bytes: Vec<u8>) -> bool {
        let kept = (self.shelf.as_ref())
            .and_then(|shelf| or_tell(shelf.keep(kind, &Session::game(self).level(), &bytes)));
        kept.inspect(|path| tell("note", format_args!("the {kind} is in {}", path.display())))
            .is_some()
    }

    fn recall(&self, kind: FileKind) -> Option<Vec<u8>> {
        or_tell(
            self.shelf
                .as_ref()?
                .recall(kind, &Session::game(self).level()),
        )?
    }

    fn set_recording_aside(&mut self) -> bool {
        or_tell(Session::set_recording_aside(self))
            .map(tell_of)
            .is_some()
    }
}
