//! Checks that bytes are a hull that collision can trust.

use bytemuck::pod_read_unaligned;

use super::{FaceRecord, Header, Hull, MASS_AT, TAG, VERTICES_AT};
use crate::limits::{HULL_POINT, HULL_VERTICES, ROUNDING};
use crate::math::{Direction, Fx, Length, Unit, V3, fx, per_axis};
use crate::shape::MassRecord;
use crate::{Error, GeometryError, features};

impl<'a> Hull<'a> {
    /// A view of the hull that `bytes` start with. All of it is checked.
    ///
    /// # Errors
    /// [`GeometryError::Malformed`], [`Error::GeometryTooShort`] or [`Error::FeatureOff`].
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        features::require(features::SHAPES, "shapes")?;
        let first = |needed: usize| {
            bytes.get(..needed).ok_or(Error::GeometryTooShort {
                needed: needed as u64,
                given: bytes.len(),
            })
        };
        let header: Header = pod_read_unaligned(&first(VERTICES_AT)?[..MASS_AT]);
        if header.tag != TAG {
            return Err(GeometryError::Malformed("hull").into());
        }
        let hull = Self {
            bytes: first(header.bytes())?,
        };
        if hull.is_sound() {
            Ok(hull)
        } else {
            Err(GeometryError::Malformed("hull").into())
        }
    }

    /// Each test makes the next one safe.
    fn is_sound(&self) -> bool {
        let header = self.header();
        let is_in_range = |part: &Length| HULL_POINT.contains(&part.to_real());
        let is_vertex = |&vertex: &u8| vertex < header.vertices;
        HULL_VERTICES.contains(&u32::from(header.vertices))
            && header.faces >= 4
            && ROUNDING.contains(&header.rounding.to_real())
            && self.points().all(|point| point.0.iter().all(is_in_range))
            && self.bytes[header.corners_at()..].iter().all(is_vertex)
            && self.face_records().all(|face| self.is_face(&face))
            && header == self.measured()
            && self
                .read::<MassRecord>(MASS_AT)
                .is_plausible(header.radius.to_real())
    }

    fn is_face(&self, face: &FaceRecord) -> bool {
        let is_unit = face.normal.0.iter().all(|part| part.is_within(fx!(1.001)))
            && (face.normal.length() - Unit::ONE).is_within(fx!(0.0000001));
        is_unit
            && face.corners >= 3
            && u32::from(face.first_corner) + u32::from(face.corners)
                <= u32::from(self.header().corners)
            && face.offset == self.reach(face.normal)
    }

    /// How far the core reaches along a direction.
    pub(super) fn reach(&self, direction: Direction) -> Length {
        self.support(direction).1.along(direction)
    }

    /// The header, with all that follows from the vertices and faces worked out.
    pub(super) fn measured(&self) -> Header {
        let header = self.header();
        let width = |face: FaceRecord| face.offset + self.reach(-face.normal);
        let reach =
            |sign: Unit| V3(per_axis!(i => self.reach(V3::on_axis(i, sign)) + header.rounding));
        Header {
            radius: self.points().map(V3::length).max().unwrap_or(Fx::ZERO) + header.rounding,
            thinnest: self
                .face_records()
                .map(width)
                .min()
                .unwrap_or(Fx::ZERO)
                .half()
                + header.rounding,
            bounds: [-reach(-Unit::ONE), reach(Unit::ONE)],
            ..header
        }
    }
}
