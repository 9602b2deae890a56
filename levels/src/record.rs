//! Recording a level's golden replay.

extern crate alloc;

use alloc::vec::Vec;
use core::fmt;

use truestep::Flags;
use truestep_game::{Game, GameError, Outcome, Recorder};

use crate::{BuiltIn, Driver};

/// The seconds that the driver gets to win.
const PATIENCE: u64 = 120;
/// The seconds that a recording goes on after the win, to show the stop.
const AFTER_WINNING: u64 = 1;

/// A new golden replay.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recording {
    /// The replay file.
    pub bytes: Vec<u8>,
    /// Its length.
    pub steps: u64,
    /// How the game stands at its end.
    pub outcome: Outcome,
    /// The last hash.
    pub hash: u64,
}

/// Why a run is not fit to be a golden replay.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum RecordError {
    /// The game did not start.
    Start(GameError),
    /// A step raised a flag.
    Flagged {
        /// The first such step.
        step: u64,
        /// Its flags.
        flags: Flags,
    },
    /// The level has a goal, and the driver did not reach it.
    NotWon {
        /// When the game was lost, or the driver's time ran out.
        step: u64,
    },
}

impl fmt::Display for RecordError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Start(error) => error.fmt(f),
            Self::Flagged { step, flags } => {
                write!(f, "step {step} raised")?;
                flags.names().try_for_each(|name| write!(f, " {name}"))
            }
            Self::NotWon { step } => write!(f, "the test driver had not won by step {step}"),
        }
    }
}

impl core::error::Error for RecordError {}

/// Lets the [`Driver`] play a level in the pools that a chip has, and records it.
///
/// # Errors
///
/// If any step raises a flag, or the level has a goal and the driver does not win.
pub fn record(level: &BuiltIn) -> Result<Recording, RecordError> {
    let capacity = level.level().capacity();
    let memory = alloc::vec![0_u64; capacity.words()];
    let mut game = Game::new(level.baked, capacity, memory).map_err(RecordError::Start)?;
    let mut recorder = Recorder::golden(&game, Vec::new());
    let mut driver = Driver::default();
    let second = u64::from(game.rate());
    loop {
        let step = game.steps();
        match (game.goal(), game.outcome(), game.finished_at()) {
            (None, ..) if step == u64::from(level.seconds) * second => break,
            (_, Outcome::Won, Some(won)) if step == won + AFTER_WINNING * second => break,
            (Some(_), Outcome::Lost, _) => return Err(RecordError::NotWon { step }),
            (_, Outcome::Playing, _) if step == PATIENCE * second => {
                return Err(RecordError::NotWon { step });
            }
            _ => {}
        }
        let input = driver.input(&game);
        let flags = game.step(input).flags;
        if !flags.is_empty() {
            let step = game.steps();
            return Err(RecordError::Flagged { step, flags });
        }
        recorder.record(input, &game);
    }
    Ok(Recording {
        bytes: recorder.finish(&game),
        steps: game.steps(),
        outcome: game.outcome(),
        hash: game.hash(),
    })
}
