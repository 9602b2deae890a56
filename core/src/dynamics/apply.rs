//! Gives bodies their shares of a contact's impulses. Vehicles and pins use its gears too.
//!
//! This is the solver's hottest code, so it has two gears that give the same bits. Nearly all impulses are *gentle*.
//! They fit a format in which each sum ends in the high word of its products, and cannot overflow there.

use super::{Motion, Rows};
use crate::collide::MAX_POINTS;
use crate::math::lane::{Lane, rarely, unroll};
use crate::math::{Fx, Guard, Speed, Unit, V3, WideV3, fx, per_axis};

/// Impulses at each point, or along each friction row.
pub(super) type AtPoints<L> = [Speed<L>; MAX_POINTS];
pub(super) type OfFriction<L> = [Speed<L>; 3];

/// Four such impulses sum to what 4.28 holds, and seven change a motion by at most 42.
pub(crate) const GENTLE: Speed = fx!(1);

/// How impulses are turned into a change of motion.
pub(crate) trait Gear {
    type Share<L: Lane>: Copy
        + core::ops::Add<Output = Self::Share<L>>
        + core::ops::Neg<Output = Self::Share<L>>;
    type Sum<L: Lane>: Copy + core::ops::Add<Output = Self::Sum<L>>;

    fn share<L: Lane>(impulse: Speed<L>, share: Unit<L>) -> Self::Share<L>;
    fn times<L: Lane>(lever: V3<24, L>, share: Self::Share<L>) -> Self::Sum<L>;
    /// Adds a sum, and saturates as a guarded rounding does.
    fn add<L: Lane>(motion: &mut V3<20, L>, sum: Self::Sum<L>, guard: &mut Guard);
    /// The same for shares along the axes.
    fn shove<L: Lane>(motion: &mut V3<20, L>, shares: [Self::Share<L>; 3], guard: &mut Guard);
}

pub(crate) struct Gentle;
pub(crate) struct Hard;

impl Gear for Gentle {
    type Share<L: Lane> = Fx<28, L>;
    type Sum<L: Lane> = WideV3<24, 28, L>;

    #[inline(always)]
    fn share<L: Lane>(impulse: Speed<L>, share: Unit<L>) -> Fx<28, L> {
        (impulse.convert::<22>() * share).round::<20>().convert()
    }

    #[inline(always)]
    fn times<L: Lane>(lever: V3<24, L>, share: Fx<28, L>) -> Self::Sum<L> {
        lever * share
    }

    #[inline(always)]
    fn add<L: Lane>(motion: &mut V3<20, L>, sum: Self::Sum<L>, guard: &mut Guard) {
        add_gently(motion, sum.round(), guard);
    }

    #[inline(always)]
    fn shove<L: Lane>(motion: &mut V3<20, L>, shares: [Fx<28, L>; 3], guard: &mut Guard) {
        add_gently(motion, V3(per_axis!(i => Fx(shares[i].0.halved(8)))), guard);
    }
}

#[inline(always)]
fn add_gently<L: Lane>(motion: &mut V3<20, L>, change: V3<20, L>, guard: &mut Guard) {
    *motion += change;
    if !motion.is_guarded() {
        rarely();
        *motion = motion.guarded(guard);
    }
}

impl Gear for Hard {
    type Share<L: Lane> = Speed<L>;
    type Sum<L: Lane> = WideV3<24, 20, L>;

    #[inline(always)]
    fn share<L: Lane>(impulse: Speed<L>, share: Unit<L>) -> Speed<L> {
        impulse.scaled(share)
    }

    #[inline(always)]
    fn times<L: Lane>(lever: V3<24, L>, share: Speed<L>) -> Self::Sum<L> {
        lever * share
    }

    #[inline(always)]
    fn add<L: Lane>(motion: &mut V3<20, L>, sum: Self::Sum<L>, guard: &mut Guard) {
        *motion = (sum + motion.widen::<24>()).round_guarded(guard);
    }

    #[inline(always)]
    fn shove<L: Lane>(motion: &mut V3<20, L>, shares: [Speed<L>; 3], guard: &mut Guard) {
        *motion = (V3(shares).widen::<24>() + motion.widen::<24>()).round_guarded(guard);
    }
}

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
