//! Adding, changing and removing joints, and what that wakes.

use truestep::{
    Axis, BodyDef, Capacity, Error, Freedom, JointDef, JointError, Motor, Pool, Pose, Quat, Real,
    Shape, Vec3, World, WorldDef,
};
use truestep_tests::*;

use crate::rig::*;

#[test]
fn a_bad_joint_is_refused_with_its_cause_and_changes_nothing() {
    let mut scene = rig();
    let [a, b, gone] = [0, 2, 4].map(|x| scene.add(cube(1).at(v(x, 0, 0))));
    scene.world.remove_body(gone).unwrap();
    let hash = scene.world.hash();
    let hinge = JointDef::hinge(a, b, Vec3::X, Vec3::Z);
    let rod = JointDef::distance(a, b, [Vec3::ZERO, Vec3::X]);
    for (def, error) in [
        (JointDef::weld(a, a, Vec3::X), Error::SameBody),
        (JointDef::weld(None, None, Vec3::X), Error::SameBody),
        (JointDef::weld(a, gone, Vec3::X), Error::StaleHandle),
        (hinge.axis(Vec3::ZERO), JointError::NoDirection.into()),
        (
            JointDef::wheel(a, b, Vec3::X, Vec3::Z, -Vec3::Z, Motor::friction(r(1))),
            JointError::NoDirection.into(),
        ),
        (
            rod.freedom(Axis::Y, Freedom::Locked),
            JointError::NoSuchAxis.into(),
        ),
    ] {
        assert_eq!(scene.world.add_joint(def), Err(error));
    }
    for (def, name) in [
        (hinge.limits(r(1), r(-1)), "max"),
        (hinge.limits(r(-3000), r(0)), "min"),
        (
            hinge.freedom(Axis::AboutY, Freedom::between(r(0), r(3.1))),
            "max",
        ),
        (hinge.cone(r(-0.1)), "cone"),
        (hinge.motor(Motor::velocity(r(2000), r(1))), "speed"),
        (hinge.motor(Motor::friction(r(-1))), "max_force"),
        (hinge.motor(Motor::position(r(0), r(-1), r(0))), "stiffness"),
        (
            hinge.motor(Motor::tuned(r(0), r(1), r(-1))),
            "damping_ratio",
        ),
        (hinge.break_torque(Real::MIN), "break_torque"),
        (rod.limits(r(-1), r(1)), "min"),
        (
            JointDef::distance(None, a, [v(3000, 0, 0), Vec3::ZERO]),
            "length",
        ),
        (
            JointDef::ball(a, b, Vec3::new(Real::MAX, Real::MIN, Real::MAX)),
            "anchor",
        ),
        (
            JointDef::ball(a, b, v(300, 0, 0)),
            "anchor's distance from its body",
        ),
    ] {
        let result = scene.world.add_joint(def);
        assert!(
            matches!(result, Err(Error::OutOfRange { quantity, .. }) if quantity == name),
            "{name}: {result:?}"
        );
    }
    assert_eq!(scene.world.hash(), hash);
}

#[test]
fn joints_and_their_rows_have_a_capacity() {
    let capacity = Capacity::new().joints(2);
    let mut world = World::new(WorldDef::new(), capacity, vec![0; capacity.words()]).unwrap();
    let body = world.add_body(cube(1)).unwrap();
    let all = Axis::ALL
        .into_iter()
        .fold(JointDef::weld(None, body, Vec3::X), |def, axis| {
            def.freedom(axis, Freedom::between(r(-1), r(1)))
        });
    let large = world.add_joint(all.friction(r(1)).cone(r(1))).unwrap();
    assert_eq!(world.add_joint(all), Err(Error::Full(Pool::Joints)));
    let small = world
        .add_joint(JointDef::ball(None, body, Vec3::X))
        .unwrap();
    assert_eq!(
        world.set_joint_cone(small, Some(r(1))),
        Err(Error::Full(Pool::Joints))
    );
    assert!(world.step().flags.is_empty());
    world.remove_joint(large).unwrap();
    world.add_joint(all).unwrap();
    assert_eq!(
        world.add_joint(JointDef::ball(None, body, Vec3::X)),
        Err(Error::Full(Pool::Joints))
    );
}

