//! Convex shapes stand, stack, settle and sleep.

use truestep::*;
use truestep_tests::*;

use crate::support::*;

/// Shapes that are `2 × half` across and `height` high, with a flat top and bottom.
fn drums(scene: &mut Scene, half: f64, height: f64) -> [Shape; 6] {
    [
        cylinder(half, height),
        cylinder(half, height).rounded(r(height.min(half) / 10.0)),
        cuboid(2.0 * half, height, 2.0 * half).rounded(r(height.min(half) / 10.0)),
        hull(scene, &corners(2.0 * half, height, 2.0 * half)),
        hull(scene, &prism(6, half, height)),
        hull(scene, &prism(48, half, height)),
    ]
}

/// One of each kind, about a metre across.
fn assorted(scene: &mut Scene, rng: &mut Rng) -> [Shape; 8] {
    let rock: Vec<_> = (0..20).map(|_| any_direction(rng) * r(0.5)).collect();
    let pebble = build(HullDef::new(&prism(5, 0.4, 0.4)).rounding(r(0.05))).unwrap();
    [
        capsule(0.25, 0.5),
        cylinder(0.4, 0.6),
        cone(0.45, 0.8),
        cone(0.45, 0.8).rounded(r(0.08)),
        cuboid(0.8, 0.5, 0.6).rounded(r(0.1)),
        cuboid(0.7, 0.5, 0.6),
        hull(scene, &rock),
        add(scene, pebble),
    ]
}

#[test]
fn round_shapes_rest() {
    let mut scene = on_ground(true);
    let starts = [
        (cylinder(0.5, 1.0), [0.0, 0.5]),
        (cylinder(0.5, 1.0), [0.0, 1.5]),
        (cone(0.5, 1.0), [3.0, 0.5]),
    ];
    let ids = starts.map(|(shape, [x, y])| scene.add(BodyDef::dynamic(shape).at(v(x, y, 0))));
    scene.run(3);
    for (id, (_, [x, y])) in ids.into_iter().zip(starts) {
        let end = scene.state(id);
        assert!(end.asleep);
        assert_below!(distance(end.p, [x, y, 0.0]), 0.003);
        assert_below!(end.tilt(), 0.1);
    }
}

#[test]
fn columns_of_every_shape_and_scale_stand_still() {
    for (count, half, height) in [
        (6, 0.5, 1.0),
        (10, 0.5, 0.2),
        (3, 0.025, 0.03),
        (4, 3.0, 4.0),
    ] {
        for kind in 0..6 {
            let (mut scene, mut rng) = (on_ground(false), Rng::new(kind as u64));
            let shape = drums(&mut scene, half, height)[kind];
            let place = |i: i32| {
                let [x, z] = [0; 2].map(|_| any(&mut rng, -0.04, 0.04) * half);
                BodyDef::dynamic(shape)
                    .at(v(x, height * (f64::from(i) + 0.5), z))
                    .rotated(turn(Vec3::Y, i * 23))
            };
            let defs: Vec<_> = (0..count).map(place).collect();
            let top = defs.into_iter().map(|def| scene.add(def)).last().unwrap();
            let track = scene.track(top, if count == 6 { 40 } else { 10 });
            let label = format!("{count} of kind {kind}, {height} m high");
            // Each contact sinks by 0.7 mm for each body that it bears.
            let [from, to] = [track[0].p, last(&track).p];
            assert_below!(
                from[1] - to[1],
                0.0004 * f64::from(count * count),
                "{label}"
            );
            assert_below!(
                (from[0] - to[0]).hypot(from[2] - to[2]),
                0.005 * f64::from(count) * height + 0.002,
                "{label}"
            );
            assert_below!(
                most(track[track.len() - 120..].iter().map(State::speed)),
                0.002,
                "{label}"
            );
        }
    }
}

