//! Joined bodies that spin fast keep their spin.

use truestep::{Axis, BodyId, JointDef, Motor, Vec3};
use truestep_tests::*;

use crate::rig::*;

/// A bar of 1 m along x, which turns about the z axis as a part of a rigid whole.
fn whirling_bar(scene: &mut Scene, x: f64, mass: f64, spin: f64) -> BodyId {
    scene.add(
        bar(v(1, 0.2, 0.2), mass)
            .at(v(x, 0, 0))
            .velocity(v(0, spin * x, 0))
            .spin(v(0, 0, spin)),
    )
}

#[test]
fn a_joined_pair_in_empty_space_keeps_its_angular_momentum() {
    type Join = fn(BodyId, BodyId, Vec3) -> JointDef;
    let kinds: [(&str, Join); 3] = [
        ("weld", |a, b, at| JointDef::weld(a, b, at)),
        ("hinge", |a, b, at| JointDef::hinge(a, b, at, Vec3::Z)),
        ("ball", |a, b, at| JointDef::ball(a, b, at)),
    ];
    for (kind, join) in kinds {
        for (spin, ratio) in [
            (10.0, 1.0),
            (30.0, 1.0),
            (60.0, 1.0),
            (30.0, 4.0),
            (60.0, 4.0),
        ] {
            let mut scene = weightless();
            let first = -ratio / (1.0 + ratio);
            let a = whirling_bar(&mut scene, first, 1.0, spin);
            let b = whirling_bar(&mut scene, first + 1.0, ratio, spin);
            scene.join(join(a, b, v(first + 0.5, 0, 0)));
            let (momentum, energy) = (scene.momenta()[1][2], scene.kinetic_energy());
            scene.run(5);
            let case = format!("{kind} at {spin} rad/s, 1 to {ratio}");
            assert_near!(scene.momenta()[1][2] / momentum, 1.0, 0.0001, "{case}");
            assert_near!(scene.kinetic_energy() / energy, 1.0, 0.001, "{case}");
            assert_below!(scene.gaps()[0], 0.005, "{case}");
        }
    }
}

#[test]
fn a_bar_that_is_hinged_at_its_end_keeps_whirling() {
    for spin in [10.0, 30.0, 60.0, 95.0] {
        let mut scene = weightless();
        let post = scene.add(block(v(0.1, 0.1, 0.1), v(0, 0, 1)));
        let id = whirling_bar(&mut scene, 0.5, 1.0, spin);
        scene.join(JointDef::hinge(post, id, Vec3::ZERO, Vec3::Z));
        let momentum = scene.momenta()[1][2];
        scene.run(5);
        assert_near!(scene.momenta()[1][2] / momentum, 1.0, 0.0001, "{spin}");
    }
}

#[test]
fn a_hinge_that_is_driven_into_its_limit_is_shut_before_and_after() {
    let mut scene = weightless();
    let post = scene.add(block(v(0.1, 0.1, 0.1), v(0, 0, 1)));
    let id = whirling_bar(&mut scene, 0.5, 1.0, 0.0);
    let hinge = JointDef::hinge(post, id, Vec3::ZERO, Vec3::Z).limits(r(-1), r(20));
    let hinge = scene.join(hinge.motor(Motor::velocity(r(100), r(1000))));
    let gaps = scene.sample(1.0, |scene| scene.gaps()[0]);
    // It opens while it speeds up and in the step in which it stops, where its arc cannot be foreseen.
    assert_below!(most(gaps[4..12].iter().copied()), 0.01);
    assert_below!(most(gaps[13..].iter().copied()), 0.001);
    assert_near!(scene.position(hinge, Axis::AboutX), 20.0, 0.001);
}

#[test]
fn a_whirling_train_of_small_and_large_parts_keeps_its_spin() {
    for spin in [10.0, 30.0, 60.0] {
        let mut scene = weightless();
        let ids = [(-1.0, 20.0), (0.0, 1.0), (1.0, 20.0)]
            .map(|(x, mass)| whirling_bar(&mut scene, x, mass, spin));
        scene.join(JointDef::weld(ids[0], ids[1], v(-0.5, 0, 0)));
        scene.join(JointDef::weld(ids[1], ids[2], v(0.5, 0, 0)));
        let momentum = scene.momenta()[1][2];
        scene.run(5);
        assert_near!(scene.momenta()[1][2] / momentum, 1.0, 0.0001, "{spin}");
    }
}

