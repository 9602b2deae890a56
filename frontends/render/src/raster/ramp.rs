//! Steps the four channels of a shade with one addition, as 8.8 fields of a 64-bit word.
//!
//! The word is the plain sum of its fields, each times its place, so negative steps need no care:
//! it reads correctly wherever every channel is within its range. Half a level is added to each,
//! which leaves room for the steps' rounding.

use glam::Vec4;

use super::round_low_bits;
use super::scan::Gradient;
use super::surface::packed;

/// Holds a shade within the range of each packed field.
#[inline]
pub(super) fn limit(shade: Vec4) -> Vec4 {
    shade
        .max(Vec4::ZERO)
        .min(Vec4::new(255.0, 255.0, 255.0, packed::FULL_SUN as f32))
}

/// The largest magnitude that `fields` takes.
const MAX_LEVELS: f32 = 8000.0;

/// Blue, red, green, sunlight: the order in which `Ramp::packed` needs only two shifts.
#[inline]
fn fields(levels: Vec4) -> u64 {
    const BIAS: u64 = 1 << 21;
    let biased = (levels * 256.0 + BIAS as f32).to_array();
    let [blue, green, red, sun] = biased.map(|field| u64::from(round_low_bits(field)));
    let sum = (blue + (red << 16) + (green << 32)).wrapping_add(sun << 48);
    sum.wrapping_sub(BIAS.wrapping_mul(0x0001_0001_0001_0001))
}

/// A shade along a row.
pub(super) struct Ramp {
    value: u64,
    step: u64,
}

impl Ramp {
    /// Reaches `last` after `steps`, which must be under 256.
    #[inline]
    pub fn new(first: Vec4, last: Vec4, steps: i32) -> Self {
        let (first, last) = (limit(first), limit(last));
        Self {
            value: fields(first + 0.5),
            step: fields((last - first) / steps.max(1) as f32),
        }
    }

    #[inline]
    pub fn advance(&mut self) {
        self.value = self.value.wrapping_add(self.step);
    }

    #[inline]
    pub fn packed(&self) -> u32 {
        ((self.value as u32 >> 8) & 0x00ff_00ff) | ((self.value >> 32) as u32 & 0xff00_ff00)
    }
}

/// A shade over a triangle.
pub(super) struct Slope {
    at_origin: u64,
    per_column: u64,
    per_row: u64,
}

impl Slope {
    /// Each step is rounded by up to 1/512 of a level, so over a triangle whose width and height sum
    /// to this many pixels the error stays under half a level.
    pub const MAX_EXTENT: i32 = 200;

    /// Returns `None` for a sliver whose shade changes too fast to hold.
    #[inline]
    pub fn new(shade: &Gradient<Vec4>) -> Option<Self> {
        let steepest = shade.per_column.abs() + shade.per_row.abs();
        steepest
            .cmplt(Vec4::splat(MAX_LEVELS - 256.0))
            .all()
            .then(|| {
                let (column, row) = (shade.anchor.x as i32, shade.anchor.y as i32);
                let mut slope = Self {
                    at_origin: fields(shade.at(column, row) + 0.5),
                    per_column: fields(shade.per_column),
                    per_row: fields(shade.per_row),
                };
                slope.at_origin = slope.at(-column, -row).value;
                slope
            })
    }

    #[inline]
    pub fn at(&self, column: i32, row: i32) -> Ramp {
        let across = self.per_column.wrapping_mul(column as u64);
        let down = self.per_row.wrapping_mul(row as u64);
        Ramp {
            value: self.at_origin.wrapping_add(across).wrapping_add(down),
            step: self.per_column,
        }
    }
}
