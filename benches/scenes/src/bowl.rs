//! The ground of `avalanche`: a rippled bowl on 1 m cells, centred on the origin.

use crate::METRE;

/// Samples along each side.
pub const SIDE: usize = 65;

/// The height of sample 0 in millimetres, under the deepest ripple. Samples count millimetres up.
pub const LOWEST: i32 = -METRE;

/// The height in millimetres at `x`, `z` millimetres.
pub fn height(x: i32, z: i32) -> i32 {
    let [x, z] = [x, z].map(|along| f64::from(along) / f64::from(METRE));
    let metres = 0.008 * (x * x + z * z) + 0.5 * libm::sin(0.5 * x) * libm::cos(0.5 * z);
    libm::round(metres * f64::from(METRE)) as i32
}

/// The sample at a column (along +x) and a row (along +z).
pub fn sample(column: usize, row: usize) -> u16 {
    let along = |index: usize| (index as i32 - SIDE as i32 / 2) * METRE;
    (height(along(column), along(row)) - LOWEST) as u16
}
