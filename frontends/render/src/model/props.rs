//! Rocks, planks and trees.

use glam::{Affine3A, Vec3, vec3};

use super::Paint;
use super::build::{Builder, CIRCLE, direction};
use crate::colour::hex;
use crate::noise::noise;

const NAIL: Paint = Paint::Own(hex(0x3a3634));
const SNOW: crate::Colour = hex(0xf2f6fa);
const NEEDLES: crate::Colour = hex(0x2c5a34);

/// A cube of 3 x 3 facets a side, blown out to a sphere of radius 1 and then dented.
pub(super) fn rock(builder: &mut Builder, seed: u32) {
    let corner = |at: Vec3| {
        let key = (at.x + 8.0 * at.y + 64.0 * at.z) as i64;
        at.normalize() * (1.0 + 0.13 * noise(key, seed.into()))
    };
    let cuts: &[f32] = if builder.shows(0.1) {
        &[-3.0, -1.0, 1.0, 3.0]
    } else {
        &[-3.0, 3.0]
    };
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let [out, across, up] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
        for (u, v) in (cuts.windows(2)).flat_map(|u| cuts.windows(2).map(move |v| (u, v))) {
            let spots = [(u[0], v[0]), (u[1], v[0]), (u[1], v[1]), (u[0], v[1])];
            let [a, b, c, d] = spots.map(|(u, v)| corner((out * 3.0 + across * u) * side + up * v));
            for [a, b, c] in [[a, b, c], [a, c, d]] {
                let tint = noise(
                    ((a + b + c).dot(vec3(7.0, 31.0, 113.0))) as i64,
                    seed.into(),
                );
                builder.flat([a, b, c, c], Paint::Part(0.94 + 0.07 * tint));
            }
        }
    }
}

/// A `Cube` in strips along x, with two nails at each end.
pub(super) fn plank(builder: &mut Builder, seed: u32) {
    const EDGES: [f32; 8] = [-0.5, -0.44, -0.24, -0.19, 0.08, 0.14, 0.44, 0.5];
    const SHADES: [f32; 7] = [0.74, 1.0, 0.84, 1.04, 0.86, 0.97, 0.74];

    let tone = 1.0 + 0.1 * noise(0, seed.into());
    if !builder.shows(0.04) {
        return builder.block(
            Vec3::splat(-0.5),
            Vec3::splat(0.5),
            Paint::Part(0.93 * tone),
        );
    }
    let side = if noise(1, seed.into()) < 0.0 {
        -1.0
    } else {
        1.0
    };
    for (ends, shade) in EDGES.windows(2).zip(SHADES) {
        let (one, other) = (
            vec3(-0.5, -0.5, ends[0] * side),
            vec3(0.5, 0.5, ends[1] * side),
        );
        builder.block(one, other, Paint::Part(shade * tone));
    }
    for (x, z) in [(-0.45, -0.3), (-0.45, 0.3), (0.45, -0.3), (0.45, 0.3)] {
        let nail = vec3(0.005, 0.52, 0.035);
        builder.block(vec3(x, 0.0, z) - nail, vec3(x, 0.0, z) + nail, NAIL);
    }
}

/// Tiers of drooping boughs around a trunk from y = -0.5 to 0.5.
pub(super) fn pine(builder: &mut Builder, seed: u32, snow: f32) {
    let (tiers, stride) = match () {
        () if builder.shows(0.008) => (6, 4),
        () if builder.shows(0.03) => (6, 8),
        () => (3, 8),
    };
    for tier in 0..tiers {
        let (share, pitch) = (tier as f32 / tiers as f32, 0.8 / tiers as f32);
        let (foot, reach) = (-0.3 + 0.8 * share, 0.24 * (1.0 - 0.85 * share));
        let top = Vec3::Y * (foot + 1.9 * pitch).min(0.56);
        let tip = |step: usize| {
            let is_bough = (step / stride + tier).is_multiple_of(2);
            let length = if is_bough { 1.0 } else { 0.72 };
            let length = length + 0.12 * noise((step % CIRCLE + CIRCLE * tier) as i64, seed.into());
            let level = direction(step) * (reach * length);
            vec3(level.x, foot - 0.2 * reach * length, level.y)
        };
        for step in (0..CIRCLE).step_by(stride) {
            let (from, to) = (tip(step), tip(step + stride));
            let green = NEEDLES * (0.9 + 0.35 * share + 0.08 * noise(step as i64, tier as i64));
            let [near, far] = [from, to].map(|tip| tip.lerp(top, 0.3));
            builder.flat([from, near, far, to], Paint::Own(green));
            builder.flat(
                [near, top, far, far],
                Paint::Own((green * 0.9).lerp(SNOW, snow)),
            );
            builder.flat(
                [from, to, Vec3::Y * foot, Vec3::Y * foot],
                Paint::Own(NEEDLES * 0.6),
            );
        }
    }
}

/// Clumps of leaves on a trunk from y = -0.5 to 0.5.
pub(super) fn oak(builder: &mut Builder, seed: u32) {
    for clump in 0..6 {
        let wobble = |part: i64| noise(4 * clump + part, seed.into());
        let (out, height) = if clump == 0 { (0.0, 0.34) } else { (0.2, 0.12) };
        let level = direction(13 * clump as usize) * (out * (1.0 + 0.2 * wobble(0)));
        let centre = vec3(level.x, height + 0.05 * wobble(1), level.y);
        let size = vec3(1.0, 0.85, 1.0) * (0.23 + 0.03 * wobble(2) - 0.15 * out);
        let place = Affine3A::from_translation(centre) * Affine3A::from_scale(size);
        builder.piece(place, |leaves| {
            rock(leaves, seed.wrapping_add(clump as u32))
        });
    }
}
