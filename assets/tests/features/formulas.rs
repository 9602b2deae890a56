//! Formulas, `[define]`, templates, `repeat`, and ground that is made of formulas.

use truestep::{Real, Vec3};

use crate::*;

fn value(formula: &str) -> f64 {
    let game = start(bake(format!(
        "define = {{ two = 2, four = 'two * two' }}\nvariables = {{ a = \"{formula}\" }}"
    )));
    game.variable("a").unwrap().to_num()
}

fn simulation(source: &str) -> u64 {
    start(bake(source)).level().simulation_id()
}

#[test]
fn arithmetic_is_that_of_school_in_degrees() {
    let cases = [
        ("1 + 2 * 3 - 8 / four", 5.0),
        ("10 - 4 - 3", 3.0),
        ("-two * -(1 + {2})", 6.0),
        ("-7 % 3", 2.0),
        ("1_000.5", 1000.5),
        ("1 < 2 and not 2 <= 1 or false", 1.0),
        ("not 1 == 2", 1.0),
        ("(3 >= 3) + (3 > 3) + (3 != 3)", 1.0),
        ("if(two, 5, 6) + if(0, 50, 60)", 65.0),
        ("min(1, 2) + max(10, 20) + clamp(500, 100, 300)", 321.0),
        ("abs(-2) + floor(-0.5) + square(3) + sqrt(16)", 14.0),
        ("hypot(3, 4)", 5.0),
        ("sin(30) + cos(420)", 1.0),
        ("atan2(1, -1)", 135.0),
        ("mix(10, 20, 0.25)", 12.5),
        ("smooth(0, 4, 1) + smooth(4, 0, -9)", 1.15625),
        ("1 / 0 + sqrt(-1) + 1 % 0", 0.0),
        ("2000000000 * 2000000000 > 2000000000", 1.0),
    ];
    for (formula, expected) in cases {
        assert!(
            (value(formula) - expected).abs() < 1e-6,
            "{formula} = {}",
            value(formula)
        );
    }
}

#[test]
fn noise_is_continuous_and_fills_its_range() {
    let samples: Vec<_> = (0..400)
        .map(|index| {
            truestep_game::logic::Operator::Noise.apply(&[Real::from(index - 200) / 10, real!(0.1)])
        })
        .collect();
    assert!(samples.windows(2).all(|pair| pair[0].dist(pair[1]) <= 0.3));
    assert!(samples.iter().all(|sample| sample.abs() <= 1));
    assert!(
        samples.iter().any(|&sample| sample > 0.6) && samples.iter().any(|&sample| sample < -0.6)
    );
}

#[test]
fn a_repeated_template_is_the_same_as_writing_each_out() {
    let short = "define = { gap = 2 }
        template.round = { shape = { type = 'sphere', radius = 0.5 }, mass = 9 }
        template.ball = { template = 'round', name = 'ball-{row}-{i}' }
        [[body]]
        template = 'ball'
        repeat = { row = [1, 2], i = '{row + 1}', where = 'i != 1' }
        position = ['{gap * i}', '{row}', 0]
        mass = 3";
    let long = [(1, 0), (2, 0), (2, 2)].map(|(row, i)| {
        format!("[[body]]\nshape = {{ type = 'sphere', radius = 0.5 }}\nmass = 3\nposition = [{}, {row}, 0]\n", 2 * i)
    });
    assert_eq!(simulation(short), simulation(&long.concat()));
    assert_eq!(start(bake(short)).level().body_name(2), Some("ball-2-2"));
}

#[test]
fn an_item_repeats_in_a_list_and_a_brace_outside_a_repeat_is_only_a_brace() {
    let hull = |points: &str| {
        format!(
            "[[body]]\nname = '{{a}}'\nshape = {{ type = 'hull', points = [[0, 0, 1], {points}] }}"
        )
    };
    let repeated = hull("{ repeat = { i = 3 }, item = ['{i == 1}', '{i == 2}', 0] }");
    assert_eq!(
        simulation(&repeated),
        simulation(&hull("[0, 0, 0], [1, 0, 0], [0, 1, 0]"))
    );
    assert_eq!(start(bake(repeated)).level().body_name(0), Some("{a}"));
}

