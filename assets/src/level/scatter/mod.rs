//! `[[scatter]]`: many bodies of one kind, at seeded random places on the terrain or on a mesh.

mod density;
mod ground;
mod room;
mod sampler;

use std::rc::Rc;

use truestep::query::{Bounds, Posed};
use truestep::{BodyDef, BodyKind, Geometry, Pose, Quat, Real, Rng, Vec3, limits, math, real};

use super::{Scene, body, common, most, shape};
use crate::error::Result;
use crate::model::Model;
use crate::point::{Point, from_fixed};
use crate::source::{Allowed, Most, Table, Value};
use crate::work;
use density::Density;
use ground::{Ground, Spot, Surface};
use room::Room;
use sampler::Sampler;

const KEYS: &[&str] = &[
    "count",
    "on",
    "density_map",
    "seed",
    "spacing",
    "clearance",
    "max_slope_degrees",
    "sizes",
    "lean",
    "sink",
];

/// A body's keys that a scatter settles itself.
const NOT_KEYS: &[&str] = &["position", "on_terrain"];

/// In metres from a vehicle, a character or the goal: a jeep's length, and some.
const DEFAULT_CLEARANCE: Real = real!(6);

/// With this many points in a row that have no room, the ground is full.
const MOST_MISSES: u32 = 10_000;

const NO_GROUND: &str =
    "things can be scattered on the terrain, a mesh, or a distance field that is made of a file";

/// A body, and how many times as large as its table says it is.
pub(super) type Placed = (BodyDef, Real);

