//! Four lanes on aarch64.
//!
//! This file is compiled only for targets that always have NEON. That is the reason for every
//! `unsafe` block here: none of them touches memory.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

use core::arch::aarch64::*;

use bytemuck::{Pod, Zeroable, must_cast};

use super::{Block, Lane, narrow_each};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Neon(int32x4_t);

/// Lanes 0 and 1, then lanes 2 and 3.
type Halves = [int64x2_t; 2];

#[inline(always)]
fn transpose([a, b, c, d]: [int32x4_t; 4]) -> [int32x4_t; 4] {
    unsafe {
        let (ac_low, ac_high) = (vzip1q_s32(a, c), vzip2q_s32(a, c));
        let (bd_low, bd_high) = (vzip1q_s32(b, d), vzip2q_s32(b, d));
        [
            vzip1q_s32(ac_low, bd_low),
            vzip2q_s32(ac_low, bd_low),
            vzip1q_s32(ac_high, bd_high),
            vzip2q_s32(ac_high, bd_high),
        ]
    }
}

#[inline(always)]
fn shift_to_nearest([low, high]: Halves, bits: u32) -> Halves {
    unsafe {
        let right = vdupq_n_s64(-i64::from(bits));
        [vrshlq_s64(low, right), vrshlq_s64(high, right)]
    }
}

impl Lane for Neon {
    type Wide = Halves;

    #[inline(always)]
    fn splat(value: i32) -> Self {
        Self(unsafe { vdupq_n_s32(value) })
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(unsafe { vaddq_s32(self.0, other.0) })
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self(unsafe { vsubq_s32(self.0, other.0) })
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(unsafe { vorrq_s32(self.0, other.0) })
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        Self(unsafe { vminq_s32(self.0, other.0) })
    }

    #[inline(always)]
    fn most(self, other: Self) -> Self {
        Self(unsafe { vmaxq_s32(self.0, other.0) })
    }

    #[inline(always)]
    fn if_greater(self, other: Self, yes: Self, no: Self) -> Self {
        Self(unsafe { vbslq_s32(vcgtq_s32(self.0, other.0), yes.0, no.0) })
    }

    #[inline(always)]
    fn any_greater(self, other: Self) -> bool {
        unsafe { vmaxvq_u32(vcgtq_s32(self.0, other.0)) != 0 }
    }

    #[inline(always)]
    fn has_any(self, mask: i32) -> bool {
        unsafe { vmaxvq_u32(vtstq_s32(self.0, vdupq_n_s32(mask))) != 0 }
    }

    #[inline(always)]
    fn doubled(self, times: u32) -> Self {
        Self(unsafe { vshlq_s32(self.0, vdupq_n_s32(times as i32)) })
    }

    #[inline(always)]
    fn halved(self, times: u32) -> Self {
        Self(unsafe { vshlq_s32(self.0, vdupq_n_s32(-(times as i32))) })
    }

    #[inline(always)]
    fn times(self, other: Self) -> Halves {
        unsafe {
            [
                vmull_s32(vget_low_s32(self.0), vget_low_s32(other.0)),
                vmull_high_s32(self.0, other.0),
            ]
        }
    }

    #[inline(always)]
    fn wide_plus(a: Halves, b: Halves) -> Halves {
        unsafe { [vaddq_s64(a[0], b[0]), vaddq_s64(a[1], b[1])] }
    }

    #[inline(always)]
    fn wide_minus(a: Halves, b: Halves) -> Halves {
        unsafe { [vsubq_s64(a[0], b[0]), vsubq_s64(a[1], b[1])] }
    }

    #[inline(always)]
    fn narrow(wide: Halves, bits: u32) -> Self {
        let [low, high] = shift_to_nearest(wide, bits);
        Self(unsafe { vmovn_high_s64(vmovn_s64(low), high) })
    }

    #[inline(always)]
    fn narrow_within(wide: Halves, bits: u32, live: Self, clamped: &mut bool) -> Self {
        let [low, high] = shift_to_nearest(wide, bits);
        unsafe {
            let nearest = vqmovn_high_s64(vqmovn_s64(low), high);
            // Raised by half the range, a value that fits is not negative.
            if vminvq_s32(vaddq_s32(nearest, vdupq_n_s32(1 << 30))) >= 0 {
                return Self(nearest);
            }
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
        let [a, b, c, d]: [[int32x4_t; 2]; 4] = must_cast([
            *block_of_lane(0),
            *block_of_lane(1),
            *block_of_lane(2),
            *block_of_lane(3),
        ]);
        must_cast([
            transpose([a[0], b[0], c[0], d[0]]),
            transpose([a[1], b[1], c[1], d[1]]),
        ])
    }

    #[inline(always)]
    fn scatter(words: [Self; 8], mut store: impl FnMut(usize, Block)) {
        let [first, second]: [[int32x4_t; 4]; 2] = must_cast(words);
        let (first, second) = (transpose(first), transpose(second));
        for lane in 0..4 {
            store(lane, must_cast([first[lane], second[lane]]));
        }
    }
}
