//! The second pass: takes the sunlight from pixels that a solid hides from the sun.
//!
//! Each solid in turn is drawn from the sun into one small depth map, which therefore fits it
//! tightly wherever it is. The map is consulted only where the screen shows the column of air
//! behind the solid.

use glam::{Affine3A, Mat3A, Vec3, Vec3A, Vec4};
use truestep::Lanes;

use super::lens::Lens;
use super::scan::{Scissor, Snapped, Triangle};
use super::surface::packed;
use super::{Band, round_low_bits};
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

/// Pixels that are tested together.
const BLOCK: usize = 8;
/// Texels by which a point stays short of the last, so that its four neighbours are in the map.
const MARGIN: f32 = 0.001;
/// A map's texels for each pixel of its solid's radius on the screen. Fewer blur a shadow that is seen from above.
const TEXELS_PER_PIXEL: f32 = 1.5;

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
    let side = ((TEXELS_PER_PIXEL * pixels) as usize + MIN_SIDE).min(room.len().isqrt());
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
            lens.triangle(corners, &mut |triangle, _| {
                map.darken(band, lens, triangle, [low.into(), high.into()]);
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
                if d != c {
                    self.draw_triangle([a, c, d]);
                }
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

    /// Shades the surfaces in front of one far face of the column of air, whose corners in the map are `air`.
    fn darken(&self, band: &mut Band, lens: &Lens, triangle: &Triangle, air: [Vec3A; 2]) {
        let step = self.from_world.matrix3 * lens.ray_step();
        let eye = self.from_world.translation - Vec3A::new(0.5, 0.5, 0.0);
        let last = Vec3A::new(self.side as f32 - 1.0, self.side as f32 - 1.0, self.end);
        let air = [air[0].max(Vec3A::ZERO), air[1].min(last - MARGIN)];
        Lanes::widest().accelerate(
            #[inline(always)]
            || {
                triangle.spans(
                    #[inline(always)]
                    |row, columns| {
                        let ray = self.from_world.matrix3 * lens.ray(columns.start, row);
                        let (pixels, depths) = band.span(row, columns);
                        self.darken_span(pixels, depths, [eye, ray, step], air);
                    },
                );
            },
        );
    }

    /// Few pixels show anything inside the column, so they are sifted several at a time.
    #[inline(always)]
    fn darken_span(
        &self,
        pixels: &mut [u32],
        depths: &[f32],
        [eye, mut ray, step]: [Vec3A; 3],
        [low, high]: [Vec3A; 2],
    ) {
        for (pixels, depths) in pixels.chunks_mut(BLOCK).zip(depths.chunks(BLOCK)) {
            let nearness: [f32; BLOCK] = depths.try_into().unwrap_or_else(|_| {
                core::array::from_fn(|lane| depths.get(lane).copied().unwrap_or(0.0))
            });
            let mut points = [[0.0; BLOCK]; 3];
            let mut is_inside = [u32::MAX; BLOCK];
            for (axis, points) in points.iter_mut().enumerate() {
                for lane in 0..BLOCK {
                    points[lane] =
                        eye[axis] + (ray[axis] + step[axis] * lane as f32) * (1.0 / nearness[lane]);
                    is_inside[lane] &=
                        u32::from((points[lane] >= low[axis]) & (points[lane] < high[axis]))
                            .wrapping_neg();
                }
            }
            ray += step * BLOCK as f32;
            if is_inside.iter().fold(0, |any, own| any | own) == 0 {
                continue;
            }
            // The rest are put at a depth of zero, where nothing shades them.
            for points in &mut points {
                for lane in 0..BLOCK {
                    points[lane] = f32::from_bits(points[lane].to_bits() & is_inside[lane]);
                }
            }
            for (pixel, hidden) in pixels.iter_mut().zip(self.occlusion(points)) {
                let sun = (*pixel >> packed::SUN_SHIFT) & packed::FULL_SUN;
                *pixel -= ((sun * hidden) >> 8).min(sun) << packed::SUN_SHIFT;
            }
        }
    }

    /// The 256ths of the sun that each point loses, filtered over the four texels around it.
    #[inline(always)]
    fn occlusion(&self, [x, y, z]: [[f32; BLOCK]; 3]) -> [u32; BLOCK] {
        let (mut columns, mut rows, mut depths) = ([0; BLOCK], [0; BLOCK], [[0.0; BLOCK]; 4]);
        for lane in 0..BLOCK {
            (columns[lane], rows[lane]) =
                (round_low_bits(x[lane] - 0.5), round_low_bits(y[lane] - 0.5));
        }
        for lane in 0..BLOCK {
            let first = rows[lane] as usize * self.side + columns[lane] as usize;
            if let Some(&[a, b, .., c, d]) = self.depths.get(first..first + self.side + 2) {
                [
                    depths[0][lane],
                    depths[1][lane],
                    depths[2][lane],
                    depths[3][lane],
                ] = [a, b, c, d];
            }
        }
        let mut hidden = [0; BLOCK];
        for lane in 0..BLOCK {
            let (across, down) = (
                x[lane] - columns[lane] as i32 as f32,
                y[lane] - rows[lane] as i32 as f32,
            );
            let shade = |texel: usize, weight: f32| {
                if depths[texel][lane] < z[lane] {
                    weight
                } else {
                    0.0
                }
            };
            let upper = shade(0, 1.0 - across) + shade(1, across);
            let lower = shade(2, 1.0 - across) + shade(3, across);
            let fade = 512.0 - z[lane] * (512.0 / self.end);
            hidden[lane] = round_low_bits(
                (upper + (lower - upper) * down) * if fade < 256.0 { fade } else { 256.0 },
            );
        }
        hidden
    }
}
