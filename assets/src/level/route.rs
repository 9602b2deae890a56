//! `[driver]`.

use truestep::{Controls, Real, Vec3, real};
use truestep_game::{Input, Waypoint};

use super::most;
use super::{Scene, rules};
use crate::error::Result;
use crate::source::{Allowed, Table, Value};

pub(super) fn read<'a>(root: &Table<'a>, scene: &Scene<'_>) -> Result<Vec<Waypoint>> {
    let Some(driver) = root.get::<Table<'a>>("driver")? else {
        return Ok(Vec::new());
    };
    driver.allow(&["route", "other_routes"])?;
    let mut room = most::WAYPOINTS;
    let mut route = |list: &Value<'a>| {
        let tables = list.tables(room)?;
        room = room.beside(tables.len());
        Ok(tables)
    };
    let first = route(&driver.require("route")?)?;
    let others = driver.map("other_routes", |routes| {
        routes.list_up_to(most::OTHER_ROUTES, "routes", route)
    })?;
    let routes = [first].into_iter().chain(others.unwrap_or_default());
    let mut waypoints = Vec::new();
    for (tables, number) in routes.zip(0..=u8::MAX) {
        for table in tables {
            let mut waypoint = if table.has("hold") {
                hold(&table, scene)?
            } else {
                place(&table, scene)?
            };
            waypoint.route = number;
            table.set_with("buttons", &mut waypoint.input.buttons, buttons)?;
            waypoints.push(waypoint);
        }
    }
    Ok(waypoints)
}

fn hold(table: &Table<'_>, scene: &Scene<'_>) -> Result<Waypoint> {
    table.allow(&["hold", "throttle", "brake", "steer", "buttons"])?;
    let (mut waypoint, controls): (_, Controls) = (Waypoint::default(), rules::controls(table)?);
    waypoint.steps = scene.duration(&table.require("hold")?)?;
    waypoint.input = Input::from_controls(controls);
    Ok(waypoint)
}

fn place(table: &Table<'_>, scene: &Scene<'_>) -> Result<Waypoint> {
    table.allow(&["at", "speed", "buttons", "hold"])?;
    rules::need_player(table, "[driver]", scene)?;
    let (mut waypoint, at) = (Waypoint::default(), table.require("at")?);
    waypoint.position = match at.items().map(|parts| parts.len()) {
        Some(3) => at.to()?,
        _ => {
            let [x, z] = at.to()?;
            let (position, terrain) = (Vec3::new(x, Real::ZERO, z), scene.terrain.as_ref());
            terrain.map_or(Ok(position), |terrain| terrain.raise(position, &at))?
        }
    };
    let speed = table.require("speed")?;
    waypoint.speed = speed.within(Allowed(real!(-100)..=real!(100), "m/s"))?;
    if waypoint.speed.abs() < real!(0.1) {
        return Err(speed.refuse("the least is 0.1 m/s, either way; `hold` waits"));
    }
    Ok(waypoint)
}

fn buttons(value: &Value<'_>) -> Result<u8> {
    let number = |button: &Value<'_>| button.count(Allowed(1..=Input::BUTTONS as u32, ""));
    let numbers = value.list("buttons, such as [1]", number)?;
    Ok(numbers
        .into_iter()
        .fold(0, |bits, number| bits | 1 << (number - 1)))
}
