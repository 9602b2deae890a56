//! From loads to displacements and reactions.

use super::Flexibility;
use super::state::StructureMut;
use super::table::Block;
use crate::dynamics::Timing;
use crate::math::lane::Lane;
use crate::math::{Scaled, div, mul};
use crate::soft::Items;
use crate::soft::tuning::{DECK_SHORTFALL, DECK_SNAP, LEAST_DECK_LAG};
use crate::{Quat, Real, Vec3};

/// The low bits that are left out of a sum of forces, so that all of a structure's fit 64 bits.
const COARSE_BITS: u32 = 14;

impl StructureMut<'_> {
    /// Brings the responses up to date. Returns whether they were not.
    pub fn respond(&mut self, table: &Flexibility<'_>, gravity: Vec3) -> bool {
        let is_reweighed = table.mass() > 0 && self.head.gravity != gravity;
        if self.head.is_stale == 0 && !is_reweighed {
            return false;
        }
        (self.head.is_stale, self.head.gravity) = (0, gravity);
        let dropped = self.gather_forces(table);
        self.head.exponent = dropped as i32;
        self.responses.fill([0; 3]);
        for (column, force) in self.work.forces.iter().enumerate() {
            if *force != Vec3::ZERO {
                let narrow = |part: Real| {
                    let size = (part.to_bits().unsigned_abs() >> dropped) as i32;
                    if part < 0 { -size } else { size }
                };
                let force = force.to_array().map(narrow);
                add_column(self.responses, table.column(column), force);
            }
        }
        true
    }

    /// Puts each column's force in the scratch, in the structure's frame. Returns how many bits to drop
    /// for the sizes of all their parts to sum to under 2³¹.
    fn gather_forces(&mut self, table: &Flexibility<'_>) -> u32 {
        let inward = self.head.pose().rotation.inverse();
        let mut sum = 0;
        for column in 0..self.work.forces.len() {
            let mut force = match column < self.loads.len() {
                true => self.as_ref().total(column),
                false => self.head.gravity * table.mass(),
            };
            if force != Vec3::ZERO {
                if inward != Quat::IDENTITY {
                    force = inward.rotate(force);
                }
                for part in force.to_array() {
                    sum += (part.to_bits().unsigned_abs() >> COARSE_BITS) + 1;
                }
            }
            self.work.forces[column] = force;
        }
        (u64::BITS - sum.leading_zeros() + COARSE_BITS).saturating_sub(31)
    }

    /// For when its deck is gone.
    pub fn bear_nothing(&mut self) {
        self.head.resting = 0;
        for borne in self.borne.iter_mut() {
            self.head.is_stale |= u32::from(core::mem::take(borne) != Vec3::ZERO);
        }
    }

    /// Moves what it bears toward what its deck's contacts now press with, which is in the scratch.
    /// `touching` is the mass of those bodies, and `is_asleep` is of them all. Returns whether it has arrived.
    ///
    /// A deck that gives c metres a newton under a mass m pushes back in the next step with cm/dt²
    /// times any change of load, so unless that is under 1 the loop would ring ever harder. Taking
    /// 1/(1 + k·cm/dt²) of each change keeps the gain under 1/k.
    pub fn bear(
        &mut self,
        table: &Flexibility<'_>,
        touching: Real,
        gravity: Real,
        timing: &Timing,
        is_asleep: bool,
    ) -> bool {
        let size = |force: Vec3| force.to_array().map(Real::saturating_abs);
        let add = |sum: Real, force| size(force).into_iter().fold(sum, Real::saturating_add);
        let (mut compliance, mut load, mut change) = (Scaled::ZERO, Real::ZERO, Real::ZERO);
        for (column, (&borne, &pressed)) in self.borne.iter().zip(&*self.work.forces).enumerate() {
            if (borne, pressed) != (Vec3::ZERO, Vec3::ZERO) {
                compliance = compliance.max(compliance_of(table, column));
                load = load.saturating_add(borne.largest().max(pressed.largest()));
                change = add(change, pressed - borne);
            }
        }
        if change == 0 {
            return true;
        }
        // The load tells of what stands on the bodies that touch.
        let mass = Scaled::from(touching).max(Scaled::from(load) / gravity.max(Real::ONE));
        let gain = compliance * mass * Scaled::whole(timing.rate.into()).square();
        let share = (Scaled::ONE / (gain * timing.substeps.max(LEAST_DECK_LAG) + 1)).to_real();
        let has_arrived = compliance * change < DECK_SNAP.into();
        self.head.is_stale = 1;
        if is_asleep && !has_arrived && self.match_total() {
            return true;
        }
        for (borne, &pressed) in self.borne.iter_mut().zip(&*self.work.forces) {
            if has_arrived {
                *borne = pressed;
            } else if *borne != pressed {
                *borne += (pressed - *borne) * share.max(Real::DELTA);
            }
        }
        has_arrived
    }

    /// Scales what it bears to the sum of the contacts, if that is near, and returns whether it was.
    ///
    /// How a box's weight is spread over its corners turns on microns, so the spread in the step that it
    /// fell asleep is one of chance. To follow that would warp the deck, and wake it again.
    fn match_total(&mut self) -> bool {
        let sum = |forces: &[Vec3]| forces.iter().fold(Vec3::ZERO, |sum, &force| sum + force);
        let borne = sum(self.borne);
        let (lacking, size) = (sum(self.work.forces) - borne, borne.length());
        let is_near = lacking.largest() < mul(size, DECK_SHORTFALL);
        if is_near && let Some(along) = borne.normalized() {
            let growth = div(lacking.dot(along), size).unwrap_or_default();
            (self.borne.iter_mut()).for_each(|borne| *borne += *borne * growth);
        }
        is_near
    }
}

/// The most that a newton along an axis moves a column's own node that way, in metres.
fn compliance_of(table: &Flexibility<'_>, column: usize) -> Scaled {
    let node = table.loadable().at(column);
    let (block, held) = (
        table.column(column).at(node.into()),
        table.held(node.into()),
    );
    let free = (0..3).filter(|&axis| !held[axis]);
    let most = free.map(|axis| block[axis][axis]).fold(0, i32::max);
    Scaled::new(most.into(), table.header.displacement_exponent)
}

/// Adds the high word of each row's product with `force`. The sizes of all the forces sum to under 2³¹,
/// so whatever the table holds, no response passes 2³⁰ by more than its roundings.
///
/// Each row starts from the low word that the last one left. That rounds without bias, and makes a row
/// three multiply-adds on a Cortex-M4, where a constant half takes twice as many instructions.
#[inline(never)]
fn add_column(responses: &mut [[i32; 3]], column: Items<'_, Block>, [x, y, z]: [i32; 3]) {
    let blocks = column.as_bytes().as_chunks::<4>().0.as_chunks::<9>().0;
    let mut low = 1_u32 << 31;
    for (response, block) in responses.iter_mut().zip(blocks) {
        let entry = |index: usize| i32::from_le_bytes(block[index]);
        let mut row = |so_far: i32, first: usize| {
            let sum = (i64::from(so_far) << 32 | i64::from(low))
                .wrapping_add(entry(first).times(x))
                .wrapping_add(entry(first + 1).times(y))
                .wrapping_add(entry(first + 2).times(z));
            low = sum as u32;
            (sum >> 32) as i32
        };
        response[0] = row(response[0], 0);
        response[1] = row(response[1], 3);
        response[2] = row(response[2], 6);
    }
}
