//! Keys that several kinds of table share.

use truestep::{BodyDef, Pose, Quat, Real, Shape, Vec3, math, real};
use truestep_game::STEPS_PER_SECOND;

use super::engine;
use super::terrain::Terrain;
use crate::error::Result;
use crate::source::{Allowed, Table, Value};

/// The bound of a number that has no natural one.
const LARGE: Real = real!(1_000_000_000);

/// The latest time that a level can name, in seconds at the usual rate: 115 days.
const MAX_SECONDS: i64 = 10_000_000;

/// `position`, raised by the ground's height there if `on_terrain` is set.
pub(super) fn position(table: &Table<'_>, terrain: Option<&Terrain>) -> Result<Vec3> {
    let position = table.get("position")?.unwrap_or(Vec3::ZERO);
    if table.get("on_terrain")? != Some(true) {
        return Ok(position);
    }
    let key = table.require("on_terrain")?;
    let terrain = terrain.ok_or_else(|| key.refuse("the level has no [terrain]"))?;
    terrain.raise(position, &table.value("position").unwrap_or(key))
}

/// Refuses a `position` at which no body could be.
pub(super) fn check_position(table: &Table<'_>, position: Vec3) -> Result<()> {
    let checked = BodyDef::fixed(Shape::plane()).at(position).validate();
    checked.map_err(|error| engine::blame(error, table, &[]))
}

pub(super) fn pose(table: &Table<'_>, terrain: Option<&Terrain>) -> Result<Pose> {
    let rotation = table.map("rotation", rotation)?;
    Ok(Pose::new(
        position(table, terrain)?,
        rotation.unwrap_or(Quat::IDENTITY),
    ))
}

/// One turn, or a list of turns about the world's axes, taken in order.
pub(super) fn rotation(value: &Value<'_>) -> Result<Quat> {
    let Some(turns) = value.items() else {
        return turn(value);
    };
    turns.iter().try_fold(Quat::IDENTITY, |so_far, next| {
        let product = turn(next)? * so_far;
        Ok(product.normalized().unwrap_or(product))
    })
}

fn turn(value: &Value<'_>) -> Result<Quat> {
    let not_a_turn = |_| value.expected("a turn such as { axis = [0, 1, 0], degrees = 30 }");
    let table: Table<'_> = value.to().map_err(not_a_turn)?;
    table.allow(&["axis", "degrees"])?;
    let axis = table.require("axis")?;
    for part in axis.items().unwrap_or_default() {
        part.within(Allowed(-LARGE..=LARGE, ""))?;
    }
    let degrees = table
        .require("degrees")?
        .within(Allowed(-LARGE..=LARGE, "degrees"))?;
    Quat::from_axis_angle(axis.to()?, math::radians(degrees % 360))
        .ok_or_else(|| axis.refuse("an axis needs a direction, so not all three can be 0"))
}

/// A vector of any length but zero, as one of length 1.
pub(super) fn direction(value: &Value<'_>) -> Result<Vec3> {
    let unit = value
        .vector_within(Allowed(-LARGE..=LARGE, ""))?
        .normalized();
    unit.ok_or_else(|| value.refuse("it needs a direction, so not all three can be 0"))
}

/// A list of group numbers, as a bit for each.
pub(super) fn groups(value: &Value<'_>) -> Result<u32> {
    let number = |group: &Value<'_>| group.count(Allowed(0..=u32::BITS - 1, ""));
    let numbers = value.list("groups, such as [0, 3]", number)?;
    Ok(numbers
        .into_iter()
        .fold(0, |bits, number| bits | 1 << number))
}

/// Seconds, from `least`, as the nearest whole number of steps.
pub(super) fn steps(value: &Value<'_>, least: Real, rate: u32) -> Result<u32> {
    let most = MAX_SECONDS * i64::from(STEPS_PER_SECOND) / i64::from(rate);
    let seconds = value.within(Allowed(least..=Real::from_num(most), "s"))?;
    Ok((seconds * i64::from(rate)).round().to_num())
}

/// The same for something that lasts at least one step.
pub(super) fn duration(value: &Value<'_>, rate: u32) -> Result<u32> {
    Ok(steps(value, real!(0.001), rate)?.max(1))
}
