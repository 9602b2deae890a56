//! A character among things that move.

use truestep::*;
use truestep_tests::*;

use crate::support::*;
use crate::walker::*;

/// A kinematic slab whose top is y = 0.
fn platform() -> BodyDef {
    BodyDef::kinematic(Shape::cuboid(v(12, 0.4, 12))).at(v(0, -0.2, 0))
}

#[test]
fn it_keeps_its_place_on_a_platform_that_changes_course() {
    let mut walker = Walker::among([], Vec3::ZERO);
    let lift = walker.scene.add(platform());
    for velocity in [
        v(3, 0, 0),
        v(0, 6, 0),
        v(0, -8, 0),
        v(-40, 2, 25),
        Vec3::ZERO,
    ] {
        walker.scene.world.set_velocity(lift, velocity).unwrap();
        walker.walk(Vec3::ZERO, 1);
        let [x, y, z] = walker.scene.state(lift).p;
        assert_below!(distance(walker.feet(), [x, y + 0.2, z]), 1e-4);
    }
}

#[test]
fn it_stops_with_a_platform_that_has_come_to_its_target() {
    let mut walker = Walker::among([], v(2, 0, 0));
    let deck = walker.scene.add(platform());
    let target = Pose::new(v(0.3, -0.1, 0), turn(Vec3::Y, 5) * turn(Vec3::Z, 2));
    walker.scene.world.move_kinematic(deck, target).unwrap();
    let moves = walker.walk(Vec3::ZERO, 0.2);
    assert_below!(
        apart(
            moves[0].ground.unwrap().point,
            target.transform(v(2, 0.2, 0))
        ),
        0.012
    );
    assert_eq!(moves[11].position, moves[1].position);
    assert_below!(apart(moves[1].position, moves[0].position), 1e-5);
}

#[test]
fn it_rides_a_turntable_without_creeping_outward() {
    let mut walker = Walker::among([platform().spin(v(0, 2, 0))], v(3, 0, 0));
    let turned: f64 = walker
        .walk(Vec3::ZERO, 20)
        .iter()
        .map(|moved| f(moved.turn))
        .sum();
    assert_near!(turned, 40.0, 1e-4);
    assert_below!(
        distance(
            walker.feet(),
            [3.0 * 40_f64.cos(), 0.0, -3.0 * 40_f64.sin()]
        ),
        0.001
    );
}

#[test]
fn it_walks_and_jumps_on_a_moving_platform_as_on_the_ground() {
    let mut walker = Walker::among([platform().velocity(v(10, 1, 0))], Vec3::ZERO);
    walker.walk(v(0, 0, 2), 1);
    walker.step(Stride::STAND.jump(r(4)));
    let moves = walker.go(Vec3::ZERO, 1.0 - 1.0 / RATE);
    let airborne = moves.iter().filter(|moved| moved.ground.is_none()).count();
    assert_near!(airborne as f64 / RATE, 2.0 * 4.0 / G, 2.0 / RATE);
    assert_below!(distance(walker.feet(), [20.0, 2.0, 2.0]), 0.001);
}

#[test]
fn a_wall_scrapes_it_off_a_platform() {
    let bar = block(v(1, 1, 30), v(2, 1, 0));
    let mut walker = Walker::among([platform().velocity(v(2, 0, 0)), bar], Vec3::ZERO);
    walker.walk(Vec3::ZERO, 2);
    assert_below!(distance(walker.feet(), [1.19, 0.0, 0.0]), 0.001);
}

#[test]
fn a_moving_wall_pushes_it_at_the_wall_s_speed_on_the_ground_and_in_the_air() {
    for jump in [0, 8] {
        let pusher = BodyDef::kinematic(Shape::cuboid(v(1, 20, 9)))
            .at(v(-1, 0, 0))
            .velocity(v(3, 0, 0));
        let mut walker = Walker::among([ground(), pusher], Vec3::ZERO);
        walker.step(Stride::STAND.jump(r(jump)));
        walker.go(Vec3::ZERO, 1.0 - 1.0 / RATE);
        assert_near!(walker.feet()[0], 2.81, 0.002, "{jump}");
    }
}

#[test]
fn crushed_it_says_so_and_does_not_pass_the_wall() {
    let pusher = BodyDef::kinematic(Shape::cuboid(v(4, 9, 9)))
        .at(v(-3, 0, 0))
        .velocity(v(1, 0, 0));
    let mut walker = Walker::among(
        [ground(), pusher, block(v(0.01, 9, 9), v(1.005, 0, 0))],
        Vec3::ZERO,
    );
    let moves = walker.go(Vec3::ZERO, 2.5);
    let first = moves.iter().position(|moved| moved.is_crushed).unwrap();
    assert_near!(first as f64 / RATE, 1.4, 0.03);
    assert_below!(most(moves.iter().map(|moved| f(moved.position.x))), 0.7001);
}

