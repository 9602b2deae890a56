//! The samples that are drawn: a height field's own, or a level's finer ones over it.

use truestep::math::{div, mul};
use truestep::{HeightField, Real, Vec3};
use truestep_game::art::Relief;

#[derive(Clone, Copy)]
pub(crate) struct Grid<'a> {
    pub field: HeightField<'a>,
    relief: Option<Relief<'a>>,
    /// The last column and row.
    pub last: [i64; 2],
    /// Metres between samples.
    pub cell: [Real; 2],
    /// The lowest and the highest that a sample can be.
    pub heights: [Real; 2],
    /// The x and z of the first sample.
    pub corner: [Real; 2],
}

impl<'a> Grid<'a> {
    pub fn new(field: HeightField<'a>, relief: Option<Relief<'a>>) -> Self {
        let own = [field.columns(), field.rows()];
        let last = relief
            .map_or(own, |relief| relief.size())
            .map(|count| i64::from(count) - 1);
        let first = field.vertex(0, 0);
        Self {
            field,
            relief,
            last,
            cell: [0, 1].map(|axis| {
                (field.cell()[axis] * i64::from(own[axis] - 1) / last[axis]).max(Real::DELTA)
            }),
            heights: relief.map_or(field.heights(), |relief| relief.heights()),
            corner: [first.x, first.z],
        }
    }

    /// In the field's frame. Past its edge it is the nearest one.
    #[inline]
    pub fn vertex(&self, column: i64, row: i64) -> Vec3 {
        let [column, row] = [column.clamp(0, self.last[0]), row.clamp(0, self.last[1])];
        let Some(relief) = self.relief else {
            return self.field.vertex(column as u32, row as u32);
        };
        let ([low, high], sample) = (self.heights, relief.sample(column as u32, row as u32));
        let height = low + (high - low) * i64::from(sample) / i64::from(u16::MAX);
        Vec3::new(
            self.corner[0] + self.cell[0] * column,
            height,
            self.corner[1] + self.cell[1] * row,
        )
    }

    /// The sample before a point of the field's frame, and how far that is through its cell.
    fn locate(&self, point: Vec3) -> [(i64, Real); 2] {
        [(0, point.x), (1, point.z)].map(|(axis, metres)| {
            let cells = div(metres.saturating_sub(self.corner[axis]), self.cell[axis]);
            let cells = cells
                .unwrap_or_default()
                .clamp(Real::ZERO, Real::from_num(self.last[axis]) - Real::DELTA);
            (cells.to_num(), cells.frac())
        })
    }

    /// The column and the row of the sample that is nearest to a point of the field's frame.
    pub fn nearest_sample(&self, point: Vec3) -> [i64; 2] {
        self.locate(point)
            .map(|(sample, past)| sample + past.round().to_num::<i64>())
    }

    /// The field's cell at a point of its frame, or the nearest.
    pub fn cell_at(&self, point: Vec3) -> [u32; 2] {
        self.cell_under(self.locate(point).map(|(sample, _)| sample))
    }

    /// The point of the drawn surface above or below one.
    pub fn surface_under(&self, point: Vec3) -> Vec3 {
        let [(column, u), (row, v)] = self.locate(point);
        let height = |across, down| self.vertex(column + across, row + down).y;
        let (corner, east, south) = match u + v <= 1 {
            true => (height(0, 0), u, v),
            false => (height(1, 1), Real::ONE - v, Real::ONE - u),
        };
        let y = corner + mul(height(1, 0) - corner, east) + mul(height(0, 1) - corner, south);
        Vec3 { y, ..point }
    }

    /// The field's cell under the middle of the one that starts at a sample, or else of the last.
    #[inline]
    pub fn cell_under(&self, sample: [i64; 2]) -> [u32; 2] {
        let cells = [self.field.columns(), self.field.rows()].map(|count| i64::from(count) - 1);
        [0, 1].map(
            |axis| match (sample[axis].min(self.last[axis] - 1), self.relief) {
                (own, None) => own as u32,
                (own, Some(_)) => ((2 * own + 1) * cells[axis] / (2 * self.last[axis])) as u32,
            },
        )
    }
}
