//! The public scalar and its arithmetic.
//!
//! On a microcontroller 128-bit arithmetic takes hundreds of bytes at each use, so it is not inlined there.

/// The scalar of the public API: 32 integer and 32 fraction bits, in SI units.
///
/// It is a type of the [`fixed`] crate, which has [all its methods](fixed::FixedI64). The compiler calls it
/// `FixedI64<UInt<…>>`.
///
/// | for | write |
/// | --- | --- |
/// | a constant | `real!(0.5)` |
/// | one from a counter, or from any other number | `Real::from_num(n)` |
/// | a float, to draw with | `x.to_num::<f32>()` |
/// | the floats of a [`Vec3`](crate::Vec3) | `v.to_array().map(Real::to_num::<f32>)` |
/// | its size, and how far it is from another | `x.abs()`, `x.dist(y)` |
/// | a product and a quotient that round to nearest, and never wrap or panic | [`mul`], [`div`] |
///
/// ```
/// use truestep::{Real, real, vec3};
///
/// let seconds = Real::from_num(90_u32) / 60;
/// assert_eq!((seconds.to_num::<f32>(), seconds.dist(real!(2))), (1.5, real!(0.5)));
/// assert_eq!(vec3!(1, -2, 0.25).to_array().map(Real::to_num::<f32>), [1.0, -2.0, 0.25]);
/// ```
pub type Real = fixed::types::I32F32;

/// A [`Real`] from a decimal literal, converted at compile time.
///
/// ```
/// const GRAVITY: truestep::Real = truestep::real!(-9.81);
/// assert_eq!(GRAVITY.to_string(), "-9.81");
/// ```
#[macro_export]
macro_rules! real {
    ($value:literal) => {
        const { $crate::Real::lit(stringify!($value)) }
    };
}

/// Drops `bits` fraction bits, to nearest, and saturates.
#[cfg_attr(target_os = "none", inline(never))]
pub(super) const fn rounded(value: i128, bits: u32) -> Real {
    let value = value.saturating_add(1 << (bits - 1)) >> bits;
    if value > i64::MAX as i128 {
        Real::MAX
    } else if value < i64::MIN as i128 {
        Real::MIN
    } else {
        Real::from_bits(value as i64)
    }
}

/// The exact product, with 64 fraction bits.
#[cfg_attr(target_os = "none", inline(never))]
pub(super) const fn product(a: Real, b: Real) -> i128 {
    a.to_bits() as i128 * b.to_bits() as i128
}

/// `a × b`, rounded to nearest. Saturates.
#[must_use]
#[cfg_attr(target_os = "none", inline(never))]
pub const fn mul(a: Real, b: Real) -> Real {
    rounded(product(a, b), 32)
}

/// `a × b / c` with one rounding. `None` if `c` is zero or the result does not fit.
#[cfg_attr(target_os = "none", inline(never))]
pub(crate) fn mul_div(a: Real, b: Real, c: Real) -> Option<Real> {
    let (top, bottom) = (product(a, b), u128::from(c.to_bits().unsigned_abs()));
    let size = (top.unsigned_abs() + bottom / 2).checked_div(bottom)? as i128;
    let signed = if (top < 0) == (c < 0) { size } else { -size };
    signed.try_into().ok().map(Real::from_bits)
}

/// `a / b`, rounded to nearest. `None` if `b` is zero or the result does not fit.
#[must_use]
pub fn div(a: Real, b: Real) -> Option<Real> {
    mul_div(a, Real::ONE, b)
}

/// `1 / x`, rounded to nearest. `None` if `x` is zero or the result does not fit.
#[must_use]
pub fn recip(x: Real) -> Option<Real> {
    div(Real::ONE, x)
}

/// The square root of a value with 64 fraction bits, rounded to nearest. Saturates.
#[cfg_attr(target_os = "none", inline(never))]
pub(super) fn root_of_square(square: u128) -> Real {
    let floor = square.isqrt();
    let nearest = floor + u128::from(square - floor * floor > floor);
    nearest.try_into().map_or(Real::MAX, Real::from_bits)
}

/// `√x`, rounded to nearest. `None` if `x` is negative.
///
/// ```
/// use truestep::{math::sqrt, real};
/// assert_eq!(sqrt(real!(6.25)), Some(real!(2.5)));
/// assert_eq!(sqrt(real!(-1)), None);
/// ```
#[must_use]
pub fn sqrt(x: Real) -> Option<Real> {
    Some(root_of_square(u128::try_from(x.to_bits()).ok()? << 32))
}

/// `1 / √x`, rounded to nearest. `None` unless `x` is positive.
#[must_use]
pub fn inv_sqrt(x: Real) -> Option<Real> {
    let doubled = (1_u128 << 98).checked_div(x.to_bits().try_into().ok()?)?;
    Some(rounded(doubled.isqrt() as i128, 1))
}
