//! What is wrong with a level, and where.

use std::fmt;
use std::path::{Path, PathBuf};

/// The most characters of a source line that an error repeats.
const EXCERPT_WIDTH: usize = 100;

pub(crate) type Result<T> = std::result::Result<T, BakeError>;

/// Why a level cannot be baked, or a file imported. It displays as `file:line:column: cause`, then that line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BakeError {
    path: PathBuf,
    place: Option<Box<Place>>,
    cause: String,
    dependencies: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    line: usize,
    column: usize,
    excerpt: String,
    /// Where `column` falls in the excerpt, from 0.
    caret: usize,
}

impl BakeError {
    pub(crate) fn in_file(path: &Path, cause: String) -> Self {
        Self {
            path: path.to_owned(),
            place: None,
            cause,
            dependencies: Vec::new(),
        }
    }

    pub(crate) fn unreadable(path: &Path, cause: &str) -> Self {
        Self::in_file(path, format!("cannot read it: {cause}"))
    }

    pub(crate) fn after_reading(self, dependencies: Vec<PathBuf>) -> Self {
        Self {
            dependencies,
            ..self
        }
    }

    /// At the same place.
    pub(crate) fn because(self, cause: String) -> Self {
        Self { cause, ..self }
    }

    /// An error at a byte offset of the file's `text`.
    pub(crate) fn at(path: &Path, text: &str, offset: usize, cause: String) -> Self {
        let before = text.get(..offset).unwrap_or(text);
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let column = before[line_start..].chars().count();
        let skipped = column.saturating_sub(EXCERPT_WIDTH * 3 / 4);
        let excerpt = text[line_start..]
            .chars()
            .take_while(|&letter| letter != '\n')
            .skip(skipped)
            .take(EXCERPT_WIDTH)
            .map(|letter| if letter.is_control() { ' ' } else { letter });
        let place = Place {
            line: before.matches('\n').count() + 1,
            column: column + 1,
            excerpt: excerpt.collect(),
            caret: column - skipped,
        };
        Self {
            place: Some(Box::new(place)),
            ..Self::in_file(path, cause)
        }
    }

    /// The file at fault.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line at fault, from 1, if one is.
    pub fn line(&self) -> Option<usize> {
        self.place.as_ref().map(|place| place.line)
    }

    /// The other files that the source had named by then, whether they exist or not. Changing one may mend it.
    pub fn dependencies(&self) -> &[PathBuf] {
        &self.dependencies
    }

    /// What is wrong, and what is allowed.
    pub fn cause(&self) -> &str {
        &self.cause
    }
}

impl fmt::Display for BakeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (path, cause) = (self.path.display(), &self.cause);
        let Some(place) = &self.place else {
            return write!(f, "{path}: {cause}");
        };
        writeln!(f, "{path}:{}:{}: {cause}", place.line, place.column)?;
        let margin = format!("  line {}", place.line);
        writeln!(f, "{margin} | {}", place.excerpt)?;
        write!(f, "{:1$} | {0:2$}^", "", margin.len(), place.caret)
    }
}

impl std::error::Error for BakeError {}
