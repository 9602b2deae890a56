//! Holds vectors and rotations, narrow and wide, to their definitions.

use super::*;
use crate::vec3;

fn point(x: i32, y: i32, z: i32) -> Point {
    V3([x, y, z].map(|whole| Fx::ONE.times(whole)))
}

fn parts<const F: u32>(vector: V3<F>) -> [f64; 3] {
    floats(vector.to_vec3())
}

fn dot(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|i| a[i] * b[i]).sum()
}

fn any_axes(rng: &mut Rng) -> Axes {
    Rotation::from_quat(any_rotation(rng)).tidied().axes()
}

fn assert_is_a_right_handed_frame(axes: &Axes) {
    let [x, y, z] = axes.0;
    assert!(apart(parts::<30>(y.cross(z).round()), parts(x)) < 2e-8);
    assert!(apart(parts::<30>(x.cross(y).round()), parts(z)) < 2e-8);
    assert!((narrow(z.length()) - 1.0).abs() < 2e-8);
}

#[test]
fn a_narrow_vector_works_axis_by_axis() {
    let (a, b) = (point(2, -6, 3), point(-4, 8, 5));
    assert_eq!([a.saturating_add(b), a.saturating_sub(b)], [a + b, a - b]);
    assert_eq!(
        [a.times(3), b.within(fx!(3))],
        [point(6, -18, 9), point(-3, 3, 3)]
    );
    assert_eq!(
        [a.negated_if(true), a.negated_if(false)],
        [point(-2, 6, -3), a]
    );
    assert_eq!(a.stretch(b).round(), point(-8, -48, 15));
    assert_eq!(a.cross(b).round(), point(-54, -22, -8));
    assert_eq!(parts(a.lerp(b, fx!(0.25))), [0.5, -2.5, 3.5]);
    assert_eq!(a.across(Direction::Y), point(2, 0, 3));
    assert_eq!(
        [a.length(), a.taxicab(), a.largest()].map(narrow),
        [7.0, 11.0, 6.0]
    );
    assert_eq!(point(1, 2, 3).swept(a), [point(-1, -8, -3), point(3, 2, 6)]);
    assert_eq!(std::format!("{a:?}"), "[2, -6, 3]");
}

#[test]
fn the_first_of_equal_axes_wins() {
    let vectors = [
        point(1, 1, 1),
        point(0, 1, 1),
        point(-3, 1, 2),
        point(1, -3, 0),
    ];
    assert_eq!(vectors.map(V3::highest_axis), [0, 1, 2, 0]);
    assert_eq!(vectors.map(V3::major_axis), [0, 1, 0, 1]);
}

#[test]
fn a_wide_vector_works_axis_by_axis() {
    let (a, b) = (vec3!(2, -6, 3), vec3!(-4, 8, 5));
    assert_eq!([a.least(b), a.most(b)], [vec3!(-4, -6, 3), vec3!(2, 8, 5)]);
    assert_eq!([a.to(b), b - a], [vec3!(-6, 14, 2); 2]);
    assert_eq!(a.largest(), 6);
    let mut sum = a;
    sum += b;
    sum -= Vec3::Z;
    assert_eq!(sum, vec3!(-2, 2, 7));
}

#[test]
fn every_direction_has_a_perpendicular_and_a_frame() {
    let mut rng = Rng::new(1);
    let along_axes = Axes::IDENTITY.0.into_iter().flat_map(|axis| [axis, -axis]);
    let others = (0..1000).map(|_| any_axes(&mut rng).0[0]);
    for y in along_axes.chain(others) {
        let aside = y.perpendicular();
        assert!(dot(parts(aside), parts(y)).abs() < 1e-8);
        for wish in [y, Direction::X, Direction::Z] {
            let axes = Axes::with_y(y, wish);
            assert_is_a_right_handed_frame(&axes);
            assert_eq!(axes.0[1], y);
        }
        let leaning = (aside.half() + y.half()).cross(y).direction().unwrap();
        assert!(apart(parts(Axes::with_y(y, leaning).0[0]), parts(leaning)) < 1e-8);
    }
}

#[test]
fn axes_turn_vectors_of_any_size_both_ways() {
    assert_worst(1.0, |rng| {
        let (axes, near, far) = (any_axes(rng), any_vector(rng, 9), any_vector(rng, 30));
        let (rows, columns) = (axes.0.map(parts), axes.transposed().0.map(parts));
        let near = Point::from_vec3(near);
        let narrow_error = [
            (axes.inner_of(near), rows.map(|row| dot(row, parts(near)))),
            (
                axes.outer_of(near),
                columns.map(|row| dot(row, parts(near))),
            ),
            (
                axes.extent(near.abs()),
                columns.map(|row| dot(row.map(f64::abs), parts(near.abs()))),
            ),
        ]
        .map(|(got, want)| apart(parts(got), want));
        let size = far.map(Real::abs);
        let far_error = [
            (
                axes.inner_of_far(far),
                rows.map(|row| dot(row, floats(far))),
            ),
            (
                axes.0.map(|axis| far::along(far, axis)).into(),
                rows.map(|row| dot(row, floats(far))),
            ),
            (
                far::outer_of(&axes, far),
                columns.map(|row| dot(row, floats(far))),
            ),
            (
                far::extent(&axes, size),
                columns.map(|row| dot(row.map(f64::abs), floats(size))),
            ),
        ]
        .map(|(got, want)| apart(floats(got), want));
        // Half a step each, and what `f64` itself loses.
        let far_bound = 0.5 * STEP + 1e-15 * float(far.largest());
        let narrow_error = narrow_error.map(|error| error / (0.501 * narrow(Length::DELTA)));
        let far_error = far_error.map(|error| error / far_bound);
        narrow_error
            .into_iter()
            .chain(far_error)
            .fold(0.0, f64::max)
    });
}

