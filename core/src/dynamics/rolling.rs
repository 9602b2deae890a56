//! Rolling resistance: a couple of at most the coefficient times the load times the radius, against the
//! relative spin. It also stops a ball that spins on the spot.

use super::prepare::IMPULSE_LIMIT;
use super::{BodyState, ContactState, Motion, Pass};
use crate::math::{Gain, Guard, Length, Speed, V3, fx};
use crate::shape::Symmetry;
use crate::tuning::LEVER_LIMIT;

/// The most that the couple may be, so that its components and their changes fit.
const COUPLE_LIMIT: Speed = IMPULSE_LIMIT.half();

impl ContactState {
    /// The radius of the smaller round body. A box does not roll, and must not be kept from tipping.
    fn rolling_radius(&self, bodies: [&BodyState; 2]) -> Option<Length> {
        let radius = |side: usize| {
            let body = bodies[side];
            let arm = body.frame.axes.outer_of(self.data.centres[side]);
            (body.is_dynamic() && body.symmetry() != Symmetry::None)
                .then(|| arm.along(self.data.normal).abs())
        };
        [radius(0), radius(1)].into_iter().flatten().min()
    }

    /// Does the work of [`Pass::WarmStart`] or of [`Pass::Relax`].
    pub fn resist_rolling(
        &mut self,
        pass: Pass,
        bodies: [&BodyState; 2],
        motions: [&mut Motion; 2],
        guard: &mut Guard,
    ) {
        let Some(radius) = self.rolling_radius(bodies) else {
            return;
        };
        let levers = bodies.map(|body| {
            (body.frame.inverse_gyration * radius)
                .round_saturating::<24>()
                .within(LEVER_LIMIT)
        });
        let mut change = self.rolling_impulse;
        if pass == Pass::Relax {
            let rim = |side: usize| {
                bodies[side].frame.axes.outer_of(
                    motions[side]
                        .angular
                        .stretch(levers[side])
                        .round_saturating::<18>()
                        .within(fx!(1000)),
                )
            };
            // One mass for all axes, that of the lightest, so that the couple opposes the spin itself.
            let response = |side: usize| {
                levers[side].largest().scaled(levers[side].largest()) * self.data.shares[side]
            };
            let mass = Gain::rough_reciprocal((response(0) + response(1)).round());
            let stopping: V3<20> = ((rim(0) - rim(1)) * mass).round_saturating();
            let load = self
                .data
                .touching()
                .iter()
                .fold(Speed::ZERO, |sum, point| sum.saturating_add(point.impulse));
            let limit = load.scaled(self.rolling_resistance).min(COUPLE_LIMIT);
            let mut wanted = (self.rolling_impulse + stopping).within(IMPULSE_LIMIT);
            if wanted.square() > limit * limit {
                wanted = wanted
                    .direction()
                    .map_or(V3::ZERO, |direction| direction.reach(limit));
            }
            change = wanted - core::mem::replace(&mut self.rolling_impulse, wanted);
        }
        for (side, motion) in motions.into_iter().enumerate() {
            let own = change.scaled(self.data.shares[side]).negated_if(side == 0);
            let own = bodies[side].frame.axes.inner_of(own);
            motion.angular =
                (motion.angular.widen::<24>() + own.stretch(levers[side])).round_guarded(guard);
        }
    }
}
