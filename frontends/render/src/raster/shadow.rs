//! The second pass: takes the sunlight from pixels that a solid hides from the sun.
//!
//! Each solid in turn is drawn from the sun into one small depth map, which therefore fits it
//! tightly wherever it is. The map is consulted only where the screen shows the column of air
//! behind the solid.

use core::array::from_fn;

use glam::{Affine3A, Mat3A, Vec3, Vec3A, Vec4};
use truestep::Lanes;

use super::block::{BLOCK, Block, choose_float, is_any_set, mask};
use super::lens::Lens;
use super::scan::{Gradient, Scissor, Snapped, Triangle};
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
            lens.triangle(corners, &mut |triangle, corners| {
                let face = triangle.gradient(corners.map(|corner| corner.nearness));
                Lanes::widest().accelerate(
                    #[inline(always)]
                    || map.darken(band, lens, (triangle, &face), [low.into(), high.into()]),
                );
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
            // The last is border, and leaves room for a block that starts in the row before.
            rows: 0..self.side as i32 - 1,
        };
        let snapped = corners.map(|corner| Snapped::new(corner.truncate()));
        let Some(triangle) = Triangle::new(snapped, &scissor) else {
            return;
        };
        let depth = triangle.gradient(corners.map(|corner| corner.z));
        let slope = depth.per_column.abs() + depth.per_row.abs();
        let bias = (BIAS + SLOPE_BIAS * slope).min(MAX_BIAS);
        let (depths, side) = (&mut *self.depths, self.side);
        Lanes::widest().accelerate(
            #[inline(always)]
            move || {
                triangle.spans(
                    #[inline(always)]
                    |row, columns| {
                        let texels = &mut depths[row as usize * side + columns.start as usize..];
                        let first = depth.at(columns.start, row) + bias;
                        keep_least(texels, columns.end - columns.start, first, depth.per_column);
                    },
                );
            },
        );
    }

    /// Shades the surfaces in front of one far face of the column of air, whose corners in the map are `air`.
    #[inline(always)]
    fn darken(
        &self,
        band: &mut Band,
        lens: &Lens,
        (triangle, face): (&Triangle, &Gradient<f32>),
        air: [Vec3A; 2],
    ) {
        let band = &mut band.reborrow();
        let to_map = self.from_world.matrix3;
        let (first_ray, step) = (to_map * lens.ray(0, 0), to_map * lens.ray_step());
        let step_down = to_map * lens.sight.axes.y_axis / lens.sight.focal_length;
        let eye = self.from_world.translation - Vec3A::new(0.5, 0.5, 0.0);
        let last = Vec3A::new(self.side as f32 - 1.0, self.side as f32 - 1.0, self.end);
        let air = [air[0].max(Vec3A::ZERO), air[1].min(last - MARGIN)];
        // A ray meets the plane of a near face at a nearness of its own part over the gap to that plane.
        let gaps = eye.max(air[0]).min(air[1]) - eye;
        let has_face = gaps.abs().cmpgt(Vec3A::ONE);
        let per_gap = Vec3A::select(has_face, gaps.recip(), Vec3A::ZERO);
        let unbounded = Vec3A::select(has_face, Vec3A::ZERO, Vec3A::INFINITY);
        triangle.spans(
            #[inline(always)]
            |row, columns| {
                let ray = first_ray + step_down * row as f32 + step * columns.start as f32;
                let length = (columns.end - columns.start) as f32;
                // Few pixels show anything inside the column, and their depths alone rule most out.
                let entry = (ray * per_gap).max((ray + step * length) * per_gap);
                let nearest = (entry + unbounded).min_element();
                let gain = face.per_column * length;
                let farthest = face.at(columns.start, row) + if gain < 0.0 { gain } else { 0.0 };
                band.each_block(
                    row,
                    columns,
                    #[inline(always)]
                    |block| {
                        let is_between = |near: f32| mask((near > farthest) & (near <= nearest));
                        if is_any_set(from_fn(|lane| is_between(block.depths[lane]))) {
                            let ray = ray + step * (length - block.left as f32);
                            self.darken_block(block, [eye, ray, step], air);
                        }
                    },
                );
            },
        );
    }

    #[inline(always)]
    fn darken_block(&self, block: Block, [eye, ray, step]: [Vec3A; 3], [low, high]: [Vec3A; 2]) {
        let mut points = [[0.0; BLOCK]; 3];
        let mut is_inside: [u32; BLOCK] = from_fn(|lane| mask((lane as i32) < block.left));
        for (axis, points) in points.iter_mut().enumerate() {
            for lane in 0..BLOCK {
                points[lane] =
                    eye[axis] + (ray[axis] + step[axis] * lane as f32) * (1.0 / block.depths[lane]);
                is_inside[lane] &= mask((points[lane] >= low[axis]) & (points[lane] < high[axis]));
            }
        }
        if !is_any_set(is_inside) {
            return;
        }
        // The rest are put at a depth of zero, where nothing shades them.
        for points in &mut points {
            for lane in 0..BLOCK {
                points[lane] = choose_float(is_inside[lane], points[lane], 0.0);
            }
        }
        let (hidden, pixels) = (self.occlusion(points), *block.colours);
        *block.colours = from_fn(|lane| {
            let sun = (pixels[lane] >> packed::SUN_SHIFT) & packed::FULL_SUN;
            pixels[lane] - (((sun * hidden[lane]) >> 8).min(sun) << packed::SUN_SHIFT)
        });
    }

    /// The 256ths of the sun that each point loses, filtered over the four texels around it.
    #[inline(always)]
    fn occlusion(&self, [x, y, z]: [[f32; BLOCK]; 3]) -> [u32; BLOCK] {
        let columns: [u32; BLOCK] = from_fn(|lane| round_low_bits(x[lane] - 0.5));
        let rows: [u32; BLOCK] = from_fn(|lane| round_low_bits(y[lane] - 0.5));
        let firsts: [u32; BLOCK] =
            from_fn(|lane| (rows[lane].wrapping_mul(self.side as u32)).wrapping_add(columns[lane]));
        // Of one length, so that one test of bounds does for both.
        let lower = &self.depths[self.side..];
        let upper = &self.depths[..lower.len()];
        let mut pairs = [[[0.0; 2]; BLOCK]; 2];
        for lane in 0..BLOCK {
            let first = firsts[lane] as usize;
            if first + 1 < lower.len() {
                pairs[0][lane] = [upper[first], upper[first + 1]];
                pairs[1][lane] = [lower[first], lower[first + 1]];
            }
        }
        let mut hidden = [0; BLOCK];
        for lane in 0..BLOCK {
            let (across, down) = (
                x[lane] - columns[lane] as i32 as f32,
                y[lane] - rows[lane] as i32 as f32,
            );
            let shade = |texel: usize, weight: f32| {
                if pairs[texel / 2][lane][texel % 2] < z[lane] {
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

/// Lowers the first `count` texels to a line of depths.
#[inline(always)]
fn keep_least(texels: &mut [f32], mut count: i32, first: f32, step: f32) {
    let mut here: [f32; BLOCK] = from_fn(|lane| first + step * lane as f32);
    for block in texels.as_chunks_mut::<BLOCK>().0 {
        let mut least = *block;
        for lane in 0..BLOCK {
            let is_lower = mask((here[lane] < least[lane]) & ((lane as i32) < count));
            least[lane] = choose_float(is_lower, here[lane], least[lane]);
            here[lane] += step * BLOCK as f32;
        }
        (*block, count) = (least, count - BLOCK as i32);
        if count <= 0 {
            return;
        }
    }
}
