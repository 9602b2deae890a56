//! Fills some rows of the screen from a list of triangles.

use core::convert::Infallible;
use core::ops::Range;

use embedded_graphics::pixelcolor::Rgb565;
use embedded_graphics::prelude::{DrawTarget, IntoStorage, OriginDimensions, Pixel, Size};

/// Fraction bits of a place on the screen.
pub(super) const SUBPIXEL_BITS: u32 = 4;
const PIXEL: i32 = 1 << SUBPIXEL_BITS;

/// A corner on the screen. It is within 1,024 pixels of the top left.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Dot {
    pub x: i16,
    pub y: i16,
    /// In proportion to 1 / depth, and under 2¹⁵.
    pub nearness: i16,
}

/// Room for one triangle of an [`LcdRasterizer`](super::LcdRasterizer): 20 bytes.
#[derive(Clone, Copy, Debug)]
pub struct LcdTriangle {
    /// From the top down.
    pub(super) dots: [Dot; 3],
    pub(super) colour: u16,
}

impl LcdTriangle {
    /// To fill a new buffer with. It is all zeros.
    pub const NONE: Self = Self {
        dots: [Dot {
            x: 0,
            y: 0,
            nearness: 0,
        }; 3],
        colour: 0,
    };
}

impl Default for LcdTriangle {
    fn default() -> Self {
        Self::NONE
    }
}

impl LcdTriangle {
    /// `None` if it is so thin that it covers no pixel. Many are, and would take room.
    #[inline]
    pub(super) fn new([mut a, mut b, mut c]: [Dot; 3]) -> Option<Self> {
        if b.y < a.y {
            (a, b) = (b, a);
        }
        if c.y < b.y {
            (b, c) = (c, b);
        }
        if b.y < a.y {
            (a, b) = (b, a);
        }
        let [top, bend, bottom] = [a, b, c].map(|dot| first_centre(dot.y.into()));
        let is_covered = |row: i32| {
            let short = if row < bend { [a, b] } else { [b, c] };
            Walk::of_column([a, c], row).value >> 16 != Walk::of_column(short, row).value >> 16
        };
        (bottom - top > 4 || (top..bottom).any(is_covered)).then_some(Self {
            dots: [a, b, c],
            colour: 0,
        })
    }
}

/// The first row or column whose centre is at or after a place.
#[inline]
pub(super) fn first_centre(place: i32) -> i32 {
    (place + PIXEL / 2 - 1) >> SUBPIXEL_BITS
}

/// A value along an edge, in 65,536ths. Both triangles of an edge step it alike, so no gap opens.
#[derive(Clone, Copy)]
struct Walk {
    value: i32,
    step: i32,
}

impl Walk {
    /// `values` times `unit` differ by under 2³¹. `from` is above `to`.
    #[inline]
    fn new([from, to]: [Dot; 2], values: [i16; 2], unit: i32, row: i32) -> Self {
        let [first, last] = values.map(|value| i32::from(value) * unit);
        let slope = (last - first) / (i32::from(to.y) - i32::from(from.y));
        Self {
            value: first
                .wrapping_add(slope.wrapping_mul(row * PIXEL + PIXEL / 2 - i32::from(from.y))),
            step: slope.wrapping_mul(PIXEL),
        }
    }

    /// The column of an edge, raised so that its whole part is the first centre after that.
    #[inline]
    fn of_column(ends: [Dot; 2], row: i32) -> Self {
        let mut walk = Self::new(ends, ends.map(|dot| dot.x), 1 << (16 - SUBPIXEL_BITS), row);
        walk.value += (1 << 15) - 1;
        walk
    }

    #[inline]
    fn next(&mut self) -> i32 {
        let value = self.value;
        self.value = value.wrapping_add(self.step);
        value
    }
}

/// A pixel has its nearness in its high half and its colour in its low, so one comparison is the depth test.
pub(super) struct Band<'a> {
    pub pixels: &'a mut [u32],
    pub width: i32,
    pub rows: Range<i32>,
}

