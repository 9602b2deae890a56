//! Recording a level's golden replay.

extern crate alloc;

use alloc::vec::Vec;
use core::fmt;

use truestep::Flags;
use truestep_game::{Game, GameError, Inputs, Outcome, Recorder};

use crate::{Driver, Golden, POOL, pool_player, rival_input};

/// The seconds that the driver gets to win.
const PATIENCE: u64 = 240;
/// The seconds that a recording goes on after a win, to show the stop, and after a loss, to show the wreck.
const AFTER_WINNING: u64 = 1;
const AFTER_LOSING: u64 = 4;

/// A new golden replay.
#[derive(Clone, Debug, PartialEq, Eq)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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
    /// The game did not end as the golden should.
    WrongEnding {
        /// When it ended, or the driver's time ran out.
        step: u64,
        /// How it stood then.
        outcome: Outcome,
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
            Self::WrongEnding { step, outcome } => write!(
                f,
                "the test driver's game was {} at step {step}",
                outcome.name()
            ),
        }
    }
}

impl core::error::Error for RecordError {}

/// Lets the [`Driver`] play a level in the pools that a chip has, and records it.
///
/// # Errors
///
/// If any step raises a flag, or the level can be won and the game does not end as the golden should.
pub fn record(golden: Golden) -> Result<Recording, RecordError> {
    let (level, has_ending) = (golden.level, golden.level.level().can_be_won());
    let capacity = level.level().capacity();
    let memory = alloc::vec![0_u64; capacity.words()];
    let mut game = Game::new(level.baked, capacity, memory).map_err(RecordError::Start)?;
    let mut recorder = Recorder::golden(&game, Vec::new());
    let (mut driver, mut planned) = (Driver::on_route(golden.route), Vec::new().into_iter());
    let second = u64::from(game.rate());
    loop {
        let (step, outcome) = (game.steps(), game.outcome());
        let wrong_ending = RecordError::WrongEnding { step, outcome };
        let afterwards = if outcome == Outcome::Won {
            AFTER_WINNING
        } else {
            AFTER_LOSING
        };
        match game.finished_at() {
            _ if !has_ending && step == u64::from(level.seconds) * second => break,
            Some(_) if has_ending && outcome != golden.outcome => return Err(wrong_ending),
            Some(end) if has_ending && step == end + afterwards * second => break,
            None if step == PATIENCE * second => return Err(wrong_ending),
            None if level.name == POOL.name && planned.len() == 0 => {
                planned = pool_player::next_shot(&mut game)
                    .ok_or(wrong_ending)?
                    .into_iter();
            }
            _ => {}
        }
        let inputs: Inputs = match game.level().seat_count() {
            1 => planned.next().unwrap_or_else(|| driver.input(&game)).into(),
            drivers => (0..drivers).map(|seat| rival_input(&game, seat)).collect(),
        };
        let flags = game.step(inputs).flags;
        if !flags.is_empty() {
            let step = game.steps();
            return Err(RecordError::Flagged { step, flags });
        }
        recorder.record(&game, inputs);
    }
    Ok(Recording {
        bytes: recorder.finish(&game),
        steps: game.steps(),
        outcome: game.outcome(),
        hash: game.hash(),
    })
}
