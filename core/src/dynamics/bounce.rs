//! Restitution, from the speed at the moment of impact.
//!
//! Newton's rule, applied point by point, gives a clattering plate energy. So all loaded points of a
//! contact take it together, as Moreau has it: one that was parting may close again, and may give back its
//! impulse. Poisson's rule caps each impulse, because friction can make Newton's ask for too much.

use bytemuck::Zeroable;

use super::{ContactIx, ContactState, Motion, Movement, Rows};
use crate::collide::MAX_POINTS;
use crate::math::lane::{self, Lane, MAX_WIDTH};
use crate::math::{Fine, Fx, Guard, Speed, fx};
use crate::tuning::BOUNCE_THRESHOLD;

/// The most impulse that a point gives back, so that the changes of four still sum within the format.
const MOST_GIVEN_BACK: Speed = fx!(11);

/// The pair gained speed while it closed the gap: v² = v₀² + 2 a s.
#[inline]
fn speed_of_impact(closing: Speed, half_closed: Fine, pull: Fx<16>) -> Speed {
    let closing = closing.within(fx!(1000));
    if closing.is_negative() {
        return closing;
    }
    (closing * closing + half_closed * pull.times(4))
        .root()
        .min(fx!(1000))
}

impl<L: Lane> Rows<L> {
    #[inline(always)]
    pub fn can_bounce(&self) -> bool {
        self.restitution.any_above(Fx::zero())
    }

    #[inline(always)]
    pub(super) fn speeds(&self, motions: &[Motion]) -> [Speed<L>; MAX_POINTS] {
        let mut copies = [None, None];
        let moves = [self.moves(0), self.moves(1)];
        self.speeds_of(lane::view_both(motions, &self.slots, moves, &mut copies))
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn speeds_of(&self, bodies: [&Motion<L>; 2]) -> [Speed<L>; MAX_POINTS] {
        let parting = self.parting(0, bodies);
        let mut speeds = [Speed::zero(); MAX_POINTS];
        for (k, speed) in speeds.iter_mut().enumerate().take(self.count()) {
            *speed = self.at_point(parting, k, bodies).round_saturating();
        }
        speeds
    }

    /// After the last substep: leaves each point's rebound in its bias, and returns whether any lane bounces.
    ///
    /// `first_motion` gives the motion with which a slot began the step. `pull` gives the acceleration with which a
    /// contact's pair was closing before it met, within ±4,000 m/s².
    #[inline(always)]
    pub fn aim_bounces(
        &mut self,
        movements: &[Movement],
        first_motion: impl Fn(usize) -> Motion,
        pull: impl Fn(ContactIx) -> Fx<16>,
    ) -> bool {
        let mut motions = [[Motion::zeroed(); MAX_WIDTH]; 2];
        for (motions, slots) in motions.iter_mut().zip(&self.slots) {
            for (motion, &slot) in motions.iter_mut().zip(slots.values()) {
                *motion = first_motion(slot as usize);
            }
        }
        let (mut a, mut b) = (None, None);
        let approach = self.speeds_of([
            lane::view::<L, _, _>(&mut a, |lane| &motions[0][lane]),
            lane::view::<L, _, _>(&mut b, |lane| &motions[1][lane]),
        ]);
        let mut half_closed = [Fine::<L>::zero(); MAX_POINTS];
        self.with_separations(
            movements,
            &mut Guard::default(),
            #[inline(always)]
            |rows, k, last| {
                half_closed[k] = Fx(rows.points[k]
                    .first_separation
                    .0
                    .halved(1)
                    .minus(last.0.halved(1)))
            },
        );
        let mut any = false;
        for lane in 0..L::WIDTH {
            let Some(contact) = self.contact(lane) else {
                break;
            };
            let (restitution, pull, count) =
                (self.restitution.lane(lane), pull(contact), self.count());
            let mut bounces = false;
            for (k, point) in self.points[..count].iter_mut().enumerate() {
                let impact =
                    speed_of_impact(-approach[k].lane(lane), half_closed[k].lane(lane), pull);
                point.bias.set_lane(lane, impact.scaled(restitution));
                bounces |= impact > BOUNCE_THRESHOLD && point.total.lane(lane).is_positive();
            }
            if !bounces {
                self.restitution.set_lane(lane, Fx::ZERO);
            }
            any |= bounces && restitution.is_positive();
        }
        any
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
            point.bias = self.restitution.if_positive(-point.bias, closing);
            point.row.mass = point.total.if_positive(point.row.mass, Fx::zero());
            point.row.impulse = Fx::zero();
            let total = point.total.at_most(self.impulse_limit);
            let least = -total.at_most(Fx::splat(MOST_GIVEN_BACK));
            point.first_separation = Fx(self.restitution.if_positive(least, Fx::zero()).0);
            point.total = self
                .restitution
                .if_positive(total.scaled(self.restitution), self.impulse_limit);
        }
        for row in &mut self.friction_rows {
            row.impulse = Fx::zero();
        }
    }
}
