//! The side of a capsule or a cylinder, B, against a box that lies along the pair's axes.

use super::Separation;
use crate::collide::approach::Reach;
use crate::collide::clip::{self, Polygon};
use crate::collide::manifold::{Candidates, Manifold};
use crate::math::{Fx, Point, V3, per_axis};
use crate::shape::Placed;

pub(super) fn on_box(
    [centre, half]: [Point; 2],
    b: &Placed,
    apart: &Separation,
    lead: Point,
    reach: &Reach,
) -> Option<Manifold> {
    let (normal, axis) = (apart.normal, apart.normal.major_axis());
    let mut candidates = Candidates::new(normal, lead);
    let mut line: Polygon = b
        .facing(-normal)
        .iter()
        .map(|&point| point - centre)
        .collect();
    // A line that nears an edge is beside the face by part of the gap.
    let beside = normal.abs().reach(apart.distance.max(Fx::ZERO)) + V3::splat(reach.slop.half());
    clip::to_face(&mut line, half + beside, axis);
    for point in line {
        let mut on_face = V3(per_axis!(i => point[i].within(half[i])));
        on_face[axis] = half[axis].negated_if(normal[axis].is_negative());
        candidates.add(
            point + centre,
            (point - on_face).along(normal).max(apart.distance),
            reach,
        );
    }
    apart.add_if_missed(b, &mut candidates, reach);
    candidates.finish()
}
