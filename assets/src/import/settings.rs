//! What a user says about a file, and about the level to be made of it.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use super::{LegendEntry, Outcome, Place, ValueError};
use crate::source::MAX_NAME_LENGTH;

pub(super) const FOOT: f64 = 0.3048;
pub(super) const US_SURVEY_FOOT: f64 = 1200.0 / 3937.0;

/// Declares the values of an option, with the words for them.
macro_rules! choices {
    ($(#[$doc:meta])* $name:ident { $($(#[$own_doc:meta])* $value:ident = $word:literal $(| $other:literal)*,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$own_doc])* $value,)+
        }

        impl FromStr for $name {
            type Err = ValueError;

            fn from_str(text: &str) -> Result<Self, ValueError> {
                match text.to_lowercase().as_str() {
                    $($word $(| $other)* => Ok(Self::$value),)+
                    _ => Err(ValueError::new(format!("it may be {}", [$($word),+].join(", ")))),
                }
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self {
                    $(Self::$value => $word,)+
                })
            }
        }
    };
}

choices! {
    /// What a file's heights are in.
    HeightUnit {
        /// Metres.
        Metres = "metres" | "meters" | "metre" | "meter" | "m",
        /// International feet.
        Feet = "feet" | "foot" | "ft",
        /// US survey feet, which are 2 parts in a million longer.
        UsSurveyFeet = "us-feet" | "us-ft" | "us survey foot" | "ftus",
        /// Tenths of a metre.
        Decimetres = "decimetres" | "decimeters" | "dm",
        /// Hundredths of a metre.
        Centimetres = "centimetres" | "centimeters" | "cm",
        /// Thousandths of a metre.
        Millimetres = "millimetres" | "millimeters" | "mm",
        /// Thousands of metres.
        Kilometres = "kilometres" | "kilometers" | "km",
    }
}

impl HeightUnit {
    pub(super) fn metres(self) -> f64 {
        match self {
            Self::Metres => 1.0,
            Self::Feet => FOOT,
            Self::UsSurveyFeet => US_SURVEY_FOOT,
            Self::Decimetres => 0.1,
            Self::Centimetres => 0.01,
            Self::Millimetres => 0.001,
            Self::Kilometres => 1000.0,
        }
    }
}

choices! {
    /// What a file's corner and cell size are in.
    GroundUnit {
        /// Metres.
        Metres = "metres" | "meters" | "m",
        /// International feet.
        Feet = "feet" | "ft",
        /// US survey feet.
        UsSurveyFeet = "us-feet" | "us-ft",
        /// Longitude and latitude.
        Degrees = "degrees",
    }
}

choices! {
    /// How the colours of a PNG file hold heights.
    Encoding {
        /// 256 R + G + B / 256 − 32,768 metres.
        Terrarium = "terrarium",
        /// (65,536 R + 256 G + B) / 10 − 10,000 metres.
        TerrainRgb = "terrain-rgb",
        /// From black to white.
        Brightness = "brightness",
    }
}

choices! {
    /// The axis of a mesh that points up.
    UpAxis {
        /// As in a level, and as Blender exports by default.
        Y = "y",
        /// As in CAD and survey programs.
        Z = "z",
    }
}

/// A tile of a web map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tile {
    pub(super) zoom: u32,
    pub(super) column: u32,
    pub(super) row: u32,
}

impl Tile {
    const FORM: &str =
        "a tile is Z/X/Y, such as 11/385/803: Z is up to 24, and X and Y are under 2^Z";

    /// The tile that a web map calls `Z/X/Y`.
    ///
    /// # Errors
    ///
    /// If `zoom` is over 24, or the map has no such column or row at that zoom.
    pub fn new(zoom: u32, column: u32, row: u32) -> Result<Self, ValueError> {
        match zoom <= 24 && column.max(row) < 1 << zoom {
            true => Ok(Self { zoom, column, row }),
            false => Err(ValueError::new(Self::FORM)),
        }
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.zoom, self.column, self.row)
    }
}

impl FromStr for Tile {
    type Err = ValueError;

    /// From `Z/X/Y`.
    fn from_str(text: &str) -> Result<Self, ValueError> {
        let numbers: Option<Vec<u32>> = text.split('/').map(|part| part.parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[zoom, column, row]) => Self::new(zoom, column, row),
            _ => Err(ValueError::new(Self::FORM)),
        }
    }
}

