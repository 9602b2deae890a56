//! What a neighbour at r spacings adds to a particle's density: (1 − r/2)³, the "spiky" kernel of Desbrun and Cani
//! (1996), whose slope does not vanish as two particles meet. It is tabulated by r², so that no root is taken.

use crate::math::{Fx, Scaled, Wide, fx, scaled};

/// Spacings.
pub(super) type Cells = Fx<16>;
pub(super) type Density = Fx<16>;

/// The square of two spacings.
pub(super) const REACH: Wide<16, 16> = Wide(4 << 32);
const ROWS: usize = 256;
/// The bits of a square that lie within one row.
const ROW_BITS: u32 = 26;

/// Σ slope × r² / 6 at rest: what turns a sum over neighbours into a Laplacian.
pub(super) const SLOPE_MOMENT: Scaled = scaled!(0.8);

#[derive(Clone, Copy)]
pub(super) struct Row {
    /// The density in the low half, and the square of its gradient, with 12 fraction bits, in the high.
    sums: u64,
    /// The gradient over r, with 11 fraction bits.
    pub slope: u16,
}

/// With 24 fraction bits.
const fn density_at(row: usize) -> u64 {
    let left = (1 << 24) - ((row as u64) << 40).isqrt();
    (((left * left) >> 24) * left) >> 24
}

/// The last is for all that is out of reach.
static TABLE: [Row; ROWS + 1] = {
    let (mut table, mut row) = ([Row { sums: 0, slope: 0 }; ROWS + 1], 0);
    while row < ROWS {
        // Between rows it is a straight line in r², of slope −slope / 2.
        let slope = (density_at(row) - density_at(row + 1)) >> 6;
        let gradient = (slope * slope * (2 * row as u64 + 1)) >> 17;
        table[row] = Row {
            sums: gradient << 32 | (density_at(row) + 255) >> 8,
            slope: slope as u16,
        };
        row += 1;
    }
    table
};

/// The density and the squared gradient that a neighbour gives, packed as in a row, and its slope.
#[inline(always)]
pub(super) const fn weigh(square: Wide<16, 16>) -> (u64, u16) {
    let row = if square.0 < REACH.0 {
        (square.0 >> ROW_BITS) as usize
    } else {
        ROWS
    };
    let (Row { sums, slope }, within) =
        (TABLE[row], (square.0 as u32 & ((1 << ROW_BITS) - 1)) >> 10);
    (sums - ((slope as u32 * within) >> 18) as u64, slope)
}

/// The sums of a particle in a cubic lattice, which has 6, 12 and 8 neighbours at 1, √2 and √3.
pub(super) const AT_REST: u64 =
    6 * weigh(Wide(1 << 32)).0 + 12 * weigh(Wide(2 << 32)).0 + 8 * weigh(Wide(3 << 32)).0;

/// The density that a wall gives a particle that is `gap` from resting on it, and the slope of that. The wall stands
/// for a layer of particles half a spacing behind it: the kernel's integral over a plane.
#[inline]
pub(super) fn wall(gap: Cells) -> (Density, Fx<16>) {
    let half = (Cells::ONE + gap).half().clamp(fx!(0.25), Cells::ONE);
    let left = Cells::ONE - half;
    let cube = left.scaled(left).scaled(left);
    let density = cube.scaled(left).scaled(Cells::ONE + half.times(4));
    (
        density.scaled::<16>(fx!(1.2532)),
        cube.scaled(half).scaled::<16>(fx!(12.532)),
    )
}
