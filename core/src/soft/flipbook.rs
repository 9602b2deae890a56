//! A cloth's motion, recorded as frames.
//!
//! The bytes are a header, the triangles, and then each frame's nodes as three 16-bit steps from the origin.

use bytemuck::{Pod, Zeroable, bytes_of};

use super::Items;
use super::layout::counted;
use crate::geometry::bytes::{self, require};
use crate::limits::{self, ELEMENTS, FRAMES, NODES, SOFT_SIZE};
use crate::setters::setters;
use crate::{Error, Real, Vec3};

const TAG: [u8; 4] = *b"FLIP";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
struct Header {
    tag: [u8; 4],
    nodes: u32,
    triangles: u32,
    frames: u32,
    steps: u32,
    columns: u32,
    /// A stored step, in those of a [`Real`].
    unit: u32,
}

impl Header {
    fn size(&self) -> u64 {
        let items = u64::from(self.triangles) + u64::from(self.frames) * u64::from(self.nodes);
        size_of::<Self>() as u64 + 6 * items
    }

    fn check(&self) -> Result<(), Error> {
        limits::check_count("nodes in all", self.nodes as usize, NODES)?;
        limits::check_count("triangles", self.triangles as usize, ELEMENTS)?;
        limits::check_count("frames", self.frames as usize, FRAMES)?;
        limits::check_count("steps between frames", self.steps as usize, FRAMES)?;
        require(
            self.columns == 0 || self.nodes.is_multiple_of(self.columns),
            "header",
        )
    }
}

/// What a [`Flipbook`] is built from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FlipbookDef<'a> {
    /// Each frame's nodes in turn, from the flipbook's origin. The first frame follows the last.
    pub points: &'a [Vec3],
    /// The nodes in a frame.
    pub nodes: u32,
    /// Their numbers.
    pub triangles: &'a [[u32; 3]],
    /// The steps from one frame to the next. Default: 1.
    pub steps: u32,
    /// See [`Soft::columns`](crate::Soft::columns). Default: `None`.
    pub columns: Option<u32>,
}

impl<'a> FlipbookDef<'a> {
    /// One with a frame for each step.
    #[must_use]
    pub const fn new(points: &'a [Vec3], nodes: u32, triangles: &'a [[u32; 3]]) -> Self {
        Self {
            points,
            nodes,
            triangles,
            steps: 1,
            columns: None,
        }
    }

    setters!(steps: u32);
    setters!(some columns: u32);

    /// The bytes of its flipbook.
    #[must_use]
    pub const fn bytes_needed(&self) -> usize {
        size_of::<Header>() + 6 * (self.triangles.len() + self.points.len())
    }

    /// Checks it against [`limits`].
    ///
    /// # Errors
    /// [`Error::OutOfRange`] or [`Error::Geometry`].
    pub fn validate(&self) -> Result<(), Error> {
        self.checked_header().map(drop)
    }

    fn checked_header(&self) -> Result<Header, Error> {
        let sizes = self.points.iter().map(|point| point.largest());
        let farthest = sizes.max().unwrap_or_default();
        limits::check("size", farthest, SOFT_SIZE)?;
        let header = Header {
            tag: TAG,
            nodes: self.nodes,
            triangles: counted(self.triangles.len()),
            frames: counted(self.points.len() / self.nodes.max(1) as usize),
            steps: self.steps,
            columns: self.columns.unwrap_or(0),
            unit: (farthest.to_bits() / i64::from(i16::MAX) + 1) as u32,
        };
        header.check()?;
        let points = (header.frames * self.nodes) as usize;
        bytes::check_count("points", self.points.len(), points)?;
        let mut named = self.triangles.iter().flatten();
        require(named.all(|&node| node < self.nodes), "triangles")?;
        Ok(header)
    }
}

