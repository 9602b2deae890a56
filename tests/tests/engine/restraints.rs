//! Gravity scale, damping, rolling resistance, axis locks, and the number of substeps.

use truestep::{BodyDef, Locks, Shape, Vec3, WorldDef};
use truestep_tests::*;

#[test]
fn a_body_falls_by_its_share_of_gravity() {
    for scale in [0.0, 0.5, -2.0] {
        let track = Scene::new([]).follow(ball(1).gravity_scale(r(scale)), 2);
        assert_near!(last(&track).p[1], -2.0 * G * scale, 0.001);
    }
}

#[test]
fn a_change_of_gravity_wakes_what_sleeps() {
    let mut scene = Scene::with(WorldDef::new(), [ground()]);
    let id = scene.add(cube(1).at(v(0, 0.5, 0)));
    assert!(scene.after(id, 1).asleep);
    scene.world.set_gravity(v(0, 2, 0)).unwrap();
    assert_near!(scene.after(id, 1).v[1], 2.0, 0.01);
}

#[test]
fn damping_fades_velocity_and_spin_exponentially_at_any_rate() {
    for (rate, damping) in [(60, 0.01_f64), (60, 1.5), (30, 4.0), (240, 4.0)] {
        let mut scene = Scene::with(
            WorldDef::new().rate(rate).gravity(Vec3::ZERO).sleep(false),
            [],
        );
        let id = scene.add(
            cube(1)
                .velocity(v(10, 0, 0))
                .spin(v(0, 0, 5))
                .damping(r(damping))
                .spin_damping(r(damping / 2.0)),
        );
        let end = scene.after(id, f64::from(rate) / RATE);
        assert_near!(end.v[0], 10.0 * (-damping).exp(), 0.001);
        assert_near!(end.w[2], 5.0 * (-damping / 2.0).exp(), 0.001);
    }
}

#[test]
fn a_damped_body_reaches_its_terminal_speed_and_keeps_its_weight() {
    let def = cube(1).mass(r(1)).damping(r(2));
    assert_near!(
        last(&Scene::new([]).follow(def, 6)).v[1],
        -G / 2.0,
        0.005 * G / 2.0
    );
    let mut scene = Scene::new([ground()]);
    let id = scene.add(def.damping(r(100)).at(v(0, 0.5, 0)));
    scene.run(1);
    let contact = scene.world.contacts_of(id).unwrap().next().unwrap();
    assert_near!(contact.impulse().to_num::<f64>() * RATE, G, 0.01);
}

fn rollers() -> [(BodyDef, f64); 2] {
    let drum = BodyDef::dynamic(Shape::cylinder(r(0.5), r(1))).rotated(turn(Vec3::X, 90));
    [(ball(0.5), 0.4), (drum, 0.5)]
}

#[test]
fn rolling_resistance_slows_a_roller_evenly_and_stops_it() {
    for (def, inertia) in rollers() {
        let def = def.at(v(0, 0.5, 0)).velocity(v(3, 0, 0)).spin(v(0, 0, -6));
        let track = Scene::new([ground().rolling_resistance(r(0.1))]).follow(def, 6);
        let slowing = 0.1 * G / (1.0 + inertia);
        assert_near!(track[120].v[0], 3.0 - 2.0 * slowing, 0.03);
        assert_near!(last(&track).p[0], 4.5 / slowing, 0.1);
        assert_below!(last(&track).speed(), 1e-4);
    }
}

#[test]
fn rolling_resistance_holds_a_ball_up_to_the_slope_of_its_tangent() {
    for (degrees, holds) in [(5.0, true), (6.5, false)] {
        let def = posed(ball(0.5).rolling_resistance(r(0.1)), on_slope(degrees, 0.5));
        let track = Scene::new([slope(degrees)]).follow(def, 10);
        assert_eq!(
            moved(&track) < 0.002,
            holds,
            "{degrees}°: {} m",
            moved(&track)
        );
    }
}

#[test]
fn rolling_resistance_stops_a_ball_that_spins_on_the_spot_and_lets_a_box_topple() {
    let floor = ground().rolling_resistance(r(0.3));
    let track = Scene::new([floor]).follow(ball(0.5).at(v(0, 0.5, 0)).spin(v(0, 10, 0)), 1);
    assert_below!(last(&track).w[1].abs(), 1e-3);
    let leaning = cube(1).rotated(turn(Vec3::Z, 43)).at(v(0, 0.707, 0));
    assert_below!(last(&Scene::new([floor]).follow(leaning, 3)).tilt(), 0.1);
}

