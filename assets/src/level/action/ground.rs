//! The actions that change a mesh or the terrain.

use truestep::{Geometry, Real, Shape, Vec3, limits, math, real};
use truestep_game::{Action, Level, Reshape};

use super::{Script, allow};
use crate::error::Result;
use crate::level::terrain;
use crate::source::{Allowed, Table};
use crate::work;

const HEIGHT: Allowed<'_, Real> = Allowed(real!(-1000)..=real!(1000), "m");
const LENGTH: Allowed<'_, Real> = Allowed(real!(0.01)..=real!(100000), "m");

pub(super) fn raise(script: &mut Script<'_, '_>, table: &Table<'_>) -> Result<Vec<Action>> {
    allow(table, &["body", "centre", "radius", "height"])?;
    let centre = table.require("centre")?;
    centre.list("x and z", |part| part.within(Allowed(limits::VERTEX, "m")))?;
    if let Some(duration) = table
        .value("duration")
        .filter(|value| value.to::<&str>().is_ok())
    {
        return Err(duration.refuse("a mound must be finished some time"));
    }
    let change = Reshape::Raise {
        centre: centre.to()?,
        radius: table.require("radius")?.within(LENGTH)?,
        height: table.require("height")?.within(HEIGHT)?,
    };
    Ok(vec![Action::Geometry(
        editable(script, table, Reach::Part)?,
        change,
    )])
}

pub(super) fn wave(script: &mut Script<'_, '_>, table: &Table<'_>) -> Result<Vec<Action>> {
    allow(
        table,
        &["body", "direction", "wavelength", "amplitude", "period"],
    )?;
    table.require("duration")?;
    let direction = table.map("direction", |value| {
        let [x, z] = value.to()?;
        let unit = Vec3::new(x, Real::ZERO, z).normalized();
        unit.ok_or_else(|| value.refuse("a direction needs an x or a z that is not 0"))
    })?;
    let Vec3 { x, z, .. } = direction.unwrap_or(Vec3::X);
    let wavelength = table.require("wavelength")?.within(LENGTH)?;
    let change = Reshape::Wave {
        crests_per_metre: [x, z].map(|part| math::div(part, wavelength).unwrap_or_default()),
        amplitude: table.require("amplitude")?.within(HEIGHT)?,
        period: script.scene.duration(&table.require("period")?)?,
    };
    Ok(vec![Action::Geometry(
        editable(script, table, Reach::Whole)?,
        change,
    )])
}

pub(super) fn cells(script: &mut Script<'_, '_>, table: &Table<'_>) -> Result<Vec<Action>> {
    allow(table, terrain::PATCH_KEYS)?;
    let geometry = editable(script, table, Reach::Part)?;
    let scene = &script.scene;
    let terrain = scene
        .terrain
        .as_ref()
        .ok_or_else(|| table.error(NO_GROUND))?;
    let terrain::Patch { first, last, cell } = terrain.patch(table, &scene.shapes.materials)?;
    Ok(vec![Action::Geometry(
        geometry,
        Reshape::Cells { first, last, cell },
    )])
}

const NO_GROUND: &str = "this action has no ground to change: the level has no [terrain]";

/// How much of a geometry an action works out anew.
enum Reach {
    Part,
    Whole,
}

/// Gives `body`, or else the terrain, a geometry of its own that can change, and returns its index.
fn editable(
    Script { scene, bodies, .. }: &mut Script<'_, '_>,
    table: &Table<'_>,
    reach: Reach,
) -> Result<u32> {
    let slot = match table.value("body") {
        Some(name) => scene.slots.find(&name)? as usize,
        None if scene.terrain.is_some() => 0,
        None => return Err(table.error(NO_GROUND)),
    };
    let unchangeable =
        || table.error("only the terrain, or the mesh that a body starts with, can change");
    if slot >= scene.bodies.len() {
        return Err(unchangeable());
    }
    let body = bodies.of(slot, &scene.bodies);
    if slot == 0 && scene.plain_terrain().is_some() && body.shape == Shape::Plane {
        scene.bake_terrain()?;
        body.shape = scene.bodies[0].shape;
    }
    let geometry =
        (scene.shapes.geometry(body.shape)).filter(|_| body.shape == scene.bodies[slot].shape);
    let (Shape::Geometry(id), Some(geometry @ (Geometry::Mesh(_) | Geometry::HeightField(_)))) =
        (body.shape, geometry)
    else {
        return Err(unchangeable());
    };
    table.spend(match reach {
        Reach::Part => geometry.size() as u64 / work::COPIED_BYTES,
        Reach::Whole => work::of(geometry.size(), work::RESHAPED_BYTE),
    })?;
    let index = scene.shapes.editable(id.index(), table)?;
    body.shape = Shape::Geometry(Level::geometry_handle(index));
    scene.bodies[slot].shape = body.shape;
    Ok(index)
}
