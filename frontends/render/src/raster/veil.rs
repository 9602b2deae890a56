//! A pass over the lit picture: blends each veil over what lies behind it.

use glam::{Vec3A, Vec4};

use super::lens::Lens;
use super::{Band, round_low_bits};
use crate::Veil;
use crate::colour::{blend, dim, pack};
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
    let [a, b, c, d] = core::array::from_fn(|corner| {
        let [across, down] = SPOTS[corner];
        lens.vertex(
            veil.lifted(corner).into(),
            Vec4::new(across, down, 0.0, 0.0),
        )
    });
    let (texels, colour) = (veil.stamp.texels(), pack(Vec3A::from(veil.colour)));
    let opacity = (veil.opacity.min(1.0) * 257.0) as u32;
    // Both sides show. Veils are small or face the eye, so their stamps need no perspective.
    for corners in [[&a, &b, &c], [&a, &c, &d], [&c, &b, &a], [&d, &c, &a]] {
        lens.triangle(corners, &mut |triangle, corners| {
            let nearness = triangle.gradient(corners.map(|corner| corner.nearness));
            let spot = triangle.gradient(corners.map(|corner| corner.shade * 1024.0));
            let fixed = |spot: Vec4| [spot.x, spot.y].map(round_low_bits);
            let step = fixed(spot.per_column);
            triangle.spans(|row, columns| {
                let mut near = nearness.at(columns.start, row);
                let mut at = fixed(spot.at(columns.start, row));
                let (pixels, depths) = band.span(row, columns);
                for (pixel, &depth) in pixels.iter_mut().zip(&*depths) {
                    let [across, down] = at.map(|at| (at >> 10) as usize % STAMP_SIDE);
                    let [brightness, alpha] = texels[down * STAMP_SIDE + across].map(u32::from);
                    let share = (alpha * opacity) >> 8;
                    if share > 0 && near > depth {
                        *pixel = blend(*pixel, dim(colour, brightness + 1), share);
                    }
                    near += nearness.per_column;
                    at = [0, 1].map(|axis| at[axis].wrapping_add(step[axis]));
                }
            });
        });
    }
}
