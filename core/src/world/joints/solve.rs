//! Joints in the solver: first the net, then each assembly.

use bytemuck::Zeroable;

use super::assembling::UNPLACED;
use crate::JointId;
use crate::dynamics::{BodyIx, BodyState, Drive, Movement, Pass, Timing};
use crate::joint::tuning::LOOSE_SWEEPS;
use crate::joint::{Assembly, Job, JointIx, Net, Rigging, Stage, carve};
use crate::slots::{BitSet, Bits};
use crate::world::solver::Solver;

/// How many assemblies are awake in a step.
#[derive(Clone, Copy)]
pub(in crate::world) struct Assemblies(usize);

impl Rigging<'_> {
    /// Runs `work`. Joints make their rows afresh, and so start each substep by themselves.
    fn aside(
        &mut self,
        assembly: &mut Assembly,
        drives: &mut [Drive],
        work: impl FnOnce(&mut Self, &mut Assembly),
    ) {
        let mut set_aside = |rigging: &Self, assembly: &Assembly| {
            if assembly.is_touched != 0 {
                for body in rigging.dynamic_bodies(assembly) {
                    drives[body.slot()].set_aside(&rigging.motions[body.slot()]);
                }
            }
        };
        set_aside(self, assembly);
        work(self, assembly);
        set_aside(self, assembly);
    }

    fn dynamic_bodies(&self, assembly: &Assembly) -> impl Iterator<Item = BodyIx> {
        let members = self.scratch.members[assembly.members()].iter();
        members
            .filter(|member| member.is_dynamic())
            .map(|member| member.body)
    }
}

/// Joined bodies that nothing else holds follow their parabola, as a single body does.
fn fly(
    group: impl Iterator<Item = BodyIx> + Clone,
    (bodies, drives): (&[BodyState], &[Drive]),
    movements: &mut [Movement],
    timing: &Timing,
) {
    let mut falls = group.clone().map(|index| {
        let body = &bodies[index.some()?];
        (body.is_dynamic() && !body.is_touched() && !body.locks().need_holding())
            .then(|| drives[index.slot()].kick[0])
    });
    if let Some(Some(kick)) = falls.next()
        && falls.all(|fall| fall == Some(kick))
    {
        for body in group {
            movements[body.slot()].linear -= (kick * timing.step.half()).round();
        }
    }
}

impl Solver<'_, '_> {
    /// With the set of awake bodies, their drives, and the memory of a net of so many pins.
    pub(super) fn rigging(
        &mut self,
        pins: u32,
    ) -> (Rigging<'_>, &[Bits], &mut [Drive], &mut [i32]) {
        let world = &mut *self.world;
        let (lists, scratch, memory) = carve(world.joint_rows, pins as usize);
        let rigging = Rigging {
            scratch,
            lists,
            joints: world.joints,
            bodies: world.bodies,
            motions: world.motions,
            movements: world.movements,
            timing: &world.header.timing,
            guard: &mut self.guard,
        };
        (rigging, world.awake, world.drives, memory)
    }

    fn pins(&self) -> u32 {
        self.world.plan.first().map_or(0, |plan| plan.net.pins)
    }

