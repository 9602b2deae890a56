//! Numbers of any size, for setting things up: a mass of 0.1 g and a modulus of 2 GPa meet in one formula.

use core::cmp::Ordering;
use core::ops::{Add, Div, Mul, Neg, Sub};

use bytemuck::{Pod, Zeroable};

use super::lane::Lane;
use super::{Fx, Real, V3, Wide, per_axis, roots};

/// `mantissa` × 2^`exponent`. The mantissa has 30 bits, or is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Scaled {
    mantissa: i32,
    exponent: i32,
}

impl Scaled {
    pub const ZERO: Self = Self::new(0, 0);
    pub const ONE: Self = Self::new(1, 0);
    /// Far beyond anything real. It is what a division by zero gives.
    pub const HUGE: Self = Self::new(1, 500);

    #[inline(never)]
    pub const fn new(value: i64, exponent: i32) -> Self {
        let size = value.unsigned_abs();
        let excess = 34 - size.leading_zeros() as i32;
        let top = if excess > 0 {
            size >> excess
        } else {
            size << -excess
        };
        Self {
            mantissa: top as i32 * value.signum() as i32,
            exponent: if value == 0 { 0 } else { exponent + excess },
        }
    }

    pub const fn whole(value: i64) -> Self {
        Self::new(value, 0)
    }

    pub const fn of_real(value: Real) -> Self {
        Self::new(value.to_bits(), -32)
    }

    pub const fn is_positive(self) -> bool {
        self.mantissa > 0
    }

    pub const fn abs(self) -> Self {
        Self {
            mantissa: self.mantissa.abs(),
            ..self
        }
    }

    pub fn square(self) -> Self {
        self * self
    }

    /// Zero for a negative value.
    pub fn root(self) -> Self {
        let bits = 30 + (self.exponent & 1);
        let root = roots::root((self.mantissa.max(0) as u64) << bits);
        Self::new(root as i64, (self.exponent - bits) / 2)
    }

    /// The least whole `n` for which its size is under 2^`n`.
    pub const fn bits(self) -> i32 {
        self.exponent + 30
    }

    /// The nearest number of another format, saturated at half of its range.
    pub fn narrow<const F: u32>(self) -> Fx<F> {
        Fx(narrowed(self.mantissa.into(), self.exponent + F as i32))
    }

    /// Saturates.
    pub fn to_real(self) -> Real {
        Real::from_bits(shifted(self.mantissa.into(), self.exponent + 32))
    }

    /// The product with a vector, saturated at half of its format's range.
    pub fn times<const F: u32, const G: u32>(self, vector: V3<F>) -> V3<G> {
        let bits = self.exponent + G as i32 - F as i32;
        V3(per_axis!(i => Fx(narrowed(vector[i].0.times(self.mantissa), bits))))
    }
}

/// `value` × 2^`bits`, to nearest, and saturated. `value` is within ±2⁶².
#[inline]
fn shifted(value: i64, bits: i32) -> i64 {
    match bits {
        ..-62 => 0,
        -62..0 => ((value >> (-bits - 1)) + 1) >> 1,
        _ => value.saturating_mul(1 << bits.min(62)).max(-i64::MAX),
    }
}

#[inline(never)]
fn narrowed(value: i64, bits: i32) -> i32 {
    shifted(value, bits).clamp(-1 << 30, 1 << 30) as i32
}

impl<const F: u32> From<Fx<F>> for Scaled {
    fn from(value: Fx<F>) -> Self {
        Self::new(value.0.into(), -(F as i32))
    }
}

impl<const A: u32, const B: u32> From<Wide<A, B>> for Scaled {
    fn from(value: Wide<A, B>) -> Self {
        Self::new(value.0, -((A + B) as i32))
    }
}

impl From<Real> for Scaled {
    fn from(value: Real) -> Self {
        Self::of_real(value)
    }
}

impl From<i32> for Scaled {
    fn from(value: i32) -> Self {
        Self::whole(value.into())
    }
}

impl<T: Into<Self>> Mul<T> for Scaled {
    type Output = Self;
    #[allow(clippy::suspicious_arithmetic_impl, reason = "exponents add")]
    fn mul(self, other: T) -> Self {
        let other = other.into();
        Self::new(
            self.mantissa.times(other.mantissa),
            self.exponent + other.exponent,
        )
    }
}

impl<T: Into<Self>> Div<T> for Scaled {
    type Output = Self;
    fn div(self, other: T) -> Self {
        let other = other.into();
        if other.mantissa == 0 {
            return Self::HUGE * self.mantissa.signum();
        }
        let quotient = roots::quotient(self.mantissa.into(), other.mantissa.into(), 29);
        Self::new(quotient.into(), self.exponent - other.exponent - 29)
    }
}

impl<T: Into<Self>> Add<T> for Scaled {
    type Output = Self;
    fn add(self, other: T) -> Self {
        sum(self, other.into())
    }
}

impl<T: Into<Self>> Sub<T> for Scaled {
    type Output = Self;
    fn sub(self, other: T) -> Self {
        sum(self, -other.into())
    }
}

#[inline(never)]
fn sum(a: Scaled, b: Scaled) -> Scaled {
    if a.mantissa == 0 || b.mantissa == 0 {
        return if a.mantissa == 0 { b } else { a };
    }
    let exponent = a.exponent.max(b.exponent) - 30;
    let aligned = |part: Scaled| shifted(part.mantissa.into(), part.exponent - exponent);
    Scaled::new(aligned(a) + aligned(b), exponent)
}

impl Neg for Scaled {
    type Output = Self;
    fn neg(self) -> Self {
        Self {
            mantissa: -self.mantissa,
            ..self
        }
    }
}

impl Ord for Scaled {
    fn cmp(&self, other: &Self) -> Ordering {
        (*self - *other).mantissa.cmp(&0)
    }
}

impl PartialOrd for Scaled {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl core::iter::Sum for Scaled {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::ZERO, sum)
    }
}

/// A [`Scaled`] from a decimal literal.
macro_rules! scaled {
    ($value:literal) => {
        const { $crate::math::Scaled::of_real($crate::real!($value)) }
    };
}
pub(crate) use scaled;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    fn float(value: Scaled) -> f64 {
        libm::ldexp(value.mantissa.into(), value.exponent)
    }

    #[test]
    fn arithmetic_keeps_eight_digits_at_any_size() {
        let mut rng = Rng::new(6);
        for _ in 0..20_000 {
            let [a, b] = [0; 2].map(|_| {
                let value = i64::from(rng.below(u32::MAX)) - (1 << 31);
                Scaled::new(value | 1, rng.below(160) as i32 - 110)
            });
            let (x, y) = (float(a), float(b));
            for (got, want, size) in [
                (a * b, x * y, x * y),
                (a / b, x / y, x / y),
                (a + b, x + y, x.abs() + y.abs()),
                (a.abs().root(), x.abs().sqrt(), x.abs().sqrt()),
            ] {
                assert!((float(got) - want).abs() <= 1e-8 * size.abs(), "{x} {y}");
            }
            assert_eq!(a < b, x < y);
        }
    }

    #[test]
    fn what_does_not_fit_saturates() {
        assert_eq!(Scaled::HUGE.to_real(), Real::MAX);
        assert_eq!((-Scaled::HUGE).narrow::<20>(), Fx(-1 << 30));
        assert_eq!((Scaled::ONE / Scaled::HUGE).narrow::<30>(), Fx(0));
        assert_eq!(Scaled::ONE / 0, Scaled::HUGE);
    }
}
