//! A level in play, with its replay and its recording.

use std::path::{Path, PathBuf};
use std::time::Duration;

use truestep::StepReport;
use truestep_assets::Progress;
use truestep_game::{Input, ReplayLevel, SIMULATION_REVISION, SavedGame};
use truestep_history::{History, RECORDING_IS_FULL};
use truestep_levels::BuiltIn;

use crate::error::{Error, Result};
use crate::journal::Journal;
use crate::load::{HostGame, IS_A_REPLAY, IS_A_SAVE, LoadedLevel, LoadedReplay, Opened, read_file};
use crate::options::Options;
use crate::output::{Output, refuse_overwriting, unused_beside};
use crate::shelf::Shelf;
use crate::watch::Watch;

/// What came of a change to a level's files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Reload {
    /// Only its looks or its names changed, so the game goes on.
    Restyled,
    /// The game is at step 0 of the new level. The recording of the old one was written to this path.
    Restarted(Option<PathBuf>),
    /// The old level goes on.
    Failed(Error),
}

/// A game as a program runs it: driven by a player or a replay, and perhaps recorded.
pub struct Session {
    level: LoadedLevel,
    options: Options,
    history: History,
    replay: Option<LoadedReplay>,
    /// Whether an attempt before a restart has taken the recording's path.
    has_recorded: bool,
    /// Whether the user knows that the recording is full.
    is_warned: bool,
    journal: Journal,
    watch: Option<Watch>,
    /// Where a window keeps best runs and saved games. There is none until one is given.
    pub shelf: Option<Shelf>,
}

impl Session {
    /// Opens a built-in level by name, a source, a baked level, or a replay with its own level.
    ///
    /// # Errors
    ///
    /// If a file is missing or wrong, the replay is of another level, or the recording could not
    /// be written. That is found out now, and not after the drive.
    pub fn open(level: &Path, options: &Options) -> Result<Self> {
        Self::open_showing(level, options, &mut |_, _| {})
    }

