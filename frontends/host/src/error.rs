//! Errors as a user reads them.

use std::fmt;
use std::path::Path;

use truestep_assets::BakeError;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// A refused input, a failed check or a failed write. It names the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    /// An error about a file, or about a built-in level by its name.
    pub fn new(subject: &Path, cause: impl fmt::Display) -> Self {
        Self(format!("{}: {cause}", subject.display()))
    }
}

impl From<BakeError> for Error {
    fn from(error: BakeError) -> Self {
        Self(error.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
