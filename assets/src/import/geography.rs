//! Where a grid lies on its map, and how many metres its cells span there.

use std::f64::consts::PI;

use super::settings::{FOOT, US_SURVEY_FOOT};
use super::{GroundUnit, Outcome, Tile};

/// The WGS 84 ellipsoid: its equatorial radius in metres, and the square of its eccentricity.
const RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;

/// What a map's coordinates are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Projection {
    /// Lengths, each of so many metres.
    Level(f64),
    Degrees,
    /// That of web maps, whose metres are true only at the equator.
    WebMercator,
}

impl Projection {
    pub const METRES: Self = Self::Level(1.0);

    /// A unit that gives coordinates of its kind, if one does.
    pub fn unit(self) -> Option<GroundUnit> {
        match self {
            Self::Level(_) => Some(GroundUnit::Metres),
            Self::Degrees => Some(GroundUnit::Degrees),
            Self::WebMercator => None,
        }
    }
}

impl From<GroundUnit> for Projection {
    fn from(unit: GroundUnit) -> Self {
        match unit {
            GroundUnit::Metres => Self::METRES,
            GroundUnit::Feet => Self::Level(FOOT),
            GroundUnit::UsSurveyFeet => Self::Level(US_SURVEY_FOOT),
            GroundUnit::Degrees => Self::Degrees,
        }
    }
}

/// A grid on a map whose north is up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Placing {
    /// The east and the north of the middle of its first sample.
    pub first: [f64; 2],
    /// To the next sample toward the east, and toward the south.
    pub step: [f64; 2],
    pub projection: Projection,
    /// The EPSG code of its projected map, if the file gives one.
    pub system: Option<u16>,
}

impl Placing {
    /// From the north-west corner of the first sample's cell.
    pub fn from_corner([west, north]: [f64; 2], step: [f64; 2], projection: Projection) -> Self {
        Self {
            first: [west + step[0] / 2.0, north - step[1] / 2.0],
            step,
            projection,
            system: None,
        }
    }

    pub fn of_tile(tile: Tile, size: [usize; 2]) -> Self {
        let (half, side) = (PI * RADIUS, 2.0 * PI * RADIUS / f64::from(1 << tile.zoom));
        let corner = [
            f64::from(tile.column) * side - half,
            half - f64::from(tile.row) * side,
        ];
        Self::from_corner(
            corner,
            size.map(|count| side / count as f64),
            Projection::WebMercator,
        )
    }

    /// The east and the north of a column and a row.
    pub fn coordinates(&self, [column, row]: [f64; 2]) -> [f64; 2] {
        [
            self.first[0] + column * self.step[0],
            self.first[1] - row * self.step[1],
        ]
    }

    /// The column and the row of a place. On a web map that may be given in degrees.
    pub fn locate(&self, [mut east, mut north]: [f64; 2]) -> [f64; 2] {
        if self.projection == Projection::WebMercator && east.abs() <= 180.0 && north.abs() < 90.0 {
            (east, north) = (
                RADIUS * east.to_radians(),
                RADIUS * libm::asinh(libm::tan(north.to_radians())),
            );
        }
        // Some grids count longitude from 0 to 360.
        if self.projection == Projection::Degrees && east < self.first[0] - 180.0 {
            east += 360.0;
        }
        [
            (east - self.first[0]) / self.step[0],
            (self.first[1] - north) / self.step[1],
        ]
    }

    /// The size of a cell in metres, at the middle of so many rows.
    pub fn cell(&self, rows: usize) -> [f64; 2] {
        self.cell_in_row((rows - 1) as f64 / 2.0)
    }

    pub fn cell_in_row(&self, row: f64) -> [f64; 2] {
        let north = self.coordinates([0.0, row])[1];
        let [east, south] = match self.projection {
            Projection::Level(metres) => [metres; 2],
            Projection::Degrees => metres_per_radian(north.to_radians()).map(f64::to_radians),
            Projection::WebMercator => {
                let latitude = libm::atan(libm::sinh(north / RADIUS));
                let [east, south] = metres_per_radian(latitude);
                [east / RADIUS, south * libm::cos(latitude) / RADIUS]
            }
        };
        [self.step[0] * east, self.step[1] * south]
    }

    pub fn validate(&self, rows: usize) -> Outcome<()> {
        let [east, south] = self.step;
        if !self.step.iter().all(|step| step.is_finite() && *step > 0.0) {
            return Err(format!(
                "its cells measure {east} by {south}, and must be larger than 0"
            ));
        }
        let norths = [0, rows - 1].map(|row| self.coordinates([0.0, row as f64])[1]);
        if !self.first.iter().all(|part| part.is_finite()) {
            return Err("its corner is not a number".into());
        }
        if self.projection == Projection::Degrees && norths.iter().any(|north| north.abs() > 90.01)
        {
            return Err(format!(
                "in degrees it would span the latitudes {} to {}: give its true unit with --ground-unit",
                norths[1], norths[0]
            ));
        }
        Ok(())
    }
}

/// Along a parallel, and along a meridian.
fn metres_per_radian(latitude: f64) -> [f64; 2] {
    let (sin, cos) = libm::sincos(latitude);
    let squeeze = 1.0 - ECCENTRICITY_SQUARED * sin * sin;
    let across = RADIUS / squeeze.sqrt();
    [
        across * cos,
        across * (1.0 - ECCENTRICITY_SQUARED) / squeeze,
    ]
}
