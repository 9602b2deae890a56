//! Convex bodies on static meshes.

use truestep::{BodyDef, Material, Rng, Shape, Vec3};
use truestep_tests::*;

use crate::models::*;

#[test]
fn a_ball_rolls_down_a_mesh_as_down_a_plane() {
    let slope = |x: f64, _| -x * 10_f64.to_radians().tan();
    for model in [
        Model::ground(32, 0.5, slope),
        Model::ground(32, 0.5, slope).scrambled(0.000001),
        Model::ground(1, 190_000.0, slope),
    ] {
        let mut scene = stage();
        scene.add_model(&model, 0.5);
        let track = scene.follow(posed(ball(0.25), on_slope(10.0, 0.25)), 3);
        let want = 5.0 / 7.0 * G * 10_f64.to_radians().sin() * 4.5;
        assert_near!(moved(&track), want, 0.005 * want);
        assert_below!(last(&track).p[2].abs(), 0.005);
    }
}

#[test]
fn a_small_body_rests_at_the_far_corner_of_a_mesh_200_km_across() {
    let mut scene = stage();
    scene.add_model(&Model::ground(3, 66_666.0, |x, z| 0.1 * x - 0.05 * z), 0.8);
    let track = scene.follow(cube(0.02).at(v(99_900, 14_985.1, -99_900)), 3);
    let [x, y, z] = last(&track).p;
    assert_near!((y - 0.1 * x + 0.05 * z) / 1.0125_f64.sqrt(), 0.01, 0.0003);
    assert_below!(moved(&track[120..]), 0.0001);
}

#[test]
fn slivers_and_triangles_with_no_area_trip_nothing() {
    let mut rng = Rng::new(3);
    // Strips from a metre to a micrometre wide, and 4 km long.
    let mut edges = vec![-1.0];
    while edges[edges.len() - 1] < 12.0 {
        edges.push(edges[edges.len() - 1] + 10_f64.powi(-(rng.below(7) as i32)));
    }
    let count = edges.len() - 1;
    let mut model = Model::patch([count as u32, 1], |u, w| {
        v(
            edges[(u * count as f64).round() as usize],
            0,
            4000.0 * w - 1500.0,
        )
    });
    let wall = Model {
        vertices: vec![v(3, 0, 0), v(3, 0.1, 0), v(3, 1, 0)],
        triangles: vec![[0, 1, 2], [0, 0, 2], [1, 1, 1]],
    };
    model = model.and(wall);
    for kind in ["sphere", "box", "capsule", "mesh"] {
        let mut scene = stage();
        scene.add_model(&model, 0.0);
        let def = mover(&mut scene, kind);
        assert_below!(
            worst_bump(&scene.follow(def.velocity(v(5, 0, 0)), 2)),
            0.01,
            "{kind}"
        );
    }
}

#[test]
fn both_sides_of_a_sheet_stop_a_body_and_a_room_holds_one() {
    for model in [
        Model::cuboid([4.0; 3], 1),
        Model::cuboid([4.0; 3], 3).scrambled(0.0),
    ] {
        let mut scene = stage();
        scene.add_model(&model, 0.3);
        let mut rng = Rng::new(11);
        let ids: Vec<_> = (0..24)
            .map(|i| {
                let def = mover(&mut scene, MOVERS[i % 12]).restitution(r(0.5));
                let velocity = any_vector(&mut rng, 30.0);
                scene.add(
                    def.at(v(
                        (i % 3) as f64 - 1.0,
                        (i / 3 % 3) as f64 - 1.0,
                        (i / 9) as f64 - 1.0,
                    ))
                    .velocity(velocity),
                )
            })
            .collect();
        for step in 0..240 {
            scene.world.step();
            for (i, &id) in ids.iter().enumerate() {
                assert_below!(
                    most(floats(scene.world.body(id).unwrap().centre_of_mass()).map(f64::abs)),
                    2.005,
                    "{} at step {step}",
                    MOVERS[i % 12]
                );
            }
        }
    }
}

#[test]
fn bodies_settle_in_a_crease_on_a_ridge_and_on_a_peak() {
    let mut faults = Faults::default();
    let crease: fn(f64, f64) -> f64 = |x, _| x.abs();
    for noise in [0.0, 0.000002] {
        for (def, height, rest) in [
            (ball(0.5), crease, 0.5 * 2_f64.sqrt()),
            (cube(1).rotated(turn(Vec3::Z, 45)), crease, 0.5_f64.sqrt()),
            (cube(1), crease, 1.0),
            (ball(0.25).lock_rotation(true), |x, _| -x.abs(), 0.25),
            (cube(0.5).lock_rotation(true), |x, _| -x.abs(), 0.25),
            (
                ball(0.25).lock_rotation(true),
                |x, z| -x.abs() - z.abs(),
                0.25,
            ),
            (
                cube(0.5).lock_rotation(true),
                |x, z| -x.abs() - z.abs(),
                0.25,
            ),
        ] {
            let mut scene = stage();
            scene.add_model(&Model::ground(8, 1.0, height).scrambled(noise), 0.5);
            let end = last(&scene.follow(def.at(v(0, 1.1, 0)), 2));
            faults.below(
                distance(end.p, [0.0, rest, 0.0]),
                0.004,
                format_args!("{:?} at {rest}", def.shape),
            );
            faults.below(
                end.speed(),
                0.002,
                format_args!("speed of {:?} at {rest}", def.shape),
            );
        }
    }
    faults.finish();
}

