//! Vehicles in the solver.

use super::solver::Solver;
use crate::dynamics::{BodyIx, Pass};
use crate::slots::BitSet;
use crate::tuning::WHEEL_JOLT_PASSES;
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
            // A wheel that is jolted is solved again with its contacts, before the next has its turn.
            let (mut jolted, mut passes) = (rig.solve_wheels(0, pass == Pass::Push), 0);
            while let Some(wheel) = jolted {
                let is_done = passes == WHEEL_JOLT_PASSES;
                if !is_done {
                    self.solve_contacts_of(self.world.vehicles[index].wheels()[wheel].body, pass);
                }
                let first = wheel + usize::from(is_done);
                jolted = self
                    .rig(index)
                    .and_then(|mut rig| rig.solve_wheels(first, pass == Pass::Push));
                passes = if jolted == Some(wheel) { passes + 1 } else { 0 };
            }
        }
    }

    fn solve_contacts_of(&mut self, wheel: BodyIx, pass: Pass) {
        let serial = core::mem::take(&mut self.serial);
        for rows in serial.iter_mut().filter(|rows| rows.holds(0, wheel.slot())) {
            self.pass_one(rows, pass);
        }
        self.serial = serial;
    }
}
