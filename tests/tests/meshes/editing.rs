//! The table of geometry, and changes to geometry between steps.

use truestep::{
    BodyDef, Capacity, Error, Geometry, GeometryError, HeightField, Mesh, Pool, Shape, Vec3, World,
    WorldDef,
};
use truestep_tests::*;

use crate::models::*;

#[test]
fn removing_geometry_frees_its_bytes_and_leaves_the_rest_whole() {
    let mut scene = stage();
    let models = [1, 2, 3].map(|cells| Model::cuboid([1.0; 3], cells));
    let ids = models
        .each_ref()
        .map(|model| scene.world.add_mesh(model.def()).unwrap());
    let size = |scene: &Scene, id| scene.world.geometry(id).unwrap().size() as u32;
    let (before, freed) = (scene.world.geometry_bytes_used(), size(&scene, ids[1]));
    scene
        .world
        .set_geometry_user_data(ids[2], u64::MAX)
        .unwrap();
    let body = scene.add(BodyDef::fixed(Shape::geometry(ids[1])));
    assert_eq!(
        scene.world.remove_geometry(ids[1]),
        Err(GeometryError::InUse.into())
    );
    scene.world.remove_body(body).unwrap();
    scene.world.remove_geometry(ids[1]).unwrap();
    assert_eq!(scene.world.geometry_bytes_used(), before - freed);

    let again = scene.world.add_hull(&models[0].vertices[..]).unwrap();
    assert_eq!(again.index(), ids[1].index());
    assert_eq!(scene.world.geometry(ids[1]), Err(Error::StaleHandle));
    assert_eq!(
        scene
            .world
            .add_body(BodyDef::fixed(Shape::geometry(ids[1]))),
        Err(Error::StaleHandle)
    );
    let mut bytes = vec![0; models[2].def().bytes_needed()];
    assert_eq!(
        scene.world.geometry(ids[2]),
        Mesh::build(models[2].def(), &mut bytes).map(Geometry::Mesh)
    );
    assert_eq!(scene.world.geometry_user_data(ids[2]), Ok(u64::MAX));
}

#[test]
fn a_refused_call_changes_nothing() {
    let model = Model::cuboid([1.0; 3], 1);
    let baked = Mesh::build(model.def(), &mut [0; 4096])
        .unwrap()
        .as_bytes()
        .to_vec();
    let capacity = Capacity::new().geometries(4).geometry_bytes(2048);
    let mut world =
        World::with_baked(WorldDef::new(), capacity, vec![0; capacity.words()], baked).unwrap();
    let flash = world.add_baked_geometry(0).unwrap();
    let copy = world.copy_geometry(flash).unwrap();
    world
        .add_body(BodyDef::dynamic(Shape::geometry(copy)))
        .unwrap();
    let hash = world.hash();
    assert_eq!(
        world.add_mesh(model.def()),
        Err(Error::Full(Pool::GeometryBytes))
    );
    assert_eq!(
        world.add_baked_geometry(1),
        Err(GeometryError::Malformed("tag").into())
    );
    assert_eq!(
        world.set_vertices(flash, 0, &[Vec3::ZERO]),
        Err(GeometryError::ReadOnly.into())
    );
    assert!(matches!(
        world.set_vertices(copy, 23, &[Vec3::ZERO; 2]),
        Err(Error::OutOfRange { .. })
    ));
    assert!(matches!(
        world.set_vertices(copy, 0, &[Vec3::ZERO, v(101, 0, 0)]),
        Err(Error::OutOfRange { .. })
    ));
    assert!(matches!(
        world.set_heights(copy, [0, 0], 1, &[0]),
        Err(Error::WrongShape(_))
    ));
    assert_eq!(world.geometry(copy), world.geometry(flash));
    assert_eq!(world.hash(), hash);
}

#[test]
fn ground_that_rises_and_falls_carries_a_sleeping_box() {
    for as_mesh in [true, false] {
        let mut scene = stage_with(WorldDef::new());
        let id = if as_mesh {
            scene
                .world
                .add_mesh(Model::ground(4, 1.0, |_, _| 0.0).def())
                .unwrap()
        } else {
            scene.heights([5, 5], 1.0, |x, z| if x + z > 3.5 { 1.0 } else { 0.0 })
        };
        scene.add(BodyDef::fixed(Shape::geometry(id)));
        let body = scene.add(cube(0.5).at(v(0, 0.25, 0)));
        assert!(scene.after(body, 1).asleep);
        let lift = |scene: &mut Scene, height: f64| {
            if as_mesh {
                scene.world.move_vertices(id, |_, old| {
                    if old.length() < r(1.8) {
                        Vec3 {
                            y: r(height),
                            ..old
                        }
                    } else {
                        old
                    }
                })
            } else {
                scene
                    .world
                    .set_heights(id, [1, 1], 3, &[(height * 65535.0) as u16; 9])
            }
            .unwrap();
        };
        for step in 1..=60 {
            lift(&mut scene, 0.5 * f64::from(step) / 60.0);
            scene.step();
        }
        let raised = scene.after(body, 1.5);
        assert!(raised.asleep);
        assert_near!(raised.p[1], 0.75, 0.001, "mesh: {as_mesh}");
        assert_below!(raised.p[0].hypot(raised.p[2]), 0.01, "mesh: {as_mesh}");
        lift(&mut scene, 0.1);
        assert_near!(scene.after(body, 1).p[1], 0.35, 0.001, "mesh: {as_mesh}");
    }
}

