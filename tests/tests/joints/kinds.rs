//! Each kind of joint allows what it should, and nothing else.

use std::f64::consts::{PI, TAU};

use truestep::{Axis, BodyDef, Freedom, JointDef, Locks, Motor, Pose, Quat, Shape, Vec3};
use truestep_tests::*;

use crate::rig::*;

#[test]
fn a_small_bob_far_from_its_pivot_keeps_its_period_and_its_swing() {
    for (radius, arm) in [(0.05, 2.0), (0.005, 2.0), (0.01, 30.0), (0.01, 0.1)] {
        for kind in 0..3 {
            let mut scene = rig();
            let start = v(arm * 0.1_f64.sin(), -arm * 0.1_f64.cos(), 0);
            let post = scene.add(BodyDef::fixed(Shape::sphere(r(0.01))));
            let bob = scene.add(ball(radius).at(start));
            scene.join(match kind {
                0 => JointDef::ball(post, bob, Vec3::ZERO),
                1 => JointDef::hinge(bob, None, Vec3::ZERO, Vec3::Z),
                _ => JointDef::distance(post, bob, [Vec3::ZERO, start]),
            });
            let spin_share = if kind == 2 {
                0.0
            } else {
                0.4 * (radius / arm).powi(2)
            };
            let want = TAU * (arm * (1.0 + spin_share) / G).sqrt() * (1.0 + 0.01 / 16.0);
            let x = scene.sample(6.0 * want, |scene| scene.state(bob).p[0]);
            assert_near!(
                period(&x),
                want,
                0.001 * want,
                "kind {kind}, {radius} on {arm}"
            );
            let swing = most(x[x.len() * 4 / 5..].iter().copied());
            assert_near!(
                swing / floats(start)[0],
                1.0,
                0.01,
                "kind {kind}, {radius} on {arm}"
            );
        }
    }
}

#[test]
fn a_bob_that_is_whirled_keeps_its_speed() {
    let mut scene = weightless();
    let bob = scene.add(
        ball(0.05)
            .at(Vec3::X)
            .velocity(v(0, 10, 0))
            .spin(v(0, 0, 10)),
    );
    let joint = scene.join(JointDef::ball(None, bob, Vec3::ZERO));
    assert_below!(most(scene.sample(10.0, |scene| scene.gaps()[0])), 0.0015);
    assert_near!(scene.state(bob).speed(), 10.0, 0.1);
    let mass: f64 = scene.world.body(bob).unwrap().mass().to_num();
    assert_near!(length(scene.joint(joint).force()) / mass, 100.0, 2.0);
}

#[test]
fn a_double_pendulum_keeps_its_energy() {
    let mut scene = rig();
    let [upper, lower] = [0.5, 1.5].map(|x| scene.add(bar(v(1, 0.05, 0.05), 1).at(v(x, 0, 0))));
    scene.join(JointDef::hinge(None, upper, Vec3::ZERO, Vec3::Z));
    scene.join(JointDef::hinge(upper, lower, Vec3::X, Vec3::Z));
    let energy = scene.sample(10.0, Scene::energy);
    // It can fall by 2 G joules.
    assert_below!(most(energy.iter().copied()), 0.02 * 2.0 * G);
    assert_below!(most(energy.iter().map(|energy| -energy)), 0.1 * 2.0 * G);
}

#[test]
fn a_hinge_turns_only_about_its_axis_and_counts_its_turns() {
    for (spin, axis) in [(3.0, v(1, 2, 3)), (-90.0, -Vec3::X), (900.0, Vec3::Y)] {
        let mut scene = rig();
        let axis = axis.normalized().unwrap();
        let rotor = scene.add(ball(0.2).spin(axis * r(spin)));
        let hinge = scene.join(JointDef::hinge(None, rotor, axis, axis));
        scene.run(2);
        assert_near!(
            scene.angle(hinge),
            2.0 * spin,
            0.002 * spin.abs(),
            "{spin} rad/s"
        );
        assert_near!(
            scene.joint(hinge).speed(Axis::AboutX).to_num(),
            spin,
            0.002 * spin.abs()
        );
        assert_below!(scene.joint(hinge).swing().to_num(), 0.0002, "{spin} rad/s");
    }
}

