//! `[[soft]]`: an elastic solid, or a balloon.

use truestep::query::Posed;
use truestep::{Figure, Geometry, Lattice, Pose, Real, Shape, Vec3, limits, real};

use super::skin::Skin;
use super::surface::Surface;
use super::web::{self, Form, Web};
use super::{Thing, blame};
use crate::error::Result;
use crate::level::shape::{self, Shapes};
use crate::level::{Scene, common, models};
use crate::model::Model;
use crate::point::{self, Point};
use crate::source::{Allowed, Table, Value};
use crate::work;

const KEYS: &[&str] = &[
    "shape",
    "position",
    "on_terrain",
    "rotation",
    "spacing",
    "young",
    "density",
];
const SOLID_KEYS: &[&str] = &["poisson", "yield_stress", "look"];
const BALLOON_KEYS: &[&str] = &["pressure", "wall"];

const SPACING: Allowed<'_, Real> = Allowed(limits::SPACING, "m");
const WALL: Allowed<'_, Real> = Allowed(real!(0.000001)..=real!(1), "m");
/// That of water, in kg/m³.
const DEFAULT_DENSITY: Real = real!(1000);

/// A skin's squares along each axis of its shape: two for each cell, within these bounds.
const SKIN_SQUARES: [u32; 2] = [4, 48];
/// A mesh's edge is halved while it is longer than this many spacings, or it could not bend. A square's diagonal is not.
const LONGEST_EDGE: Real = real!(1.5);

/// A closed shape, in its own frame.
struct Solid<'a> {
    figure: Figure<'a>,
    posed: Posed<'a>,
    bounds: [Point; 2],
    centre: Vec3,
    cubic_metres: f64,
    /// If it is a mesh.
    surface: Option<Surface>,
}

pub(super) fn read(table: &Table<'_>, scene: &mut Scene<'_>) -> Result<Thing> {
    web::allow(table, &[KEYS, SOLID_KEYS, BALLOON_KEYS, web::THREAD_KEYS])?;
    let is_balloon = BALLOON_KEYS.iter().any(|key| table.has(key));
    let (others, advice) = match is_balloon {
        true => (
            SOLID_KEYS,
            "it is a key of a solid, and `pressure` or `wall` makes this a balloon",
        ),
        false => (
            web::THREAD_KEYS,
            "it is a key of a balloon, which has `pressure` and `wall`",
        ),
    };
    table.forbid(others, advice)?;
    let (pose, value) = (
        common::pose(table, scene.terrain.as_ref())?,
        table.require("shape")?,
    );
    let (built, shape) = scene.shapes.build(&value)?;
    let mut solid = Solid::new(built.figure(&shape)?, built.geometry(), &value)?;
    if let Some(litres) = scene.shapes.true_volume(&shape)? {
        solid.cubic_metres = litres.to_num::<f64>() / 1000.0;
    }
    let web = match is_balloon {
        true => balloon(table, solid, pose)?,
        false => {
            let is_box = matches!(built, shape::Built::Primitive(Shape::Box { .. }));
            body(table, solid, is_box, pose, &mut scene.shapes)?
        }
    };
    web.finish(table, scene)
}

impl<'a> Solid<'a> {
    fn new(figure: Figure<'a>, geometry: Option<Geometry<'a>>, shape: &Value<'_>) -> Result<Self> {
        let bounds = figure.bounds().filter(|bounds| bounds.low != bounds.high);
        let bounds = bounds
            .ok_or_else(|| shape.refuse("a soft body needs a shape with a size"))?
            .corners();
        let size = (bounds[1] - bounds[0]).to_array();
        let mass = figure.mass_properties();
        let Some(mass) = mass.filter(|_| size.iter().all(|part| limits::SOFT_SIZE.contains(part)))
        else {
            return Err(shape.refuse(Allowed(limits::SOFT_SIZE, "m across")));
        };
        let mut solid = Self {
            figure,
            posed: Posed::at(figure, Vec3::ZERO).map_err(|error| shape.refuse(error))?,
            bounds: bounds.map(point::from_fixed),
            centre: mass.centre,
            cubic_metres: mass.litres.to_num::<f64>() / 1000.0,
            surface: None,
        };
        if let Some(Geometry::Mesh(mesh)) = geometry {
            let mesh = Model::of_mesh(mesh);
            let surface = Surface::welded(&mesh.vertices, &mesh.triangles).0;
            let model = surface.model();
            if !model.is_closed() {
                return Err(shape.refuse(
                    "the mesh is open, or some faces are turned, so it has no inside; a [[cloth]] may be open",
                ));
            }
            (solid.cubic_metres, solid.surface) = (model.signed_volume().abs(), Some(surface));
        }
        Ok(solid)
    }

    /// The squares along each axis that are about `spacing` wide.
    fn squares(&self, spacing: f64) -> [u32; 3] {
        let [low, high] = self.bounds;
        point::minus(high, low).map(|size| ((size / spacing).round() as u32).max(2))
    }

    fn wrapped(&self, squares: [u32; 3]) -> Surface {
        Surface::around(&self.posed, self.bounds, self.centre, squares)
    }
}

