//! Smooth-edged, translucent shapes and text, blended over a band.

use core::convert::Infallible;
use core::ops::Range;

use embedded_graphics::mono_font::{MonoFont, MonoTextStyle};
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{DrawTarget, Drawable, OriginDimensions, Pixel, Point, Size};
use embedded_graphics::text::{Baseline, Text};
use glam::{Vec2, vec2};

use crate::band::Band;
use crate::colour::blend;

/// `0xRRGGBB`, and an opacity from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Ink(pub u32, pub f32);

/// The top byte of a pixel that hides what is under it.
const OPAQUE: u32 = 0xff00_0000;

impl Ink {
    #[inline]
    fn put_on(self, pixel: &mut u32, coverage: f32) {
        if coverage > 0.0 {
            let share = coverage.min(1.0) * self.1 * 256.0;
            *pixel = blend(*pixel, self.0 | OPAQUE, share as u32);
        }
    }
}

/// A bitmap font, and the pixels that each of its dots covers.
#[derive(Clone, Copy)]
pub(super) struct Lettering {
    pub font: &'static MonoFont<'static>,
    pub scale: f32,
}

impl Lettering {
    pub fn size(&self, text: &str) -> Vec2 {
        let Size { width, height } = self.font.character_size;
        vec2(
            (width as usize * text.chars().count()) as f32,
            height as f32,
        ) * self.scale
    }
}

impl Band<'_> {
    /// Inks each pixel of a rectangle by the `coverage` of its centre.
    fn cover(&mut self, low: Vec2, high: Vec2, ink: Ink, coverage: impl Fn(Vec2) -> f32) {
        self.each_pixel(low, high, |pixel, at| ink.put_on(pixel, coverage(at)));
    }

    /// Inks the whole band.
    pub(super) fn wash(&mut self, ink: Ink) {
        for row in self.rows.clone() {
            for pixel in self.colours(row, 0..self.screen.width as i32) {
                ink.put_on(pixel, 1.0);
            }
        }
    }

    /// Stretches pixels, in rows of some width, from a top left corner.
    pub(super) fn picture(&mut self, corner: Vec2, size: Vec2, (pixels, width): (&[u32], u32)) {
        let (corner, width) = (corner.round(), width.max(1) as usize);
        let scale = vec2(width as f32, (pixels.len() / width) as f32) / size.round();
        self.each_pixel(corner, corner + size.round() - 1.0, |pixel, at| {
            let at = (at - corner) * scale;
            *pixel = pixels
                .get(at.y as usize * width + at.x as usize)
                .map_or(*pixel, |own| own | OPAQUE);
        });
    }

    /// Those of a rectangle that are on the screen.
    fn columns(&self, low: Vec2, high: Vec2) -> Range<i32> {
        let width = self.screen.width as i32;
        let first = (low.x as i32).clamp(0, width);
        first..(high.x as i32 + 1).clamp(first, width)
    }

    fn rows_between(&self, low: Vec2, high: Vec2) -> Range<i32> {
        (low.y as i32).max(self.rows.start)..(high.y as i32 + 1).min(self.rows.end)
    }

    /// Visits the pixels of a rectangle that are in the band, each with its centre.
    fn each_pixel(&mut self, low: Vec2, high: Vec2, visit: impl Fn(&mut u32, Vec2)) {
        let columns = self.columns(low, high);
        for row in self.rows_between(low, high) {
            for (pixel, column) in self
                .colours(row, columns.clone())
                .iter_mut()
                .zip(columns.clone())
            {
                visit(pixel, vec2(column as f32 + 0.5, row as f32 + 0.5));
            }
        }
    }

    /// A rectangle with round corners.
    pub(super) fn panel(&mut self, centre: Vec2, size: Vec2, corner: f32, ink: Ink) {
        let straight = size / 2.0 - corner;
        let coverage = |at: Vec2| {
            let beyond = ((at - centre).abs() - straight).max(Vec2::ZERO);
            corner + 0.5 - beyond.length()
        };
        let (low, high) = (centre - size / 2.0, centre + size / 2.0);
        let columns = self.columns(low, high);
        for row in self.rows_between(low, high) {
            // It is convex, so all between two covered pixels is covered.
            let at = |column: i32| vec2(column as f32 + 0.5, row as f32 + 0.5);
            let is_covered = |column: &i32| coverage(at(*column)) >= 1.0;
            let first = columns.clone().find(is_covered).unwrap_or(columns.end);
            let end = (first..columns.end)
                .rfind(is_covered)
                .map_or(first, |last| last + 1);
            for column in (columns.start..first).chain(end..columns.end) {
                ink.put_on(
                    &mut self.colours(row, column..column + 1)[0],
                    coverage(at(column)),
                );
            }
            for pixel in self.colours(row, first..end) {
                ink.put_on(pixel, 1.0);
            }
        }
    }

    /// The part of a ring that runs clockwise between two angles from the top, within ±π.
    pub(super) fn arc(
        &mut self,
        centre: Vec2,
        radius: f32,
        width: f32,
        angles: [f32; 2],
        ink: Ink,
    ) {
        let clock = |angle: f32| vec2(libm::sinf(angle), -libm::cosf(angle));
        let middle = clock(angles[0].midpoint(angles[1]));
        let ends = angles.map(|angle| clock(angle) * radius);
        let least_cosine = libm::cosf((angles[1] - angles[0]) / 2.0);
        self.cover(
            centre - (radius + width),
            centre + (radius + width),
            ink,
            |at| {
                let at = at - centre;
                let from_centre = at.length();
                let mut away = (from_centre - radius).abs();
                if away < width && at.dot(middle) < least_cosine * from_centre {
                    away = at.distance(ends[0]).min(at.distance(ends[1]));
                }
                width / 2.0 + 0.5 - away
            },
        );
    }

    /// An arrowhead that points `angle` clockwise from the top.
    pub(super) fn arrow(&mut self, centre: Vec2, radius: f32, angle: f32, ink: Ink) {
        let turn = Vec2::from_angle(-angle);
        let (tip, barb, notch) = (vec2(0.0, -1.0), vec2(0.66, 0.75), vec2(0.0, 0.35));
        let edges =
            [(tip, barb), (barb, notch)].map(|(from, to)| (from, (to - from).perp().normalize()));
        self.cover(centre - radius, centre + radius, ink, |at| {
            let at = turn.rotate(at - centre) / radius;
            let [side, back] =
                edges.map(|(from, inward)| (at.with_x(at.x.abs()) - from).dot(inward));
            side.min(back) * radius + 0.5
        });
    }

    /// Text from its top left corner. Enlarged dots are joined into smooth strokes.
    pub(super) fn text(&mut self, text: &str, corner: Vec2, lettering: Lettering, ink: Ink) {
        let (corner, cell) = (corner.round(), lettering.size(" "));
        if corner.y >= self.rows.end as f32 || corner.y + cell.y < self.rows.start as f32 {
            return;
        }
        for (index, character) in text.chars().enumerate().filter(|(_, c)| *c != ' ') {
            let glyph = Glyph::new(character, lettering.font);
            let low = corner + Vec2::X * (cell.x * index as f32);
            if lettering.scale == 1.0 {
                self.dots(&glyph, low, ink);
                continue;
            }
            self.cover(low, low + cell, ink, |at| {
                let density = glyph.density((at - low) / lettering.scale);
                (density - 0.4) * lettering.scale.max(1.25) + 0.5 * density.min(0.4) / 0.4
            });
        }
    }

    /// A glyph at its own size.
    fn dots(&mut self, glyph: &Glyph, corner: Vec2, ink: Ink) {
        let origin = Point::new(corner.x as i32, corner.y as i32) - Point::new_equal(Glyph::BORDER);
        for (down, mut dots) in (0..).zip(glyph.0) {
            while dots != 0 {
                let (column, row) = (origin.x + dots.trailing_zeros() as i32, origin.y + down);
                if self.rows.contains(&row) && (0..self.screen.width as i32).contains(&column) {
                    ink.put_on(&mut self.colours(row, column..column + 1)[0], 1.0);
                }
                dots &= dots - 1;
            }
        }
    }

    pub(super) fn centred_text(
        &mut self,
        text: &str,
        centre: Vec2,
        lettering: Lettering,
        ink: Ink,
    ) {
        self.text(text, centre - lettering.size(text) / 2.0, lettering, ink);
    }
}

