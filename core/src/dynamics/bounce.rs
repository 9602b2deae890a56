//! Restitution, from the speed at the moment of impact.
//!
//! Newton's rule, applied point by point, gives a clattering plate energy. So all loaded points of a
//! contact take it together, as Moreau has it: one that was parting may close again, and may give back its
//! impulse. Poisson's rule caps each impulse, because friction can make Newton's ask for too much.

use super::{ContactState, Motion, Rows};
use crate::collide::MAX_POINTS;
use crate::math::lane::{self, Lane};
use crate::math::{Fx, Speed, fx};
use crate::tuning::BOUNCE_THRESHOLD;

/// The most impulse that a point gives back, so that the changes of four still sum within the format.
const MOST_GIVEN_BACK: Speed = fx!(11);

impl<L: Lane> Rows<L> {
    #[inline(always)]
    pub fn can_bounce(&self) -> bool {
        self.restitution.any_above(Fx::zero())
    }

    #[inline(always)]
    pub(super) fn speeds(&self, motions: &[Motion]) -> [Speed<L>; MAX_POINTS] {
        let mut copies = [None, None];
        let bodies = lane::view_both(
            motions,
            &self.slots,
            [self.moves(0), self.moves(1)],
            &mut copies,
        );
        let parting = self.parting(0, bodies);
        let mut speeds = [Speed::zero(); MAX_POINTS];
        for (k, speed) in speeds.iter_mut().enumerate().take(self.count()) {
            *speed = self.at_point(parting, k, bodies).round_saturating();
        }
        speeds
    }

    /// Notes each point's speed, before the first substep.
    #[inline(always)]
    pub fn note_approach(&mut self, motions: &[Motion]) {
        let speeds = self.speeds(motions);
        for (point, speed) in self.points.iter_mut().zip(speeds) {
            point.rebound = speed;
        }
    }

    /// Turns one lane's speeds of approach into its rebounds, and returns whether it has any.
    ///
    /// `pull` is the acceleration with which the pair was closing before it met, within ±4,000 m/s².
    pub fn aim_bounce(&mut self, lane: usize, pull: Fx<16>) -> bool {
        let (restitution, count) = (self.restitution.lane(lane), self.count());
        let mut bounces = false;
        for point in &mut self.points[..count] {
            let mut impact = (-point.rebound.lane(lane)).within(fx!(1000));
            if !impact.is_negative() {
                // The pair gained speed while it closed the gap: v² = v₀² + 2 a s.
                let half_closed =
                    point.first_separation.lane(lane).half() - point.separation.lane(lane).half();
                impact = (impact * impact + half_closed * pull.times(4))
                    .root()
                    .min(fx!(1000));
            }
            point.rebound.set_lane(lane, impact.scaled(restitution));
            bounces |= impact > BOUNCE_THRESHOLD && point.total.lane(lane).is_positive();
        }
        if !bounces {
            self.restitution.set_lane(lane, Fx::ZERO);
        }
        bounces && restitution.is_positive()
    }

    /// Adds what one lane's bounce took to its contact's impulse. A contact that bounced starts the next
    /// step from nothing: the friction of its impact would act again, and give it energy.
    #[inline(always)]
    pub fn store_bounce(&self, lane: usize, contact: &mut ContactState) {
        let ContactState { data, outcome, .. } = contact;
        let (count, has_bounced) = (
            data.touching().len(),
            self.restitution.lane(lane).is_positive(),
        );
        for (point, solved) in data.points[..count].iter_mut().zip(&self.points) {
            outcome.impulse = outcome
                .impulse
                .saturating_add(solved.row.impulse.lane(lane));
            if has_bounced {
                (point.impulse, data.friction_impulses) = (Fx::ZERO, [Fx::ZERO; 3]);
            }
        }
    }

    /// Sets up [`Pass::Bounce`](super::Pass::Bounce). This drops the impulses, so they must be stored.
    ///
    /// A point that bore load but does not bounce may close no faster than it does now. It then passes a
    /// bounce on to the ground, and does nothing at all if no bounce reaches it.
    #[inline(always)]
    pub fn brace(&mut self, motions: &[Motion]) {
        let (speeds, count) = (self.speeds(motions), self.count());
        for (point, speed) in self.points[..count].iter_mut().zip(speeds) {
            let closing = (-speed).at_least(Fx::zero()).at_most(Fx::splat(fx!(1000)));
            point.bias = self.restitution.if_positive(-point.rebound, closing);
            point.row.mass = point.total.if_positive(point.row.mass, Fx::zero());
            point.row.impulse = Fx::zero();
            let total = point.total.at_most(self.impulse_limit);
            point.rebound = self
                .restitution
                .if_positive(-total.at_most(Fx::splat(MOST_GIVEN_BACK)), Fx::zero());
            point.total = self
                .restitution
                .if_positive(total.scaled(self.restitution), self.impulse_limit);
        }
        for row in &mut self.friction_rows {
            row.impulse = Fx::zero();
        }
    }
}