/// Refuses scatters that have more bodies than there is `room` for, before any is placed.
pub(super) fn check_counts(tables: &[Table<'_>], mut room: Most) -> Result<()> {
    for table in tables {
        // A missing one may be misspelt, which `read` says.
        let count = table.map("count", count)?.unwrap_or(0);
        table.check(room, count)?;
        room = room.beside(count);
    }
    Ok(())
}

fn count(value: &Value<'_>) -> Result<usize> {
    Ok(value.count(Allowed(0..=*limits::POOL.end(), ""))? as usize)
}

/// `index` counts the level's scatters, so that two with no `seed` differ.
pub(super) fn read(
    table: &Table<'_>,
    index: u64,
    root: &Table<'_>,
    scene: &mut Scene<'_>,
) -> Result<Vec<Placed>> {
    table.allow(&[&body::keys(), KEYS].concat())?;
    table.forbid(
        NOT_KEYS,
        "a scatter chooses the places, by `on` and `density_map`",
    )?;
    let mut rng = Rng::new(table.get("seed")?.unwrap_or(index));
    let kinds = kinds(table, scene)?;
    let corners = kinds.iter().flat_map(|kind| [kind.1.low, kind.1.high]);
    let [x, z] = corners.fold([Real::ZERO; 2], |[x, z], at| {
        [x.max(at.x.abs()), z.max(at.z.abs())]
    });
    let room = room(table, root, scene, Vec3::new(x, Real::ZERO, z).length())?;
    let spots = spots(table, room, scene, &mut rng)?;
    let (mut lean, mut sink) = (Real::ZERO, Real::ZERO);
    table.set_within("lean", &mut lean, Allowed(Real::ZERO..=Real::ONE, ""))?;
    table.set_within("sink", &mut sink, Allowed(real!(-100)..=real!(100), "m"))?;
    let place = |spot: &Spot| {
        let ((mut body, size), bounds) = kinds[rng.below(kinds.len() as u32) as usize];
        let heading = Quat::from_axis_angle(Vec3::Y, rng.between(-math::PI, math::PI));
        let turn = tilt(spot.normal, lean) * heading.unwrap_or(Quat::IDENTITY);
        let lift = turn.rotate(Vec3::Y * -(bounds.low.y + math::mul(sink, size)));
        let rotation = turn * body.pose.rotation;
        let position = Vec3::from(spot.position.map(Real::from_num)) + lift;
        body.pose = Pose::new(position, rotation.normalized().unwrap_or(rotation));
        (body, size)
    };
    Ok(spots.iter().map(place).collect())
}

/// Turns y by a share of the way to a normal.
fn tilt(normal: Point, share: Real) -> Quat {
    let normal = Vec3::from(normal.map(Real::from_num));
    let axis = Vec3::Y.cross(normal);
    let angle = math::mul(math::atan2(axis.length(), normal.y), share);
    Quat::from_axis_angle(axis, angle).unwrap_or(Quat::IDENTITY)
}

/// The body at each of its sizes, with the box around it.
fn kinds(table: &Table<'_>, scene: &mut Scene<'_>) -> Result<Vec<(Placed, Bounds)>> {
    let sizes = table.map("sizes", |value| {
        let sizes = value.list_up_to(most::SIZES, "factors, such as [0.5, 1, 2]", |size| {
            size.within(Allowed(real!(0.01)..=real!(100), ""))
        })?;
        match sizes.is_empty() {
            true => Err(value.expected("at least one size")),
            false => Ok(sizes),
        }
    })?;
    let mut kinds = Vec::new();
    for size in sizes.unwrap_or(vec![Real::ONE]) {
        let body = scene.shapes.at_size(size, |shapes| {
            body::define(table, BodyKind::Static, shapes, None)
        })?;
        let posed = scene
            .shapes
            .figure(body.shape)
            .and_then(|figure| Posed::new(figure, body.pose).ok());
        let bounds = posed.and_then(|posed| posed.bounds());
        let bounds = bounds.ok_or_else(|| table.error("a plane cannot be scattered"))?;
        kinds.push(((body, size), bounds));
    }
    Ok(kinds)
}

fn spots(
    table: &Table<'_>,
    mut room: Room,
    scene: &mut Scene<'_>,
    rng: &mut Rng,
) -> Result<Vec<Spot>> {
    let count_value = table.require("count")?;
    let count = count(&count_value)?;
    let density = table.map("density_map", |file| {
        match file.file("the density map", Density::read)? {
            density if density.is_black() => {
                Err(file.refuse("it is all black, so nothing can be placed"))
            }
            density => Ok(density),
        }
    })?;
    let density = density.unwrap_or_else(Density::even);
    let (slot, mut steepest) = (base(table, scene)?, real!(90));
    table.set_within(
        "max_slope_degrees",
        &mut steepest,
        Allowed(Real::ZERO..=real!(90), "degrees"),
    )?;
    let model = model(slot, table, scene)?;
    let field = scene.field().filter(|_| model.is_none());
    let surface = model
        .as_deref()
        .map(Surface::Model)
        .or(field.map(Surface::Field));
    let ground = Ground {
        pose: scene.bodies[slot as usize].pose,
        // A little is let through, so that 0 takes level ground, and 90 no wall.
        least_rise: libm::cos(steepest.to_num::<f64>().to_radians()).clamp(1e-6, 1.0 - 1e-9),
        surface: surface.ok_or_else(|| table.error(NO_GROUND))?,
    };

    let triangles = model.as_ref().map_or(0, |model| model.triangles.len());
    table.spend(
        work::of(count, room.work()) + work::of(triangles, work::TRIANGLE) + density.work(),
    )?;
    table.log().progress("scattering", 0.0);
    let (mut sampler, mut spots, mut misses) = (Sampler::new(&ground, &density), Vec::new(), 0);
    while spots.len() < count {
        let nowhere = || {
            table.error("no ground is left for it: all is black in `density_map`, over `max_slope_degrees`, a hole, or a face that looks down")
        };
        let spot = sampler.next(rng).ok_or_else(nowhere)?;
        misses += 1;
        if room.take(spot.position) {
            misses = 0;
            spots.push(spot);
            table
                .log()
                .progress("scattering", spots.len() as f64 / count as f64);
        } else if misses > MOST_MISSES {
            let found = spots.len();
            return Err(count_value.refuse(format_args!(
                "there is room for only {found}; see `spacing` and `clearance`"
            )));
        }
    }
    Ok(spots)
}

/// The slot of what it is on.
fn base(table: &Table<'_>, scene: &Scene<'_>) -> Result<u32> {
    match table.value("on") {
        Some(name) => scene.slots.find(&name),
        None if scene.terrain.is_some() => Ok(0),
        None => Err(table.error("the level has no [terrain], so `scatter` needs `on`: the name of a body that is a mesh")),
    }
}

/// The faces of the body in `slot`, with texture coordinates. `None` for the terrain.
fn model(slot: u32, table: &Table<'_>, scene: &mut Scene<'_>) -> Result<Option<Rc<Model>>> {
    let Some(shape) = scene.slots.table(slot).get("shape")? else {
        return Ok(None);
    };
    let size = scene.sizes.get(&slot).copied().unwrap_or(Real::ONE);
    let model = match (
        scene.shapes.geometry(scene.bodies[slot as usize].shape),
        shape::with_file(&shape)?,
    ) {
        (Some(Geometry::Mesh(_) | Geometry::DistanceField(_)), Some(file)) => {
            scene.shapes.models.read(&file, size)?.1
        }
        (Some(Geometry::Mesh(mesh)), None) => Rc::new(Model::of_mesh(mesh)),
        _ => {
            return Err(table.require("on")?.refuse(NO_GROUND));
        }
    };
    Ok(Some(model.mapped_from_above().map_or(model, Rc::new)))
}

/// `reach` is that of the widest body, from its upright.
fn room(table: &Table<'_>, root: &Table<'_>, scene: &Scene<'_>, reach: Real) -> Result<Room> {
    let (mut spacing, mut clearance) = (Real::ZERO, DEFAULT_CLEARANCE);
    let metres = Allowed(Real::ZERO..=real!(100_000), "m");
    table.set_within("spacing", &mut spacing, metres.clone())?;
    table.set_within("clearance", &mut clearance, metres)?;
    let players = [
        root.tables("vehicle", most::VEHICLES)?,
        root.tables("character", most::CHARACTERS)?,
    ]
    .concat();
    let places = players.into_iter().chain(root.get("goal")?);
    let places =
        places.map(|table| common::position(&table, scene.terrain.as_ref()).map(from_fixed));
    Ok(Room::new(
        spacing.to_num(),
        places.collect::<Result<_>>()?,
        if clearance > 0 {
            (clearance + reach).to_num()
        } else {
            0.0
        },
    ))
}