/// One character's dots, a word to a row, inside a blank border.
struct Glyph([u32; 32]);

impl Glyph {
    const BORDER: i32 = 2;

    fn new(character: char, font: &MonoFont<'_>) -> Self {
        let (mut glyph, mut bytes) = (Self([0; 32]), [0; 4]);
        let style = MonoTextStyle::new(font, BinaryColor::On);
        let text = character.encode_utf8(&mut bytes);
        let Ok(_) = Text::with_baseline(text, Point::new_equal(Self::BORDER), style, Baseline::Top)
            .draw(&mut glyph);
        glyph
    }

    /// The dots around a point, interpolated.
    fn density(&self, at: Vec2) -> f32 {
        let at = at + (Self::BORDER as f32 - 0.5);
        let (column, row) = (at.x as u32 % 32, at.y as usize % 31);
        let across = |row: usize| {
            let dots = self.0[row] >> column;
            let (left, right) = ((dots & 1) as f32, (dots >> 1 & 1) as f32);
            left + (right - left) * (at.x - column as f32)
        };
        across(row) + (across(row + 1) - across(row)) * (at.y - row as f32)
    }
}

impl OriginDimensions for Glyph {
    fn size(&self) -> Size {
        Size::new(32, 32)
    }
}

impl DrawTarget for Glyph {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(
        &mut self,
        dots: I,
    ) -> Result<(), Infallible> {
        for Pixel(Point { x, y }, colour) in dots {
            if (0..32).contains(&x) && (0..32).contains(&y) {
                self.0[y as usize] |= u32::from(colour.is_on()) << x;
            }
        }
        Ok(())
    }
}
