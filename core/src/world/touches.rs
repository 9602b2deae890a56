//! Notices when bodies begin and cease to touch, and when they enter and leave sensors.

use super::events::Kind;
use super::hooks::MaybeHooks;
use super::meeting::Meeting;
use super::pairs::{Mark, PairIx};
use super::store::Store;
use crate::Real;
use crate::collide::Reach;
use crate::dynamics::{BodyIx, ContactData, ContactState, states};
use crate::math::{Fx, Point, V3};
use crate::slots::{BitSet, Cursor};

/// A touch begins within the slop over this, and ends beyond the slop, so that it does not flicker.
const BEGIN_PER_SLOP: i32 = 8;

impl Store<'_> {
    /// Called once contacts are solved, while the bodies still have their first poses and velocities.
    pub(super) fn report_touches(&mut self) {
        let mut active = Cursor::over(self.header.pairs);
        while self.header.watchers > 0
            && let Some(index) = active.next(self.active).map(PairIx)
        {
            if self.pairs[index].is(Mark::Reports) {
                self.report_touch(index);
            }
        }
    }

    fn report_touch(&mut self, index: PairIx) {
        let pair = &self.pairs[index];
        let (both, had_begun) = (pair.bodies, pair.is(Mark::Began));
        let bodies = states(self.bodies, both);
        let slop = bodies[0].slop.min(bodies[1].slop);
        let gap = if had_begun {
            slop
        } else {
            slop.over(BEGIN_PER_SLOP)
        };
        let (mut hardest, mut impulse) = (None, Real::ZERO);
        for contact in pair
            .contacts(self.contacts)
            .filter(|contact| contact.is_within(gap))
        {
            let own = contact.outcome.impulse;
            impulse = impulse.saturating_add(contact.in_newton_seconds(own, bodies));
            // A belt, or a wheel's ramp, closes without pushing.
            let rank = (own.is_positive(), contact.data.approach(bodies));
            if hardest.is_none_or(|(best, _)| rank > best) {
                hardest = Some((rank, contact));
            }
        }
        let Some(((has_pushed, speed), contact)) = hardest else {
            return self.end_touch(index);
        };
        let is_hit = has_pushed && speed >= self.header.hit_speed && speed.is_positive();
        if had_begun && !is_hit {
            return;
        }
        let (point, parts, normal) = (
            self.place_of(contact, both),
            contact.parts,
            contact.data.normal,
        );
        self.pairs[index].set(Mark::Began, true);
        for (kind, happened) in [(Kind::Begin, !had_begun), (Kind::Hit, is_hit)] {
            if happened && let Some(record) = self.emit(kind, both.map(Some)) {
                (record.point, record.parts, record.normal) = (point, parts, normal);
                (record.speed, record.impulse) = (speed.max(Fx::ZERO), impulse);
            }
        }
    }

    /// Where the middle of a contact's load is when the gap has closed.
    fn place_of(&self, contact: &ContactState, both: [BodyIx; 2]) -> crate::Vec3 {
        let bodies = states(self.bodies, both);
        let ContactData {
            centres, normal, ..
        } = contact.data;
        let gap = contact.outcome.separation[0].max(Fx::ZERO);
        let closing = (bodies[0].velocity - bodies[1].velocity).along(normal);
        let step = self.header.timing.step;
        let time = if closing.is_positive() {
            gap.ratio::<20, 30>(closing).min(step)
        } else {
            Fx::ZERO
        };
        let mover = usize::from(!bodies[1].is_static());
        let body = bodies[mover];
        body.position
            + (body.frame.axes.outer_of(centres[mover]) + body.velocity.scaled(time)).to_vec3()
    }

    /// Emits the end of a touch or of a visit, if one had begun.
    pub(super) fn end_touch(&mut self, index: PairIx) {
        let pair = &mut self.pairs[index];
        if !pair.is(Mark::Began) {
            return;
        }
        pair.set(Mark::Began, false);
        let [a, b] = pair.bodies.map(Some);
        match (pair.is(Mark::Senses), pair.is(Mark::SecondSenses)) {
            (false, _) => self.emit(Kind::End, [a, b]),
            (true, false) => self.emit(Kind::Leave, [a, b]),
            (true, true) => self.emit(Kind::Leave, [b, a]),
        };
    }

    /// Tests the sensors once the bodies have moved, so that a wall keeps a body out of one behind it.
    pub(super) fn sense(&mut self, hooks: &mut MaybeHooks<'_>) {
        let mut active = Cursor::over(self.header.pairs);
        while self.header.watchers > 0
            && let Some(index) = active.next(self.active).map(PairIx)
        {
            if self.pairs[index].is(Mark::Senses) {
                self.sense_pair(index, hooks);
            }
        }
    }

    fn sense_pair(&mut self, index: PairIx, hooks: &mut MaybeHooks<'_>) {
        let both = self.pairs[index].bodies;
        let (mut is_inside, mut has_crossed) = (false, false);
        if self.is_live(index) && self.hooks_allow(hooks, both) {
            let [a, b] = states(self.bodies, both);
            let slop = a.slop.min(b.slop);
            // Swept back along the way that they came.
            let travel = self.shift_of(both[0]) - self.shift_of(both[1]);
            let mut meeting = Meeting::new();
            self.meet(
                [a, b],
                a.position.to(b.position),
                Reach {
                    travel,
                    margin: slop,
                    slop,
                },
                &mut meeting,
            );
            for manifold in meeting.manifolds.iter() {
                let (gap, normal) = (
                    manifold.least_separation(),
                    a.frame.axes.outer_of(manifold.normal),
                );
                is_inside |= !gap.is_positive() && manifold.lead == V3::ZERO;
                has_crossed |= gap + slop < -travel.along(normal);
            }
        }
        let pair = &mut self.pairs[index];
        if (is_inside || has_crossed) && !pair.is(Mark::Began) {
            let side = usize::from(self.bodies[both[1]].is_sensor());
            pair.set(Mark::Began, true);
            pair.set(Mark::SecondSenses, side == 1);
            self.emit(Kind::Enter, [both[side], both[1 - side]].map(Some));
        }
        if !is_inside {
            self.end_touch(index);
        }
        if !both.iter().any(|body| self.awake.has(body.0)) {
            self.active.remove(index.0);
        }
    }

    /// How far the solver has moved a body's centre in this step.
    #[inline]
    pub(super) fn shift_of(&self, index: BodyIx) -> Point {
        if self.stepped.has(index.0) {
            self.movements[index.slot()].linear.convert()
        } else {
            V3::ZERO
        }
    }
}
