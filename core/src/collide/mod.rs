//! Collision detection. It knows shapes and poses, and nothing of bodies or worlds.
//!
//! A pair is worked on in the axes of its first shape, A, with the origin at the centre of its second,
//! B. All that matters is then near the origin, however large A is, and fits the narrow formats.

mod aabb;
mod approach;
mod boxes;
mod clip;
mod gjk;
mod manifold;
mod reduce;
mod terrain;
#[cfg(test)]
mod tests;
mod tree;
mod wheels;

pub(crate) use aabb::Aabb;
pub(crate) use approach::Reach;
pub(crate) use manifold::{MAX_MANIFOLDS, MAX_POINTS, Manifold, Manifolds, Touch};
pub(crate) use tree::{Node, NodeIx, Tree, TreeState};

use self::approach::Gap;
use self::manifold::Candidates;
use crate::math::{Axes, Direction, Fx, Length, Point, V3, fx, per_axis};
use crate::shape::{Convex, Placed};
use crate::{HeightField, Vec3};

/// A large box is cut to this distance from B, in metres. It is more than the largest moving shape
/// and its reach, and small enough that no sum of coordinates overflows.
const WINDOW: Length = fx!(256);

/// The first shape of a pair.
#[derive(Clone, Copy)]
pub(crate) enum Surface<'a> {
    Convex(Convex),
    Plane,
    HeightField(HeightField<'a>),
}

/// The second shape of a pair, in the frame of the first.
pub(crate) struct Visitor {
    pub shape: Convex,
    /// [`Convex::radius`].
    pub radius: Length,
    pub centre: Vec3,
    pub axes: Axes,
}

/// Finds where B touches A, or will within the step. If both are convex, A is of the same rank or
/// lower (box, wheel, sphere), and the larger of two boxes.
pub(crate) fn collide(a: &Surface<'_>, b: &Visitor, reach: &Reach, found: &mut Manifolds) {
    let placed = Placed {
        shape: b.shape,
        centre: V3::ZERO,
        axes: b.axes,
    };
    match a {
        Surface::HeightField(field) => terrain::collide(field, b, &placed, reach, found),
        Surface::Plane => found.extend(on_plane(b, &placed, reach)),
        Surface::Convex(a) => {
            let span = b.radius + reach.margin;
            let offset = Point::from_vec3(b.centre);
            let (half, distance, travel) = (a.half_extents(), offset.abs(), reach.travel.abs());
            if (0..3).all(|i| distance[i] <= half[i] + span + travel[i]) {
                found.extend(on_convex(*a, offset, &placed, reach));
            }
        }
    }
}

fn on_plane(b: &Visitor, placed: &Placed, reach: &Reach) -> Option<Manifold> {
    let height = Length::from_real(b.centre.y).within(WINDOW);
    let mut candidates = Candidates::new(Direction::Y, V3::ZERO);
    for point in placed.facing(-Direction::Y) {
        candidates.add(point, height + point[1], reach);
    }
    candidates.finish()
}

/// `offset` is from A's centre to B's.
fn on_convex(a: Convex, offset: Point, b: &Placed, reach: &Reach) -> Option<Manifold> {
    match (a, b.shape) {
        (_, Convex::Sphere(radius)) => {
            let (gap, lead) = reach.first_touch(|lead| {
                let (normal, distance) = a.nearest(offset + lead);
                Gap {
                    normal,
                    distance: distance - radius,
                    feature: (),
                }
            })?;
            let mut candidates = Candidates::new(gap.normal, lead);
            candidates.add(gap.normal.reach(-radius), gap.distance, reach);
            candidates.finish()
        }
        (Convex::Box(_), Convex::Box(_)) => {
            let (gap, lead) =
                reach.first_touch(|lead| boxes::gap(&place(a, offset + lead), b, reach.slop))?;
            boxes::manifold(&place(a, offset + lead), b, &gap, lead, reach)
        }
        _ => {
            let (gap, lead) = reach.first_touch(|lead| wheels::gap(&place(a, offset + lead), b))?;
            wheels::manifold(&place(a, offset + lead), b, &gap, lead, reach)
        }
    }
}

/// Places A in the pair's frame.
fn place(a: Convex, offset: Point) -> Placed {
    let (shape, centre) = match a {
        Convex::Box(half) if half.largest() > WINDOW.half() => {
            // Where both ends are cut, B is so deep inside that either way out will do.
            let end = |side: Length, i: usize| side.saturating_sub(offset[i]).within(WINDOW);
            let low = V3(per_axis!(i => end(-half[i], i)));
            let half = (V3(per_axis!(i => end(half[i], i))) - low).half();
            (
                Convex::Box(V3(half.0.map(|part| part.max(Fx::DELTA)))),
                low + half,
            )
        }
        _ => (a, -offset),
    };
    Placed {
        shape,
        centre,
        axes: Axes::IDENTITY,
    }
}
