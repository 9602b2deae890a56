//! The mechanisms of the game's twelve levels.

mod support;

use support::{TestGame, body, find, hold, is_soak, start, variable};
use truestep::{Deformable, Real, Vec3, real, vec3};
use truestep_game::{Action, BodyChange, Input, Outcome, Replay};
use truestep_levels::{
    AVALANCHE, BALANCE, CANYON, CROSSING, FUNNEL, PLAYGROUND, POOL, SPAN, all, goldens,
};

const SPACE: Input = Input::new(0, 255, 0);

/// Plays a golden replay, and shows `watch` each step.
fn watch(name: &str, mut watch: impl FnMut(&TestGame)) -> TestGame {
    let golden = goldens().find(|golden| golden.name == name).unwrap();
    let mut game = start(golden.level);
    for step in Replay::parse(golden.bytes).unwrap().iter() {
        game.step(step.inputs);
        watch(&game);
    }
    game
}

fn place(game: &mut TestGame, name: &str, position: Vec3) {
    let slot = body(game, name).id().index();
    game.act(Action::Body(slot, BodyChange::Place(Some(position), None)))
        .unwrap();
}

fn press(game: &mut TestGame, button: u8) {
    hold(game, Input::NONE.with_buttons(1 << (button - 1)), 1);
    hold(game, Input::NONE, 1);
}

fn from_source<'a>(game: &'a TestGame, start: &'a str) -> impl Iterator<Item = truestep::Body<'a>> {
    let name = |body: &truestep::Body<'_>| game.level().body_name(game.source_of(body.id())?);
    game.world()
        .bodies()
        .filter(move |body| name(body).is_some_and(|name| name.starts_with(start)))
}

#[test]
fn the_first_ten_can_be_won_but_not_by_doing_nothing() {
    for level in &all()[..10] {
        let mut game = start(level);
        hold(&mut game, Input::NONE, if is_soak() { 7200 } else { 600 });
        assert!(
            level.level().can_be_won() && game.outcome() != Outcome::Won,
            "{level:?}"
        );
    }
}

#[test]
fn the_gate_holds_against_the_jeep_until_the_ball_presses_the_button() {
    let mut game = start(&FUNNEL);
    hold(&mut game, Input::new(-127, 0, 0), 600);
    assert!(body(&game, "jeep").position().x > -9.2);
    assert!((body(&game, "gate").position() - vec3!(-11, 0.9, 0)).length() < 0.01);

    place(&mut game, "ball", vec3!(42, 0, 1));
    while body(&game, "button").position().y > -12.15 {
        assert!(game.steps() < 1200 && body(&game, "gate").position().x > -11.01);
        hold(&mut game, Input::new(-127, 0, 0), 1);
    }
    hold(&mut game, Input::new(-127, 0, 0), 400);
    assert_eq!(game.outcome(), Outcome::Won);
}

#[test]
fn the_avalanche_goes_on_in_constant_memory() {
    let (mut game, minutes) = (start(&AVALANCHE), if is_soak() { 60 } else { 2 });
    let most = game.world().capacity().max_bodies() as usize;
    for _ in 0..minutes {
        let before = variable(&game, "fallen");
        hold(&mut game, SPACE, 3600);
        assert!(
            variable(&game, "fallen") > before + 60.0,
            "step {}",
            game.steps()
        );
        assert_eq!(
            (
                from_source(&game, "boulder").count(),
                game.world().bodies().count()
            ),
            (36, most)
        );
        assert!(
            game.world()
                .bodies()
                .all(|body| (body.id().index() as usize) < most)
        );
    }
}

#[test]
fn the_bridge_of_planks_sways_and_sags_under_the_jeep_and_holds() {
    let (mut game, mut sway) = (start(&CROSSING), Real::ZERO);
    for _ in 0..300 {
        hold(&mut game, Input::NONE, 1);
        sway = sway.max(body(&game, "plank-5").position().z.dist(real!(-14)));
    }
    let empty = body(&game, "plank-5").position().y;
    assert!(sway > 0.1, "{sway}");

    place(
        &mut game,
        "jeep",
        Vec3::new(Real::ZERO, empty + real!(0.8), real!(-14)),
    );
    hold(&mut game, SPACE, 900);
    // A string under a tension T sinks by W L / 4T, which is 0.8 m at its first 78 kN. It tightens as it sinks.
    let sag = empty - body(&game, "plank-5").position().y;
    assert!(sag > 0.35 && sag < 0.8, "{sag}");
    assert!(body(&game, "jeep").position().y > body(&game, "plank-5").position().y);
}

