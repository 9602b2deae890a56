//! Rays against each kind of shape.

use truestep::query::{Posed, Ray};
use truestep::*;
use truestep_tests::*;

use crate::support::*;

fn hills(x: f64, z: f64) -> f64 {
    (1.3 * x).sin() * (0.9 * z).cos() + 0.3 * (5.0 * x * z).sin()
}

#[test]
fn vertical_rays_hit_every_edge_and_vertex_of_an_oblong_height_field() {
    for cell in [[0.3, 0.7], [0.01, 1.0], [250.0, 100.1]] {
        let (def, heights) = terrain([23, 10], cell, hills);
        let field = HeightField::new(def, &heights).unwrap();
        for pose in [
            Pose::IDENTITY,
            Pose::new(v(1e6, 0, -77.7), turn(Vec3::Y, 31)),
        ] {
            let ground = Posed::new(field, pose).unwrap();
            let [x, z] = [11.0 * cell[0], 4.5 * cell[1]];
            // Half cells: corners, the middles of sides, and the middles of diagonals.
            for (column, row) in (0..45).flat_map(|column| (0..19).map(move |row| (column, row))) {
                let exact = field.vertex(column / 2, row / 2)
                    + field.vertex(column.div_ceil(2), row.div_ceil(2));
                let meant = v(
                    f64::from(column) / 2.0 * cell[0] - x,
                    0,
                    f64::from(row) / 2.0 * cell[1] - z,
                );
                for place in [exact * r(0.5), meant] {
                    let from = pose.transform(Vec3::new(place.x, r(500), place.z));
                    let hit = ground.cast_ray(&ray(from, -Vec3::Y, 1000.0));
                    let hit = hit.unwrap_or_else(|| panic!("{cell:?} missed at {column}, {row}"));
                    let near = exact * r(0.5);
                    assert_near!(
                        f(hit.point.y),
                        f(field.height_at(near.x, near.z).unwrap()),
                        0.001
                    );
                }
            }
        }
    }
}

#[test]
fn rays_bodies_and_the_drawn_triangles_agree_on_both_halves_of_a_cell() {
    let (def, heights) = terrain([4, 3], [3.0, 5.0], |x, z| 0.4 * (x * z).sin());
    let field = HeightField::new(def, &heights).unwrap();
    let mut scene = Scene::on((def, heights.clone()), 1.0);
    for (column, row, half) in (0..12).map(|i| (i / 2 % 3, i / 6, i % 2)) {
        let corner = |x, z| field.vertex(column + x, row + z);
        let [a, b, c] = [corner(half, half), corner(1, 0), corner(0, 1)];
        let drawn = a * r(0.5) + b * r(0.2) + c * r(0.3);
        let normal = (c - a).cross(b - a).normalized().unwrap() * r(if half == 0 { 1 } else { -1 });
        let (_, hit) = scene
            .world
            .cast_ray(&ray(drawn + v(0, 9, 0), -Vec3::Y, 20.0), ALL)
            .unwrap();
        assert_below!(apart(hit.point, drawn), 1e-6);
        assert_below!(apart(hit.normal, normal), 1e-6);
        assert_eq!(hit.part, 2 * (row * 3 + column) + half);

        let bead = scene.add(
            ball(0.05)
                .at(drawn + normal * r(0.05))
                .lock_rotation(true)
                .friction(r(1)),
        );
        let rest = scene.after(bead, 0.5).p;
        assert_below!(distance(rest, floats(drawn + normal * r(0.05))), 0.001);
        scene.world.remove_body(bead).unwrap();
    }
}

