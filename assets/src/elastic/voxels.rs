//! The nodes, cells and outer faces of a solid that is cut from a grid.

use std::array::from_fn;
use std::collections::BTreeSet;

/// Indices along x, y and z.
pub(crate) type Place = [u32; 3];

pub(crate) struct Voxels {
    /// The low corner of each cell.
    cells: BTreeSet<Place>,
    /// Sorted, so z counts fastest. A node's number is its index.
    pub nodes: Vec<Place>,
}

/// A side of a cell that no other cell covers.
pub(crate) struct Face {
    /// Anticlockwise from outside.
    pub nodes: [usize; 4],
    pub outward: [f64; 3],
}

/// Every place under `ends`, in order.
pub(crate) fn places(ends: Place) -> impl Iterator<Item = Place> {
    let [x, y, z] = ends;
    (0..x).flat_map(move |i| (0..y).flat_map(move |j| (0..z).map(move |k| [i, j, k])))
}

fn corners(cell: Place) -> [Place; 8] {
    from_fn(|corner| from_fn(|axis| cell[axis] + (corner as u32 >> axis & 1)))
}

impl Voxels {
    pub(crate) fn new(cells: BTreeSet<Place>) -> Self {
        let nodes: BTreeSet<Place> = cells.iter().flat_map(|&cell| corners(cell)).collect();
        let nodes = nodes.into_iter().collect();
        Self { cells, nodes }
    }

    pub(crate) fn node(&self, place: Place) -> Option<usize> {
        self.nodes.binary_search(&place).ok()
    }

    fn nodes_of(&self, cell: Place) -> [usize; 8] {
        corners(cell).map(|corner| self.nodes.partition_point(|&node| node < corner))
    }

    pub(crate) fn cells(&self) -> Vec<[usize; 8]> {
        self.cells.iter().map(|&cell| self.nodes_of(cell)).collect()
    }

    /// By cell: a bit for each side that no other covers, as in [`side_of`].
    pub(crate) fn outer_sides(&self) -> Vec<u8> {
        let is_outer = |mut cell: Place, side: usize| {
            let (axis, step) = side_of(side);
            cell[axis] = cell[axis].wrapping_add_signed(step);
            !self.cells.contains(&cell)
        };
        let bits = |&cell: &Place| {
            (0..6)
                .map(|side| u8::from(is_outer(cell, side)) << side)
                .sum::<u8>()
        };
        self.cells.iter().map(bits).collect()
    }

    pub(crate) fn faces(&self) -> Vec<Face> {
        let mut faces = Vec::new();
        for (nodes, outer) in self.cells().into_iter().zip(self.outer_sides()) {
            for (axis, step) in (0..6).filter(|side| outer >> side & 1 == 1).map(side_of) {
                let [out, u, v] = [0, 1, 2].map(|turn| 1 << ((axis + turn) % 3));
                let around = match step {
                    1 => [out, out | u, out | u | v, out | v],
                    _ => [0, v, u | v, u],
                };
                faces.push(Face {
                    nodes: around.map(|corner| nodes[corner]),
                    outward: from_fn(|own| if own == axis { step.into() } else { 0.0 }),
                });
            }
        }
        faces
    }
}

/// The axis and the direction of a side. They run −x, +x, −y, +y, −z, +z.
fn side_of(side: usize) -> (usize, i32) {
    (side / 2, [-1, 1][side % 2])
}
