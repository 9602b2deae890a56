//! 32-bit fixed-point numbers whose type carries their format.
//!
//! A product is a [`Wide`] of 64 bits. Products are summed there and rounded once.

use core::fmt;
use core::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

use super::lane::{Lane, unroll};
use super::{Real, roots};

/// A number with `F` fraction bits in each lane of `L`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Fx<const F: u32, L = i32>(pub L);

/// Metres, within ±2,048.
pub(crate) type Length<L = i32> = Fx<20, L>;
/// Metres or radians a second, or an impulse over a mass, within ±2,048.
pub(crate) type Speed<L = i32> = Fx<20, L>;
/// Metres or radians within ±128, where a micrometre is too coarse.
pub(crate) type Fine<L = i32> = Fx<24, L>;
/// A pure number within ±128.
pub(crate) type Gain<L = i32> = Fx<24, L>;
/// A pure number within ±2: part of a unit vector, a fraction, or a short time in seconds.
pub(crate) type Unit<L = i32> = Fx<30, L>;

/// Remembers whether anything saturated, for the step's report.
#[derive(Default)]
pub(crate) struct Guard {
    pub clamped: bool,
    /// Whether some friction may be more than a substep starts from.
    pub is_friction_hot: bool,
}

impl<const F: u32, L: Lane> Fx<F, L> {
    #[inline(always)]
    pub fn splat(value: Fx<F>) -> Self {
        Self(L::splat(value.0))
    }

    #[inline(always)]
    pub fn zero() -> Self {
        Self::splat(Fx::ZERO)
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Fx<F> {
        Fx(self.0.values()[lane])
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, value: Fx<F>) {
        self.0.values_mut()[lane] = value.0;
    }

    #[inline(always)]
    pub fn at_most(self, limit: Self) -> Self {
        Self(self.0.least(limit.0))
    }

    #[inline(always)]
    pub fn at_least(self, limit: Self) -> Self {
        Self(self.0.most(limit.0))
    }

    /// Clamps to `-limit..=limit`.
    #[inline(always)]
    pub fn within(self, limit: Self) -> Self {
        self.at_most(limit).at_least(-limit)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        self.at_least(-self)
    }

    #[inline(always)]
    pub fn any_above(self, other: Self) -> bool {
        self.0.any_greater(other.0)
    }

    #[inline(always)]
    pub fn if_positive<const G: u32>(self, yes: Fx<G, L>, no: Fx<G, L>) -> Fx<G, L> {
        Fx(self.0.if_greater(L::splat(0), yes.0, no.0))
    }

    /// The product with `factor`, in this format.
    #[inline(always)]
    pub fn scaled<const G: u32>(self, factor: Fx<G, L>) -> Self {
        (self * factor).round()
    }

    /// The same value, ready to be summed with products that have `F + G` fraction bits.
    #[inline(always)]
    pub fn widen<const G: u32>(self) -> Wide<F, G, L> {
        Wide(self.0.widen(G))
    }

    /// The nearest value in another format, which must hold it.
    #[inline(always)]
    pub fn convert<const G: u32>(self) -> Fx<G, L> {
        match G.checked_sub(F) {
            Some(more) => Fx(self.0.doubled(more)),
            None => Fx(self.0.halved(F - G - 1).minus(self.0.halved(F - G))),
        }
    }

    /// Whether any of the values is not zero.
    #[inline(always)]
    pub fn any_nonzero(values: &[Self]) -> bool {
        let mut bits = L::splat(0);
        for value in values {
            bits = bits.or(value.0);
        }
        bits.has_any(!0)
    }

    /// Whether all are in `-limit..limit`, which is a power of two.
    #[inline(always)]
    pub fn all_under(values: &[Self], limit: Fx<F>) -> bool {
        let mut bits = L::splat(0);
        for value in values {
            bits = bits.or(value.0.wrapping_plus(L::splat(limit.0)));
        }
        !bits.has_any(limit.0.wrapping_mul(-2))
    }
}

impl<const F: u32> Fx<F> {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1 << F);
    pub const MAX: Self = Self(i32::MAX);
    /// The smallest positive value.
    pub const DELTA: Self = Self(1);

    /// The nearest value, saturated.
    #[inline]
    pub const fn from_real(value: Real) -> Self {
        const { assert!(F < 32) };
        // Most values are well inside, which the high word shows.
        if F < 30
            && (((value.to_bits() >> 32) as i32).wrapping_add(1 << (30 - F)) as u32) < 1 << (31 - F)
        {
            return Self(((value.to_bits() + (1 << (31 - F))) >> (32 - F)) as i32);
        }
        let nearest = value.to_bits().saturating_add(1 << (31 - F)) >> (32 - F);
        Self(if nearest > i32::MAX as i64 {
            i32::MAX
        } else if nearest < -i32::MAX as i64 {
            -i32::MAX
        } else {
            nearest as i32
        })
    }

