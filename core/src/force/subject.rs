//! A body that a field acts on, and what comes of it.

use crate::dynamics::{BodyState, Timing};
use crate::geometry::Surface;
use crate::math::{Guard, Speed, V3, div, fx, mul};
use crate::{Real, Vec3};

/// The most that fields add to a component of a body's motion in a step.
const MOST_CHANGE: Speed = fx!(512);

/// A dynamic body at the start of a step.
pub(crate) struct Subject<'a> {
    pub body: &'a BodyState,
    pub surface: Surface<'a>,
    pub timing: &'a Timing,
    /// The speed that gravity adds to it in a substep.
    pub gravity: V3<20>,
}

/// What a field adds to a body's motion over one step.
#[derive(Clone, Copy, Default)]
pub(crate) struct Change {
    pub linear: Vec3,
    /// In its frame, times the radius of gyration about each axis.
    pub angular: Vec3,
    /// Whether it would go on moving however slow it is now, and so must not sleep.
    pub is_driven: bool,
}

/// `top / bottom` for a `bottom` that is not negative, saturated. Zero over zero is zero.
pub(super) fn over(top: Real, bottom: Real) -> Real {
    div(top, bottom).unwrap_or(top.signum().saturating_mul(Real::MAX))
}

pub(super) fn product(factors: &[Real]) -> Real {
    factors
        .iter()
        .fold(Real::ONE, |all, &factor| mul(all, factor))
}

impl Subject<'_> {
    pub(super) fn step(&self) -> Real {
        self.timing.step.to_real()
    }

    /// What a kick in each substep adds up to.
    pub(super) fn per_step(&self, kick: V3<20>) -> Vec3 {
        kick.to_vec3()
            .map(|part| part * i64::from(self.timing.substeps))
    }

    /// The velocity that gravity and the forces so far will add.
    pub(super) fn coming(&self) -> Vec3 {
        self.per_step(self.gravity) + self.per_step(self.body.pushed[0])
    }

    /// Whether only fields act on it.
    pub(super) fn is_free(&self) -> bool {
        self.body.contacts == 0 && !self.body.is_joined()
    }
}

impl BodyState {
    /// How far it moves in half a step. A force that is taken there keeps the energy of an orbit or of a
    /// bobbing float. One that is taken at the start adds to it.
    #[inline]
    pub(crate) fn half_travel(&self, timing: &Timing) -> Vec3 {
        self.velocity.scaled(timing.step.half()).to_vec3()
    }

    /// Spreads a change over the substeps of the next step.
    pub(crate) fn take_change(&mut self, change: &Change, timing: &Timing, guard: &mut Guard) {
        let limit = MOST_CHANGE.over(timing.substeps);
        for (sum, added) in self.pushed.iter_mut().zip([change.linear, change.angular]) {
            let wanted =
                V3::from_vec3(sum.to_vec3() + added.map(|part| part / i64::from(timing.substeps)));
            *sum = wanted.within(limit);
            guard.clamped |= *sum != wanted;
        }
        if change.is_driven {
            self.slow_steps = 0;
        }
    }
}