#[test]
fn a_ray_from_far_away_hits_a_small_sphere_exactly() {
    let mut dice = Dice::new(1);
    for (range, error) in [(1000.0, 2e-5), (100_000.0, 0.001)] {
        for _ in 0..300 {
            let (centre, out) = (dice.point(1e6), dice.direction());
            let target = centre + out * r(0.05);
            let from = target + (out + dice.direction() * r(0.8)).normalized().unwrap() * r(range);
            let scene = Scene::new([BodyDef::fixed(Shape::sphere(r(0.05))).at(centre)]);
            let (_, hit) = scene
                .world
                .cast_ray(&ray(from, target - from, 1e6), ALL)
                .unwrap();
            assert_below!(apart(hit.point, target), error);
            assert_near!(f(hit.distance), range, error);
            assert_below!(apart(hit.normal, out), error / 0.05);
        }
    }
}

/// Where a ray first comes to a signed distance's zero, and how near it comes if it never does.
fn trace(distance: impl Fn(f64) -> f64, length: f64) -> Result<f64, f64> {
    let (mut along, mut nearest) = (0.0, f64::MAX);
    while along < length {
        let gap = distance(along);
        if gap < 1e-7 {
            return Ok(along);
        }
        nearest = nearest.min(gap);
        along += gap;
    }
    Err(nearest)
}

#[test]
fn rays_meet_every_shape_where_its_distance_is_zero() {
    let (scene, samples) = samples();
    let mut dice = Dice::new(2);
    for sample in &samples {
        let mut hits = 0;
        for round in 0..400 {
            let pose = dice.pose(1000.0);
            let shape = scene.world.posed_shape(sample.shape, pose).unwrap();
            let range = if round % 2 == 0 { 3.0 } else { 5000.0 };
            let from = dice.direction().to_array();
            let from = pose.transform(
                Vec3::new(from[0], from[1].abs() + r(0.2), from[2])
                    .normalized()
                    .unwrap()
                    * r(range),
            );
            let ray = ray(from, pose.position + dice.point(0.6) - from, range + 2.0);
            let distance = |along: f64| sample.distance_at(pose, from + ray.direction() * r(along));
            let error = sample.error + range * 5e-9;
            match (
                shape.cast_ray(&ray),
                trace(|along| distance(along) + error, range + 2.0),
            ) {
                (Some(hit), latest) => {
                    assert_below!(distance(f(hit.distance)).abs(), error, "{}", sample.name);
                    assert_below!(
                        f(hit.distance),
                        latest.unwrap_or(f64::MAX) + 1e-5,
                        "{}",
                        sample.name
                    );
                    let outside = sample.distance_at(pose, hit.point + hit.normal * r(0.02));
                    assert_near!(
                        outside,
                        0.02,
                        error + if sample.name == "compound" { 0.02 } else { 0.0 },
                        "{}",
                        sample.name
                    );
                    hits += 1;
                }
                (None, traced) => {
                    assert!(traced.is_err(), "{} was missed: {traced:?}", sample.name)
                }
            }
        }
        assert!(hits > 80, "{} had {hits} hits", sample.name);
    }
}

#[test]
fn a_ray_from_inside_hits_at_once_unless_it_wants_fronts() {
    let (scene, samples) = samples();
    for sample in &samples {
        let shape = scene
            .world
            .posed_shape(sample.shape, Pose::IDENTITY)
            .unwrap();
        let up = ray(v(0.15, -0.1, 0), Vec3::Y, 10.0);
        let hit = shape.cast_ray(&up).unwrap();
        assert_eq!(
            (hit.distance == 0, hit.normal),
            (sample.is_solid, -Vec3::Y),
            "{}",
            sample.name
        );
        assert_eq!(shape.cast_ray(&up.fronts_only()), None, "{}", sample.name);
    }
}

