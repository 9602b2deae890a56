//! One convex shape against another.

mod boxes;
mod gjk;
mod wheels;

use super::approach::{Gap, Reach};
use super::manifold::{Candidates, Manifold};
use crate::math::{Axes, Fx, Length, Point, V3, fx, per_axis};
use crate::shape::{Convex, Placed};

/// A large box is cut to this distance from B, in metres. It is more than the largest moving shape
/// and its reach, and small enough that no sum of coordinates overflows.
pub(crate) const WINDOW: Length = fx!(256);

/// `offset` is from A's centre to B's.
pub(crate) fn manifold(a: Convex, offset: Point, b: &Placed, reach: &Reach) -> Option<Manifold> {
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
