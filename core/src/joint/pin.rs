//! The plain ball joints of a net, several at a time. It is written once, for any lane type.
//!
//! A pin is a joint's three rows in 32 bits, in the units of [`crate::dynamics`]: its impulse is divided
//! by its reduced mass. docs/joints.md bounds its sums.

use bytemuck::{must_cast, must_cast_ref};

use super::Member;
use super::member::Bearing;
use super::tuning::{LOOSE_CORRECTION, LOOSE_SLACK, PULL_IN};
use crate::dynamics::{GENTLE, Gear, Gentle, Hard, Motion, Pass, Timing};
use crate::math::lane::{self, Kernel, Lane, lane_struct, unroll};
use crate::math::{Fx, Gain, Guard, Speed, Unit, V3, fx, per_axis};

/// The most that a component of a pin's impulse may be.
pub(super) const IMPULSE_LIMIT: Speed = fx!(1000);

/// What a lane with no pin reads.
static NO_BEARING: Bearing = bytemuck::zeroed();
static NO_MOTION: lane::Block = [0; 8];

lane_struct! {
    struct Pin {
        /// Which link it is, from 1. Zero in a lane that only pads its batch.
        link: L,
        members: [L; 2],
        /// Positive until it breaks.
        is_sound: Fx<0, L>,
        shares: [Unit<L>; 2],
        /// As in its link.
        arms: [V3<24, L>; 2],
        offset: V3<24, L>,
        /// The impulse that breaks it.
        strength: Speed<L>,
        /// In this substep, and the mean over the step.
        impulse: V3<20, L>,
        mean: V3<20, L>,
        /// The speed of the anchor for each part of each member's angular motion.
        levers: [[V3<24, L>; 3]; 2],
        /// Its response as L D Lᵀ: the entries under the diagonal, and one over D.
        lower: [Gain<L>; 3],
        masses: [Gain<L>; 3],
        /// The speed that undoes its error.
        bias: V3<20, L>,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Job {
    Measure,
    Pass(Pass),
}

/// One job on the pins of an assembly.
pub(super) struct Pins<'a> {
    pub job: Job,
    /// Batches of the lane's width. No two pins of one share a member.
    pub words: &'a mut [i32],
    pub members: &'a mut [Member],
    pub timing: &'a Timing,
    pub guard: &'a mut Guard,
}

impl Kernel for Pins<'_> {
    #[inline(always)]
    fn run<L: Lane>(self) {
        let batches: &mut [Pin<L>] = bytemuck::cast_slice_mut(self.words);
        let Job::Pass(pass) = self.job else {
            for batch in batches {
                batch.measure(self.members, self.timing);
            }
            return;
        };
        let weight = Unit::splat(Unit::ONE.over(self.timing.substeps));
        for batch in batches {
            let mut motions = [batch.gather(0, self.members), batch.gather(1, self.members)];
            let before = batch.impulse;
            let change = if pass == Pass::WarmStart {
                batch.impulse =
                    V3(per_axis!(i => batch.is_sound.if_positive(before[i], Fx::zero())));
                batch.impulse
            } else {
                batch.solve(&motions, pass == Pass::Push, self.guard);
                if pass == Pass::Relax {
                    batch.break_if_overloaded();
                    batch.mean += batch.impulse.scaled(weight);
                }
                batch.impulse - before
            };
            batch.apply(&mut motions, change, self.guard);
            unroll!(side in [0, 1] => batch.scatter(side, motions[side], self.members));
        }
    }
}

impl<L: Lane> Pin<L> {
    #[inline(always)]
    fn member(&self, side: usize, lane: usize) -> Option<usize> {
        (self.link.values()[lane] != 0).then(|| self.members[side].values()[lane] as usize)
    }

    #[inline(always)]
    fn gather(&self, side: usize, members: &[Member]) -> Motion<L> {
        must_cast(L::gather(
            #[inline(always)]
            |lane| match self.member(side, lane) {
                Some(member) => must_cast_ref(&members[member].motion),
                None => &NO_MOTION,
            },
        ))
    }

    #[inline(always)]
    fn scatter(&self, side: usize, motion: Motion<L>, members: &mut [Member]) {
        L::scatter(
            must_cast(motion),
            #[inline(always)]
            |lane, block| {
                if let Some(member) = self.member(side, lane) {
                    members[member].motion = must_cast(block);
                }
            },
        );
    }

