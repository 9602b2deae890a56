//! Determinism, memory, sleep and refusals.

use crate::support::*;

const LINE: &[Vec3] = &[Vec3::ZERO, vec3!(1, 0, 0)];

/// One of everything, all meeting.
fn crowd(capacity: Capacity, lanes: Lanes, origin: Vec3) -> TestWorld {
    let memory =
        vec![0x9e37_79b9_7f4a_7c15_u64.wrapping_mul(capacity.words() as u64); capacity.words()];
    let mut world = World::with_baked(WorldDef::new(), capacity, memory, Vec::new()).unwrap();
    world.set_lanes(lanes);
    world
        .add_force_field(ForceField::air(Air::new().wind(v(4, 0, 1))))
        .unwrap();
    world.add_body(ground().at(origin + v(0, -1, 0))).unwrap();
    let weight = world
        .add_body(cube(0.3).mass(r(5)).at(origin + v(0.2, 1.6, 0)))
        .unwrap();
    let (vertices, triangles) = globe(0.2, 3);
    let cloth = sheet(1.3, 9, 1.0)
        .bending(r(0.001))
        .tear(r(60))
        .self_collision(true)
        .pinned(&[0, 8]);
    let softs = [
        cloth,
        SoftDef::rope(LINE, 7).at(v(0.2, 1.75, 0)).pinned(&[7]),
        solid(Shape::sphere(r(0.3)), 0.15)
            .yield_stress(r(5000))
            .at(v(0, 0.5, 0)),
        SoftDef::sheet(&vertices, &triangles)
            .pressure(r(200))
            .stretch(r(500))
            .at(v(-0.2, 1.4, 0.1)),
    ];
    let ids = softs.map(|def| {
        world
            .add_deformable(def.at(def.pose.position + origin))
            .unwrap()
    });
    world.anchor_node(ids[1], 0, weight, false).unwrap();
    world.link_nodes((ids[3], 0), (ids[1], 3), r(0.8)).unwrap();
    let spout = [Emitter {
        position: origin + v(-1, 2, 0),
        velocity: v(3, 0, 0),
        radius: r(0.1),
    }];
    world
        .add_deformable(FluidDef::new(r(0.1)).particles(90).emitters(&spout))
        .unwrap();
    world
}

fn velocities(world: &TestWorld) -> Vec<Vec3> {
    let nodes = world.deformables().flat_map(|(_, thing)| match thing {
        Deformable::Soft(soft) => soft.velocities().collect(),
        Deformable::Fluid(fluid) => fluid.velocities().collect(),
        _ => Vec::new(),
    });
    nodes
        .chain(world.bodies().map(|body| body.velocity()))
        .collect()
}

#[test]
fn the_bits_are_the_same_on_any_lanes_in_any_room_and_far_from_the_origin() {
    let mut wide = crowd(CAPACITY, Lanes::widest(), Vec3::ZERO);
    let mut scalar = crowd(
        CAPACITY.bodies(9).deformable_bytes(1 << 19),
        Lanes::Scalar,
        Vec3::ZERO,
    );
    let mut far = crowd(CAPACITY, Lanes::widest(), v(2_000_000, -1999, 777_777));
    for step in 0..150 {
        assert_eq!(
            (wide.step(), wide.hash()),
            (scalar.step(), scalar.hash()),
            "step {step}"
        );
        far.step();
        assert!(velocities(&far) == velocities(&wide), "step {step}");
    }
}

#[test]
fn a_snapshot_or_a_save_goes_on_to_the_same_bits_in_another_world() {
    let mut world = crowd(CAPACITY, Lanes::widest(), Vec3::ZERO);
    (0..40).for_each(|_| _ = world.step());
    let (snapshot, mut save) = (snapshot_of(&world), vec![0; world.save_len()]);
    world.save(&mut save).unwrap();
    let end = |world: &mut TestWorld| (0..40).map(|_| (world.step(), world.hash())).last();
    let first_time = end(&mut world);
    world.restore(&snapshot).unwrap();
    assert_eq!(end(&mut world), first_time);
    let mut other = stage([]).world;
    other.load(&save).unwrap();
    assert_eq!(end(&mut other), first_time);

    let needed = world.deformable_bytes_used();
    let small = CAPACITY.deformable_bytes(needed - 8);
    let mut small = World::new(WorldDef::new(), small, vec![0; small.words()]).unwrap();
    let pool = Pool::DeformableBytes;
    assert_eq!(
        small.load(&save),
        Err(RestoreError::NoRoom { pool, needed }.into())
    );
}

#[test]
fn the_hash_follows_each_node() {
    let mut scene = weightless();
    let id = scene.put(SoftDef::rope(LINE, 4));
    let before = scene.world.hash();
    scene
        .world
        .set_node(id, 2, v(0.5, 0.001, 0), Vec3::ZERO)
        .unwrap();
    assert_ne!(scene.world.hash(), before);
}

