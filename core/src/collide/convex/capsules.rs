//! A capsule against a box or another capsule, in closed form. A capsule's core is a box with no width.

use crate::collide::approach::Gap;
use crate::collide::clip;
use crate::math::{Fx, Length, Point, V3, per_axis};
use crate::shape::{Convex, Placed};

/// Cores that are nearer than this, 1 mm, do not give a normal well.
const NEAR: Length = Fx(1024);

/// The gap, with B's nearest point. `None` for other shapes, or if the cores nearly meet.
#[inline]
pub(super) fn gap(a: &Placed, b: &Placed) -> Option<Gap<Point>> {
    let Convex::Capsule(capsule) = b.shape else {
        return None;
    };
    let half = match a.shape {
        Convex::Box(core) | Convex::RoundedBox { core, .. } => core,
        Convex::Capsule(capsule) => capsule.end(),
        _ => return None,
    };
    let (middle, end) = (
        a.inner_of(b.centre),
        a.axes.inner_of(b.axes.0[1].reach(capsule.half)),
    );
    let point = nearest_to_box(half, [middle - end, middle + end]);
    let outside = beyond(half, point);
    let normal = outside.direction().filter(|_| outside.largest() >= NEAR)?;
    Some(Gap {
        normal: a.axes.outer_of(normal),
        distance: outside.along(normal) - a.shape.rounding() - capsule.radius,
        feature: b.centre
            + a.axes
                .outer_of(point - middle - normal.reach(capsule.radius)),
    })
}

#[inline]
fn beyond(half: Point, point: Point) -> Point {
    V3(per_axis!(i => point[i] - point[i].within(half[i])))
}

/// The point of a segment that is nearest to a box.
///
/// Along the segment, the slope of the squared distance only rises, and it is linear between the planes
/// of the box. So the segment is cut at each plane, and the zero is then found by one division.
fn nearest_to_box(half: Point, [mut start, mut end]: [Point; 2]) -> Point {
    let line = end - start;
    let slope = |point: Point| beyond(half, point).dot(line);
    if slope(start).0 >= 0 {
        return start;
    }
    if slope(end).0 <= 0 {
        return end;
    }
    for axis in (0..3).filter(|&axis| half[axis].is_positive()) {
        for plane in [-half[axis], half[axis]] {
            if (start[axis] < plane) != (end[axis] < plane) {
                let cut = clip::crossing(start, end, start[axis] - plane, end[axis] - plane);
                *if slope(cut).is_positive() {
                    &mut end
                } else {
                    &mut start
                } = cut;
            }
        }
    }
    start.lerp(end, slope(start).ratio(slope(start) - slope(end)))
}