/// A recorded loop of a cloth's motion, read in place.
///
/// ```
/// use truestep::*;
///
/// let points = [vec3!(0, 0, 0), vec3!(0, 1, 0), vec3!(1, 0, -0.25), vec3!(0, 0, 0), vec3!(0, 1, 0), vec3!(1, 0, 0.25)];
/// let def = FlipbookDef::new(&points, 3, &[[0, 1, 2]]).steps(10);
/// let mut bytes = vec![0; def.bytes_needed()];
/// let pennant = Flipbook::build(def, &mut bytes)?;
/// assert!(pennant.point(25, 2).unwrap().z.abs() < real!(0.0001));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Flipbook<'a> {
    bytes: &'a [u8],
    header: Header,
}

impl<'a> Flipbook<'a> {
    /// Builds one at the start of `out`. It keeps points to a 32,767th of the farthest.
    ///
    /// # Errors
    /// Those of [`FlipbookDef::validate`], or [`Error::BufferTooSmall`].
    pub fn build(def: FlipbookDef<'_>, out: &'a mut [u8]) -> Result<Self, Error> {
        let header = def.checked_header()?;
        let unit = i64::from(header.unit);
        let out = bytes::room(out, def.bytes_needed())?;
        let (start, items) = out.split_at_mut(size_of::<Header>());
        start.copy_from_slice(bytes_of(&header));
        let steps = |part: Real| (part.to_bits() + unit / 2).div_euclid(unit) as u16;
        let triangles = def
            .triangles
            .iter()
            .map(|nodes| nodes.map(|node| node as u16));
        let all = triangles.chain(def.points.iter().map(|point| point.to_array().map(steps)));
        for (room, item) in items.chunks_exact_mut(6).zip(all) {
            room.copy_from_slice(bytes_of(&item));
        }
        Self::new(out)
    }

    /// Checks bytes that start with what [`build`](Self::build) wrote. They need no alignment.
    ///
    /// # Errors
    /// [`Error::GeometryTooShort`], [`Error::Geometry`] or [`Error::OutOfRange`].
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let header: Header = bytes::header(bytes, TAG)?;
        header.check()?;
        let book = Self::trusted(bytes::prefix(bytes, header.size())?);
        require(
            book.triangles().flatten().all(|node| node < header.nodes),
            "triangles",
        )?;
        Ok(book)
    }

    pub(crate) fn trusted(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            header: bytes::read(bytes, 0),
        }
    }

    /// What [`new`](Self::new) reads.
    #[must_use]
    pub const fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The nodes in a frame.
    #[must_use]
    pub fn node_count(&self) -> u32 {
        self.header.nodes
    }

    /// See [`Soft::columns`](crate::Soft::columns).
    #[must_use]
    pub fn columns(&self) -> Option<u32> {
        Some(self.header.columns).filter(|&columns| columns != 0)
    }

    /// The steps after which it repeats.
    #[must_use]
    pub fn period(&self) -> u32 {
        self.header.frames * self.header.steps
    }

    /// The nodes of each triangle.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> + Clone + use<'a> {
        let rest = &mut &self.bytes[size_of::<Header>()..];
        Items::<[u16; 3]>::take(rest, self.header.triangles as usize)
            .iter()
            .map(|nodes| nodes.map(u32::from))
    }

    /// Where a node is at a step, from the origin. Between frames it goes in a straight line.
    #[must_use]
    pub fn point(&self, step: u32, node: u32) -> Option<Vec3> {
        let Header {
            nodes,
            triangles,
            frames,
            steps,
            unit,
            ..
        } = self.header;
        let at = |frame: u32| -> [i16; 3] {
            bytes::read(
                &self.bytes[size_of::<Header>()..],
                triangles + frame % frames * nodes + node,
            )
        };
        (node < nodes).then(|| {
            let (from, to, passed) = (
                at(step / steps % frames),
                at(step / steps % frames + 1),
                (step % steps) as i32,
            );
            Vec3::from([0, 1, 2].map(|i| {
                let moved = (i32::from(to[i]) - i32::from(from[i])) * passed / steps as i32;
                Real::from_bits(i64::from(i32::from(from[i]) + moved) * i64::from(unit))
            }))
        })
    }
}

impl core::fmt::Debug for Flipbook<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Flipbook")
            .field("frames", &self.header.frames)
            .finish_non_exhaustive()
    }
}
