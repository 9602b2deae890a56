//! Nets under a heavy load, whose knots would shake if they turned with their own inertia.

use std::f64::consts::TAU;

use truestep::{BodyDef, BodyId, Flags, JointDef, Locks, Vec3, WorldDef};
use truestep_tests::*;

use crate::nets::{SIDE, add_net, mixed};
use crate::rig::*;

type Tie = fn(usize, JointDef) -> JointDef;

/// All pins, pins and rows, and all rows.
const TIES: [Tie; 3] = [|_, def| def, mixed, |_, def| def.cone(r(3))];

fn hanging(gravity: f64, knot: BodyDef, tie: Tie) -> (Scene, Vec<BodyId>) {
    let mut scene = rig_with(WorldDef::new().sleep(false).gravity(v(0, 0, gravity)));
    let knots = add_net(&mut scene, knot, 1.0, true, tie);
    (scene, knots)
}

#[test]
fn a_taut_net_that_is_plucked_comes_to_rest() {
    for (case, tie) in TIES.into_iter().enumerate() {
        let (mut scene, knots) = hanging(1000.0, ball(0.05).mass(r(1)), tie);
        scene.world.set_spin(knots[SIDE + 3], v(3, 2, 1)).unwrap();
        scene.run(2);
        let spin = |scene: &Scene| most(scene.world.bodies().map(|body| length(body.spin())));
        assert_below!(most(scene.sample(0.2, spin)), 0.2, "case {case}");
        assert_below!(most(scene.gaps()), 0.1, "case {case}");
    }
}

#[test]
fn a_knot_has_its_own_inertia_between_steps() {
    let (mut scene, knots) = hanging(300.0, ball(0.05), TIES[0]);
    let inertia = |scene: &Scene| scene.world.body(knots[20]).unwrap().inertia_per_mass();
    let own = inertia(&scene);
    scene.run(0.1);
    assert_eq!(inertia(&scene), own);
}

#[test]
fn a_knot_that_cannot_turn_or_rise_stays_so_and_holds() {
    let mut scene = rig();
    let knots = add_net(&mut scene, ball(0.2), 1.0, true, TIES[0]);
    let knot = knots[7 * SIDE + 7];
    scene
        .world
        .set_locks(knot, Locks::MOVE_Y | Locks::TURN_X)
        .unwrap();
    let gaps = scene.sample(2.0, |scene| most(scene.gaps()));
    assert_below!(most(gaps), 0.04);
    assert_eq!(scene.state(knot).w[0], 0.0);
    assert_eq!(scene.state(knot).p[1], 0.0);
}

#[test]
fn a_bead_on_one_long_arm_swings_from_a_net_as_a_pendulum() {
    let (mut scene, knots) = hanging(G, ball(0.2).mass(r(100)), TIES[0]);
    let hook = v(6, 0, 13.25);
    let bead = scene.add(
        ball(0.01)
            .mass(r(0.1))
            .at(hook + v(0, 0, 2))
            .velocity(v(0, 0.2, 0)),
    );
    scene.join(JointDef::ball(knots[13 * SIDE + 6], bead, hook));
    let heights = scene.sample(6.0, |scene| scene.state(bead).p[1]);
    assert_near!(period(&heights), TAU * (2.0 / G).sqrt(), 0.01);
}

/// A pin holds 1,000 m/s of its reduced mass in a substep.
#[test]
fn a_pin_that_is_at_its_limit_is_flagged() {
    for (load, flags) in [(1.0, Flags::default()), (1e6, Flags::CLAMPED)] {
        let (mut scene, knots) = hanging(0.0, ball(0.3).mass(r(1)), TIES[0]);
        scene.world.set_mass(knots[SIDE + 6], r(load)).unwrap();
        scene
            .world
            .set_velocity(knots[SIDE + 6], Vec3::Z * r(200))
            .unwrap();
        assert_eq!(scene.world.step().flags, flags, "{load} kg");
        let pulls = scene
            .world
            .joints()
            .map(|joint| floats(joint.force())[2].abs());
        assert_below!(most(pulls), 1000.0 * 4.0 * RATE, "{load} kg");
    }
}

#[test]
fn a_pin_that_is_given_a_cone_keeps_its_load() {
    let (mut scene, knots) = hanging(G, ball(0.2).mass(r(1)), TIES[0]);
    scene.run(3);
    let hooks = scene
        .world
        .joints()
        .filter(|joint| joint.bodies()[0].is_none());
    for hook in Vec::from_iter(hooks.map(|joint| joint.id())) {
        scene.world.set_joint_cone(hook, r(3)).unwrap();
        assert_near!(length(scene.joint(hook).force()), G * SIDE as f64, 2.0);
    }
    let speeds = scene.sample(0.2, |scene| scene.state(knots[6]).speed());
    assert_below!(most(speeds), 0.005);

    scene.world.set_gravity(v(0, 0, 2.0 * G)).unwrap();
    scene.run(1);
    let hook = scene.world.joints().next().unwrap();
    assert_near!(length(hook.force()), 2.0 * G * SIDE as f64, 10.0);
}

#[test]
fn a_net_of_pins_and_rows_swings_down_as_one_of_pins_does() {
    let [pins, both] = [TIES[0], TIES[1]].map(|tie| {
        let mut scene = rig();
        let knots = add_net(&mut scene, bar(v(0.8, 0.5, 0.7), 1), 1.0, true, tie);
        let gap = most(scene.sample(1.5, |scene| most(scene.gaps())));
        (gap, scene.state(knots[7 * SIDE + 7]))
    });
    assert_below!(both.0, 2.0 * pins.0);
    assert_below!(distance(both.1.p, pins.1.p), 0.05);
}

#[test]
fn a_torque_on_a_bead_gives_its_net_that_angular_momentum() {
    let mut scene = weightless();
    let knots = add_net(&mut scene, ball(0.01).mass(r(1)), 1.0, false, TIES[0]);
    scene.world.apply_torque(knots[90], v(0, RATE, 0)).unwrap();
    scene.run(1);
    assert_near!(scene.momenta()[1][1], 1.0, 0.01);
}
