//! Errors as a user reads them.

use std::fmt;
use std::path::{Path, PathBuf};

use truestep_assets::BakeError;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// A refused input, a failed check or a failed write. It names the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    files: Vec<PathBuf>,
}

impl Error {
    /// An error about a file, or about a built-in level by its name.
    pub fn new(subject: &Path, cause: impl fmt::Display) -> Self {
        Self {
            message: format!("{}: {cause}", subject.display()),
            files: Vec::new(),
        }
    }

    /// The same, with more to say.
    pub(crate) fn and(mut self, more: impl fmt::Display) -> Self {
        self.message = format!("{}; {more}", self.message);
        self
    }

    /// Those that a level's source had named when it was refused.
    pub(crate) fn files(&self) -> &[PathBuf] {
        &self.files
    }
}

impl From<BakeError> for Error {
    fn from(error: BakeError) -> Self {
        Self {
            message: error.to_string(),
            files: error.dependencies().to_vec(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}
