//! A game in a browser. It is always recorded, so that any drive can be saved.

use std::borrow::Cow;
use std::error::Error;

use truestep_game::{
    CheckError, Game, Input, Level, PosePlayer, Recorder, Replay, ReplayLevel, SIMULATION_REVISION,
    Step,
};
use truestep_levels::BuiltIn;
use truestep_play::{OwnedGame, Stage, start_built_in};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub struct PageStage {
    game: OwnedGame,
    recorder: Recorder<Vec<u8>>,
    replay: Option<Playback>,
}

struct Playback {
    bytes: Vec<u8>,
    steps: Vec<Step>,
    /// Stands in for the simulation when another revision made the replay.
    poses: Option<PosePlayer<Vec<u8>>>,
}

/// A game at the start of a replay's level.
pub fn game_of(replay: &Replay<'_>) -> Result<OwnedGame> {
    match replay.level() {
        ReplayLevel::Embedded(level) => start(&level),
        ReplayLevel::BuiltIn(name) => {
            let level = truestep_levels::find(name)
                .ok_or(format!("its level, {name:?}, is not built in"))?;
            Ok(start_built_in(level))
        }
    }
}

fn start(level: &Level<'_>) -> Result<OwnedGame> {
    let (capacity, mut memory) = (level.host_capacity(), Vec::new());
    memory
        .try_reserve_exact(capacity.words())
        .map_err(|_| "its level needs more memory than this page can have")?;
    memory.resize(capacity.words(), 0);
    Ok(Game::new(
        Cow::Owned(level.bytes().to_vec()),
        capacity,
        memory,
    )?)
}

impl PageStage {
    pub fn new(game: OwnedGame) -> Self {
        Self {
            recorder: Recorder::new(&game, Vec::new()),
            game,
            replay: None,
        }
    }

    pub fn watching(bytes: Vec<u8>) -> Result<Self> {
        let replay = Replay::parse(&bytes)?;
        let game = game_of(&replay)?;
        let poses = match replay.revision() {
            SIMULATION_REVISION => replay.check_start(&game).map(|()| None)?,
            _ => Some(PosePlayer::new(bytes.clone())?),
        };
        let steps = replay.steps().collect();
        Ok(Self {
            replay: Some(Playback {
                bytes,
                steps,
                poses,
            }),
            ..Self::new(game)
        })
    }

    /// The drive so far, as a file. A pose track is not simulated, so that gives its own file again.
    pub fn recording(&self) -> Vec<u8> {
        match &self.replay {
            Some(replay) if replay.poses.is_some() => replay.bytes.clone(),
            _ => self.recorder.clone().finish(&self.game),
        }
    }
}

impl Stage for PageStage {
    fn game(&self) -> &OwnedGame {
        &self.game
    }

    fn step(&mut self, input: Input) -> Result<()> {
        if let Some(poses) = self
            .replay
            .as_mut()
            .and_then(|replay| replay.poses.as_mut())
        {
            poses.step(&mut self.game);
            return Ok(());
        }
        let recorded = (self.replay.as_ref())
            .and_then(|replay| replay.steps.get(self.game.steps() as usize).copied());
        let input = recorded.map_or(input, |step| step.input);
        self.game.step(input);
        self.recorder.record(input, &self.game);
        Ok(recorded.map_or(Ok(()), |step| CheckError::compare(&self.game, step.hash))?)
    }

    fn remaining(&self) -> Option<u64> {
        Some((self.replay.as_ref()?.steps.len() as u64).saturating_sub(self.game.steps()))
    }

    fn start(&mut self, level: Option<&'static BuiltIn>) -> bool {
        let next = match (level, &self.replay) {
            (Some(level), _) => Ok(Self::new(start_built_in(level))),
            (None, Some(replay)) => Self::watching(replay.bytes.clone()),
            (None, None) => start(&self.game.level()).map(Self::new),
        };
        next.map(|next| *self = next).is_ok()
    }
}
