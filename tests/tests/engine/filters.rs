//! The four ways to keep bodies apart, and what a hook can do to a contact.

use truestep::{
    BodyDef, BodyId, BodyPair, ContactEdit, Error, Filter, Hooks, Material, PairRule, Pose, Quat,
    Shape, WorldDef,
};
use truestep_tests::*;

/// A floor, and a cube that sleeps on it.
fn resting() -> (Scene, BodyId, BodyId) {
    let mut scene = Scene::with(WorldDef::new(), []);
    let (floor, id) = (scene.add(ground()), scene.add(cube(1).at(v(0, 0.5, 0))));
    assert!(scene.after(id, 1).asleep);
    (scene, floor, id)
}

fn falls(scene: &mut Scene, id: BodyId) -> bool {
    scene.after(id, 1).p[1] < -3.0
}

#[test]
fn bodies_meet_only_if_each_has_the_other_in_its_mask() {
    for (floor, own, meets) in [
        ((1, 2), (2, 1), true),
        ((1, 2), (2, 4), false),
        ((1, 4), (2, 1), false),
        ((1 << 31, 6), (4, !0), true),
    ] {
        let mut scene = Scene::new([ground().filter(Filter::new(floor.0, floor.1))]);
        let id = scene.add(cube(1).at(v(0, 0.5, 0)).filter(Filter::new(own.0, own.1)));
        assert_eq!(falls(&mut scene, id), !meets);
    }
}

#[test]
fn a_change_of_filter_on_either_side_drops_a_sleeper() {
    for side in 0..2 {
        let (mut scene, floor, id) = resting();
        scene
            .world
            .set_filter([floor, id][side], Filter::DEFAULT)
            .unwrap();
        assert!(scene.state(id).asleep, "nothing has changed");
        scene
            .world
            .set_filter([floor, id][side], Filter::new(1, 0))
            .unwrap();
        assert!(falls(&mut scene, id));
    }
}

#[test]
fn a_change_of_filter_pairs_bodies_that_are_already_near() {
    let mut scene = Scene::new([]);
    let floor = scene.add(ground().filter(Filter::new(0, 0)));
    let id = scene.add(cube(1).at(v(0, 0.52, 0)));
    scene.step();
    scene.world.set_filter(floor, Filter::DEFAULT).unwrap();
    assert!(!falls(&mut scene, id));
}

#[test]
fn a_rule_holds_for_its_pair_alone_wherever_they_go() {
    let (mut scene, floor, ghost) = resting();
    let other = scene.add(cube(1).at(v(3, 0.5, 0)));
    scene
        .world
        .set_pair_rule(ghost, floor, PairRule::Never)
        .unwrap();
    assert!(falls(&mut scene, ghost) && !falls(&mut scene, other));
    let put_back = |scene: &mut Scene| {
        scene
            .world
            .set_pose(ghost, Pose::new(v(0, 0.5, 0), Quat::IDENTITY))
            .unwrap();
        scene.world.set_velocity(ghost, v(0, 0, 0)).unwrap();
    };
    put_back(&mut scene);
    scene.world.set_shape(ghost, Shape::sphere(r(0.5))).unwrap();
    assert!(falls(&mut scene, ghost));
    assert_eq!(scene.world.pair_rule(floor, ghost), Ok(PairRule::Never));

    scene.world.set_filter(ghost, Filter::new(0, 0)).unwrap();
    scene
        .world
        .set_pair_rule(floor, ghost, PairRule::Always)
        .unwrap();
    scene.run(1);
    put_back(&mut scene);
    assert!(!falls(&mut scene, ghost));
    scene
        .world
        .set_pair_rule(floor, ghost, PairRule::Filtered)
        .unwrap();
    assert!(falls(&mut scene, ghost));
    assert_eq!(
        scene.world.set_pair_rule(floor, floor, PairRule::Never),
        Err(Error::SameBody)
    );
}

#[test]
fn a_rule_goes_with_its_body() {
    let (mut scene, floor, ghost) = resting();
    scene
        .world
        .set_pair_rule(ghost, floor, PairRule::Never)
        .unwrap();
    scene.world.remove_body(ghost).unwrap();
    let heir = scene.add(cube(1).at(v(0, 0.5, 0)));
    assert_eq!(heir.index(), ghost.index());
    assert!(!falls(&mut scene, heir));
}

