//! Each mistake is refused at its line.

use crate::TWO;
use crate::support::{assert_refused_at_last_line, bake};

#[test]
fn a_mistake_is_refused_at_its_line_with_its_cause() {
    let shape = |keys: &str| format!("[[body]]\nshape = {{ type = {keys} }}");
    let joint = |keys: &str| format!("[[joint]]\ntype = 'hinge'\nanchor = [0, 0, 0]\n{keys}");
    let hinge = |keys: &str| joint(&format!("bodies = ['a']\naxis = [0, 0, 1]\n{keys}"));
    let action = |keys: &str| format!("[[action]]\ntype = {keys}");
    let flat = "[[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0]]";
    let cases = [
        (shape("'capsule', radius = 1, length = -1"), "allowed range"),
        (
            shape("'cone', radius = 1, height = 1, rounding = 5"),
            "`rounding` cannot be 5",
        ),
        (
            shape("'sphere', radius = 1, rounding = 0.1"),
            "unknown key `rounding`",
        ),
        (shape(&format!("'hull', points = {flat}")), "plane"),
        (
            shape("'hull', points = [[0, 0, 0], [900, 0, 0], [0, 1, 0], [0, 0, 1]]"),
            "allowed range",
        ),
        (shape("'mesh', file = 'none.obj'"), "cannot read none.obj"),
        (shape("'mesh'"), "needs the key `vertices` or `file`"),
        (
            shape(&format!(
                "'mesh', vertices = {flat}, triangles = [[0, 1, 4]]"
            )),
            "0 to 3",
        ),
        (
            shape("'compound', children = [{ shape = { type = 'plane' } }]"),
            "a child is",
        ),
        (shape("'compound', children = []"), "allowed range is 1 to"),
        (
            shape("'distance_field', cell = 0.002, solid = { type = 'sphere', radius = 9 }"),
            "samples",
        ),
        (
            shape("'distance_field', cell = 0.1, solid = { type = 'plane' }"),
            "no end",
        ),
        ("damping = -1".into(), "a second"),
        ("groups = [32]".into(), "0 to 31"),
        ("lock = ['w']".into(), "allowed here: x, y, z"),
        ("mass = 1\ndensity = 2".into(), "not both"),
        ("material = 'ice'".into(), "no [[material]] has that name"),
        ("user_data = -1".into(), "whole number from 0"),
        ("conveyor = [900, 0, 0]".into(), "0 to 200 m/s"),
        ("centre_of_mass = [900, 0, 0]".into(), "allowed range"),
        ("[world]\nrate = 5".into(), "30 to 480"),
        (joint("bodies = ['a', 'c']"), "no body has that name"),
        (joint("bodies = ['a', 'a']"), "two different"),
        (
            joint("bodies = ['a']\naxis = [0, 0, 0]"),
            "needs a direction",
        ),
        (hinge("limits = [0, 1]"), "did you mean `limits_degrees`?"),
        (hinge("limits_degrees = [9, 0]"), "lower limit"),
        (hinge("limits_degrees = [0, 1e9]"), "degrees"),
        (
            hinge("motor = { speed = 1, max_torque = -1 }"),
            "`max_torque` cannot be -1",
        ),
        (
            hinge("motor = { target_degrees = 5 }"),
            "needs `stiffness` or `hertz`",
        ),
        (
            "[[field]]\ntype = 'water'\nlevel = 0\ndensity = -1".into(),
            "kg/m³",
        ),
        (
            "[[field]]\ntype = 'air'\nmin = [1, 0, 0]\nmax = [0, 1, 1]".into(),
            "less than",
        ),
        (action("'blst'"), "did you mean `blast`?"),
        (action("'set'\nbody = 'a'\nmass = -1"), "allowed range"),
        (
            action("'push'\nbody = 'a'\nduration = 2\nevery = 1"),
            "shorter than `duration`",
        ),
        (action("'walk'\nbody = 'a'"), "only a [[character]]"),
        (
            "[[probe]]\ntype = 'point'\nname = 'p'\nrange = -1".into(),
            "allowed range",
        ),
        ("[[character]]\nmax_slope_degrees = 89".into(), "degrees"),
    ];
    for (end, words) in cases {
        assert_refused_at_last_line(&format!("{TWO}{end}"), words);
    }
    for (keys, words) in [
        (
            "'move', body = 'a', position = [0, 1, 0]",
            "only a kinematic",
        ),
        ("'push', body = 'a'", "no key that does anything"),
        ("'push', body = 'a', impulse = [1e9, 0, 0]", "allowed range"),
        (
            "'raise', body = 'a', centre = [0, 0], radius = 1, height = 1",
            "only the terrain",
        ),
        ("'cells', min = [0, 0], hole = true", "no [terrain]"),
    ] {
        let error = bake(format!("action = [{{ type = {keys} }}]{TWO}")).unwrap_err();
        assert!(
            error.cause().contains(words) && error.line() == Some(1),
            "{error}"
        );
    }
}
