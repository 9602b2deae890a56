//! Times a scene in Truestep, with its default settings.

use std::process::ExitCode;

use bench_desktop::Engine;
use bench_desktop::world::{self, World};
use bench_scenes::Scene;
use truestep::{BodyId, Deformable};

struct Truestep {
    world: World,
    last: BodyId,
}

impl Engine for Truestep {
    fn new(scene: Scene) -> Self {
        let (world, last) = world::build(scene, scene.capacity());
        Self { world, last }
    }

    fn describe(&self) -> String {
        format!("Truestep ({})", self.world.lanes().name())
    }

    fn step(&mut self) {
        world::step(&mut self.world);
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

    fn nodes(&self) -> Vec<[f64; 3]> {
        let Some((_, Deformable::Soft(soft))) = self.world.deformables().next() else {
            return Vec::new();
        };
        let floats = |node: truestep::Vec3| [node.x, node.y, node.z].map(|along| along.to_num());
        soft.positions().map(floats).collect()
    }
}

fn main() -> ExitCode {
    bench_desktop::main::<Truestep>()
}
