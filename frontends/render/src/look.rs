//! How each shape looks.

use glam::{Vec2, Vec3};
use truestep::{Geometry, Piece, Shape, World};
use truestep_game::art::Art;

use crate::model::sphere_of;
use crate::view::{float, to_float};
use crate::{Block, Model};

/// The border of a box's face, as a share of its longest edge or of 2 m.
const CRATE_BORDER: f32 = 0.06;

/// The radius that a point mass is drawn with, in metres.
const POINT_RADIUS: f32 = 0.05;

/// A model, how it is stretched, and a sphere that holds it: all in the shape's frame.
#[derive(Clone, Copy)]
pub(crate) struct Look<'a> {
    pub model: Model<'a>,
    pub scale: Vec3,
    pub centre: Vec3,
    pub radius: f32,
}

impl<'a> Look<'a> {
    /// `None` for a plane and for geometry. The rounding of a cylinder or a cone is not drawn.
    pub fn of_primitive(shape: Shape) -> Option<Self> {
        let round = |model, radius, height| {
            let (radius, height) = (float(radius), float(height));
            (
                model,
                Vec3::splat(radius).with_y(height),
                Vec2::new(radius, height / 2.0).length(),
            )
        };
        let (model, scale, radius) = match shape {
            Shape::Point => (Model::Ball, Vec3::splat(POINT_RADIUS), POINT_RADIUS),
            Shape::Sphere { radius } => (Model::Ball, Vec3::splat(float(radius)), float(radius)),
            Shape::RoundedBox { size, rounding } if rounding > 0 => {
                let (half, rounding) = (to_float(size) / 2.0, float(rounding));
                let core = (half / rounding - 1.0).max(Vec3::splat(0.001));
                (
                    Model::RoundedBox { core },
                    Vec3::splat(rounding),
                    half.length(),
                )
            }
            Shape::Box { size } | Shape::RoundedBox { size, .. } => {
                let size = to_float(size);
                let width = CRATE_BORDER * size.max_element().min(2.0);
                let border = width.min(0.25 * size.min_element()) / size;
                (Model::Crate { border }, size, size.length() / 2.0)
            }
            Shape::Capsule { radius, length } => {
                let (radius, length) = (float(radius), float(length));
                let model = Model::Capsule {
                    length: length / radius,
                };
                (model, Vec3::splat(radius), radius + length / 2.0)
            }
            Shape::Cylinder { radius, height, .. } => round(Model::Drum, radius, height),
            Shape::Cone { radius, height, .. } => round(Model::Cone, radius, height),
            Shape::Wheel { radius, width } => round(Model::Wheel, radius, width),
            _ => return None,
        };
        let centre = Vec3::ZERO;
        Some(Self {
            model,
            scale,
            centre,
            radius,
        })
    }

    /// `None` for a compound or a height field.
    pub fn of_geometry(geometry: Geometry<'a>) -> Option<Self> {
        let model = match geometry {
            Geometry::Hull(hull) => Model::Hull(hull),
            Geometry::Mesh(mesh) => Model::Mesh(mesh),
            Geometry::DistanceField(field) => Model::DistanceField(field),
            _ => return None,
        };
        let (centre, radius) = sphere_around(geometry.bounds());
        let scale = Vec3::ONE;
        Some(Self {
            model,
            scale,
            centre,
            radius,
        })
    }

    /// The render mesh of the body in `slot`, if it has one.
    pub fn of_outfit(art: &Art<'a>, slot: u32) -> Option<Self> {
        let outfit = art.outfit(slot)?;
        let (mesh, scale) = (art.mesh(outfit.mesh)?, float(outfit.scale));
        let (centre, radius) = sphere_of(mesh.bounds());
        (scale > 0.0).then_some(Self {
            model: Model::Render(mesh),
            scale: Vec3::splat(scale),
            centre: centre * scale,
            radius: radius * scale,
        })
    }

    pub fn of_piece(piece: Piece<'a>) -> Option<Self> {
        match piece {
            Piece::Primitive(shape) => Self::of_primitive(shape),
            Piece::Hull(hull) => Self::of_geometry(Geometry::Hull(hull)),
            _ => None,
        }
    }
}

fn sphere_around(bounds: truestep::Bounds) -> (Vec3, f32) {
    let [low, high] = bounds.corners().map(to_float);
    (low.midpoint(high), low.distance(high) / 2.0)
}

/// The centre, in a shape's frame, and the radius of a sphere that holds it. `None` for a plane or a
/// height field.
pub(crate) fn bounding_sphere<M: Block, B: AsRef<[u8]>>(
    world: &World<M, B>,
    shape: Shape,
) -> Option<(Vec3, f32)> {
    let Shape::Geometry(id) = shape else {
        return Some((Vec3::ZERO, Look::of_primitive(shape)?.radius));
    };
    let geometry = world.geometry(id).ok()?;
    (!matches!(geometry, Geometry::HeightField(_))).then(|| sphere_around(geometry.bounds()))
}
