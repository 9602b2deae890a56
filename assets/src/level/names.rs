//! The names by which one table refers to another.

use std::borrow::Cow;
use std::collections::BTreeMap;

use truestep_game::Label;

use crate::Outcome;
use crate::error::Result;
use crate::source::{Allowed, MAX_NAME_LENGTH, Most, Table, Value};
use crate::suggest;

/// The things of one kind in a level, by index: the table, name and colour of each.
pub(super) struct Names<'a> {
    noun: &'static str,
    most: Most,
    labels: Vec<(Cow<'a, str>, Option<[u8; 3]>)>,
    tables: Vec<Table<'a>>,
    indices: BTreeMap<Cow<'a, str>, u32>,
    /// The first index that nothing can refer to alone, and why.
    end: Option<(u32, &'static str)>,
}

impl<'a> Names<'a> {
    pub(super) fn new(noun: &'static str, most: Most) -> Self {
        Self {
            noun,
            most,
            labels: Vec::new(),
            tables: Vec::new(),
            indices: BTreeMap::new(),
            end: None,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.labels.len()
    }

    /// For more of them.
    pub(super) fn room(&self) -> Most {
        self.most.beside(self.len())
    }

    /// Takes `count` indices for a table, labels the first of them and returns it.
    pub(super) fn add(&mut self, table: &Table<'a>, count: u32) -> Result<u32> {
        self.add_as(table, count, "")
    }

    /// The same, with something after its name.
    pub(super) fn add_as(&mut self, table: &Table<'a>, count: u32, suffix: &str) -> Result<u32> {
        table.check(self.room(), count as usize)?;
        let first = self.labels.len() as u32;
        let name = table.map("name", |name| self.claim(name, suffix, first))?;
        self.labels.push((
            name.unwrap_or_default(),
            table.map("colour", Value::colour)?,
        ));
        self.labels
            .resize((first + count) as usize, Default::default());
        self.tables.resize(self.labels.len(), *table);
        Ok(first)
    }

    /// Takes an index for what has no table. Nothing that has one may follow.
    pub(super) fn add_name(&mut self, name: &'static str) {
        self.indices.insert(name.into(), self.labels.len() as u32);
        self.labels.push((name.into(), None));
    }

    pub(super) fn set_colour(&mut self, index: u32, colour: Option<[u8; 3]>) {
        self.labels[index as usize].1 = colour;
    }

    fn claim(&mut self, value: &Value<'a>, suffix: &str, index: u32) -> Result<Cow<'a, str>> {
        let name: &str = value.to()?;
        if !(1..=MAX_NAME_LENGTH).contains(&name.chars().count()) {
            return Err(value.refuse(Allowed(1..=MAX_NAME_LENGTH, "characters")));
        }
        let name: Cow<'_, str> = if suffix.is_empty() {
            name.into()
        } else {
            [name, suffix].concat().into()
        };
        if self.indices.insert(name.clone(), index).is_some() {
            let hint =
                (value.counted()).map(|text| format!("; in a repeated table, write {text:?}"));
            let (noun, hint) = (self.noun, hint.unwrap_or_default());
            return Err(value.refuse(format_args!("another {noun} is called {name:?}{hint}")));
        }
        Ok(name)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &str> {
        self.indices.keys().map(|name| &**name)
    }

    /// Those whose names pass a test, in the order of their names.
    pub(super) fn those(&self, test: impl Fn(&str) -> bool) -> impl Iterator<Item = u32> {
        (self.indices.iter()).filter_map(move |(name, &index)| test(name).then_some(index))
    }

    pub(super) fn get(&self, name: &str) -> Option<u32> {
        self.indices.get(name).copied()
    }

    /// The index of what `value` names.
    pub(super) fn find(&self, value: &Value<'_>) -> Result<u32> {
        let name: &str = value.to()?;
        match self.get(name) {
            None if name.contains('*') => {
                Err(value
                    .refuse("this takes one name, and no group; `repeat` makes many of a table"))
            }
            None => Err(value.refuse(format_args!(
                "no {} has that name{}",
                self.noun,
                self.advice(name)
            ))),
            Some(_) => self.index_of(name).map_err(|cause| value.refuse(cause)),
        }
    }

    /// The same for a name that is part of a value.
    pub(super) fn index_of(&self, name: &str) -> Outcome<u32> {
        match (self.get(name), self.end) {
            (Some(index), Some((end, why))) if index >= end => Err(why.into()),
            (index, _) => index.ok_or_else(|| self.missing(name)),
        }
    }

    pub(super) fn missing(&self, name: &str) -> String {
        format!(
            "no {} is called `{}`{}",
            self.noun,
            name.escape_debug(),
            self.advice(name)
        )
    }

    fn advice(&self, name: &str) -> String {
        if self.end.is_some() && ["it", "other", "new", "player"].contains(&name) {
            return format!("; for the word of a formula, write \"{{{name}}}\"");
        }
        suggest::hint(name, self.all())
    }

    /// Those that are added from now on cannot be [found](Self::find), for this reason.
    pub(super) fn close(&mut self, why: &'static str) {
        self.end = Some((self.labels.len() as u32, why));
    }

    pub(super) fn name(&self, index: u32) -> &str {
        &self.labels[index as usize].0
    }

    /// The indices of the two different things in a list of names.
    pub(super) fn find_two(&self, value: &Value<'_>) -> Result<[u32; 2]> {
        let [first, second] = value.items().unwrap_or_default()[..] else {
            return Err(value.expected("a list of two names"));
        };
        match [self.find(&first)?, self.find(&second)?] {
            [first, second] if first == second => Err(value.expected("two different names")),
            both => Ok(both),
        }
    }

    pub(super) fn table(&self, index: u32) -> Table<'a> {
        self.tables[index as usize]
    }

    pub(super) fn labels(&self) -> Vec<Label<'_>> {
        let labels = self.labels.iter();
        labels
            .map(|(name, colour)| {
                let mut label = Label::new(name);
                label.colour = *colour;
                label
            })
            .collect()
    }
}
