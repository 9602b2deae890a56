//! The software rasterizer.

mod block;
mod clusters;
mod dent;
mod lens;
mod light;
mod mirror;
mod plain;
mod ramp;
mod sampler;
mod scan;
mod shadow;
mod sky;
mod smooth;
mod surface;
mod textured;
mod veil;
mod water;

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::{DrawTarget, Point, Size};
use embedded_graphics::primitives::Rectangle;
use truestep::Lanes;

use crate::band::Band;
use crate::target::{DrawError, band_rows};
use crate::texture::{TEXTURES, Textures};
use crate::{DrawList, Hud, Item, Sight, colour};
use lens::Lens;
use mirror::Reflection;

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
    reflection: (&'a mut [u32], &'a mut [f32]),
    textures: Option<&'static Textures>,
    smooths_edges: bool,
}

impl core::fmt::Debug for Rasterizer<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Rasterizer")
            .field("pixels", &self.colours.len())
            .finish_non_exhaustive()
    }
}

impl<'a> Rasterizer<'a> {
    /// The most pixels along either edge of a target.
    pub const MAX_SIDE: u32 = 16_384;

    /// A rasterizer with no extra effect. Each buffer needs room for at least one row.
    pub fn new(colours: &'a mut [u32], depths: &'a mut [f32]) -> Self {
        Self {
            colours,
            depths,
            shadow_map: &mut [],
            reflection: (&mut [], &mut []),
            textures: None,
            smooths_edges: false,
        }
    }

    /// Adds shadows, with room for a square map: 32 x 32 suits a small display, 256 x 256 a desktop.
    #[must_use]
    pub fn with_shadows(self, shadow_map: &'a mut [f32]) -> Self {
        Self { shadow_map, ..self }
    }

    /// Lets ice mirror the scene, with room for a second picture. A quarter of the target's pixels is enough.
    #[must_use]
    pub fn with_mirror(self, colours: &'a mut [u32], depths: &'a mut [f32]) -> Self {
        Self {
            reflection: (colours, depths),
            ..self
        }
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
        let band_rows = band_rows(
            size,
            self.colours.len().min(self.depths.len()),
            Self::MAX_SIDE,
        )?;
        if size.width == 0 {
            return Ok(());
        }
        let room = (&mut *self.reflection.0, &mut *self.reflection.1);
        let reflection = Reflection::draw(list, size, room, self.textures);
        for top in (0..size.height as i32).step_by(band_rows) {
            let rows = top..(top + band_rows as i32).min(size.height as i32);
            let area = Rectangle::new(
                top_left + Point::new(0, top),
                Size::new(size.width, rows.len() as u32),
            );
            let pixels = size.width as usize * rows.len();
            let mut band = Band {
                colours: &mut self.colours[..pixels],
                depths: &mut self.depths[..pixels],
                screen: size,
                rows,
            };
            band.draw(list, self.shadow_map, self.textures, reflection.as_ref());
            if self.smooths_edges {
                Lanes::widest().accelerate(
                    #[inline(always)]
                    || smooth::smooth(&mut band),
                );
            }
            if let Some(hud) = hud {
                hud.paint(&mut band);
            }
            let colours = band
                .colours
                .iter()
                .map(|&pixel| colour::unpack(pixel).into());
            target
                .fill_contiguous(&area, colours)
                .map_err(DrawError::Target)?;
        }
        Ok(())
    }
}

impl Band<'_> {
    fn draw(
        &mut self,
        list: &dyn DrawList,
        shadow_map: &mut [f32],
        textures: Option<&Textures>,
        reflection: Option<&Reflection>,
    ) {
        let sight = Sight::new(&list.view(), [self.screen.width, self.screen.height]);
        let (lens, setting) = (Lens::new(sight, self), list.setting());
        surface::draw_all(self, &lens, list);
        list.for_each(&mut |item| {
            if let Item::Solid(solid) = item {
                shadow::cast(self, &lens, &setting, solid, shadow_map);
            }
        });
        Lanes::widest().accelerate(
            #[inline(always)]
            || light::resolve(self, &lens, &setting, textures),
        );
        if let Some(reflection) = reflection {
            reflection.blend_over(self, &lens, list);
        }
        list.for_each_pool(&mut |pool| water::flood(self, &lens, &setting, pool));
        list.for_each_veil(&mut |own| veil::draw(self, &lens, own));
    }
}
