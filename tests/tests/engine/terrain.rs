//! Bodies on height fields.

use truestep::{BodyDef, Flags, Rng, Shape, Vec3};
use truestep_tests::*;

fn upright_wheel() -> BodyDef {
    BodyDef::dynamic(Shape::wheel(r(0.25), r(0.2))).rotated(turn(Vec3::X, 90))
}

#[test]
fn a_ball_rolls_down_a_field_as_down_a_plane() {
    for (count, cell) in [
        ([33, 33], [0.5, 0.5]),
        ([400, 7], [0.04, 1.3]),
        ([2, 2], [500.0, 300.0]),
    ] {
        let mut scene = Scene::on(
            terrain(count, cell, |x, _| -x * 10_f64.to_radians().tan()),
            0.5,
        );
        let track = scene.follow(posed(ball(0.25), on_slope(10.0, 0.25)), 3);
        let want = 5.0 / 7.0 * G * 10_f64.to_radians().sin() * 4.5;
        assert_near!(moved(&track), want, 0.02 * want, "cells of {cell:?}");
        assert_below!(last(&track).p[2].abs(), 0.005, "cells of {cell:?}");
    }
}

#[test]
fn nothing_trips_on_the_edges_inside_a_flat_field() {
    for def in [ball(0.25), cube(0.5), upright_wheel()] {
        for velocity in [v(0.7, 0, 0), v(6, 0, -6), v(25, 0, 9)] {
            let mut scene = Scene::on(terrain([257, 129], [0.5, 0.5], |_, _| 0.0), 0.0);
            let track = scene.follow(def.at(v(0, 0.25, 0)).velocity(velocity), 2);
            assert_below!(
                most(
                    track[10..]
                        .iter()
                        .map(|state| distance(state.v, floats(velocity)))
                ),
                0.005,
                "{:?}",
                def.shape
            );
        }
    }
}

#[test]
fn the_surface_that_is_touched_is_the_one_that_is_reported() {
    let mut rng = Rng::new(5);
    let mut scene = Scene::on(
        terrain([9, 5], [2.0, 3.0], |x, z| {
            0.3 * (1.3 * x).sin() * (0.9 * z).cos()
        }),
        10.0,
    );
    let Shape::Geometry(field) = scene.world.bodies().next().unwrap().shape() else {
        unreachable!()
    };
    for _ in 0..40 {
        let (x, z) = (rng.between(r(-7.9), r(7.9)), rng.between(r(-5.9), r(5.9)));
        let grain = scene.add(ball(0.005).at(Vec3::new(x, r(0.4), z)).lock_rotation(true));
        let [x, y, z] = scene.after(grain, 1).p;
        let surface: f64 = scene
            .world
            .height_field(field)
            .unwrap()
            .height_at(r(x), r(z))
            .unwrap()
            .to_num();
        assert_near!(y, surface + 0.005, 0.001);
        scene.world.remove_body(grain).unwrap();
    }
}

#[test]
fn a_ball_and_a_cube_settle_in_a_crease_against_both_sides() {
    for (def, height) in [
        (ball(0.5), 0.5 * 2_f64.sqrt()),
        (cube(1).rotated(turn(Vec3::Z, 45)), 0.5_f64.sqrt()),
        (cube(1), 1.0),
    ] {
        let end = last(
            &Scene::on(terrain([9, 9], [1.0, 1.0], |x, _| x.abs()), 0.5)
                .follow(def.at(v(0, 1.1, 0.3)), 3),
        );
        assert_below!(distance(end.p, [0.0, height, 0.3]), 0.004, "{def:?}");
        assert_below!(end.speed(), 0.002, "{def:?}");
    }
}

#[test]
fn a_plank_lies_across_two_ridges_and_on_four_peaks() {
    let on_line = |along: f64| (along.abs() - 1.0).abs() < 0.1;
    let ridges = terrain(
        [9, 9],
        [1.0, 1.0],
        |x, _| if on_line(x) { 0.0 } else { -0.8 },
    );
    let peaks = terrain([9, 9], [1.0, 1.0], |x, z| {
        if on_line(x) && on_line(z) { 0.0 } else { -0.8 }
    });
    for (field, width) in [(ridges, 0.5), (peaks, 2.5)] {
        let plank = BodyDef::dynamic(Shape::cuboid(v(2.6, 0.1, width))).at(v(
            0.1,
            0.3,
            0.4 / width / width,
        ));
        let track = Scene::on(field, 0.5).follow(plank, 3);
        assert_near!(last(&track).p[1], 0.05, 0.002);
        assert_below!(last(&track).tilt(), 0.1);
        assert_below!(moved(&track[60..]), 0.0005);
    }
}

#[test]
fn the_far_side_of_a_thin_crest_does_not_reach_a_body_on_the_near_side() {
    let crest = terrain(
        [41, 5],
        [0.1, 1.0],
        |x, _| if x.abs() < 0.01 { 1.0 } else { 0.0 },
    );
    for def in [ball(0.25), cube(0.5), upright_wheel()] {
        let track =
            Scene::on(crest.clone(), 0.5).follow(def.at(v(0.6, 0.25, 0)).velocity(v(-3, 0, 0)), 1);
        assert_near!(
            -most(track.iter().map(|state| -state.p[0])),
            0.33,
            0.05,
            "{:?}",
            def.shape
        );
    }
}

