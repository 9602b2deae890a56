//! A mesh as the ground of a level. Its route is planned on the heights of its top, as seen from above.

use std::path::Path;

use truestep::{Real, limits};

use super::grid::Grid;
use super::holes;
use super::plan::Wishes;
use super::settings::refuse_any;
use super::terrain::{Cover, Terrain};
use super::{Outcome, Place, Progress, Settings, UpAxis};
use crate::BakeError;
use crate::obj::Obj;

/// Its top is sampled this many metres apart, or this many times along its longer side if that is fewer.
const FINEST_CELL: f64 = 0.5;
const MOST_CELLS: f64 = 2048.0;
/// A sample this far outside a triangle, as a share of it, still counts. Otherwise one on an edge could fall between two.
const EDGE_SLACK: f64 = 1e-6;

/// A face is a wall if the upward part of its normal is less than this: from 60°.
const WALL: f64 = 0.5;

type Point = [f64; 3];

/// The size of an OBJ file's shape, in its own units and axes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshMeasures {
    /// A face of n corners makes n − 2.
    pub triangles: usize,
    /// The corners of the box around it.
    pub bounds: [[f64; 3]; 2],
    /// Of all its faces.
    pub area: f64,
    /// What it encloses, if it is closed: if each edge is run along as often one way as the other.
    pub volume: Option<f64>,
}

impl MeshMeasures {
    /// Reads an OBJ file.
    ///
    /// # Errors
    ///
    /// If it cannot be read or holds anything wrong. The error gives the line and the cause.
    pub fn read(path: &Path) -> Result<Self, BakeError> {
        let (obj, _) = open(path)?;
        let vertices = points(&obj);
        let bounds = bounds(&vertices);
        let (mut area, mut volume, mut edges) = (0.0, 0.0, [Vec::new(), Vec::new()]);
        for triangle in &obj.triangles {
            // From a corner of its box, so that a far origin costs no precision.
            let [a, b, c] = triangle.map(|corner| minus(vertices[corner as usize], bounds[0]));
            let normal = cross(minus(b, a), minus(c, a));
            (area, volume) = (
                area + dot(normal, normal).sqrt() / 2.0,
                volume + dot(normal, a) / 6.0,
            );
            for [from, to] in [[0, 1], [1, 2], [2, 0]].map(|ends| ends.map(|end| triangle[end])) {
                if from != to {
                    edges[usize::from(from < to)].push([from.min(to), from.max(to)]);
                }
            }
        }
        edges.iter_mut().for_each(|edges| edges.sort_unstable());
        Ok(Self {
            triangles: obj.triangles.len(),
            bounds,
            area,
            volume: (edges[0] == edges[1]).then_some(f64::abs(volume)),
        })
    }
}

/// A mesh file, and how the level places it.
pub(super) struct Mesh {
    pub bytes: Vec<u8>,
    /// Along the file's axes.
    pub scale: Point,
    pub is_z_up: bool,
    /// Of the file's origin. It centres the ground.
    pub position: Point,
}

impl Mesh {
    /// A point of the file in the level's axes.
    fn place(&self, point: Point) -> Point {
        let [x, y, z] = [0, 1, 2].map(|axis| point[axis] * self.scale[axis]);
        let turned = if self.is_z_up { [x, z, -y] } else { [x, y, z] };
        [0, 1, 2].map(|axis| turned[axis] + self.position[axis])
    }

    /// The level's x and z of what the user gave.
    fn locate(&self, option: &str, place: Place, extent: [f64; 2]) -> Outcome<[f64; 2]> {
        let (own, axes) = match (place, self.is_z_up) {
            (Place::Numbers([x, z]), false) => ([x, 0.0, z], "X,Z"),
            (Place::Numbers([x, y]) | Place::Map { east: x, north: y }, true) => {
                ([x, y, 0.0], "X,Y")
            }
            _ => return Err(format!("{option}: a place on a mesh is its own X,Z")),
        };
        let [x, _, z] = self.place(own);
        match x.abs() <= extent[0] / 2.0 && z.abs() <= extent[1] / 2.0 {
            true => Ok([x, z]),
            false => Err(format!(
                "{option}: {place} is outside it; a place is its own {axes}, and `truestep inspect` gives its bounds"
            )),
        }
    }
}

