//! The integer operations that the solver is written in, for one value or several at once.
//!
//! `i32` is the scalar lane and defines each operation. The vector lanes must give the same bits.
//! They wrap where `i32` would fail an overflow check, so callers bound their sums.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod scalar;
#[cfg(test)]
mod tests;
mod transfer;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;

use bytemuck::Pod;

pub(crate) use scalar::{LACKS_LONG_MULTIPLY, long_product};
pub(crate) use transfer::{lane_struct, seat, spread, view, view_both, view_slots, with_both};

/// Eight words that are moved between memory and lanes together.
pub(crate) type Block = [i32; 8];

/// The most values that a lane type of this target holds.
pub(crate) const MAX_WIDTH: usize = if cfg!(target_arch = "x86_64") {
    8
} else if cfg!(any(
    all(target_arch = "aarch64", target_feature = "neon"),
    all(target_arch = "wasm32", target_feature = "simd128")
)) {
    4
} else {
    1
};

/// `narrow_within` saturates to `-WITHIN - 1..=WITHIN`, so that two results can be added.
pub(crate) const WITHIN: i32 = (1 << 30) - 1;

/// One or more `i32`s, worked on together.
pub(crate) trait Lane: Pod {
    const WIDTH: usize = size_of::<Self>() / size_of::<i32>();

    /// As many `i64`s.
    type Wide: Copy;

    fn splat(value: i32) -> Self;
    fn plus(self, other: Self) -> Self;
    #[inline(always)]
    fn wrapping_plus(self, other: Self) -> Self {
        self.plus(other)
    }
    fn minus(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn least(self, other: Self) -> Self;
    fn most(self, other: Self) -> Self;

    /// `yes` where `self` is greater than `other`, else `no`.
    fn if_greater(self, other: Self, yes: Self, no: Self) -> Self;
    fn any_greater(self, other: Self) -> bool;
    /// Whether any value has a bit of `mask`.
    fn has_any(self, mask: i32) -> bool;
    /// Times two to this power. The result must fit.
    fn doubled(self, times: u32) -> Self;
    /// Over two to this power, rounded down.
    fn halved(self, times: u32) -> Self;

    fn times(self, other: Self) -> Self::Wide;
    fn wide_plus(a: Self::Wide, b: Self::Wide) -> Self::Wide;
    fn wide_minus(a: Self::Wide, b: Self::Wide) -> Self::Wide;

    /// Adds up to 30 fraction bits.
    #[inline(always)]
    fn widen(self, bits: u32) -> Self::Wide {
        self.times(Self::splat(1 << bits))
    }

    /// Drops `bits` (1 to 32) fraction bits, to nearest. The result must fit.
    fn narrow(wide: Self::Wide, bits: u32) -> Self;

    /// The same, saturating at [`WITHIN`]. Sets `clamped` if it does so where `live` is not zero.
    fn narrow_within(wide: Self::Wide, bits: u32, live: Self, clamped: &mut bool) -> Self;

    /// The same, held to `-limit..limit`. `limit` is a whole number of high words.
    #[inline(always)]
    fn narrow_to(wide: Self::Wide, bits: u32, limit: i32) -> Self {
        Self::narrow_within(wide, bits, Self::splat(0), &mut false)
            .least(Self::splat(limit - 1))
            .most(Self::splat(-limit))
    }

    /// Word `i` of the result holds word `i` of each lane's block.
    fn gather<'a>(block_of_lane: impl Fn(usize) -> &'a Block) -> [Self; 8];

    /// Undoes `gather`, in the order of the lanes.
    fn scatter(words: [Self; 8], store: impl FnMut(usize, Block));

    #[inline(always)]
    fn values(&self) -> &[i32] {
        bytemuck::must_cast_slice(core::slice::from_ref(self))
    }

    #[inline(always)]
    fn values_mut(&mut self) -> &mut [i32] {
        bytemuck::must_cast_slice_mut(core::slice::from_mut(self))
    }
}

/// Tells the compiler that the branch that calls this is seldom taken.
#[cold]
#[inline(always)]
pub(crate) fn rarely() {}

/// The rare path of a vector lane's `narrow_within`.
#[cfg(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_feature = "neon"),
    all(target_arch = "wasm32", target_feature = "simd128")
))]
#[cold]
#[inline(never)]
fn narrow_each<const N: usize>(
    wide: [i64; N],
    bits: u32,
    live: [i32; N],
    clamped: &mut bool,
) -> [i32; N] {
    core::array::from_fn(|i| i32::narrow_within(wide[i], bits, live[i], clamped))
}

/// Work that is written once, for any lane type.
///
/// `run`, and all that it calls with `L`, must be `#[inline(always)]`: only then is it compiled
/// with the instructions that were detected at run time.
pub(crate) trait Kernel {
    fn run<L: Lane>(self);
}

/// The instructions that the solver runs on. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Lanes {
    /// One contact at a time, on any processor.
    Scalar,
    /// Eight at a time, on x86-64 processors that have AVX2.
    Avx2,
    /// Four at a time, on aarch64.
    Neon,
    /// Four at a time, on WebAssembly that is built with the `simd128` target feature.
    Simd128,
}

impl Lanes {
    /// The widest lanes that this processor has.
    #[must_use]
    pub fn widest() -> Self {
        #[cfg(target_arch = "x86_64")]
        if avx2::is_present() {
            return Self::Avx2;
        }
        if cfg!(all(target_arch = "aarch64", target_feature = "neon")) {
            Self::Neon
        } else if cfg!(all(target_arch = "wasm32", target_feature = "simd128")) {
            Self::Simd128
        } else {
            Self::Scalar
        }
    }

    /// `"scalar"`, `"avx2"`, `"neon"` or `"simd128"`.
    #[must_use]
    pub const fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Avx2 => "avx2",
            Self::Neon => "neon",
            Self::Simd128 => "simd128",
        }
    }

    /// Runs a caller's own loops with these instructions, as the software rasterizer does. Only what is inlined into
    /// `work` gains: mark it, and what it calls, `#[inline(always)]`.
    #[doc(hidden)]
    #[inline]
    pub fn accelerate(self, work: impl FnOnce()) {
        struct Plain<F>(F);

        impl<F: FnOnce()> Kernel for Plain<F> {
            #[inline(always)]
            fn run<L: Lane>(self) {
                self.0();
            }
        }

        self.run(Plain(work));
    }

    /// What a new world uses. Unoptimized, a wide kernel takes over 3 MiB of stack, which is more than a thread has.
    pub(crate) fn usual() -> Self {
        if cfg!(unoptimized) {
            Self::Scalar
        } else {
            Self::widest()
        }
    }

    pub(crate) fn width(self) -> usize {
        match self {
            Self::Scalar => 1,
            Self::Neon | Self::Simd128 => 4,
            Self::Avx2 => 8,
        }
    }

    /// Runs `kernel` on these lanes, or on the scalar lane if the processor lacks them.
    pub(crate) fn run(self, kernel: impl Kernel) {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => avx2::run(kernel),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Self::Neon => kernel.run::<neon::Neon>(),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128 => kernel.run::<wasm::Simd128>(),
            _ => kernel.run::<i32>(),
        }
    }
}

/// Repeats `$body` for each listed index, so that indices are constants and arrays stay in registers.
macro_rules! unroll {
    ($i:ident in [$($index:literal),+] if $when:expr => $body:expr) => {
        $({
            let $i: usize = $index;
            if $when {
                $body;
            }
        })+
    };
    ($i:ident in [$($index:literal),+] => $body:expr) => {
        unroll!($i in [$($index),+] if true => $body)
    };
}
pub(crate) use unroll;
