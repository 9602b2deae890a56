//! Vectors of `f64`. They use only + − × / and the square root, in a fixed order, so every host gets the same bits.

use truestep::{Real, Vec3};

pub(crate) type Point = [f64; 3];

pub(crate) fn from_fixed(vector: Vec3) -> Point {
    vector.to_array().map(Real::to_num)
}

/// `None` if a part is not a number within `most` of 0.
pub(crate) fn to_fixed(point: Point, most: f64) -> Option<Vec3> {
    let is_sound = point.iter().all(|part| part.abs() <= most);
    is_sound.then(|| point.map(Real::from_num).into())
}

pub(crate) fn plus(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|axis| a[axis] + b[axis])
}

pub(crate) fn minus(a: Point, b: Point) -> Point {
    [0, 1, 2].map(|axis| a[axis] - b[axis])
}

pub(crate) fn times(a: Point, factor: f64) -> Point {
    a.map(|part| part * factor)
}

pub(crate) fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(crate) fn cross(a: Point, b: Point) -> Point {
    [[1, 2], [2, 0], [0, 1]].map(|[j, k]| a[j] * b[k] - a[k] * b[j])
}

pub(crate) fn length(a: Point) -> f64 {
    dot(a, a).sqrt()
}

pub(crate) fn unit(a: Point) -> Option<Point> {
    let length = length(a);
    length.is_normal().then(|| times(a, 1.0 / length))
}

/// Of a triangle: twice its area long, on the side from which it runs anticlockwise.
pub(crate) fn normal([a, b, c]: [Point; 3]) -> Point {
    cross(minus(b, a), minus(c, a))
}

/// The low and the high corner of the box around some points.
pub(crate) fn bounds(points: impl IntoIterator<Item = Point>) -> [Point; 2] {
    let widen = |[low, high]: [Point; 2], at: Point| {
        [
            [0, 1, 2].map(|axis| low[axis].min(at[axis])),
            [0, 1, 2].map(|axis| high[axis].max(at[axis])),
        ]
    };
    let nothing = [[f64::INFINITY; 3], [f64::NEG_INFINITY; 3]];
    points.into_iter().fold(nothing, widen)
}
