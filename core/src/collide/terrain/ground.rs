//! The part of a height field that is near a body, in coordinates from that body's centre.

use crate::math::{Fx, Length, Point, Unit, V3};
use crate::{HeightField, Real, Vec3};

/// The most cells that are tested along each axis. Beyond it samples are skipped, which bounds the
/// time of a step.
const MAX_CELLS: u32 = 512;

/// Heights saturate this far from the body, in metres. That is more than a cell may rise plus what a
/// body may reach, so it only affects vertices that are not used. Neighbours still differ by no more
/// than they did, plus a metre.
const FAR: i32 = 1250;
/// The same where samples are skipped, and neighbours can differ by any amount.
const FAR_COARSE: i32 = 500;

/// Slopes are looked at over at most this many cells along each axis.
const FEW_CELLS: i32 = 7;

/// A column and a row, counted from the first cell that the body can reach.
pub(super) type Node = [i32; 2];

pub(super) struct Vertex {
    pub node: Node,
    pub sample: i32,
    pub point: Point,
}

pub(super) struct Ground<'a> {
    field: &'a HeightField<'a>,
    /// The field's column and row at node (0, 0), and how many of them each node is apart.
    first: [i32; 2],
    stride: [i32; 2],
    /// The x and z of node (0, 0).
    origin: [Length; 2],
    /// The height of sample 0.
    floor: Real,
    far: i32,
    /// The distances between nodes.
    pub cell: [Length; 2],
    /// How many cells the body can reach along each axis.
    pub cells: [i32; 2],
}

impl<'a> Ground<'a> {
    /// The cells under the box from `centre + low` to `centre + high`, if any.
    pub fn around(
        field: &'a HeightField<'a>,
        centre: Vec3,
        low: Point,
        high: Point,
    ) -> Option<Self> {
        let grid = &field.grid;
        let (first, stride, origin, cell, cells) = Default::default();
        let mut ground = Self {
            field,
            first,
            stride,
            origin,
            floor: grid.height(0) - centre.y,
            far: FAR,
            cell,
            cells,
        };
        for (axis, middle) in [centre.x, centre.z].into_iter().enumerate() {
            let (from, to) = (
                middle + low[2 * axis].to_real(),
                middle + high[2 * axis].to_real(),
            );
            if to < -grid.half_size(axis) || from > grid.half_size(axis) {
                return None;
            }
            let (from, to) = (grid.cell_at(axis, from), grid.cell_at(axis, to));
            let skip = ((to - from) / MAX_CELLS + 1).next_power_of_two().ilog2();
            let (stride, last_whole) = (1 << skip, ((grid.count[axis] - 1) >> skip) - 1);
            ground.far = if stride > 1 { FAR_COARSE } else { ground.far };
            let (from, to) = ((from >> skip).min(last_whole), (to >> skip).min(last_whole));
            ground.first[axis] = (from * stride) as i32;
            ground.stride[axis] = stride as i32;
            ground.origin[axis] = Fx::from_real(grid.coordinate(axis, from * stride) - middle);
            ground.cell[axis] = grid.cell[axis].times(stride as i32);
            ground.cells[axis] = (to - from + 1) as i32;
        }
        Some(ground)
    }

    /// The least and the most slope along x and along z, with zero between them. `None` if there are many cells, or a
    /// wall or a slope of over 45° may be among them.
    pub fn slopes(&self) -> Option<[[Unit; 2]; 2]> {
        let [columns, rows] = self.cells;
        let is_inside =
            self.sample([-1, -1]).is_some() && self.sample([columns + 1, rows + 1]).is_some();
        if self.may_have_holes() || !is_inside || columns.max(rows) > FEW_CELLS {
            return None;
        }
        let run = |row| {
            self.field
                .run(self.index(0, 0), self.index(1, row), columns as usize + 1)
        };
        let (mut rises, mut north) = ([[0; 2]; 2], run(0));
        for row in 0..=rows {
            let own = run(row);
            let mut west = u16::from_le_bytes(own[0]);
            for (&own, &north) in own.iter().zip(north) {
                let own = u16::from_le_bytes(own);
                for (range, before) in rises.iter_mut().zip([west, u16::from_le_bytes(north)]) {
                    let rise = i32::from(own) - i32::from(before);
                    *range = [range[0].min(rise), range[1].max(rise)];
                }
                west = own;
            }
            north = own;
        }
        let per_sample = |cell: Length| {
            Unit::quotient(self.field.grid.quantum, cell.to_real()).saturating_add(Fx::DELTA)
        };
        let along_x = per_sample(self.cell[0]);
        let mut slopes = [[Unit::ZERO; 2]; 2];
        for (axis, [least, most]) in rises.into_iter().enumerate() {
            let per_sample = match self.cell[axis] == self.cell[0] {
                true => along_x,
                false => per_sample(self.cell[axis]),
            };
            if (per_sample * Fx::<0>(most.max(-least))).0 > i64::from(Unit::ONE.0) {
                return None;
            }
            slopes[axis] = [per_sample.times(least), per_sample.times(most)];
        }
        Some(slopes)
    }

