//! The Cholesky factor of a block's rows, stored by its envelope: each row's entries run from the first
//! row that shares a body with it up to the diagonal.
//!
//! The rows are scaled so that the matrix's diagonal is at most 1. No row of the factor is then longer
//! than 1, so 32 bits hold every entry and 64 every sum of products, whatever the masses.

use super::Member;
use super::block::Block;
use super::row::{Row, Status, dot};
use super::scale::{Long, Scale};
use crate::math::{Fx, Unit, Wide};

/// Residuals are cut to this many bits, which leaves room for the 2²⁵ that a pivot can multiply by.
const RESIDUAL_BITS: u32 = 31;

/// The scaled speed of one row for a scaled impulse of 1 along another, with 56 fraction bits.
#[inline(always)]
fn coupling(first: &Row, second: &Row, members: &[Member]) -> Long {
    let mut sum = Long::ZERO;
    for (own, &member) in first.jacobians.iter().zip(&first.members) {
        if let Some(side) = second.members.iter().position(|&other| other == member) {
            let mass = members[member as usize].inverse_mass;
            sum += Long(dot(own, &second.jacobians[side]).0)
                .scaled(mass.mantissa)
                .shifted(12 + mass.exponent - first.exponent - second.exponent);
        }
    }
    sum
}

impl Row {
    /// Its entries in the factor, if it is at `index` of its block.
    #[inline(always)]
    fn entries<'a>(&self, index: usize, factor: &'a [Unit]) -> &'a [Unit] {
        &factor[self.start as usize..][..index - self.first as usize]
    }
}

impl Block<'_> {
    /// Factors the free rows. Those before `from` are as they were.
    pub(super) fn factor(&mut self, from: usize) {
        for index in from..self.rows.len() {
            let (earlier, rest) = self.rows.split_at_mut(index);
            let row = &mut rest[0];
            if row.status != Status::FREE {
                continue;
            }
            let first = row.first as usize;
            let (done, own) = self.factor.split_at_mut(row.start as usize);
            let own = &mut own[..index - first];
            // Rounding must never use up the pivot.
            let least = row.diagonal.widen::<30>().0 >> 25;
            let mut left = row.diagonal.widen::<30>().0 - least;
            for (place, other) in earlier[first..].iter().enumerate() {
                if other.status != Status::FREE {
                    own[place] = Fx::ZERO;
                    continue;
                }
                let theirs = other.entries(first + place, done);
                let shared = own[..place].iter().rev().zip(theirs.iter().rev());
                let known: i64 = shared.map(|(&a, &b)| (a * b).0).sum();
                let rest = coupling(row, other, self.members) - Long(known >> 4);
                let doubled = rest.scaled(other.inverse_pivot.mantissa).0
                    >> (25 - other.inverse_pivot.exponent);
                let mut entry: Unit = Fx(((doubled + 1) >> 1).clamp(-1 << 30, 1 << 30) as i32);
                if (entry * entry).0 > left {
                    entry = Wide::<30, 30>(left).root().negated_if(entry.is_negative());
                }
                left = (left - (entry * entry).0).max(0);
                own[place] = entry;
            }
            row.inverse_pivot = Scale::inverse_root(left + least, 60);
        }
    }

    /// The first half of a solve, on the rows' `work`. Returns the bits that it has dropped from them.
    pub(super) fn substitute_forward(&mut self, largest: Long) -> i32 {
        let dropped = (64 - RESIDUAL_BITS).saturating_sub(largest.0.leading_zeros());
        for index in 0..self.rows.len() {
            let (earlier, rest) = self.rows.split_at_mut(index);
            let row = &mut rest[0];
            if row.status == Status::FREE {
                let mut rest = Long(row.work.0 >> dropped);
                for (&entry, other) in row
                    .entries(index, self.factor)
                    .iter()
                    .zip(&earlier[row.first as usize..])
                {
                    rest = rest - other.work.scaled(entry);
                }
                row.work = row.inverse_pivot.of(rest);
            }
        }
        dropped as i32
    }

    /// Between the halves: twice the kinetic energy that the solve will take, in joules.
    pub(super) fn energy(&self, dropped: i32) -> Scale {
        let bits = self
            .rows
            .iter()
            .fold(0, |bits, row| bits | row.work.abs().0);
        // A block has under 2²¹ rows, so squares of 21 bits can be summed.
        let excess = 43_u32.saturating_sub(bits.leading_zeros());
        let square = |row: &Row| i64::from((row.work.abs().0 >> excess) as i32).pow(2);
        Scale::new(
            self.rows.iter().map(square).sum(),
            60 - 2 * (excess as i32 + dropped),
        )
    }

    /// The second half.
    pub(super) fn substitute_back(&mut self) {
        for index in (0..self.rows.len()).rev() {
            let (earlier, rest) = self.rows.split_at_mut(index);
            let row = &mut rest[0];
            if row.status == Status::FREE {
                // A column has at most 255 entries.
                row.work = row
                    .inverse_pivot
                    .of(row.work)
                    .within(Long(Long::MAX.0 >> 3));
                for (&entry, other) in row
                    .entries(index, self.factor)
                    .iter()
                    .zip(&mut earlier[row.first as usize..])
                {
                    other.work = other.work - row.work.scaled(entry);
                }
            }
        }
    }
}
