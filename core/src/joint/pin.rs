//! The plain ball joints of a net, several at a time. It is written once, for any lane type.
//!
//! A pin is a joint's three rows in 32 bits, in the units of [`crate::dynamics`]: its impulse is divided
//! by its reduced mass. docs/joints.md bounds its sums.

use bytemuck::must_cast;

use super::knot::{Bearing, Place};
use super::scale::Scale;
use super::tuning::{LOOSE_CORRECTION, LOOSE_SLACK, PULL_IN};
use crate::dynamics::{GENTLE, Gear, Gentle, Hard, Motion, Pass, Timing};
use crate::math::lane::{self, Lane, lane_struct, unroll};
use crate::math::{Fx, Gain, Guard, Speed, Unit, V3, WideV3, fx, per_axis};

/// The most that a component of a pin's impulse may be.
pub(super) const IMPULSE_LIMIT: Speed = fx!(1000);
/// Centres that are farther apart along an axis count as this far, in metres, so that its sums fit.
const FARTHEST: Fx<0> = Fx(61);
/// The most that a knot's strain may be.
const MOST_STRAIN: Fx<20> = fx!(1000);

lane_struct! {
    /// What a pin leaves in its joint after each step.
    struct Load {
        /// In this substep, and the mean over the step.
        impulse: V3<20, L>,
        mean: V3<20, L>,
        /// The pair's reduced mass, as a [`Scale`]. Zero in a joint that was no pin in its last step.
        mass: [L; 2],
    }
}

impl Load {
    pub(super) fn mass(&self) -> Scale {
        must_cast(self.mass)
    }
}

lane_struct! {
    /// A symmetric matrix: its diagonal, and the entries that are in neither row nor column i.
    struct Symmetric {
        own: [Gain<L>; 3],
        across: [Gain<L>; 3],
    }
}

impl<L: Lane> Symmetric<L> {
    #[inline(always)]
    fn times(&self, vector: V3<20, L>) -> WideV3<24, 20, L> {
        WideV3(per_axis!(i => {
            let (j, k) = ((i + 1) % 3, (i + 2) % 3);
            self.own[i] * vector[i] + self.across[k] * vector[j] + self.across[j] * vector[k]
        }))
    }

    /// Its inverse by cofactors, or zeros where `is_wanted` is not positive. No eigenvalue is under 1, and their sum
    /// is at most 131. The result is up to 0.4% short, which only sets how fast a pin converges.
    #[inline(always)]
    fn inverse(&self, is_wanted: Fx<0, L>) -> Self {
        let Self { own, across } = *self;
        let minors: [[Fx<18, L>; 2]; 3] = per_axis!(i => {
            let (j, k) = ((i + 1) % 3, (i + 2) % 3);
            [
                (own[j] * own[k] - across[i] * across[i]).round(),
                (across[j] * across[k] - across[i] * own[i]).round(),
            ]
        });
        let determinant =
            own[0] * minors[0][0] + across[2] * minors[2][1] + across[1] * minors[1][1];
        let scale = is_wanted.if_positive(determinant.round::<14>().short_reciprocal(), Fx::zero());
        Self {
            own: per_axis!(i => (minors[i][0] * scale).round()),
            across: per_axis!(i => (minors[i][1] * scale).round()),
        }
    }
}

lane_struct! {
    struct Pin {
        /// Its bodies' places in the solver's arrays.
        slots: [L; 2],
        /// Positive until it breaks. Zero in a lane that only pads its batch.
        is_sound: Fx<0, L>,
        shares: [Unit<L>; 2],
        /// The speed of the anchor for each part of each body's angular motion.
        levers: [[V3<24, L>; 3]; 2],
        /// The impulse that changes its speed by 1 along each axis. Zero once it has broken.
        mass: Symmetric<L>,
        load: Load<L>,
        /// The speed that undoes its error.
        bias: V3<20, L>,
        /// The impulse that breaks it.
        strength: Speed<L>,
        /// Knot 0 is all that is static. It has no axes, and is at the origin.
        knots: [L; 2],
        /// From each centre of mass, in the body's axes.
        arms: [V3<24, L>; 2],
        /// From the start of the first arm to that of the second, when the step began.
        offset: V3<24, L>,
        /// What a static anchor adds to that, as in a [`Place`].
        metres: V3<0, L>,
        fraction: V3<24, L>,
        /// The strain that an impulse of 1 puts on each knot.
        straining: [Gain<L>; 2],
        /// Its joint, from 1. Zero in a lane that only pads its batch.
        joint: L,
    }
}

impl<L: Lane> Pin<L> {
    /// The index of a lane's joint, or one beyond all joints.
    #[inline(always)]
    pub(super) fn joint(&self, lane: usize) -> usize {
        (self.joint.values()[lane] as usize).wrapping_sub(1)
    }

    /// Takes up its knots' places, and adds its strain to them.
    #[inline(always)]
    pub(super) fn start(&mut self, places: &mut [Place]) {
        let (knots, tension) = (self.knots, self.load.impulse.largest());
        self.load.mean = bytemuck::Zeroable::zeroed();
        lane::with_both(
            places,
            &knots,
            [true; 2],
            #[inline(always)]
            |[a, b]: [&mut Place<L>; 2]| {
                let metres = (b.metres - a.metres + self.metres).within(Fx::splat(FARTHEST));
                self.offset = metres.convert() + b.fraction - a.fraction + self.fraction;
                for (place, straining) in [a, b].into_iter().zip(self.straining) {
                    place.strain = (place.strain + (tension * straining).round_saturating())
                        .at_most(Fx::splat(MOST_STRAIN));
                }
            },
        );
    }

