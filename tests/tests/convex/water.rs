//! Buoyancy, against Archimedes.

use std::f64::consts::{PI, TAU};

use truestep::*;
use truestep_tests::*;

use crate::support::*;

fn afloat(water: Water, sleep: bool) -> Scene {
    let mut scene = scene(WorldDef::new().sleep(sleep));
    scene
        .world
        .add_force_field(ForceField::water(water))
        .unwrap();
    scene
}

fn lake(sleep: bool) -> Scene {
    afloat(Water::new(r(0)), sleep)
}

fn of_density(shape: Shape, density: f64) -> BodyDef {
    BodyDef::dynamic(shape).density(r(density))
}

/// A slab of 2 × 0.4 × 1 m, as every kind of shape that can be one.
fn slabs(scene: &mut Scene) -> [Shape; 5] {
    let halves = [-0.5, 0.5].map(|x| {
        Child::new(cuboid(0.4, 1.0, 1.0))
            .at(v(x, 0, 0))
            .rotated(turn(Vec3::Z, 90))
    });
    let from_slab = |point: Vec3| r(box_distance(floats(point), [1.0, 0.2, 0.5]));
    [
        cuboid(2.0, 0.4, 1.0),
        hull(scene, &corners(2.0, 0.4, 1.0)),
        box_mesh(scene, [2.0, 0.4, 1.0], 12),
        Shape::geometry(scene.world.add_compound(&halves).unwrap()),
        Shape::geometry(
            scene
                .world
                .add_distance_field(DistanceFieldDef::new([48, 16, 28], r(0.05)), from_slab)
                .unwrap(),
        ),
    ]
}

#[test]
fn a_slab_of_any_kind_and_density_rights_itself_and_floats_at_its_draught() {
    for kind in 0..5 {
        for density in [1.5, 20.0, 250.0, 500.0, 900.0] {
            let mut scene = lake(false);
            let shape = slabs(&mut scene)[kind];
            let id = scene.add(
                of_density(shape, density)
                    .at(v(0, 1.5, 0))
                    .rotated(turn(v(1, 0, 2), 50)),
            );
            scene.run(20);
            let (track, label) = (scene.track(id, 1), format!("kind {kind} of {density}"));
            // A distance field is cut into eight layers, and known to half of one.
            let tolerance = if kind == 4 { 0.03 } else { 0.0002 };
            assert_near!(
                last(&track).p[1],
                0.2 - 0.4 * density / 1000.0,
                tolerance,
                "{label}"
            );
            assert_below!(last(&track).tilt().to_radians().sin(), 0.002, "{label}");
            assert_below!(most(track.iter().map(State::speed)), 0.002, "{label}");
        }
    }
}

/// Finds where a rising function is `want`.
fn solve(want: f64, function: impl Fn(f64) -> f64) -> f64 {
    (1..40).fold(0.0, |low, bit| {
        let next = low + 0.5_f64.powi(bit);
        if function(next) < want { next } else { low }
    })
}

#[test]
fn round_shapes_float_at_their_draught_without_rolling() {
    let ball = |depth: f64| depth * depth * (3.0 - 2.0 * depth);
    let log = |depth: f64| {
        let angle = 2.0 * (1.0 - 2.0 * depth).acos();
        (angle - angle.sin()) / TAU
    };
    for density in [2.0, 100.0, 500.0, 800.0] {
        let share = density / 1000.0;
        let pill = |depth| (log(depth) * 2.0 + ball(depth) * 2.0 / 3.0) * 3.0 / 8.0;
        for (shape, rotation, height, tolerance) in [
            (
                Shape::sphere(r(0.5)),
                lying(),
                0.5 - solve(share, ball),
                0.0002,
            ),
            (cylinder(0.5, 3.0), lying(), 0.5 - solve(share, log), 0.003),
            (capsule(0.5, 2.0), lying(), 0.5 - solve(share, pill), 0.005),
            (
                cylinder(1.0, 0.3),
                Quat::IDENTITY,
                0.15 - 0.3 * share,
                0.0002,
            ),
            (
                cone(2.0, 0.5),
                Quat::IDENTITY,
                0.5 * (1.0 - share).cbrt() - 0.25,
                0.0002,
            ),
        ] {
            let mut scene = lake(false);
            let id = scene.add(
                of_density(shape, density)
                    .at(v(0, 0.8, 0))
                    .rotated(turn(v(1, 0, 1), 10) * rotation),
            );
            let end = scene.after(id, 25);
            assert_near!(end.p[1], height, tolerance, "{shape:?} of {density}");
            assert_below!(end.speed().max(spin(&end)), 0.002, "{shape:?} of {density}");
        }
    }
}