#[test]
fn bodies_locked_to_a_plane_stay_in_it_through_a_crash() {
    let flat = Locks::MOVE_Z | Locks::TURN_X | Locks::TURN_Y;
    let mut scene = Scene::new([ground()]);
    let ids: Vec<_> = (0..8)
        .map(|i| {
            let def = if i % 2 == 0 {
                ball(0.5)
            } else {
                BodyDef::dynamic(Shape::cuboid(v(1, 0.5, 0.7)))
            };
            let i = f64::from(i);
            scene.add(
                def.at(v(0.1 * i, 1.0 + 1.3 * i, 0.125 * i))
                    .spin(v(3, 3, 3))
                    .locks(flat),
            )
        })
        .collect();
    scene.run(5);
    for (id, i) in ids.into_iter().zip(0..) {
        let end = scene.state(id);
        assert_eq!(
            (end.p[2], end.v[2], end.w[0], end.w[1]),
            (0.125 * f64::from(i), 0.0, 0.0, 0.0)
        );
        assert_below!(
            distance(floats(end.q.rotate(Vec3::Z)), [0.0, 0.0, 1.0]),
            1e-5
        );
        assert!(end.p[1] > 0.24);
    }
}

#[test]
fn a_body_that_can_turn_about_one_axis_has_its_inertia_about_that_axis() {
    let (rotation, inertia) = (turn(v(1, 2, 3), 50), [1.25 / 12.0, 4.25 / 12.0, 5.0 / 12.0]);
    let axis = floats(rotation.inverse().rotate(Vec3::Y));
    let about_y: f64 = (0..3).map(|i| 10.0 * inertia[i] * axis[i] * axis[i]).sum();
    let def = BodyDef::dynamic(Shape::cuboid(v(2, 1, 0.5)))
        .mass(r(10))
        .rotated(rotation);
    let mut scene = Scene::new([]);
    let id = scene.add(def.locks(Locks::POSITION | Locks::TURN_X | Locks::TURN_Z));
    scene.world.apply_angular_impulse(id, v(7, 3, -5)).unwrap();
    assert_near!(scene.state(id).w[1], 3.0 / about_y, 1e-4);
    for _ in 0..60 {
        scene.world.apply_torque(id, v(20, 6, 9)).unwrap();
        scene.step();
    }
    assert_near!(scene.after(id, 5).w[1], 9.0 / about_y, 0.005);
    assert_eq!(scene.state(id).p, [0.0; 3]);
}

#[test]
fn a_raft_that_cannot_sink_bears_a_load_and_is_dragged_along_by_it() {
    let mut scene = Scene::new([]);
    let raft = scene.add(
        BodyDef::dynamic(Shape::cuboid(v(8, 0.2, 2)))
            .mass(r(100))
            .locks(Locks::MOVE_Y | Locks::ROTATION),
    );
    let load = scene.add(cube(1).mass(r(300)).at(v(-1, 0.6, 0)).velocity(v(2, 0, 0)));
    scene.run(2);
    assert_eq!(scene.state(raft).p[1], 0.0);
    assert_near!(scene.state(load).p[1], 0.6, 0.003);
    assert_near!(scene.state(raft).v[0], 1.5, 0.005);
}

#[test]
fn any_number_of_substeps_throws_and_stacks_alike() {
    for substeps in [1, 2, 3, 8, 32] {
        let mut scene = Scene::with(WorldDef::new().substeps(substeps).sleep(false), [ground()]);
        let thrown = scene.add(ball(0.1).at(v(9, 50, 0)).velocity(v(1, 5, 0)));
        let top = [0.5, 1.5].map(|y| scene.add(cube(1).at(v(0, y, 0))))[1];
        assert_near!(
            scene.after(thrown, 2).p[1],
            60.0 - 2.0 * G,
            0.002,
            "{substeps} substeps"
        );
        // A contact is a spring whose frequency follows the substeps.
        assert_near!(
            scene.state(top).p[1],
            1.5,
            0.012 / f64::from(substeps * substeps) + 1e-4,
            "{substeps} substeps"
        );
        assert_below!(scene.state(top).speed(), 0.001, "{substeps} substeps");
    }
}

#[test]
fn more_substeps_make_contacts_stiffer() {
    let sinking = |substeps| {
        let mut scene = Scene::with(
            WorldDef::new().substeps(substeps).sleep(false),
            [ground(), cube(1).at(v(0, 0.5, 0))],
        );
        1.5 - last(&scene.follow(cube(1).mass(r(100_000)).at(v(0, 1.5, 0)), 5)).p[1]
    };
    assert_below!(sinking(16), sinking(4) / 8.0);
}