#[test]
fn a_hinge_stops_at_limits_past_half_a_turn() {
    for limit in [270.0_f64, 725.0, -200.0] {
        let mut scene = weightless();
        let arm = scene.add(bar(v(1, 0.1, 0.1), 1).at(v(0.5, 0, 0)));
        let end = limit.to_radians();
        let hinge = JointDef::hinge(None, arm, Vec3::ZERO, Vec3::Z)
            .limits(r(end.min(0.0)), r(end.max(0.0)))
            .motor(Motor::velocity(r(2.0 * end.signum()), r(20)));
        let hinge = scene.join(hinge);
        let angles = scene.sample(8.0, |scene| scene.angle(hinge).abs());
        // It takes 1/30 s to get up to speed, and loses half of that.
        assert_near!(angles[59], 2.0 - 1.0 / 30.0, 0.01);
        assert_below!(most(angles), end.abs() + 0.0001);
        let [x, y, _] = scene.state(arm).p;
        assert_near!(
            distance([x, y, 0.0], [0.5 * end.cos(), 0.5 * end.sin(), 0.0]),
            0.0,
            0.0001
        );
    }
}

#[test]
fn a_limit_stops_a_small_bob_on_a_long_arm_dead() {
    let mut scene = rig();
    let bob = scene.add(ball(0.05).at(v(2, 0, 0)));
    let hinge = scene.join(JointDef::hinge(None, bob, Vec3::ZERO, Vec3::Z).limits(r(-0.5), r(0.5)));
    assert_below!(most(scene.sample(2.0, |scene| -scene.angle(hinge))), 0.5001);
    assert_near!(scene.angle(hinge), -0.5, 0.0001);
    assert_below!(scene.state(bob).speed(), 0.001);
}

#[test]
fn a_slider_falls_along_its_axis_as_down_a_smooth_slope() {
    let mut scene = rig();
    let block = scene.add(cube(0.5).mass(r(4)).at(v(0, 0, 1)));
    let down = v(0.8, -0.6, 0);
    let slider = scene.join(JointDef::slider(None, block, Vec3::ZERO, down).limits(r(-1), r(5)));
    scene.run(1);
    assert_near!(scene.position(slider, Axis::X), 0.3 * G, 0.015);
    assert_near!(scene.joint(slider).speed(Axis::X).to_num(), 0.6 * G, 0.001);
    assert_near!(length(scene.joint(slider).force()), 0.8 * 4.0 * G, 0.01);
    let end = scene.after(block, 1);
    assert_below!(distance(end.p, [4.0, -3.0, 1.0]), 0.0001);
    assert_below!(end.tilt(), 0.001);
}

#[test]
fn a_bead_on_a_turning_rod_flies_outward() {
    let mut scene = weightless();
    let rod = scene.add(BodyDef::kinematic(Shape::cuboid(v(0.1, 0.1, 0.1))).spin(v(0, 2, 0)));
    let bead = scene.add(ball(0.02).at(Vec3::X));
    let slider = scene.join(JointDef::slider(rod, bead, Vec3::X, Vec3::X));
    scene.run(1);
    assert_near!(1.0 + scene.position(slider, Axis::X), 2.0_f64.cosh(), 0.03);
}

#[test]
fn a_weld_bears_the_force_and_moment_of_a_cantilever() {
    for mass in [0.001, 3.0, 1e6] {
        let mut scene = rig();
        let beam = scene.add(bar(v(4, 0.1, 0.1), mass).at(v(2, 0, 0)));
        let weld = scene.join(JointDef::weld(None, beam, Vec3::ZERO));
        assert_below!(moved(&scene.track(beam, 1)), 0.00001);
        let [force, torque] = [scene.joint(weld).force(), scene.joint(weld).torque()].map(floats);
        assert_below!(distance(force, [0.0, mass * G, 0.0]) / mass, 0.002);
        assert_below!(distance(torque, [0.0, 0.0, 2.0 * mass * G]) / mass, 0.004);
    }
}

#[test]
fn welded_bodies_tumble_as_one_body_does() {
    let spin = v(2, 6, 1);
    let mut whole = weightless();
    let plate = whole.add(bar(v(1, 0.4, 0.1), 6).spin(spin));
    let mut scene = weightless();
    let halves = [-0.25, 0.25].map(|x| {
        let at = v(x, 0, 0);
        scene.add(
            bar(v(0.5, 0.4, 0.1), 3)
                .at(at)
                .spin(spin)
                .velocity(spin.cross(at)),
        )
    });
    scene.join(JointDef::weld(halves[0], halves[1], Vec3::ZERO));
    assert_below!(
        distance(scene.after(halves[0], 1).w, whole.after(plate, 1).w),
        0.1
    );
}

