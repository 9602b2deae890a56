//! A height field in bytes of its own, with holes and materials.
//!
//! The bytes are a header, the samples, a byte for each cell, and the materials.

use bytemuck::{Pod, Zeroable};

use super::{Grid, HeightField, check_spacing};
use crate::geometry::bytes::{self, read, require, write};
use crate::geometry::palette::Palette;
use crate::limits::{self, CELL, HEIGHT, MATERIALS};
use crate::material::Finish;
use crate::math::Length;
use crate::{Error, Material, Real, real};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    tag: [u8; 4],
    materials: u32,
    grid: Grid,
}

const HEADER: usize = size_of::<Header>();

impl<'a> HeightField<'a> {
    pub(in crate::geometry) const TAG: [u8; 4] = *b"HGHT";

    /// The byte of a cell that has no ground. Any other is 0 for the body's material, or `k` for the
    /// field's `k`th, from 1.
    pub const HOLE: u8 = u8::MAX;

    /// The bytes that [`build_with`](Self::build_with) takes.
    #[must_use]
    pub const fn bytes_for(columns: u32, rows: u32, materials: usize) -> usize {
        let samples = (columns as usize).saturating_mul(rows as usize);
        let cells =
            (columns.saturating_sub(1) as usize).saturating_mul(rows.saturating_sub(1) as usize);
        HEADER
            .saturating_add(samples.saturating_mul(size_of::<u16>()))
            .saturating_add(cells)
            .saturating_add(Palette::bytes_for(materials))
    }

