//! Events, sensors, and the contacts of a body.

use truestep::{BodyDef, Capacity, Event, Flags, Pose, Quat, Shape, Vec3, World, WorldDef};
use truestep_tests::*;

/// A letter for each event: Begin, Hit, End, In and Out.
fn letters(events: &[(u64, Event)]) -> String {
    let letter = |(_, event): &(u64, Event)| match event {
        Event::Begin(_) => 'B',
        Event::Hit(_) => 'H',
        Event::End { .. } => 'E',
        Event::Enter { .. } => 'I',
        Event::Leave { .. } => 'O',
        _ => '?',
    };
    events.iter().map(letter).collect()
}

fn watch(scene: &mut Scene, seconds: f64) -> String {
    letters(&scene.watch(&mut NoHooks, seconds))
}

#[test]
fn a_hit_has_its_place_its_speed_and_its_whole_impulse() {
    for (def, restitution) in [
        (ball(0.5), 0.0),
        (ball(0.5), 0.5),
        (cube(1), 0.0),
        (cube(1), 1.0),
    ] {
        for start in [1.0, 1.03, 1.1, 1.15] {
            let mut scene = Scene::weightless([ground().user_data(7)]);
            let def = def
                .at(v(1, start, 2))
                .velocity(v(6, -10, 0))
                .friction(r(0))
                .restitution(r(restitution));
            let id = scene.add(def.mass(r(3)).user_data(9).report_contacts(true));
            let events = scene.watch(&mut NoHooks, 0.5);
            assert_eq!(
                letters(&events),
                if restitution > 0.0 { "BHE" } else { "BH" }
            );
            let Event::Hit(hit) = events[1].1 else {
                unreachable!()
            };
            assert_eq!(hit.parties.map(|party| party.user_data), [7, 9]);
            assert_eq!((hit.parties[1].body, hit.normal), (id, Vec3::Y));
            assert_near!(hit.speed.to_num(), 10.0, 0.001);
            assert_near!(
                hit.impulse.to_num(),
                30.0 * (1.0 + restitution),
                0.1,
                "from {start}"
            );
            assert_below!(
                distance(floats(hit.point), [1.0 + 0.6 * (start - 0.5), 0.0, 2.0]),
                0.002
            );
        }
    }
}

#[test]
fn the_impulse_between_two_moving_bodies_is_what_each_gains() {
    let mut scene = Scene::weightless([ball(0.5).mass(r(64_000)).velocity(v(5, 0, 0))]);
    scene.add(
        ball(0.5)
            .mass(r(0.008))
            .at(v(2, 0, 0))
            .report_contacts(true),
    );
    let Event::Begin(impact) = scene.watch(&mut NoHooks, 1)[0].1 else {
        unreachable!()
    };
    assert_near!(impact.impulse.to_num(), 0.04, 0.0002);
}

#[test]
fn a_touch_begins_once_through_sliding_rolling_and_sleep_and_ends_when_it_does() {
    for def in [ball(0.5).rolling_resistance(r(0.2)), cube(1)] {
        let mut scene = Scene::with(WorldDef::new(), [ground().report_contacts(true)]);
        let id = scene.add(def.at(v(0, 0.51, 0)).velocity(v(3, 0, 0)));
        assert_eq!(watch(&mut scene, 5.0), "B");
        assert!(scene.state(id).asleep);
        let pose = scene.world.body(id).unwrap().pose();
        scene
            .world
            .set_pose(id, Pose::new(pose.position + Vec3::X, pose.rotation))
            .unwrap();
        scene.world.set_mass(id, r(5)).unwrap();
        assert_eq!(watch(&mut scene, 1.0), "");
        scene.world.set_velocity(id, v(0, 3, 0)).unwrap();
        assert_eq!(watch(&mut scene, 1.0), "EBH");
    }
}

#[test]
fn a_near_miss_or_a_pair_that_does_not_ask_makes_no_event() {
    let mut scene = Scene::weightless([cube(1), ball(0.5).at(v(0, 0, 3)).velocity(v(0, 0, -5))]);
    scene.add(block(v(1, 1, 1), v(0, 10, 0)));
    scene.add(
        ball(0.5)
            .at(v(-5, 11.003, 0))
            .velocity(v(20, 0, 0))
            .report_contacts(true),
    );
    assert_eq!(watch(&mut scene, 1.0), "");
}

#[test]
fn removing_a_body_ends_its_touches_in_the_next_step() {
    let zone = block(v(3, 3, 3), v(0, 0, 0)).sensor(true);
    let mut scene = Scene::with(WorldDef::new(), [ground(), zone]);
    let id = scene.add(cube(1).at(v(0, 0.5, 0)).report_contacts(true).user_data(5));
    assert_eq!(watch(&mut scene, 1.0), "BI");
    scene.world.remove_body(id).unwrap();
    assert_eq!(scene.world.events().len(), 0);
    let events = scene.watch(&mut NoHooks, 0.1);
    assert_eq!(letters(&events), "OE");
    assert!(
        matches!(events[0], (61, Event::Leave { visitor, .. }) if visitor.body == id && visitor.user_data == 5)
    );
}

