//! Changes to bodies between steps, and bodies that start asleep.

use truestep::{
    BodyDef, BodyKind, Error, Locks, MassDef, Material, Pose, Quat, Shape, Vec3, WorldDef,
};
use truestep_tests::*;

fn sleepy(bodies: impl IntoIterator<Item = BodyDef>) -> Scene {
    Scene::with(WorldDef::new(), bodies)
}

#[test]
fn a_shelf_that_becomes_dynamic_falls_with_its_load_and_one_that_freezes_stays() {
    let mut scene = sleepy([ground()]);
    let shelf = scene.add(block(v(2, 0.2, 2), v(0, 5, 0)).mass(r(40)));
    let load = scene.add(cube(0.5).at(v(0, 5.35, 0)));
    assert!(scene.after(load, 1).asleep);
    scene.world.set_kind(shelf, BodyKind::Dynamic).unwrap();
    assert_eq!(scene.world.body(shelf).unwrap().mass(), 40);
    let height = scene.after(shelf, 0.5).p[1];
    assert_near!(height, 5.0 - G / 8.0, 0.02);
    scene.world.set_kind(shelf, BodyKind::Static).unwrap();
    assert_near!(scene.after(load, 2).p[1], height + 0.35, 0.002);
    assert_eq!(
        (scene.state(shelf).p[1], scene.state(shelf).v),
        (height, [0.0; 3])
    );
}

#[test]
fn a_body_keeps_its_pose_and_its_mass_through_every_change_of_kind() {
    let mut scene = sleepy([]);
    let def = BodyDef::dynamic(Shape::cone(r(0.5), r(2)))
        .at(v(1, 2, 3))
        .rotated(turn(v(1, 2, 3), 40));
    let id = scene.add(def.mass(r(7)).centre_of_mass(v(0.1, 0.2, 0)));
    let read = |scene: &Scene| {
        let body = scene.world.body(id).unwrap();
        (
            body.pose(),
            body.mass(),
            body.centre_of_mass(),
            body.inertia_per_mass(),
        )
    };
    let before = read(&scene);
    for kind in [BodyKind::Kinematic, BodyKind::Static, BodyKind::Kinematic] {
        scene.world.set_kind(id, kind).unwrap();
        scene.step();
        assert_eq!((read(&scene).0, read(&scene).2), (before.0, v(1, 2, 3)));
    }
    scene.world.set_kind(id, BodyKind::Dynamic).unwrap();
    assert_eq!(read(&scene), before);
}

#[test]
fn a_change_that_cannot_be_is_refused_and_changes_nothing() {
    let mut scene = sleepy([]);
    let [plane, slab, id] =
        [BodyDef::fixed(Shape::plane()), ground(), cube(1)].map(|def| scene.add(def));
    let (world, hash) = (&mut scene.world, Scene::new([]).world.hash());
    let before = world.hash();
    assert_ne!(before, hash);
    assert_eq!(
        world.set_kind(plane, BodyKind::Dynamic),
        Err(Error::ShapeMustBeStatic)
    );
    assert_eq!(
        world.set_shape(id, Shape::plane()),
        Err(Error::ShapeMustBeStatic)
    );
    assert_eq!(
        world.move_kinematic(id, Pose::IDENTITY),
        Err(Error::WrongBodyKind)
    );
    for (refused, name) in [
        (world.set_kind(slab, BodyKind::Kinematic), "size"),
        (world.set_mass(id, r(0)), "mass"),
        (
            world.set_mass_def(id, MassDef::new().centre_of_mass(v(0, 119.9, 0))),
            "reach from the centre of mass",
        ),
        (
            world.set_material(id, Material::new().rolling_resistance(r(2))),
            "rolling_resistance",
        ),
        (world.set_damping(id, r(0), r(-1)), "spin_damping"),
    ] {
        assert!(
            matches!(refused, Err(Error::OutOfRange { quantity, .. }) if quantity == name),
            "{refused:?}"
        );
    }
    assert_eq!(world.hash(), before);
}

#[test]
fn a_new_shape_moves_what_sleeps_on_it() {
    for (shape, top) in [
        (Shape::cuboid(v(2, 0.4, 2)), 0.4),
        (Shape::cylinder(r(1), r(1.2)), 1.2),
    ] {
        let mut scene = sleepy([ground()]);
        let (base, load) = (
            scene.add(cube(1).at(v(0, 0.5, 0))),
            scene.add(cube(0.5).at(v(0, 1.25, 0))),
        );
        assert!(scene.after(load, 1).asleep);
        scene.world.set_shape(base, shape).unwrap();
        assert_near!(scene.after(load, 2).p[1], top + 0.25, 0.002);
        assert_eq!(scene.world.body(base).unwrap().mass(), 1000);
    }
}

#[test]
fn a_new_mass_tips_a_seesaw() {
    let plank = BodyDef::dynamic(Shape::cuboid(v(4, 0.1, 1)))
        .at(v(0, 0.05, 0))
        .mass(r(10));
    let mut scene = sleepy([block(v(0.4, 1, 1), v(0, -0.5, 0)), plank]);
    let [left, right] = [-1.5, 1.5].map(|x| scene.add(cube(0.4).at(v(x, 0.3, 0)).mass(r(20))));
    assert!(scene.after(left, 2).asleep);
    scene.world.set_mass(right, r(40)).unwrap();
    assert_below!(scene.after(right, 0.5).p[1], 0.2);
}

