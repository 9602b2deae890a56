//! Triggers, spawners and checkpoints, from their source to what they do in play.

use proptest::prelude::*;
use truestep::{Real, Vec3};
use truestep_game::{Item, Outcome};

use crate::*;

/// A weightless ball that crosses a zone from x = 2 to 4 at 1 m/s, and meets another when it is at 6.
const COURSE: &str = "world = { gravity = [0, 0, 0] }
    variables = { n = 0, seen = 0 }
    template.ball = { shape = { type = 'sphere', radius = 0.5 }, mass = 2 }
    [[body]]\ntemplate = 'ball'\nname = 'ball-a'\nvelocity = [1, 0, 0]
    [[body]]\ntemplate = 'ball'\nname = 'ball-b'\nposition = [7, 0, 0]
    [[body]]\nname = 'zone'\nkind = 'static'\nsensor = true\nshape = { type = 'box', size = [2, 2, 2] }\nposition = [3, 0, 0]
    [[spawner]]\ntemplate = 'ball'\nname = 'extra'\nmost = 3\nposition = [0, 9, 0]\n";
const COUNT: &str = "do = [{ type = 'let', n = 'n + 1', seen = 'time' }]";
const ROAD: &str = "[[body]]\nshape = { type = 'box', size = [200, 1, 20] }\nkind = 'static'\nposition = [0, -0.5, 0]\nfriction = 0.8
    [[vehicle]]\nname = 'jeep'\n";

fn with(trigger: &str) -> String {
    format!("{COURSE}[[trigger]]\n{trigger}")
}

fn number(game: &TestGame, name: &str) -> f64 {
    game.variable(name).unwrap().to_num()
}

fn hold(game: &mut TestGame, input: Input, steps: u32) {
    (0..steps).for_each(|_| assert!(game.step(input).flags.is_empty()));
}

#[test]
fn each_cause_goes_off_as_often_and_as_late_as_it_should() {
    let cases = [
        ("at = 2", 1, 2.0),
        ("at = 0", 1, 1.0 / 60.0),
        ("every = 3", 2, 6.0),
        ("at = 1\nevery = 3", 3, 7.0),
        ("when = 'time % 2 >= 1'", 4, 7.0),
        ("when = 'time % 2 >= 1'\nonce = true", 1, 1.0),
        ("when = 'time % 2 >= 1'\nif = 'time > 4'", 2, 7.0),
        (
            "when = 'time % 2 >= 1'\nif = 'time > 3.5'\nonce = true",
            1,
            5.0,
        ),
        ("while = 'time >= 7'", 61, 8.0),
        ("enters = ['ball-*', 'zone']", 1, 1.5),
        ("leaves = ['ball-a | ball-b', 'zone']", 1, 4.5),
        ("enters = ['ball-b', 'zone']", 0, 0.0),
        ("touches = ['ball-b', 'ball-a']", 1, 6.0),
        ("enters = ['ball-a', 'zone']\nafter = 2", 1, 3.5),
        ("when = \"inside('ball-*', 'zone') == 1\"", 1, 2.0),
    ];
    for (cause, times, last) in cases {
        let game = play(&with(&format!("{cause}\n{COUNT}")), 480);
        assert_eq!(number(&game, "n"), f64::from(times), "{cause}");
        assert!(
            (number(&game, "seen") - last).abs() < 0.035,
            "{cause}: {}",
            number(&game, "seen")
        );
    }
}

#[test]
fn a_formula_reads_the_world_in_the_levels_own_frame() {
    let turned =
        "[[body]]\nname = 'c'\nshape = { type = 'point' }\nposition = [1, 2, 3]\nkind = 'static'
        rotation = [{ axis = [1, 0, 0], degrees = 20 }, { axis = [0, 1, 0], degrees = 30 }]\n";
    let cases = [
        ("x('c') + 10 * y('c') + 100 * z('c')", 321.0),
        ("vx('ball-a') + speed('ball-a') + mass('ball-a')", 4.0),
        ("heading('c')", 30.0),
        ("roll('c') + pitch('c')", 20.0),
        ("upright('c')", 0.9397),
        ("distance('ball-a', 'ball-b')", 6.0),
        ("count('ball-*') + fastest('ball-*') / 2", 2.5),
        ("nearest('ball-*', 5, 0, 0) == 'ball-b'", 1.0),
        ("is('ball-*', 'c') + exists('c') * 2 + exists(0)", 2.0),
    ];
    for (formula, expected) in cases {
        let baked = bake(with(&format!(
            "at = 1\ndo = [{{ type = 'let', n = \"{formula}\" }}]\n{turned}"
        )))
        .unwrap();
        let capacity = Level::parse(&baked).unwrap().capacity();
        let mut game =
            TestGame::moved_by(baked, capacity, vec![0; capacity.words()], [5000, 7, -90]).unwrap();
        hold(&mut game, Input::NONE, 60);
        assert!(
            (number(&game, "n") - expected).abs() < 0.001,
            "{formula}: {}",
            number(&game, "n")
        );
    }
}

