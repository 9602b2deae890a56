//! Stacks, and every shape at rest on every other.

use truestep::{BodyDef, Flags, Shape, Vec3};
use truestep_tests::*;

#[test]
fn columns_of_every_scale_stand_for_a_minute() {
    for (count, side, mass) in [
        (10, 1.0, 1.0),
        (10, 1.0, 1000.0),
        (3, 0.05, 0.125),
        (2, 0.02, 0.008),
        (5, 4.0, 64_000.0),
    ] {
        let storey = |i: i32| {
            cube(side).mass(r(mass)).at(v(
                0.01 * side * f64::from(i % 2),
                side * (f64::from(i) + 0.5),
                0,
            ))
        };
        let mut scene = Scene::new([ground()].into_iter().chain((0..count - 1).map(storey)));
        let top = scene.follow(storey(count - 1), 60);
        assert_below!(
            moved(&top),
            0.005 * f64::from(count) * side + 0.002,
            "{count} of {side} m"
        );
        assert_below!(last(&top).speed(), 0.002, "{count} of {side} m");
    }
}

#[test]
fn the_top_of_a_pyramid_of_210_cubes_moves_under_30_mm() {
    let row = |row: i32| {
        (0..20 - row).map(move |i| {
            cube(1).at(v(
                f64::from(i) - f64::from(19 - row) / 2.0,
                f64::from(row) + 0.5,
                0,
            ))
        })
    };
    let mut scene = Scene::new([ground()].into_iter().chain((0..19).flat_map(row)));
    assert_below!(moved(&scene.follow(cube(1).at(v(0, 19.5, 0)), 10)), 0.03);
}

#[test]
fn a_cube_bears_one_a_hundred_times_its_mass() {
    let mut scene = Scene::new([ground()]);
    let light = scene.add(cube(1).mass(r(1)).at(v(0, 0.5, 0)));
    let heavy = last(&scene.follow(cube(1).mass(r(100)).at(v(0, 1.6, 0)), 10));
    assert_below!(distance(scene.state(light).p, [0.0, 0.5, 0.0]), 0.02);
    assert_below!(distance(heavy.p, [0.0, 1.5, 0.0]), 0.04);
}

#[test]
fn sixty_four_tonnes_on_eight_grams_throws_nothing() {
    let mut scene = Scene::new([ground(), cube(0.02).mass(r(0.008)).at(v(0, 0.01, 0))]);
    let heavy = scene.add(cube(4).mass(r(64_000)).at(v(0, 2.02, 0)));
    for _ in 0..300 {
        assert!(Flags::CLAMPED.contains(scene.world.step().flags));
        assert_near!(scene.state(heavy).p[1], 2.01, 0.015);
    }
}

#[test]
fn five_hundred_bodies_rest_on_one_dynamic_tray() {
    let mut scene = Scene::new([
        ground(),
        BodyDef::dynamic(Shape::cuboid(v(18, 0.2, 15))).at(v(0, 0.1, 0)),
    ]);
    let loads: Vec<_> = (0..500)
        .map(|i| {
            scene.add([cube(0.4), ball(0.2)][i as usize % 7 / 6].at(v(
                0.7 * f64::from(i % 25) - 8.4,
                0.4,
                0.7 * f64::from(i / 25) - 6.65,
            )))
        })
        .collect();
    scene.run(3);
    for load in loads {
        assert_near!(scene.state(load).p[1], 0.4, 0.002);
        assert_below!(scene.state(load).speed(), 0.001);
    }
}

/// Each shape in each way that it can rest, with the height of its centre.
fn resting_shapes() -> [(BodyDef, f64); 4] {
    let wheel = BodyDef::dynamic(Shape::wheel(r(0.4), r(0.3)));
    [
        (ball(0.3), 0.3),
        (cube(0.6).rotated(turn(Vec3::Y, 20)), 0.3),
        (wheel, 0.15),
        (wheel.rotated(turn(Vec3::X, 90)), 0.4),
    ]
}

fn assert_comes_to_rest(mut scene: Scene, def: BodyDef, height: f64) {
    let end = last(&scene.follow(def.at(v(0, height + 0.1, 0)), 2));
    let shapes: Vec<_> = scene.world.bodies().map(|body| body.shape()).collect();
    assert_below!(distance(end.p, [0.0, height, 0.0]), 0.003, "{shapes:?}");
    assert_below!(end.speed(), 0.002, "{shapes:?}");
}

