//! Vehicles in the solver.

use super::solver::Solver;
use crate::dynamics::Pass;
use crate::math::Fx;
use crate::slots::BitSet;
use crate::tuning::{WHEEL_JOLT, WHEEL_JOLT_PASSES};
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
    pub(super) fn solve_vehicles(&mut self, pass: Pass, is_first: bool) {
        for index in 0..self.world.header.vehicles.reached as usize {
            let Some(mut rig) = self.rig(index) else {
                continue;
            };
            if pass == Pass::WarmStart {
                if is_first {
                    rig.warm_start();
                }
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
            for rows in serial.iter_mut().filter(|rows| rows.holds(0, slot)) {
                self.pass_one(rows, pass);
            }
            self.serial = serial;
        }
    }
}