#[test]
fn every_shape_that_is_dropped_on_every_floor_comes_to_rest_on_it() {
    let mut rng = Rng::new(7);
    for case in 0..7 * 8 * 3 {
        let (field, samples) = terrain([65, 65], [0.7, 0.6], |_, _| 0.0);
        let mut scene = scene_with(WorldDef::new().sleep(false), samples);
        let shape = assorted(&mut scene, &mut rng)[case % 8];
        let floor = match case / 8 % 7 {
            0 => BodyDef::fixed(Shape::plane()),
            1 => ground(),
            2 => BodyDef::fixed(cylinder(1000.0, 2.0)).at(v(300, -1, 500)),
            3 => BodyDef::fixed(cone(30.0, 2.0))
                .at(v(0, -1, 0))
                .rotated(turn(Vec3::X, 180)),
            4 => BodyDef::fixed(cuboid(2000.0, 2.0, 50.0).rounded(r(0.5))).at(v(900, -1, 0)),
            5 => BodyDef::fixed(hull(&mut scene, &prism(7, 30.0, 2.0))).at(v(0, -1, 0)),
            _ => BodyDef::fixed(Shape::geometry(
                scene.world.add_height_field(field).unwrap(),
            )),
        };
        scene.add(floor);
        let id = scene.add(
            BodyDef::dynamic(shape)
                .at(v(0, 1.5, 0))
                .rotated(any_turn(&mut rng))
                .rolling_resistance(r(0.05)),
        );
        let start = scene.energy();
        for _ in 0..12 * 60 {
            scene.step();
            assert_below!(scene.energy() / start, 1.001, "case {case}");
        }
        let track = scene.track(id, 1);
        assert_below!(most(track.iter().map(State::speed)), 0.002, "case {case}");
        assert_below!(most(track.iter().map(spin)), 0.005, "case {case}");
        assert_near!(lowest_point(&scene, id), 0.0, 0.002, "case {case}");
    }
}

/// The height of a body's lowest point.
fn lowest_point(scene: &Scene, id: BodyId) -> f64 {
    let body = scene.world.body(id).unwrap();
    let posed = match body.shape() {
        Shape::Geometry(id) => query::Posed::new(scene.world.geometry(id).unwrap(), body.pose()),
        shape => query::Posed::new(shape, body.pose()),
    };
    let floor = query::Posed::at(Shape::plane(), Vec3::ZERO).unwrap();
    floor.separation(&posed.unwrap()).unwrap().distance.to_num()
}

#[test]
fn a_heap_of_all_shapes_settles_and_sleeps() {
    for seed in 0..3 {
        let (mut scene, mut rng) = (on_ground(true), Rng::new(seed));
        let shapes = assorted(&mut scene, &mut rng);
        for (x, z) in [(2.0, 0.0), (-2.0, 0.0), (0.0, 2.0), (0.0, -2.0)] {
            scene.add(block(
                v(
                    if x == 0.0 { 5 } else { 1 },
                    20,
                    if z == 0.0 { 5 } else { 1 },
                ),
                v(x, 10, z),
            ));
        }
        let place = |i: u32| {
            let at = v(
                f64::from(i % 2) * 1.3 - 0.65,
                f64::from(i / 4) * 1.2 + 0.7,
                f64::from(i / 2 % 2) * 1.3 - 0.65,
            );
            scene.add(
                BodyDef::dynamic(shapes[rng.below(8) as usize])
                    .at(at)
                    .rotated(any_turn(&mut rng))
                    .rolling_resistance(r(0.02)),
            )
        };
        let ids: Vec<_> = (0..60).map(place).collect();
        scene.run(15);
        for id in ids {
            assert!(scene.state(id).asleep, "seed {seed}: {:?}", scene.state(id));
            assert_below!(-lowest_point(&scene, id), 0.005, "seed {seed}");
        }
    }
}

#[test]
fn a_hull_with_redundant_points_lands_on_a_face() {
    let mut scene = on_ground(false);
    let cube = corners(1.0, 1.0, 1.0);
    let shape = hull(
        &mut scene,
        &[
            &cube,
            &cube[..3],
            &[v(0, 0.5, 0), v(0, 0, 0), v(0.5, -0.5, 0)],
        ]
        .concat(),
    );
    let end = last(
        &scene.follow(
            BodyDef::dynamic(shape)
                .at(v(0, 2, 0))
                .rotated(turn(v(1, 2, 3), 40)),
            6,
        ),
    );
    assert_near!(end.p[1], 0.5, 0.002);
    assert_below!(end.speed(), 0.002);
}

#[test]
fn a_hull_whose_base_is_not_quite_flat_comes_to_rest() {
    let mut rng = Rng::new(8);
    for case in 0..40 {
        let (mut scene, noise) = (
            on_ground(case >= 20),
            [0.0002, 0.0005, 0.002, 0.006][case % 4],
        );
        let base = if case % 8 < 4 {
            corners(1.0, 0.6, 1.0)
        } else {
            prism(12, 0.5, 0.6)
        };
        let points: Vec<_> = base
            .iter()
            .map(|&point| point + any_direction(&mut rng) * r(noise))
            .collect();
        let shape = hull(&mut scene, &points);
        if case >= 20 {
            scene.add(BodyDef::dynamic(shape).at(v(0, 0.31, 0)));
        }
        let id =
            scene.add(BodyDef::dynamic(shape).at(v(0, if case < 20 { 0.31 } else { 0.93 }, 0)));
        scene.run(5);
        // It may sway between two triangles of its base, by as much as a manifold is reused for. On another
        // such face it only stops when it sleeps.
        let track = scene.track(id, 3);
        assert_below!(most(track.iter().map(State::speed)), 0.003, "case {case}");
        assert_below!(moved(&track), 0.00125, "case {case}");
    }
}

