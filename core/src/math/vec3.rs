//! The public vector.

use core::fmt;
use core::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

use super::real::{Real, div, mul, product, root_of_square, rounded};

/// A position, velocity, spin or force. Its arithmetic rounds to nearest and saturates.
///
/// ```
/// use truestep::{Real, Vec3, real, vec3};
///
/// const GRAVITY: Vec3 = vec3!(0, -9.75, 0);
/// assert_eq!(Vec3::NEG_Y * real!(9.75), GRAVITY);
/// assert_eq!(real!(2) * GRAVITY, vec3!(0, -19.5, 0));
/// assert_eq!(Vec3::splat(real!(3)) / real!(4), vec3!(0.75, 0.75, 0.75));
/// assert_eq!(GRAVITY / Real::ZERO, Vec3::new(Real::ZERO, Real::MIN, Real::ZERO));
/// assert_eq!(format!("{GRAVITY} {:.1}", Vec3::NEG_X), "[0, -9.75, 0] [-1.0, 0.0, 0.0]");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Vec3 {
    /// Along the x axis.
    pub x: Real,
    /// Along the y axis, which is up.
    pub y: Real,
    /// Along the z axis.
    pub z: Real,
}

/// A [`Vec3`] from three decimal literals, converted at compile time. For variables and named constants,
/// use [`Vec3::new`].
///
/// ```
/// use truestep::{real, vec3};
/// assert_eq!(vec3!(3, -4, 0).length(), real!(5));
/// ```
#[macro_export]
macro_rules! vec3 {
    ($x:literal, $y:literal, $z:literal $(,)?) => {
        $crate::Vec3::new($crate::real!($x), $crate::real!($y), $crate::real!($z))
    };
}

/// A sum of products with one rounding.
pub(super) fn sum_of_products<const N: usize>(terms: [(Real, Real); N]) -> Real {
    // Two bits of headroom, so that four full-range products can cancel.
    let sum = terms.iter().map(|&(a, b)| product(a, b) >> 2).sum();
    rounded(sum, 30)
}

/// Scales up to four components to length 1, however small or large they are.
pub(super) fn to_unit_length<const N: usize>(parts: [Real; N]) -> Option<[Real; N]> {
    let largest = parts
        .iter()
        .map(|part| part.to_bits().unsigned_abs())
        .max()?;
    let spare_bits = largest.checked_ilog2().map(|log| 63 - log)?;
    let scaled =
        parts.map(|part| Real::from_bits(((i128::from(part.to_bits()) << spare_bits) >> 3) as i64));
    let length = length_of(scaled);
    Some(scaled.map(|part| div(part, length).unwrap_or_default()))
}

fn length_of<const N: usize>(parts: [Real; N]) -> Real {
    root_of_square(parts.iter().map(|&part| product(part, part) as u128).sum())
}

impl Vec3 {
    /// All zeros.
    pub const ZERO: Self = vec3!(0, 0, 0);
    /// The unit vector along x.
    pub const X: Self = vec3!(1, 0, 0);
    /// The unit vector along y.
    pub const Y: Self = vec3!(0, 1, 0);
    /// The unit vector along z.
    pub const Z: Self = vec3!(0, 0, 1);
    /// The unit vector against x. A constant cannot use `-`.
    pub const NEG_X: Self = vec3!(-1, 0, 0);
    /// The unit vector against y.
    pub const NEG_Y: Self = vec3!(0, -1, 0);
    /// The unit vector against z.
    pub const NEG_Z: Self = vec3!(0, 0, -1);

    /// A vector from its components.
    #[must_use]
    pub const fn new(x: Real, y: Real, z: Real) -> Self {
        Self { x, y, z }
    }

    /// A vector with one value for all three.
    #[must_use]
    pub const fn splat(value: Real) -> Self {
        Self::new(value, value, value)
    }

    /// The components as `[x, y, z]`.
    #[must_use]
    pub const fn to_array(self) -> [Real; 3] {
        [self.x, self.y, self.z]
    }

