//! What collision asks of a hull's core.

use core::cmp::min_by_key;

use super::{Hull, HullFace};
use crate::math::{Direction, Fx, Length, Point, Unit, fx};
use crate::shape::facet::{self, Corners, Facet, Form, MAX_CORNERS};
use crate::shape::polygon::{self, Away};

/// Faces that differ by less than this, in radians, are as good as one.
const SLIGHT_BEND: Unit = fx!(0.02);
/// That holds up to this far under the first, in metres, and up to half of the hull's thickness over
/// `THINNEST_PER_DENT`.
const DENT: Length = fx!(0.0025);
const THINNEST_PER_DENT: i32 = 40;

impl Hull<'_> {
    /// The vertex that is farthest toward `direction`, with its number.
    #[inline(never)]
    pub(in crate::shape) fn support(self, direction: Direction) -> (usize, Point) {
        polygon::farthest(self.points(), direction)
    }

    /// Of the edges at the farthest vertex, the most level one is what a contact can lie on. The facet is
    /// the better of its two faces. The face whose normal is nearest need not have that edge.
    pub(in crate::shape) fn facet(self, direction: Direction) -> Facet {
        let (top, point) = self.support(direction);
        let rise = |to: u8| polygon::rise(point, self.point(to), direction);
        let candidates = self.faces().filter_map(|face| {
            let count = face.corners.len();
            let first = face
                .corners
                .iter()
                .position(|&vertex| usize::from(vertex) == top)?;
            let ahead = rise(face.corners[(first + 1) % count]);
            let behind = rise(face.corners[(first + count - 1) % count]);
            let stride = if behind > ahead { count - 1 } else { 1 };
            Some((
                (ahead.max(behind), face.normal.along(direction)),
                face,
                first,
                stride,
            ))
        });
        let Some((_, face, first, stride)) = candidates.max_by_key(|&(merit, ..)| merit) else {
            return Facet::new([point], Form::Line(Fx::ZERO));
        };
        let tilt = face.normal.cross(direction).round::<30>().largest();
        let is_level = facet::is_level(self.header().radius.half(), tilt);
        let (first, stride) = if is_level { (0, 1) } else { (first, stride) };
        let count = face.corners.len();
        let corner = |index| {
            self.point(
                face.corners[(first + stride * facet::thinned(index, count, MAX_CORNERS)) % count],
            )
        };
        Facet {
            corners: (0..count.min(MAX_CORNERS)).map(corner).collect(),
            form: Form::Polygon(face.normal),
        }
    }

    /// The outline of the face that is square to `direction` and of its neighbours that are all but in its
    /// plane, if it has any. A base that is not quite flat is many triangles, and one alone would not hold the
    /// hull up.
    #[inline(never)]
    pub(crate) fn uneven_facet(self, direction: Direction) -> Option<Facet> {
        let face = self
            .faces()
            .max_by_key(|face| face.normal.along(direction))?;
        let tilt = face.normal.cross(direction).round::<30>().largest();
        if tilt >= SLIGHT_BEND || !face.normal.dot(direction).is_positive() {
            return None;
        }
        let dent = DENT.min(self.header().thinnest.over(THINNEST_PER_DENT));
        let is_near = |&point: &Point| {
            let under = face.offset - point.along(face.normal);
            let is_slight =
                |&corner: &u8| under <= (point - self.point(corner)).taxicab().scaled(SLIGHT_BEND);
            under <= dent
                && (face.corners.iter().all(is_slight)
                    || face.corners.iter().any(|&own| self.point(own) == point))
        };
        let near: Corners = self.points().filter(is_near).take(MAX_CORNERS).collect();
        if near.len() <= face.corners.len() {
            return None;
        }
        let corners = polygon::wrap(&near, face.normal)?;
        let fan = corners[1..]
            .windows(2)
            .map(|side| (side[0] - corners[0]).cross(side[1] - corners[0]));
        let normal = fan.reduce(|sum, area| sum + area)?.direction()?;
        Some(Facet {
            corners,
            form: Form::Polygon(normal),
        })
    }

    /// The outward normal at the nearest point, and the distance, negative inside.
    #[inline(never)]
    pub(in crate::shape) fn nearest(self, point: Point) -> (Direction, Length) {
        let height = |face: &HullFace<'_>| point.along(face.normal) - face.offset;
        let Some(top) = self.faces().max_by_key(height) else {
            return (Direction::Y, Fx::ZERO);
        };
        let on_top = (top.normal, height(&top));
        if !on_top.1.is_positive()
            || polygon::from_sides(self.sides_of(&top), top.normal, point).is_none()
        {
            return on_top;
        }
        // Joined faces need not be quite flat, so one that the point is just under can still be the nearest.
        let near = self
            .header()
            .thinnest
            .min(self.header().radius.over(256))
            .over(8)
            + Fx(4);
        let nearest_by = |measure: &dyn Fn(&HullFace<'_>) -> Option<Away>| {
            let in_sight = self.faces().filter(|face| height(face) > -near);
            let nearer = |best: Option<Away>, next: Option<Away>| {
                Some(min_by_key(best?, next?, |away| away.1.0))
            };
            let (way, distance) = in_sight.map(|face| measure(&face)).reduce(nearer)??;
            Some((way?, distance.round()))
        };
        match nearest_by(&|face| polygon::from_sides(self.sides_of(face), face.normal, point)) {
            // Nor quite convex, and then the line of a far side can cut them.
            Some((_, distance)) if distance.half() > on_top.1 => {
                nearest_by(&|face| polygon::from_outline(self.sides_of(face), face.normal, point))
            }
            found => found,
        }
        .unwrap_or(on_top)
    }

    fn sides_of(self, face: &HullFace<'_>) -> impl Iterator<Item = (Point, Point)> {
        face.sides()
            .map(move |(start, end)| (self.point(start), self.point(end)))
    }
}
