//! Draws the engine's debug lines in perspective. Floats are safe here, as nothing flows back
//! into the game.

use crate::game::Game;
use truestep::{DebugLine, Error, Real, Vec3, query::Bounds, vec3};

pub const WIDTH: usize = 960;
pub const HEIGHT: usize = 540;
const SKY: u32 = 0x10_18_28;
const EYE_OFFSET: Vec3 = vec3!(0, 4.5, 8);
const DRAW_DISTANCE: Vec3 = vec3!(50, 50, 50);
const PITCH_RADIANS: f32 = 0.4;
const FOCAL_PIXELS: f32 = 600.0;
const NEAR_METRES: f32 = 0.5;

/// Draws the game from behind and above `focus`.
pub fn draw(game: &Game, focus: Vec3, pixels: &mut [u32]) -> Result<(), Error> {
    pixels.fill(SKY);
    let eye = focus + EYE_OFFSET;
    let region = Bounds::at(focus).widened(DRAW_DISTANCE);
    game.world.debug_draw(region, &mut |from, to, what| {
        if let DebugLine::Static(body) | DebugLine::Awake(body) | DebugLine::Asleep(body) = what {
            let colour = match what {
                _ if body == game.hero => 0xff_ff_ff,
                _ if body == game.goal => 0x50_f0_70,
                _ if game.coins.contains(&body) => 0xff_d7_30,
                DebugLine::Static(_) => 0x70_90_c0,
                _ => 0xf0_80_40,
            };
            draw_line(to_camera(from - eye), to_camera(to - eye), colour, pixels);
        }
    })
}

/// Gives the metres to the right of the eye, above it and ahead of it.
fn to_camera(offset: Vec3) -> [f32; 3] {
    let [x, y, z] = offset.to_array().map(Real::to_num::<f32>);
    let (sin, cos) = PITCH_RADIANS.sin_cos();
    [x, y * cos - z * sin, -y * sin - z * cos]
}

fn draw_line(from: [f32; 3], to: [f32; 3], colour: u32, pixels: &mut [u32]) {
    if from[2].max(to[2]) <= NEAR_METRES {
        return;
    }
    let ([x0, y0], [x1, y1]) = (project(from, to), project(to, from));
    let length = (x1 - x0).abs().max((y1 - y0).abs()).max(1.0).ceil();
    for dot in 0..=length as u32 {
        let share = dot as f32 / length;
        let (x, y) = (x0 + (x1 - x0) * share, y0 + (y1 - y0) * share);
        if (0.0..WIDTH as f32).contains(&x) && (0.0..HEIGHT as f32).contains(&y) {
            pixels[y as usize * WIDTH + x as usize] = colour;
        }
    }
}

/// The pixel of a line's `end`. One behind the near plane first slides toward the `other`.
fn project(end: [f32; 3], other: [f32; 3]) -> [f32; 2] {
    let hidden = (NEAR_METRES - end[2]).max(0.0) / (other[2] - end[2]).max(f32::EPSILON);
    let [right, up, ahead] = [0, 1, 2].map(|i| end[i] + (other[i] - end[i]) * hidden);
    let scale = FOCAL_PIXELS / ahead;
    [
        WIDTH as f32 / 2.0 + right * scale,
        HEIGHT as f32 / 2.0 - up * scale,
    ]
}
