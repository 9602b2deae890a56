//! Collision detection. It knows shapes and poses, and nothing of bodies or worlds.
//!
//! A pair is worked on in the axes of its first shape, A, with the origin at the centre of its second,
//! B. All that matters is then near the origin, however large A is, and fits the narrow formats.

mod aabb;
mod approach;
mod clip;
pub(crate) mod convex;
mod manifold;
mod reduce;
mod terrain;
#[cfg(test)]
mod tests;
mod tree;

pub(crate) use aabb::Aabb;
pub(crate) use approach::Reach;
pub(crate) use manifold::{MAX_MANIFOLDS, MAX_POINTS, Manifold, Manifolds, Touch};
pub(crate) use tree::*;

use self::convex::WINDOW;
use self::manifold::Candidates;
use crate::Vec3;
use crate::geometry::Surface;
use crate::math::{Axes, Direction, Length, Point, V3};
use crate::shape::Placed;

/// The second shape of a pair, in the frame of the first.
pub(crate) struct Visitor<'a> {
    pub surface: Surface<'a>,
    /// No point of it is farther than this from its origin, which is at `centre`.
    pub radius: Length,
    pub centre: Vec3,
    pub axes: Axes,
}

/// Finds where B touches A, or will within the step. If both are convex, A is of the same rank or
/// lower (box, wheel, sphere), and the larger of two boxes.
pub(crate) fn collide(a: &Surface<'_>, b: &Visitor, reach: &Reach, found: &mut Manifolds) {
    let Surface::Convex(shape) = b.surface else {
        return;
    };
    let placed = Placed {
        shape,
        centre: V3::ZERO,
        axes: b.axes,
    };
    match a {
        Surface::HeightField(field) => terrain::collide(field, b, &placed, reach, found),
        Surface::Plane => found.extend(on_plane(b, &placed, reach)),
        Surface::Mesh(_) | Surface::Compound(_) | Surface::DistanceField(_) => {}
        Surface::Convex(a) => {
            let span = b.radius + reach.margin;
            let offset = Point::from_vec3(b.centre);
            let (half, distance, travel) = (a.half_extents(), offset.abs(), reach.travel.abs());
            if (0..3).all(|i| distance[i] <= half[i] + span + travel[i]) {
                found.extend(convex::manifold(*a, offset, &placed, reach));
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
