//! Frames in the host's memory, and the rasterizer's buffers.

use std::convert::Infallible;

use embedded_graphics::draw_target::DrawTargetExt;
use embedded_graphics::pixelcolor::Rgb888;
use embedded_graphics::prelude::{
    Dimensions, DrawTarget, IntoStorage, OriginDimensions, Pixel, PointsIter, Size,
};
use embedded_graphics::primitives::Rectangle;
use truestep_render::{DrawList, Hud, LcdRasterizer, LcdTriangle, Rasterizer};

/// Texels along an edge of the shadow map: about 2 cm each on the jeep.
const SHADOW_MAP_SIDE: usize = 256;

/// More than any chip has room for.
const LCD_TRIANGLES: usize = 20_000;

/// A picture.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    size: Size,
    pixels: Vec<u32>,
}

impl Frame {
    /// From `0x00RRGGBB` pixels in rows of `width`, from the top. A last row that is not whole is dropped.
    pub fn new(width: u32, mut pixels: Vec<u32>) -> Self {
        let height = pixels.len().checked_div(width as usize).unwrap_or(0);
        pixels.truncate(width as usize * height);
        Self {
            size: Size::new(width, height as u32),
            pixels,
        }
    }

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

    fn paste(&mut self, [left, top]: [u32; 2], part: &Self) {
        let rows = self
            .pixels
            .chunks_exact_mut(self.size.width as usize)
            .skip(top as usize);
        for (row, own) in rows.zip(part.pixels.chunks_exact(part.size.width as usize)) {
            row.iter_mut()
                .skip(left as usize)
                .zip(own)
                .for_each(|(to, from)| *to = *from);
        }
    }

    /// `layer` is `0xAARRGGBB`, with the colours multiplied by alpha.
    fn lay_over(&mut self, layer: &[u32]) {
        for (pixel, &over) in self
            .pixels
            .iter_mut()
            .zip(layer)
            .filter(|(_, over)| **over != 0)
        {
            let (under, over) = (pixel.to_le_bytes(), over.to_le_bytes());
            let mix = |part: usize| {
                over[part]
                    .saturating_add((u32::from(under[part]) * u32::from(!over[3]) / 255) as u8)
            };
            *pixel = u32::from_le_bytes([mix(0), mix(1), mix(2), 0]);
        }
    }

    /// The bytes of a PNG file.
    #[cfg(feature = "desktop")]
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
    /// The colours and depths of what ice mirrors.
    reflection: (Vec<u32>, Vec<f32>),
}

impl Painter {
    /// Draws a frame. Each side is held between 1 and [`Rasterizer::MAX_SIDE`] pixels.
    pub fn paint(&mut self, list: &dyn DrawList, hud: Option<&Hud>, size: [u32; 2]) -> &Frame {
        let [width, height] = size.map(|side| side.clamp(1, Rasterizer::MAX_SIDE));
        let pixels = width as usize * height as usize;
        self.frame.size = Size::new(width, height);
        self.frame.pixels.resize(pixels, 0);
        self.colours.resize(pixels, 0);
        self.depths.resize(pixels, 0.0);
        self.shadow_map
            .resize(SHADOW_MAP_SIDE * SHADOW_MAP_SIDE, 0.0);
        self.reflection.0.resize(pixels / 4, 0);
        self.reflection.1.resize(pixels / 4, 0.0);
        Rasterizer::new(&mut self.colours, &mut self.depths)
            .with_shadows(&mut self.shadow_map)
            .with_mirror(&mut self.reflection.0, &mut self.reflection.1)
            .with_textures()
            .with_smooth_edges()
            .draw(list, hud, &mut self.frame)
            .expect("the buffers fit the frame, and the frame fits the rasterizer");
        &self.frame
    }

    fn paint_panes(&mut self, panes: &[Pane<'_>], hud: &Hud, size: [u32; 2]) -> &Frame {
        let mut whole = Frame::new(size[0], vec![0; size[0] as usize * size[1] as usize]);
        for pane in panes {
            whole.paste(
                pane.corner,
                self.paint(pane.list, Some(pane.hud), pane.size),
            );
        }
        self.colours.resize(whole.pixels.len(), 0);
        hud.paint_alone(size, &mut self.colours);
        whole.lay_over(&self.colours);
        self.frame = whole;
        &self.frame
    }

    /// Draws it as a microcontroller would, in RGB565. Each side is held between 1 and [`LcdRasterizer::MAX_SIDE`].
    pub fn paint_as_lcd(
        &mut self,
        list: &dyn DrawList,
        hud: Option<&Hud>,
        size: [u32; 2],
    ) -> &Frame {
        let [width, height] = size.map(|side| side.clamp(1, LcdRasterizer::MAX_SIDE));
        self.frame = Frame::new(width, vec![0; (width * height) as usize]);
        self.colours.resize(self.frame.pixels.len(), 0);
        LcdRasterizer::new(
            &mut vec![LcdTriangle::NONE; LCD_TRIANGLES],
            &mut self.colours,
        )
        .draw(list, hud, &mut self.frame.color_converted())
        .expect("the buffer fits the frame, and the frame fits the rasterizer");
        &self.frame
    }

    /// The last that it drew.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }
}

/// One player's part of a split screen.
#[derive(Clone, Copy)]
pub struct Pane<'a> {
    /// The scene from there.
    pub list: &'a dyn DrawList,
    /// What is written over it.
    pub hud: &'a Hud<'a>,
    /// Its top left corner, in the pixels of [`Picture::size`].
    pub corner: [u32; 2],
    /// Its width and height.
    pub size: [u32; 2],
}

/// One instant, for a window to draw by either renderer.
pub struct Picture<'a> {
    /// The scene.
    pub list: &'a dyn DrawList,
    /// If the screen is split, these are drawn in place of that scene. What they leave is black.
    pub panes: &'a [Pane<'a>],
    /// What is written over it all.
    pub hud: &'a Hud<'a>,
    /// The width and height that the HUD is laid out for. They are the window's, or a whole part of them.
    pub size: [u32; 2],
    /// It changes with the level, so that a renderer can drop the meshes and textures that it has kept.
    pub edition: u64,
    pub(crate) painter: &'a mut Painter,
}

impl<'a> Picture<'a> {
    /// Draws it by software.
    pub fn paint(self) -> &'a Frame {
        match self.panes {
            [] => self.painter.paint(self.list, Some(self.hud), self.size),
            panes => self.painter.paint_panes(panes, self.hud, self.size),
        }
    }
}
