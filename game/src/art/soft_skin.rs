//! A fine surface that is carried by the cells of a soft body.

use bytemuck::{Pod, Zeroable};
use truestep::{Items, Real, Vec3};

use crate::wire::{Sink, read_items, write_bytes};

/// A vertex of a [`SoftSkin`], in the coordinates of one cell.
///
/// Its methods take that cell's corners in the order of [`Soft::cell`](truestep::Soft::cell): bit 0, 1
/// and 2 of a corner's number say its side along each edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct SkinVertex {
    /// Which cell.
    pub cell: u32,
    /// Along each of its edges, in [`UNITS_PER_CELL`](Self::UNITS_PER_CELL). It may lie outside.
    pub place: [i16; 3],
    /// In proportion to its dot product with each edge at that place, which a strain keeps. Of a
    /// length of about 32,767.
    pub normal: [i16; 3],
}

impl SkinVertex {
    /// From a cell's first corner to its last.
    pub const UNITS_PER_CELL: i32 = 1 << 12;

    /// Where it is. The corners may be in any frame.
    pub fn position(&self, corners: &[Vec3; 8]) -> Vec3 {
        let [u, v, w] = self.shares();
        let edge = |first: usize| mix(corners[first], corners[first + 1], u);
        mix(mix(edge(0), edge(2), v), mix(edge(4), edge(6), v), w)
    }

    /// Its normal, of length 1. `None` where the cell is flat.
    pub fn direction(&self, corners: &[Vec3; 8]) -> Option<Vec3> {
        let shares = self.shares();
        let [a, b, c] = [[0, 1, 2], [1, 2, 0], [2, 0, 1]].map(|[i, j, k]: [usize; 3]| {
            let edge = |first: usize| corners[first | 1 << i] - corners[first];
            let side = |first: usize| mix(edge(first), edge(first | 1 << j), shares[j]);
            mix(side(0), side(1 << k), shares[k])
        });
        // Over the longest, so that the products of a small cell keep their digits.
        let longest = a.length().max(b.length()).max(c.length());
        let factor = truestep::math::div(Real::ONE, longest)?;
        let [a, b, c] = [a, b, c].map(|edge| edge * factor);
        let [x, y, z] = self.normal.map(Real::from);
        (b.cross(c) * x + c.cross(a) * y + a.cross(b) * z).normalized()
    }

    fn shares(&self) -> [Real; 3] {
        (self.place).map(|units| Real::from(units) / i64::from(Self::UNITS_PER_CELL))
    }
}

fn mix(from: Vec3, to: Vec3, share: Real) -> Vec3 {
    from + (to - from) * share
}

/// What a soft body is drawn as, in place of the faces of its cells. The default is none.
///
/// The numbers of its cells and vertices are not checked: look each up with a method that can fail.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SoftSkin<'a> {
    /// Its vertices.
    pub vertices: Items<'a, SkinVertex>,
    /// Their numbers, anticlockwise from outside.
    pub triangles: Items<'a, [u32; 3]>,
}

impl<'a> SoftSkin<'a> {
    /// What it takes of its level.
    pub fn bytes(&self) -> usize {
        self.vertices.as_bytes().len() + self.triangles.as_bytes().len()
    }

    pub(super) fn read(mut bytes: &'a [u8]) -> Option<Self> {
        Some(Self {
            vertices: read_items(&mut bytes)?,
            triangles: read_items(&mut bytes)?,
        })
    }

    pub(super) fn write(&self, sink: &mut Sink) {
        if !self.triangles.is_empty() {
            write_bytes(self.vertices.as_bytes(), sink);
            write_bytes(self.triangles.as_bytes(), sink);
        }
    }
}
