//! Distance fields, sampled from any other solid, less what is cut out of it.

use std::cell::Cell;

use truestep::query::Posed;
use truestep::{DistanceField, DistanceFieldDef, Geometry, Mesh, Pose, Real, Vec3, limits, math};

use super::{Built, Shapes};
use crate::error::Result;
use crate::level::{engine, most};
use crate::source::{Allowed, Table, Value};
use crate::work;

pub(super) const KEYS: &[&str] = &["solid", "cuts", "cell", "user_data"];

/// Samples beyond the solid on each side.
const MARGIN: i64 = 2;

/// The most samples in a field, which take some seconds to bake.
const MAX_SAMPLES: u64 = 1 << 22;

pub(super) fn read(table: &Table<'_>, shapes: &mut Shapes<'_>) -> Result<Built> {
    let solid = table.require("solid")?;
    let (built, solid_table) = closed(&solid, shapes)?;
    let bounds = built
        .figure(&solid_table)?
        .bounds()
        .ok_or_else(|| solid.refuse("it has no end"))?;
    let def = grid(bounds.corners(), &table.require("cell")?, shapes.size)?;
    def.validate()
        .map_err(|error| engine::blame(error, table, &[]))?;
    let solid = Solid::new(&built, Pose::IDENTITY, &solid_table)?;

    let samples = def.counts.iter().map(|&count| count as usize).product();
    let sampling = |built: &Built| match built {
        Built::Primitive(_) => work::of(samples, work::DISTANCE),
        Built::Geometry(_) => work::of(samples, work::DISTANCE_TO_GEOMETRY),
    };
    let (mut tools, mut all_sampling) = (Vec::new(), sampling(&built));
    for cut in table.tables("cuts", most::CUTS)? {
        cut.allow(&["shape", "position", "rotation"])?;
        let tool = closed(&cut.require("shape")?, shapes)?;
        all_sampling += sampling(&tool.0);
        tools.push((tool, cut));
    }
    table.spend(all_sampling)?;
    let cuts = tools
        .iter()
        .map(|((built, shape), cut)| Solid::new(built, shapes.inner_pose(cut)?, shape));
    let cuts: Vec<_> = cuts.collect::<Result<_>>()?;

    let (log, done) = (table.log(), Cell::new(0_u32));
    let distance = |point| {
        log.progress(
            "sampling distances",
            f64::from(done.replace(done.get() + 1)) / samples as f64,
        );
        let outside = cuts.iter().map(|cut| cut.distance(point).saturating_neg());
        outside.fold(solid.distance(point), Real::max)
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

struct Solid<'a> {
    posed: Posed<'a>,
    pose: Pose,
    /// To a query a mesh is a skin, with the same distance on both sides.
    mesh: Option<Mesh<'a>>,
}

impl<'a> Solid<'a> {
    fn new(built: &'a Built, pose: Pose, table: &Table<'_>) -> Result<Self> {
        let posed = Posed::new(built.figure(table)?, pose);
        Ok(Self {
            posed: posed.map_err(|error| engine::blame(error, table, &[]))?,
            pose,
            mesh: match built {
                Built::Geometry(bytes) => Mesh::new(bytes).ok(),
                Built::Primitive(_) => None,
            },
        })
    }

    /// Negative inside.
    fn distance(&self, point: Vec3) -> Real {
        let Ok(Some(nearest)) = self.posed.nearest(point) else {
            return Real::MAX;
        };
        let local = self
            .pose
            .rotation
            .inverse()
            .rotate(point - self.pose.position);
        match self.mesh.is_some_and(|mesh| mesh.contains(local)) {
            true => -nearest.distance.abs(),
            false => nearest.distance,
        }
    }
}

fn grid([low, high]: [Vec3; 2], value: &Value<'_>, factor: Real) -> Result<DistanceFieldDef> {
    let cell = math::mul(value.within(Allowed(limits::VOXEL, "m"))?, factor);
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
