//! Builds a hull from points.

use bytemuck::{Pod, Zeroable, bytes_of};
use heapless::Vec;

use super::faces::Faces;
use super::wrap::Wrap;
use super::{FaceRecord, Header, Hull, MASS_AT, MAX_VERTICES, TAG, VERTICES_AT};
use crate::limits::{self, HULL_POINT, HULL_VERTICES, ROUNDING};
use crate::math::{Direction, Fx, Point, V3};
use crate::setters::setters;
use crate::shape::MassRecord;
use crate::shape::polygon::farthest;
use crate::{Error, Real, Vec3, features};

/// What a [`Hull`] is built from.
///
/// ```
/// use truestep::{Error, Hull, HullDef, HullError, vec3};
///
/// let square = [vec3!(0, 0, 0), vec3!(1, 0, 0), vec3!(1, 0, 1), vec3!(0, 0, 1)];
/// let mut buffer = [0; Hull::bytes_for(4)];
/// assert_eq!(Hull::build(HullDef::new(&square), &mut buffer), Err(Error::Hull(HullError::Coplanar)));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HullDef<'a> {
    /// In any order. Points that repeat, or that are inside or on a face or an edge, do no harm.
    pub points: &'a [Vec3],
    /// The hull grows by this much all round, in metres, and its edges get this radius. Default: 0.
    pub rounding: Real,
    /// Vertices are taken from the one that sticks out farthest, until there are this many. The hull then
    /// lies inside the true one, by [`Hull::shortfall`]. Fewer collide faster. Default: 128, the most.
    pub max_vertices: u32,
}

impl<'a> HullDef<'a> {
    /// A sharp hull of the points.
    #[must_use]
    pub const fn new(points: &'a [Vec3]) -> Self {
        Self {
            points,
            rounding: Real::ZERO,
            max_vertices: *HULL_VERTICES.end(),
        }
    }

    setters!(rounding: Real, max_vertices: u32);

    /// Enough bytes for its hull.
    #[must_use]
    pub const fn bytes_needed(&self) -> usize {
        let (points, most) = (self.points.len(), self.max_vertices as usize);
        Hull::bytes_for(if points < most { points } else { most })
    }

    /// Checks it against [`limits`]. Only [`Hull::build`] finds whether the points have a volume.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] or [`Error::FeatureOff`].
    pub fn validate(&self) -> Result<(), Error> {
        features::require(features::SHAPES, "shapes")?;
        limits::check("rounding", self.rounding, ROUNDING)?;
        limits::check_count("max_vertices", self.max_vertices as usize, HULL_VERTICES)?;
        self.points
            .iter()
            .try_for_each(|&point| limits::check_each("points", point, HULL_POINT))
    }
}

impl<'a> From<&'a [Vec3]> for HullDef<'a> {
    fn from(points: &'a [Vec3]) -> Self {
        Self::new(points)
    }
}

impl<'a, const N: usize> From<&'a [Vec3; N]> for HullDef<'a> {
    fn from(points: &'a [Vec3; N]) -> Self {
        Self::new(points)
    }
}

fn put<T: Pod>(bytes: &mut [u8], at: usize, value: &T) {
    bytes[at..at + size_of::<T>()].copy_from_slice(bytes_of(value));
}

impl<'a> Hull<'a> {
    /// Builds a hull at the start of `buffer`, for which [`HullDef::bytes_needed`] is enough. The same
    /// points give the same bytes on every target.
    ///
    /// # Errors
    /// [`Error::Hull`] if the points have no volume, [`Error::OutOfRange`], [`Error::BufferTooSmall`] or
    /// [`Error::FeatureOff`].
    pub fn build(def: HullDef<'_>, buffer: &'a mut [u8]) -> Result<Self, Error> {
        def.validate()?;
        let bytes = write_surface(&def, buffer)?;
        let hull = Hull::trusted(bytes);
        let outside = def
            .points
            .iter()
            .map(|&point| hull.nearest(V3::from_vec3(point)).1);
        let header = Header {
            shortfall: outside.fold(Fx::ZERO, Ord::max),
            ..hull.measured()
        };
        let mass = MassRecord::new(&hull.weigh());
        put(bytes, 0, &header);
        put(bytes, MASS_AT, &mass);
        Ok(Self::trusted(bytes))
    }
}

/// Writes the counts, the rounding, the vertices and the faces, and returns the hull's bytes.
#[inline(never)]
fn write_surface<'a>(def: &HullDef<'_>, buffer: &'a mut [u8]) -> Result<&'a mut [u8], Error> {
    let (mut wrap, mut faces) = (Wrap::new(def.points), Faces::default());
    wrap.grow_to(def.max_vertices as usize)?;
    faces.join(&wrap);
    let used: Vec<u8, MAX_VERTICES> = (0..wrap.vertices.len() as u8)
        .filter(|vertex| faces.corners.contains(vertex))
        .collect();
    let header = Header {
        tag: TAG,
        vertices: used.len() as u8,
        faces: faces.lengths.len() as u8,
        corners: faces.corners.len() as u16,
        rounding: Fx::from_real(def.rounding),
        ..Header::zeroed()
    };
    let (needed, given) = (header.bytes(), buffer.len());
    let bytes = buffer
        .get_mut(..needed)
        .ok_or(Error::BufferTooSmall { needed, given })?;

    put(bytes, 0, &header);
    let points = || used.iter().map(|&vertex| wrap.vertex(vertex));
    for (index, point) in points().enumerate() {
        put(bytes, VERTICES_AT + index * size_of::<Point>(), &point);
    }
    let mut first_corner = 0;
    for (index, face) in faces.iter().enumerate() {
        let fan = face[1..]
            .windows(2)
            .map(|side| wrap.area([face[0], side[0], side[1]]));
        let area = fan.reduce(|sum, area| sum + area);
        let normal = area
            .and_then(|area| area.direction())
            .unwrap_or(Direction::Y);
        let record = FaceRecord {
            normal,
            offset: farthest(points(), normal).1.along(normal),
            first_corner,
            corners: face.len() as u16,
        };
        put(
            bytes,
            header.faces_at() + index * size_of::<FaceRecord>(),
            &record,
        );
        first_corner += record.corners;
    }
    for (byte, vertex) in bytes[header.corners_at()..].iter_mut().zip(&faces.corners) {
        *byte = used.partition_point(|other| other < vertex) as u8;
    }
    Ok(bytes)
}
