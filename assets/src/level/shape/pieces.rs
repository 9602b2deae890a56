//! `fracture = { ... }`: a convex shape as a compound of glued pieces.

use std::f64::consts::TAU;

use truestep::{Bond, Child, Compound, Hull, HullDef, Real, Shape, Vec3, limits, real};

use super::{Built, Shapes};
use crate::error::Result;
use crate::level::engine;
use crate::point::{self, Point, minus, plus};
use crate::source::{Allowed, Table, Value};
use crate::voronoi::{Beyond, Face, Polyhedron};
use crate::work;

const DEFAULT_PIECES: u32 = 12;

/// In newton seconds for each square metre that two pieces share.
const STRENGTH: std::ops::RangeInclusive<Real> = real!(0.001)..=real!(100_000_000);

/// A circle becomes a polygon of this many sides. A ball has half as many bands.
const SIDES: u32 = 12;

/// A face with less than this share of its piece's surface gets no bond, which would hold next to nothing.
const LEAST_SHARE: f64 = 0.002;

/// A face stands on the ground if its normal points down within this much of the one that does so most.
const FOOT_SLACK: Real = real!(0.05);

/// The ground's glue is this many times as strong, so that a wall is holed before it is uprooted.
const FOOTING: f64 = 4.0;

/// A shape that was cut.
pub(in crate::level) struct Pieces {
    pub shape: Shape,
    pub count: u32,
    pub bonds: Vec<Bond>,
    /// Of the shape as it was given. The polyhedron that stands for a round one has less.
    pub litres: Real,
}

impl Shapes<'_> {
    /// `down` is in the shape's frame, if the ground is to hold the pieces on that side.
    pub(in crate::level) fn cut(
        &mut self,
        shape: &Value<'_>,
        fracture: &Value<'_>,
        down: Option<Vec3>,
    ) -> Result<Pieces> {
        let not_a_table = |_| fracture.expected("a table such as { pieces = 12, strength = 500 }");
        let table: Table<'_> = fracture.to().map_err(not_a_table)?;
        table.allow(&["pieces", "strength", "seed"])?;
        let count = table.map("pieces", |value| value.count(Allowed(limits::PIECES, "")))?;
        let count = count.unwrap_or(DEFAULT_PIECES);
        let allowed = Allowed(STRENGTH, "N s for each square metre");
        let strength = table.require("strength")?.within(allowed)?;

        table.spend(u64::from(count) * (work::PIECE + u64::from(count) * work::PIECE_PAIR))?;
        let (built, shape) = self.build(shape)?;
        if let Built::Primitive(primitive) = built {
            let checked = truestep::BodyDef::fixed(primitive).validate();
            checked.map_err(|error| engine::blame(error, &shape, &[]))?;
        }
        let solid = built.figure(&shape)?.mass_properties();
        let whole = outline(&built, &shape)?;
        let whole = Hull::new(&whole).map_err(|error| shape.error(error))?;
        let cells = polyhedron(&whole).cells(count as usize, table.get("seed")?.unwrap_or(0));
        let compound = compound(&cells).map_err(|error| {
            table.error(format_args!(
                "the shape is too small or too thin for {count} pieces: {error}"
            ))
        })?;
        Ok(Pieces {
            shape: self.add(compound, shape.get("user_data")?.unwrap_or(0), &table)?,
            count,
            bonds: bonds(&cells, &feet(&whole, down), strength.to_num()),
            litres: solid.unwrap_or(whole.mass_properties()).litres,
        })
    }
}

/// The bytes of a hull with no rounding that stands for the shape.
fn outline(built: &Built, shape: &Table<'_>) -> Result<Vec<u8>> {
    let allowed = "`fracture` cuts a sphere, a box, a capsule, a cylinder, a cone or a hull";
    let kind = shape.require("type")?;
    let points = match built {
        Built::Primitive(primitive) => points_of(*primitive),
        Built::Geometry(bytes) => Hull::new(bytes).ok().map(|hull| {
            let core: Vec<_> = hull.vertices().map(point::from_fixed).collect();
            grown(&core, hull.rounding())
        }),
    };
    let points = points.ok_or_else(|| kind.refuse(allowed))?;
    let [low, high] = point::bounds(points.iter().copied());
    // A compound's bounds, which the engine checks, may be up to twice its true size.
    let most = *limits::BREAKABLE_SIZE.end() / 2;
    if minus(high, low).iter().any(|&size| size > most) {
        let cause = format!("a body with `fracture` is at most {most} m along each axis");
        return Err(shape.error(cause));
    }
    hull(points).map_err(|error| shape.error(format_args!("it cannot be cut: {error}")))
}