#[test]
fn a_terrain_has_the_heights_of_its_formula_and_its_materials_where_they_hold() {
    let game = play(
        "[terrain]\ncell = 2\nposition = [100, 0, 0]\nheightmap = { samples = [9, 5], y = 'max(x - 100, 0) + z / 4' }
        patches = [{ where = 'slope > 40', material = 'ice' }, { where = 'x < 94 and z > 2', hole = true }]",
        0,
    );
    let Geometry::HeightField(field) = geometry(&game) else {
        panic!()
    };
    for (x, z, y) in [(-4, -4, -1), (0, 0, 0), (6, 4, 7)] {
        assert!(field.height_at(x.into(), z.into()).unwrap().dist(y.into()) < 0.001);
    }
    assert_eq!(
        [3, 4].map(|column| field.material_number(column, 0)),
        [0, 1]
    );
    let down = |x: i32, z: i32| {
        let ray = truestep::query::Ray::new(
            Vec3::new(x.into(), real!(50), z.into()),
            -Vec3::Y,
            real!(99),
        );
        game.world()
            .cast_ray(&ray.unwrap(), truestep::QueryFilter::new())
            .is_some()
    };
    assert!(!down(93, 3) && down(93, 1) && down(95, 3));
}

#[test]
fn a_surface_that_meets_itself_is_a_closed_mesh_that_weighs_as_a_solid() {
    let game = play(
        "[[body]]\n[body.shape]\ntype = 'mesh'\n[body.shape.surface]\nsamples = [41, 41]\nu = [0, 360]\nv = [0, 360]
        x = '(2 + cos(v) / 2) * cos(u)'\ny = 'sin(v) / 2'\nz = '(2 + cos(v) / 2) * sin(u)'",
        0,
    );
    // Pappus: 2 pi R x pi r^2, less 0.8% for the flats of 40 sides.
    let mass: f64 = game.world().bodies().next().unwrap().mass().to_num();
    assert!((mass / 9869.6 - 0.992).abs() < 0.002, "{mass}");
}

#[test]
fn a_wrong_formula_template_or_repeat_is_refused_with_its_cause() {
    let formula = |text: &str| {
        format!("define = {{ ring = 'ring + 1', width = 2 }}\nvariables = {{ a = \"{text}\" }}")
    };
    let body = |keys: &str| {
        format!("template.ball = {{ mass = 1 }}\n[[body]]\nshape = {{ type = 'point' }}\n{keys}")
    };
    let cases = [
        (
            formula("1 +"),
            "expected a number, a word or a bracket at its end",
        ),
        (formula("(1"), "expected `)`"),
        (formula("1 = 2"), "to compare, write =="),
        (formula("1 < 2 < 3"), "join them with `and`"),
        (formula("widht"), "did you mean `width`?"),
        (formula("min(1)"), "`min` takes 2 arguments, not 1"),
        (formula("ring"), "`ring` is defined by itself"),
        (formula("time"), "no word `time` is known here"),
        (formula("99999999999"), "is not a number under"),
        (formula(&"(".repeat(5000)), "may nest up to 40 deep"),
        (formula(&"1+".repeat(5000)), "up to 400 operators"),
        (body("template = 'bal'"), "did you mean `ball`?"),
        (body("repeat = 3"), "counters, such as"),
        (body("repeat = { i = 1.5 }"), "a whole number"),
        (
            body("repeat = { i = 2 }\nname = 'same'"),
            "another body is called \"same\"; in a repeated table, write \"same-{i}\"",
        ),
        (body("repeat = { i = 2 }\nname = 'a{i'"), "a `{` has no `}`"),
        (
            body("repeat = { i = 3000, j = 3000 }"),
            "may count up to 2000000",
        ),
        (body("mass = '{0 - 1}'"), "`mass` cannot be '{0 - 1}'"),
        ("template.a = { template = 'a' }".into(), "not in a ring"),
        ("[world]\nrepeat = { i = 2 }".into(), "unknown key `repeat`"),
        (
            "[terrain]\nheight = [0, 1]\nheightmap = { samples = [3, 3], y = 'x' }".into(),
            "it gives -1.00 at x = -1, z = -1",
        ),
    ];
    for (source, words) in cases {
        let error = bake(&source).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
