//! The words by which a formula refers to the game, and the patterns that name groups of bodies.

use std::rc::Rc;

use truestep_game::logic::{Gauge, Op, Sense};

use super::Reader;
use crate::error::Result;
use crate::formula::Words;
use crate::level::most;
use crate::source::{Table, Value};
use crate::{Outcome, work};

type OfGroup = fn(u16) -> Op;

/// Functions whose first argument is a pattern.
const OF_GROUPS: [(&str, OfGroup); 5] = [
    ("is", Op::Is),
    ("count", Op::Count),
    ("inside", Op::Inside),
    ("fastest", Op::Fastest),
    ("nearest", Op::Nearest),
];

/// The keys of a `let` that are not variables, and the words of the language.
const KEYWORDS: [&str; 9] = [
    "type", "if", "repeat", "template", "and", "or", "not", "true", "false",
];

pub(super) fn is_reserved(word: &str) -> bool {
    KEYWORDS.contains(&word) || lookup(Sense::ALL, word).is_some()
}

fn lookup<T: Copy>(all: &[(&str, T)], word: &str) -> Option<T> {
    all.iter()
        .find(|(own, _)| *own == word)
        .map(|&(_, meaning)| meaning)
}

/// A `*` stands for any text.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name
        .strip_prefix(start)
        .and_then(|name| name.strip_suffix(end));
    let after = |text: &'_ str, piece: &str| text.find(piece).map(|at| at + piece.len());
    inner.is_some_and(|inner| {
        middle
            .split('*')
            .try_fold(0, |at, piece| Some(at + after(&inner[at..], piece)?))
            .is_some()
    })
}

impl Reader<'_, '_> {
    pub(super) fn formula(&mut self, value: &Value<'_>) -> Result<Vec<Op>> {
        self.times = value.times();
        let ops = value.formula(self)?;
        (self.log.store(size_of_val(&ops[..]))).map_err(|cause| value.error(cause))?;
        Ok(ops)
    }

    /// An empty one if the table lacks the key.
    pub(super) fn formula_at(&mut self, table: &Table<'_>, key: &str) -> Result<Vec<Op>> {
        Ok(table
            .map(key, |value| self.formula(value))?
            .unwrap_or_default())
    }

    /// Those of a list of three, one after another.
    pub(super) fn vector(&mut self, value: &Value<'_>) -> Result<Vec<Op>> {
        let [x, y, z] = value.items().unwrap_or_default()[..] else {
            return Err(value.expected("a list of 3 numbers or formulas"));
        };
        Ok([self.formula(&x)?, self.formula(&y)?, self.formula(&z)?].concat())
    }

    /// The slots of a name, or of patterns with `|` between them.
    pub(super) fn members(&self, patterns: &str) -> Outcome<Vec<u32>> {
        let slots = &self.scene.slots;
        if let Some(slot) = slots.get(patterns) {
            return Ok(vec![slot]);
        }
        let mut members = Vec::new();
        for pattern in patterns.split('|').map(str::trim) {
            let before = members.len();
            self.log
                .spend(work::of(slots.len(), work::NAME), self.times)?;
            members.extend(slots.those(|name| matches(pattern, name)));
            if members.len() == before {
                return Err(slots.missing(pattern));
            }
            // Patterns may overlap any number of times.
            if members.len() > 2 * slots.len() {
                members.sort_unstable();
                members.dedup();
            }
        }
        Ok(members)
    }

    /// Its index. Equal groups share one.
    pub(super) fn group(&mut self, members: &[u32]) -> Outcome<u16> {
        let mut bits = vec![
            0;
            members
                .iter()
                .max()
                .map_or(0, |last| *last as usize / 8 + 1)
        ];
        members
            .iter()
            .for_each(|slot| bits[*slot as usize / 8] |= 1 << (slot % 8));
        if let Some(&index) = self.logic.group_indices.get(&bits[..]) {
            return Ok(index);
        }
        let (bits, next) = (Rc::<[u8]>::from(bits), self.logic.groups.len());
        most::GROUPS.check(next + 1)?;
        self.log.store(bits.len())?;
        self.logic.groups.push(bits.clone());
        self.logic.group_indices.insert(bits, next as u16);
        Ok(next as u16)
    }

