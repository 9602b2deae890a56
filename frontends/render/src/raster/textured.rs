//! Fills a triangle from a texture, in perspective.

use core::ops::Range;

use glam::{Vec3A, Vec4};

use super::Band;
use super::lens::Vertex;
use super::ramp::Ramp;
use super::sampler::Sampler;
use super::scan::{Gradient, Triangle};
use crate::colour::{blend, pack};
use crate::shading::MIRRORED;

/// Pixels between exact coordinates. Those between are interpolated.
const SEGMENT: usize = 16;

/// All are divided by depth, which makes them linear on the screen.
struct Gradients {
    nearness: Gradient<f32>,
    shade: Gradient<Vec4>,
    mapping: Gradient<Vec3A>,
}

pub(super) fn fill(
    band: &mut Band,
    triangle: &Triangle,
    corners: [&Vertex; 3],
    flags: u32,
    sampler: &Sampler,
) {
    let gradients = Gradients {
        nearness: triangle.gradient(corners.map(|corner| corner.nearness)),
        shade: triangle.gradient(corners.map(|corner| corner.shade * corner.nearness)),
        mapping: triangle
            .gradient(corners.map(|corner| Vec3A::from(corner.mapping) * corner.nearness)),
    };
    triangle.spans(|row, columns| {
        for start in columns.clone().step_by(SEGMENT) {
            gradients.segment(
                band,
                row,
                start..columns.end.min(start + SEGMENT as i32),
                flags,
                sampler,
            );
        }
    });
}

impl Gradients {
    #[inline]
    fn segment(
        &self,
        band: &mut Band,
        row: i32,
        columns: Range<i32>,
        flags: u32,
        sampler: &Sampler,
    ) {
        let (ends, steps) = (
            [columns.start, columns.end - 1],
            columns.end - 1 - columns.start,
        );
        let nears = ends.map(|column| self.nearness.at(column, row));
        let (colours, depths) = band.span(row, columns);
        if depths.iter().all(|&depth| nears[0].max(nears[1]) <= depth) {
            return;
        }
        let distances = nears.map(f32::recip);
        let [first, last] = [0, 1].map(|end| self.mapping.at(ends[end], row) * distances[end]);
        let [first_shade, last_shade] =
            [0, 1].map(|end| self.shade.at(ends[end], row) * distances[end]);
        // The derivative of a quotient.
        let change = |mapping: Vec3A, nearness: f32| {
            ((mapping - first * nearness) * distances[0]).truncate()
        };
        let mipmap = sampler.mipmap(
            change(self.mapping.per_column, self.nearness.per_column),
            change(self.mapping.per_row, self.nearness.per_row),
        );
        let (mut at, end) = (
            mipmap.fixed(first.truncate()),
            mipmap.fixed(last.truncate()),
        );
        let step = [0, 1].map(|axis| end[axis].wrapping_sub(at[axis]) / steps.max(1));
        let (mut near, mut ramp) = (nears[0], Ramp::new(first_shade, last_shade, steps));
        let gloss = (((first.z + last.z) * 128.0) as u32).min(256);

        for (colour, depth) in colours.iter_mut().zip(depths) {
            if near > *depth {
                let [red, green, blue, alpha] = mipmap.sample(at);
                if alpha >= 128 {
                    let [_, own @ ..] = ramp.value.packed().to_be_bytes();
                    let product =
                        |texel: u8, own: u8| (u32::from(texel) * (u32::from(own) + 1)) >> 8;
                    let rgb = product(red, own[0]) << 16
                        | product(green, own[1]) << 8
                        | product(blue, own[2]);
                    let rgb = if gloss > 0 {
                        blend(rgb, pack(MIRRORED.into()), gloss)
                    } else {
                        rgb
                    };
                    (*depth, *colour) = (near, rgb | ramp.value.packed() & 0xff00_0000 | flags);
                }
            }
            near += self.nearness.per_column;
            at = [0, 1].map(|axis| at[axis].wrapping_add(step[axis]));
            ramp.advance();
        }
    }
}
