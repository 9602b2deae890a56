//! The integer geometry of the LCD rasterizer.

use glam::{Affine3A, Vec3, Vec3A};

/// Fraction bits of a position about the eye, and of a model's own corners and of a matrix.
pub(super) const METRE_BITS: u32 = 12;
pub(super) const FINE_BITS: u32 = 16;

/// No position is farther than this along an axis, so that differences and sums of a few fit.
const FARTHEST: i32 = 1 << 27;

pub(super) type Triple = [i32; 3];

/// With so many fraction bits, saturated. It reads the float's own bits: with no FPU, `as` takes five times as long.
#[inline]
pub(super) fn fixed(value: f32, bits: u32) -> i32 {
    let raw = value.to_bits();
    let shift = (157 - bits as i32 - (raw >> 23 & 0xff) as i32).clamp(0, 31);
    let size = ((raw << 8 | 1 << 31) >> 1 >> shift) as i32;
    if (raw as i32) < 0 { -size } else { size }
}

#[inline]
pub(super) fn triple(vector: Vec3, bits: u32) -> Triple {
    [
        fixed(vector.x, bits),
        fixed(vector.y, bits),
        fixed(vector.z, bits),
    ]
}

/// A turn, a stretch and a shift.
#[derive(Clone, Copy)]
pub(super) struct Placing {
    rows: [Triple; 3],
    shift: Triple,
}

impl Placing {
    /// From rows of length 1.
    pub fn turning(rows: [Vec3; 3]) -> Self {
        Self {
            rows: rows.map(|row| triple(row, FINE_BITS)),
            shift: [0; 3],
        }
    }

    /// `inner`, and then this, which must only turn.
    pub fn after(&self, inner: &Affine3A) -> Self {
        let turned = |column: Vec3A, bits| self.apply::<FINE_BITS>(triple(column.into(), bits));
        let [x, y, z] = [inner.x_axis, inner.y_axis, inner.z_axis]
            .map(|axis| turned(axis, FINE_BITS - 4).map(|part| part.saturating_mul(16)));
        Self {
            rows: [0, 1, 2].map(|i| [x[i], y[i], z[i]]),
            shift: turned(inner.translation, METRE_BITS),
        }
    }

    /// Drops `DROPPED` fraction bits of the product.
    #[inline]
    pub fn apply<const DROPPED: u32>(&self, point: Triple) -> Triple {
        let along = |i: usize| {
            let term = |j: usize| i64::from(self.rows[i][j]) * i64::from(point[j]);
            let sum = term(0).wrapping_add(term(1)).wrapping_add(term(2)) >> DROPPED;
            (sum as i32)
                .saturating_add(self.shift[i])
                .clamp(-FARTHEST, FARTHEST - 1)
        };
        [along(0), along(1), along(2)]
    }
}

/// The normal of two edges, with parts under 2¹⁴, and its length.
#[inline]
pub(super) fn normal(a: Triple, b: Triple) -> (Triple, i32) {
    let part =
        |j: usize, k: usize| i64::from(a[j]) * i64::from(b[k]) - i64::from(a[k]) * i64::from(b[j]);
    let parts = [part(1, 2), part(2, 0), part(0, 1)];
    let largest = parts.iter().fold(0, |all, part| all | part.unsigned_abs());
    let spare = 50_u32.saturating_sub(largest.leading_zeros());
    let normal = parts.map(|part| (part >> spare) as i32);
    (normal, (dot(normal, normal) as u32).isqrt().max(1) as i32)
}

#[inline]
pub(super) fn dot(a: Triple, b: Triple) -> i32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

#[inline]
pub(super) fn minus(a: Triple, b: Triple) -> Triple {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

/// With `share` 256ths of the second.
#[inline]
pub(super) fn mix(a: Triple, b: Triple, share: i32) -> Triple {
    let part = |i: usize| a[i] + (((b[i] - a[i]) * share) >> 8);
    [part(0), part(1), part(2)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_is_cut_toward_zero_and_a_huge_one_keeps_its_sign() {
        for value in [0.0, -0.0, 1.0, -1.0, 0.3, -1234.567, 1e-9, 32_000.5] {
            assert_eq!(fixed(value, 16), (value * 65536.0) as i32, "{value}");
        }
        assert!(fixed(1e20, 16) >= 1 << 30 && fixed(-1e20, 16) <= -1 << 30);
    }
}
