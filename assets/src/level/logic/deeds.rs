//! The `do` of a trigger.

use truestep_game::logic::Deed;

use super::{Reader, Statement};
use crate::error::Result;
use crate::level::names::Names;
use crate::level::{action, rules};
use crate::source::{Most, Table};
use crate::suggest;

const DEEDS: Most = Most::new(
    "a trigger",
    4096,
    "actions, with each `fire` and all that it fires",
);
/// How deep a trigger may fire.
const MAX_CHAIN: usize = 32;

/// Seconds for which a message stays up, unless it says.
const MESSAGE_SECONDS: u32 = 4;

const OWN_TYPES: [&str; 8] = [
    "let", "fire", "spawn", "message", "win", "lose", "return", "wreck",
];

/// They last for some time, and a trigger's action for one step.
const TIMED_TYPES: [&str; 2] = ["wave", "walk"];
const TIMED_KEYS: [&str; 3] = ["time", "duration", "every"];
const TAKES_ONE_STEP: &str =
    "a trigger's action takes one step; see `while`, `every` and `after` of the trigger";

/// The triggers whose statements are being gathered, each fired by the one before.
pub(super) struct Firing<'s, 'a> {
    names: &'s Names<'a>,
    chain: Vec<u32>,
    /// The actions that have been read. A `fire` may make no statement, and still take time.
    deeds: usize,
}

impl<'s, 'a> Firing<'s, 'a> {
    pub fn new(names: &'s Names<'a>, first: u32) -> Self {
        Self {
            names,
            chain: vec![first],
            deeds: 0,
        }
    }
}

impl<'a> Reader<'_, 'a> {
    pub(super) fn statements(
        &mut self,
        trigger: &Table<'a>,
        firing: &mut Firing<'_, 'a>,
    ) -> Result<Vec<Statement<'a>>> {
        let (list, mut statements) = (trigger.require("do")?, Vec::new());
        let not_a_list = || list.expected("a list of actions, such as [{ type = \"win\" }]");
        list.items().ok_or_else(not_a_list)?;
        for table in list.tables(DEEDS)? {
            firing.deeds += 1;
            table.check(DEEDS, firing.deeds)?;
            let own = self.deed(&table.without(&["if"]), firing)?;
            statements.extend(self.guarded(&table, own)?);
            table.check(DEEDS, statements.len())?;
        }
        Ok(statements)
    }

    /// Puts statements under a table's `if`.
    fn guarded(
        &mut self,
        table: &Table<'a>,
        mut statements: Vec<Statement<'a>>,
    ) -> Result<Vec<Statement<'a>>> {
        let condition = self.formula_at(table, "if")?;
        if !condition.is_empty() {
            if !matches!(&statements[..], [only] if only.condition.is_empty()) {
                statements.insert(
                    0,
                    Statement::new(table, Deed::Block(statements.len() as u32), Vec::new()),
                );
            }
            statements[0].condition = condition;
        }
        Ok(statements)
    }

    fn deed(
        &mut self,
        table: &Table<'a>,
        firing: &mut Firing<'_, 'a>,
    ) -> Result<Vec<Statement<'a>>> {
        let types: Vec<_> = OWN_TYPES
            .into_iter()
            .chain(action::types())
            .map(|word| (word, word))
            .collect();
        let plain = |deed| {
            table
                .allow(&["type"])
                .map(|()| vec![Statement::new(table, deed, Vec::new())])
        };
        match table.kind(&types)? {
            "let" => self.assignments(table),
            "fire" => self.fire(table, firing),
            "spawn" => self.spawn(table),
            "message" => self.message(table),
            "win" => plain(Deed::Win),
            "lose" => plain(Deed::Lose),
            "return" => {
                rules::need_player(table, "`return`", self.scene).and_then(|()| plain(Deed::Return))
            }
            "wreck" if self.scene.vehicles.is_empty() => {
                Err(table.error("`wreck` needs a [[vehicle]], and the level has none"))
            }
            "wreck" => plain(Deed::Wreck),
            kind if TIMED_TYPES.contains(&kind) => Err(table
                .require("type")?
                .refuse("it lasts for some time, so only an [[action]] can do it")),
            kind => {
                table.forbid(&TIMED_KEYS, TAKES_ONE_STEP)?;
                self.action(kind, table)
            }
        }
    }

    fn assignments(&mut self, table: &Table<'a>) -> Result<Vec<Statement<'a>>> {
        let mut statements = Vec::new();
        for (name, value) in table
            .in_file_order()
            .into_iter()
            .filter(|&(name, _)| name != "type")
        {
            let names = &self.logic.variable_names;
            let Some(index) = names.iter().position(|&own| own == name) else {
                let (hint, name) = (
                    suggest::hint(name, names.iter().copied()),
                    name.escape_debug(),
                );
                return Err(value.error(format_args!("[variables] has no `{name}`{hint}")));
            };
            statements.push(Statement::new(
                table,
                Deed::Set(index as u8),
                self.formula(&value)?,
            ));
        }
        match statements.is_empty() {
            true => Err(table
                .error("`let` needs a variable and its formula, such as score = \"score + 1\"")),
            false => Ok(statements),
        }
    }

    /// The other's statements are copied in, so nothing calls anything in play.
    fn fire(
        &mut self,
        table: &Table<'a>,
        firing: &mut Firing<'_, 'a>,
    ) -> Result<Vec<Statement<'a>>> {
        table.allow(&["type", "trigger"])?;
        let name = table.require("trigger")?;
        let (names, index) = (firing.names, firing.names.find(&name)?);
        if let Some(start) = firing.chain.iter().position(|&own| own == index) {
            let round: Vec<_> = firing.chain[start..]
                .iter()
                .chain([&index])
                .map(|&own| names.name(own))
                .collect();
            return Err(name.refuse(format_args!(
                "these would fire each other without end: {}",
                round.join(", then ")
            )));
        }
        if firing.chain.len() == MAX_CHAIN {
            return Err(name.refuse(format_args!(
                "triggers may fire each other up to {MAX_CHAIN} deep"
            )));
        }
        let other = names.table(index);
        if let Some(key) = ["once", "after"].into_iter().find(|key| other.has(key)) {
            return Err(name.refuse(format_args!(
                "a trigger with `{key}` cannot be fired; let it watch a variable"
            )));
        }
        firing.chain.push(index);
        let statements = self.statements(&other, firing)?;
        firing.chain.pop();
        self.guarded(&other, statements)
    }

    fn message(&mut self, table: &Table<'a>) -> Result<Vec<Statement<'a>>> {
        table.allow(&["type", "text", "seconds"])?;
        let index = self.logic.show.add_message(&table.require("text")?)?;
        let steps = table.map("seconds", |value| self.scene.duration(value))?;
        let steps = steps.unwrap_or(MESSAGE_SECONDS * self.scene.world.rate);
        Ok(vec![Statement::new(
            table,
            Deed::Message { index, steps },
            Vec::new(),
        )])
    }
}
