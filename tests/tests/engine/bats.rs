//! A body that turns fast strikes where and when it really does.

use truestep::{BodyDef, Shape, Vec3};
use truestep_tests::*;

/// A ball of 5 cm that the face of a bat, 4 cm thick along x, meets `out` from the pivot after `angle`.
fn target(angle: f64, out: f64) -> BodyDef {
    let place = turn(Vec3::Z, angle.to_degrees()).rotate(v(out, 0.07, 0));
    ball(0.05).mass(r(0.05)).at(place)
}

#[test]
fn a_bat_sends_a_ball_along_its_normal_at_the_moment_of_impact() {
    let shape = Shape::cuboid(v(4, 0.04, 0.3));
    let bats = [
        BodyDef::kinematic(shape),
        BodyDef::dynamic(shape).mass(r(500)),
    ];
    for (bat, spin) in bats
        .into_iter()
        .flat_map(|bat| [5.0, 20.0, 60.0, 95.0].map(|spin| (bat, spin)))
    {
        for place in 0..10 {
            for (friction, restitution) in [(0.0, 0.0), (0.5, 0.0), (0.0, 1.0)] {
                let (angle, out) = (
                    0.15 + 0.17 * f64::from(place),
                    1.9 - 0.12 * f64::from(place),
                );
                let finish = |def: BodyDef| def.friction(r(friction)).restitution(r(restitution));
                let mut scene = Scene::weightless([finish(bat).spin(v(0, 0, spin))]);
                let id = scene.add(finish(target(angle, out)));
                scene.run((angle / spin * RATE + 0.001).ceil() / RATE);
                let [x, y, _] = scene.state(id).v;
                let case = format!(
                    "{:?} at {spin} rad/s, place {place}, {friction}, {restitution}",
                    bat.kind
                );
                assert_near!((-x).atan2(y), angle, 0.06, "heading, {case}");
                assert_near!(
                    x.hypot(y) / (spin * out),
                    1.0 + restitution,
                    0.02,
                    "speed, {case}"
                );
            }
        }
    }
}

#[test]
fn a_bat_that_just_misses_leaves_the_ball_alone() {
    for spin in [20.0, 60.0, 95.0] {
        for place in 0..10 {
            let bat = BodyDef::kinematic(Shape::cuboid(v(4, 0.04, 0.3))).spin(v(0, 0, spin));
            let mut scene = Scene::weightless([bat]);
            let id = scene.add(target(0.15 + 0.3 * f64::from(place), 2.08));
            assert_eq!(
                scene.after(id, 0.5).speed(),
                0.0,
                "{spin} rad/s, place {place}"
            );
        }
    }
}