    /// The same as [`open`](Self::open), for a source that may take long to bake.
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open).
    pub fn open_showing(level: &Path, options: &Options, progress: Progress<'_>) -> Result<Self> {
        let (level, replay) = load(level, options, progress)?;
        // A replay is of one version of its level.
        let watch = Watch::of(&level).filter(|_| replay.is_none());
        let mut session = Self {
            watch,
            ..Self::start(level, replay, options.clone())?
        };
        if let Some(path) = &options.load {
            session.load_file(path)?;
        }
        if let Some(path) = &options.record {
            if session.history.posed_revision().is_some() {
                let cause = "a replay from another simulation revision cannot be recorded again";
                return Err(Error::new(path, cause));
            }
            refuse_overwriting(&session.files(), &[path])?;
            // Opening and closing a named pipe would send its reader away.
            if path.is_dir() || path.is_file() || !path.exists() {
                drop(Output::create(path)?);
            }
        }
        Ok(session)
    }

    fn start(level: LoadedLevel, replay: Option<LoadedReplay>, options: Options) -> Result<Self> {
        let game = level.start(options.lanes)?;
        let mut history = match &replay {
            Some(replay) => History::following(game, &replay.parse()?, !options.inputs_only)
                .map_err(|error| Error::new(&replay.label, error))?,
            None => History::new(game),
        };
        if options.record.is_some() {
            history.record();
        }
        Ok(Self {
            journal: Journal::beside(options.record.as_deref()),
            level,
            options,
            history,
            replay,
            has_recorded: false,
            is_warned: false,
            watch: None,
            shelf: None,
        })
    }

    fn load_file(&mut self, path: &Path) -> Result<()> {
        let bytes = read_file(path)?;
        let saved = SavedGame::parse(&bytes).map_err(|error| Error::new(path, error))?;
        self.history
            .load(&saved)
            .map_err(|error| match saved.level_name() {
                "" => Error::new(path, error),
                name => Error::new(path, format_args!("{error}; its level is called {name:?}")),
            })?;
        match &self.replay {
            Some(replay) if self.history.replay().is_none() => {
                let cause = format!(
                    "{} does not pass through this saved game",
                    replay.label.display()
                );
                Err(Error::new(path, cause))
            }
            _ => Ok(()),
        }
    }

    /// Writes the recording so far, ahead of a [load](History::load) that would drop it, and returns its path. After a
    /// restart, the next goes beside it.
    ///
    /// # Errors
    ///
    /// If it cannot be written.
    pub fn set_recording_aside(&mut self) -> Result<Option<PathBuf>> {
        let written = if self.game().steps() > 0 {
            self.write_recording()?
        } else {
            None
        };
        self.has_recorded |= written.is_some();
        Ok(written)
    }

    /// Goes back to step 0, and so does the replay. The recording so far is written first, and its
    /// path returned. The next one goes beside it: after `drive.replay`, to `drive-2.replay`.
    ///
    /// # Errors
    ///
    /// If the recording cannot be written, or memory has run out. The session is then as it was.
    pub fn restart(&mut self) -> Result<Option<PathBuf>> {
        self.restart_on(self.level.clone())
    }

    /// The same on a built-in level, with no replay.
    ///
    /// # Errors
    ///
    /// As for [`restart`](Self::restart).
    pub fn switch_to(&mut self, level: &BuiltIn) -> Result<Option<PathBuf>> {
        let written = self.start_anew(LoadedLevel::built_in(level), None)?;
        self.watch = None;
        Ok(written)
    }

    fn restart_on(&mut self, level: LoadedLevel) -> Result<Option<PathBuf>> {
        self.start_anew(level, self.replay.clone())
    }

    fn start_anew(
        &mut self,
        level: LoadedLevel,
        replay: Option<LoadedReplay>,
    ) -> Result<Option<PathBuf>> {
        let mut next = Self::start(level, replay, self.options.clone())?;
        let written = self.set_recording_aside()?;
        next.has_recorded = self.has_recorded;
        if self.has_recorded {
            next.journal =
                Journal::beside(self.options.record.as_deref().map(unused_beside).as_deref());
        }
        (next.watch, next.shelf) = (self.watch.take(), self.shelf.take());
        *self = next;
        Ok(written)
    }

    /// Follows the level's files. Call it every frame, with the time since the last call: it never waits for a bake.
    pub fn reload_if_changed(&mut self, elapsed: Duration) -> Option<Reload> {
        let level = self.watch.as_mut()?.poll(elapsed)?;
        let reload = level.and_then(|level| {
            if !self.history.restyle(level.start(self.options.lanes)?) {
                return self.restart_on(level).map(Reload::Restarted);
            }
            self.level = level;
            Ok(Reload::Restyled)
        });
        Some(reload.unwrap_or_else(Reload::Failed))
    }

    /// Takes one step, as [`History::step`] does.
    ///
    /// # Errors
    ///
    /// If the game parts from the replay at this step.
    pub fn step(&mut self, taken_seats: &[Input]) -> Result<StepReport> {
        let label = self
            .replay
            .as_ref()
            .map_or(&self.level.label, |replay| &replay.label);
        let stepped = self.history.step(taken_seats);
        self.journal.follow(self.history.recorded_so_far());
        stepped.map_err(|error| Error::new(label, error))
    }

    /// Goes to step 0, to follow and check a replay of this level that was made in this program.
    ///
    /// # Errors
    ///
    /// If it is not one.
    pub fn follow(&mut self, replay: Vec<u8>) -> Result<()> {
        let replay = LoadedReplay {
            label: self.level.label.clone(),
            bytes: replay.into(),
            file: self.replay.as_ref().and_then(|old| old.file.clone()),
        };
        let options = Options {
            inputs_only: false,
            ..self.options.clone()
        };
        *self = Self::start(self.level.clone(), Some(replay), options)?;
        // Whoever made the replay has kept it.
        self.journal = Journal::default();
        Ok(())
    }

    /// Writes the recording, if one was asked for, and returns its path.
    ///
    /// # Errors
    ///
    /// If it cannot be written. Any old file is then as it was.
    pub fn finish(mut self) -> Result<Option<PathBuf>> {
        self.write_recording()
    }

    fn write_recording(&mut self) -> Result<Option<PathBuf>> {
        let first = self.options.record.clone();
        let Some((first, recording)) =
            first.and_then(|path| Some((path, self.history.recording()?)))
        else {
            return Ok(None);
        };
        let path = match self.has_recorded {
            false => first,
            true if self.game().steps() > 0 => unused_beside(&first),
            true => return Ok(None),
        };
        self.journal.end_with(&path, &recording)?;
        Ok(Some(path))
    }

    /// The game with its past.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// The same, to wind or to load.
    pub fn history_mut(&mut self) -> &mut History {
        &mut self.history
    }

    /// The game, to draw or to measure.
    pub fn game(&self) -> &HostGame {
        self.history.game()
    }

    /// Another game of its level, at step 0.
    ///
    /// # Errors
    ///
    /// If there is no memory for it.
    pub fn fresh_game(&self) -> Result<HostGame> {
        self.level.start(self.options.lanes)
    }

    /// The game's hash. While a pose track plays, it is the hash that was recorded.
    pub fn hash(&self) -> u64 {
        self.history.hash()
    }

    /// How many steps of the replay are left, if there is one.
    pub fn remaining(&self) -> Option<u64> {
        self.history.remaining()
    }

    /// What the user should be told before play begins.
    pub fn notes(&self) -> Vec<String> {
        self.level
            .notes
            .iter()
            .cloned()
            .chain(self.note())
            .collect()
    }

    /// What the user should be told after a step, once: that the recording is full.
    pub fn take_note(&mut self) -> Option<String> {
        let (path, is_full) = (
            self.options.record.as_ref()?,
            self.history.is_recording_full(),
        );
        let was_warned = std::mem::replace(&mut self.is_warned, is_full);
        (is_full && !was_warned).then(|| format!("{}: {RECORDING_IS_FULL}", path.display()))
    }

    fn note(&self) -> Option<String> {
        // An empty source is a valid level, and more often an export that failed.
        if self.game().world().bodies().next().is_none()
            && self.game().level().deformable_count() == 0
        {
            return Some(format!(
                "{}: the level is empty",
                self.level.label.display()
            ));
        }
        Some(format!(
            "{}: recorded by simulation revision {}, and this build is revision \
             {SIMULATION_REVISION}; playing its pose track, without simulating",
            self.replay.as_ref()?.label.display(),
            self.history.posed_revision()?,
        ))
    }

    /// The files that were read, which no output may replace.
    pub fn files(&self) -> Vec<PathBuf> {
        let replay = self.replay.iter().flat_map(|replay| &replay.file);
        self.level.files.iter().chain(replay).cloned().collect()
    }
}