#[test]
fn one_golden_crosses_the_bridge_and_one_the_rocks() {
    for (name, side) in [("crossing", -1), ("crossing-rocks", 1)] {
        let game = watch(name, |game| {
            let at = body(game, "jeep").position();
            assert!(at.x.abs() > 8 || at.z * side > 10, "{name}");
        });
        assert_eq!(game.outcome(), Outcome::Won);
    }
}

#[test]
fn a_mine_throws_the_jeep_in_a_fireball_and_takes_its_wheels_off() {
    let (mut blasts, mut highest) = (0, Real::ZERO);
    let game = watch("crossing-mine", |game| {
        blasts += game.blasts().count();
        highest = highest.max(game.player_body().unwrap().position().y);
    });
    assert!(blasts == 1 && highest > 4, "{blasts}, {highest}");
    assert_eq!(
        (game.outcome(), game.world().vehicles().count()),
        (Outcome::Lost, 0)
    );
    let wheels = game
        .world()
        .bodies()
        .filter(|body| matches!(body.shape(), truestep::Shape::Wheel { .. }));
    let away =
        wheels.filter(|wheel| (wheel.position() - game.wreck().unwrap().position()).length() > 2);
    assert_eq!(away.count(), 4);
}

#[test]
fn the_canyons_rocks_lie_along_the_road_and_the_jeep_passes_under_rock_three_times() {
    let route: Vec<_> = CANYON
        .level()
        .route()
        .map(|waypoint| waypoint.position)
        .collect();
    let game = start(&CANYON);
    assert!(
        from_source(&game, "rock")
            .all(|rock| { route.iter().any(|&at| (rock.position() - at).length() < 12) })
    );

    let mut roofs = Vec::new();
    watch("canyon", |game| {
        let jeep = body(game, "jeep");
        let up = truestep::query::Ray::new(jeep.position() + Vec3::Y, Vec3::Y, real!(30)).unwrap();
        let roof = game.world().cast_ray(&up, truestep::QueryFilter::new());
        roofs.extend(roof.and_then(|(id, _)| CANYON.level().body_name(id.index())));
        roofs.dedup();
    });
    assert_eq!(roofs, ["arch", "canyon", "tunnel"]);
}

#[test]
fn the_jeep_floats_across_the_river_and_water_falls_on_it() {
    let (mut afloat, mut wet) = (0, 0);
    let game = watch("ford", |game| {
        let jeep = game.world().vehicles().next().unwrap();
        let on_ground = |id| {
            game.world()
                .contacts_of(id)
                .unwrap()
                .any(|contact| contact.bodies()[1].id().index() == 0)
        };
        afloat += u32::from(
            jeep.chassis().position().x.abs() < 8
                && !jeep.wheels().any(|wheel| on_ground(wheel.id())),
        );
        let Some((_, Deformable::Fluid(fall))) = game.world().deformables().next() else {
            panic!()
        };
        wet = wet.max(
            fall.positions()
                .filter(|&at| (at - jeep.chassis().position()).length() < 1)
                .count(),
        );
    });
    assert!(afloat > 200 && wet > 5, "{afloat}, {wet}");
    assert!(from_source(&game, "crate").all(|own| own.position().y.abs() < 0.7));
    assert_eq!(
        from_source(&game, "crate").count() + from_source(&game, "flotsam").count(),
        12
    );
}

#[test]
fn the_truss_and_the_slab_sag_under_the_jeep_and_the_edge_of_the_truss_gives_way() {
    let mut sags = [Real::ZERO; 2];
    let game = watch("span", |game| {
        for ((id, _), sag) in game.world().deformables().zip(&mut sags) {
            *sag = game
                .world()
                .structure(id)
                .unwrap()
                .max_displacement()
                .max(*sag);
        }
    });
    assert!(sags[0] > 0.005 && sags[1] > 0.000_005, "{sags:?}");
    assert!((60.0..100.0).contains(&variable(&game, "worst")));

    let mut game = start(&SPAN);
    place(&mut game, "jeep", vec3!(12, 0.62, 1.5));
    place(&mut game, "crate", vec3!(11, 1.33, 1.5));
    hold(&mut game, SPACE, 240);
    assert_eq!(
        (game.outcome(), game.message()),
        (Outcome::Lost, Some("Too much stress. It gave way."))
    );
    assert!(body(&game, "jeep").position().y < -1);
}

#[test]
fn wrecking_breaks_both_walls_and_leaves_nothing_standing() {
    let game = watch("wrecking", |_| {});
    assert!(from_source(&game, "wall-0").count() > 4 && from_source(&game, "wall-1").count() > 4);
    assert!(from_source(&game, "block").all(|block| block.position().y < 3));
}

