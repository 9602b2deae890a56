//! A level's render meshes, in floats.

use glam::{Vec2, Vec3};
use truestep_game::art::{MeshVertex, RenderMesh};

use super::Paint;
use super::build::Builder;
use crate::Colour;
use crate::colour::{from_levels, texel_at};

/// A vertex, in its model's frame.
#[derive(Clone, Copy)]
pub(crate) struct Corner {
    pub position: Vec3,
    /// Of any length but zero.
    pub normal: Vec3,
    pub uv: Vec2,
    pub shine: f32,
    colour: Colour,
    takes_part_colour: bool,
}

impl Corner {
    #[inline]
    pub fn of(vertex: MeshVertex) -> Self {
        let [red, green, blue, bare] = vertex.colour;
        let normal = if vertex.normal == [0; 3] {
            Vec3::Y
        } else {
            vertex.normal.map(f32::from).into()
        };
        Self {
            position: metres(vertex.position),
            normal,
            uv: Vec2::from(vertex.uv.map(|units| units as f32))
                / MeshVertex::UNITS_PER_TEXTURE as f32,
            shine: f32::from(vertex.shine) / 255.0,
            colour: from_levels([red, green, blue]),
            takes_part_colour: bare != 0,
        }
    }

    #[inline]
    pub fn colour_over(&self, part: Colour) -> Colour {
        if self.takes_part_colour {
            self.colour * part
        } else {
            self.colour
        }
    }
}

#[inline]
fn metres(position: [i32; 3]) -> Vec3 {
    Vec3::from(position.map(|units| units as f32)) / MeshVertex::UNITS_PER_METRE as f32
}

/// The centre and the radius of a sphere around a mesh's or a cluster's bounds.
#[inline]
pub(crate) fn sphere_of(bounds: [[i32; 3]; 2]) -> (Vec3, f32) {
    let [low, high] = bounds.map(metres);
    (low.midpoint(high), low.distance(high) / 2.0)
}

/// The colour of a mesh at a point of it, before any light. `part` is its body's.
pub(crate) fn colour_at(mesh: RenderMesh<'_>, point: Vec3, part: Colour) -> Option<Colour> {
    const REACH: f32 = 0.25;
    let (mut nearest, mut colour) = (REACH, None);
    for cluster in mesh.clusters() {
        let [low, high] = cluster.bounds().map(metres);
        if point.distance_squared(point.max(low).min(high)) > REACH * REACH {
            continue;
        }
        for indices in cluster.triangles() {
            let [a, b, c] = indices.map(|index| metres(cluster.vertex(index).position) - point);
            let normal = (b - a).cross(c - a);
            let shares =
                Vec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|area| area.dot(normal)))
                    / normal.length_squared();
            let distance = a.dot(normal).abs() / normal.length();
            if shares.min_element() >= 0.0 && distance < nearest {
                let [a, b, c] = indices.map(|index| Corner::of(cluster.vertex(index)));
                let uv = a.uv * shares.x + b.uv * shares.y + c.uv * shares.z;
                let texel = cluster
                    .texture()
                    .and_then(|texture| texel_at(texture, uv.fract_gl()));
                let texel = texel.map_or(Colour::ONE, |[red, green, blue, _]| {
                    from_levels([red, green, blue])
                });
                (nearest, colour) = (distance, Some(a.colour_over(part) * texel));
            }
        }
    }
    colour
}

/// A [`Face`](super::Face) has no texture, and one colour: its first corner's.
pub(super) fn faces(builder: &mut Builder, mesh: RenderMesh<'_>) {
    for cluster in mesh.clusters() {
        for indices in cluster.triangles() {
            let [a, b, c] = indices.map(|index| Corner::of(cluster.vertex(index)));
            let paint = if a.takes_part_colour {
                Paint::Part(1.0)
            } else {
                Paint::Own(a.colour)
            };
            builder.smooth(
                [a, b, c, c].map(|at| at.position),
                [a, b, c, c].map(|at| at.normal),
                paint,
            );
            if cluster.skin().is_two_sided {
                builder.smooth(
                    [a, c, b, b].map(|at| at.position),
                    [a, c, b, b].map(|at| -at.normal),
                    paint,
                );
            }
        }
    }
}
