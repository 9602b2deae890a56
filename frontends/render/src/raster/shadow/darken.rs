//! Looks pixels of the screen up in a shadow map, and takes the sunlight from those that it hides.

use core::array::from_fn;

use glam::Vec3A;

use super::map::ShadowMap;
use crate::math::round_low_bits;
use crate::raster::Band;
use crate::raster::block::{BLOCK, Block, choose_float, is_any_set, mask};
use crate::raster::lens::Lens;
use crate::raster::scan::{Gradient, Triangle};
use crate::raster::surface::packed;

/// Texels by which a point stays short of the last, so that its four neighbours are in the map.
const MARGIN: f32 = 0.001;

impl ShadowMap<'_> {
    /// Shades the surfaces in front of one far face of the column of air, whose corners in the map are `air`.
    #[inline(always)]
    pub fn darken(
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