#[test]
fn no_ray_leaks_through_an_edge_or_a_corner_of_a_mesh() {
    let mut dice = Dice::new(3);
    for scale in [0.05, 1.0, 5000.0] {
        let bump = |x: f64, z: f64| {
            v(
                x + 0.3 * (7.0 * z).sin(),
                0.1 * hills(x, z),
                z + 0.3 * (3.0 * x).cos(),
            ) * r(scale)
        };
        let (corners, triangles) = sheet(12, bump);
        let mut scene = roomy(WorldDef::new(), Vec::new());
        let mesh = add_mesh(&mut scene, (corners.clone(), triangles));
        let pose = dice.pose(1e5);
        let mesh = scene.world.posed_shape(mesh, pose).unwrap();
        for _ in 0..3000 {
            let first = (2 + dice.0.below(9) as usize) * 13 + 2 + dice.0.below(9) as usize;
            let second = first + [0, 1, 12, 13][dice.0.below(4) as usize];
            let target =
                corners[first] + (corners[second] - corners[first]) * r(dice.between(0.0, 1.0));
            let from = pose.transform(target + (dice.point(1.0) + v(0, 2, 0)) * r(scale));
            let hit = mesh
                .cast_ray(&ray(from, pose.transform(target) - from, 1e5))
                .expect("it leaked");
            assert_below!(
                apart(hit.point, pose.transform(target)),
                1e-5 + 1e-7 * scale
            );
        }
    }
}

#[test]
fn slanted_rays_stop_at_the_first_hill() {
    let (def, heights) = terrain([120, 70], [0.5, 0.8], hills);
    let field = HeightField::new(def, &heights).unwrap();
    let ground = Posed::at(field, Vec3::ZERO).unwrap();
    let mut dice = Dice::new(4);
    for round in 0..400 {
        let [from, to] =
            [1.5, -1.5].map(|y| v(dice.between(-29.0, 29.0), y, dice.between(-27.0, 27.0)));
        let to = if round % 4 == 0 {
            Vec3::new(from.x, to.y, to.z)
        } else {
            to
        };
        let hit = ground.cast_ray(&Ray::between(from, to).unwrap()).unwrap();
        let above = |point: Vec3| f(point.y - field.height_at(point.x, point.z).unwrap());
        assert_near!(above(hit.point), 0.0, 1e-6);
        assert!(
            (0..1000).all(|i| above(from + (hit.point - from) * r(f64::from(i) / 1000.0)) > 0.0)
        );
    }
}

#[test]
fn a_ray_passes_through_a_hole() {
    let (def, heights) = terrain([4, 4], [1.0, 1.0], |_, _| 0.0);
    let mut cells = [0; 9];
    cells[4] = HeightField::HOLE;
    let mut bytes = [0; 512];
    let field = HeightField::new(def, &heights)
        .unwrap()
        .build_with(&cells, &[], &mut bytes)
        .unwrap();
    let ground = Posed::at(field, Vec3::ZERO).unwrap();
    assert_eq!(ground.cast_ray(&ray(v(0.4, 1, 0), -Vec3::Y, 2.0)), None);
    assert_eq!(
        ground
            .cast_ray(&ray(v(0.5, 1, 0), -Vec3::Y, 2.0))
            .unwrap()
            .part
            / 2,
        5
    );
    assert!(!ground.contains(v(0, -0.1, 0)).unwrap() && ground.contains(v(1, -0.1, 0)).unwrap());
}

#[test]
fn a_ray_ends_at_its_length_and_bad_rays_are_refused() {
    let cube = at(Shape::cuboid(v(2, 2, 2)), v(5, 0, 0));
    assert_eq!(
        cube.cast_ray(&ray(Vec3::ZERO, v(3, 0, 0), 4.0))
            .unwrap()
            .distance,
        4
    );
    assert_eq!(cube.cast_ray(&ray(Vec3::ZERO, Vec3::X, 3.999_999)), None);
    assert_eq!(cube.cast_ray(&ray(Vec3::ZERO, -Vec3::X, 100.0)), None);
    for (origin, direction, length, name) in [
        (v(5e6, 0, 0), Vec3::X, 1.0, "origin"),
        (Vec3::ZERO, Vec3::ZERO, 1.0, "direction"),
        (Vec3::ZERO, Vec3::X, -1.0, "length"),
    ] {
        let refusal = Ray::new(origin, direction, r(length));
        assert!(matches!(refusal, Err(Error::OutOfRange { quantity, .. }) if quantity == name));
    }
}
