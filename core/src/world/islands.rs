//! Sleep. An island is a set of dynamic bodies tied by contacts and joints, and it sleeps and wakes
//! as one. Islands are not stored: they are walked when one might change.

use super::joints::JoinedTo;
use super::pairs::PairsOf;
use super::store::Store;
use crate::dynamics::BodyIx;
use crate::math::V3;
use crate::slots::{BitSet, Bits, Cursor};
use crate::{BodyKind, features};

impl Store<'_> {
    /// Wakes a body's island, and starts the body's wait for sleep again.
    pub(super) fn disturb(&mut self, index: BodyIx) {
        let body = &mut self.bodies[index];
        body.slow_steps = 0;
        match body.kind() {
            BodyKind::Kinematic if (body.velocity, body.spin) == (V3::ZERO, V3::ZERO) => {}
            BodyKind::Kinematic if !self.awake.has(index.0) => self.wake_one(index),
            BodyKind::Dynamic if !self.awake.has(index.0) => {
                let (count, _) = self.list_island(index);
                for i in 0..count {
                    self.marks.remove(self.list[i]);
                    self.wake_one(BodyIx(self.list[i]));
                }
            }
            _ => {}
        }
    }

    fn wake_one(&mut self, index: BodyIx) {
        self.awake.insert(index.0);
        self.bodies[index].slow_steps = 0;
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
                if self.pairs[pair].touches() {
                    let other = self.pairs[pair].other_than(index);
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

    /// The last stage of a step.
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