/// The rounding of a cylinder or a cone is left out.
fn points_of(shape: Shape) -> Option<Vec<Point>> {
    let half = |length: Real| length.to_num::<f64>() / 2.0;
    let corners = |size: Vec3, rounding: Real| {
        let core = size.to_array().map(|edge| half(edge - rounding * 2));
        let side = |index: usize, axis: usize| if index >> axis & 1 == 0 { -1.0 } else { 1.0 };
        let corner = |index| [0, 1, 2].map(|axis| core[axis] * side(index, axis));
        grown(&[0, 1, 2, 3, 4, 5, 6, 7].map(corner), rounding)
    };
    Some(match shape {
        Shape::Sphere { radius } => grown(&[[0.0; 3]], radius),
        Shape::Box { size } => corners(size, Real::ZERO),
        Shape::RoundedBox { size, rounding } => corners(size, rounding),
        Shape::Capsule { radius, length } => {
            grown(&[-1.0, 1.0].map(|y| [0.0, y * half(length), 0.0]), radius)
        }
        Shape::Cylinder { radius, height, .. } => {
            let rim = |side: f64| circle(radius.to_num(), side * half(height));
            rim(-1.0).chain(rim(1.0)).collect()
        }
        Shape::Cone { radius, height, .. } => {
            let base = circle(radius.to_num(), -half(height));
            base.chain([[0.0, half(height), 0.0]]).collect()
        }
        _ => return None,
    })
}

fn circle(radius: f64, y: f64) -> impl Iterator<Item = Point> {
    (0..SIDES).map(move |side| {
        let (sine, cosine) = libm::sincos(TAU * f64::from(side) / f64::from(SIDES));
        [radius * cosine, y, radius * sine]
    })
}

/// Points on a ball about each of `core`.
fn grown(core: &[Point], radius: Real) -> Vec<Point> {
    let radius: f64 = radius.to_num();
    let ball = (0..=SIDES / 2).flat_map(|band| {
        let (sine, cosine) = libm::sincos(TAU * f64::from(band) / f64::from(SIDES));
        circle(radius * sine, radius * cosine)
    });
    let around = |offset| core.iter().map(move |&centre| plus(centre, offset));
    ball.flat_map(around).collect()
}

fn to_fixed(point: Point) -> Vec3 {
    point::to_fixed(point, f64::from(i32::MAX)).unwrap_or_default()
}

fn hull(points: Vec<Point>) -> std::result::Result<Vec<u8>, truestep::Error> {
    let mut points: Vec<_> = points.into_iter().map(to_fixed).collect();
    points.sort_by_key(|point| point.to_array());
    points.dedup();
    let mut bytes = vec![0; Hull::bytes_for(points.len())];
    let hull = Hull::build(HullDef::new(&points), &mut bytes)?;
    Ok(hull.as_bytes().to_vec())
}

fn polyhedron(hull: &Hull<'_>) -> Polyhedron {
    let vertices: Vec<_> = hull.vertices().map(point::from_fixed).collect();
    let faces = hull.faces().enumerate().map(|(index, face)| Face {
        beyond: Beyond::Outside(index),
        corners: face
            .corners()
            .map(|corner| vertices[corner as usize])
            .collect(),
    });
    Polyhedron(faces.collect())
}

/// Each cell is a hull about its own centre, which is the origin of the body that it may become.
fn compound(cells: &[Polyhedron]) -> std::result::Result<Vec<u8>, truestep::Error> {
    let mut hulls = Vec::new();
    for cell in cells {
        let centre = cell.centre();
        let corners = cell.corners().map(|at| minus(at, centre));
        hulls.push((hull(corners.collect())?, to_fixed(centre)));
    }
    let mut children = Vec::new();
    for (bytes, centre) in &hulls {
        children.push(Child::new(Hull::new(bytes)?).at(*centre));
    }
    let mut bytes = vec![0; Compound::bytes_needed(&children)];
    Ok(Compound::build(&children, &mut bytes)?.as_bytes().to_vec())
}

/// Whether each face of the whole stands on the ground.
fn feet(whole: &Hull<'_>, down: Option<Vec3>) -> Vec<bool> {
    let facing = |face: truestep::HullFace<'_>| down.map(|down| face.normal().dot(down));
    let most = whole.faces().filter_map(facing).max().unwrap_or_default();
    let is_foot = |face| facing(face).is_some_and(|own| own >= most - FOOT_SLACK);
    whole.faces().map(is_foot).collect()
}

fn bonds(cells: &[Polyhedron], feet: &[bool], strength: f64) -> Vec<Bond> {
    let (least, most) = limits::BOND_STRENGTH.into_inner();
    let over = |area: f64| Real::saturating_from_num(strength * area).clamp(least, most);
    let mut bonds = Vec::new();
    for (cell, piece) in cells.iter().zip(0..) {
        let surface: f64 = cell.0.iter().map(Face::area).sum();
        let mut footprint = 0.0;
        for face in &cell.0 {
            match (face.beyond, face.area()) {
                (Beyond::Outside(index), area) if feet[index] => footprint += area,
                (Beyond::Cell(other), area)
                    if other as u32 > piece && area >= LEAST_SHARE * surface =>
                {
                    bonds.push(Bond::new(piece, other as u32, over(area)));
                }
                _ => {}
            }
        }
        if footprint > 0.0 {
            bonds.push(Bond::to_ground(piece, over(FOOTING * footprint)));
        }
    }
    bonds
}
