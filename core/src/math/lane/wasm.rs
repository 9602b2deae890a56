//! Four lanes on WebAssembly, in a build with the `simd128` target feature.

use core::arch::wasm32::*;

use bytemuck::{Pod, Zeroable, must_cast};

use super::{Block, Lane, narrow_each};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Simd128(v128);

/// Lanes 0 and 1, then lanes 2 and 3.
type Halves = [v128; 2];

#[inline(always)]
fn transpose([a, b, c, d]: [v128; 4]) -> [v128; 4] {
    let low = |a, b| i32x4_shuffle::<0, 4, 1, 5>(a, b);
    let high = |a, b| i32x4_shuffle::<2, 6, 3, 7>(a, b);
    let (ac, bd) = ([low(a, c), high(a, c)], [low(b, d), high(b, d)]);
    [
        low(ac[0], bd[0]),
        high(ac[0], bd[0]),
        low(ac[1], bd[1]),
        high(ac[1], bd[1]),
    ]
}

#[inline(always)]
fn shift_to_nearest([low, high]: Halves, bits: u32) -> Halves {
    let half = i64x2_splat(1 << (bits - 1));
    [
        i64x2_shr(i64x2_add(low, half), bits),
        i64x2_shr(i64x2_add(high, half), bits),
    ]
}

#[inline(always)]
fn low_words([low, high]: Halves) -> v128 {
    i32x4_shuffle::<0, 2, 4, 6>(low, high)
}

impl Lane for Simd128 {
    type Wide = Halves;

    #[inline(always)]
    fn splat(value: i32) -> Self {
        Self(i32x4_splat(value))
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(i32x4_add(self.0, other.0))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self(i32x4_sub(self.0, other.0))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(v128_or(self.0, other.0))
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        Self(i32x4_min(self.0, other.0))
    }

    #[inline(always)]
    fn most(self, other: Self) -> Self {
        Self(i32x4_max(self.0, other.0))
    }

    #[inline(always)]
    fn if_greater(self, other: Self, yes: Self, no: Self) -> Self {
        Self(v128_bitselect(yes.0, no.0, i32x4_gt(self.0, other.0)))
    }

    #[inline(always)]
    fn any_greater(self, other: Self) -> bool {
        v128_any_true(i32x4_gt(self.0, other.0))
    }

    #[inline(always)]
    fn has_any(self, mask: i32) -> bool {
        v128_any_true(v128_and(self.0, i32x4_splat(mask)))
    }

    #[inline(always)]
    fn doubled(self, times: u32) -> Self {
        Self(i32x4_shl(self.0, times))
    }

    #[inline(always)]
    fn halved(self, times: u32) -> Self {
        Self(i32x4_shr(self.0, times))
    }

    #[inline(always)]
    fn times(self, other: Self) -> Halves {
        [
            i64x2_extmul_low_i32x4(self.0, other.0),
            i64x2_extmul_high_i32x4(self.0, other.0),
        ]
    }

    #[inline(always)]
    fn wide_plus(a: Halves, b: Halves) -> Halves {
        [i64x2_add(a[0], b[0]), i64x2_add(a[1], b[1])]
    }

    #[inline(always)]
    fn wide_minus(a: Halves, b: Halves) -> Halves {
        [i64x2_sub(a[0], b[0]), i64x2_sub(a[1], b[1])]
    }

    #[inline(always)]
    fn narrow(wide: Halves, bits: u32) -> Self {
        Self(low_words(shift_to_nearest(wide, bits)))
    }

    #[inline(always)]
    fn narrow_within(wide: Halves, bits: u32, live: Self, clamped: &mut bool) -> Self {
        let [low, high] = shift_to_nearest(wide, bits);
        // Raised by half the range, a value that fits has only its lowest 31 bits.
        let half = i64x2_splat(1 << 30);
        let raised = v128_or(i64x2_add(low, half), i64x2_add(high, half));
        if !v128_any_true(u64x2_shr(raised, 31)) {
            return Self(low_words([low, high]));
        }
        must_cast(narrow_each::<4>(
            must_cast(wide),
            bits,
            must_cast(live),
            clamped,
        ))
    }

    #[inline(always)]
    fn gather<'a>(block_of_lane: impl Fn(usize) -> &'a Block) -> [Self; 8] {
        let [a, b, c, d]: [Halves; 4] = must_cast([0, 1, 2, 3].map(|lane| *block_of_lane(lane)));
        must_cast([
            transpose([a[0], b[0], c[0], d[0]]),
            transpose([a[1], b[1], c[1], d[1]]),
        ])
    }

    #[inline(always)]
    fn scatter(words: [Self; 8], mut store: impl FnMut(usize, Block)) {
        let [first, second]: [[v128; 4]; 2] = must_cast(words);
        let (first, second) = (transpose(first), transpose(second));
        for lane in 0..4 {
            store(lane, must_cast([first[lane], second[lane]]));
        }
    }
}
