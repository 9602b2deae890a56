//! What collision asks of a hull's core.

use core::cmp::min_by_key;

use super::{Hull, HullFace};
use crate::math::{Direction, Fx, Length, Point, Unit, fx};
use crate::shape::facet::{self, Facet, Form, MAX_CORNERS};
use crate::shape::polygon;

/// A face is level if its tilt moves no vertex by this much, in metres, and is under this many radians.
const LEVEL: Length = fx!(0.002);
const LEVEL_TILT: Unit = fx!(0.005);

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
        // On a level face the farthest vertex is noise, and would give other contact points each time.
        let tilt: Direction = face.normal.cross(direction).round();
        let is_level =
            self.header().radius.scaled(tilt.largest()) < LEVEL && tilt.largest() < LEVEL_TILT;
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

    /// The outward normal at the nearest point, and the distance, negative inside.
    #[inline(never)]
    pub(in crate::shape) fn nearest(self, point: Point) -> (Direction, Length) {
        let height = |face: &HullFace<'_>| point.along(face.normal) - face.offset;
        let from_sides = |face: HullFace<'_>| {
            let sides = face
                .sides()
                .map(|(start, end)| (self.point(start), self.point(end)));
            polygon::from_sides(sides, face.normal, point)
        };
        let Some(top) = self.faces().max_by_key(height) else {
            return (Direction::Y, Fx::ZERO);
        };
        if !height(&top).is_positive() || from_sides(top).is_none() {
            return (top.normal, height(&top));
        }
        // Faces need not be quite flat, so one that the point is just under can still be the nearest.
        let near = self
            .header()
            .thinnest
            .min(self.header().radius.over(256))
            .over(8)
            + Fx(4);
        let mut in_sight = self
            .faces()
            .filter(|face| height(face) > -near)
            .map(from_sides);
        let first = in_sight.next().flatten();
        let nearest = in_sight.fold(first, |best, next| {
            Some(min_by_key(best?, next?, |away| away.1.0))
        });
        match nearest {
            Some((Some(way), distance)) => (way, distance.round()),
            _ => (top.normal, height(&top)),
        }
    }
}
