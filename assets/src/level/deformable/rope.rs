//! `[[rope]]`.

use truestep::{Pose, Quat, Vec3, limits};

use super::web::{self, Form, Web};
use super::{Thing, place};
use crate::error::Result;
use crate::level::Scene;
use crate::source::{Allowed, Table, Value};

pub(super) fn read(table: &Table<'_>, scene: &mut Scene<'_>) -> Result<Thing> {
    web::allow(
        table,
        &[&["points", "segments", "stretch"], web::THREAD_KEYS],
    )?;
    let (pose, points) = from_first(&table.require("points")?)?;
    let segments = table
        .require("segments")?
        .count(Allowed(limits::SEGMENTS, ""))?;
    Web::new(Form::Rope(points, segments), pose).finish(table, scene)
}

/// Points of the world as a frame at the first, and where each is in it: so a scene that is moved has the same form.
pub(super) fn from_first(list: &Value<'_>) -> Result<(Pose, Vec<Vec3>)> {
    let what = "two or more points, such as [[0, 0, 0], [1, 0, 0]]";
    let points = list.list(what, place)?;
    let [first, _, ..] = points[..] else {
        return Err(list.expected(format_args!("a list of {what}")));
    };
    let points = points.iter().map(|&point| point - first).collect();
    Ok((Pose::new(first, Quat::IDENTITY), points))
}
