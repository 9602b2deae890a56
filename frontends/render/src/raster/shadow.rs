//! The second pass: takes the sunlight from pixels that a solid hides from the sun.
//!
//! Each solid in turn is drawn from the sun into one small depth map, which therefore fits it
//! tightly wherever it is. The map is consulted only where the screen shows the column of air
//! behind the solid.

use glam::{Affine3A, Mat3A, Vec2, Vec3, Vec3A, Vec4};

use super::Band;
use super::lens::{Lens, Vertex};
use super::scan::{Scissor, Snapped, Triangle};
use super::surface::packed;
use crate::shading::{MAX_CASTER_RADIUS, SHADOW_REACH};
use crate::{Model, Setting, Solid};

/// A map any smaller shows nothing of a shape.
const MIN_SIDE: usize = 8;
/// Empty texels around the solid, so that the shadow's edge is filtered too.
const BORDER: f32 = 2.0;
/// Texels by which a surface is pushed from the sun so that it does not shade itself: a constant,
/// then a multiple of its slope, up to a limit.
const BIAS: f32 = 0.5;
const SLOPE_BIAS: f32 = 1.1;
const MAX_BIAS: f32 = 6.0;

/// Depths along the sunlight, in texels, of the surfaces that it meets first.
struct ShadowMap<'a> {
    depths: &'a mut [f32],
    side: usize,
    /// From positions about the eye to (column, row, depth).
    from_world: Affine3A,
    /// The depth at which the shadow ends.
    end: f32,
}

pub(super) fn cast(
    band: &mut Band,
    lens: &Lens,
    setting: &Setting,
    solid: &Solid,
    room: &mut [f32],
) {
    let far_end = solid.centre - setting.sun * (solid.radius + SHADOW_REACH);
    let pixels = lens.sight.apparent_radius(solid.centre, solid.radius);
    let side = ((1.5 * pixels) as usize + MIN_SIDE).min(room.len().isqrt());
    let shows = pixels >= 1.0 && lens.sight.may_see(solid.centre, far_end, solid.radius);
    if !solid.casts_shadow || !shows || side < MIN_SIDE || solid.radius > MAX_CASTER_RADIUS {
        return;
    }
    let mut map = ShadowMap::new(&mut room[..side * side], side, setting.sun, solid);
    let [low, high] = map.draw(solid);

    let (low, high) = (
        Vec3::from(low) - 1.0,
        (Vec3::from(high) + 1.0).with_z(map.end),
    );
    let air = map.from_world.inverse()
        * Affine3A::from_translation(low.midpoint(high))
        * Affine3A::from_scale(high - low);
    // The far faces of a box cover each of its pixels once, even from inside it.
    Model::Cube.faces(0.0, &mut |face| {
        let corner = |at: Vec3| lens.vertex(air.transform_point3a(at.into()), Vec4::ZERO);
        let [a, b, c, d] = face.corners.map(corner);
        for corners in [[&c, &b, &a], [&d, &c, &a]] {
            lens.triangle(corners, &mut |triangle, corners| {
                map.darken(band, lens, triangle, corners);
            });
        }
    });
}

impl<'a> ShadowMap<'a> {
    fn new(depths: &'a mut [f32], side: usize, sun: Vec3, solid: &Solid) -> Self {
        let ahead = Vec3A::from(-sun);
        let right = ahead.any_orthonormal_vector();
        let texels_per_metre = (side as f32 / 2.0 - BORDER) / solid.radius;
        let matrix3 =
            Mat3A::from_cols(right, ahead.cross(right), ahead).transpose() * texels_per_metre;
        let translation = Vec3A::splat(side as f32 / 2.0) - matrix3 * Vec3A::from(solid.centre);
        depths.fill(f32::INFINITY);
        Self {
            depths,
            side,
            from_world: Affine3A {
                matrix3,
                translation,
            },
            end: side as f32 + SHADOW_REACH * texels_per_metre,
        }
    }

