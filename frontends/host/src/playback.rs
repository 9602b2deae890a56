//! Following a replay one step at a time.

use truestep_game::{CheckError, PosePlayer, SIMULATION_REVISION, Step};

use crate::error::{Error, Result};
use crate::load::{Bytes, HostGame, LoadedReplay};

pub(crate) struct Playback {
    pub source: LoadedReplay,
    pub revision: u32,
    /// Stands in for the simulation when another revision made the replay.
    pub poses: Option<PosePlayer<Bytes>>,
    is_checked: bool,
    start_hash: u64,
    steps: Vec<Step>,
}

impl Playback {
    /// If it `is_checked`, `game` must be where the replay starts.
    pub(crate) fn start(source: LoadedReplay, game: &HostGame, is_checked: bool) -> Result<Self> {
        let replay = source.parse()?;
        let poses = if !is_checked {
            None
        } else if replay.revision() == SIMULATION_REVISION {
            let started = replay.check_start(game);
            started.map_err(|error| Error::new(&source.label, error))?;
            None
        } else {
            let player = PosePlayer::new(source.bytes.clone());
            Some(player.map_err(|error| Error::new(&source.label, error))?)
        };
        Ok(Self {
            revision: replay.revision(),
            is_checked,
            start_hash: replay.start_hash(),
            steps: replay.steps().collect(),
            poses,
            source,
        })
    }

    /// The step that follows once `taken` have run.
    pub(crate) fn next(&self, taken: u64) -> Option<Step> {
        self.steps.get(usize::try_from(taken).ok()?).copied()
    }

    pub(crate) fn remaining(&self, taken: u64) -> u64 {
        (self.steps.len() as u64).saturating_sub(taken)
    }

    /// The last hash that was recorded within the first `taken` steps.
    pub(crate) fn recorded_hash(&self, taken: u64) -> u64 {
        let taken = self.steps.len() - self.remaining(taken) as usize;
        self.steps[..taken]
            .last()
            .map_or(self.start_hash, |step| step.hash)
    }

    pub(crate) fn compare(&self, game: &HostGame, step: Step) -> Result<()> {
        if !self.is_checked {
            return Ok(());
        }
        CheckError::compare(game, step.hash).map_err(|error| Error::new(&self.source.label, error))
    }
}
