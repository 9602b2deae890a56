//! A table of a source file.

use std::fmt::Display;

use toml::de::DeTable;
use truestep::Real;

use super::value::FromValue;
use super::{Allowed, Log, Source, Value, suggest};
use crate::error::{BakeError, Result};

#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    source: &'a Source<'a>,
    /// The key that holds it.
    name: &'a str,
    offset: usize,
    entries: &'a DeTable<'a>,
}

impl<'a> Table<'a> {
    pub(super) fn new(
        source: &'a Source<'a>,
        name: &'a str,
        offset: usize,
        entries: &'a DeTable<'a>,
    ) -> Self {
        Self {
            source,
            name,
            offset,
            entries,
        }
    }

    /// Refuses the first key in the file that is not one of `known`.
    pub(crate) fn allow(&self, known: &[&str]) -> Result<()> {
        let keys = self.entries.keys();
        let unknown = keys.filter(|key| !known.contains(&key.get_ref().as_ref()));
        let Some(key) = unknown.min_by_key(|key| key.span().start) else {
            return Ok(());
        };
        let advice = suggest::advice(key.get_ref(), known);
        let cause = format!("unknown key `{}`; {advice}", key.get_ref().escape_debug());
        Err(self.source.error(key.span().start, cause))
    }

    pub(crate) fn value(&self, key: &str) -> Option<Value<'a>> {
        let (key, value) = self.entries.get_key_value(key)?;
        Some(Value::new(self.source, key.get_ref(), value))
    }

    /// Each key and its value, in the order of the keys' text.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&'a str, Value<'a>)> {
        let (source, entries) = (self.source, self.entries.iter());
        entries.map(move |(key, value)| {
            (
                key.get_ref().as_ref(),
                Value::new(source, key.get_ref(), value),
            )
        })
    }

    pub(crate) fn log(&self) -> &'a Log<'a> {
        self.source.log
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.entries.contains_key(key)
    }

    /// What goes with the word at `type`, which decides the table's other keys.
    pub(crate) fn kind<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        if let Some(word) = self.value("type") {
            return word.choice(choices);
        }
        // A misspelt `type` is better reported as that than as missing.
        let keys: Vec<&str> = self
            .entries
            .keys()
            .map(|key| key.get_ref().as_ref())
            .collect();
        let is_unlike = |key: &&str| suggest::nearest(key, ["type"]).is_none();
        self.allow(&[keys.into_iter().filter(is_unlike).collect(), vec!["type"]].concat())?;
        self.require("type")?.choice(choices)
    }

    pub(crate) fn require(&self, key: &str) -> Result<Value<'a>> {
        let missing = || self.error(format_args!("`{}` needs the key `{key}`", self.name));
        self.value(key).ok_or_else(missing)
    }

    pub(crate) fn get<T: FromValue<'a>>(&self, key: &str) -> Result<Option<T>> {
        self.map(key, Value::to)
    }

    /// What `read` makes of the value at `key`, if there is one.
    pub(crate) fn map<T>(
        &self,
        key: &str,
        read: impl FnOnce(&Value<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.value(key).as_ref().map(read).transpose()
    }

    /// Replaces the default in `field` with the value at `key`, if there is one.
    pub(crate) fn set<T: FromValue<'a>>(&self, key: &str, field: &mut T) -> Result<()> {
        self.set_with(key, field, Value::to)
    }

    /// The same with what `read` makes of the value.
    pub(crate) fn set_with<T>(
        &self,
        key: &str,
        field: &mut T,
        read: impl FnOnce(&Value<'a>) -> Result<T>,
    ) -> Result<()> {
        if let Some(value) = self.map(key, read)? {
            *field = value;
        }
        Ok(())
    }

    /// The same for a number that must lie in a range.
    pub(crate) fn set_within(
        &self,
        key: &str,
        field: &mut Real,
        allowed: Allowed<'_, Real>,
    ) -> Result<()> {
        self.set_with(key, field, |value| value.within(allowed))
    }

    /// The tables of `[[key]]`.
    pub(crate) fn tables(&self, key: &str) -> Result<Vec<Self>> {
        Ok(self.map(key, Value::tables)?.unwrap_or_default())
    }

    pub(crate) fn error(&self, cause: impl Display) -> BakeError {
        self.source.error(self.offset, cause.to_string())
    }

    /// An error that no one line of the file is to blame for.
    pub(crate) fn file_error(&self, cause: impl Display) -> BakeError {
        BakeError::in_file(self.source.path, cause.to_string())
    }
}
