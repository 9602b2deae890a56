//! Where a player's best runs and saved games are kept from one start to the next.

use std::path::PathBuf;
use std::{env, fs};

use etcetera::{BaseStrategy, choose_base_strategy};
use truestep_game::{FileKind, Level};

use crate::error::Result;
use crate::load::read_file;
use crate::output::{cannot_write, write_whole};

/// A folder with one replay and one saved game for each level. It is made when the first is kept.
#[derive(Clone, Debug)]
pub struct Shelf(PathBuf);

impl Shelf {
    /// One in that folder.
    pub fn at(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// The one that `TRUESTEP_HOME` names, or else `truestep` among the user's data.
    pub fn of_user() -> Option<Self> {
        let named = env::var_os("TRUESTEP_HOME").filter(|folder| !folder.is_empty());
        (named.map(PathBuf::from))
            .or_else(|| Some(choose_base_strategy().ok()?.data_dir().join("truestep")))
            .map(Self)
    }

    /// A level's name is its author's text, so only its plain letters reach the path.
    fn path(&self, kind: FileKind, level: &Level<'_>) -> PathBuf {
        let name: String = level
            .name()
            .chars()
            .filter(char::is_ascii_alphanumeric)
            .take(32)
            .collect();
        let ending = if kind == FileKind::Save {
            "save"
        } else {
            "replay"
        };
        let name = if name.is_empty() { "level" } else { &name };
        self.0
            .join(format!("{name}-{:016x}.{ending}", level.simulation_id()))
    }

    /// Replaces a level's file of that kind, and returns its path.
    ///
    /// # Errors
    ///
    /// If it cannot be written. The old one is then as it was.
    pub fn keep(&self, kind: FileKind, level: &Level<'_>, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.path(kind, level);
        fs::create_dir_all(&self.0).map_err(|error| cannot_write(&path, &error))?;
        write_whole(&path, bytes).map(|()| path)
    }

    /// Reads it, if there is one.
    ///
    /// # Errors
    ///
    /// If there is, and it cannot be read.
    pub fn recall(&self, kind: FileKind, level: &Level<'_>) -> Result<Option<Vec<u8>>> {
        let path = self.path(kind, level);
        path.exists().then(|| read_file(&path)).transpose()
    }
}