    /// Writes this field's heights to the start of `out`, with a byte for each cell, row by row (see
    /// [`HOLE`](Self::HOLE)). Empty `cells` are all 0.
    ///
    /// ```
    /// use truestep::{HeightField, HeightFieldDef, Material, real};
    ///
    /// let bare = HeightField::new(HeightFieldDef::new(0, 4, 2), &[0; 16])?;
    /// let ice = Material::new().friction(real!(0.0625));
    /// let mut bytes = [0; HeightField::bytes_for(4, 2, 1)];
    /// let field = bare.build_with(&[0, HeightField::HOLE, 1], &[ice], &mut bytes)?;
    /// assert_eq!(field.height_at(real!(0), real!(0)), None);
    /// assert_eq!(field.material(2, 0), Some(ice));
    /// # Ok::<(), truestep::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfRange`], [`Error::Geometry`] or [`Error::BufferTooSmall`].
    pub fn build_with<'b>(
        &self,
        cells: &[u8],
        materials: &[Material],
        out: &'b mut [u8],
    ) -> Result<HeightField<'b>, Error> {
        Palette::validate(materials)?;
        if !cells.is_empty() {
            bytes::check_count("cells", cells.len(), self.cell_count())?;
        }
        cells
            .iter()
            .try_for_each(|&cell| check_cell(cell, materials.len()))?;
        let out = bytes::room(
            out,
            Self::bytes_for(self.columns(), self.rows(), materials.len()),
        )?;
        Palette::write(materials, self.write_with(cells, materials.len(), out));
        Ok(HeightField::trusted(out))
    }

    /// Writes all but the materials, and returns the room for those.
    fn write_with<'b>(&self, cells: &[u8], materials: usize, out: &'b mut [u8]) -> &'b mut [u8] {
        write(
            out,
            0,
            &Header {
                tag: Self::TAG,
                materials: materials as u32,
                grid: self.grid,
            },
        );
        let (samples, rest) = out[HEADER..].split_at_mut(self.sample_bytes().len());
        samples.copy_from_slice(self.sample_bytes());
        let (own_cells, palette) = rest.split_at_mut(self.cell_count());
        own_cells.fill(0);
        own_cells[..cells.len()].copy_from_slice(cells);
        palette
    }

    pub(in crate::geometry) fn stored_size(&self) -> usize {
        Self::bytes_for(self.columns(), self.rows(), self.palette().len())
    }

    /// `out` has [`stored_size`](Self::stored_size).
    pub(in crate::geometry) fn store(&self, out: &mut [u8]) {
        let (cells, palette) = (self.cell_bytes(), self.palette());
        self.write_with(cells, palette.len(), out)
            .copy_from_slice(palette.0);
    }

    /// Checks bytes that start with what [`build_with`](Self::build_with) wrote.
    pub(in crate::geometry) fn checked(bytes: &'a [u8]) -> Result<Self, Error> {
        let Header {
            materials, grid, ..
        } = bytes::header(bytes, Self::TAG)?;
        // A cell was rounded when it was stored, perhaps up.
        let unrounded = |cell: Length| {
            cell.saturating_sub(Length::DELTA)
                .to_real()
                .max(*CELL.start())
        };
        check_spacing(grid.count, grid.cell.map(unrounded))?;
        require(
            MATERIALS.contains(&materials)
                && grid.cell.iter().all(|cell| CELL.contains(&cell.to_real()))
                && HEIGHT.contains(&grid.low)
                && (Real::ZERO..Real::ONE).contains(&grid.quantum)
                && grid.heights()[1] <= *HEIGHT.end() + real!(0.0001),
            "header",
        )?;
        let size = Self::bytes_for(grid.count[0], grid.count[1], materials as usize);
        let field = Self::trusted(bytes::prefix(bytes, size as u64)?);
        field.palette().check()?;
        field
            .cell_bytes()
            .iter()
            .try_for_each(|&cell| check_cell(cell, materials as usize))?;
        field.check_rise([0; 2], grid.count, &|column, row| field.sample(column, row))?;
        Ok(field)
    }

    /// A view of exactly the bytes of a field that was built or checked.
    #[inline]
    pub(crate) fn trusted(bytes: &'a [u8]) -> Self {
        let Header { grid, .. } = read(bytes, 0);
        let count = grid.count[0] as usize * grid.count[1] as usize;
        let (samples, cells) = bytes[HEADER..].split_at(count * size_of::<u16>());
        Self {
            grid,
            samples: samples.as_chunks().0,
            cells,
        }
    }

    /// Whether a cell has no ground. Nor has one past the last.
    #[must_use]
    #[inline]
    pub fn is_hole(&self, column: u32, row: u32) -> bool {
        self.material_number(column, row) == Self::HOLE
    }

    /// A cell's material, if it has one of its own.
    #[must_use]
    pub fn material(&self, column: u32, row: u32) -> Option<Material> {
        self.palette()
            .get(self.material_number(column, row))
            .map(Finish::material)
    }

    /// The byte that a cell was given: see [`HOLE`](Self::HOLE). It tells apart materials that act alike.
    #[must_use]
    #[inline]
    pub fn material_number(&self, column: u32, row: u32) -> u8 {
        if column >= self.columns() - 1 || row >= self.rows() - 1 {
            return Self::HOLE;
        }
        let index = row as usize * (self.columns() - 1) as usize + column as usize;
        self.cells.get(index).copied().unwrap_or(0)
    }

    #[inline]
    pub(crate) fn finish(&self, part: u32) -> Option<Finish> {
        let number = *self.cells.get(part as usize / 2)?;
        self.palette().get(number)
    }

    /// Whether it may have holes or materials.
    #[inline]
    pub(crate) fn has_cells(&self) -> bool {
        !self.cells.is_empty()
    }

    pub(crate) fn sample_bytes(&self) -> &'a [u8] {
        self.samples.as_flattened()
    }

    fn cell_count(&self) -> usize {
        (self.columns() - 1) as usize * (self.rows() - 1) as usize
    }

    fn cell_bytes(&self) -> &'a [u8] {
        self.cells.get(..self.cell_count()).unwrap_or_default()
    }

    fn palette(&self) -> Palette<'a> {
        Palette(self.cells.get(self.cell_count()..).unwrap_or_default())
    }

    /// Writes rows of `width` samples into the field in `bytes`, from the column and row `first`.
    pub(crate) fn set_samples(
        bytes: &mut [u8],
        first: [u32; 2],
        width: u32,
        samples: &[u16],
    ) -> Result<(), Error> {
        let field = HeightField::trusted(bytes);
        let (columns, rows) = (field.columns(), field.rows());
        limits::check_count("column", first[0] as usize, 0..=columns - 1)?;
        limits::check_count("row", first[1] as usize, 0..=rows - 1)?;
        limits::check_count("width", width as usize, 1..=columns - first[0])?;
        let depth = samples.len().div_ceil(width as usize);
        limits::check_count("rows of samples", depth, 0..=rows - first[1])?;
        bytes::check_count("samples", samples.len(), depth * width as usize)?;
        let end = [first[0] + width, first[1] + depth as u32];
        field.check_rise(first, end, &|column, row| {
            if (first[0]..end[0]).contains(&column) && (first[1]..end[1]).contains(&row) {
                samples[((row - first[1]) * width + column - first[0]) as usize].into()
            } else {
                field.sample(column, row)
            }
        })?;
        for (row, samples) in (first[1]..).zip(samples.chunks(width as usize)) {
            for (column, sample) in (first[0]..).zip(samples) {
                write(&mut bytes[HEADER..], row * columns + column, sample);
            }
        }
        Ok(())
    }

    /// Writes the byte of a cell into the field in `bytes`.
    pub(crate) fn set_cell(
        bytes: &mut [u8],
        [column, row]: [u32; 2],
        cell: u8,
    ) -> Result<(), Error> {
        let field = HeightField::trusted(bytes);
        limits::check_count("column", column as usize, 0..=field.columns() - 2)?;
        limits::check_count("row", row as usize, 0..=field.rows() - 2)?;
        check_cell(cell, field.palette().len())?;
        bytes
            [HEADER + field.sample_bytes().len() + (field.part(column, row, false) / 2) as usize] =
            cell;
        Ok(())
    }
}

fn check_cell(cell: u8, materials: usize) -> Result<(), Error> {
    if cell == HeightField::HOLE {
        Ok(())
    } else {
        Palette::check_number(cell, materials)
    }
}
