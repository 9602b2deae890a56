//! A replay that a game follows.

use std::sync::Arc;

use truestep_game::{Replay, SIMULATION_REVISION, Step};

pub(crate) struct Playback {
    pub bytes: Arc<[u8]>,
    pub revision: u32,
    pub is_checked: bool,
    start_hash: u64,
    steps: Vec<Step>,
}

impl Playback {
    pub fn new(replay: &Replay<'_>, is_checked: bool) -> Self {
        Self {
            bytes: replay.as_bytes().into(),
            revision: replay.revision(),
            is_checked,
            start_hash: replay.start_hash(),
            steps: replay.iter().collect(),
        }
    }

    /// Whether its pose track stands in for a simulation that this build does not have.
    pub fn is_posed(&self) -> bool {
        self.is_checked && self.revision != SIMULATION_REVISION
    }

    pub fn len(&self) -> u64 {
        self.steps.len() as u64
    }

    /// The step that follows once `taken` have run.
    pub fn next(&self, taken: u64) -> Option<Step> {
        self.steps.get(usize::try_from(taken).ok()?).copied()
    }

    /// The last hash that was recorded within the first `taken` steps.
    pub fn recorded_hash(&self, taken: u64) -> u64 {
        let last = taken
            .min(self.len())
            .checked_sub(1)
            .and_then(|last| self.next(last));
        last.map_or(self.start_hash, |step| step.hash)
    }
}