#[test]
fn any_shape_as_dense_as_water_hangs_in_it_and_sleeps() {
    let mut scene = lake(true);
    let pebble = add(
        &mut scene,
        build(HullDef::new(&prism(5, 0.4, 0.4)).rounding(r(0.1))).unwrap(),
    );
    let bowl = box_mesh(&mut scene, [1.0, 0.4, 1.0], 10);
    let rounded = [cuboid(1.0, 0.5, 0.7), cylinder(0.4, 1.0), cone(0.5, 1.0)]
        .map(|shape| shape.rounded(r(0.15)));
    let others = [
        pebble,
        bowl,
        capsule(0.006, 0.01),
        capsule(10.0, 20.0),
        Shape::wheel(r(0.4), r(0.2)),
    ];
    for shape in [&slabs(&mut scene)[..], &rounded, &others].concat() {
        let id = scene.add(
            BodyDef::dynamic(shape)
                .at(v(0, -50, 0))
                .rotated(turn(v(1, 2, 3), 40)),
        );
        let track = scene.track(id, 1);
        assert!(
            moved(&track) < 0.005 && last(&track).asleep,
            "{shape:?}: {:?}",
            last(&track)
        );
        scene.world.remove_body(id).unwrap();
    }
    let sinking = scene.follow(
        of_density(cuboid(1.0, 1.0, 1.0), 1005.0).at(v(0, -5, 0)),
        10,
    );
    assert!(moved(&sinking) > 0.15 && !last(&sinking).asleep);
}

#[test]
fn with_no_drag_a_float_bobs_at_its_period_and_gains_nothing() {
    let mut scene = afloat(Water::new(r(0)).drag(r(0)).damping(r(0)), false);
    let track = scene.follow(
        of_density(cuboid(3.0, 1.0, 3.0), 500.0).at(v(0, 0.2, 0)),
        30,
    );
    let rises: Vec<_> = (1..track.len())
        .filter(|&i| track[i - 1].p[1] < 0.0 && track[i].p[1] >= 0.0)
        .collect();
    let period = (rises[rises.len() - 1] - rises[0]) as f64 / (rises.len() - 1) as f64 / RATE;
    assert_near!(period, TAU * (0.5 / G).sqrt(), 0.003);
    assert_near!(
        most(track[1600..].iter().map(|state| state.p[1])),
        0.2,
        0.001
    );
}

#[test]
fn a_square_beam_floats_flat_when_light_and_on_its_edge_at_half_density() {
    for (density, want) in [(100.0, 0.0), (500.0, 45.0)] {
        let def = of_density(cuboid(0.5, 0.5, 4.0), density)
            .at(v(0, 0.1, 0))
            .rotated(turn(Vec3::Z, 10));
        assert_near!(
            last(&lake(false).follow(def, 30)).tilt(),
            want,
            0.2,
            "{density}"
        );
    }
}

#[test]
fn a_keel_rights_a_capsized_buoy() {
    let def = of_density(capsule(0.3, 1.5), 600.0)
        .centre_of_mass(v(0, -0.7, 0))
        .rotated(turn(Vec3::X, 170));
    let end = last(&lake(true).follow(def, 20));
    assert!(end.asleep && end.tilt() < 2.0, "{end:?}");
}

