//! Holds each function to the worst error that docs/numbers.md gives for it, against `f64`.

use core::f64::consts::PI as PI64;

use super::*;

#[test]
fn products_quotients_and_roots_round_to_nearest() {
    // The inputs keep results under 2¹⁰, where `f64` is a thousand times finer than `Real`.
    let half_step = 0.501 * STEP;
    let positive = |rng: &mut Rng| any_size(rng, 19).abs() + Real::from_num(0.001);
    assert_worst(half_step, |rng| {
        let (a, b) = (any_size(rng, 5), any_size(rng, 5));
        float(mul(a, b)) - float(a) * float(b)
    });
    assert_worst(half_step, |rng| {
        let (a, b) = (any_size(rng, 0), -positive(rng));
        float(div(a, b).unwrap()) - float(a) / float(b)
    });
    type Case = (fn(Real) -> Option<Real>, fn(f64) -> f64);
    let cases: [Case; 3] = [
        (recip, f64::recip),
        (sqrt, f64::sqrt),
        (inv_sqrt, |x| x.sqrt().recip()),
    ];
    for (ours, theirs) in cases {
        assert_worst(half_step, |rng| {
            let x = positive(rng);
            float(ours(x).unwrap()) - theirs(float(x))
        });
    }
    assert_worst(half_step, |rng| {
        let degrees = any_size(rng, 14);
        float(radians(degrees)) - float(degrees) * PI64 / 180.0
    });
}

#[test]
fn the_ends_of_the_range_saturate_or_give_none() {
    assert_eq!(
        [mul(Real::MAX, Real::MAX), mul(Real::MAX, Real::MIN)],
        [Real::MAX, Real::MIN]
    );
    assert_eq!(
        [
            div(Real::ONE, Real::ZERO),
            recip(Real::DELTA),
            sqrt(-Real::DELTA),
            inv_sqrt(Real::ZERO)
        ],
        [None; 4]
    );
    assert_eq!(inv_sqrt(Real::DELTA), Some(Real::from_num(65_536)));
    let huge = Vec3::from([Real::MIN; 3]);
    assert_eq!([huge.length(), huge.dot(huge), (-huge).x], [Real::MAX; 3]);
    assert_eq!(huge.cross(huge), Vec3::ZERO);
    assert!(
        apart(
            floats(huge.normalized().unwrap()),
            [-(1.0_f64 / 3.0).sqrt(); 3]
        ) < STEP
    );
    assert_eq!((Vec3::X * Real::DELTA).normalized(), Some(Vec3::X));
    assert!((float(atan2(Real::MIN, Real::MIN)) + 0.75 * PI64).abs() < 1e-9);
}

#[test]
fn sine_and_cosine_are_within_2e_9_for_any_angle() {
    assert_worst(2e-9, |rng| {
        // Cut to the 53 bits that `f64` holds.
        let angle = Real::from_num(float(any_size(rng, 30)));
        let (sin, cos) = sin_cos(angle);
        (float(sin) - float(angle).sin())
            .abs()
            .max((float(cos) - float(angle).cos()).abs())
    });
    assert_eq!(sin_cos(Real::ZERO), (Real::ZERO, Real::ONE));
    assert_eq!((sin(Real::ONE), cos(Real::ONE)), sin_cos(Real::ONE));
}

#[test]
fn arctangent_is_within_1e_9() {
    assert_worst(1e-9, |rng| {
        let (y, x) = (any_size(rng, 20), any_size(rng, 20));
        float(atan2(y, x)) - float(y).atan2(float(x))
    });
    assert_eq!(atan2(Real::ZERO, Real::ZERO), 0);
}

#[test]
fn lengths_and_directions_round_to_nearest() {
    assert_worst(0.51 * STEP, |rng| {
        let vector = any_vector(rng, 10) + Vec3::X * Real::DELTA;
        let length = floats(vector)
            .iter()
            .map(|part| part * part)
            .sum::<f64>()
            .sqrt();
        let direction = vector.normalized().map_or(0.0, |got| {
            apart(floats(got), floats(vector).map(|part| part / length))
        });
        direction.max((float(vector.length()) - length).abs())
    });
}

#[test]
fn a_quaternion_turns_a_unit_vector_within_1e_8() {
    assert_worst(1e-8, |rng| {
        let (axis, angle) = (any_rotation(rng).rotate(Vec3::Y), rng.between(-PI, PI));
        let vector = any_rotation(rng).rotate(Vec3::X);
        let half = Quat::from_axis_angle(axis, angle / 2).unwrap();
        let whole = Quat::from_axis_angle(axis, angle / 2 * 2).unwrap();
        let want = turned(
            floats(vector),
            floats(axis.normalized().unwrap()).map(|part| part * float(angle / 2 * 2)),
        );
        let by_product = (half * half).normalized().unwrap();
        apart(floats(whole.rotate(vector)), want)
            .max(apart(floats(by_product.rotate(vector)), want))
    });
}

