//! The substeps of the solver, over every awake body.
//!
//! Contacts are solved colour by colour. No two of a colour share a dynamic body, so it makes no
//! difference how many of them are solved at once.

use bytemuck::Zeroable;

use super::Flags;
use super::hooks::MaybeHooks;
use super::pairs::PairIx;
use super::store::Store;
use crate::dynamics::{
    ContactData, ContactIx, ContactState, Frame, Motion, Movement, Pass, Rows, Timing, Trait,
};
use crate::math::lane::{self, Lane};
use crate::math::{Fx, Guard, V3, fx};
use crate::{Lanes, features};

/// What a lane with no contact reads.
static NO_CONTACT: ContactData = bytemuck::zeroed();
static NO_FRAME: Frame = bytemuck::zeroed();

/// The solver's hold on a world, for one step.
pub(super) struct Solver<'s, 'w> {
    pub world: &'s mut Store<'w>,
    /// How many bodies are awake. They are in `world.list`.
    pub awake: usize,
    /// How many contacts are solved. They are in `world.solved`.
    pub contacts: usize,
    /// The rows of the contacts that are solved one by one.
    pub serial: &'w mut [Rows],
    pub lanes: Lanes,
    pub guard: Guard,
    /// Whether these have any work in this step.
    pub any_locks: bool,
    pub any_gyroscopes: bool,
    pub any_rolling: bool,
}

impl Store<'_> {
    pub(super) fn solve(&mut self, lanes: Lanes, hooks: &mut MaybeHooks<'_>) -> Flags {
        let mut solver = Solver {
            world: self,
            awake: 0,
            contacts: 0,
            serial: &mut [],
            lanes,
            guard: Guard::default(),
            any_locks: false,
            any_gyroscopes: false,
            any_rolling: false,
        };
        if features::JOINTS {
            solver.weigh_knots();
        }
        solver.start_bodies();
        if solver.awake > 0 {
            lanes.run(&mut solver);
            solver.world.report_touches();
            if features::FRACTURE && solver.world.header.deformable_words() != 0 {
                solver.world.note_blows();
            }
            solver.world.sweep(hooks);
        } else if solver.world.header.deformable_words() != 0 {
            (0..solver.world.header.timing.substeps)
                .for_each(|substep| solver.step_deformables(substep));
        }
        let flags = solver.finish_bodies();
        if features::JOINTS {
            solver.unweigh_knots();
        }
        flags
    }
}

/// A job on the serial rows.
#[derive(Clone, Copy)]
pub(super) enum Work {
    Prepare,
    Pass(Pass),
    CoolFriction,
    StoreAndAim,
    Brace,
    StoreBounces,
}

impl Solver<'_, '_> {
    /// The scalar lane's copy of each job, compiled once for the serial rows.
    #[inline(never)]
    pub fn with_serial(&mut self, work: Work) -> bool {
        let serial = core::mem::take(&mut self.serial);
        let mut bounces = false;
        match work {
            Work::Prepare => serial.iter_mut().for_each(|rows| self.prepare_one(rows)),
            Work::Pass(pass) => self.pass(serial, pass),
            Work::CoolFriction => self.cool_friction(serial),
            Work::StoreAndAim => bounces = self.store_and_aim(serial),
            Work::StoreBounces => self.store_bounces(serial),
            Work::Brace => self.brace(serial),
        }
        self.serial = serial;
        bounces
    }

    /// A contact that was found ahead of time is prepared with its bodies as they stood then.
    fn prepare_one(&mut self, rows: &mut Rows) {
        let Some(contact) = rows.contact(0) else {
            return;
        };
        let ContactState {
            pair, foresight, ..
        } = self.world.contacts[contact];
        let present = (foresight != Fx::ZERO).then(|| {
            self.world.contacts[contact].data.advance = Fx::ZERO;
            self.world
                .look_ahead(self.world.pairs[PairIx(pair)].bodies, foresight)
        });
        self.prepare(core::slice::from_mut(rows));
        if let Some(present) = &present {
            self.world.return_to(present);
            rows.rewind(foresight, self.world.motions, &self.world.header.timing);
        }
    }

    /// Solves one serial contact once more.
    pub fn pass_one(&mut self, rows: &mut Rows, pass: Pass) {
        self.pass(core::slice::from_mut(rows), pass);
    }

    #[cfg_attr(target_arch = "x86_64", inline(always))]
    pub fn prepare<L: Lane>(&mut self, batches: &mut [Rows<L>]) {
        let world = &*self.world;
        let (mut data_copy, mut frame_copies) = (None, [None, None]);
        for batch in batches {
            for lane in 0..L::WIDTH {
                let slots = batch
                    .contact(lane)
                    .map_or([0; 2], |contact| world.contacts[contact].slots);
                batch.set_slots(lane, slots);
            }
            let data: &ContactData<L> = lane::view::<L, _, _>(
                &mut data_copy,
                #[inline(always)]
                |lane| {
                    batch
                        .contact(lane)
                        .map_or(&NO_CONTACT, |contact| &world.contacts[contact].data)
                },
            );
            let [first, second] = &mut frame_copies;
            let frames = [
                world.frames(&batch.slots[0], first),
                world.frames(&batch.slots[1], second),
            ];
            batch.prepare(data, frames, &world.header.timing);
        }
    }

