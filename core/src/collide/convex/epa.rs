//! The shortest way out of an overlap (van den Bergen's expanding polytope).
//!
//! The polytope has a fixed room, which a curved shape can fill. Its answer is then refined by lifting B
//! just clear and asking for the distance again, which can only shorten the way out.

use heapless::Vec;

use super::gjk::{self, Simplex, Supports, TOLERANCE, Vertex};
use crate::collide::approach::Gap;
use crate::math::{Direction, Fx, Length, Point, Unit, V3, fx};
use crate::shape::polygon::is_above;

const MAX_VERTICES: usize = 40;
const MAX_FACES: usize = 2 * MAX_VERTICES - 4;

/// How far clear B is lifted: 1 mm.
const CLEARANCE: Length = Fx(1024);
const MAX_LIFTS: u32 = 12;
/// Faces are on one side of the set if their normals agree to this cosine: 0.08°.
const SAME_SIDE: Unit = fx!(0.999999);

#[derive(Clone, Copy)]
struct Face {
    corners: [u8; 3],
    /// Inward, which is from A to B.
    normal: Direction,
    /// Negative if the origin is inside it.
    gap: Length,
}

/// A convex polytope inside the set of differences. It need not hold the origin at first.
#[derive(Default)]
struct Polytope {
    vertices: Vec<Vertex, MAX_VERTICES>,
    faces: Vec<Face, MAX_FACES>,
}

/// Takes over from a search that found no positive gap. The result has B's deepest point.
pub(super) fn way_out(
    supports: Supports<'_>,
    simplex: &Simplex,
    mut best: Gap<Point>,
) -> Gap<Point> {
    if expand(supports, simplex, &mut best).is_none() {
        lift_out(supports, &mut best);
    }
    best
}

/// `None` unless both the gap and its point are known.
#[inline(never)]
fn expand(supports: Supports<'_>, simplex: &Simplex, best: &mut Gap<Point>) -> Option<()> {
    let mut polytope = Polytope::default();
    polytope.start(supports, simplex, best)?;
    loop {
        let face = *polytope.faces.iter().max_by_key(|face| face.gap)?;
        let new = Vertex::probe(supports, face.normal, best);
        if face.gap - best.distance <= TOLERANCE {
            break;
        }
        polytope.take_in(new)?;
    }
    // A flat side of the set is several faces, and the origin is under one of them.
    let level = polytope.faces.iter().filter(|face| {
        face.gap >= best.distance - TOLERANCE && face.normal.along(best.normal) > SAME_SIDE
    });
    let corners = |face: &Face| {
        face.corners
            .map(|index| polytope.vertices[usize::from(index)])
    };
    best.feature = level
        .filter_map(|face| Simplex::face(corners(face), None))
        .next()?
        .on_b();
    Some(())
}

fn lift_out(supports: Supports<'_>, best: &mut Gap<Point>) {
    for _ in 0..MAX_LIFTS {
        let lift = best.normal.reach(CLEARANCE - best.distance);
        let lifted = |normal| {
            let [on_a, on_b] = supports(normal);
            [on_a - lift, on_b]
        };
        let (found, _) = gjk::search(&lifted, best.normal, &|_| false);
        let gain = found.distance - lift.along(found.normal) - best.distance;
        best.feature = found.feature;
        if gain.is_positive() {
            (best.normal, best.distance) = (found.normal, best.distance + gain);
        }
        if gain < TOLERANCE {
            break;
        }
    }
}

impl Polytope {
    fn point(&self, index: u8) -> Point {
        self.vertices[usize::from(index)].difference
    }

    /// Makes a triangle with two sides. `None` if the set is only a point or a line.
    fn start(
        &mut self,
        supports: Supports<'_>,
        simplex: &Simplex,
        best: &mut Gap<Point>,
    ) -> Option<()> {
        self.vertices.extend(simplex.corners.iter().copied());
        while self.vertices.len() < 3 {
            let first = self.point(0);
            let line = self
                .vertices
                .get(1)
                .and_then(|second| (second.difference - first).direction());
            let aside = line.map_or(Direction::X, Direction::perpendicular);
            let other = line.map_or(Direction::Y, |line| line.cross(aside).round());
            let ways = [aside, -aside, other, -other, Direction::Z, -Direction::Z];
            let new = ways.into_iter().find_map(|way| {
                let new = Vertex::probe(supports, way, best);
                let offset = new.difference - first;
                (line.map_or(offset, |line| offset.across(line)).largest() > TOLERANCE)
                    .then_some(new)
            })?;
            self.vertices.push(new).ok()?;
        }
        self.add_face([0, 1, 2])?;
        self.add_face([0, 2, 1])
    }

    fn add_face(&mut self, corners: [u8; 3]) -> Option<()> {
        let [a, b, c] = corners.map(|index| self.point(index));
        let normal = V3::cross(c - a, b - a).direction()?;
        self.faces
            .push(Face {
                corners,
                normal,
                gap: a.along(normal),
            })
            .ok()
    }

    /// Replaces the faces that `new` is outside of with a fan from it to their border.
    fn take_in(&mut self, new: Vertex) -> Option<()> {
        let number = self.vertices.len() as u8;
        self.vertices.push(new).ok()?;
        let mut border: Vec<[u8; 2], MAX_FACES> = Vec::new();
        for index in (0..self.faces.len()).rev() {
            let Face {
                corners: [a, b, c],
                normal,
                ..
            } = self.faces[index];
            let height = (self.point(a) - new.difference).along(normal);
            let is_outside = if height.is_within(TOLERANCE) {
                is_above([a, b, c].map(|index| self.point(index)), new.difference)
            } else {
                height.is_positive()
            };
            if is_outside {
                self.faces.swap_remove(index);
                for [start, end] in [[a, b], [b, c], [c, a]] {
                    match border.iter().position(|&side| side == [end, start]) {
                        Some(shared) => _ = border.swap_remove(shared),
                        None => border.push([start, end]).ok()?,
                    }
                }
            }
        }
        border
            .iter()
            .try_for_each(|&[start, end]| self.add_face([start, end, number]))
    }
}
