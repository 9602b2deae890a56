//! The tiling grey textures with mipmaps, made by the build script.
//!
//! A texel is stored with the three beside and below it, so a bilinear sample is one load. It is
//! split into [`Texture::locate`], [`Texture::fetch`] and [`filter`], because the first and the
//! last vectorize.

use crate::math::round_low_bits;

/// Mipmaps from the smallest up.
pub(crate) struct Texture {
    blocks: &'static [[u8; 4]],
    /// Texels along an edge of the largest.
    size: f32,
}

pub(crate) struct Textures {
    pub grass: Texture,
    pub clouds: Texture,
}

pub(crate) static TEXTURES: Textures = Textures {
    grass: Texture::new(include_bytes!(concat!(env!("OUT_DIR"), "/grass.bin"))),
    clouds: Texture::new(include_bytes!(concat!(env!("OUT_DIR"), "/clouds.bin"))),
};

/// Where a sample falls.
pub(crate) struct Location {
    pub block: u32,
    /// The fractions across and down the block, in the low two bytes.
    pub fractions: u32,
}

impl Texture {
    const fn new(bytes: &'static [u8]) -> Self {
        let blocks = bytes.as_chunks().0;
        // 1 + 4 + 16 + ... + size^2 = (4 size^2 - 1) / 3
        let size = ((3 * blocks.len() + 1) / 4).isqrt();
        Self {
            blocks,
            size: size as f32,
        }
    }

    /// The side and the texels of the largest mipmap.
    pub fn largest(&self) -> (usize, impl Iterator<Item = u8> + use<>) {
        let side = self.size as usize;
        let blocks = &self.blocks[self.blocks.len() - side * side..];
        (side, blocks.iter().map(|block| block[0]))
    }

    /// `u`, `v` and the width of the pixel are in tiles.
    #[inline]
    pub fn locate(&self, u: f32, v: f32, pixel: f32) -> Location {
        // The largest mipmap whose texels are over half the pixel's width. With its mantissa
        // cleared, a float is a power of two.
        let size = f32::from_bits((2.0 / pixel).to_bits() & 0x7f80_0000);
        let size = if size < self.size { size } else { self.size };
        let size = if size > 1.0 { size } else { 1.0 };
        let (u, v) = (
            round_low_bits(u * size * 256.0),
            round_low_bits(v * size * 256.0),
        );
        let last = round_low_bits(size).wrapping_sub(1);
        // 1 + 4 + 16 + ..., short of size^2, has every second bit set.
        let start = round_low_bits(size * size).wrapping_sub(1) & 0x5555_5555;
        let row = round_low_bits((v >> 8 & last) as i32 as f32 * size);
        Location {
            block: start.wrapping_add(row).wrapping_add(u >> 8 & last),
            fractions: u & 0xff | (v & 0xff) << 8,
        }
    }

    #[inline]
    pub fn fetch(&self, block: u32) -> u32 {
        // Held in range, which takes no branch.
        let last = self.blocks.len().checked_sub(1);
        last.map_or(0, |last| {
            u32::from_le_bytes(self.blocks[last.min(block as usize)])
        })
    }

    /// A sample of the largest mipmap, from -1 to 1.
    #[inline]
    pub fn sample(&self, u: f32, v: f32) -> f32 {
        let location = self.locate(u, v, 0.0);
        filter(self.fetch(location.block), location.fractions)
    }
}

/// From -1 to 1.
#[inline]
pub(crate) fn filter(block: u32, fractions: u32) -> f32 {
    let byte = |word: u32, index: u32| (word >> (8 * index) & 0xff) as i32 as f32;
    let blend =
        |from: f32, to: f32, axis: u32| from + (to - from) * (byte(fractions, axis) / 256.0);
    let across = |first: u32| blend(byte(block, first), byte(block, first + 1), 0);
    blend(across(0), across(2), 1) / 128.0 - 1.0
}