#[test]
fn a_bola_keeps_whirling() {
    for (spin, radius) in [(20.0, 0.1), (50.0, 0.1), (40.0, 0.03)] {
        let mut scene = weightless();
        let [a, b] = [-0.5, 0.5].map(|x| {
            scene.add(
                ball(radius)
                    .mass(r(1))
                    .at(v(x, 0, 0))
                    .velocity(v(0, spin * x, 0))
                    .spin(v(0, 0, spin)),
            )
        });
        scene.join(JointDef::ball(a, b, Vec3::ZERO));
        let momentum = scene.momenta()[1][2];
        scene.run(5);
        assert_near!(
            scene.momenta()[1][2] / momentum,
            1.0,
            0.02,
            "{spin}, {radius}"
        );
    }
}

#[test]
fn the_blades_of_a_rotor_touch_neither_each_other_nor_their_duct() {
    for spin in [10.0, 30.0, 45.0, 62.0, 90.0] {
        let mut scene = weightless();
        let hub = scene.add(ball(0.1).mass(r(5)));
        for degrees in [0, 90, 180, 270] {
            let rotation = turn(Vec3::Z, degrees);
            let blade = scene.add(
                bar(v(0.9, 0.02, 0.1), 1)
                    .rotated(rotation)
                    .at(rotation.rotate(v(0.6, 0, 0))),
            );
            scene.join(JointDef::weld(hub, blade, Vec3::ZERO));
            scene.add(block(v(0.1, 3, 1), rotation.rotate(v(1.17, 0, 0))).rotated(rotation));
        }
        let motor = Motor::velocity(r(spin), r(100));
        let shaft = scene.join(JointDef::hinge(None, hub, Vec3::ZERO, Vec3::Z).motor(motor));
        scene.run(2);
        scene
            .world
            .set_joint_motor(shaft, Axis::AboutX, None)
            .unwrap();
        assert_near!(scene.after(hub, 2).w[2], spin, 0.01 * spin);
    }
}

#[test]
fn a_hinged_bat_strikes_a_ccd_ball_as_it_does_any_other() {
    for (hinge, spin) in [0.0, -1.0]
        .into_iter()
        .flat_map(|hinge| [10.0, 14.0, 25.0, 40.0].map(|spin| (hinge, spin)))
    {
        for place in 0..10 {
            let [plain, swept] = [false, true].map(|is_ccd| {
                let mut scene = weightless();
                let bat = scene.add(bar(v(2, 0.04, 0.1), 20).spin(v(0, 0, spin)).velocity(v(
                    0,
                    -hinge * spin,
                    0,
                )));
                scene.join(JointDef::hinge(None, bat, v(hinge, 0, 0), Vec3::Z));
                let (angle, out) = (
                    0.4 + 0.1 * f64::from(place),
                    (0.95 - 0.07 * f64::from(place)) * (1.0 - hinge),
                );
                let at = v(hinge, 0, 0) + turn(Vec3::Z, angle.to_degrees()).rotate(v(out, 0, 0));
                let id = scene.add(
                    ball(0.03)
                        .mass(r(0.1))
                        .at(at)
                        .friction(r(0))
                        .restitution(r(0.5))
                        .ccd(is_ccd),
                );
                scene.after(id, angle / spin + 0.03)
            });
            let case = format!("{spin} rad/s about {hinge}, place {place}");
            assert!(plain.speed() > 0.2 * spin, "{case}");
            assert_near!(swept.speed() / plain.speed(), 1.0, 0.1, "{case}");
            // A sweep may end a step early, to keep the bat out of the ball.
            assert_below!(
                distance(swept.p, plain.p),
                0.5 * plain.speed() / RATE,
                "{case}"
            );
        }
    }
}
