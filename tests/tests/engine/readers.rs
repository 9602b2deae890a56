//! What was given can be read back, and a definition can be checked before it is used.

use truestep::query::{Posed, Sweep};
use truestep::*;
use truestep_tests::*;

const CORNERS: [Vec3; 4] = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];

fn roomy(def: WorldDef) -> World<Vec<u64>> {
    let capacity = Capacity::new()
        .geometries(4)
        .geometry_bytes(4096)
        .deformable_bytes(1 << 18);
    World::new(def, capacity, vec![0; capacity.words()]).unwrap()
}

#[test]
fn a_world_has_the_settings_that_it_was_given() {
    for (sleep, speed) in [(true, r(1)), (false, r(2.5))] {
        let world = roomy(WorldDef::new().sleep(sleep).hit_speed(speed));
        assert_eq!((world.allows_sleep(), world.hit_speed()), (sleep, speed));
    }
}

#[test]
fn flags_and_locks_add_up() {
    assert_eq!((Flags::PAIRS_FULL | Flags::CLAMPED).to_bits(), 0b101);
    let mut locks = Locks::MOVE_X | Locks::MOVE_Y;
    locks |= Locks::MOVE_Z;
    assert_eq!(locks, Locks::POSITION);
}

#[test]
fn a_posed_shape_and_a_sweep_give_back_where_they_are() {
    let (mut rng, cube) = (
        Rng::new(3),
        Posed::at(Shape::cube(r(1)), Vec3::ZERO).unwrap(),
    );
    for _ in 0..100 {
        let pose = Pose::new(rng.direction() * r(1000), rng.rotation());
        let sweep = Sweep::new(cube.with_pose(pose).unwrap(), v(0, -4, 0)).unwrap();
        let found = sweep.shape().pose();
        assert_eq!(found.position, pose.position);
        for axis in [Vec3::X, Vec3::Y] {
            assert!((found.rotation.rotate(axis) - pose.rotation.rotate(axis)).length() < r(1e-6));
        }
        assert!((sweep.direction() - Vec3::NEG_Y).length() < r(1e-6));
        assert!(sweep.length().dist(r(4)) < r(1e-6));
    }
}

#[test]
fn halfway_between_two_rotations_is_half_the_turn() {
    let turn = |radians| Quat::from_axis_angle(Vec3::Y, r(radians)).unwrap();
    let halfway = Quat::IDENTITY.nlerp(turn(1.0), r(0.5));
    assert!((halfway.rotate(Vec3::X) - turn(0.5).rotate(Vec3::X)).length() < r(1e-7));
}

#[test]
fn geometry_gives_back_its_parts() {
    let mut world = roomy(WorldDef::new());
    let hull = world
        .add_hull(HullDef::new(&CORNERS).rounding(r(0.25)))
        .unwrap();
    let bounds = world.geometry(hull).unwrap().bounds();
    assert!((bounds.size() - Vec3::splat(r(1.5))).length() < r(1e-5));

    let mesh = world
        .add_mesh(MeshDef::new(&CORNERS[..3], &[[0, 1, 2]]))
        .unwrap();
    assert!(matches!(world.geometry(mesh), Ok(Geometry::Mesh(mesh)) if mesh.vertex_count() == 3));

    let brick = Child::new(Shape::cube(r(0.25)));
    let pair = world
        .add_compound(&[brick, brick.at(v(0, 0.25, 0))])
        .unwrap();
    let Ok(Geometry::Compound(compound)) = world.geometry(pair) else {
        panic!("it is a compound");
    };
    assert_eq!(
        compound.child(1).map(|child| child.pose.position),
        Some(v(0, 0.25, 0))
    );
    assert!(compound.child(2).is_none());

    let body = world
        .add_body(BodyDef::dynamic(Shape::geometry(pair)))
        .unwrap();
    let mortar = [Bond::new(0, 1, r(10))];
    let id = world
        .add_deformable(BreakableDef::new(body, 2, &mortar).user_data(7))
        .unwrap();
    assert_eq!(world.breakable(id).unwrap().piece_count(), 2);
    assert_eq!(world.deformable_user_data(id), Ok(7));
}

#[test]
fn a_fluid_gives_back_its_emitter() {
    let mut world = roomy(WorldDef::new());
    let tap = [Emitter {
        position: Vec3::Y,
        velocity: Vec3::NEG_Y,
        radius: r(0.1),
    }];
    let id = world
        .add_deformable(FluidDef::new(r(0.1)).particles(8).emitters(&tap))
        .unwrap();
    let fluid = world.fluid(id).unwrap();
    assert_eq!((fluid.emitter(0), fluid.emitter(1)), (Some(tap[0]), None));
}

#[test]
fn a_falling_rope_is_not_at_rest_and_touches_nothing_until_it_lands() {
    let mut world = roomy(WorldDef::new());
    world.add_body(BodyDef::fixed(Shape::plane())).unwrap();
    assert!(world.is_at_rest());
    let rope = world
        .add_deformable(SoftDef::rope(&CORNERS[..2], 4).at(Vec3::Y))
        .unwrap();
    world.step();
    assert!(!world.is_at_rest() && world.soft(rope).unwrap().contact_count() == 0);
    let touches = (0..60).map(|_| {
        world.step();
        world.soft(rope).unwrap().contact_count()
    });
    assert!(touches.max() > Some(0));
}

#[test]
fn a_definition_is_refused_before_it_is_built() {
    let quantity = |checked| match checked {
        Err(Error::OutOfRange { quantity, .. }) => quantity,
        other => panic!("{other:?}"),
    };
    assert_eq!(
        quantity(HullDef::new(&CORNERS).max_vertices(3).validate()),
        "max_vertices"
    );
    assert_eq!(
        quantity(Controls::default().brake(r(2)).validate()),
        "brake"
    );
    assert_eq!(quantity(HeightFieldDef::new(0, 1, 2).validate()), "columns");

    let flipbook = |triangles| FlipbookDef::new(&CORNERS, 4, triangles).validate();
    assert_eq!(flipbook(&[[0, 1, 3]]), Ok(()));
    assert_eq!(
        flipbook(&[[0, 1, 4]]),
        Err(GeometryError::Malformed("triangles").into())
    );

    let table = |held| FlexibilityDef::new(&CORNERS[..2], held);
    let bar = [TrussMember {
        ends: [0, 1],
        square_millimetres: r(1),
        megapascals: r(1),
    }];
    assert_eq!(table(&[7, 7]).members(&bar).validate(), Ok(()));
    assert_eq!(
        table(&[7, 8]).members(&bar).validate(),
        Err(GeometryError::Malformed("supports").into())
    );
}
