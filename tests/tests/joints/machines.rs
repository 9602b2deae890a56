//! Joints together, and with contacts.

use truestep::{Axis, BodyDef, Filter, Freedom, JointDef, Motor, Shape, Vec3, WorldDef};
use truestep_tests::*;

use crate::rig::*;

#[test]
fn a_ragdoll_falls_holds_together_and_sleeps() {
    for (friction, speed) in [(0.0, 2), (0.5, 2), (0.5, 15)] {
        let mut scene = rig_with(WorldDef::new());
        scene.add(ground());
        let parts = scene.add_ragdoll(v(0, 1, 0), friction);
        scene.world.set_velocity(parts[1], v(speed, 0, 1)).unwrap();
        let start = scene.energy();
        let mut overshoot = 0.0_f64;
        let gaps = scene.sample(12.0, |scene| {
            assert_below!(scene.energy(), start);
            for joint in scene.world.joints() {
                let def = joint.def();
                let Freedom::Limited { min, max } = def.freedoms[Axis::AboutX as usize] else {
                    unreachable!("every joint has limits")
                };
                let twist = joint.position(Axis::AboutX);
                let past = (min - twist)
                    .max(twist - max)
                    .max(joint.swing() - def.cone.unwrap_or_default());
                overshoot = overshoot.max(past.to_num());
            }
            most(scene.gaps())
        });
        assert_below!(most(gaps), 0.005, "friction {friction}, {speed} m/s");
        assert_below!(overshoot, 0.03, "friction {friction}, {speed} m/s");
        assert!(
            friction == 0.0 || scene.state(parts[0]).asleep,
            "{speed} m/s"
        );
        assert!(
            parts
                .iter()
                .all(|&part| (0.04..0.6).contains(&scene.state(part).p[1]))
        );
    }
}

#[test]
fn a_ragdoll_in_the_air_follows_its_parabola() {
    let mut scene = rig();
    let parts = scene.add_ragdoll(Vec3::ZERO, 0.0);
    for &part in &parts {
        scene.world.set_filter(part, Filter::new(1, 0)).unwrap();
    }
    assert_near!(scene.after(parts[0], 2).p[1], 1.0 - 2.0 * G, 0.0005);
}

#[test]
fn a_crank_drives_a_piston_through_a_loop_of_hinges() {
    let mut scene = rig();
    let (throw, rod_length) = (0.25, 1.0_f64);
    let apart = Filter::new(1, 0);
    let crank = scene.add(
        bar(v(throw, 0.05, 0.05), 1)
            .at(v(throw / 2.0, 0, 0))
            .filter(apart),
    );
    let rod = scene.add(
        bar(v(rod_length, 0.05, 0.05), 1)
            .at(v(throw + rod_length / 2.0, 0, 0))
            .filter(apart),
    );
    let pin = v(throw + rod_length, 0, 0);
    let piston = scene.add(cube(0.2).mass(r(50)).at(pin).filter(apart));
    let motor = Motor::velocity(r(6), r(10_000));
    let shaft = scene.join(JointDef::hinge(None, crank, Vec3::ZERO, Vec3::Z).motor(motor));
    scene.join(JointDef::hinge(crank, rod, v(throw, 0, 0), Vec3::Z));
    scene.join(JointDef::hinge(rod, piston, pin, Vec3::Z));
    scene.join(JointDef::slider(None, piston, pin, Vec3::X));
    let misses = scene.sample(5.0, |scene| {
        let (sin, cos) = scene.angle(shaft).sin_cos();
        let want = throw * cos + (rod_length.powi(2) - (throw * sin).powi(2)).sqrt();
        distance(scene.state(piston).p, [want, 0.0, 0.0])
    });
    assert_below!(most(misses), 0.0005);
    assert_near!(scene.angle(shaft), 30.0, 0.05);
}

