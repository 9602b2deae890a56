//! A TOML file whose every value remembers where it stands.

mod log;
mod most;
mod repeat;
mod scope;
mod table;
pub(crate) mod text;
mod value;

use std::path::Path;

use toml::de::{DeTable, DeValue};
use typed_arena::Arena;

pub(crate) use log::Log;
pub(crate) use most::Most;
use scope::Counter;
pub(crate) use scope::Scope;
pub(crate) use table::Table;
pub(crate) use value::{Allowed, Value};

use crate::MAX_SOURCE_BYTES;
use crate::error::{BakeError, Result};

/// The most characters in the name of anything.
pub(crate) const MAX_NAME_LENGTH: usize = 200;

/// How deep the `toml` crate lets lists, tables and dotted keys nest.
const TOML_DEPTH: usize = 80;

/// The keys whose values name files. The parser needs them before any is read; `Value::path` checks that none is missing.
const PATH_KEYS: [&str; 8] = [
    "heightmap",
    "detail",
    "photo",
    "shine_map",
    "cover",
    "density_map",
    "file",
    "texture",
];

pub(crate) struct Source<'a> {
    path: &'a Path,
    text: String,
    log: &'a Log<'a>,
    /// What `repeat` makes, kept for as long as the file's own values.
    texts: Arena<String>,
    counters: Arena<Counter>,
}

impl<'a> Source<'a> {
    /// Bytes of an unknown encoding are harmless in a comment, and refused in a string.
    pub(crate) fn decode(path: &'a Path, bytes: &[u8], log: &'a Log<'a>) -> Result<Self> {
        let refuse = |cause: String| BakeError::in_file(path, cause);
        if bytes.len() as u64 > MAX_SOURCE_BYTES {
            let most = MAX_SOURCE_BYTES >> 20;
            return Err(refuse(format!("a level's source may be up to {most} MiB")));
        }
        let text = text::decode(bytes).ok_or_else(|| {
            refuse("this is neither a level's source (TOML text) nor a baked level".into())
        })?;
        Ok(Self {
            path,
            text,
            log,
            texts: Arena::new(),
            counters: Arena::new(),
        })
    }

    pub(crate) fn parse(&self) -> Result<DeTable<'_>> {
        DeTable::parse(&self.text)
            .map(|root| root.into_inner())
            .or_else(|first| {
                let (root, errors) = DeTable::parse_recoverable(&self.text);
                let root = root.into_inner();
                if !errors.is_empty() && errors.iter().all(|error| self.is_in_path(error, &root)) {
                    return Ok(root);
                }
                Err(self.syntax_error(&first))
            })
    }

    /// Whether an error is only a Windows path's backslash, which TOML takes for an escape.
    fn is_in_path(&self, error: &toml::de::Error, table: &DeTable<'_>) -> bool {
        table.iter().any(|(key, value)| match value.get_ref() {
            DeValue::String(_) => {
                let written = self.text.get(value.span()).unwrap_or_default();
                PATH_KEYS.contains(&key.get_ref().as_ref())
                    && written.contains('\\')
                    && written.ends_with('"')
                    && error
                        .span()
                        .is_some_and(|at| value.span().contains(&at.start))
            }
            DeValue::Table(inner) => self.is_in_path(error, inner),
            DeValue::Array(items) => items
                .iter()
                .filter_map(|item| item.get_ref().as_table())
                .any(|inner| self.is_in_path(error, inner)),
            _ => false,
        })
    }

    fn syntax_error(&self, error: &toml::de::Error) -> BakeError {
        let cause = match error.message() {
            deep if deep.contains("recursion") => {
                format!("lists, tables and dotted keys may nest up to {TOML_DEPTH} deep")
            }
            message => format!("not valid TOML: {message}"),
        };
        let Some(span) = error.span() else {
            return BakeError::in_file(self.path, cause);
        };
        let before = self.text.get(..span.start).unwrap_or_default();
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = self.text[start..].lines().next().unwrap_or_default();
        let hint = number_hint(before, &self.text[before.len()..]).or(typing_hint(line));
        let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
        self.error(span.start, cause + &hint)
    }

    pub(crate) fn root<'s>(&'s self, root: &'s DeTable<'s>) -> Table<'s> {
        Table::new(Scope::new(self, root), "the level", 0, root)
    }

    fn error(&self, offset: usize, cause: String) -> BakeError {
        BakeError::at(self.path, &self.text, offset, cause)
    }
}

/// Names the spellings of a number that other programs and locales use, from the text on either
/// side of an error.
fn number_hint(before: &str, after: &str) -> Option<&'static str> {
    let in_number = |letter: char| letter.is_ascii_alphanumeric() || ".,".contains(letter);
    let start = &before[before.trim_end_matches(in_number).len()..];
    let end = &after[..after.len() - after.trim_start_matches(in_number).len()];
    let word = format!("{start}{end}").to_lowercase();
    let parts = || word.split(',');
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|c| c.is_ascii_digit());
    if parts().any(|part| ["nan", "inf", "infinity"].contains(&part)) {
        Some("a number must be finite, not NaN or infinity")
    } else if parts()
        .any(|part| part != part.trim_matches('.') && is_digits(part.trim_matches('.')))
    {
        Some("a point needs a digit on each side, as in 0.5")
    } else if parts().filter(|part| is_digits(part)).count() > 1 {
        Some("if that is a decimal comma, write a point")
    } else {
        None
    }
}

/// Names the characters that a word processor slips into a line.
fn typing_hint(line: &str) -> Option<&'static str> {
    line.chars().find_map(|letter| match letter {
        '\u{2018}'..='\u{201e}' => Some("use straight quotes"),
        '\u{2212}' | '\u{2013}' => Some("use a plain hyphen as the minus sign"),
        '\u{a0}' => Some("this line has a no-break space"),
        _ => None,
    })
}
