//! Hulls and meshes, from an OBJ file or from lists in the level.

use truestep::{Hull, HullDef, Mesh, MeshDef, Real, Vec3, math, real};

use super::{Built, Shapes};
use crate::error::Result;
use crate::level::engine;
use crate::source::{Allowed, Table, Value};

pub(super) const HULL_KEYS: &[&str] = &[
    "points",
    "file",
    "scale",
    "rounding",
    "max_vertices",
    "user_data",
];
pub(super) const MESH_KEYS: &[&str] = &[
    "file",
    "vertices",
    "triangles",
    "materials",
    "scale",
    "user_data",
];

pub(super) fn hull(table: &Table<'_>, shapes: &mut Shapes<'_>) -> Result<Built> {
    let points = match file_or(table, &["points"])? {
        Some(file) => shapes.obj(&file)?.vertices.clone(),
        None => points(&table.require("points")?)?,
    };
    let points = scaled(points, table)?;
    let mut def = HullDef::new(&points);
    table.set("rounding", &mut def.rounding)?;
    let allowed = Allowed(4..=def.max_vertices, "");
    table.set_with("max_vertices", &mut def.max_vertices, |most| {
        most.count(allowed)
    })?;
    Built::with(table, Hull::bytes_for(points.len()), |bytes| {
        Ok(Hull::build(def, bytes)?.as_bytes().len())
    })
}

pub(super) fn mesh(table: &Table<'_>, shapes: &mut Shapes<'_>) -> Result<Built> {
    let (vertices, triangles, numbers) =
        match file_or(table, &["vertices", "triangles", "materials"])? {
            Some(file) => {
                let obj = shapes.obj(&file)?;
                let number = |name: usize| shapes.materials.number(&obj.material_names[name]);
                let numbers = obj
                    .materials
                    .iter()
                    .map(|name| name.and_then(number).unwrap_or(0));
                (
                    obj.vertices.clone(),
                    obj.triangles.clone(),
                    numbers.collect(),
                )
            }
            None => listed(table, shapes)?,
        };
    let vertices = scaled(vertices, table)?;
    let mut def = MeshDef::new(&vertices, &triangles);
    if let Some(&last @ 1..) = numbers.iter().max() {
        def = def.materials(&shapes.materials.all()[..last.into()], &numbers);
    }
    def.validate()
        .map_err(|error| engine::blame(error, table, &[]))?;
    Built::with(table, def.bytes_needed(), |bytes| {
        Ok(Mesh::build(&def, bytes)?.as_bytes().len())
    })
}

/// Vertices, triangles, and the number of each triangle's material.
type Soup = (Vec<Vec3>, Vec<[u32; 3]>, Vec<u8>);

fn listed(table: &Table<'_>, shapes: &Shapes<'_>) -> Result<Soup> {
    let vertices = points(&table.require("vertices")?)?;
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

/// `file`, or `None` if the table has the `lists` that stand in for it.
fn file_or<'a>(table: &Table<'a>, lists: &[&str]) -> Result<Option<Value<'a>>> {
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

fn points(value: &Value<'_>) -> Result<Vec<Vec3>> {
    value.list("points, such as [[0, 0, 0], [1, 0, 0]]", Value::to)
}

fn scaled(points: Vec<Vec3>, table: &Table<'_>) -> Result<Vec<Vec3>> {
    let Some(value) = table.value("scale") else {
        return Ok(points);
    };
    let factor = |value: &Value<'_>| value.within(Allowed(real!(0.00001)..=real!(100000), ""));
    let scale: [Real; 3] = match value.items() {
        Some(_) => value.list("3 numbers", factor).and_then(|_| value.to())?,
        None => [factor(&value)?; 3],
    };
    let scale = |point: Vec3| [0, 1, 2].map(|axis| math::mul(point.to_array()[axis], scale[axis]));
    Ok(points
        .into_iter()
        .map(|point| scale(point).into())
        .collect())
}
