//! A TOML file whose every value remembers where it stands.

mod decimal;
pub(crate) mod suggest;
mod table;
mod value;

use std::path::Path;

use toml::de::{DeTable, DeValue};

pub(crate) use table::Table;
pub(crate) use value::{Allowed, Value};

use crate::error::{BakeError, Result};

/// Room for some 300,000 bodies.
const MAX_BYTES: usize = 64 << 20;

pub(crate) struct Source<'a> {
    path: &'a Path,
    text: String,
}

impl<'a> Source<'a> {
    /// Reads UTF-8 or UTF-16, with or without a byte-order mark, and any line ends.
    ///
    /// Bytes that are neither become U+FFFD. That is harmless in a comment, and refused in a string.
    pub(crate) fn decode(path: &'a Path, bytes: &[u8]) -> Result<Self> {
        let refuse = |cause: String| Err(BakeError::in_file(path, cause));
        if bytes.len() > MAX_BYTES {
            return refuse(format!(
                "a level's source may be up to {} MiB",
                MAX_BYTES >> 20
            ));
        }
        let utf16 = |unit: fn([u8; 2]) -> u16| {
            let units: Vec<_> = bytes.as_chunks().0.iter().map(|&pair| unit(pair)).collect();
            String::from_utf16_lossy(&units)
        };
        let text = match bytes {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => utf16(u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => utf16(u16::from_be_bytes),
            _ => String::from_utf8_lossy(bytes).into_owned(),
        };
        if text.contains('\0') {
            return refuse("this is neither a level's source (TOML text) nor a baked level".into());
        }
        let text = text.trim_start_matches('\u{feff}');
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Ok(Self { path, text })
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
    fn is_in_path(&self, error: &toml::de::Error, root: &DeTable<'_>) -> bool {
        let path = root
            .get("terrain")
            .and_then(|terrain| terrain.get_ref().get("heightmap"));
        path.zip(error.span()).is_some_and(|(path, error)| {
            let written = self.text.get(path.span()).unwrap_or_default();
            matches!(path.get_ref(), DeValue::String(_))
                && written.contains('\\')
                && written.ends_with('"')
                && path.span().contains(&error.start)
        })
    }

    fn syntax_error(&self, error: &toml::de::Error) -> BakeError {
        let cause = format!("not valid TOML: {}", error.message());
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
        Table::new(self, "the level", 0, root)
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
