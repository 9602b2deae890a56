//! Building and reading hulls.

use std::collections::BTreeSet;

use truestep::*;
use truestep_tests::*;

use crate::support::*;

fn counts(hull: Hull<'_>) -> (usize, usize) {
    (hull.vertices().len(), hull.faces().len())
}

/// Checks that it is closed and convex, and holds the points to within `tolerance`.
fn check(hull: Hull<'_>, points: &[Vec3], tolerance: f64, case: u32) {
    assert_eq!(Hull::new(hull.as_bytes()), Ok(hull), "case {case}");
    let mut edges = BTreeSet::new();
    for face in hull.faces() {
        let corners: Vec<_> = face.corners().collect();
        for (i, &corner) in corners.iter().enumerate() {
            assert!(
                edges.insert((corner, corners[(i + 1) % corners.len()])),
                "case {case}"
            );
        }
        let reach = |point: Vec3| point.dot(face.normal()).to_num::<f64>();
        let lowest = -most(corners.iter().map(|&i| -reach(hull.vertex(i).unwrap())));
        assert_below!(
            most(points.iter().map(|&point| reach(point))) - lowest,
            tolerance,
            "case {case}"
        );
    }
    assert!(
        edges.iter().all(|&(a, b)| edges.contains(&(b, a))),
        "case {case}"
    );
    let (vertices, faces) = counts(hull);
    assert_eq!(vertices + faces, edges.len() / 2 + 2, "case {case}");
}

#[test]
fn points_with_no_volume_are_refused_by_their_kind() {
    let mut rng = Rng::new(1);
    assert_eq!(build(HullDef::new(&[])), Err(HullError::Coincident.into()));
    for case in 0..600 {
        let (turn, size) = (any_turn(&mut rng), [0.01, 1.0, 90.0][case / 3 % 3]);
        let point = |_| {
            let own = [0, 1, 2].map(|axis| {
                r(if axis < case % 3 {
                    any(&mut rng, -size, size)
                } else {
                    0.0
                })
            });
            turn.rotate(own.into()) + v(3, -20, 0.7)
        };
        let points: Vec<_> = (0..case % 3 + 1 + case % 11).map(point).collect();
        let want = [
            HullError::Coincident,
            HullError::Collinear,
            HullError::Coplanar,
        ][case % 3];
        assert_eq!(
            build(HullDef::new(&points)),
            Err(want.into()),
            "case {case}"
        );
    }
}

#[test]
fn a_lattice_at_any_angle_is_a_box_with_six_faces() {
    let mut rng = Rng::new(2);
    for case in 0..300 {
        let turn = if case % 5 == 0 {
            Quat::IDENTITY
        } else {
            any_turn(&mut rng)
        };
        let size =
            [[1.0; 3], [0.01; 3], [100.0, 0.01, 60.0], [0.02, 30.0, 0.02]][case as usize % 4];
        let node = |i: u32| [i % 4, i / 4 % 4, i / 16 % 4].map(f64::from);
        let mut points: Vec<_> = (0..70)
            .map(|i| turn.rotate([0, 1, 2].map(|k| r(node(i)[k] * size[k] / 3.0)).into()))
            .collect();
        for i in 1..points.len() {
            points.swap(i, rng.below(i as u32 + 1) as usize);
        }
        let hull = build(HullDef::new(&points)).unwrap();
        assert_eq!(counts(hull), (8, 6), "case {case}");
        check(hull, &points, 1e-4, case);
        let litres = 1000.0 * size[0] * size[1] * size[2];
        assert_near!(
            hull.mass_properties().litres.to_num(),
            litres,
            litres * 1e-3,
            "case {case}"
        );
    }
}

#[test]
fn a_prism_keeps_its_caps_whole() {
    for sides in [3, 8, 33, 64] {
        let points: Vec<_> = prism(sides, 0.5, 0.2)
            .iter()
            .map(|&point| turn(v(1, 2, 3), 40).rotate(point))
            .collect();
        let hull = build(HullDef::new(&points)).unwrap();
        assert_eq!(counts(hull), (2 * sides as usize, sides as usize + 2));
        check(hull, &points, 1e-5, sides);
    }
}

