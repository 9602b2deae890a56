//! From the tables of a `level.toml` to a baked level.

mod action;
mod body;
mod capacity;
mod character;
mod common;
mod deformable;
mod dressing;
mod engine;
mod field;
mod joint;
mod layers;
mod logic;
mod looks;
mod material;
mod models;
mod most;
mod names;
mod plot;
mod probe;
mod route;
mod rules;
mod scatter;
mod scene;
mod shape;
mod terrain;
mod trial;
mod trim;
mod vehicle;

use truestep::WorldDef;
use truestep_game::LevelDef;
use truestep_game::logic::LogicDef;

use crate::error::Result;
use crate::source::{Allowed, MAX_NAME_LENGTH, Table};
use action::Timeline;
use dressing::Dressing;
use logic::Logic;
#[cfg(feature = "import")]
pub(crate) use looks::DEFAULT_MAX_TEXTURE;
use names::Names;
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
    "scatter",
    "character",
    "vehicle",
    "joint",
    "pair",
    "field",
    "rope",
    "cloth",
    "springs",
    "soft",
    "link",
    "fluid",
    "truss",
    "solid",
    "action",
    "probe",
    "input",
    "goal",
    "rules",
    "driver",
    "capacity",
    "art",
    "weather",
    "define",
    "template",
    "variables",
    "spawner",
    "checkpoint",
    "trigger",
    "readout",
    "controls",
    "camera",
];

const MAX_DESCRIPTION_LENGTH: usize = 2000;

pub(crate) fn bake(root: &Table<'_>) -> Result<Vec<u8>> {
    root.allow(KEYS)?;
    root.check_templates()?;
    let world = root.map("world", |table| world(&table.to()?))?;
    let mut scene = Scene::read(root, world.unwrap_or_default())?;
    let timeline = Timeline::read(root, &mut scene)?;
    let probes = Probes::read(root, &mut scene)?;
    let logic = Logic::read(root, &mut scene)?;
    let triggered = logic.actions();
    let dressing = Dressing::read(root, &mut scene, [&timeline, &triggered])?;
    let finish = |scene: &Scene<'_>| {
        let bytes =
            logic.with_def(|logic| write(root, scene, &timeline, &probes, logic, &dressing))?;
        trial::try_out(&bytes, root, scene, [&timeline, &triggered], &probes)?;
        Ok(bytes)
    };
    let bytes = finish(&scene)?;
    match deformable::record_loops(&bytes, root, &mut scene)? {
        true => finish(&scene),
        false => Ok(bytes),
    }
}

fn write(
    root: &Table<'_>,
    scene: &Scene<'_>,
    timeline: &Timeline<'_>,
    probes: &Probes<'_>,
    logic: LogicDef<'_>,
    dressing: &Dressing,
) -> Result<Vec<u8>> {
    let labels = [&scene.slots, &scene.joint_names, &probes.names].map(Names::labels);
    let (deformables, deformable_labels) =
        (scene.deformables.defs(), scene.deformables.names.labels());
    let vehicles: Vec<_> = scene.vehicles.iter().map(Vehicle::def).collect();
    let geometries = scene.shapes.geometries();
    let script = rules::script(root, scene)?;
    let route = route::read(root, scene)?;

    let mut level = LevelDef::default();
    root.set_with("name", &mut level.name, |name| name.text(MAX_NAME_LENGTH))?;
    root.set_with("description", &mut level.description, |text| {
        text.text(MAX_DESCRIPTION_LENGTH)
    })?;
    level.world = scene.world;
    level.terrain = (scene.plain_terrain()).map(|terrain| (terrain.def, &terrain.samples[..]));
    level.geometries = &geometries;
    level.bodies = &scene.bodies[usize::from(level.terrain.is_some())..];
    level.vehicles = &vehicles;
    level.joints = &scene.joints;
    level.fields = &scene.fields;
    (level.deformables, level.deformable_labels) = (&deformables, &deformable_labels);
    level.ties = &scene.deformables.ties;
    level.contact_rules = &scene.contact_rules;
    level.characters = &scene.characters;
    level.timeline = &timeline.actions;
    level.probes = &probes.probes;
    level.script = &script;
    level.expiries = &scene.expiries;
    level.rules = rules::rules(root, scene)?;
    [level.labels, level.joint_labels, level.probe_labels] = labels.each_ref().map(Vec::as_slice);
    level.route = &route;
    level.logic = logic;
    level.pools = capacity::read(root, &level)?;

    root.log().progress("checking", 0.0);
    let bytes = dressing.write(level, &scene.deformables.skins());
    (root.log().check_baked(bytes.len() as u64)).map_err(|cause| root.file_error(cause))?;
    Ok(bytes)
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
