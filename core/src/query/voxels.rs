//! A distance field as queries see it: triangles made as they are needed, by marching tetrahedra.
//!
//! Each cell is six tetrahedra about its long diagonal, and the distance is linear in each. Neighbours
//! share their faces, so the skin has no cracks, and a point is inside it just where it is negative.

use super::buried::Depth;
use super::lattice::Lattice;
use super::pieces::{Piece, Visit};
use super::{Beam, Bounds};
use crate::math::{Point, Unit, far, per_axis};
use crate::{DistanceField, Real, Vec3};

/// Cells along each edge of a block. One whose middle is farther than this from the surface is skipped.
const BLOCK: u32 = 8;

/// A sample that is this many cells from the surface is no corner of a cell that the surface crosses. It
/// allows for a field that overstates distances twofold.
const CLEAR: i64 = 4;

/// The corners of each tetrahedron, with a bit for each axis.
const TETRAHEDRA: [[u32; 4]; 6] = [
    [0, 1, 3, 7],
    [0, 1, 5, 7],
    [0, 2, 3, 7],
    [0, 2, 6, 7],
    [0, 4, 5, 7],
    [0, 4, 6, 7],
];

fn corner_of(cell: [u32; 3], corner: u32) -> [u32; 3] {
    per_axis!(i => cell[i] + (corner >> i & 1))
}

impl<'a> DistanceField<'a> {
    fn cells(&self) -> Lattice {
        Lattice {
            low: self.origin(),
            cell: Vec3::from([self.cell(); 3]),
            cells: self.counts().map(|count| count - 1),
        }
    }

    pub(super) fn pieces(&self, beam: &mut Beam, visit: &mut Visit<'_, 'a>) {
        let all = self.cells();
        let blocks = Lattice {
            cell: all.cell.map(|edge| edge * i64::from(BLOCK)),
            cells: all.cells.map(|cells| cells.div_ceil(BLOCK)),
            ..all
        };
        blocks.walk(beam, |beam, block| {
            let first = block.map(|index| index * BLOCK);
            if self.sample(first.map(|index| index + BLOCK / 2)).abs() > blocks.cell.x {
                return;
            }
            let inside = Lattice {
                low: all.node(first),
                cells: per_axis!(i => BLOCK.min(all.cells[i] - first[i])),
                ..all
            };
            inside.walk(beam, |beam, cell| {
                self.skin_of(&all, per_axis!(i => first[i] + cell[i]), beam, visit);
            });
        });
    }

    fn skin_of(&self, all: &Lattice, cell: [u32; 3], beam: &mut Beam, visit: &mut Visit<'_, 'a>) {
        let place = |corner: u32| all.node(corner_of(cell, corner));
        if !beam.meets(&Bounds::new(place(0), place(7)))
            || self.sample(cell).abs() > all.cell.x * CLEAR
        {
            return;
        }
        let values: [Real; 8] = core::array::from_fn(|i| self.sample(corner_of(cell, i as u32)));
        let is_inside = |corner: u32| values[corner as usize] < 0;
        if (1..8).all(|corner| is_inside(corner) == is_inside(0)) {
            return;
        }
        let crossing = |inside: u32, outside: u32| {
            let [depth, height] = [inside, outside].map(|corner| values[corner as usize].abs());
            let share = Unit::quotient(depth, depth + height).min(Unit::ONE);
            place(inside) + (place(outside) - place(inside)).map(|part| far::scaled(part, share))
        };
        for mut corners in TETRAHEDRA {
            corners.sort_unstable_by_key(|&corner| (!is_inside(corner), corner));
            let [a, b, c, d] = corners;
            let mut triangle = |edges: [(u32, u32); 3]| {
                let mut corners = edges.map(|(inside, outside)| crossing(inside, outside));
                if let Some(normal) = far::normal_of(&corners) {
                    if far::along(place(d) - place(a), normal) < 0 {
                        corners.swap(1, 2);
                    }
                    visit(beam, &Piece::Triangle(corners), 0);
                }
            };
            match corners.iter().filter(|&&corner| is_inside(corner)).count() {
                1 => triangle([(a, b), (a, c), (a, d)]),
                2 => {
                    triangle([(a, c), (a, d), (b, d)]);
                    triangle([(a, c), (b, d), (b, c)]);
                }
                3 => triangle([(a, d), (b, d), (c, d)]),
                _ => {}
            }
        }
    }

    /// Beyond the grid it only knows the way out.
    pub(super) fn depth_at(&self, point: Vec3) -> Depth {
        let all = self.cells();
        let inside = Bounds::new(all.low, all.node(all.cells)).nearest(point);
        let cell = all.cell_at(inside);
        let offset = (inside - all.node(cell)).to_array();
        let mut axes = [0, 1, 2];
        axes.sort_unstable_by_key(|&axis| (-offset[axis], axis));
        let (mut corner, mut value) = (0, self.sample(cell));
        for axis in axes {
            let before = self.sample(corner_of(cell, corner));
            corner |= 1 << axis;
            let share = Unit::quotient(offset[axis], self.cell());
            value += far::scaled(self.sample(corner_of(cell, corner)) - before, share);
        }
        Depth {
            depth: -value - (point - inside).largest(),
            normal: self.probe(Point::from_vec3(inside)).0,
            part: 0,
        }
    }
}
