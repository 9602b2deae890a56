//! `[[field]]`: air, water, magnets and the like.

use truestep::{Air, Effect, Falloff, ForceField, Per, Radial, Real, Vec3, Water};
use truestep_game::Level;

use super::{Scene, common, engine};
use crate::error::{BakeError, Result};
use crate::source::Table;

const SHARED_KEYS: &[&str] = &["min", "max", "mask"];

/// Each type's defaults, and the keys that have none.
const TYPES: &[(&str, (Effect, &[&str]))] = &[
    ("air", (Effect::Air(Air::new()), &[])),
    ("water", (Effect::Water(Water::new(Real::ZERO)), &["level"])),
    (
        "radial",
        (
            Effect::Radial(Radial::new(Vec3::ZERO, Real::ZERO, Real::ZERO)),
            &["strength", "radius"],
        ),
    ),
];

pub(super) const FALLOFFS: &[(&str, Falloff)] = &[
    ("constant", Falloff::Constant),
    ("linear", Falloff::Linear),
    ("inverse_square", Falloff::InverseSquare),
];

pub(super) const PERS: &[(&str, Per)] = &[
    ("kilogram", Per::Kilogram),
    ("body", Per::Body),
    ("square_metre", Per::SquareMetre),
];

pub(super) fn read(table: &Table<'_>, scene: &Scene<'_>) -> Result<ForceField> {
    let (effect, required) = table.kind(TYPES)?;
    let mut field = ForceField::new(effect);
    table.allow(&[&["type", "name"], &keys(&field)[..]].concat())?;
    required
        .iter()
        .try_for_each(|key| table.require(key).map(drop))?;
    change(&mut field, table, scene)?;
    Ok(field)
}

pub(super) fn keys(field: &ForceField) -> Vec<&'static str> {
    let own: &[&str] = match field.effect {
        Effect::Air(_) => &["wind", "density", "drag"],
        Effect::Water(_) => &["level", "density", "current", "drag", "damping"],
        _ => &[
            "position", "carrier", "strength", "radius", "falloff", "core", "per",
        ],
    };
    [own, SHARED_KEYS].concat()
}

/// Replaces all that a table has a key for.
pub(super) fn change(field: &mut ForceField, table: &Table<'_>, scene: &Scene<'_>) -> Result<()> {
    match &mut field.effect {
        Effect::Air(air) => {
            table.set("wind", &mut air.wind)?;
            table.set("density", &mut air.density)?;
            table.set("drag", &mut air.drag)?;
        }
        Effect::Water(water) => {
            table.set("level", &mut water.level)?;
            table.set("density", &mut water.density)?;
            table.set("current", &mut water.current)?;
            table.set("drag", &mut water.drag)?;
            table.set("damping", &mut water.damping)?;
        }
        Effect::Radial(radial) => {
            table.set("position", &mut radial.centre)?;
            table.set("strength", &mut radial.strength)?;
            table.set("radius", &mut radial.radius)?;
            table.set("core", &mut radial.core)?;
            table.set_with("falloff", &mut radial.falloff, |word| word.choice(FALLOFFS))?;
            table.set_with("per", &mut radial.per, |word| word.choice(PERS))?;
            table.set_with("carrier", &mut radial.carrier, |name| {
                Ok(Some(Level::body_handle(scene.slots.find(name)?)))
            })?;
        }
        _ => {}
    }
    if table.has("min") || table.has("max") {
        let (min, max) = (table.require("min")?.to()?, table.require("max")?);
        let corners: [[Real; 3]; 2] = [min, max.to()?];
        if (0..3).any(|axis| corners[0][axis] > corners[1][axis]) {
            return Err(max.refuse("no part of it may be less than that of `min`"));
        }
        let [low, high] = corners.map(Vec3::from);
        *field = field.within(low, high);
    }
    table.set_with("mask", &mut field.mask, common::groups)?;
    field.validate().map_err(|error| blame(error, table))
}

pub(super) fn blame(error: truestep::Error, table: &Table<'_>) -> BakeError {
    let terms = [
        ("centre", "position", "m"),
        ("damping", "damping", "a second"),
        ("region", "max", "m"),
    ];
    engine::blame_in_terms(&terms, error, table, &[])
}
