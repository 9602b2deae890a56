//! The nearest points of segments and of flat convex polygons.

use super::Corners;
use crate::math::{Direction, Length, Point, Unit, V3, Wide};

/// The way from the nearest point of something to a point, and how far it is. There may be no way if
/// the distance is zero. That is kept finer than a length, or a tie could choose a way that is well off.
pub(super) type Away = (Option<Direction>, Wide<20, 30>);

/// The direction to `point` from the line through the origin along `line`, square to that line however
/// near the point is. `None` on the line.
pub(crate) fn away_from_line(line: Point, point: Point) -> Option<Direction> {
    line.cross(point).direction()?.cross(line).direction()
}

pub(super) fn from_segment(start: Point, end: Point, point: Point) -> Away {
    let (line, offset) = (end - start, point - start);
    let along = offset.dot(line);
    let (way, offset) = if !along.is_positive() {
        (offset.direction(), offset)
    } else if along < line.square() {
        (away_from_line(line, offset), offset)
    } else {
        ((point - end).direction(), point - end)
    };
    (way, offset.dot(way.unwrap_or(V3::ZERO)))
}

/// From the nearest side of a polygon, whose sides run anticlockwise about `normal`. `None` if the
/// point is over the polygon.
pub(super) fn from_sides(
    sides: impl Iterator<Item = (Point, Point)>,
    normal: Direction,
    point: Point,
) -> Option<Away> {
    let from_side = |(start, end): (Point, Point)| {
        let outward: Point = (end - start).cross(normal).round();
        let away = (outward.dot(point - start).0 >= 0).then(|| from_segment(start, end, point))?;
        // The way is the more exact of the two tests.
        away.0
            .is_none_or(|way| outward.dot(way).0 >= 0)
            .then_some(away)
    };
    sides
        .filter_map(from_side)
        .min_by_key(|&(_, distance)| distance.0)
}

/// The same for a polygon that may be dented. It measures every side.
pub(super) fn from_outline(
    sides: impl Iterator<Item = (Point, Point)>,
    normal: Direction,
    point: Point,
) -> Option<Away> {
    let measure = |(start, end): (Point, Point)| {
        let away = from_segment(start, end, point);
        let outward: Point = (end - start).cross(normal).round();
        (away, away.0.is_some_and(|way| outward.dot(way).0 < 0))
    };
    // Two sides tie at their corner, and the point need only be beside one of them.
    let (away, is_over) = sides
        .map(measure)
        .min_by_key(|&(away, is_over)| (away.1.0, is_over))?;
    (!is_over).then_some(away)
}

/// The normal about which the corners run anticlockwise. Corners on one line get some normal of it.
pub(super) fn triangle_normal(&[a, b, c]: &[Point; 3]) -> Direction {
    (b - a).cross(c - a).direction().unwrap_or_else(|| {
        let line = (b - a).direction().or_else(|| (c - a).direction());
        line.map_or(Direction::Y, Direction::perpendicular)
    })
}

/// A triangle has two sides and no inside, so the distance is never negative.
pub(super) fn nearest_on_triangle(corners: &[Point; 3], point: Point) -> (Direction, Length) {
    let (&[a, b, c], normal) = (corners, triangle_normal(corners));
    let height = (point - a).along(normal);
    let facing = normal.negated_if(height.is_negative());
    match from_sides([(a, b), (b, c), (c, a)].into_iter(), normal, point) {
        Some((way, distance)) => (way.unwrap_or(facing), distance.round()),
        None => (facing, height.abs()),
    }
}

/// The first of the points that is farthest toward `direction`, with its index.
#[inline]
pub(super) fn farthest(
    points: impl Iterator<Item = Point>,
    direction: Direction,
) -> (usize, Point) {
    let (mut best, mut most) = ((0, V3::ZERO), i64::MIN);
    for (index, point) in points.enumerate() {
        let reach = point.dot(direction).0;
        if reach > most {
            (best, most) = ((index, point), reach);
        }
    }
    best
}

/// How steeply the line from `start` to `end` climbs toward `direction`, as a sine.
pub(super) fn rise(start: Point, end: Point, direction: Direction) -> Unit {
    (end - start)
        .direction()
        .map_or(-Unit::ONE, |line| line.along(direction))
}

/// Whether a point is strictly on the side of a triangle from which its corners run anticlockwise. It is
/// exact, which is what keeps a surface convex as it grows by slivers.
pub(crate) fn is_above([a, b, c]: [Point; 3], point: Point) -> bool {
    let (area, offset) = ((b - a).cross(c - a).0, point - a);
    (0..3)
        .map(|i| i128::from(area[i].0) * i128::from(offset[i].0))
        .sum::<i128>()
        > 0
}

/// The outermost of some points, anticlockwise about `normal` (Jarvis's march).
pub(super) fn wrap(points: &[Point], normal: Direction) -> Option<Corners> {
    let (_, first) = farthest(points.iter().copied(), normal.perpendicular());
    let (mut outline, mut corner) = (Corners::new(), first);
    while !outline.contains(&corner) {
        outline.push(corner).ok()?;
        let outer = |best: Point, point: Point| {
            let outward: Point = (best - corner).cross(normal).round();
            if outward.dot(point - corner).is_positive() {
                point
            } else {
                best
            }
        };
        corner = points
            .iter()
            .copied()
            .filter(|&point| point != corner)
            .reduce(outer)?;
    }
    (corner == first).then_some(outline)
}
