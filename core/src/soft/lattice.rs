//! Cuts any closed shape into cells, for a soft body.

use bytemuck::{Pod, bytes_of};

use super::Items;
use crate::geometry::bytes;
use crate::limits::{self, LATTICE_POINTS, NODES, SOFT_SIZE, SPACING};
use crate::math::{div, mul};
use crate::query::Posed;
use crate::{Bounds, DeformableError, Error, Figure, Pose, Real, Vec3};

/// The corners of each side of a cell, anticlockwise from outside: low x, high x, low y, and so on.
const SIDES: [[usize; 4]; 6] = [
    [0, 4, 6, 2],
    [1, 3, 7, 5],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
    [0, 2, 3, 1],
    [4, 5, 7, 6],
];

/// The nodes, cells and surface of a soft body. [`build`](Self::build) makes one, or bring your own.
///
/// ```
/// use truestep::*;
///
/// let (ball, spacing) = (Figure::new(Shape::sphere(real!(0.5)))?, real!(0.25));
/// let mut bytes = vec![0; Lattice::bytes_needed(&ball, spacing)?];
/// let jelly = SoftDef::solid(Lattice::build(&ball, spacing, &mut bytes)?).young(real!(30_000));
///
/// let capacity = Capacity::new().deformable_bytes(jelly.bytes_needed());
/// let mut world = World::new(WorldDef::new(), capacity, vec![0; capacity.words()])?;
/// world.add_body(BodyDef::fixed(Shape::plane()))?;
/// let jelly = world.add_deformable(jelly.at(vec3!(0, 0.6, 0)).damping(real!(5)))?;
/// for _ in 0..120 {
///     world.step();
/// }
/// assert!(world.soft(jelly)?.bounds().high.y < real!(0.9));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lattice<'a> {
    /// Where they start.
    pub nodes: Items<'a, Vec3>,
    /// The nodes of each. Bits 0, 1 and 2 of a corner's place in the list say whether it is at the far end of the
    /// cell's first, second and third edge, which are right-handed.
    pub cells: Items<'a, [u32; 8]>,
    /// The triangles of its surface, anticlockwise from outside.
    pub faces: Items<'a, [u32; 3]>,
}

/// A grid over a shape's box. Cell `i` has point `i` for its low corner.
struct Frame {
    low: Vec3,
    size: Vec3,
    /// Points along each axis.
    counts: [usize; 3],
}

impl Frame {
    fn new(figure: &Figure<'_>, spacing: Real) -> Result<Self, Error> {
        limits::check("spacing", spacing, SPACING)?;
        let Bounds { low, high } = figure.bounds().ok_or(Error::WrongShape("closed"))?;
        let size = high - low;
        limits::check_each("size", size, SOFT_SIZE)?;
        let cells = |size| {
            div(size, spacing)
                .unwrap_or_default()
                .round()
                .to_num::<usize>()
                .max(1)
        };
        let counts = size.to_array().map(|size| cells(size) + 1);
        let points = counts
            .iter()
            .fold(1_usize, |all, &count| all.saturating_mul(count));
        limits::check_count("points of the grid", points, LATTICE_POINTS)?;
        Ok(Self { low, size, counts })
    }

    fn points(&self) -> usize {
        self.counts.iter().product()
    }

    fn strides(&self) -> [usize; 3] {
        [1, self.counts[0], self.counts[0] * self.counts[1]]
    }

    fn coordinates(&self, point: usize) -> [usize; 3] {
        [0, 1, 2].map(|i| point / self.strides()[i] % self.counts[i])
    }

    /// A point, or with `halves` 1 the middle of its cell.
    fn position(&self, point: usize, halves: usize) -> Vec3 {
        let along = |i: usize| {
            let top = Real::from_num(2 * self.coordinates(point)[i] + halves);
            mul(self.size.to_array()[i], top) / (2 * (self.counts[i] as i64 - 1))
        };
        self.low + Vec3::from([0, 1, 2].map(along))
    }

    fn corner(&self, cell: usize, corner: usize) -> usize {
        (0..3).fold(cell, |point, i| {
            point + (corner >> i & 1) * self.strides()[i]
        })
    }

    /// The most nodes, and the most cells.
    fn most(&self) -> usize {
        self.points().min(*NODES.end() as usize)
    }
}

/// Appends items to a buffer that has room for them.
struct Pen<'a>(&'a mut [u8], usize);

