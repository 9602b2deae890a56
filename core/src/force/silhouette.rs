//! The area that a shape shows to a flow.

use super::subject::product;
use crate::features::MESHES;
use crate::geometry::Surface;
use crate::math::{Direction, Fx, PI, Point, V3, atan2, div, mul, sqrt};
use crate::shape::Convex;
use crate::{Real, Vec3};

/// In square metres, seen along a direction in the shape's frame. The rounding of a box, a cylinder, a
/// cone or a hull is left out. Where parts hide each other they all count, up to the area of the box
/// around them.
pub(super) fn area(surface: &Surface<'_>, direction: Direction) -> Real {
    let of_bounds = || {
        surface
            .bounds()
            .map_or(Real::ZERO, |[low, high]| of_box(high - low, direction))
    };
    match surface {
        Surface::Convex(shape) => of_convex(*shape, direction),
        _ if !MESHES => Real::ZERO,
        Surface::Mesh(mesh) => {
            let triangles = (0..mesh.triangle_count()).filter_map(|index| mesh.triangle(index));
            let areas =
                triangles.map(|corners| of_triangle(corners.map(Point::from_vec3), direction));
            let sum = areas.fold(Real::ZERO, Real::saturating_add);
            (if mesh.is_closed() { sum / 2 } else { sum }).min(of_bounds())
        }
        Surface::Compound(compound) => {
            let parts = (0..compound.child_count()).map(|index| compound.part(index));
            let areas = parts.map(|part| of_convex(part.shape, part.axes.inner_of(direction)));
            areas
                .fold(Real::ZERO, Real::saturating_add)
                .min(of_bounds())
        }
        Surface::DistanceField(field) => {
            // That of the ellipsoid that fills its box.
            let [low, high] = field.box_corners();
            mul(faces_of_box(high - low, direction).length(), PI / 4)
        }
        Surface::Plane | Surface::HeightField(_) => Real::ZERO,
    }
}

/// What is seen of each pair of faces.
fn faces_of_box(Vec3 { x, y, z }: Vec3, direction: Direction) -> Vec3 {
    let seen = direction.abs().to_vec3();
    Vec3::new(
        product(&[y, z, seen.x]),
        product(&[z, x, seen.y]),
        product(&[x, y, seen.z]),
    )
}

fn of_box(size: Vec3, direction: Direction) -> Real {
    faces_of_box(size, direction).to_array().into_iter().sum()
}

fn of_triangle([a, b, c]: [Point; 3], direction: Direction) -> Real {
    let halved = (b - a)
        .cross(c - a)
        .0
        .map(|part| Real::from_bits(part.0 >> 9));
    Vec3::from(halved).dot(direction.to_vec3()).abs()
}

fn of_convex(shape: Convex<'_>, direction: Direction) -> Real {
    let half = shape.half_extents().to_vec3();
    let disc = product(&[PI, half.x, half.x]);
    let along = direction[1].abs().to_real();
    let across = || {
        V3([direction[0], Fx::ZERO, direction[2]])
            .length()
            .to_real()
    };
    match shape {
        Convex::Sphere(_) => disc,
        Convex::Box(_) | Convex::RoundedBox { .. } | Convex::Triangle(_) => {
            of_box(half + half, direction)
        }
        Convex::Capsule(_) => disc + product(&[half.x * 4, half.y - half.x, across()]),
        Convex::Cylinder(_) | Convex::Wheel(_) => {
            mul(disc, along) + product(&[half.x * 4, half.y, across()])
        }
        Convex::Cone(_) => {
            // The base is an ellipse, and the tip may stand out of it between two tangents.
            let (minor, tip) = (mul(half.x, along), mul(half.y * 2, across()));
            let cosine = div(minor, tip).map_or(Real::ONE, |cosine| cosine.min(Real::ONE));
            let sine = sqrt(Real::ONE - mul(cosine, cosine)).unwrap_or_default();
            let angle = atan2(sine, cosine);
            mul(half.x, mul(minor, PI - angle) + mul(tip, sine))
        }
        Convex::Hull(hull) => {
            let mut both_sides = Real::ZERO;
            hull.for_each_triangle(|corners| both_sides += of_triangle(corners, direction));
            both_sides / 2
        }
    }
}
