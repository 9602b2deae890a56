//! The bodies' side of the solver: into it, through the substeps, and out again.

use bytemuck::Zeroable;

use super::Flags;
use super::pairs::PairIx;
use super::solver::Solver;
use crate::dynamics::{BodyIx, Movement, Pass, Trait, states};
use crate::limits::POSITION;
use crate::math::lane::rarely;
use crate::math::{Fx, V3};
use crate::slots::{BitSet, Cursor};
use crate::{Real, features};

impl Solver<'_, '_> {
    pub(super) fn start_bodies(&mut self) {
        let world = &mut *self.world;
        (world.motions[0], world.movements[0], world.drives[0]) = Zeroable::zeroed();
        let words = world.header.body_words();
        world.stepped[..words].copy_from_slice(&world.awake[..words]);
        let mut awake = Cursor::over(world.header.bodies);
        while let Some(index) = awake.next(world.awake).map(BodyIx) {
            let (body, slot) = (&mut world.bodies[index], index.slot());
            world.motions[slot].start(
                &mut world.drives[slot],
                body,
                world.header.gravity,
                &world.header.timing,
                &mut self.guard,
            );
            world.movements[slot] = Movement::zeroed();
            self.any_locks |= body.locks().need_holding();
            self.any_gyroscopes |= world.drives[slot].gyroscope.is_on();
            world.list[self.awake] = index.0;
            self.awake += 1;
        }
    }

    #[inline(always)]
    pub fn kick(&mut self) {
        let world = &mut *self.world;
        for &index in &world.list[..self.awake] {
            let slot = BodyIx(index).slot();
            world.motions[slot].kick(&mut world.drives[slot], &mut self.guard);
        }
    }

    #[inline(always)]
    pub fn drift(&mut self) {
        let world = &mut *self.world;
        for &index in &world.list[..self.awake] {
            let slot = BodyIx(index).slot();
            world.movements[slot].drift(&world.motions[slot], world.header.timing.substep);
        }
    }

    /// Has the last word in each pass.
    #[inline(never)]
    pub fn end_pass(&mut self, pass: Pass, is_first: bool) {
        if self.any_rolling && (pass == Pass::Relax || (pass == Pass::WarmStart && is_first)) {
            self.resist_rolling(pass);
        }
        let corrects = self.any_gyroscopes && matches!(pass, Pass::WarmStart | Pass::Relax);
        if !corrects && !self.any_locks {
            return;
        }
        let world = &mut *self.world;
        for index in world.list[..self.awake].iter().copied().map(BodyIx) {
            let (body, motion, drive) = (
                &world.bodies[index],
                &mut world.motions[index.slot()],
                &mut world.drives[index.slot()],
            );
            if corrects && drive.gyroscope.is_on() {
                drive.set_aside(motion);
                drive.gyroscope.solve(&mut motion.angular, &mut self.guard);
                drive.set_aside(motion);
            }
            if self.any_locks && body.locks().need_holding() {
                drive.set_aside(motion);
                body.locks().hold(motion, &body.frame, &mut self.guard);
                drive.set_aside(motion);
            }
        }
    }

    fn resist_rolling(&mut self, pass: Pass) {
        let world = &mut *self.world;
        for ticket in &world.solved[..self.contacts] {
            let contact = &mut world.contacts[ticket.contact()];
            if contact.rolling_resistance != Fx::ZERO
                && let Ok(motions) = world
                    .motions
                    .get_disjoint_mut(contact.slots.map(|slot| slot as usize))
            {
                let bodies = states(world.bodies, world.pairs[PairIx(contact.pair)].bodies);
                contact.resist_rolling(pass, bodies, motions, &mut self.guard);
            }
        }
    }

    pub(super) fn finish_bodies(&mut self) -> Flags {
        let mut flags = Flags::NONE;
        for i in 0..self.awake {
            flags |= self.finish_body(BodyIx(self.world.list[i]));
        }
        flags | Flags::CLAMPED.when(self.guard.clamped)
    }

    #[inline]
    fn finish_body(&mut self, index: BodyIx) -> Flags {
        let world = &mut *self.world;
        let is_free = |part: BodyIx| world.bodies[part].contacts == 0;
        let may_fly = !world.bodies[index].has_joints()
            && match world.bodies[index].vehicle().filter(|_| features::VEHICLES) {
                Some(vehicle) => {
                    let vehicle = &world.vehicles[vehicle as usize];
                    vehicle.wheels().iter().all(|wheel| is_free(wheel.body))
                        && is_free(vehicle.chassis)
                }
                None => true,
            };
        let (body, slot, timing) = (&mut world.bodies[index], index.slot(), &world.header.timing);
        let solved = (
            &world.motions[slot],
            &world.movements[slot],
            &world.drives[slot],
        );
        let is_slow = body.finish_step(solved, may_fly, timing, &mut self.guard);
        body.slow_steps = if is_slow {
            (body.slow_steps + 1).min(timing.steps_to_sleep)
        } else {
            0
        };
        if body.is(Trait::Aimed) {
            // It keeps its velocity until the next step begins, for whatever rides on it.
            body.set(Trait::Aimed, false);
            body.set(Trait::Arrived, true);
            world.prodded.insert(index.0);
        }
        let is_out = !body
            .position
            .to_array()
            .iter()
            .all(|part| POSITION.contains(part));
        if is_out {
            rarely();
            let inside = |part: Real| part.clamp(*POSITION.start(), *POSITION.end());
            (body.position, body.velocity) = (body.position.map(inside), V3::ZERO);
        }
        world.refit(index);
        Flags::OUT_OF_WORLD.when(is_out)
    }
}