#[test]
fn boxes_come_to_rest_on_gentle_domes_and_on_noise() {
    let (mut rng, mut faults) = (Rng::new(2), Faults::default());
    let dome = |curve: f64, cell| Model::ground(32, cell, move |x, z| -curve * (x * x + z * z));
    let noise = Model::ground(32, 0.25, |x, z| 0.01 * (x * 91.0 + z * z * 57.0).sin());
    for (index, model) in [dome(0.002, 1.0), dome(0.01, 0.25), dome(0.03, 1.0), noise]
        .iter()
        .enumerate()
    {
        let mut scene = stage();
        scene.add_model(model, 0.5);
        for size in [[1.0; 3], [3.0, 0.5, 3.0], [2.0, 0.1, 1.0]] {
            for shape in [
                Shape::cuboid(Vec3::from(size.map(r))),
                scene.mesh(&Model::cuboid(size, 1)),
            ] {
                let [x, z] = [0; 2].map(|_| rng.between(r(-1), r(1)));
                let def = BodyDef::dynamic(shape).at(Vec3::new(x, r(size[1] / 2.0 + 0.1), z));
                let id = scene.add(def.rotated(turn(Vec3::Y, rng.below(90))));
                let track = scene.track(id, 10);
                faults.below(
                    most(track[540..].iter().map(State::speed)),
                    0.005,
                    format_args!("ground {index}, {size:?}, {shape:?}"),
                );
                scene.world.remove_body(id).unwrap();
            }
        }
    }
    faults.finish();
}

#[test]
fn a_box_slides_off_and_onto_a_table_whose_edge_it_overhangs() {
    let mut faults = Faults::default();
    let crest = Model::ground(8, 1.0, |x, _| -(x - 1.0).max(0.0) * 0.3);
    let sheet = Model::ground(2, 1.0, |_, _| 0.0);
    for (index, table) in [Model::cuboid([2.0; 3], 4).moved(v(0, -1, 0)), crest, sheet]
        .iter()
        .enumerate()
    {
        for kind in ["box", "cylinder", "mesh", "compound"] {
            for (from, speed) in [(0.3, 0.6), (0.95, -0.6), (0.95, -1.5)] {
                let mut scene = stage();
                scene.add_model(table, 0.0);
                let def = mover(&mut scene, kind).rotated(turn(Vec3::Y, 20));
                let track = scene.follow(shifted(def, v(from, 0, 0)).velocity(v(speed, 0, 0)), 1);
                faults.below(
                    worst_bump(&track),
                    0.01,
                    format_args!("{kind} on table {index} at {speed}"),
                );
            }
        }
    }
    faults.finish();
}

#[test]
fn a_body_that_starts_sunk_rises_straight_out() {
    let mut faults = Faults::default();
    let table = Model::cuboid([2.0; 3], 1).moved(v(0, -1, 0));
    for (index, model) in [
        Model::ground(40, 0.05, |_, _| 0.0),
        Model::ground(10, 0.2, |_, _| 0.0).scrambled(0.000002),
        table,
    ]
    .iter()
    .enumerate()
    {
        for kind in ["sphere", "box", "cylinder", "capsule", "mesh", "compound"] {
            for x in [0.013, 0.85] {
                let mut scene = stage();
                scene.add_model(model, 0.5);
                let def = mover(&mut scene, kind);
                let end = last(&scene.follow(shifted(def, v(x, -0.04, 0.02)), 1.5));
                faults.below(
                    distance(end.p, [x, 0.25, 0.02]),
                    0.01,
                    format_args!("{kind} in ground {index} at {x}"),
                );
            }
        }
    }
    faults.finish();
}

#[test]
fn a_slow_ball_crosses_a_valley_of_any_angle() {
    for slope in [0.00003, 0.0003, 0.001, 0.002, 0.01, 0.03] {
        let mut scene = stage();
        scene.add_model(&Model::ground(4, 1.0, |x, _| slope * x.max(0.0)), 0.5);
        let track = scene.follow(ball(0.25).at(v(-0.1, 0.25, 0.4)).velocity(v(0.1, 0, 0)), 3);
        assert_below!(
            most(track.iter().map(|state| 0.25 - state.p[1])),
            0.0003,
            "a slope of {slope}"
        );
    }
}

