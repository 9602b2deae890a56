//! What a joint says of where it is, and of how fast it goes.

use std::f64::consts::PI;

use truestep::{Axis, BodyId, Filter, Freedom, JointDef, Pose, Rng, Vec3, WorldDef};
use truestep_tests::*;

use crate::rig::*;

fn ghost(scene: &mut Scene, at: Vec3) -> BodyId {
    scene.add(cube(1).at(at).filter(Filter::new(2, 1)))
}

#[test]
fn each_speed_is_the_rate_of_its_position() {
    let rng = &mut Rng::new(3);
    for case in 0..60 {
        let mut scene = rig_with(WorldDef::new().sleep(false).gravity(Vec3::ZERO).rate(480));
        let [a, b] = [v(-1, 0, 0), v(1, 0.5, 0)].map(|at| ghost(&mut scene, at));
        let (mut def, axes) = match case % 3 {
            0 => (
                JointDef::distance(a, b, [v(-0.7, 0.2, 0.3), v(1.2, 0.9, -0.4)]),
                &Axis::ALL[..1],
            ),
            _ => (
                JointDef::generic(
                    a,
                    b,
                    Pose::new(v(0.2, 0.3, -0.1), turn(any_vector(rng, 1.0), 50)),
                ),
                &Axis::ALL[..],
            ),
        };
        def.freedoms = [Freedom::Free; 6];
        let joint = scene.join(def);
        for body in [a, b] {
            let pose = Pose::new(any_vector(rng, 2.0), turn(any_vector(rng, 1.0), 40));
            scene.world.set_pose(body, pose).unwrap();
            scene
                .world
                .set_velocity(body, any_vector(rng, 1.0))
                .unwrap();
            scene.world.set_spin(body, any_vector(rng, 1.0)).unwrap();
        }
        let read = |scene: &Scene, axis| {
            (
                scene.position(joint, axis),
                scene.joint(joint).speed(axis).to_num::<f64>(),
            )
        };
        let before = scene.clone();
        scene.step();
        for &axis in axes {
            let [(from, first), (to, second)] = [&before, &scene].map(|scene| read(scene, axis));
            assert_near!(
                (first + second) / 2.0,
                (to - from) * 480.0,
                0.005,
                "case {case}, {axis:?}"
            );
        }
    }
}

#[test]
fn a_hinge_counts_its_turns_when_a_substep_holds_over_half_of_one() {
    for spins in [
        [0.0, 900.0],
        [-450.0, 450.0],
        [800.0, -800.0],
        [900.0, 850.0],
    ] {
        let mut scene = weightless();
        let [a, b] = spins.map(|spin| scene.add(ball(0.1).spin(v(spin, 0, 0))));
        let hinge = scene.join(JointDef::hinge(a, b, Vec3::ZERO, Vec3::X));
        scene.run(0.5);
        assert_near!(
            scene.angle(hinge),
            (spins[1] - spins[0]) / 2.0,
            0.5,
            "{spins:?}"
        );
    }
}

#[test]
fn the_twist_of_a_ball_joint_is_read_within_half_a_turn_of_the_middle_of_its_limits() {
    for (limits, twist) in [([2.0, 5.0], 4.5), ([2.0, 5.0], 2.2), ([-5.0, -2.0], -4.5)] {
        let mut scene = weightless();
        let body = ghost(&mut scene, Vec3::ZERO);
        let def = JointDef::ball(None, body, Vec3::ZERO).axis(Vec3::X);
        let joint = scene.join(def.limits(r(limits[0]), r(limits[1])));
        let turned = turn(Vec3::X, twist * 180.0 / PI);
        scene
            .world
            .set_pose(body, Pose::new(Vec3::ZERO, turned))
            .unwrap();
        scene.run(0.2);
        assert_near!(scene.angle(joint), twist, 0.001);
    }
}
