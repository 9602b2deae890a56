//! `[weather]`, stock looks, and the keys that say how ground mirrors and keeps tracks.

use truestep::{Real, real};
use truestep_game::art::{Ground, Prop, Weather};

use crate::error::Result;
use crate::source::{Allowed, Table, Value};
use crate::stock::in_255ths;

pub(super) const GROUND_KEYS: &[&str] = &["albedo", "tracks"];

const PROPS: &[(&str, Prop)] = &[
    ("rock", Prop::Rock),
    ("mine", Prop::Mine),
    ("plank", Prop::Plank),
    ("pine", Prop::Pine),
    ("oak", Prop::Oak),
    ("hidden", Prop::Hidden),
    ("ball", Prop::Ball),
    ("striped ball", Prop::StripedBall),
];

/// A number from 0 to 1, in 255ths.
pub(super) fn share(value: &Value<'_>) -> Result<u8> {
    value
        .within(Allowed(Real::ZERO..=Real::ONE, ""))
        .map(in_255ths)
}

pub(super) fn weather(root: &Table<'_>) -> Result<Weather> {
    let mut weather = Weather::default();
    if let Some(table) = root.get::<Table<'_>>("weather")? {
        table.allow(&["fog", "rain", "snow"])?;
        let thickest = Allowed(Real::ZERO..=real!(1), "per square metre");
        table.set_within("fog", &mut weather.fog, thickest)?;
        table.set_with("rain", &mut weather.rain, share)?;
        table.set_with("snow", &mut weather.snow, share)?;
    }
    Ok(weather)
}

/// `base`, with a table's own keys over it.
pub(super) fn ground(mut base: Ground, table: &Table<'_>) -> Result<Ground> {
    table.set_with("albedo", &mut base.mirror, |albedo| {
        Ok(u8::MAX - share(albedo)?)
    })?;
    base.tracks = table.map("tracks", share)?.or(base.tracks);
    Ok(base)
}

/// `None` unless a body's `look` is a name.
pub(super) fn prop(body: &Table<'_>) -> Result<Option<Prop>> {
    let name = body.value("look").filter(|look| look.to::<&str>().is_ok());
    name.map(|name| name.choice(PROPS)).transpose()
}
