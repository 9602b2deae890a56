//! Assemblies that are not solved whole.

use truestep::{
    BodyDef, BodyId, BodyKind, Filter, JointDef, Lanes, Locks, Pose, Quat, Rng, Shape, Vec3,
    WorldDef,
};
use truestep_tests::*;

use crate::rig::*;

pub const SIDE: usize = 14;

/// A level square of knots. If it `is_hung`, those of the first row are tied to the world.
/// `tie` may change each joint, and is given its knot's index.
pub fn add_net(
    scene: &mut Scene,
    knot: BodyDef,
    pitch: f64,
    is_hung: bool,
    tie: impl Fn(usize, JointDef) -> JointDef,
) -> Vec<BodyId> {
    add_net_of(SIDE, scene, knot, pitch, is_hung, tie)
}

fn add_net_of(
    side: usize,
    scene: &mut Scene,
    knot: BodyDef,
    pitch: f64,
    is_hung: bool,
    tie: impl Fn(usize, JointDef) -> JointDef,
) -> Vec<BodyId> {
    let mut knots: Vec<BodyId> = Vec::new();
    for index in 0..side * side {
        let at = v(
            (index % side) as f64 * pitch,
            0,
            (index / side) as f64 * pitch,
        );
        let body = scene.add(knot.at(at).filter(Filter::new(2, 1)));
        let behind = index.checked_sub(side).map(|behind| knots[behind]);
        if behind.is_some() || is_hung {
            scene.join(tie(
                index,
                JointDef::ball(behind, body, at - v(0, 0, pitch / 2.0)),
            ));
        }
        if index % side > 0 {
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
        (bar(v(0.45, 0.04, 0.05), 1), 0.5),
        (BodyDef::dynamic(Shape::capsule(r(0.1), r(0.3))), 0.6),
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
pub fn mixed(index: usize, def: JointDef) -> JointDef {
    if index.is_multiple_of(5) {
        def.cone(r(3))
    } else {
        def
    }
}

#[test]
fn the_joints_of_a_hanging_net_bear_its_weight() {
    let mut scene = rig_with(WorldDef::new().sleep(false).gravity(v(0, 0, G)));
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
        let mut scene = rig_with(WorldDef::new().sleep(false).gravity(v(0, 0, G)));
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
        assert_eq!(scene.broken_count(), broken);
        assert_eq!(scene.state(knots[0]).v[2] > 5.0, broken > 0);
    }
}

#[test]
fn a_free_net_keeps_its_momentum() {
    let mut scene = weightless();
    // Smaller knots would turn with more inertia than their own.
    let knots = add_net(&mut scene, ball(0.4).mass(r(1)), 1.0, false, mixed);
    scene.world.set_velocity(knots[17], v(3, 10, -4)).unwrap();
    let before = scene.momenta();
    scene.run(2);
    let after = scene.momenta();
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
            scene.world.set_locks(knots[30], Locks::TURN_X).unwrap();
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

#[test]
fn a_net_that_nothing_holds_follows_its_parabola() {
    let mut scene = rig();
    let knots = add_net(&mut scene, ball(0.2), 1.0, false, mixed);
    assert_near!(scene.after(knots[40], 2).p[1], -G * 2.0, 0.001);
}

#[test]
fn a_whirling_net_of_tiles_or_drums_keeps_its_angular_momentum() {
    let drum = BodyDef::dynamic(Shape::cylinder(r(0.5), r(0.9)));
    for knot in [bar(v(0.9, 0.6, 0.8), 5), drum] {
        let mut scene = weightless();
        let spin = v(0.4, 0.3, 0.1);
        for id in add_net(&mut scene, knot, 1.0, false, |_, def| def) {
            let arm = scene.world.body(id).unwrap().position() - v(6.5, 0, 6.5);
            scene.world.set_velocity(id, spin.cross(arm)).unwrap();
            scene.world.set_spin(id, spin).unwrap();
        }
        let (before, energy) = (scene.momenta()[1], scene.kinetic_energy());
        scene.run(3);
        assert_below!(
            distance(before, scene.momenta()[1]) / distance(before, [0.0; 3]),
            0.01
        );
        assert_below!(scene.kinetic_energy() / energy, 1.001);
        assert_below!(most(scene.gaps()), 0.001);
    }
}

#[test]
fn a_net_follows_the_kinematic_bar_that_it_hangs_from() {
    let mut scene = rig_with(WorldDef::new().gravity(v(0, 0, G)));
    let pole = BodyDef::kinematic(Shape::cuboid(v(14, 0.1, 0.1)));
    let pole = scene.add(pole.at(v(6.5, 0, -0.5)));
    let from_pole = |_, mut def: JointDef| {
        def.bodies[0] = def.bodies[0].or(Some(pole));
        def
    };
    let knots = add_net(&mut scene, ball(0.2), 1.0, true, from_pole);
    scene.run(0.5);
    scene.world.set_velocity(pole, v(0, 1, 0)).unwrap();
    scene.world.set_spin(pole, v(0, 0, 0.2)).unwrap();
    let gaps = scene.sample(3.0, |scene| most(scene.gaps()));
    assert_below!(most(gaps), 0.01);
    // The pole has risen 3 m, and its end another 6.5 m × sin 0.6.
    assert_near!(scene.state(knots[SIDE - 1]).p[1], 6.67, 0.5);
}

/// One of the calls that change what a net is made of, or how it is held.
fn meddle(scene: &mut Scene, knots: &[BodyId], post: BodyId, rng: &mut Rng) {
    let joints: Vec<_> = scene.world.joints().map(|joint| joint.id()).collect();
    let joint = pick(rng, &joints);
    let [knot, other] = [(); 2].map(|()| pick(rng, knots));
    let (world, nudge) = (&mut scene.world, any_vector(rng, 0.1));
    let here = |id| world.body(id).map_or(Vec3::ZERO, |body| body.position());
    let moved = [knot, post].map(|id| Pose::new(here(id) + nudge, Quat::IDENTITY));
    let kinds = [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic];
    // A call on a joint that has broken or a body that has gone is refused.
    let _ = match rng.below(14) {
        0 => world.remove_joint(joint),
        1 => world
            .add_joint(JointDef::ball(knot, other, moved[0].position))
            .map(drop),
        2 => world.set_joint_cone(joint, [None, Some(r(3))][rng.below(2) as usize]),
        3 => world.set_joint_strength(joint, Some(r(1)), None),
        4 => world.set_joint_frames(joint, [Pose::new(nudge, Quat::IDENTITY); 2]),
        5 => world.set_mass(knot, r(70)),
        6 => world.set_shape(knot, Shape::capsule(r(0.1), r(0.2))),
        7 => world.set_locks(knot, Locks::TURN_Y),
        8 => world.set_kind(knot, kinds[rng.below(3) as usize]),
        9 => world.set_pose(knot, moved[0]),
        10 => world.set_pose(post, moved[1]),
        11 => world.set_kind(post, kinds[rng.below(2) as usize]),
        12 => world.set_velocity(post, [Vec3::ZERO, nudge][rng.below(2) as usize]),
        _ => world.remove_body(knot),
    };
}

#[test]
fn a_net_that_keeps_its_layout_has_the_bits_of_one_that_is_laid_out_in_every_step() {
    let [mut scene, mut twin] = [(); 2].map(|()| rig_with(WorldDef::new()));
    let post = scene.add(block(v(14, 0.2, 0.2), v(6.5, 0, -0.5)));
    scene.add(block(v(30, 1, 30), v(6, -3, 6)).restitution(r(0.8)));
    let knots = add_net(&mut scene, ball(0.2), 1.0, true, |_, mut def| {
        def.bodies[0] = def.bodies[0].or(Some(post));
        def
    });
    let (mut rng, mut buffer) = (Rng::new(5), vec![0; scene.world.capacity().bytes()]);
    for step in 0..600 {
        match rng.below(12) {
            0..4 => meddle(&mut scene, &knots, post, &mut rng),
            4 => scene
                .world
                .set_lanes([Lanes::Scalar, Lanes::widest()][step % 2]),
            5 => scene.world = scene.world.clone(),
            _ => {}
        }
        let length = scene.world.snapshot(&mut buffer).unwrap();
        twin.world.restore(&buffer[..length]).unwrap();
        assert_eq!(scene.world.step().flags, twin.world.step().flags);
        assert_eq!(scene.world.hash(), twin.world.hash(), "step {step}");
    }
}

#[test]
fn a_hanging_net_sleeps_and_wakes_with_its_load_remembered() {
    let mut scene = rig_with(WorldDef::new().gravity(v(0, 0, G)));
    let knots = add_net(&mut scene, ball(0.2).mass(r(2)), 1.0, true, |_, def| def);
    let hook = scene.world.joints().next().unwrap().id();
    scene.run(4);
    assert_eq!(scene.world.moved_bodies().count(), 0);
    assert_near!(
        length(scene.joint(hook).force()),
        2.0 * G * SIDE as f64,
        10.0
    );
    scene.world.wake(knots[0]).unwrap();
    let speeds = scene.sample(0.2, |scene| scene.state(knots[SIDE * SIDE - 1]).speed());
    assert_eq!(scene.world.moved_bodies().count(), knots.len());
    assert_below!(most(speeds), 0.01);
}

#[test]
fn a_small_net_holds_whether_its_masses_are_even_or_not() {
    for side in 3..10 {
        for load in [1.0, 4.0, 1000.0] {
            let mut scene = rig();
            let knots = add_net_of(
                side,
                &mut scene,
                ball(0.2).mass(r(1)),
                1.0,
                true,
                |_, def| def,
            );
            scene
                .world
                .set_mass(knots[side * side - 2], r(load))
                .unwrap();
            let gaps = scene.sample(4.0, |scene| most(scene.gaps()));
            // The heavy load would stretch pins by metres.
            let bound = if load > 4.0 { 0.005 } else { 0.04 };
            assert_below!(most(gaps), bound, "{side} x {side} with {load} kg");
        }
    }
}

#[test]
fn a_twist_on_a_bead_gives_its_net_that_angular_momentum() {
    for tie in [|_, def| def, |_, def: JointDef| def.cone(r(3))] {
        let mut scene = weightless();
        let knots = add_net(&mut scene, ball(0.01).mass(r(1)), 1.0, false, tie);
        scene.step();
        scene
            .world
            .apply_angular_impulse(knots[90], v(0, 1, 0))
            .unwrap();
        scene.run(1);
        assert_near!(scene.momenta()[1][1], 1.0, 0.01);
    }
}

#[test]
fn a_net_of_thin_rods_or_tiles_drapes_over_a_ball() {
    for size in [v(0.95, 0.02, 0.02), v(0.95, 0.05, 0.05), v(0.9, 0.02, 0.7)] {
        for place in 0..4 {
            let mut scene = rig();
            let knots = add_net(&mut scene, bar(size, 1), 1.0, false, |_, def| def);
            let aside = 0.07 * f64::from(place);
            scene.add(BodyDef::fixed(Shape::sphere(r(3))).at(v(6.3 + aside, -5.5, 6.4)));
            scene.add(BodyDef::fixed(Shape::plane()).at(v(0, -7.5, 0)));
            let (start, fall) = (scene.energy(), knots.len() as f64 * G * 7.0);
            let gains = scene.sample(4.0, |scene| (scene.energy() - start) / fall);
            assert_below!(most(gains), 0.001);
            // Its corner lies on the ground, and it is whole.
            assert_below!(scene.state(knots[0]).p[1], -7.0);
            assert_below!(most(scene.gaps()), 0.02);
        }
    }
}