#[test]
fn removing_one_frees_its_bytes_and_leaves_the_rest_as_they_were() {
    let mut scene = stage([]);
    let ids = [0, 1, 2].map(|i| {
        scene.put(
            sheet(1.0, 4 + i, f64::from(5 * i))
                .pinned(&[0])
                .user_data(i.into()),
        )
    });
    let mut twin = scene.clone();
    let used = scene.world.deformable_bytes_used();
    scene.world.remove_deformable(ids[1]).unwrap();
    assert!(scene.world.deformable_bytes_used() < used * 3 / 4);
    let again = scene.put(SoftDef::rope(LINE, 3).at(v(0, 50, 0)));
    assert_eq!(
        (again.index(), scene.world.soft(ids[1]).err()),
        (1, Some(Error::StaleHandle))
    );
    assert_eq!(
        scene.nodes_after(ids[2], 1).at,
        twin.nodes_after(ids[2], 1).at
    );
    assert_eq!(scene.world.deformable_user_data(ids[2]), Ok(2));
}

#[test]
fn what_is_refused_says_why_and_changes_nothing() {
    let mut scene = stage([]);
    let rope = scene.put(SoftDef::rope(LINE, 4).ties(0));
    let (body, before) = (scene.add(cube(1)), scene.world.hash());
    let (triangle, long) = ([Vec3::ZERO, Vec3::X, Vec3::Y], [Vec3::ZERO, v(101, 0, 0)]);
    let water = |size| FluidDef::new(r(0.01)).fill(Vec3::ZERO, v(size, size, size));
    let cases: [(DeformableDef<'_>, &str); 10] = [
        (
            sheet(1.0, 182, 0.0).into(),
            "nodes in all is 33124, but must be from 1 to 32768",
        ),
        (
            sheet(1.0, 181, 0.0).into(),
            "no room for more bytes of deformable things",
        ),
        (sheet(0.01, 20, 0.0).into(), "distance between nodes"),
        (SoftDef::rope(&long, 9).into(), "length is 101"),
        (
            SoftDef::rope(LINE, 4).pinned(&[5]).into(),
            "pinned is 5, but must be from 0 to 4",
        ),
        (
            SoftDef::rope(LINE, 4).shear(r(1)).into(),
            "shear means nothing",
        ),
        (
            SoftDef::sheet(&triangle, &[[0, 1, 1]]).into(),
            "one end twice",
        ),
        (
            SoftDef::sheet(&triangle, &[[0, 1, 2]])
                .pressure(r(1))
                .into(),
            "two triangles to meet",
        ),
        (water(100).into(), "particles that fill the box"),
        (water(0).into(), "size is 0"),
    ];
    for (def, words) in cases {
        assert!(def.bytes_needed() > 0);
        let message = scene.world.add_deformable(def).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert_eq!(
        scene.world.anchor_node(rope, 0, body, false),
        Err(DeformableError::TiesFull.into())
    );
    assert!(scene.world.apply_node_force(rope, 5, Vec3::X).is_err());
    assert!(scene.world.apply_soft_force(rope, v(1e9, 0, 0)).is_err());
    assert!(scene.world.fluid(rope).is_err());
    assert_eq!(scene.world.hash(), before);
}

#[test]
fn a_body_and_what_bears_it_sleep_together_and_wake_together() {
    type Change<'a> = &'a dyn Fn(&mut TestWorld, BodyId, DeformableId);
    let changes: [Change<'_>; 4] = [
        &|world, floor, _| world.remove_body(floor).unwrap(),
        &|world, floor, _| {
            world
                .set_pose(floor, Pose::new(v(0, -9, 0), Quat::IDENTITY))
                .unwrap()
        },
        &|world, _, jelly| world.remove_deformable(jelly).unwrap(),
        &|world, _, _| world.set_gravity(v(9, -5, 0)).unwrap(),
    ];
    let mut scene = stage_with(WorldDef::new(), []);
    let floor = scene.add(ground());
    let jelly = scene.put(
        solid(Shape::cuboid(v(1, 1, 1)), 0.25)
            .young(r(5e5))
            .at(v(0, 0.5, 0))
            .damping(r(6)),
    );
    let load = scene.add(cube(0.6).mass(r(100)).at(v(0, 1.35, 0)));
    let resting = scene.after(load, 5);
    assert!(resting.asleep && scene.world.soft(jelly).unwrap().is_asleep());
    for change in changes {
        let mut scene = scene.clone();
        change(&mut scene.world, floor, jelly);
        assert!(distance(scene.after(load, 1).p, resting.p) > 0.3);
    }
}

#[test]
fn a_flag_goes_with_a_body_that_is_put_somewhere_else() {
    let mut scene = stage([]);
    let mast = scene.add(BodyDef::kinematic(Shape::sphere(r(0.05))));
    let rope = scene.put(SoftDef::rope(LINE, 6).damping(r(4)));
    scene.world.anchor_node(rope, 0, mast, false).unwrap();
    scene.run(4);
    scene
        .world
        .set_pose(mast, Pose::new(v(500, 0, 0), Quat::IDENTITY))
        .unwrap();
    let end = scene.nodes_after(rope, 0.1);
    assert!(end.low(0) > 499.9 && end.fastest() < 0.1, "{end:?}");
}
