//! A height field as queries see it: two triangles a cell, over a metre of solid ground.

use super::buried::Depth;
use super::lattice::Lattice;
use super::pieces::{Piece, Visit};
use super::{Beam, Bounds};
use crate::math::{Length, far};
use crate::{HeightField, Real, Vec3, real};

/// As in a step, ground is solid to this depth in metres. What is wholly deeper is in a cave.
pub(super) const THICKNESS: Real = Real::ONE;
/// The most that a ray may miss the border by, in metres.
const WIDEST_HEM: Real = real!(0.0005);

impl<'a> HeightField<'a> {
    pub(super) fn pieces(&self, beam: &mut Beam, visit: &mut Visit<'_, 'a>) {
        let ([low, high], [x, z]) = (self.box_corners(), self.cell());
        let lattice = Lattice {
            low,
            cell: Vec3::new(x, high.y - low.y + Real::DELTA, z),
            cells: [self.columns() - 1, 1, self.rows() - 1],
        };
        lattice.walk(beam, |beam, [column, _, row]| {
            let halves @ [[a, b, c], [d, ..]] = self.halves(column, row);
            if beam.meets(&Bounds::new(a, d).including(b).including(c))
                && !self.is_hole(column, row)
            {
                for (corners, is_far) in halves.into_iter().zip([false, true]) {
                    visit(
                        beam,
                        &Piece::Triangle(corners),
                        self.part(column, row, is_far),
                    );
                }
            }
        });
    }

    /// A cell's near and far triangles, facing up.
    #[inline]
    fn halves(&self, column: u32, row: u32) -> [[Vec3; 3]; 2] {
        let corner = |x, z| self.vertex(column + x, row + z);
        let (east, south) = (corner(1, 0), corner(0, 1));
        [[corner(0, 0), south, east], [corner(1, 1), east, south]]
    }

    /// Moves the corners that are on the border out by what the rounding of the cell may have taken off
    /// the field's size. A ray at the border that the user meant then hits.
    pub(super) fn hemmed(&self, corners: &[Vec3; 3]) -> [Vec3; 3] {
        let hem = |axis: usize, coordinate: Real| {
            if coordinate.abs() < self.grid.half_size(axis) {
                return coordinate;
            }
            let lost = Length::DELTA.to_real() * i64::from(self.grid.count[axis] / 4 + 1);
            coordinate + lost.min(WIDEST_HEM) * coordinate.to_bits().signum()
        };
        corners.map(|corner| Vec3::new(hem(0, corner.x), corner.y, hem(1, corner.z)))
    }

    /// `None` beyond the border and in a hole.
    pub(super) fn depth_at(&self, point: Vec3) -> Option<Depth> {
        let height = self.height_at(point.x, point.z)?;
        let (column, row) = (self.grid.cell_at(0, point.x), self.grid.cell_at(1, point.z));
        let halves @ [[_, south, east], _] = self.halves(column, row);
        let (diagonal, offset) = (south - east, point - east);
        let product = |a: Real, b: Real| i128::from(a.to_bits()) * i128::from(b.to_bits());
        let is_far = product(diagonal.z, offset.x) > product(diagonal.x, offset.z);
        let normal = far::normal_of(&halves[usize::from(is_far)])?;
        (!self.is_hole(column, row)).then(|| Depth {
            depth: far::scaled(height - point.y, normal[1]),
            normal,
            part: self.part(column, row, is_far),
        })
    }
}
