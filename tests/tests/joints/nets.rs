//! Assemblies that are too wide to be solved whole.

use truestep::{BodyDef, BodyId, Filter, JointDef, Lanes, Shape, Vec3};
use truestep_tests::*;

use crate::rig::*;

const SIDE: usize = 14;

/// A level square of knots. Those of the first row are tied to the world, if `tie` says so.
fn add_net(
    scene: &mut Scene,
    knot: BodyDef,
    pitch: f64,
    is_hung: bool,
    tie: impl Fn(usize, JointDef) -> JointDef,
) -> Vec<BodyId> {
    let mut knots: Vec<BodyId> = Vec::new();
    for index in 0..SIDE * SIDE {
        let at = v(
            (index % SIDE) as f64 * pitch,
            0,
            (index / SIDE) as f64 * pitch,
        );
        let body = scene.add(knot.at(at).filter(Filter::new(2, 1)));
        let behind = index.checked_sub(SIDE).map(|behind| knots[behind]);
        if behind.is_some() || is_hung {
            scene.join(tie(
                index,
                JointDef::ball(behind, body, at - v(0, 0, pitch / 2.0)),
            ));
        }
        if index % SIDE > 0 {
            scene.join(tie(
                index,
                JointDef::ball(knots[index - 1], body, at - v(pitch / 2.0, 0, 0)),
            ));
        }
        knots.push(body);
    }
    knots
}

#[test]
fn a_net_swings_down_and_stays_whole() {
    let tile = bar(v(0.4, 0.02, 0.4), 3);
    for (knot, pitch) in [
        (ball(0.2), 1.0),
        (ball(0.02), 1.0),
        (ball(0.01), 0.1),
        (tile, 0.5),
    ] {
        let mut scene = rig();
        add_net(&mut scene, knot, pitch, true, |_, def| def);
        let mass: f64 = scene
            .world
            .bodies()
            .map(|body| body.mass().to_num::<f64>())
            .sum();
        let fall = mass * G * pitch * SIDE as f64 / 2.0;
        let mut gain = 0.0_f64;
        let gaps = scene.sample(5.0, |scene| {
            gain = gain.max(scene.energy() / fall);
            most(scene.gaps())
        });
        assert_below!(gain, 0.01, "pitch {pitch}");

        assert_below!(most(gaps), 0.04, "pitch {pitch}");
    }
}

/// Gives every fifth knot's joints a cone that they never reach, so that they are solved by rows.
fn mixed(index: usize, def: JointDef) -> JointDef {
    if index.is_multiple_of(5) {
        def.cone(r(3))
    } else {
        def
    }
}

#[test]
fn the_joints_of_a_hanging_net_bear_its_weight() {
    let mut scene = rig_with(truestep::WorldDef::new().sleep(false).gravity(v(0, 0, G)));
    let knots = add_net(&mut scene, ball(0.2).mass(r(2)), 1.0, true, mixed);
    scene.run(3);
    let hooks = scene
        .world
        .joints()
        .filter(|joint| joint.bodies()[0].is_none());
    let borne: f64 = hooks.map(|joint| -floats(joint.force())[2]).sum();
    assert_near!(borne / (2.0 * G * knots.len() as f64), 1.0, 0.01);
    assert_below!(most(scene.gaps()), 0.001);
}

#[test]
fn a_net_tears_where_it_is_overloaded() {
    // Each hook bears a column of 14 kg, and about twice that as the load first comes on.
    for (strength, broken) in [(35.0, 0), (7.0, SIDE)] {
        let mut scene = rig_with(truestep::WorldDef::new().sleep(false).gravity(v(0, 0, G)));
        let hooks_break = |_, def: JointDef| {
            if def.bodies[0].is_none() {
                def.break_force(r(strength * G))
            } else {
                def
            }
        };
        let knots = add_net(&mut scene, ball(0.2).mass(r(1)), 1.0, true, hooks_break);
        let events: f64 = scene
            .sample(1.0, |scene| scene.world.events().count() as f64)
            .iter()
            .sum();
        assert_eq!(events as usize, broken);
        assert_eq!(
            scene
                .world
                .joints()
                .filter(|joint| joint.is_broken())
                .count(),
            broken
        );
        assert_eq!(scene.state(knots[0]).v[2] > 5.0, broken > 0);
    }
}

#[test]
fn a_free_net_keeps_its_momentum() {
    let mut scene = weightless();
    // Smaller knots would turn with more inertia than their own.
    let knots = add_net(&mut scene, ball(0.4).mass(r(1)), 1.0, false, mixed);
    scene.world.set_velocity(knots[17], v(3, 10, -4)).unwrap();
    let before = scene.momentum();
    scene.run(2);
    let after = scene.momentum();
    assert_below!(distance(before[0], after[0]), 0.01);
    assert_below!(
        distance(before[1], after[1]) / distance(before[1], [0.0; 3]),
        0.005
    );
}

#[test]
fn a_net_that_falls_over_a_ball_has_the_same_bits_on_any_lanes() {
    let hashes = [Lanes::Scalar, Lanes::widest()].map(|lanes| {
        let mut scene = rig();
        scene.world.set_lanes(lanes);
        scene.add(BodyDef::fixed(Shape::sphere(r(2))).at(v(3, -2.5, 3)));
        let knots = add_net(&mut scene, ball(0.15), 0.5, false, |index, def| {
            mixed(index, def).break_force(r(40_000))
        });
        assert_near!(scene.after(knots[6 * SIDE + 6], 1.5).p[1], -0.35, 0.1);
        scene.world.hash()
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_net_that_is_abused_never_overflows_and_flags_alike_on_any_lanes() {
    for (radius, pitch, heavy) in [
        (0.005, 0.02, 1e9),
        (0.005, 59.0, 1.0),
        (20.0, 50.0, 0.001),
        (1.0, 499.0, 1.0),
    ] {
        let runs = [Lanes::Scalar, Lanes::widest()].map(|lanes| {
            let mut scene = rig();
            scene.world.set_lanes(lanes);
            let knots = add_net(&mut scene, ball(radius).mass(r(1)), pitch, true, mixed);
            scene
                .world
                .set_locks(knots[30], truestep::Locks::TURN_X)
                .unwrap();
            let flags: Vec<_> = (0..24)
                .map(|step| {
                    let (knot, sign) = (knots[step * 37 % knots.len()], [1, -1][step % 2]);
                    scene.world.set_mass(knot, r(heavy)).unwrap();
                    scene
                        .world
                        .set_velocity(knot, v(280, 280 * sign, -280))
                        .unwrap();
                    scene
                        .world
                        .set_spin(knot, Vec3::Y * r(1000 * sign))
                        .unwrap();
                    scene.world.step().flags
                })
                .collect();
            (flags, scene.world.hash())
        });
        assert_eq!(runs[0], runs[1]);
    }
}
