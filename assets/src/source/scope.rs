//! What a value can see besides itself: the level's `[define]` and `[template]`, and the counters of each `repeat`
//! around it.

use std::borrow::Cow;

use toml::de::{DeTable, DeValue};
use truestep::Real;

use super::Source;
use crate::{Outcome, formula};

#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub(super) source: &'a Source<'a>,
    root: &'a DeTable<'a>,
    /// The innermost is last.
    counters: &'a [(String, Real)],
}

impl<'a> Scope<'a> {
    pub(super) fn new(source: &'a Source<'a>, root: &'a DeTable<'a>) -> Self {
        Self {
            source,
            root,
            counters: &[],
        }
    }

    pub(super) fn counting(self, name: &str, value: Real) -> Self {
        let counters = self
            .counters
            .iter()
            .cloned()
            .chain([(name.to_owned(), value)]);
        Self {
            counters: self.source.counters.alloc_extend(counters),
            ..self
        }
    }

    pub(super) fn is_outermost(&self) -> bool {
        self.counters.is_empty()
    }

    pub(crate) fn counter(&self, word: &str) -> Option<Real> {
        self.counters
            .iter()
            .rfind(|(name, _)| name == word)
            .map(|&(_, value)| value)
    }

    fn section(&self, key: &str) -> Option<&'a DeTable<'a>> {
        self.root.get(key)?.get_ref().as_table()
    }

    fn keys_of(&self, key: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.section(key)
            .into_iter()
            .flat_map(DeTable::keys)
            .map(|key| key.get_ref().as_ref())
    }

    /// The formula that a word stands for.
    pub(crate) fn definition(&self, word: &str) -> Option<Outcome<Cow<'a, str>>> {
        let number = |number: Option<Real>| number.map(|number| number.to_string().into());
        let text = match self.section("define")?.get(word)?.get_ref() {
            DeValue::String(text) => Some(Cow::Borrowed(text.as_ref())),
            other => number(super::value::literal(other)),
        };
        Some(text.ok_or_else(|| format!("`{word}` must be defined as a number or a formula")))
    }

    pub(super) fn counter_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.counters.iter().map(|(name, _)| name.as_str())
    }

    /// Those of the counters and the definitions.
    pub(crate) fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.counter_names().chain(self.keys_of("define"))
    }

    pub(super) fn template(&self, name: &str) -> Option<&'a DeTable<'a>> {
        self.section("template")?.get(name)?.get_ref().as_table()
    }

    pub(super) fn template_names(&self) -> Vec<&'a str> {
        self.keys_of("template").collect()
    }

    /// Inside a `repeat`, each `{formula}` in a text is replaced. Elsewhere a brace is only a brace.
    pub(crate) fn fill<'t>(&self, text: &'t str) -> Outcome<&'t str>
    where
        'a: 't,
    {
        if self.counters.is_empty() || !text.contains('{') {
            return Ok(text);
        }
        Ok(self.source.texts.alloc(formula::fill(text, *self)?))
    }
}