    /// Runs one pass. `weight` is one over the number of substeps. No two lanes may share a dynamic body.
    #[inline(always)]
    pub(super) fn pass(
        &mut self,
        pass: Pass,
        motions: &mut [Motion],
        weight: Unit,
        guard: &mut Guard,
    ) {
        let slots = self.slots;
        lane::with_both(
            motions,
            &slots,
            [true; 2],
            #[inline(always)]
            |mut bodies: [&mut Motion<L>; 2]| {
                let before = self.load.impulse;
                let change = if pass == Pass::WarmStart {
                    self.load.impulse =
                        V3(per_axis!(i => self.is_sound.if_positive(before[i], Fx::zero())));
                    self.load.impulse
                } else {
                    self.solve([bodies[0], bodies[1]], pass == Pass::Push, guard);
                    if pass == Pass::Relax {
                        self.break_if_overloaded();
                        self.load.mean += self.load.impulse.scaled(Unit::splat(weight));
                    }
                    self.load.impulse - before
                };
                self.apply(&mut bodies, change, guard);
            },
        );
    }

    #[inline(always)]
    pub(super) fn measure(&mut self, bearings: &[Bearing], timing: &Timing) {
        let mut gap = self.offset.widen::<30>();
        let diagonal = Gain::splat(Gain::ONE).widen::<30>();
        let zero = Gain::<L>::zero().widen::<30>();
        // The diagonal, and then the entry that is in neither row nor column i.
        let mut response = [diagonal, diagonal, diagonal, zero, zero, zero];
        unroll!(side in [0, 1] => {
            let mut copy = None;
            let bearing: &Bearing<L> = lane::view_slots(bearings, &self.knots[side], &mut copy);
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

        let response = Symmetric {
            own: per_axis!(i => response[i].round()),
            across: per_axis!(i => response[3 + i].round()),
        };
        self.mass = response.inverse(self.is_sound);
    }

    #[inline(always)]
    fn solve(&mut self, motions: [&Motion<L>; 2], is_correcting: bool, guard: &mut Guard) {
        let mut speed = (motions[1].linear - motions[0].linear).widen::<24>();
        unroll!(side in [0, 1] => unroll!(i in [0, 1, 2] => speed = speed + self.levers[side][i] * motions[side].angular[i]));
        if is_correcting {
            speed = speed + self.bias.widen::<24>();
        }
        let change = self.mass.times(speed.round_guarded(guard));
        let mut wanted: V3<20, L> = (self.load.impulse.widen::<24>() - change).round_guarded(guard);
        if is_correcting {
            wanted -= wanted.scaled(Unit::splat(LOOSE_SLACK));
        }
        if !Fx::all_under(&wanted.0, fx!(512)) {
            guard.clamped |= wanted.largest().any_above(Fx::splat(IMPULSE_LIMIT));
            wanted = wanted.within(Fx::splat(IMPULSE_LIMIT));
        }
        self.load.impulse = wanted;
    }

    #[inline(always)]
    fn apply(&self, motions: &mut [&mut Motion<L>; 2], impulse: V3<20, L>, guard: &mut Guard) {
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
        motions: &mut [&mut Motion<L>; 2],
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
            .load
            .impulse
            .largest()
            .any_above(self.strength.scaled(Unit::splat(fx!(0.5))))
        {
            return;
        }
        for lane in 0..L::WIDTH {
            if let Some(borne) = cut_to(self.load.impulse.lane(lane), self.strength.lane(lane)) {
                self.is_sound.set_lane(lane, Fx::ZERO);
                unroll!(i in [0, 1, 2] => {
                    self.load.impulse[i].set_lane(lane, borne[i]);
                    self.mass.own[i].set_lane(lane, Fx::ZERO);
                    self.mass.across[i].set_lane(lane, Fx::ZERO);
                });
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Real, Rng, real};

    #[test]
    fn a_response_times_its_inverse_is_one() {
        let mut rng = Rng::new(1);
        for _ in 0..1000 {
            // One, and the square of each of six levers.
            let mut matrix = [0, 1, 2].map(|i| [0, 1, 2].map(|j| Real::from_num(u8::from(i == j))));
            for _ in 0..6 {
                let lever = [(); 3].map(|()| rng.between(real!(-2.6), real!(2.6)));
                matrix = per_axis!(i => per_axis!(j => matrix[i][j] + lever[i] * lever[j]));
            }
            let response: Symmetric = Symmetric {
                own: per_axis!(i => Fx::from_real(matrix[i][i])),
                across: per_axis!(i => Fx::from_real(matrix[(i + 1) % 3][(i + 2) % 3])),
            };
            let inverse = response.inverse(Fx::ONE);
            for (i, column) in matrix.into_iter().enumerate() {
                let unit: V3<20> = inverse.times(V3::from_vec3(column.into())).round();
                let error = (unit - V3::on_axis(i, Fx::ONE)).largest();
                assert!(error < fx!(0.005), "{matrix:?}");
            }
        }
    }
}