    fn for_each_assembly(
        &mut self,
        Assemblies(count): Assemblies,
        mut work: impl FnMut(&mut Rigging<'_>, &mut Assembly, &mut [Drive]),
    ) {
        let (mut rigging, _, drives, _) = self.rigging(self.pins());
        for index in 0..count {
            let mut assembly = rigging.scratch.assemblies[index];
            work(&mut rigging, &mut assembly, drives);
            rigging.scratch.assemblies[index] = assembly;
        }
    }

    /// Returns whether a pin broke.
    #[inline(never)]
    fn run_net(&mut self, job: Job) -> bool {
        let (pins, world) = (self.pins() as usize, &mut *self.world);
        if pins == 0 {
            return false;
        }
        let mut stage = Stage {
            job,
            net: Net::new(carve(world.joint_rows, pins).2, &mut world.plan[0].net),
            joints: world.joints,
            bodies: world.bodies,
            motions: world.motions,
            movements: world.movements,
            timing: &world.header.timing,
            guard: &mut self.guard,
            is_torn: false,
        };
        let pushes = matches!(job, Job::Pass(_));
        if pushes {
            stage.net.set_aside(stage.motions, world.drives);
        }
        self.lanes.run(&mut stage);
        if pushes {
            stage.net.set_aside(stage.motions, world.drives);
        }
        stage.is_torn
    }

    /// Comes before the bodies enter the solver.
    #[inline(never)]
    pub(in crate::world) fn weigh_knots(&mut self) {
        if self.world.header.joints.slots.live != 0 {
            self.renew_plan();
            self.run_net(Job::Weigh);
        }
    }

    /// Comes after they have left it.
    #[inline(never)]
    pub(in crate::world) fn unweigh_knots(&mut self) {
        let (pins, world) = (self.pins() as usize, &mut *self.world);
        if pins != 0 {
            Net::new(carve(world.joint_rows, pins).2, &mut world.plan[0].net).unweigh(world.bodies);
        }
    }

    /// Readies the assemblies. `None` if no joint is awake.
    #[inline(never)]
    pub(in crate::world) fn prepare_joints(&mut self) -> Option<Assemblies> {
        let (slots, plan) = (self.world.header.joints.slots, *self.world.plan.first()?);
        if plan.seeds == 0 {
            return (plan.net.pins != 0).then_some(Assemblies(0));
        }
        let (mut rigging, awake, drives, _) = self.rigging(plan.net.pins);
        rigging.unplace(slots);
        let (mut count, mut last) = (0, Assembly::zeroed());
        for seed in 0..plan.seeds as usize {
            let body = rigging.lists.seeds[seed];
            if *rigging.place_of(body) == UNPLACED {
                last = rigging.assemble(body, &last, awake);
                let spins = |body: BodyIx| drives[body.slot()].gyroscope.is_on();
                last.is_shared =
                    (last.is_touched != 0 || rigging.dynamic_bodies(&last).any(spins)).into();
                rigging.prepare(&mut last);
                rigging.scratch.assemblies[count] = last;
                count += 1;
            }
        }
        Some(Assemblies(count))
    }

    #[inline(never)]
    pub(in crate::world) fn solve_joints(&mut self, assemblies: Assemblies, pass: Pass) {
        if pass == Pass::Relax && self.pins() != 0 {
            // To a joint, the pass of a bounce is a plain sweep that keeps no account.
            for _ in 0..LOOSE_SWEEPS {
                self.pass_joints(assemblies, Pass::Bounce, true);
            }
        }
        self.pass_joints(assemblies, pass, false);
    }

    fn pass_joints(&mut self, assemblies: Assemblies, pass: Pass, only_nets: bool) {
        self.run_net(Job::Pass(pass));
        self.for_each_assembly(assemblies, |rigging, assembly, drives| {
            if !only_nets || assembly.is_knotted != 0 {
                rigging.aside(assembly, drives, |rigging, assembly| {
                    rigging.pass(assembly, pass)
                });
            }
        });
    }

    #[inline(never)]
    pub(in crate::world) fn follow_joints(&mut self, assemblies: Assemblies) {
        self.for_each_assembly(assemblies, |rigging, assembly, drives| {
            rigging.aside(assembly, drives, |rigging, assembly| {
                rigging.follow(assembly)
            });
        });
        self.run_net(Job::Follow);
    }

    #[inline(never)]
    pub(in crate::world) fn finish_joints(&mut self, assemblies: Assemblies) {
        let (mut links, is_torn) = (0, self.run_net(Job::Finish));
        self.for_each_assembly(assemblies, |rigging, assembly, drives| {
            rigging.finish(assembly);
            links = assembly.links().end;
            if assembly.is_knotted == 0 {
                let members = rigging.scratch.members[assembly.members()].iter();
                fly(
                    members.map(|member| member.body),
                    (rigging.bodies, drives),
                    rigging.movements,
                    rigging.timing,
                );
            }
        });
        let (pins, adrift) = (self.pins(), self.world.plan[0].adrift as usize);
        let (rigging, _, drives, _) = self.rigging(pins);
        for net in rigging.lists.adrift[..adrift].split(|&body| body == BodyIx::NONE) {
            fly(
                net.iter().copied(),
                (rigging.bodies, drives),
                rigging.movements,
                rigging.timing,
            );
        }

        if is_torn {
            for joint in (0..self.world.header.joints.slots.reached).map(JointIx) {
                if self.world.joints[joint].is_broken != 0
                    && self.rigging(pins).0.lists.is_pin(joint)
                {
                    self.report_break(joint);
                }
            }
        }
        let mut from = 0;
        while let Some((link, joint)) = self.rigging(pins).0.scratch.next_broken(from..links) {
            self.report_break(joint);
            from = link + 1;
        }
    }

    /// Comes after a bounce.
    pub(in crate::world) fn recall_pins(&mut self) {
        self.run_net(Job::Recall);
    }

    #[cold]
    fn report_break(&mut self, index: JointIx) {
        self.world.plan[0].expire();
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
