//! How the jeep answers the keyboard.

use std::collections::VecDeque;
use std::fs;
use std::time::Duration;

use truestep::{Body, Vec3, Vehicle};
use truestep_game::Outcome;
use truestep_host::{Options, Session};
use truestep_play::{Event, Key};

type Play<'a> = truestep_play::Play<&'a mut Session>;

const STEP: Duration = Duration::from_micros(16_667);

/// Holds exactly these driving keys for one step.
fn step(play: &mut Play, held: &[Key]) {
    for key in [Key::Up, Key::Down, Key::Left, Key::Right, Key::Space] {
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

#[test]
fn a_driver_with_slow_reactions_and_on_off_keys_wins_minnesota() {
    /// 200 ms.
    const REACTION_STEPS: usize = 12;

    let mut session = Session::open("minnesota".as_ref(), &Options::default()).unwrap();
    let mut route: VecDeque<_> = session.game().level().route().collect();
    let mut play = Play::new(&mut session);
    let mut decisions = VecDeque::from(vec![vec![]; REACTION_STEPS]);
    while play.stage().game().outcome() == Outcome::Playing && play.stage().game().steps() < 60 * 40
    {
        let (jeep, waypoint) = (jeep(&play), route[0]);
        let mut way = waypoint.position - jeep.chassis().position();
        way.y = Default::default();
        if way.length() < 8 && route.len() > 1 {
            route.pop_front();
        }
        let [ahead, right] = [Vec3::X, Vec3::Z].map(|axis| along(&jeep.chassis(), axis, way));
        let bearing = right.atan2(ahead);
        let wishes = [
            (Key::Up, jeep.speed() < waypoint.speed),
            (Key::Left, bearing < -0.12),
            (Key::Right, bearing > 0.12),
        ];
        decisions.push_back(
            wishes
                .iter()
                .filter(|wish| wish.1)
                .map(|wish| wish.0)
                .collect(),
        );
        step(&mut play, &decisions.pop_front().unwrap());
    }
    assert_eq!(session.game().outcome(), Outcome::Won);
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
