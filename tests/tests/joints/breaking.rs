//! Joints that break.

use truestep::{Axis, Error, Event, JointDef, JointError, Motor, Vec3};
use truestep_tests::*;

use crate::rig::*;

#[test]
fn a_joint_breaks_just_past_its_force_or_its_torque() {
    for (force, torque, breaks) in [(1.01, 1.01, false), (0.99, 1.01, true), (1.01, 0.99, true)] {
        let mut scene = rig();
        let beam = scene.add(bar(v(4, 0.1, 0.1), 10).at(v(2, 0, 0)));
        let weld = JointDef::weld(None, beam, Vec3::ZERO).break_force(r(force * 10.0 * G));
        let weld = scene.join(weld.break_torque(r(torque * 20.0 * G)).user_data(7));
        let mut events = Vec::new();
        for _ in 0..60 {
            scene.step();
            events.extend(scene.world.events());
        }
        assert_eq!(scene.joint(weld).is_broken(), breaks);
        assert_eq!(events.len(), usize::from(breaks));
        if breaks {
            assert!(
                matches!(events[0], Event::JointBroken { joint, user_data: 7, .. } if joint == weld)
            );
            assert_near!(scene.state(beam).v[1], -G, 0.05);
            let change = scene
                .world
                .set_joint_motor(weld, Axis::X, Motor::friction(r(1)));
            assert_eq!(change, Err(Error::Joint(JointError::Broken)));
            scene.world.remove_joint(weld).unwrap();
        }
    }
}

#[test]
fn a_weak_joint_does_not_stop_what_breaks_it() {
    let mut scene = weightless();
    let shot = scene.add(ball(0.1).mass(r(10)).velocity(v(30, 0, 0)));
    scene.join(JointDef::weld(None, shot, Vec3::ZERO).break_force(r(2400)));
    // It gives its strength for one substep.
    assert_near!(scene.after(shot, 0.1).v[0], 29.0, 0.001);
}

#[test]
fn only_the_weakest_link_of_a_chain_breaks() {
    let mut scene = rig();
    let (mut last, mut joints) = (None, Vec::new());
    for index in 0..8 {
        let link = scene.add(ball(0.1).mass(r(if index == 7 { 500 } else { 1 })).at(v(
            0,
            -0.5 - f64::from(index),
            0,
        )));
        let strength = if index == 4 { 1000 } else { 2000 };
        joints
            .push(scene.join(JointDef::ball(last, link, v(0, -index, 0)).break_force(r(strength))));
        last = Some(link);
    }
    scene.run(1);
    let broken: Vec<_> = joints
        .iter()
        .map(|&joint| scene.joint(joint).is_broken())
        .collect();
    assert_eq!(
        broken,
        [false, false, false, false, true, false, false, false]
    );
}

#[test]
fn bodies_collide_once_their_joint_has_broken() {
    let mut scene = rig();
    let floor = scene.add(ground());
    let block = scene.add(cube(1).at(v(0, 0.51, 0)));
    scene.join(JointDef::weld(floor, block, Vec3::ZERO).break_force(r(1)));
    assert_below!((scene.after(block, 1).p[1] - 0.5).abs(), 0.002);
}
