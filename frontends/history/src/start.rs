//! Starting a game on the heap.

use std::borrow::Cow;
use std::{error, fmt};

use truestep::Capacity;
use truestep_game::{Game, GameError, Level};

/// A file's content, or a part of the program itself.
pub type Bytes = Cow<'static, [u8]>;

/// A game that owns its memory and its level.
pub type OwnedGame = Game<Vec<u64>, Bytes>;

/// Why a game did not start.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StartError {
    /// The level is damaged, or the engine refuses it.
    Game(GameError),
    /// There is no memory for pools of so many bytes.
    NoMemory(usize),
}

impl fmt::Display for StartError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Game(error) => error.fmt(f),
            Self::NoMemory(bytes) => write!(f, "no memory for its pools of {} MiB", bytes >> 20),
        }
    }
}

impl error::Error for StartError {}

/// A baked level at step 0, with generous pools.
///
/// # Errors
///
/// As [`StartError`] lists.
pub fn start(baked: Bytes) -> Result<OwnedGame, StartError> {
    let level = Level::parse(&baked).map_err(|error| StartError::Game(error.into()))?;
    start_in(level.host_capacity(), baked)
}

/// The same in pools of one's own choice.
///
/// # Errors
///
/// As for [`start`].
pub fn start_in(capacity: Capacity, baked: Bytes) -> Result<OwnedGame, StartError> {
    let mut memory = Vec::new();
    (memory.try_reserve_exact(capacity.words())).or(Err(StartError::NoMemory(capacity.bytes())))?;
    memory.resize(capacity.words(), 0);
    Game::new(baked, capacity, memory).map_err(StartError::Game)
}
