//! Finding and reading levels and replays.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use truestep::{Capacity, Lanes};
use truestep_assets::{MAX_BAKED_BYTES, MAX_SOURCE_BYTES, Progress};
use truestep_game::{FileKind, FormatError, Level, Replay, ReplayLevel, SavedGame};
use truestep_history::Bytes;
use truestep_levels::{BuiltIn, Golden};

use crate::error::{Error, Result};
use crate::journal::is_journal;
use crate::options::LaneChoice;

/// The most bytes of a file, and what it is taken for.
type Bound = (u64, &'static str);

/// Several times a level with the largest height map.
const ANY_FILE: Bound = (MAX_BAKED_BYTES, "a baked level, a replay or a saved game");
const SOURCE: Bound = (MAX_SOURCE_BYTES, "a level's source");

/// Enough of a file's start to tell its kind.
const HEAD_BYTES: u64 = 16;

/// A game that owns its memory and its level.
pub type HostGame = truestep_history::OwnedGame;

/// The name of the level that plays when none is given.
pub fn first_level() -> &'static str {
    truestep_levels::all()[0].name
}

/// A baked level, and where it came from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedLevel {
    /// What the user called it.
    pub label: PathBuf,
    /// The baked level.
    pub bytes: Bytes,
    /// The files that were read for it.
    pub files: Vec<PathBuf>,
    /// What the baker had to say about it.
    pub notes: Vec<String>,
}

/// What a `LEVEL` argument can turn out to be.
#[derive(Clone, Debug)]
pub enum Opened {
    /// A built-in level, a source or a baked file.
    Level(LoadedLevel),
    /// A replay.
    Replay(LoadedReplay),
    /// The bytes of a saved game, which parse.
    Save(Vec<u8>),
}

pub(crate) const IS_A_REPLAY: &str = "this is a replay, not a level";
/// A saved game holds no level.
pub(crate) const IS_A_SAVE: &str =
    "this is a saved game, not a level: name its level, and give this to --load";

impl Opened {
    /// Reads it, and bakes it if it is a source.
    ///
    /// # Errors
    ///
    /// If there is no such level or file, or it cannot be read or baked.
    pub fn open(argument: &Path, progress: Progress<'_>) -> Result<Self> {
        if let Some(built_in) = argument.to_str().and_then(truestep_levels::find) {
            return Ok(Self::Level(LoadedLevel::built_in(built_in)));
        }
        let path = match argument {
            folder if folder.is_dir() => folder.join("level.toml"),
            file => file.to_owned(),
        };
        if path.extension().is_none() && matches!(path.try_exists(), Ok(false)) {
            return Err(unknown_level(&path));
        }
        let mut bytes = read_within(&path, |head| {
            FileKind::of(head).map_or(SOURCE, |_| ANY_FILE)
        })?;
        let (mut files, mut notes) = (vec![path.clone()], Vec::new());
        if FileKind::of(&bytes) == Some(FileKind::Replay) {
            return Ok(Self::Replay(LoadedReplay::from_file(path, bytes)));
        }
        if FileKind::of(&bytes) == Some(FileKind::Save) {
            SavedGame::parse(&bytes).map_err(|error| Error::new(&path, error))?;
            return Ok(Self::Save(bytes));
        }
        if FileKind::of(&bytes).is_none() {
            let baked = truestep_assets::bake_with_progress(&path, &bytes, progress)?;
            (bytes, notes) = (baked.bytes, baked.notes);
            files.extend(baked.dependencies);
        }
        let (label, bytes) = (path, bytes.into());
        Ok(Self::Level(LoadedLevel {
            label,
            bytes,
            files,
            notes,
        }))
    }
}

impl LoadedLevel {
    /// Opens a built-in level by name, a source or its folder, or a baked file.
    ///
    /// # Errors
    ///
    /// If there is no such level, or it cannot be read, baked or parsed.
    pub fn open(argument: &Path) -> Result<Self> {
        Self::open_showing(argument, &mut |_, _| {})
    }

    /// The same as [`open`](Self::open), for a source that may take long to bake.
    ///
    /// # Errors
    ///
    /// As for [`open`](Self::open).
    pub fn open_showing(argument: &Path, progress: Progress<'_>) -> Result<Self> {
        match Opened::open(argument, progress)? {
            Opened::Level(level) => level.parse().map(drop).map(|()| level),
            Opened::Replay(_) => Err(Error::new(argument, IS_A_REPLAY)),
            Opened::Save(_) => Err(Error::new(argument, IS_A_SAVE)),
        }
    }

