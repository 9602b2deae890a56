//! Islands sleep when they rest, and wake when anything disturbs them.

use truestep::{BodyDef, BodyId, Pose, Quat, Shape, WorldDef};
use truestep_tests::*;

/// A pedestal and a column of three cubes on it, asleep.
fn sleeping_column(pedestal: BodyDef) -> (Scene, BodyId, [BodyId; 3]) {
    let mut scene = Scene::with(WorldDef::new(), [ground()]);
    let pedestal = scene.add(pedestal.at(v(0, 1.5, 0)));
    let cubes = [3.5, 4.5, 5.5].map(|y| scene.add(cube(1).at(v(0, y, 0))));
    scene.run(1.5);
    assert!(cubes.iter().all(|&cube| scene.state(cube).asleep));
    (scene, pedestal, cubes)
}

fn pillar() -> Shape {
    Shape::cuboid(v(1, 3, 1))
}

#[test]
fn a_body_sleeps_after_half_a_second_at_rest_and_then_never_moves() {
    let track = Scene::with(WorldDef::new(), [ground()]).follow(cube(1).at(v(0, 0.5, 0)), 2);
    assert_eq!(track.iter().position(|state| state.asleep), Some(30));
    assert_eq!(track[30], last(&track));
}

#[test]
fn a_sleeping_column_falls_when_its_support_is_removed_or_moved() {
    let away = Pose::new(v(9, 1.5, 0), Quat::IDENTITY);
    for remove in [true, false] {
        let (mut scene, pedestal, cubes) = sleeping_column(BodyDef::fixed(pillar()));
        if remove {
            scene.world.remove_body(pedestal)
        } else {
            scene.world.set_pose(pedestal, away)
        }
        .unwrap();
        assert_near!(5.5 - scene.after(cubes[2], 0.5).p[1], G / 8.0, 0.02);
    }
}

#[test]
fn a_sleeping_column_rides_its_kinematic_support_when_that_starts() {
    for speed in [0.02, -0.02] {
        let (mut scene, lift, cubes) = sleeping_column(BodyDef::kinematic(pillar()));
        let before = scene.state(cubes[2]).p[1];
        scene.world.set_velocity(lift, v(0, speed, 0)).unwrap();
        assert_near!(scene.after(cubes[2], 5).p[1] - before, 5.0 * speed, 0.002);
    }
}

#[test]
fn a_touch_wakes_the_whole_island_and_no_other() {
    let (mut scene, _, cubes) = sleeping_column(BodyDef::fixed(pillar()));
    let bystander = scene.add(cube(1).at(v(3, 0.5, 0)));
    scene.run(1);
    scene.add(ball(0.2).at(v(0, 6.3, 0)).velocity(v(0, -5, 0)));
    scene.run(0.1);
    assert!(cubes.iter().all(|&cube| !scene.state(cube).asleep));
    assert!(scene.state(bystander).asleep);
}

#[test]
fn an_impulse_or_a_new_wall_wakes_a_body() {
    let (mut scene, _, cubes) = sleeping_column(BodyDef::fixed(pillar()));
    scene.world.apply_impulse(cubes[2], v(0, 3000, 0)).unwrap();
    assert_near!(scene.after(cubes[2], 0.3).p[1], 5.5 + 0.9 - G * 0.045, 0.02);

    let (mut scene, _, cubes) = sleeping_column(BodyDef::fixed(pillar()));
    scene.add(block(v(1, 1, 1), v(0.9, 5.55, 0)));
    assert_near!(scene.after(cubes[2], 1).p[0], -0.1, 0.02);
}

#[test]
fn one_restless_body_keeps_its_island_awake() {
    let mut scene = Scene::with(
        WorldDef::new(),
        [ground(), cube(1).at(v(0, 1.5, 0)).sleep_speed(r(0))],
    );
    assert!(
        scene
            .follow(cube(1).at(v(0, 0.5, 0)), 3)
            .iter()
            .all(|state| !state.asleep)
    );
}

#[test]
fn a_ball_that_only_spins_stays_awake() {
    let track = Scene::with(WorldDef::new(), [ground()])
        .follow(ball(0.5).at(v(0, 0.5, 0)).spin(v(0, 1, 0)), 2);
    assert!(!last(&track).asleep);
}

#[test]
fn it_is_the_whole_speed_that_keeps_a_body_awake() {
    // The limit is 0.05 m/s, and these are 0.035 and 0.069.
    for (part, sleeps) in [(0.02, true), (0.04, false)] {
        let mut scene = Scene::with(WorldDef::new().gravity(v(0, 0, 0)), []);
        let id = scene.add(cube(1).velocity(v(part, part, part)));
        assert_eq!(scene.after(id, 1).asleep, sleeps);
    }
}

#[test]
fn a_body_stays_awake_while_it_is_pushed_out_of_an_overlap() {
    let mut scene = Scene::with(WorldDef::new(), [ground()]);
    let id = scene.add(cube(10).at(v(0, 1, 0)));
    let end = scene.after(id, 4);
    assert!(end.asleep);
    assert_near!(end.p[1], 5.0, 0.005);
}
