//! The goal's flag.

use core::f32::consts::TAU;

use glam::{Affine3A, Vec3};

use super::build::Builder;
use super::{Paint, round};
use crate::colour::hex;

const POLE: Paint = Paint::Own(hex(0xf2f2ee));
const LIGHT_SQUARE: Paint = Paint::Own(hex(0xffffff));
const FINIAL: Paint = Paint::Own(hex(0xf0c030));

/// The cloth has 6 x 4 squares of this size, and three strips of faces to a square.
const SQUARE: f32 = 0.075;
const SQUARES: (usize, usize) = (6, 4);
const STRIPS: usize = 3;

pub(super) fn flag(builder: &mut Builder, phase: f32) {
    // Thickened with distance, so that the pole never falls between pixels.
    let radii = [0.009, 0.018, 0.036];
    let radius = radii.into_iter().find(|radius| builder.shows(2.0 * radius));
    builder.tube(Vec3::Y * -0.1, Vec3::Y, radius.unwrap_or(radii[2]), POLE);
    let top = Affine3A::from_translation(Vec3::Y) * Affine3A::from_scale(Vec3::splat(0.02));
    builder.piece(top, |finial| round::sphere(finial, |_, _| FINIAL));

    for strip in 0..SQUARES.0 * STRIPS {
        for row in 0..SQUARES.1 {
            let corners = [(0, 0), (0, 1), (1, 1), (1, 0)]
                .map(|(out, down)| cloth(strip + out, row + down, phase));
            let is_light = (strip / STRIPS + row) % 2 == 1;
            let paint = if is_light {
                LIGHT_SQUARE
            } else {
                Paint::Part(1.0)
            };
            builder.flat(corners, paint);
            builder.flat([corners[0], corners[3], corners[2], corners[1]], paint);
        }
    }
}

/// A wave that runs away from the pole, and grows as it goes.
fn cloth(strip: usize, row: usize, phase: f32) -> Vec3 {
    let (out, down) = (strip as f32 * SQUARE / STRIPS as f32, row as f32 * SQUARE);
    let wave = 0.13 * out * libm::sinf(TAU * (3.6 * out + 0.9 * down - phase));
    // It flies diagonally, so that it shows from along either axis.
    let (wind, across) = (Vec3::new(0.6, -0.1, 0.8), Vec3::new(-0.8, 0.0, 0.6));
    Vec3::Y * (0.97 - down) + wind * out + across * wave
}