    /// The value if it is within `±whole`, else one that is less than 1 from that end. Only the high
    /// word is compared.
    #[inline]
    pub fn from_real_roughly_within(value: Real, whole: i32) -> Self {
        let bits = value.to_bits() + (1 << (31 - F));
        Self(((bits >> 32) as i32).clamp(-whole, whole) << F | (bits as u32 >> (32 - F)) as i32)
    }

    /// The low 32 bits. The wrapping difference of two such values is right if it is small.
    #[inline]
    pub const fn from_real_wrapping(value: Real) -> Self {
        Self((value.to_bits() >> (32 - F)) as i32)
    }

    #[inline]
    pub const fn to_real(self) -> Real {
        Real::from_bits((self.0 as i64) << (32 - F))
    }

    #[inline]
    pub const fn half(self) -> Self {
        Self(self.0 >> 1)
    }

    #[inline]
    pub const fn times(self, whole: i32) -> Self {
        Self(self.0 * whole)
    }

    #[inline]
    pub const fn over(self, whole: i32) -> Self {
        Self(self.0 / whole)
    }

    #[inline]
    pub const fn saturating_add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    #[inline]
    pub const fn saturating_sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    #[inline]
    pub const fn wrapping_add(self, other: Self) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    #[inline]
    pub const fn wrapping_sub(self, other: Self) -> Self {
        Self(self.0.wrapping_sub(other.0))
    }

    #[inline]
    pub const fn is_negative(self) -> bool {
        self.0 < 0
    }

    #[inline]
    pub const fn is_positive(self) -> bool {
        self.0 > 0
    }

    /// Whether it is in `-limit..=limit`, with one comparison.
    #[inline(always)]
    pub const fn is_within(self, limit: Self) -> bool {
        self.0.wrapping_add(limit.0) as u32 <= 2 * limit.0 as u32
    }

    /// `-self` if `flip`, else `self`.
    #[inline]
    pub fn negated_if(self, flip: bool) -> Self {
        if flip { -self } else { self }
    }

    /// `top / bottom`, saturated.
    #[inline]
    pub fn quotient(top: Real, bottom: Real) -> Self {
        Self(roots::quotient(top.to_bits(), bottom.to_bits(), F as i32))
    }

    /// `self / bottom`, saturated.
    #[inline]
    pub fn ratio<const G: u32, const R: u32>(self, bottom: Fx<G>) -> Fx<R> {
        let shift = R as i32 + G as i32 - F as i32;
        Fx(roots::quotient(self.0.into(), bottom.0.into(), shift))
    }
}

impl<L: Lane> Gain<L> {
    /// `1 / self` for a value from 1/64 up, to 1 part in 4,000 near 1: enough for a solver row's
    /// mass, which only sets how fast it converges. One 32-bit division in each lane.
    #[inline(always)]
    pub fn rough_reciprocal(mut self) -> Self {
        for value in self.0.values_mut() {
            let coarse = ((*value as u32 + (1 << 10)) >> 11).max(1 << 7);
            *value = (((1 << 31) / coarse) << 6) as i32;
        }
        self
    }
}

impl Fx<16> {
    /// `1 / self` for a value from 1/50 up, to 0.25% plus 4 × 10⁻⁶: enough for a row with a long lever.
    #[inline]
    pub fn coarse_reciprocal(self) -> Gain {
        let coarse = self.max(fx!(0.02)).0 as u32 >> 2;
        Fx((u32::MAX / coarse * 64) as i32)
    }
}

impl<L: Lane> Fx<14, L> {
    /// `1 / self` for a value from 1 up, at most 0.4% short. It has no division, so lanes do it together.
    #[inline(always)]
    pub fn short_reciprocal(self) -> Unit<L> {
        let one = Fx::<14>::ONE.0;
        let (mut value, mut power) = (self.0.most(L::splat(one)), L::splat(Unit::ONE.0));
        unroll!(bits in [16, 8, 4, 2, 1] => {
            let under = L::splat((one << bits) - 1);
            power = value.if_greater(under, power.halved(bits as u32), power);
            value = value.if_greater(under, value.halved(bits as u32), value);
        });
        // From 1 to 2, the best straight line and one Newton step.
        let (value, slope) = (Self(value), Unit::splat(fx!(0.47058824)));
        let guess = Unit::splat(fx!(1.41176471)) - slope.scaled(value);
        let error = Unit::splat(Unit::ONE) - guess.scaled(value);
        (guess + guess.scaled(error)).scaled(Fx::<30, L>(power))
    }
}

impl<const F: u32> fmt::Debug for Fx<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_real().fmt(f)
    }
}

/// A sum of products of `Fx<A>` and `Fx<B>`, exact in 64 bits.
#[derive(Clone, Copy)]
pub(crate) struct Wide<const A: u32, const B: u32, L: Lane = i32>(pub L::Wide);