/// The white is set down, with a solid half a metre straight ahead of it.
fn at_the_table() -> TestGame {
    let mut game = start(&POOL);
    let others: Vec<_> = from_source(&game, "s")
        .filter(|ball| ball.mass() > 0 && ball.position().y > 0)
        .map(|ball| ball.id().index())
        .collect();
    for (slot, row) in others.into_iter().zip(0..) {
        let aside = Vec3::new(real!(0.1) + real!(0.06) * row, real!(0.0286), real!(0.4));
        game.act(Action::Body(slot, BodyChange::Place(Some(aside), None)))
            .unwrap();
    }
    place(&mut game, "eight", vec3!(0.5, 0.0286, -0.4));
    place(&mut game, "solid-0-0", vec3!(-0.2, 0.0286, 0));
    hold(&mut game, SPACE, 1);
    hold(&mut game, Input::NONE, 1);
    game
}

fn shoot_and_wait(game: &mut TestGame) {
    hold(game, SPACE, 1);
    while variable(game, "phase") == 2.0 && game.outcome() == Outcome::Playing {
        hold(game, Input::NONE, 1);
    }
}

#[test]
fn a_high_blow_follows_and_a_low_one_draws() {
    let [plain, follow, draw] = [0, 1, 2].map(|presses| {
        let mut game = at_the_table();
        (0..presses).for_each(|_| press(&mut game, 1));
        hold(&mut game, SPACE, 1);
        hold(&mut game, Input::NONE, 36);
        body(&game, "white").velocity().x.to_num::<f64>()
    });
    // A blow of 2.74 m/s at half the radius gives the rim 3.43 m/s. In the 0.09 s until they meet, the cloth moves that
    // by 2.5 x 0.2 g x 0.09 toward rolling, and the other ball's friction takes 2.5 x 0.06 x 2.5 of it. The white keeps
    // 0.09 m/s, and then rolls at 5/7 of that and 2/7 of its rim's speed, less 0.07 for the cloth's resistance.
    for (speed, rim) in [
        (plain, 0.45 - 0.37),
        (follow, 3.43 - 0.45 - 0.37),
        (draw, -3.43 + 0.45 + 0.37),
    ] {
        let rolling: f64 = (5.0 * 0.09 + 2.0 * rim) / 7.0;
        assert!(
            (speed - rolling + 0.07 * rolling.signum()).abs() < 0.05,
            "{plain}, {follow}, {draw}"
        );
    }
}

#[test]
fn a_ball_that_the_white_already_touches_counts_as_hit() {
    let mut game = at_the_table();
    place(&mut game, "solid-0-0", vec3!(-0.4427, 0.0286, 0));
    hold(&mut game, Input::NONE, 10);
    shoot_and_wait(&mut game);
    assert_eq!(variable(&game, "first"), 1.0);
}

#[test]
fn no_shot_is_taken_while_a_ball_rolls() {
    let mut game = at_the_table();
    for _ in 0..10 {
        hold(&mut game, SPACE, 1);
        hold(&mut game, Input::NONE, 5);
    }
    assert_eq!(variable(&game, "shots"), 1.0);
}

#[test]
fn a_miss_passes_the_turn_and_each_foul_gives_ball_in_hand() {
    let after = |white: Vec3, solid: Vec3, eight: Vec3| {
        let mut game = at_the_table();
        [("white", white), ("solid-0-0", solid), ("eight", eight)]
            .into_iter()
            .for_each(|(name, at)| place(&mut game, name, at));
        hold(&mut game, Input::new(-127, 0, 0), 20);
        shoot_and_wait(&mut game);
        let foul = game.message().filter(|_| variable(&game, "phase") == 0.0);
        (
            variable(&game, "turn"),
            foul.map(str::to_owned).unwrap_or_default(),
        )
    };
    let (white, ahead, [near, far]) = (
        vec3!(-0.5, 0.0286, 0),
        vec3!(0.5, 0.0286, 0),
        [vec3!(-0.9, 0.0286, 0.3), vec3!(-0.9, 0.0286, -0.3)],
    );
    assert_eq!(after(white, ahead, far), (1.0, String::new()));
    assert_eq!(
        after(white, near, far),
        (1.0, "Foul: no ball was hit. Ball in hand.".into())
    );
    assert_eq!(
        after(white, near, ahead),
        (
            1.0,
            "Foul: the wrong ball was hit first. Ball in hand.".into()
        )
    );
    assert_eq!(
        after(vec3!(0.5, 0.0286, -0.467), near, far),
        (1.0, "Foul: the white went down. Ball in hand.".into())
    );
}