#[test]
fn it_pushes_a_crate_only_if_its_force_beats_friction() {
    // Friction is 4.9 N a kilogram, against 500 N.
    for mass in [2.0, 40.0, 80.0, 110.0, 2000.0] {
        let mut walker = Walker::among([ground()], Vec3::ZERO);
        let load = walker.scene.add(cube(1).at(v(0.81, 0.5, 0)).mass(r(mass)));
        walker.walk(v(1.5, 0, 0), 1);
        let acceleration = (500.0 / mass - 0.5 * G).max(0.0);
        let state = walker.scene.state(load);
        assert_near!(state.v[0], acceleration.min(1.5), 0.1, "{mass} kg");
        assert_below!(state.tilt(), 0.2, "{mass} kg");
        walker.walk(v(1.5, 0, 0), 2);
        let pushed = walker.scene.state(load).p[0] - 0.81;
        assert_near!(walker.feet()[0], pushed, 0.03, "{mass} kg");
        assert_eq!(
            pushed < 0.002,
            acceleration == 0.0,
            "{mass} kg went {pushed} m"
        );
    }
}

#[test]
fn it_does_not_press_a_crate_into_a_wall() {
    let mut walker = Walker::among([ground(), block(v(1, 4, 9), v(3, 0, 0))], Vec3::ZERO);
    let load = walker.scene.add(cube(1).at(v(1, 0.5, 0)).mass(r(20)));
    walker.walk(v(3, 0, 0), 3);
    assert_near!(walker.scene.state(load).p[0], 2.0, 0.005);
    assert_near!(walker.feet()[0], 1.19, 0.01);
}

#[test]
fn it_kicks_a_ball_and_is_not_moved_by_one() {
    let mut walker = Walker::among([ground()], Vec3::ZERO);
    let football = walker.scene.add(ball(0.11).at(v(1, 0.11, 0)).mass(r(0.4)));
    let moves = walker.walk(v(2, 0, 0), 1);
    assert_below!(
        most(moves.iter().map(|moved| f(moved.position.y))),
        CENTRE + 1e-4
    );
    assert_near!(walker.scene.state(football).v[0], 2.0, 0.2);

    let before = walker.feet();
    let boulder = walker
        .scene
        .add(ball(0.5).at(v(before[0], 0.5, -2)).velocity(v(0, 0, 5)));
    walker.walk(Vec3::ZERO, 2);
    assert_eq!(walker.feet(), before);
    assert_below!(walker.scene.state(boulder).p[2], -0.79);
}

#[test]
fn it_rides_a_sliding_crate_and_lets_it_sleep() {
    let sled = BodyDef::dynamic(Shape::cuboid(v(2, 0.5, 2)))
        .at(v(0, 0.25, 0))
        .mass(r(70));
    let mut scene = Scene::with(WorldDef::new(), [ground()]);
    let sled = scene.add(sled.velocity(v(4, 0, 0)));
    let mut walker = Walker::new(scene, v(0, 0.5, 0));
    walker.walk(Vec3::ZERO, 3);
    // Its weight doubles the friction.
    let state = walker.scene.state(sled);
    assert_near!(state.p[0], 16.0 / (2.0 * G), 0.05);
    assert_near!(walker.feet()[0], state.p[0], 0.05);
    assert!(state.asleep);
}

#[test]
fn its_weight_tips_a_plank() {
    let mut walker = Walker::among(
        [ground(), block(v(0.4, 0.5, 2), v(0, 0.25, 0))],
        v(0, 0.6, 0),
    );
    let plank = BodyDef::dynamic(Shape::cuboid(v(5, 0.1, 1)))
        .at(v(0, 0.55, 0))
        .mass(r(40));
    let plank = walker.scene.add(plank);
    walker.walk(Vec3::ZERO, 1);
    assert_below!(walker.scene.state(plank).tilt(), 0.1);
    walker.walk(v(1, 0, 0), 1.5);
    walker.walk(Vec3::ZERO, 1);
    assert_near!(
        walker.scene.state(plank).tilt(),
        (0.5_f64 / 2.3).asin().to_degrees(),
        1.0
    );
}

#[test]
fn cargo_that_rides_along_is_neither_hit_nor_entered() {
    for side in [1.0, -1.0] {
        let velocity = v(12, 0, 0);
        let mut walker = Walker::among([platform().velocity(velocity)], Vec3::ZERO);
        let cargo = walker
            .scene
            .add(cube(1).at(v(side * 1.5, 0.5, 0)).velocity(velocity));
        walker.walk(v(side, 0, 0), 2);
        assert_near!(walker.scene.state(cargo).p[0], 24.0 + side * 1.5, 0.01);
        assert_near!(walker.feet()[0], 24.0 + side * 0.69, 0.01);
    }
}

#[test]
fn two_characters_block_each_other_and_neither_gives_way() {
    let mut walker = Walker::among([ground()], Vec3::ZERO);
    let other = walker
        .scene
        .add(BodyDef::kinematic(Shape::capsule(r(RADIUS), r(1.2))).at(v(2, CENTRE, 0)));
    for _ in 0..120 {
        let world = &mut walker.scene.world;
        world
            .move_character(walker.id, &walker.def, Stride::STAND)
            .unwrap();
        world
            .move_character(other, &walker.def, Stride::walk(v(-3, 0, 0)))
            .unwrap();
        walker.scene.step();
    }
    assert_near!(walker.feet()[0], 0.0, 0.001);
    assert_near!(walker.scene.state(other).p[0], 0.61, 0.001);
}
