//! A table of a source file.

use std::collections::BTreeSet;
use std::fmt::Display;

use toml::Spanned;
use toml::de::{DeString, DeTable};
use truestep::Real;

use super::value::FromValue;
use super::{Allowed, Log, Most, Scope, Value};
use crate::error::{BakeError, Result};
use crate::formula::Context;
use crate::suggest;

/// A template may build on others this deep.
const MAX_TEMPLATES: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Table<'a> {
    scope: Scope<'a>,
    /// The key that holds it.
    name: &'a str,
    offset: usize,
    entries: &'a DeTable<'a>,
    /// Keys that have been dealt with, and that it seems not to have.
    hidden: &'static [&'static str],
    pub(super) is_repeated: bool,
    /// Keys, here and further in, that read as zero if they can only be worked out in play.
    pub(super) stand_ins: &'static [&'static str],
}

impl<'a> Table<'a> {
    pub(super) fn new(
        scope: Scope<'a>,
        name: &'a str,
        offset: usize,
        entries: &'a DeTable<'a>,
    ) -> Self {
        Self {
            scope,
            name,
            offset,
            entries,
            hidden: &[],
            is_repeated: false,
            stand_ins: &[],
        }
    }

    /// Its own entries, then those of its template, and so on.
    fn layers(&self) -> impl Iterator<Item = &'a DeTable<'a>> + use<'a> {
        let scope = self.scope;
        let base =
            move |own: &&'a DeTable<'a>| scope.template(own.get("template")?.get_ref().as_str()?);
        std::iter::successors(Some(self.entries), base).take(MAX_TEMPLATES + 1)
    }

    /// Refuses a template that is missing, or that builds on itself.
    pub(super) fn checked(self) -> Result<Self> {
        let last = self
            .layers()
            .last()
            .and_then(|last| last.get_key_value("template"));
        let Some((key, name)) = last else {
            return Ok(self);
        };
        let name = Value::new(self.scope, key.get_ref(), name, &[]);
        Err(match self.scope.template(name.as_written()?) {
            Some(_) => name.refuse(format_args!(
                "templates may build on each other up to {MAX_TEMPLATES} deep, and not in a ring"
            )),
            None => {
                let hint = suggest::hint(name.as_written()?, self.scope.template_names());
                name.refuse(format_args!("no [template] has that name{hint}"))
            }
        })
    }

    /// The same without these keys, in place of any that were left out before.
    pub(crate) fn without(&self, hidden: &'static [&'static str]) -> Self {
        Self { hidden, ..*self }
    }

    /// The same, for a reader that knows nothing of formulas which are worked out in play.
    pub(crate) fn with_live_as_zero(&self, stand_ins: &'static [&'static str]) -> Self {
        Self { stand_ins, ..*self }
    }

    fn shows(&self, key: &str) -> bool {
        !(self.hidden.contains(&key) || key == "template" || key == "repeat" && self.is_repeated)
    }

    fn keys(&self) -> impl Iterator<Item = &'a Spanned<DeString<'a>>> {
        self.layers()
            .flat_map(DeTable::keys)
            .filter(|key| self.shows(key.get_ref()))
    }

    /// Refuses the first key in the file that is not one of `known`.
    pub(crate) fn allow(&self, known: &[&str]) -> Result<()> {
        let unknown = self
            .keys()
            .filter(|key| !known.contains(&key.get_ref().as_ref()));
        let Some(key) = unknown.min_by_key(|key| key.span().start) else {
            return Ok(());
        };
        let advice = suggest::advice(key.get_ref(), known);
        let cause = format!("unknown key `{}`; {advice}", key.get_ref().escape_debug());
        Err(self.scope.source.error(key.span().start, cause))
    }

    /// Refuses the first of `keys` that it has.
    pub(crate) fn forbid(&self, keys: &[&str], why: &str) -> Result<()> {
        match keys.iter().find_map(|key| self.value(key)) {
            Some(value) => Err(value.refuse(why)),
            None => Ok(()),
        }
    }

    /// Refuses a `template` that is not a table of tables. It is for the root, where that key holds them.
    pub(crate) fn check_templates(&self) -> Result<()> {
        let Some((key, all)) = self.entries.get_key_value("template") else {
            return Ok(());
        };
        let all = Value::new(self.scope, key.get_ref(), all, &[]);
        let not_tables = |_| all.expected("tables with names, such as [template.plank]");
        let all: Self = all.to().map_err(not_tables)?;
        all.entries()
            .try_for_each(|(_, one)| one.to::<Self>().map(drop))
    }

    pub(crate) fn value(&self, key: &str) -> Option<Value<'a>> {
        let (key, value) = self
            .layers()
            .find_map(|layer| layer.get_key_value(key))
            .filter(|_| self.shows(key))?;
        Some(Value::new(self.scope, key.get_ref(), value, self.stand_ins))
    }

    /// Each key and its value, in the order of the keys' text.
    pub(crate) fn entries(&self) -> impl Iterator<Item = (&'a str, Value<'a>)> {
        let keys: BTreeSet<&'a str> = self.keys().map(|key| key.get_ref().as_ref()).collect();
        keys.into_iter()
            .filter_map(|key| Some((key, self.value(key)?)))
    }

    pub(crate) fn in_file_order(&self) -> Vec<(&'a str, Value<'a>)> {
        let mut entries: Vec<_> = self.entries().collect();
        entries.sort_by_key(|(_, value)| value.offset());
        entries
    }

    /// Whether any value in it can only be worked out in play.
    pub(crate) fn is_live(&self) -> bool {
        self.entries().any(|(_, value)| value.is_live())
    }

    /// Whether the level's `[define]` has a word.
    pub(crate) fn defines(&self, word: &str) -> bool {
        self.scope.definition(word).is_some()
    }

    /// The key that holds it, or the list that it is in.
    pub(crate) fn key(&self) -> &'a str {
        self.name
    }

    /// Where it starts in its file, from 1.
    pub(crate) fn line(&self) -> usize {
        self.scope.source.text[..self.offset].matches('\n').count() + 1
    }

    pub(crate) fn log(&self) -> &'a Log<'a> {
        self.scope.source.log
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.value(key).is_some()
    }

    /// What goes with the word at `type`, which decides the table's other keys.
    pub(crate) fn kind<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T> {
        if let Some(word) = self.value("type") {
            return word.choice(choices);
        }
        // A misspelt `type` is better reported as that than as missing.
        let keys: Vec<&str> = self.keys().map(|key| key.get_ref().as_ref()).collect();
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
    pub(crate) fn tables(&self, key: &str, most: Most) -> Result<Vec<Self>> {
        Ok(self.map(key, |list| list.tables(most))?.unwrap_or_default())
    }

    /// Refuses it if it makes too many.
    pub(crate) fn check(&self, most: Most, count: usize) -> Result<()> {
        most.check(count).map_err(|cause| self.error(cause))
    }

    /// Pays for [work](crate::work) on it that is about to be done, and will be for each of its repeats.
    pub(crate) fn spend(&self, work: u64) -> Result<()> {
        self.scope.spend(work).map_err(|cause| self.error(cause))
    }

    /// The same, for work whose result is kept for its other repeats.
    pub(crate) fn once(&self) -> Self {
        Self {
            scope: self.scope.read(1),
            ..*self
        }
    }

    /// Counts bytes that it adds to the baked level.
    pub(crate) fn store(&self, bytes: usize) -> Result<()> {
        self.log().store(bytes).map_err(|cause| self.error(cause))
    }

    pub(crate) fn error(&self, cause: impl Display) -> BakeError {
        self.scope.source.error(self.offset, cause.to_string())
    }

    /// An error that no one line of the file is to blame for.
    pub(crate) fn file_error(&self, cause: impl Display) -> BakeError {
        BakeError::in_file(self.scope.source.path, cause.to_string())
    }
}
