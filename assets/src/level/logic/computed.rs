//! A trigger's actions on the world, in which a body or a number may be a formula that is worked out in play.

use truestep::{Real, Vec3};
use truestep_game::logic::{Deed, Op, Sense};
use truestep_game::{Action, BodyChange, JointChange};

use super::{Reader, Statement};
use crate::error::Result;
use crate::formula;
use crate::level::{action, joint};
use crate::source::{Table, Value};

const POSE_KEYS: [&str; 2] = ["position", "rotation"];
const MOTION_KEYS: [&str; 2] = ["velocity", "spin"];
const PUSH_KEYS: [&str; 4] = ["force", "impulse", "torque", "angular_impulse"];

/// With a body and a position, more would not fit a formula's stack.
const MAX_TURNS: usize = 3;

/// A deed and its arguments.
type Step = (Deed, Vec<Op>);

impl<'a> Reader<'_, 'a> {
    pub(super) fn action(&mut self, kind: &str, table: &Table<'a>) -> Result<Vec<Statement<'a>>> {
        let steps = match kind {
            _ if !table.is_live() => known(action::at_once(self.scene, table)?),
            "push" | "move" | "set" | "remove" if table.has("body") => self.on_body(kind, table)?,
            "set_joint" => self.motors(table)?,
            "blast" => self.blast(table)?,
            "gravity" => {
                table.allow(&["type", "gravity"])?;
                vec![(Deed::Gravity, self.vector(&table.require("gravity")?)?)]
            }
            // Its reader says which formula it cannot work out.
            _ => known(action::at_once(self.scene, table)?),
        };
        statements(table, steps)
    }

    pub(super) fn spawn(&mut self, table: &Table<'a>) -> Result<Vec<Statement<'a>>> {
        table.allow(&[&["type", "spawner"], &POSE_KEYS[..], &MOTION_KEYS].concat())?;
        let name = table.require("spawner")?;
        let slot = self.scene.slots.get(name.to()?);
        let index = slot.and_then(|slot| self.logic.spawner(slot));
        let index = index.ok_or_else(|| name.refuse("no [[spawner]] has that name"))?;
        let (new, mut steps) = (
            [Op::Sense(Sense::New)],
            vec![(Deed::Spawn(index as u16), Vec::new())],
        );
        steps.extend(self.place(table, &new, false)?);
        steps.extend(self.vectors(table, &new, &MOTION_KEYS)?);
        statements(table, steps)
    }

    fn on_body(&mut self, kind: &str, table: &Table<'a>) -> Result<Vec<Step>> {
        let name = table.require("body")?;
        let slot = (!name.is_live())
            .then(|| self.scene.slots.find(&name))
            .transpose()?;
        let body = slot.map_or_else(|| self.formula(&name), |slot| Ok(vec![Op::Body(slot)]))?;
        let allow = |keys: &[&str]| table.allow(&[&["type", "body"], keys].concat());
        match kind {
            "push" => allow(&[&PUSH_KEYS[..], &["point"]].concat())
                .and_then(|()| self.vectors(table, &body, &PUSH_KEYS)),
            "move" => allow(&POSE_KEYS).and_then(|()| self.place(table, &body, true)),
            "remove" => allow(&[]).map(|()| vec![(Deed::Change(BodyChange::Remove), body.clone())]),
            _ => {
                let rest = table.without(&["if", "position", "rotation", "velocity", "spin"]);
                let changes = action::settings(self.scene, &rest, slot)?.into_iter();
                let changes = changes
                    .map(|change| (Deed::Change(change), body.clone()))
                    .collect();
                Ok([
                    self.place(table, &body, false)?,
                    changes,
                    self.vectors(table, &body, &MOTION_KEYS)?,
                ]
                .concat())
            }
        }
    }

    fn vectors(&mut self, table: &Table<'a>, body: &[Op], keys: &[&str]) -> Result<Vec<Step>> {
        let (point, zero) = (table.get("point")?, Vec3::ZERO);
        let mut steps = Vec::new();
        for (key, value) in keys
            .iter()
            .filter_map(|&key| Some((key, table.value(key)?)))
        {
            let change = match key {
                "force" => BodyChange::Force(zero, point),
                "impulse" => BodyChange::Impulse(zero, point),
                "torque" => BodyChange::Torque(zero),
                "angular_impulse" => BodyChange::AngularImpulse(zero),
                "velocity" => BodyChange::Velocity(zero),
                _ => BodyChange::Spin(zero),
            };
            steps.push((Deed::Vary(change), [body, &self.vector(&value)?].concat()));
        }
        Ok(steps)
    }

    /// No step, if the table has neither `position` nor `rotation`.
    fn place(&mut self, table: &Table<'a>, body: &[Op], glides: bool) -> Result<Vec<Step>> {
        refuse_on_terrain(table)?;
        let (mut arguments, moves) = (body.to_vec(), table.has("position"));
        arguments.extend(
            table
                .map("position", |position| self.vector(position))?
                .into_iter()
                .flatten(),
        );
        let turns = table
            .value("rotation")
            .map_or(Vec::new(), |value| value.items().unwrap_or(vec![value]));
        if let Some(extra) = turns.get(MAX_TURNS) {
            return Err(extra.error(format_args!(
                "a rotation that is worked out in play has up to {MAX_TURNS} turns"
            )));
        }
        for turn in &turns {
            let turn: Table<'_> = turn.to()?;
            turn.allow(&["axis", "degrees"])?;
            arguments.extend(self.vector(&turn.require("axis")?)?);
            arguments.extend(self.formula(&turn.require("degrees")?)?);
        }
        let deed = Deed::Place {
            moves,
            turns: turns.len() as u8,
            glides,
        };
        Ok(Vec::from_iter(
            (moves || !turns.is_empty()).then_some((deed, arguments)),
        ))
    }

    /// The target and the speed of a motor may be formulas.
    fn motors(&mut self, table: &Table<'a>) -> Result<Vec<Step>> {
        const LIVE_KEYS: [&str; 3] = ["target", "target_degrees", "speed"];

        let mut steps = Vec::new();
        for action in action::at_once(self.scene, &table.with_live_as_zero(&LIVE_KEYS))? {
            let Action::Joint(index, JointChange::Motor(axis, Some(motor))) = action else {
                steps.push((Deed::Act(action), Vec::new()));
                continue;
            };
            let own = joint::motor_table(table, axis)?;
            let mut read = |value: Option<Value<'_>>| {
                value.map_or(Ok(vec![Op::Number(Real::ZERO)]), |value| {
                    self.formula(&value)
                })
            };
            let target = read(own.value("target").or(own.value("target_degrees")))?;
            steps.push((
                Deed::Motor(index, axis, motor),
                [target, read(own.value("speed"))?].concat(),
            ));
        }
        Ok(steps)
    }

    fn blast(&mut self, table: &Table<'a>) -> Result<Vec<Step>> {
        refuse_on_terrain(table)?;
        let [Action::Blast(blast)] =
            action::at_once(self.scene, &table.without(&["if", "position"]))?[..]
        else {
            unreachable!("a blast is one action");
        };
        blast
            .validate()
            .map_err(|error| crate::level::field::blame(error, table))?;
        Ok(vec![(
            Deed::Blast(blast),
            self.vector(&table.require("position")?)?,
        )])
    }
}

fn refuse_on_terrain(table: &Table<'_>) -> Result<()> {
    table.forbid(
        &["on_terrain"],
        "this action is worked out in play, so give the height itself",
    )
}

fn known(actions: Vec<Action>) -> Vec<Step> {
    actions
        .into_iter()
        .map(|action| (Deed::Act(action), Vec::new()))
        .collect()
}

fn statements<'a>(table: &Table<'a>, steps: Vec<Step>) -> Result<Vec<Statement<'a>>> {
    if steps.is_empty() {
        return Err(table.error(action::DOES_NOTHING));
    }
    let statement = |(deed, arguments): Step| {
        formula::check_depth(&arguments).map_err(|cause| table.error(cause))?;
        Ok(Statement::new(table, deed, arguments))
    };
    steps.into_iter().map(statement).collect()
}
