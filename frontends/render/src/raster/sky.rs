//! The sky: a gradient from the haze up, a layer of clouds and the sun's glow.

use glam::Vec3A;

use crate::math::smoothstep;
use crate::shading::{CLOUD, CLOUD_HEIGHT, CLOUD_SHADE, Daylight, FOG_HEIGHT};
use crate::texture::Texture;
use crate::{Setting, colour};

/// The fewest exact colours across the screen's shorter side, or clouds smear. Those between are interpolated.
const KNOTS: f32 = 25.0;

/// Paints the pixels of a run that show no surface. `towards` gives the ray of each.
#[inline(always)]
pub(super) fn paint(
    pixels: &mut [u32],
    nearness: &[f32],
    (towards, shorter_side): (impl Fn(i32) -> Vec3A, f32),
    air: (&Setting, &Daylight),
    clouds: Option<&Texture>,
) {
    // With no clouds the sky is smooth at any size.
    match clouds.map_or(f32::MAX, |_| shorter_side / KNOTS) {
        16.0.. => paint_by::<16>(pixels, nearness, towards, air, clouds),
        8.0.. => paint_by::<8>(pixels, nearness, towards, air, clouds),
        _ => paint_by::<4>(pixels, nearness, towards, air, clouds),
    }
}

#[inline(always)]
fn paint_by<const STRIDE: usize>(
    pixels: &mut [u32],
    nearness: &[f32],
    towards: impl Fn(i32) -> Vec3A,
    air: (&Setting, &Daylight),
    clouds: Option<&Texture>,
) {
    let exact =
        |knot: usize| colour_towards(towards((knot * STRIDE) as i32).normalize(), air, clouds);
    let mut known = None;
    for (knot, (pixels, nearness)) in pixels
        .chunks_mut(STRIDE)
        .zip(nearness.chunks(STRIDE))
        .enumerate()
    {
        let left = known.take();
        if nearness.iter().fold(true, |all, near| all & (*near != 0.0)) {
            continue;
        }
        let (left, right) = (left.unwrap_or_else(|| exact(knot)), exact(knot + 1));
        for (offset, (pixel, &nearness)) in pixels.iter_mut().zip(nearness).enumerate() {
            let sky = colour::blend(left, right, (offset * (256 / STRIDE)) as u32);
            *pixel = if nearness == 0.0 { sky } else { *pixel };
        }
        known = Some(right);
    }
}

fn colour_towards(
    direction: Vec3A,
    (setting, day): (&Setting, &Daylight),
    clouds: Option<&Texture>,
) -> u32 {
    let rise = direction.y;
    if rise <= 0.0 {
        return colour::pack(day.haze.into());
    }
    let mut sky = Vec3A::from(day.haze).lerp(day.zenith.into(), 1.3 * rise / (rise + 0.3));
    if let Some(clouds) = clouds {
        // The layer curves down with distance, so that it meets the horizon before it turns to noise.
        let at = direction * (CLOUD_HEIGHT / (rise + 0.22));
        let density = clouds.sample(at.x, at.z);
        let cloud = Vec3A::from(CLOUD).lerp(CLOUD_SHADE.into(), smoothstep(0.3, 0.75, density));
        sky = sky.lerp(
            cloud,
            smoothstep(0.04, 0.42, density)
                * smoothstep(0.0, 0.14, rise)
                * (1.0 - 0.7 * setting.overcast),
        );
    }
    let glow = smoothstep(0.88, 1.0, direction.dot(setting.sun.into()));
    sky = sky.lerp(
        Vec3A::ONE,
        glow * glow * glow * (1.0 - 0.7 * setting.overcast),
    );
    let seen = setting.through_fog(FOG_HEIGHT * FOG_HEIGHT / (rise * rise + 1e-6));
    colour::pack(Vec3A::from(day.haze).lerp(sky, seen))
}
