//! From the tables of a `level.toml` to a baked level.

mod body;
mod common;
mod engine;
mod rules;
mod terrain;
mod vehicle;

use truestep::{BodyDef, WorldDef};
use truestep_game::{Expiry, Game, Label, Level, LevelDef};

use crate::Baked;
use crate::error::Result;
use crate::source::Table;
use common::{Labels, not_supported};
use terrain::Terrain;
use vehicle::Vehicle;

const KEYS: &[&str] = &[
    "name",
    "description",
    "world",
    "terrain",
    "body",
    "vehicle",
    "input",
    "goal",
    "rules",
    "driver",
    "capacity",
];

/// Tables of the level format whose systems the engine does not have.
const UNSUPPORTED: &[&str] = &["joint", "rope", "cloth", "soft", "fluid", "solid"];

pub(crate) fn bake(root: &Table<'_>) -> Result<Baked> {
    for key in UNSUPPORTED {
        if let Some(value) = root.value(key) {
            return Err(not_supported(&value, format_args!("[[{key}]]")));
        }
    }
    root.allow(KEYS)?;
    let terrain = root
        .get("terrain")?
        .as_ref()
        .map(Terrain::read)
        .transpose()?;
    let scene = Scene::read(root, terrain.as_ref())?;
    let vehicles: Vec<_> = scene.vehicles.iter().map(Vehicle::def).collect();
    let script = rules::script(root, &scene)?;
    let route = rules::route(root, &scene)?;

    let mut level = LevelDef::default();
    root.set("name", &mut level.name)?;
    root.set("description", &mut level.description)?;
    level.world = root
        .get("world")?
        .as_ref()
        .map(world)
        .transpose()?
        .unwrap_or_default();
    level.terrain = terrain
        .as_ref()
        .map(|terrain| (terrain.def, &terrain.samples[..]));
    level.bodies = &scene.bodies;
    level.vehicles = &vehicles;
    level.script = &script;
    level.expiries = &scene.expiries;
    level.rules = rules::rules(root, &scene)?;
    level.pools = rules::pools(root, &scene)?;
    level.labels = &scene.labels;
    level.route = &route;

    let bytes = level.write(Vec::new());
    try_out(&bytes).map_err(|cause| root.file_error(cause))?;
    let dependencies = terrain.into_iter().map(|terrain| terrain.file).collect();
    Ok(Baked {
        bytes,
        dependencies,
    })
}

fn world(table: &Table<'_>) -> Result<WorldDef> {
    table.allow(&["gravity", "sleep"])?;
    let mut world = WorldDef::new();
    table.set("gravity", &mut world.gravity)?;
    table.set("sleep", &mut world.sleep)?;
    world
        .validate()
        .map_err(|error| engine::blame(error, table, &[]))?;
    Ok(world)
}

/// Starts a game, so that no level is baked that would be refused later, on a device.
fn try_out(baked: &[u8]) -> std::result::Result<(), Box<dyn std::error::Error>> {
    // Pairs and contacts begin with the first step, so they need no room here.
    let capacity = Level::parse(baked)?.capacity().pairs(1).contacts(1);
    Game::new(baked, capacity, vec![0_u64; capacity.words()])?;
    Ok(())
}

/// Everything that fills a slot, in the order of the slots.
struct Scene<'a> {
    terrain: Option<&'a Terrain>,
    bodies: Vec<BodyDef>,
    vehicles: Vec<Vehicle>,
    expiries: Vec<Expiry>,
    labels: Vec<Label<'a>>,
}

impl<'a> Scene<'a> {
    fn read(root: &Table<'a>, terrain: Option<&'a Terrain>) -> Result<Self> {
        let (mut bodies, mut vehicles, mut expiries) = (Vec::new(), Vec::new(), Vec::new());
        let mut labels = Labels::default();
        if let Some(table) = root.get("terrain")? {
            labels.add(&table, 1)?;
        }
        for table in root.tables("body")? {
            bodies.push(body::read(&table, terrain)?);
            let slot = labels.add(&table, 1)?;
            let step = table.map("lifetime", common::duration)?;
            expiries.extend(step.map(|step| Expiry { step, slot }));
        }
        for table in root.tables("vehicle")? {
            let vehicle = Vehicle::read(&table, terrain)?;
            labels.add(&table, LevelDef::slots_of(&vehicle.def()))?;
            vehicles.push(vehicle);
        }
        expiries.sort_unstable();
        Ok(Self {
            terrain,
            bodies,
            vehicles,
            expiries,
            labels: labels.into_vec(),
        })
    }
}