#[test]
fn stones_sink_and_balloons_rise_at_their_terminal_speeds() {
    for density in [1.0, 300.0, 2500.0] {
        let mut scene = afloat(
            Water::new(r(0))
                .damping(r(0))
                .drag(r(0.5))
                .current(v(1, 0, 0)),
            true,
        );
        let track = scene.follow(
            of_density(Shape::sphere(r(0.1)), density).at(v(0, -100, 0)),
            12,
        );
        let lift = (1000.0 - density) * G * 4.0 / 3.0 * PI * 0.001;
        let want = (2.0 * lift.abs() / (1000.0 * 0.5 * PI * 0.01))
            .sqrt()
            .copysign(lift);
        assert_below!(
            distance(last(&track).v, [1.0, want, 0.0]),
            0.005,
            "{density}"
        );
        assert_below!(
            most(track.iter().map(|state| state.v[1] / want)),
            1.002,
            "{density}"
        );
    }
}

#[test]
fn very_light_and_very_small_bodies_settle_and_sleep() {
    let mut rng = Rng::new(9);
    for case in 0..60 {
        let (size, density) = [(1.0, 1.2), (0.1, 5.0), (0.02, 100.0), (20.0, 2.0)][case % 4];
        let shapes = [
            Shape::sphere(r(size / 2.0)),
            cuboid(size, size / 2.0, size),
            cylinder(size / 2.0, size),
            cone(size / 2.0, size),
            capsule(size / 4.0, size),
        ];
        let start = [2.0, -3.0, 0.0][case / 20] * size;
        let def = of_density(shapes[case / 4 % 5], density)
            .at(v(0, start, 0))
            .rotated(any_turn(&mut rng));
        let track = lake(true).follow(def, 40);
        assert!(last(&track).asleep, "case {case}: {:?}", last(&track));
        assert_below!(
            most(track.iter().map(|state| state.p[1])),
            2.0 * size + 1.5,
            "case {case}"
        );
    }
}

#[test]
fn a_light_raft_bears_a_heavy_load_at_the_draught_of_both() {
    for (raft_mass, load_mass) in [(400.0, 300.0), (40.0, 800.0), (8.0, 600.0)] {
        let mut scene = lake(false);
        let raft = scene.add(
            BodyDef::dynamic(cuboid(3.0, 0.3, 3.0))
                .mass(r(raft_mass))
                .at(v(0, 0.15, 0)),
        );
        scene.add(
            BodyDef::dynamic(cuboid(1.5, 0.2, 1.5))
                .mass(r(load_mass))
                .at(v(0.1, 0.4, 0)),
        );
        let end = scene.after(raft, 20);
        assert_near!(
            end.p[1],
            0.15 - (raft_mass + load_mass) / 9000.0,
            0.002,
            "{raft_mass} kg"
        );
        assert_below!(end.speed(), 0.005, "{raft_mass} kg");
    }
}

#[test]
fn a_rising_tide_wakes_what_it_reaches_and_a_pool_ends_at_its_sides() {
    let mut scene = on_ground(true);
    let [inside, outside] =
        [0, 8].map(|x| scene.add(of_density(cuboid(2.0, 0.5, 2.0), 400.0).at(v(x, 0.25, 0))));
    let pool =
        |level: f64| ForceField::water(Water::new(r(level))).within(v(-5, -1, -5), v(5, level, 5));
    let field = scene.world.add_force_field(pool(0.1)).unwrap();
    assert!(scene.after(inside, 2).asleep);
    scene.world.set_force_field(field, pool(2.0)).unwrap();
    assert!(scene.state(outside).asleep);
    assert_near!(scene.after(inside, 10).p[1], 2.05, 0.01);
    scene.world.remove_force_field(field).unwrap();
    assert_near!(scene.after(inside, 2).p[1], 0.25, 0.002);
}

#[test]
fn water_far_from_the_origin_gives_the_same_motion() {
    let run = |far: f64| {
        let def = of_density(cone(0.5, 1.0), 400.0)
            .at(v(far, far + 1.0, -far))
            .spin(v(1, 2, 3));
        afloat(Water::new(r(far)), false)
            .follow(def, 3)
            .iter()
            .map(|state| (state.v, state.w, state.q))
            .collect::<Vec<_>>()
    };
    assert_eq!(run(0.0), run(2_000_000.0));
}
