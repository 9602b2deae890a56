//! `truestep import`.

use std::error::Error;
use std::path::PathBuf;

use truestep_assets::import::{self, Imported, LegendEntry, Place, Settings, UpAxis};
use truestep_host::OutputFolder;

use crate::reading::{self, number};
use crate::{Result, console, progress};

#[derive(clap::Args)]
#[command(
    after_help = "A PLACE is ROW,COL from the file's north-west corner, or the file's own coordinates with compass \
                        letters: 57.7N,11.9E or 429400E,5150600N. On a mesh it is its own X,Z, or X,Y with --up z."
)]
pub struct Arguments {
    /// A GeoTIFF, an Esri ASCII grid, an SRTM .hgt or .hgt.zip, a PNG, or an OBJ, glTF or GLB file
    file: PathBuf,
    /// The folder to write the level in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Replace the files of a level that is there already
    #[arg(long)]
    force: bool,
    /// The level's name [default: the file's]
    #[arg(long)]
    name: Option<String>,
    /// Where the jeep starts [default: on gentle ground near the middle]
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    start: Option<Place>,
    /// Where the flag stands [default: a good drive from the start]
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    goal: Option<Place>,
    /// Keep only the rectangle between two corners
    #[arg(long, value_name = "PLACE:PLACE", value_parser = corners)]
    crop: Option<[Place; 2]>,
    /// Resample to cells of this size [default: the file's, where that fits]
    #[arg(long, value_name = "METRES", value_parser = number, allow_negative_numbers = true)]
    resample: Option<f64>,
    /// Draw the ground at the file's own resolution, over the coarser cells of --resample
    #[arg(long, requires = "resample")]
    detail: bool,
    /// An aerial photo to lay over the ground: PNG, JPEG or GeoTIFF
    #[arg(long, value_name = "FILE")]
    photo: Option<PathBuf>,
    /// A land cover, which gives the ground its materials: a picture, or a grid of class numbers
    #[arg(long, value_name = "FILE")]
    cover: Option<PathBuf>,
    /// What its colours or classes are, such as '#0064c8=water,#ffff4c=sand' or 80=water,60=sand
    #[arg(
        long,
        value_name = "KEY=MATERIAL",
        value_delimiter = ',',
        requires = "cover"
    )]
    legend: Vec<LegendEntry>,
    /// Multiply all lengths
    #[arg(long, value_name = "FACTOR", value_parser = number, allow_negative_numbers = true)]
    scale: Option<f64>,
    /// Multiply heights alone
    #[arg(long, value_name = "FACTOR", value_parser = number, allow_negative_numbers = true)]
    exaggerate: Option<f64>,
    /// The axis of a mesh that points up: y or z [default: y]
    #[arg(long, value_name = "AXIS")]
    up: Option<UpAxis>,
    #[command(flatten)]
    reading: reading::Arguments,
}

fn corners(text: &str) -> std::result::Result<[Place; 2], Box<dyn Error + Send + Sync>> {
    let (one, other) = text
        .split_once(':')
        .ok_or("it is two places with a colon between, such as 0,0:200,300")?;
    Ok([one.parse()?, other.parse()?])
}

impl Arguments {
    fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        (settings.reading, settings.name) = (self.reading.reading(), self.name.clone());
        (settings.start, settings.goal, settings.crop) = (self.start, self.goal, self.crop);
        (settings.resample, settings.up) = (self.resample, self.up);
        (settings.scale, settings.exaggerate) = (self.scale, self.exaggerate);
        (settings.photo, settings.detail) = (self.photo.clone(), self.detail);
        (settings.cover, settings.legend) = (self.cover.clone(), self.legend.clone());
        settings
    }
}

pub fn run(arguments: &Arguments) -> Result {
    let Arguments {
        file, out, force, ..
    } = arguments;
    let folder = OutputFolder::claim(out, import::FILE_NAMES, *force)?;
    let imported =
        progress::showing(|progress| import::import(file, &arguments.settings(), progress))?;
    folder.write(&imported.files, &imported.sources)?;
    for note in &imported.notes {
        console::tell("note", note);
    }
    let files = [("map", "map.png"), ("level", "level.toml")];
    let files = files.map(|(kind, name)| (kind, out.join(name).display().to_string()));
    console::print(console::table(summary(&imported).into_iter().chain(files)))
}

fn summary(imported: &Imported) -> [(&'static str, String); 6] {
    let ([columns, rows], [east, south], [low, high]) =
        (imported.samples, imported.cell, imported.heights);
    let (wide, deep) = (east * (columns - 1) as f64, south * (rows - 1) as f64);
    let place = |[x, z]: [f64; 2]| format!("x {x:.1}, z {z:.1}");
    let limit = match imported.has_cover {
        true => "what the jeep can climb on its material".into(),
        false => format!("{:.0} degrees", import::steepest_climb_degrees()),
    };
    let route = imported.route.map(|route| {
        format!(
            "{:.0} m, at up to {:.0} degrees",
            route.length, route.steepest_degrees
        )
    });
    [
        (
            "ground",
            format!(
                "{wide:.0} x {deep:.0} m, in {columns} x {rows} samples {east:.2} x {south:.2} m apart"
            ),
        ),
        ("heights", format!("{low:.2} to {high:.2} m")),
        (
            "too steep",
            format!("{:.1}% of it is over {limit}", 100.0 * imported.too_steep),
        ),
        ("start", place(imported.start)),
        ("flag", imported.goal.map_or("none".into(), place)),
        ("route", route.unwrap_or("none".into())),
    ]
}
