//! Times a scene in Truestep, with its default settings.

use std::process::ExitCode;

use bench_desktop::Engine;
use bench_scenes::{Scene, bowl};
use truestep::{BodyId, World};

struct Truestep {
    world: World<Vec<u64>, Vec<u8>>,
    last: BodyId,
}

impl Engine for Truestep {
    fn new(scene: Scene) -> Self {
        let samples = (0..bowl::SIDE)
            .flat_map(|row| (0..bowl::SIDE).map(move |column| bowl::sample(column, row)));
        let geometry = samples.flat_map(u16::to_le_bytes).collect();
        let memory = vec![0; scene.capacity().words()];
        let (mut world, last) = scene.build(memory, geometry).expect("the scene is valid");
        scene.tie(&mut world).expect("the joints are valid");
        Self { world, last }
    }

    fn describe(&self) -> String {
        format!("Truestep ({})", self.world.lanes().name())
    }

    fn step(&mut self) {
        // A step that dropped contacts would be quicker than an honest one.
        let flags = self.world.step().flags;
        assert!(
            flags.is_empty(),
            "step {} raised {flags:?}",
            self.world.steps()
        );
    }

    fn last_position(&self) -> [f64; 3] {
        let body = self.world.body(self.last).expect("no body is removed");
        let position = body.position();
        [position.x, position.y, position.z].map(|along| along.to_num())
    }

    fn widest_gap(&self) -> f64 {
        let anchors = self.world.joints().map(|joint| joint.anchors());
        let gaps = anchors.map(|[first, second]| (second - first).length());
        gaps.max().unwrap_or_default().to_num()
    }
}

fn main() -> ExitCode {
    bench_desktop::main::<Truestep>()
}