#[test]
fn interpolation_takes_the_short_way_round() {
    let about_y = |degrees: i32| Quat::from_axis_angle(Vec3::Y, radians(degrees.into())).unwrap();
    let (from, to) = (
        Pose::new(Vec3::Y, about_y(70)),
        Pose::new(Vec3::Z, about_y(470)),
    );
    let halfway = from.interpolate(to, Real::ONE / 2);
    assert!(apart(floats(halfway.transform(Vec3::X)), [0.0, 0.5, -0.5]) < 1e-8);
}

#[test]
fn tabulated_reciprocals_and_roots_are_within_3e_9_of_themselves() {
    let any_bits = |rng: &mut Rng| (rng.next_u64() >> (2 + rng.below(62))) + 1;
    assert_worst(3e-9, |rng| {
        let x = any_bits(rng);
        let (inverse, shift) = roots::inverse_root(x);
        libm::scalbn(inverse.into(), -30 - shift as i32) * (x as f64).sqrt() - 1.0
    });
    // These two are then rounded to a whole number.
    let beyond_rounding = |got: f64, want: f64| ((got - want).abs() - 0.5).max(0.0) / want.abs();
    assert_worst(3e-9, |rng| {
        let x = any_bits(rng);
        beyond_rounding(roots::root(x) as f64, (x as f64).sqrt())
    });
    assert_worst(3e-9, |rng| {
        let (top, bottom) = (any_bits(rng) as i64, -(any_bits(rng) as i64));
        let want = (top as f64 / bottom as f64 * 1024.0).max(-f64::from(i32::MAX));
        beyond_rounding(roots::quotient(top, bottom, 10).into(), want)
    });
}

#[test]
fn the_reciprocals_that_weigh_rows_are_within_their_bounds() {
    let above = |rng: &mut Rng, least: f64, bits| any_size(rng, bits).abs() + Real::from_num(least);
    assert_worst(0.0021, |rng| {
        let x = Fx::<14>::from_real(above(rng, 1.0, 16));
        // A pin must never overshoot, so the error is measured from the middle of 0 and -0.4%.
        float(x.short_reciprocal().to_real()) * float(x.to_real()) - 0.998
    });
    assert_worst(0.0025, |rng| {
        let x = Fx::<16>::from_real(above(rng, 0.02, 13));
        let (got, want) = (
            float(x.coarse_reciprocal().to_real()),
            float(x.to_real()).recip(),
        );
        ((got - want).abs() - 4e-6).max(0.0) / want
    });
}

#[test]
fn a_secant_is_within_2e_8() {
    assert_worst(2e-8, |rng| {
        let sine = Unit::from_real(mul(any_size(rng, 0), Real::from_num(0.85)));
        float(secant(sine).to_real()) - (1.0 - float(sine.to_real()).powi(2)).sqrt().recip()
    });
}

#[test]
fn narrow_directions_and_turns_are_within_their_bounds() {
    assert_worst(3e-9, |rng| {
        let vector = Point::from_vec3(any_vector(rng, 11));
        vector.direction().map_or(0.0, |got| {
            apart(
                floats(got.to_vec3()),
                floats(vector.to_vec3().normalized().unwrap()),
            )
        })
    });
    // Each halving of a long turn doubles the error.
    for (bits, bound) in [(0, 1e-6), (5, 4e-5)] {
        assert_worst(bound, |rng| {
            let (start, angle) = (
                any_rotation(rng),
                V3::<24>::from_vec3(any_vector(rng, bits)),
            );
            let got = Rotation::from_quat(start).turned(angle).axes().0[0];
            apart(
                floats(got.to_vec3()),
                turned(floats(start.rotate(Vec3::X)), floats(angle.to_vec3())),
            )
        });
    }
}

#[test]
fn the_generator_is_splitmix64_and_fills_its_ranges_evenly() {
    // The first outputs for seed 0, from the reference implementation.
    let mut rng = Rng::new(0);
    assert_eq!(
        [rng.next_u64(), rng.next_u64()],
        [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]
    );
    assert_eq!(Rng::new(rng.state()), rng);
    let mut counts = [0_u32; 6];
    for _ in 0..30_000 {
        counts[rng.below(6) as usize] += 1;
        counts[(rng.between(3.into(), (-3).into()).to_num::<i32>() + 3) as usize] += 1;
    }
    // Four standard deviations.
    assert!(
        counts.iter().all(|count| count.abs_diff(10_000) < 365),
        "{counts:?}"
    );
}