    /// Returns the bounds of what it drew, in the map's frame.
    fn draw(&mut self, solid: &Solid) -> [Vec3A; 2] {
        let mut bounds = [Vec3A::splat(self.side as f32 / 2.0); 2];
        for part in solid.parts {
            let to_map = self.from_world * part.transform;
            let texels = part.size() / solid.radius * self.side as f32 / 2.0;
            part.model.faces(texels / 2.0, &mut |face| {
                let [a, b, c, d] = face.corners.map(|at| to_map.transform_point3a(at.into()));
                self.draw_triangle([a, b, c]);
                self.draw_triangle([a, c, d]);
                bounds = [a, b, c, d]
                    .iter()
                    .fold(bounds, |[low, high], &at| [low.min(at), high.max(at)]);
            });
        }
        bounds
    }

    fn draw_triangle(&mut self, corners: [Vec3A; 3]) {
        let scissor = Scissor {
            width: self.side as i32,
            rows: 0..self.side as i32,
        };
        let snapped = corners.map(|corner| Snapped::new(corner.truncate()));
        let Some(triangle) = Triangle::new(snapped, &scissor) else {
            return;
        };
        let depth = triangle.gradient(corners.map(|corner| corner.z));
        let slope = depth.per_column.abs() + depth.per_row.abs();
        let bias = (BIAS + SLOPE_BIAS * slope).min(MAX_BIAS);
        triangle.spans(|row, columns| {
            let texels = &mut self.depths[row as usize * self.side..];
            let mut here = depth.at(columns.start, row) + bias;
            for texel in &mut texels[columns.start as usize..columns.end as usize] {
                *texel = texel.min(here);
                here += depth.per_column;
            }
        });
    }

    /// Shades the surfaces in front of one far face of the column of air.
    fn darken(&self, band: &mut Band, lens: &Lens, triangle: &Triangle, corners: [&Vertex; 3]) {
        let far_face = triangle.gradient(corners.map(|corner| corner.nearness));
        let step = self.from_world.matrix3 * lens.ray_step();
        triangle.spans(|row, columns| {
            let mut ray = self.from_world.matrix3 * lens.ray(columns.start, row);
            let (eye, last) = (
                self.from_world.translation - Vec3A::new(0.5, 0.5, 0.0),
                Vec3A::new(self.side as f32 - 1.0, self.side as f32 - 1.0, self.end),
            );
            let mut limit = far_face.at(columns.start, row);
            let (pixels, depths) = band.span(row, columns);
            for (pixel, &nearness) in pixels.iter_mut().zip(&*depths) {
                let point = eye + ray / nearness;
                if nearness > limit && (point.cmpge(Vec3A::ZERO) & point.cmplt(last)).all() {
                    let hidden = self.occlusion(point);
                    if hidden > 0.0 {
                        let sun = (*pixel >> packed::SUN_SHIFT) & packed::FULL_SUN;
                        let lost = (sun * (hidden * 256.0) as u32) >> 8;
                        *pixel -= lost.min(sun) << packed::SUN_SHIFT;
                    }
                }
                ray += step;
                limit += far_face.per_column;
            }
        });
    }

    /// How much of the sun a point loses, filtered over the four texels around it.
    #[inline]
    fn occlusion(&self, point: Vec3A) -> f32 {
        let at = point.truncate();
        let (column, row) = (at.x as i32, at.y as i32);
        let block = &self.depths[row as usize * self.side + column as usize..][..self.side + 2];
        let depths = Vec4::new(block[0], block[1], block[self.side], block[self.side + 1]);
        let hidden = depths.cmplt(Vec4::splat(point.z));
        if !hidden.any() {
            return 0.0;
        }
        let Vec2 { x, y } = at - Vec2::new(column as f32, row as f32);
        let weights = Vec4::new(1.0 - x, x, 1.0 - x, x) * Vec4::new(1.0 - y, 1.0 - y, y, y);
        let fade = (2.0 - 2.0 * point.z / self.end).min(1.0);
        Vec4::select(hidden, weights, Vec4::ZERO).element_sum() * fade
    }
}
