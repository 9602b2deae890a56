//! Joins the triangles that lie in one plane into faces. A body can only rest on a face that is whole.

use heapless::Vec;

use super::wrap::Wrap;
use super::{MAX_FACES, MAX_VERTICES};
use crate::math::{Direction, Fx, Length};
use crate::shape::polygon::from_segment;

/// Triangles are in one plane if they are within the hull's size over this, so 0.12 mm in a metre.
const SIZE_PER_TOLERANCE: i32 = 8192;
/// A thin hull allows less, so that its two sides stay apart.
const THICKNESS_PER_TOLERANCE: i32 = 64;
/// Any hull allows what rounding its points can do.
const LEAST_TOLERANCE: Length = Fx(3);

type Loop = Vec<u8, MAX_VERTICES>;

/// Each face as a loop of the wrap's vertices.
#[derive(Default)]
pub(super) struct Faces {
    pub corners: Vec<u8, { 3 * MAX_FACES }>,
    pub lengths: Vec<u8, MAX_FACES>,
}

impl Faces {
    /// Each face grows from the largest triangle that is left, whose plane is the best known.
    pub fn join(&mut self, wrap: &Wrap<'_>) {
        let tolerance = (wrap.size.over(SIZE_PER_TOLERANCE))
            .min(wrap.thickness.over(THICKNESS_PER_TOLERANCE))
            .max(LEAST_TOLERANCE);
        let corners = |index: usize| wrap.triangles[index].corners;
        let area = |&index: &usize| {
            wrap.area(corners(index))
                .0
                .iter()
                .map(|part| part.0.abs())
                .sum::<i64>()
        };
        let mut is_left = [true; MAX_FACES];
        while let Some(seed) = (0..wrap.triangles.len())
            .filter(|&index| is_left[index])
            .max_by_key(area)
        {
            let (normal, origin) = (wrap.normal(corners(seed)), wrap.vertex(corners(seed)[0]));
            let is_level =
                |&vertex: &u8| (wrap.vertex(vertex) - origin).along(normal) >= -tolerance;
            let mut is_in = [false; MAX_FACES];
            for (index, triangle) in wrap.triangles.iter().enumerate() {
                is_in[index] = is_left[index]
                    && triangle.corners.iter().all(is_level)
                    && wrap.normal(triangle.corners).dot(normal).is_positive();
            }
            match chain(&wrap.border(|index| is_in[index]))
                .filter(|face| is_convex(wrap, face, normal, tolerance))
            {
                Some(face) => {
                    self.add(&face);
                    is_left = core::array::from_fn(|index| is_left[index] && !is_in[index]);
                }
                None => self.add(&corners(seed)),
            }
            is_left[seed] = false;
        }
        self.drop_idle_vertices(wrap, tolerance);
    }

    fn add(&mut self, face: &[u8]) {
        self.corners.extend(face.iter().copied());
        self.lengths.extend([face.len() as u8]);
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let mut rest = &self.corners[..];
        self.lengths
            .iter()
            .filter_map(move |&length| rest.split_off(..usize::from(length)))
    }

    /// A vertex of only two faces is in the middle of an edge, unless it is the tip of a blade. A sliver of
    /// a face may go with it.
    fn drop_idle_vertices(&mut self, wrap: &Wrap<'_>, tolerance: Length) {
        let mut faces_at = [0_u8; MAX_VERTICES];
        for &vertex in &self.corners {
            faces_at[usize::from(vertex)] += 1;
        }
        let mut is_needed = faces_at.map(|count| count > 2);
        for face in self.iter() {
            for index in 0..face.len() {
                let [before, corner, after] =
                    [0, 1, 2].map(|step| face[(index + step) % face.len()]);
                let (_, off_edge) =
                    from_segment(wrap.vertex(before), wrap.vertex(after), wrap.vertex(corner));
                is_needed[usize::from(corner)] |= off_edge > tolerance.times(2).widen();
            }
        }
        let mut kept = Self::default();
        for face in self.iter() {
            let face: Loop = face
                .iter()
                .copied()
                .filter(|&vertex| is_needed[usize::from(vertex)])
                .collect();
            if face.len() > 2 {
                kept.add(&face);
            }
        }
        if kept.lengths.len() >= 4 {
            *self = kept;
        }
    }
}

/// The vertices along the sides, if they make one loop.
fn chain(sides: &[[u8; 2]]) -> Option<Loop> {
    let (mut face, [first, _]) = (Loop::new(), *sides.first()?);
    let mut vertex = first;
    while !face.contains(&vertex) {
        face.push(vertex).ok()?;
        vertex = sides.iter().find(|side| side[0] == vertex)?[1];
    }
    (vertex == first && face.len() == sides.len()).then_some(face)
}

fn is_convex(wrap: &Wrap<'_>, face: &[u8], normal: Direction, tolerance: Length) -> bool {
    (0..face.len()).all(|index| {
        let [before, corner, after] =
            [0, 1, 2].map(|step| wrap.vertex(face[(index + step) % face.len()]));
        let outward = (after - before).cross(normal).direction();
        outward.is_some_and(|outward| (corner - before).along(outward) >= -tolerance)
    })
}
