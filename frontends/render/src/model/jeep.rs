//! An open jeep: x forward, y up, z to its right, in metres from the centre of mass.

use core::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use super::build::{Builder, box_corners};
use super::{Paint, round};
use crate::colour::{Colour, hex};

/// Shared by the spare and the wheels on the road.
pub(crate) const RIM: Colour = hex(0xd8d6cc);

const PAINT: Paint = Paint::Part(1.0);
const DARK_PAINT: Paint = Paint::Part(0.72);
const FRAME: Paint = Paint::Own(hex(0x2c2d30));
const TRIM: Paint = Paint::Own(hex(0x3c3d41));
const SEAT: Paint = Paint::Own(hex(0xb08655));
const CAN: Paint = Paint::Own(hex(0x5d6e3a));
const WHITE: Paint = Paint::Own(hex(0xfffbe8));
const TAIL_LAMP: Paint = Paint::Own(hex(0xb80c14));
const AMBER: Paint = Paint::Own(hex(0xffb028));
const JACKET: Paint = Paint::Own(hex(0x2f558c));

/// Two opposite corners and a paint.
type Block = ([f32; 3], [f32; 3], Paint);

const BLOCKS: &[Block] = &[
    ([-1.75, -0.14, -0.42], [1.8, -0.04, 0.42], FRAME), // ladder frame
    ([-1.7, -0.04, -0.56], [0.6, 0.2, 0.56], TRIM),     // floor
    ([-1.76, 0.0, -0.62], [-1.7, 0.56, 0.62], PAINT),   // tailgate
    ([0.42, -0.08, -0.62], [0.72, 0.62, 0.62], PAINT),  // scuttle
    ([0.36, 0.42, -0.6], [0.42, 0.6, 0.6], FRAME),      // dashboard
    ([1.76, -0.04, -0.5], [1.8, 0.48, 0.5], DARK_PAINT), // grille
    ([1.8, -0.18, -0.82], [1.92, -0.04, 0.82], TRIM),   // bumpers
    ([-1.88, -0.12, -0.62], [-1.74, 0.0, 0.62], TRIM),
    ([-1.32, 0.2, -0.5], [-0.92, 0.36, 0.5], SEAT), // bench
    ([-1.44, 0.2, -0.5], [-1.32, 0.72, 0.5], SEAT),
    ([-1.9, 0.16, -0.5], [-1.76, 0.62, -0.24], CAN), // jerrycan
    ([-1.86, 0.62, -0.45], [-1.8, 0.66, -0.29], CAN),
];

/// On the right; each has a twin on the left.
const PAIRED_BLOCKS: &[Block] = &[
    ([-1.76, 0.34, 0.62], [-0.5, 0.56, 0.72], PAINT), // side, above the wheel
    ([-1.7, -0.04, 0.56], [-0.66, 0.4, 0.62], FRAME), // wheel well
    ([-1.76, 0.0, 0.62], [-1.7, 0.34, 0.72], PAINT),
    ([-0.72, -0.1, 0.6], [-0.5, 0.34, 0.72], PAINT),
    ([-0.5, -0.1, 0.6], [0.42, 0.3, 0.72], PAINT), // sill of the doorway
    ([0.42, -0.1, 0.62], [0.72, 0.56, 0.72], PAINT),
    ([-0.6, -0.16, 0.66], [0.6, -0.11, 0.88], TRIM), // step
    ([-0.42, 0.2, 0.08], [0.06, 0.34, 0.52], SEAT),
    ([-0.54, 0.2, 0.08], [-0.42, 0.84, 0.52], SEAT),
    ([-0.55, 0.84, 0.19], [-0.45, 0.95, 0.41], SEAT),
    ([-1.79, 0.3, 0.56], [-1.76, 0.44, 0.7], TAIL_LAMP),
    ([-1.79, 0.44, 0.56], [-1.76, 0.5, 0.7], AMBER),
    ([0.5, 0.68, 0.74], [0.54, 0.84, 0.88], FRAME), // mirror
    ([0.5, 0.56, 0.68], [0.53, 0.7, 0.77], FRAME),
    ([1.8, 0.08, 0.03], [1.81, 0.42, 0.08], FRAME), // slots of the grille
    ([1.8, 0.08, 0.13], [1.81, 0.42, 0.18], FRAME),
];

