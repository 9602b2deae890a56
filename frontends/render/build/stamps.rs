//! The pictures of veils, in the order of `Stamp`.

use crate::noise::fractal;

const SIDE: usize = 64;

/// A brightness and an opacity for each texel.
pub fn stamps() -> Vec<u8> {
    let billows = fractal(&[(4, 0.55), (8, 0.35), (16, 0.2)], SIDE);
    let stamps: [&dyn Fn([f32; 2], f32) -> [f32; 2]; 6] = [
        &|_, _| [1.0, 1.0],
        &|[x, y], _| [1.0, rise(1.0, 0.3, x.hypot(y))],
        &puff,
        &flame,
        &|[x, _], _| rut(x),
        &|[x, y], _| [0.3, 0.7 * lugs(x, y)],
    ];
    let texels = stamps.into_iter().flat_map(|stamp| {
        billows
            .iter()
            .enumerate()
            .flat_map(move |(index, &billow)| {
                let at =
                    [index % SIDE, index / SIDE].map(|at| (2 * at + 1) as f32 / SIDE as f32 - 1.0);
                stamp(at, billow)
            })
    });
    texels.map(|share| (255.0 * share).round() as u8).collect()
}

/// Smoothly from 0 at `from` to 1 at `to`.
fn rise(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Lighter on top, as the sky lights it.
fn puff([x, y]: [f32; 2], billow: f32) -> [f32; 2] {
    let radius = x.hypot(y);
    let opacity = rise(0.95, 0.15, radius + 0.3 * billow) * rise(1.0, 0.8, radius);
    [0.86 - 0.1 * y + 0.12 * billow, opacity]
}

fn flame([x, y]: [f32; 2], billow: f32) -> [f32; 2] {
    let radius = x.hypot(y);
    let opacity = rise(0.85, 0.55, radius + 0.35 * billow) * rise(1.0, 0.85, radius);
    [1.02 - 0.4 * radius * radius - 0.22 * billow, opacity]
}

/// Three chevrons.
fn lugs(x: f32, y: f32) -> f32 {
    rise(
        -0.4,
        0.4,
        (std::f32::consts::TAU * (1.5 * y + 0.45 * x.abs())).sin(),
    )
}

/// A floor, walls in shade, and the earth that was pushed aside.
fn rut(x: f32) -> [f32; 2] {
    let (wall, lip) = (rise(0.45, 0.64, x.abs()), rise(0.66, 0.78, x.abs()));
    let brightness = 0.55 * (1.0 - 0.45 * wall);
    [
        brightness + (1.0 - brightness) * lip,
        (0.9 - 0.45 * lip) * rise(1.0, 0.82, x.abs()),
    ]
}