fn load(
    argument: &Path,
    options: &Options,
    progress: Progress<'_>,
) -> Result<(LoadedLevel, Option<LoadedReplay>)> {
    let level = match Opened::open(argument, progress)? {
        Opened::Replay(_) if options.demo || options.replay.is_some() => {
            return Err(Error::new(argument, IS_A_REPLAY));
        }
        Opened::Replay(replay) => return Ok((replay.level()?, Some(replay))),
        Opened::Save(_) => return Err(Error::new(argument, IS_A_SAVE)),
        Opened::Level(level) => level,
    };
    let replay = match &options.replay {
        Some(path) => LoadedReplay::open(path)?,
        None if options.demo => level.demo()?,
        None if options.inputs_only => {
            let cause = "--inputs-only needs a replay: give one, or --demo or --replay";
            return Err(Error::new(argument, cause));
        }
        None => return Ok((level, None)),
    };
    let parsed = replay.parse()?;
    if options.inputs_only || parsed.simulation_id() == level.parse()?.simulation_id() {
        return Ok((level, Some(replay)));
    }
    // Another revision may bake the same source to other bytes, so its own copy is the one to show.
    if parsed.revision() != SIMULATION_REVISION {
        let files = level.files;
        return Ok((
            LoadedLevel {
                files,
                ..replay.level()?
            },
            Some(replay),
        ));
    }
    let advice = match parsed.level() {
        ReplayLevel::Embedded(_) => "; give the replay in place of the level to use its own copy",
        _ => "",
    };
    let cause = format!(
        "it was recorded on another level than {}, or another version of it{advice}",
        level.label.display()
    );
    Err(Error::new(&replay.label, cause))
}