#[test]
fn it_and_other_are_the_two_named_in_that_order_also_after_a_delay() {
    for delay in ["", "after = 0.5"] {
        let source = with(&format!(
            "touches = ['ball-b', 'ball-a']\n{delay}\ndo = [{{ type = 'let', n = 'x(it) - x(other)' }}, {{ type = 'remove', body = '{{it}}' }}]"
        ));
        let game = play(&source, 480);
        assert!((number(&game, "n") - 1.0).abs() < 0.02);
        assert!(game.body(0).is_some() && game.body(1).is_none());
    }
}

#[test]
fn an_action_takes_its_numbers_from_formulas() {
    let mut game = start(bake(with(
        "when = 'button2'\ndo = [
            { type = 'push', body = 'ball-a', impulse = [0, '{6 * throttle}', 0] },
            { type = 'set', body = 'ball-b', position = [0, 0, '{5 + brake}'], rotation = { axis = [0, 1, 0], degrees = '{-90 * steer}' }, gravity_scale = 2 },
            { type = 'gravity', gravity = ['{button2}', 0, '{button1}'] },
            { type = 'blast', position = [0, '{50 * brake}', 0], impulse = 1, radius = 2 },
        ]",
    )));
    hold(&mut game, Input::new(127, 255, -127).with_buttons(2), 1);
    let [a, b] = [0, 1].map(|slot| game.body(slot).unwrap());
    assert!((a.velocity() - vec3!(1, 3, 0)).length() < 0.001);
    assert_eq!(
        (b.position(), b.gravity_scale()),
        (vec3!(0, 0, 6), real!(2))
    );
    assert!((b.rotation().rotate(Vec3::X) + Vec3::Z).length() < 0.001);
    assert_eq!(game.world().gravity(), Vec3::X);
    assert_eq!(
        game.blasts().map(|blast| blast.centre).collect::<Vec<_>>(),
        [vec3!(0, 50, 0)]
    );
}

#[test]
fn a_trigger_drives_a_joint_to_an_angle_that_it_works_out() {
    let source = with(
        "while = true\ndo = [{ type = 'set_joint', joint = 'pin', motor = { target_degrees = '{min(20 * time, 40)}', hertz = 5 } }, { type = 'let', n = \"travel('pin')\" }]
        [[joint]]\nname = 'pin'\ntype = 'hinge'\nbodies = ['ball-b']\nanchor = [7, 0, 0]\naxis = [0, 1, 0]",
    );
    assert!((number(&play(&source, 200), "n") - 40.0).abs() < 0.1);
}

#[test]
fn what_the_engine_refuses_in_play_is_reported_and_left_out() {
    let game = play(
        &with(
            "at = 1\ndo = [{ type = 'set', body = 'ball-b', velocity = ['{9999 * time}', 0, 0] }, { type = 'win' }]",
        ),
        60,
    );
    assert_eq!(game.refusal().unwrap().item, Item::Trigger(0));
    assert_eq!(
        (game.body(1).unwrap().velocity(), game.outcome()),
        (Vec3::ZERO, Outcome::Won)
    );
}

#[test]
fn a_spawner_replaces_its_oldest_and_its_bodies_set_off_triggers() {
    let game = play(
        &with(&format!(
            "every = 1\ndo = [{{ type = 'spawn', spawner = 'extra', position = [3, 3, 1.3], velocity = [0, -2, 0] }}, {{ type = 'set', body = '{{new}}', spin = [0, '{{time}}', 0], mask = [0] }}]
            [[trigger]]\nenters = ['extra', 'zone']\n{COUNT}"
        )),
        450,
    );
    let own = game
        .world()
        .bodies()
        .filter(|body| game.slot_of(body.id()).is_none());
    let mut births: Vec<i32> = own.map(|body| body.spin().y.round().to_num()).collect();
    births.sort_unstable();
    assert_eq!((births, number(&game, "n")), (vec![5, 6, 7], 6.0));
}

