//! `[[probe]]`.

use truestep::{BodyKind, Real, Vec3, limits};
use truestep_game::{Hits, Probe, Query};

use super::most;
use super::names::Names;
use super::{Scene, body, common};
use crate::error::Result;
use crate::source::{Allowed, Table};

/// The keys of a probe that has a place, and looks for bodies from there.
const SEARCH_KEYS: &[&str] = &[
    "position",
    "on_terrain",
    "rotation",
    "carrier",
    "mask",
    "kinds",
    "sensors",
];

type Reader = fn(&Table<'_>, &mut Scene<'_>) -> Result<Query>;

/// A type's own keys, whether it has the [`SEARCH_KEYS`], and how to read it.
type Type = (&'static [&'static str], bool, Reader);

const TYPES: &[(&str, Type)] = &[
    (
        "ray",
        (&["direction", "length", "hits"], true, |table, _| {
            Ok(Query::Ray(way(table)?, hits(table)?))
        }),
    ),
    (
        "sweep",
        (
            &["shape", "direction", "length", "hits"],
            true,
            |table, scene| {
                let shape = scene.shapes.read(&table.require("shape")?)?;
                Ok(Query::Sweep(shape, way(table)?, hits(table)?))
            },
        ),
    ),
    (
        "overlap",
        (&["shape"], true, |table, scene| {
            scene
                .shapes
                .read(&table.require("shape")?)
                .map(Query::Overlap)
        }),
    ),
    (
        "region",
        (&["size"], true, |table, _| {
            let size = table.require("size")?;
            size.list("3 lengths", |edge| {
                edge.within(Allowed(limits::QUERY_LENGTH, "m"))
            })?;
            size.to().map(Query::Region)
        }),
    ),
    (
        "point",
        (&["range"], true, |table, _| {
            Ok(table.get("range")?.map_or(Query::Point, Query::Nearest))
        }),
    ),
    (
        "gap",
        (&["bodies"], false, |table, scene| {
            scene
                .slots
                .find_two(&table.require("bodies")?)
                .map(Query::Gap)
        }),
    ),
    (
        "impact",
        (&["bodies", "duration"], false, |table, scene| {
            let slots = scene.slots.find_two(&table.require("bodies")?)?;
            Ok(Query::Impact(
                slots,
                table.get("duration")?.unwrap_or(Real::ONE),
            ))
        }),
    ),
    (
        "contacts",
        (&["body"], false, |table, scene| {
            scene
                .slots
                .find(&table.require("body")?)
                .map(Query::Contacts)
        }),
    ),
    (
        "load",
        (&["joint"], false, |table, scene| {
            scene
                .joint_names
                .find(&table.require("joint")?)
                .map(Query::Load)
        }),
    ),
];

pub(super) struct Probes<'a> {
    pub probes: Vec<Probe>,
    pub names: Names<'a>,
}

impl<'a> Probes<'a> {
    pub(super) fn read(root: &Table<'a>, scene: &mut Scene<'_>) -> Result<Self> {
        let (mut probes, mut names) = (Vec::new(), Names::new("probe", most::PROBES));
        for table in root.tables("probe", most::PROBES)? {
            probes.push(probe(&table, scene)?);
            table.require("name")?;
            names.add(&table, 1)?;
        }
        Ok(Self { probes, names })
    }
}

fn probe(table: &Table<'_>, scene: &mut Scene<'_>) -> Result<Probe> {
    let (keys, searches, read) = table.kind(TYPES)?;
    let shared = if searches { SEARCH_KEYS } else { &[] };
    table.allow(&[&["type", "name"], keys, shared].concat())?;
    let mut probe = Probe::new(read(table, scene)?);
    probe.carrier = table.map("carrier", |name| scene.slots.find(name))?;
    probe.pose = common::pose(table, scene.terrain.as_ref())?;
    common::check_position(table, probe.pose.position)?;
    table.set_with("mask", &mut probe.mask, common::groups)?;
    table.set("sensors", &mut probe.sensors)?;
    table.set_with("kinds", &mut probe.kinds, |list| {
        let kinds = list.list("kinds, such as [\"dynamic\"]", |kind| {
            kind.choice(body::KINDS)
        })?;
        let all = [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic];
        Ok(all.map(|kind| kinds.contains(&kind)))
    })?;
    Ok(probe)
}

fn way(table: &Table<'_>) -> Result<Vec3> {
    // Half the engine's limit, so that no rounding of the direction can pass it.
    let allowed = Allowed(
        truestep::real!(0.001)..=*limits::QUERY_LENGTH.end() / 2,
        "m",
    );
    let direction = common::direction(&table.require("direction")?)?;
    Ok(direction * table.require("length")?.within(allowed)?)
}

fn hits(table: &Table<'_>) -> Result<Hits> {
    let choices = [
        ("nearest", Hits::Nearest),
        ("any", Hits::Any),
        ("all", Hits::All),
    ];
    let hits = table.map("hits", |word| word.choice(&choices))?;
    Ok(hits.unwrap_or(Hits::Nearest))
}
