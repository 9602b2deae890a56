//! `[[input]]`, `[goal]` and `[rules]`.

use std::collections::BTreeMap;

use truestep::query::Posed;
use truestep::{BodyKind, Controls, Real, Shape, limits, real};
use truestep_game::{Cue, Goal, Rules};

use super::most;
use super::{Scene, common};
use crate::error::Result;
use crate::source::{Allowed, Table};

/// In metres: about a jeep's length, so that brushing the flag wins.
const DEFAULT_GOAL_RADIUS: Real = real!(4);

/// Of a goal or a checkpoint.
pub(super) const RADIUS: Allowed<'_, Real> = Allowed(real!(0.1)..=real!(1000), "m");

/// How far below the lowest ground the player has fallen off the world, in metres: two seconds' fall.
const FALL_DEPTH: Real = real!(20);

/// The last step that the script can name: 38 days in.
const MAX_STEP: u32 = 200_000_000;

pub(super) fn script(root: &Table<'_>, scene: &Scene<'_>) -> Result<Vec<Cue>> {
    let mut script: Vec<Cue> = Vec::new();
    for table in root.tables("input", most::INPUTS)? {
        table.allow(&["step", "throttle", "brake", "steer"])?;
        let step = table.map("step", |step| step.count(Allowed(0..=MAX_STEP, "")))?;
        let step = step.unwrap_or(0);
        let controls = controls(&table)?;
        if let Some(last) = script.last().filter(|last| last.step >= step) {
            let cause = format!(
                "an [[input]] must come after the one before, at step {}",
                last.step
            );
            let at_key = table.value("step").map(|value| value.refuse(&cause));
            return Err(at_key.unwrap_or_else(|| table.error(&cause)));
        }
        need_player(&table, "[[input]]", scene)?;
        script.push(Cue::new(step, controls));
    }
    Ok(script)
}

/// `throttle`, `brake` and `steer`.
pub(super) fn controls(table: &Table<'_>) -> Result<Controls> {
    let share = |key, least| {
        let share = table.map(key, |value| value.within(Allowed(least..=Real::ONE, "")))?;
        Ok(share.unwrap_or(Real::ZERO))
    };
    Ok(Controls::new(
        share("throttle", Real::NEG_ONE)?,
        share("brake", Real::ZERO)?,
        share("steer", Real::NEG_ONE)?,
    ))
}

pub(super) fn rules(root: &Table<'_>, scene: &Scene<'_>) -> Result<Rules> {
    let mut rules = Rules::default();
    rules.goal = root.map("goal", |table| goal(&table.to()?, scene))?;
    rules.fall_below = lowest_ground(scene).map(|ground| ground - FALL_DEPTH);
    if let Some(table) = root.get::<Table<'_>>("rules")? {
        table.allow(&["time_limit", "fall_below", "seed", "players", "turn"])?;
        rules.time_limit = table.map("time_limit", |value| scene.duration(value))?;
        let floor = table.map("fall_below", |value| {
            value.within(Allowed(limits::POSITION, "m"))
        })?;
        rules.fall_below = floor.or(rules.fall_below);
    }
    Ok(rules)
}

fn goal(table: &Table<'_>, scene: &Scene<'_>) -> Result<Goal> {
    table.allow(&["position", "on_terrain", "radius", "if"])?;
    table.require("position")?;
    let position = common::position(table, scene.terrain.as_ref())?;
    common::check_position(table, position)?;
    let radius = table.map("radius", |value| value.within(RADIUS))?;
    need_player(table, "[goal]", scene)?;
    Ok(Goal::new(position, radius.unwrap_or(DEFAULT_GOAL_RADIUS)))
}

/// A height that nothing to stand on is below. There is none with no ground, or with an endless one.
fn lowest_ground(scene: &Scene<'_>) -> Option<Real> {
    let mut bottoms: Vec<_> = scene
        .terrain
        .iter()
        .map(|terrain| terrain.bottom())
        .collect();
    // Making a figure checks its geometry, which many bodies may share.
    let mut figures = BTreeMap::new();
    for (slot, body) in (0..).zip(&scene.bodies).skip(bottoms.len()) {
        if body.kind != BodyKind::Dynamic && !body.sensor && !scene.is_character(slot) {
            let make = || scene.shapes.figure(body.shape);
            let figure = match body.shape {
                Shape::Geometry(id) => *figures.entry(id.index()).or_insert_with(make),
                _ => make(),
            };
            let posed = Posed::new(figure?, body.pose).ok()?;
            bottoms.push(posed.bounds()?.low.y);
        }
    }
    bottoms.into_iter().min()
}

pub(super) fn need_player(table: &Table<'_>, what: &str, scene: &Scene<'_>) -> Result<()> {
    match scene.has_player() {
        true => Ok(()),
        false => Err(table.error(format_args!(
            "{what} needs a [[vehicle]] or a [[character]], and the level has none"
        ))),
    }
}
