//! `[[body]]`.

use truestep::{BodyDef, BodyKind, Shape, Vec3};

use super::common::{self, not_supported};
use super::engine;
use super::terrain::Terrain;
use crate::error::Result;
use crate::source::Table;

const KEYS: &[&str] = &[
    "name",
    "kind",
    "shape",
    "position",
    "on_terrain",
    "rotation",
    "velocity",
    "spin",
    "mass",
    "friction",
    "restitution",
    "ccd",
    "lock_rotation",
    "sleep_speed",
    "lifetime",
    "colour",
];

const KINDS: &[(&str, BodyKind)] = &[
    ("dynamic", BodyKind::Dynamic),
    ("static", BodyKind::Static),
    ("kinematic", BodyKind::Kinematic),
];

/// A shape's keys, and how to make it from them.
type ShapeReader = (&'static [&'static str], fn(&Table<'_>) -> Result<Shape>);

const SHAPES: &[(&str, ShapeReader)] = &[
    ("sphere", (&["type", "radius"], sphere)),
    ("box", (&["type", "size"], cuboid)),
    ("wheel", (&["type", "radius", "width"], wheel)),
    ("plane", (&["type"], |_| Ok(Shape::plane()))),
];

/// Shapes of the level format that the engine does not have.
const UNSUPPORTED_SHAPES: &[&str] = &["capsule", "cylinder", "cone", "hull", "mesh"];

pub(super) fn read(table: &Table<'_>, terrain: Option<&Terrain>) -> Result<BodyDef> {
    table.allow(KEYS)?;
    let shape_table = table.require("shape")?;
    let not_a_shape = |_| shape_table.expected("a table such as { type = \"sphere\", radius = 1 }");
    let shape_table: Table<'_> = shape_table.to().map_err(not_a_shape)?;

    let mut body = match shape(&shape_table)? {
        plane @ Shape::Plane => BodyDef::fixed(plane),
        solid => BodyDef::dynamic(solid),
    };
    body.kind = table
        .map("kind", |kind| kind.choice(KINDS))?
        .unwrap_or(body.kind);
    body.pose = common::pose(table, terrain)?;
    body.mass = table.get("mass")?;
    table.set("velocity", &mut body.velocity)?;
    table.set("spin", &mut body.spin)?;
    table.set("friction", &mut body.friction)?;
    table.set("restitution", &mut body.restitution)?;
    table.set("lock_rotation", &mut body.lock_rotation)?;
    table.set("sleep_speed", &mut body.sleep_speed)?;

    if table.get("ccd")? == Some(true) {
        return Err(not_supported(&table.require("ccd")?, "`ccd = true`"));
    }
    check_kind(table, &body)?;
    body.validate()
        .map_err(|error| engine::blame(error, table, &[shape_table]))?;
    Ok(body)
}

fn check_kind(table: &Table<'_>, body: &BodyDef) -> Result<()> {
    let is_static = body.kind == BodyKind::Static;
    if body.shape == Shape::Plane && !is_static {
        return Err(table.require("kind")?.refuse("a plane is always static"));
    }
    for (key, motion) in [("velocity", body.velocity), ("spin", body.spin)] {
        if is_static && motion != Vec3::ZERO {
            let advice = "a static body never moves; use kind = \"kinematic\"";
            return Err(table.require(key)?.refuse(advice));
        }
    }
    Ok(())
}

fn shape(table: &Table<'_>) -> Result<Shape> {
    let Some(kind) = table.value("type") else {
        // A misspelt `type` is better reported as that than as missing.
        table.allow(&["type", "radius", "size", "width"])?;
        return Err(table.error("`shape` needs the key `type`"));
    };
    let name: &str = kind.to()?;
    if UNSUPPORTED_SHAPES.contains(&name) {
        return Err(not_supported(&kind, format_args!("the shape `{name}`")));
    }
    let (keys, make) = kind.choice(SHAPES)?;
    table.allow(keys)?;
    make(table)
}

fn sphere(table: &Table<'_>) -> Result<Shape> {
    Ok(Shape::sphere(table.require("radius")?.to()?))
}

fn cuboid(table: &Table<'_>) -> Result<Shape> {
    Ok(Shape::cuboid(table.require("size")?.to()?))
}

fn wheel(table: &Table<'_>) -> Result<Shape> {
    Ok(Shape::wheel(
        table.require("radius")?.to()?,
        table.require("width")?.to()?,
    ))
}
