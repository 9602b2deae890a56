//! From the tables of a `level.toml` to a baked level.

mod action;
mod body;
mod character;
mod common;
mod engine;
mod field;
mod joint;
mod material;
mod names;
mod probe;
mod rules;
mod scene;
mod shape;
mod terrain;
mod trial;
mod vehicle;

use truestep::WorldDef;
use truestep_game::LevelDef;

use crate::Baked;
use crate::error::Result;
use crate::source::{Allowed, Table};
use action::Timeline;
use probe::Probes;
use scene::Scene;
use vehicle::Vehicle;

const KEYS: &[&str] = &[
    "name",
    "description",
    "world",
    "material",
    "terrain",
    "body",
    "character",
    "vehicle",
    "joint",
    "pair",
    "field",
    "action",
    "probe",
    "input",
    "goal",
    "rules",
    "driver",
    "capacity",
];

/// Tables of the level format whose systems the engine does not have.
const UNSUPPORTED: &[&str] = &["rope", "cloth", "soft", "fluid", "solid"];

pub(crate) fn bake(root: &Table<'_>) -> Result<Baked> {
    for key in UNSUPPORTED {
        if let Some(value) = root.value(key) {
            let cause = format!("[[{key}]] is not supported by this version of Truestep");
            return Err(value.error(cause));
        }
    }
    root.allow(KEYS)?;
    let world = root.map("world", |table| world(&table.to()?))?;
    let mut scene = Scene::read(root, world.unwrap_or_default())?;
    let timeline = Timeline::read(root, &mut scene)?;
    let probes = Probes::read(root, &mut scene)?;
    let vehicles: Vec<_> = scene.vehicles.iter().map(Vehicle::def).collect();
    let geometries = scene.shapes.geometries();
    let script = rules::script(root, &scene)?;
    let route = rules::route(root, &scene)?;

    let mut level = LevelDef::default();
    root.set("name", &mut level.name)?;
    root.set("description", &mut level.description)?;
    level.world = scene.world;
    level.terrain = (scene.plain_terrain()).map(|terrain| (terrain.def, &terrain.samples[..]));
    level.geometries = &geometries;
    level.bodies = &scene.bodies[usize::from(level.terrain.is_some())..];
    level.vehicles = &vehicles;
    level.joints = &scene.joints;
    level.fields = &scene.fields;
    level.contact_rules = &scene.contact_rules;
    level.characters = &scene.characters;
    level.timeline = &timeline.actions;
    level.probes = &probes.probes;
    level.script = &script;
    level.expiries = &scene.expiries;
    level.rules = rules::rules(root, &scene)?;
    level.labels = scene.slots.labels();
    level.joint_labels = scene.joint_names.labels();
    level.probe_labels = probes.names.labels();
    level.route = &route;
    level.pools = rules::pools(root, &level)?;

    let bytes = level.write(Vec::new());
    trial::try_out(&bytes, root, &scene, &timeline, &probes)?;
    Ok(Baked {
        bytes,
        dependencies: scene.files(),
    })
}

fn world(table: &Table<'_>) -> Result<WorldDef> {
    table.allow(&["gravity", "sleep", "rate", "substeps", "hit_speed"])?;
    let mut world = WorldDef::new();
    table.set("gravity", &mut world.gravity)?;
    table.set("sleep", &mut world.sleep)?;
    table.set("hit_speed", &mut world.hit_speed)?;
    let rate = Allowed(truestep::limits::RATE, "steps a second");
    let rate = table.map("rate", |value| value.count(rate))?;
    let substeps = Allowed(truestep::limits::SUBSTEPS, "");
    let substeps = table.map("substeps", |value| value.count(substeps))?;
    world.rate = rate.unwrap_or(world.rate);
    world.substeps = substeps.unwrap_or(world.substeps);
    world
        .validate()
        .map_err(|error| engine::blame(error, table, &[]))?;
    Ok(world)
}
