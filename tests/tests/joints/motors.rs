//! Motors, their caps, and changes at run time.

use truestep::{Axis, Freedom, JointDef, Motor, Pose, Vec3, WorldDef};
use truestep_tests::*;

use crate::rig::*;

#[test]
fn a_capped_motor_speeds_a_body_up_at_its_torque_over_the_inertia() {
    for mass in [0.002, 6.0, 5e5] {
        let mut scene = weightless();
        let rotor = scene.add(cube(1).mass(r(mass)));
        let motor = Motor::velocity(r(5), r(mass / 2.0));
        let hinge = scene.join(JointDef::hinge(None, rotor, Vec3::ZERO, Vec3::Y).motor(motor));
        assert_near!(scene.after(rotor, 1).w[1], 3.0, 0.002, "{mass} kg");
        assert_near!(floats(scene.joint(hinge).torque())[1] / mass, 0.5, 0.001);
        assert_near!(scene.after(rotor, 1).w[1], 5.0, 0.0002, "{mass} kg");
    }
}

#[test]
fn friction_holds_up_to_its_force_and_then_slips() {
    for (grip, want) in [(1.01, 0.0), (0.75, G / 4.0)] {
        let mut scene = rig();
        let block = scene.add(cube(0.3).mass(r(2)));
        scene.join(JointDef::slider(None, block, Vec3::X, Vec3::Y).friction(r(grip * 2.0 * G)));
        assert_near!(-scene.after(block, 1).v[1], want, 0.001);
    }
}

#[test]
fn a_servo_sags_by_its_load_over_its_stiffness_unless_its_cap_is_too_low() {
    for (cap, holds) in [(100.0, true), (15.0, false)] {
        let mut scene = rig();
        let arm = scene.add(bar(v(2, 0.1, 0.1), 2).at(Vec3::X));
        let servo = Motor::position(r(0), r(2000), r(150)).max_force(r(cap));
        let hinge = scene.join(JointDef::hinge(None, arm, Vec3::ZERO, Vec3::Z).motor(servo));
        let torques = scene.sample(2.0, |scene| floats(scene.joint(hinge).torque())[2].abs());
        assert_below!(most(torques), cap * 1.0001);
        if holds {
            assert_near!(scene.angle(hinge), -2.0 * G / 2000.0, 0.00002);
        } else {
            assert_below!(scene.angle(hinge), -0.5);
        }
    }
}

#[test]
fn a_light_arm_of_servos_holds_out_a_heavy_load() {
    let mut scene = rig();
    let (mut last, mut joints) = (None, Vec::new());
    for index in 0..6_u32 {
        let link = scene.add(
            bar(v(0.5, 0.1, 0.1), if index == 5 { 200 } else { 1 }).at(v(
                f64::from(index) / 2.0 + 0.25,
                0,
                0,
            )),
        );
        let axis = [Vec3::Z, Vec3::Y][index as usize % 2];
        let servo = Motor::position(r(0.1), r(1e8), r(1e7)).max_force(r(20_000));
        joints.push(
            scene.join(
                JointDef::hinge(last, link, v(f64::from(index) / 2.0, 0, 0), axis).motor(servo),
            ),
        );
        last = Some(link);
    }
    scene.run(2);
    for joint in joints {
        assert_near!(scene.angle(joint), 0.1, 0.0002);
    }
    assert_below!(scene.state(last.unwrap()).speed(), 0.002);
}

#[test]
fn a_strong_motor_leaves_its_stop_at_its_own_speed() {
    let mut scene = weightless();
    let flap = scene.add(bar(v(0.2, 0.02, 0.02), 0.1).at(v(0.1, 0, 0)));
    let hinge =
        scene.join(JointDef::hinge(None, flap, Vec3::ZERO, Vec3::Z).limits(r(-0.5), r(0.5)));
    for speed in [3.0, -3.0, 3.0] {
        scene
            .world
            .set_joint_motor(hinge, Axis::AboutX, Motor::velocity(r(speed), r(10_000)))
            .unwrap();
        assert_below!(
            most(scene.sample(1.0, |scene| scene.state(flap).w[2].abs())),
            3.05
        );
        assert_near!(scene.angle(hinge), speed / 6.0, 0.001);
    }
}

#[test]
fn limits_and_locks_change_at_run_time() {
    let mut scene = rig();
    let block = scene.add(cube(0.3));
    let rail = scene.join(JointDef::generic(None, block, Pose::IDENTITY));
    for (freedom, want) in [
        (Freedom::between(r(-1), r(1)), -1.0),
        (Freedom::between(r(2), r(3)), 2.0),
        (Freedom::between(r(0.5), r(0.5)), 0.5),
        (Freedom::Locked, 0.0),
    ] {
        scene
            .world
            .set_joint_freedom(rail, Axis::Y, freedom)
            .unwrap();
        let heights = scene.sample(1.0, |scene| scene.state(block).p[1]);
        assert_near!(heights[59], want, 0.0001, "{freedom:?}");
        // A stop that is moved past it must not throw it.
        assert_below!(most(heights), 2.001);
    }
}

#[test]
fn a_wheel_locks_where_it_is_after_any_number_of_turns() {
    for seconds in [0.1, 5.0] {
        let mut scene = weightless();
        let wheel = scene.add(ball(0.3).spin(v(0, 0, 500)));
        let hinge = scene.join(JointDef::hinge(None, wheel, Vec3::ZERO, Vec3::Z));
        let before = scene.after(wheel, seconds).q.rotate(Vec3::X);
        scene.world.lock_joint(hinge, Axis::AboutX).unwrap();
        assert_below!(
            length(scene.after(wheel, 0.5).q.rotate(Vec3::X) - before),
            0.0001
        );
    }
}

#[test]
fn a_slow_motor_keeps_its_body_awake_until_it_stalls() {
    let mut scene = rig_with(WorldDef::new());
    let hand = scene.add(bar(v(0.2, 0.01, 0.01), 0.01).at(v(0.1, 0, 0)));
    let hinge = JointDef::hinge(None, hand, Vec3::ZERO, Vec3::Z).limits(r(0), r(0.03));
    let hinge = scene.join(hinge.motor(Motor::velocity(r(0.01), r(1))));
    assert!(!scene.after(hand, 2).asleep);
    assert_near!(scene.angle(hinge), 0.02, 0.0002);
    assert!(scene.after(hand, 2).asleep);
}

#[test]
fn a_torque_turns_a_hinged_body_by_its_inertia() {
    let mut scene = weightless();
    let rotor = scene.add(cube(1).mass(r(6)));
    scene.join(JointDef::hinge(None, rotor, Vec3::ZERO, Vec3::Y));
    for _ in 0..60 {
        scene.world.apply_torque(rotor, v(1, 2, 0)).unwrap();
        scene.step();
    }
    assert_below!(distance(scene.state(rotor).w, [0.0, 2.0, 0.0]), 0.002);
}
