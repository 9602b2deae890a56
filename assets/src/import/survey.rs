//! An elevation file, with its units settled.

use std::path::Path;

use super::ValueError;
use super::formats::{Format, Heights, Raster};
use super::geography::{Placing, Projection};
use super::grid::Grid;
use super::{Outcome, Place, Progress, Reading};
use crate::BakeError;

/// The heights of an elevation file or a height map. Row 0 is the north or the top.
#[derive(Clone, Debug)]
pub struct Survey {
    format: Format,
    pub(super) grid: Grid,
    pub(super) placing: Option<Placing>,
    given_cell: Option<[f64; 2]>,
    /// Whether its values are metres, and not shades of a picture.
    pub(super) is_in_metres: bool,
    /// Whether they are the brightness of colours that may mean something else.
    pub(super) is_doubtful_colour: bool,
    pub(super) notes: Vec<String>,
}

impl Survey {
    /// Reads a GeoTIFF, Esri ASCII grid, SRTM or PNG file.
    ///
    /// # Errors
    ///
    /// If it is damaged or too large, or leaves a unit open that cannot be assumed and that `reading` does not give.
    pub fn read(path: &Path, reading: &Reading, progress: Progress<'_>) -> Result<Self, BakeError> {
        let mut read = || {
            reading.validate()?;
            let format = Format::of(path)?;
            Self::settle(format, format.read(path, reading, progress)?, reading)
        };
        read().map_err(|cause| BakeError::in_file(path, cause))
    }

    fn settle(format: Format, raster: Raster, reading: &Reading) -> Outcome<Self> {
        let Raster {
            mut grid,
            placing,
            heights,
            mut notes,
        } = raster;
        if let Some(placing) = placing.filter(|_| reading.cell.is_none()) {
            placing.validate(grid.size[1])?;
        }
        let metres = match (
            reading.height_unit,
            heights,
            placing.map(|placing| placing.projection),
        ) {
            (_, Heights::Shades { .. }, _) => 1.0,
            (Some(unit), ..) => unit.metres(),
            (None, Heights::Of(metres), _) => metres,
            (None, Heights::Unstated, Some(Projection::Level(metres))) if metres != 1.0 => {
                let unit = if (0.3..0.31).contains(&metres) {
                    "feet"
                } else {
                    "another unit than metres"
                };
                return Err(format!(
                    "its cells are in {unit} and it gives no unit for its heights, which may be feet or metres: \
                     say which with --height-unit us-feet, feet or metres"
                ));
            }
            (None, Heights::Unstated, _) => {
                notes.push("it gives no unit for its heights, so they are taken as metres; --height-unit says otherwise".into());
                1.0
            }
        };
        if metres != 1.0 {
            grid.map(|value| value * metres);
        }
        if let Some([black, white]) = reading.heights {
            grid.map(|shade| black + shade * (white - black));
        }
        Ok(Self {
            format,
            grid,
            placing,
            given_cell: reading.cell,
            is_in_metres: reading.heights.is_some() || !matches!(heights, Heights::Shades { .. }),
            is_doubtful_colour: heights == Heights::Shades { is_coloured: true }
                && reading.encoding.is_none(),
            notes,
        })
    }

    pub(super) fn is_picture(&self) -> bool {
        self.format == Format::Png
    }

    /// The name of its format.
    pub fn format(&self) -> &'static str {
        self.format.name()
    }

    /// Its columns and rows.
    pub fn size(&self) -> [usize; 2] {
        self.grid.size
    }

    /// The metres between samples toward the east and the south, at its middle, if that is known.
    pub fn cell(&self) -> Option<[f64; 2]> {
        self.given_cell
            .or(self.placing.map(|placing| placing.cell(self.grid.size[1])))
    }

    /// Whether its values are metres. Otherwise they run from 0 for black to 1 for white.
    pub fn is_in_metres(&self) -> bool {
        self.is_in_metres
    }

    /// Its least and its greatest value. `None` if it has no data at all.
    pub fn range(&self) -> Option<[f64; 2]> {
        self.grid.range()
    }

    /// How many samples have no data.
    pub fn holes(&self) -> usize {
        self.grid.holes()
    }

    /// Its north-west and its south-east sample, if it says where it lies.
    pub fn corners(&self) -> Option<[Place; 2]> {
        let last = self.grid.size.map(|count| (count - 1) as f64);
        let placing = self.placing?;
        Some([[0.0; 2], last].map(|sample| {
            let [east, north] = placing.coordinates(sample);
            Place::Map { east, north }
        }))
    }

    /// What was assumed in reading it.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The value of the sample that is nearest to a place, or `None` if that has no data.
    ///
    /// # Errors
    ///
    /// With the cause, if the place is outside the grid.
    pub fn value(&self, place: Place) -> Result<Option<f64>, ValueError> {
        let [column, row] = self
            .locate(place)
            .map_err(ValueError::new)?
            .map(|part| part.round() as usize);
        Ok(Some(f64::from(self.grid.at(column, row))).filter(|value| !value.is_nan()))
    }

    /// The column and the row of a place.
    pub(super) fn locate(&self, place: Place) -> Outcome<[f64; 2]> {
        let last = self.grid.size.map(|count| (count - 1) as f64);
        let (at, corners) = match (place, self.placing.zip(self.corners())) {
            (Place::Numbers([row, column]), _) => (
                [column, row],
                [Place::Numbers([0.0; 2]), Place::Numbers([last[1], last[0]])],
            ),
            (Place::Map { east, north }, Some((placing, corners))) => {
                (placing.locate([east, north]), corners)
            }
            (_, None) => {
                return Err(format!(
                    "it does not say where it lies, so give ROW,COL in place of {place}"
                ));
            }
        };
        if !(0..2).all(|axis| (-0.5..=last[axis] + 0.5).contains(&at[axis])) {
            return Err(format!(
                "{place} is outside it: it spans {} to {}",
                corners[0], corners[1]
            ));
        }
        Ok([0, 1].map(|axis| at[axis].clamp(0.0, last[axis])))
    }

    /// Keeps the rectangle between two places, and returns its first column and row.
    pub(super) fn crop(&mut self, [one, other]: [Place; 2]) -> Outcome<[usize; 2]> {
        let (one, other) = (self.locate(one)?, self.locate(other)?);
        let first = [0, 1].map(|axis| one[axis].min(other[axis]).round() as usize);
        let last = [0, 1].map(|axis| one[axis].max(other[axis]).round() as usize);
        if first[0] == last[0] || first[1] == last[1] {
            return Err("it must keep at least 2 x 2 samples".into());
        }
        self.grid.crop(first, last);
        if let Some(placing) = &mut self.placing {
            placing.first = placing.coordinates(first.map(|index| index as f64));
        }
        Ok(first)
    }
}
