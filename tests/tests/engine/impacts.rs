//! Bounces, fast bodies, and contacts that must not happen.

use truestep::BodyKind::{Kinematic, Static};
use truestep::{BodyDef, Rng, Shape, Vec3};
use truestep_tests::*;

fn apexes(restitution: f64, seconds: f64) -> Vec<f64> {
    let track = Scene::new([ground()]).follow(
        ball(0.25).at(v(0, 2.25, 0)).restitution(r(restitution)),
        seconds,
    );
    let heights: Vec<f64> = track.iter().map(|state| state.p[1] - 0.25).collect();
    heights
        .windows(3)
        .filter(|y| y[0] < y[1] && y[1] >= y[2])
        .map(|y| y[1])
        .collect()
}

#[test]
fn an_elastic_ball_comes_back_to_its_height() {
    let heights = apexes(1.0, 14.0);
    assert_near!(heights.len() as f64, 11.0, 1.0);
    for height in heights {
        assert_near!(height, 2.0, 0.02);
    }
}

#[test]
fn a_bounce_keeps_the_square_of_the_restitution_of_the_height() {
    assert_near!(apexes(0.5, 2.0)[0], 0.5, 0.03);
    assert_near!(apexes(0.8, 2.0)[0], 1.28, 0.03);
}

#[test]
fn a_ball_bounces_off_a_resting_body_as_off_the_ground_under_it() {
    let mut scene = Scene::new([ground(), cube(1).mass(r(10)).at(v(0, 0.5, 0))]);
    let track = scene.follow(
        ball(0.25).mass(r(10)).at(v(0, 3.25, 0)).restitution(r(0.7)),
        1.4,
    );
    assert_near!(
        most(track[45..].iter().map(|state| state.p[1])) - 1.25,
        2.0 * 0.49,
        0.04
    );
}

#[test]
fn a_skidding_bounce_has_friction_for_its_whole_impulse() {
    for restitution in [0.5, 1.0] {
        let def = ball(0.25)
            .at(v(0, 1.25, 0))
            .velocity(v(20, 0, 0))
            .restitution(r(restitution));
        let end = last(&Scene::new([ground()]).follow(def, 0.6));
        assert_near!(
            end.v[0],
            20.0 - 0.5 * (1.0 + restitution) * (2.0 * G).sqrt(),
            0.1
        );
    }
}

#[test]
fn bouncing_sticks_and_plates_gain_no_energy() {
    let shapes = [
        Shape::cuboid(v(1, 0.1, 0.1)),
        Shape::cuboid(v(2, 0.05, 0.3)),
        Shape::cuboid(v(1, 0.05, 1)),
        Shape::wheel(r(0.5), r(0.1)),
        Shape::capsule(r(0.05), r(1)),
        Shape::cone(r(0.4), r(0.3)),
    ];
    let mut rng = Rng::new(1);
    for (shape, restitution, friction) in shapes.into_iter().flat_map(|shape| {
        [
            (shape, 0.5, 0.5),
            (shape, 0.9, 0.5),
            (shape, 0.9, 0.0),
            (shape, 0.95, 1.0),
        ]
    }) {
        for _ in 0..12 {
            let rotation = turn(any_vector(&mut rng, 1.0), rng.below(180));
            let def = BodyDef::dynamic(shape)
                .at(v(0, 3, 0))
                .rotated(rotation)
                .restitution(r(restitution));
            let mut scene = Scene::new([ground().friction(r(friction)), def]);
            let start = scene.energy();
            for _ in 0..360 {
                scene.step();
                assert_below!(
                    scene.energy() / start,
                    1.02,
                    "{shape:?}, e = {restitution}, friction {friction}"
                );
            }
        }
    }
}

#[test]
fn a_bouncing_ball_comes_to_rest() {
    let end =
        last(&Scene::new([ground()]).follow(ball(0.25).at(v(0, 1, 0)).restitution(r(0.7)), 5));
    assert_below!(end.speed(), 0.001);
}

#[test]
fn a_cube_that_lands_flat_bounces_flat() {
    let track = Scene::new([ground()]).follow(cube(1).at(v(0, 1.5, 0)).restitution(r(0.8)), 1.1);
    assert_near!(most(track[40..].iter().map(|state| state.p[1])), 1.14, 0.03);
    assert_below!(last(&track).tilt(), 1.0);
}