    /// Leaves out the cells that are not under a box. It is not coarsened.
    pub fn keep_within(&mut self, [low, high]: [Point; 2]) {
        for axis in 0..2 {
            let cell = self.cell[axis];
            while self.cells[axis] > 1 && self.origin[axis] + cell < low[2 * axis] {
                self.origin[axis] += cell;
                (self.first[axis], self.cells[axis]) = (self.first[axis] + 1, self.cells[axis] - 1);
            }
            while self.cells[axis] > 1
                && self.origin[axis] + cell.times(self.cells[axis] - 1) > high[2 * axis]
            {
                self.cells[axis] -= 1;
            }
        }
    }

    pub fn is_coarsened(&self) -> bool {
        self.stride != [1, 1]
    }

    /// A column or row of the field. One before the first wraps to far beyond the last.
    #[inline]
    fn index(&self, axis: usize, node: i32) -> u32 {
        (self.first[axis] + node * self.stride[axis]) as u32
    }

    /// `None` beyond the field's border.
    #[inline]
    pub fn sample(&self, node: Node) -> Option<i32> {
        let (column, row) = (self.index(0, node[0]), self.index(1, node[1]));
        (column < self.field.columns() && row < self.field.rows())
            .then(|| self.field.sample(column, row))
    }

    /// Whether there is ground in the cell whose north-west corner is `node`.
    #[inline]
    pub fn has_cell(&self, node: Node) -> bool {
        let is_inside = |axis: usize| {
            self.index(axis, node[axis] + 1).wrapping_sub(1) < self.field.grid.count[axis] - 1
        };
        is_inside(0)
            && is_inside(1)
            && !(self.field.has_cells()
                && self
                    .field
                    .is_hole(self.index(0, node[0]), self.index(1, node[1])))
    }

    pub fn may_have_holes(&self) -> bool {
        self.field.has_cells()
    }

    /// The cell that a point is over, whether it is on the field or not.
    pub fn cell_at(&self, point: Point) -> Node {
        [0, 1].map(|axis| {
            (point[2 * axis] - self.origin[axis])
                .0
                .div_euclid(self.cell[axis].0)
        })
    }

    /// The node that is one `step` away, if an edge of the ground leads there.
    pub fn neighbour(&self, [column, row]: Node, [x, z]: Node) -> Option<Node> {
        let cell = [column + x.min(0), row + z.min(0)];
        let beside = [cell[0] - i32::from(x == 0), cell[1] - i32::from(z == 0)];
        (self.has_cell(cell) || self.has_cell(beside)).then_some([column + x, row + z])
    }

    /// The number of a cell's first triangle.
    #[inline]
    pub fn part(&self, node: Node) -> u32 {
        self.field
            .part(self.index(0, node[0]), self.index(1, node[1]), false)
    }

    /// The node is on the field.
    #[inline]
    pub fn vertex(&self, node: Node) -> Vertex {
        let sample = self
            .field
            .sample(self.index(0, node[0]), self.index(1, node[1]));
        let height =
            Length::from_real_roughly_within(self.floor + self.field.grid.rise(sample), self.far);
        let along = |axis: usize| self.origin[axis] + self.cell[axis].times(node[axis]);
        Vertex {
            node,
            sample,
            point: V3([along(0), height, along(1)]),
        }
    }

    /// How far a point is under the surface, straight down. `None` where there is no ground.
    pub fn depth(&self, point: Point) -> Option<Length> {
        let from_origin = [0, 1].map(|axis| point[2 * axis] - self.origin[axis]);
        let [column, row] = self.cell_at(point);
        if !self.has_cell([column, row]) {
            return None;
        }
        let part = |axis: usize, whole| -> Unit {
            (from_origin[axis] - self.cell[axis].times(whole)).ratio(self.cell[axis])
        };
        let (u, v) = (part(0, column), part(1, row));
        let height = |node| self.sample(node).map(|_| self.vertex(node).point[1]);
        let (east, south) = (height([column + 1, row])?, height([column, row + 1])?);
        let (corner, to_east, to_south) = if u <= Unit::ONE - v {
            (height([column, row])?, u, v)
        } else {
            (height([column + 1, row + 1])?, Unit::ONE - v, Unit::ONE - u)
        };
        let above_corner = (east - corner) * to_east + (south - corner) * to_south;
        Some((above_corner + corner.widen::<30>() - point[1].widen::<30>()).round_saturating())
    }
}
