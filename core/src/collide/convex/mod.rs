//! One convex shape against another.
//!
//! Spheres and boxes have closed forms of their own. Any other pair is first measured
//! ([`separation`]), and then the parts of the two that face each other are laid over one another
//! ([`touches`]).

mod boxes;
mod capsules;
mod epa;
mod gjk;
mod overlay;
mod patch;
mod rockers;
mod rollers;
mod separation;
#[cfg(test)]
mod tests;

pub(crate) use overlay::touches;
pub(super) use rockers::bend;
pub(crate) use separation::{Separation, approach, separation, separation_of};

use super::approach::{Gap, Reach};
use super::manifold::{Candidates, Manifold, Touch};
use crate::features::{SHAPES, VEHICLES};
use crate::math::{Axes, Direction, Fx, Length, Point, V3, fx, per_axis};
use crate::shape::{Convex, Placed};

/// A large box is cut to this distance from B, in metres. It is more than the largest moving shape
/// and its reach, and small enough that no sum of coordinates overflows.
pub(crate) const WINDOW: Length = fx!(256);

/// A lies along the pair's axes, and B is at the origin. `offset` is from A's centre to B's.
///
/// They may be of any kinds, but B is within the window. It is fastest if a box comes first and a
/// sphere last.
pub(crate) fn manifold(a: Convex, offset: Point, b: &Placed, reach: &Reach) -> Option<Manifold> {
    let mut found = by_kind(a, offset, b, reach);
    if let Some(found) = &mut found {
        for (round, bend) in [rockers::bend(a, b.shape), rockers::bend(b.shape, a)]
            .into_iter()
            .enumerate()
        {
            if let Some(bend) = bend {
                rockers::widen(
                    found,
                    [&place(a, offset + found.lead), b],
                    round,
                    bend,
                    reach,
                );
            }
        }
    }
    found
}

#[inline]
fn by_kind(a: Convex, offset: Point, b: &Placed, reach: &Reach) -> Option<Manifold> {
    match (a, b.shape) {
        (_, Convex::Sphere(radius)) => {
            let (normal, lead, touch) = with_sphere(a, offset, radius, reach)?;
            Some(Manifold {
                normal,
                lead,
                parts: [0; 2],
                touches: heapless::Vec::from_array([touch]),
            })
        }
        (Convex::Box(_), Convex::Box(_)) => {
            let (gap, lead) =
                reach.first_touch(|lead| boxes::gap(&place(a, offset + lead), b, reach.slop))?;
            boxes::manifold(&place(a, offset + lead), b, &gap, lead, reach)
        }
        (Convex::Sphere(_), _) => under_sphere(&place(a, offset), b, reach),
        _ if SHAPES || VEHICLES => general(&place(a, offset), b, reach),
        _ => None,
    }
}

/// The normal, the lead and the point of a sphere B.
#[inline]
pub(super) fn with_sphere(
    a: Convex,
    offset: Point,
    radius: Length,
    reach: &Reach,
) -> Option<(Direction, Point, Touch)> {
    let (gap, lead) = reach.first_touch(|lead| {
        let (normal, distance) = a.nearest(offset + lead);
        Gap {
            normal,
            distance: distance - radius,
            feature: (),
        }
    })?;
    let touch = Touch {
        point: gap.normal.reach(-radius),
        separation: gap.distance - lead.along(gap.normal),
    };
    (touch.separation <= reach.limit(gap.normal)).then_some((gap.normal, lead, touch))
}

#[inline(never)]
fn under_sphere(a: &Placed, b: &Placed, reach: &Reach) -> Option<Manifold> {
    let (gap, lead) = reach.first_touch(|lead| separation::from_sphere(&a.moved(-lead), b))?;
    let mut candidates = Candidates::new(gap.normal, lead);
    candidates.add(gap.feature, gap.distance, reach);
    candidates.finish()
}

/// Out of line, so that spheres and boxes do not pay for its stack.
#[inline(never)]
fn general(a: &Placed, b: &Placed, reach: &Reach) -> Option<Manifold> {
    let (apart, lead) = approach(a, b, reach)?;
    match a.shape {
        Convex::Box(half) if b.shape.shows_line(b.axes.inner_of(apart.normal)) => {
            rollers::on_box([a.centre - lead, half], b, &apart, lead, reach)
        }
        _ => touches(a, b, &apart, lead, reach),
    }
}

/// Places A in the pair's frame.
fn place(a: Convex, offset: Point) -> Placed {
    let (shape, centre) = match a {
        Convex::Box(half) if half.largest() > WINDOW.half() => {
            let [centre, half] = cut_to_window(half, offset);
            (Convex::Box(half), centre)
        }
        Convex::RoundedBox { core, rounding } if SHAPES && core.largest() > WINDOW.half() => {
            let [centre, core] = cut_to_window(core, offset);
            (Convex::RoundedBox { core, rounding }, centre)
        }
        _ => (a, -offset),
    };
    Placed {
        shape,
        centre,
        axes: Axes::IDENTITY,
    }
}

/// The centre and half-extents of what is left of a box. Where both ends are cut, B is so deep inside
/// that either way out will do.
#[inline]
fn cut_to_window(half: Point, offset: Point) -> [Point; 2] {
    let end = |side: Length, i: usize| side.saturating_sub(offset[i]).within(WINDOW);
    let low = V3(per_axis!(i => end(-half[i], i)));
    let half = (V3(per_axis!(i => end(half[i], i))) - low).half();
    [low + half, V3(half.0.map(|part| part.max(Fx::DELTA)))]
}
