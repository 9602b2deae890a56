//! Fills a triangle from the shades of its corners, a block of pixels at a time.

use core::array::from_fn;
use core::ops::Range;

use glam::Vec3;
use truestep::Lanes;

use super::Band;
use super::block::{BLOCK, choose, choose_float, mask};
use super::lens::Vertex;
use super::ramp::{Fields, Ramp, Slope};
use super::scan::{Gradient, Triangle};

/// Pixels between exact, perspective-correct shades. Those between are interpolated.
const SEGMENT: usize = 32;

/// Shading is taken as linear on the screen while a triangle's depths differ by less than this.
const MAX_AFFINE_DEPTH_RATIO: f32 = 1.25;

pub(super) fn fill(band: &mut Band, triangle: &Triangle, corners: [&Vertex; 3], flags: u32) {
    Lanes::widest().accelerate(
        #[inline(always)]
        || fill_on_lanes(band, triangle, corners, flags),
    );
}

#[inline(always)]
fn fill_on_lanes(band: &mut Band, triangle: &Triangle, [a, b, c]: [&Vertex; 3], flags: u32) {
    let (depths, shades) = (
        [a.nearness, b.nearness, c.nearness],
        [a.shade, b.shade, c.shade],
    );
    let nearness = triangle.gradient(depths);
    let band = &mut band.reborrow();

    // Most triangles are of one shade, or too small for perspective to bend their shading.
    if shades[0] == shades[1] && shades[0] == shades[2] {
        let colours = [Fields::of_shade(shades[0]).packed() | flags; BLOCK];
        return triangle.spans(
            #[inline(always)]
            |row, columns| write(band, (row, columns), &nearness, || colours),
        );
    }
    let depths = Vec3::from(depths);
    let is_small = triangle.extent() <= Slope::MAX_EXTENT
        && depths.max_element() < MAX_AFFINE_DEPTH_RATIO * depths.min_element();
    if is_small && let Some(slope) = Slope::new(&triangle.gradient(shades)) {
        return triangle.spans(
            #[inline(always)]
            |row, columns| {
                let ramp = Ramp {
                    value: slope.at(columns.start, row),
                    step: slope.per_column,
                };
                write(band, (row, columns), &nearness, blocks(ramp, flags));
            },
        );
    }

    let shade = triangle.gradient([a, b, c].map(|corner| corner.shade * corner.nearness));
    triangle.spans(
        #[inline(always)]
        |row, columns| {
            let exact = |column: i32| shade.at(column, row) / nearness.at(column, row);
            let mut start = columns.start;
            while start < columns.end {
                let last = columns.end.min(start + SEGMENT as i32) - 1;
                let ramp = Ramp::new(exact(start), exact(last), last - start);
                write(band, (row, start..last + 1), &nearness, blocks(ramp, flags));
                start = last + 1;
            }
        },
    );
}

/// Gives the colours of one block after another.
#[inline(always)]
fn blocks(Ramp { value, step }: Ramp, flags: u32) -> impl FnMut() -> [u32; BLOCK] {
    let word =
        |word: usize| -> [u32; BLOCK] { from_fn(|lane| value.after(lane as i32, step).0[word]) };
    let (mut low, mut high) = (word(0), word(1));
    #[inline(always)]
    move || {
        let mut colours = [0; BLOCK];
        for lane in 0..BLOCK {
            let fields = Fields([low[lane], high[lane]]);
            colours[lane] = fields.packed() | flags;
            [low[lane], high[lane]] = fields.after(BLOCK as i32, step).0;
        }
        colours
    }
}

/// Keeps the pixels of a span that are nearer than what is there.
#[inline(always)]
fn write(
    band: &mut Band,
    (row, columns): (i32, Range<i32>),
    nearness: &Gradient<f32>,
    mut next: impl FnMut() -> [u32; BLOCK],
) {
    let (first, step) = (nearness.at(columns.start, row), nearness.per_column);
    let mut near: [f32; BLOCK] = from_fn(|lane| first + step * lane as f32);
    band.each_block(
        row,
        columns,
        #[inline(always)]
        |block| {
            let (own, mut colours, mut depths) = (next(), *block.colours, *block.depths);
            for lane in 0..BLOCK {
                let shows = mask((near[lane] > depths[lane]) & ((lane as i32) < block.left));
                colours[lane] = choose(shows, own[lane], colours[lane]);
                depths[lane] = choose_float(shows, near[lane], depths[lane]);
                near[lane] += step * BLOCK as f32;
            }
            (*block.colours, *block.depths) = (colours, depths);
        },
    );
}
