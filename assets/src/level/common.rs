//! Keys that several kinds of table share.

use std::collections::BTreeSet;
use std::fmt::Display;

use truestep::{Pose, Quat, Real, Vec3, limits, math, real};
use truestep_game::{Label, STEPS_PER_SECOND};

use super::terrain::Terrain;
use crate::error::{BakeError, Result};
use crate::source::{Allowed, Table, Value};

const MAX_NAME_LENGTH: usize = 200;

/// The bound of a number that has no natural one.
const LARGE: Real = real!(1_000_000_000);

pub(super) fn not_supported(value: &Value<'_>, feature: impl Display) -> BakeError {
    value.error(format_args!(
        "{feature} is not supported by this version of Truestep"
    ))
}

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

pub(super) fn pose(table: &Table<'_>, terrain: Option<&Terrain>) -> Result<Pose> {
    let rotation = table.map("rotation", rotation)?;
    Ok(Pose::new(
        position(table, terrain)?,
        rotation.unwrap_or(Quat::IDENTITY),
    ))
}

/// One turn, or a list of turns about the world's axes, taken in order.
fn rotation(value: &Value<'_>) -> Result<Quat> {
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

/// Seconds, as the nearest whole number of steps, and at least one.
pub(super) fn duration(value: &Value<'_>) -> Result<u32> {
    let seconds = value.within(Allowed(real!(0.001)..=real!(10000000), "s"))?;
    let steps = seconds * i64::from(STEPS_PER_SECOND);
    Ok(steps.round().to_num::<u32>().max(1))
}

/// `"#rrggbb"`.
fn colour(value: &Value<'_>) -> Result<[u8; 3]> {
    let digits = value
        .to::<&str>()
        .ok()
        .and_then(|text| text.strip_prefix('#'));
    let digits = digits.filter(|hex| hex.len() == 6 && hex.bytes().all(|c| c.is_ascii_hexdigit()));
    let packed = digits.and_then(|hex| u32::from_str_radix(hex, 16).ok());
    let wrong = || value.expected("red, green and blue in hexadecimal, such as \"#e0452f\"");
    let [_, colour @ ..] = packed.ok_or_else(wrong)?.to_be_bytes();
    Ok(colour)
}

/// The name and colour of every slot.
#[derive(Default)]
pub(super) struct Labels<'a> {
    labels: Vec<Label<'a>>,
    names: BTreeSet<&'a str>,
}

impl<'a> Labels<'a> {
    /// Takes `slots` slots for a table, labels the first of them and returns it.
    pub(super) fn add(&mut self, table: &Table<'a>, slots: u32) -> Result<u32> {
        let first = self.labels.len();
        let most = *limits::POOL.end() as usize;
        if first + slots as usize > most {
            return Err(table.error(format_args!("a level may have up to {most} bodies")));
        }
        let label = Label {
            name: table
                .map("name", |name| self.claim(name))?
                .unwrap_or_default(),
            colour: table.map("colour", colour)?,
        };
        self.labels.push(label);
        self.labels.resize(first + slots as usize, Label::default());
        Ok(first as u32)
    }

    fn claim(&mut self, value: &Value<'a>) -> Result<&'a str> {
        let name: &str = value.to()?;
        if !(1..=MAX_NAME_LENGTH).contains(&name.chars().count()) {
            return Err(value.refuse(Allowed(1..=MAX_NAME_LENGTH, "characters")));
        }
        if !self.names.insert(name) {
            return Err(value.refuse("another body or vehicle has that name"));
        }
        Ok(name)
    }

    pub(super) fn into_vec(self) -> Vec<Label<'a>> {
        self.labels
    }
}
