//! The time and the memory of a pile.

use bench_desktop::world;
use bench_scenes::Scene;
use truestep::Capacity;

use crate::Fastest;

pub struct Pile {
    scene: Scene,
    steps: u32,
    capacity: Capacity,
    step: Fastest,
}

impl Pile {
    /// Runs the scene once, to size each pool by the most that a step needed of it.
    pub fn new(scene: Scene, steps: u32) -> Self {
        let (mut world, _) = world::build(scene, scene.capacity());
        let reports: Vec<_> = (0..steps).map(|_| world::step(&mut world)).collect();
        let peak = |pool: fn(&_) -> u32| reports.iter().map(pool).fold(0, u32::max);
        let capacity = Capacity::new()
            .bodies(peak(|report| report.bodies))
            .pairs(peak(|report| report.pairs))
            .contacts(peak(|report| report.contacts))
            .events(peak(|report| report.events));
        Self {
            scene,
            steps,
            capacity,
            step: Fastest::NEVER,
        }
    }

    /// Runs it in those pools, which also shows that they are enough.
    pub fn time(&mut self) {
        let (mut world, _) = world::build(self.scene, self.capacity);
        self.step.time(self.steps, || {
            for _ in 0..self.steps {
                world::step(&mut world);
            }
        });
    }

    pub fn figures(&self) -> String {
        let (step, bytes) = (self.step.0, self.capacity.bytes());
        let contacts = self.capacity.max_contacts();
        format!("pile_step={step} pile_bytes={bytes} pile_contacts={contacts}")
    }
}
