//! Compounds.

use truestep::{Child, Compound, Hull, Material, Piece, Shape};

use super::{Built, Shapes};
use crate::error::Result;
use crate::level::{engine, material, most};
use crate::source::Table;
use crate::work;

pub(super) const KEYS: &[&str] = &["children", "user_data"];

const CHILD_KEYS: &[&str] = &["shape", "position", "rotation", "density", "user_data"];

pub(super) fn read(table: &Table<'_>, shapes: &mut Shapes<'_>) -> Result<Built> {
    let tables = table.require("children")?.tables(most::CHILDREN)?;
    table.spend(work::of(tables.len(), work::CHILD))?;
    let mut pieces = Vec::new();
    for table in &tables {
        table.allow(&[CHILD_KEYS, material::KEYS].concat())?;
        pieces.push(shapes.build(&table.require("shape")?)?);
    }
    let children = tables.iter().zip(&pieces);
    let children: Vec<_> = children
        .map(|(table, (piece, shape))| child(table, piece, shape, shapes))
        .collect::<Result<_>>()?;
    Built::with(table, Compound::bytes_needed(&children), |bytes| {
        Ok(Compound::build(&children, bytes)?.as_bytes().len())
    })
}

fn child<'b>(
    table: &Table<'_>,
    piece: &'b Built,
    shape: &Table<'_>,
    shapes: &Shapes<'_>,
) -> Result<Child<'b>> {
    let piece = match piece {
        Built::Primitive(Shape::Point | Shape::Plane) => None,
        Built::Primitive(shape) => Some(Piece::Primitive(*shape)),
        Built::Geometry(bytes) => Hull::new(bytes).ok().map(Piece::Hull),
    };
    let allowed = "a child is a sphere, a box, a capsule, a cylinder, a cone, a wheel or a hull";
    let kind = shape.require("type")?;
    let mut child = Child::new(piece.ok_or_else(|| kind.refuse(allowed))?);
    child.pose = shapes.inner_pose(table)?;
    if material::KEYS.iter().any(|key| table.has(key)) {
        child.material = Some(shapes.materials.over(Material::new(), table)?);
    }
    table.set("density", &mut child.density)?;
    table.set("user_data", &mut child.user_data)?;
    child
        .validate()
        .map_err(|error| engine::blame(error, table, &[*shape]))?;
    Ok(child)
}
