//! Reciprocals and inverse square roots without a divider: a table seed and one Newton step.

use super::lane::{Lane, long_product};
use super::tables::{INVERSE_ROOT, RECIPROCAL};
use super::{Fx, Wide, fx};

/// The top 32 bits of a product.
#[inline]
fn mul_high(a: u32, b: u32) -> u32 {
    (long_product(a, b) >> 32) as u32
}

/// Interpolates a falling table, whose first entry is at `first` 256ths, at `x` / 2³².
#[inline]
fn seed(table: &[u32], first: u32, x: u32) -> u32 {
    let index = ((x >> 24) - first) as usize;
    table[index] - mul_high(table[index] - table[index + 1], x << 8)
}

/// `(m, shift)` such that 1 / `x` is `m` / 2^(30 + `shift`), within 3 × 10⁻⁹. `x` is not zero.
#[inline]
fn reciprocal(x: u64) -> (u32, u32) {
    let zeros = x.leading_zeros();
    let top = ((x << zeros) >> 32) as u32;
    let guess = seed(&RECIPROCAL, 128, top);
    let error = (((1_i64 << 62) - long_product(top, guess) as i64) >> 24) as i32;
    let change = (error.times((guess >> 1) as i32) + (1 << 36)) >> 37;
    (guess.wrapping_add_signed(change as i32), 64 - zeros)
}

/// `(m, shift)` such that 1 / √`x` is `m` / 2^(30 + `shift`), within 3 × 10⁻⁹. `x` is not zero.
#[inline]
pub(crate) fn inverse_root(x: u64) -> (u32, u32) {
    let zeros = x.leading_zeros() & !1;
    (
        inverse_root_of_top(((x << zeros) >> 32) as u32),
        32 - zeros / 2,
    )
}

/// 2³⁰ / √(`top` / 2³²), for a `top` of at least 2³⁰.
#[inline(always)]
fn inverse_root_of_top(top: u32) -> u32 {
    let guess = seed(&INVERSE_ROOT, 64, top);
    let root = (long_product(top, guess) >> 31) as u32;
    let error = (((1_i64 << 61) - long_product(root, guess) as i64) >> 24) as i32;
    let change = (error.times((guess >> 1) as i32) + (1 << 36)) >> 37;
    guess.wrapping_add_signed(change as i32)
}

/// 1 / √`x` − 1 for an `x` from ¼ to 3, which needs no long shift.
#[inline(always)]
pub(super) fn inverse_root_less_one(x: Wide<30, 30>) -> Fx<30> {
    let (high, low) = ((x.0 >> 32) as u32, x.0 as u32);
    let is_large = high >= 1 << 28;
    let top = if is_large {
        high << 2 | low >> 30
    } else {
        high << 4 | low >> 28
    };
    let inverse = inverse_root_of_top(top);
    Fx((if is_large {
        (inverse + 1) >> 1
    } else {
        inverse
    })
    .wrapping_sub(1 << 30) as i32)
}

/// 1 / √(1 − `sine`²), for a sine within ±0.85.
#[inline]
pub(crate) fn secant(sine: Fx<30>) -> Fx<30> {
    const THREE_EIGHTHS: Fx<30> = fx!(0.375);
    let square = sine.scaled(sine);
    // Up to 7°, the series is as good as the table.
    if square < fx!(0.015) {
        let rest = Fx::<30>::ONE.half()
            + square.scaled::<30>(THREE_EIGHTHS + square.scaled::<30>(fx!(0.3167)));
        return Fx::ONE + square.scaled(rest);
    }
    Fx::ONE + inverse_root_less_one(Fx::<30>::ONE.widen::<30>() - sine * sine)
}

/// √`x`, within one unit plus 3 × 10⁻⁹ of itself.
pub(super) fn root(x: u64) -> u64 {
    if x == 0 {
        return 0;
    }
    let (inverse, shift) = inverse_root(x);
    let top = ((x << (64 - 2 * shift)) >> 32) as u32;
    (long_product(top, inverse) + (1 << (61 - shift))) >> (62 - shift)
}

/// `top` / `bottom` × 2^`fraction_bits`, saturated to 32 bits. Zero over zero is zero.
pub(super) fn quotient(top: i64, bottom: i64, fraction_bits: i32) -> i32 {
    if top == 0 {
        return 0;
    }
    let size = if bottom == 0 {
        i32::MAX
    } else {
        let (inverse, shift) = reciprocal(bottom.unsigned_abs());
        let zeros = top.unsigned_abs().leading_zeros();
        let product = long_product(((top.unsigned_abs() << zeros) >> 32) as u32, inverse);
        // The product has 62 or 63 bits, so a shift under 31 leaves more than an `i32` holds.
        match (shift + zeros) as i32 - 2 - fraction_bits {
            ..=30 => i32::MAX,
            drop @ 31..=63 => (((product >> (drop - 1)) + 1) >> 1).min(i32::MAX as u64) as i32,
            _ => 0,
        }
    };
    if (top < 0) == (bottom < 0) {
        size
    } else {
        -size
    }
}
