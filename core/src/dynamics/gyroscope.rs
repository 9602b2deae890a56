//! The gyroscopic term of Euler's equations: what makes a plate flip and a top precess.
//!
//! In the solver's units it turns a body's angular motion m without changing its length, m' = W × m,
//! where Wᵢ = (Iᵢ − c) ωᵢ / (gⱼ gₖ) for any constant c. Stepped by the midpoint rule it does no work. An
//! explicit step would gain energy, and an implicit one lose momentum.

use bytemuck::{Pod, Zeroable};

use super::{BodyState, Frame, Timing};
use crate::math::{Fx, Guard, Length, Unit, V3, fx, per_axis};
use crate::shape::Symmetry;
use crate::tuning::{GYRO_TURN, TUMBLE_TURN};

/// A term that turns the motion by less than twice this in a substep, in radians, is left out.
const NEGLIGIBLE: Fx<27> = fx!(0.00005);
/// Iterations of the midpoint rule for a free body. Each gains a factor of half its turn.
const ITERATIONS: u32 = 4;

/// The term for a body that contacts or joints may hold.
///
/// The midpoint rule is solved once the warm start has applied the last substep's impulses, and again
/// with the final ones. A rotor that is held steady has the same motion at both ends of a substep, and so
/// loses nothing.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Gyroscope {
    /// The turn of a substep for each unit of motion about each axis. Zero if the term is left out.
    rates: V3<26>,
    /// The motion when the substep began, and what the term has added to it since.
    before: V3<20>,
    added: V3<20>,
}

impl Gyroscope {
    pub fn new(body: &BodyState, angular: V3<20>, timing: &Timing) -> Self {
        let Frame {
            gyration,
            inverse_gyration,
            ..
        } = body.frame;
        let inertia = per_axis!(i => gyration[i] * gyration[i]);
        // A frame that does not spin with its body needs c = 0. For others, the middle moment keeps W least.
        let (is_axle, [x, y, z]) = (body.symmetry() == Symmetry::Axle, gyration.0);
        let middle = if is_axle {
            Fx::ZERO
        } else {
            x.min(y).max(x.max(y).min(z))
        };
        let rates = V3(per_axis!(i => {
            let ratio: Unit = (inertia[i] - middle * middle).ratio(gyration[(i + 1) % 3] * gyration[(i + 2) % 3]);
            // The frame does not follow a turn about a spindle.
            let ratio = if body.spindle() == Some(i) { ratio + Unit::ONE } else { ratio };
            match is_axle && i != 1 {
                true => Fx::ZERO,
                false => (inverse_gyration[i].scaled(timing.substep) * ratio).round_saturating(),
            }
        }));
        let gyroscope = Self {
            rates,
            ..Self::zeroed()
        };
        if gyroscope.half_turn(angular).largest() < NEGLIGIBLE {
            Self::zeroed()
        } else {
            gyroscope
        }
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.rates != V3::ZERO
    }

    #[inline]
    pub fn turn_off(&mut self) {
        self.rates = V3::ZERO;
    }

    fn half_turn(&self, angular: V3<20>) -> V3<27> {
        angular
            .half()
            .stretch(self.rates)
            .round_saturating()
            .within(GYRO_TURN.half())
    }

    /// Applies the term at the motion that the body has. Joints, which start from no impulse, then find
    /// those of a steady rotor at once.
    pub fn begin(&mut self, angular: &mut V3<20>, guard: &mut Guard) {
        self.before = *angular;
        self.added = self
            .half_turn(*angular)
            .cross(angular.times(2))
            .round_guarded(guard);
        *angular = (angular.widen::<27>() + self.added.widen::<27>()).round_guarded(guard);
    }

    /// Makes `added` equal a × (`before` + `angular`), where a is half the turn. The change x that does so
    /// solves x − a × x = r, for the present shortfall r: x = (r + a × r + a (a · r)) / (1 + a²).
    pub fn solve(&mut self, angular: &mut V3<20>, guard: &mut Guard) {
        let ends = self.before + *angular;
        let turn = self.half_turn(ends.half());
        let short: V3<20> = (turn.cross(ends) - self.added.widen::<27>()).round_guarded(guard);
        let one = Fx::<27>::ONE.widen::<27>();
        let scale: Fx<27> = one.ratio(one + turn.square());
        let scaled = turn.scaled(scale);
        let along: Fx<17> = turn.dot(short).round();
        let change = short * scale + scaled.cross(short) + scaled.convert::<30>() * along;
        self.added = (change + self.added.widen::<27>()).round_guarded(guard);
        *angular = (change + angular.widen::<27>()).round_guarded(guard);
    }
}

