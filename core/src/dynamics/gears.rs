//! Turns impulses into changes of motion, for contacts, pins and vehicles.
//!
//! This is the solver's hottest code, so it has two gears that give the same bits. Nearly all impulses are *gentle*.
//! They fit a format in which each sum ends in the high word of its products, and cannot overflow there.

use crate::math::lane::{Lane, rarely};
use crate::math::{Fx, Guard, Speed, Unit, V3, WideV3, fx, per_axis};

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

/// Adds a change that cannot make the sum wrap, and saturates as a guarded rounding does.
#[inline(always)]
pub(crate) fn add_gently<L: Lane>(motion: &mut V3<20, L>, change: V3<20, L>, guard: &mut Guard) {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::fx;

    #[test]
    fn a_sum_past_the_guarded_range_is_held_and_flagged() {
        let (mut motion, mut guard): (V3<20>, _) =
            (V3([fx!(1000), fx!(-1000), fx!(1)]), Guard::default());
        add_gently(&mut motion, V3([fx!(20), fx!(-20), fx!(1)]), &mut guard);
        assert!(!guard.clamped);
        add_gently(&mut motion, V3([fx!(20), fx!(-20), fx!(1)]), &mut guard);
        assert!(guard.clamped && motion.largest() <= fx!(1024) && motion[2] == fx!(3));
    }
}
