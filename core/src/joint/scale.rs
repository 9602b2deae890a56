//! The two kinds of number that joints need beyond a step's usual ones. Masses that are 10¹³ apart can
//! meet in one system of equations.

use core::ops::{Add, AddAssign, Mul, Neg, Sub};

use bytemuck::{Pod, Zeroable};

use crate::Real;
use crate::math::{Fx, Unit, Wide};

/// 64 bits, 30 of them fraction. It is only ever multiplied by 32-bit numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Long(pub i64);

impl Long {
    pub const ZERO: Self = Self(0);
    /// Where values saturate: 64 of them can be summed.
    pub const MAX: Self = Self((1 << 57) - 1);

    pub const fn from_real(value: Real) -> Self {
        Self(value.to_bits() >> 2)
    }

    /// It must be within ±2³¹.
    pub const fn to_real(self) -> Real {
        Real::from_bits(self.0 << 2)
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(self.0.abs())
    }

    #[inline(always)]
    pub fn within(self, limit: Self) -> Self {
        self.min(limit).max(-limit)
    }

    /// The product, to nearest. It must fit.
    #[inline(always)]
    pub fn scaled<const F: u32>(self, factor: Fx<F>) -> Self {
        let (high, low) = (self.0 >> F, self.0 as i32 & ((1 << F) - 1));
        let factor = i64::from(factor.0);
        Self(high * factor + ((i64::from(low) * factor + (1 << (F - 1))) >> F))
    }

    /// The value times 2^`bits`, rounded down. It saturates if it grows.
    #[inline(always)]
    pub fn shifted(self, bits: i32) -> Self {
        if bits <= 0 {
            Self(self.0 >> (-bits).min(63))
        } else if self.0.unsigned_abs() <= Self::MAX.0 as u64 >> bits.min(63) {
            Self(self.0 << bits.min(63))
        } else {
            Self(Self::MAX.0 * self.0.signum())
        }
    }

    /// The nearest narrow number, saturated at half of its range.
    #[inline]
    pub fn narrow<const F: u32>(self) -> Fx<F> {
        Wide::<15, 15>(self.0).round_saturating()
    }
}

impl<const F: u32> From<Fx<F>> for Long {
    #[inline(always)]
    fn from(value: Fx<F>) -> Self {
        Self(i64::from(value.0) << (30 - F))
    }
}

impl Add for Long {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl AddAssign for Long {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl Sub for Long {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Long {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

/// `mantissa` × 2^`exponent`. The mantissa's size is from ½ to 1, or both are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Scale {
    pub mantissa: Unit,
    pub exponent: i32,
}

impl Scale {
    pub const ZERO: Self = bytemuck::zeroed();
    pub const ONE: Self = Self::power_of_two(0);

    pub const fn power_of_two(exponent: i32) -> Self {
        Self {
            mantissa: Unit::ONE.half(),
            exponent: exponent + 1,
        }
    }

    /// `bits` / 2^`fraction`, cut toward zero. Anything under 2⁻²⁵⁶ is zero, so that what decays ends.
    #[inline]
    pub fn new(bits: i64, fraction: i32) -> Self {
        let zeros = bits.unsigned_abs().leading_zeros();
        let exponent = 64 - zeros as i32 - fraction;
        if bits == 0 || exponent < -256 {
            return Self::ZERO;
        }
        let size = Fx(((bits.unsigned_abs() << zeros) >> 34) as i32);
        Self {
            mantissa: size.negated_if(bits < 0),
            exponent,
        }
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        self.mantissa == Fx::ZERO
    }

    #[inline]
    pub fn is_positive(self) -> bool {
        self.mantissa.is_positive()
    }

    #[inline]
    pub fn exceeds(self, other: Self) -> bool {
        (self - other).is_positive()
    }

    /// The value times 2^`bits`.
    #[inline]
    pub fn shifted(self, bits: i32) -> Self {
        Self {
            exponent: if self.is_zero() {
                0
            } else {
                self.exponent + bits
            },
            ..self
        }
    }

