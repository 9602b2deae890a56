//! The colour of ground that has no photo.

use glam::Vec3;

use crate::Colour;
use crate::colour::hex;
use crate::math::smoothstep;
use crate::noise::noise;

/// Bare earth shows between these slopes, as 1 - cos: 17 and 30 degrees. Rock shows from 35 to 45.
const EARTH_SLOPES: [f32; 2] = [0.044, 0.134];
const ROCK_SLOPES: [f32; 2] = [0.18, 0.29];
pub(crate) const EARTH: Colour = hex(0x947e56);
pub(crate) const ROCK: Colour = hex(0x85807a);
/// Multiply the terrain's colour in hollows and on heights.
const LUSH: Vec3 = Vec3::new(0.82, 0.93, 0.85);
const DRY: Vec3 = Vec3::new(1.42, 1.16, 1.2);

/// How a sample differs from its neighbours, so that a plain is not of one colour.
#[derive(Clone, Copy)]
pub(super) struct Mottle {
    speckle: f32,
    patches: f32,
}

impl Mottle {
    #[inline]
    pub fn at(column: i64, row: i64) -> Self {
        Self {
            speckle: noise(column, row),
            patches: smooth_noise(column, row),
        }
    }

    /// Greener in hollows, drier on heights, and bare where it is steep. `altitude` runs from 0 to 1, and `rise` is the
    /// upward part of the normal.
    #[inline]
    pub fn wild(self, grass: Colour, altitude: f32, rise: f32) -> Colour {
        let Self { speckle, patches } = self;
        let dryness = smoothstep(-0.5, 1.4, altitude + 0.3 * patches + 0.08 * speckle);
        let steepness = (1.0 - rise) * (1.0 + 0.25 * patches + 0.15 * speckle);
        (grass * LUSH.lerp(DRY, dryness))
            .lerp(
                EARTH,
                0.85 * smoothstep(EARTH_SLOPES[0], EARTH_SLOPES[1], steepness),
            )
            .lerp(ROCK, smoothstep(ROCK_SLOPES[0], ROCK_SLOPES[1], steepness))
    }

    #[inline]
    pub fn over(self, colour: Colour) -> Colour {
        colour * (1.0 + 0.03 * self.speckle)
    }
}

/// From -1 to 1, in blotches about 8 samples wide.
#[inline]
fn smooth_noise(column: i64, row: i64) -> f32 {
    let blend = |a: f32, b: f32, index: i64| a + (b - a) * (index & 7) as f32 / 8.0;
    let along = |row: i64| {
        blend(
            noise(column >> 3, row),
            noise((column >> 3) + 1, row),
            column,
        )
    };
    blend(along(row >> 3), along((row >> 3) + 1), row)
}
