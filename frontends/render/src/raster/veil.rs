//! A pass over the lit picture: blends each veil over what lies behind it.

use core::array::from_fn;

use glam::{Vec3A, Vec4};
use truestep::Lanes;

use super::Band;
use super::block::{BLOCK, mask};
use super::lens::Lens;
use super::scan::{Gradient, Triangle};
use crate::Veil;
use crate::colour::{blend, dim, pack};
use crate::math::round_low_bits;
use crate::shading::STAMP_SIDE;

pub(super) fn draw(band: &mut Band, lens: &Lens, veil: &Veil) {
    // A hair inside the stamp, so that rounding never leaves it.
    const LAST: f32 = STAMP_SIDE as f32 - 0.1;
    const SPOTS: [[f32; 2]; 4] = [[0.1, 0.1], [0.1, LAST], [LAST, LAST], [LAST, 0.1]];

    let [first, _, third, _] = veil.corners;
    let width = veil.corners[1]
        .distance(veil.corners[3])
        .min(first.distance(veil.corners[1]) + first.distance(veil.corners[3]));
    if !lens.sight.may_see(first, third, width) {
        return;
    }
    let [a, b, c, d] = from_fn(|corner| {
        let [across, down] = SPOTS[corner];
        lens.vertex(
            veil.lifted(corner).into(),
            Vec4::new(across, down, 0.0, 0.0),
        )
    });
    let ink = Ink {
        texels: veil.stamp.texels(),
        colour: pack(Vec3A::from(veil.colour)),
        opacity: (veil.opacity.min(1.0) * 257.0) as u32,
    };
    // Both sides show. Veils are small or face the eye, so their stamps need no perspective.
    for corners in [[&a, &b, &c], [&a, &c, &d], [&c, &b, &a], [&d, &c, &a]] {
        lens.triangle(corners, &mut |triangle, corners| {
            let nearness = triangle.gradient(corners.map(|corner| corner.nearness));
            let spot = triangle.gradient(corners.map(|corner| corner.shade * 1024.0));
            Lanes::widest().accelerate(
                #[inline(always)]
                || ink.fill(band, triangle, &nearness, &spot),
            );
        });
    }
}

struct Ink {
    texels: &'static [[u8; 2]; STAMP_SIDE * STAMP_SIDE],
    colour: u32,
    opacity: u32,
}

impl Ink {
    /// `spot` is the place in the stamp, in 1,024ths of a texel.
    #[inline(always)]
    fn fill(
        &self,
        band: &mut Band,
        triangle: &Triangle,
        nearness: &Gradient<f32>,
        spot: &Gradient<Vec4>,
    ) {
        let band = &mut band.reborrow();
        let fixed = |spot: Vec4| [round_low_bits(spot.x), round_low_bits(spot.y)];
        let step = fixed(spot.per_column);
        triangle.spans(
            #[inline(always)]
            |row, columns| {
                let (near, at) = (
                    nearness.at(columns.start, row),
                    fixed(spot.at(columns.start, row)),
                );
                let length = columns.end - columns.start;
                band.each_block(
                    row,
                    columns,
                    #[inline(always)]
                    |block| {
                        let offsets: [i32; BLOCK] =
                            from_fn(|lane| length - block.left + lane as i32);
                        let shows: [u32; BLOCK] = from_fn(|lane| {
                            let near = near + nearness.per_column * offsets[lane] as f32;
                            mask((near > block.depths[lane]) & (offsets[lane] < length))
                        });
                        let places: [u32; BLOCK] = from_fn(|lane| {
                            let along = |axis: usize| {
                                let gain = step[axis].wrapping_mul(offsets[lane] as u32);
                                (at[axis].wrapping_add(gain) >> 10) % STAMP_SIDE as u32
                            };
                            along(1) * STAMP_SIDE as u32 + along(0)
                        });
                        self.blend(block.colours, places, shows);
                    },
                );
            },
        );
    }

    #[inline(always)]
    fn blend(&self, pixels: &mut [u32; BLOCK], places: [u32; BLOCK], shows: [u32; BLOCK]) {
        let texels: [u16; BLOCK] =
            from_fn(|lane| u16::from_le_bytes(self.texels[places[lane] as usize]));
        let before = *pixels;
        *pixels = from_fn(|lane| {
            let (brightness, alpha) =
                (u32::from(texels[lane]) & 0xff, u32::from(texels[lane]) >> 8);
            let share = (alpha * self.opacity) >> 8 & shows[lane];
            blend(before[lane], dim(self.colour, brightness + 1), share)
        });
    }
}
