//! Counts the instructions and memory of one scene on an emulated chip.
//!
//! Each scene is an image of its own, so that its flash holds only what it needs. The last line of
//! the log has the figures, which `cargo xtask bench chips` reads.

#![no_std]

mod counter;
#[cfg(feature = "jeep")]
pub mod drive;
#[cfg(all(feature = "profile", target_arch = "arm"))]
#[allow(
    unsafe_code,
    reason = "only assembly can find the interrupted program counter"
)]
mod sampler;

use bench_scenes::Scene;
use defmt::unwrap;
use truestep::{Capacity, StepReport, World};
use truestep_board::{exit, ram};

use crate::counter::InstructionCounter;

/// Adds up what the steps of a scene cost.
pub struct Meter {
    counter: InstructionCounter,
    steps: u32,
    step_total: u64,
    worst_step: u32,
    hash_total: u64,
    last_hash: u64,
}

impl Meter {
    /// Takes the chip's timer.
    pub fn start() -> Self {
        Self {
            counter: InstructionCounter::start(),
            steps: 0,
            step_total: 0,
            worst_step: 0,
            hash_total: 0,
            last_hash: 0,
        }
    }

    /// Counts one step.
    pub fn step(&mut self, step: impl FnOnce() -> StepReport) {
        #[cfg(all(feature = "profile", target_arch = "arm"))]
        let step = || sampler::sample(step);
        let (instructions, report) = self.counter.count(step);
        self.steps += 1;
        self.step_total += u64::from(instructions);
        self.worst_step = self.worst_step.max(instructions);
        // A step that dropped contacts would be cheaper than an honest one.
        if let Some(flag) = report.flags.names().next() {
            defmt::panic!("step {=u32} raised {=str}", self.steps, flag);
        }
    }

    /// Counts one hash of the state.
    pub fn hash(&mut self, hash: impl FnOnce() -> u64) {
        let (instructions, hash) = self.counter.count(hash);
        self.hash_total += u64::from(instructions);
        self.last_hash = hash;
    }

    /// Counts steps of a world, each with the `change` that comes before it, and then finishes.
    pub fn measure<G: AsRef<[u8]>>(
        mut self,
        mut world: World<&mut [u64], G>,
        steps: u32,
        change: impl Fn(&mut World<&mut [u64], G>),
    ) -> ! {
        for _ in 0..steps {
            self.step(|| {
                change(&mut world);
                world.step()
            });
            self.hash(|| world.hash());
        }
        self.finish(world.capacity().bytes())
    }

    /// Logs the figures and stops the program. `world` is the bytes of its block.
    pub fn finish(self, world: usize) -> ! {
        defmt::info!(
            "steps={=u32} mean={=u64} worst={=u32} hash={=u64} world={=usize} stack={=usize} statics={=usize} state={=u64:016x}",
            self.steps,
            self.step_total / u64::from(self.steps),
            self.worst_step,
            self.hash_total / u64::from(self.steps),
            world,
            ram::stack_high_water(),
            ram::static_bytes(),
            self.last_hash,
        );
        exit(true)
    }
}

/// The block for a world of this capacity.
pub fn block(capacity: Capacity) -> &'static mut [u64] {
    let Some(block) = unwrap!(ram::take_block()).get_mut(..capacity.words()) else {
        defmt::panic!(
            "the chip has no room for a world of {=usize} bytes",
            capacity.bytes()
        );
    };
    block
}

/// Measures a scene of loose bodies.
#[inline(always)] // With `scene` a constant, the other scenes stay out of the image.
pub fn run(scene: Scene) -> ! {
    let capacity = scene.capacity();
    let Ok((mut world, _)) = scene.build(block(capacity), []) else {
        defmt::panic!("the engine refused the scene");
    };
    let mut meter = Meter::start();
    for _ in 0..scene.steps() {
        meter.step(|| world.step());
        meter.hash(|| world.hash());
    }
    meter.finish(capacity.bytes())
}
