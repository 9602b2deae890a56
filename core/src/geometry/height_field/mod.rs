//! Height fields: 16-bit samples that are read where they lie.

mod stored;

use bytemuck::{Pod, Zeroable};

use crate::limits::{self, CELL, CELL_RISE, HEIGHT, HEIGHT_FIELD_SIZE};
use crate::math::lane::long_product;
use crate::math::{Length, div, mul};
use crate::{Bounds, Error, Real, Vec3};

/// Where the samples of a height field are, and what they mean.
///
/// The field is centred on its body's origin. Columns run along +x and rows along +z. Each cell is
/// two triangles, split from `(column + 1, row)` to `(column, row + 1)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct HeightFieldDef {
    /// The byte of the geometry at which the samples start: little-endian `u16`s, row by row, with
    /// any alignment.
    pub offset: usize,
    /// Samples along x, at least 2.
    pub columns: u32,
    /// Samples along z, at least 2.
    pub rows: u32,
    /// Metres between samples along x and along z. Default: 1.
    pub cell: [Real; 2],
    /// The heights of sample 0 and of sample 65,535. Default: 0 and 1.
    pub heights: [Real; 2],
}

impl HeightFieldDef {
    /// A field of `columns` by `rows` samples that start at byte `offset`.
    #[must_use]
    pub const fn new(offset: usize, columns: u32, rows: u32) -> Self {
        Self {
            offset,
            columns,
            rows,
            cell: [Real::ONE; 2],
            heights: [Real::ZERO, Real::ONE],
        }
    }

    /// Sets the distances between samples.
    #[must_use]
    pub const fn cell(mut self, x: Real, z: Real) -> Self {
        self.cell = [x, z];
        self
    }

    /// Sets the heights of the lowest and the highest sample value.
    #[must_use]
    pub const fn heights(mut self, low: Real, high: Real) -> Self {
        self.heights = [low, high];
        self
    }

    /// Makes the checks of [`HeightField::new`] that need no samples.
    ///
    /// # Errors
    /// [`Error::OutOfRange`]: see [`limits`].
    pub fn validate(&self) -> Result<(), Error> {
        check_spacing([self.columns, self.rows], self.cell)?;
        let [low, high] = self.heights;
        limits::check("heights", low, HEIGHT)?;
        limits::check("heights", high, low..=*HEIGHT.end())
    }
}

/// The measures of a height field, without its samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Grid {
    /// Columns and rows.
    pub count: [u32; 2],
    pub cell: [Length; 2],
    low: Real,
    /// The height of one unit of a sample.
    pub quantum: Real,
}

/// A height field and its samples, in its body's frame.
///
/// ```
/// use truestep::{HeightField, HeightFieldDef, real};
///
/// let samples = [0, 0, 255, 255, 0, 0, 255, 255];
/// let def = HeightFieldDef::new(0, 2, 2).cell(real!(10), real!(4)).heights(real!(0), real!(2));
/// let ramp = HeightField::new(def, &samples)?;
/// assert!(ramp.height_at(real!(0), real!(1)).unwrap().dist(real!(1)) < real!(0.0001));
/// assert_eq!(ramp.height_at(real!(6), real!(1)), None);
/// # Ok::<(), truestep::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct HeightField<'a> {
    pub(crate) grid: Grid,
    samples: &'a [[u8; 2]],
    /// A byte for each cell, then the materials. Empty for bare samples.
    cells: &'a [u8],
}

impl<'a> HeightField<'a> {
    /// Checks a definition against its samples.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] (see [`limits`]) or [`Error::GeometryTooShort`].
    pub fn new(def: HeightFieldDef, geometry: &'a [u8]) -> Result<Self, Error> {
        def.validate()?;
        let [low, high] = def.heights;
        let grid = Grid {
            count: [def.columns, def.rows],
            cell: def.cell.map(Length::from_real),
            low,
            quantum: div(high - low, u16::MAX.into()).unwrap_or_default(),
        };
        let field = Self::at(grid, def.offset, geometry).ok_or(Error::GeometryTooShort {
            needed: (2 * u64::from(def.columns) * u64::from(def.rows))
                .saturating_add(def.offset as u64),
            given: geometry.len(),
        })?;
        field.check_rise([0; 2], grid.count, &|column, row| field.sample(column, row))?;
        Ok(field)
    }

    pub(crate) fn at(grid: Grid, offset: usize, geometry: &'a [u8]) -> Option<Self> {
        let count = (grid.count[0] as usize).checked_mul(grid.count[1] as usize)?;
        let samples = geometry.get(offset..)?.as_chunks().0.get(..count)?;
        Some(Self {
            grid,
            samples,
            cells: &[],
        })
    }

    /// Checks the cells that touch the samples from `first` up to `end`.
    fn check_rise(
        &self,
        first: [u32; 2],
        end: [u32; 2],
        sample: &dyn Fn(u32, u32) -> i32,
    ) -> Result<(), Error> {
        let [low, high] = self.heights();
        if high - low <= *CELL_RISE.end() {
            return Ok(());
        }
        let mut steepest = 0;
        for row in first[1].max(1)..self.rows().min(end[1] + 1) {
            for column in first[0].max(1)..self.columns().min(end[0] + 1) {
                let corners =
                    [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(c, r)| sample(column - c, row - r));
                let (low, high) = corners
                    .iter()
                    .fold((i32::MAX, 0), |(low, high), &s| (low.min(s), high.max(s)));
                steepest = steepest.max(high - low);
            }
        }
        limits::check(
            "rise within a cell",
            self.grid.quantum * i64::from(steepest),
            CELL_RISE,
        )
    }

    /// Samples along x.
    #[must_use]
    pub fn columns(&self) -> u32 {
        self.grid.count[0]
    }