impl<const A: u32, const B: u32, L: Lane> Wide<A, B, L> {
    /// Rounds to nearest. The result must fit, by an argument at the call.
    #[inline(always)]
    pub fn round<const F: u32>(self) -> Fx<F, L> {
        const { assert!(F < A + B && A + B - F <= 32) };
        Fx(L::narrow(self.0, A + B - F))
    }

    /// Rounds to nearest and saturates at half of the format's range.
    #[inline(always)]
    pub fn round_guarded<const F: u32>(self, guard: &mut Guard) -> Fx<F, L> {
        self.round_guarded_where(Unit::splat(Unit::ONE), guard)
    }

    /// The same, but lanes where `live` is zero are padding and never trip the guard.
    #[inline(always)]
    pub fn round_guarded_where<const F: u32, const G: u32>(
        self,
        live: Fx<G, L>,
        guard: &mut Guard,
    ) -> Fx<F, L> {
        const { assert!(F + 2 <= A + B && A + B - F <= 32) };
        Fx(L::narrow_within(
            self.0,
            A + B - F,
            live.0,
            &mut guard.clamped,
        ))
    }

    /// Rounds to nearest, and holds the result to `-limit..limit`.
    #[inline(always)]
    pub fn round_to<const F: u32>(self, limit: Fx<F>) -> Fx<F, L> {
        const { assert!(F + 2 <= A + B && A + B <= F + 32) };
        debug_assert!(limit.0.trailing_zeros() >= 32 + F - A - B);
        Fx(L::narrow_to(self.0, A + B - F, limit.0))
    }

    /// The same, where anything beyond half of the range is as good as the range's end.
    #[inline(always)]
    pub fn round_saturating<const F: u32>(self) -> Fx<F, L> {
        self.round_guarded(&mut Guard::default())
    }
}

impl<const A: u32, const B: u32> Wide<A, B> {
    #[inline]
    pub fn is_positive(self) -> bool {
        self.0 > 0
    }

    /// `self / bottom`, saturated.
    #[inline]
    pub fn ratio<const C: u32, const D: u32, const R: u32>(self, bottom: Wide<C, D>) -> Fx<R> {
        let shift = (R + C + D) as i32 - (A + B) as i32;
        Fx(roots::quotient(self.0, bottom.0, shift))
    }
}

impl<const F: u32> Wide<F, F> {
    /// `top` over its square root, which is the larger.
    #[inline]
    pub fn root_below(self, top: Fx<F>) -> Unit {
        let (inverse, shift) = roots::inverse_root(self.0 as u64);
        Fx(((top * Fx::<0>((inverse >> 1) as i32)).0 >> (shift - 1)) as i32)
    }

    /// The square root, or zero for a negative value.
    #[cfg_attr(not(target_os = "none"), inline)]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn root(self) -> Fx<F> {
        Fx(roots::root(self.0.max(0) as u64).min(i32::MAX as u64) as i32)
    }
}

impl<const A: u32, const B: u32> PartialEq for Wide<A, B> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<const A: u32, const B: u32> PartialOrd for Wide<A, B> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<core::cmp::Ordering> {
        self.0.partial_cmp(&other.0)
    }
}

impl<const A: u32, const B: u32, const C: u32, const D: u32, L: Lane> Add<Wide<C, D, L>>
    for Wide<A, B, L>
{
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Wide<C, D, L>) -> Self {
        const { assert!(A + B == C + D) };
        Self(L::wide_plus(self.0, other.0))
    }
}

impl<const A: u32, const B: u32, const C: u32, const D: u32, L: Lane> Sub<Wide<C, D, L>>
    for Wide<A, B, L>
{
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Wide<C, D, L>) -> Self {
        const { assert!(A + B == C + D) };
        Self(L::wide_minus(self.0, other.0))
    }
}

impl<const A: u32, const B: u32, L: Lane> Mul<Fx<B, L>> for Fx<A, L> {
    type Output = Wide<A, B, L>;
    #[inline(always)]
    fn mul(self, other: Fx<B, L>) -> Wide<A, B, L> {
        Wide(self.0.times(other.0))
    }
}

impl<const F: u32, L: Lane> Add for Fx<F, L> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0.plus(other.0))
    }
}

impl<const F: u32, L: Lane> Sub for Fx<F, L> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0.minus(other.0))
    }
}

impl<const F: u32, L: Lane> Neg for Fx<F, L> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::zero() - self
    }
}

impl<const F: u32, L: Lane> AddAssign for Fx<F, L> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<const F: u32, L: Lane> SubAssign for Fx<F, L> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

/// An `Fx` of any format from a decimal literal.
macro_rules! fx {
    ($value:literal) => {
        const { $crate::math::Fx::from_real($crate::real!($value)) }
    };
}
pub(crate) use fx;
