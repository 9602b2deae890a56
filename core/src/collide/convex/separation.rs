//! How far apart two convex shapes are, or how far they overlap.

use super::gjk::{self, Supports, TOLERANCE};
use super::{capsules, epa};
use crate::collide::approach::{Gap, Reach};
use crate::collide::manifold::Candidates;
use crate::features::SHAPES;
use crate::math::{Direction, Fx, Length, Point, V3, fx, per_axis};
use crate::shape::{Convex, Placed};

/// A pair that may span more than this, in metres, is searched at an eighth of its size.
const FINE_SPAN: Length = fx!(900);
const COARSE_BITS: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    /// From A to B.
    pub normal: Direction,
    /// Along the normal. If they overlap it is negative, and the shortest way out.
    pub distance: Length,
    /// The nearest points, or the deepest.
    pub on_a: Point,
    pub on_b: Point,
}

impl Separation {
    pub(super) fn new(
        Gap {
            normal,
            distance,
            feature: on_b,
        }: Gap<Point>,
    ) -> Self {
        let between = normal.reach(distance);
        Self {
            normal,
            distance,
            on_a: V3(per_axis!(i => on_b[i].saturating_sub(between[i]))),
            on_b,
        }
    }

    /// Adds B's nearest point to a manifold that has none about as near.
    #[inline]
    pub(super) fn add_if_missed(&self, b: &Placed, candidates: &mut Candidates, reach: &Reach) {
        if candidates
            .least_gap()
            .is_none_or(|least| least > self.distance + reach.slop.over(8))
        {
            candidates.add(b.roll_to(self.on_b, -self.normal), self.distance, reach);
        }
    }
}

/// Measures two shapes in one frame. They may be of any size, as long as the way from A's centre to the
/// far side of B, or from B's to the far side of A, is under 2 km, and they are under 1 km apart.
pub(crate) fn separation(a: &Placed, b: &Placed) -> Separation {
    Separation::new(measure(a, b, None))
}

/// [`separation`] for any two convex sets, with their roundings. `cores` gives the point of A's core that
/// is farthest along a direction, and the point of B's that is farthest against it. No point of one may
/// be more than 900 m from a point of the other.
pub(crate) fn separation_of(
    cores: &dyn Fn(Direction) -> [Point; 2],
    roundings: [Length; 2],
) -> Separation {
    Separation::new(rounded(
        between_cores(cores, Direction::Y, &|_| false),
        roundings,
    ))
}

/// Moves B along its travel until the pair touches. Returns the separation there, as if A had moved back
/// instead, and the distance moved, the lead. `None` if they stay apart.
pub(crate) fn approach(a: &Placed, b: &Placed, reach: &Reach) -> Option<(Separation, Point)> {
    let (gap, lead) = reach.first_touch(|lead| measure(&a.moved(-lead), b, Some(reach)))?;
    Some((Separation::new(gap), lead))
}

/// The gap, with B's nearest point. Beyond `reach`, any gap will do.
fn measure(a: &Placed, b: &Placed, reach: Option<&Reach>) -> Gap<Point> {
    if SHAPES && let Some(gap) = capsules::gap(a, b) {
        return gap;
    }
    let guess = match (a.shape, b.shape) {
        (Convex::Sphere(_), _) => return from_sphere(a, b),
        (_, Convex::Sphere(radius)) => {
            let (normal, distance) = a.nearest(b.centre);
            return Gap {
                normal,
                distance: distance - radius,
                feature: b.centre - normal.reach(radius),
            };
        }
        // Its nearest point costs as much as a search.
        (Convex::Hull(_), _) => (b.centre - a.centre).direction().unwrap_or(Direction::Y),
        _ => {
            let gap = gap_along(a, b, a.nearest(b.centre).0);
            if reach.is_some_and(|reach| gap.distance > reach.limit(gap.normal))
                || is_widest(a, b, &gap)
            {
                return gap;
            }
            gap.normal
        }
    };
    search(a, b, guess, reach)
}

/// A is a sphere.
pub(super) fn from_sphere(a: &Placed, b: &Placed) -> Gap<Point> {
    let (outward, distance) = b.nearest(a.centre);
    Gap {
        normal: -outward,
        distance: distance - a.shape.rounding(),
        feature: a.centre - outward.reach(distance),
    }
}

/// The gap along a given normal, with the point of B that is farthest against it.
pub(super) fn gap_along(a: &Placed, b: &Placed, normal: Direction) -> Gap<Point> {
    let on_b = b.support(-normal);
    let cores = on_b.dot(normal) - a.centre.dot(normal) - a.core_reach(normal).dot(normal);
    Gap {
        normal,
        distance: (cores - a.shape.rounding().widen::<30>()).round_saturating(),
        feature: on_b,
    }
}

/// No gap is wider than the distance of a point of B. This settles a shape that is over a face of A.
fn is_widest(a: &Placed, b: &Placed, gap: &Gap<Point>) -> bool {
    let rounding = b.shape.rounding();
    let on_core = gap.feature + gap.normal.reach(rounding);
    a.nearest(on_core).1 - rounding <= gap.distance + TOLERANCE
}

#[inline(never)]
fn search(a: &Placed, b: &Placed, guess: Direction, reach: Option<&Reach>) -> Gap<Point> {
    let offset = a.centre - b.centre;
    let span =
        V3([a.shape.half_extents(), b.shape.half_extents(), offset].map(V3::taxicab)).taxicab();
    let bits = if span > FINE_SPAN { COARSE_BITS } else { 0 };
    let shrunk = |point: Point| V3(per_axis!(i => Fx(point[i].0 >> bits)));
    let grown = |length: Length| Fx(length.0.saturating_mul(1 << bits).max(-i32::MAX));
    let cores = |normal: Direction| {
        [
            shrunk(offset) + shrunk(a.core_reach(normal)),
            shrunk(b.core_reach(-normal)),
        ]
    };
    let roundings = [a, b].map(|placed| placed.shape.rounding());
    let is_out_of_reach = |gap: &Gap<Point>| {
        reach.is_some_and(|reach| {
            grown(gap.distance) > reach.limit(gap.normal) + roundings[0] + roundings[1]
        })
    };
    let gap = between_cores(&cores, guess, &is_out_of_reach);
    let feature = V3(per_axis!(i => b.centre[i].saturating_add(grown(gap.feature[i]))));
    rounded(
        Gap {
            normal: gap.normal,
            distance: grown(gap.distance),
            feature,
        },
        roundings,
    )
}

fn between_cores(
    cores: Supports<'_>,
    guess: Direction,
    wide_enough: &dyn Fn(&Gap<Point>) -> bool,
) -> Gap<Point> {
    let (gap, simplex) = gjk::search(cores, guess, wide_enough);
    if gap.distance.is_positive() {
        gap
    } else {
        epa::way_out(cores, &simplex, gap)
    }
}

fn rounded(cores: Gap<Point>, [of_a, of_b]: [Length; 2]) -> Gap<Point> {
    Gap {
        normal: cores.normal,
        distance: cores
            .distance
            .saturating_sub(of_a)
            .saturating_sub(of_b)
            .max(-Length::MAX),
        feature: cores.feature - cores.normal.reach(of_b),
    }
}
