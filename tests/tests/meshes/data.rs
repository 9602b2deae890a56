//! What the builders store, and what they refuse.

use std::f64::consts::PI;

use truestep::{
    BodyDef, Child, Compound, DistanceField, DistanceFieldDef, Error, Geometry, GeometryError,
    HeightField, Hull, HullDef, MassProperties, Material, Mesh, MeshDef, Rng, Shape, Vec3,
};
use truestep_tests::*;

use crate::models::*;

fn with_mesh<T>(model: &Model, test: impl FnOnce(Mesh<'_>) -> T) -> T {
    test(Mesh::build(model.def(), &mut vec![0; model.def().bytes_needed()]).unwrap())
}

/// `inertia` is per unit of mass, from the least.
fn assert_solid(got: MassProperties, litres: f64, centre: [f64; 3], inertia: [f64; 3], share: f64) {
    assert_near!(got.litres.to_num(), litres, share * litres);
    assert_below!(distance(floats(got.centre), centre), share);
    let mut squares = floats(got.gyration).map(|radius| radius * radius);
    squares.sort_by(f64::total_cmp);
    (0..3).for_each(|i| assert_near!(squares[i], inertia[i], share * inertia[i]));
}

#[test]
fn a_box_weighs_the_same_however_it_is_made() {
    let (size, centre) = ([3.0, 2.0, 1.0], [0.5, -4.0, 2.0]);
    let inertia = [5.0 / 12.0, 10.0 / 12.0, 13.0 / 12.0];
    let at = Vec3::from(centre.map(r));
    let plain = Model::cuboid(size, 2).moved(at);
    let mut inside_out = plain.clone();
    inside_out
        .triangles
        .iter_mut()
        .for_each(|corners| corners.swap(0, 1));
    // One face is cut more finely than its neighbours, so it meets them in T-junctions.
    let (mut coarse, mut fine) = (Model::cuboid(size, 1), Model::cuboid(size, 3));
    coarse.triangles.drain(..2);
    fine.triangles.truncate(18);
    for model in [
        plain.scrambled(0.0),
        plain,
        inside_out,
        coarse.and(fine).moved(at),
    ] {
        with_mesh(&model, |mesh| {
            assert!(mesh.is_closed() && mesh.contains(at) && !mesh.contains(at + v(0, 1.001, 0)));
            assert_solid(
                mesh.mass_properties().unwrap(),
                6000.0,
                centre,
                inertia,
                1e-5,
            );
            let grid = DistanceFieldDef::around(&mesh, r(0.07));
            let mut bytes = vec![0; grid.bytes_needed()];
            let field = DistanceField::from_mesh(grid, &mesh, &mut bytes).unwrap();
            assert_solid(
                field.mass_properties().unwrap(),
                6000.0,
                centre,
                inertia,
                0.01,
            );
        });
    }
    let halves = [-0.75, 0.75].map(|x| {
        Child::new(Shape::cuboid(v(1, 2, 1.5)))
            .at(at + v(x, 0, 0))
            .rotated(turn(Vec3::Y, 90))
    });
    let mut bytes = [0; Compound::bytes_for(2, 0)];
    assert_solid(
        Compound::build(&halves, &mut bytes)
            .unwrap()
            .mass_properties()
            .unwrap(),
        6000.0,
        centre,
        inertia,
        1e-5,
    );
}

#[test]
fn a_ring_is_a_solid_and_a_tube_is_a_shell() {
    let ring = with_mesh(&Model::ring(1.0, 0.25, [96, 96]), |mesh| {
        mesh.mass_properties().unwrap()
    });
    let (across, about) = (0.5 + 0.625 / 16.0, 1.0 + 0.75 / 16.0);
    assert_solid(
        ring,
        2000.0 * PI * PI / 16.0,
        [0.0; 3],
        [across, across, about],
        0.003,
    );
    with_mesh(&Model::turned([128, 1], |t| [1.0, 2.0 * t]), |tube| {
        assert!(!tube.is_closed());
        assert_solid(
            tube.mass_properties().unwrap(),
            40.0 * PI,
            [0.0, 1.0, 0.0],
            [5.0 / 6.0, 5.0 / 6.0, 1.0],
            0.002,
        );
    });
}

#[test]
fn a_field_from_a_mesh_has_the_distances_of_the_solid() {
    let mut rng = Rng::new(4);
    with_mesh(&Model::ring(0.5, 0.2, [48, 24]).scrambled(0.0), |mesh| {
        let grid = DistanceFieldDef::around(&mesh, r(0.04));
        let mut bytes = vec![0; grid.bytes_needed()];
        let field = DistanceField::from_mesh(grid, &mesh, &mut bytes).unwrap();
        for _ in 0..2000 {
            let point = Vec3::from([0.75, 0.25, 0.75].map(|half| rng.between(r(-half), r(half))));
            let [x, y, z] = floats(point);
            let want = (x.hypot(z) - 0.5).hypot(y) - 0.2;
            if want.abs() < 0.1 {
                assert_near!(field.distance(point).to_num(), want, 0.005, "at {point:?}");
            }
        }
        assert_near!(field.distance(v(5000, 0, 0)).to_num(), 4999.3, 0.1);
    });
}

#[test]
fn bad_definitions_are_refused_by_name() {
    let corners = [v(0, 0, 0), v(1, 0, 0), v(0, 0, 1), v(2, 0, 0)];
    let build = |def: MeshDef<'_>| Mesh::build(def, &mut [0; 1024]).map(|_| ());
    let one = MeshDef::new(&corners, &[[0, 1, 2]]);
    let fault = |error: GeometryError| Err(error.into());
    assert_eq!(
        build(MeshDef::new(&corners, &[[0, 1, 2], [0, 4, 1]])),
        fault(GeometryError::NoSuchVertex {
            triangle: 1,
            vertex: 4
        })
    );
    assert_eq!(
        build(MeshDef::new(&corners, &[[0, 1, 3], [2, 2, 1]])),
        fault(GeometryError::Empty)
    );
    assert_eq!(
        build(one.materials(&[Material::new()], &[2])),
        fault(GeometryError::NoSuchMaterial(2))
    );
    assert!(matches!(
        build(one.materials(&[], &[0, 0])),
        Err(Error::Geometry(GeometryError::WrongCount { given: 2, .. }))
    ));
    assert!(matches!(
        build(MeshDef::new(&[v(100_001, 0, 0)], &[[0; 3]])),
        Err(Error::OutOfRange {
            quantity: "vertices",
            ..
        })
    ));
    assert!(matches!(
        Mesh::build(one, &mut [0; 100]),
        Err(Error::BufferTooSmall { given: 100, .. })
    ));
    assert!(matches!(
        Compound::build(&[], &mut [0; 1024]),
        Err(Error::OutOfRange {
            quantity: "children",
            ..
        })
    ));
    assert!(matches!(
        Compound::build(&[Child::new(Shape::plane())], &mut [0; 1024]),
        Err(Error::WrongShape(_))
    ));
    let grid = DistanceFieldDef::new([4; 3], r(1));
    assert_eq!(
        DistanceField::build(grid, |_| r(1), &mut [0; 1024]).map(|_| ()),
        fault(GeometryError::Empty)
    );
    let mut bytes = [0; 1024];
    let sheet = Mesh::build(one, &mut bytes).unwrap();
    assert_eq!(
        DistanceField::from_mesh(grid, &sheet, &mut [0; 1024]).map(|_| ()),
        fault(GeometryError::NotClosed)
    );

    let mut scene = stage();
    let vast = scene.mesh(&Model::ground(1, 300.0, |_, _| 0.0));
    assert!(matches!(
        scene.world.add_body(BodyDef::dynamic(vast)),
        Err(Error::OutOfRange { .. })
    ));
}

/// The bytes of one geometry of each kind, built in buffers that were full of `rubbish`.
fn one_of_each(rubbish: u8) -> Vec<Vec<u8>> {
    let [mut a, mut b, mut c, mut d, mut e] = [0; 5].map(|_| vec![rubbish; 1 << 14]);
    let (model, ice) = (Model::ball(0.5, 3), [Material::new().friction(r(0.1))]);
    let hull = Hull::build(HullDef::new(&model.vertices), &mut a).unwrap();
    let children: Vec<_> = (0..6)
        .map(|i| {
            if i % 2 == 0 {
                Child::new(hull)
            } else {
                Child::new(Shape::cone(r(0.3), r(0.7)).rounded(r(0.03))).material(ice[0])
            }
        })
        .zip(0..)
        .map(|(child, i)| {
            child
                .at(v(0.3 * f64::from(i), 0, 0))
                .rotated(turn(v(1, 2, 3), 20 * i))
                .user_data(i as u64)
        })
        .collect();
    let (def, samples) = terrain([4, 3], [1.0, 0.3], |x, z| 0.1 * x * z);
    let all: [Geometry<'_>; 4] = [
        Mesh::build(model.def().materials(&ice, &[1; 36]), &mut b)
            .unwrap()
            .into(),
        Compound::build(&children, &mut c).unwrap().into(),
        HeightField::new(def, &samples)
            .unwrap()
            .build_with(&[0, 1, 255, 0, 0, 1], &ice, &mut d)
            .unwrap()
            .into(),
        DistanceField::build(
            DistanceFieldDef::new([6; 3], r(0.3)),
            |point| point.length() - r(0.5),
            &mut e,
        )
        .unwrap()
        .into(),
    ];
    all.iter()
        .map(|geometry| {
            let bytes = geometry
                .write_to(&mut vec![rubbish; geometry.size()])
                .unwrap()
                .to_vec();
            assert_eq!(Geometry::new(&bytes).as_ref(), Ok(geometry));
            bytes
        })
        .collect()
}

#[test]
fn bytes_do_not_depend_on_the_buffer_and_are_read_at_any_alignment() {
    assert_eq!(one_of_each(0), one_of_each(0xa7));
    for bytes in one_of_each(0) {
        let shifted = [&[0][..], &bytes, &[9; 5]].concat();
        assert_eq!(Geometry::new(&shifted[1..]), Geometry::new(&bytes));
        assert!((0..bytes.len()).all(|end| matches!(
            Geometry::new(&bytes[..end]),
            Err(Error::GeometryTooShort { .. })
        )));
    }
}

#[test]
fn damaged_bytes_are_refused_or_are_safe_to_step() {
    let mut rng = Rng::new(6);
    let mut scene = stage();
    let visitors = ["box", "mesh"].map(|kind| mover(&mut scene, kind));
    visitors
        .iter()
        .for_each(|&def| _ = scene.add(def.gravity_scale(r(0))));
    for bytes in one_of_each(0) {
        let mut refused = 0;
        for place in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[place] ^= 1
                << if place % 4 == 3 {
                    6 + rng.below(2)
                } else {
                    rng.below(8)
                };
            let Ok(geometry) = Geometry::new(&damaged) else {
                refused += 1;
                continue;
            };
            let id = scene.world.add_geometry(geometry).unwrap();
            let def = BodyDef::dynamic(Shape::geometry(id));
            let body = scene
                .world
                .add_body(def)
                .or_else(|_| scene.world.add_body(BodyDef::fixed(def.shape)))
                .unwrap();
            scene.world.step();
            scene
                .world
                .remove_body(body)
                .and_then(|()| scene.world.remove_geometry(id))
                .unwrap();
        }
        assert!(
            refused > 20,
            "only {refused} of {} were refused",
            bytes.len()
        );
    }
}
