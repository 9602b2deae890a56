//! Chooses the method for a pair.
//!
//! Each function here takes fewer kinds than the one before and calls only those after it, so nothing
//! recurses.

use super::convex::{self, WINDOW};
use super::manifold::Candidates;
use super::{Manifold, Manifolds, Reach, Visitor, compound, distance_field, mesh, terrain};
use crate::features::{MESHES, TERRAIN};
use crate::geometry::Surface;
use crate::math::{Axes, Direction, Fx, Length, Point, V3, fx, per_axis};
use crate::shape::{Convex, Placed};

/// A convex shape of up to this radius, in metres, can be the second of a pair.
const SMALL: Length = fx!(128);

/// A point collides as a ball of this radius, in metres. With none, it would sink a hair and be on the other side of a
/// triangle, or between two tiles.
const GRAIN: Length = fx!(0.001);

/// Finds where B touches A, or will within the step. They may be of any kinds, but it is fastest if a
/// convex one is second, and of two convex ones a box first and a sphere second. `found` is empty.
#[inline]
pub(crate) fn collide(a: &Surface<'_>, b: &Visitor, reach: &Reach, found: &mut Manifolds) {
    let grain;
    let b = if let Surface::Convex(Convex::Sphere(Length::ZERO)) = b.surface {
        grain = Visitor {
            surface: Surface::Convex(Convex::Sphere(GRAIN)),
            radius: GRAIN,
            ..*b
        };
        &grain
    } else {
        b
    };
    match (a, &b.surface) {
        (Surface::Convex(a), &Surface::Convex(ball @ Convex::Sphere(radius)))
            if convex::bend(ball, *a).is_none() =>
        {
            if is_in_reach(*a, b, reach)
                && let Some((normal, lead, touch)) =
                    convex::with_sphere(*a, Point::from_vec3(b.centre), radius, reach)
            {
                found.add_point(normal, lead, [0; 2], touch);
            }
        }
        (Surface::Convex(a), &Surface::Convex(shape)) => {
            found.extend(convex_pair(*a, b, shape, reach))
        }
        (_, Surface::Compound(compound)) if MESHES => compound::visit(a, b, compound, reach, found),
        _ => with_one_piece(a, b, reach, found),
    }
}

/// B is no compound.
pub(super) fn with_one_piece(a: &Surface<'_>, b: &Visitor, reach: &Reach, found: &mut Manifolds) {
    match (a, &b.surface) {
        (Surface::Compound(compound), _) if MESHES => {
            compound::receive(a, compound, b, reach, found)
        }
        (Surface::Convex(a), _) => on_convex(*a, b, reach, found),
        (_, &Surface::Convex(shape)) => with_convex(a, b, shape, reach, found),
        (_, Surface::DistanceField(field)) if MESHES => {
            distance_field::visit(a, b, field, reach, found)
        }
        (Surface::DistanceField(field), Surface::Mesh(_)) if MESHES => {
            distance_field::receive_mesh(a, field, b, reach, found)
        }
        (Surface::Plane, Surface::Mesh(_)) if MESHES => mesh::on_plane(b, reach, found),
        (_, Surface::Mesh(_)) if MESHES => mesh::on_sheet(a, b, reach, found),
        _ => {}
    }
}

/// B is no compound.
pub(super) fn on_convex(a: Convex, b: &Visitor, reach: &Reach, found: &mut Manifolds) {
    match &b.surface {
        &Surface::Convex(shape) => found.extend(convex_pair(a, b, shape, reach)),
        _ if !MESHES || !is_in_reach(a, b, reach) => {}
        _ if on_wall(a, b, reach, found).is_some() => {}
        surface => match (near_part(a, b, reach), surface) {
            (Some(part), _) => swapped(&part, b, reach, found),
            (None, Surface::DistanceField(field)) => {
                distance_field::visit(&Surface::Convex(a), b, field, reach, found)
            }
            (None, _) => mesh::on_large_convex(a, b, reach, found),
        },
    }
}

/// A is no compound, and B is `shape`.
pub(super) fn with_convex(
    a: &Surface<'_>,
    b: &Visitor,
    shape: Convex,
    reach: &Reach,
    found: &mut Manifolds,
) {
    let body = Placed {
        shape,
        centre: V3::ZERO,
        axes: b.axes,
    };
    match a {
        Surface::Convex(a) => found.extend(convex_pair(*a, b, shape, reach)),
        Surface::Plane => found.extend(on_plane(b, &body, reach)),
        Surface::HeightField(field) if TERRAIN => {
            terrain::collide(a, field, b, &body, reach, found)
        }
        Surface::Mesh(_) if MESHES => mesh::receive(a, b, &body, reach, found),
        Surface::DistanceField(field) if MESHES => {
            distance_field::receive(a, field, b, &body, reach, found)
        }
        _ => {}
    }
}

