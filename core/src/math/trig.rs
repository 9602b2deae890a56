//! Sine, cosine and arctangent: the nearest table entry, corrected by a short series.

use super::real::{Real, div, mul, rounded};
use super::tables::{ARCTANGENT, SINE};
use crate::real;

/// π.
pub const PI: Real = real!(3.14159265358979323846);
const QUARTER_TURN: Real = real!(1.57079632679489661923);

/// 1 / 2π and π / 180, with 64 fraction bits.
const TURNS_PER_RADIAN: i128 = 2_935_890_503_282_001_226;
const RADIANS_PER_DEGREE: i128 = 321_956_420_358_983_237;

/// Degrees to radians, within 2 × 10⁻¹⁰.
#[must_use]
pub const fn radians(degrees: Real) -> Real {
    rounded(degrees.to_bits() as i128 * RADIANS_PER_DEGREE, 64)
}

/// The sine of `node` 256ths of a turn.
fn sine_at(node: u8) -> Real {
    let in_half = usize::from(node % 128);
    let size = Real::from_bits(i64::from(SINE[in_half.min(128 - in_half)]) << 1);
    if node < 128 { size } else { -size }
}

/// The sine and cosine of an angle in radians, within 2 × 10⁻⁹ for any angle.
#[must_use]
pub fn sin_cos(angle: Real) -> (Real, Real) {
    // Whole turns fall off the top of the 64 bits.
    let turn = ((i128::from(angle.to_bits()) * TURNS_PER_RADIAN) >> 32) as u64;
    let node = (turn.wrapping_add(1 << 55) >> 56) as u8;
    let past_node = turn.wrapping_sub(u64::from(node) << 56) as i64;
    let d = rounded(i128::from(past_node) * i128::from(PI.to_bits()), 63);
    let square = mul(d, d);
    let sin_d = d - mul(mul(square, d), real!(0.1666666667));
    let cos_d = Real::ONE - mul(square, real!(0.5) - mul(square, real!(0.0416666667)));
    let (sin, cos) = (sine_at(node), sine_at(node.wrapping_add(64)));
    (
        mul(sin, cos_d) + mul(cos, sin_d),
        mul(cos, cos_d) - mul(sin, sin_d),
    )
}

/// The sine of an angle in radians. See [`sin_cos`].
#[must_use]
pub fn sin(angle: Real) -> Real {
    sin_cos(angle).0
}

/// The cosine of an angle in radians. See [`sin_cos`].
#[must_use]
pub fn cos(angle: Real) -> Real {
    sin_cos(angle).1
}

/// The arctangent of a slope from 0 to 1.
fn arctangent(slope: Real) -> Real {
    let node = (slope.to_bits() + (1 << 25)) >> 26;
    let node_slope = Real::from_bits(node << 26);
    // The tangent of the angle between the two slopes.
    let d = div(slope - node_slope, Real::ONE + mul(slope, node_slope)).unwrap_or_default();
    let at_node = Real::from_bits(ARCTANGENT[node as usize].into());
    at_node + d - mul(mul(mul(d, d), d), real!(0.3333333333))
}

/// The angle from the +x axis to the point `(x, y)`, from −π to π, within 10⁻⁹. Zero at the origin.
#[must_use]
pub fn atan2(y: Real, x: Real) -> Real {
    let (rise, run) = (y.saturating_abs(), x.saturating_abs());
    let in_octant = arctangent(div(rise.min(run), rise.max(run)).unwrap_or_default());
    let in_quadrant = if rise > run {
        QUARTER_TURN - in_octant
    } else {
        in_octant
    };
    let in_half = if x < 0 { PI - in_quadrant } else { in_quadrant };
    if y < 0 { -in_half } else { in_half }
}