/// Ends, radius and paint; on the right, each with a twin on the left.
const PAIRED_TUBES: &[([f32; 3], [f32; 3], f32, Paint)] = &[
    ([-0.66, 0.5, 0.66], [-0.66, 1.2, 0.6], 0.04, FRAME), // roll cage
    ([-0.66, 1.18, 0.61], [-0.66, 1.28, 0.5], 0.04, FRAME),
    ([-0.66, 1.27, 0.52], [-0.66, 1.27, 0.0], 0.04, FRAME),
    ([-0.66, 1.22, 0.57], [-1.3, 1.12, 0.6], 0.035, FRAME),
    ([-1.28, 1.13, 0.6], [-1.66, 0.54, 0.66], 0.035, FRAME),
    ([0.56, 0.56, 0.65], [0.36, 1.2, 0.6], 0.035, PAINT), // windscreen
    ([0.365, 1.18, 0.62], [0.365, 1.18, 0.0], 0.035, PAINT),
    ([0.55, 0.65, 0.63], [0.55, 0.65, 0.0], 0.04, PAINT),
    ([1.78, 0.3, 0.35], [1.83, 0.3, 0.35], 0.11, WHITE), // headlamp
];

/// All of a jeep that is under 40 pixels long, but for its bonnet.
const SKETCH: &[Block] = &[
    ([-1.76, -0.1, -0.72], [0.72, 0.5, 0.72], PAINT), // tub
    ([-1.66, 0.4, -0.6], [0.4, 0.54, 0.6], FRAME),
    ([-1.88, -0.16, -0.7], [1.92, -0.02, 0.7], TRIM), // bumpers
    ([-1.79, 0.28, 0.54], [-1.76, 0.46, 0.7], TAIL_LAMP),
    ([-1.79, 0.28, -0.7], [-1.76, 0.46, -0.54], TAIL_LAMP),
    ([-1.9, 0.16, -0.5], [-1.76, 0.62, -0.24], CAN),
    ([-0.56, 0.5, 0.08], [-0.42, 0.86, 0.52], SEAT),
    ([-0.56, 0.5, -0.52], [-0.42, 0.86, -0.08], SEAT),
    ([-0.42, 0.5, -0.5], [-0.2, 0.92, -0.1], JACKET),
    ([-0.41, 0.92, -0.42], [-0.17, 1.16, -0.18], WHITE),
    ([-0.7, 0.5, 0.56], [-0.62, 1.28, 0.66], FRAME), // roll bar
    ([-0.7, 0.5, -0.66], [-0.62, 1.28, -0.56], FRAME),
    ([-0.7, 1.2, -0.56], [-0.62, 1.28, 0.56], FRAME),
    ([0.42, 0.5, 0.58], [0.5, 1.18, 0.66], PAINT), // windscreen
    ([0.42, 0.5, -0.66], [0.5, 1.18, -0.58], PAINT),
    ([0.42, 1.1, -0.58], [0.5, 1.18, 0.58], PAINT),
    ([-1.98, 0.1, -0.14], [-1.76, 0.7, 0.46], FRAME), // spare
    ([-2.02, 0.26, 0.02], [-1.98, 0.54, 0.3], Paint::Own(RIM)),
];