#[test]
fn a_door_on_two_hinges_swings_freely_and_they_share_its_weight() {
    let mut scene = rig();
    let tilt = turn(v(0, 1, 0), 33);
    let door = scene.add(
        bar(v(1, 2, 0.05), 30)
            .at(tilt.rotate(v(0.5, 1, 0)))
            .rotated(tilt),
    );
    let hinges = [0.3, 1.7].map(|y| scene.join(JointDef::hinge(None, door, v(0, y, 0), Vec3::Y)));
    scene
        .world
        .apply_impulse(door, tilt.rotate(v(0, 0, -20)))
        .unwrap();
    assert_near!(scene.after(door, 5).w[1], 1.0, 0.005);
    let [low, high] = hinges.map(|hinge| floats(scene.joint(hinge).force())[1] / (30.0 * G));
    assert_near!(low + high, 1.0, 0.001);
    assert_below!(low.abs().max(high.abs()), 1.2);
}

#[test]
fn a_cart_on_wheel_joints_rests_on_its_springs_drives_and_steers() {
    let mut scene = rig();
    scene.add(ground().friction(r(1)));
    let cart = scene.add(bar(v(2.5, 0.3, 1.2), 400).at(v(0, 0.5, 0)));
    let wheels = [(1.0, -0.8), (1.0, 0.8), (-1.0, -0.8), (-1.0, 0.8)].map(|(x, z)| {
        let at = v(x, 0.3, z);
        let wheel = BodyDef::dynamic(Shape::cylinder(r(0.3), r(0.2))).rotated(turn(Vec3::X, 90));
        let wheel = scene.add(wheel.mass(r(15)).at(at).friction(r(1)));
        let suspension = Motor::position(r(0), r(20_000), r(1500));
        scene.join(JointDef::wheel(
            cart,
            wheel,
            at,
            -Vec3::Z,
            Vec3::Y,
            suspension,
        ))
    });
    scene.run(2);
    assert_near!(
        scene.position(wheels[0], Axis::Y),
        100.0 * G / 20_000.0,
        0.0005
    );

    for wheel in &wheels[2..] {
        scene
            .world
            .set_joint_motor(*wheel, Axis::AboutX, Motor::velocity(r(10), r(200)))
            .unwrap();
    }
    let straight = scene.after(cart, 4);
    assert_below!(distance(straight.v, [3.0, 0.0, 0.0]), 0.03);

    for wheel in &wheels[..2] {
        scene
            .world
            .set_joint_freedom(*wheel, Axis::AboutY, Freedom::Free)
            .unwrap();
        scene
            .world
            .set_joint_motor(
                *wheel,
                Axis::AboutY,
                Motor::position(r(0.2), r(1e6), r(1e5)),
            )
            .unwrap();
    }
    scene
        .world
        .set_joint_motor(wheels[2], Axis::AboutX, None)
        .unwrap();
    let turning = scene.after(cart, 3);
    assert_near!(scene.position(wheels[0], Axis::AboutY), 0.2, 0.002);
    assert_near!(turning.w[1] / turning.speed(), 0.2_f64.tan() / 2.0, 0.012);
}

#[test]
fn a_seesaw_balances_unequal_weights() {
    let mut scene = rig();
    let plank = scene.add(bar(v(5, 0.1, 1), 20));
    let hinge = scene.join(JointDef::hinge(None, plank, Vec3::ZERO, Vec3::Z).friction(r(15)));
    for (x, mass) in [(-2, 25), (1, 50)] {
        scene.add(cube(0.4).mass(r(mass)).at(v(x, 0.25, 0)));
    }
    scene.run(3);
    assert_near!(scene.angle(hinge), 0.0, 0.005);
    assert_near!(floats(scene.joint(hinge).force())[1], 95.0 * G, 1.0);
}

#[test]
fn a_pendulum_bounces_off_a_wall_back_to_its_height() {
    let mut scene = rig();
    scene.add(block(v(1, 10, 10), v(-0.6, 0, 0)));
    let bob = scene.add(
        ball(0.1)
            .at(v(1.2, -1.6, 0))
            .restitution(r(1))
            .friction(r(0)),
    );
    scene.join(JointDef::ball(None, bob, Vec3::ZERO));
    let track = scene.track(bob, 2);
    assert_near!(most(track[60..].iter().map(|state| state.p[1])), -1.6, 0.02);
}
