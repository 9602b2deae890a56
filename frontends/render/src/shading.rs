//! The numbers and the pictures by which surfaces are lit, so that every renderer gives the same look.

use glam::Vec3;

use crate::colour::hex;
use crate::texture::TEXTURES;
use crate::{Colour, Stamp};

/// A wall is this much darker than what faces the sky.
pub const SKY_LIGHT: f32 = 0.08;
/// What faces away from the sun gets this much light back from the ground.
pub const BOUNCE: f32 = 0.3;
/// What a shiny surface shows of the sky.
pub const MIRRORED: Colour = hex(0xdce8f4);
/// The share of that which shows from straight above.
pub const LEAST_GLOSS: f32 = 0.04;

/// A face whose normal rises less than this is a wall: it has no pattern, and is no mirror.
pub const LEAST_GROUND_RISE: f32 = 0.5;
/// How far grass moves the ground's brightness either way.
pub const GRASS_CONTRAST: f32 = 0.34;
/// The same of tiles.
pub const TILE_CONTRAST: f32 = 0.1;
/// Either is this much fainter on what is wholly blue or white, as ice and snow are.
pub const PALLOR: f32 = 0.85;
/// Metres along the edge of a tile.
pub const TILE: f32 = 2.0;

/// Metres past a solid at which its shadow has faded away.
pub const SHADOW_REACH: f32 = 24.0;
/// A solid of a larger radius, in metres, is a floor or a wall, and casts no shadow.
pub const MAX_CASTER_RADIUS: f32 = 40.0;

/// The sunlit side of a cloud.
pub const CLOUD: Colour = hex(0xfdfcf8);
/// Its thickest part.
pub const CLOUD_SHADE: Colour = hex(0xd3dae6);
/// Tiles of cloud that a ray at 45 degrees passes under.
pub const CLOUD_HEIGHT: f32 = 0.24;
/// Metres of fog between the eye and the zenith.
pub const FOG_HEIGHT: f32 = 35.0;

/// The colour of deep water.
pub const DEEP: Colour = hex(0x1c6f94);
/// Metres of water that hide half of what lies behind them.
pub const CLARITY: f32 = 3.5;
/// The share that even the thinnest film hides, so that a waterline shows.
pub const FILM: f32 = 0.22;
/// The share of the sky that water reflects at the flattest angle.
pub const WATER_GLOSS: f32 = 0.75;

/// Texels along the edge of a [`Stamp`].
pub const STAMP_SIDE: usize = 64;

/// The light of one day.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Daylight {
    /// What reaches a surface in shadow. It comes from the sky, so it is blue.
    pub ambient: Colour,
    /// Further light on a surface that faces the sun.
    pub sunlight: Colour,
    /// The colour of the horizon, of haze and of fog.
    pub haze: Colour,
    /// That of the sky overhead.
    pub zenith: Colour,
}

impl Daylight {
    /// From 0 for a clear day to 1 for a grey one.
    pub fn new(overcast: f32) -> Self {
        Self {
            ambient: Vec3::new(0.55, 0.59, 0.68).lerp(Vec3::new(0.7, 0.72, 0.76), overcast),
            sunlight: Vec3::new(0.72, 0.65, 0.48).lerp(Vec3::new(0.3, 0.29, 0.26), overcast),
            haze: hex(0xcfdfea).lerp(hex(0xbcc4cc), overcast),
            zenith: hex(0x2f6fcc).lerp(hex(0x7c8898), overcast),
        }
    }
}

/// The side of the square that grass repeats, and its texels: 128 leaves the ground's brightness as it is.
pub fn grass() -> (usize, impl Iterator<Item = u8>) {
    TEXTURES.grass.largest()
}

/// The same of the clouds' density.
pub fn clouds() -> (usize, impl Iterator<Item = u8>) {
    TEXTURES.clouds.largest()
}

/// A brightness and an opacity for each texel of each [`Stamp`], in their order.
pub fn stamps() -> &'static [[u8; 2]] {
    include_bytes!(concat!(env!("OUT_DIR"), "/stamps.bin"))
        .as_chunks()
        .0
}

impl Stamp {
    pub(crate) fn texels(self) -> &'static [[u8; 2]; STAMP_SIDE * STAMP_SIDE] {
        &stamps().as_chunks().0[self as usize]
    }
}
