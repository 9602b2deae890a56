//! A mesh as the ground of a level. Its route is planned on the heights of its top, as seen from above.

use std::path::{Component, Path, PathBuf};

use truestep::limits;

use super::grid::Grid;
use super::plan::Wishes;
use super::settings::refuse_any;
use super::terrain::{Cover, Terrain, to_micrometres};
use super::{File, Outcome, Place, Progress, Settings, UpAxis, holes, measures};
use crate::model::{Format, Model};
use crate::point::{self, Point, bounds, cross, dot, from_fixed, minus};
use crate::{BakeError, files};

/// Its top is sampled this many metres apart, or this many times along its longer side if that is fewer.
const FINEST_CELL: f64 = 0.5;
const MOST_CELLS: f64 = 2048.0;
/// A sample this far outside a triangle, as a share of it, still counts. Otherwise one on an edge could fall between two.
const EDGE_SLACK: f64 = 1e-6;

/// A face is a wall if the upward part of its normal is less than this: from 60°.
const WALL: f64 = 0.5;

/// A mesh file, and how the level places it.
pub(super) struct Mesh {
    /// Its copy, and then those of the files that it names.
    pub files: Vec<File>,
    /// Where those came from.
    pub sources: Vec<PathBuf>,
    /// Along the file's axes.
    pub scale: Point,
    pub is_z_up: bool,
    /// The point of the file that is the middle of the level.
    pub origin: Point,
}

impl Mesh {
    /// A point of the file in the level's axes.
    fn place(&self, point: Point) -> Point {
        let [x, y, z] = [0, 1, 2].map(|axis| (point[axis] - self.origin[axis]) * self.scale[axis]);
        if self.is_z_up { [x, z, -y] } else { [x, y, z] }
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

/// The name of a mesh's copy.
pub(super) fn copy_name(format: Format) -> &'static str {
    match format {
        Format::Obj => "terrain.obj",
        Format::Gltf => "terrain.gltf",
        Format::Glb => "terrain.glb",
    }
}

/// A file that a model names keeps its place within the model's folder. From elsewhere, it is found by its name.
fn copy_of(file: &Path, model: &Path) -> Result<File, BakeError> {
    let is_inside = |path: &&Path| {
        path.components()
            .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
    };
    let inside = file
        .strip_prefix(model.parent().unwrap_or(model))
        .ok()
        .filter(is_inside);
    let name = inside.map_or(file.file_name().unwrap_or_default().into(), |path| {
        path.components()
            .filter(|part| *part != Component::CurDir)
            .collect()
    });
    Ok((
        name,
        files::read(file).map_err(|cause| BakeError::unreadable(file, &cause))?,
    ))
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
        ("--detail", settings.detail),
        ("--cover", settings.cover.is_some()),
        ("--cell", reading.cell.is_some()),
        ("--nodata", reading.nodata.is_some()),
        ("--height-unit", reading.height_unit.is_some()),
        ("--ground-unit", reading.ground_unit.is_some()),
    ];
    refuse_any(&[&of_grids[..], &reading.of_pictures()].concat(), "a mesh").map_err(blame)?;
    progress("reading", 0.0);
    let (model, bytes) = measures::open(path)?;
    notes.extend(model.notes.iter().cloned());
    let sources: Vec<_> = model
        .files
        .iter()
        .filter(|file| file.is_file())
        .cloned()
        .collect();
    let copies = sources.iter().map(|file| copy_of(file, path));
    let files = [Ok((copy_name(model.format).into(), bytes))]
        .into_iter()
        .chain(copies);
    let ([across, up], is_z_up) = (settings.factors(), settings.up == Some(UpAxis::Z));
    let scale = if is_z_up {
        [across, across, up]
    } else {
        [across, up, across]
    };
    let mut mesh = Mesh {
        files: files.collect::<Result<_, _>>()?,
        sources,
        scale,
        is_z_up,
        origin: [0.0; 3],
    };
    let ground = lay_out(&model, &mut mesh, settings, notes).map_err(blame)?;
    Ok((ground, mesh))
}

fn lay_out(
    model: &Model,
    mesh: &mut Mesh,
    settings: &Settings,
    notes: &mut Vec<String>,
) -> Outcome<(Terrain, Wishes)> {
    let points = || model.vertices.iter().copied().map(from_fixed);
    let [low, high] = bounds(points());
    mesh.origin = [0, 1, 2].map(|axis| to_micrometres(low[axis].midpoint(high[axis])));
    mesh.origin[if mesh.is_z_up { 2 } else { 1 }] = 0.0;
    let vertices: Vec<_> = points().map(|point| mesh.place(point)).collect();
    let [low, high] = bounds(vertices.iter().copied());
    let (farthest, most) = (
        low.iter()
            .chain(&high)
            .fold(0.0, |most, part| part.abs().max(most)),
        limits::VERTEX.end(),
    );
    if farthest > most.to_num::<f64>() {
        return Err(format!(
            "it reaches {farthest:.0} m from its middle, and allowed is {most}: see --scale"
        ));
    }
    let [wide, tall, deep] = minus(high, low);
    // The glTF standard has y up, and metres.
    if settings.up.is_none() && model.format == Format::Obj && deep < tall.min(wide) / 2.0 {
        return Err(format!(
            "it measures {wide:.1} by {tall:.1} by {deep:.1}, so its z may be up and not its y: say which with --up z or --up y"
        ));
    }
    if wide.min(deep) < FINEST_CELL {
        return Err(format!(
            "it measures {wide:.3} by {deep:.3} m, which is no ground to drive on: see --scale and --up"
        ));
    }
    if settings.scale.is_none() && model.format == Format::Obj {
        notes.push(
            "an OBJ file has no unit, so it is taken as metres; --scale says otherwise".into(),
        );
    }
    let (extent, spacing) = ([wide, deep], FINEST_CELL.max(wide.max(deep) / MOST_CELLS));
    let mut grid = top(
        &vertices,
        &model.triangles,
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
        let ([a, b, c], [low, high]) = (corners, bounds(corners));
        let area = |from: Point, to: Point, at: Point| cross(minus(to, from), minus(at, from))[1];
        let span = |axis: usize, last: usize| {
            (low[axis] - 0.001).ceil() as usize..=((high[axis] + 0.001) as usize).min(last)
        };
        let whole = area(a, b, c);
        // A wall falls between the samples, so its edges raise those around them.
        let normal = point::normal(own);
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