impl Band<'_> {
    pub fn clear(&mut self, colour_of: impl Fn(i32) -> u16) {
        let lines = self.pixels.chunks_exact_mut(self.width as usize);
        for (line, row) in lines.zip(self.rows.clone()) {
            line.fill(colour_of(row).into());
        }
    }

    /// Most triangles miss a band, so this loop is kept down to two comparisons.
    #[inline(never)]
    pub fn fill(&mut self, triangles: &[LcdTriangle]) {
        let Range { start, end } = self.rows;
        let [first, last] = [start, end - 1].map(|row| row * PIXEL + PIXEL / 2);
        for triangle in triangles {
            if i32::from(triangle.dots[2].y) > first && i32::from(triangle.dots[0].y) <= last {
                let [top, _, bottom] = triangle.dots.map(|dot| first_centre(dot.y.into()));
                self.fill_rows(triangle, top.max(start)..bottom.min(end));
            }
        }
    }

    #[inline(never)]
    fn fill_rows(&mut self, triangle: &LcdTriangle, rows: Range<i32>) {
        let ([top, middle, bottom], colour) = (triangle.dots, u32::from(triangle.colour));
        let mut long = Walk::of_column([top, bottom], rows.start);
        let mut near = Walk::new(
            [top, bottom],
            [top.nearness, bottom.nearness],
            1 << 16,
            rows.start,
        );
        // Across its widest row. One under a pixel wide would give any slope.
        let down = ((i32::from(middle.y) - i32::from(top.y)) << 14)
            / (i32::from(bottom.y) - i32::from(top.y));
        let beside = |of: fn(Dot) -> i16| {
            let [top, middle, bottom] = [top, middle, bottom].map(|dot| i32::from(of(dot)));
            ((middle - top) << 14) - (bottom - top) * down
        };
        let width = beside(|dot| dot.x) >> 14;
        let per_column = if width.abs() < PIXEL {
            0
        } else {
            (beside(|dot| dot.nearness) / width).wrapping_mul(4 * PIXEL)
        };

        let bend = first_centre(middle.y.into()).clamp(rows.start, rows.end);
        for (ends, rows) in [
            ([top, middle], rows.start..bend),
            ([middle, bottom], bend..rows.end),
        ] {
            if rows.is_empty() {
                continue;
            }
            let mut short = Walk::of_column(ends, rows.start);
            let mut line = ((rows.start - self.rows.start) * self.width) as usize;
            for _ in rows {
                let (edge, other, at_edge) = (long.next(), short.next(), near.next());
                let (left, right) = (
                    (edge.min(other) >> 16).max(0),
                    (edge.max(other) >> 16).min(self.width),
                );
                if left < right {
                    let way = i64::from((left << 16) + 0xffff - edge);
                    let mut nearness =
                        at_edge.wrapping_add(((way * i64::from(per_column)) >> 16) as i32);
                    for pixel in &mut self.pixels[line + left as usize..line + right as usize] {
                        // Signed, so that a nearness that is rounded below zero loses.
                        let own = (nearness & !0xffff) | colour as i32;
                        if own > *pixel as i32 {
                            *pixel = own as u32;
                        }
                        nearness = nearness.wrapping_add(per_column);
                    }
                }
                line += self.width as usize;
            }
        }
    }
}

impl OriginDimensions for Band<'_> {
    fn size(&self) -> Size {
        Size::new(self.width as u32, self.rows.end as u32)
    }
}

impl DrawTarget for Band<'_> {
    type Color = Rgb565;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<Rgb565>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(at, colour) in pixels {
            if self.rows.contains(&at.y) && (0..self.width).contains(&at.x) {
                self.pixels[((at.y - self.rows.start) * self.width + at.x) as usize] =
                    colour.into_storage().into();
            }
        }
        Ok(())
    }
}