#[test]
fn a_hook_keeps_a_pair_apart_for_as_long_as_it_says() {
    struct Trapdoor(bool);
    impl Hooks for Trapdoor {
        fn allows_pair(&mut self, pair: &BodyPair<'_>) -> bool {
            !(self.0 && pair.bodies().iter().any(|body| body.user_data() == 1))
        }
    }
    let mut scene = Scene::new([ground().user_data(1), block(v(9, 1, 9), v(0, -5.5, 0))]);
    let id = scene.add(cube(1).at(v(0, 0.5, 0)));
    scene.watch(&mut Trapdoor(false), 1);
    assert_near!(scene.state(id).p[1], 0.5, 0.001);
    scene.watch(&mut Trapdoor(true), 2);
    assert_near!(scene.state(id).p[1], -4.5, 0.001);
}

/// Edits the contacts of the body whose user data is 1.
struct Marked<F>(F);

impl<F: FnMut(&mut ContactEdit<'_>)> Hooks for Marked<F> {
    fn edit_contact(&mut self, contact: &mut ContactEdit<'_>) {
        if contact.put_first(|body| body.user_data() == 1) {
            self.0(contact);
        }
    }
}

/// Shapes that come before and after a box in a pair.
fn riders() -> [BodyDef; 3] {
    [
        ball(0.25),
        cube(0.5),
        BodyDef::dynamic(Shape::cuboid(v(30, 0.5, 30))),
    ]
}

#[test]
fn a_body_jumps_through_a_one_way_platform_and_lands_on_it() {
    let mut one_way = Marked(|contact: &mut ContactEdit<'_>| {
        if contact.normal().y < r(0.7) || contact.separation() < r(-0.02) {
            contact.discard();
        }
    });
    for def in riders() {
        let mut scene = Scene::new([block(v(20, 0.2, 20), v(0, 2, 0)).user_data(1)]);
        let id = scene.add(def.velocity(v(0, 8, 0)));
        scene.watch(&mut one_way, 0.8);
        assert_near!(scene.state(id).p[1], 6.4 - 0.32 * G, 0.002);
        scene.watch(&mut one_way, 2);
        assert_near!(scene.state(id).p[1], 2.35, 0.001);
    }
}

#[test]
fn a_belt_drags_by_friction_and_only_while_the_hook_says() {
    let mut belt = Marked(|contact: &mut ContactEdit<'_>| {
        contact.set_surface_velocity(v(1.2, 9, -1.6)).unwrap()
    });
    for def in riders() {
        let mut scene = Scene::new([block(v(20, 1, 20), v(0, -0.5, 0)).user_data(1)]);
        let id = scene.add(def.at(v(0, 0.25, 0)).lock_rotation(true));
        scene.watch(&mut belt, 0.2);
        assert_near!(scene.state(id).speed(), 0.5 * G * 0.2, 0.01);
        scene.watch(&mut belt, 1);
        assert_below!(distance(scene.state(id).v, [1.2, 0.0, -1.6]), 0.001);
        assert_below!(scene.after(id, 1).speed(), 0.001);
    }
}

#[test]
fn a_hook_changes_the_material_of_a_resting_contact_for_one_step() {
    let mut ice = Marked(|contact: &mut ContactEdit<'_>| {
        assert_near!(contact.material().friction.to_num(), 0.5, 1e-6);
        contact
            .set_material(Material::new().friction(r(0)))
            .unwrap();
    });
    let mut scene = Scene::new([slope(10.0).user_data(1)]);
    let id = scene.add(posed(cube(1), on_slope(10.0, 0.5)));
    scene.run(1);
    scene.watch(&mut ice, 0.5);
    assert_near!(
        scene.state(id).speed(),
        0.5 * G * 10_f64.to_radians().sin(),
        0.005
    );
    assert_below!(scene.after(id, 1).speed(), 0.001);
}

#[test]
fn hooks_that_change_nothing_leave_the_same_bits() {
    let scene = || {
        Scene::with(
            WorldDef::new(),
            [ground(), cube(1).at(v(0, 1, 0)), ball(0.5).at(v(0.2, 3, 0))],
        )
    };
    let (mut plain, mut hooked) = (scene(), scene());
    plain.run(3);
    hooked.watch(&mut NoHooks, 3);
    assert_eq!(plain.world.hash(), hooked.world.hash());
}
