//! Narrow directions with lengths of any size.

use crate::math::{Axes, Direction, Fx, Unit, V3, per_axis};
use crate::{Real, Vec3};

#[inline]
fn product(length: Real, factor: Unit) -> i128 {
    i128::from(length.to_bits()) * i128::from(factor.0)
}

/// Lengths in a query are far below the end of the range, so the result fits.
#[inline]
fn rounded(sum: i128) -> Real {
    Real::from_bits(((sum + (1 << 29)) >> 30) as i64)
}

#[inline]
pub(crate) fn scaled(length: Real, factor: Unit) -> Real {
    rounded(product(length, factor))
}

/// `length / factor`, saturated. `factor` is not zero.
#[inline]
pub(crate) fn over(length: Real, factor: Unit) -> Real {
    let (top, bottom) = (length.to_bits(), i64::from(factor.0));
    // Two 64-bit divisions, which most targets have, in place of one of 128 bits.
    let (whole, rest) = (top / bottom, top % bottom);
    let fraction = (rest << 30) / bottom;
    Real::from_bits(whole.saturating_mul(1 << 30).saturating_add(fraction))
}

/// The component of `vector` along `direction`.
#[inline]
pub(crate) fn along(vector: Vec3, direction: Direction) -> Real {
    let [x, y, z] = direction.0;
    rounded(product(vector.x, x) + product(vector.y, y) + product(vector.z, z))
}

/// The vector of a direction and a length.
#[inline]
pub(crate) fn reach(direction: Direction, length: Real) -> Vec3 {
    Vec3::from(per_axis!(i => scaled(length, direction[i])))
}

#[inline]
pub(crate) fn outer_of(axes: &Axes, inner: Vec3) -> Vec3 {
    axes.transposed().inner_of_far(inner)
}

/// How far a box with these axes and half-extents `half` reaches along each outer axis.
#[inline]
pub(crate) fn extent(axes: &Axes, half: Vec3) -> Vec3 {
    outer_of(&Axes(per_axis!(i => axes.0[i].abs())), half)
}

/// The direction of three whole numbers of any size. `None` if all are zero.
fn direction_of_parts(parts: [i128; 3]) -> Option<Direction> {
    let bits = parts.iter().fold(0, |all, part| all | part.unsigned_abs());
    let excess = 98_u32.saturating_sub(bits.leading_zeros());
    let rough = V3::<0>(parts.map(|part| Fx((part >> excess) as i32))).direction()?;
    // One Newton step leaves only the rounding, so a ray along an axis measures exactly.
    let shortfall: Fx<31> = Fx((Unit::ONE.widen::<30>() - rough.square()).round::<30>().0);
    Some(rough + rough.scaled(shortfall))
}

/// `None` for the zero vector.
pub(crate) fn direction_of(vector: Vec3) -> Option<Direction> {
    direction_of_parts(vector.to_array().map(|part| part.to_bits().into()))
}

/// The normal of the side from which the corners run anticlockwise. `None` if there is no area.
pub(crate) fn normal_of([a, b, c]: &[Vec3; 3]) -> Option<Direction> {
    let [u, v] = [*b - *a, *c - *a].map(|edge| edge.to_array().map(|x| i128::from(x.to_bits())));
    direction_of_parts(per_axis!(i => {
        let (j, k) = ((i + 1) % 3, (i + 2) % 3);
        u[j] * v[k] - u[k] * v[j]
    }))
}