    #[cfg_attr(target_arch = "x86_64", inline(always))]
    pub fn pass<L: Lane>(&mut self, batches: &mut [Rows<L>], pass: Pass) {
        let (world, guard) = (&mut *self.world, &mut self.guard);
        let (motions, movements, timing) =
            (&mut *world.motions, &*world.movements, &world.header.timing);
        // Each arm is compiled for its own pass.
        match pass {
            Pass::Push => push(batches, motions, guard),
            Pass::Relax => relax(batches, motions, movements, timing, guard),
            Pass::WarmStart | Pass::Bounce => {
                for batch in batches {
                    batch.solve(pass, motions, guard);
                }
            }
        }
    }

    #[cfg_attr(target_arch = "x86_64", inline(always))]
    pub fn cool_friction<L: Lane>(&mut self, batches: &mut [Rows<L>]) {
        for batch in batches {
            batch.cool_friction(self.world.motions, &mut self.guard);
        }
    }

    #[cfg_attr(target_arch = "x86_64", inline(always))]
    pub fn brace<L: Lane>(&mut self, batches: &mut [Rows<L>]) {
        for batch in batches {
            batch.brace(self.world.motions);
        }
    }

    #[cfg_attr(target_arch = "x86_64", inline(always))]
    pub fn store_bounces<L: Lane>(&mut self, batches: &[Rows<L>]) {
        for batch in batches {
            for (lane, contact) in (0..L::WIDTH)
                .map_while(|lane| batch.contact(lane))
                .enumerate()
            {
                batch.store_bounce(lane, &mut self.world.contacts[contact]);
            }
        }
    }

    /// Stores the impulses, sets up the bounces, and returns whether there are any.
    #[cfg_attr(target_arch = "x86_64", inline(always))]
    pub fn store_and_aim<L: Lane>(&mut self, batches: &mut [Rows<L>]) -> bool {
        let (world, mut bounces) = (&mut *self.world, false);
        for batch in batches {
            for lane in 0..L::WIDTH {
                let Some(contact) = batch.contact(lane) else {
                    break;
                };
                batch.store(lane, &mut world.contacts[contact]);
            }
            if batch.can_bounce() {
                bounces |= batch.aim_bounces(
                    world.movements,
                    |slot| world.first_motion(slot),
                    |contact| world.pull(contact),
                );
            }
        }
        bounces
    }
}

/// On a chip these are functions of their own, which leaves each all the registers.
#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
fn push<L: Lane>(batches: &mut [Rows<L>], motions: &mut [Motion], guard: &mut Guard) {
    for batch in batches {
        batch.solve(Pass::Push, motions, guard);
    }
}

#[cfg_attr(not(target_os = "none"), inline(always))]
#[cfg_attr(target_os = "none", inline(never))]
fn relax<L: Lane>(
    batches: &mut [Rows<L>],
    motions: &mut [Motion],
    movements: &[Movement],
    timing: &Timing,
    guard: &mut Guard,
) {
    for batch in batches {
        batch.specialized(
            #[inline(always)]
            |batch| {
                batch.follow(movements, timing, guard);
                batch.solve(Pass::Relax, motions, guard);
            },
        );
    }
}

impl Store<'_> {
    /// The frame of each lane's body. A static body has no lever, so its frame is zeros.
    #[inline(always)]
    fn frames<'a, L: Lane>(&'a self, slots: &L, copy: &'a mut Option<Frame<L>>) -> &'a Frame<L> {
        lane::view::<L, _, _>(
            copy,
            #[inline(always)]
            |lane| match slots.values()[lane] as usize {
                0 => &NO_FRAME,
                slot => &self.bodies[slot - 1].frame,
            },
        )
    }

    /// The motion with which a slot began the step.
    #[inline]
    fn first_motion(&self, slot: usize) -> Motion {
        match slot {
            0 => Motion::zeroed(),
            slot => self.drives[slot].first_motion(&self.bodies[slot - 1]),
        }
    }

    /// The acceleration with which a contact's bodies were closing. A body that rests on something does
    /// not fall, whatever gravity does.
    fn pull(&self, contact: ContactIx) -> Fx<16> {
        let ContactState { data, slots, .. } = &self.contacts[contact];
        let [a, b] = slots.map(|slot| match slot as usize {
            slot @ 1.. if self.bodies[slot - 1].is(Trait::Flying) => self.drives[slot].kick[0],
            _ => V3::ZERO,
        });
        ((a - b).along(data.normal) * self.header.timing.substep_rate)
            .round_saturating()
            .within(fx!(4000))
    }
}