#[test]
fn a_rope_is_slack_until_it_is_taut_and_does_not_bounce() {
    let mut scene = rig();
    let load = scene.add(ball(0.1).at(v(0, -1, 0)));
    let rope = JointDef::distance(None, load, [Vec3::ZERO, v(0, -1, 0)]).limits(r(0), r(3));
    scene.join(rope);
    let track = scene.track(load, 2);
    assert_near!(track[30].v[1], -G / 2.0, 0.001);
    assert_below!(most(track.iter().map(|state| -state.p[1])), 3.0001);
    assert_below!(most(track[45..].iter().map(State::speed)), 0.001);
}

#[test]
fn a_ball_joint_stays_within_its_cone_and_its_twist() {
    for cone in [0.3, 1.5, 2.5] {
        let mut scene = weightless();
        let arm = scene.add(bar(v(0.1, 1, 0.1), 2).at(v(0, -0.5, 0)));
        let joint = JointDef::ball(None, arm, Vec3::ZERO)
            .axis(-Vec3::Y)
            .cone(r(cone))
            .limits(r(-0.2), r(0.4));
        let joint = scene.join(joint);
        let (mut widest, mut twists) = (0.0_f64, Vec::new());
        for step in 0..600 {
            let time = f64::from(step) / RATE;
            let torque = v(
                2.0 * time.cos(),
                0.3 * (2.0 * time).sin(),
                2.0 * (0.7 * time).sin(),
            );
            scene.world.apply_torque(arm, torque).unwrap();
            scene.step();
            let tilt = scene.state(arm).tilt().to_radians();
            assert_near!(scene.joint(joint).swing().to_num(), tilt, 0.00001);
            widest = widest.max(tilt);
            twists.push(scene.angle(joint));
        }
        assert_near!(widest, cone, 0.003, "cone {cone}");
        assert_near!(most(twists.iter().copied()), 0.4, 0.01, "cone {cone}");
        assert_near!(
            most(twists.iter().map(|twist| -twist)),
            0.2,
            0.01,
            "cone {cone}"
        );
    }
}

#[test]
fn each_axis_of_a_generic_joint_is_locked_limited_or_free() {
    let frame = Pose::new(v(1, 2, 3), turn(v(1, 1, 2), 50));
    for (index, axis) in Axis::ALL.into_iter().enumerate() {
        let reach = [
            (Freedom::Locked, 0.0),
            (Freedom::between(r(-0.1), r(0.7)), 0.7),
            (Freedom::Free, 4.0),
        ];
        for (freedom, want) in reach {
            let mut scene = weightless();
            let every_way = frame.rotation.rotate(v(2, 2, 2));
            let body = scene.add(
                cube(1)
                    .at(frame.position)
                    .velocity(every_way)
                    .spin(every_way),
            );
            let joint = scene.join(JointDef::generic(None, body, frame).freedom(axis, freedom));
            scene.run(2);
            for (other, &each) in Axis::ALL.iter().enumerate() {
                let want = if other == index { want } else { 0.0 };
                assert_near!(
                    scene.position(joint, each),
                    want,
                    0.001,
                    "{each:?} with {axis:?} {freedom:?}"
                );
            }
        }
    }
}

#[test]
fn swings_have_limits_of_their_own() {
    let mut scene = weightless();
    let body = scene.add(cube(1).mass(r(1)));
    let joint = JointDef::generic(None, body, Pose::IDENTITY)
        .freedom(Axis::AboutY, Freedom::between(r(-1), r(1.2)))
        .freedom(Axis::AboutZ, Freedom::between(r(-0.9), r(0.3)))
        .motor_on(Axis::AboutY, Motor::velocity(r(2), r(5)))
        .motor_on(Axis::AboutZ, Motor::velocity(r(-1), r(5)));
    scene.join(joint);
    let want = Quat::from_axis_angle(v(0, 1.2, -0.9), r(1.5)).unwrap();
    let got = scene.after(body, 2).q;
    for axis in [Vec3::X, Vec3::Y] {
        assert_below!(length(got.rotate(axis) - want.rotate(axis)), 0.001);
    }
}

