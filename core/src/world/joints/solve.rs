//! Joints in the solver: which bodies form an assembly, and in what order its joints are solved.
//!
//! The order is reverse Cuthill–McKee: breadth first from a far end, and then backward. A tree's factor
//! then has no entry that its matrix lacks, and a ring's or a ladder's is narrow.

use bytemuck::Zeroable;

use super::lists::JointsOf;
use crate::dynamics::{BodyIx, Drive, Pass};
use crate::joint::{Assembly, JointIx, Link, Member, Rigging, Scratch};
use crate::slots::{BitSet, Bits};
use crate::world::solver::Solver;
use crate::{JointId, Lanes};

const UNPLACED: u32 = u32::MAX;

/// The assemblies that are awake in a step.
#[derive(Clone, Copy)]
pub(in crate::world) struct Assemblies {
    count: usize,
    lanes: Lanes,
}

impl Rigging<'_> {
    /// Which member a dynamic body with joints is.
    fn place_of(&mut self, body: BodyIx) -> &mut u32 {
        let first = JointIx(self.bodies[body].first_joint);
        &mut self.scratch.places[2 * first.0 as usize + self.joints[first].side_of(body)]
    }

    fn yields(&self, body: BodyIx, awake: &[Bits]) -> bool {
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
            while let Some((_, other)) = joints.next_sound(self.joints) {
                if self.yields(other, awake)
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

    /// Lists the members and links of the assembly of `seed`, after those of `last`.
    fn assemble(
        &mut self,
        seed: BodyIx,
        last: &Assembly,
        awake: &[Bits],
        drives: &[Drive],
    ) -> Assembly {
        let (mut visited, mut links) = (last.members().end, last.links().end);
        let seed = self.far_end(seed, visited, awake);
        let (mut members, mut is_anchored, mut is_touched) = (visited, false, false);
        let mut is_spinning = false;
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
            is_spinning |= drives[body.slot()].gyroscope.is_on();
            is_touched |=
                state.contacts != 0 || state.vehicle().is_some() || state.locks().need_holding();
            let mut joints = JointsOf::new(body, self.bodies);
            while let Some((joint, other)) = joints.next_sound(self.joints) {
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
        assembly.is_touched = is_touched.into();
        assembly.is_shared = (is_touched || is_spinning).into();
        self.scratch.links[assembly.links()].reverse();
        assembly
    }

    /// Joints make their rows afresh, and so start each substep by themselves.
    fn set_aside(&self, assembly: &Assembly, drives: &mut [Drive]) {
        if assembly.is_touched != 0 {
            self.slots(assembly)
                .for_each(|slot| drives[slot].set_aside(&self.motions[slot]));
        }
    }

    fn slots(&self, assembly: &Assembly) -> impl Iterator<Item = usize> {
        let members = self.scratch.members[assembly.members()].iter();
        members
            .filter(|member| member.is_dynamic())
            .map(|member| member.body.slot())
    }

    fn for_each(&mut self, count: usize, mut work: impl FnMut(&mut Self, &mut Assembly)) {
        for index in 0..count {
            let mut assembly = self.scratch.assemblies[index];
            work(self, &mut assembly);
            self.scratch.assemblies[index] = assembly;
        }
    }
}

macro_rules! rigging {
    ($solver:ident, $lanes:expr) => {
        Rigging {
            scratch: Scratch::new($solver.world.joint_rows),
            joints: $solver.world.joints,
            bodies: $solver.world.bodies,
            motions: $solver.world.motions,
            movements: $solver.world.movements,
            timing: &$solver.world.header.timing,
            lanes: $lanes,
            guard: &mut $solver.guard,
        }
    };
}

impl Solver<'_, '_> {
    /// Readies the joints of all awake bodies, if there are any.
    #[inline(never)]
    pub(in crate::world) fn prepare_joints(&mut self, lanes: Lanes) -> Option<Assemblies> {
        let slots = self.world.header.joints.slots;
        if slots.live == 0 {
            return None;
        }
        let mut rigging = rigging!(self, lanes);
        rigging.scratch.places[..2 * slots.reached as usize].fill(UNPLACED);
        let (mut count, mut last) = (0, Assembly::zeroed());
        for body in self.world.list[..self.awake]
            .iter()
            .map(|&index| BodyIx(index))
        {
            let is_joined = JointsOf::new(body, rigging.bodies)
                .next_sound(rigging.joints)
                .is_some();
            if is_joined && rigging.bodies[body].is_dynamic() && *rigging.place_of(body) == UNPLACED
            {
                last = rigging.assemble(body, &last, self.world.awake, self.world.drives);
                rigging.prepare(&mut last);
                rigging.scratch.assemblies[count] = last;
                count += 1;
            }
        }
        (count > 0).then_some(Assemblies { count, lanes })
    }

    #[inline(never)]
    pub(in crate::world) fn solve_joints(
        &mut self,
        Assemblies { count, lanes }: Assemblies,
        pass: Pass,
    ) {
        let drives = &mut *self.world.drives;
        rigging!(self, lanes).for_each(count, |rigging, assembly| {
            rigging.set_aside(assembly, drives);
            rigging.pass(assembly, pass);
            rigging.set_aside(assembly, drives);
            if pass == Pass::Relax && assembly.is_touched == 0 {
                for slot in rigging.slots(assembly) {
                    drives[slot].bear_nothing(&rigging.motions[slot]);
                }
            }
        });
    }

    #[inline(never)]
    pub(in crate::world) fn follow_joints(&mut self, Assemblies { count, lanes }: Assemblies) {
        let drives = &mut *self.world.drives;
        rigging!(self, lanes).for_each(count, |rigging, assembly| {
            rigging.set_aside(assembly, drives);
            rigging.follow(assembly);
            rigging.set_aside(assembly, drives);
        });
    }

    #[inline(never)]
    pub(in crate::world) fn finish_joints(&mut self, Assemblies { count, lanes }: Assemblies) {
        let (drives, mut links) = (&*self.world.drives, 0);
        rigging!(self, lanes).for_each(count, |rigging, assembly| {
            rigging.finish(assembly);
            links = assembly.links().end;
            // An assembly that nothing holds follows its parabola, as a single body does.
            let members = &rigging.scratch.members[assembly.members()];
            let fall = |member: &Member| {
                member
                    .is_dynamic()
                    .then(|| drives[member.body.slot()].kick[0])
            };
            if let Some(kick) = fall(&members[0]).filter(|_| assembly.is_touched == 0)
                && members.iter().all(|member| fall(member) == Some(kick))
            {
                for member in members {
                    rigging.movements[member.body.slot()].linear -=
                        (kick * rigging.timing.step.half()).round();
                }
            }
        });
        let mut from = 0;
        while let Some((link, joint)) = Scratch::new(self.world.joint_rows).next_broken(from..links)
        {
            self.report_break(joint);
            from = link + 1;
        }
    }

    #[cold]
    fn report_break(&mut self, index: JointIx) {
        let joint = &self.world.joints[index];
        let (bodies, user_data) = (joint.bodies, joint.user_data);
        let id = JointId {
            index: index.0,
            generation: joint.generation,
        };
        // They may collide from now on. Their pair, if they have one, is in use until the step ends.
        for body in bodies.into_iter().filter_map(BodyIx::some) {
            if self.world.bodies[body].is_dynamic() {
                self.world.moved.insert(body.0);
            }
        }
        self.world
            .emit_joint_broken(id, bodies.map(BodyIx::some), user_data);
    }
}
