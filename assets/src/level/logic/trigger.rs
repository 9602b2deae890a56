//! `[[trigger]]`: what sets one off.

use truestep::Real;
use truestep_game::logic::{Cause, Deed, Op, Operator, Sense};

use super::deeds::Firing;
use super::{Reader, Statement, Trigger};
use crate::error::Result;
use crate::level::names::Names;
use crate::level::{common, most};
use crate::source::{Table, Value};

/// A trigger has one of these. `at` and `every` go together.
const CAUSES: [&str; 7] = [
    "when", "while", "at", "every", "enters", "leaves", "touches",
];

impl<'a> Reader<'_, 'a> {
    pub(super) fn read_triggers(&mut self, root: &Table<'a>) -> Result<()> {
        self.is_in_trigger = true;
        let tables = root.tables("trigger", most::TRIGGERS)?;
        let (mut names, mut room) = (Names::new("trigger", most::TRIGGERS), most::DEEDS);
        for table in &tables {
            table.allow(&[&CAUSES[..], &["name", "if", "once", "after", "do"]].concat())?;
            names.add(table, 1)?;
        }
        for (table, index) in tables.iter().zip(0..) {
            let statements = self.statements(table, &mut Firing::new(&names, index))?;
            let condition = self.formula_at(table, "if")?;
            let Some((cause, watch)) = self.cause(table)? else {
                check_causeless(table)?;
                continue;
            };
            table.check(room, statements.len())?;
            room = room.beside(statements.len());
            let is_party =
                |op: &Op| matches!(op, Op::Sense(Sense::It | Sense::Other | Sense::Impact));
            let has_parties = statements
                .iter()
                .flat_map(|own| [&own.condition, &own.arguments])
                .chain([&condition, &watch])
                .flatten()
                .any(is_party);
            if matches!(cause, Cause::When | Cause::While | Cause::Clock { .. }) && has_parties {
                return Err(table.error("only `enters`, `leaves` and `touches` give a trigger an `it`, an `other` and an `impact`"));
            }
            let once = table.get("once")?.unwrap_or(false);
            let mut trigger = Trigger {
                table: *table,
                cause,
                watch,
                condition,
                once,
                statements,
            };
            let later = table.map("after", |delay| self.put_off(&mut trigger, delay))?;
            self.logic
                .triggers
                .extend([trigger].into_iter().chain(later));
            table.check(most::TRIGGERS, self.logic.triggers.len())?;
        }
        Ok(())
    }

    /// With the formula that it watches.
    fn cause(&mut self, table: &Table<'a>) -> Result<Option<(Cause, Vec<Op>)>> {
        let is_own = |key: &&str| table.has(key) && !(*key == "every" && table.has("at"));
        let mut keys = CAUSES.into_iter().filter(is_own);
        let Some(key) = keys.next() else {
            return Ok(None);
        };
        if let Some(second) = keys.next() {
            return Err(table.require(second)?.error(format_args!(
                "a trigger has one cause, and this has `{key}` already; `if` adds a condition"
            )));
        }
        let value = table.require(key)?;
        let cause = match key {
            "when" => return Ok(Some((Cause::When, self.formula(&value)?))),
            "while" => return Ok(Some((Cause::While, self.formula(&value)?))),
            "enters" => Cause::Enters(self.visit(&value)?),
            "leaves" => Cause::Leaves(self.visit(&value)?),
            "touches" => Cause::Touches(self.touch(&value)?),
            _ => Cause::Clock {
                start: common::steps(&value, Real::ZERO, self.scene.world.rate)?.max(1),
                period: table
                    .map("every", |value| self.scene.duration(value))?
                    .unwrap_or(0),
            },
        };
        Ok(Some((cause, Vec::new())))
    }

    fn two_groups(&mut self, value: &Value<'_>) -> Result<([u16; 2], [Vec<u32>; 2])> {
        let [first, second] = value.items().unwrap_or_default()[..] else {
            return Err(value.expected("a list of two names"));
        };
        self.times = value.times();
        let mut read = |item: Value<'_>| {
            let members = self
                .members(item.to()?)
                .map_err(|cause| item.refuse(cause))?;
            Ok((
                self.group(&members).map_err(|cause| item.refuse(cause))?,
                members,
            ))
        };
        let [first, second]: [Result<_>; 2] = [read(first), read(second)];
        let (first, second) = (first?, second?);
        Ok(([first.0, second.0], [first.1, second.1]))
    }

    fn visit(&mut self, value: &Value<'_>) -> Result<[u16; 2]> {
        let (groups, [_, zones]) = self.two_groups(value)?;
        match zones
            .iter()
            .all(|&slot| self.body_mut(slot).is_some_and(|zone| zone.sensor))
        {
            true => Ok(groups),
            false => Err(value.refuse("the second is the zone, which needs `sensor = true`")),
        }
    }

    /// Makes one side report its contacts.
    fn touch(&mut self, value: &Value<'_>) -> Result<[u16; 2]> {
        let (groups, sides) = self.two_groups(value)?;
        if sides
            .iter()
            .flatten()
            .any(|&slot| self.body_mut(slot).is_some_and(|body| body.sensor))
        {
            return Err(value.refuse("nothing touches a sensor: use `enters`"));
        }
        if sides
            .iter()
            .flatten()
            .any(|&slot| self.scene.is_character(slot))
        {
            return Err(value.refuse("a character keeps a gap around itself, and touches nothing: use `enters`, or `distance`"));
        }
        let mut is_dynamic = |&slot: &u32| {
            self.body_mut(slot)
                .is_none_or(|body| body.kind == truestep::BodyKind::Dynamic)
        };
        if !sides.iter().flatten().any(&mut is_dynamic) {
            value.log().note(
                value
                    .error(
                        "neither is dynamic, so they will not touch unless an action makes one so",
                    )
                    .to_string(),
            );
        }
        // Plain terrain has no room for the setting, and a vehicle no key.
        let ground = self.scene.terrain.as_ref().map(|_| 0);
        let mut can_report = |side: &&Vec<u32>| {
            side.iter()
                .all(|&slot| Some(slot) != ground && self.body_mut(slot).is_some())
        };
        let side = sides
            .iter()
            .filter(|side| can_report(side))
            .min_by_key(|side| side.len());
        let side =
            side.ok_or_else(|| value.refuse("one of the two must hold no vehicle and no terrain"))?;
        for &slot in side {
            self.body_mut(slot)
                .into_iter()
                .for_each(|body| body.report_contacts = true);
        }
        Ok(groups)
    }

    /// `None` for a vehicle.
    fn body_mut(&mut self, slot: u32) -> Option<&mut truestep::BodyDef> {
        match self.logic.spawner(slot) {
            Some(index) => Some(&mut self.logic.spawners[index].body),
            None => self.scene.bodies.get_mut(slot as usize),
        }
    }

    /// Leaves `trigger` only to set a timer and to note its bodies. Returns the one that does the rest when that runs out.
    fn put_off(&mut self, trigger: &mut Trigger<'a>, delay: &Value<'_>) -> Result<Trigger<'a>> {
        let (table, rate) = (trigger.table, i64::from(self.scene.world.rate));
        // Half a step short, so that rounding never makes it a step late.
        let delay = (Real::from_num(self.scene.duration(delay)?) - Real::ONE / 2) / rate;
        let mut variable = || self.logic.add_variable(Real::ZERO, &table);
        let [due, it, other] = [variable()?, variable()?, variable()?];
        let set = |variable, formula: &[Op]| {
            Statement::new(&table, Deed::Set(variable), formula.to_vec())
        };
        let (time, zero) = (Op::Sense(Sense::Time), Op::Number(Real::ZERO));

        let mut statements = vec![set(due, &[zero])];
        statements.append(&mut trigger.statements);
        for op in statements
            .iter_mut()
            .flat_map(|own| own.condition.iter_mut().chain(&mut own.arguments))
        {
            match op {
                Op::Sense(Sense::It) => *op = Op::Variable(it),
                Op::Sense(Sense::Other) => *op = Op::Variable(other),
                _ => {}
            }
        }
        let mut unless_waiting = Statement::new(&table, Deed::Block(3), Vec::new());
        unless_waiting.condition = vec![Op::Variable(due), Op::Apply(Operator::Not)];
        trigger.statements = vec![
            unless_waiting,
            set(due, &[time, Op::Number(delay), Op::Apply(Operator::Add)]),
            set(it, &[Op::Sense(Sense::It)]),
            set(other, &[Op::Sense(Sense::Other)]),
        ];
        Ok(Trigger {
            table,
            cause: Cause::While,
            watch: vec![Op::Variable(due)],
            condition: vec![time, Op::Variable(due), Op::Apply(Operator::AtLeast)],
            once: false,
            statements,
        })
    }
}

/// Only a `fire` can set it off.
fn check_causeless(table: &Table<'_>) -> Result<()> {
    if !table.has("name") {
        return Err(table.error(format_args!(
            "a trigger needs a cause, which is one of {}, or else a `name` to be fired by",
            CAUSES.join(", ")
        )));
    }
    table.forbid(
        &["once", "after"],
        "it goes with a cause, and this trigger has none",
    )
}