#[test]
fn balls_that_meet_head_on_part_by_their_masses() {
    for (ratio, restitution, speed) in [
        (1.0, 1.0, 2.0),
        (3.0, 1.0, 100.0),
        (1000.0, 0.5, 10.0),
        (1.0, 0.0, 500.0),
    ] {
        let mut scene = Scene::weightless([]);
        let struck = scene.add(ball(0.1).mass(r(ratio)).at(v(1, 0, 0)));
        let cue = last(
            &scene.follow(
                ball(0.1)
                    .mass(r(1))
                    .velocity(v(speed, 0, 0))
                    .restitution(r(restitution)),
                1,
            ),
        );
        assert_near!(
            cue.v[0],
            speed * (1.0 - restitution * ratio) / (1.0 + ratio),
            0.002 * speed
        );
        assert_near!(
            scene.state(struck).v[0],
            speed * (1.0 + restitution) / (1.0 + ratio),
            0.002 * speed
        );
    }
}

#[test]
fn a_fast_cut_shot_leaves_along_the_line_of_centres() {
    let mut scene = Scene::weightless([]);
    let struck = scene.add(ball(0.03).at(v(1, 0, 0.03)).friction(r(0)));
    scene.follow(ball(0.03).velocity(v(8, 0, 0)).restitution(r(1)), 0.5);
    let [x, _, z] = scene.state(struck).v;
    assert_near!(z.atan2(x).to_degrees(), 30.0, 0.5);
}

fn projectiles() -> [BodyDef; 3] {
    [
        ball(0.1),
        cube(0.2),
        BodyDef::dynamic(Shape::wheel(r(0.1), r(0.2))).rotated(turn(Vec3::X, 90)),
    ]
}

#[test]
fn a_fast_body_stops_at_a_thin_wall() {
    for def in projectiles() {
        for speed in [20.0, 150.0, 500.0] {
            let track = Scene::weightless([block(v(0.02, 10, 10), v(13.01, 0, 0))])
                .follow(def.velocity(v(speed, 0, 0)), 0.75);
            assert_near!(
                most(track.iter().map(|state| state.p[0])),
                12.9,
                0.1,
                "{:?} at {speed} m/s",
                def.shape
            );
        }
    }
}

#[test]
fn a_near_miss_is_a_miss_at_any_speed() {
    let obstacles = [
        Shape::sphere(r(0.5)),
        Shape::cuboid(v(1, 1, 1)),
        Shape::wheel(r(0.5), r(1)),
    ];
    for (def, obstacle) in projectiles()
        .into_iter()
        .flat_map(|def| obstacles.map(|obstacle| (def, obstacle)))
    {
        for speed in [3.0, 25.0, 70.0, 400.0] {
            let post = BodyDef::fixed(obstacle).at(v(0.37 * speed, -0.605, 0));
            let end = last(&Scene::weightless([post]).follow(def.velocity(v(speed, 0, 0)), 1));
            assert_eq!(
                end.v,
                [speed, 0.0, 0.0],
                "{:?} past {obstacle:?}",
                def.shape
            );
        }
    }
}

#[test]
fn a_sliding_body_does_not_trip_on_the_seams_between_tiles() {
    for def in projectiles() {
        for (speed, kind) in [
            (0.5, Static),
            (5.0, Static),
            (30.0, Static),
            (5.0, Kinematic),
        ] {
            let tiles = (0..70).map(|i| {
                BodyDef::new(kind, Shape::cuboid(v(1, 1, 4)))
                    .at(v(i, -0.5, 0))
                    .friction(r(0))
            });
            let track =
                Scene::new(tiles).follow(def.at(v(0.03, 0.1, 0)).velocity(v(speed, 0, 0)), 2);
            assert_near!(last(&track).v[0], speed, 0.002 * speed, "{:?}", def.shape);
            assert_below!(
                most(track[10..].iter().map(|state| state.v[1].abs())),
                0.02,
                "{:?} at {speed} m/s",
                def.shape
            );
        }
    }
}

#[test]
fn a_low_step_is_no_seam() {
    let step = block(v(4, 0.02, 4), v(4, 0, 0));
    let track = Scene::new([ground().friction(r(0)), step])
        .follow(cube(1).at(v(0, 0.5, 0)).velocity(v(1, 0, 0)), 3);
    assert_below!(last(&track).p[0], 1.51);
}

