//! Times a scene in Rapier, with its default solver settings.

use std::process::ExitCode;

use bench_desktop::Engine;
use bench_scenes::{METRE, Part, Scene, Solid, bowl};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;

struct Rapier {
    world: PhysicsWorld,
    scene: Scene,
    parts: Vec<RigidBodyHandle>,
}

impl Engine for Rapier {
    fn new(scene: Scene) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::new(0.0, -9.81, 0.0);
        let mut parts = Vec::new();
        scene.parts(&mut |part| {
            let collider = collider(part.solid).friction(0.5).density(1000.0);
            parts.push(world.insert(body(part), collider).0);
        });
        for tie in scene.ties() {
            let [first, second] = tie.parts.map(|part| parts[part]);
            let joint = SphericalJointBuilder::new()
                .local_anchor1(vector(tie.anchors[0]))
                .local_anchor2(vector(tie.anchors[1]))
                .contacts_enabled(false);
            world.impulse_joints.insert(first, second, joint, true);
        }
        Self {
            world,
            scene,
            parts,
        }
    }

    fn describe(&self) -> String {
        format!("Rapier {} (simd8)", rapier3d::VERSION)
    }

    fn step(&mut self) {
        self.world.step();
    }

    fn last_position(&self) -> [f64; 3] {
        let last = self.parts[self.parts.len() - 1];
        let position = self.world.bodies[last].translation();
        position.to_array().map(f64::from)
    }

    fn widest_gap(&self) -> f64 {
        let gaps = self.scene.ties().map(|tie| {
            let [first, second] = [0, 1].map(|side| {
                let body = &self.world.bodies[self.parts[tie.parts[side]]];
                body.translation() + *body.rotation() * vector(tie.anchors[side])
            });
            f64::from(first.distance(second))
        });
        gaps.fold(0.0, f64::max)
    }
}

fn body(part: Part) -> RigidBodyBuilder {
    let body = if part.moves {
        RigidBodyBuilder::dynamic().can_sleep(false)
    } else {
        RigidBodyBuilder::fixed()
    };
    body.translation(vector(part.position))
}

fn collider(solid: Solid) -> ColliderBuilder {
    match solid {
        Solid::Sphere { radius } => ColliderBuilder::ball(metres(radius)),
        Solid::Box { size } => {
            let [x, y, z] = size.map(|edge| metres(edge) / 2.0);
            ColliderBuilder::cuboid(x, y, z)
        }
        Solid::Capsule { radius, length } => {
            ColliderBuilder::capsule_y(metres(length) / 2.0, metres(radius))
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

fn vector(millimetres: [i32; 3]) -> Vector {
    millimetres.map(metres).into()
}

fn main() -> ExitCode {
    bench_desktop::main::<Rapier>()
}
