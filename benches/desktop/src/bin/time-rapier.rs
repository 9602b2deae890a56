//! Times a scene in Rapier, with its default solver settings.

use std::process::ExitCode;

use bench_desktop::Engine;
use bench_scenes::{Jelly, METRE, Part, Scene, Sheet, Solid, bowl};
use rapier3d::parry::utils::Array2;
use rapier3d::prelude::*;

struct Rapier {
    world: PhysicsWorld,
    scene: Scene,
    parts: Vec<RigidBodyHandle>,
    soft: Option<SoftBodyHandle>,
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
        let soft = scene.sheet().map(cloth).or(scene.jelly().map(cube));
        let soft = soft.map(|soft| world.insert_soft_body(soft.can_sleep(false)));
        Self {
            world,
            scene,
            parts,
            soft,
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

    fn nodes(&self) -> Vec<[f64; 3]> {
        let softs = self.soft.iter().map(|&soft| &self.world.soft_bodies[soft]);
        let nodes = softs.flat_map(|soft| soft.particle_positions());
        nodes.map(|node| node.to_array().map(f64::from)).collect()
    }
}

/// As thick as Truestep's, and as free to bend, which spares Rapier those springs.
fn cloth(sheet: Sheet) -> SoftBodyBuilder {
    let (side, nodes) = (metres(sheet.side), sheet.nodes as usize);
    let corner = Vector::new(-side / 2.0, metres(sheet.height), -side / 2.0);
    let [along, across] = [Vector::X, Vector::Z].map(|axis| axis * side / (nodes - 1) as f32);
    SoftBodyBuilder::cloth(corner, along, across, nodes, nodes)
        .bend_edges(Vec::new())
        .particle_radius(0.01)
        .mass(sheet.mass as f32)
}

fn cube(jelly: Jelly) -> SoftBodyBuilder {
    let (side, nodes) = (metres(jelly.side), jelly.nodes as usize);
    let centre = Vector::Y * metres(jelly.height);
    let material = SoftBodyMaterial {
        young_modulus: jelly.young as f32,
        poisson_ratio: 0.3,
        ..SoftBodyMaterial::default()
    };
    SoftBodyBuilder::cuboid(centre, Vector::splat(side / 2.0), nodes, nodes, nodes)
        .cell_model(SoftBodyCellModel::Corotational)
        .material(material)
        .particle_radius(0.005)
        .mass(1000.0 * side.powi(3))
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