#[test]
fn any_cloud_gives_a_closed_convex_surface() {
    let mut rng = Rng::new(3);
    for case in 0..1200 {
        let half = [0; 3].map(|_| [0.01, 1.0, 1.0, 100.0][rng.below(4) as usize]);
        let (turn, noise) = (any_turn(&mut rng), 10_f64.powf(any(&mut rng, -7.0, -2.0)));
        let count = 12 + rng.below(100);
        let mut point = |_| {
            let own = floats(any_direction(&mut rng));
            // On a ball, on a coarse grid, or nearly on the faces of a cube.
            let own = own.map(|part| match case % 3 {
                0 => part,
                1 => (part * 2.0).round() / 2.0 + any(&mut rng, -noise, noise),
                _ => part.clamp(-0.4, 0.4) + any(&mut rng, -noise, noise),
            });
            turn.rotate([0, 1, 2].map(|k| r(own[k] * half[k])).into())
        };
        let points: Vec<_> = (0..count).map(&mut point).collect();
        let hull = build(HullDef::new(&points)).unwrap();
        check(hull, &points, most(half) * 2e-3, case);
        assert_below!(hull.shortfall().to_num(), most(half) * 2e-3, "case {case}");
    }
}

#[test]
fn past_the_limit_the_points_that_matter_least_are_left_out() {
    let mut rng = Rng::new(4);
    let points: Vec<_> = (0..5000).map(|_| any_direction(&mut rng)).collect();
    // No n points on a unit sphere leave less than about 4.8 / n outside.
    for limit in [4, 16, 128] {
        let hull = build(HullDef::new(&points).max_vertices(limit)).unwrap();
        let shortfall: f64 = hull.shortfall().to_num();
        assert_eq!(hull.vertices().len(), limit as usize);
        assert!(
            (2.0..12.0).contains(&(shortfall * f64::from(limit))),
            "{limit}: {shortfall}"
        );
        check(hull, &points, shortfall + 1e-3, limit);
    }
}

#[test]
fn a_refused_build_leaves_the_buffer_alone() {
    let cube = corners(1.0, 1.0, 1.0);
    let needed = build(HullDef::new(&cube)).unwrap().as_bytes().len();
    let mut buffer = vec![7; needed - 1];
    assert_eq!(
        Hull::build(HullDef::new(&cube), &mut buffer),
        Err(Error::BufferTooSmall {
            needed,
            given: needed - 1
        })
    );
    let far = [v(0, 0, 0), v(1, 0, 0), v(0, 1, 0), v(0, 0, 201)];
    for (def, name) in [
        (HullDef::new(&far), "points"),
        (HullDef::new(&cube).rounding(r(-0.1)), "rounding"),
        (HullDef::new(&cube).max_vertices(3), "max_vertices"),
        (HullDef::new(&cube).max_vertices(129), "max_vertices"),
    ] {
        assert!(
            matches!(Hull::build(def, &mut buffer), Err(Error::OutOfRange { quantity, .. }) if quantity == name)
        );
    }
    assert!(buffer.iter().all(|&byte| byte == 7));
}

#[test]
fn damaged_bytes_are_refused_or_harmless() {
    let whole = build(HullDef::new(&prism(5, 0.5, 0.4)).rounding(r(0.05)))
        .unwrap()
        .as_bytes();
    for end in 0..whole.len() {
        assert!(matches!(
            Hull::new(&whole[..end]),
            Err(Error::GeometryTooShort { .. })
        ));
    }
    let mut refused = 0;
    for bit in 0..whole.len() * 8 {
        let mut bytes = whole.to_vec();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let Ok(hull) = Hull::new(&bytes) else {
            refused += 1;
            continue;
        };
        if bit % 3 == 0 {
            let mut scene = on_ground(false);
            let shape = add(&mut scene, hull);
            for y in [0.2, 0.6] {
                _ = scene.world.add_body(
                    BodyDef::dynamic(shape)
                        .at(v(0, y, 0))
                        .rotated(turn(Vec3::X, y * 20.0)),
                );
            }
            scene.add(ball(0.2).at(v(0.6, 0.5, 0)));
            scene.world.step();
        }
    }
    assert!(
        refused > whole.len() * 4,
        "{refused} of {}",
        whole.len() * 8
    );
}
