//! Flight, sliding, rolling, and the user's forces.

use truestep::{BodyDef, Flags, Shape, Vec3, WorldDef};
use truestep_tests::*;

#[test]
fn a_throw_follows_its_parabola_at_any_step_rate() {
    for rate in [30, 60, 144, 480] {
        let mut scene = Scene::with(WorldDef::new().rate(rate), []);
        let stone = scene.add(ball(0.1).velocity(v(3, 10, -4)));
        (0..2 * rate).for_each(|_| scene.step());
        assert_below!(
            distance(scene.state(stone).p, [6.0, 20.0 - 2.0 * G, -8.0]),
            0.002,
            "{rate} Hz"
        );
    }
}

#[test]
fn a_tenth_of_a_millimetre_a_second_still_moves_a_body() {
    let track =
        Scene::weightless([]).follow(cube(1).velocity(v(1e-4, 0, 0)).spin(v(0, 0, 1e-4)), 100);
    assert_near!(last(&track).p[0], 0.01, 0.0003);
    assert_near!(last(&track).tilt().to_radians(), 0.01, 0.0003);
}

#[test]
fn a_free_spin_keeps_its_rate_up_to_the_limit() {
    for (def, rate) in [
        (ball(0.005), 1000.0),
        (ball(50), 1000.0),
        (cube(100), 100.0),
        (cube(1), 3.0),
    ] {
        let end = last(&Scene::weightless([]).follow(def.spin(v(0, 0, rate)), 1));
        assert_eq!(end.w, [0.0, 0.0, rate]);
        assert_below!(
            distance(
                floats(end.q.rotate(Vec3::X)),
                [f64::cos(rate), f64::sin(rate), 0.0]
            ),
            0.001,
            "{rate} rad/s"
        );
    }
}

#[test]
fn a_cube_holds_on_a_slope_under_its_angle_of_friction() {
    let track = Scene::new([slope(25.0)]).follow(posed(cube(1), on_slope(25.0, 0.5)), 62);
    assert_below!(moved(&track[120..]), 0.001);
}

#[test]
fn a_cube_slides_on_a_slope_over_its_angle_of_friction() {
    let track = Scene::new([slope(30.0)]).follow(posed(cube(1), on_slope(30.0, 0.5)), 2);
    let (sin, cos) = 30_f64.to_radians().sin_cos();
    let want = 2.0 * G * (sin - 0.5 * cos);
    assert_near!(moved(&track), want, 0.03 * want);
}

#[test]
fn a_plank_slides_straight_and_stops_by_the_geometric_mean_of_friction() {
    let plank = BodyDef::dynamic(Shape::cuboid(v(3, 0.4, 0.5)))
        .at(v(0, 0.2, 0))
        .velocity(v(4, 0, 3))
        .friction(r(0.1));
    let end = last(&Scene::new([ground().friction(r(0.9))]).follow(plank, 3));
    let stop = 25.0 / (2.0 * 0.3 * G);
    assert_below!(distance(end.p, [0.8 * stop, 0.2, 0.6 * stop]), 0.01 * stop);
}

#[test]
fn a_ball_and_a_wheel_roll_downhill_by_their_inertia() {
    let wheel = BodyDef::dynamic(Shape::wheel(r(0.25), r(0.2)));
    for (def, share) in [(ball(0.25), 5.0 / 7.0), (wheel, 2.0 / 3.0)] {
        let def = def
            .at(on_slope(10.0, 0.25).position)
            .rotated(turn(Vec3::X, 90));
        for floor in [
            slope(10.0),
            posed(BodyDef::fixed(Shape::plane()), on_slope(10.0, 0.0)),
        ] {
            let track = Scene::new([floor]).follow(def, 3);
            let want = share * G * 10_f64.to_radians().sin() * 4.5;
            assert_near!(moved(&track), want, 0.01 * want);
            assert_below!(last(&track).p[2].abs(), 0.005);
        }
    }
}

#[test]
fn a_skidding_pool_ball_rolls_on_at_five_sevenths_of_its_speed() {
    let radius = 0.0286;
    let end = last(
        &Scene::new([ground()]).follow(ball(radius).at(v(0, radius, 0)).velocity(v(7, 0, 0)), 4),
    );
    assert_near!(end.v[0], 5.0, 0.01);
    assert_near!(-end.w[2] * radius, 5.0, 0.01);
}

#[test]
fn a_slow_wheel_neither_gains_nor_loses_speed() {
    let wheel = BodyDef::dynamic(Shape::wheel(r(0.4), r(0.3)))
        .at(v(0, 0.4, 0))
        .rotated(turn(Vec3::X, 90));
    let end = last(
        &Scene::new([ground()]).follow(wheel.velocity(v(0.02, 0, 0)).spin(v(0, 0, -0.05)), 20),
    );
    assert_near!(end.v[0], 0.02, 0.001);
}