#[test]
fn of_those_spawned_in_one_step_the_first_are_the_oldest() {
    let spawn =
        "{ type = 'spawn', repeat = { i = 5 }, spawner = 'extra', position = ['{2 * i}', 9, 0] }";
    let game = play(&with(&format!("at = 0\ndo = [{spawn}]")), 1);
    let mut places: Vec<i32> = game
        .world()
        .bodies()
        .skip(3)
        .map(|body| body.position().x.to_num())
        .collect();
    places.sort_unstable();
    assert_eq!(places, [4, 6, 8]);
}

#[test]
fn triggers_see_the_scripts_input_and_a_chip_has_an_event_for_each_sensor() {
    let game = play(
        &format!(
            "variables = {{ n = 0, seen = 0 }}\ninput = [{{ step = 10, throttle = 1 }}]\n{ROAD}[[trigger]]\nwhile = 'throttle'\n{COUNT}"
        ),
        30,
    );
    assert_eq!(number(&game, "n"), 20.0);

    let zones = "[[body]]\nrepeat = { i = 12 }\nname = 'ring-{i}'\nkind = 'static'\nsensor = true\ntemplate = 'ball'\nposition = [1.5, 0, 0]";
    assert_eq!(
        number(
            &play(
                &with(&format!("enters = ['ball-a', 'ring-*']\n{COUNT}\n{zones}")),
                60
            ),
            "n"
        ),
        12.0
    );
}

#[test]
fn a_group_that_is_only_shown_changes_no_hash() {
    let shown = format!("{TWO}[[readout]]\nlabel = 'All'\nvalue = \"count('*')\"");
    assert_eq!(play(&shown, 5).readouts().next().unwrap().value, 2);
    assert_eq!(play(&shown, 5).hash(), play(TWO, 5).hash());
}

