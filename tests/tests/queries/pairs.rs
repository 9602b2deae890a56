//! Distance, penetration and points, for every pair of shapes.

use truestep::query::Posed;
use truestep::*;
use truestep_tests::*;

use crate::support::*;

/// A search ends within 2 µm of the distance, which on a curve of radius 0.4 m is this far off the normal.
const ANGLE: f64 = 0.0032;

#[test]
fn the_nearest_point_of_every_shape_is_at_its_signed_distance() {
    let (scene, samples) = samples();
    let mut dice = Dice::new(1);
    for sample in &samples {
        for round in 0..300 {
            let pose = dice.pose(1e6);
            let shape = scene.world.posed_shape(sample.shape, pose).unwrap();
            let reach = if sample.is_ground() {
                0.5
            } else {
                [0.4, 2.0, 1e5][round % 3]
            };
            let point = pose.position + dice.point(reach);
            let signed = sample.distance_at(pose, point);
            let expected = if sample.name == "mesh" {
                signed.abs()
            } else {
                signed
            };
            let error = sample.error + 1e-8 * reach;
            let hit = shape.nearest(point).unwrap().unwrap();
            // A sampled distance is blunt at the centre, where every way out is as good.
            let error = if sample.name == "distance field" && signed < -0.3 {
                0.06
            } else {
                error
            };
            assert_near!(f(hit.distance), expected, error, "{}", sample.name);
            assert_below!(
                sample.distance_at(pose, hit.point).abs(),
                error,
                "{}",
                sample.name
            );
            assert_below!(
                apart(hit.point + hit.normal * hit.distance, point),
                error + 2e-5 * reach,
                "{}",
                sample.name
            );
            if expected.abs() > error {
                assert_eq!(shape.contains(point), Ok(expected < 0.0), "{}", sample.name);
                assert_eq!(shape.encloses(point), Ok(signed < 0.0), "{}", sample.name);
            }
        }
    }
}

#[test]
fn every_pair_has_nearest_points_and_overlaps_when_moved_past_them() {
    let (scene, samples) = samples();
    let mut dice = Dice::new(2);
    for (first, second) in samples
        .iter()
        .flat_map(|a| samples.iter().map(move |b| (a, b)))
    {
        let names = format!("{} and {}", first.name, second.name);
        let error = first.error + second.error;
        let is_costly = |sample: &Sample| sample.is_ground() || sample.name == "distance field";
        for _ in 0..if is_costly(first) && is_costly(second) {
            1
        } else {
            4
        } {
            let frame = dice.pose(1e6);
            let mut poses = [
                (Vec3::ZERO, first, 0),
                (v(0, 2.5, 0) + dice.point(0.5), second, 180),
            ]
            .map(|(place, sample, flip)| {
                let rotation = if sample.is_ground() {
                    turn(Vec3::X, flip)
                } else {
                    dice.rotation()
                };
                Pose::new(frame.transform(place), frame.rotation * rotation)
            });
            let posed = |poses: [Pose; 2]| {
                [(first, 0), (second, 1)]
                    .map(|(sample, i)| scene.world.posed_shape(sample.shape, poses[i]).unwrap())
            };
            let [a, b] = posed(poses);
            let found = a.separation(&b).unwrap();
            let [on_a, on_b] = found.points;
            assert_below!(first.distance_at(poses[0], on_a).abs(), error, "{names}");
            assert_below!(second.distance_at(poses[1], on_b).abs(), error, "{names}");
            assert_below!(
                apart(on_a + found.normal * found.distance, on_b),
                error + ANGLE * f(found.distance),
                "{names}"
            );
            // Each point is as near to the other shape as that shape's own point is.
            assert_near!(
                first.distance_at(poses[0], on_b),
                f(found.distance),
                2.0 * error,
                "{names}"
            );
            assert_near!(
                second.distance_at(poses[1], on_a),
                f(found.distance),
                2.0 * error,
                "{names}"
            );
            assert_near!(
                f(b.separation(&a).unwrap().distance),
                f(found.distance),
                1e-5,
                "{names}"
            );
            assert_eq!(
                a.separation_within(&b, found.distance - r(0.001)),
                None,
                "{names}"
            );
            assert!(!a.overlaps(&b), "{names}");

            poses[1].position -= found.normal * (found.distance + r(0.02));
            let [a, b] = posed(poses);
            assert!(a.overlaps(&b) && b.overlaps(&a), "{names}");
            let depth = -f(a.separation_within(&b, Real::ZERO).unwrap().distance);
            assert!(
                depth >= 0.0 && depth <= 0.02 + error,
                "{names} are {depth} deep"
            );
        }
    }
}