#[test]
fn boxes_come_to_rest_on_gentle_domes_and_on_noise() {
    let mut rng = Rng::new(2);
    let dome =
        |curve: f64, cell| terrain([33, 33], [cell, cell], move |x, z| -curve * (x * x + z * z));
    let noise = terrain([33, 33], [0.25, 0.25], |x, z| {
        0.01 * (x * 91.0 + z * z * 57.0).sin()
    });
    for (index, field) in [
        dome(0.002, 1.0),
        dome(0.01, 0.25),
        dome(0.03, 1.0),
        dome(0.002, 0.25),
        noise,
    ]
    .into_iter()
    .enumerate()
    {
        for size in [v(1, 1, 1), v(3, 0.5, 3), v(2, 0.1, 1)].repeat(3) {
            let [x, z] = [0; 2].map(|_| rng.between(r(-1), r(1)));
            let def =
                BodyDef::dynamic(Shape::cuboid(size)).at(Vec3::new(x, size.y / 2 + r(0.1), z));
            let track =
                Scene::on(field.clone(), 0.5).follow(def.rotated(turn(Vec3::Y, rng.below(90))), 12);
            assert_below!(
                most(track[660..].iter().map(State::speed)),
                0.005,
                "field {index}, {size:?}"
            );
        }
    }
}

#[test]
fn a_round_body_stops_on_a_ridge_and_on_a_peak() {
    for def in [
        ball(0.25),
        upright_wheel(),
        upright_wheel().rotated(turn(Vec3::Z, 90)),
    ] {
        for height in [
            |x: f64, _: f64| -x.abs(),
            |x: f64, z: f64| -x.abs() - z.abs(),
        ] {
            let drop = def.at(v(0, 3, 0)).lock_rotation(true);
            let track = Scene::on(terrain([5, 5], [1.0, 1.0], height), 0.5).follow(drop, 2);
            assert_below!(distance(last(&track).p, [0.0, 0.25, 0.0]), 0.002, "{def:?}");
            assert_near!(
                -most(track.iter().map(|state| -state.p[1])),
                0.25,
                0.005,
                "{def:?}"
            );
        }
    }
}

#[test]
fn a_box_rests_over_the_border_and_a_ball_rolls_off_it() {
    let mut scene = Scene::on(terrain([5, 4], [1.0, 1.0], |_, _| 0.0), 0.5);
    let boxes = [(1.8, 1.3), (-1.8, -1.3), (-1.8, 1.3), (1.8, -1.3)]
        .map(|(x, z)| (scene.add(cube(1).at(v(x, 0.5, z))), [x, 0.5, z]));
    let fallen = last(&scene.follow(ball(0.2).at(v(0, 0.2, 0)).velocity(v(2, 0, 0)), 4));
    assert_below!(fallen.p[1], -10.0);
    for (id, start) in boxes {
        assert_below!(distance(scene.state(id).p, start), 0.002);
    }
}

#[test]
fn a_frictionless_ball_in_a_bowl_gains_no_energy_and_loses_little() {
    let mut scene = Scene::on(
        terrain([161, 161], [0.1, 0.1], |x, z| 0.05 * (x * x + z * z)),
        0.0,
    );
    let track = scene.follow(ball(0.3).at(v(5, 1.6, 0)).velocity(v(0, 0, 2)), 30);
    let energy = |state: &State| G * (state.p[1] - 0.3) + state.speed().powi(2) / 2.0;
    assert_below!(most(track.iter().map(energy)), 1.005 * energy(&track[0]));
    // It meets about 40 bends of 0.01 rad a second, and each takes 0.01² of its kinetic energy.
    assert_near!(energy(&last(&track)) / energy(&track[0]), 0.9, 0.1);
}

#[test]
fn nothing_falls_through_rough_ground() {
    let mut rng = Rng::new(9);
    let rough = |x: f64, z: f64| 0.02 * (x * x + z * z) + 0.6 * (2.1 * x).sin() * (1.7 * z).cos();
    let mut scene = Scene::on(terrain([65, 65], [1.0, 1.0], rough), 0.5);
    let Shape::Geometry(field) = scene.world.bodies().next().unwrap().shape() else {
        unreachable!()
    };
    for i in 0..60 {
        let def =
            [ball(0.25), cube(0.5), upright_wheel()][i % 3].rotated(turn(v(1, i as f64, 3), 70));
        let velocity = Vec3::new(
            rng.between(r(-4), r(4)),
            rng.between(r(-40), r(0)),
            rng.between(r(-4), r(4)),
        );
        scene.add(
            def.at(v(2 * (i % 8) as i32 - 7, 6, 2 * (i / 8) as i32 - 7))
                .velocity(velocity),
        );
    }
    for _ in 0..600 {
        scene.step();
        for body in scene.world.bodies().skip(1) {
            let Vec3 { x, y, z } = body.position();
            let surface = scene.world.height_field(field).unwrap().height_at(x, z);
            assert!(
                surface.is_none_or(|surface| y > surface),
                "{body:?} is under ground at step {}",
                scene.world.steps()
            );
        }
    }
}

#[test]
fn a_body_rests_at_the_far_corner_of_a_field_200_km_across() {
    let mut scene = Scene::on(terrain([401, 401], [500.0, 500.0], |x, _| 0.1 * x), 0.8);
    let track = scene.follow(cube(0.05).at(v(99_900, 9990.3, -99_900)), 3);
    assert_near!(last(&track).p[1], 9990.0, 0.2);
    assert_below!(moved(&track[120..]), 0.0001);
}

#[test]
fn a_body_over_more_cells_than_are_searched_is_flagged_and_still_borne() {
    let mut scene = Scene::on(terrain([1001, 1001], [0.01, 0.01], |_, _| 0.0), 0.5);
    let slab = scene.add(BodyDef::dynamic(Shape::cuboid(v(6, 1, 0.2))).at(v(0, 0.5, 0)));
    assert_eq!(scene.world.step().flags, Flags::TERRAIN_COARSENED);
    (0..30).for_each(|_| _ = scene.world.step());
    assert_near!(scene.state(slab).p[1], 0.5, 0.002);
}