#[test]
fn a_crash_of_many_bodies_keeps_momentum_and_gains_no_energy() {
    for seed in 0..10 {
        let mut rng = Rng::new(seed);
        let mut scene = Scene::weightless((0..27).map(|i| {
            let place = v(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
            let stray = any_vector(&mut rng, 0.1);
            let def = projectiles()[rng.below(3) as usize]
                .mass(rng.between(r(1), r(10)))
                .restitution(rng.between(r(0), r(0.5)));
            def.at(place + stray)
                .rotated(turn(stray, 50))
                .velocity(place * r(-3))
        }));
        let totals = |scene: &Scene| {
            let momentum = scene
                .world
                .bodies()
                .fold(Vec3::ZERO, |sum, body| sum + body.velocity() * body.mass());
            (momentum, scene.kinetic_energy())
        };
        let before = totals(&scene);
        scene.run(1);
        let after = totals(&scene);
        assert_below!((after.0 - before.0).length().to_num(), 0.002, "seed {seed}");
        assert_below!(after.1, 0.7 * before.1, "seed {seed}");
    }
}

#[test]
fn random_bodies_that_collide_in_space_keep_their_momentum() {
    let mut rng = Rng::new(9);
    let mut vector = |size: f64| any_vector(&mut rng, size);
    for round in 0..20 {
        let mut scene = Scene::weightless([]);
        for i in 0..18 {
            let size = vector(0.25) + v(0.55, 0.55, 0.55);
            let shapes = [
                Shape::sphere(size.x / 2),
                Shape::cuboid(size),
                Shape::capsule(size.x / 4, size.y),
                Shape::cylinder(size.x / 2, size.y),
                Shape::cone(size.x / 2, size.y),
            ];
            let place = v(i % 3 - 1, i / 3 % 3 - 1, f64::from(i / 9) - 0.5) * r(1.5);
            let def = BodyDef::dynamic(shapes[i as usize % 5])
                .at(place)
                .rotated(turn(vector(1.0), 70))
                .velocity(vector(1.0) - place * r(2) + v(1, 0, 0))
                .spin(vector(4.0))
                .density(r(10_f64.powi(1 + i % 4)))
                .restitution(r(f64::from(round % 3) * 0.4))
                .rolling_resistance(r(f64::from(round % 2) * 0.1));
            scene.add(if i % 4 == 0 {
                def.centre_of_mass(vector(0.05))
            } else {
                def
            });
        }
        let size = |body: truestep::Body<'_>| {
            body.mass().to_num::<f64>() * distance(floats(body.velocity()), [0.0; 3])
        };
        let (scale, before, energy) = (
            scene.world.bodies().map(size).sum::<f64>(),
            scene.momenta(),
            scene.kinetic_energy(),
        );
        scene.run(2);
        assert_below!(
            distance(scene.momenta()[0], before[0]) / scale,
            1e-5,
            "round {round}"
        );
        // Over the scene's size, 1.5 m. Levers are fixed for a step, in which the bodies move by centimetres.
        assert_below!(
            distance(scene.momenta()[1], before[1]) / scale / 1.5,
            0.02,
            "round {round}"
        );
        assert_below!(scene.kinetic_energy() / energy, 0.99, "round {round}");
    }
}

#[test]
fn only_an_impact_of_over_a_fifth_of_a_metre_a_second_bounces() {
    for (speed, rebound) in [(0.15, 0.0), (0.25, 0.25)] {
        let def = ball(0.5).at(v(0, 0.55, 0)).restitution(r(1));
        let track = Scene::weightless([ground()]).follow(def.velocity(v(0, -speed, 0)), 1);
        assert_near!(last(&track).v[1], rebound, 0.001);
    }
}

#[test]
fn the_friction_of_a_crash_acts_once() {
    // A ball that grips keeps 5/7 of its speed along the ground, and nothing throws it up or back.
    for crowd in [1, 16] {
        let mut scene = Scene::weightless([ground().friction(r(1))]);
        let def = ball(0.5).friction(r(1)).velocity(v(28, -40, 0));
        let ids: Vec<_> = (0..crowd)
            .map(|z| scene.add(def.at(v(0, 0.5, 2 * z))))
            .collect();
        let end = scene.after(ids[0], 1.0 / RATE);
        assert_below!(distance(end.v, [20.0, 0.0, 0.0]), 0.02);
        // Friction acts from the end of the first of four substeps, and the second starts with 2 m/s of it.
        assert_near!(end.p[0] * RATE, (28.0 + 18.0 + 20.0 + 20.0) / 4.0, 0.05);
    }
}

/// A body has 24 colours for its contacts, and the rest are solved one by one.
#[test]
fn thirty_balls_bounce_off_one_loose_slab_at_once() {
    let slab = BodyDef::dynamic(Shape::cuboid(v(40, 1, 4))).mass(r(1e6));
    let mut scene = Scene::weightless([slab]);
    let falling = ball(0.2).mass(r(1)).velocity(v(0, -5, 0)).restitution(r(1));
    let balls: Vec<_> = (-15..15)
        .map(|x| scene.add(falling.at(v(x, 1, 0))))
        .collect();
    scene.run(0.3);
    for id in balls {
        assert_near!(scene.state(id).v[1], 5.0, 0.05);
    }
}