impl Pen<'_> {
    fn push<T: Pod>(&mut self, item: &T) {
        self.0[self.1..][..size_of::<T>()].copy_from_slice(bytes_of(item));
        self.1 += size_of::<T>();
    }
}

impl<'a> Lattice<'a> {
    /// One from lists of your own.
    #[must_use]
    pub const fn new(nodes: &'a [Vec3], cells: &'a [[u32; 8]], faces: &'a [[u32; 3]]) -> Self {
        Self {
            nodes: Items::new(nodes),
            cells: Items::new(cells),
            faces: Items::new(faces),
        }
    }

    /// Enough bytes to [`build`](Self::build) it in.
    ///
    /// # Errors
    /// [`Error::OutOfRange`], or [`Error::WrongShape`] for a plane.
    pub fn bytes_needed(figure: &Figure<'_>, spacing: Real) -> Result<usize, Error> {
        let frame = Frame::new(figure, spacing)?;
        // A node, a cell and all its sides.
        let each = size_of::<Vec3>() + size_of::<[u32; 8]>() + size_of::<[[u32; 3]; 12]>();
        Ok(frame.points() * (1 + size_of::<u32>()) + frame.most() * each)
    }

    /// Divides the shape's box into cells of about `spacing`, keeps those whose middles are inside, and moves the
    /// outer nodes to the nearest point of its surface.
    ///
    /// # Errors
    /// Those of [`bytes_needed`](Self::bytes_needed), [`Error::BufferTooSmall`] or [`DeformableError::NoCells`].
    pub fn build(figure: &Figure<'_>, spacing: Real, out: &'a mut [u8]) -> Result<Self, Error> {
        let out = bytes::room(out, Self::bytes_needed(figure, spacing)?)?;
        let (frame, shape) = (
            Frame::new(figure, spacing)?,
            Posed::new(*figure, Pose::IDENTITY)?,
        );
        let (is_kept, out) = out.split_at_mut(frame.points());
        let (numbers, out) = out.split_at_mut(frame.points() * size_of::<u32>());
        for (cell, is_kept) in is_kept.iter_mut().enumerate() {
            let is_cell = (0..3).all(|i| frame.coordinates(cell)[i] + 1 < frame.counts[i]);
            *is_kept = (is_cell && shape.encloses(frame.position(cell, 1))?).into();
        }
        // The cells of the last layers are never kept, so a step off the grid finds none.
        let is_kept = |cell: Option<usize>| cell.and_then(|cell| is_kept.get(cell)) == Some(&1);
        let cells_at = |point: usize| {
            (0..8)
                .filter(|&corner| is_kept(point.checked_sub(frame.corner(0, corner))))
                .count()
        };
        match (0..frame.points())
            .filter(|&point| cells_at(point) > 0)
            .count()
        {
            0 => return Err(DeformableError::NoCells.into()),
            nodes => limits::check_count("nodes in all", nodes, NODES)?,
        }

        let (mut pen, mut numbered) = (Pen(out, 0), Pen(numbers, 0));
        for point in 0..frame.points() {
            numbered.push(&((pen.1 / size_of::<Vec3>()) as u32));
            let position = frame.position(point, 0);
            match cells_at(point) {
                0 => {}
                8 => pen.push(&position),
                _ => pen.push(&shape.nearest(position)?.map_or(position, |hit| hit.point)),
            }
        }
        let nodes_end = pen.1;
        let cells = (0..frame.points()).filter(|&cell| is_kept(Some(cell)));
        let corners = |cell: usize| -> [u32; 8] {
            core::array::from_fn(|corner| {
                bytes::read(numbered.0, frame.corner(cell, corner) as u32)
            })
        };
        cells.clone().for_each(|cell| pen.push(&corners(cell)));
        let cells_end = pen.1;
        for (cell, (side, quad)) in
            cells.flat_map(|cell| SIDES.iter().enumerate().map(move |side| (cell, side)))
        {
            let stride = frame.strides()[side / 2];
            if !is_kept(if side % 2 == 0 {
                cell.checked_sub(stride)
            } else {
                Some(cell + stride)
            }) {
                let [a, b, c, d] = quad.map(|corner| corners(cell)[corner]);
                pen.push(&[[a, b, c], [a, c, d]]);
            }
        }
        let Pen(out, end) = pen;
        let out: &'a [u8] = out;
        Ok(Self {
            nodes: Items::from_bytes(&out[..nodes_end]),
            cells: Items::from_bytes(&out[nodes_end..cells_end]),
            faces: Items::from_bytes(&out[cells_end..end]),
        })
    }
}