    /// The scalar product.
    #[must_use]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn dot(self, other: Self) -> Real {
        sum_of_products([(self.x, other.x), (self.y, other.y), (self.z, other.z)])
    }

    /// The right-handed vector product.
    #[must_use]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn cross(self, other: Self) -> Self {
        let minor = |a, b, c, d| rounded(product(a, b).saturating_sub(product(c, d)), 32);
        Self::new(
            minor(self.y, other.z, self.z, other.y),
            minor(self.z, other.x, self.x, other.z),
            minor(self.x, other.y, self.y, other.x),
        )
    }

    /// The length, rounded to nearest.
    #[must_use]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn length(self) -> Real {
        length_of(self.to_array())
    }

    /// The same direction with length 1, or `None` for the zero vector.
    #[must_use]
    pub fn normalized(self) -> Option<Self> {
        to_unit_length(self.to_array()).map(Self::from)
    }

    /// From one place in the world to another, which is far from overflow.
    #[inline(always)]
    pub(crate) fn to(self, other: Self) -> Self {
        Self::new(other.x - self.x, other.y - self.y, other.z - self.z)
    }

    #[inline]
    pub(crate) fn least(self, other: Self) -> Self {
        Self::new(
            self.x.min(other.x),
            self.y.min(other.y),
            self.z.min(other.z),
        )
    }

    #[inline]
    pub(crate) fn most(self, other: Self) -> Self {
        Self::new(
            self.x.max(other.x),
            self.y.max(other.y),
            self.z.max(other.z),
        )
    }

    /// The size of the largest component.
    #[inline]
    pub(crate) fn largest(self) -> Real {
        let size = self.map(Real::saturating_abs);
        size.x.max(size.y).max(size.z)
    }

    #[inline]
    pub(crate) fn map(self, change: impl Fn(Real) -> Real) -> Self {
        Self::new(change(self.x), change(self.y), change(self.z))
    }

    #[inline]
    fn zip(self, other: Self, join: impl Fn(Real, Real) -> Real) -> Self {
        Self::new(
            join(self.x, other.x),
            join(self.y, other.y),
            join(self.z, other.z),
        )
    }
}

impl From<[Real; 3]> for Vec3 {
    fn from([x, y, z]: [Real; 3]) -> Self {
        Self::new(x, y, z)
    }
}

impl From<Vec3> for [Real; 3] {
    fn from(vector: Vec3) -> Self {
        vector.to_array()
    }
}

/// `[x, y, z]`. A width or a precision applies to each.
impl fmt::Display for Vec3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (before, part) in ["[", ", ", ", "].into_iter().zip(self.to_array()) {
            f.write_str(before)?;
            part.fmt(f)?;
        }
        f.write_str("]")
    }
}

impl Add for Vec3 {
    type Output = Self;
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    fn add(self, other: Self) -> Self {
        self.zip(other, Real::saturating_add)
    }
}

impl Sub for Vec3 {
    type Output = Self;
    #[cfg_attr(not(target_os = "none"), inline)]
    #[cfg_attr(target_os = "none", inline(never))]
    fn sub(self, other: Self) -> Self {
        self.zip(other, Real::saturating_sub)
    }
}

impl AddAssign for Vec3 {
    #[inline]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec3 {
    #[inline]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Neg for Vec3 {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        self.map(Real::saturating_neg)
    }
}

// With a second type of factor, such as `i32`, that of `vector * values.sum()` could not be inferred.
impl Mul<Real> for Vec3 {
    type Output = Self;
    #[cfg_attr(target_os = "none", inline(never))]
    fn mul(self, factor: Real) -> Self {
        self.map(|part| mul(part, factor))
    }
}

impl Mul<Vec3> for Real {
    type Output = Vec3;
    #[inline]
    fn mul(self, vector: Vec3) -> Vec3 {
        vector * self
    }
}

/// It never panics. Over zero, a component saturates by its sign, and a zero stays.
impl Div<Real> for Vec3 {
    type Output = Self;
    fn div(self, divisor: Real) -> Self {
        self.map(|part| match div(part, divisor) {
            Some(quotient) => quotient,
            None if part == 0 => Real::ZERO,
            None if (part < 0) == (divisor < 0) => Real::MAX,
            None => Real::MIN,
        })
    }
}
