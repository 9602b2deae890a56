//! `[[solid]]`.

use std::array::from_fn;
use std::collections::BTreeSet;
use std::fmt::Display;

use truestep::query::Posed;
use truestep::{Pose, Real, Vec3, limits, real};

use super::{Draft, Extent, Naming, density, extent, halves, young};
use crate::elastic::voxels::{self, Face, Place, Voxels};
use crate::elastic::{Cells, Frame};
use crate::error::{BakeError, Result};
use crate::level::{Scene, most};
use crate::point::{self, Point};
use crate::source::{Allowed, Table, Value};
use crate::work;

pub(super) const KEYS: &[&str] = &["cells", "cell", "shape", "poisson", "fixed", "collide"];

const CELL: Allowed<'_, Real> = Allowed(real!(0.001)..=real!(100), "m");
const DEFAULT_POISSON: Real = real!(0.3);
/// The most cells of the grid around a shape. Each is a query.
const MAX_GRID: u64 = 1 << 20;
/// A face is on top if it is tilted by less than the angle of this cosine: about 66°.
const UPWARD: f64 = 0.4;
/// A shape that is this share of a cell too long for its cells gets no more of them.
const OVERHANG: f64 = 1e-4;

/// Cells, and where node [0, 0, 0] is.
struct Grid {
    filled: BTreeSet<Place>,
    counts: Place,
    corner: Point,
}

pub(super) fn read(table: &Table<'_>, scene: &mut Scene<'_>, pose: Pose) -> Result<Draft> {
    let cell = table.require("cell")?;
    let edges = match cell.items() {
        Some(_) => cell
            .list("3 numbers", |edge| edge.within(CELL))
            .and(cell.to())?,
        None => Vec3::from([cell.within(CELL)?; 3]),
    };
    let edges = point::from_fixed(edges);
    let grid = match (table.value("shape"), table.value("cells")) {
        (Some(shape), None) => voxelize(&shape, &cell, edges, scene)?,
        (None, Some(cells)) => block(&cells)?,
        (Some(shape), _) => return Err(shape.refuse("give `cells` or `shape`, not both")),
        _ => return Err(table.error("`solid` needs the key `cells` or `shape`")),
    };
    let voxels = Voxels::new(grid.filled);
    if voxels.nodes.len() > *limits::STRUCTURE_NODES.end() as usize {
        return Err(too_many(&cell, voxels.nodes.len()));
    }
    let at =
        |place: &Place| from_fn(|axis| grid.corner[axis] + edges[axis] * f64::from(place[axis]));
    let nodes: Vec<Point> = voxels.nodes.iter().map(at).collect();
    let reach = *limits::STRUCTURE_POINT.end();
    if nodes
        .as_flattened()
        .iter()
        .any(|part| part.abs() > reach.to_num::<f64>())
    {
        return Err(cell.refuse(format_args!(
            "a solid may reach up to {reach} m from its `position`"
        )));
    }

    let mut poisson = DEFAULT_POISSON;
    table.set_within("poisson", &mut poisson, Allowed(limits::POISSON, ""))?;
    let cells = Cells {
        corners: voxels.cells(),
        edges,
        young: young(&table.require("young")?)?,
        poisson: poisson.to_num(),
        density: table.map("density", density)?.unwrap_or(0.0),
    };
    let held = fixed(table, &voxels, grid.counts)?;
    let (top, triangles) = surface(table, &voxels, pose)?;
    Ok(Draft {
        frame: Frame {
            nodes,
            held,
            bars: Vec::new(),
            cells,
        },
        naming: Naming::Grid(voxels, grid.counts),
        top,
        triangles,
    })
}

fn too_many(value: &Value<'_>, nodes: impl Display) -> BakeError {
    let most = *limits::STRUCTURE_NODES.end();
    value.refuse(format_args!(
        "that makes {nodes} nodes, and a structure may have up to {most}"
    ))
}

fn block(cells: &Value<'_>) -> Result<Grid> {
    let most = *limits::STRUCTURE_NODES.end();
    let counts = cells.counts(Allowed(1..=most, "cells"))?;
    let nodes: u64 = counts.iter().map(|&count| u64::from(count) + 1).product();
    if nodes > u64::from(most) {
        return Err(too_many(cells, nodes));
    }
    Ok(Grid {
        filled: voxels::places(counts).collect(),
        counts,
        corner: [0.0; 3],
    })
}

