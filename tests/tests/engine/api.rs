//! Handles, refusals and full pools.

use truestep::{
    BodyDef, BodyId, Capacity, Error, Flags, HeightFieldDef, Memory, Pool, Quat, Real, Shape,
    World, WorldDef,
};
use truestep_game::jeep::JEEP;
use truestep_tests::*;

fn world_of(capacity: Capacity) -> World<Vec<u64>> {
    World::new(WorldDef::new(), capacity, vec![0; capacity.words()]).unwrap()
}

#[test]
fn a_stale_handle_is_refused_after_70_000_reuses_of_its_slot() {
    let mut world = world_of(Capacity::new());
    let stale = world.add_body(ball(1)).unwrap();
    let mut current = stale;
    for _ in 0..70_000 {
        world.remove_body(current).unwrap();
        current = world.add_body(ball(1)).unwrap();
        assert_eq!(
            (current.index(), world.body(stale).err()),
            (stale.index(), Some(Error::StaleHandle))
        );
    }
    assert_eq!(
        world
            .body(BodyId::from_bits(current.to_bits()))
            .unwrap()
            .id(),
        current
    );
    assert_eq!(world.wake(BodyId::from_bits(0)), Err(Error::StaleHandle));
}

#[test]
fn a_value_out_of_range_is_refused_by_name_and_changes_nothing() {
    let mut world = world_of(Capacity::new());
    let hash = world.hash();
    for (def, name) in [
        (ball(-1), "radius"),
        (cube(101), "size"),
        (BodyDef::dynamic(Shape::wheel(r(1), r(0))), "width"),
        (ball(1).mass(Real::ZERO), "mass"),
        (ball(1).at(v(0, 5e6, 0)), "position"),
        (
            ball(1).rotated(Quat::new(r(0), r(0), r(0), r(0))),
            "rotation",
        ),
        (ball(1).velocity(v(400, 400, 0)), "velocity"),
        (ball(1).spin(v(0, 1001, 0)), "spin"),
        (ball(1).friction(r(-0.1)), "friction"),
        (ball(1).restitution(r(1.1)), "restitution"),
    ] {
        assert!(
            matches!(world.add_body(def), Err(Error::OutOfRange { quantity, .. }) if quantity == name),
            "{name}"
        );
    }
    assert_eq!(
        world.add_body(BodyDef::dynamic(Shape::plane())),
        Err(Error::ShapeMustBeStatic)
    );
    assert_eq!(
        world.add_body(ground().velocity(v(1, 0, 0))),
        Err(Error::WrongBodyKind)
    );
    assert_eq!(world.hash(), hash);
    assert_eq!(
        ball(-1).validate().unwrap_err().to_string(),
        "radius is -1, but must be from 0.005 to 50"
    );
}

#[test]
fn too_little_memory_or_geometry_is_refused() {
    let needed = Capacity::new().bytes();
    let result = World::new(WorldDef::new(), Capacity::new(), Memory::<64>::new());
    assert_eq!(
        result.err(),
        Some(Error::MemoryTooSmall { needed, given: 64 })
    );
    let result = World::new(
        WorldDef::new(),
        Capacity::new().bodies(u32::MAX),
        Memory::<64>::new(),
    );
    assert!(matches!(
        result,
        Err(Error::OutOfRange {
            quantity: "bodies",
            ..
        })
    ));

    let result =
        world_of(Capacity::new().geometries(1)).add_height_field(HeightFieldDef::new(4, 3, 2));
    assert_eq!(
        result,
        Err(Error::GeometryTooShort {
            needed: 16,
            given: 0
        })
    );
}

#[test]
fn a_full_pool_of_bodies_is_an_error_and_the_world_goes_on() {
    let mut world = world_of(Capacity::new().bodies(4).vehicles(1));
    let hash = world.hash();
    assert_eq!(world.add_vehicle(JEEP), Err(Error::Full(Pool::Bodies)));
    assert_eq!(world.hash(), hash);
    let ids = [0, 3, 6, 9].map(|x| world.add_body(ball(1).at(v(x, 0, 0))).unwrap());
    assert_eq!(world.add_body(ball(1)), Err(Error::Full(Pool::Bodies)));
    world.remove_body(ids[1]).unwrap();
    world.add_body(ball(1).at(v(3, 0, 0))).unwrap();
    assert!(world.step().flags.is_empty());
}

#[test]
fn full_pairs_or_contacts_raise_a_flag_until_there_is_room() {
    for (capacity, flag) in [
        (Capacity::new().pairs(2), Flags::PAIRS_FULL),
        (Capacity::new().contacts(2), Flags::CONTACTS_FULL),
    ] {
        let mut world = world_of(capacity);
        let ids = [0, 3, 6].map(|x| world.add_body(cube(1).at(v(x, 0.5, 0))).unwrap());
        world.add_body(ground()).unwrap();
        assert_eq!([world.step().flags, world.step().flags], [flag; 2]);
        world.remove_body(ids[0]).unwrap();
        assert!((0..60).all(|_| world.step().flags.is_empty()));
        assert_near!(
            world.body(ids[2]).unwrap().position().y.to_num(),
            0.5,
            0.002
        );
    }
}

#[test]
fn a_body_that_falls_for_ever_is_flagged_and_never_wraps() {
    let mut world = world_of(Capacity::new());
    let stone = world
        .add_body(ball(1).at(v(0, -3_999_000, 0)).velocity(v(0, -499, 0)))
        .unwrap();
    let flags = (0..200).fold(Flags::NONE, |flags, _| flags | world.step().flags);
    assert_eq!(
        flags.names().collect::<Vec<_>>(),
        ["clamped", "out_of_world"]
    );
    assert_eq!(world.body(stone).unwrap().position().y, -4_000_000);
}

#[test]
fn a_vehicle_is_removed_only_whole() {
    let mut world = world_of(Capacity::new().vehicles(1));
    let jeep = world.add_vehicle(JEEP).unwrap();
    let wheel = world.vehicle(jeep).unwrap().wheels().next().unwrap().id();
    assert_eq!(world.remove_body(wheel), Err(Error::PartOfVehicle));
    assert_eq!(world.add_vehicle(JEEP), Err(Error::Full(Pool::Vehicles)));
    world.remove_vehicle(jeep).unwrap();
    assert_eq!(
        (world.bodies().count(), world.vehicle(jeep).err()),
        (0, Some(Error::StaleHandle))
    );
}

#[test]
fn a_world_can_move_to_another_thread() {
    let mut world = world_of(Capacity::new());
    assert_eq!(
        std::thread::spawn(move || (world.step(), world.steps()).1)
            .join()
            .unwrap(),
        1
    );
}
