//! The second pass: takes the sunlight from pixels that a solid hides from the sun.
//!
//! Each solid in turn is drawn from the sun into one small depth map, which therefore fits it
//! tightly wherever it is. The map is consulted only where the screen shows the column of air
//! behind the solid.

mod darken;
mod map;

use glam::{Affine3A, Vec3, Vec4};
use truestep::Lanes;

use super::Band;
use super::lens::Lens;
use crate::shading::{MAX_CASTER_RADIUS, SHADOW_REACH};
use crate::{Model, Setting, Solid};
use map::ShadowMap;

/// A map any smaller shows nothing of a shape.
const MIN_SIDE: usize = 8;
/// A map's texels for each pixel of its solid's radius on the screen. Fewer blur a shadow that is seen from above.
const TEXELS_PER_PIXEL: f32 = 1.5;

pub(super) fn cast(
    band: &mut Band,
    lens: &Lens,
    setting: &Setting,
    solid: &Solid,
    room: &mut [f32],
) {
    let far_end = solid.centre - setting.sun * (solid.radius + SHADOW_REACH);
    let pixels = lens.sight.apparent_radius(solid.centre, solid.radius);
    let side = ((TEXELS_PER_PIXEL * pixels) as usize + MIN_SIDE).min(room.len().isqrt());
    let shows = pixels >= 1.0 && lens.sight.may_see(solid.centre, far_end, solid.radius);
    if !solid.casts_shadow || !shows || side < MIN_SIDE || solid.radius > MAX_CASTER_RADIUS {
        return;
    }
    let mut map = ShadowMap::new(&mut room[..side * side], side, setting.sun, solid);
    let [low, high] = map.draw(solid);

    let (low, high) = (
        Vec3::from(low) - 1.0,
        (Vec3::from(high) + 1.0).with_z(map.end),
    );
    let air = map.from_world.inverse()
        * Affine3A::from_translation(low.midpoint(high))
        * Affine3A::from_scale(high - low);
    // The far faces of a box cover each of its pixels once, even from inside it.
    Model::Cube.faces(0.0, &mut |face| {
        let corner = |at: Vec3| lens.vertex(air.transform_point3a(at.into()), Vec4::ZERO);
        let [a, b, c, d] = face.corners.map(corner);
        for corners in [[&c, &b, &a], [&d, &c, &a]] {
            lens.triangle(corners, &mut |triangle, corners| {
                let face = triangle.gradient(corners.map(|corner| corner.nearness));
                Lanes::widest().accelerate(
                    #[inline(always)]
                    || map.darken(band, lens, (triangle, &face), [low.into(), high.into()]),
                );
            });
        }
    });
}