fn open(path: &Path) -> Result<(Obj, Vec<u8>), BakeError> {
    let bytes = Obj::read_bytes(path)
        .map_err(|error| BakeError::in_file(path, format!("cannot read it: {error}")))?;
    Ok((Obj::parse(path, &bytes)?, bytes))
}

pub(super) fn read(
    path: &Path,
    settings: &Settings,
    notes: &mut Vec<String>,
    progress: Progress<'_>,
) -> Result<((Terrain, Wishes), Mesh), BakeError> {
    let blame = |cause| BakeError::in_file(path, cause);
    let reading = &settings.reading;
    let of_grids = [
        ("--crop", settings.crop.is_some()),
        ("--resample", settings.resample.is_some()),
        ("--cell", reading.cell.is_some()),
        ("--nodata", reading.nodata.is_some()),
        ("--height-unit", reading.height_unit.is_some()),
        ("--ground-unit", reading.ground_unit.is_some()),
    ];
    refuse_any(&[&of_grids[..], &reading.of_pictures()].concat(), "a mesh").map_err(blame)?;
    progress("reading", 0.0);
    let (obj, bytes) = open(path)?;
    let ([across, up], is_z_up) = (settings.factors(), settings.up == Some(UpAxis::Z));
    let scale = if is_z_up {
        [across, across, up]
    } else {
        [across, up, across]
    };
    let mut mesh = Mesh {
        bytes,
        scale,
        is_z_up,
        position: [0.0; 3],
    };
    let ground = lay_out(&obj, &mut mesh, settings, notes).map_err(blame)?;
    Ok((ground, mesh))
}

fn lay_out(
    obj: &Obj,
    mesh: &mut Mesh,
    settings: &Settings,
    notes: &mut Vec<String>,
) -> Outcome<(Terrain, Wishes)> {
    let mut vertices: Vec<_> = points(obj)
        .into_iter()
        .map(|point| mesh.place(point))
        .collect();
    let [low, high] = bounds(&vertices);
    let (farthest, most) = (
        low.iter()
            .chain(&high)
            .fold(0.0, |most, part| part.abs().max(most)),
        limits::VERTEX.end(),
    );
    if farthest > most.to_num::<f64>() {
        return Err(format!(
            "it reaches {farthest:.0} m from its origin, and allowed is {most}: move it there, or see --scale"
        ));
    }
    let [wide, tall, deep] = minus(high, low);
    if settings.up.is_none() && deep < tall.min(wide) / 2.0 {
        return Err(format!(
            "it measures {wide:.1} by {tall:.1} by {deep:.1}, so its z may be up and not its y: say which with --up z or --up y"
        ));
    }
    if wide.min(deep) < FINEST_CELL {
        return Err(format!(
            "it measures {wide:.3} by {deep:.3} m, which is no ground to drive on: see --scale and --up"
        ));
    }
    if settings.scale.is_none() {
        notes.push(
            "an OBJ file has no unit, so it is taken as metres; --scale says otherwise".into(),
        );
    }
    mesh.position = [-(low[0] + high[0]) / 2.0, 0.0, -(low[2] + high[2]) / 2.0];
    for vertex in &mut vertices {
        *vertex = [0, 1, 2].map(|axis| vertex[axis] + mesh.position[axis]);
    }
    let (extent, spacing) = ([wide, deep], FINEST_CELL.max(wide.max(deep) / MOST_CELLS));
    let mut grid = top(
        &vertices,
        &obj.triangles,
        extent,
        extent.map(|span| (span / spacing).ceil() as usize + 1),
    );
    if grid.range().is_none() {
        return Err("none of its faces can be seen from above: see --up".into());
    }
    let (cell, holes) = (
        [0, 1].map(|axis| extent[axis] / (grid.size[axis] - 1) as f64),
        holes::fill(&mut grid),
    );
    let locate = |option, place: Option<Place>| {
        place
            .map(|place| mesh.locate(option, place, extent))
            .transpose()
    };
    let wishes = Wishes {
        start: locate("--start", settings.start)?,
        goal: locate("--goal", settings.goal)?,
    };
    Ok((Terrain::new(&grid, cell, holes, Cover::Void), wishes))
}

