//! The principal axes of a symmetric matrix, by Jacobi's rotations.

use crate::math::atan2;
use crate::{Quat, Real, Vec3};

/// Each sweep squares the error, so few are used.
const MAX_SWEEPS: u32 = 12;
/// An entry off the diagonal that is less than the trace over this is noise. A solid that has the same
/// inertia about several axes then keeps its own.
const NOISE: i64 = 1 << 17;

/// The turn that makes the matrix diagonal, and that diagonal. No entry is above 2²⁴.
pub(super) fn diagonalize(rows: [Vec3; 3]) -> (Quat, [Real; 3]) {
    let units = [Vec3::X, Vec3::Y, Vec3::Z];
    // Entries are taken afresh from the given matrix, so rounding does not add up.
    let entry = |turn: Quat, i: usize, j: usize| {
        let column = turn.rotate(units[j]);
        Vec3::from(rows.map(|row| row.dot(column))).dot(turn.rotate(units[i]))
    };
    let noise = (rows[0].x + rows[1].y + rows[2].z) / NOISE;
    let mut turn = Quat::IDENTITY;
    for _ in 0..MAX_SWEEPS {
        let before = turn;
        for (axis, unit) in units.into_iter().enumerate() {
            let (i, j) = ((axis + 1) % 3, (axis + 2) % 3);
            let (coupling, contrast) = (entry(turn, i, j), entry(turn, i, i) - entry(turn, j, j));
            if coupling.abs() > noise {
                let rise = if contrast < 0 { -coupling } else { coupling };
                let step = Quat::from_axis_angle(unit, atan2(rise * 2, contrast.abs()) / 2);
                turn = (turn * step.unwrap_or_default())
                    .normalized()
                    .unwrap_or(turn);
            }
        }
        if turn == before {
            break;
        }
    }
    (turn, [0, 1, 2].map(|i| entry(turn, i, i)))
}
