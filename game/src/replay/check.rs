//! Holding a game to a replay's hashes.

use core::fmt;

use super::Replay;
use crate::SIMULATION_REVISION;
use crate::game::Game;

/// Why a replay did not check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CheckError {
    /// Another simulation revision recorded it, so its hashes say nothing about this one.
    Revision {
        /// That revision.
        recorded: u32,
    },
    /// It was recorded on another level than the game's.
    OtherLevel,
    /// The simulation parts from the recording.
    Mismatch {
        /// The first step whose hash differs; 0 is the start.
        step: u64,
        /// The hash in the replay.
        expected: u64,
        /// The game's hash.
        found: u64,
    },
}

impl CheckError {
    /// Compares the hash of `game` with the one that was recorded for its present step.
    ///
    /// # Errors
    ///
    /// A [`Mismatch`](Self::Mismatch), if they differ.
    pub fn compare<M, B>(game: &Game<M, B>, expected: u64) -> Result<(), Self>
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        B: AsRef<[u8]>,
    {
        match game.hash() {
            found if found == expected => Ok(()),
            found => Err(Self::Mismatch {
                step: game.steps(),
                expected,
                found,
            }),
        }
    }
}

impl fmt::Display for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Revision { recorded } => write!(
                f,
                "it cannot be checked: simulation revision {recorded} recorded it, and this build \
                 is revision {SIMULATION_REVISION}; it still plays from its pose track"
            ),
            Self::OtherLevel => {
                f.write_str("it was recorded on another level, or another version of this one")
            }
            Self::Mismatch {
                step,
                expected,
                found,
            } => write!(
                f,
                "step {step} is the first that differs: \
                 the recorded hash is {expected:016x}, and this run gives {found:016x}"
            ),
        }
    }
}

impl core::error::Error for CheckError {}

impl Replay<'_> {
    /// Checks that `game` is where this replay starts, in the same revision and on the same level.
    ///
    /// # Errors
    ///
    /// With the first of those that is not so.
    pub fn check_start<M, B>(&self, game: &Game<M, B>) -> Result<(), CheckError>
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        B: AsRef<[u8]>,
    {
        let recorded = self.revision();
        if recorded != SIMULATION_REVISION {
            return Err(CheckError::Revision { recorded });
        }
        if self.simulation_id() != game.level().simulation_id() {
            return Err(CheckError::OtherLevel);
        }
        CheckError::compare(game, self.start_hash())
    }

    /// Plays the whole replay in a new `game`, comparing the hash at every step.
    ///
    /// # Errors
    ///
    /// As [`check_start`](Self::check_start), or at the first step that differs, where the game
    /// is then left.
    pub fn check<M, B>(&self, game: &mut Game<M, B>) -> Result<(), CheckError>
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        B: AsRef<[u8]>,
    {
        self.check_start(game)?;
        self.steps().try_for_each(|step| {
            game.step(step.input);
            CheckError::compare(game, step.hash)
        })
    }
}
