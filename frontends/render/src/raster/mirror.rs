//! Ice: the scene is drawn once more from under it, and that picture is blended over the ice alone.

use embedded_graphics::prelude::Size;
use glam::{Vec3, Vec3A, Vec4};

use super::lens::{Lens, Vertex};
use super::{Band, light, surface, veil};
use crate::colour::blend;
use crate::shading::LEAST_GROUND_RISE;
use crate::terrain::PATCH_POINTS;
use crate::texture::Textures;
use crate::{DrawList, Item, Sight, Solid, Terrain};

/// A surface is the one that was drawn if its nearness is within this share of the pixel's.
const SAME_DEPTH: f32 = 0.9995;

/// The scene as a mirror shows it, with left and right swapped.
pub(super) struct Reflection<'a> {
    pixels: &'a [u32],
    size: [i32; 2],
    /// Its pixels for each of the screen's, in 65,536ths.
    scale: [i32; 2],
}

impl<'a> Reflection<'a> {
    /// As finely as the room allows. `None` if the scene has no mirror, or there is no room.
    pub fn draw(
        list: &dyn DrawList,
        screen: Size,
        (colours, depths): (&'a mut [u32], &mut [f32]),
        textures: Option<&Textures>,
    ) -> Option<Self> {
        let (setting, room) = (list.setting(), colours.len().min(depths.len()));
        let mirror = setting.mirror?;
        let size = (1..=16)
            .map(|divisor| screen / divisor)
            .find(|size| (size.width * size.height) as usize <= room)
            .filter(|size| size.width.min(size.height) >= 2)?;
        let pixels = (size.width * size.height) as usize;
        let mut band = Band {
            colours: &mut colours[..pixels],
            depths: &mut depths[..pixels],
            screen: size,
            rows: 0..size.height as i32,
        };
        let sight = Sight::new(&list.view(), [size.width, size.height]).mirrored(&mirror);
        let lens = Lens::new(sight, &band).above(&mirror);
        surface::draw_all(&mut band, &lens, list);
        light::resolve(&mut band, &lens, &setting, textures);
        list.for_each_veil(&mut |own| {
            if own.is_mirrored() {
                veil::draw(&mut band, &lens, own);
            }
        });
        let sides = [(size.width, screen.width), (size.height, screen.height)];
        Some(Self {
            pixels: &colours[..pixels],
            size: sides.map(|(own, _)| own as i32),
            scale: sides.map(|(own, screen)| ((own << 16) / screen) as i32),
        })
    }

    pub fn blend_over(&self, band: &mut Band, lens: &Lens, list: &dyn DrawList) {
        list.for_each(&mut |item| match item {
            Item::Solid(solid) if solid.mirror > 0.0 => self.over_solid(band, lens, solid),
            Item::Terrain(terrain) if terrain.has_mirror() => {
                self.over_terrain(band, lens, terrain)
            }
            _ => {}
        });
    }

    fn over_solid(&self, band: &mut Band, lens: &Lens, solid: &Solid) {
        for part in solid.parts {
            let turn_normal = part.normal_matrix();
            part.model
                .faces(lens.sight.pixels_per_unit(part), &mut |face| {
                    if (turn_normal * Vec3A::from(face.normals[0])).normalize().y
                        > LEAST_GROUND_RISE
                    {
                        let [a, b, c, d] = face.corners.map(|at| {
                            let position = part.transform.transform_point3a(at.into());
                            lens.vertex(position, Vec4::splat(solid.mirror))
                        });
                        self.fill(band, lens, [&a, &b, &c]);
                        self.fill(band, lens, [&a, &c, &d]);
                    }
                });
        }
    }

    fn over_terrain(&self, band: &mut Band, lens: &Lens, terrain: &Terrain) {
        let wanted = |from: Vec3, to: Vec3, radius: f32| lens.sight.may_see(from, to, radius);
        terrain.patches(lens.sight.focal_length, &wanted, &mut |patch| {
            if patch.points.iter().any(|point| point.mirror > 0.0) {
                let vertices: [Vertex; PATCH_POINTS] = (patch.points)
                    .map(|point| lens.vertex(point.position.into(), Vec4::splat(point.mirror)));
                for indices in patch.triangles() {
                    self.fill(band, lens, indices.map(|index| &vertices[index]));
                }
            }
        });
    }

    /// A corner's shade is the share that it mirrors.
    fn fill(&self, band: &mut Band, lens: &Lens, corners: [&Vertex; 3]) {
        if corners.iter().all(|corner| corner.shade.x == 0.0) {
            return;
        }
        lens.triangle(corners, &mut |triangle, corners| {
            let nearness = triangle.gradient(corners.map(|corner| corner.nearness));
            let share = triangle.gradient(corners.map(|corner| corner.shade.x * 256.0));
            triangle.spans(|row, columns| {
                let (mut near, mut own) = (
                    nearness.at(columns.start, row),
                    share.at(columns.start, row),
                );
                let (first, down) = self.between(1, row);
                let lines = &self.pixels[first * self.size[0] as usize..];
                let (upper, lower) = lines.split_at(self.size[0] as usize);
                let last = lens.scissor.width - 1;
                let (pixels, depths) = band.span(row, columns.clone());
                for ((pixel, &depth), column) in pixels.iter_mut().zip(&*depths).zip(columns) {
                    if near >= depth * SAME_DEPTH {
                        let (left, across) = self.between(0, last - column);
                        let along = |line: &[u32]| blend(line[left], line[left + 1], across);
                        let seen = blend(along(upper), along(lower), down);
                        *pixel = blend(*pixel, seen, (own as u32).min(256));
                    }
                    (near, own) = (near + nearness.per_column, own + share.per_column);
                }
            });
        });
    }

    /// The first of its two columns or rows that lie around one of the screen's, and the 256ths past that.
    #[inline]
    fn between(&self, axis: usize, pixel: i32) -> (usize, u32) {
        let at = pixel * self.scale[axis] + self.scale[axis] / 2 - (1 << 15);
        let at = at.clamp(0, ((self.size[axis] - 1) << 16) - 1) as u32;
        ((at >> 16) as usize, at >> 8 & 0xff)
    }
}