#[test]
fn friction_stops_a_spinning_cube() {
    let track = Scene::new([ground()]).follow(cube(1).at(v(0, 0.5, 0)).spin(v(0, 10, 0)), 1);
    // Its four corners bear it, each √½ from the axis, and its inertia is m / 6.
    let slowing = 0.5 * G * 0.5_f64.sqrt() * 6.0;
    assert_near!(track[15].w[1], 10.0 - slowing / 4.0, 0.15);
    assert_near!(last(&track).w[1], 0.0, 0.001);
}

#[test]
fn forces_and_torques_follow_newton_and_last_one_step() {
    let mut scene = Scene::weightless([]);
    let slab = scene.add(
        BodyDef::dynamic(Shape::cuboid(v(2, 1, 0.5)))
            .mass(r(12))
            .rotated(turn(Vec3::Z, 90)),
    );
    for _ in 0..60 {
        scene.world.apply_force(slab, v(12, 0, 0)).unwrap();
        scene.world.apply_force(slab, v(12, 0, 0)).unwrap();
        scene.world.apply_torque(slab, v(0, 2.5, 0)).unwrap();
        scene.step();
    }
    assert_near!(scene.state(slab).p[0], 1.0, 0.001);
    let end = scene.after(slab, 1);
    assert_near!(end.v[0], 2.0, 0.001);
    // Its long axis is upright, and its inertia about that is 12 (1 + 0.25) / 12.
    assert_near!(end.w[1], 2.0, 0.002);
}

#[test]
fn a_rod_struck_at_its_centre_of_percussion_pivots_about_its_end() {
    let mut scene = Scene::weightless([]);
    let rod = scene.add(BodyDef::dynamic(Shape::cuboid(v(0.01, 3, 0.01))).mass(r(2)));
    scene
        .world
        .apply_impulse_at(rod, v(4, 0, 0), v(0, 0.5, 0))
        .unwrap();
    let state = scene.state(rod);
    assert_near!(state.v[0], 2.0, 1e-5);
    assert_near!(state.v[0] + 1.5 * state.w[2], 0.0, 0.001);
}

#[test]
fn mass_follows_from_the_shape_at_the_density_of_water() {
    let pi = std::f64::consts::PI;
    let mut scene = Scene::new([]);
    for (shape, volume, inertia) in [
        (Shape::sphere(r(0.5)), pi / 6.0, [0.1; 3]),
        (
            Shape::cuboid(v(1, 2, 3)),
            6.0,
            [13.0 / 12.0, 10.0 / 12.0, 5.0 / 12.0],
        ),
        (Shape::wheel(r(2), r(3)), 12.0 * pi, [1.75, 2.0, 1.75]),
    ] {
        let id = scene.add(BodyDef::dynamic(shape));
        let body = scene.world.body(id).unwrap();
        assert_near!(body.mass().to_num(), 1000.0 * volume, 1e-4);
        assert_below!(distance(floats(body.inertia_per_mass()), inertia), 1e-6);
    }
}

#[test]
fn a_kinematic_platform_carries_its_load_and_is_not_slowed() {
    let mut scene = Scene::new([]);
    let platform = scene.add(
        BodyDef::kinematic(Shape::cuboid(v(6, 0.5, 6)))
            .at(v(0, -0.25, 0))
            .velocity(v(1, 0.5, 0)),
    );
    let load = last(&scene.follow(cube(1).at(v(0, 0.5, 0)).velocity(v(0, 0.5, 0)), 4));
    assert_below!(distance(scene.state(platform).p, [4.0, 1.75, 0.0]), 1e-4);
    // It slips by v² / 2μg while it gets up to speed.
    assert_below!(distance(load.p, [4.0 - 1.0 / G, 2.5, 0.0]), 0.01);
}

#[test]
fn a_kinematic_body_at_rest_bears_a_load() {
    let table = BodyDef::kinematic(Shape::cuboid(v(4, 2, 4))).at(v(0, -1, 0));
    let track = Scene::new([table]).follow(cube(1).at(v(1, 0.5, 0)), 2);
    assert_below!(moved(&track), 0.001);
}

#[test]
fn a_body_with_locked_rotation_does_not_topple() {
    let pole = BodyDef::dynamic(Shape::cuboid(v(0.2, 2, 0.2)))
        .at(v(0, 1.2, 0))
        .rotated(turn(Vec3::Z, 20));
    let end = last(
        &Scene::new([ground()]).follow(
            pole.velocity(v(3, 0, 0))
                .spin(v(1, 1, 1))
                .lock_rotation(true),
            3,
        ),
    );
    assert_near!(end.tilt(), 20.0, 1e-5);
    assert_below!(end.speed(), 0.001);
}

#[test]
fn a_body_that_is_held_at_the_speed_limit_still_falls_freely() {
    let mut scene = Scene::new([]);
    let id = scene.add(ball(0.5).mass(r(1)).velocity(v(500, 0, 0)));
    for step in 1..=60 {
        let before = scene.state(id).p[0];
        scene.world.apply_force(id, v(1000, 0, 0)).unwrap();
        assert_eq!(scene.world.step().flags, Flags::CLAMPED);
        let now = scene.state(id);
        assert_below!((now.p[0] - before) * RATE, 512.001);
        assert_near!(now.v[1], -G * f64::from(step) / RATE, 0.001);
    }
}