    #[inline(always)]
    fn measure(&mut self, members: &[Member], timing: &Timing) {
        let mut gap = self.offset.widen::<30>();
        let diagonal = Gain::splat(Gain::ONE).widen::<30>();
        let zero = Gain::<L>::zero().widen::<30>();
        // The diagonal, and then the entry that is in neither row nor column i.
        let mut response = [diagonal, diagonal, diagonal, zero, zero, zero];
        unroll!(side in [0, 1] => {
            let mut copy = None;
            let bearing: &Bearing<L> = lane::view::<L, _, _>(
                &mut copy,
                #[inline(always)]
                |lane| self.member(side, lane).map_or(&NO_BEARING, |member| &members[member].bearing),
            );
            let arm = bearing.axes.outer_of(self.arms[side]);
            let moved = arm.widen::<30>() + bearing.shift.widen::<29>();
            gap = if side == 0 { gap - moved } else { gap + moved };
            let arm = if side == 0 { -arm } else { arm };
            let levers: [V3<24, L>; 3] = per_axis!(i => bearing.turning[i].cross(arm).round());
            let columns = per_axis!(axis => V3(per_axis!(i => levers[i][axis])));
            unroll!(i in [0, 1, 2] => {
                let own: Gain<L> = columns[i].dot(columns[i]).round();
                let across: Gain<L> = columns[(i + 1) % 3].dot(columns[(i + 2) % 3]).round();
                response[i] = response[i] + own * self.shares[side];
                response[3 + i] = response[3 + i] + across * self.shares[side];
            });
            self.levers[side] = levers;
        });
        let rate = Fx::splat(timing.substep_rate.scaled(LOOSE_CORRECTION));
        let error: V3<24, L> = gap.round_saturating();
        self.bias = (error * rate)
            .round_saturating()
            .within(Fx::splat(PULL_IN.narrow()));

        let [xx, yy, zz]: [Gain<L>; 3] = per_axis!(i => response[i].round());
        let [yz, zx, xy]: [Gain<L>; 3] = per_axis!(i => response[3 + i].round());
        let first = reciprocal(xx);
        let (y_of_x, z_of_x) = (xy.scaled(first), zx.scaled(first));
        let second = reciprocal(yy - xy.scaled(y_of_x));
        let left = yz - zx.scaled(y_of_x);
        let z_of_y = left.scaled(second);
        self.lower = [y_of_x, z_of_x, z_of_y];
        self.masses = [
            first,
            second,
            reciprocal(zz - zx.scaled(z_of_x) - left.scaled(z_of_y)),
        ];
    }

    #[inline(always)]
    fn solve(&mut self, motions: &[Motion<L>; 2], is_correcting: bool, guard: &mut Guard) {
        let mut speed = (motions[1].linear - motions[0].linear).widen::<24>();
        unroll!(side in [0, 1] => unroll!(i in [0, 1, 2] => speed = speed + self.levers[side][i] * motions[side].angular[i]));
        if is_correcting {
            speed = speed + self.bias.widen::<24>();
        }
        let [y_of_x, z_of_x, z_of_y] = self.lower;
        let excess: V3<20, L> = speed.round_guarded(guard);
        let y: Speed<L> = (excess[1].widen::<24>() - excess[0] * y_of_x).round_guarded(guard);
        let z: Speed<L> =
            (excess[2].widen::<24>() - excess[0] * z_of_x - y * z_of_y).round_guarded(guard);
        let z = z.scaled(self.masses[2]);
        let y: Speed<L> = (y * self.masses[1] - z * z_of_y).round_guarded(guard);
        let x: Speed<L> =
            (excess[0] * self.masses[0] - y * y_of_x - z * z_of_x).round_guarded(guard);
        let mut wanted =
            self.impulse - V3(per_axis!(i => self.is_sound.if_positive([x, y, z][i], Fx::zero())));
        if is_correcting {
            wanted -= wanted.scaled(Unit::splat(LOOSE_SLACK));
        }
        if !Fx::all_under(&wanted.0, fx!(512)) {
            guard.clamped |= wanted.largest().any_above(Fx::splat(IMPULSE_LIMIT));
            wanted = wanted.within(Fx::splat(IMPULSE_LIMIT));
        }
        self.impulse = wanted;
    }

    #[inline(always)]
    fn apply(&self, motions: &mut [Motion<L>; 2], impulse: V3<20, L>, guard: &mut Guard) {
        // Levers here are up to 8.
        if Fx::all_under(&impulse.0, GENTLE.times(4)) {
            self.apply_in::<Gentle>(motions, impulse, guard);
        } else {
            self.apply_in::<Hard>(motions, impulse, guard);
        }
    }

    #[inline(always)]
    fn apply_in<G: Gear>(
        &self,
        motions: &mut [Motion<L>; 2],
        impulse: V3<20, L>,
        guard: &mut Guard,
    ) {
        unroll!(side in [0, 1] => {
            let (own, levers) = (per_axis!(i => G::share(impulse[i], self.shares[side])), &self.levers[side]);
            let about = per_axis!(axis => G::times(V3(per_axis!(i => levers[i][axis])), own[axis]));
            G::add(&mut motions[side].angular, about[0] + about[1] + about[2], guard);
            G::shove(&mut motions[side].linear, per_axis!(i => if side == 0 { -own[i] } else { own[i] }), guard);
        });
    }

    /// A pin that breaks still gives its strength in this substep.
    #[inline(always)]
    fn break_if_overloaded(&mut self) {
        if !self
            .impulse
            .largest()
            .any_above(self.strength.scaled(Unit::splat(fx!(0.5))))
        {
            return;
        }
        for lane in 0..L::WIDTH {
            let impulse = V3(per_axis!(i => self.impulse[i].lane(lane)));
            if let Some(borne) = cut_to(impulse, self.strength.lane(lane)) {
                self.is_sound.set_lane(lane, Fx::ZERO);
                unroll!(i in [0, 1, 2] => self.impulse[i].set_lane(lane, borne[i]));
            }
        }
    }
}

/// `None` if it is no longer than `most`.
#[inline(never)]
fn cut_to(impulse: V3<20>, most: Speed) -> Option<V3<20>> {
    let direction = impulse
        .direction()
        .filter(|_| impulse.square() > most * most)?;
    Some(direction.reach(most))
}

/// A pivot is at least 1 but for rounding.
#[inline(always)]
fn reciprocal<L: Lane>(pivot: Gain<L>) -> Gain<L> {
    let mut value = pivot.at_least(Fx::splat(Fx::ONE));
    for lane in 0..L::WIDTH {
        value.set_lane(lane, value.lane(lane).rough_reciprocal());
    }
    value
}