    /// Samples along z.
    #[must_use]
    pub fn rows(&self) -> u32 {
        self.grid.count[1]
    }

    /// Metres between samples along x and along z.
    #[must_use]
    pub fn cell(&self) -> [Real; 2] {
        self.grid.cell.map(Length::to_real)
    }

    /// The lowest and highest that a sample can be.
    #[must_use]
    pub fn heights(&self) -> [Real; 2] {
        self.grid.heights()
    }

    /// A box around it.
    #[must_use]
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.box_corners())
    }

    pub(crate) fn box_corners(&self) -> [Vec3; 2] {
        let ([x, z], [low, high]) = ([0, 1].map(|axis| self.grid.half_size(axis)), self.heights());
        [Vec3::new(-x, low, -z), Vec3::new(x, high, z)]
    }

    /// The number of a triangle, as hits and contacts give it: `2 × (row × (columns − 1) + column)`, plus 1
    /// for the far half of the cell, toward +x and +z.
    #[must_use]
    #[inline]
    pub fn part(&self, column: u32, row: u32, is_far_half: bool) -> u32 {
        let cell = row.wrapping_mul(self.columns() - 1).wrapping_add(column);
        cell << 1 | u32::from(is_far_half)
    }

    /// A point of the grid. A column or row past the last means the last.
    #[must_use]
    #[inline]
    pub fn vertex(&self, column: u32, row: u32) -> Vec3 {
        let (column, row) = (column.min(self.columns() - 1), row.min(self.rows() - 1));
        let height = self.grid.height(self.sample(column, row));
        Vec3::new(
            self.grid.coordinate(0, column),
            height,
            self.grid.coordinate(1, row),
        )
    }

    /// The height of the surface that bodies touch, or `None` in a hole or beyond the field's edge.
    #[must_use]
    pub fn height_at(&self, x: Real, z: Real) -> Option<Real> {
        let (column, u) = self.grid.locate(0, x)?;
        let (row, v) = self.grid.locate(1, z)?;
        if self.is_hole(column, row) {
            return None;
        }
        let height = |c, r| self.grid.height(self.sample(column + c, row + r));
        let (east, south) = (height(1, 0), height(0, 1));
        Some(if u + v <= 1 {
            let corner = height(0, 0);
            corner + mul(east - corner, u) + mul(south - corner, v)
        } else {
            let corner = height(1, 1);
            corner + mul(south - corner, Real::ONE - u) + mul(east - corner, Real::ONE - v)
        })
    }

    /// So many samples of one row.
    #[inline]
    pub(crate) fn run(&self, column: u32, row: u32, count: usize) -> &[[u8; 2]] {
        &self.samples[row as usize * self.columns() as usize + column as usize..][..count]
    }

    #[inline]
    pub(crate) fn sample(&self, column: u32, row: u32) -> i32 {
        let index = row as usize * self.columns() as usize + column as usize;
        u16::from_le_bytes(self.samples[index]).into()
    }
}

fn check_spacing(counts: [u32; 2], cell: [Real; 2]) -> Result<(), Error> {
    for (name, count, cell) in [
        ("columns", counts[0], cell[0]),
        ("rows", counts[1], cell[1]),
    ] {
        limits::check("cell", cell, CELL)?;
        let cells = div(*HEIGHT_FIELD_SIZE.end(), cell)
            .unwrap_or_default()
            .round();
        limits::check_count(name, count as usize, 2..=cells.to_num::<u32>() + 1)?;
    }
    Ok(())
}

impl core::fmt::Debug for HeightField<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_tuple("HeightField").field(&self.grid).finish()
    }
}

/// `axis` is 0 for x and 1 for z.
impl Grid {
    #[inline]
    pub fn half_size(&self, axis: usize) -> Real {
        Real::from_bits(
            long_product(self.cell[axis].0 as u32, self.count[axis] - 1) as i64 * (1 << 11),
        )
    }

    #[inline]
    pub fn coordinate(&self, axis: usize, index: u32) -> Real {
        Real::from_bits(long_product(self.cell[axis].0 as u32, index) as i64 * (1 << 12))
            - self.half_size(axis)
    }

    #[inline]
    pub fn height(&self, sample: i32) -> Real {
        self.low + self.rise(sample)
    }

    /// The height of a sample over that of 0. A quantum is under a metre.
    #[inline]
    pub fn rise(&self, sample: i32) -> Real {
        Real::from_bits(long_product(self.quantum.to_bits() as u32, sample as u32) as i64)
    }

    pub fn heights(&self) -> [Real; 2] {
        [self.low, self.height(u16::MAX.into())]
    }

    /// The cell that holds a coordinate, or the nearest one.
    pub fn cell_at(&self, axis: usize, coordinate: Real) -> u32 {
        let from_edge = coordinate
            .saturating_add(self.half_size(axis))
            .to_bits()
            .max(0) as u64;
        // A chip divides 32 bits itself, which is enough for 4 km.
        let (from_edge, width) = (from_edge >> 12, self.cell[axis].0 as u32);
        let cell = u32::try_from(from_edge).map_or_else(
            |_| from_edge / u64::from(width),
            |near| (near / width).into(),
        );
        cell.min((self.count[axis] - 2).into()) as u32
    }

    /// The cell that holds a coordinate, and how far across that cell it is.
    fn locate(&self, axis: usize, coordinate: Real) -> Option<(u32, Real)> {
        if coordinate.saturating_abs() > self.half_size(axis) {
            return None;
        }
        let cell = self.cell_at(axis, coordinate);
        Some((
            cell,
            div(
                coordinate - self.coordinate(axis, cell),
                self.cell[axis].to_real(),
            )?,
        ))
    }
}
