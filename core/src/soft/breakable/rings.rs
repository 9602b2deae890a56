//! Which bonds a blow breaks, and which groups that leaves.
//!
//! Ring *k* is the pieces that are *k* bonds from the one that was hit. For the body to move as one, the bonds that
//! lead out of a ring must pass on the impulse J × (mass beyond) / (whole mass). A body that is held passes all of J,
//! and the bonds to the ground within the ring help to bear it. A ring that breaks shields those beyond.

use super::{Bond, BreakableMut};
use crate::Real;
use crate::math::mul_div;

/// The label of a piece that has none.
const APART: u16 = u16::MAX;

/// A ring that breaks passes on what it bears, and the rest over this. If it passed all, a bullet would topple a wall;
/// if none, no blow would take out more than one piece.
const SHIELDING: i64 = 2;

/// The groups that a body's pieces make without the doomed bonds. They are labelled from 0.
#[derive(Clone, Copy)]
pub(crate) struct Groups {
    pub count: u16,
    /// The one that keeps the body.
    pub keeper: u16,
    /// Whether the ground holds that one.
    pub is_grounded: bool,
}

/// The labels at the ends of a bond. The ground has none.
fn ends(bond: &Bond, labels: &[u16]) -> [u16; 2] {
    (bond.pieces).map(|piece| labels.get(piece as usize).copied().unwrap_or(APART))
}

impl BreakableMut<'_> {
    /// Dooms the bonds that the blows on a body's pieces break, and returns whether there are any.
    pub fn doom_bonds(&mut self, body: u64, is_held: bool) -> bool {
        self.work.doomed.fill(0);
        for piece in 0..self.shards.len() {
            if self.shards[piece].body == body {
                let impulse = self.work.blows[piece].impulse;
                self.work.blows[piece].borne = match impulse > self.head.weakest {
                    true => self.spread(piece, impulse, is_held),
                    false => impulse,
                };
            }
        }
        self.work.doomed.contains(&1)
    }

    /// Follows a blow outwards, and returns as much of it as every ring bears.
    fn spread(&mut self, hit: usize, mut impulse: Real, is_held: bool) -> Real {
        let body = self.shards[hit].body;
        let whole = self.weight_of(|piece| self.shards[piece].body == body);
        let (mut beyond, mut borne) = (whole, impulse);
        self.work.labels.fill(APART);
        self.work.labels[hit] = 0;
        for ring in 0..self.shards.len() as u16 {
            let inside = self.weight_of(|piece| self.work.labels[piece] == ring);
            if inside == 0 {
                break;
            }
            beyond -= inside;
            let strength = self.label_next_ring(ring, is_held);
            let bears = match is_held {
                true => strength,
                false => mul_div(strength, whole, beyond).unwrap_or(Real::MAX),
            };
            if strength > 0 && impulse > bears {
                borne = borne.min(bears);
                impulse = bears + (impulse - bears) / SHIELDING;
                self.doom_ring(ring, is_held);
            }
        }
        borne
    }

    /// Returns the strength of all that holds the pieces up to `ring`.
    fn label_next_ring(&mut self, ring: u16, is_held: bool) -> Real {
        let mut strength = Real::ZERO;
        for bond in self.bonds.iter().filter(|bond| bond.is_intact()) {
            let [first, second] = ends(bond, self.work.labels);
            let holds = if bond.pieces[1] == Bond::GROUND {
                is_held && first <= ring
            } else if first.min(second) == ring && first != second {
                self.work.labels[bond.pieces[usize::from(first == ring)] as usize] = ring + 1;
                true
            } else {
                false
            };
            if holds {
                strength = strength.saturating_add(bond.strength);
            }
        }
        strength
    }

    /// Dooms the bonds that hold a ring, and those between its own pieces.
    fn doom_ring(&mut self, ring: u16, is_held: bool) {
        for (bond, doomed) in self.bonds.iter().zip(&mut *self.work.doomed) {
            let [first, second] = ends(bond, self.work.labels);
            let breaks = match bond.pieces[1] {
                Bond::GROUND => is_held && first <= ring,
                _ => first.min(second) == ring,
            };
            *doomed |= u8::from(breaks && bond.is_intact());
        }
    }

    pub fn weight_of(&self, is_counted: impl Fn(usize) -> bool) -> Real {
        let counted = (0..self.shards.len()).filter(|&piece| is_counted(piece));
        counted.fold(Real::ZERO, |sum, piece| {
            sum.saturating_add(self.shards[piece].weight)
        })
    }

    /// Labels each piece of a body with its group. All that the ground still holds is one.
    pub fn find_groups(&mut self, body: u64, is_held: bool) -> Groups {
        self.work.labels.fill(APART);
        let mut is_grounded = false;
        for (bond, &doomed) in self.bonds.iter().zip(&*self.work.doomed) {
            let [piece, other] = bond.pieces;
            let is_own = self.shards[piece as usize].body == body;
            if is_held && is_own && other == Bond::GROUND && bond.is_intact() && doomed == 0 {
                self.work.labels[piece as usize] = 0;
                is_grounded = true;
            }
        }
        let mut count = u16::from(is_grounded);
        self.flood(0);
        for piece in 0..self.shards.len() {
            if self.shards[piece].body == body && self.work.labels[piece] == APART {
                self.work.labels[piece] = count;
                self.flood(count);
                count += 1;
            }
        }
        let weight = |&group: &u16| self.weight_of(|piece| self.work.labels[piece] == group);
        let heaviest = || (0..count).rev().max_by_key(weight).unwrap_or(0);
        Groups {
            count,
            keeper: if is_grounded { 0 } else { heaviest() },
            is_grounded,
        }
    }

    /// Spreads a label along the bonds that are left.
    fn flood(&mut self, group: u16) {
        let mut has_grown = true;
        while core::mem::take(&mut has_grown) {
            for (bond, &doomed) in self.bonds.iter().zip(&*self.work.doomed) {
                let [first, second] = ends(bond, self.work.labels);
                let joins = bond.is_intact() && doomed == 0 && bond.pieces[1] != Bond::GROUND;
                if joins && first.min(second) == group && first.max(second) == APART {
                    self.work.labels[bond.pieces[usize::from(first == group)] as usize] = group;
                    has_grown = true;
                }
            }
        }
    }

    /// Puts a group's pieces at the start of `members`, and returns how many it has.
    pub fn list_group(&mut self, group: u16) -> usize {
        let mut count = 0;
        for (piece, _) in (0..).zip(&*self.work.labels).filter(|own| *own.1 == group) {
            self.work.members[count] = piece;
            count += 1;
        }
        count
    }

    pub fn break_doomed_bonds(&mut self) {
        for (bond, &doomed) in self.bonds.iter_mut().zip(&*self.work.doomed) {
            if doomed != 0 {
                bond.strength = Real::ZERO;
            }
        }
    }
}