#[test]
fn the_way_out_of_an_overlap_parts_convex_shapes_and_no_shorter_one_does() {
    let (scene, samples) = samples();
    let mut dice = Dice::new(3);
    let convex = &samples[..8];
    for (first, second) in convex
        .iter()
        .flat_map(|a| convex.iter().map(move |b| (a, b)))
    {
        let (a, pose) = (
            scene
                .world
                .posed_shape(first.shape, dice.pose(0.1))
                .unwrap(),
            dice.pose(0.2),
        );
        let moved = |by: Vec3| {
            scene
                .world
                .posed_shape(second.shape, Pose::new(pose.position + by, pose.rotation))
                .unwrap()
        };
        let found = a.separation(&moved(Vec3::ZERO)).unwrap();
        let after = a
            .separation(&moved(found.normal * -found.distance))
            .unwrap();
        assert_near!(
            f(after.distance),
            0.0,
            1e-4,
            "{} and {}",
            first.name,
            second.name
        );
        for _ in 0..20 {
            assert!(a.overlaps(&moved(dice.direction() * (found.distance * 98 / 100))));
        }
    }
}

#[test]
fn small_things_are_measured_finely_beside_huge_ones() {
    let mut scene = roomy(WorldDef::new(), Vec::new());
    let vast = add_mesh(
        &mut scene,
        sheet(1, |x, z| v(x * 2e5 - 1e5, 1000, z * 2e5 - 1e5)),
    );
    let huge = [
        Shape::cuboid(v(2000, 2000, 2000)),
        Shape::sphere(r(1000)),
        Shape::cylinder(r(1000), r(2000)),
        vast,
    ];
    let mut dice = Dice::new(4);
    for shape in huge {
        for gap in [-0.004, 0.001, 3.0, 700.0] {
            let pose = dice.pose(1e6);
            let large = scene.world.posed_shape(shape, pose).unwrap();
            let place = Pose::new(pose.transform(v(0, 1000.01 + gap, 0)), pose.rotation);
            let die = Posed::new(Shape::cuboid(v(0.02, 0.02, 0.02)), place).unwrap();
            let found = die.separation(&large).unwrap();
            assert_near!(f(found.distance), gap, 1e-4, "{shape:?}");
            assert_below!(
                apart(found.normal, pose.rotation.rotate(-Vec3::Y)),
                ANGLE,
                "{shape:?}"
            );
        }
    }
}

#[test]
fn huge_things_and_far_things_are_measured() {
    let slab = Shape::cuboid(v(2000, 2000, 2000));
    let tilted = Posed::new(slab, Pose::new(v(2400, 0, 0), turn(Vec3::Z, 45))).unwrap();
    let found = at(slab, Vec3::ZERO).separation(&tilted).unwrap();
    assert_near!(f(found.distance), 1400.0 - 1000.0 * 2_f64.sqrt(), 0.001);

    let cube = |place| at(Shape::cuboid(v(2, 2, 2)), place);
    let found = cube(v(-3e6, -4e6, 0))
        .separation(&cube(v(3e6, 4e6, 0)))
        .unwrap();
    assert_near!(f(found.distance), f64::hypot(6e6 - 2.0, 8e6 - 2.0), 0.02);
}

#[test]
fn a_shape_under_a_height_field_is_lifted_out_unless_it_is_in_a_cave() {
    let (def, heights) = terrain([30, 30], [0.2, 0.2], |x, _| 0.5 * x);
    let ground = Posed::at(HeightField::new(def, &heights).unwrap(), Vec3::ZERO).unwrap();
    let normal = v(-0.5, 1, 0).normalized().unwrap();
    for height in [0.2, -0.1, -0.7] {
        let found = ground
            .separation(&at(Shape::sphere(r(0.3)), normal * r(height)))
            .unwrap();
        assert_near!(f(found.distance), height - 0.3, 1e-4);
        assert_below!(apart(found.normal, normal), 0.001);
    }
    assert!(!ground.overlaps(&at(Shape::sphere(r(0.3)), normal * r(-1.5))));
}

#[test]
fn hits_name_the_child_and_the_triangle() {
    let (scene, samples) = samples();
    let find = |name| {
        samples
            .iter()
            .find(|sample| sample.name == name)
            .unwrap()
            .shape
    };
    let compound = scene
        .world
        .posed_shape(find("compound"), Pose::IDENTITY)
        .unwrap();
    assert_eq!(compound.nearest(v(-2, 0, 0)).unwrap().unwrap().part, 0);
    assert_eq!(
        compound
            .cast_ray(&ray(v(2, 0, 0), -Vec3::X, 5.0))
            .unwrap()
            .part,
        1
    );
    // The second of the two triangles at +x has the corner at low y and high z.
    let mesh = scene
        .world
        .posed_shape(find("mesh"), Pose::new(v(-2, 0.2, -0.3), Quat::IDENTITY))
        .unwrap();
    assert_eq!(mesh.separation(&compound).unwrap().parts, [3, 0]);
    assert_eq!(compound.separation(&mesh).unwrap().parts, [0, 3]);
}
