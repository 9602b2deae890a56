//! Balls, wheels, springs and the other shapes with curves.

use glam::{Vec2, Vec3};

use super::Paint;
use super::build::{Builder, CIRCLE, Rim, direction};
use crate::colour::hex;

const WHITE: Paint = Paint::Own(hex(0xf0ece0));
/// It shows on a white ball and on a black one.
const SPOT: Paint = Paint::Own(hex(0xc8b898));
const RUBBER: Paint = Paint::Own(hex(0x333336));
const LUG: Paint = Paint::Own(hex(0x454342));
const GROOVE: Paint = Paint::Own(hex(0x1b1b1d));
const STEEL: Paint = Paint::Own(hex(0x6a6c70));

/// Four segments and two caps, so that it is seen to turn about any axis.
pub(super) fn ball(builder: &mut Builder) {
    sphere(builder, |latitude, longitude| {
        let is_cap = !(CIRCLE / 8..CIRCLE * 3 / 8).contains(&latitude);
        let is_odd = longitude / (CIRCLE / 4) % 2 == 1;
        if is_cap == is_odd {
            Paint::Part(1.0)
        } else {
            WHITE
        }
    });
}

pub(super) fn pool_ball(builder: &mut Builder, is_striped: bool) {
    let stride = builder.stride();
    sphere(builder, |latitude, _| {
        let from_pole = latitude.min(CIRCLE / 2 - latitude - stride);
        match is_striped {
            true if from_pole + stride / 2 < CIRCLE * 3 / 16 => WHITE,
            false if from_pole + stride <= CIRCLE / 16 => SPOT,
            _ => Paint::Part(1.0),
        }
    });
}

/// `paint` is told the 64ths of a turn up from the lower pole, and around.
pub(super) fn sphere(builder: &mut Builder, paint: impl Fn(usize, usize) -> Paint) {
    let stride = builder.stride();
    let rim = |latitude: usize| {
        let at = -direction(latitude).perp();
        Rim { at, normal: at }
    };
    for latitude in (0..CIRCLE / 2).step_by(stride) {
        let (from, to) = (rim(latitude), rim(latitude + stride));
        builder.lathe(from, to, stride, |longitude| paint(latitude, longitude));
    }
}

/// By quarters of a turn, so that a shape is seen to turn about its axis.
fn quartered(longitude: usize) -> Paint {
    Paint::Part([1.0, 0.82][longitude / (CIRCLE / 4) % 2])
}

pub(super) fn drum(builder: &mut Builder) {
    turned(builder, &[(0.0, -0.5), (1.0, -0.5), (1.0, 0.5), (0.0, 0.5)]);
}

pub(super) fn cone(builder: &mut Builder) {
    turned(builder, &[(0.0, -0.5), (1.0, -0.5), (0.0, 0.5)]);
}

/// An outline of (radius, height), from the bottom up.
fn turned(builder: &mut Builder, outline: &[(f32, f32)]) {
    for ends in outline.windows(2) {
        builder.cone(ends[0].into(), ends[1].into(), builder.stride(), quartered);
    }
}

pub(super) fn capsule(builder: &mut Builder, length: f32) {
    const EQUATOR: usize = CIRCLE / 4;

    let stride = builder.stride();
    let rim = |latitude: usize, end: f32| {
        let normal = -direction(latitude).perp();
        let at = normal + Vec2::Y * (end * length);
        Rim { at, normal }
    };
    for latitude in (0..2 * EQUATOR).step_by(stride) {
        let end = if latitude < EQUATOR { -0.5 } else { 0.5 };
        let (from, to) = (rim(latitude, end), rim(latitude + stride, end));
        builder.lathe(from, to, stride, |_| Paint::Part(1.0));
    }
    if length > 0.0 {
        builder.lathe(rim(EQUATOR, -0.5), rim(EQUATOR, 0.5), stride, quartered);
    }
}

