//! The tables that fill no slot: `[[input]]`, `[goal]`, `[rules]`, `[driver]` and `[capacity]`.

use truestep::{BodyDef, BodyKind, Capacity, Controls, Real, Shape, Vec3, limits, real};
use truestep_game::{Cue, Goal, PoolLimits, Rules, Waypoint};

use super::{Scene, common, engine};
use crate::error::Result;
use crate::source::{Allowed, Table, Value};

/// In metres: about a jeep's length, so that brushing the flag wins.
const DEFAULT_GOAL_RADIUS: Real = real!(4);

/// How far below the lowest ground the player has fallen off the world, in metres: two seconds' fall.
const FALL_DEPTH: Real = real!(20);

/// The last step that the script can name: 38 days in.
const MAX_STEP: u32 = 200_000_000;

pub(super) fn script(root: &Table<'_>, scene: &Scene<'_>) -> Result<Vec<Cue>> {
    let mut script: Vec<Cue> = Vec::new();
    for table in root.tables("input")? {
        table.allow(&["step", "throttle", "brake", "steer"])?;
        let step = table.map("step", |step| step.count(Allowed(0..=MAX_STEP, "")))?;
        let step = step.unwrap_or(0);
        let share = |key, least| {
            let share = table.map(key, |value| value.within(Allowed(least..=Real::ONE, "")))?;
            Ok(share.unwrap_or(Real::ZERO))
        };
        let controls = Controls::new(
            share("throttle", Real::NEG_ONE)?,
            share("brake", Real::ZERO)?,
            share("steer", Real::NEG_ONE)?,
        );
        if let Some(last) = script.last().filter(|last| last.step >= step) {
            let cause = format!(
                "an [[input]] must come after the one before, at step {}",
                last.step
            );
            let at_key = table.value("step").map(|value| value.refuse(&cause));
            return Err(at_key.unwrap_or_else(|| table.error(&cause)));
        }
        need_vehicle(&table, "[[input]]", scene)?;
        script.push(Cue { step, controls });
    }
    Ok(script)
}

pub(super) fn rules(root: &Table<'_>, scene: &Scene<'_>) -> Result<Rules> {
    let mut rules = Rules::default();
    rules.goal = root.map("goal", |table| goal(&table.to()?, scene))?;
    rules.fall_below = lowest_ground(scene).map(|ground| ground - FALL_DEPTH);
    if let Some(table) = root.get::<Table<'_>>("rules")? {
        table.allow(&["time_limit", "fall_below"])?;
        rules.time_limit = table.map("time_limit", common::duration)?;
        let floor = table.map("fall_below", |value| {
            value.within(Allowed(limits::POSITION, "m"))
        })?;
        rules.fall_below = floor.or(rules.fall_below);
    }
    Ok(rules)
}

fn goal(table: &Table<'_>, scene: &Scene<'_>) -> Result<Goal> {
    table.allow(&["position", "on_terrain", "radius"])?;
    table.require("position")?;
    let position = common::position(table, scene.terrain)?;
    // The flag may stand wherever a body may.
    let as_body = BodyDef::fixed(Shape::plane()).at(position);
    as_body
        .validate()
        .map_err(|error| engine::blame(error, table, &[]))?;
    let radius = table.map("radius", |value| {
        value.within(Allowed(real!(0.1)..=real!(1000), "m"))
    })?;
    need_vehicle(table, "[goal]", scene)?;
    Ok(Goal {
        position,
        radius: radius.unwrap_or(DEFAULT_GOAL_RADIUS),
    })
}

/// A height that nothing to stand on is below. There is none with no ground, or with an endless one.
fn lowest_ground(scene: &Scene<'_>) -> Option<Real> {
    let mut bottoms: Vec<_> = scene
        .terrain
        .iter()
        .map(|terrain| terrain.bottom())
        .collect();
    for body in scene
        .bodies
        .iter()
        .filter(|body| body.kind != BodyKind::Dynamic)
    {
        let upright = body.pose.rotation.inverse().rotate(Vec3::Y);
        let depth = match body.shape {
            Shape::Sphere { radius } => radius,
            Shape::Wheel { radius, width } => radius + width / 2,
            Shape::Box { size } => size.dot(upright.to_array().map(Real::abs).into()) / 2,
            _ => return None,
        };
        bottoms.push(body.pose.position.y - depth);
    }
    bottoms.into_iter().min()
}

pub(super) fn route(root: &Table<'_>, scene: &Scene<'_>) -> Result<Vec<Waypoint>> {
    let Some(driver) = root.get::<Table<'_>>("driver")? else {
        return Ok(Vec::new());
    };
    driver.allow(&["route"])?;
    need_vehicle(&driver, "[driver]", scene)?;
    let waypoint = |table: &Table<'_>| {
        table.allow(&["at", "speed"])?;
        let at = table.require("at")?;
        let [x, z] = at.to()?;
        let position = Vec3::new(x, Real::ZERO, z);
        Ok(Waypoint {
            position: scene
                .terrain
                .map_or(Ok(position), |terrain| terrain.raise(position, &at))?,
            speed: table
                .require("speed")?
                .within(Allowed(real!(0.1)..=real!(100), "m/s"))?,
        })
    };
    driver
        .require("route")?
        .tables()?
        .iter()
        .map(waypoint)
        .collect()
}

pub(super) fn pools(root: &Table<'_>, scene: &Scene<'_>) -> Result<PoolLimits> {
    let mut pools = PoolLimits::default();
    let Some(table) = root.get::<Table<'_>>("capacity")? else {
        return Ok(pools);
    };
    table.allow(&["bodies", "pairs", "contacts", "vehicles"])?;
    let size = |key, needed| table.map(key, |value| pool_size(value, needed));
    pools.bodies = size("bodies", scene.labels.len())?;
    pools.pairs = size("pairs", 0)?;
    pools.contacts = size("contacts", 0)?;
    pools.vehicles = size("vehicles", scene.vehicles.len())?;
    // Of the pools, only this one has a limit below the common one.
    let vehicles = Capacity::new().vehicles(pools.vehicles.unwrap_or(0));
    vehicles
        .validate()
        .map_err(|error| engine::blame(error, &table, &[]))?;
    Ok(pools)
}

fn pool_size(value: &Value<'_>, needed: usize) -> Result<u32> {
    let most = *limits::POOL.end();
    let size = value.count(Allowed(0..=most, ""))?;
    let rounded = if size == 0 {
        0
    } else {
        size.next_power_of_two()
    };
    if (rounded as usize) < needed {
        let allowed = Allowed(needed..=most as usize, "");
        return Err(value.refuse(format_args!(
            "that pool would be full before step 0; {allowed}"
        )));
    }
    Ok(size)
}

fn need_vehicle(table: &Table<'_>, what: &str, scene: &Scene<'_>) -> Result<()> {
    match scene.vehicles.is_empty() {
        true => Err(table.error(format_args!(
            "{what} needs a [[vehicle]], and the level has none"
        ))),
        false => Ok(()),
    }
}
