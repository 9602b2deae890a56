//! Weighs a hull by the tetrahedra under its surface.

use super::{Hull, HullFace};
use crate::math::{Direction, Point, Unit, V3};
use crate::shape::{MassProperties, MassSum};
use crate::{Quat, Real, Vec3};

/// A rounded edge is weighed as twice this many flats, and a rounded corner as this many rings. That
/// loses under 1% of what the rounding adds.
const FLATS: i32 = 8;

/// The direction `step` flats of the way between two.
fn between(from: Direction, to: Direction, step: i32) -> Direction {
    from.half()
        .lerp(to.half(), Unit::ONE.over(FLATS).times(step))
        .direction()
        .unwrap_or(from)
}

/// The direction amid some normals.
fn mean(normals: impl Iterator<Item = Direction>) -> Direction {
    let sum = normals.fold(Point::ZERO, |sum, normal| sum + normal.convert());
    sum.direction().unwrap_or(Direction::Y)
}

impl Hull<'_> {
    pub(super) fn weigh(&self) -> MassProperties {
        let (mut sum, rounding) = (MassSum::default(), self.header().rounding);
        for face in self.faces() {
            let skin = face.normal.reach(rounding);
            for side in face.corners[1..].windows(2) {
                sum.add_triangle(
                    [face.corners[0], side[0], side[1]].map(|vertex| self.point(vertex) + skin),
                );
            }
            for (start, end) in face.sides().filter(|_| rounding.is_positive()) {
                self.weigh_rounding(&face, [start, end], &mut sum);
            }
        }
        sum.finish().unwrap_or(MassProperties {
            litres: Real::ZERO,
            centre: Vec3::ZERO,
            inertia_axes: Quat::IDENTITY,
            gyration: Vec3::ZERO,
        })
    }

    /// Adds a face's half of a rounded edge, and the gores from there to the middle of the corners.
    fn weigh_rounding(&self, face: &HullFace<'_>, ends: [u8; 2], sum: &mut MassSum) {
        let amid = |vertices: &[u8]| {
            let has_all =
                |face: &HullFace<'_>| vertices.iter().all(|vertex| face.corners.contains(vertex));
            mean(self.faces().filter(has_all).map(|face| face.normal))
        };
        let (crest, poles) = (amid(&ends), ends.map(|end| amid(&[end])));
        let rounding = self.header().rounding;
        let at = |end: usize, flat: i32, ring: i32| -> V3<20> {
            let direction = between(between(face.normal, crest, flat), poles[end], ring);
            self.point(ends[end]) + direction.reach(rounding)
        };
        let mut add_quad = |[a, b, c, d]: [Point; 4]| {
            sum.add_triangle([a, b, c]);
            sum.add_triangle([a, c, d]);
        };
        for (near, far) in (0..FLATS).zip(1..) {
            add_quad([at(1, near, 0), at(0, near, 0), at(0, far, 0), at(1, far, 0)]);
            for (low, high) in (0..FLATS).zip(1..) {
                add_quad([
                    at(0, far, low),
                    at(0, near, low),
                    at(0, near, high),
                    at(0, far, high),
                ]);
                add_quad([
                    at(1, near, low),
                    at(1, far, low),
                    at(1, far, high),
                    at(1, near, high),
                ]);
            }
        }
    }
}
