//! The goal's flag: a pole, and a cloth that the build script recorded in the engine's wind.

use glam::{Affine3A, Vec3};

use super::build::Builder;
use super::{Paint, round};
use crate::colour::hex;

const POLE: Paint = Paint::Own(hex(0xf2f2ee));
const LIGHT_SQUARE: Paint = Paint::Own(hex(0xffffff));
const FINIAL: Paint = Paint::Own(hex(0xf0c030));

const COLUMNS: usize = 13;
const ROWS: usize = 9;
const FRAMES: usize = 36;
/// The recording was made on a pole of 7 m, in 4,096ths of a metre.
const UNIT: f32 = 1.0 / (7.0 * 4096.0);

static RECORDING: &[u8; FRAMES * ROWS * COLUMNS * 6] =
    include_bytes!(concat!(env!("OUT_DIR"), "/flag.bin"));

pub(super) fn flag(builder: &mut Builder, phase: f32) {
    // Thickened with distance, so that the pole never falls between pixels.
    let radii = [0.009, 0.018, 0.036];
    let radius = radii.into_iter().find(|radius| builder.shows(2.0 * radius));
    builder.tube(Vec3::Y * -0.1, Vec3::Y, radius.unwrap_or(radii[2]), POLE);
    if builder.shows(0.03) {
        let top = Affine3A::from_translation(Vec3::Y) * Affine3A::from_scale(Vec3::splat(0.02));
        builder.piece(top, |finial| round::sphere(finial, |_, _| FINIAL));
    }

    let frame = phase * FRAMES as f32;
    let at = |column: usize, row: usize| {
        let [now, next] = [0, 1].map(|later| node(frame as usize + later, column, row));
        now.lerp(next, frame - (frame as usize) as f32)
    };
    // A square of its chequer spans two cells each way.
    let stride = [1, 2]
        .into_iter()
        .find(|&cells| builder.shows(0.02 * cells as f32))
        .unwrap_or(4);
    for column in (0..COLUMNS - 1).step_by(stride) {
        for row in (0..ROWS - 1).step_by(stride) {
            let spots = [(0, 0), (0, 1), (1, 1), (1, 0)]
                .map(|(out, down)| (column + out * stride, row + down * stride));
            let [a, b, c, d] = spots.map(|(column, row)| at(column, row));
            let normals = match stride {
                1 => spots.map(|(column, row)| {
                    let down =
                        at(column, (row + 1).min(ROWS - 1)) - at(column, row.saturating_sub(1));
                    down.cross(
                        at((column + 1).min(COLUMNS - 1), row) - at(column.saturating_sub(1), row),
                    )
                }),
                _ => [(c - a).cross(d - b); 4],
            };
            let is_light = (column / stride.max(2) + row / stride.max(2)) % 2 == 1;
            let paint = if is_light {
                LIGHT_SQUARE
            } else {
                Paint::Part(1.0)
            };
            builder.smooth([a, b, c, d], normals, paint);
            builder.smooth(
                [a, d, c, b],
                [0, 3, 2, 1].map(|corner| -normals[corner]),
                paint,
            );
        }
    }
}

fn node(frame: usize, column: usize, row: usize) -> Vec3 {
    let first = 3 * ((frame % FRAMES * ROWS + row) * COLUMNS + column);
    let parts =
        [0, 1, 2].map(|axis| f32::from(i16::from_le_bytes(RECORDING.as_chunks().0[first + axis])));
    Vec3::from(parts) * UNIT + Vec3::Y * 0.97
}
