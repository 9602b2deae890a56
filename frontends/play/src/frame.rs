//! Frames in the host's memory, and the rasterizer's buffers.

use std::convert::Infallible;

use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::{
    Dimensions, DrawTarget, IntoStorage, OriginDimensions, Pixel, PointsIter, Size,
};
use embedded_graphics::primitives::Rectangle;
use truestep_host::HostGame;
use truestep_render::{Camera, DrawList, Hud, MAX_SIDE, Moment, Rasterizer, Scene};

use crate::DEFAULT_SIZE;
use crate::play::ORBITS;

/// Texels along an edge of the shadow map: about 2 cm each on the jeep.
const SHADOW_MAP_SIDE: usize = 256;

/// A picture.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    size: Size,
    pixels: Vec<u32>,
}

impl Frame {
    /// In pixels.
    pub fn width(&self) -> u32 {
        self.size.width
    }

    /// In pixels.
    pub fn height(&self) -> u32 {
        self.size.height
    }

    /// `0x00RRGGBB`, row by row from the top.
    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    /// The bytes of a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        let rgb = self
            .pixels
            .iter()
            .flat_map(|pixel| pixel.to_be_bytes().into_iter().skip(1));
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, self.width(), self.height());
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(png::Compression::High);
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&rgb.collect::<Vec<_>>()))
            .expect("a painted frame is not empty, and a Vec takes every write");
        file
    }
}

impl OriginDimensions for Frame {
    fn size(&self) -> Size {
        self.size
    }
}

impl DrawTarget for Frame {
    type Color = Rgb888;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb888>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(at, colour) in pixels {
            if self.bounding_box().contains(at) {
                let index = at.y as usize * self.size.width as usize + at.x as usize;
                self.pixels[index] = colour.into_storage();
            }
        }
        Ok(())
    }

    fn fill_contiguous<I: IntoIterator<Item = Rgb888>>(
        &mut self,
        area: &Rectangle,
        colours: I,
    ) -> Result<(), Infallible> {
        let is_whole_rows =
            area.size.width == self.size.width && area.intersection(&self.bounding_box()) == *area;
        if !is_whole_rows {
            return self.draw_iter(
                area.points()
                    .zip(colours)
                    .map(|(at, colour)| Pixel(at, colour)),
            );
        }
        let width = self.size.width as usize;
        let rows = &mut self.pixels[area.top_left.y as usize * width..]
            [..area.size.height as usize * width];
        for (pixel, colour) in rows.iter_mut().zip(colours) {
            *pixel = colour.into_storage();
        }
        Ok(())
    }
}

/// Draws frames with the software rasterizer, and keeps its buffers from one to the next.
#[derive(Debug, Default)]
pub struct Painter {
    frame: Frame,
    colours: Vec<u32>,
    depths: Vec<f32>,
    shadow_map: Vec<f32>,
}

impl Painter {
    /// Draws a frame. Each side is held between 1 and [`MAX_SIDE`] pixels.
    pub fn paint(&mut self, list: &dyn DrawList, hud: Option<&Hud>, size: [u32; 2]) -> &Frame {
        let [width, height] = size.map(|side| side.clamp(1, MAX_SIDE));
        let pixels = width as usize * height as usize;
        self.frame.size = Size::new(width, height);
        self.frame.pixels.resize(pixels, 0);
        self.colours.resize(pixels, 0);
        self.depths.resize(pixels, 0.0);
        self.shadow_map
            .resize(SHADOW_MAP_SIDE * SHADOW_MAP_SIDE, 0.0);
        Rasterizer::new(&mut self.colours, &mut self.depths)
            .with_shadows(&mut self.shadow_map)
            .with_textures()
            .with_smooth_edges()
            .draw(list, hud, &mut self.frame)
            .expect("the buffers fit the frame, and the frame fits the rasterizer");
        &self.frame
    }
}

/// The game as it stands, from the player's rear quarter. No clock is running, so the HUD shows no
/// rates.
pub fn screenshot(game: &HostGame) -> Frame {
    let moment = Moment::latest(game);
    let mut camera = Camera::new();
    if game.player_body().is_some() {
        camera.orbit = ORBITS[1];
    }
    let view = camera.follow(&moment, 0.0);
    let mut painter = Painter::default();
    painter.paint(
        &Scene::new(&moment, view),
        Some(&Hud::new(&moment, &view)),
        DEFAULT_SIZE,
    );
    painter.frame
}
