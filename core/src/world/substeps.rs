//! The order of the solver's work in one step.

use super::solver::{Solver, Work};
use crate::dynamics::Pass;
use crate::features;
use crate::math::lane::{Kernel, Lane};
use crate::tuning::BOUNCE_PASSES;

impl Kernel for &mut Solver<'_, '_> {
    #[inline(always)]
    fn run<L: Lane>(self) {
        let batches = self.lay_out::<L>();
        self.prepare(batches);
        self.with_serial(Work::Prepare);
        if features::VEHICLES {
            self.prepare_vehicles();
        }
        let joints = if features::JOINTS {
            self.prepare_joints()
        } else {
            None
        };
        for substep in 0..self.world.header.timing.substeps {
            self.kick();
            for pass in [Pass::WarmStart, Pass::Push, Pass::Relax] {
                if pass == Pass::Relax {
                    self.drift();
                    if let Some(assemblies) = joints {
                        self.follow_joints(assemblies);
                    }
                }
                if pass != Pass::WarmStart || substep == 0 {
                    self.pass(batches, pass);
                    self.with_serial(Work::Pass(pass));
                } else if core::mem::take(&mut self.guard.is_friction_hot) {
                    self.cool_friction(batches);
                    self.with_serial(Work::CoolFriction);
                }
                if features::VEHICLES {
                    self.solve_vehicles(pass, substep == 0);
                }
                if let Some(assemblies) = joints {
                    self.solve_joints(assemblies, pass);
                }
                if pass == Pass::Push && self.world.header.deformable_words() != 0 {
                    self.step_deformables(substep);
                }
                self.end_pass(pass, substep == 0);
            }
        }
        if let Some(assemblies) = joints {
            self.finish_joints(assemblies);
        }
        let bounces = self.store_and_aim(batches) | self.with_serial(Work::StoreAndAim);
        if !bounces {
            return;
        }
        self.brace(batches);
        self.with_serial(Work::Brace);
        for _ in 0..BOUNCE_PASSES {
            self.pass(batches, Pass::Bounce);
            self.with_serial(Work::Pass(Pass::Bounce));
            if let Some(assemblies) = joints {
                self.solve_joints(assemblies, Pass::Bounce);
            }
            self.end_pass(Pass::Bounce, false);
        }
        if joints.is_some() {
            self.recall_pins();
        }
        self.store_bounces(batches);
        self.with_serial(Work::StoreBounces);
    }
}
