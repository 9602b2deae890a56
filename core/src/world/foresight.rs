//! Collides a pair that turns fast as it will stand when it meets.
//!
//! A contact is a plane for the whole step. Taken where a bat is now, it would send the ball off along the bat's
//! old normal, or miss it. So such a pair is moved ahead, collided there, and put back. The solver reads the
//! contact at that time too, and works back to the start of the step.

use super::meeting::Meeting;
use super::store::Store;
use crate::collide::Reach;
use crate::dynamics::{BodyIx, BodyState, states};
use crate::features;
use crate::math::{Fx, Length, Point, Unit, V3, fx};
use crate::tuning::CONTACT_MARGIN;

/// A contact that is taken this many radians too early or late is good enough: 2°.
const SLIGHT_TURN: Length = fx!(0.035);
/// It must also be within this many metres of the turn's travel, or a near miss could count as a hit.
const SLIGHT_TRAVEL: Length = fx!(0.01);
/// The longest turn between two looks. It takes a point off its tangent by 2% of its arm.
const STRIDE: Length = fx!(0.2);
/// Enough for 100 rad/s at 60 Hz, and for closing in.
const MOST_LOOKS: u32 = 16;
/// Each look stops this much of the way to the meeting, so that nothing thin is passed.
const CAUTION: Unit = fx!(0.875);

/// What a meeting promises for the rest of the step.
struct Outlook {
    gap: Length,
    /// The share of a step until its first point closes, saturated.
    wait: Unit,
}

impl Meeting {
    /// `travel` is for a whole step, and so are the bodies' `turns`. All are in world axes.
    fn outlook(&self, a: &BodyState, turns: [Point; 2], reach: &Reach) -> Outlook {
        let [turn_a, turn_b, travel] =
            [turns[0], turns[1], reach.travel].map(|vector| a.frame.axes.inner_of(vector));
        let mut outlook = Outlook {
            gap: Fx::MAX,
            wait: Fx::MAX,
        };
        for manifold in self.manifolds.iter() {
            for touch in &manifold.touches {
                let mut shift = travel.widen::<20>() + turn_b.cross(touch.point);
                if turn_a != V3::ZERO {
                    shift = shift - turn_a.cross(manifold.point_on_a(touch, self.offset));
                }
                let closing = -shift.round_saturating::<20>().along(manifold.normal);
                let gap = touch.separation;
                let wait = if gap <= reach.slop && (closing > -reach.slop || gap < -reach.slop) {
                    Fx::ZERO
                } else if closing.is_positive() {
                    gap.ratio(closing)
                } else {
                    Fx::MAX
                };
                (outlook.gap, outlook.wait) = (outlook.gap.min(gap), outlook.wait.min(wait));
            }
        }
        outlook
    }
}

impl Store<'_> {
    /// The share of the step after which a pair should be collided, given its `meeting` now: just before it meets
    /// or, if it does not, the nearest place from which the contact would not say that it does.
    #[inline]
    pub(super) fn foresee(&mut self, both: [BodyIx; 2], reach: Reach, meeting: &Meeting) -> Unit {
        if meeting.manifolds.is_empty() || reach.margin - CONTACT_MARGIN <= reach.slop {
            return Fx::ZERO;
        }
        let ([a, b], step) = (states(self.bodies, both), self.header.timing.step);
        let turns = [a, b].map(|body| body.frame_turn(body.spin.scaled(step)));
        let has_wheel = features::VEHICLES && (a.is_mounted_wheel() || b.is_mounted_wheel());
        let is_slight = turns[0].taxicab() + turns[1].taxicab() <= SLIGHT_TURN;
        if is_slight || has_wheel {
            return Fx::ZERO;
        }
        let outlook = meeting.outlook(a, turns, &reach);
        self.follow_turn(both, turns, reach, outlook)
    }

    #[inline(never)]
    fn follow_turn(
        &mut self,
        both: [BodyIx; 2],
        turns: [Point; 2],
        reach: Reach,
        mut outlook: Outlook,
    ) -> Unit {
        let turn = turns[0].length() + turns[1].length();
        let [slight, stride]: [Unit; 2] = [SLIGHT_TURN, STRIDE].map(|angle| angle.ratio(turn));
        let slight = slight.min(SLIGHT_TRAVEL.ratio(reach.margin - CONTACT_MARGIN + Fx::DELTA));
        let (mut time, mut nearest) = (Unit::ZERO, None);
        let mut meeting = Meeting::new();
        for _ in 0..MOST_LOOKS {
            let left = Unit::ONE - time;
            if outlook.wait <= slight.min(left) {
                return time;
            }
            if outlook.wait >= left && nearest.is_none_or(|(gap, _)| outlook.gap < gap) {
                nearest = Some((outlook.gap, time));
            }
            let ahead = outlook.wait.scaled(CAUTION).min(stride);
            if ahead >= left || outlook.gap == Fx::MAX {
                break;
            }
            time += ahead;
            let present = self.look_ahead(both, time);
            self.meet_in_the_open(both, self.reach_of(both, time), &mut meeting);
            outlook = meeting.outlook(&self.bodies[both[0]], turns, &self.reach_of(both, Fx::ZERO));
            self.return_to(&present);
        }
        nearest.map_or(time, |(_, time)| time)
    }
}
