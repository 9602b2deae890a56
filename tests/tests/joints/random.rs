//! Seeded random machines.

use truestep::{
    Axis, BodyDef, BodyId, BodyKind, Capacity, Filter, Freedom, JointDef, Lanes, Motor, Pose, Quat,
    Rng, Shape, Vec3, World, WorldDef,
};
use truestep_tests::*;

use crate::rig::*;

struct Dice(Rng);

impl Dice {
    fn below(&mut self, count: usize) -> usize {
        (self.0.next_u64() % count as u64) as usize
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.below(1 << 30) as f64 / f64::from(1 << 30)
    }

    /// Spread over the orders of magnitude, and often at an end.
    fn size(&mut self, low: f64, high: f64) -> f64 {
        let (from, to) = (low.ln(), high.ln());
        self.between(1.2 * from - 0.2 * to, 1.2 * to - 0.2 * from)
            .exp()
            .clamp(low, high)
    }

    fn vector(&mut self, most: f64) -> Vec3 {
        let mut part = || self.between(-most, most);
        v(part(), part(), part())
    }

    fn rotation(&mut self) -> Quat {
        turn(self.vector(1.0), self.between(-180.0, 180.0))
    }

    /// `wild` goes to the ends of every range.
    fn motor(&mut self, wild: bool) -> Motor {
        let most = if wild { 2e9 } else { 30.0 };
        let [first, second, cap] = [(); 3].map(|()| r(self.size(1.0 / most, most)));
        let target = r(self.between(0.0, 1.0));
        let motor = match self.below(3) {
            0 => Motor::velocity(r(0), cap),
            1 => Motor::position(target, first, second),
            _ => Motor::tuned(
                target,
                r(self.size(0.1, if wild { 1e5 } else { 1.0 })),
                r(self.size(0.001, 1000.0)),
            ),
        };
        motor.speed(r(
            self.between(-1.0, 1.0) * if wild { self.size(0.001, 500.0) } else { 1.0 }
        ))
    }

    fn freedom(&mut self, wild: bool) -> Freedom {
        let reach = if wild { self.size(1e-6, 2000.0) } else { 1.0 };
        let low = self.between(-reach, if wild { reach } else { 0.0 });
        [
            Freedom::Locked,
            Freedom::Free,
            Freedom::between(r(low), r(self.between(low.max(0.0), reach))),
        ][self.below(3)]
    }

    fn joint(&mut self, [a, b]: [Option<BodyId>; 2], anchors: [Vec3; 2], wild: bool) -> JointDef {
        let (anchor, axis) = ((anchors[0] + anchors[1]) * r(0.5), self.vector(1.0));
        match self.below(8) {
            0 => JointDef::ball(a, b, anchor),
            1 => JointDef::ball(a, b, anchor)
                .axis(axis)
                .cone(r(0.8))
                .limits(r(-0.4), r(0.4)),
            2 => JointDef::hinge(a, b, anchor, axis).motor(self.motor(wild)),
            3 => JointDef::slider(a, b, anchor, axis).limits(r(-0.3), r(0.3)),
            4 => JointDef::weld(a, b, anchor),
            5 => JointDef::distance(a, b, anchors),
            6 => JointDef::distance(a, b, anchors)
                .freedom(Axis::X, Freedom::Free)
                .motor(self.motor(wild)),
            _ => Axis::ALL.into_iter().fold(
                JointDef::generic(a, b, Pose::new(anchor, self.rotation())),
                |def, axis| {
                    let def = def.freedom(
                        axis,
                        match self.freedom(wild) {
                            // A swing of half a turn has no direction.
                            Freedom::Free if !wild => Freedom::between(r(-1), r(1)),
                            freedom => freedom,
                        },
                    );
                    if self.below(3) == 0 {
                        def.motor_on(axis, self.motor(wild))
                    } else {
                        def
                    }
                },
            ),
        }
    }
}

