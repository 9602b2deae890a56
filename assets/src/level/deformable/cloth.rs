//! `[[cloth]]`: a grid, or a mesh.

use truestep::{Pose, Quat, Real, Vec3, limits};

use super::flipbook::Cycle;
use super::surface::Surface;
use super::web::{self, Form, Web};
use super::{Thing, place};
use crate::error::Result;
use crate::level::{Scene, common, models};
use crate::source::{Allowed, Table};

const KEYS: &[&str] = &["stretch", "loop"];
const GRID_KEYS: &[&str] = &["corner", "edges", "nodes", "shear"];
const MESH_KEYS: &[&str] = &[
    "vertices",
    "triangles",
    "position",
    "on_terrain",
    "rotation",
    "pressure",
];

pub(super) fn read(table: &Table<'_>, scene: &mut Scene<'_>) -> Result<Thing> {
    let mesh_keys = [MESH_KEYS, models::KEYS].concat();
    web::allow(table, &[KEYS, GRID_KEYS, &mesh_keys, web::THREAD_KEYS])?;
    let is_mesh = ["file", "vertices", "triangles"]
        .iter()
        .any(|key| table.has(key));
    let (others, advice) = match is_mesh {
        true => (GRID_KEYS, "it is a key of a grid, and this cloth is a mesh"),
        false => (
            &mesh_keys[..],
            "it is a key of a cloth with `file` or `vertices`; a grid has `corner` and `edges`",
        ),
    };
    table.forbid(others, advice)?;
    let mut web = if is_mesh {
        mesh(table, scene)?
    } else {
        grid(table)?
    };
    web.cycle = table.map("loop", |value| Cycle::read(&value.to()?, scene))?;
    web.finish(table, scene)
}

fn grid(table: &Table<'_>) -> Result<Web> {
    let corner = table.map("corner", place)?.unwrap_or(Vec3::ZERO);
    let (list, what) = (
        table.require("edges")?,
        "two edges, such as [[1, 0, 0], [0, -1, 0]]",
    );
    let [across, down] = list.list(what, place)?[..] else {
        return Err(list.expected(format_args!("a list of {what}")));
    };
    let directions = across.normalized().zip(down.normalized());
    if directions.is_none_or(|(a, b)| a.cross(b).length() < truestep::real!(0.001)) {
        return Err(list.refuse("each needs a length, and they may not be parallel"));
    }
    let nodes = table
        .require("nodes")?
        .counts(Allowed(2..=limits::NODES.end() / 2, ""))?;
    Ok(Web::new(
        Form::Grid([across, down], nodes),
        Pose::new(corner, Quat::IDENTITY),
    ))
}

fn mesh(table: &Table<'_>, scene: &mut Scene<'_>) -> Result<Web> {
    let (surface, welded) = match (
        table.value("file"),
        ["vertices", "triangles"].iter().find(|key| table.has(key)),
    ) {
        (Some(file), Some(key)) => {
            return Err(file.refuse(format_args!("give `file` or `{key}`, not both")));
        }
        (Some(_), None) => (Surface::of_file(table, &mut scene.shapes)?, Vec::new()),
        (None, _) => listed(table)?,
    };
    let pose = common::pose(table, scene.terrain.as_ref())?;
    let mut web = Web::new(Form::Sheet(surface.vertices, surface.triangles), pose);
    web.nodes.welded = welded;
    Ok(web)
}

fn listed(table: &Table<'_>) -> Result<(Surface, Vec<Option<u32>>)> {
    let vertices = models::listed_points(table, "vertices", Real::ONE)?;
    let list = table.require("triangles")?;
    let Some(last) = (vertices.len() as u32).checked_sub(1) else {
        return Err(table.require("vertices")?.expected("three or more points"));
    };
    let triangles = list.list("triangles, such as [[0, 1, 2]]", |triangle| {
        triangle.counts(Allowed(0..=last, ""))
    })?;
    let (surface, welded) = Surface::welded(&vertices, &triangles);
    match surface.triangles.is_empty() {
        true => Err(list.refuse("it needs a triangle with three different corners")),
        false => Ok((surface, welded)),
    }
}
