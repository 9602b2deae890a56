//! The public vector's operators at the ends of their range, and the spread of what is random.

use truestep::{Real, Rng, Vec3};
use truestep_tests::*;

const DRAWS: u32 = 20_000;

#[test]
fn products_and_quotients_of_a_vector_saturate() {
    let (vast, ends) = (v(2e9, -2e9, 0), Vec3::new(Real::MAX, Real::MIN, Real::ZERO));
    let others = Vec3::new(Real::MIN, Real::MAX, Real::ZERO);
    assert_eq!(
        [vast * r(2), r(2) * vast, vast / r(0.5), vast / Real::ZERO],
        [ends; 4]
    );
    assert_eq!([Real::MIN * vast, vast / r(-0.5)], [others; 2]);
    assert_eq!(<[Real; 3]>::from(Vec3::NEG_Z * r(-3)), [r(0), r(0), r(3)]);
}

/// On a sphere, each coordinate is spread evenly from -1 to 1.
fn assert_covers_the_sphere(mut draw: impl FnMut() -> Vec3) {
    let mut quarters = [[0_u32; 4]; 3];
    for _ in 0..DRAWS {
        let point = draw();
        assert_near!(point.length().to_num::<f64>(), 1.0, 1e-7);
        for (counts, part) in quarters.iter_mut().zip(floats(point)) {
            counts[((2.0 * (part + 1.0)) as usize).min(3)] += 1;
        }
    }
    // Five standard deviations.
    for &count in quarters.as_flattened() {
        assert_near!(f64::from(count) / f64::from(DRAWS), 0.25, 0.0153);
    }
}

#[test]
fn a_random_direction_favours_none() {
    let mut rng = Rng::new(1);
    assert_covers_the_sphere(|| rng.direction());
}

#[test]
fn a_random_rotation_takes_each_axis_anywhere() {
    let mut rng = Rng::new(2);
    for axis in [Vec3::X, Vec3::Y, Vec3::Z] {
        assert_covers_the_sphere(|| rng.rotation().rotate(axis));
    }
}
