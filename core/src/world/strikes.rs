//! Vehicles in the solver, and the extra care that their wheels need when they strike something.

use bytemuck::Zeroable;

use super::contacts::Meeting;
use super::pairs::PairIx;
use super::solver::Solver;
use crate::collide::Reach;
use crate::dynamics::{BodyIx, ContactData, Pass};
use crate::math::{Fx, Speed};
use crate::slots::BitSet;
use crate::tuning::{CONTACT_MARGIN, WHEEL_JOLT, WHEEL_JOLT_PASSES, WHEEL_STRIKE_PER_RADIUS};
use crate::vehicle::Rig;

impl Solver<'_, '_> {
    /// `None` unless the slot holds a vehicle that is awake.
    fn rig(&mut self, index: usize) -> Option<Rig<'_>> {
        let world = &mut *self.world;
        let state = &mut world.vehicles[index];
        (state.is_alive() && world.awake.has(state.chassis.0)).then_some(Rig {
            state,
            rows: &mut world.vehicle_rows[index],
            bodies: world.bodies,
            motions: world.motions,
            movements: world.movements,
            timing: &world.header.timing,
            guard: &mut self.guard,
        })
    }

    #[inline(never)]
    pub(super) fn prepare_vehicles(&mut self) {
        for index in 0..self.world.header.vehicles.reached as usize {
            if let Some(mut rig) = self.rig(index) {
                rig.prepare();
            }
        }
    }

    /// Joints go after contacts, so that a wheel stays on its axle whatever it meets.
    #[inline(never)]
    pub(super) fn solve_vehicles(&mut self, pass: Pass) {
        for index in 0..self.world.header.vehicles.reached as usize {
            let Some(mut rig) = self.rig(index) else {
                continue;
            };
            if pass == Pass::WarmStart {
                rig.warm_start();
                rig.solve_springs();
                continue;
            }
            if pass == Pass::Relax {
                rig.follow();
                rig.solve_clutches();
            }
            for wheel in 0..rig.state.wheels().len() {
                self.solve_wheel(index, wheel, pass);
            }
        }
    }

    fn solve_wheel(&mut self, vehicle: usize, wheel: usize, pass: Pass) {
        let slot = self.world.vehicles[vehicle].wheels()[wheel].body.slot();
        let solve_joint = |solver: &mut Self| {
            solver.rig(vehicle).map_or(Fx::ZERO, |mut rig| {
                rig.solve_wheel(wheel, pass == Pass::Push)
            })
        };
        let mut passes = 0;
        while solve_joint(self) > WHEEL_JOLT && passes < WHEEL_JOLT_PASSES {
            passes += 1;
            let serial = core::mem::take(&mut self.serial);
            for rows in serial
                .iter_mut()
                .filter(|rows| rows.slot(0, 0) == slot || rows.slot(1, 0) == slot)
            {
                self.pass_one(rows, pass);
            }
            self.serial = serial;
        }
    }

    /// Collides again, from where the bodies have got to, each contact at which a wheel began the step
    /// closing fast.
    #[inline(never)]
    pub(super) fn renew_strikes(&mut self) {
        for index in 0..self.serial.len() {
            let Some(contact) = self.serial[index].contact(0) else {
                continue;
            };
            let (world, contact) = (&*self.world, &self.world.contacts[contact]);
            let both = world.pairs[PairIx(contact.pair)].bodies;
            let [a, b] = both.map(|body| &world.bodies[body]);
            let Some(wheel) = both
                .into_iter()
                .rfind(|&body| world.bodies[body].is_mounted_wheel())
            else {
                continue;
            };
            let closing: Speed = (a.velocity - b.velocity)
                .dot(contact.data.normal)
                .round_saturating();
            if closing.scaled(world.header.timing.step)
                > world.bodies[wheel]
                    .frame
                    .radius
                    .over(WHEEL_STRIKE_PER_RADIUS)
            {
                let data = self.collide_midway(both, &contact.data);
                self.serial[index].restart(
                    &data,
                    [&a.frame, &b.frame],
                    world.movements,
                    &world.header.timing,
                );
                self.forget_blow(wheel);
            }
        }
    }

    /// The contact for the coming substep that is most like `first`. It has no points if none is left.
    fn collide_midway(&self, both: [BodyIx; 2], first: &ContactData) -> ContactData {
        let world = &*self.world;
        let bodies = both.map(|body| &world.bodies[body]);
        let [a, b] = [0, 1].map(|side| {
            bodies[side].position + world.movements[first.slots[side] as usize].linear.to_vec3()
        });
        let [from, to] = first.slots.map(|slot| world.motions[slot as usize].linear);
        let travel = (to - from).scaled(world.header.timing.substep);
        let reach = Reach {
            travel,
            margin: CONTACT_MARGIN,
            slop: bodies[0].slop.min(bodies[1].slop),
        };
        let meeting = Meeting::new(bodies, b - a, reach, world.height_fields, world.geometry);

        let mut data = ContactData {
            count: Fx::ZERO,
            friction_impulses: Zeroable::zeroed(),
            ..*first
        };
        let old_normal = bodies[0].frame.axes.to_inner(first.normal);
        if let Some(manifold) = meeting
            .manifolds
            .iter()
            .max_by_key(|manifold| manifold.normal.along(old_normal))
        {
            meeting.renew(&mut data, manifold, bodies);
        }
        data
    }

    fn forget_blow(&mut self, wheel: BodyIx) {
        if let Some(vehicle) = self.world.bodies[wheel].vehicle() {
            self.world.vehicles[vehicle as usize].forget_blow(wheel);
        }
    }
}
