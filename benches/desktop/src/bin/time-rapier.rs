//! Times a scene in Rapier, with its default solver settings.

use std::process::ExitCode;

use bench_desktop::Engine;
use bench_scenes::{METRE, Part, Scene, Solid, bowl};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;

struct Rapier {
    world: PhysicsWorld,
    last: RigidBodyHandle,
}

impl Engine for Rapier {
    fn new(scene: Scene) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::new(0.0, -9.81, 0.0);
        let mut last = RigidBodyHandle::invalid();
        scene.parts(&mut |part| {
            let collider = collider(part.solid).friction(0.5).density(1000.0);
            (last, _) = world.insert(body(part), collider);
        });
        Self { world, last }
    }

    fn describe(&self) -> String {
        format!("Rapier {} (simd8)", rapier3d::VERSION)
    }

    fn step(&mut self) {
        self.world.step();
    }

    fn last_position(&self) -> [f64; 3] {
        let position = self.world.bodies[self.last].translation();
        position.to_array().map(f64::from)
    }
}

fn body(part: Part) -> RigidBodyBuilder {
    let body = if part.moves {
        RigidBodyBuilder::dynamic().can_sleep(false)
    } else {
        RigidBodyBuilder::fixed()
    };
    body.translation(part.position.map(metres).into())
}

fn collider(solid: Solid) -> ColliderBuilder {
    match solid {
        Solid::Sphere { radius } => ColliderBuilder::ball(metres(radius)),
        Solid::Box { size } => {
            let [x, y, z] = size.map(|edge| metres(edge) / 2.0);
            ColliderBuilder::cuboid(x, y, z)
        }
        Solid::Bowl => {
            let height = |row, column| metres(bowl::LOWEST + i32::from(bowl::sample(column, row)));
            let heights = Array2::from_fn(bowl::SIDE, bowl::SIDE, height);
            let width = (bowl::SIDE - 1) as f32;
            ColliderBuilder::heightfield(heights, Vector::new(width, 1.0, width))
        }
    }
}

fn metres(millimetres: i32) -> f32 {
    millimetres as f32 / METRE as f32
}

fn main() -> ExitCode {
    bench_desktop::main::<Rapier>()
}
