//! `[[springs]]`.

use truestep::{Real, SoftSpring, limits};

use super::web::{self, Form, Web};
use super::{Thing, rope};
use crate::error::Result;
use crate::level::Scene;
use crate::source::{Allowed, Table, Value};

const STIFFNESS: Allowed<'_, Real> = Allowed(limits::THREAD_STIFFNESS, "N/m");

pub(super) fn read(table: &Table<'_>, scene: &mut Scene<'_>) -> Result<Thing> {
    web::allow(table, &[&["nodes", "springs", "stiffness", "tear"]])?;
    let (pose, nodes) = rope::from_first(&table.require("nodes")?)?;
    let usual = table.map("stiffness", |value| value.within(STIFFNESS))?;
    let last = nodes.len() as u32 - 1;
    let springs = table.require("springs")?;
    let springs = springs.list("springs, such as [[0, 1], [1, 2]]", |item| {
        spring(item, usual, last)
    })?;
    Web::new(Form::Springs(nodes, springs), pose).finish(table, scene)
}

/// Its two ends, or a table that has them as `nodes`.
fn spring(item: &Value<'_>, mut stiffness: Option<Real>, last: u32) -> Result<SoftSpring> {
    let (mut ends, mut rest_length) = (*item, Real::ZERO);
    if item.is_table() {
        let table: Table<'_> = item.to()?;
        table.allow(&["nodes", "stiffness", "rest_length"])?;
        ends = table.require("nodes")?;
        stiffness = table
            .map("stiffness", |value| value.within(STIFFNESS))?
            .or(stiffness);
        table.set_within(
            "rest_length",
            &mut rest_length,
            Allowed(limits::THREAD_LENGTH, "m"),
        )?;
    }
    let nodes: [u32; 2] = ends.counts(Allowed(0..=last, ""))?;
    if nodes[0] == nodes[1] {
        return Err(ends.expected("two different nodes"));
    }
    let missing = || item.error("this spring needs a `stiffness`, its own or one for all");
    Ok(SoftSpring {
        nodes,
        stiffness: stiffness.ok_or_else(missing)?,
        rest_length,
    })
}
