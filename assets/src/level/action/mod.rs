//! `[[action]]` and `[[pair]]`.

mod bodies;
mod deformables;
mod ground;

use std::collections::BTreeMap;

use truestep::{
    Blast, BodyDef, Emitter, Error, ForceField, JointDef, PairRule, Real, Stride, real,
};
use truestep_game::{Action, BodyChange, DeformableChange, JointChange, Schedule, Timed};

use super::{Scene, body, common, deformable, engine, field, joint, most};
use crate::error::{BakeError, Result};
use crate::source::{Allowed, Table};

const SHARED_KEYS: &[&str] = &["type", "time", "duration", "every"];

type Reader = fn(&mut Script<'_, '_>, &Table<'_>) -> Result<Vec<Action>>;

const TYPES: &[(&str, Reader)] = &[
    ("push", |script, table| match table.has("deformable") {
        true => deformables::push(script, table),
        false => bodies::push(script, table),
    }),
    ("move", bodies::travel),
    ("set", bodies::set),
    ("set_joint", set_joint),
    ("set_field", set_field),
    ("remove", remove),
    ("pair", |script, table| {
        allow(table, PAIR_KEYS)?;
        Ok(vec![pair(script.scene, table)?])
    }),
    ("blast", blast),
    ("gravity", |_, table| {
        allow(table, &["gravity"])?;
        Ok(vec![Action::Gravity(table.require("gravity")?.to()?)])
    }),
    ("walk", walk),
    ("raise", ground::raise),
    ("wave", ground::wave),
    ("cells", ground::cells),
    ("pin", |script, table| {
        deformables::each_node(script, table, DeformableChange::Pin)
    }),
    ("release", |script, table| {
        deformables::each_node(script, table, DeformableChange::Release)
    }),
    ("load", deformables::load),
    ("set_emitter", deformables::set_emitter),
];

pub(super) const DOES_NOTHING: &str = "this action has no key that does anything";

const PAIR_KEYS: &[&str] = &["bodies", "collide"];

/// A level's actions, in order of their start and then of the file.
#[derive(Default)]
pub(super) struct Timeline<'a> {
    pub actions: Vec<Timed>,
    /// The one that each action came from.
    pub tables: Vec<Table<'a>>,
}

/// The scene, and the definitions that the actions so far have changed.
struct Script<'s, 'a> {
    scene: &'s mut Scene<'a>,
    bodies: Changed<BodyDef>,
    joints: Changed<JointDef>,
    fields: Changed<ForceField>,
    /// By their fluid and their number.
    emitters: BTreeMap<[u32; 2], Emitter>,
}

impl<'s, 'a> Script<'s, 'a> {
    fn new(scene: &'s mut Scene<'a>) -> Self {
        Self {
            bodies: Changed(BTreeMap::new()),
            joints: Changed(BTreeMap::new()),
            fields: Changed(BTreeMap::new()),
            emitters: BTreeMap::new(),
            scene,
        }
    }
}

/// Copies of some of a scene's definitions, by index.
struct Changed<T>(BTreeMap<usize, T>);

impl<T: Copy> Changed<T> {
    /// It starts as that one of `originals`.
    fn of(&mut self, index: usize, originals: &[T]) -> &mut T {
        self.0.entry(index).or_insert(originals[index])
    }
}

pub(super) fn types() -> impl Iterator<Item = &'static str> {
    TYPES.iter().map(|&(word, _)| word)
}

/// An action that is on no timeline. What it leaves unsaid is as at step 0.
pub(super) fn at_once(scene: &mut Scene<'_>, table: &Table<'_>) -> Result<Vec<Action>> {
    table.kind(TYPES)?(&mut Script::new(scene), table)
}

/// Likewise what a `set` changes, of a body that may not be known yet.
pub(super) fn settings(
    scene: &mut Scene<'_>,
    table: &Table<'_>,
    slot: Option<u32>,
) -> Result<Vec<BodyChange>> {
    bodies::settings(&mut Script::new(scene), table, slot)
}

impl<'a> Timeline<'a> {
    pub(super) fn read(root: &Table<'a>, scene: &mut Scene<'_>) -> Result<Self> {
        let mut timeline = Self::default();
        for table in root.tables("pair", most::ACTIONS)? {
            table.allow(PAIR_KEYS)?;
            timeline.add(&table, Schedule::once(0), vec![pair(scene, &table)?]);
        }
        let mut entries = Vec::new();
        for table in root.tables("action", most::ACTIONS.beside(timeline.actions.len()))? {
            entries.push((table.kind(TYPES)?, schedule(&table, scene)?, table));
        }
        entries.sort_by_key(|(_, schedule, _)| schedule.start);
        let mut script = Script::new(scene);
        for (read, schedule, table) in entries {
            let actions = read(&mut script, &table)?;
            if actions.is_empty() {
                return Err(table.error(DOES_NOTHING));
            }
            table.check(most::ACTIONS, timeline.actions.len() + actions.len())?;
            timeline.add(&table, schedule, actions);
        }
        Ok(timeline)
    }

    pub(super) fn add(&mut self, table: &Table<'a>, schedule: Schedule, actions: Vec<Action>) {
        let timed = actions
            .into_iter()
            .map(|action| Timed::new(schedule, action));
        self.actions.extend(timed);
        self.tables.resize(self.actions.len(), *table);
    }