#[test]
fn a_new_centre_of_mass_leaves_each_point_its_velocity() {
    let mut scene = Scene::weightless([]);
    let id = scene.add(cube(1).spin(v(0, 0, 2)));
    let corner = |scene: &Scene| scene.world.body(id).unwrap().velocity_at(v(0.5, 0.5, 0));
    let before = corner(&scene);
    scene
        .world
        .set_mass_def(id, MassDef::new().centre_of_mass(v(0.25, 0, 0)))
        .unwrap();
    assert_eq!(
        (corner(&scene), scene.state(id).v),
        (before, [0.0, 0.5, 0.0])
    );
}

#[test]
fn a_new_material_or_fewer_locks_let_a_sleeper_go() {
    let mut scene = sleepy([]);
    let hill = scene.add(slope(10.0));
    let slider = scene.add(posed(cube(1), on_slope(10.0, 0.5)));
    let hanger = scene.add(cube(1).at(v(0, 90, 0)).locks(Locks::POSITION));
    assert!(scene.after(slider, 1).asleep && scene.state(hanger).asleep);
    scene
        .world
        .set_material(hill, Material::new().friction(r(0)))
        .unwrap();
    scene.world.set_locks(hanger, Locks::NONE).unwrap();
    assert_near!(
        scene.after(slider, 1).speed(),
        G * 10_f64.to_radians().sin(),
        0.01
    );
    assert_near!(scene.state(hanger).speed(), G, 0.001);
}

#[test]
fn a_kinematic_body_follows_its_targets_carries_its_load_and_stops() {
    let mut scene = sleepy([]);
    let lift = scene.add(BodyDef::kinematic(Shape::cuboid(v(4, 0.2, 4))));
    let load = scene.add(cube(1).at(v(0, 0.6, 0)));
    assert!(scene.after(load, 1).asleep);
    for step in 1..=120 {
        let ease = (1.0 - (f64::from(step) / 120.0 * std::f64::consts::PI).cos()) / 2.0;
        let target = Pose::new(v(ease, 2.0 * ease, 0), turn(Vec3::Y, 60.0 * ease));
        scene.world.move_kinematic(lift, target).unwrap();
        scene.step();
        assert_below!(distance(scene.state(lift).p, floats(target.position)), 1e-6);
        assert_below!(
            distance(
                floats(scene.state(lift).q.rotate(Vec3::X)),
                floats(target.rotation.rotate(Vec3::X))
            ),
            1e-5
        );
    }
    let end = scene.after(load, 2);
    assert!(end.asleep);
    assert_below!(distance(end.p, [1.0, 2.6, 0.0]), 0.03);
    assert_eq!(scene.state(lift).v, [0.0; 3]);

    let half_turn = Pose::new(v(1, 2, 0), Quat::new(r(0), r(-0.9), r(0), r(0.1)));
    scene.world.move_kinematic(lift, half_turn).unwrap();
    assert_below!(scene.state(lift).w[1].abs(), std::f64::consts::PI * RATE);
}

#[test]
fn a_force_at_a_point_is_a_force_and_a_torque() {
    let mut scene = Scene::weightless([]);
    let id = scene.add(cube(1).mass(r(6)).at(v(5, 0, 0)));
    scene
        .world
        .apply_force_at(id, v(0, 60, 0), v(5.5, 0, 0))
        .unwrap();
    let end = scene.after(id, 0.1);
    assert_near!(end.v[1], 10.0 / RATE, 1e-5);
    assert_near!(end.w[2], 30.0 / RATE, 1e-4);
}

#[test]
fn a_column_that_starts_asleep_stays_put_and_wakes_as_one() {
    for floor_first in [true, false] {
        let mut scene = sleepy(floor_first.then(ground));
        let column = [0.49, 1.48, 2.47].map(|y| scene.add(cube(1).at(v(0, y, 0)).asleep(true)));
        if !floor_first {
            scene.add(ground());
        }
        scene.run(1);
        assert_eq!(scene.world.moved_bodies().count(), 0);
        assert_eq!(
            scene.world.body(column[2]).unwrap().position(),
            v(0, 2.47, 0)
        );
        scene.world.wake(column[0]).unwrap();
        scene.step();
        assert!(scene.world.moved_bodies().map(|body| body.id()).eq(column));
    }
}

#[test]
fn a_sleeper_ignores_a_touch_under_its_threshold_and_wakes_to_one_over() {
    let mut scene = sleepy([]);
    let ledge = scene.add(
        BodyDef::dynamic(Shape::cuboid(v(4, 0.2, 4)))
            .mass(r(10))
            .asleep(true)
            .wake_speed(r(3)),
    );
    let gentle = scene.add(cube(0.5).at(v(1, 0.6, 0)));
    let resting = scene.after(gentle, 2);
    assert_near!(resting.p[1], 0.35, 0.001);
    assert!(resting.asleep);
    scene.world.apply_impulse(gentle, v(50, 0, 0)).unwrap();
    scene.run(2);
    assert!(scene.state(ledge).asleep && scene.state(ledge).p == [0.0; 3]);

    scene.add(ball(0.2).at(v(-1, 1.3, 0)));
    scene.run(1.5);
    assert_below!(scene.state(ledge).p[1], -3.0);
    assert_below!(scene.state(gentle).p[1], -3.0);
}

#[test]
fn a_body_is_listed_as_moved_up_to_the_step_in_which_it_falls_asleep() {
    let mut scene = sleepy([ground()]);
    let id = scene.add(cube(1).at(v(0, 1, 0)).user_data(u64::MAX));
    for _ in 0..120 {
        let before = scene.state(id);
        scene.step();
        let listed: Vec<_> = scene
            .world
            .moved_bodies()
            .map(|body| body.user_data())
            .collect();
        assert_eq!(
            listed,
            if before.asleep {
                vec![]
            } else {
                vec![u64::MAX]
            }
        );
    }
    assert!(scene.state(id).asleep);
}
