//! Sleep. An island is a set of dynamic bodies tied by contacts and joints, and it sleeps and wakes
//! as one. Islands are not stored: they are walked when one might change.

use super::joints::JoinedTo;
use super::pairs::{Mark, Pair, PairIx, PairsOf};
use super::store::Store;
use crate::dynamics::{BodyIx, BodyState, Trait, states};
use crate::math::V3;
use crate::slots::{BitSet, Bits, Cursor};
use crate::{BodyKind, Real, features};

impl Pair {
    fn is_propped_by(&self, body: BodyIx) -> bool {
        usize::from(self.prop) == 1 + self.side_of(body)
    }

    /// The masses of its bodies, with zero for one that does not yield.
    pub fn masses(&self, bodies: [&BodyState; 2]) -> [Real; 2] {
        [0, 1].map(|side| {
            if usize::from(self.prop) == 1 + side {
                Real::ZERO
            } else {
                bodies[side].mass
            }
        })
    }
}

impl Store<'_> {
    /// A body that is touched by an awake or a new one wakes. A pair with no awake body is left alone.
    #[inline]
    pub(super) fn wake_or_rest(&mut self, index: PairIx, is_new: bool) {
        let pair = &self.pairs[index];
        let awake = pair.bodies.map(|body| self.awake.has(body.0));
        if awake == [false; 2] && !(pair.touches() && is_new && !pair.is(Mark::Quiet)) {
            if !pair.touches() {
                self.end_touch(index);
            }
            self.active.remove(index.0);
        } else if pair.touches() {
            let sleeps = |side: usize| !awake[side] && self.bodies[pair.bodies[side]].is_dynamic();
            if pair.prop != 0 || sleeps(0) || sleeps(1) {
                self.wake_or_prop(index);
            }
        }
    }

    /// Wakes a touching pair's bodies, unless one is touched more gently than it asks.
    fn wake_or_prop(&mut self, index: PairIx) {
        let pair = &self.pairs[index];
        let (both, bodies) = (pair.bodies, states(self.bodies, pair.bodies));
        let sleeps_on = |&side: &usize| {
            let threshold = bodies[side].wake_speed;
            let is_gentle =
                |contact: &crate::dynamics::ContactState| contact.data.approach(bodies) < threshold;
            threshold.is_positive()
                && bodies.iter().all(|body| body.is_dynamic())
                && both.map(|body| self.awake.has(body.0)) == [side == 1, side == 0]
                && pair.contacts(self.contacts).all(is_gentle)
        };
        let prop = (0..2).find(sleeps_on).map_or(0, |side| side as u8 + 1);
        if core::mem::replace(&mut self.pairs[index].prop, prop) != prop {
            let masses = self.pairs[index].masses(bodies);
            let mut next = self.pairs[index].first_contact;
            while let Some(contact) = next.some() {
                self.contacts[contact].data.share_between(masses);
                next = self.contacts[contact].next;
            }
        }
        for body in both {
            if prop == 0 && self.bodies[body].is_dynamic() && !self.awake.has(body.0) {
                self.disturb(body);
            }
        }
    }

    /// Wakes a body's island, and starts the body's wait for sleep again.
    pub(super) fn disturb(&mut self, index: BodyIx) {
        let body = &mut self.bodies[index];
        body.slow_steps = 0;
        if !body.is_static() {
            self.prodded.insert(index.0);
        }
        match body.kind() {
            BodyKind::Kinematic if (body.velocity, body.spin) == (V3::ZERO, V3::ZERO) => {}
            BodyKind::Kinematic if !self.awake.has(index.0) => {
                self.wake_one(index);
                self.wake_joined(index);
            }
            _ => self.wake_island(index),
        }
    }

    /// Wakes what hangs from a body by joints.
    pub(super) fn wake_joined(&mut self, index: BodyIx) {
        let mut joined = JoinedTo::new(index, self.bodies);
        while features::JOINTS
            && let Some(other) = joined.next(self.joints)
        {
            self.wake_island(other);
        }
    }

    fn wake_island(&mut self, index: BodyIx) {
        if self.bodies[index].is_dynamic() && !self.awake.has(index.0) {
            let (count, _) = self.list_island(index);
            for i in 0..count {
                self.marks.remove(self.list[i]);
                self.wake_one(BodyIx(self.list[i]));
            }
        }
    }

    fn wake_one(&mut self, index: BodyIx) {
        self.awake.insert(index.0);
        self.bodies[index].slow_steps = 0;
        self.bodies[index].set(Trait::PlacedAsleep, false);
        let mut pairs = PairsOf::new(index, self.bodies);
        while let Some(pair) = pairs.next(self.pairs) {
            self.active.insert(pair.0);
        }
    }

    /// Lists and marks the island of a dynamic body. Returns its size, and whether all of it may sleep.
    fn list_island(&mut self, seed: BodyIx) -> (usize, bool) {
        let (mut count, mut visited, mut may_sleep) = (0, 0, true);
        self.enlist(seed, &mut count);
        while visited < count {
            let index = BodyIx(self.list[visited]);
            visited += 1;
            may_sleep &= self.is_drowsy(index);
            for part in self.vehicle_parts(index) {
                self.enlist(part, &mut count);
            }
            let mut joined = JoinedTo::new(index, self.bodies);
            while features::JOINTS
                && let Some(other) = joined.next(self.joints)
            {
                if self.bodies[other].is_dynamic() {
                    self.enlist(other, &mut count);
                } else {
                    may_sleep &= !self.awake.has(other.0);
                }
            }
            let mut pairs = PairsOf::new(index, self.bodies);
            while let Some(pair) = pairs.next(self.pairs) {
                let pair = &self.pairs[pair];
                let other = pair.other_than(index);
                if pair.touches() && (self.awake.has(other.0) || !pair.is_propped_by(other)) {
                    if self.bodies[other].is_dynamic() {
                        self.enlist(other, &mut count);
                    } else {
                        may_sleep &= !self.awake.has(other.0);
                    }
                }
            }
        }
        (count, may_sleep)
    }

    #[inline]
    fn enlist(&mut self, index: BodyIx, count: &mut usize) {
        if !self.marks.has(index.0) {
            self.marks.insert(index.0);
            self.list[*count] = index.0;
            *count += 1;
        }
    }

    #[inline]
    fn is_drowsy(&self, index: BodyIx) -> bool {
        let body = &self.bodies[index];
        body.slow_steps >= self.header.timing.steps_to_sleep
            && !body
                .vehicle()
                .is_some_and(|vehicle| self.vehicles[vehicle as usize].is_busy())
    }

    pub(super) fn put_islands_to_sleep(&mut self) {
        let mut any_marked = false;
        let mut awake = Cursor::over(self.header.bodies);
        while let Some(index) = awake.next(self.awake).map(BodyIx) {
            let body = &self.bodies[index];
            if !body.is_dynamic() {
                if (body.velocity, body.spin) == (V3::ZERO, V3::ZERO) {
                    self.awake.remove(index.0);
                }
            } else if self.header.may_sleep != 0
                && self.is_drowsy(index)
                && !self.marks.has(index.0)
            {
                any_marked = true;
                let (count, may_sleep) = self.list_island(index);
                for &member in self.list[..count].iter().filter(|_| may_sleep) {
                    self.awake.remove(member);
                    let body = &mut self.bodies[BodyIx(member)];
                    (body.velocity, body.spin) = (V3::ZERO, V3::ZERO);
                }
            }
        }
        if any_marked {
            bytemuck::fill_zeroes(&mut self.marks[..Bits::words_for(self.header.bodies.reached)]);
        }
    }
}
