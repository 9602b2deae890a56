//! A character in the air.

use truestep::*;
use truestep_tests::*;

use crate::support::*;
use crate::walker::*;

#[test]
fn it_walks_off_a_cliff_level_and_falls() {
    let mut walker = Walker::among([ground(), kerb(3.0)], v(2, 3, 0));
    let moves = walker.go(v(-3, 0, 0), 2);
    let left = moves
        .iter()
        .position(|moved| moved.ground.is_none())
        .unwrap();
    assert_near!(
        f(moves[left].position.y - moves[left - 1].position.y),
        0.0,
        1e-5
    );
    let steps = moves.iter().filter(|moved| moved.ground.is_none()).count();
    assert_near!(steps as f64 / RATE, (2.0 * 2.95 / G).sqrt(), 0.03);
    assert_below!(distance(walker.feet(), [-4.0, 0.0, 0.0]), 0.001);
}

#[test]
fn a_jump_follows_its_parabola_at_any_rate() {
    for rate in [30, 60, 480] {
        let mut walker = Walker::new(
            Scene::with(WorldDef::new().rate(rate), [ground()]),
            Vec3::ZERO,
        );
        for step in 1..=rate {
            // It holds the button: only the ground gives a jump.
            let moved = walker.step(Stride::walk(v(2, 0, 0)).jump(r(5)));
            let time = f64::from(step) / f64::from(rate);
            assert_eq!((moved.jumped, moved.ground), (step == 1, None));
            assert_below!(
                distance(
                    walker.feet(),
                    [2.0 * time, 5.0 * time - G * time * time / 2.0, 0.0]
                ),
                0.001
            );
        }
    }
}

#[test]
fn a_ceiling_ends_a_jump_and_the_edge_of_a_step_does_not() {
    let mut walker = Walker::among([ground(), block(v(9, 1, 9), v(0, 2.6, 0))], Vec3::ZERO);
    walker.step(Stride::STAND.jump(r(6)));
    let moves = walker.go(Vec3::ZERO, 0.35);
    assert_near!(
        most(moves.iter().map(|moved| f(moved.position.y))) - CENTRE,
        0.28,
        0.002
    );
    assert!(moves.last().unwrap().ground.is_some());

    let mut walker = Walker::among([ground(), kerb(0.3)], v(0.65, 0, 0));
    walker.step(Stride::walk(v(5, 0, 0)).jump(r(4)));
    let peak = most(
        walker
            .go(v(5, 0, 0), 1)
            .iter()
            .map(|moved| f(moved.position.y)),
    );
    assert_near!(peak - CENTRE, 16.0 / (2.0 * G), 0.005);
}

#[test]
fn it_never_passes_a_thin_wall_or_floor() {
    let thin = [
        block(v(0.001, 400, 9), v(20, 0, 0)),
        block(v(99, 0.001, 9), v(0, -0.0005, 0)),
    ];
    let mut walker = Walker::among(thin, v(0, 150, 0));
    walker.def = walker
        .def
        .air_control(r(1000))
        .gravity_scale(r(50))
        .fall_speed(r(200));
    walker.go(v(200, 0, 0), 2);
    assert_below!(distance(walker.feet(), [19.6895, 0.0, 0.0]), 0.002);
}

#[test]
fn it_keeps_to_the_ground_down_a_drop_only_up_to_its_limit() {
    for (height, speed) in [(0.34, 0.3), (0.34, 6.0), (0.5, 0.3), (0.5, 6.0)] {
        let mut walker = Walker::among([ground(), kerb(height)], v(1.5, height, 0));
        let moves = walker.go(v(-speed, 0, 0), 4);
        assert_eq!(
            moves.iter().all(|moved| moved.ground.is_some()),
            height < 0.35,
            "{height} m at {speed} m/s"
        );
        assert_near!(walker.feet()[1], 0.0, 1e-4);
    }
}

#[test]
fn in_the_air_it_steers_at_its_rate_takes_a_throw_and_falls_no_faster_than_its_limit() {
    let mut walker = Walker::among([], Vec3::ZERO);
    walker.go(v(4, 0, 0), 0.2);
    assert_near!(walker.scene.state(walker.id).v[0], 2.0, 1e-4);
    walker.go(v(4, 0, 0), 7);
    assert_below!(
        distance(walker.scene.state(walker.id).v, [4.0, -55.0, 0.0]),
        1e-4
    );
    walker
        .scene
        .world
        .set_velocity(walker.id, v(0, 20, 9))
        .unwrap();
    walker.go(Vec3::ZERO, 1);
    assert_below!(
        distance(walker.scene.state(walker.id).v, [0.0, 20.0 - G, 9.0]),
        1e-4
    );
}

#[test]
fn it_jumps_up_through_a_one_way_platform_and_lands_on_it() {
    let mut walker = Walker::among([ground()], Vec3::ZERO);
    let shelf = walker.scene.add(block(v(4, 0.1, 4), v(0, 1.95, 0)));
    for step in 0..120 {
        let is_above = walker.feet()[1] > 1.999;
        let stride = Stride::STAND.jump(r(if step == 0 { 7 } else { 0 }));
        let is_solid = |body: Body<'_>| body.id() != shelf || is_above;
        let world = &mut walker.scene.world;
        world
            .move_character_among(walker.id, &walker.def, stride, &is_solid)
            .unwrap();
        walker.scene.step();
    }
    assert_near!(walker.feet()[1], 2.0, 1e-4);
}
