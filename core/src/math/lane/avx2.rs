//! Eight lanes on x86-64.
//!
//! `Avx2` is private to this file, and only `run` hands it to a kernel, after it has detected AVX2.
//! That is the reason for every `unsafe` block here: none of them touches memory.
#![allow(unsafe_code, clippy::undocumented_unsafe_blocks)]

use core::arch::x86_64::*;

use bytemuck::{Pod, Zeroable, must_cast};

use super::{Block, Kernel, Lane, narrow_each};

cpufeatures::new!(detected, "avx2");

pub(super) fn is_present() -> bool {
    detected::get()
}

pub(super) fn run(kernel: impl Kernel) {
    #[target_feature(enable = "avx2")]
    fn with_avx2(kernel: impl Kernel) {
        kernel.run::<Avx2>();
    }

    if is_present() {
        unsafe { with_avx2(kernel) }
    } else {
        kernel.run::<i32>();
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
struct Avx2(__m256i);

/// The multiplier reads every other lane, so products come in two halves.
#[derive(Clone, Copy)]
struct Halves {
    even: __m256i,
    odd: __m256i,
}

impl Halves {
    #[inline(always)]
    fn plus_constant(self, value: i64) -> Self {
        let both = unsafe { _mm256_set1_epi64x(value) };
        Avx2::wide_plus(
            self,
            Self {
                even: both,
                odd: both,
            },
        )
    }

    /// The 32 bits of each lane that start at bit `low`.
    #[inline(always)]
    fn bits_from(self, low: u32) -> Avx2 {
        unsafe {
            let even = _mm256_srl_epi64(self.even, _mm_cvtsi32_si128(low as i32));
            let odd = _mm256_sll_epi64(self.odd, _mm_cvtsi32_si128(32 - low as i32));
            Avx2(_mm256_blend_epi32::<0b1010_1010>(even, odd))
        }
    }
}

#[inline(always)]
fn transpose(r: [__m256i; 8]) -> [__m256i; 8] {
    #[inline(always)]
    fn four(a: __m256i, b: __m256i, c: __m256i, d: __m256i) -> [__m256i; 4] {
        unsafe {
            let (ab_low, ab_high) = (_mm256_unpacklo_epi32(a, b), _mm256_unpackhi_epi32(a, b));
            let (cd_low, cd_high) = (_mm256_unpacklo_epi32(c, d), _mm256_unpackhi_epi32(c, d));
            [
                _mm256_unpacklo_epi64(ab_low, cd_low),
                _mm256_unpackhi_epi64(ab_low, cd_low),
                _mm256_unpacklo_epi64(ab_high, cd_high),
                _mm256_unpackhi_epi64(ab_high, cd_high),
            ]
        }
    }

    let (top, bottom) = (four(r[0], r[1], r[2], r[3]), four(r[4], r[5], r[6], r[7]));
    let mut columns = r;
    for i in 0..4 {
        columns[i] = unsafe { _mm256_permute2x128_si256::<0x20>(top[i], bottom[i]) };
        columns[i + 4] = unsafe { _mm256_permute2x128_si256::<0x31>(top[i], bottom[i]) };
    }
    columns
}

impl Lane for Avx2 {
    type Wide = Halves;

    #[inline(always)]
    fn splat(value: i32) -> Self {
        Self(unsafe { _mm256_set1_epi32(value) })
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        Self(unsafe { _mm256_add_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        Self(unsafe { _mm256_sub_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(unsafe { _mm256_or_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn least(self, other: Self) -> Self {
        Self(unsafe { _mm256_min_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn most(self, other: Self) -> Self {
        Self(unsafe { _mm256_max_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn if_greater(self, other: Self, yes: Self, no: Self) -> Self {
        Self(unsafe { _mm256_blendv_epi8(no.0, yes.0, _mm256_cmpgt_epi32(self.0, other.0)) })
    }

    #[inline(always)]
    fn any_greater(self, other: Self) -> bool {
        unsafe { _mm256_movemask_epi8(_mm256_cmpgt_epi32(self.0, other.0)) != 0 }
    }

    #[inline(always)]
    fn has_any(self, mask: i32) -> bool {
        unsafe { _mm256_testz_si256(self.0, _mm256_set1_epi32(mask)) == 0 }
    }

    #[inline(always)]
    fn doubled(self, times: u32) -> Self {
        Self(unsafe { _mm256_sll_epi32(self.0, _mm_cvtsi32_si128(times as i32)) })
    }

    #[inline(always)]
    fn halved(self, times: u32) -> Self {
        Self(unsafe { _mm256_sra_epi32(self.0, _mm_cvtsi32_si128(times as i32)) })
    }

    #[inline(always)]
    fn times(self, other: Self) -> Halves {
        const ODD_TO_EVEN: i32 = 0b11_11_01_01;
        unsafe {
            let a = _mm256_shuffle_epi32::<ODD_TO_EVEN>(self.0);
            let b = _mm256_shuffle_epi32::<ODD_TO_EVEN>(other.0);
            Halves {
                even: _mm256_mul_epi32(self.0, other.0),
                odd: _mm256_mul_epi32(a, b),
            }
        }
    }

    #[inline(always)]
    fn wide_plus(a: Halves, b: Halves) -> Halves {
        unsafe {
            Halves {
                even: _mm256_add_epi64(a.even, b.even),
                odd: _mm256_add_epi64(a.odd, b.odd),
            }
        }
    }

    #[inline(always)]
    fn wide_minus(a: Halves, b: Halves) -> Halves {
        unsafe {
            Halves {
                even: _mm256_sub_epi64(a.even, b.even),
                odd: _mm256_sub_epi64(a.odd, b.odd),
            }
        }
    }

    #[inline(always)]
    fn narrow(wide: Halves, bits: u32) -> Self {
        wide.plus_constant(1 << (bits - 1)).bits_from(bits)
    }

    #[inline(always)]
    fn narrow_within(wide: Halves, bits: u32, live: Self, clamped: &mut bool) -> Self {
        // Raised by half the range, a value that fits has no bit set above it.
        let raised = wide.plus_constant((1 << (bits - 1)) + (1 << (bits + 30)));
        let fits = unsafe {
            let above = _mm256_set1_epi64x(-1 << (bits + 31));
            _mm256_testz_si256(_mm256_or_si256(raised.even, raised.odd), above) != 0
        };
        if fits {
            return raised.bits_from(bits).minus(Self::splat(1 << 30));
        }
        let (e, o): ([i64; 4], [i64; 4]) = (must_cast(wide.even), must_cast(wide.odd));
        let in_order = [e[0], o[0], e[1], o[1], e[2], o[2], e[3], o[3]];
        must_cast(narrow_each(in_order, bits, must_cast(live), clamped))
    }

    #[inline(always)]
    fn gather<'a>(block_of_lane: impl Fn(usize) -> &'a Block) -> [Self; 8] {
        let mut blocks = [__m256i::zeroed(); 8];
        for (lane, block) in blocks.iter_mut().enumerate() {
            *block = must_cast(*block_of_lane(lane));
        }
        must_cast(transpose(blocks))
    }

    #[inline(always)]
    fn scatter(words: [Self; 8], mut store: impl FnMut(usize, Block)) {
        for (lane, block) in transpose(must_cast(words)).iter().enumerate() {
            store(lane, must_cast(*block));
        }
    }
}
