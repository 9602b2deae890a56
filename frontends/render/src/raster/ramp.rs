//! Steps the four channels of a shade with two additions, as the 8.8 fields of two words.
//!
//! A word is the plain sum of its fields, each times its place, so negative steps need no care:
//! it reads correctly wherever both channels are within their range. Half a level is added to each,
//! which leaves room for the steps' rounding.

use glam::Vec4;

use super::scan::Gradient;
use super::surface::packed;
use crate::math::round_low_bits;

/// Holds a shade within the range of each packed field.
#[inline]
pub(super) fn limit(shade: Vec4) -> Vec4 {
    shade
        .max(Vec4::ZERO)
        .min(Vec4::new(255.0, 255.0, 255.0, packed::FULL_SUN as f32))
}

/// The largest magnitude that `Fields::new` takes.
const MAX_LEVELS: f32 = 8000.0;

/// Blue and red, then green and sunlight: the order in which `packed` needs only one shift.
#[derive(Clone, Copy)]
pub(super) struct Fields(pub [u32; 2]);

impl Fields {
    #[inline(always)]
    fn new(levels: Vec4) -> Self {
        const BIAS: u32 = 1 << 21;
        let biased = (levels * 256.0 + BIAS as f32).to_array();
        let [blue, green, red, sun] = biased.map(|field| round_low_bits(field).wrapping_sub(BIAS));
        Self([blue.wrapping_add(red << 16), green.wrapping_add(sun << 16)])
    }

    #[inline(always)]
    pub fn of_shade(shade: Vec4) -> Self {
        Self::new(shade + 0.5)
    }

    #[inline(always)]
    pub fn after(self, count: i32, step: Self) -> Self {
        let word = |word: usize| self.0[word].wrapping_add(step.0[word].wrapping_mul(count as u32));
        Self([word(0), word(1)])
    }

    #[inline(always)]
    pub fn packed(self) -> u32 {
        ((self.0[0] >> 8) & 0x00ff_00ff) | (self.0[1] & 0xff00_ff00)
    }
}

/// A shade along a row.
pub(super) struct Ramp {
    pub value: Fields,
    pub step: Fields,
}

impl Ramp {
    /// Reaches `last` after `steps`, which must be under 256.
    #[inline(always)]
    pub fn new(first: Vec4, last: Vec4, steps: i32) -> Self {
        let (first, last) = (limit(first), limit(last));
        Self {
            value: Fields::of_shade(first),
            step: Fields::new((last - first) / steps.max(1) as f32),
        }
    }

    #[inline]
    pub fn advance(&mut self) {
        self.value = self.value.after(1, self.step);
    }
}

/// A shade over a triangle.
pub(super) struct Slope {
    at_origin: Fields,
    pub per_column: Fields,
    per_row: Fields,
}

impl Slope {
    /// Each step is rounded by up to 1/512 of a level, so over a triangle whose width and height sum
    /// to this many pixels the error stays under half a level.
    pub const MAX_EXTENT: i32 = 200;

    /// Returns `None` for a sliver whose shade changes too fast to hold.
    #[inline(always)]
    pub fn new(shade: &Gradient<Vec4>) -> Option<Self> {
        let steepest = shade.per_column.abs() + shade.per_row.abs();
        if !steepest.cmplt(Vec4::splat(MAX_LEVELS - 256.0)).all() {
            return None;
        }
        let (column, row) = (shade.anchor.x as i32, shade.anchor.y as i32);
        let mut slope = Self {
            at_origin: Fields::of_shade(shade.at(column, row)),
            per_column: Fields::new(shade.per_column),
            per_row: Fields::new(shade.per_row),
        };
        slope.at_origin = slope.at(-column, -row);
        Some(slope)
    }

    #[inline(always)]
    pub fn at(&self, column: i32, row: i32) -> Fields {
        let at_start = self.at_origin.after(row, self.per_row);
        at_start.after(column, self.per_column)
    }
}
