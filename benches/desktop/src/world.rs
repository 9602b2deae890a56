//! A Truestep world on the heap.

use bench_scenes::{Scene, bowl};
use truestep::{BodyId, Capacity, StepReport};

/// A world that owns its memory and its height field.
pub type World = truestep::World<Vec<u64>, Vec<u8>>;

/// Builds a scene with its joints, and returns it with its last body.
pub fn build(scene: Scene, capacity: Capacity) -> (World, BodyId) {
    let samples = (0..bowl::SIDE)
        .flat_map(|row| (0..bowl::SIDE).map(move |column| bowl::sample(column, row)));
    let geometry = samples.flat_map(u16::to_le_bytes).collect();
    let memory = vec![0; capacity.words()];
    let built = scene.build_with(capacity, memory, geometry);
    let (mut world, last) = built.expect("the scene is valid");
    scene.tie(&mut world).expect("the joints are valid");
    scene.soften(&mut world).expect("the soft things are valid");
    (world, last)
}

/// Steps, and panics on a flag: a step that dropped contacts would be quicker than an honest one.
pub fn step(world: &mut World) -> StepReport {
    let report = world.step();
    let flags = report.flags;
    assert!(flags.is_empty(), "step {} raised {flags:?}", world.steps());
    report
}