/// Each face of a cube is cut into strips, which are blown out on to the sphere about the nearest
/// corner of the core.
pub(super) fn rounded_box(builder: &mut Builder, core: Vec3) {
    /// Which end of the core each cut belongs to, and the tangent of its angle there.
    const CUTS: [(f32, f32); 6] = [
        (-1.0, -1.0),
        (-1.0, -0.414),
        (-1.0, 0.0),
        (1.0, 0.0),
        (1.0, 0.414),
        (1.0, 1.0),
    ];
    const STRIPS: usize = CUTS.len() - 1;

    for (axis, side) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
        let [out, across, up] = [0, 1, 2].map(|turn| Vec3::AXES[(axis + turn) % 3]);
        let (out, across) = (out * side, across * side);
        for (i, j) in (0..STRIPS).flat_map(|i| (0..STRIPS).map(move |j| (i, j))) {
            let cuts = [(i, j), (i + 1, j), (i + 1, j + 1), (i, j + 1)];
            let cuts = cuts.map(|(i, j)| (CUTS[i], CUTS[j]));
            let normals = cuts.map(|(a, b)| (out + across * a.1 + up * b.1).normalize());
            let centres = cuts.map(|(a, b)| (out + across * a.0 + up * b.0) * core);
            let corners = core::array::from_fn(|index| centres[index] + normals[index]);
            builder.smooth(corners, normals, Paint::Part(1.0));
        }
    }
}

pub(super) fn wheel(builder: &mut Builder, rim: Paint) {
    // From the axle to the middle of the tread: each ring's outer edge, and its two paints, which
    // alternate after so many 64ths of a turn.
    let rings: [(Vec2, [Paint; 2], usize); 7] = [
        (Vec2::new(0.17, 0.42), [STEEL; 2], 1),
        (Vec2::new(0.26, 0.28), [rim; 2], 1),
        (Vec2::new(0.43, 0.3), [rim, GROOVE], 8),
        (Vec2::new(0.56, 0.46), [rim; 2], 1),
        (Vec2::new(0.82, 0.5), [RUBBER; 2], 1),
        (Vec2::new(0.98, 0.36), [LUG, GROOVE], 2),
        (Vec2::new(1.0, 0.0), [LUG, GROOVE], 2),
    ];
    if !builder.shows(0.15) {
        let paint = |step: usize| [LUG, GROOVE][step / 8 % 2];
        builder.cone(Vec2::new(1.0, -0.5), Vec2::new(1.0, 0.5), CIRCLE / 8, paint);
        for (inner, outer, paint) in [(0.0, 0.55, rim), (0.55, 1.0, RUBBER)] {
            builder.cone(
                Vec2::new(outer, 0.5),
                Vec2::new(inner, 0.5),
                CIRCLE / 8,
                |_| paint,
            );
            builder.cone(
                Vec2::new(inner, -0.5),
                Vec2::new(outer, -0.5),
                CIRCLE / 8,
                |_| paint,
            );
        }
        return;
    }
    let stride = if builder.shows(0.08) {
        2
    } else {
        builder.stride()
    };
    let mut inner = Vec2::new(0.0, 0.42);
    for (outer, paints, run) in rings {
        // The lugs of the two halves are staggered.
        let paint = |step: usize| paints[step / run.max(stride) % 2];
        let below = |at: Vec2| at.with_y(-at.y);
        builder.cone(outer, inner, stride, paint);
        builder.cone(below(inner), below(outer), stride, |step| paint(step + run));
        inner = outer;
    }
}

/// The coil is a ribbon, with a face each way.
pub(super) fn spring(builder: &mut Builder) {
    const TURNS: usize = 5;
    const STRIDE: usize = CIRCLE / 8;
    const WIRE: Vec3 = Vec3::new(0.0, 0.08, 0.0);

    builder.tube(Vec3::Y * -0.5, Vec3::Y * 0.5, 0.45, STEEL);
    if !builder.shows(0.5) {
        return;
    }
    let point = |step: usize| {
        let (level, along) = (direction(step), step as f32 / (TURNS * CIRCLE) as f32);
        Vec3::new(level.x, along * (1.0 - WIRE.y) - 0.5, level.y)
    };
    for step in (0..TURNS * CIRCLE).step_by(STRIDE) {
        let (from, to) = (point(step), point(step + STRIDE));
        builder.flat([from, from + WIRE, to + WIRE, to], Paint::Part(1.0));
        builder.flat([to, to + WIRE, from + WIRE, from], Paint::Part(0.6));
    }
}
