//! How the jeep answers the keyboard.

use std::collections::VecDeque;
use std::fs;
use std::time::Duration;

use truestep::{Body, Rng, Vec3, Vehicle};
use truestep_game::{Outcome, Waypoint};
use truestep_host::{Options, Session};
use truestep_levels::{Driver, Golden, goldens};
use truestep_play::{Event, Key};

type Play<'a> = truestep_play::Play<&'a mut Session>;

const STEP: Duration = Duration::from_micros(16_667);

/// Holds exactly these driving keys for one step.
fn step(play: &mut Play, held: &[Key]) {
    for key in [
        Key::Up,
        Key::Down,
        Key::Left,
        Key::Right,
        Key::Space,
        Key::E,
        Key::F,
    ] {
        let event = if held.contains(&key) {
            Event::Pressed
        } else {
            Event::Released
        };
        play.handle(event(key));
    }
    play.advance(STEP).unwrap();
}

fn jeep<'a>(play: &'a Play) -> Vehicle<'a> {
    play.stage().game().world().vehicles().next().unwrap()
}

fn along(body: &Body, axis: Vec3, vector: Vec3) -> f32 {
    body.rotation().rotate(axis).dot(vector).to_num()
}

fn on_a_plain_at(speed: u32) -> Session {
    on_a_plain(&format!("velocity = [{speed}, 0, 0]"))
}

fn on_a_plain(vehicle: &str) -> Session {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("plain.toml");
    let ground = "[[body]]\nkind = 'static'\nshape = { type = 'plane' }\nfriction = 0.8";
    fs::write(&path, format!("{ground}\n[[vehicle]]\n{vehicle}")).unwrap();
    Session::open(&path, &Options::default()).unwrap()
}

/// The keys that a person would want to hold for a waypoint. They allow for what the jeep will have done by then.
fn wishes(jeep: &Vehicle, aim: Waypoint, [error, haste]: [f32; 2]) -> Vec<Key> {
    let buttons = [Key::E, Key::F]
        .into_iter()
        .zip([1, 2])
        .filter(|(_, bit)| aim.input.buttons & bit != 0);
    let (chassis, mut way) = (jeep.chassis(), aim.position - jeep.chassis().position());
    way.y = Default::default();
    let [ahead, right] = [Vec3::X, Vec3::Z].map(|axis| along(&chassis, axis, way));
    let (gear, is_moving) = (aim.speed.signum().to_num::<f32>(), aim.steps == 0);
    let bearing =
        right.atan2(gear * ahead) + error + 0.35 * gear * chassis.spin().y.to_num::<f32>();
    let too_slow = gear * (haste * aim.speed.to_num::<f32>() - jeep.speed().to_num::<f32>());
    let wishes = [
        (
            if gear > 0.0 { Key::Up } else { Key::Down },
            is_moving && too_slow > 0.5,
        ),
        (Key::Left, is_moving && bearing < -0.07),
        (Key::Right, is_moving && bearing > 0.07),
        (Key::Space, aim.input.brake > 0),
    ];
    let wishes = wishes.into_iter().filter(|wish| wish.1).map(|wish| wish.0);
    wishes.chain(buttons.map(|button| button.0)).collect()
}

/// Plays with 200 ms between seeing and pressing. The seed gives the time of the start, and errors of aim and of
/// speed that change each second.
fn a_person_wins(golden: Golden, seed: u64) -> bool {
    const REACTION_STEPS: usize = 12;

    let mut session = Session::open(golden.level.name.as_ref(), &Options::default()).unwrap();
    let (mut play, mut driver, mut rng) = (
        Play::new(&mut session),
        Driver::on_route(golden.route),
        Rng::new(seed),
    );
    (0..rng.below(120)).for_each(|_| step(&mut play, &[]));
    let (mut decisions, mut errors) = (VecDeque::from(vec![vec![]; REACTION_STEPS]), [0.0; 2]);
    for count in 0..90 * 60 {
        let game = play.stage().game();
        if game.outcome() != Outcome::Playing {
            break;
        }
        if count % 60 == 0 {
            errors = [
                rng.below(81) as f32 / 1000.0 - 0.04,
                0.85 + rng.below(31) as f32 / 100.0,
            ];
        }
        decisions.push_back(
            driver
                .aim(game)
                .map_or(Vec::new(), |aim| wishes(&jeep(&play), aim, errors)),
        );
        step(&mut play, &decisions.pop_front().unwrap());
    }
    session.game().outcome() == Outcome::Won
}