impl BodyState {
    /// Whether its inertia differs from axis to axis.
    #[inline]
    pub(super) fn is_uneven(&self) -> bool {
        let [x, y, z] = self.frame.gyration.0;
        x != y || y != z
    }

    /// Turns a body that nothing holds through one step, with its momentum and its energy kept.
    pub(super) fn tumble(&mut self, timing: &Timing, guard: &mut Guard) {
        match self.symmetry() {
            Symmetry::Axle => self.precess(timing, guard),
            _ => self.tumble_in_turns(timing, guard),
        }
    }

    /// The exact motion of a round body: a steady turn about its momentum, and another about its axle.
    fn precess(&mut self, timing: &Timing, guard: &mut Guard) {
        let [across, about, _] = self.frame.gyration.0;
        let axle = self.frame.axes.0[1];
        let surplus: Unit = (about * about - across * across).ratio(across * across);
        let extra: Fx<18> = (self.spin.along(axle) * surplus).round();
        let about_momentum = self.spin.convert::<18>() + axle.reach(extra);
        self.rotation = self
            .rotation
            .turned((axle.reach(-extra) * timing.step).round_saturating());
        self.turn_by((about_momentum * timing.step).round_saturating());
        self.spin = (self.spin.widen::<28>()
            + (axle.half() - self.frame.axes.0[1].half()) * extra.times(2))
        .round_guarded(guard);
    }

    fn tumble_in_turns(&mut self, timing: &Timing, guard: &mut Guard) {
        let gyration = self.frame.gyration;
        let inertia = per_axis!(i => gyration[i] * gyration[i]);
        let coupling = V3::<30>(
            per_axis!(i => (inertia[(i + 1) % 3] - inertia[(i + 2) % 3]).ratio(inertia[i])),
        );
        let angle: Length = self.spin.scaled(timing.step).taxicab();
        let turns = angle.0 / TUMBLE_TURN.0 + 1;
        let time = timing.step.over(turns);
        let mut spin = self.frame.axes.inner_of(self.spin);
        spin = spin.widen::<16>().round_guarded(guard);
        for _ in 0..turns {
            let mut change = V3::<20>::ZERO;
            let mut turn = V3::<26>::ZERO;
            for _ in 0..ITERATIONS {
                let middle = spin + change.half();
                turn = (middle * time).round();
                // The rule turns the momentum by 2 atan(θ / 2). This makes it θ, as the body turns.
                let longer = turn + turn.scaled(turn.square().round::<30>().over(12));
                change = V3(per_axis!(i => {
                    (longer[(i + 1) % 3].scaled(coupling[i]) * middle[(i + 2) % 3]).round_saturating()
                }))
                .within(fx!(500));
            }
            self.turn_by(self.frame.axes.outer_of(turn).convert());
            spin = (spin + change).widen::<16>().round_guarded(guard);
        }
        self.spin = self.frame.axes.outer_of(spin);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_solved_term_obeys_the_midpoint_rule_and_does_no_work() {
        let before = V3([fx!(3), fx!(-2), fx!(1)]);
        let stale = V3([fx!(0.5), fx!(-0.2), fx!(-0.4)]);
        let mut gyroscope = Gyroscope {
            rates: V3([fx!(0.1), fx!(0.05), fx!(-0.2)]),
            before,
            // What an earlier pass left, with other impulses.
            added: stale,
        };
        let mut angular = before + stale;
        let turn = gyroscope.half_turn(before + stale.half());
        gyroscope.solve(&mut angular, &mut Guard::default());
        let wanted: V3<20> = turn.cross(before + angular).round();
        assert!(wanted.largest() > fx!(0.1));
        assert!((angular - before - wanted).largest() < fx!(0.00001));
        assert!((angular.length() - before.length()).abs() < fx!(0.00001));
    }
}
