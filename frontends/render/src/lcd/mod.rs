//! A second rasterizer, for a microcontroller with a small display: flat colours, in integers.
//!
//! The scene is walked once, and its triangles are kept as they fall on the screen. Each band is then filled from
//! those. [`Rasterizer`](crate::Rasterizer) would walk it for each band, in floats.

mod band;
mod fixed;
mod ground;
mod plotter;

use embedded_graphics::mono_font::{MonoTextStyleBuilder, iso_8859_1::FONT_5X8};
use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::pixelcolor::raw::RawU16;
use embedded_graphics::prelude::{DrawTarget, Drawable, Point, RgbColor, Size};
use embedded_graphics::primitives::Rectangle;
use embedded_graphics::text::{Baseline, Text};

use crate::target::{DrawError, band_rows};
use crate::{DrawList, Hud, Item};
use band::Band;
pub use band::LcdTriangle;
use plotter::Plotter;

/// Pixels from one line of the HUD to the next.
const LINE: i32 = 9;

/// Draws a [`DrawList`] in RGB565 to any embedded-graphics target, a few rows at a time, with little RAM and no FPU.
///
/// It has light, haze and fog, and leaves out shadows, textures, mirrors and veils. 160 x 128 pixels take about
/// 800 triangles; if there is no room for all, the farthest ground is left out.
///
/// ```
/// use embedded_graphics::framebuffer::{Framebuffer, buffer_size};
/// use embedded_graphics::pixelcolor::{Rgb565, raw::BigEndian};
/// use truestep_render::{Camera, Hud, LcdRasterizer, LcdTriangle, Moment, Scene};
/// # use truestep_game::{Game, Level, LevelDef, jeep::JEEP};
/// # let mut def = LevelDef::default();
/// # def.vehicles = &[JEEP];
/// # let baked = def.write(Vec::new());
/// # let capacity = Level::parse(&baked)?.capacity();
/// # let game = Game::new(&baked, capacity, vec![0u64; capacity.words()])?;
/// # let mut display = Framebuffer::<Rgb565, _, BigEndian, 160, 128, { buffer_size::<Rgb565>(160, 128) }>::new();
///
/// let (mut triangles, mut rows) = ([LcdTriangle::NONE; 800], [0; 160 * 8]);
/// let mut rasterizer = LcdRasterizer::new(&mut triangles, &mut rows);
///
/// let moment = Moment::latest(&game);
/// let view = Camera::new().follow(&moment, 0.0);
/// rasterizer.draw(&Scene::new(&moment, view), Some(&Hud::new(&moment, &view)), &mut display)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct LcdRasterizer<'a> {
    triangles: &'a mut [LcdTriangle],
    pixels: &'a mut [u32],
}

impl core::fmt::Debug for LcdRasterizer<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("LcdRasterizer")
            .field("triangles", &self.triangles.len())
            .field("pixels", &self.pixels.len())
            .finish_non_exhaustive()
    }
}

impl<'a> LcdRasterizer<'a> {
    /// The most pixels along either edge of a target.
    pub const MAX_SIDE: u32 = 480;

    /// `pixels` needs room for at least one row.
    pub fn new(triangles: &'a mut [LcdTriangle], pixels: &'a mut [u32]) -> Self {
        Self { triangles, pixels }
    }

    /// Fills the whole target, with one `fill_contiguous` a band. Returns how many triangles it needed room for.
    ///
    /// # Errors
    /// If the buffer or the target's size will not do, or the target fails.
    pub fn draw<T: DrawTarget<Color = Rgb565>>(
        &mut self,
        list: &dyn DrawList,
        hud: Option<&Hud>,
        target: &mut T,
    ) -> Result<usize, DrawError<T::Error>> {
        let Rectangle { top_left, size } = target.bounding_box();
        let band_rows = band_rows(size, self.pixels.len(), Self::MAX_SIDE)?;
        if size.width == 0 {
            return Ok(0);
        }
        let mut plotter = Plotter::new(list, size, self.triangles);
        if let Some(flag) = hud.and_then(|hud| hud.flag) {
            plotter.arrow(flag.angle);
        }
        // The ground comes last and from near to far, since it is what may find no room.
        list.for_each(&mut |item| {
            if let Item::Solid(solid) = item {
                plotter.solid(solid);
            }
        });
        list.for_each_pool(&mut |pool| plotter.pool(pool));
        list.for_each_terrain(&mut |terrain| ground::plot(&mut plotter, terrain));

        let status = hud.map(Hud::status);
        let lines = [
            status.as_deref(),
            hud.and_then(|hud| hud.banner),
            hud.and_then(|hud| hud.hint),
        ];
        for top in (0..size.height).step_by(band_rows) {
            let height = (size.height - top).min(band_rows as u32);
            let mut band = Band {
                pixels: &mut self.pixels[..(size.width * height) as usize],
                width: size.width as i32,
                rows: top as i32..(top + height) as i32,
            };
            band.clear(|row| plotter.sky(row));
            band.fill(plotter.triangles());
            write(&mut band, lines);
            let area = Rectangle::new(
                top_left + Point::new(0, top as i32),
                Size::new(size.width, height),
            );
            let colours = band
                .pixels
                .iter()
                .map(|&pixel| RawU16::new(pixel as u16).into());
            target
                .fill_contiguous(&area, colours)
                .map_err(DrawError::Target)?;
        }
        Ok(plotter.needed)
    }
}

fn write(band: &mut Band<'_>, lines: [Option<&str>; 3]) {
    let style = MonoTextStyleBuilder::new()
        .font(&FONT_5X8)
        .text_color(Rgb565::WHITE)
        .background_color(Rgb565::new(2, 6, 5))
        .build();
    for (line, top) in lines
        .into_iter()
        .flatten()
        .zip((0..).step_by(LINE as usize))
    {
        if top < band.rows.end && top + LINE - 1 > band.rows.start {
            let Ok(_) =
                Text::with_baseline(line, Point::new(1, top), style, Baseline::Top).draw(band);
        }
    }
}
