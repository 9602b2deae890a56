//! The options that say what an elevation file leaves open.

use truestep_assets::import::{Encoding, GroundUnit, HeightUnit, Reading, Tile};

#[derive(clap::Args)]
#[group(id = "reading")]
#[command(next_help_heading = "What the file leaves open")]
pub struct Arguments {
    /// The unit of its heights: metres, feet, us-feet, km, dm, cm or mm
    #[arg(long, value_name = "UNIT")]
    height_unit: Option<HeightUnit>,
    /// The unit of its corner and cell size: metres, feet, us-feet or degrees
    #[arg(long, value_name = "UNIT")]
    ground_unit: Option<GroundUnit>,
    /// Metres between its samples: one number, or east and south as 30x40
    #[arg(long, value_name = "METRES", value_parser = cell)]
    cell: Option<[f64; 2]>,
    /// A value that marks holes, besides the file's own
    #[arg(long, value_name = "VALUE", allow_hyphen_values = true, value_parser = number)]
    nodata: Option<f64>,
    /// How the colours of a PNG hold heights: terrarium, terrain-rgb or brightness
    #[arg(long)]
    encoding: Option<Encoding>,
    /// Which tile of a web map a PNG is, which gives its cell size
    #[arg(long, value_name = "Z/X/Y")]
    tile: Option<Tile>,
    /// The heights of black and of white in a plain PNG, in metres
    #[arg(long, value_name = "BLACK:WHITE", allow_hyphen_values = true, value_parser = heights)]
    heights: Option<[f64; 2]>,
}

impl Arguments {
    pub fn reading(&self) -> Reading {
        let mut reading = Reading::default();
        (reading.height_unit, reading.ground_unit) = (self.height_unit, self.ground_unit);
        (reading.cell, reading.nodata, reading.heights) = (self.cell, self.nodata, self.heights);
        (reading.encoding, reading.tile) = (self.encoding, self.tile);
        reading
    }

    /// Each option, and whether it is given.
    pub fn given(&self) -> [(&'static str, bool); 7] {
        [
            ("--height-unit", self.height_unit.is_some()),
            ("--ground-unit", self.ground_unit.is_some()),
            ("--cell", self.cell.is_some()),
            ("--nodata", self.nodata.is_some()),
            ("--encoding", self.encoding.is_some()),
            ("--tile", self.tile.is_some()),
            ("--heights", self.heights.is_some()),
        ]
    }
}

pub fn number(text: &str) -> Result<f64, String> {
    let advice = if text.contains(',') {
        "write it with a decimal point, not a comma"
    } else {
        "it is not a number"
    };
    text.trim().parse().map_err(|_| advice.into())
}

fn cell(text: &str) -> Result<[f64; 2], String> {
    let (east, south) = text.split_once(['x', 'X']).unwrap_or((text, text));
    Ok([number(east)?, number(south)?])
}

fn heights(text: &str) -> Result<[f64; 2], String> {
    let (black, white) = text
        .split_once(':')
        .ok_or("it is two heights with a colon between, such as 0:30")?;
    Ok([number(black)?, number(white)?])
}
