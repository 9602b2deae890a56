//! Small functions of floats.

use glam::Mat3A;

/// Rises smoothly from 0 at `from` to 1 at `to`.
#[inline]
pub(crate) fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) * (1.0 / (to - from))).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The low 22 bits of the nearest whole number, for magnitudes under 2^22.
///
/// Adding 1.5 x 2^23 leaves them at the bottom of the mantissa. Unlike `as`, this vectorizes.
#[inline]
pub(crate) fn round_low_bits(value: f32) -> u32 {
    (value + 12_582_912.0).to_bits() & 0x3f_ffff
}

/// What a matrix does to normals: its inverse transpose, up to a positive scale.
pub(crate) fn normal_matrix(matrix: Mat3A) -> Mat3A {
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
    Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y))
}