/// The highest point over each sample of a grid that is centred on the origin.
fn top(vertices: &[Point], triangles: &[[u32; 3]], extent: [f64; 2], size: [usize; 2]) -> Grid {
    let mut grid = Grid {
        size,
        values: vec![f32::NAN; size[0] * size[1]],
    };
    let on_grid = |part: f64, axis: usize| (part / extent[axis] + 0.5) * (size[axis] - 1) as f64;
    for triangle in triangles {
        let own = triangle.map(|corner| vertices[corner as usize]);
        let corners = own.map(|[x, y, z]| [on_grid(x, 0), y, on_grid(z, 1)]);
        let ([a, b, c], [low, high]) = (corners, bounds(&corners));
        let area = |from: Point, to: Point, at: Point| cross(minus(to, from), minus(at, from))[1];
        let span = |axis: usize, last: usize| {
            (low[axis] - 0.001).ceil() as usize..=((high[axis] + 0.001) as usize).min(last)
        };
        let whole = area(a, b, c);
        // A wall falls between the samples, so its edges raise those around them.
        let normal = cross(minus(own[1], own[0]), minus(own[2], own[0]));
        if normal[1] * normal[1] < WALL * WALL * dot(normal, normal) {
            for [from, to] in [[a, b], [b, c], [c, a]] {
                raise_along(&mut grid, from, to);
            }
        }
        for row in span(2, size[1] - 1).filter(|_| whole != 0.0) {
            for column in span(0, size[0] - 1) {
                let at = [column as f64, 0.0, row as f64];
                let shares =
                    [area(b, c, at), area(c, a, at), area(a, b, at)].map(|part| part / whole);
                if shares.iter().all(|&share| share >= -EDGE_SLACK) {
                    let value = &mut grid.values[row * size[0] + column];
                    *value = value.max(dot(shares, [a[1], b[1], c[1]]) as f32);
                }
            }
        }
    }
    grid
}

/// Raises the four samples around each point of a line to its height.
fn raise_along(grid: &mut Grid, from: Point, to: Point) {
    let way = minus(to, from);
    let count = (2.0 * way[0].abs().max(way[2].abs())).ceil().max(1.0);
    for share in (0..=count as usize).map(|step| step as f64 / count) {
        let [x, height, z] = [0, 1, 2].map(|axis| from[axis] + share * way[axis]);
        let (column, row) = (
            (x as usize).min(grid.size[0] - 2),
            (z as usize).min(grid.size[1] - 2),
        );
        for corner in [0, 1, grid.size[0], grid.size[0] + 1] {
            let value = &mut grid.values[row * grid.size[0] + column + corner];
            *value = value.max(height as f32);
        }
    }
}

fn points(obj: &Obj) -> Vec<Point> {
    obj.vertices
        .iter()
        .map(|vertex| vertex.to_array().map(Real::to_num))
        .collect()
}

fn bounds(points: &[Point]) -> [Point; 2] {
    let extreme = |pick: fn(f64, f64) -> f64| {
        [0, 1, 2].map(|axis| points.iter().map(|point| point[axis]).fold(f64::NAN, pick))
    };
    [extreme(f64::min), extreme(f64::max)]
}

fn minus(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Point, b: Point) -> Point {
    [[1, 2], [2, 0], [0, 1]].map(|[j, k]| a[j] * b[k] - a[k] * b[j])
}
