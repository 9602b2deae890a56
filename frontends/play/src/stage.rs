//! What the play loop plays.

use std::borrow::Cow;
use std::error::Error;
use std::time::Duration;

use truestep_game::{Game, Input};
use truestep_levels::BuiltIn;

/// A game that owns its memory and its level.
pub type OwnedGame = Game<Vec<u64>, Cow<'static, [u8]>>;

/// A game, with whatever keeps its recording and its replay: files on a desktop, memory in a browser.
pub trait Stage {
    /// The game, to draw.
    fn game(&self) -> &OwnedGame;

    /// Takes one step. While a replay lasts, its input replaces `input`.
    ///
    /// # Errors
    /// If the game parts from its replay.
    fn step(&mut self, input: Input) -> Result<(), Box<dyn Error>>;

    /// How many steps of the replay are left, if there is one.
    fn remaining(&self) -> Option<u64>;

    /// Goes to step 0 of a built-in level, or with `None` of its own. Returns whether it did: it stays as it is, and
    /// tells the user why, if that would lose a recording.
    fn start(&mut self, level: Option<&'static BuiltIn>) -> bool;

    /// Takes up any change to the level's files, given the time since the last call.
    fn follow_files(&mut self, _elapsed: Duration) -> Option<Reloaded> {
        None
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
    let capacity = level.level().host_capacity();
    Game::new(level.baked.into(), capacity, vec![0; capacity.words()])
        .expect("the baker has started every level that it wrote")
}
