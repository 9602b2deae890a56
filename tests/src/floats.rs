//! The engine's numbers from floats, and back.

use truestep::{Quat, Real, Vec3};

/// The nearest [`Real`].
pub fn r(value: impl Into<f64>) -> Real {
    Real::from_num(value.into())
}

/// The nearest [`Vec3`].
pub fn v(x: impl Into<f64>, y: impl Into<f64>, z: impl Into<f64>) -> Vec3 {
    Vec3::new(r(x), r(y), r(z))
}

/// A vector's components.
pub fn floats(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(Real::to_num)
}

/// The distance between two points.
pub fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|i| (a[i] - b[i]).powi(2)).sum::<f64>().sqrt()
}

/// The largest of some values, none of which may be NaN.
pub fn most(values: impl IntoIterator<Item = f64>) -> f64 {
    values
        .into_iter()
        .inspect(|value| assert!(!value.is_nan(), "a measurement is not a number"))
        .reduce(f64::max)
        .expect("there is a value")
}

/// A turn about an axis.
pub fn turn(axis: Vec3, degrees: impl Into<f64>) -> Quat {
    Quat::from_axis_angle(axis, r(degrees.into().to_radians())).expect("the axis is not zero")
}