fn body(
    table: &Table<'_>,
    mut solid: Solid<'_>,
    is_box: bool,
    pose: Pose,
    shapes: &mut Shapes<'_>,
) -> Result<Web> {
    let spacing = table.require("spacing")?.within(SPACING)?;
    let (nodes, cells, faces) = cut(&solid.figure, spacing).map_err(|error| blame(error, table))?;
    let look = table.value("look");
    let file = match look {
        None => shape::with_file(&table.require("shape")?.to()?)?,
        Some(look) if look.to() == Ok(false) => None,
        Some(look) => {
            let file: Table<'_> = (look.to())
                .map_err(|_| look.expected("false, or a table such as { file = \"bear.obj\" }"))?;
            file.allow(models::KEYS)?;
            Some(file)
        }
    };
    let culprit = look.unwrap_or(table.require("shape")?);
    let mesh = match file {
        Some(file) => Some(Surface::of_file(&file, shapes)?),
        None => solid.surface.take(),
    };
    let surface = match mesh {
        _ if file.is_none() && (is_box || look.is_some()) => Surface::default(),
        Some(mesh) => refined(&mesh, spacing, &culprit)?,
        None => {
            let [fewest, most] = SKIN_SQUARES;
            let squares = solid.squares(spacing.to_num::<f64>() / 2.0);
            solid.wrapped(squares.map(|count| count.clamp(fewest, most)))
        }
    };
    table.spend(work::of(
        nodes.len() + surface.triangles.len(),
        work::SOFT_PART,
    ))?;
    let skin = Skin::new(&surface, &nodes, &cells).map_err(|error| culprit.refuse(error))?;
    let skin = skin.ok_or_else(|| {
        culprit.refuse("a part of its surface is over 7 cells from the nearest cell")
    })?;
    let mut web = Web::new(Form::Solid(nodes, cells, faces), pose);
    (web.skin, web.settings.mass) = (skin, weight(table, solid.cubic_metres)?);
    Ok(web)
}

type Cells = (Vec<Vec3>, Vec<[u32; 8]>, Vec<[u32; 3]>);

fn cut(solid: &Figure<'_>, spacing: Real) -> std::result::Result<Cells, truestep::Error> {
    let mut bytes = vec![0; Lattice::bytes_needed(solid, spacing)?];
    let Lattice {
        nodes,
        cells,
        faces,
        ..
    } = Lattice::build(solid, spacing, &mut bytes)?;
    Ok((
        nodes.iter().collect(),
        cells.iter().collect(),
        faces.iter().collect(),
    ))
}

fn balloon(table: &Table<'_>, solid: Solid<'_>, pose: Pose) -> Result<Web> {
    let pressure = Allowed(real!(0.001)..=*limits::PRESSURE.end(), "Pa");
    table.require("pressure")?.within(pressure)?;
    let wall: f64 = table.require("wall")?.within(WALL)?.to_num();
    let young = table
        .require("young")?
        .within(Allowed(limits::MODULUS, "Pa"))?;
    let key = table.require("spacing")?;
    let spacing = key.within(SPACING)?;
    let surface = match &solid.surface {
        Some(mesh) => refined(mesh, spacing, &key)?,
        None => {
            let squares = solid.squares(spacing.to_num());
            let [x, y, z] = squares.map(u64::from);
            let (nodes, most) = (2 * (x * y + y * z + z * x) + 2, *limits::NODES.end());
            if nodes > u64::from(most) {
                return Err(key.refuse(format_args!(
                    "that makes {nodes} nodes, and one thing may have up to {most}"
                )));
            }
            solid.wrapped(squares)
        }
    };
    table.spend(work::of(surface.vertices.len(), work::SOFT_PART))?;
    let mass = weight(table, surface.area() * wall)?;
    let mut web = Web::new(Form::Sheet(surface.vertices, surface.triangles), pose);
    web.settings.mass = mass;
    web.settings.stretch = Some(Real::saturating_from_num(young.to_num::<f64>() * wall));
    Ok(web)
}

fn refined(mesh: &Surface, spacing: Real, culprit: &Value<'_>) -> Result<Surface> {
    let most = Surface::MOST_TRIANGLES;
    let too_many = || {
        culprit.refuse(format_args!(
            "cut to its `spacing`, the surface has over {most} triangles"
        ))
    };
    mesh.refined(spacing * LONGEST_EDGE).ok_or_else(too_many)
}

/// That of so much of its material. `None` if the table has a `mass`.
fn weight(table: &Table<'_>, cubic_metres: f64) -> Result<Option<Real>> {
    match (table.value("density"), table.has("mass")) {
        (Some(density), true) => Err(density.refuse("give `mass` or `density`, not both")),
        (None, true) => Ok(None),
        (_, false) => {
            let density = table.map("density", |value| {
                value.within(Allowed(limits::DENSITY, "kg/m³"))
            })?;
            Ok(Some(Real::saturating_from_num(
                density.unwrap_or(DEFAULT_DENSITY).to_num::<f64>() * cubic_metres,
            )))
        }
    }
}
