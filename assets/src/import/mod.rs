//! Turns an elevation file or a terrain mesh into a level that is ready to drive.
//!
//! ```no_run
//! use truestep_assets::import::{Settings, import};
//!
//! let imported = import("N57E011.hgt.zip".as_ref(), &Settings::default(), &mut |_, _| {})?;
//! for (name, bytes) in &imported.files {
//!     std::fs::write(name, bytes)?;
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod formats;
mod geography;
mod grid;
mod holes;
mod level;
mod map;
mod mesh;
mod place;
mod plan;
mod search;
mod settings;
mod slopes;
mod survey;
mod terrain;

use std::path::Path;

pub use self::mesh::MeshMeasures;
pub use self::place::Place;
use self::plan::Plan;
pub use self::settings::{Encoding, GroundUnit, HeightUnit, Reading, Settings, Tile, UpAxis};
use self::slopes::Slopes;
pub use self::slopes::steepest_climb_degrees;
pub use self::survey::Survey;
use crate::BakeError;

/// Is told what is being done, and how much of that is done, from 0 to 1.
pub type Progress<'a> = &'a mut dyn FnMut(&'static str, f64);

/// The cause of a refusal, without the file's name.
type Outcome<T> = Result<T, String>;

/// Cells that are wider than this, in metres, hide banks and ditches that would stop a jeep.
const COARSE_CELL: f64 = 5.0;

/// The kinds of file that can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SourceKind {
    /// A grid of heights.
    Elevation,
    /// Triangles.
    Mesh,
}

impl SourceKind {
    /// Tells by the file's first bytes or, where its format has no mark, by its name.
    pub fn of(path: &Path) -> Option<Self> {
        let is_named = |names: &[&str]| names.iter().any(|name| formats::has_extension(path, name));
        if formats::Format::of(path).is_ok() || is_named(&formats::EXTENSIONS) {
            Some(Self::Elevation)
        } else {
            is_named(&["obj"]).then_some(Self::Mesh)
        }
    }
}

/// A level's files, and what its maker should know.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The name and the content of each. `level.toml` is last.
    pub files: Vec<(&'static str, Vec<u8>)>,
    /// What was assumed or changed, and which option says otherwise.
    pub notes: Vec<String>,
    /// Samples along x and z, and the metres between them. Of a mesh, those that the route was planned on.
    pub samples: [usize; 2],
    /// See `samples`.
    pub cell: [f64; 2],
    /// The lowest and the highest ground, in metres.
    pub heights: [f64; 2],
    /// The share of the ground that the jeep cannot climb.
    pub too_steep: f64,
    /// The x and z of the jeep.
    pub start: [f64; 2],
    /// The x and z of the flag.
    pub goal: Option<[f64; 2]>,
    /// The way there, if there is one.
    pub route: Option<RouteMeasures>,
}

/// The route from the start to the flag.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RouteMeasures {
    /// In metres, on the level.
    pub length: f64,
    /// The steepest ground under it.
    pub steepest_degrees: f64,
}

/// The names of the files that [`import`] makes of a source.
pub fn file_names(path: &Path) -> [&'static str; 3] {
    let is_mesh = SourceKind::of(path) == Some(SourceKind::Mesh);
    [
        if is_mesh {
            level::MESH
        } else {
            level::HEIGHT_MAP
        },
        level::MAP,
        level::SOURCE,
    ]
}

/// Reads a file, and makes a level of it in memory.
///
/// # Errors
///
/// If the file is damaged, leaves a unit open that cannot be assumed, or does not fit the engine's ranges. The error
/// names the option that helps, if one does.
pub fn import(
    path: &Path,
    settings: &Settings,
    progress: Progress<'_>,
) -> Result<Imported, BakeError> {
    let blame = |cause| BakeError::in_file(path, cause);
    settings.validate().map_err(blame)?;
    let mut notes = Vec::new();
    let (ground, mesh) = if SourceKind::of(path) == Some(SourceKind::Mesh) {
        let (ground, mesh) = mesh::read(path, settings, &mut notes, progress)?;
        (ground, Some(mesh))
    } else {
        let survey = Survey::read(path, &settings.reading, progress)?;
        let ground = terrain::from_survey(survey, settings, &mut notes, progress);
        (ground.map_err(blame)?, None)
    };
    let (terrain, wishes) = ground;
    let widest = terrain.cell[0]
        .max(terrain.cell[1])
        .max(terrain.source_cell);
    if widest > COARSE_CELL && mesh.is_none() {
        notes.push(format!(
            "cells of {widest:.0} m are too coarse to judge a slope: a bank or a ditch that is narrower does not show, \
             and the real ground is steeper than the map says"
        ));
    }

    let slopes = Slopes::of(&terrain, progress);
    progress("planning a route", 0.0);
    let plan = Plan::make(&terrain, &slopes, wishes, &mut notes);
    progress("drawing the map", 0.0);
    let map = map::draw(&terrain, &slopes, &plan).map_err(blame)?;
    let too_steep = slopes.share_too_steep(&terrain);
    drop(slopes);
    let source = level::source(path, settings, &terrain, mesh.as_ref(), &plan, &notes);
    let ground = match mesh {
        Some(mesh) => (level::MESH, mesh.bytes),
        None => (
            level::HEIGHT_MAP,
            level::height_map(&terrain, progress).map_err(blame)?,
        ),
    };
    Ok(Imported {
        files: vec![
            ground,
            (level::MAP, map),
            (level::SOURCE, source.into_bytes()),
        ],
        notes,
        samples: terrain.size,
        cell: terrain.cell,
        heights: terrain.heights,
        too_steep,
        start: plan.start,
        goal: plan.goal,
        route: plan.measures,
    })
}