#[test]
fn an_upright_cylinder_tips_on_the_slope_that_mechanics_says_whichever_way_it_faces() {
    // Its centre passes over its rim at atan(0.2 / 0.5) = 21.8°. On a square inside that rim it would tip at 15.8°.
    for heading in [0, 20, 45, 110] {
        for (degrees, stands) in [(19.5, true), (23.0, false)] {
            let pose = on_slope(degrees, 0.5);
            let mut scene = Scene::new([slope(degrees).friction(r(1))]);
            let def = BodyDef::dynamic(cylinder(0.2, 1.0)).friction(r(1));
            let track = scene.follow(
                posed(def, pose).rotated(pose.rotation * turn(Vec3::Y, heading)),
                5,
            );
            assert_eq!(
                moved(&track) < 0.005,
                stands,
                "{degrees}° at {heading}°: {}",
                moved(&track)
            );
            assert!(
                !stands || last(&track).speed() < 0.002,
                "{heading}°: {:?}",
                last(&track)
            );
        }
    }
}

#[test]
fn a_disc_stays_on_a_ledge_until_its_centre_is_past_the_edge() {
    // Each table ends at x = 0.
    for (kind, table) in [cuboid(2.0, 1.0, 2.0), cylinder(1.0, 1.0)]
        .into_iter()
        .enumerate()
    {
        for (x, stays) in [(-0.02, true), (0.02, false)] {
            let mut scene = Scene::new([BodyDef::fixed(table).at(v(-1, -0.5, 0))]);
            let track = scene.follow(
                BodyDef::dynamic(cylinder(0.4, 0.1))
                    .at(v(x, 0.05, 0))
                    .rotated(turn(Vec3::Y, 30)),
                4,
            );
            assert_eq!(
                moved(&track) < 0.003,
                stays,
                "table {kind} at {x}: {}",
                moved(&track)
            );
        }
    }
}

#[test]
fn logs_lie_still_in_a_pyramid_and_across_each_other() {
    for shape in [cylinder(0.25, 2.0), capsule(0.25, 1.5)] {
        let mut scene = on_ground(false);
        let log = BodyDef::dynamic(shape).rotated(lying());
        for x in [-1.25, 1.25] {
            scene.add(block(v(1, 1, 4), v(x, 0, 0)));
        }
        let mut ids = Vec::new();
        for (row, count) in [(0.0, 3), (1.0, 2)] {
            let place = |i: i32| {
                v(
                    0.5 * f64::from(i) - 0.5 + 0.25 * row,
                    0.25 + row * 0.5 * 0.75_f64.sqrt(),
                    0.1 * row,
                )
            };
            ids.extend((0..count).map(|i| scene.add(log.at(place(i)))));
        }
        let across = log
            .at(v(0, 0.75 + 0.5 * 0.75_f64.sqrt(), 0))
            .rotated(turn(Vec3::Z, 90))
            .rolling_resistance(r(0.01));
        let track = scene.follow(across, 10);
        assert_below!(moved(&track), 0.005, "{shape:?}");
        assert_below!(
            most(ids.iter().map(|&id| scene.state(id).speed())),
            0.002,
            "{shape:?}"
        );
    }
}

#[test]
fn a_crate_or_a_drum_rests_on_a_huge_pipe_or_ball() {
    for radius in [2.5, 5.0, 40.0, 1000.0] {
        for round in [cylinder(radius, 50.0), Shape::sphere(r(radius))] {
            for shape in [cuboid(1.0, 1.0, 1.0), cylinder(0.5, 1.0)] {
                let mut scene =
                    Scene::new([BodyDef::fixed(round).at(v(0, -radius, 0)).rotated(lying())]);
                let track = scene.follow(
                    BodyDef::dynamic(shape)
                        .at(v(0.03, 0.52, 0))
                        .rotated(turn(Vec3::Y, 20)),
                    10,
                );
                assert_below!(
                    distance(last(&track).p, [0.03, 0.5, 0.0]),
                    0.015,
                    "{shape:?} on {round:?}"
                );
                assert_below!(
                    most(track[480..].iter().map(State::speed)),
                    0.002,
                    "{shape:?} on {round:?}"
                );
            }
        }
    }
}