pub(super) fn body(builder: &mut Builder) {
    bonnet(builder);
    if !builder.shows(0.1) {
        return (SKETCH.iter())
            .for_each(|&(one, other, paint)| builder.block(one.into(), other.into(), paint));
    }
    for &(one, other, paint) in BLOCKS {
        builder.block(one.into(), other.into(), paint);
    }
    for side in [Vec3::ONE, vec3(1.0, 1.0, -1.0)] {
        let at = |point: [f32; 3]| Vec3::from(point) * side;
        for &(one, other, paint) in PAIRED_BLOCKS {
            builder.block(at(one), at(other), paint);
        }
        for &(from, to, radius, paint) in PAIRED_TUBES {
            builder.tube(at(from), at(to), radius, paint);
        }
    }
    driver(builder);
    if !builder.shows(0.05) {
        builder.block(vec3(-1.98, 0.1, -0.14), vec3(-1.76, 0.7, 0.46), FRAME);
        return builder.block(
            vec3(-2.0, 0.26, 0.02),
            vec3(-1.9, 0.54, 0.3),
            Paint::Own(RIM),
        );
    }
    let (size, on_end) = (vec3(0.36, 0.22, 0.36), Quat::from_rotation_z(FRAC_PI_2));
    let spare = Affine3A::from_scale_rotation_translation(size, on_end, vec3(-1.87, 0.4, 0.16));
    builder.piece(spare, |spare| round::wheel(spare, Paint::Own(RIM)));
}

/// It narrows to the front, which leaves the wheels room to steer.
fn bonnet(builder: &mut Builder) {
    let taper = |corner: Vec3| {
        let forward = (corner.x - 0.72) / 1.04;
        let drop = if corner.y > 0.0 { 0.07 * forward } else { 0.0 };
        vec3(corner.x, corner.y - drop, corner.z * (1.0 - 0.16 * forward))
    };
    let sides = box_corners(vec3(0.72, -0.04, -0.58), vec3(1.76, 0.54, 0.58));
    builder.hexahedron(sides.map(taper), PAINT);
    let chamfer = |corner: Vec3| corner * vec3(1.0, 1.0, if corner.y > 0.55 { 0.8 } else { 1.0 });
    let lid = box_corners(vec3(0.72, 0.54, -0.58), vec3(1.76, 0.62, 0.58));
    builder.hexahedron(lid.map(chamfer).map(taper), PAINT);
}

fn driver(builder: &mut Builder) {
    const Z: f32 = -0.3;
    builder.block(vec3(-0.42, 0.34, Z - 0.2), vec3(-0.2, 0.9, Z + 0.2), JACKET);
    builder.block(
        vec3(-0.2, 0.34, Z - 0.17),
        vec3(0.3, 0.46, Z + 0.17),
        JACKET,
    );
    for side in [-1.0, 1.0] {
        let (shoulder, hand) = (
            vec3(-0.32, 0.84, Z + 0.24 * side),
            vec3(0.18, 0.7, Z + 0.15 * side),
        );
        builder.tube(shoulder, hand, 0.055, JACKET);
    }
    builder.tube(vec3(0.2, 0.69, Z), vec3(0.23, 0.675, Z), 0.17, FRAME);
    if !builder.shows(0.05) {
        return builder.block(
            vec3(-0.41, 0.92, Z - 0.12),
            vec3(-0.17, 1.16, Z + 0.12),
            WHITE,
        );
    }
    let head =
        Affine3A::from_translation(vec3(-0.29, 1.04, Z)) * Affine3A::from_scale(Vec3::splat(0.14));
    builder.piece(head, |helmet| {
        let is_visor =
            |latitude, around| (12..20).contains(&latitude) && !(8..56).contains(&around);
        round::sphere(helmet, |latitude, around| {
            if is_visor(latitude, around) {
                FRAME
            } else {
                WHITE
            }
        });
    });
}

/// A flat top and two slopes, high enough to clear the wheel at the end of its travel.
pub(super) fn mudguard(builder: &mut Builder) {
    const OUTLINE: [Vec2; 4] = [
        Vec2::new(-1.2, 1.05),
        Vec2::new(-0.8, 1.5),
        Vec2::new(0.8, 1.5),
        Vec2::new(1.25, 0.95),
    ];
    for ends in OUTLINE.windows(2) {
        let corners: [Vec3; 8] = core::array::from_fn(|corner| {
            let thickness = if corner & 2 == 0 { 1.0 } else { 1.08 };
            (ends[corner & 1] * thickness).extend(if corner & 4 == 0 { -0.5 } else { 0.5 })
        });
        match builder.shows(0.2) {
            true => builder.hexahedron(corners, TRIM),
            false => builder.flat([2, 6, 7, 3].map(|outer| corners[outer]), TRIM),
        }
    }
}