/// Facts that a file leaves open. Each overrides what the file says.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// The unit of its heights.
    pub height_unit: Option<HeightUnit>,
    /// The unit of its corner and cell size.
    pub ground_unit: Option<GroundUnit>,
    /// Metres between samples, toward the east and the south.
    pub cell: Option<[f64; 2]>,
    /// A value that marks a hole, besides the file's own.
    pub nodata: Option<f64>,
    /// Of a PNG file in colour.
    pub encoding: Option<Encoding>,
    /// Which tile a PNG file is. That gives its cell size.
    pub tile: Option<Tile>,
    /// The heights of black and of white in a plain PNG file, in metres.
    pub heights: Option<[f64; 2]>,
}

/// How a level is made of a file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// How to read an elevation file.
    pub reading: Reading,
    /// Two opposite corners of the part to keep.
    pub crop: Option<[Place; 2]>,
    /// The cell size to resample to, in metres of the level.
    pub resample: Option<f64>,
    /// Multiplies all lengths.
    pub scale: Option<f64>,
    /// Multiplies heights, on top of that.
    pub exaggerate: Option<f64>,
    /// Of a mesh. Default: y.
    pub up: Option<UpAxis>,
    /// Whether the ground is drawn at the file's own resolution, when `resample` makes it coarser.
    pub detail: bool,
    /// An aerial photo, as PNG, JPEG or TIFF.
    pub photo: Option<PathBuf>,
    /// A land cover: a picture, or a grid of class numbers.
    pub cover: Option<PathBuf>,
    /// What its colours or classes are.
    pub legend: Vec<LegendEntry>,
    /// Where the jeep starts.
    pub start: Option<Place>,
    /// Where the flag stands.
    pub goal: Option<Place>,
    /// The level's name. Default: the file's.
    pub name: Option<String>,
}

fn check(
    option: &str,
    values: impl IntoIterator<Item = f64>,
    range: RangeInclusive<f64>,
) -> Outcome<()> {
    match values.into_iter().find(|value| !range.contains(value)) {
        Some(value) => Err(format!(
            "{option} cannot be {value}: the allowed range is {} to {}",
            range.start(),
            range.end()
        )),
        None => Ok(()),
    }
}

/// Refuses the first option that is given.
pub(super) fn refuse_any(options: &[(&str, bool)], what: &str) -> Outcome<()> {
    match options.iter().find(|(_, is_given)| *is_given) {
        Some((option, _)) => Err(format!("{option} does not apply to {what}")),
        None => Ok(()),
    }
}

impl Reading {
    pub(super) fn validate(&self) -> Outcome<()> {
        check(
            "--cell",
            self.cell.into_iter().flatten(),
            0.0001..=100_000.0,
        )?;
        check(
            "--heights",
            self.heights.into_iter().flatten(),
            -100_000.0..=100_000.0,
        )
    }

    /// Each option that only a PNG file takes, and whether it is given.
    pub(super) fn of_pictures(&self) -> [(&'static str, bool); 3] {
        [
            ("--encoding", self.encoding.is_some()),
            ("--tile", self.tile.is_some()),
            ("--heights", self.heights.is_some()),
        ]
    }
}

impl Settings {
    pub(super) fn validate(&self) -> Outcome<()> {
        if self.cover.is_none() && !self.legend.is_empty() {
            return Err("--legend goes with --cover".into());
        }
        if (self.name.as_ref()).is_some_and(|name| name.chars().count() > MAX_NAME_LENGTH) {
            return Err(format!(
                "--name may have up to {MAX_NAME_LENGTH} characters"
            ));
        }
        check("--resample", self.resample, 0.01..=500.0)?;
        check("--scale", self.scale, 0.000_01..=10_000.0)?;
        check("--exaggerate", self.exaggerate, 0.001..=1000.0)
    }

    /// What lengths along the ground and heights are multiplied by.
    pub(super) fn factors(&self) -> [f64; 2] {
        let scale = self.scale.unwrap_or(1.0);
        [scale, scale * self.exaggerate.unwrap_or(1.0)]
    }
}