#[test]
fn a_shape_that_lands_askew_on_a_planet_settles_on_its_base() {
    for radius in [30.0, 1000.0] {
        for shape in [cuboid(0.6, 0.5, 0.6), cylinder(0.3, 0.5), cone(0.3, 0.5)] {
            let mut scene =
                Scene::new([BodyDef::fixed(Shape::sphere(r(radius))).at(v(0, -radius, 0))]);
            let def = BodyDef::dynamic(shape)
                .at(v(0.4, 0.6, 0.2))
                .rotated(turn(v(1, 0, 2), 8));
            let track = scene.follow(def, 5);
            let height = |state: &State| distance(state.p, [0.0, -radius, 0.0]) - radius;
            assert_below!(
                most(track.iter().map(|state| 0.25 - height(state))),
                0.005,
                "{shape:?} on {radius}"
            );
            assert_near!(height(&last(&track)), 0.25, 0.002, "{shape:?} on {radius}");
            assert_below!(last(&track).speed(), 0.002, "{shape:?} on {radius}");
        }
    }
}

#[test]
fn a_can_or_a_cone_that_lands_askew_stops_wobbling_and_sleeps() {
    let mut rng = Rng::new(10);
    for case in 0..40 {
        let (shape, height) = [
            (cylinder(0.3, 1.0), 0.5),
            (cylinder(0.04, 0.12), 0.06),
            (cylinder(0.5, 0.1), 0.05),
            (cone(0.4, 1.0), 0.5),
        ][case % 4];
        let mut scene = on_ground(true);
        let def = BodyDef::dynamic(shape)
            .at(v(0, height * 1.2 + 0.05, 0))
            .rotated(turn(any_direction(&mut rng), 6));
        let id = scene.add(def.spin(any_direction(&mut rng) * r(0.5)));
        let end = scene.after(id, 4);
        assert!(end.asleep && end.tilt() < 0.1, "case {case}: {end:?}");
    }
}

#[test]
fn a_point_mass_flies_lands_and_slides_without_turning() {
    let mut scene = on_ground(false);
    let id = scene.add(
        BodyDef::dynamic(Shape::point())
            .at(v(0, 0, 0))
            .velocity(v(4, 0, 0))
            .spin(v(1, 2, 3)),
    );
    assert_eq!(scene.world.body(id).unwrap().mass(), 1);
    let end = scene.after(id, 2);
    assert_near!(end.p[0], 16.0 / G, 0.02);
    assert_near!(end.p[1], 0.0, 0.001);
    assert_eq!(end.q, Quat::IDENTITY);

    let disc = scene.add(BodyDef::dynamic(cylinder(1.0, 0.02)).at(v(10, 0.01, 0)));
    let end = last(&scene.follow(BodyDef::dynamic(Shape::point()).at(v(10.3, 30, 0)), 4));
    assert_near!(end.p[1], 0.02, 0.001);
    assert_below!(scene.state(disc).speed(), 0.001);
}

#[test]
fn fast_cubes_stop_on_a_thin_disc() {
    let mut scene = Scene::new([BodyDef::fixed(cylinder(5.0, 0.1)).at(v(0, -0.05, 0))]);
    let place = |i: i32| {
        v(
            1.3 * f64::from(i % 5 - 2),
            1.0 + 0.07 * f64::from(i),
            1.3 * f64::from(i / 5 - 2),
        )
    };
    let ids: Vec<_> = (0..25)
        .map(|i| scene.add(cube(0.1).at(place(i)).velocity(v(0, -20, 0))))
        .collect();
    for _ in 0..240 {
        scene.step();
        assert_below!(most(ids.iter().map(|&id| -scene.state(id).p[1])), 0.0);
    }
    for id in ids {
        assert_near!(scene.state(id).p[1], 0.05, 0.001);
    }
}

#[test]
fn a_tilted_cylinder_topples_only_past_its_balance() {
    // Its centre is over its rim at atan(0.2 / 0.5), which is 21.8°.
    for (degrees, end) in [(21.5_f64, 0.0), (22.1, 90.0)] {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let def = BodyDef::dynamic(Shape::cylinder(r(0.2), r(1)))
            .rotated(turn(Vec3::Z, degrees))
            .at(v(0, 0.5 * cosine + 0.2 * sine, 0));
        let track = Scene::new([ground().friction(r(1))]).follow(def.friction(r(1)), 5);
        assert_near!(last(&track).tilt(), end, 0.1, "from {degrees}");
    }
}
