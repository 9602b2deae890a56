//! Hulls and meshes, from a model's file or from lists in the level.

use truestep::{Hull, HullDef, Mesh, MeshDef, Vec3, math};

use super::{Built, Shapes};
use crate::error::Result;
use crate::level::{engine, models, most};
use crate::model::Surface;
use crate::source::{Allowed, Table, Value};
use crate::work;

pub(super) const HULL_KEYS: &[&str] = &[
    "points",
    "file",
    "object",
    "origin",
    "scale",
    "up",
    "rounding",
    "max_vertices",
    "user_data",
];
pub(super) const MESH_KEYS: &[&str] = &[
    "file",
    "surface",
    "vertices",
    "triangles",
    "materials",
    "object",
    "origin",
    "scale",
    "up",
    "user_data",
];

pub(super) fn hull(table: &Table<'_>, shapes: &mut Shapes<'_>) -> Result<Built> {
    let points = match file_or(table, &["points"])? {
        Some(_) => {
            let (_, model) = shapes.models.read(table, shapes.size)?;
            shapes.note_unused_materials(table, &model);
            model.vertices.clone()
        }
        None => models::listed_points(table, "points", shapes.size)?,
    };
    let mut def = HullDef::new(&points);
    table.set("rounding", &mut def.rounding)?;
    def.rounding = math::mul(def.rounding, shapes.size);
    let allowed = Allowed(4..=def.max_vertices, "");
    table.set_with("max_vertices", &mut def.max_vertices, |most| {
        most.count(allowed)
    })?;
    table.spend(work::of(points.len(), work::HULL_POINT))?;
    Built::with(table, Hull::bytes_for(points.len()), |bytes| {
        Ok(Hull::build(def, bytes)?.as_bytes().len())
    })
}

pub(super) fn mesh(table: &Table<'_>, shapes: &mut Shapes<'_>) -> Result<Built> {
    for patch in table
        .get::<Table<'_>>("surface")?
        .map_or(Ok(Vec::new()), |own| own.tables("patches", most::PATCHES))?
    {
        patch.map("material", |name| shapes.materials.find_or_stock(name))?;
    }
    let (vertices, triangles, numbers) =
        match file_or(table, &["vertices", "triangles", "materials"])? {
            Some(_) => {
                let (_, model) = shapes.models.read(table, shapes.size)?;
                let number = |surface: &Surface| shapes.materials.number(&surface.name);
                let numbers = model
                    .surfaces_by_face()
                    .map(|surface| surface.and_then(number).unwrap_or(0));
                (
                    model.vertices.clone(),
                    model.triangles.clone(),
                    numbers.collect(),
                )
            }
            None => listed(table, shapes)?,
        };
    let mut def = MeshDef::new(&vertices, &triangles);
    if let Some(&last @ 1..) = numbers.iter().max() {
        def = def.materials(&shapes.materials.all()[..last.into()], &numbers);
    }
    def.validate()
        .map_err(|error| engine::blame(error, table, &[]))?;
    table.spend(work::of(triangles.len(), work::MESH_TRIANGLE))?;
    table.log().progress("making a collision mesh", 0.0);
    Built::with(table, def.bytes_needed(), |bytes| {
        Ok(Mesh::build(def, bytes)?.as_bytes().len())
    })
}

/// Vertices, triangles, and the number of each triangle's material.
type Soup = (Vec<Vec3>, Vec<[u32; 3]>, Vec<u8>);

fn listed(table: &Table<'_>, shapes: &Shapes<'_>) -> Result<Soup> {
    let vertices = models::listed_points(table, "vertices", shapes.size)?;
    let last = (vertices.len() as u32).saturating_sub(1);
    let triangles = table.require("triangles")?;
    let triangles = triangles.list("triangles, such as [[0, 1, 2]]", |triangle| {
        triangle.counts(Allowed(0..=last, ""))
    })?;
    let numbers = table.map("materials", |names| {
        let numbers = names.list("names", |name| shapes.materials.find_number(name))?;
        match numbers.len() == triangles.len() {
            true => Ok(numbers),
            false => Err(names.expected(format_args!("{} names, one a triangle", triangles.len()))),
        }
    })?;
    Ok((vertices, triangles, numbers.unwrap_or_default()))
}

/// `file` or `surface`, or `None` if the table has the `lists` that stand in for it.
fn file_or<'a>(table: &Table<'a>, lists: &[&str]) -> Result<Option<Value<'a>>> {
    if let Some(surface) = table.value("surface") {
        return match lists.iter().chain(&["file"]).find(|key| table.has(key)) {
            Some(key) => Err(surface.error(format_args!("give `surface` or `{key}`, not both"))),
            None => Ok(Some(surface)),
        };
    }
    match (table.value("file"), lists.iter().find(|key| table.has(key))) {
        (Some(file), Some(key)) => {
            Err(file.refuse(format_args!("give `file` or `{key}`, not both")))
        }
        (None, None) => Err(table.error(format_args!(
            "`shape` needs the key `{}` or `file`",
            lists[0]
        ))),
        (file, _) => Ok(file),
    }
}
