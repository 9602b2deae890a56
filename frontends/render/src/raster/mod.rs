//! The software rasterizer.

mod clusters;
mod lens;
mod light;
mod ramp;
mod sampler;
mod scan;
mod shadow;
mod sky;
mod smooth;
mod surface;
mod texture;
mod textured;
mod water;

use core::fmt;
use core::ops::Range;

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::{DrawTarget, Point, Size};
use embedded_graphics::primitives::Rectangle;

use crate::{DrawList, Hud, Item, colour};
use lens::Lens;
use scan::Scissor;
use texture::{TEXTURES, Textures};

/// The most pixels along either edge of a target.
pub const MAX_SIDE: u32 = 16_384;

/// Draws a [`DrawList`] and a [`Hud`] to any embedded-graphics target, in the caller's buffers.
///
/// The picture is drawn in bands of as many whole rows as the buffers hold. Edge smoothing apart,
/// it is the same picture for any size of band; buffers for the whole frame are the fastest.
///
/// See the [crate's example](crate).
pub struct Rasterizer<'a> {
    colours: &'a mut [u32],
    depths: &'a mut [f32],
    shadow_map: &'a mut [f32],
    textures: Option<&'static Textures>,
    smooths_edges: bool,
}

/// Why a frame was not drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawError<E> {
    /// A buffer holds less than one row of the target.
    BufferTooSmall {
        /// Pixels in the shorter buffer.
        pixels: usize,
        /// Pixels in a row.
        needed: usize,
    },
    /// The target is wider or taller than [`MAX_SIDE`].
    TargetTooLarge(Size),
    /// The target's own error.
    Target(E),
}

impl<'a> Rasterizer<'a> {
    /// A rasterizer with no extra effect. Each buffer needs room for at least one row.
    pub fn new(colours: &'a mut [u32], depths: &'a mut [f32]) -> Self {
        Self {
            colours,
            depths,
            shadow_map: &mut [],
            textures: None,
            smooths_edges: false,
        }
    }

    /// Adds shadows, with room for a square map: 32 x 32 suits a small display, 256 x 256 a desktop.
    #[must_use]
    pub fn with_shadows(self, shadow_map: &'a mut [f32]) -> Self {
        Self { shadow_map, ..self }
    }

    /// Adds grass and clouds. Their 427 KiB of tables are linked only if this is called.
    #[must_use]
    pub fn with_textures(self) -> Self {
        Self {
            textures: Some(&TEXTURES),
            ..self
        }
    }

    /// Smooths the stairs of sloping edges, within each band. It needs tall bands to do much good.
    #[must_use]
    pub fn with_smooth_edges(self) -> Self {
        Self {
            smooths_edges: true,
            ..self
        }
    }

    /// Fills the whole target, with one `fill_contiguous` a band.
    ///
    /// # Errors
    /// If the buffers or the target's size will not do, or the target fails.
    pub fn draw<T>(
        &mut self,
        list: &dyn DrawList,
        hud: Option<&Hud>,
        target: &mut T,
    ) -> Result<(), DrawError<T::Error>>
    where
        T: DrawTarget<Color: From<Rgb888>>,
    {
        let Rectangle { top_left, size } = target.bounding_box();
        if size.width > MAX_SIDE || size.height > MAX_SIDE {
            return Err(DrawError::TargetTooLarge(size));
        }
        let (pixels, needed) = (
            self.colours.len().min(self.depths.len()),
            size.width as usize,
        );
        let band_rows = match pixels.checked_div(needed) {
            None => return Ok(()),
            Some(0) => return Err(DrawError::BufferTooSmall { pixels, needed }),
            Some(rows) => rows.min(MAX_SIDE as usize),
        };
        for top in (0..size.height as i32).step_by(band_rows) {
            let rows = top..(top + band_rows as i32).min(size.height as i32);
            let area = Rectangle::new(
                top_left + Point::new(0, top),
                Size::new(size.width, rows.len() as u32),
            );
            let band = self.draw_band(list, hud, size, rows);
            let colours = band.iter().map(|&pixel| colour::unpack(pixel).into());
            target
                .fill_contiguous(&area, colours)
                .map_err(DrawError::Target)?;
        }
        Ok(())
    }

    fn draw_band(
        &mut self,
        list: &dyn DrawList,
        hud: Option<&Hud>,
        size: Size,
        rows: Range<i32>,
    ) -> &[u32] {
        let pixels = size.width as usize * rows.len();
        let mut band = Band {
            colours: &mut self.colours[..pixels],
            depths: &mut self.depths[..pixels],
            screen: size,
            rows: rows.clone(),
        };
        let width = size.width as i32;
        let lens = Lens::new(&list.view(), size.height as i32, Scissor { width, rows });
        let setting = list.setting();

        band.depths.fill(0.0);
        list.for_each(&mut |item| match item {
            Item::Solid(solid) => surface::draw_solid(&mut band, &lens, &setting, solid),
            Item::Terrain(terrain) => surface::draw_terrain(&mut band, &lens, &setting, terrain),
        });
        list.for_each(&mut |item| {
            if let Item::Solid(solid) = item {
                shadow::cast(&mut band, &lens, &setting, solid, self.shadow_map);
            }
        });
        light::resolve(&mut band, &lens, &setting, self.textures);
        list.for_each_pool(&mut |pool| water::flood(&mut band, &lens, pool));
        if self.smooths_edges {
            smooth::smooth(&mut band);
        }
        if let Some(hud) = hud {
            hud.paint(&mut band);
        }
        band.colours
    }
}

/// The rows of the screen that are being drawn.
pub(crate) struct Band<'a> {
    colours: &'a mut [u32],
    /// 1 / depth: larger is nearer, and 0 is the sky.
    depths: &'a mut [f32],
    pub screen: Size,
    pub rows: Range<i32>,
}

impl Band<'_> {
    /// The colours and depths of part of a row, which must lie in the band.
    #[inline]
    pub fn span(&mut self, row: i32, columns: Range<i32>) -> (&mut [u32], &mut [f32]) {
        let start = (row - self.rows.start) as usize * self.screen.width as usize;
        let range = start + columns.start as usize..start + columns.end as usize;
        (&mut self.colours[range.clone()], &mut self.depths[range])
    }
}

/// The low 22 bits of the nearest whole number, for magnitudes under 2^22.
///
/// Adding 1.5 x 2^23 leaves them at the bottom of the mantissa. Unlike `as`, this vectorizes.
#[inline]
pub(crate) fn round_low_bits(value: f32) -> u32 {
    (value + 12_582_912.0).to_bits() & 0x3f_ffff
}

impl<E: fmt::Display> fmt::Display for DrawError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BufferTooSmall { pixels, needed } => {
                write!(
                    f,
                    "a buffer holds {pixels} pixels, but a row needs {needed}"
                )
            }
            Self::TargetTooLarge(size) => {
                write!(
                    f,
                    "the target is {size} pixels; the most is {MAX_SIDE} each way"
                )
            }
            Self::Target(error) => error.fmt(f),
        }
    }
}

impl<E: core::error::Error> core::error::Error for DrawError<E> {}
