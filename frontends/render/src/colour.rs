//! Colours, as floats and packed.

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::pixelcolor::raw::RawU24;
use glam::{Vec2, Vec3, Vec3A};
use truestep_game::art::Texture;

use crate::math::round_low_bits;

/// Red, green and blue from 0 to 1, as a display shows them.
pub type Colour = Vec3;

/// A colour from `0xRRGGBB`.
pub(crate) const fn hex(rgb: u32) -> Colour {
    let [_, red, green, blue] = rgb.to_be_bytes();
    Vec3::new(
        red as f32 / 255.0,
        green as f32 / 255.0,
        blue as f32 / 255.0,
    )
}

/// A colour as a level stores it.
#[inline]
pub(crate) fn from_levels(rgb: [u8; 3]) -> Colour {
    Vec3::from(rgb.map(f32::from)) / 255.0
}

/// To `0xRRGGBB`.
#[inline]
pub(crate) fn pack(colour: Vec3A) -> u32 {
    let levels = colour.clamp(Vec3A::ZERO, Vec3A::ONE) * 255.0;
    round_low_bits(levels.x) << 16 | round_low_bits(levels.y) << 8 | round_low_bits(levels.z)
}

#[inline]
pub(crate) fn unpack(rgb: u32) -> Rgb888 {
    RawU24::new(rgb).into()
}

/// Mixes two `0xAARRGGBB` colours, with `share` 256ths of the second.
#[inline]
pub(crate) fn blend(first: u32, second: u32, share: u32) -> u32 {
    let mix = |shift: u32| {
        let [first, second] = [first, second].map(|colour| colour >> shift & 0x00ff_00ff);
        (first * (256 - share) + second * share) & 0xff00_ff00
    };
    mix(0) >> 8 | mix(8)
}

/// A `0xRRGGBB` colour at `share` 256ths of its brightness.
#[inline]
pub(crate) fn dim(colour: u32, share: u32) -> u32 {
    let part = |mask: u32| (((colour & mask) * share) >> 8) & mask;
    part(0x00ff_00ff) | part(0x0000_ff00)
}

/// The texel of a level's texture at coordinates from 0 to 1, unfiltered.
pub(crate) fn texel_at(texture: Texture<'_>, uv: Vec2) -> Option<[u8; 4]> {
    let ([width, height], texels) = texture.mipmaps().next()?;
    let [x, y] =
        [(uv.x, width), (uv.y, height)].map(|(at, side)| ((at * side as f32) as u32).min(side - 1));
    Some(texels[(y * width + x) as usize])
}