    /// Places the engine's refusal of an action at its key.
    pub(super) fn blame(&self, index: usize, error: Error) -> BakeError {
        let table = &self.tables[index];
        match (self.actions[index].action, error) {
            (Action::Joint(..), _) => joint::blame(error, table),
            (Action::Deformable(..), _) => deformable::blame(error, table),
            (Action::Field(..) | Action::Blast(_), _) => field::blame(error, table),
            (Action::Body(_, change), Error::WrongBodyKind) => table.error(match change {
                BodyChange::MoveTo(..) => "only a kinematic body can be moved to a target",
                BodyChange::Velocity(_) | BodyChange::Spin(_) => "a static body never moves",
                _ => "only a dynamic body can be pushed",
            }),
            _ => body::blame(error, table),
        }
    }
}

fn allow(table: &Table<'_>, keys: &[&str]) -> Result<()> {
    table.allow(&[SHARED_KEYS, keys].concat())
}

fn schedule(table: &Table<'_>, scene: &Scene<'_>) -> Result<Schedule> {
    let mut schedule = Schedule::once(0);
    table.set_with("time", &mut schedule.start, |time| {
        common::steps(time, Real::ZERO, scene.world.rate)
    })?;
    table.set_with("duration", &mut schedule.steps, |value| {
        match value.to::<&str>() {
            Ok(_) => value.choice(&[("forever", u32::MAX)]),
            Err(_) => scene.duration(value),
        }
    })?;
    table.set_with("every", &mut schedule.period, |value| {
        match scene.duration(value)? {
            period if period >= schedule.steps => Ok(period),
            _ => Err(value.refuse("it may not be shorter than `duration`")),
        }
    })?;
    Ok(schedule)
}

fn pair(scene: &Scene<'_>, table: &Table<'_>) -> Result<Action> {
    let slots = scene.slots.find_two(&table.require("bodies")?)?;
    let rule = table.map("collide", |value| match value.to() {
        Ok(true) => Ok(PairRule::Always),
        Ok(false) => Ok(PairRule::Never),
        Err(_) => (value.choice(&[("filtered", PairRule::Filtered)]))
            .map_err(|_| value.expected("true, false or \"filtered\"")),
    })?;
    Ok(Action::Pair(slots, rule.unwrap_or(PairRule::Never)))
}

fn set_joint(script: &mut Script<'_, '_>, table: &Table<'_>) -> Result<Vec<Action>> {
    let index = script.scene.joint_names.find(&table.require("joint")?)?;
    let joint = script.joints.of(index as usize, &script.scene.joints);
    allow(
        table,
        &[&["joint"], &joint::changing_keys(joint.kind)[..]].concat(),
    )?;
    let changes = joint::changes(joint, table)?;
    changes
        .iter()
        .for_each(|&change| joint::apply(joint, change));
    Ok(changes
        .into_iter()
        .map(|change| Action::Joint(index, change))
        .collect())
}

fn set_field(script: &mut Script<'_, '_>, table: &Table<'_>) -> Result<Vec<Action>> {
    let index = script.scene.field_names.find(&table.require("field")?)?;
    let field = script.fields.of(index as usize, &script.scene.fields);
    allow(table, &[&["field"], &field::keys(field)[..]].concat())?;
    field::change(field, table, script.scene)?;
    Ok(vec![Action::Field(index, Some(*field))])
}

fn remove(Script { scene, .. }: &mut Script<'_, '_>, table: &Table<'_>) -> Result<Vec<Action>> {
    allow(table, &["body", "joint", "field", "deformable"])?;
    let thing = table.map("deformable", |name| scene.deformables.names.find(name))?;
    let body = table.map("body", |name| scene.slots.find(name))?;
    let joint = table.map("joint", |name| scene.joint_names.find(name))?;
    let field = table.map("field", |name| scene.field_names.find(name))?;
    let actions = [
        joint.map(|index| Action::Joint(index, JointChange::Remove)),
        field.map(|index| Action::Field(index, None)),
        thing.map(|index| Action::Deformable(index, DeformableChange::Remove)),
        body.map(|slot| Action::Body(slot, BodyChange::Remove)),
    ];
    Ok(actions.into_iter().flatten().collect())
}

fn blast(Script { scene, .. }: &mut Script<'_, '_>, table: &Table<'_>) -> Result<Vec<Action>> {
    allow(
        table,
        &[
            "position",
            "on_terrain",
            "impulse",
            "radius",
            "falloff",
            "core",
            "per",
            "mask",
        ],
    )?;
    let centre = common::position(table, scene.terrain.as_ref())?;
    let mut blast = Blast::new(
        centre,
        table.require("impulse")?.to()?,
        table.require("radius")?.to()?,
    );
    table.set_with("falloff", &mut blast.falloff, |word| {
        word.choice(field::FALLOFFS)
    })?;
    table.set_with("per", &mut blast.per, |word| word.choice(field::PERS))?;
    table.set_with("mask", &mut blast.mask, common::groups)?;
    table.set("core", &mut blast.core)?;
    Ok(vec![Action::Blast(blast)])
}

fn walk(Script { scene, .. }: &mut Script<'_, '_>, table: &Table<'_>) -> Result<Vec<Action>> {
    allow(table, &["body", "velocity", "jump"])?;
    let name = table.require("body")?;
    let slot = scene.slots.find(&name)?;
    if !scene.is_character(slot) {
        return Err(name.refuse("only a [[character]] walks"));
    }
    let mut stride = Stride::STAND;
    table.set("velocity", &mut stride.velocity)?;
    table.set_within(
        "jump",
        &mut stride.jump,
        Allowed(Real::ZERO..=real!(100), "m/s"),
    )?;
    stride
        .validate()
        .map_err(|error| engine::blame(error, table, &[]))?;
    Ok(vec![Action::Walk(slot, stride)])
}
