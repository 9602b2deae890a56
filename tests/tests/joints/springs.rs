//! Springs keep their frequency and their energy, and are stable at any stiffness.

use std::f64::consts::TAU;

use truestep::{Axis, BodyDef, Freedom, JointDef, Motor, Pose, Shape, Vec3, WorldDef};
use truestep_tests::*;

use crate::rig::*;

#[test]
fn an_undamped_spring_keeps_swinging() {
    let mut scene = weightless();
    let post = scene.add(BodyDef::fixed(Shape::sphere(r(0.01))));
    let bob = scene.add(ball(0.05).mass(r(2)).at(v(2.5, 0, 0)));
    scene.join(JointDef::spring(
        post,
        bob,
        [Vec3::ZERO, v(2.5, 0, 0)],
        r(2),
        r(50),
        r(0),
    ));
    let stretch = scene.sample(20.0, |scene| scene.state(bob).p[0] - 2.0);
    assert_near!(period(&stretch), TAU / 5.0, 0.0005);
    assert_near!(most(stretch[1080..].iter().copied()), 0.5, 0.001);
}

#[test]
fn springs_from_half_a_hertz_to_a_kilohertz_are_stable() {
    for hertz in [0.5, 2.0, 10.0, 30.0, 60.0, 76.0, 120.0, 240.0, 1000.0] {
        for (mass, ratio) in [(0.001, 0.0), (1.0, 0.0), (1.0, 1.0), (40.0, 0.05)] {
            let (mut scene, omega) = (rig(), TAU * hertz);
            let (sag, pull) = (G / omega / omega, 0.1);
            let start = v(0, -1.0 - sag - pull, 0);
            let bob = scene.add(ball(0.05).mass(r(mass)).at(start));
            let [stiffness, damping] = [mass * omega * omega, 2.0 * ratio * mass * omega].map(r);
            scene.join(JointDef::spring(
                None,
                bob,
                [Vec3::ZERO, start],
                r(1),
                stiffness,
                damping,
            ));
            let off = scene.sample(6.0, |scene| scene.state(bob).p[1] + 1.0 + sag);
            let context = format!("{hertz} Hz, {mass} kg, ratio {ratio}");
            assert_below!(
                most(off.iter().map(|off| off.abs())),
                1.06 * pull,
                "{context}"
            );
            let late = most(off[240..].iter().map(|off| off.abs()));
            if ratio == 1.0 || hertz >= 120.0 {
                assert_below!(late, 0.0001, "{context}");
            } else if ratio == 0.0 && hertz <= 10.0 {
                assert_near!(late, pull, 0.03 * pull, "{context}");
                assert_near!(period(&off) * hertz, 1.0, 0.007, "{context}");
            }
        }
    }
}

#[test]
fn stiff_springs_off_centre_and_in_series_gain_no_energy() {
    for hertz in [0.5, 5.0, 20.0, 40.0, 100.0, 1000.0] {
        let mut scene = rig();
        let stiffness = (TAU * hertz).powi(2);
        let mut last = None;
        for index in 0..4 {
            let x = f64::from(index);
            let body = scene.add(
                cube(0.3)
                    .mass(r(1))
                    .at(v(x + 1.0, 0, 0))
                    .filter(truestep::Filter::new(1, 0)),
            );
            let anchors = [v(x + 0.15, 0.1, 0), v(x + 0.85, 0.1, 0)];
            scene.join(JointDef::spring(
                last,
                body,
                anchors,
                r(0.7),
                r(stiffness),
                r(0),
            ));
            last = Some(body);
        }
        // It can fall by about 10 G joules.
        assert_below!(
            most(scene.sample(10.0, Scene::energy)),
            0.3 * G,
            "{hertz} Hz"
        );
    }
}

#[test]
fn a_damped_spring_decays_at_its_rate() {
    let mut scene = weightless();
    let [a, b] =
        [(0, 3), (2, 6)].map(|(x, mass)| scene.add(ball(0.1).mass(r(mass)).at(v(x, 0, 0))));
    let spring = scene.join(JointDef::spring(
        a,
        b,
        [Vec3::ZERO, v(2, 0, 0)],
        r(1.5),
        r(200),
        r(4),
    ));
    // The reduced mass is 2 kg, so it decays as exp(-t) and swings at √99 rad/s.
    for step in 1..=180 {
        scene.step();
        let (time, omega) = (f64::from(step) / RATE, 99.0_f64.sqrt());
        let want = 0.5 * (-time).exp() * ((omega * time).cos() + (omega * time).sin() / omega);
        assert_near!(scene.position(spring, Axis::X) - 1.5, want, 0.011);
    }
}

#[test]
fn a_body_in_balance_on_a_spring_stays_still_and_sleeps() {
    let mut scene = rig_with(WorldDef::new());
    let bob = scene.add(ball(0.1).mass(r(2)).at(v(0, -2, 0)));
    let spring = scene.join(JointDef::spring(
        None,
        bob,
        [Vec3::ZERO, v(0, -2, 0)],
        r(1),
        r(2.0 * G),
        r(0),
    ));
    assert_below!(most(scene.track(bob, 1).iter().map(State::speed)), 0.0002);
    assert!(scene.state(bob).asleep);
    assert_near!(floats(scene.joint(spring).force())[1], 2.0 * G, 0.002);
}

#[test]
fn a_spring_of_no_length_passes_through_its_anchor() {
    let mut scene = weightless();
    let bob = scene.add(ball(0.1).mass(r(1)).at(v(0.6, 0.8, 0)));
    scene.join(JointDef::spring(
        None,
        bob,
        [Vec3::ZERO, v(0.6, 0.8, 0)],
        r(0),
        r(25),
        r(0),
    ));
    let x = scene.sample(10.0, |scene| scene.state(bob).p[0]);
    assert_near!(period(&x), TAU / 5.0, 0.002);
    assert_near!(most(x[480..].iter().copied()), 0.6, 0.01);
}

#[test]
fn a_tuned_spring_has_its_frequency_whatever_it_moves() {
    for (mass, arm) in [(0.01, 0.0), (1e6, 0.0), (3.0, 2.0)] {
        for axis in [Axis::Y, Axis::AboutX, Axis::AboutZ] {
            let mut scene = weightless();
            let body = scene.add(bar(v(1, 0.2, 0.4), mass).at(v(0, arm, 0)));
            let joint = JointDef::generic(None, body, Pose::IDENTITY).freedom(axis, Freedom::Free);
            let joint = scene.join(joint.motor_on(axis, Motor::tuned(r(0.3), r(1.5), r(0))));
            let off = scene.sample(5.0, |scene| scene.position(joint, axis) - 0.3);
            assert_near!(period(&off), 1.0 / 1.5, 0.001, "{axis:?}, {mass} kg");
            assert_near!(
                most(off[240..].iter().copied()),
                0.3,
                0.006,
                "{axis:?}, {mass} kg"
            );
        }
    }
}