#[test]
fn a_driver_with_slow_reactions_and_on_off_keys_wins_each_driving_level_on_most_seeds() {
    let seeds = if std::env::var_os("TRUESTEP_SOAK_LEVELS").is_some() {
        20
    } else {
        3
    };
    let driven = truestep_levels::all()[..9]
        .iter()
        .map(|level| Golden::of(level));
    let scores = driven.chain(goldens().filter(|golden| golden.name == "crossing-rocks"));
    let scores: Vec<_> = scores
        .map(|golden| {
            (
                golden,
                (0..seeds)
                    .filter(|&seed| a_person_wins(golden, seed))
                    .count(),
            )
        })
        .collect();
    println!("of {seeds}: {scores:?}");
    assert!(
        scores.iter().all(|&(_, wins)| 2 * wins as u64 > seeds),
        "{scores:?}"
    );
}

#[test]
fn each_level_of_the_game_shows_its_goal_and_its_keys_and_restarts_at_once() {
    for level in &truestep_levels::all()[..12] {
        let mut session = Session::open(level.name.as_ref(), &Options::default()).unwrap();
        let (start, labels) = (session.hash(), level.level().control_labels());
        let mut play = Play::new(&mut session);
        step(&mut play, &[Key::Up, Key::E]);
        play.present([320, 180], |picture| {
            assert_eq!(picture.hud.message, Some(level.level().description()));
            let says = |key: &str, action: &str| {
                picture
                    .hud
                    .keys
                    .iter()
                    .any(|own| own.0.contains(key) && own.1.contains(action))
            };
            assert!(
                says("Up", labels.throttle)
                    && says("Left", labels.steer)
                    && says("Space", labels.brake),
                "{level:?}"
            );
            assert_eq!(
                picture.hud.keys.contains(&("E", labels.button(0))),
                !labels.button(0).is_empty()
            );
        });
        play.handle(Event::Pressed(Key::R));
        assert_eq!(play.stage().game().hash(), start, "{level:?}");
    }
}

#[test]
fn a_steering_key_held_at_speed_turns_the_jeep_without_spinning_it() {
    for speed in [10, 20, 28] {
        let mut session = on_a_plain_at(speed);
        let mut play = Play::new(&mut session);
        for _ in 0..180 {
            step(&mut play, &[Key::Up, Key::Right]);
            let chassis = jeep(&play).chassis();
            let [ahead, aside] =
                [Vec3::X, Vec3::Z].map(|axis| along(&chassis, axis, chassis.velocity()));
            assert!(
                aside.abs() < 0.3 * ahead,
                "from {speed} m/s: {aside} sideways"
            );
        }
        assert!(jeep(&play).chassis().position().z > 10, "from {speed} m/s");
    }
}

#[test]
fn down_brakes_with_the_wheels_turning_and_space_locks_them() {
    let after_braking = |key: Key| {
        let mut session = on_a_plain_at(20);
        let mut play = Play::new(&mut session);
        (0..60).for_each(|_| step(&mut play, &[key]));
        let spins = jeep(&play)
            .wheels()
            .map(|wheel| wheel.spin().length().to_num::<f32>());
        (
            jeep(&play).speed().to_num::<f32>(),
            spins.collect::<Vec<_>>(),
        )
    };
    // The tyres' radius is 0.4 m.
    let (speed, spins) = after_braking(Key::Down);
    assert!(speed < 15.0, "{speed}");
    assert!(
        spins.iter().all(|spin| spin * 0.4 > 0.8 * speed),
        "{speed}: {spins:?}"
    );
    let (_, spins) = after_braking(Key::Space);
    assert!(spins.iter().all(|spin| *spin < 0.5), "{spins:?}");
}

#[test]
fn holding_down_stops_the_jeep_and_then_backs_it_up() {
    let mut session = on_a_plain_at(10);
    let mut play = Play::new(&mut session);
    (0..240).for_each(|_| step(&mut play, &[Key::Down]));
    assert!(jeep(&play).speed() < -2);
}

#[test]
fn a_jeep_on_its_roof_is_told_how_to_get_up_and_the_up_key_does_it() {
    let mut session = on_a_plain(
        "position = [0, 1.5, 0]\nrotation = { axis = [1, 0, 0], degrees = 180 }\n[goal]\nposition = [500, 0, 0]",
    );
    let mut play = Play::new(&mut session);
    // On a small frame the third line of text is the hint's.
    let shows_hint =
        |play: &mut Play| play.draw([320, 180]).pixels()[320 * 21..320 * 29].contains(&0xff_ffff);
    (0..240).for_each(|_| step(&mut play, &[]));
    assert!(shows_hint(&mut play));
    (0..180).for_each(|_| step(&mut play, &[Key::Up]));
    assert!(along(&jeep(&play).chassis(), Vec3::Y, Vec3::Y) > 0.9);
    assert!(!shows_hint(&mut play));
}