#[inline]
fn is_in_reach(a: Convex, b: &Visitor, reach: &Reach) -> bool {
    let span = b.radius + reach.margin;
    let (half, distance, travel) = (
        a.half_extents(),
        Point::from_vec3(b.centre).abs(),
        reach.travel.abs(),
    );
    (0..3).all(|i| distance[i] <= half[i] + span + travel[i])
}

#[inline]
fn convex_pair(a: Convex, b: &Visitor, shape: Convex, reach: &Reach) -> Option<Manifold> {
    if !is_in_reach(a, b, reach) {
        return None;
    }
    let body = Placed {
        shape,
        centre: V3::ZERO,
        axes: b.axes,
    };
    convex::manifold(a, Point::from_vec3(b.centre), &body, reach)
}

fn on_plane(b: &Visitor, body: &Placed, reach: &Reach) -> Option<Manifold> {
    let height = Length::from_real(b.centre.y).within(WINDOW);
    let mut candidates = Candidates::new(Direction::Y, V3::ZERO);
    for point in body.facing(-Direction::Y) {
        candidates.add(point, height + point[1], reach);
    }
    candidates.finish()
}

/// Collides a mesh or a distance field with a face of a box as with a plane, if it cannot reach that face's
/// edges. A plane has no far side for a corner to come out on, and always pushes straight out.
fn on_wall(a: Convex, b: &Visitor, reach: &Reach, found: &mut Manifolds) -> Option<()> {
    let Convex::Box(half) = a else {
        return None;
    };
    let (offset, middle) = (Point::from_vec3(b.centre), b.middle());
    let centre = V3(per_axis!(i => offset[i].saturating_add(middle[i])));
    let axis = (centre.abs() - half).highest_axis();
    let covers =
        |i: usize| offset[i].abs() + reach.travel[i].abs() + b.radius + reach.margin <= half[i];
    if !covers((axis + 1) % 3) || !covers((axis + 2) % 3) {
        return None;
    }
    let is_below = centre[axis].is_negative();
    let up = Direction::on_axis(axis, Fx::ONE.negated_if(is_below));
    let face = Axes::with_y(up, Direction::on_axis((axis + 1) % 3, Fx::ONE));
    let height = offset[axis].negated_if(is_below) - half[axis];
    let visitor = Visitor {
        centre: Point::on_axis(1, height).to_vec3(),
        axes: face.relative(&b.axes),
        ..*b
    };
    let reach = Reach {
        travel: face.inner_of(reach.travel),
        ..*reach
    };
    match &b.surface {
        Surface::DistanceField(field) => {
            distance_field::visit(&Surface::Plane, &visitor, field, &reach, found)
        }
        _ => mesh::on_plane(&visitor, &reach, found),
    }
    found
        .iter_mut()
        .for_each(|manifold| manifold.carry(&face, V3::ZERO));
    Some(())
}

impl Visitor<'_> {
    /// A point deep inside a mesh or a distance field or, if none is known, its centre of mass. It is from its origin, in
    /// A's axes.
    pub(super) fn middle(&self) -> Point {
        let centre = || Some(Point::from_vec3(self.surface.measures()?.centre()));
        let own = self
            .surface
            .core()
            .map(|(centre, _)| centre)
            .or_else(centre);
        self.axes.outer_of(own.unwrap_or(V3::ZERO).within(SMALL))
    }
}

/// A as a small shape, from B's origin. A large box is cut to what B can reach. `None` for any other
/// large shape.
fn near_part<'a>(a: Convex<'a>, b: &Visitor, reach: &Reach) -> Option<Placed<'a>> {
    let offset = Point::from_vec3(b.centre);
    let span = (b.radius.times(2) + reach.margin + reach.travel.largest()).min(WINDOW - fx!(50));
    let (shape, centre) = match a {
        Convex::Box(half) => {
            let end = |side: Length, i: usize| side.saturating_sub(offset[i]).within(span);
            let [low, high] = [-half, half].map(|side| V3(per_axis!(i => end(side[i], i))));
            let half = (high - low).half();
            (
                Convex::Box(V3(half.0.map(|part| part.max(Fx::DELTA)))),
                low + half,
            )
        }
        _ if a.half_extents().largest() <= SMALL => (a, -offset),
        _ => return None,
    };
    Some(Placed {
        shape,
        centre,
        axes: Axes::IDENTITY,
    })
}

/// Collides a convex A as the second shape, and turns the result round.
#[inline(never)]
fn swapped(a: &Placed, b: &Visitor, reach: &Reach, found: &mut Manifolds) {
    let visitor = Visitor {
        surface: Surface::Convex(a.shape),
        radius: a.shape.radius(),
        centre: b.axes.inner_of(a.centre).to_vec3(),
        axes: b.axes.transposed(),
    };
    let reach = Reach {
        travel: -b.axes.inner_of(reach.travel),
        ..*reach
    };
    with_convex(&b.surface, &visitor, a.shape, &reach, found);
    for manifold in found.iter_mut() {
        manifold.carry(&b.axes, a.centre);
        *manifold = manifold.flipped();
    }
}
