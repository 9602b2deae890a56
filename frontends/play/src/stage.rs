//! What the play loop plays.

use std::error::Error;
use std::time::Duration;

use truestep_game::{FileKind, Input};
use truestep_history::History;
pub use truestep_history::OwnedGame;
use truestep_levels::BuiltIn;
use truestep_render::Effects;

/// A game, with whatever keeps its recording and its replay: files on a desktop, memory in a browser, or other machines.
pub trait Stage {
    /// The game, to draw.
    fn game(&self) -> &OwnedGame;

    /// Lets the time of one step pass, with an input for each player at this screen, and shows `effects` each step that ran.
    ///
    /// # Errors
    /// If the game parts from its replay.
    fn step(&mut self, inputs: &[Input], effects: &mut Effects) -> Result<(), Box<dyn Error>>;

    /// The game's past. There is none if others share the game, which then cannot be paused or wound either.
    fn history(&self) -> Option<&History> {
        None
    }

    /// The same, to wind or to load.
    fn history_mut(&mut self) -> Option<&mut History> {
        None
    }

    /// How many steps of the replay are left, if there is one.
    fn remaining(&self) -> Option<u64> {
        self.history()?.remaining()
    }

    /// Goes to step 0 of a built-in level, or with `None` of its own. Returns whether it did: it stays as it is, and
    /// tells the user why, if that would lose a recording.
    fn start(&mut self, _level: Option<&'static BuiltIn>) -> bool {
        false
    }

    /// Whether it can start its own level again.
    fn can_restart(&self) -> bool {
        true
    }

    /// The seat of the first player at this screen, unless they only watch.
    fn seat(&self) -> Option<usize> {
        Some(0)
    }

    /// What the player should know of the others.
    fn notice(&self) -> Option<&str> {
        None
    }

    /// Takes up any change to the level's files, given the time since the last call.
    fn follow_files(&mut self, _elapsed: Duration) -> Option<Reloaded> {
        None
    }

    /// Keeps the level's best replay or its saved game, in place of the last. Returns whether it could.
    fn keep(&mut self, _kind: FileKind, _bytes: Vec<u8>) -> bool {
        false
    }

    /// What was kept.
    fn recall(&self, _kind: FileKind) -> Option<Vec<u8>> {
        None
    }

    /// Puts the recording so far away, since a saved game is about to replace it. Returns whether nothing will be lost.
    fn set_recording_aside(&mut self) -> bool {
        true
    }
}

/// What came of a change to a level's files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reloaded {
    /// Only its looks changed.
    Restyled,
    /// The game is at step 0 again.
    Restarted,
    /// The old level goes on.
    Failed,
}

/// A built-in level at step 0, with generous pools.
pub fn start_built_in(level: &BuiltIn) -> OwnedGame {
    truestep_history::start(level.baked.into())
        .expect("the baker has started every level that it wrote")
}