#[test]
fn a_deformed_mesh_is_as_sound_as_a_new_one() {
    let mut scene = stage();
    let id = scene
        .world
        .add_mesh(Model::ground(12, 0.5, |_, _| 0.0).scrambled(0.0).def())
        .unwrap();
    let fold = |index: u32, old: Vec3| {
        if index.is_multiple_of(50) {
            Vec3::ZERO
        } else {
            old + Vec3::Y * old.x.abs()
        }
    };
    scene.world.move_vertices(id, fold).unwrap();
    let geometry = scene.world.geometry(id).unwrap();
    assert_eq!(geometry.bounds().high.y, r(3));
    assert_eq!(
        Geometry::new(geometry.write_to(&mut vec![0; geometry.size()]).unwrap()),
        Ok(geometry)
    );
}

#[test]
fn edits_roll_back() {
    let mut scene = stage();
    let floor = scene
        .world
        .add_mesh(Model::ground(6, 1.0, |_, _| 0.0).def())
        .unwrap();
    scene.add(BodyDef::fixed(Shape::geometry(floor)));
    let def = mover(&mut scene, "compound");
    scene.add(def);
    let snapshot = snapshot_of(&scene.world);
    let play = |scene: &mut Scene, tilt: f64| {
        scene.world.restore(&snapshot).unwrap();
        scene
            .world
            .move_vertices(floor, |_, old| old + Vec3::Y * old.x * r(tilt))
            .unwrap();
        let def = mover(scene, "hull");
        scene.add(shifted(def, v(0.1, 1, 0)));
        scene.run(1);
        scene.world.hash()
    };
    let [first, other, again] = [0.1, 0.2, 0.1].map(|tilt| play(&mut scene, tilt));
    assert_eq!(first, again);
    assert_ne!(first, other);
}

/// Level ground at y = 0, with a hole from -1 to 1 along x and z.
fn ground_with_a_hole() -> Scene {
    let mut scene = stage();
    let id = scene.heights([9, 9], 1.0, |_, _| 0.0);
    for place in [[3, 3], [3, 4], [4, 3], [4, 4]] {
        scene.world.set_cell(id, place, HeightField::HOLE).unwrap();
    }
    scene.add(BodyDef::fixed(Shape::geometry(id)));
    scene
}

#[test]
fn every_shape_falls_down_a_hole_and_stays_down() {
    for kind in MOVERS {
        for velocity in [v(0, 0, 0), v(4, 0, 0), v(-3, 0, 3.5)] {
            let mut scene = ground_with_a_hole();
            let def = mover(&mut scene, kind);
            let end = last(&scene.follow(shifted(def, v(0, -0.4, 0)).velocity(velocity), 1.5));
            assert_below!(end.p[1], -2.0, "{kind} at {velocity:?}");
        }
    }
}

#[test]
fn the_rim_of_a_hole_bears_a_lid_a_ball_and_an_overhang() {
    let mut scene = ground_with_a_hole();
    let lid = scene.mesh(&Model::cuboid([2.2, 0.1, 0.5], 1));
    let overhangs = [(1.1, 0.0), (-1.1, 0.3), (0.2, 1.1), (0.0, -1.1)]
        .map(|(x, z)| (cube(0.5).at(v(x, 0.25, z)), 0.25));
    let spanning = [
        (
            BodyDef::dynamic(Shape::cuboid(v(2.2, 0.1, 0.5))).at(v(0, 0.1, 0)),
            0.05,
        ),
        (BodyDef::dynamic(lid).at(v(0, 0.1, 0)), 0.05),
        (ball(1.25).at(v(0, 0.8, 0)), 0.75),
    ];
    for (def, height) in spanning.into_iter().chain(overhangs) {
        let id = scene.add(def);
        assert_near!(scene.after(id, 1.5).p[1], height, 0.002, "{def:?}");
        scene.world.remove_body(id).unwrap();
    }
}
