//! A game in a browser. It is always recorded, so that any drive can be saved.

use std::error::Error;

use truestep_game::{FileKind, Input, Replay, ReplayLevel};
use truestep_history::{History, start};
use truestep_levels::BuiltIn;
use truestep_play::{OwnedGame, Stage, start_built_in};
use truestep_render::Effects;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

pub struct PageStage {
    history: History,
    /// Best runs and saved games, by their kind and their level's id. They last as long as the page.
    shelf: Vec<((FileKind, u64), Vec<u8>)>,
}

/// A game at the start of a replay's level.
pub fn game_of(replay: &Replay<'_>) -> Result<OwnedGame> {
    match replay.level() {
        ReplayLevel::Embedded(level) => Ok(start(level.as_bytes().to_vec().into())?),
        ReplayLevel::BuiltIn(name) => {
            let level = truestep_levels::find(name)
                .ok_or(format!("its level, {name:?}, is not built in"))?;
            Ok(start_built_in(level))
        }
        _ => Err("this page cannot find its level".into()),
    }
}

fn watching(bytes: &[u8]) -> Result<History> {
    let replay = Replay::parse(bytes)?;
    Ok(History::following(game_of(&replay)?, &replay, true)?)
}

impl PageStage {
    pub fn new(game: OwnedGame) -> Self {
        let mut history = History::new(game);
        history.record();
        Self {
            history,
            shelf: Vec::new(),
        }
    }

    fn replace(&mut self, history: History) {
        self.history = history;
        self.history.record();
    }

    pub fn watch(&mut self, replay: &[u8]) -> Result<()> {
        watching(replay).map(|history| self.replace(history))
    }

    /// The drive so far, as a file. A pose track is not simulated, so that gives its own file again. There is none
    /// after a saved game is loaded.
    pub fn recording(&self) -> Option<Vec<u8>> {
        (self.history.recording()).or_else(|| Some(self.history.replay()?.to_vec()))
    }

    fn key(&self, kind: FileKind) -> (FileKind, u64) {
        (kind, self.game().level().simulation_id())
    }
}

impl Stage for PageStage {
    fn game(&self) -> &OwnedGame {
        self.history.game()
    }

    fn step(&mut self, inputs: &[Input], effects: &mut Effects) -> Result<()> {
        let stepped = self.history.step(inputs);
        effects.observe(self.game());
        Ok(stepped.map(drop)?)
    }

    fn history(&self) -> Option<&History> {
        Some(&self.history)
    }

    fn history_mut(&mut self) -> Option<&mut History> {
        Some(&mut self.history)
    }

    fn start(&mut self, level: Option<&'static BuiltIn>) -> bool {
        let next = match (level, self.history.replay()) {
            (Some(level), _) => Some(History::new(start_built_in(level))),
            (None, Some(replay)) => watching(replay).ok(),
            (None, None) => start(self.game().world().baked().clone())
                .ok()
                .map(History::new),
        };
        next.map(|next| self.replace(next)).is_some()
    }

    fn keep(&mut self, kind: FileKind, bytes: Vec<u8>) -> bool {
        let key = self.key(kind);
        self.shelf.retain(|(own, _)| *own != key);
        self.shelf.push((key, bytes));
        true
    }

    fn recall(&self, kind: FileKind) -> Option<Vec<u8>> {
        let kept = self.shelf.iter().find(|(own, _)| *own == self.key(kind));
        kept.map(|(_, bytes)| bytes.clone())
    }
}