    fn need_trigger(&self, word: &str) -> Outcome<()> {
        match self.is_in_trigger {
            true => Ok(()),
            false => Err(format!(
                "only a trigger knows `{word}`: let one keep it in a variable"
            )),
        }
    }
}

impl Words for Reader<'_, '_> {
    fn word(&mut self, word: &str) -> Outcome<Option<Op>> {
        if let Some(index) = self
            .logic
            .variable_names
            .iter()
            .position(|&name| name == word)
        {
            return Ok(Some(Op::Variable(index as u8)));
        }
        match lookup(Sense::ALL, word) {
            Some(Sense::Player) if !self.scene.has_player() => Err(
                "`player` needs a [[vehicle]] or a [[character]], and the level has none".into(),
            ),
            Some(sense) if sense.needs_trigger() => {
                self.need_trigger(word).map(|()| Some(Op::Sense(sense)))
            }
            None if self.scene.slots.get(word).is_some()
                && !self.scene.slots.table(0).defines(word) =>
            {
                Err(format!("a body's name goes in single quotes: '{word}'"))
            }
            sense => Ok(sense.map(Op::Sense)),
        }
    }

    fn known(&self) -> Vec<&str> {
        let senses = Sense::ALL.iter().map(|&(word, _)| word);
        let functions = Gauge::ALL
            .iter()
            .map(|&(word, _)| word)
            .chain(OF_GROUPS.map(|(word, _)| word));
        let own = self.logic.variable_names.iter().copied();
        own.chain(senses)
            .chain(functions)
            .chain(["random", "distance", "travel", "stress"])
            .collect()
    }

    fn name(&mut self, name: &str) -> Outcome<Op> {
        self.scene.slots.index_of(name).map(Op::Body)
    }

    fn function(&mut self, function: &str, name: Option<&str>) -> Outcome<Option<(Op, bool)>> {
        let name = name.ok_or_else(|| format!("`{function}` takes a name in single quotes first"));
        if let Some(op) = lookup(&OF_GROUPS, function) {
            let members = self.members(name?)?;
            return Ok(Some((op(self.group(&members)?), true)));
        }
        Ok(match function {
            "random" => self
                .need_trigger(function)
                .map(|()| Some((Op::Random, false)))?,
            "distance" => Some((Op::Distance, false)),
            "travel" => Some((Op::Travel(self.scene.joint_names.index_of(name?)?), true)),
            "stress" => {
                let (names, name) = (&self.scene.deformables.names, name?);
                let index = names.index_of(name)?;
                if !["truss", "solid"].contains(&names.table(index).key()) {
                    return Err(format!(
                        "only a [[truss]] or a [[solid]] has a stress, and `{name}` is neither"
                    ));
                }
                Some((Op::Stress(index), true))
            }
            _ => lookup(Gauge::ALL, function).map(|gauge| (Op::Gauge(gauge), false)),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::matches;

    #[test]
    fn a_star_stands_for_any_text_and_the_rest_must_be_there_in_order() {
        for (pattern, name) in [
            ("*", "é"),
            ("rock-*", "rock-"),
            ("*-1", "a-1"),
            ("a*b*c*d", "a-bb-c-d"),
        ] {
            assert!(matches(pattern, name), "{pattern} {name}");
        }
        for (pattern, name) in [
            ("rock", "rocks"),
            ("ab*ba", "aba"),
            ("a*b*c*d", "a-c-b-d"),
            ("*-1", "a-11"),
        ] {
            assert!(!matches(pattern, name), "{pattern} {name}");
        }
    }
}
