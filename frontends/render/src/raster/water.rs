//! A pass over the lit picture: tints each pixel by the water that its ray crosses, and lays the
//! sky's reflection on the surface.

use glam::Vec3A;

use super::Band;
use super::lens::Lens;
use crate::colour::{HAZE, blend, hex, pack};
use crate::{Colour, Pool};

const DEEP: Colour = hex(0x1c6f94);

/// Metres of water that hide half of what lies behind them.
const CLARITY: f32 = 3.5;
/// The share that even the thinnest film hides, so that a waterline shows.
const FILM: f32 = 0.22;
/// The share of the sky that the surface reflects at the flattest angle.
const GLOSS: f32 = 0.75;

pub(super) fn flood(band: &mut Band, lens: &Lens, pool: &Pool) {
    let (low, high) = (Vec3A::from(pool.low), Vec3A::from(pool.high));
    let (deep, sky) = (pack(DEEP.into()), pack(HAZE.into()));
    for row in lens.scissor.rows.clone() {
        let (pixels, depths) = band.span(row, 0..lens.scissor.width);
        for ((pixel, nearness), column) in pixels.iter_mut().zip(&*depths).zip(0..) {
            // Depths at which the ray enters and leaves each pair of the box's faces.
            let ray = lens.ray(column, row);
            let (one, other) = (low / ray, high / ray);
            let enters = one.min(other).max_element().max(0.0);
            let leaves = one.max(other).min_element().min(1.0 / nearness);
            if enters < leaves {
                let length = ray.length();
                let clear = (1.0 - FILM) * CLARITY / (CLARITY + (leaves - enters) * length);
                *pixel = blend(deep, *pixel, (clear * 256.0) as u32);
                if enters == other.y {
                    // Schlick's approximation of Fresnel's law.
                    let flatness = 1.0 - ray.y.abs() / length;
                    let gloss = GLOSS * flatness * (flatness * flatness) * (flatness * flatness);
                    *pixel = blend(*pixel, sky, (gloss * 256.0) as u32);
                }
            }
        }
    }
}