/// A tree of bodies around `origin`.
fn add_machine(scene: &mut Scene, seed: u64, origin: Vec3, filter: Filter) -> Vec<BodyId> {
    let mut dice = Dice(Rng::new(seed));
    let mut parts: Vec<(BodyId, Vec3)> = Vec::new();
    for _ in 0..2 + dice.below(8) {
        let parent = (!parts.is_empty()).then(|| parts[dice.below(parts.len())]);
        let at = parent.map_or(origin, |(_, at)| at) + dice.vector(1.0).normalized().unwrap();
        let mass = dice.size(1.0, 30.0);
        let def = [bar(v(0.7, 0.3, 0.4), mass), ball(0.3).mass(r(mass))][dice.below(2)];
        let def = def.at(at).rotated(dice.rotation()).filter(filter);
        let body = scene.add(def.velocity(dice.vector(2.0)).spin(dice.vector(2.0)));
        if let Some((parent, from)) = parent {
            let offset = dice.vector(0.2);
            // Halving must round alike wherever the machine is.
            let mut joint = dice.joint(
                [Some(parent), Some(body)],
                [from - origin + offset, at - origin - offset],
                false,
            );
            for frame in &mut joint.frames {
                frame.position += origin;
            }
            scene.join(joint);
        }
        parts.push((body, at));
    }
    parts.into_iter().map(|(body, _)| body).collect()
}

#[test]
fn a_machine_that_nothing_touches_keeps_its_momentum() {
    for seed in 0..60 {
        let mut scene = weightless();
        add_machine(&mut scene, seed, Vec3::ZERO, Filter::new(1, 0));
        let mass: f64 = scene
            .world
            .bodies()
            .map(|body| body.mass().to_num::<f64>())
            .sum();
        let before = scene.momenta();
        scene.run(2);
        let after = scene.momenta();
        let [linear, angular] = [0, 1].map(|i| distance(before[i], after[i]) / mass);
        // Its parts start at about 2 m/s, and 1 m from each other.
        assert_below!(linear, 0.0001, "seed {seed}");
        assert_below!(angular, 0.003, "seed {seed}");
    }
}

#[test]
fn a_machine_moves_alike_anywhere_on_any_lanes_and_at_any_capacity() {
    for seed in 0..10 {
        let capacity = Capacity::new().bodies(16).contacts(256).joints(16);
        let small = World::with_baked(
            WorldDef::new().sleep(false),
            capacity,
            vec![!0; capacity.words()],
            Vec::new(),
        );
        let mut scenes = [
            rig(),
            Scene {
                world: small.unwrap(),
            },
            rig(),
        ];
        scenes[1].world.set_lanes(Lanes::Scalar);
        let origins = [Vec3::ZERO, Vec3::ZERO, v(1_900_000, -70_000, 12_345)];
        for (scene, origin) in scenes.iter_mut().zip(origins) {
            scene.add(block(v(100, 2, 100), origin - v(0, 5, 0)));
            let parts = add_machine(scene, seed, origin, Filter::default());
            scene.join(JointDef::spring(
                None,
                parts[0],
                [origin + Vec3::Y, origin],
                r(1),
                r(50),
                r(1),
            ));
            scene.run(2);
        }
        assert_eq!(
            scenes[0].world.hash(),
            scenes[1].world.hash(),
            "seed {seed}"
        );
        let motions = |scene: &Scene| -> Vec<_> {
            scene
                .world
                .bodies()
                .map(|body| (body.velocity(), body.spin(), body.rotation()))
                .collect()
        };
        assert_eq!(motions(&scenes[0]), motions(&scenes[2]), "seed {seed}");
    }
}

#[test]
fn a_machine_that_is_rolled_back_goes_on_to_the_same_bits() {
    let [mut scene, mut twin] = [rig(), rig()];
    scene.add(ground());
    scene.add_ragdoll(v(0, 0.5, 0), 0.3);
    add_machine(&mut scene, 3, v(4, 4, 0), Filter::default());
    let mut buffer = vec![0; scene.world.capacity().bytes()];
    for _ in 0..12 {
        let length = scene.world.snapshot(&mut buffer).unwrap();
        twin.world.restore(&buffer[..length]).unwrap();
        scene.run(0.1);
        twin.run(0.1);
        assert_eq!(scene.world.hash(), twin.world.hash());
        // What the twin's scratch memory holds must not matter.
        twin.run(0.05);
    }
}

