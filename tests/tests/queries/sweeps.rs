//! Shapes that move along a line.

use truestep::query::{Posed, Sweep};
use truestep::*;
use truestep_tests::*;

use crate::support::*;

#[test]
fn every_shape_swept_at_every_other_stops_where_they_first_touch() {
    let (scene, samples) = samples();
    let mut dice = Dice::new(1);
    for (fixed, moving) in samples
        .iter()
        .flat_map(|a| samples.iter().map(move |b| (a, b)))
    {
        let names = format!("{} at {}", moving.name, fixed.name);
        for range in [3.0, 2000.0] {
            let frame = dice.pose(1e5);
            let mut own = |sample: &Sample, flip| {
                frame.rotation
                    * if sample.is_ground() {
                        turn(Vec3::X, flip)
                    } else {
                        dice.rotation()
                    }
            };
            let (pose, rotation) = (Pose::new(frame.position, own(fixed, 0)), own(moving, 180));
            let way = frame
                .rotation
                .rotate((dice.point(0.5) - Vec3::Y).normalized().unwrap());
            let start = frame.position - way * r(range) + dice.point(0.1);
            let after = |length: Real| {
                scene
                    .world
                    .posed_shape(moving.shape, Pose::new(start + way * length, rotation))
                    .unwrap()
            };
            let target = scene.world.posed_shape(fixed.shape, pose).unwrap();
            let sweep = Sweep::new(after(Real::ZERO), way * r(2.0 * range)).unwrap();
            let hit = target
                .sweep(&sweep)
                .unwrap_or_else(|| panic!("{names} missed"));
            let gap = |length| f(target.separation(&after(length)).unwrap().distance);
            let error = fixed.error + moving.error + 3e-5;
            assert_near!(gap(hit.distance), 0.0, error, "{names}");
            assert!(
                [0.01, 0.2, 1.0]
                    .iter()
                    .all(|&back| gap(hit.distance - r(back + 2.0 * error)) > 0.0),
                "{names}"
            );
            assert_below!(fixed.distance_at(pose, hit.point).abs(), error, "{names}");
            assert!(hit.normal.dot(way) < 0, "{names}");
            let short = Sweep::new(after(Real::ZERO), way * (hit.distance - r(0.001))).unwrap();
            assert_eq!(target.sweep(&short), None, "{names}");
        }
    }
}

#[test]
fn a_ball_glances_off_another_as_geometry_says_or_just_misses() {
    let target = at(Shape::sphere(r(0.3)), Vec3::ZERO);
    let past = |aside: f64| {
        Sweep::new(at(Shape::sphere(r(0.2)), v(-900, aside, 0)), v(1800, 0, 0)).unwrap()
    };
    for aside in [0.0, 0.3, 0.499] {
        let hit = target.sweep(&past(aside)).unwrap();
        let short = f64::sqrt(0.25 - aside * aside);
        assert_near!(f(hit.distance), 900.0 - short, 2e-5 * 0.5 / short);
        assert_below!(apart(hit.normal, v(-2.0 * short, 2.0 * aside, 0)), 0.001);
    }
    assert_eq!(target.sweep(&past(0.5001)), None);
    let hit = target.sweep(&past(0.6).margin(r(0.5)).unwrap()).unwrap();
    assert_near!(f(hit.distance), 899.2, 1e-4);
}

#[test]
fn what_rests_on_a_floor_is_swept_over_its_seams_to_the_wall() {
    let wall = block(v(1, 4, 20), v(6.5, 0, 0));
    let tiles = (0..10).map(|i| block(v(1, 1, 9), v(i, -0.5, 0)));
    let mut meshed = roomy(WorldDef::new(), Vec::new());
    let mesh = add_mesh(&mut meshed, sheet(20, |x, z| v(x - 10.0, 0, z - 10.0)));
    meshed.add(BodyDef::fixed(mesh));
    for mut scene in [
        Scene::new(tiles),
        meshed,
        Scene::on(terrain([21, 21], [1.0, 1.0], |_, _| 0.0), 0.5),
    ] {
        let wall = scene.add(wall);
        for shape in [
            Shape::cuboid(v(1, 1, 1)),
            Shape::sphere(r(0.5)),
            Shape::cylinder(r(0.5), r(1)),
        ] {
            let sweep = Sweep::new(at(shape, v(-0.2, 0.5, 0.1)), v(20, 0, 0)).unwrap();
            let (body, hit) = scene.world.sweep(&sweep, ALL).unwrap();
            assert_eq!(body, wall, "{shape:?}: {hit:?}");
            assert_near!(f(hit.distance), 5.7, 3e-5);
        }
    }
}

#[test]
fn an_overlap_at_the_start_is_a_hit_unless_the_sweep_is_leaving() {
    let floor = at(Shape::cuboid(v(9, 2, 9)), v(0, -1, 0));
    let sunk: Posed<'_> = at(Shape::sphere(r(0.5)), v(0, 0.4, 0));
    for (travel, goes_deeper) in [
        (Vec3::Y, false),
        (Vec3::X, false),
        (Vec3::ZERO, false),
        (v(1, -0.01, 0), true),
    ] {
        let sweep = Sweep::new(sunk, travel).unwrap();
        let hit = floor.sweep(&sweep).unwrap();
        assert_eq!((hit.distance, hit.normal), (Real::ZERO, Vec3::Y));
        assert_eq!(floor.sweep(&sweep.leaving()), goes_deeper.then_some(hit));
    }
}
