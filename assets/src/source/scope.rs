//! What a value can see besides itself: the level's `[define]` and `[template]`, and the counters of each `repeat`
//! around it.

use std::borrow::Cow;
use std::rc::Rc;

use toml::de::{DeTable, DeValue};
use truestep::Real;

use super::Source;
use crate::formula::{self, Context};
use crate::{Outcome, work};

/// A real level needs about half of this. A template that holds itself would have no end.
const MAX_DEPTH: u8 = 16;

#[derive(Clone)]
pub(super) struct Counter {
    name: Rc<str>,
    value: Real,
    outer: Option<Rc<Counter>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Scope<'a> {
    pub(super) source: &'a Source<'a>,
    root: &'a DeTable<'a>,
    innermost: Option<&'a Counter>,
    /// How many tables are around it.
    depth: u8,
    /// How often it is still to be read by the repeats around it, with this time.
    pub(super) times: u32,
}

impl<'a> Scope<'a> {
    pub(super) fn new(source: &'a Source<'a>, root: &'a DeTable<'a>) -> Self {
        Self {
            source,
            root,
            innermost: None,
            depth: 0,
            times: 1,
        }
    }

    /// That of the values of a table which stands here.
    pub(super) fn inside_table(self) -> Outcome<Self> {
        if self.depth == MAX_DEPTH {
            return Err(self.source.log.exceed(format!(
                "tables may nest up to {MAX_DEPTH} deep, with those of their templates"
            )));
        }
        self.spend(work::TABLE)?;
        Ok(Self {
            depth: self.depth + 1,
            ..self
        })
    }

    /// The same, to be read so many times.
    pub(super) fn read(self, times: u32) -> Self {
        Self { times, ..self }
    }

    /// One for each value of a new counter.
    pub(super) fn counting(
        self,
        name: &Rc<str>,
        values: impl Iterator<Item = Real>,
    ) -> impl Iterator<Item = Self> {
        let outer = self.innermost.cloned().map(Rc::new);
        values.map(move |value| {
            let (name, outer) = (name.clone(), outer.clone());
            Self {
                innermost: Some(self.source.counters.alloc(Counter { name, value, outer })),
                ..self
            }
        })
    }

    pub(super) fn is_outermost(&self) -> bool {
        self.innermost.is_none()
    }

    fn counters(&self) -> impl Iterator<Item = &'a Counter> + use<'a> {
        std::iter::successors(self.innermost, |counter| counter.outer.as_deref())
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

    pub(super) fn counter_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.counters().map(|counter| &*counter.name)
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
        if self.is_outermost() || !text.contains('{') {
            return Ok(text);
        }
        self.spend(work::of(text.len(), 1))?;
        Ok(self.source.texts.alloc(formula::fill(text, self)?))
    }
}

impl Context for Scope<'_> {
    fn spend(&self, work: u64) -> Outcome<()> {
        self.source.log.spend(work, self.times)
    }

    fn counter(&self, word: &str) -> Option<Real> {
        self.counters()
            .find(|counter| *counter.name == *word)
            .map(|counter| counter.value)
    }

    fn definition(&self, word: &str) -> Option<Outcome<Cow<'_, str>>> {
        let number = |number: Option<Real>| number.map(|number| number.to_string().into());
        let text = match self.section("define")?.get(word)?.get_ref() {
            DeValue::String(text) => Some(Cow::Borrowed(text.as_ref())),
            other => number(super::value::literal(other)),
        };
        Some(text.ok_or_else(|| format!("`{word}` must be defined as a number or a formula")))
    }

    fn words(&self) -> Vec<&str> {
        self.counter_names().chain(self.keys_of("define")).collect()
    }

    fn filled<'t>(&'t self, name: &'t str) -> Outcome<&'t str> {
        self.fill(name)
    }
}
