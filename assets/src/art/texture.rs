//! From a picture to a texture.

use truestep_game::art::{Texture, Wrap};

use crate::picture::{Picture, Rgba};

/// A side shrinks to a power of two, and does not grow to the next, if it loses at most an eighth.
const MOST_LOSS: usize = 8;

/// What a texture is to be, whatever its picture.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// A power of two.
    pub max_side: u32,
    pub wrap: [Wrap; 2],
    /// What shows where the picture is clear. With none, a surface has holes there.
    pub backing: Option<[u8; 3]>,
}

pub(crate) struct Mipmaps {
    size: [u32; 2],
    wrap: [Wrap; 2],
    texels: Vec<Rgba>,
}

impl Mipmaps {
    pub fn new(mut picture: Picture, shape: Shape) -> Self {
        if let Some(backing) = shape.backing {
            for pixel in picture.pixels.iter_mut().filter(|pixel| pixel[3] < u8::MAX) {
                *pixel = over(*pixel, backing);
            }
        }
        let size = picture.size.map(|side| {
            (side - side / MOST_LOSS)
                .next_power_of_two()
                .min(shape.max_side as usize)
        });
        let mut level = picture.resized(size);
        let mut texels = level.pixels.clone();
        while level.size != [1, 1] {
            level = level.resized(level.size.map(|side| side.div_ceil(2)));
            texels.extend(&level.pixels);
        }
        Self {
            size: size.map(|side| side as u32),
            wrap: shape.wrap,
            texels,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.texels[..])
    }

    pub fn view(&self) -> Texture<'_> {
        Texture::new(self.size, self.wrap, &self.texels).expect("it has every mipmap")
    }
}

fn over(pixel: Rgba, backing: [u8; 3]) -> Rgba {
    let alpha = u32::from(pixel[3]);
    let mix = |channel: usize| {
        ((u32::from(pixel[channel]) * alpha + u32::from(backing[channel]) * (255 - alpha) + 127)
            / 255) as u8
    };
    [mix(0), mix(1), mix(2), u8::MAX]
}
