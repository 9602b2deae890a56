//! The names by which one table refers to another.

use std::collections::BTreeMap;

use truestep::limits;
use truestep_game::Label;

use crate::error::Result;
use crate::source::{Allowed, Table, Value, suggest};

const MAX_NAME_LENGTH: usize = 200;

/// The things of one kind in a level, by index: the table, name and colour of each.
pub(super) struct Names<'a> {
    noun: &'static str,
    labels: Vec<Label<'a>>,
    tables: Vec<Table<'a>>,
    indices: BTreeMap<&'a str, u32>,
}

impl<'a> Names<'a> {
    pub(super) fn new(noun: &'static str) -> Self {
        Self {
            noun,
            labels: Vec::new(),
            tables: Vec::new(),
            indices: BTreeMap::new(),
        }
    }

    /// Takes `count` indices for a table, labels the first of them and returns it.
    pub(super) fn add(&mut self, table: &Table<'a>, count: u32) -> Result<u32> {
        let (first, most) = (self.labels.len() as u32, *limits::POOL.end());
        if first + count > most {
            return Err(table.error(format_args!("a level may have up to {most} of these")));
        }
        let name = table.map("name", |name| self.claim(name, first))?;
        self.labels.push(Label {
            name: name.unwrap_or_default(),
            colour: table.map("colour", colour)?,
        });
        self.labels
            .resize((first + count) as usize, Label::default());
        self.tables.resize(self.labels.len(), *table);
        Ok(first)
    }

    fn claim(&mut self, value: &Value<'a>, index: u32) -> Result<&'a str> {
        let name: &str = value.to()?;
        if !(1..=MAX_NAME_LENGTH).contains(&name.chars().count()) {
            return Err(value.refuse(Allowed(1..=MAX_NAME_LENGTH, "characters")));
        }
        if self.indices.insert(name, index).is_some() {
            return Err(value.refuse(format_args!("another {} has that name", self.noun)));
        }
        Ok(name)
    }

    pub(super) fn get(&self, name: &str) -> Option<u32> {
        self.indices.get(name).copied()
    }

    /// The index of what `value` names.
    pub(super) fn find(&self, value: &Value<'_>) -> Result<u32> {
        let name: &str = value.to()?;
        self.get(name).ok_or_else(|| {
            let nearest = suggest::nearest(name, self.indices.keys().copied());
            let advice = nearest.map(|nearest| format!("; did you mean `{nearest}`?"));
            let (noun, advice) = (self.noun, advice.unwrap_or_default());
            value.refuse(format_args!("no {noun} has that name{advice}"))
        })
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

    pub(super) fn labels(&self) -> &[Label<'a>] {
        &self.labels
    }
}

/// `"#rrggbb"`.
fn colour(value: &Value<'_>) -> Result<[u8; 3]> {
    let digits = value
        .to::<&str>()
        .ok()
        .and_then(|text| text.strip_prefix('#'));
    let digits = digits.filter(|hex| hex.len() == 6 && hex.bytes().all(|c| c.is_ascii_hexdigit()));
    let packed = digits.and_then(|hex| u32::from_str_radix(hex, 16).ok());
    let wrong = || value.expected("red, green and blue in hexadecimal, such as \"#e0452f\"");
    let [_, colour @ ..] = packed.ok_or_else(wrong)?.to_be_bytes();
    Ok(colour)
}
