//! Holding a game to a replay's hashes.

use core::fmt;

use super::Replay;
use crate::SIMULATION_REVISION;
use crate::game::Game;
use crate::input::Input;

/// Steps between the rollbacks of a check.
const ROLLBACK_INTERVAL: u64 = 32;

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
    #[non_exhaustive]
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
    #[doc(hidden)]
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
        self.check_with_rollbacks(game, &mut [])
    }

    /// The same, but now and then the game takes a wrong step and goes back: from a snapshot and from
    /// a save, in turn. It does so only while they fit in `buffer`.
    ///
    /// # Errors
    ///
    /// As [`check`](Self::check).
    pub fn check_with_rollbacks<M, B>(
        &self,
        game: &mut Game<M, B>,
        buffer: &mut [u8],
    ) -> Result<(), CheckError>
    where
        M: AsRef<[u64]> + AsMut<[u64]>,
        B: AsRef<[u8]>,
    {
        self.check_start(game)?;
        self.iter().try_for_each(|step| {
            // A rollback that fails leaves the game a step ahead, which the next hash shows.
            _ = stray_and_return(game, buffer);
            game.step(step.inputs);
            CheckError::compare(game, step.hash)
        })
    }
}

fn stray_and_return<M, B>(game: &mut Game<M, B>, buffer: &mut [u8]) -> Result<(), truestep::Error>
where
    M: AsRef<[u64]> + AsMut<[u64]>,
    B: AsRef<[u8]>,
{
    const WRONG: Input = Input::new(-100, 200, 50);

    match game.steps() % (2 * ROLLBACK_INTERVAL) {
        0 => {
            game.snapshot(buffer)?;
            game.step(WRONG);
            game.restore(buffer)
        }
        ROLLBACK_INTERVAL => {
            let length = game.save(buffer)?;
            game.step(WRONG);
            game.load(&buffer[..length])
        }
        _ => Ok(()),
    }
}
