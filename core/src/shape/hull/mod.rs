//! A convex hull, as bytes and as a view of them.
//!
//! The bytes are a header, the mass properties, the vertices, the faces, and then each face's corners as
//! numbers of vertices. They are little-endian and need no alignment.

mod build;
mod check;
mod faces;
mod mass;
mod probe;
mod wrap;

use core::fmt;

use bytemuck::{Pod, Zeroable, pod_read_unaligned};

pub use build::HullDef;

use super::{MassProperties, MassRecord};
use crate::limits::HULL_VERTICES;
use crate::math::{Direction, Length, Point, V3, per_axis};
use crate::{Bounds, Real, Vec3};

const TAG: [u8; 4] = *b"HULL";

const MAX_VERTICES: usize = *HULL_VERTICES.end() as usize;
/// By Euler's formula.
const MAX_FACES: usize = 2 * MAX_VERTICES - 4;

const MASS_AT: usize = size_of::<Header>();
const VERTICES_AT: usize = MASS_AT + size_of::<MassRecord>();

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Header {
    tag: [u8; 4],
    vertices: u8,
    faces: u8,
    corners: u16,
    pub rounding: Length,
    shortfall: Length,
    // The rest includes the rounding.
    pub radius: Length,
    pub thinnest: Length,
    bounds: [Point; 2],
}

impl Header {
    const fn faces_at(&self) -> usize {
        VERTICES_AT + self.vertices as usize * size_of::<Point>()
    }

    const fn corners_at(&self) -> usize {
        self.faces_at() + self.faces as usize * size_of::<FaceRecord>()
    }

    const fn bytes(&self) -> usize {
        self.corners_at() + self.corners as usize
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct FaceRecord {
    normal: Direction,
    /// How far the core reaches along the normal.
    offset: Length,
    first_corner: u16,
    corners: u16,
}

/// The smallest convex solid around some points. It is a view of bytes, which can stay in flash.
///
/// ```
/// use truestep::{Hull, HullDef, real, vec3};
///
/// // A pyramid. The last two points add nothing.
/// let points = [
///     vec3!(-1, 0, -1), vec3!(1, 0, -1), vec3!(1, 0, 1), vec3!(-1, 0, 1), vec3!(0, 3, 0),
///     vec3!(0, 1, 0), vec3!(1, 0, 0),
/// ];
/// let mut buffer = [0; Hull::bytes_for(7)];
/// let pyramid = Hull::build(HullDef::new(&points), &mut buffer)?;
/// assert_eq!((pyramid.vertices().len(), pyramid.faces().len()), (5, 5));
/// assert_eq!(pyramid.mass_properties().litres, real!(4000));
/// assert_eq!(pyramid.mass_properties().centre, vec3!(0, 0.75, 0));
/// assert_eq!(Hull::new(pyramid.as_bytes()), Ok(pyramid));
/// # Ok::<(), truestep::Error>(())
/// ```
#[derive(Clone, Copy, Eq)]
pub struct Hull<'a> {
    /// They may run on past its end.
    bytes: &'a [u8],
}

impl PartialEq for Hull<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

/// A flat face of a [`Hull`].
#[derive(Clone, Copy, Debug)]
pub struct HullFace<'a> {
    normal: Direction,
    offset: Length,
    corners: &'a [u8],
}

impl<'a> HullFace<'a> {
    /// Outward, of length 1.
    #[must_use]
    pub fn normal(&self) -> Vec3 {
        self.normal.to_vec3()
    }

    /// The numbers of its vertices, anticlockwise from outside. There are at least three.
    pub fn corners(&self) -> impl ExactSizeIterator<Item = u32> + Clone + use<'a> {
        self.corners.iter().map(|&vertex| vertex.into())
    }

    /// The vertices at the ends of each side.
    fn sides(&self) -> impl Iterator<Item = (u8, u8)> + use<'a> {
        let next = self.corners[1..].iter().chain(&self.corners[..1]);
        self.corners.iter().copied().zip(next.copied())
    }
}

