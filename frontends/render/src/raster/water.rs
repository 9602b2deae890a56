//! A pass over the lit picture: tints each pixel by the water that its ray crosses, and lays the
//! sky's reflection on the surface.

use glam::Vec3A;

use super::Band;
use super::lens::Lens;
use crate::colour::{blend, pack};
use crate::shading::{CLARITY, DEEP, FILM, WATER_GLOSS};
use crate::{Pool, Setting};

pub(super) fn flood(band: &mut Band, lens: &Lens, setting: &Setting, pool: &Pool) {
    let (low, high) = (Vec3A::from(pool.low), Vec3A::from(pool.high));
    let (deep, sky) = (pack(DEEP.into()), pack(setting.daylight().haze.into()));
    if !lens.sight.may_see(
        pool.low.midpoint(pool.high),
        pool.low.midpoint(pool.high),
        pool.low.distance(pool.high) / 2.0,
    ) {
        return;
    }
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
                let seen = setting.through_fog(enters * enters * length * length);
                let deep = blend(sky, deep, (seen * 256.0) as u32);
                *pixel = blend(deep, *pixel, (clear * 256.0) as u32);
                if enters == other.y {
                    // Schlick's approximation of Fresnel's law.
                    let flatness = 1.0 - ray.y.abs() / length;
                    let gloss =
                        WATER_GLOSS * flatness * (flatness * flatness) * (flatness * flatness);
                    *pixel = blend(*pixel, sky, (gloss * 256.0) as u32);
                }
            }
        }
    }
}
