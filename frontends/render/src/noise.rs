//! Numbers that look random, and are the same in every frame.

/// From -1 to 1, and unrelated between neighbours.
#[inline]
pub(crate) fn noise(column: i64, row: i64) -> f32 {
    scramble(column, row) as f32 / i32::MAX as f32
}

#[inline]
pub(crate) fn scramble(column: i64, row: i64) -> i32 {
    const GOLDEN_RATIO: u32 = 0x9e37_79b9;
    let key = (column as u32 ^ (row as u32).rotate_left(16)).wrapping_mul(GOLDEN_RATIO);
    (key ^ (key >> 15)).wrapping_mul(GOLDEN_RATIO) as i32
}

/// A point of the cube from -1 to 1.
#[inline]
pub(crate) fn scatter(index: i64, seed: i64) -> glam::Vec3 {
    [0, 1, 2]
        .map(|axis| noise(scramble(3 * index + axis, seed).into(), 1))
        .into()
}
