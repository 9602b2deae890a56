//! Volume, centre and inertia, against sums over a fine grid.

use truestep::*;
use truestep_tests::*;

use crate::support::*;

/// The litres, the y of the centre and the radii of gyration of a solid inside these half-extents.
fn by_grid(half: [f64; 3], distance: impl Fn([f64; 3]) -> f64) -> (f64, f64, [f64; 3]) {
    const STEPS: usize = 80;
    let cell = most(half) * 2.1 / STEPS as f64;
    let (mut count, mut height, mut squares) = (0.0, 0.0, [0.0; 3]);
    for i in 0..STEPS.pow(3) {
        let point = [1, STEPS, STEPS * STEPS]
            .map(|stride| ((i / stride % STEPS) as f64 + 0.5 - STEPS as f64 / 2.0) * cell);
        let fill = (0.5 - distance(point) / cell).clamp(0.0, 1.0);
        count += fill;
        height += fill * point[1];
        squares = [0, 1, 2].map(|k| squares[k] + fill * point[k] * point[k]);
    }
    let height = height / count;
    let [x, y, z] = [
        squares[0] / count,
        squares[1] / count - height * height,
        squares[2] / count,
    ];
    (
        count * cell.powi(3) * 1000.0,
        height,
        [y + z, z + x, x + y].map(f64::sqrt),
    )
}

#[test]
fn every_shape_has_the_mass_of_its_solid_at_every_size() {
    type Distance = fn([f64; 3]) -> f64;
    type Make = fn(f64) -> MassProperties;
    fn of(shape: Shape) -> MassProperties {
        shape.mass_properties().unwrap()
    }
    let rounded_box: Distance =
        |[x, y, z]| corner_distance([x.abs() - 0.3, y.abs() - 0.2, z.abs() - 0.1]) - 0.2;
    let shapes: [(Make, Distance); 7] = [
        (
            |k| of(capsule(0.2 * k, 0.6 * k)),
            |[x, y, z]| distance([x, (y.abs() - 0.3).max(0.0), z], [0.0; 3]) - 0.2,
        ),
        (
            |k| of(cylinder(0.4 * k, k)),
            |[x, y, z]| corner_distance([x.hypot(z) - 0.4, y.abs() - 0.5]),
        ),
        (
            |k| of(cylinder(0.4 * k, k).rounded(r(0.3 * k))),
            |[x, y, z]| corner_distance([x.hypot(z) - 0.1, y.abs() - 0.2]) - 0.3,
        ),
        (
            |k| of(cone(0.5 * k, k)),
            |point| cone_distance([0.5, -0.5, 0.5], point),
        ),
        (
            |k| of(cone(0.375 * k, 0.5 * k).rounded(r(0.075 * k))),
            |point| cone_distance([0.225, -0.175, 0.125], point) - 0.075,
        ),
        (
            |k| of(cuboid(k, 0.8 * k, 0.6 * k).rounded(r(0.2 * k))),
            rounded_box,
        ),
        (
            |k| {
                build(HullDef::new(&corners(0.6 * k, 0.4 * k, 0.2 * k)).rounding(r(0.2 * k)))
                    .unwrap()
                    .mass_properties()
            },
            rounded_box,
        ),
    ];
    for (case, (make, distance)) in shapes.into_iter().enumerate() {
        let (litres, height, gyration) = by_grid([0.5; 3], distance);
        for k in [0.03, 1.0, 100.0] {
            let solid = make(k);
            assert_near!(
                solid.litres.to_num::<f64>() / k.powi(3) / litres,
                1.0,
                0.004,
                "case {case} at {k}"
            );
            assert_near!(
                solid.centre.y.to_num::<f64>() / k,
                height,
                0.001,
                "case {case} at {k}"
            );
            assert_eq!(solid.inertia_axes, Quat::IDENTITY, "case {case} at {k}");
            for (got, want) in floats(solid.gyration).into_iter().zip(gyration) {
                assert_near!(got / k / want, 1.0, 0.003, "case {case} at {k}");
            }
        }
    }
}