#[test]
fn a_sensor_pushes_nothing_and_says_when_a_body_is_in_it() {
    for shape in [
        Shape::cuboid(v(2, 2, 2)),
        Shape::sphere(r(1)),
        Shape::cylinder(r(1), r(1)),
    ] {
        for visitor in [
            cube(0.5),
            ball(0.25),
            BodyDef::kinematic(Shape::capsule(r(0.25), r(1))),
        ] {
            let mut scene = Scene::weightless([]);
            let zone = scene.add(BodyDef::fixed(shape).sensor(true));
            let id = scene.add(visitor.at(v(-2.26, 0, 0)).velocity(v(2, 0, 0)));
            let events = scene.watch(&mut NoHooks, 3);
            assert_eq!(
                (letters(&events).as_str(), events[0].0, events[1].0),
                ("IO", 31, 106)
            );
            assert!(
                matches!(events[0].1, Event::Enter { sensor, visitor, .. } if (sensor.body, visitor.body) == (zone, id))
            );
            assert!(matches!(events[1].1, Event::Leave { sensor, .. } if sensor.body == zone));
            assert_eq!(scene.state(id).v, [2.0, 0.0, 0.0]);
        }
    }
}

#[test]
fn a_bullet_trips_a_thin_sensor_unless_a_wall_stops_it_first() {
    let (zone, wall) = (
        block(v(0.01, 2, 2), v(3, 0, 0)).sensor(true),
        block(v(0.1, 2, 2), v(2.5, 0, 0)),
    );
    let bullet = ball(0.01).velocity(v(400, 0, 0));
    assert_eq!(watch(&mut Scene::weightless([zone, bullet]), 0.2), "IO");
    assert_eq!(watch(&mut Scene::weightless([zone, bullet, wall]), 0.2), "");
}

#[test]
fn a_moving_sensor_finds_static_and_sleeping_bodies_and_wakes_none() {
    let mut scene = Scene::with(WorldDef::new(), [block(v(1, 1, 1), v(3, 0, 0))]);
    let sleeper = scene.add(cube(1).at(v(6, 0, 0)).asleep(true));
    let probe = scene.add(
        BodyDef::kinematic(Shape::sphere(r(0.5)))
            .sensor(true)
            .velocity(v(3, 0, 0)),
    );
    assert_eq!(watch(&mut scene, 2.0), "IOI");
    scene.world.set_velocity(probe, Vec3::ZERO).unwrap();
    assert_eq!(watch(&mut scene, 1.0), "");
    scene
        .world
        .set_pose(probe, Pose::new(v(3, 0, 0), Quat::IDENTITY))
        .unwrap();
    assert_eq!(watch(&mut scene, 1.0), "OI");
    assert!(scene.state(sleeper).asleep);
}

#[test]
fn a_floor_that_becomes_a_sensor_ends_its_touch_and_is_entered() {
    let mut scene = Scene::with(WorldDef::new(), []);
    let floor = scene.add(ground().report_contacts(true));
    scene.add(cube(1).at(v(0, 0.5, 0)));
    assert_eq!(watch(&mut scene, 1.0), "B");
    scene.world.set_sensor(floor, true).unwrap();
    assert_eq!(watch(&mut scene, 2.0), "EIO");
}

#[test]
fn lost_events_are_flagged_and_change_nothing_else() {
    let [(few, lost), (all, none)] = [2, 64].map(|events| {
        let capacity = Capacity::new().events(events);
        let mut world = World::new(WorldDef::new(), capacity, vec![0; capacity.words()]).unwrap();
        world.add_body(ground().report_contacts(true)).unwrap();
        for i in 0..5 {
            world.add_body(ball(0.5).at(v(2 * i, 0.5, 0))).unwrap();
        }
        let report = world.step();
        (
            (report.events, world.hash()),
            (report.flags, world.events().len()),
        )
    });
    assert_eq!((few, few.0), (all, 5));
    assert_eq!((lost, none), ((Flags::EVENTS_FULL, 2), (Flags::NONE, 5)));
}

#[test]
fn the_contacts_of_a_resting_body_bear_its_weight() {
    let mut scene = Scene::with(WorldDef::new(), [slope(20.0)]);
    let id = scene.add(posed(cube(1).mass(r(10)), on_slope(20.0, 0.5)));
    scene.add(posed(
        BodyDef::fixed(Shape::sphere(r(0.5))),
        on_slope(20.0, 1.515),
    ));
    assert!(scene.after(id, 2).asleep);
    let contacts: Vec<_> = scene.world.contacts_of(id).unwrap().collect();
    let [contact] = contacts[..] else {
        panic!("{contacts:?}")
    };
    assert_eq!(
        (contact.bodies()[0].id(), contact.points().count()),
        (id, 4)
    );
    let load = contact.points().map(|point| point.force).sum();
    assert_below!(
        distance(
            floats(contact.normal() * load + contact.friction_force()),
            [0.0, -10.0 * G, 0.0]
        ),
        0.1
    );
    for point in contact.points() {
        assert_near!(
            point.position.dot(contact.normal()).to_num(),
            -point.separation.to_num::<f64>(),
            1e-5
        );
        assert_below!(point.separation.abs().to_num(), 0.001);
    }
}
