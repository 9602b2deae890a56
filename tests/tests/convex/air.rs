//! Drag and wind.

use std::f64::consts::PI;

use truestep::*;
use truestep_tests::*;

use crate::support::*;

fn in_air(def: WorldDef, air: Air) -> Scene {
    let mut scene = scene(def);
    scene.world.add_force_field(ForceField::air(air)).unwrap();
    scene
}

#[test]
fn every_shape_falls_at_the_terminal_speed_of_its_silhouette() {
    let mut scene = in_air(WorldDef::new(), Air::new());
    let halves = [-0.25, 0.25].map(|x| Child::new(cuboid(0.5, 0.2, 0.5)).at(v(x, 0, 0)));
    let (upright, tilted) = (Quat::IDENTITY, turn(Vec3::X, 60));
    let shapes = [
        (Shape::sphere(r(0.5)), upright, PI / 4.0),
        (cuboid(1.0, 0.2, 0.5), tilted, 0.25 + 0.1 * 3_f64.sqrt()),
        (
            hull(&mut scene, &corners(1.0, 0.2, 0.5)),
            tilted,
            0.25 + 0.1 * 3_f64.sqrt(),
        ),
        (box_mesh(&mut scene, [1.0, 0.2, 0.5], 12), upright, 0.5),
        (box_mesh(&mut scene, [1.0, 0.2, 0.5], 2), upright, 0.5),
        (
            Shape::geometry(scene.world.add_compound(&halves).unwrap()),
            upright,
            0.5,
        ),
        (capsule(0.25, 1.0), lying(), 0.5 + PI / 16.0),
        (cylinder(0.5, 1.0), tilted, PI / 8.0 + 0.75_f64.sqrt()),
        (cone(0.5, 1.0), upright, PI / 4.0),
        (cone(0.5, 1.0), lying(), 0.5),
    ];
    for (case, (shape, rotation, area)) in shapes.into_iter().enumerate() {
        for mass in [0.001, 2.0] {
            let id = scene.add(
                BodyDef::dynamic(shape)
                    .rotated(rotation)
                    .mass(r(mass))
                    .drag(r(0.8)),
            );
            let track = scene.track(id, 8);
            let want = (2.0 * mass * G / (1.225 * 0.8 * area)).sqrt();
            assert_near!(
                -last(&track).v[1],
                want,
                want * 0.001,
                "case {case} of {mass} kg"
            );
            assert_below!(
                most(track.iter().map(State::speed)),
                want * 1.001,
                "case {case} of {mass} kg"
            );
            scene.world.remove_body(id).unwrap();
        }
    }
}

#[test]
fn a_shot_slows_as_the_square_law_says_and_never_turns_back() {
    for mass in [0.0001, 0.5] {
        let mut scene = in_air(
            WorldDef::new().gravity(Vec3::ZERO).sleep(false),
            Air::new().drag(r(0.5)),
        );
        let track = scene.follow(ball(0.1).mass(r(mass)).velocity(v(40, 0, 0)), 4);
        let rate = 1.225 * 0.5 * PI * 0.01 / 2.0 / mass;
        let want = 40.0 / (1.0 + rate * 40.0 * 4.0);
        assert_near!(last(&track).v[0], want, want * 0.04, "{mass} kg");
        assert!(
            track
                .windows(2)
                .all(|pair| (0.0..pair[0].v[0]).contains(&pair[1].v[0]))
        );
    }
}

#[test]
fn wind_moves_a_crate_only_once_it_beats_friction() {
    // ½ ρ v² on a square metre is half of the weight of 20 kg at 12.66 m/s.
    let mut scene = on_ground(true);
    let id = scene.add(
        BodyDef::dynamic(cuboid(2.0, 0.5, 2.0))
            .mass(r(20))
            .at(v(0, 0.25, 0)),
    );
    let wind = |speed: f64| ForceField::air(Air::new().wind(v(speed, 0, 0)));
    let field = scene.world.add_force_field(wind(12.0)).unwrap();
    let track = scene.track(id, 2);
    assert!(moved(&track) < 0.001 && last(&track).asleep);

    scene.world.set_force_field(field, wind(12.0)).unwrap();
    assert!(scene.state(id).asleep);
    scene.world.set_force_field(field, wind(16.0)).unwrap();
    assert_near!(
        scene.after(id, 10).v[0],
        16.0 - (20.0 * G / 1.225).sqrt(),
        0.02
    );
}

#[test]
fn a_field_keeps_to_its_region_and_its_groups() {
    let mut scene = scene(WorldDef::new().gravity(Vec3::ZERO));
    let fan = ForceField::air(Air::new().wind(v(0, 1, 0)))
        .within(v(-2, -1, -1), v(2, 50, 1))
        .mask(6);
    scene.world.add_force_field(fan).unwrap();
    let ids = [(0.0, 2), (1.0, 1), (2.5, 2)].map(|(x, groups)| {
        scene.add(
            ball(0.2)
                .mass(r(5))
                .at(v(x, 0, 0))
                .filter(Filter::new(groups, 1)),
        )
    });
    scene.run(3);
    assert_eq!(
        ids.map(|id| scene.state(id).p[1] > 0.0),
        [true, false, false]
    );
    assert_eq!(ids.map(|id| scene.state(id).asleep), [false, true, true]);
}
