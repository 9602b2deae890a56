//! A wrong source is refused with its file, line, cause and allowed range.

mod support;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use support::{BALL, assert_refused_at_last_line, bake, start};

/// Each source must be refused at its last line, with those words.
fn assert_refused(start: &str, cases: &[(&str, &str)]) {
    for (end, words) in cases {
        assert_refused_at_last_line(&format!("{start}{end}"), words);
    }
}

#[test]
fn an_error_shows_the_file_the_line_and_the_place() {
    let error = bake("\n[[body]]\nshape = { type = 'sphere', radius = -1 }").unwrap_err();
    let expected = "\
level.toml:3:37: `radius` cannot be -1: the allowed range is 0.005 to 50 m
  line 3 | shape = { type = 'sphere', radius = -1 }
         |                                     ^";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn an_unknown_word_gets_the_nearest_known_one() {
    assert_refused(
        "",
        &[
            ("[[bodies]]", "did you mean `body`?"),
            (
                "[world]\ngravty = [0, 0, 0]",
                "unknown key `gravty`; did you mean `gravity`?",
            ),
            ("[world]\nzzz = 1", "allowed here: gravity, sleep"),
            (
                "[[body]]\nshape = { type = 'sphere', raduis = 1 }",
                "did you mean `radius`?",
            ),
            (
                "[[body]]\nshape = { typ = 'sphere' }",
                "did you mean `type`?",
            ),
            (
                "[[body]]\nshape = { type = 'spere' }",
                "did you mean `sphere`?",
            ),
            (
                "[[vehicle]]\ntire_friction = 1",
                "did you mean `tyre_friction`?",
            ),
        ],
    );
    assert_refused(
        BALL,
        &[
            ("Mass = 1", "did you mean `mass`?"),
            ("color = '#ffffff'", "did you mean `colour`?"),
            ("kind = 'statik'", "did you mean `static`?"),
        ],
    );
}

#[test]
fn a_number_out_of_range_gets_the_range() {
    assert_refused(
        BALL,
        &[
            ("mass = 0", "to 1000000000 kg"),
            ("mass = 1e300", "to 1000000000 kg"),
            ("mass = 99999999999999999999", "to 1000000000 kg"),
            ("restitution = 1.5", "0 to 1"),
            ("velocity = [400, 400, 0]", "0 to 500 m/s"),
            ("position = [0, -1e12, 0]", "-4000000 to 4000000 m"),
            ("lifetime = 0", "0.001 to 10000000 s"),
            (
                "rotation = { axis = [0, 0, 0], degrees = 1 }",
                "needs a direction",
            ),
            ("[world]\ngravity = [0, -2000, 0]", "0 to 1000 m/s²"),
        ],
    );
    assert_refused(
        "[[vehicle]]\n",
        &[
            ("wheel_radius = -1", "allowed range"),
            ("[capacity]\nvehicles = 100000", "0 to 65536"),
            ("axle = []", "1 to 4 axles"),
            ("torque_curve = []", "1 to 8 points"),
            ("torque_curve = [[1, -5]]", "N m"),
            (
                "torque_curve = [[5, 1], [5, 0]]",
                "higher than the one before",
            ),
            (
                "[[vehicle.axle]]\noffset = 1\nsteering_degrees = 20\n[[vehicle.axle]]\noffset = -1\nsteering_degrees = 170",
                " degrees",
            ),
            ("[[input]]\nthrottle = 1.01", "-1 to 1"),
            ("[[input]]\nbrake = -0.5", "0 to 1"),
            ("[[input]]\nstep = -1", "range is 0 to"),
            ("[[input]]\nstep = 1.5", "whole number"),
            ("[capacity]\nbodies = 2", "range is 5 to"),
            ("[capacity]\ncontacts = 1e9", "0 to 1048576"),
        ],
    );
}

#[test]
fn a_value_of_the_wrong_kind_says_what_was_expected() {
    assert_refused(
        BALL,
        &[
            ("mass = nan", "NaN"),
            ("mass = NaN", "must be finite"),
            ("spin = [0,.5,0]", "as in 0.5"),
            ("spin = [\n0,\n-inf, 0]", "finite"),
            ("mass = '5'", "without quotes"),
            ("position = [1, 2]", "a list of 3 numbers"),
            ("position = [1, 2,5, 0]", "not a comma"),
            ("mass = 2,5", "decimal comma"),
            ("name = “ball”", "straight quotes"),
            ("lock_rotation = 1", "true or false"),
            ("rotation = [0, 90, 0]", "axis = [0, 1, 0], degrees = 30"),
            ("colour = 'red'", "#e0452f"),
            ("mass = 1\nmass = 2", "duplicate key"),
        ],
    );
    assert_refused(
        "",
        &[
            ("[body]", "[[body]]"),
            ("[[world]]", "[world]"),
            ("[[body]]", "needs the key `shape`"),
        ],
    );
    assert!(
        bake(b"name = '\xe9'")
            .unwrap_err()
            .cause()
            .contains("UTF-8")
    );
    assert!(
        bake(b"\x89PNG\r\n\x1a\n\0\0")
            .unwrap_err()
            .cause()
            .contains("neither")
    );
}

