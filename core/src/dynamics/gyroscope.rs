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

/// A term that turns the motion by less than this in a substep, in radians, is left out.
const NEGLIGIBLE: Unit = fx!(0.0001);
/// Iterations of the midpoint rule. Each gains a factor of half the turn.
const HELD_ITERATIONS: u32 = 2;
const FREE_ITERATIONS: u32 = 3;

/// The term for a body that contacts or joints may hold.
///
/// Each substep first applies it at the motion that the body has, so that the constraints can answer it,
/// and afterwards corrects that to the midpoint. A rotor that is held steady needs no correction, and so
/// loses nothing.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Gyroscope {
    /// The turn of a substep for each unit of motion about each axis. Zero if the term is left out.
    rates: V3<26>,
    /// The motion when the substep began.
    before: V3<20>,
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
            match is_axle && i != 1 {
                true => Fx::ZERO,
                false => (inverse_gyration[i].scaled(timing.substep) * ratio).round_saturating(),
            }
        }));
        let gyroscope = Self {
            rates,
            before: angular,
        };
        if gyroscope.turn(angular).largest() < NEGLIGIBLE {
            Self::zeroed()
        } else {
            gyroscope
        }
    }

    #[inline]
    pub fn is_on(&self) -> bool {
        self.rates != V3::ZERO
    }

    fn turn(&self, angular: V3<20>) -> V3<30> {
        angular
            .stretch(self.rates)
            .round_saturating()
            .within(GYRO_TURN)
    }

    pub fn predict(&mut self, angular: &mut V3<20>, guard: &mut Guard) {
        self.before = *angular;
        *angular =
            (angular.widen::<30>() + self.turn(*angular).cross(*angular)).round_guarded(guard);
    }

    pub fn correct(&self, angular: &mut V3<20>, guard: &mut Guard) {
        let constrained = angular.widen::<30>() - self.turn(self.before).cross(self.before);
        for _ in 0..HELD_ITERATIONS {
            let middle = (self.before + *angular).half();
            *angular = (constrained + self.turn(middle).cross(middle)).round_guarded(guard);
        }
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
            for _ in 0..=FREE_ITERATIONS {
                let middle = spin + change.half();
                turn = (middle * time).round();
                change = V3(per_axis!(i => {
                    (turn[(i + 1) % 3].scaled(coupling[i]) * middle[(i + 2) % 3]).round_saturating()
                }))
                .within(fx!(500));
            }
            self.turn_by(self.frame.axes.outer_of(turn).convert());
            spin = (spin + change).widen::<16>().round_guarded(guard);
        }
        self.spin = self.frame.axes.outer_of(spin);
    }
}
