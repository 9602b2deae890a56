//! Restitution, from the speed at the moment of impact.

use super::{ContactState, Motion, Rows};
use crate::collide::MAX_POINTS;
use crate::math::lane::{self, Lane};
use crate::math::{Fx, Speed, fx};
use crate::tuning::BOUNCE_THRESHOLD;

impl<L: Lane> Rows<L> {
    #[inline(always)]
    pub fn can_bounce(&self) -> bool {
        self.restitution.any_above(Fx::zero())
    }

    #[inline(always)]
    fn speeds(&self, motions: &[Motion]) -> [Speed<L>; MAX_POINTS] {
        let mut copies = [None, None];
        let bodies = lane::view_both(
            motions,
            &self.slots,
            [self.moves(0), self.moves(1)],
            &mut copies,
        );
        let parting = self.parting(0, bodies);
        let mut speeds = [Speed::zero(); MAX_POINTS];
        for (speed, point) in speeds.iter_mut().zip(&self.points[..self.count()]) {
            *speed = self
                .with_turning(parting, &point.row, bodies)
                .round_saturating();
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
            let mut rebound = Speed::ZERO;
            if point.total.lane(lane).is_positive() {
                // The pair gained speed while it closed the gap: v² = v₀² + 2 a s.
                let closing = (-point.rebound.lane(lane)).max(Fx::ZERO);
                let half_closed =
                    point.first_separation.lane(lane).half() - point.separation.lane(lane).half();
                let impact: Speed = (closing * closing + half_closed * pull.times(4)).root();
                if impact > BOUNCE_THRESHOLD {
                    rebound = impact.min(fx!(1000)).scaled(restitution);
                }
            }
            point.rebound.set_lane(lane, rebound);
            bounces |= rebound.is_positive();
        }
        bounces
    }

    /// Adds what one lane's bounce took to its contact's impulse.
    #[inline(always)]
    pub fn store_bounce(&self, lane: usize, contact: &mut ContactState) {
        for point in &self.points[..contact.data.touching().len()] {
            contact.outcome.impulse = contact
                .outcome
                .impulse
                .saturating_add(point.row.impulse.lane(lane));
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
            let rebound = self.restitution.if_positive(point.rebound, Fx::zero());
            let closing = (-speed).at_least(Fx::zero()).at_most(Fx::splat(fx!(1000)));
            point.bias = rebound.if_positive(-rebound, closing);
            point.row.mass = point.total.if_positive(point.row.mass, Fx::zero());
            point.row.impulse = Fx::zero();
        }
        for row in &mut self.friction_rows {
            row.impulse = Fx::zero();
        }
    }
}