#[test]
fn a_turned_and_shifted_box_has_its_own_centre_and_axes() {
    let mut rng = Rng::new(5);
    for case in 0..200 {
        let size = [
            [1.0, 2.0, 3.0],
            [0.01, 0.02, 0.04],
            [80.0, 0.1, 0.3],
            [1.0, 1.0, 0.2],
        ][case % 4];
        let pose = Pose::new(
            any_direction(&mut rng) * r(size[0] * 1.5),
            any_turn(&mut rng),
        );
        let points: Vec<_> = corners(size[0], size[1], size[2])
            .iter()
            .map(|&point| pose.transform(point))
            .collect();
        let solid = build(HullDef::new(&points)).unwrap().mass_properties();
        assert_near!(
            distance(floats(solid.centre), floats(pose.position)),
            0.0,
            size[0] * 2e-4,
            "case {case}"
        );
        for (axis, got) in [Vec3::X, Vec3::Y, Vec3::Z]
            .into_iter()
            .zip(floats(solid.gyration))
        {
            let own = floats(
                pose.rotation
                    .inverse()
                    .rotate(solid.inertia_axes.rotate(axis)),
            );
            let square: f64 = (0..3)
                .map(|k| size[k].powi(2) * (1.0 - own[k].powi(2)) / 12.0)
                .sum();
            assert_near!(got / square.sqrt(), 1.0, 2e-4, "case {case}");
            // A principal axis is one that the inertia does not turn.
            let turned = [0, 1, 2]
                .map(|k| own[k] * (size[(k + 1) % 3].powi(2) + size[(k + 2) % 3].powi(2)) / 12.0);
            assert_near!(
                distance(turned, own.map(|part| part * square)),
                0.0,
                most(size).powi(2) * 3e-5,
                "case {case}"
            );
        }
    }
}

#[test]
fn a_hull_that_was_modelled_far_from_its_origin_has_its_own_inertia_and_falls_flat() {
    for offset in [v(0, 0.5, 0), v(5, 0, 0), v(-20, 12, 9)] {
        let mut scene = on_ground(true);
        let points: Vec<_> = corners(1.0, 1.0, 1.0)
            .iter()
            .map(|&at| at + offset)
            .collect();
        let (shape, tilt) = (hull(&mut scene, &points), turn(Vec3::Z, 30));
        let pose = Pose::new(v(0, 1, 0) - tilt.rotate(offset), tilt);
        let id = scene.add(posed(BodyDef::dynamic(shape), pose));
        for moment in floats(scene.world.body(id).unwrap().inertia_per_mass()) {
            assert_near!(moment, 1.0 / 6.0, 1e-4, "{offset:?}");
        }
        scene.run(1.5);
        let body = scene.world.body(id).unwrap();
        let centre = body.position() + body.rotation().rotate(offset);
        assert_near!(floats(centre)[1], 0.5, 0.002, "{offset:?}");
    }
}

#[test]
fn a_body_gives_back_the_shape_that_it_was_given() {
    let mut scene = on_ground(false);
    let rounding = r(0.125);
    for shape in [
        Shape::point(),
        capsule(0.25, 0.0),
        capsule(0.25, 1.5),
        cylinder(0.5, 2.0).rounded(rounding),
        cone(0.5, 2.0).rounded(rounding),
        cuboid(0.25, 1.0, 2.0).rounded(rounding),
    ] {
        let id = scene.add(BodyDef::dynamic(shape));
        assert_eq!(scene.world.body(id).unwrap().shape(), shape);
    }
}

#[test]
fn sizes_out_of_range_are_refused_by_name() {
    for (shape, name) in [
        (capsule(0.001, 1.0), "radius"),
        (capsule(0.5, -0.1), "length"),
        (capsule(1.0, 99.0), "length"),
        (cylinder(0.5, 0.0), "height"),
        (cone(51.0, 1.0), "radius"),
        (cuboid(1.0, 0.2, 1.0).rounded(r(0.11)), "rounding"),
        (cylinder(0.2, 1.0).rounded(r(0.21)), "rounding"),
        (cone(0.3, 0.4).rounded(r(0.151)), "rounding"),
        (cone(0.3, 0.4).rounded(r(-0.01)), "rounding"),
        (
            Shape::cone(Real::MAX, Real::MIN).rounded(Real::MAX),
            "radius",
        ),
    ] {
        let error = BodyDef::dynamic(shape).validate();
        assert!(
            matches!(error, Err(Error::OutOfRange { quantity, .. }) if quantity == name),
            "{shape:?}: {error:?}"
        );
    }
    assert!(BodyDef::fixed(cone(1000.0, 2000.0)).validate().is_ok());
    assert!(matches!(
        Shape::plane().mass_properties(),
        Err(Error::WrongShape(_))
    ));
}