    /// `self / bottom`, or zero if that is zero.
    pub fn over(self, bottom: Self) -> Self {
        if bottom.is_zero() {
            return Self::ZERO;
        }
        let ratio: Fx<29> = self.mantissa.ratio(bottom.mantissa);
        Self::new(ratio.0.into(), 29 + bottom.exponent - self.exponent)
    }

    /// Zero for a negative value.
    pub fn root(self) -> Self {
        let odd = self.exponent & 1;
        let root = Wide::<30, 30>(i64::from(self.mantissa.0) << (30 + odd)).root();
        Self::new(root.0.into(), 30 - (self.exponent >> 1))
    }

    /// One over the root of `bits` / 2^`fraction`, for a positive number and an even `fraction`.
    #[inline]
    pub fn inverse_root(bits: i64, fraction: i32) -> Self {
        let (mantissa, shift) = crate::math::inverse_root(bits as u64);
        Self::new(mantissa.into(), 30 + shift as i32 - fraction / 2)
    }

    /// The product, saturated.
    #[inline(always)]
    pub fn of(self, value: Long) -> Long {
        value.scaled(self.mantissa).shifted(self.exponent)
    }

    /// Saturates.
    #[inline]
    pub fn to_long(self) -> Long {
        Long(self.mantissa.0.into()).shifted(self.exponent)
    }

    /// Saturates at ±1.
    #[inline]
    pub fn to_unit(self) -> Unit {
        Fx(self.to_long().within(Long(Unit::ONE.0.into())).0 as i32)
    }

    /// Saturates.
    pub fn to_real(self) -> Real {
        let bits = i64::from(self.mantissa.0);
        Real::from_bits(match self.exponent + 2 {
            shift @ ..0 => bits / (1 << (-shift).min(62)),
            shift @ ..=33 => bits << shift,
            _ => i64::MAX * bits.signum(),
        })
    }
}

impl From<Real> for Scale {
    #[inline]
    fn from(value: Real) -> Self {
        Self::new(value.to_bits(), 32)
    }
}

impl From<Long> for Scale {
    #[inline]
    fn from(value: Long) -> Self {
        Self::new(value.0, 30)
    }
}

impl<const F: u32> From<Fx<F>> for Scale {
    #[inline]
    fn from(value: Fx<F>) -> Self {
        Self::new(value.0.into(), F as i32)
    }
}

impl<const A: u32, const B: u32> From<Wide<A, B>> for Scale {
    #[inline]
    fn from(value: Wide<A, B>) -> Self {
        Self::new(value.0, (A + B) as i32)
    }
}

impl Mul for Scale {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        let product = self.mantissa * other.mantissa;
        Self::new(product.0, 60 - self.exponent - other.exponent)
    }
}

impl Add for Scale {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return if self.is_zero() { other } else { self };
        }
        let top = self.exponent.max(other.exponent);
        let aligned =
            |part: Self| (i64::from(part.mantissa.0) << 30) >> (top - part.exponent).min(63);
        Self::new(aligned(self) + aligned(other), 60 - top)
    }
}

impl Neg for Scale {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self {
            mantissa: -self.mantissa,
            ..self
        }
    }
}

impl Sub for Scale {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_is_rounded_to_nearest() {
        let quarter = Unit::ONE.over(4);
        let quarters = [5, 6, 7, -5, -7].map(|bits| Long(bits).scaled(quarter).0);
        assert_eq!(quarters, [1, 2, 2, -1, -2]);
    }

    #[test]
    fn what_is_too_large_saturates_with_its_sign() {
        assert_eq!(Long(1).shifted(56), Long(1 << 56));
        assert_eq!(Long(1).shifted(57), Long((1 << 57) - 1));
        assert_eq!(Long(-3).shifted(200), -Long::MAX);
        let huge = Scale::power_of_two(40);
        assert_eq!([huge, -huge].map(Scale::to_real), [Real::MAX, -Real::MAX]);
    }

    #[test]
    fn adding_zero_keeps_the_smallest_of_values() {
        let tiny = Scale::power_of_two(-200);
        assert_eq!([tiny + Scale::ZERO, Scale::ZERO + tiny], [tiny; 2]);
    }
}
