//! `[[character]]`.

use truestep::{BodyDef, Real, Shape, Vec3, math, real};
use truestep_game::CharacterDef;

use super::terrain::Terrain;
use super::{body, common, engine};
use crate::error::Result;
use crate::source::{Allowed, Table};

const KEYS: &[&str] = &[
    "name",
    "colour",
    "position",
    "on_terrain",
    "rotation",
    "lifetime",
    "radius",
    "height",
    "speed",
    "jump",
    "turn_degrees",
    "max_slope_degrees",
    "step_height",
    "step_down",
    "skin",
    "mass",
    "push_force",
    "air_control",
    "gravity_scale",
    "fall_speed",
    "groups",
    "mask",
    "team",
    "report_contacts",
    "user_data",
];

const DEFAULT_RADIUS: Real = real!(0.3);
const DEFAULT_HEIGHT: Real = real!(1.8);

pub(super) fn read(
    table: &Table<'_>,
    slot: u32,
    terrain: Option<&Terrain>,
) -> Result<(BodyDef, CharacterDef)> {
    table.allow(KEYS)?;
    let def = controller(table, slot)?;
    let (mut radius, mut height) = (DEFAULT_RADIUS, DEFAULT_HEIGHT);
    table.set_within("radius", &mut radius, Allowed(real!(0.02)..=real!(10), "m"))?;
    height = height.max(radius * 2);
    table.set_within("height", &mut height, Allowed(radius * 2..=real!(40), "m"))?;

    let mut body = BodyDef::kinematic(Shape::capsule(radius, height - radius * 2));
    body.pose = common::pose(table, terrain)?;
    body.pose.position = body
        .pose
        .transform(Vec3::Y * (height / 2 + def.character.skin));
    body::change_identity(&mut body, table)?;
    body.validate().map_err(|error| body::blame(error, table))?;
    Ok((body, def))
}

fn controller(table: &Table<'_>, slot: u32) -> Result<CharacterDef> {
    let mut def = CharacterDef::new(slot);
    let speed = || Allowed(Real::ZERO..=real!(100), "m/s");
    table.set_within("speed", &mut def.speed, speed())?;
    table.set_within("jump", &mut def.jump, speed())?;
    table.set_with("turn_degrees", &mut def.turn, |degrees| {
        degrees
            .within(Allowed(Real::ZERO..=real!(1000), "degrees a second"))
            .map(math::radians)
    })?;
    let character = &mut def.character;
    table.set_with("max_slope_degrees", &mut character.max_slope, |degrees| {
        degrees.to().map(math::radians)
    })?;
    table.set("step_height", &mut character.step_height)?;
    table.set("step_down", &mut character.step_down)?;
    table.set("skin", &mut character.skin)?;
    table.set("mass", &mut character.mass)?;
    table.set("push_force", &mut character.push_force)?;
    table.set("air_control", &mut character.air_control)?;
    table.set("gravity_scale", &mut character.gravity_scale)?;
    table.set("fall_speed", &mut character.fall_speed)?;
    character
        .validate()
        .map_err(|error| engine::blame(error, table, &[]))?;
    Ok(def)
}
