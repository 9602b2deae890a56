//! Restitution, from the speed at the moment of impact.

use super::{Motion, Rows};
use crate::math::lane::Lane;
use crate::math::{Fx, Speed, fx};
use crate::tuning::BOUNCE_THRESHOLD;

impl<L: Lane> Rows<L> {
    #[inline(always)]
    pub fn can_bounce(&self) -> bool {
        self.restitution.any_above(Fx::zero())
    }

    /// Notes each point's speed, before the first substep.
    #[inline(always)]
    pub fn note_approach(&mut self, motions: &[Motion]) {
        let bodies = self.gather(motions);
        let parting = self.parting(0, &bodies);
        for k in 0..self.count() {
            self.points[k].rebound = self
                .with_turning(parting, &self.points[k].row, &bodies)
                .round_saturating();
        }
    }

    /// Sets one lane up for [`Pass::Bounce`](super::Pass::Bounce), and returns whether it bounces. This
    /// drops its impulses, so they must have been stored.
    ///
    /// `pull` is the acceleration with which the pair was closing before it met, within ±4,000 m/s².
    pub fn aim_bounce(&mut self, lane: usize, pull: Fx<16>) -> bool {
        let (restitution, count) = (self.restitution.lane(lane), self.count());
        let mut bounces = false;
        for point in &mut self.points[..count] {
            let (closing, gap) = (-point.rebound.lane(lane), point.separation.lane(lane));
            let has_hit = point.peak.lane(lane).is_positive();
            // The pair gained speed while it closed the gap: v² = v₀² + 2 a s.
            let fallen = point.first_separation.lane(lane).half() - gap.half();
            let closing = closing.max(Fx::ZERO);
            let impact: Speed = (closing * closing + fallen * pull.times(4)).root();
            let rebound = if has_hit && impact > BOUNCE_THRESHOLD {
                impact.min(fx!(1000)).scaled(restitution)
            } else {
                Fx::ZERO
            };
            point.rebound.set_lane(lane, -rebound);
            point.row.impulse.set_lane(lane, Fx::ZERO);
            if rebound == Fx::ZERO {
                point.row.mass.set_lane(lane, Fx::ZERO);
            }
            bounces |= point.row.mass.lane(lane) != Fx::ZERO;
        }
        bounces
    }
}