/// One call with values from the ends of their ranges. It may be refused.
fn wild_call(world: &mut TestWorld, dice: &mut Dice, reach: f64) {
    let bodies: Vec<_> = world
        .bodies()
        .map(|body| (body.id(), body.position()))
        .collect();
    let joints: Vec<_> = world.joints().map(|joint| joint.id()).collect();
    if bodies.len() < 4 || dice.below(12) == 0 {
        let mut edge = || dice.size(0.01, 100.0);
        let shape = [
            Shape::cuboid(v(edge(), edge(), edge())),
            Shape::sphere(r(edge() / 2.0)),
            Shape::cylinder(r(edge() / 2.0), r(edge())),
            Shape::point(),
        ];
        let kind = [BodyKind::Static, BodyKind::Kinematic]
            .get(dice.below(10))
            .copied()
            .unwrap_or(BodyKind::Dynamic);
        let def = BodyDef::new(kind, shape[dice.below(4)])
            .mass(r(dice.size(0.00011, 1e9)))
            .filter(Filter::new(1, 0));
        let locks = truestep::Locks::from_bits(if dice.below(5) == 0 {
            dice.below(64) as u8
        } else {
            0
        });
        let _ = world.add_body(
            def.at(dice.vector(reach))
                .rotated(dice.rotation())
                .locks(locks),
        );
        return;
    }
    let [(a, from), (b, to)] = [(); 2].map(|()| bodies[dice.below(bodies.len())]);
    let (axis, speed) = (Axis::ALL[dice.below(6)], dice.size(0.001, 280.0));
    let joint = joints.get(dice.below(joints.len().max(1))).copied();
    let _ = match (dice.below(16), joint) {
        (0, _) => world.set_velocity(a, dice.vector(speed)),
        (1, _) => world.set_spin(a, dice.vector(2.0 * speed)),
        (2, _) => {
            let far = dice.size(0.01, 4e6);
            world.set_pose(a, Pose::new(dice.vector(far), dice.rotation()))
        }
        (3, _) if dice.below(4) == 0 => world.remove_body(a),
        (4, Some(joint)) => world.remove_joint(joint),
        (5, Some(joint)) => world.set_joint_freedom(joint, axis, dice.freedom(true)),
        (6, Some(joint)) => world.set_joint_motor(joint, axis, dice.motor(true)),
        (7, Some(joint)) => world.lock_joint(joint, axis),
        (8, Some(joint)) => world.set_joint_strength(joint, Some(r(dice.size(1e-9, 2e9))), None),
        (9, Some(joint)) => world.set_joint_frames(
            joint,
            [(); 2].map(|()| Pose::new(dice.vector(reach), dice.rotation())),
        ),
        (10, Some(joint)) => world.set_joint_cone(joint, Some(r(dice.size(1e-9, 3.0)))),
        (11, _) => world.set_kind(
            a,
            [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic][dice.below(3)],
        ),
        _ => {
            let ends = [(dice.below(5) > 0).then_some(a), Some(b)];
            world
                .add_joint(dice.joint(ends, [from, to], true))
                .map(drop)
        }
    };
}

#[test]
fn calls_with_extreme_values_never_panic_or_overflow() {
    let seeds = effort("TRUESTEP_SEEDS", 40);
    let mut most_joints = 0;
    for seed in 0..seeds {
        let mut dice = Dice(Rng::new(seed));
        let (rate, substeps) = [(60, 4), (30, 2), (60, 32), (480, 1)][seed as usize % 4];
        let def = WorldDef::new()
            .rate(rate)
            .substeps(substeps)
            .gravity(dice.vector(570.0) * r(dice.size(0.001, 1.0)));
        let (mut world, reach) = (rig_with(def).world, dice.size(0.01, 200.0));
        for _ in 0..if substeps > 4 { 20 } else { 80 } {
            for _ in 0..3 {
                wild_call(&mut world, &mut dice, reach);
            }
            most_joints = most_joints.max(world.step().joints);
            for joint in world.joints() {
                let axis = Axis::ALL[dice.below(6)];
                std::hint::black_box((joint.position(axis), joint.speed(axis)));
            }
        }
    }
    assert!(most_joints > 20);
}
