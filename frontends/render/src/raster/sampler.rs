//! Reads a level's textures: bilinear, from the mipmap that suits a pixel's size.

use glam::Vec2;
use truestep_game::art::{Texture, Wrap};

const MAX_MIPMAPS: usize = Texture::MAX_SIDE.ilog2() as usize + 1;

/// Ground at a flat angle is blurred along the view as far as it is across, but its longer side is never sampled more
/// than this many times too finely.
const MOST_SHIMMER: f32 = 2.5;

pub(super) struct Sampler<'a> {
    mipmaps: heapless::Vec<Mipmap<'a>, MAX_MIPMAPS>,
    size: Vec2,
}

#[derive(Clone, Copy)]
pub(super) struct Mipmap<'a> {
    texels: &'a [[u8; 4]],
    size: [i32; 2],
    wrap: [Wrap; 2],
}

impl<'a> Sampler<'a> {
    pub fn new(texture: Texture<'a>) -> Self {
        let mipmaps = texture.mipmaps().map(|(size, texels)| Mipmap {
            texels,
            size: size.map(|side| side as i32),
            wrap: texture.wrap(),
        });
        Self {
            mipmaps: mipmaps.collect(),
            size: texture.size().map(|side| side as f32).into(),
        }
    }

    /// For a pixel from which the coordinates change by so much to the next column, and to the next row.
    #[inline]
    pub fn mipmap(&self, across: Vec2, down: Vec2) -> Mipmap<'a> {
        let (across, down) = (across * self.size, down * self.size);
        let longer = across.length_squared().max(down.length_squared());
        let area = across
            .perp_dot(down)
            .abs()
            .max(longer / (MOST_SHIMMER * MOST_SHIMMER));
        // Half the logarithm of an area, rounded.
        let level = ((2.0 * area) as u32).checked_ilog2().unwrap_or(0) / 2;
        self.mipmaps[(level as usize).min(self.mipmaps.len() - 1)]
    }
}

impl Mipmap<'_> {
    /// Coordinates as 65,536ths of a texel, from the middle of the first. They may wrap around, as the texture does.
    #[inline]
    pub fn fixed(&self, uv: Vec2) -> [i32; 2] {
        [0, 1].map(|axis| {
            let share = if self.wrap[axis] == Wrap::Clamp {
                uv[axis].clamp(-1.0, 2.0)
            } else {
                uv[axis]
            };
            ((share * self.size[axis] as f32 * 65536.0) as i64 as i32).wrapping_sub(1 << 15)
        })
    }

    #[inline]
    fn index(&self, axis: usize, at: i32) -> i32 {
        let last = self.size[axis] - 1;
        match self.wrap[axis] {
            Wrap::Clamp => at.max(0).min(last),
            Wrap::Mirror if at & self.size[axis] != 0 => !at & last,
            Wrap::Repeat | Wrap::Mirror => at & last,
        }
    }

    /// Red, green, blue and alpha.
    #[inline]
    pub fn sample(&self, [u, v]: [i32; 2]) -> [u8; 4] {
        let [left, right] = [0, 1].map(|step| self.index(0, (u >> 16) + step));
        let along = |step: i32| {
            let row = self.index(1, (v >> 16) + step) * self.size[0];
            let texel = |column: i32| spread(self.texels[(row + column) as usize]);
            mix(texel(left), texel(right), u)
        };
        let word = mix(along(0), along(1), v);
        ((word | word >> 24) as u32).to_le_bytes()
    }
}

/// The low byte of each quarter of a word.
const FIELDS: u64 = 0x00ff_00ff_00ff_00ff;

/// Gives each channel 16 bits, so that one product weighs all four.
#[inline]
fn spread(texel: [u8; 4]) -> u64 {
    let word = u64::from(u32::from_le_bytes(texel));
    (word | word << 24) & FIELDS
}

/// By the fraction of a coordinate.
#[inline]
fn mix(from: u64, to: u64, coordinate: i32) -> u64 {
    const HALVES: u64 = 0x0080_0080_0080_0080;
    let share = (coordinate >> 8 & 0xff) as u64;
    (from * (256 - share) + to * share + HALVES) >> 8 & FIELDS
}
