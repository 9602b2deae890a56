//! Which pixels a triangle covers.
//!
//! Corners are snapped to a grid and coverage is then integer arithmetic. A pixel belongs to
//! a triangle if its centre is inside, or on a top or left edge, so triangles that share an edge
//! neither overlap nor leave a gap.

use core::ops::{Add, Mul, Range, Sub};

use glam::Vec2;

/// Grid steps in a pixel.
const SUBPIXELS: i32 = 256;
const HALF_PIXEL: i32 = SUBPIXELS / 2;

/// A position on the snapping grid; y points down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Snapped {
    x: i32,
    y: i32,
}

impl Snapped {
    /// Snaps a position in pixels. The limit keeps every product below within 64 bits.
    pub fn new(pixels: Vec2) -> Self {
        const LIMIT: f32 = (1 << 29) as f32;
        let grid = (pixels * SUBPIXELS as f32).clamp(Vec2::splat(-LIMIT), Vec2::splat(LIMIT));
        // Adding 1.5 x 2^52 leaves the nearest whole number in the low bits, for less than `as` takes.
        let round = |value: f32| (f64::from(value) + 6_755_399_441_055_744.0).to_bits() as i32;
        Self {
            x: round(grid.x),
            y: round(grid.y),
        }
    }

    fn pixels_from(self, origin: Self) -> Vec2 {
        Vec2::new((self.x - origin.x) as f32, (self.y - origin.y) as f32) / SUBPIXELS as f32
    }
}

/// The first row or column whose centre is at or after a grid coordinate.
fn first_centre(coordinate: i32) -> i32 {
    (coordinate + HALF_PIXEL - 1).div_euclid(SUBPIXELS)
}

/// The pixels that may be written.
#[derive(Clone, Debug)]
pub(super) struct Scissor {
    pub width: i32,
    pub rows: Range<i32>,
}

/// A triangle that faces the viewer and may cover a pixel.
pub(super) struct Triangle {
    corners: [Snapped; 3],
    rows: Range<i32>,
    width: i32,
    /// Twice the signed area, in square pixels.
    determinant: f32,
}

impl Triangle {
    /// Returns `None` unless the corners are seen anticlockwise and span a pixel's centre.
    #[inline]
    pub fn new(corners: [Snapped; 3], scissor: &Scissor) -> Option<Self> {
        let [a, b, c] = corners;
        let rows = first_centre(a.y.min(b.y).min(c.y)).max(scissor.rows.start)
            ..first_centre(a.y.max(b.y).max(c.y)).min(scissor.rows.end);
        let columns = first_centre(a.x.min(b.x).min(c.x)).max(0)
            ..first_centre(a.x.max(b.x).max(c.x)).min(scissor.width);
        let determinant = cross(a, b, c);
        (!rows.is_empty() && !columns.is_empty() && determinant < 0).then_some(Self {
            corners,
            rows,
            width: scissor.width,
            determinant: determinant as f32 / (SUBPIXELS * SUBPIXELS) as f32,
        })
    }

    /// The width plus the height of its bounds, in pixels.
    #[inline]
    pub fn extent(&self) -> i32 {
        let [a, b, c] = self.corners;
        let range = |a: i32, b: i32, c: i32| (a.max(b).max(c) - a.min(b).min(c)) / SUBPIXELS;
        range(a.x, b.x, c.x) + range(a.y, b.y, c.y)
    }

    /// The linear function of the screen that takes these values at the corners.
    #[inline]
    pub fn gradient<T: Linear>(&self, values: [T; 3]) -> Gradient<T> {
        let [a, b, c] = self.corners;
        let (to_b, to_c) = (
            b.pixels_from(a) / self.determinant,
            c.pixels_from(a) / self.determinant,
        );
        let (rise_b, rise_c) = (values[1] - values[0], values[2] - values[0]);
        let first_pixel = Snapped {
            x: HALF_PIXEL,
            y: HALF_PIXEL,
        };
        Gradient {
            anchor: a.pixels_from(first_pixel),
            at_anchor: values[0],
            per_column: rise_b * to_c.y - rise_c * to_b.y,
            per_row: rise_c * to_b.x - rise_b * to_c.x,
        }
    }

    /// Calls `span` with each row and the columns covered in it, if any.
    #[inline(always)]
    pub fn spans(&self, mut span: impl FnMut(i32, Range<i32>)) {
        let [mut top, mut middle, mut bottom] = self.corners;
        if middle.y < top.y {
            (top, middle) = (middle, top);
        }
        if bottom.y < middle.y {
            (middle, bottom) = (bottom, middle);
        }
        if middle.y < top.y {
            (top, middle) = (middle, top);
        }
        let bend = first_centre(middle.y).clamp(self.rows.start, self.rows.end);
        let mut long = Edge::new(top, bottom, self.rows.start);
        let halves = [
            (top, middle, self.rows.start..bend),
            (middle, bottom, bend..self.rows.end),
        ];
        for (from, to, rows) in halves {
            if rows.is_empty() {
                continue;
            }
            let mut short = Edge::new(from, to, rows.start);
            for row in rows {
                let (one, other) = (long.next_column(), short.next_column());
                let (left, right) = (one.min(other).max(0), one.max(other).min(self.width));
                if left < right {
                    span(row, left..right);
                }
            }
        }
    }
}

