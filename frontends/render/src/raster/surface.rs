//! The first pass: finds the nearest surface at each pixel.
//!
//! It leaves the surface's own colour and its share of sunlight in the colour buffer. The costly
//! work of grain and haze then happens once a pixel, however many triangles covered it.

use glam::{Vec2, Vec3, Vec3A, Vec4};

use super::lens::{Lens, Vertex};
use super::sampler::Sampler;
use super::{Band, clusters, dent, plain, ramp, textured};
use crate::shading::{BOUNCE, LEAST_GLOSS, LEAST_GROUND_RISE, MIRRORED, SKY_LIGHT};
use crate::terrain::PATCH_POINTS;
use crate::{Colour, DrawList, Item, Model, Setting, Solid, Terrain};

/// A pixel between the passes: 8 bits each of blue, green and red, 7 of sunlight, and a flag for
/// the ground's pattern.
pub(super) mod packed {
    pub const SUN_SHIFT: u32 = 24;
    pub const FULL_SUN: u32 = 0x7f;
    pub const PATTERNED: u32 = 1 << 31;
}

/// What a triangle is filled with, besides its corners' shades.
#[derive(Clone, Copy)]
pub(super) struct Coat<'a> {
    pub flags: u32,
    pub sampler: Option<&'a Sampler<'a>>,
}

/// A point of a surface that may be textured or shiny, about the eye.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub position: Vec3A,
    pub normal: Vec3A,
    pub colour: Colour,
    pub uv: Vec2,
    pub shine: f32,
}

impl Spot {
    #[inline]
    pub fn vertex(&self, lens: &Lens, setting: &Setting, is_textured: bool) -> Vertex {
        let gloss = if self.shine > 0.0 {
            self.gloss(setting.sun)
        } else {
            0.0
        };
        let colour = if is_textured {
            self.colour
        } else {
            self.colour.lerp(MIRRORED, gloss)
        };
        let mut vertex = lens.vertex(self.position, shade(colour, self.normal, setting.sun));
        vertex.mapping = self.uv.extend(gloss);
        vertex
    }

    /// The sky at a flat angle, by Schlick's approximation of Fresnel's law, and Blinn's glint of the sun.
    fn gloss(&self, sun: Vec3) -> f32 {
        let to_eye = -self.position.normalize_or_zero();
        let flatness = 1.0 - to_eye.dot(self.normal).abs();
        let sky = LEAST_GLOSS + flatness * (flatness * flatness) * (flatness * flatness);
        let halfway = (to_eye + Vec3A::from(sun)).normalize_or_zero();
        let glint = (0..6).fold(halfway.dot(self.normal).max(0.0), |power, _| power * power);
        self.shine * (0.7 * sky + glint).min(1.0)
    }
}

/// The shade of a point: blue, green, red and sunlight, each on the scale of its packed field.
#[inline]
pub(super) fn shade(colour: Colour, normal: Vec3A, sun: Vec3) -> Vec4 {
    let facing = normal.dot(sun.into());
    let ambient = 1.0 - SKY_LIGHT * (1.0 - normal.y) + BOUNCE * (-facing).max(0.0);
    let colour = Vec3A::from(colour) * (255.0 * ambient);
    let sunlight = facing * packed::FULL_SUN as f32;
    ramp::limit(Vec4::new(colour.z, colour.y, colour.x, sunlight))
}

pub(super) fn draw_all(band: &mut Band, lens: &Lens, list: &dyn DrawList) {
    let setting = list.setting();
    band.depths.fill(0.0);
    list.for_each(&mut |item| match item {
        Item::Solid(solid) => draw_solid(band, lens, &setting, solid),
        Item::Terrain(terrain) => draw_terrain(band, lens, &setting, terrain),
        Item::Ruts(_) if lens.is_mirrored() => {}
        Item::Ruts(ruts) => dent::press(band, lens, setting.sun, ruts),
    });
}

fn draw_solid(band: &mut Band, lens: &Lens, setting: &Setting, solid: &Solid) {
    if !lens.sight.may_see(solid.centre, solid.centre, solid.radius) {
        return;
    }
    for part in solid.parts {
        if let Model::Render(mesh) = part.model {
            clusters::draw(band, lens, setting, part, mesh, solid.is_ground);
            continue;
        }
        let turn_normal = part.normal_matrix();
        let pixels = lens.sight.pixels_per_unit(part);
        part.model.faces(pixels, &mut |face| {
            let positions = face
                .corners
                .map(|at| part.transform.transform_point3a(at.into()));
            if is_clearly_turned_away(lens, positions) {
                return;
            }
            let colour = face.paint.over(part.colour);
            let normal =
                |index: usize| (turn_normal * Vec3A::from(face.normals[index])).normalize();
            let first = lens.vertex(positions[0], shade(colour, normal(0), setting.sun));
            // Most faces are flat, and many are triangles.
            let corner = |index: usize| match face.normals[index] == face.normals[0] {
                true => lens.vertex(positions[index], first.shade),
                false => lens.vertex(positions[index], shade(colour, normal(index), setting.sun)),
            };
            let (a, b, c) = (first, corner(1), corner(2));
            let patterned = solid.is_ground && normal(0).y > LEAST_GROUND_RISE;
            let flags = if patterned { packed::PATTERNED } else { 0 };
            let coat = Coat {
                flags,
                sampler: None,
            };
            draw_triangle(band, lens, [&a, &b, &c], coat);
            if face.corners[3] != face.corners[2] {
                draw_triangle(band, lens, [&a, &c, &corner(3)], coat);
            }
        });
    }
}

/// Spares shading half the faces. Those nearly edge on are left to the exact test on the screen.
#[inline]
pub(super) fn is_clearly_turned_away(lens: &Lens, [a, b, c, d]: [Vec3A; 4]) -> bool {
    const MIN_COSINE: f32 = 0.05;
    let normal = (c - a).cross(d - b);
    let a = a - lens.sight.eye;
    let away = normal.dot(a);
    away * away.abs() > MIN_COSINE * MIN_COSINE * normal.length_squared() * a.length_squared()
}

fn draw_terrain(band: &mut Band, lens: &Lens, setting: &Setting, terrain: &Terrain) {
    let wanted = |from: Vec3, to: Vec3, radius: f32| lens.sight.may_see(from, to, radius);
    let sampler = terrain.photo().map(Sampler::new);
    let coat = Coat {
        flags: packed::PATTERNED,
        sampler: sampler.as_ref(),
    };
    terrain.patches(lens.sight.focal_length, &wanted, &mut |patch| {
        let vertices: [Vertex; PATCH_POINTS] = core::array::from_fn(|index| {
            let point = &patch.points[index];
            let spot = Spot {
                position: point.position.into(),
                normal: point.normal.into(),
                colour: point.colour,
                uv: point.uv,
                shine: point.shine,
            };
            spot.vertex(lens, setting, sampler.is_some())
        });
        for indices in patch.triangles() {
            let corners = indices.map(|index| &vertices[index]);
            draw_triangle(band, lens, corners, coat);
        }
    });
}

pub(super) fn draw_triangle(band: &mut Band, lens: &Lens, corners: [&Vertex; 3], coat: Coat) {
    lens.triangle(corners, &mut |triangle, corners| match coat.sampler {
        Some(sampler) => textured::fill(band, triangle, corners, coat.flags, sampler),
        None => plain::fill(band, triangle, corners, coat.flags),
    });
}
