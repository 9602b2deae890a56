//! Distance fields, sampled from any other solid, less what is cut out of it.

use truestep::query::Posed;
use truestep::{DistanceField, DistanceFieldDef, Figure, Geometry, Pose, Real, Vec3, limits};

use super::{Built, Shapes};
use crate::error::Result;
use crate::level::{common, engine};
use crate::source::{Allowed, Table, Value};

pub(super) const KEYS: &[&str] = &["solid", "cuts", "cell", "user_data"];

/// Samples beyond the solid on each side.
const MARGIN: i64 = 2;

/// The most samples in a field, which take some seconds to bake.
const MAX_SAMPLES: u64 = 1 << 22;

pub(super) fn read(table: &Table<'_>, shapes: &mut Shapes<'_>) -> Result<Built> {
    let solid = table.require("solid")?;
    let (built, solid_table) = closed(&solid, shapes)?;
    let figure = built.figure(&solid_table)?;
    let bounds = figure
        .bounds()
        .ok_or_else(|| solid.refuse("it has no end"))?;
    let def = grid(bounds, &table.require("cell")?)?;
    def.validate()
        .map_err(|error| engine::blame(error, table, &[]))?;
    let solid = place(figure, Pose::IDENTITY, &solid_table)?;

    let mut tools = Vec::new();
    for cut in table.tables("cuts")? {
        cut.allow(&["shape", "position", "rotation"])?;
        tools.push((closed(&cut.require("shape")?, shapes)?, cut));
    }
    let cuts = tools
        .iter()
        .map(|((built, shape), cut)| place(built.figure(shape)?, common::pose(cut, None)?, cut));
    let cuts: Vec<_> = cuts.collect::<Result<_>>()?;

    let distance = |point| {
        let outside = cuts
            .iter()
            .map(|cut| signed_distance(cut, point).saturating_neg());
        outside.fold(signed_distance(&solid, point), Real::max)
    };
    Built::with(table, def.bytes_needed(), |bytes| {
        Ok(DistanceField::build(def, distance, bytes)?.as_bytes().len())
    })
}

/// A shape with an inside.
fn closed<'v>(value: &Value<'v>, shapes: &mut Shapes<'_>) -> Result<(Built, Table<'v>)> {
    let (built, table) = shapes.build(value)?;
    if let Built::Geometry(bytes) = &built
        && let Ok(Geometry::Mesh(mesh)) = Geometry::new(bytes)
        && !mesh.is_closed()
    {
        return Err(table.error("this mesh has an open edge, so it has no inside to sample"));
    }
    Ok((built, table))
}

fn place<'f>(figure: Figure<'f>, pose: Pose, table: &Table<'_>) -> Result<Posed<'f>> {
    Posed::new(figure, pose).map_err(|error| engine::blame(error, table, &[]))
}

fn signed_distance(shape: &Posed<'_>, point: Vec3) -> Real {
    let Ok(Some(nearest)) = shape.nearest(point) else {
        return Real::MAX;
    };
    // A mesh is a skin, and gives the distance to it on both sides.
    match nearest.distance > 0 && shape.contains(point) == Ok(true) {
        true => -nearest.distance,
        false => nearest.distance,
    }
}

fn grid([low, high]: [Vec3; 2], value: &Value<'_>) -> Result<DistanceFieldDef> {
    let cell = value.within(Allowed(limits::VOXEL, "m"))?;
    let size = (high - low).to_array();
    let counts =
        size.map(|edge| (edge.to_bits() + cell.to_bits() - 1) / cell.to_bits() + 1 + 2 * MARGIN);
    let most = *limits::VOXELS.end();
    if counts.iter().any(|&count| count > i64::from(most))
        || counts.iter().product::<i64>() as u64 > MAX_SAMPLES
    {
        let [x, y, z] = counts;
        return Err(value.refuse(format_args!(
            "that takes {x} x {y} x {z} samples; allowed are {most} each way and {MAX_SAMPLES} in all"
        )));
    }
    let centre = low + Vec3::from(size.map(|edge| edge / 2));
    Ok(DistanceFieldDef::new(counts.map(|count| count as u32), cell).centre(centre))
}
