//! `[[truss]]`.

use std::ops::RangeInclusive;

use truestep::{Pose, limits};

use super::{Draft, Naming, density, halves, young};
use crate::elastic::{Bar, Frame};
use crate::error::Result;
use crate::level::{Scene, most};
use crate::point::{self, Point};
use crate::source::{Allowed, Most, Table, Value};

pub(super) const KEYS: &[&str] = &["nodes", "members", "area", "supports", "lock", "deck"];

/// From a hair to a pier, in square metres.
const AREA: RangeInclusive<f64> = 1e-9..=100.0;
/// In metres.
const SHORTEST_MEMBER: f64 = 0.001;

pub(super) fn read(table: &Table<'_>, _: &mut Scene<'_>, _: Pose) -> Result<Draft> {
    let nodes = counted(
        &table.require("nodes")?,
        (2, most::TRUSS_NODES),
        "points",
        node,
    )?;
    let naming = Naming::Numbers(nodes.len() as u32);
    let bars = counted(
        &table.require("members")?,
        (1, most::MEMBERS),
        "members",
        |member| bar(member, table, &nodes, &naming),
    )?;

    let mut held = vec![table.map("lock", axes)?.unwrap_or_default(); nodes.len()];
    let supports = table.map("supports", |all| {
        all.list("supports", |one| support(one, &naming))
    })?;
    for (node, axes) in supports.unwrap_or_default() {
        (0..3).for_each(|axis| held[node][axis] |= axes[axis]);
    }
    let panels = table.map("deck", |all| all.list("panels", |one| panel(one, &naming)))?;
    let triangles = panels.unwrap_or_default().concat();
    Ok(Draft {
        frame: Frame {
            nodes,
            held,
            bars,
            ..Frame::default()
        },
        naming,
        top: triangles.as_flattened().iter().copied().collect(),
        triangles,
    })
}

/// A list whose length has a least and a most.
fn counted<'a, T>(
    list: &Value<'a>,
    (least, most): (usize, Most),
    what: &str,
    read: impl Fn(&Value<'a>) -> Result<T>,
) -> Result<Vec<T>> {
    match list.list_up_to(most, what, read)? {
        items if items.len() < least => Err(list.expected(format_args!("{least} or more {what}"))),
        items => Ok(items),
    }
}

fn node(value: &Value<'_>) -> Result<Point> {
    value
        .vector_within(Allowed(limits::STRUCTURE_POINT, "m"))
        .map(point::from_fixed)
}

/// Two nodes, or a table with those as `nodes` and with keys that override the truss's.
fn bar(value: &Value<'_>, truss: &Table<'_>, nodes: &[Point], naming: &Naming) -> Result<Bar> {
    let own: Option<Table<'_>> = value.is_table().then(|| value.to()).transpose()?;
    if let Some(own) = &own {
        own.allow(&["nodes", "area", "young", "density"])?;
    }
    let pair = own.map_or(Ok(*value), |own| own.require("nodes"))?;
    let [from, to] = pair.list("two nodes", |end| naming.find(end))?[..] else {
        return Err(pair.expected("two nodes, such as [0, 1]"));
    };
    if point::length(point::minus(nodes[to], nodes[from])) < SHORTEST_MEMBER {
        return Err(pair.refuse(format_args!(
            "its ends must be at least {SHORTEST_MEMBER} m apart"
        )));
    }
    let source = |key| own.filter(|own| own.has(key)).unwrap_or(*truss);
    Ok(Bar {
        ends: [from, to],
        area: source("area").require("area")?.float(Allowed(AREA, "m²"))?,
        young: young(&source("young").require("young")?)?,
        density: source("density").map("density", density)?.unwrap_or(0.0),
    })
}

pub(super) fn axes(value: &Value<'_>) -> Result<[bool; 3]> {
    let axis = |name: &Value<'_>| name.choice(&[("x", 0), ("y", 1), ("z", 2)]);
    let named = value.list("axes, such as [\"y\", \"z\"]", axis)?;
    Ok([0, 1, 2].map(|axis| named.contains(&axis)))
}

/// A node that is pinned, or a table with a `node` and the `axes` along which it is held.
fn support(value: &Value<'_>, naming: &Naming) -> Result<(usize, [bool; 3])> {
    if !value.is_table() {
        return Ok((naming.find(value)?, [true; 3]));
    }
    let table: Table<'_> = value.to()?;
    table.allow(&["node", "axes"])?;
    let node = naming.find(&table.require("node")?)?;
    Ok((node, table.map("axes", axes)?.unwrap_or([true; 3])))
}

fn panel(value: &Value<'_>, naming: &Naming) -> Result<Vec<[usize; 3]>> {
    let corners = value.list("3 or 4 nodes", |corner| naming.find(corner))?;
    let is_repeated = (1..corners.len().min(4)).any(|at| corners[..at].contains(&corners[at]));
    match corners[..] {
        [a, b, c] if !is_repeated => Ok(vec![[a, b, c]]),
        [a, b, c, d] if !is_repeated => Ok(halves([a, b, c, d]).to_vec()),
        _ => Err(value.expected("3 or 4 different nodes, in order around a panel")),
    }
}
