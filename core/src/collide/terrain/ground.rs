//! The part of a height field that is near a body, in coordinates from that body's centre.

use crate::math::{Direction, Fx, Length, Point, Unit, V3, Wide, WideV3, fx};
use crate::{HeightField, Real, Vec3};

/// The most cells that are tested along each axis. Beyond it samples are skipped, which bounds the
/// time of a step.
const MAX_CELLS: u32 = 512;

/// Heights saturate this far from the body, in metres. That is more than a cell may rise plus what a
/// body may reach, so it only affects vertices that are not used.
const FAR: Length = fx!(1250);

/// A column and a row, counted from the first cell that the body can reach.
pub(super) type Node = [i32; 2];

pub(super) struct Ground<'a> {
    field: &'a HeightField<'a>,
    /// The field's column and row at node (0, 0), and how many of them each node is apart.
    first: [i32; 2],
    stride: [i32; 2],
    /// The x and z of node (0, 0).
    origin: [Length; 2],
    /// The height of sample 0.
    floor: Real,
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
            let stride = ((to - from) / MAX_CELLS + 1).next_power_of_two();
            let last_whole = (grid.count[axis] - 1) / stride - 1;
            let (from, to) = (
                (from / stride).min(last_whole),
                (to / stride).min(last_whole),
            );
            ground.first[axis] = (from * stride) as i32;
            ground.stride[axis] = stride as i32;
            ground.origin[axis] = Fx::from_real(grid.coordinate(axis, from * stride) - middle);
            ground.cell[axis] = grid.cell[axis].times(stride as i32);
            ground.cells[axis] = (to - from + 1) as i32;
        }
        Some(ground)
    }

    pub fn is_coarsened(&self) -> bool {
        self.stride != [1, 1]
    }

    /// `None` beyond the field's border.
    #[inline]
    pub fn sample(&self, node: Node) -> Option<i32> {
        let [column, row] =
            [0, 1].map(|axis| (self.first[axis] + node[axis] * self.stride[axis]) as u32);
        (column < self.field.columns() && row < self.field.rows())
            .then(|| self.field.sample(column, row))
    }

    /// The difference in height for a difference in samples.
    #[inline]
    pub fn rise(&self, samples: i32) -> Length {
        Length::from_real(self.field.grid.quantum * i64::from(samples)).within(FAR)
    }

    #[inline]
    pub fn height(&self, sample: i32) -> Length {
        Length::from_real(self.floor + self.field.grid.quantum * i64::from(sample)).within(FAR)
    }

    #[inline]
    pub fn vertex(&self, node: Node, sample: i32) -> Point {
        let along = |axis: usize| self.origin[axis] + self.cell[axis].times(node[axis]);
        V3([along(0), self.height(sample), along(1)])
    }

    /// How far a point is under the surface, straight down. `None` beyond the field's border.
    pub fn depth(&self, point: Point) -> Option<Length> {
        let from_origin = [0, 1].map(|axis| point[2 * axis] - self.origin[axis]);
        let [column, row] = [0, 1].map(|axis| from_origin[axis].0.div_euclid(self.cell[axis].0));
        let part = |axis: usize, whole| -> Unit {
            (from_origin[axis] - self.cell[axis].times(whole)).ratio(self.cell[axis])
        };
        let (u, v) = (part(0, column), part(1, row));
        let (east, south) = (
            self.sample([column + 1, row])?,
            self.sample([column, row + 1])?,
        );
        let (corner, to_east, to_south) = if u <= Unit::ONE - v {
            (self.sample([column, row])?, u, v)
        } else {
            (
                self.sample([column + 1, row + 1])?,
                Unit::ONE - v,
                Unit::ONE - u,
            )
        };
        let above_corner =
            self.rise(east - corner) * to_east + self.rise(south - corner) * to_south;
        Some(
            (above_corner + self.height(corner).widen::<30>() - point[1].widen::<30>())
                .round_saturating(),
        )
    }

    /// The vector from one node to a neighbour that is `samples` higher.
    #[inline]
    pub fn step(&self, from: Node, to: Node, samples: i32) -> Point {
        let along = |axis: usize| self.cell[axis].times(to[axis] - from[axis]);
        V3([along(0), self.rise(samples), along(1)])
    }

    /// The upward normal of a face that rises by `samples` over one cell along x and along z.
    #[inline]
    pub fn normal(&self, samples: [i32; 2]) -> Direction {
        let [x, z] = self.cell;
        let parts: [Wide<20, 20>; 3] = [
            -self.rise(samples[0]) * z,
            x * z,
            -self.rise(samples[1]) * x,
        ];
        WideV3(parts).direction().unwrap_or(Direction::Y)
    }
}