/// The cells whose centres are inside a shape, of a grid that is centred on its box.
fn voxelize(
    shape: &Value<'_>,
    cell: &Value<'_>,
    edges: Point,
    scene: &mut Scene<'_>,
) -> Result<Grid> {
    let (built, table) = scene.shapes.build(shape)?;
    let figure = built.figure(&table)?;
    let posed = Posed::at(figure, Vec3::ZERO).map_err(|error| shape.refuse(error))?;
    let bounds = figure
        .bounds()
        .ok_or_else(|| shape.refuse("it has no end"))?;
    let [low, high] = bounds.corners().map(point::from_fixed);
    let across =
        |axis: usize| libm::ceil((high[axis] - low[axis]) / edges[axis] - OVERHANG).max(1.0);
    let counts: Point = from_fn(across);
    let total: f64 = counts.iter().product();
    if total > MAX_GRID as f64 {
        return Err(cell.refuse(format_args!(
            "the shape's box has {total} such cells, and the most is {MAX_GRID}"
        )));
    }
    shape.spend(total as u64 * work::DISTANCE)?;
    let corner: Point = from_fn(|axis| (low[axis] + high[axis] - counts[axis] * edges[axis]) / 2.0);
    let is_inside = |place: &Place| {
        let centre = |axis: usize| corner[axis] + (f64::from(place[axis]) + 0.5) * edges[axis];
        posed.encloses(from_fn(centre).map(Real::from_num).into()) == Ok(true)
    };
    let counts = counts.map(|count| count as u32);
    let filled: BTreeSet<Place> = voxels::places(counts).filter(is_inside).collect();
    if filled.is_empty() {
        return Err(cell
            .refuse("no such cell has its centre in the shape, which is too thin or not closed"));
    }
    Ok(Grid {
        filled,
        counts,
        corner,
    })
}

/// A node's indices, in a grid of so many cells.
pub(super) fn place(value: &Value<'_>, cells: Place) -> Result<Place> {
    let outside = || {
        value.expected(format_args!(
            "a node's indices, from [0, 0, 0] to {cells:?}"
        ))
    };
    let place: Place = value
        .counts(Allowed(0..=u32::MAX, ""))
        .map_err(|_| outside())?;
    let is_inside = (0..3).all(|axis| place[axis] <= cells[axis]);
    is_inside.then_some(place).ok_or_else(outside)
}

fn fixed(table: &Table<'_>, voxels: &Voxels, cells: Place) -> Result<Vec<[bool; 3]>> {
    let mut held = vec![[false; 3]; voxels.nodes.len()];
    for clamp in table.tables("fixed", most::CLAMPS)? {
        clamp.spend(work::of(voxels.nodes.len(), work::MATCH))?;
        clamp.allow(&["min", "max", "axes"])?;
        let (low, high) = (clamp.require("min")?, clamp.require("max")?);
        let (low, high) = (place(&low, cells)?, place(&high, cells)?);
        let axes = clamp.map("axes", super::truss::axes)?.unwrap_or([true; 3]);
        let is_within =
            |node: &Place| (0..3).all(|axis| (low[axis]..=high[axis]).contains(&node[axis]));
        if !voxels.nodes.iter().any(is_within) {
            return Err(clamp.error(format_args!(
                "the solid has no node from {low:?} to {high:?}"
            )));
        }
        for (held, _) in held
            .iter_mut()
            .zip(&voxels.nodes)
            .filter(|(_, node)| is_within(node))
        {
            (0..3).for_each(|axis| held[axis] |= axes[axis]);
        }
    }
    Ok(held)
}

/// The nodes on top, and the triangles that bodies meet.
fn surface(
    table: &Table<'_>,
    voxels: &Voxels,
    pose: Pose,
) -> Result<(BTreeSet<usize>, Vec<[usize; 3]>)> {
    let up = point::from_fixed(pose.rotation.inverse().rotate(Vec3::Y));
    let is_top = |face: &&Face| point::dot(face.outward, up) > UPWARD;
    let collide = extent(table, "collide")?.unwrap_or(Extent::All);
    let is_met = |face: &&Face| collide == Extent::All || (collide == Extent::Top && is_top(face));
    let faces = voxels.faces();
    let top = faces.iter().filter(is_top).flat_map(|face| face.nodes);
    let triangles = faces
        .iter()
        .filter(is_met)
        .flat_map(|face| halves(face.nodes));
    Ok((top.collect(), triangles.collect()))
}
