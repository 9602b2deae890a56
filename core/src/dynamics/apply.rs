//! Gives bodies their shares of a contact's impulses.

use super::{GENTLE, Gear, Gentle, Hard, Motion, Rows};
use crate::collide::MAX_POINTS;
use crate::math::lane::{Lane, rarely, unroll};
use crate::math::{Fx, Guard, Speed};

/// Impulses at each point, or along each friction row.
pub(super) type AtPoints<L> = [Speed<L>; MAX_POINTS];
pub(super) type OfFriction<L> = [Speed<L>; 3];

impl<L: Lane> Rows<L> {
    #[inline(always)]
    pub(super) fn push_points(
        &self,
        bodies: &mut [&mut Motion<L>; 2],
        impulses: &AtPoints<L>,
        guard: &mut Guard,
    ) {
        if !Fx::all_under(impulses, GENTLE) {
            rarely();
            self.push_points_hard(bodies, impulses, guard);
        } else if Fx::any_nonzero(impulses) {
            self.at_points::<Gentle>(bodies, impulses, guard);
        }
    }

    #[inline(always)]
    pub(super) fn push_friction(
        &self,
        bodies: &mut [&mut Motion<L>; 2],
        impulses: &OfFriction<L>,
        guard: &mut Guard,
    ) {
        if !Fx::all_under(impulses, GENTLE) {
            rarely();
            self.push_friction_hard(bodies, impulses, guard);
        } else if Fx::any_nonzero(impulses) {
            self.of_friction::<Gentle>(bodies, impulses, guard);
        }
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn push_points_hard(
        &self,
        bodies: &mut [&mut Motion<L>; 2],
        impulses: &AtPoints<L>,
        guard: &mut Guard,
    ) {
        self.at_points::<Hard>(bodies, impulses, guard);
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub(super) fn push_friction_hard(
        &self,
        bodies: &mut [&mut Motion<L>; 2],
        impulses: &OfFriction<L>,
        guard: &mut Guard,
    ) {
        self.of_friction::<Hard>(bodies, impulses, guard);
    }

    /// The first body is pushed the other way. Levers carry their own sign.
    #[inline(always)]
    fn at_points<G: Gear>(
        &self,
        bodies: &mut [&mut Motion<L>; 2],
        impulses: &AtPoints<L>,
        guard: &mut Guard,
    ) {
        unroll!(side in [0, 1] if self.moves(side) => {
            let mut along = G::share(impulses[0], self.shares[side]);
            if self.points_turn(side) {
                let mut turn = G::times(self.points[0].row.levers[side], along);
                unroll!(k in [1, 2, 3] if k < self.count() => {
                    let own = G::share(impulses[k], self.shares[side]);
                    (along, turn) = (along + own, turn + G::times(self.points[k].row.levers[side], own));
                });
                G::add(&mut bodies[side].angular, turn, guard);
            }
            let shove = G::times(self.directions[0], if side == 0 { -along } else { along });
            G::add(&mut bodies[side].linear, shove, guard);
        });
    }

    #[inline(always)]
    fn of_friction<G: Gear>(
        &self,
        bodies: &mut [&mut Motion<L>; 2],
        impulses: &OfFriction<L>,
        guard: &mut Guard,
    ) {
        unroll!(side in [0, 1] if self.moves(side) => {
            let (share, rows) = (self.shares[side], &self.friction_rows);
            let (first, second) = (G::share(impulses[0], share), G::share(impulses[1], share));
            let mut turn = G::times(rows[0].levers[side], first) + G::times(rows[1].levers[side], second);
            if self.twists() {
                turn = turn + G::times(rows[2].levers[side], G::share(impulses[2], share));
            }
            G::add(&mut bodies[side].angular, turn, guard);
            let (first, second) = if side == 0 { (-first, -second) } else { (first, second) };
            let shove = G::times(self.directions[1], first) + G::times(self.directions[2], second);
            G::add(&mut bodies[side].linear, shove, guard);
        });
    }
}
