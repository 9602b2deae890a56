//! Rain and snow: drops in a box that repeats through the world, of which the one around the eye is drawn.

use glam::{Vec3, vec3};
use truestep::Real;
use truestep_game::art::Weather;

use crate::colour::hex;
use crate::math::smoothstep;
use crate::noise::{noise, scatter};
use crate::view::float;
use crate::{Colour, Stamp, Veil, View};

/// Metres along the edge of the box, and the drops in it at the most.
const PERIOD: i32 = 16;
const DROPS: i64 = 6000;

const RAIN: Colour = hex(0xdce6f0);
/// In metres a second.
const RAIN_FALL: Vec3 = vec3(1.5, -9.0, 1.0);
const SNOW_FALL: Vec3 = vec3(0.7, -1.2, 0.5);
/// Seconds of its fall that a streak shows.
const EXPOSURE: f32 = 0.04;

/// `eye` is measured from something that stands still.
pub(crate) fn precipitation(
    weather: Weather,
    (view, eye): (&View, truestep::Vec3),
    seconds: f32,
    visit: &mut dyn FnMut(Veil),
) {
    let half = PERIOD as f32 / 2.0;
    let eye = Vec3::from(
        eye.to_array()
            .map(|part| float(part.rem_euclid(Real::from(PERIOD)))),
    );
    let mut each = |amount: u8, fall: Vec3, draw: &dyn Fn(Vec3, i64, f32) -> Veil| {
        for index in 0..DROPS * i64::from(amount) / 255 {
            let speed = 1.0 + 0.2 * noise(index, 7);
            let turns = (scatter(index, fall.y as i64) * half + fall * (speed * seconds) - eye)
                / (2.0 * half);
            let at = (turns - turns.round()) * (2.0 * half);
            // None pops in at the box's edge, and none covers the screen.
            let fade = smoothstep(half, 0.7 * half, at.length());
            if fade > 0.0 && at.dot(view.forward()) > 0.7 {
                visit(draw(at, index, fade));
            }
        }
    };
    each(weather.rain, RAIN_FALL, &|at, _, fade| {
        Veil::line(
            [at, at - RAIN_FALL * EXPOSURE],
            0.0012,
            Stamp::Disc,
            (RAIN, 0.6 * fade),
        )
    });
    each(weather.snow, SNOW_FALL, &|at, index, fade| {
        let swing = 0.15 * libm::sinf(1.7 * seconds + 9.0 * noise(index, 8));
        let disc = (
            at + vec3(swing, 0.0, -swing),
            0.022 + 0.008 * noise(index, 9),
        );
        Veil::billboard(view, disc, 0.0, Stamp::Disc, (Colour::ONE, fade))
    });
}