fn cross(a: Snapped, b: Snapped, c: Snapped) -> i64 {
    i64::from(b.x - a.x) * i64::from(c.y - a.y) - i64::from(b.y - a.y) * i64::from(c.x - a.x)
}

/// Walks down an edge in 2^-32 of a pixel. Its place in a row depends on its two ends alone, so it is
/// the same for both its triangles, and in any band.
struct Edge {
    place: i64,
    step: i64,
}

impl Edge {
    /// `from` must be above `to`, and the row's centre between them.
    #[inline]
    fn new(from: Snapped, to: Snapped, row: i32) -> Self {
        const SHIFT: u32 = SUBPIXELS.ilog2();
        // Rounded down, so that a centre that is on the edge stays on its right.
        let step = (i64::from(to.x - from.x) << 32).div_euclid(i64::from(to.y - from.y));
        let down = i64::from(row * SUBPIXELS + HALF_PIXEL - from.y);
        let start = (i64::from(from.x - HALF_PIXEL) << (32 - SHIFT)) + ((step * down) >> SHIFT);
        Self {
            place: start + i64::from(u32::MAX),
            step,
        }
    }

    /// The first column whose centre is on or right of the edge; then moves down a row.
    #[inline]
    fn next_column(&mut self) -> i32 {
        let column = (self.place >> 32) as i32;
        self.place += self.step;
        column
    }
}

/// A value that can be interpolated.
pub(super) trait Linear:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<f32, Output = Self>
{
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Linear for T {}

/// A value that varies linearly over the screen.
pub(super) struct Gradient<T> {
    /// A corner of the triangle, as (column, row).
    pub anchor: Vec2,
    at_anchor: T,
    pub per_column: T,
    pub per_row: T,
}

impl<T: Linear> Gradient<T> {
    /// The value at the centre of a pixel.
    #[inline]
    pub fn at(&self, column: i32, row: i32) -> T {
        self.at_anchor
            + self.per_row * (row as f32 - self.anchor.y)
            + self.per_column * (column as f32 - self.anchor.x)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const SIDE: usize = 8;

    fn cover(counts: &mut [[u8; SIDE]; SIDE], corners: [Vec2; 3]) {
        let scissor = Scissor {
            width: SIDE as i32,
            rows: 0..SIDE as i32,
        };
        if let Some(triangle) = Triangle::new(corners.map(Snapped::new), &scissor) {
            triangle.spans(|row, columns| {
                columns.for_each(|column| counts[row as usize][column as usize] += 1);
            });
        }
    }

    #[test]
    fn centres_on_top_and_left_edges_are_in_and_those_on_other_edges_are_out() {
        let mut counts = [[0; SIDE]; SIDE];
        let corners = [(0.5, 0.5), (0.5, 3.5), (3.5, 0.5)];
        cover(&mut counts, corners.map(Vec2::from));
        let expected = [[1, 1, 1, 0], [1, 1, 0, 0], [1, 0, 0, 0], [0, 0, 0, 0]];
        for (row, expected) in counts.iter().zip(expected) {
            assert_eq!(row[..4], expected);
        }
    }

    #[test]
    fn a_triangle_seen_from_behind_covers_nothing() {
        let mut counts = [[0; SIDE]; SIDE];
        let corners = [(0.0, 0.0), (8.0, 0.0), (0.0, 8.0)];
        cover(&mut counts, corners.map(Vec2::from));
        assert_eq!(counts, [[0; SIDE]; SIDE]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::with_cases(2000)
        })]

        // Half-pixel coordinates put many centres exactly on edges and corners.
        #[test]
        fn a_fan_covers_every_pixel_exactly_once(
            hub in (0..=16, 0..=16),
            along in prop::array::uniform4(0..=16),
            margin in prop::sample::select(&[0.5f32, 1.5, 3.3, 20_000.0][..]),
        ) {
            let hub = Vec2::new(hub.0 as f32, hub.1 as f32) / 2.0;
            let [a, b, c, d] = along.map(|halves| halves as f32 / 2.0);
            let (low, high) = (-margin, SIDE as f32 + margin);
            let rim = [
                (low, low), (low, a), (low, high), (b, high),
                (high, high), (high, c), (high, low), (d, low),
            ].map(Vec2::from);
            let mut counts = [[0; SIDE]; SIDE];
            for index in 0..rim.len() {
                cover(&mut counts, [hub, rim[index], rim[(index + 1) % rim.len()]]);
            }
            prop_assert_eq!(counts, [[1; SIDE]; SIDE]);
        }
    }
}