#[test]
fn fire_obeys_both_conditions_and_the_first_ending_counts() {
    let game = play(
        &with("every = 1\ndo = [{ type = 'fire', trigger = 'odd', if = 'time < 6' }, { type = 'lose', if = 'n == 3' }, { type = 'win', if = 'n == 3' }]
            [[trigger]]\nname = 'odd'\nif = 'time % 2 == 1'\ndo = [{ type = 'let', n = 'n + 1' }, { type = 'message', text = 'odd', seconds = 0.5 }]"),
        310,
    );
    assert_eq!(
        (game.outcome(), game.finished_at(), game.message()),
        (Outcome::Lost, Some(300), Some("odd"))
    );
    assert!(game.level().can_be_won());
}

#[test]
fn variables_dice_and_spawns_are_in_the_hash_and_roll_back() {
    let source = with(
        "every = 0.1\ndo = [{ type = 'let', n = 'random(0, 1)' }, { type = 'spawn', spawner = 'extra', if = 'n > 0.5', position = [0, '{9 + time * 20}', 0] }]",
    );
    let mut game = play(&source, 50);
    let mut save = vec![0; game.save_len()];
    game.save(&mut save).unwrap();
    hold(&mut game, Input::NONE, 100);
    let mut other = start(bake(&source));
    other.load(&save).unwrap();
    hold(&mut other, Input::NONE, 100);
    assert_eq!(
        (other.hash(), other.variable("n")),
        (game.hash(), game.variable("n"))
    );

    let pressed = [0, 1].map(|buttons| {
        let mut game = start(bake(with(
            "while = 'button1'\ndo = [{ type = 'let', n = 1 }]",
        )));
        hold(&mut game, Input::NONE.with_buttons(buttons), 1);
        (game.world().hash(), game.hash())
    });
    assert!(pressed[0].0 == pressed[1].0 && pressed[0].1 != pressed[1].1);
    assert_ne!(
        number(
            &play(&format!("rules = {{ seed = 1 }}\n{source}"), 150),
            "n"
        ),
        number(&game, "n")
    );
}

#[test]
fn the_goal_waits_for_each_checkpoint_in_order_and_a_fall_returns_to_the_last() {
    let mut game = start(bake(format!(
        "goal = {{ position = [20, 0, 0] }}\ncheckpoint = [{{ position = [60, 0, 0] }}, {{ position = [40, 0, 0], radius = 3 }}]\n{ROAD}"
    )));
    let x = |game: &TestGame| game.player_body().unwrap().position().x;
    while x(&game) < 100 {
        hold(&mut game, Input::new(127, 0, 0), 1);
    }
    assert_eq!(
        (game.outcome(), game.checkpoints_passed()),
        (Outcome::Playing, 1)
    );
    while x(&game) > 99 {
        hold(&mut game, Input::NONE, 1);
    }
    assert_eq!(
        (x(&game), game.destination().unwrap().radius),
        (real!(60), real!(3))
    );
    hold(&mut game, Input::new(127, 0, 0), 400);
    assert_eq!(game.outcome(), Outcome::Won);
}

#[test]
fn a_wreck_keeps_its_mass_and_momentum_and_no_longer_drives() {
    let source = format!(
        "{ROAD}velocity = [5, 0, 0]\n[[trigger]]\nwhen = 'button1'\ndo = [{{ type = 'wreck' }}]"
    );
    let [whole, mut wrecked] = [0, 1].map(|buttons| {
        let mut game = start(bake(&source));
        hold(&mut game, Input::NONE.with_buttons(buttons), 1);
        game
    });
    let momentum = |game: &TestGame| {
        game.world()
            .bodies()
            .fold(Vec3::ZERO, |sum, body| sum + body.velocity() * body.mass())
    };
    assert!((momentum(&whole) - momentum(&wrecked)).length() < 0.1);
    assert_eq!(
        (
            wrecked.world().vehicles().count(),
            wrecked.world().bodies().count()
        ),
        (0, 6)
    );
    hold(&mut wrecked, Input::new(127, 0, 0), 200);
    assert!(wrecked.player_body().unwrap().velocity().length() < 0.01);
}

#[test]
fn a_readout_and_the_camera_show_their_formulas_and_change_no_hash() {
    let plain = with(&format!("every = 1\n{COUNT}\n"));
    let shown = format!(
        "{plain}[[readout]]\nlabel = 'N'\nvalue = 'n'\nwords = ['none', 'one']
        [[readout]]\nlabel = 'Late'\nvalue = 'time'\nif = 'n > 1'
        [camera]\ntarget = [\"{{x('ball-b')}}\", 0, 0]\ndistance = '3 + n'"
    );
    let game = play(&shown, 60);
    assert_eq!(
        game.readouts()
            .map(|own| (own.label, own.word))
            .collect::<Vec<_>>(),
        [("N", Some("one"))]
    );
    assert_eq!(
        game.shot().map(|shot| (shot.target, shot.distance)),
        Some((vec3!(7, 0, 0), real!(4)))
    );
    assert_eq!(game.hash(), play(&plain, 60).hash());
}

#[test]
fn a_wrong_rule_is_refused_with_its_cause() {
    let act = |action: &str| format!("at = 1\ndo = [{{ type = {action} }}]");
    let cases = [
        (format!("enters = ['bal-a', 'zone']\n{COUNT}"), "no body is called `bal-a`; did you mean `ball-a`?"),
        (format!("touches = ['ball-a', 'rock-*']\n{COUNT}"), "no body is called `rock-*`"),
        (format!("when = \"x('gone') > 1\"\n{COUNT}"), "no body is called `gone`"),
        (format!("when = 'x(zone) > 1'\n{COUNT}"), "goes in single quotes: 'zone'"),
        (format!("enters = ['zone', 'ball-a']\n{COUNT}"), "needs `sensor = true`"),
        (format!("when = true\nat = 1\n{COUNT}"), "has one cause"),
        (COUNT.into(), "needs a cause"),
        (format!("name = 'a'\nonce = true\n{COUNT}"), "it goes with a cause"),
        (format!("touches = ['you', 'ball-a']\n{COUNT}\n[[character]]\nname = 'you'"), "touches nothing"),
        (format!("when = 'x(player) > 0'\n{COUNT}"), "`player` needs a [[vehicle]]"),
        (act("'remove', body = '{it}'"), "give a trigger an `it`"),
        (act("'remove', body = 'it'"), "write \"{it}\""),
        (act("'remove', body = 'ball-*'"), "no group"),
        (act("'remove', body = 'gone'"), "no body has that name"),
        (act("'remove', body = 'extra'"), "it is a [[spawner]]"),
        (act("'set', body = 'ball-a', mass = -1"), "`mass` cannot be -1"),
        (act("'set', body = '{n}', mass = -1"), "`mass` cannot be -1"),
        (act("'set', body = 'ball-a', mass = '{time}'"), "no word `time` is known here"),
        (act("'push', body = 'zone', force = [1, 0, 0]"), "only a dynamic body can be pushed"),
        (act("'push', body = 'ball-a', force = [1, 0, 0], duration = 2"), "takes one step"),
        (act("'let', sen = 1"), "did you mean `seen`?"),
        (act("'spawn', spawner = 'zone'"), "no [[spawner]] has that name"),
        (act("'wreck'"), "needs a [[vehicle]]"),
        (format!("{}\n[[readout]]\nlabel = 'a'\nvalue = 'random(0, 1)'", act("'win'")), "only a trigger knows `random`"),
        (
            "name = 'ping'\nat = 1\ndo = [{ type = 'fire', trigger = 'pong' }]\n[[trigger]]\nname = 'pong'\ndo = [{ type = 'fire', trigger = 'ping' }]".into(),
            "without end: ping, then pong, then ping",
        ),
        (
            "at = 5\ndo = [{ type = 'let', n = 1 }]\n[[trigger]]\nwhen = 'n == 1'\ndo = [{ type = 'let', n = 2 }]
            [[trigger]]\nwhen = 'n == 2'\ndo = [{ type = 'let', n = 3 }]\n[[trigger]]\nwhen = 'n == 3'\ndo = [{ type = 'let', seen = 1 }]
            [[trigger]]\nwhen = 'seen == 1'\ndo = [{ type = 'let', seen = 2 }]\n[[trigger]]\nwhen = 'seen == 3'\ndo = [{ type = 'let', seen = 1 }]
            [[trigger]]\nwhen = 'seen == 2'\ndo = [{ type = 'let', seen = 3 }]".into(),
            "would set each other off without end",
        ),
    ];
    for (trigger, words) in cases {
        let error = bake(with(&trigger)).expect_err(&trigger).to_string();
        assert!(error.contains(words), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::with_cases(150) })]

    #[test]
    fn no_value_of_a_formula_panics_in_a_step(picks in prop::collection::vec(0..9_usize, 8), operator in 14..30_usize) {
        const VALUES: [&str; 9] = ["0", "1", "-1", "0.0000000003", "2147483647 * 2", "-2147483647 * 2", "'ball-a'", "4000000", "499"];
        let [a, b, c, d, e, f, g, h] = std::array::from_fn(|index| format!("\"{{{} + n}}\"", VALUES[picks[index]]));
        let (word, function) = truestep_game::logic::Operator::ALL[operator];
        let arguments: Vec<_> = (0..function.arity()).map(|index| format!("{} + n", VALUES[picks[index]])).collect();
        let source = with(&format!(
            "while = true\ndo = [
                {{ type = 'let', seen = \"{word}({}) + nearest('*', seen, -seen, seen) / seen % seen\" }},
                {{ type = 'set', body = {h}, velocity = [{a}, {b}, {c}] }},
                {{ type = 'set', body = 'ball-a', position = [{a}, {b}, {c}], rotation = {{ axis = [{d}, {e}, {f}], degrees = {g} }} }},
                {{ type = 'push', body = 'ball-b', force = [{a}, {b}, {c}], impulse = [{d}, {e}, {f}], torque = [{f}, {g}, {h}], angular_impulse = [{b}, {d}, {g}], point = [0, 0.2, 0] }},
                {{ type = 'spawn', spawner = 'extra', position = [{h}, {a}, {e}], spin = [{c}, {d}, {g}] }},
                {{ type = 'blast', position = [{g}, {b}, {e}], impulse = 1, radius = 5 }},
                {{ type = 'gravity', gravity = [{c}, {f}, {h}] }},
            ]",
            arguments.join(", ")
        ));
        prop_assert_eq!(play(&source, 4).variable("n"), Some(Real::ZERO));
    }
}
