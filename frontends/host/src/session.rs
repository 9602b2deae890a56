//! A level in play, with its replay and its recording.

use std::path::{Path, PathBuf};
use std::time::Duration;

use truestep::StepReport;
use truestep_assets::Progress;
use truestep_game::{Input, Recorder, ReplayLevel, SIMULATION_REVISION};
use truestep_levels::BuiltIn;

use crate::error::{Error, Result};
use crate::load::{HostGame, LoadedLevel, LoadedReplay, Opened};
use crate::options::Options;
use crate::output::{Output, refuse_overwriting, unused_beside, write_whole};
use crate::playback::Playback;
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
    game: HostGame,
    playback: Option<Playback>,
    recorder: Option<Recorder<Vec<u8>>>,
    /// Whether an attempt before a restart has taken the recording's path.
    has_recorded: bool,
    watch: Option<Watch>,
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
    /// As for that.
    pub fn open_showing(level: &Path, options: &Options, progress: Progress<'_>) -> Result<Self> {
        let (level, replay) = load(level, options, progress)?;
        // A replay is of one version of its level.
        let watch = Watch::of(&level).filter(|_| replay.is_none());
        let session = Self {
            watch,
            ..Self::start(level, replay, options.clone())?
        };
        if let Some(path) = &options.record {
            if session.is_posed() {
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
        let playback = replay.map(|replay| Playback::start(replay, &game, !options.inputs_only));
        Ok(Self {
            playback: playback.transpose()?,
            recorder: options
                .record
                .as_ref()
                .map(|_| Recorder::new(&game, Vec::new())),
            has_recorded: false,
            watch: None,
            level,
            options,
            game,
        })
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
    /// As for that.
    pub fn switch_to(&mut self, level: &BuiltIn) -> Result<Option<PathBuf>> {
        let written = self.start_anew(LoadedLevel::built_in(level), None)?;
        self.watch = None;
        Ok(written)
    }

    fn restart_on(&mut self, level: LoadedLevel) -> Result<Option<PathBuf>> {
        let replay = self
            .playback
            .as_ref()
            .map(|playback| playback.source.clone());
        self.start_anew(level, replay)
    }

    fn start_anew(
        &mut self,
        level: LoadedLevel,
        replay: Option<LoadedReplay>,
    ) -> Result<Option<PathBuf>> {
        let mut next = Self::start(level, replay, self.options.clone())?;
        next.has_recorded = self.has_recorded || self.game.steps() > 0;
        let written = if self.game.steps() > 0 {
            self.write_recording()?
        } else {
            None
        };
        next.watch = self.watch.take();
        *self = next;
        Ok(written)
    }

    /// Follows the level's files. Call it every frame, with the time since the last call: it never waits for a bake.
    pub fn reload_if_changed(&mut self, elapsed: Duration) -> Option<Reload> {
        let level = self.watch.as_mut()?.poll(elapsed)?;
        let reload = level.and_then(|level| match self.carried_over_to(&level) {
            Some(game) => {
                (self.level, self.game) = (level, game);
                Ok(Reload::Restyled)
            }
            None => self.restart_on(level).map(Reload::Restarted),
        });
        Some(reload.unwrap_or_else(Reload::Failed))
    }

    /// The game as it stands, on a level that simulates alike.
    fn carried_over_to(&self, level: &LoadedLevel) -> Option<HostGame> {
        let (old, new) = (self.game.level(), level.parse().ok()?);
        if old.simulation_id() != new.simulation_id() || old.host_capacity() != new.host_capacity()
        {
            return None;
        }
        let (mut game, mut state) = (
            level.start(self.options.lanes).ok()?,
            vec![0; self.game.snapshot_len()],
        );
        self.game.snapshot(&mut state).ok()?;
        game.restore(&state).ok().map(|()| game)
    }

    /// Takes one step. While a replay lasts, its input replaces `input`.
    ///
    /// # Errors
    ///
    /// If the game parts from the replay at this step.
    pub fn step(&mut self, input: Input) -> Result<StepReport> {
        if let Some(poses) = self
            .playback
            .as_mut()
            .and_then(|playback| playback.poses.as_mut())
        {
            poses.step(&mut self.game);
            return Ok(StepReport::default());
        }
        let playback = self.playback.as_ref();
        let recorded = playback.and_then(|playback| playback.next(self.game.steps()));
        let input = recorded.map_or(input, |step| step.input);
        let report = self.game.step(input);
        if let Some(recorder) = &mut self.recorder {
            recorder.record(input, &self.game);
        }
        if let Some((playback, step)) = playback.zip(recorded) {
            playback.compare(&self.game, step)?;
        }
        Ok(report)
    }

    /// Writes the recording, if one was asked for, and returns its path.
    ///
    /// # Errors
    ///
    /// If it cannot be written. Any old file is then as it was.
    pub fn finish(self) -> Result<Option<PathBuf>> {
        self.write_recording()
    }

    fn write_recording(&self) -> Result<Option<PathBuf>> {
        let Some((recorder, first)) = self.recorder.clone().zip(self.options.record.clone()) else {
            return Ok(None);
        };
        let path = match self.has_recorded {
            false => first,
            true if self.game.steps() > 0 => unused_beside(&first),
            true => return Ok(None),
        };
        write_whole(&path, &recorder.finish(&self.game))?;
        Ok(Some(path))
    }

    /// The game, to draw or to measure.
    pub fn game(&self) -> &HostGame {
        &self.game
    }

    /// The game's hash. While a pose track plays, it is the hash that was recorded.
    pub fn hash(&self) -> u64 {
        match &self.playback {
            Some(playback) if self.is_posed() => playback.recorded_hash(self.game.steps()),
            _ => self.game.hash(),
        }
    }

    /// How many steps of the replay are left, if there is one.
    pub fn remaining(&self) -> Option<u64> {
        Some(self.playback.as_ref()?.remaining(self.game.steps()))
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

    fn note(&self) -> Option<String> {
        // An empty source is a valid level, and more often an export that failed.
        if self.game.world().bodies().next().is_none() && self.game.level().deformable_count() == 0
        {
            return Some(format!(
                "{}: the level is empty",
                self.level.label.display()
            ));
        }
        let playback = self.playback.as_ref().filter(|_| self.is_posed())?;
        Some(format!(
            "{}: recorded by simulation revision {}, and this build is revision \
             {SIMULATION_REVISION}; playing its pose track, without simulating",
            playback.source.label.display(),
            playback.revision,
        ))
    }

    /// The files that were read, which no output may replace.
    pub fn files(&self) -> Vec<PathBuf> {
        let replay = self
            .playback
            .iter()
            .flat_map(|playback| &playback.source.file);
        self.level.files.iter().chain(replay).cloned().collect()
    }

    fn is_posed(&self) -> bool {
        self.playback
            .as_ref()
            .is_some_and(|playback| playback.poses.is_some())
    }
}

fn load(
    argument: &Path,
    options: &Options,
    progress: Progress<'_>,
) -> Result<(LoadedLevel, Option<LoadedReplay>)> {
    let level = match Opened::open(argument, progress)? {
        Opened::Replay(_) if options.demo || options.replay.is_some() => {
            return Err(Error::new(argument, "this is a replay, not a level"));
        }
        Opened::Replay(replay) => return Ok((replay.level()?, Some(replay))),
        Opened::Level(level) => level,
    };
    let replay = match &options.replay {
        Some(path) => LoadedReplay::open(path)?,
        None if options.demo => level.demo()?,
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
        ReplayLevel::BuiltIn(_) => "",
    };
    let cause = format!(
        "it was recorded on another level than {}, or another version of it{advice}",
        level.label.display()
    );
    Err(Error::new(&replay.label, cause))
}