#[test]
fn keys_that_contradict_each_other_are_refused() {
    assert_refused(
        BALL,
        &[
            ("kind = 'static'\nvelocity = [1, 0, 0]", "kinematic"),
            ("on_terrain = true", "no [terrain]"),
            ("name = 'a'\n[[vehicle]]\nname = 'a'", "is called \"a\""),
            ("[[input]]", "needs a [[vehicle]]"),
            (
                "[[body]]\nshape = { type = 'plane' }\nkind = 'dynamic'",
                "always static",
            ),
            ("[[vehicle]]\ndrive = 1", "[[vehicle.axle]]"),
            (
                "[[vehicle]]\n[[input]]\nstep = 9\n[[input]]\nstep = 9",
                "after the one before, at step 9",
            ),
        ],
    );
}

/// Each `?` is a number for which 1 is right.
const TEMPLATE: &str = "
    world = { gravity = [?, ?, ?] }
    goal = { position = [?, ?, ?], radius = ? }
    rules = { time_limit = ?, fall_below = ? }
    input = [{ step = ?, throttle = ?, brake = ?, steer = ? }]
    [[body]]
    kind = 'kinematic'
    shape = { type = 'box', size = [?, ?, ?] }
    position = [?, ?, ?]
    rotation = { axis = [?, ?, ?], degrees = ? }
    velocity = [?, ?, ?]
    spin = [?, ?, ?]
    lifetime = ?
    [[body]]
    shape = { type = 'wheel', radius = ?, width = ? }
    mass = ?
    friction = ?
    restitution = ?
    sleep_speed = ?
    [[vehicle]]
    position = [?, ?, ?]
    velocity = [?, ?, ?]
    chassis_size = [?, ?, ?]
    centre_height = ?
    torque_curve = [[?, ?]]
    axle = [{ offset = ?, track = ?, wheel_radius = ?, steering_degrees = ?, drive = ?, damping = ? }]
    [[body]]
    name = 'a'
    shape = { type = 'compound', children = [{ shape = { type = 'cone', radius = ?, height = ? }, position = [?, ?, ?], density = ? }] }
    conveyor = [?, ?, ?]
    one_way = [?, ?, ?]
    [[body]]
    name = 'm'
    kind = 'static'
    shape = { type = 'mesh', vertices = [[?, 0, 0], [0, ?, 0], [0, 0, ?]], triangles = [[0, ?, 2]], scale = ? }
    [[character]]
    name = 'c'
    position = [?, ?, ?]
    radius = ?
    [[joint]]
    type = 'spring'
    bodies = ['a']
    anchors = [[?, ?, ?], [?, ?, ?]]
    stiffness = ?
    [[field]]
    type = 'radial'
    position = [?, ?, ?]
    strength = ?
    radius = ?
    [[action]]
    type = 'wave'
    body = 'm'
    duration = ?
    direction = [?, ?]
    wavelength = ?
    amplitude = ?
    period = ?
    [[action]]
    type = 'push'
    body = 'a'
    time = ?
    force = [?, ?, ?]
    point = [?, ?, ?]
    [[action]]
    type = 'walk'
    body = 'c'
    velocity = [?, ?, ?]
    [[probe]]
    name = 'p'
    type = 'sweep'
    carrier = 'a'
    shape = { type = 'capsule', radius = ?, length = ? }
    position = [?, ?, ?]
    direction = [?, ?, ?]
    length = ?
";

fn fill(numbers: &[&str]) -> String {
    let numbers = numbers.iter().chain(std::iter::repeat(&""));
    TEMPLATE
        .split('?')
        .zip(numbers)
        .flat_map(|(text, number)| [text, number])
        .collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 1000,
        ..Default::default()
    })]

    #[test]
    fn extreme_numbers_are_refused_at_a_line_or_play(changes in prop::collection::vec(
        (any::<Index>(), select(&["0", "-1", "1e-9", "0.01", "50", "499", "4e6", "2147483647", "-2147483648", "1e99"][..])),
        0..3,
    )) {
        let mut numbers = vec!["1"; TEMPLATE.matches('?').count()];
        for (index, number) in &changes {
            *index.get_mut(&mut numbers) = number;
        }
        match bake(fill(&numbers)) {
            Err(error) => prop_assert!(!changes.is_empty() && error.line().is_some(), "{error}"),
            baked => {
                let mut game = start(baked);
                (0..5).for_each(|_| _ = game.step(truestep_game::Input::NONE));
                prop_assert_eq!(game.steps(), 5);
            }
        }
    }

    #[test]
    fn damaged_text_is_refused_by_name_or_bakes(damage in any::<[(Index, u8); 2]>()) {
        let mut source = fill(&vec!["1"; TEMPLATE.matches('?').count()]).into_bytes();
        for (index, byte) in damage {
            *index.get_mut(&mut source) = byte;
        }
        if let Err(error) = bake(source) {
            prop_assert!(error.to_string().starts_with("level.toml:"));
        }
    }
}
