//! `[variables]`, `[[spawner]]`, `[[checkpoint]]`, `[[trigger]]`, and what the player is shown.

mod computed;
mod deeds;
mod places;
mod players;
mod settling;
mod show;
mod trigger;
mod words;

use std::collections::BTreeMap;
use std::rc::Rc;

use truestep::{Pose, Real};
use truestep_game::logic::{
    self as baked, Cause, Checkpoint, Deed, LogicDef, MAX_VARIABLES, Op, Players, Spawner,
    TriggerDef,
};
use truestep_game::{Action, Schedule};

use super::{Scene, Timeline};
use crate::error::Result;
use crate::formula;
use crate::source::{Log, MAX_NAME_LENGTH, Table};
use show::Show;

#[derive(Default)]
pub(super) struct Logic<'a> {
    seed: u64,
    players: Players,
    /// Those with names come first.
    variables: Vec<Real>,
    variable_names: Vec<&'a str>,
    groups: Vec<Rc<[u8]>>,
    group_indices: BTreeMap<Rc<[u8]>, u16>,
    spawners: Vec<Spawner>,
    start: Pose,
    checkpoints: Vec<Checkpoint>,
    goal_condition: Vec<Op>,
    triggers: Vec<Trigger<'a>>,
    show: Show<'a>,
}

struct Trigger<'a> {
    table: Table<'a>,
    cause: Cause,
    watch: Vec<Op>,
    condition: Vec<Op>,
    once: bool,
    statements: Vec<Statement<'a>>,
}

struct Statement<'a> {
    table: Table<'a>,
    condition: Vec<Op>,
    arguments: Vec<Op>,
    deed: Deed,
}

/// A scene, and as much of its logic as has been read.
struct Reader<'s, 'a> {
    scene: &'s mut Scene<'a>,
    logic: Logic<'a>,
    /// Whether formulas may use what only a trigger knows.
    is_in_trigger: bool,
    log: &'a Log<'a>,
    /// Those of [the value](crate::source::Value::times) whose names are being looked up.
    times: u32,
}

impl<'a> Statement<'a> {
    fn new(table: &Table<'a>, deed: Deed, arguments: Vec<Op>) -> Self {
        Self {
            table: *table,
            condition: Vec::new(),
            arguments,
            deed,
        }
    }
}

impl<'a> Logic<'a> {
    /// Spawners take the last slots, so all else that names a body is read first.
    pub(super) fn read(root: &Table<'a>, scene: &mut Scene<'a>) -> Result<Self> {
        let mut reader = Reader {
            scene,
            logic: Self::default(),
            is_in_trigger: false,
            log: root.log(),
            times: 1,
        };
        if let Some(table) = root.get::<Table<'_>>("rules")? {
            table.set("seed", &mut reader.logic.seed)?;
        }
        reader.read_variables(root)?;
        reader.read_players(root)?;
        reader.read_spawners(root)?;
        reader.read_checkpoints(root)?;
        reader.read_show(root)?;
        reader.read_triggers(root)?;
        settling::check(&reader.logic)?;
        Ok(reader.logic)
    }

    /// The actions of triggers that the baker knows in full, to try out.
    pub(super) fn actions(&self) -> Timeline<'a> {
        let mut timeline = Timeline::default();
        for statement in self.triggers.iter().flat_map(|trigger| &trigger.statements) {
            let action = match (statement.deed, &statement.arguments[..]) {
                (Deed::Act(action), _) => action,
                (Deed::Change(change), &[Op::Body(slot)]) => Action::Body(slot, change),
                _ => continue,
            };
            timeline.add(&statement.table, Schedule::once(0), vec![action]);
        }
        timeline
    }

    /// Lends it to `write`.
    pub(super) fn with_def<T>(&self, write: impl FnOnce(LogicDef<'_>) -> T) -> T {
        let statements: Vec<Vec<_>> = (self.triggers.iter())
            .map(|trigger| trigger.statements.iter().map(statement_def).collect())
            .collect();
        let triggers = self
            .triggers
            .iter()
            .zip(&statements)
            .map(|(trigger, statements)| {
                let mut def = TriggerDef::new(trigger.cause, statements);
                (def.watch, def.condition, def.once) =
                    (&trigger.watch, &trigger.condition, trigger.once);
                def
            });
        let triggers: Vec<_> = triggers.collect();
        let groups: Vec<_> = self.groups.iter().map(|bits| &**bits).collect();
        let readouts = self.show.readout_defs();

        let mut def = LogicDef::default();
        (def.seed, def.variables, def.groups) = (self.seed, &self.variables, &groups);
        (def.spawners, def.triggers, def.players) = (&self.spawners, &triggers, self.players);
        (def.start, def.checkpoints, def.goal_condition) =
            (self.start, &self.checkpoints, &self.goal_condition);
        (def.show.messages, def.show.variable_names) = (&self.show.messages, &self.variable_names);
        (def.show.readouts, def.show.controls, def.show.camera) =
            (&readouts, self.show.controls, &self.show.camera);
        write(def)
    }

    /// The index of the spawner in a slot.
    fn spawner(&self, slot: u32) -> Option<usize> {
        (self.spawners.binary_search_by_key(&slot, |own| own.slot)).ok()
    }

    /// Returns its index.
    fn add_variable(&mut self, value: Real, table: &Table<'_>) -> Result<u8> {
        if self.variables.len() == MAX_VARIABLES {
            return Err(table.error(format_args!(
                "a level may have up to {MAX_VARIABLES} variables, and each `after` takes three"
            )));
        }
        self.variables.push(value);
        Ok(self.variables.len() as u8 - 1)
    }
}

fn statement_def<'s>(statement: &'s Statement<'_>) -> baked::Statement<'s> {
    let mut def = baked::Statement::new(statement.deed);
    (def.condition, def.arguments) = (&statement.condition, &statement.arguments);
    def
}

impl<'a> Reader<'_, 'a> {
    fn read_variables(&mut self, root: &Table<'a>) -> Result<()> {
        let [definitions, variables] = [root.get::<Table<'a>>("define")?, root.get("variables")?];
        for (name, value) in definitions
            .iter()
            .chain(&variables)
            .flat_map(Table::in_file_order)
        {
            if !formula::is_word(name) {
                return Err(value.error(
                    "a name in a formula is letters, digits and `_`, and starts with no digit",
                ));
            }
            if name.chars().count() > MAX_NAME_LENGTH {
                return Err(value.error(format_args!(
                    "a name may have up to {MAX_NAME_LENGTH} characters"
                )));
            }
            if words::is_reserved(name) {
                return Err(value.error(format_args!(
                    "`{name}` has a meaning already: choose another name"
                )));
            }
        }
        for (name, value) in variables.iter().flat_map(Table::in_file_order) {
            if definitions.is_some_and(|definitions| definitions.has(name)) {
                return Err(value.error(format_args!("`{name}` is in [define] too")));
            }
            if self.scene.slots.get(name).is_some() {
                root.log().note(
                    value
                        .error(format_args!(
                            "`{name}` is this variable; the body is '{name}', in single quotes"
                        ))
                        .to_string(),
                );
            }
            self.logic
                .add_variable(value.constant()?, &root.require("variables")?.to()?)?;
            self.logic.variable_names.push(name);
        }
        Ok(())
    }
}
