//! The scalar lane. With overflow checks on, it tests the bounds that the vector lanes rely on.

use super::{Block, Lane, WITHIN, rarely};

/// A Cortex-M0, which stable Rust can only tell from its larger kin by its lack of atomics.
pub(crate) const LACKS_LONG_MULTIPLY: bool =
    cfg!(all(target_arch = "arm", not(target_has_atomic = "32")));

/// The exact product from 16-bit halves (Warren, "Hacker's Delight", 8-2). The compiler's own routine
/// multiplies 64 bits by 64, which takes longer, and more code at each call.
#[inline(never)]
pub(super) fn product_by_halves(a: i32, b: i32) -> i64 {
    let (a_high, a_low, b_high, b_low) = (a >> 16, a & 0xffff, b >> 16, b & 0xffff);
    let first = a_high * b_low + ((a_low as u32 * b_low as u32) >> 16) as i32;
    let second = a_low * b_high + (first & 0xffff);
    let high = a_high * b_high + (first >> 16) + (second >> 16);
    i64::from(high) << 32 | i64::from(a.wrapping_mul(b) as u32)
}

/// The same without signs.
#[inline(never)]
pub(super) fn unsigned_product_by_halves(a: u32, b: u32) -> u64 {
    let (a_high, a_low, b_high, b_low) = (a >> 16, a & 0xffff, b >> 16, b & 0xffff);
    let first = a_high * b_low + ((a_low * b_low) >> 16);
    let second = a_low * b_high + (first & 0xffff);
    u64::from(a_high * b_high + (first >> 16) + (second >> 16)) << 32 | u64::from(a.wrapping_mul(b))
}

#[inline(always)]
pub(crate) fn long_product(a: u32, b: u32) -> u64 {
    if LACKS_LONG_MULTIPLY {
        unsigned_product_by_halves(a, b)
    } else {
        u64::from(a) * u64::from(b)
    }
}

impl Lane for i32 {
    type Wide = i64;

    #[inline(always)]
    fn splat(value: i32) -> Self {
        value
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn wrapping_plus(self, other: Self) -> Self {
        self.wrapping_add(other)
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self - other
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        self.min(other)
    }

    #[inline(always)]
    fn most(self, other: Self) -> Self {
        self.max(other)
    }

    #[inline(always)]
    fn if_greater(self, other: Self, yes: Self, no: Self) -> Self {
        if self > other { yes } else { no }
    }

    #[inline(always)]
    fn any_greater(self, other: Self) -> bool {
        self > other
    }

    #[inline(always)]
    fn has_any(self, mask: i32) -> bool {
        self & mask != 0
    }

    #[inline(always)]
    fn doubled(self, times: u32) -> Self {
        self * (1 << times)
    }

    #[inline(always)]
    fn halved(self, times: u32) -> Self {
        self >> times
    }

    #[inline(always)]
    fn widen(self, bits: u32) -> i64 {
        i64::from(self) << bits
    }

    #[inline(always)]
    fn times(self, other: Self) -> i64 {
        if LACKS_LONG_MULTIPLY {
            product_by_halves(self, other)
        } else {
            i64::from(self) * i64::from(other)
        }
    }

    #[inline(always)]
    fn wide_plus(a: i64, b: i64) -> i64 {
        a + b
    }

    #[inline(always)]
    fn wide_minus(a: i64, b: i64) -> i64 {
        a - b
    }

    #[inline(always)]
    fn narrow(wide: i64, bits: u32) -> Self {
        let nearest = (wide + (1 << (bits - 1))) >> bits;
        debug_assert!(i32::try_from(nearest).is_ok(), "a product left its format");
        nearest as i32
    }

    #[inline(always)]
    fn narrow_within(wide: i64, bits: u32, live: Self, clamped: &mut bool) -> Self {
        let raised = wide + (1 << (bits - 1));
        // Only the high word is compared, which a 32-bit chip does in two instructions.
        let (high, limit) = ((raised >> 32) as i32, 1_u32 << (bits - 2));
        if ((high ^ (high >> 31)) as u32) < limit {
            (raised >> bits) as i32
        } else {
            note_clamp(live, clamped);
            WITHIN ^ (high >> 31)
        }
    }

    #[inline(always)]
    fn narrow_to(wide: i64, bits: u32, limit: i32) -> Self {
        let raised = wide + (1 << (bits - 1));
        let (high, most) = ((raised >> 32) as i32, (limit >> (32 - bits)) as u32);
        if ((high ^ (high >> 31)) as u32) < most {
            (raised >> bits) as i32
        } else {
            rarely();
            (limit - 1) ^ (high >> 31)
        }
    }

    #[inline(always)]
    fn gather<'a>(block_of_lane: impl Fn(usize) -> &'a Block) -> Block {
        *block_of_lane(0)
    }

    #[inline(always)]
    fn scatter(words: Block, mut store: impl FnMut(usize, Block)) {
        store(0, words);
    }
}

#[cold]
#[inline]
fn note_clamp(live: i32, clamped: &mut bool) {
    if live != 0 {
        *clamped = true;
    }
}
