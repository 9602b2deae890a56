//! Which bodies form an assembly, and in what order its joints are solved.
//!
//! The order is reverse Cuthill–McKee: breadth first from a far end, and then backward. A tree's factor
//! then has no entry that its matrix lacks, and a ring's or a ladder's is narrow.

use bytemuck::Zeroable;

use super::lists::JointsOf;
use crate::dynamics::BodyIx;
use crate::joint::{Assembly, JointIx, Link, Member, Rigging};
use crate::slots::{BitSet, Bits};

pub(super) const UNPLACED: u32 = u32::MAX;

impl Rigging<'_> {
    /// Which member, or which knot, a body with joints is.
    pub(super) fn place_of(&mut self, body: BodyIx) -> &mut u32 {
        let first = JointIx(self.bodies[body].first_joint);
        &mut self.lists.places[2 * first.0 as usize + self.joints[first].side_of(body)]
    }

    pub(super) fn yields(&self, body: BodyIx, awake: &[Bits]) -> bool {
        body.some()
            .is_some_and(|body| self.bodies[body].is_dynamic() && awake.has(body.0))
    }

    /// The last body that a walk from `seed` reaches. Members from `start` are free for its queue.
    fn far_end(&mut self, seed: BodyIx, start: usize, awake: &[Bits]) -> BodyIx {
        let (mut visited, mut end) = (start, start + 1);
        (self.scratch.members[start].body, *self.place_of(seed)) = (seed, 0);
        while visited < end {
            let mut joints = JointsOf::new(self.scratch.members[visited].body, self.bodies);
            visited += 1;
            while let Some((joint, other)) = joints.next_sound(self.joints) {
                if !self.lists.is_pin(joint)
                    && self.yields(other, awake)
                    && core::mem::replace(self.place_of(other), 0) == UNPLACED
                {
                    self.scratch.members[end].body = other;
                    end += 1;
                }
            }
        }
        for member in start..end {
            *self.place_of(self.scratch.members[member].body) = UNPLACED;
        }
        self.scratch.members[end - 1].body
    }

    /// Lists the members and links of the assembly of `seed`, after those of `last`. Pins are no part of it.
    pub(super) fn assemble(&mut self, seed: BodyIx, last: &Assembly, awake: &[Bits]) -> Assembly {
        let (mut visited, mut links) = (last.members().end, last.links().end);
        let seed = self.far_end(seed, visited, awake);
        let (mut members, mut is_anchored, mut is_touched) = (visited, false, false);
        let mut is_knotted = false;
        let mut enrol = |rigging: &mut Self, body: BodyIx| {
            let moving = body.some().filter(|body| awake.has(body.0));
            rigging.scratch.members[members] =
                Member::new(moving.map(|body| (body, &rigging.bodies[body])));
            members += 1;
            members as u32 - 1
        };
        let mut last_member = enrol(self, seed);
        *self.place_of(seed) = last_member;
        while visited as u32 <= last_member {
            let (own, member) = (visited as u32, &self.scratch.members[visited]);
            visited += 1;
            if !member.is_dynamic() {
                continue;
            }
            let body = member.body;
            let state = &self.bodies[body];
            is_touched |= state.is_touched() || state.locks().need_holding();
            let mut joints = JointsOf::new(body, self.bodies);
            while let Some((joint, other)) = joints.next_sound(self.joints) {
                if self.lists.is_pin(joint) {
                    is_knotted = true;
                    continue;
                }
                // All that cannot yield is one body as far as loops go.
                let yields = self.yields(other, awake);
                let mut place = if yields {
                    *self.place_of(other)
                } else {
                    UNPLACED
                };
                if place < own {
                    continue;
                }
                let closes_loop =
                    place != UNPLACED || (!yields && core::mem::replace(&mut is_anchored, true));
                if place == UNPLACED {
                    place = enrol(self, other);
                    last_member = place;
                    if yields {
                        *self.place_of(other) = place;
                    }
                }
                let link = &mut self.scratch.links[links];
                *link = Link::zeroed();
                (link.joint, link.closes_loop) = (joint, closes_loop.into());
                link.members = if self.joints[joint].side_of(body) == 0 {
                    [own, place]
                } else {
                    [place, own]
                };
                links += 1;
            }
        }
        let mut assembly = Assembly::after(last, links as u32, last_member + 1);
        assembly.is_touched = (is_touched || is_knotted).into();
        assembly.is_knotted = is_knotted.into();
        self.scratch.links[assembly.links()].reverse();
        assembly
    }
}
