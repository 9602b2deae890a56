//! The drive across Minnesota is the one that the level promises.

mod support;

use std::collections::VecDeque;

use support::{TestGame, body, start};
use truestep::{Body, Real, Rng, Shape, Vec3, real};
use truestep_game::{Input, Outcome};
use truestep_levels::{Driver, MINNESOTA};

const MINUTE: u64 = 3600;
const BALLS: [&str; 2] = ["red ball", "blue ball"];

/// Lets the test driver play, through `hands`, and shows `watch` each step. It must win unflagged.
fn drive(mut hands: impl FnMut(Input) -> Input, mut watch: impl FnMut(&TestGame)) -> TestGame {
    let (mut game, mut driver) = (start(&MINNESOTA), Driver::default());
    while game.outcome() == Outcome::Playing && game.steps() < MINUTE {
        let flags = game.step(hands(driver.input(&game))).flags;
        assert!(flags.is_empty(), "step {}: {flags:?}", game.steps());
        watch(&game);
    }
    assert_eq!(game.outcome(), Outcome::Won);
    game
}

fn wheels(game: &TestGame) -> impl Iterator<Item = Body<'_>> {
    game.world().vehicles().next().unwrap().wheels()
}

fn radius(body: &Body<'_>) -> Real {
    match body.shape() {
        Shape::Sphere { radius } | Shape::Wheel { radius, .. } => radius,
        other => panic!("{other:?} is not round"),
    }
}

/// How far a round body's lowest point is above the terrain.
fn clearance(game: &TestGame, body: &Body<'_>) -> Real {
    let Shape::Geometry(id) = game.world().bodies().next().unwrap().shape() else {
        panic!("slot 0 is not the terrain");
    };
    let Vec3 { x, y, z } = body.position();
    y - radius(body)
        - game
            .world()
            .height_field(id)
            .unwrap()
            .height_at(x, z)
            .unwrap()
}

#[test]
fn the_driver_wins_upright_after_climbing_out_of_the_bowl() {
    let home = body(&start(&MINNESOTA), "jeep").position();
    let game = drive(
        |input| input,
        |game| {
            assert!(body(game, "jeep").rotation().rotate(Vec3::Y).y > real!(0.7));
        },
    );
    let travel = body(&game, "jeep").position() - home;
    assert!(travel.length() > 80 && travel.y > 15, "{travel:?}");
}

#[test]
fn every_wheel_rolls_up_the_ramp_and_the_jeep_flies_off_its_end() {
    let (mut rolled, mut flight) = ([false; 4], 0);
    drive(
        |input| input,
        |game| {
            let ramp = body(game, "ramp");
            let Shape::Box { size } = ramp.shape() else {
                panic!("the ramp is not a box");
            };
            for (wheel, rolled) in wheels(game).zip(&mut rolled) {
                let local = ramp
                    .rotation()
                    .inverse()
                    .rotate(wheel.position() - ramp.position());
                let on_upper_half =
                    (Real::ZERO..size.x / 2).contains(&local.x) && local.z.abs() < size.z / 2;
                *rolled |= on_upper_half && local.y.dist(size.y / 2 + radius(&wheel)) < real!(0.02);
            }
            flight += u32::from(wheels(game).all(|wheel| clearance(game, &wheel) > 1));
        },
    );
    assert_eq!(rolled, [true; 4]);
    assert!(flight >= 20, "{flight} steps more than 1 m up");
}

#[test]
fn both_balls_wait_for_the_jeep_and_are_sent_flying() {
    let homes = BALLS.map(|name| body(&start(&MINNESOTA), name).position());
    let (mut has_come, mut fastest, mut farthest) = (false, [Real::ZERO; 2], [Real::ZERO; 2]);
    drive(
        |input| input,
        |game| {
            for (index, ball) in BALLS.map(|name| body(game, name)).iter().enumerate() {
                has_come |= (ball.position() - body(game, "jeep").position()).length() < 4;
                fastest[index] = fastest[index].max(ball.velocity().length());
                farthest[index] = farthest[index].max((ball.position() - homes[index]).length());
                assert!(has_come || farthest[index] < real!(0.1));
            }
        },
    );
    assert!(fastest.iter().all(|&speed| speed > 8), "{fastest:?}");
    assert!(
        farthest.iter().all(|&distance| distance > 15),
        "{farthest:?}"
    );
}

#[test]
fn with_no_input_the_jeep_stays_put_and_does_not_win() {
    let mut game = start(&MINNESOTA);
    let home = body(&game, "jeep").position();
    for _ in 0..MINUTE {
        assert!(game.step(Input::NONE).flags.is_empty());
    }
    assert_eq!(game.outcome(), Outcome::Playing);
    assert!((body(&game, "jeep").position() - home).length() < real!(0.5));
}

#[test]
fn it_can_be_won_with_on_off_keys_a_fifth_of_a_second_late() {
    let key = |value: i8| {
        if value.unsigned_abs() > 32 {
            value.signum() * 127
        } else {
            0
        }
    };
    let mut reflex = VecDeque::from([Input::NONE; 12]);
    let hands = |wish: Input| {
        reflex.push_back(Input::new(key(wish.throttle), 0, key(wish.steer)));
        reflex.pop_front().unwrap()
    };
    drive(hands, |_| {});
}

/// A player's recording is made with a host's pools, and must replay in a chip's.
#[test]
fn reckless_driving_fits_a_chips_pools() {
    for seed in 0..20 {
        let (mut game, mut rng) = (start(&MINNESOTA), Rng::new(seed));
        let mut input = Input::new(127, 0, 0);
        while game.steps() < MINUTE / 2 && game.outcome() == Outcome::Playing {
            if game.steps() >= 100 && game.steps() % 25 == 0 {
                let [steer, pedal, ..] = rng.next_u64().to_le_bytes();
                input = Input::new(if pedal < 30 { -127 } else { 127 }, 0, steer as i8);
            }
            let flags = game.step(input).flags;
            assert!(
                flags.is_empty(),
                "seed {seed}, step {}: {flags:?}",
                game.steps()
            );
        }
    }
}

#[test]
fn a_jeep_that_has_turned_over_is_righted_by_a_second_of_throttle() {
    let roof = |game: &TestGame| body(game, "jeep").rotation().rotate(Vec3::Y).y;
    let crash = |seed| {
        let (mut game, mut rng, mut steer) = (start(&MINNESOTA), Rng::new(seed), 0);
        while game.steps() < MINUTE && !game.is_stranded() {
            if game.steps() % 25 == 0 {
                steer = rng.next_u64() as i8;
            }
            game.step(Input::new(127, 0, steer));
        }
        (0..240).for_each(|_| _ = game.step(Input::NONE));
        game.is_stranded().then_some(game)
    };
    let mut game = (0..20)
        .find_map(crash)
        .expect("one wild drive ends on the roof");
    (0..59).for_each(|_| _ = game.step(Input::new(127, 0, 0)));
    assert!(roof(&game) < real!(0.34));
    game.step(Input::new(127, 0, 0));
    (0..120).for_each(|_| _ = game.step(Input::new(0, 255, 0)));
    assert!(roof(&game) > real!(0.7) && !game.is_stranded());
}