#[test]
fn the_black_potted_too_soon_loses_the_game() {
    for (is_alone, outcome, words) in [
        (false, Outcome::Won, "Player 2 wins"),
        (true, Outcome::Lost, "too soon"),
    ] {
        let mut game = at_the_table();
        if is_alone {
            press(&mut game, 3);
        }
        place(&mut game, "white", vec3!(0.5, 0.0286, -0.467));
        place(&mut game, "eight", vec3!(0.8, 0.0286, -0.467));
        shoot_and_wait(&mut game);
        assert!(
            game.outcome() == outcome && game.message().unwrap().contains(words),
            "{:?}",
            game.message()
        );
    }
}

#[test]
fn the_golden_of_pool_clears_a_suit_and_then_the_black() {
    let game = watch("pool", |_| {});
    assert!(
        variable(&game, "solids") * variable(&game, "stripes") == 0.0
            && find(&game, "eight").is_none()
    );
    assert_eq!(
        (game.outcome(), variable(&game, "lost")),
        (Outcome::Won, 0.0)
    );
}

fn stands(game: &TestGame) -> bool {
    body(game, "head").position().y > 1.4 && body(game, "chest").rotation().rotate(Vec3::Y).y > 0.97
}

#[test]
fn the_creature_stands_for_a_minute_on_a_platform_that_rocks_by_five_degrees() {
    let (mut game, mut steepest) = (start(&BALANCE), 0.0_f64);
    for step in 0..3600 {
        let tilt = |seconds: f64| {
            (127.0 * 5.0 / 11.0 * (std::f64::consts::TAU * f64::from(step) / 60.0 / seconds).sin())
                .round() as i8
        };
        hold(&mut game, Input::new(tilt(3.0), 0, tilt(4.1)), 1);
        steepest = steepest.max(
            body(&game, "platform")
                .rotation()
                .rotate(Vec3::X)
                .y
                .to_num::<f64>()
                .asin()
                .to_degrees(),
        );
        assert!(stands(&game), "step {step}");
    }
    assert!((steepest - 5.0).abs() < 0.1, "{steepest}");
}

#[test]
fn the_creature_recovers_from_a_ball_and_falls_with_its_motors_off() {
    let (mut game, mut farthest) = (start(&BALANCE), Real::ZERO);
    hold(&mut game, Input::NONE, 60);
    for _ in 0..240 {
        hold(&mut game, SPACE, 1);
        farthest = farthest.max(body(&game, "head").position().x);
    }
    assert!(farthest > 0.02 && stands(&game), "{farthest}");
    assert!(
        body(&game, "head").position().x.abs() < 0.01
            && body(&game, "head").velocity().length() < 0.01
    );
    press(&mut game, 2);
    hold(&mut game, Input::NONE, 240);
    assert!(body(&game, "head").position().y < 0.4);
}

#[test]
fn with_nothing_to_stand_on_the_creature_falls_freely_whatever_its_motors_do() {
    let mut game = start(&BALANCE);
    hold(&mut game, Input::new(127, 0, 127), 30);
    let platform = body(&game, "platform").id().index();
    game.act(Action::Body(platform, BodyChange::Remove))
        .unwrap();
    let velocity = |game: &TestGame| {
        let parts = || {
            game.world()
                .bodies()
                .filter(|body| body.kind() == truestep::BodyKind::Dynamic)
        };
        let momentum = parts().fold(Vec3::ZERO, |sum, body| sum + body.velocity() * body.mass());
        momentum * (Real::ONE / parts().map(|body| body.mass()).sum::<Real>())
    };
    let before = velocity(&game);
    hold(&mut game, Input::new(-127, 0, -127), 6);
    assert!((velocity(&game) - before - vec3!(0, -0.981, 0)).length() < 0.002);
}

#[test]
fn in_the_playground_a_thing_is_picked_up_carried_and_thrown_and_gravity_switches() {
    let mut game = start(&PLAYGROUND);
    hold(&mut game, Input::new(127, 0, 0), 39);
    press(&mut game, 1);
    hold(&mut game, Input::new(0, 0, 127), 42);
    hold(&mut game, Input::NONE, 60);
    let [you, ball] = ["you", "toy-ball"].map(|name| body(&game, name).position());
    assert!(
        (ball - you - vec3!(0, 0.5, 1.5)).length() < 0.15,
        "{you:?} {ball:?}"
    );
    press(&mut game, 2);
    assert!(body(&game, "toy-ball").velocity().z > 10);
    press(&mut game, 3);
    assert_eq!(game.world().gravity().y, real!(-0.3));
}
