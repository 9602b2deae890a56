//! Draws a solid as the sun sees it.

use core::array::from_fn;

use glam::{Affine3A, Mat3A, Vec3, Vec3A};
use truestep::Lanes;

use crate::Solid;
use crate::raster::block::{BLOCK, choose_float, mask};
use crate::raster::scan::{Scissor, Snapped, Triangle};
use crate::shading::SHADOW_REACH;

/// Empty texels around the solid, so that the shadow's edge is filtered too.
const BORDER: f32 = 2.0;
/// Texels by which a surface is pushed from the sun so that it does not shade itself: a constant,
/// then a multiple of its slope, up to a limit.
const BIAS: f32 = 0.5;
const SLOPE_BIAS: f32 = 1.1;
const MAX_BIAS: f32 = 6.0;

/// Depths along the sunlight, in texels, of the surfaces that it meets first.
pub(super) struct ShadowMap<'a> {
    pub depths: &'a mut [f32],
    pub side: usize,
    /// From positions about the eye to (column, row, depth).
    pub from_world: Affine3A,
    /// The depth at which the shadow ends.
    pub end: f32,
}

impl<'a> ShadowMap<'a> {
    pub fn new(depths: &'a mut [f32], side: usize, sun: Vec3, solid: &Solid) -> Self {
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
    pub fn draw(&mut self, solid: &Solid) -> [Vec3A; 2] {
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
