//! Steadies a small shape that lies flat on a large round one: a crate on a planet, or on a pipe.
//!
//! Such a pair touches at a point or on a line, which races across the face as the shape tilts. A contact is
//! fixed for a step, so it lags, and the shape rocks ever harder. So the contact is widened to where the
//! surfaces are still all but touching, as a real one is.

use crate::collide::approach::Reach;
use crate::collide::manifold::{Candidates, Manifold};
use crate::math::{Direction, Fx, Length, Point, Unit, fx};
use crate::shape::{Convex, Placed};

/// The round shape's radius must be this many times the other's size. Else it may be the one that rolls, and
/// a wide contact would brake it.
const BEND_PER_SIZE: i32 = 4;
/// At the edge of the contact, the surfaces are the slop over this apart.
const SAG_PER_SLOP: i32 = 4;
/// A point is on the same face if the normals agree to this cosine: 0.08°.
const SAME_FACE: Unit = fx!(0.999999);
/// How often the way to a point that is off the face is halved.
const HALVINGS: u32 = 6;

/// The radius of `round`, if it is so large that `other` would rock on it.
#[inline]
pub(in crate::collide) fn bend(round: Convex<'_>, other: Convex<'_>) -> Option<Length> {
    let radius = match (round, other) {
        (_, Convex::Sphere(_) | Convex::Triangle(_)) => return None,
        (Convex::Sphere(_) | Convex::Capsule(_) | Convex::Cylinder(_), _) => {
            round.half_extents()[0]
        }
        _ => return None,
    };
    let size = radius.over(BEND_PER_SIZE);
    other
        .half_extents()
        .0
        .iter()
        .all(|&half| half < size)
        .then_some(radius)
}

/// `shapes` are where they meet, and `round` is the number of the one that has the `bend`.
#[inline(never)]
pub(super) fn widen(
    found: &mut Manifold,
    shapes: [&Placed; 2],
    round: usize,
    bend: Length,
    reach: &Reach,
) {
    let (normal, flat) = (found.normal, shapes[1 - round]);
    let outward = normal.negated_if(round == 0);
    let ways = match shapes[round].shape {
        Convex::Sphere(_) => {
            let first = normal.perpendicular();
            [Some(first), normal.cross(first).direction()]
        }
        shape if shape.shows_line(shapes[round].axes.inner_of(normal)) => {
            [normal.cross(shapes[round].axes.0[1]).direction(), None]
        }
        _ => return,
    };
    let width = (bend * reach.slop.times(2).over(SAG_PER_SLOP)).root();
    let mut candidates = Candidates::new(normal, found.lead);
    let mut is_flat = false;
    for touch in &found.touches {
        let gap = touch.separation + found.lead.along(normal);
        // It is taken a little clear of the face, where the normal tells a face from an edge.
        let on_flat = if round == 0 {
            touch.point
        } else {
            touch.point - normal.reach(gap)
        };
        let is_on_face = |step: &Point| {
            flat.nearest(on_flat + *step + outward.reach(reach.slop))
                .0
                .along(outward)
                > SAME_FACE
        };
        let farthest = |way: Direction| {
            (0..HALVINGS)
                .map(|halvings| way.reach(Fx(width.0 >> halvings)))
                .find(is_on_face)
        };
        for way in ways.into_iter().flatten().flat_map(|way| [way, -way]) {
            let step = farthest(way);
            is_flat |= step.is_some();
            candidates.add(touch.point + step.unwrap_or(Point::ZERO), gap, reach);
        }
    }
    if !is_flat {
        // It is on an edge or a corner, and the rest of its face may come down within the step.
        for point in flat.facing(outward) {
            let (_, gap) = shapes[round].nearest(point);
            candidates.add(
                if round == 0 {
                    point
                } else {
                    point + normal.reach(gap)
                },
                gap,
                reach,
            );
        }
    }
    if let Some(wider) = candidates.finish() {
        *found = wider;
    }
}