#[test]
fn every_shape_rests_on_every_flat_top() {
    for (def, height) in resting_shapes() {
        for floor in [
            BodyDef::fixed(Shape::plane()),
            block(v(2000, 2000, 2000), v(900, -1000, -900)),
            block(v(0.4, 0.4, 0.4), v(0, -0.2, 0)),
            BodyDef::fixed(Shape::wheel(r(2), r(1))).at(v(0.3, -0.5, 0)),
            BodyDef::fixed(Shape::sphere(r(1000))).at(v(0, -1000, 0)),
        ] {
            // A flat face has one point on a sphere, and only balances there.
            if !matches!(floor.shape, Shape::Sphere { .. })
                || matches!(def.shape, Shape::Sphere { .. })
            {
                assert_comes_to_rest(Scene::new([floor]), def, height);
            }
        }
        assert_comes_to_rest(
            Scene::new([ground().at(v(0, -2, 0)), cube(1).at(v(0, -0.5, 0))]),
            def,
            height,
        );
        for cell in [0.05, 0.7, 500.0] {
            assert_comes_to_rest(
                Scene::on(terrain([40, 31], [cell, cell], |_, _| 0.0), 0.5),
                def,
                height,
            );
        }
    }
}

#[test]
fn every_shape_stops_on_a_ball() {
    for (def, height) in resting_shapes() {
        let post = BodyDef::fixed(Shape::sphere(r(0.2))).at(v(0, -0.2, 0));
        assert_comes_to_rest(Scene::new([post]), def.lock_rotation(true), height);
    }
}

#[test]
fn a_tumbling_box_or_wheel_ends_on_one_of_its_sides() {
    let brick = (Shape::cuboid(v(1, 0.4, 0.6)), vec![0.5, 0.2, 0.3]);
    let wheel = (Shape::wheel(r(0.4), r(0.3)), vec![0.4, 0.15]);
    for (shape, heights) in [brick, wheel] {
        for degrees in [10, 40, 75, 130] {
            let def = BodyDef::dynamic(shape)
                .at(v(0, 2, 0))
                .rotated(turn(v(1, 2, 3), degrees));
            let track = Scene::new([ground()]).follow(def, 12);
            let off = -most(
                heights
                    .iter()
                    .map(|height| -(last(&track).p[1] - height).abs()),
            );
            assert_below!(off, 0.005, "{shape:?} at {degrees}°");
        }
    }
}

#[test]
fn beams_that_cross_edge_to_edge_meet_at_their_edges() {
    let lower = block(v(4, 1, 1), Vec3::ZERO).rotated(turn(Vec3::X, 45));
    let upper = BodyDef::dynamic(Shape::cuboid(v(1, 1, 4)))
        .at(v(0.3, 2, 0.2))
        .rotated(turn(Vec3::Z, 45))
        .lock_rotation(true);
    assert_below!(
        distance(
            last(&Scene::new([lower]).follow(upper, 2)).p,
            [0.3, 2_f64.sqrt(), 0.2]
        ),
        0.002
    );
}

#[test]
fn a_box_tips_off_a_ledge_only_when_its_centre_is_past_the_edge() {
    for (overhang, falls) in [(-0.03, false), (0.03, true)] {
        let end = last(
            &Scene::new([block(v(4, 2, 4), v(-2, -1, 0))])
                .follow(cube(1).at(v(overhang, 0.5, 0)), 3),
        );
        assert_eq!(end.p[1] < 0.0, falls);
        assert!(falls || end.tilt() < 0.1);
    }
}

#[test]
fn an_overlap_is_undone_without_a_launch() {
    for (def, height) in resting_shapes() {
        let track = Scene::new([ground()]).follow(def.at(v(0, -0.3, 0)), 2);
        assert_below!(
            most(track.iter().map(|state| state.p[1])),
            height + 0.005,
            "{:?}",
            def.shape
        );
        assert_near!(last(&track).p[1], height, 0.002, "{:?}", def.shape);
    }
}
