//! Inputs, scripts, lifetimes, winning and losing.

mod support;

use support::{FULL_THROTTLE, TestGame, jeep_on_a_plane, level_with_everything, start};
use truestep::{Controls, Real, Vec3, real, vec3};
use truestep_game::{Cue, Game, Goal, Input, LevelDef, Outcome};

fn play(level: &LevelDef<'_>, input: Input, steps: u32) -> TestGame {
    let mut game = start(&level.write(Vec::new()));
    for _ in 0..steps {
        game.step(input);
    }
    game
}

fn position(game: &TestGame) -> Vec3 {
    game.world()
        .vehicle(game.player_vehicle().unwrap())
        .unwrap()
        .chassis()
        .position()
}

fn flag_at(position: Vec3) -> LevelDef<'static> {
    let mut level = jeep_on_a_plane();
    level.rules.goal = Some(Goal::new(position, real!(3)));
    level
}

#[test]
fn inputs_are_exact_at_rest_and_at_full_scale() {
    let controls = |throttle: i8, brake: i8, steer: i8| {
        Controls::new(throttle.into(), brake.into(), steer.into())
    };
    assert_eq!(Input::NONE.controls(), controls(0, 0, 0));
    assert_eq!(Input::new(127, 255, -127).controls(), controls(1, 1, -1));
    assert_eq!(Input::new(-128, 0, -128).controls(), controls(-1, 0, -1));
    assert_eq!(
        Input::from_controls(controls(9, -9, -9)),
        Input::new(127, 0, -127)
    );
}

#[test]
fn an_input_survives_the_trip_through_controls() {
    for value in -127..=127_i8 {
        let input = Input::new(value, value as u8, -value);
        assert_eq!(Input::from_controls(input.controls()), input);
        assert_eq!(input.controls().steer, -input.controls().throttle);
    }
}

#[test]
fn a_cue_drives_from_its_step_to_the_next_cue_unless_the_player_does() {
    let cue = |step, throttle| Cue::new(step, Controls::new(throttle, Real::ZERO, Real::ZERO));
    let script = [cue(2, real!(0.5)), cue(4, real!(-0.25))];
    let mut level = jeep_on_a_plane();
    level.script = &script;
    let mut game = start(&level.write(Vec::new()));
    let mut inputs = [Input::NONE; 7];
    inputs[5] = FULL_THROTTLE;
    let throttles = inputs.map(|input| {
        game.step(input);
        let controls = game
            .world()
            .vehicle(game.player_vehicle().unwrap())
            .unwrap()
            .controls();
        controls.throttle.to_num::<f64>()
    });
    assert_eq!(throttles, [0.0, 0.0, 0.5, 0.5, -0.25, 1.0, -0.25]);
}

#[test]
fn a_body_is_gone_when_its_lifetime_ends() {
    let mut game = start(&level_with_everything("ball", [0; 3]));
    while game.world().bodies().any(|body| body.id().index() == 1) && game.steps() < 100 {
        game.step(Input::NONE);
    }
    assert_eq!((game.steps(), game.world().bodies().count()), (25, 8));
}

#[test]
fn the_game_is_won_on_the_step_that_comes_within_the_radius_and_stays_won() {
    let flag = vec3!(10, 0, 0);
    let mut game = play(&flag_at(flag), FULL_THROTTLE, 0);
    while (position(&game) - flag).length() > 3 {
        assert_eq!(game.outcome(), Outcome::Playing);
        assert!(game.steps() < 600);
        game.step(FULL_THROTTLE);
    }
    let arrival = game.steps();
    while position(&game).x < 20 && game.steps() < 900 {
        game.step(FULL_THROTTLE);
    }
    assert!(position(&game).x >= 20);
    assert_eq!(
        (game.outcome(), game.finished_at()),
        (Outcome::Won, Some(arrival))
    );
}

#[test]
fn passing_beside_or_under_the_flag_does_not_win() {
    for flag in [vec3!(10, 0, 3.5), vec3!(10, 4, 0), vec3!(10, 3.1, 2.5)] {
        let game = play(&flag_at(flag), FULL_THROTTLE, 300);
        assert!(position(&game).x > 15);
        assert_eq!(game.outcome(), Outcome::Playing);
    }
}

#[test]
fn running_out_of_time_loses_for_good() {
    let mut level = flag_at(vec3!(10, 0, 0));
    level.rules.time_limit = Some(30);
    let game = play(&level, FULL_THROTTLE, 300);
    assert!(position(&game).x > 15);
    assert_eq!(
        (game.outcome(), game.finished_at()),
        (Outcome::Lost, Some(30))
    );
}

#[test]
fn falling_off_the_world_loses_wherever_the_world_is() {
    let mut level = jeep_on_a_plane();
    level.bodies = &[];
    level.rules.fall_below = Some(real!(-19));
    let baked = level.write(Vec::new());
    let capacity = start(&baked).level().capacity();
    for offset in [[0; 3], [1000, -500, 7]] {
        let mut game = Game::moved_by(&baked, capacity, vec![0; capacity.words()], offset).unwrap();
        for _ in 0..150 {
            game.step(Input::NONE);
        }
        // From 0.6 m up, the fall of 19.6 m takes 2 s.
        assert_eq!(game.outcome(), Outcome::Lost);
        assert!(game.finished_at().unwrap().abs_diff(120) <= 2);
    }
}

#[test]
fn the_hash_covers_the_state_of_the_rules() {
    let mut level = jeep_on_a_plane();
    let games = [None, Some(1), Some(2)].map(|limit| {
        level.rules.time_limit = limit;
        play(&level, Input::NONE, 3)
    });
    for (a, b) in [(0, 1), (1, 2)] {
        assert_eq!(games[a].world().hash(), games[b].world().hash());
        assert_ne!(games[a].hash(), games[b].hash());
    }
}