#[test]
fn a_ball_that_is_sunk_beside_a_sharp_ridge_comes_out() {
    for along in [0.002, 0.01, 0.03, 0.1] {
        let mut scene = stage_with(truestep::WorldDef::new().sleep(false).gravity(Vec3::ZERO));
        scene.add_model(&Model::ground(2, 1.0, |x, _| -2.0 * x.abs()), 0.5);
        let (normal, down) = (
            v(2, 1, 0).normalized().unwrap(),
            v(1, -2, 0).normalized().unwrap(),
        );
        let end = last(&scene.follow(
            ball(0.25).at(normal * r(0.15) + down * r(along) + v(0, 0, 0.3)),
            1,
        ));
        assert_below!(
            0.249,
            Vec3::from(end.p.map(r)).dot(normal).to_num(),
            "{along} from the ridge"
        );
    }
}

#[test]
fn nothing_falls_through_rough_ground() {
    let rough = |x: f64, z: f64| 0.03 * (x * x + z * z) + 0.6 * (2.1 * x).sin() * (1.7 * z).cos();
    let (mut rng, mut scene) = (Rng::new(9), stage());
    scene.add_model(&Model::ground(48, 1.0, rough).scrambled(0.0), 0.5);
    let surface = scene.heights([49, 49], 1.0, rough);
    let defs = MOVERS.map(|kind| mover(&mut scene, kind));
    for i in 0..52 {
        let velocity = Vec3::new(
            rng.between(r(-4), r(4)),
            rng.between(r(-40), r(0)),
            rng.between(r(-4), r(4)),
        );
        let def = defs[i % 13].rotated(turn(v(1, i as f64, 3), 70));
        scene.add(
            def.at(v(2 * (i % 8) as i32 - 7, 6, 2 * (i / 8) as i32 - 7))
                .velocity(velocity),
        );
    }
    for step in 0..300 {
        scene.step();
        for (i, body) in scene.world.bodies().skip(1).enumerate() {
            let Vec3 { x, y, z } = body.position();
            let height = scene.world.height_field(surface).unwrap().height_at(x, z);
            assert!(
                height.is_none_or(|height| y > height - r(0.005)),
                "{} is under ground at step {step}",
                MOVERS[i % 13]
            );
        }
    }
}

#[test]
fn a_near_miss_of_an_edge_or_a_corner_stays_a_miss() {
    let sheet = Model {
        vertices: vec![v(0, 0, 0), v(-3, 0, 2), v(-3, 0, -2)],
        triangles: vec![[0, 1, 2]],
    };
    for kind in ["sphere", "box", "mesh"] {
        for (x, z) in [(0.26, 0.0), (-3.26, 0.3)] {
            let mut scene = stage();
            scene.add_model(&sheet, 0.5);
            let def = mover(&mut scene, kind);
            let end = last(&scene.follow(def.at(v(x, 4, z)).velocity(v(0, -100, 0)), 0.1));
            assert_below!(
                distance(end.v, [0.0, -100.0 - 0.1 * G, 0.0]),
                0.001,
                "{kind} at {x}"
            );
        }
    }
}

#[test]
fn each_triangle_cell_and_child_has_its_own_friction() {
    let materials = [0.05, 0.8].map(|friction| Material::new().friction(r(friction)));
    for kind in ["mesh", "height field", "compound"] {
        let mut scene = stage();
        // Three lanes along x: the body's own material, then the two others.
        let shape = match kind {
            "mesh" => {
                let lanes = Model::patch([1, 3], |u, w| v(40.0 * u - 20.0, 0, 6.0 * w - 3.0));
                Shape::geometry(
                    scene
                        .world
                        .add_mesh(lanes.def().materials(&materials, &[0, 0, 1, 1, 2, 2]))
                        .unwrap(),
                )
            }
            "height field" => {
                let (def, samples) = terrain([2, 4], [40.0, 2.0], |_, _| 0.0);
                let mut bytes = [0; 256];
                let field = truestep::HeightField::new(def, &samples)
                    .unwrap()
                    .build_with(&[0, 1, 2], &materials, &mut bytes);
                Shape::geometry(scene.world.add_geometry(field.unwrap()).unwrap())
            }
            _ => {
                let lane = |z| truestep::Child::new(Shape::cuboid(v(40, 1, 2))).at(v(0, -0.5, z));
                scene.compound(&[
                    lane(-2),
                    lane(0).material(materials[0]),
                    lane(2).material(materials[1]),
                ])
            }
        };
        scene.add(BodyDef::fixed(shape).friction(r(0.2)));
        for (z, friction) in [(-2, 0.2_f64), (0, 0.05), (2, 0.8)] {
            let puck = BodyDef::dynamic(Shape::cuboid(v(0.5, 0.1, 0.5)))
                .at(v(-10, 0.05, z))
                .friction(r(0.2));
            let want = 9.0 / (2.0 * G * (0.2 * friction).sqrt());
            assert_near!(
                moved(&scene.follow(puck.velocity(v(3, 0, 0)), 3.5)),
                want,
                0.03 * want,
                "{kind}"
            );
        }
    }
}