impl<'a> Hull<'a> {
    /// Enough bytes for the hull of so many points.
    #[must_use]
    pub const fn bytes_for(points: usize) -> usize {
        let vertices = if points < MAX_VERTICES {
            points
        } else {
            MAX_VERTICES
        };
        let faces = (2 * vertices).saturating_sub(4);
        VERTICES_AT + vertices * size_of::<Point>() + faces * (size_of::<FaceRecord>() + 3)
    }

    /// A view of bytes that start with a hull that [`new`](Self::new) has passed.
    #[inline]
    pub(crate) fn trusted(bytes: &'a [u8]) -> Self {
        Self { bytes }
    }

    /// What [`new`](Self::new) reads.
    #[must_use]
    pub fn as_bytes(&self) -> &'a [u8] {
        &self.bytes[..self.header().bytes()]
    }

    /// Its vertices, before any rounding.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Vec3> + use<'a> {
        self.points().map(V3::to_vec3)
    }

    /// One of its [`vertices`](Self::vertices).
    #[must_use]
    pub fn vertex(&self, index: u32) -> Option<Vec3> {
        (index < u32::from(self.header().vertices)).then(|| self.point(index as u8).to_vec3())
    }

    /// Its faces, before any rounding. Triangles that lie in one plane are one face.
    pub fn faces(&self) -> impl ExactSizeIterator<Item = HullFace<'a>> + use<'a> {
        let corners = &self.bytes[self.header().corners_at()..];
        self.face_records().map(move |face| HullFace {
            normal: face.normal,
            offset: face.offset,
            corners: &corners[face.first_corner.into()..][..face.corners.into()],
        })
    }

    /// How far its surface lies outside its faces, in metres.
    #[must_use]
    pub fn rounding(&self) -> Real {
        self.header().rounding.to_real()
    }

    /// How far the farthest of the given points was left outside, in metres, before any rounding. It is
    /// more than noise only if there were too many vertices to keep.
    #[must_use]
    pub fn shortfall(&self) -> Real {
        self.header().shortfall.to_real()
    }

    /// The box around it.
    #[must_use]
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.box_corners())
    }

    pub(crate) fn box_corners(&self) -> [Vec3; 2] {
        self.header().bounds.map(V3::to_vec3)
    }

    /// Its volume, centre and inertia.
    #[must_use]
    pub fn mass_properties(&self) -> MassProperties {
        self.read::<MassRecord>(MASS_AT).properties()
    }

    #[inline]
    fn read<T: Pod>(&self, at: usize) -> T {
        pod_read_unaligned(&self.bytes[at..at + size_of::<T>()])
    }

    #[inline]
    pub(super) fn header(&self) -> Header {
        self.read(0)
    }

    pub(super) fn half_extents(&self) -> Point {
        let [low, high] = self.header().bounds;
        V3(per_axis!(i => high[i].max(-low[i])))
    }

    #[inline]
    pub(crate) fn point(&self, vertex: u8) -> Point {
        self.read(VERTICES_AT + usize::from(vertex) * size_of::<Point>())
    }

    #[inline]
    pub(crate) fn points(&self) -> impl ExactSizeIterator<Item = Point> + use<'a> {
        let bytes = &self.bytes[VERTICES_AT..self.header().faces_at()];
        bytes
            .chunks_exact(size_of::<Point>())
            .map(pod_read_unaligned)
    }

    #[inline]
    fn face_records(&self) -> impl ExactSizeIterator<Item = FaceRecord> + use<'a> {
        let header = self.header();
        let bytes = &self.bytes[header.faces_at()..header.corners_at()];
        bytes
            .chunks_exact(size_of::<FaceRecord>())
            .map(pod_read_unaligned)
    }

    /// Calls `visit` with triangles that cover its core, anticlockwise from outside.
    pub(crate) fn for_each_triangle(&self, mut visit: impl FnMut([Point; 3])) {
        for face in self.faces() {
            for side in face.corners[1..].windows(2) {
                visit([face.corners[0], side[0], side[1]].map(|vertex| self.point(vertex)));
            }
        }
    }
}

impl fmt::Debug for Hull<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hull")
            .field("vertices", &self.header().vertices)
            .field("faces", &self.header().faces)
            .field("rounding", &self.rounding())
            .finish_non_exhaustive()
    }
}
