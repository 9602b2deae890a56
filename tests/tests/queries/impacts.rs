//! Times of impact of shapes that move and turn.

use truestep::query::{Moving, Posed};
use truestep::*;
use truestep_tests::*;

use crate::support::*;

fn moving(shape: Posed<'_>, velocity: Vec3, spin: Vec3) -> Moving<'_> {
    Moving::new(shape, velocity, spin).unwrap()
}

#[test]
fn two_bullets_meet_when_their_gap_is_closed() {
    let bullet = |x: f64| {
        moving(
            at(Shape::sphere(r(0.005)), v(x, 0, 0)),
            v(-x * 40.0, 1, 0),
            Vec3::ZERO,
        )
    };
    let impact = bullet(-10.0).impact(&bullet(10.0), r(1)).unwrap().unwrap();
    assert_near!(f(impact.time), 19.99 / 800.0, 1e-7);
    assert_below!(apart(impact.separation.points[0], v(0, 0.025, 0)), 1e-4);
    assert_eq!(bullet(-10.0).impact(&bullet(10.0), r(0.0249)), Ok(None));
}

#[test]
fn a_plank_that_turns_in_place_strikes_the_floor_with_its_corner() {
    let plank = at(Shape::cuboid(v(4, 0.2, 1)), v(0, 1, 0));
    let angle = (1.0 / f64::hypot(2.0, 0.1)).asin() - f64::atan2(0.1, 2.0);
    let (def, heights) = terrain([20, 20], [0.5, 0.5], |_, _| 0.0);
    let field = Posed::at(HeightField::new(def, &heights).unwrap(), Vec3::ZERO).unwrap();
    for floor in [
        at(Shape::plane(), Vec3::ZERO),
        at(Shape::cuboid(v(2000, 2, 2000)), v(0, -1, 0)),
        field,
    ] {
        // Many turns fit in the time, so the poses at its ends tell nothing.
        for spin in [0.5, 1000.0] {
            let impact =
                Moving::still(floor).impact(&moving(plank, Vec3::ZERO, v(0, 0, spin)), r(10));
            assert_near!(f(impact.unwrap().unwrap().time) * spin, angle, 1e-4);
        }
    }
}

#[test]
fn a_door_swings_on_its_hinge_into_a_post() {
    let door = moving(
        at(Shape::cuboid(v(1, 2, 0.04)), v(0.5, 0, 0)),
        Vec3::ZERO,
        v(0, 2, 0),
    );
    let post = Moving::still(at(Shape::capsule(r(0.1), r(3)), v(0, 0, -0.8)));
    assert_eq!(door.impact(&post, r(3)), Ok(None));
    let impact = door.about(Vec3::ZERO).unwrap().impact(&post, r(3));
    assert_near!(
        f(impact.unwrap().unwrap().time),
        (0.12_f64 / 0.8).acos() / 2.0,
        1e-4
    );
}

#[test]
fn a_plane_that_tips_reaches_a_far_ball() {
    let floor = moving(at(Shape::plane(), Vec3::ZERO), Vec3::ZERO, v(0, 0, 0.1));
    let impact = floor.impact(&Moving::still(at(Shape::sphere(r(1)), v(100, 11, 0))), r(5));
    let angle = f64::atan2(11.0, 100.0) - (1.0 / f64::hypot(100.0, 11.0)).asin();
    assert_near!(f(impact.unwrap().unwrap().time), angle / 0.1, 1e-4);
}

#[test]
fn spins_that_move_no_surface_cost_nothing_and_an_endless_graze_gives_up() {
    let floor = Moving::still(at(Shape::plane(), Vec3::ZERO));
    let above = |shape, spin| {
        floor
            .impact(&moving(at(shape, v(0, 0.501, 0)), v(3, 0, 0), spin), r(100))
            .unwrap()
    };
    assert_eq!(above(Shape::sphere(r(0.5)), v(0, 0, 900)), None);
    assert_eq!(above(Shape::cuboid(v(1, 1, 1)), v(0, 900, 0)), None);
    let tumbling = above(Shape::capsule(r(0.01), r(0.98)), v(0, 0, 900)).unwrap();
    assert!(!tumbling.is_touching && tumbling.separation.distance > 0);
}

#[test]
fn tumbling_shapes_are_apart_until_their_impact() {
    let (scene, samples) = samples();
    let mut dice = Dice::new(1);
    let mut impacts = 0;
    for round in 0..120 {
        let motions = [-1.0, 1.0].map(|side| {
            let shape = samples[dice.0.below(if round % 4 == 0 { 10 } else { 8 }) as usize].shape;
            (
                shape,
                Pose::new(v(1.2 * side, 0, 0) + dice.point(0.4), dice.rotation()),
                v(-2.0 * side, 0, 0) + dice.point(0.5),
                dice.point(12.0),
            )
        });
        let after = |time: Real| {
            motions.map(|(shape, pose, velocity, spin)| {
                let turn = Quat::from_axis_angle(spin, spin.length() * time).unwrap();
                scene
                    .world
                    .posed_shape(
                        shape,
                        Pose::new(pose.position + velocity * time, turn * pose.rotation),
                    )
                    .unwrap()
            })
        };
        let [a, b] = [0, 1].map(|i| moving(after(Real::ZERO)[i], motions[i].2, motions[i].3));
        let impact = a.impact(&b, r(1)).unwrap();
        let end = impact.map_or(Real::ONE, |impact| impact.time);
        assert!(
            (0..200)
                .map(|i| after(end * i / 200))
                .all(|[a, b]| !a.overlaps(&b)),
            "round {round}"
        );
        if let Some(impact) = impact {
            let [a, b] = after(end);
            assert!(impact.is_touching);
            assert_near!(f(a.separation(&b).unwrap().distance), 5e-5, 6e-5);
            impacts += 1;
        }
    }
    assert!((60..120).contains(&impacts), "{impacts}");
}

#[test]
fn a_search_between_two_large_fields_gives_up_at_a_safe_time() {
    let (def, heights) = terrain([33, 21], [1.0; 2], |_, _| 0.0);
    let at = |y| Posed::at(HeightField::new(def, &heights).unwrap(), v(0, y, 0)).unwrap();
    let turning = moving(at(2), Vec3::ZERO, v(0, 100, 0));
    let impact = turning.impact(&Moving::still(at(0)), r(0.1));
    let impact = impact.unwrap().unwrap();
    assert!(!impact.is_touching && impact.time > 0);
    assert_near!(impact.separation.distance.to_num(), 2.0, 1e-4);
}