#[test]
fn a_joint_draws_bodies_into_place_and_leaves_them_at_rest() {
    for degrees in [20, 120, 180] {
        let mut scene = weightless();
        let body = scene.add(
            bar(v(1, 0.2, 0.3), 5)
                .at(v(3, -2, 1))
                .rotated(turn(Vec3::Y, degrees)),
        );
        let frames = [Pose::IDENTITY, Pose::new(v(-0.5, 0, 0), Quat::IDENTITY)];
        let weld = scene.join(JointDef::weld(None, body, Vec3::ZERO).local_frames(frames));
        let end = scene.after(body, 1);
        assert_below!(
            distance(end.p, [0.5, 0.0, 0.0]) + end.speed(),
            0.0001,
            "{degrees}"
        );
        assert_below!(
            scene.joint(weld).swing().to_num::<f64>() + scene.angle(weld).abs(),
            0.0001
        );
    }
}

#[test]
fn a_top_on_a_ball_joint_precesses() {
    let mut scene = rig();
    let (radius, arm, spin) = (0.3, 0.2, 100.0);
    let rate = G * arm / (radius * radius / 2.0 * spin);
    let top = BodyDef::dynamic(Shape::cylinder(r(radius), r(0.05))).rotated(turn(Vec3::Z, -90));
    let top = scene.add(
        top.at(v(arm, 0, 0))
            .spin(v(spin, rate, 0))
            .velocity(v(0, 0, -arm * rate)),
    );
    scene.join(JointDef::ball(None, top, Vec3::ZERO));
    let [x, y, z] = scene.after(top, PI / 2.0 / rate).p;
    assert_near!((-z).atan2(x), PI / 2.0, 0.02);
    assert_near!(y, 0.0, 0.001);
}

#[test]
fn a_joint_takes_its_bodys_locks_into_account() {
    let mut scene = rig();
    let flat = Locks::MOVE_Y | Locks::TURN_X | Locks::TURN_Z;
    let trolley = scene.add(cube(0.2).mass(r(1)).locks(flat));
    let load = scene.add(ball(0.2).mass(r(1000)).at(v(0.01, -2, 0.1)));
    let rod = scene.join(JointDef::distance(
        trolley,
        load,
        [v(0.01, 0, 0.1), v(0.01, -2, 0.1)],
    ));
    assert_near!(scene.after(load, 0.1).p[1], -2.0, 0.005);
    scene.run(2);
    assert_near!(scene.position(rod, Axis::X), 2.0, 0.0005);
    assert_eq!(scene.state(trolley).p[1], 0.0);
}

#[test]
fn an_anchor_is_from_the_origin_when_the_centre_of_mass_is_not() {
    let mut scene = rig();
    let cone = scene.add(BodyDef::dynamic(Shape::cone(r(0.3), r(2))).rotated(turn(Vec3::Z, 90)));
    let tip = v(-1, 0, 0);
    scene.join(JointDef::hinge(None, cone, tip, Vec3::Z).motor(Motor::tuned(r(0), r(0), r(0))));
    assert_below!(
        most(scene.sample(2.0, |scene| {
            (distance(scene.state(cone).p, floats(tip)) - 1.0).abs()
        })),
        0.0005
    );
}

#[test]
fn a_driven_wheel_swivels_all_the_way_round() {
    let mut scene = weightless();
    let wheel = scene.add(ball(0.1).spin(v(0, 2, 5)));
    let suspension = Motor::tuned(r(0), r(5), r(1));
    let caster = JointDef::wheel(None, wheel, Vec3::ZERO, Vec3::Z, Vec3::Y, suspension)
        .freedom(Axis::AboutY, Freedom::Free)
        .motor(Motor::velocity(r(5), r(100)));
    scene.join(caster);
    for step in 1..=400 {
        let (sin, cos) = (2.0 * f64::from(step) / RATE).sin_cos();
        let state = scene.after(wheel, 1.0 / RATE);
        assert_below!(
            distance(floats(state.q.rotate(Vec3::Z)), [sin, 0.0, cos]),
            0.01
        );
        assert_below!(distance(state.w, [5.0 * sin, 2.0, 5.0 * cos]), 0.06);
    }
}
