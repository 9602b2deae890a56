//! Pictures with their mipmaps.

use core::fmt;

use crate::wire::{Sink, Wire, read, wire_enum};

/// What a texture shows beyond its edges.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Wrap {
    /// Itself again.
    #[default]
    Repeat,
    /// Its last texels.
    Clamp,
    /// Its mirror image.
    Mirror,
}

wire_enum!(Wrap { 0 => Repeat, 1 => Clamp, 2 => Mirror });

/// Red, green, blue and alpha, row by row from the top, at a power of two each way and at every half of that size.
///
/// Where alpha is under 128 a surface has a hole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Texture<'a> {
    /// Of the largest mipmap, as exponents.
    size: [u8; 2],
    wrap: [Wrap; 2],
    texels: &'a [[u8; 4]],
}

impl<'a> Texture<'a> {
    /// The most texels along an edge.
    pub const MAX_SIDE: u32 = 1 << 13;

    /// `texels` holds each mipmap from the largest down to 1 x 1. `None` if they are not that many, or a side is no
    /// power of two up to [`MAX_SIDE`](Self::MAX_SIDE).
    pub fn new(size: [u32; 2], wrap: [Wrap; 2], texels: &'a [[u8; 4]]) -> Option<Self> {
        let exponent = |side: u32| {
            (side.is_power_of_two() && side <= Self::MAX_SIDE).then(|| side.ilog2() as u8)
        };
        let size = [exponent(size[0])?, exponent(size[1])?];
        let texture = Self { size, wrap, texels };
        let count: usize = texture.sizes().map(area).sum();
        (count == texels.len()).then_some(texture)
    }

    /// The width and the height of the largest mipmap.
    pub fn size(&self) -> [u32; 2] {
        self.size.map(|exponent| 1 << exponent)
    }

    /// Across, and down.
    pub fn wrap(&self) -> [Wrap; 2] {
        self.wrap
    }

    /// The size and the texels of each mipmap, from the largest.
    pub fn mipmaps(&self) -> impl Iterator<Item = ([u32; 2], &'a [[u8; 4]])> + use<'a> {
        let mut rest = self.texels;
        self.sizes()
            .map_while(move |size| Some((size, rest.split_off(..area(size))?)))
    }

    /// The room that it takes in a level.
    pub fn bytes(&self) -> usize {
        size_of_val(self.texels)
    }

    fn sizes(&self) -> impl Iterator<Item = [u32; 2]> + use<> {
        let size = self.size;
        (0..=size[0].max(size[1])).map(move |level| size.map(|own| 1 << own.saturating_sub(level)))
    }

    pub(super) fn read(mut bytes: &'a [u8]) -> Option<Self> {
        let [width, height]: [u8; 2] = read(&mut bytes)?;
        let side = |exponent: u8| 1_u32.checked_shl(exponent.into());
        let wrap = read(&mut bytes)?;
        Self::new([side(width)?, side(height)?], wrap, bytes.as_chunks().0)
    }

    pub(super) fn write(&self, sink: &mut Sink) {
        self.size.write(sink);
        self.wrap.write(sink);
        sink(self.texels.as_flattened());
    }
}

fn area([width, height]: [u32; 2]) -> usize {
    width as usize * height as usize
}

impl fmt::Debug for Texture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Texture").field(&self.size()).finish()
    }
}
