//! Joints at the ends of their ranges.

use truestep::{
    Axis, Capacity, Error, Filter, Flags, Freedom, JointDef, Motor, Pose, Vec3, WorldDef,
};
use truestep_tests::*;

use crate::rig::*;

#[test]
fn each_axis_has_the_range_of_its_kind() {
    let mut scene = rig();
    let body = scene.add(cube(1));
    let free = |axes: &[Axis]| {
        let def = JointDef::generic(None, body, Pose::IDENTITY);
        axes.iter()
            .fold(def, |def, &axis| def.freedom(axis, Freedom::Free))
    };
    let is_refused = |def: JointDef| matches!(def.validate(), Err(Error::OutOfRange { .. }));

    // A slide may go at 500 m/s, and a turn at 1,000 rad/s.
    for (axis, fastest) in [
        (Axis::X, 500),
        (Axis::Z, 500),
        (Axis::AboutX, 1000),
        (Axis::AboutZ, 1000),
    ] {
        let driven = |speed: i32| free(&[axis]).motor_on(axis, Motor::velocity(r(speed), r(1)));
        assert!(
            !is_refused(driven(fastest)) && is_refused(driven(fastest + 1)),
            "{axis:?}"
        );
    }

    // A lone turn is a twist, which may have many turns. With a cone, it is a swing.
    for axis in [Axis::AboutY, Axis::AboutZ] {
        let wound = free(&[]).freedom(axis, Freedom::between(r(0), r(10)));
        assert!(
            !is_refused(wound) && is_refused(wound.cone(r(1))),
            "{axis:?}"
        );
    }
}

#[test]
fn a_slider_that_is_past_its_travel_cannot_be_locked_there() {
    let mut scene = weightless();
    let body = scene.add(cube(1).velocity(v(400, 0, 0)));
    let slider = scene.join(JointDef::slider(None, body, Vec3::ZERO, Vec3::X));
    scene.run(6);
    let refusal = scene.world.lock_joint(slider, Axis::X);
    assert!(
        matches!(refusal, Err(Error::OutOfRange { .. })),
        "{refusal:?}"
    );
}

#[test]
fn a_body_that_starts_past_a_stop_is_drawn_to_it_and_left_at_rest() {
    for (limits, stop) in [([1.0, 2.0], 1.0), ([-2.0, -1.0], -1.0)] {
        let mut scene = weightless();
        let body = scene.add(cube(1));
        let def = JointDef::slider(None, body, Vec3::ZERO, Vec3::X);
        scene.join(def.limits(r(limits[0]), r(limits[1])));
        let track = scene.track(body, 0.5);
        // An error is undone at up to 10 m/s.
        assert_near!(track[3].p[0], stop * 10.0 * 3.0 / RATE, 0.01);
        assert_near!(last(&track).p[0], stop, 0.01);
        assert_below!(last(&track).speed(), 0.01);
    }
}

/// The link would need the impulse that gives it the load's 100 m/s times their ratio of masses.
#[test]
fn a_jerk_is_flagged_only_if_it_is_past_what_a_row_can_hold() {
    for (load, flags) in [(100.0, Flags::default()), (1e9, Flags::CLAMPED)] {
        let mut scene = weightless();
        let link = scene.add(ball(0.1).mass(r(1)).at(v(1, 0, 0)));
        let heavy = scene.add(
            ball(0.1)
                .mass(r(load))
                .at(v(2, 0, 0))
                .velocity(v(100, 0, 0)),
        );
        scene.join(JointDef::weld(None, link, v(0.5, 0, 0)));
        scene.join(JointDef::weld(link, heavy, v(1.5, 0, 0)));
        assert_eq!(scene.world.step().flags, flags, "{load} kg");
    }
}

#[test]
fn a_bead_that_is_far_out_on_a_free_rail_gains_no_energy() {
    let mut scene = weightless();
    let rail = scene.add(ball(0.01).mass(r(1)));
    let bead = scene.add(ball(0.5).mass(r(1)).velocity(v(10, 0, 0)));
    let slider = scene.join(JointDef::slider(rail, bead, Vec3::ZERO, Vec3::X));
    scene.run(4);
    scene.world.set_velocity(bead, v(10, 1, 0)).unwrap();
    let energy = scene.kinetic_energy();
    assert_below!(
        most(scene.sample(1.0, Scene::kinetic_energy)) / energy,
        1.001
    );
    assert_near!(scene.position(slider, Axis::Y), 0.0, 0.01);
}

/// Past 255 rows on one body, or 160 entries of the factor for each joint, it is solved joint by joint.
#[test]
fn a_hub_holds_any_number_of_spokes_with_no_room_to_spare() {
    for (spokes, tail) in [(8, 0), (10, 0), (20, 0), (50, 0), (50, 900)] {
        let parts = spokes + tail + 1;
        let capacity = Capacity::new().bodies(parts).joints(parts);
        let mut scene = Scene::empty(WorldDef::new(), capacity, Vec::new());
        let part = ball(0.4).mass(r(1)).filter(Filter::new(2, 1));
        let hub = scene.add(part.mass(r(1000)));
        scene.join(JointDef::weld(None, hub, Vec3::ZERO));
        let mut last = hub;
        for index in 0..spokes {
            let at = turn(Vec3::Y, 360 * index / spokes).rotate(Vec3::X);
            let spoke = scene.add(part.at(at));
            scene.join(JointDef::weld(hub, spoke, at));
        }
        for index in (0..tail).map(f64::from) {
            let link = scene.add(part.at(v(0, -1.0 - index, 0)).gravity_scale(r(0)));
            scene.join(JointDef::ball(last, link, v(0, -0.5 - index, 0)));
            last = link;
        }
        scene.run(0.25);
        assert_below!(
            most(scene.gaps()),
            0.002,
            "{spokes} spokes and {tail} links"
        );
    }
}