#[test]
fn a_joint_goes_with_either_body_and_its_handle_goes_stale() {
    let mut scene = rig();
    let [a, b, c] = [0, 2, 4].map(|x| scene.add(cube(1).at(v(x, 0, 0))));
    let [ab, bc, ca] = [(a, b), (b, c), (c, a)]
        .map(|(first, second)| scene.join(JointDef::ball(first, second, Vec3::Y)));
    let of = |scene: &Scene, body| {
        scene
            .world
            .joints_of(body)
            .unwrap()
            .map(|joint| joint.id())
            .collect::<Vec<_>>()
    };
    assert_eq!(of(&scene, a), [ca, ab]);
    scene.world.remove_body(b).unwrap();
    assert_eq!((of(&scene, a), of(&scene, c)), (vec![ca], vec![ca]));
    let again = scene.join(JointDef::ball(None, a, Vec3::Y).user_data(u64::MAX));
    assert_eq!(scene.joint(again).user_data(), u64::MAX);
    assert_eq!(scene.joint(again).bodies(), [None, Some(a)]);
    for stale in [ab, bc] {
        assert_eq!(scene.world.remove_joint(stale), Err(Error::StaleHandle));
    }
    scene.run(0.1);
}

#[test]
fn joined_bodies_collide_only_if_asked() {
    let mut scene = rig();
    let floor = scene.add(ground());
    let block = scene.add(cube(1).at(v(0, 0.5, 0)));
    scene.run(0.1);
    let rail = JointDef::slider(floor, block, Vec3::ZERO, Vec3::Y).limits(r(-0.3), r(1));
    let rail = scene.join(rail);
    assert_near!(scene.after(block, 1).p[1], 0.2, 0.001);
    scene.world.set_joint_collide_connected(rail, true).unwrap();
    assert_near!(scene.after(block, 1).p[1], 0.5, 0.002);
    scene
        .world
        .set_joint_collide_connected(rail, false)
        .unwrap();
    assert_near!(scene.after(block, 1).p[1], 0.2, 0.001);
    scene.world.remove_joint(rail).unwrap();
    assert_near!(scene.after(block, 1).p[1], 0.5, 0.002);
}

#[test]
fn a_sleeping_chain_wakes_when_anything_that_holds_it_changes() {
    for change in 0..7 {
        let mut scene = rig_with(WorldDef::new());
        let shape = Shape::sphere(r(0.1));
        let hook = scene.add(if change == 0 {
            BodyDef::fixed(shape)
        } else {
            BodyDef::kinematic(shape)
        });
        let [upper, lower] = [-1, -2].map(|y| scene.add(ball(0.1).at(v(0, y, 0))));
        let top = scene.join(JointDef::ball(hook, upper, Vec3::ZERO));
        scene.join(JointDef::ball(upper, lower, v(0, -1.5, 0)));
        assert!(scene.after(lower, 1).asleep);
        scene.world.set_joint_cone(top, None).unwrap();
        assert!(
            scene.state(lower).asleep,
            "a change that is none wakes nothing"
        );
        let world = &mut scene.world;
        match change {
            0 | 1 => world.set_pose(hook, Pose::new(v(0, -0.5, 0), Quat::IDENTITY)),
            2 => world.set_velocity(hook, v(0, -0.04, 0)),
            3 => world.remove_body(hook),
            4 => world.remove_joint(top),
            5 => world.set_joint_freedom(top, Axis::Y, Freedom::Free),
            _ => world.set_joint_frames(
                top,
                [
                    Pose::new(-Vec3::Y, Quat::IDENTITY),
                    Pose::new(Vec3::Y, Quat::IDENTITY),
                ],
            ),
        }
        .unwrap();
        assert_below!(scene.after(lower, 3).p[1], -2.11, "change {change}");
    }
}

#[test]
fn a_definition_that_is_read_back_makes_the_same_joint() {
    let mut scene = rig();
    let body = scene.add(cube(1).at(v(1, 2, 3)).rotated(turn(v(1, 2, 3), 40)));
    let def = JointDef::hinge(None, body, v(1, 3, 3), v(1, 0, 1)).limits(r(-0.25), r(0.5));
    let first = scene.join(
        def.motor(Motor::position(r(0.125), r(40), r(2)))
            .break_force(r(1e6)),
    );
    let read = scene.joint(first).def();
    assert_eq!(
        (read.freedoms, read.break_force),
        (def.freedoms, def.break_force(r(1e6)).break_force)
    );
    let second = scene.join(read);
    for frame in scene.joint(second).frames() {
        assert_below!(length(frame.position - v(1, 3, 3)), 1e-7);
        assert_below!(
            length(frame.rotation.rotate(Vec3::X) - v(1, 0, 1).normalized().unwrap()),
            1e-7
        );
    }
}