    pub(crate) fn built_in(level: &BuiltIn) -> Self {
        Self {
            label: level.name.into(),
            bytes: level.baked.into(),
            files: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// A checked view of it.
    ///
    /// # Errors
    ///
    /// If the bytes are damaged.
    pub fn parse(&self) -> Result<Level<'_>> {
        Level::parse(&self.bytes).map_err(|error| Error::new(&self.label, error))
    }

    /// A game of it at step 0, with generous pools.
    ///
    /// # Errors
    ///
    /// If the engine refuses the level, or there is no memory for its pools.
    pub fn start(&self, lanes: LaneChoice) -> Result<HostGame> {
        self.start_with(self.parse()?.host_capacity(), lanes)
    }

    /// The same with the least pools, to look at and not to step.
    ///
    /// # Errors
    ///
    /// As for [`start`](Self::start).
    pub fn start_to_inspect(&self) -> Result<HostGame> {
        self.start_with(self.parse()?.starting_capacity(), LaneChoice::Scalar)
    }

    fn start_with(&self, capacity: Capacity, lanes: LaneChoice) -> Result<HostGame> {
        let mut game = truestep_history::start_in(capacity, self.bytes.clone())
            .map_err(|error| Error::new(&self.label, error))?;
        if lanes == LaneChoice::Scalar {
            game.set_lanes(Lanes::Scalar);
        }
        Ok(game)
    }

    /// The golden replay of the built-in level that this is a copy of.
    pub(crate) fn demo(&self) -> Result<LoadedReplay> {
        let twin = built_in_like(&self.parse()?).ok_or_else(|| {
            let cause = "it has no demo: only built-in levels have one; use --replay instead";
            Error::new(&self.label, cause)
        })?;
        Ok(LoadedReplay::golden(Golden::of(twin)))
    }
}

/// A replay's bytes, and where they came from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedReplay {
    /// Its file, or the name of the level whose golden replay it is.
    pub label: PathBuf,
    /// The replay.
    pub bytes: Bytes,
    /// The file that was read for it.
    pub file: Option<PathBuf>,
}

impl LoadedReplay {
    /// Reads a file, or if there is none, takes the golden replay of that name.
    ///
    /// # Errors
    ///
    /// If it cannot be read. Its content is checked later.
    pub fn open(path: &Path) -> Result<Self> {
        let golden = truestep_levels::goldens()
            .find(|golden| path == Path::new(golden.name) && !path.exists());
        golden.map_or_else(
            || Ok(Self::from_file(path.to_owned(), read_file(path)?)),
            |golden| Ok(Self::golden(golden)),
        )
    }

    fn from_file(path: PathBuf, bytes: Vec<u8>) -> Self {
        let salvaged = is_journal(&path).then(|| Replay::salvage(&bytes, Vec::new()).ok());
        Self {
            label: path.clone(),
            bytes: salvaged.flatten().unwrap_or(bytes).into(),
            file: Some(path),
        }
    }

    /// A golden replay.
    pub fn golden(golden: Golden) -> Self {
        Self {
            label: golden.name.into(),
            bytes: golden.bytes.into(),
            file: None,
        }
    }

    /// A checked view of it.
    ///
    /// # Errors
    ///
    /// If the bytes are foreign, truncated or damaged.
    pub fn parse(&self) -> Result<Replay<'_>> {
        Replay::parse(&self.bytes).map_err(|error| match error {
            FormatError::Truncated { .. } | FormatError::Checksum { .. }
                if !is_journal(&self.label) =>
            {
                let advice = "under a name that ends in .partial, it opens as far as it is whole";
                Error::new(&self.label, format_args!("{error}; {advice}"))
            }
            _ => Error::new(&self.label, error),
        })
    }

    /// The level that it holds or names. A copy of a built-in level gets its name back.
    ///
    /// # Errors
    ///
    /// If it does not parse, or names a level that this build lacks.
    pub fn level(&self) -> Result<LoadedLevel> {
        let bytes = match self.parse()?.level() {
            ReplayLevel::Embedded(level) => built_in_like(&level)
                .filter(|twin| twin.level().host_capacity() == level.host_capacity())
                .map_or_else(
                    || level.as_bytes().to_vec().into(),
                    |twin| twin.baked.into(),
                ),
            ReplayLevel::BuiltIn(name) => {
                let missing = || format!("its level, {name:?}, is not built into this program");
                let level = truestep_levels::find(name);
                Bytes::from(
                    level
                        .ok_or_else(|| Error::new(&self.label, missing()))?
                        .baked,
                )
            }
            _ => {
                return Err(Error::new(
                    &self.label,
                    "this program cannot find its level",
                ));
            }
        };
        Ok(LoadedLevel {
            label: self.label.clone(),
            bytes,
            files: Vec::new(),
            notes: Vec::new(),
        })
    }
}

fn built_in_like(level: &Level<'_>) -> Option<&'static BuiltIn> {
    let mut all = truestep_levels::all().iter().copied();
    all.find(|other| other.level().simulation_id() == level.simulation_id())
}

fn unknown_level(argument: &Path) -> Error {
    let names: Vec<_> = truestep_levels::all()
        .iter()
        .map(|level| level.name)
        .collect();
    let advice = match truestep_assets::nearest(&argument.to_string_lossy(), names.clone()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => format!("the built-in levels are {}", names.join(", ")),
    };
    Error::new(
        argument,
        format_args!("no such file or built-in level; {advice}"),
    )
}

/// Reads a whole file of up to 1 GiB.
///
/// # Errors
///
/// If it cannot be read, or is larger.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    read_within(path, |_| ANY_FILE)
}

/// `bound` is given the file's first bytes.
fn read_within(path: &Path, bound: impl Fn(&[u8]) -> Bound) -> Result<Vec<u8>> {
    let limited = || -> io::Result<Vec<u8>> {
        let (file, mut bytes) = (File::open(path)?, Vec::new());
        (&file).take(HEAD_BYTES).read_to_end(&mut bytes)?;
        let (most, what) = bound(&bytes);
        let too_large = || io::Error::other(format!("{what} may be up to {} MiB", most >> 20));
        if file.metadata()?.len() > most {
            return Err(too_large());
        }
        // A pipe has no length to ask for.
        file.take(most).read_to_end(&mut bytes)?;
        match bytes.len() as u64 > most {
            true => Err(too_large()),
            false => Ok(bytes),
        }
    };
    limited().map_err(|error| Error::new(path, format_args!("cannot read it: {error}")))
}