#[test]
fn only_the_identity_is_taken_for_it() {
    assert!(Axes::IDENTITY.is_identity());
    for (axis, part) in [(0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1)] {
        let mut axes = Axes::IDENTITY;
        axes.0[axis][part] = Fx::DELTA;
        assert!(!axes.is_identity());
        axes.0[part][axis] = Fx::DELTA;
        assert!(!axes.is_identity());
    }
    for axis in Axes::IDENTITY.0 {
        assert!(!Rotation { axis, w: Fx::ZERO }.axes().is_identity());
    }
}

#[test]
fn a_far_length_is_scaled_and_divided_within_a_step() {
    assert_worst(STEP, |rng| {
        let (length, direction) = (any_size(rng, 8), any_axes(rng).0[0]);
        let factor = direction[direction.major_axis()];
        let reached = parts(direction).map(|part| part * float(length));
        apart(floats(far::reach(direction, length)), reached)
            .max((float(far::over(length, factor)) - float(length) / narrow(factor)).abs())
    });
    assert_eq!(far::over(Real::MAX / 2, Fx::DELTA), Real::MAX);
}

#[test]
fn a_vector_or_a_triangle_of_any_size_has_its_direction_within_5e_9() {
    assert_worst(5e-9, |rng| {
        let vector = any_vector(rng, 30);
        let (got, want) = (far::direction_of(vector), vector.normalized());
        assert_eq!(got.is_some(), want.is_some());
        got.zip(want)
            .map_or(0.0, |(got, want)| apart(parts(got), floats(want)))
    });
    assert_worst(0.0, |rng| {
        let down = Vec3::NEG_Y * (any_size(rng, 30).abs() + Real::DELTA);
        apart(parts(far::direction_of(down).unwrap()), [0.0, -1.0, 0.0])
    });
    for size in [Real::DELTA, Real::ONE, Real::ONE * 1_000_000] {
        let corners = [vec3!(6, 0, 0), vec3!(0, 4, 0), vec3!(0, 0, 2)].map(|corner| corner * size);
        let normal = far::normal_of(&corners).unwrap();
        assert!(apart(parts(normal), [2.0 / 7.0, 3.0 / 7.0, 6.0 / 7.0]) < 5e-9);
    }
    assert_eq!(far::normal_of(&[Vec3::ZERO, Vec3::X, Vec3::NEG_X]), None);
}

#[test]
fn a_narrow_rotation_agrees_with_the_wide_one() {
    assert_worst(2e-8, |rng| {
        let (first, second, vector) = (any_rotation(rng), any_rotation(rng), rng.direction());
        let both = Rotation::from_quat(second).after(Rotation::from_quat(first));
        let want = floats((second * first).rotate(vector));
        assert!(
            apart(
                floats(first.inverse().rotate(first.rotate(vector))),
                floats(vector)
            ) < 1e-8
        );
        apart(
            parts::<30>(both.axes().outer_of(V3::from_vec3(vector))),
            want,
        )
        .max(apart(floats(both.to_quat().rotate(vector)), want))
    });
}

#[test]
fn a_rotation_keeps_length_1_however_often_it_turns() {
    let mut rng = Rng::new(1);
    let mut rotation = Rotation::IDENTITY;
    for _ in 0..10_000 {
        rotation = rotation.turned(V3::from_vec3(any_vector(&mut rng, 3)));
    }
    assert_is_a_right_handed_frame(&rotation.axes());
}

#[test]
fn a_rotation_goes_its_share_of_the_short_way_to_another() {
    assert_worst(1e-4, |rng| {
        let start = Rotation::from_quat(any_rotation(rng));
        let angle = V3::<24>::from_vec3(rng.direction() / Real::from_num(2));
        let (end, flip) = (start.turned(angle), rng.below(2) == 0);
        let end = Rotation {
            axis: end.axis.negated_if(flip),
            w: end.w.negated_if(flip),
        };
        let (got, want) = (
            start.toward(end, fx!(0.25)),
            start.turned(angle.half().half()),
        );
        apart(parts(got.axes().0[0]), parts(want.axes().0[0]))
    });
}

#[test]
fn lanes_turn_short_and_long_ways_at_once() {
    struct Turns;

    impl lane::Kernel for Turns {
        fn run<L: lane::Lane>(self) {
            let mut rng = Rng::new(1);
            for _ in 0..200 {
                let each = [0; 8].map(|_| V3::from_vec3(any_vector(&mut rng, 1)));
                let mut angles = V3::<24, L>([Fx::zero(); 3]);
                for (lane, angle) in each.iter().enumerate().take(L::WIDTH) {
                    for axis in 0..3 {
                        angles[axis].set_lane(lane, angle[axis]);
                    }
                }
                let turns = Rotation::about_each(angles);
                for (lane, &angle) in each.iter().enumerate().take(L::WIDTH) {
                    let want = turned([1.0, 0.0, 0.0], parts(angle));
                    assert!(apart(parts(turns.lane(lane).axes().0[0]), want) < 2e-6);
                }
            }
        }
    }

    Lanes::Scalar.run(Turns);
    Lanes::widest().run(Turns);
}

#[test]
fn a_narrow_sine_and_cosine_are_within_4e_5() {
    assert_worst(4e-5, |rng| {
        let angle = Fine::from_real(any_size(rng, 5));
        let ((sin, cos), want) = (narrow_sin_cos(angle), narrow(angle).sin_cos());
        (narrow(sin) - want.0).hypot(narrow(cos) - want.1)
    });
}
