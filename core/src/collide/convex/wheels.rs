//! A wheel, B, against a box or another wheel, A, which lies along the pair's axes.

use super::gjk;
use crate::collide::approach::{Gap, Reach};
use crate::collide::clip::{self, Polygon};
use crate::collide::manifold::{Candidates, Manifold};
use crate::math::{Direction, Fx, Point, Unit, V3, fx, per_axis};
use crate::shape::{Convex, Placed};

/// Points of two wheels share a manifold if their normals agree to this cosine.
const SAME_NORMAL: Unit = fx!(0.99);

/// The gap, with B's nearest point.
pub(super) fn gap(a: &Placed, b: &Placed) -> Gap<Point> {
    let face = |i: usize| {
        gap_along(
            a,
            b,
            V3::on_axis(i, Unit::ONE.negated_if(a.centre[i].is_positive())),
        )
    };
    let best_face = wider(wider(face(0), face(1)), face(2));
    if let Convex::Box(half) = a.shape {
        let beyond = (best_face.feature - a.centre).abs() - half;
        if (0..3).all(|i| best_face.normal[i] != Fx::ZERO || !beyond[i].is_positive()) {
            return best_face;
        }
    }
    let cores = gjk::core_gap(a, b, best_face.normal);
    let found = Gap {
        normal: cores.normal,
        distance: cores.distance - a.shape.rounding() - b.shape.rounding(),
        feature: cores.feature - cores.normal.reach(b.shape.rounding()),
    };
    if cores.distance.is_positive() {
        found
    } else {
        way_out(a, b, wider(found, best_face))
    }
}

fn wider(first: Gap<Point>, second: Gap<Point>) -> Gap<Point> {
    if second.distance > first.distance {
        second
    } else {
        first
    }
}

fn gap_along(a: &Placed, b: &Placed, normal: Direction) -> Gap<Point> {
    let on_b = b.support(-normal);
    Gap {
        normal,
        distance: (on_b - a.support(normal)).along(normal),
        feature: on_b,
    }
}

/// The shortest of the likely ways out, for a pair that overlaps by more than its rounding.
fn way_out(a: &Placed, b: &Placed, mut best: Gap<Point>) -> Gap<Point> {
    let axle = b.axes.0[1];
    let (to_centre, _) = a.nearest(b.centre);
    let across_edge = |i: usize| a.axes.0[i].cross(axle).direction();
    let radial = to_centre.across(axle).direction();
    for axis in [
        Some(axle),
        Some(to_centre),
        radial,
        across_edge(0),
        across_edge(1),
        across_edge(2),
    ]
    .into_iter()
    .flatten()
    {
        best = wider(wider(best, gap_along(a, b, axis)), gap_along(a, b, -axis));
    }
    best
}

pub(super) fn manifold(
    a: &Placed,
    b: &Placed,
    gap: &Gap<Point>,
    lead: Point,
    reach: &Reach,
) -> Option<Manifold> {
    let normal = gap.normal;
    let mut candidates = Candidates::new(normal, lead);
    if let Convex::Box(half) = a.shape {
        let axis = normal.major_axis();
        let mut polygon: Polygon = b
            .facing(-normal)
            .iter()
            .map(|&point| point - a.centre)
            .collect();
        // A tread that nears an edge is beside the face by part of the gap.
        let beside = normal.abs().reach(gap.distance.max(Fx::ZERO)) + V3::splat(reach.slop.half());
        clip::to_face(&mut polygon, half + beside, axis);
        for point in polygon {
            let mut on_face = V3(per_axis!(i => point[i].within(half[i])));
            on_face[axis] = half[axis].negated_if(normal[axis].is_negative());
            candidates.add(point + a.centre, (point - on_face).along(normal), reach);
        }
    } else {
        for point in b.facing(-normal) {
            let (outward, distance) = a.nearest(point);
            if outward.along(normal) > SAME_NORMAL {
                candidates.add(point, distance, reach);
            }
        }
        for point in a.facing(normal) {
            let (outward, distance) = b.nearest(point);
            if outward.along(-normal) > SAME_NORMAL {
                candidates.add(
                    b.roll_to(point - outward.reach(distance), -normal),
                    distance,
                    reach,
                );
            }
        }
    }
    if candidates
        .least_gap()
        .is_none_or(|least| least > gap.distance + reach.slop.over(8))
    {
        candidates.add(b.roll_to(gap.feature, -normal), gap.distance, reach);
    }
    candidates.finish()
}
