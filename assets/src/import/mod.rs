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

mod elevation;
mod encode;
mod formats;
mod geography;
mod grid;
mod holes;
mod land;
mod level;
mod map;
mod measures;
mod mesh;
mod overlay;
mod photo;
mod place;
mod plan;
mod search;
mod settings;
mod slopes;
mod survey;
mod terrain;
mod value_error;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use self::land::Land;
pub use self::land::LegendEntry;
use self::level::Ground;
pub use self::measures::MeshMeasures;
pub use self::place::Place;
use self::plan::{Plan, Wishes};
pub use self::settings::{Encoding, GroundUnit, HeightUnit, Reading, Settings, Tile, UpAxis};
use self::slopes::Slopes;
#[doc(hidden)]
pub use self::slopes::steepest_climb_degrees;
pub use self::survey::Survey;
pub use self::value_error::ValueError;
use crate::{BakeError, Outcome, Progress, files};

/// A path within the level's folder, and its content.
pub type File = (PathBuf, Vec<u8>);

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
        let is_named = |names: &[&str]| names.iter().any(|name| files::has_extension(path, name));
        if formats::Format::of(path).is_ok() || is_named(&formats::EXTENSIONS) {
            Some(Self::Elevation)
        } else {
            is_named(&["obj", "gltf", "glb", "blend"]).then_some(Self::Mesh)
        }
    }
}

/// A level's files, and what its maker should know.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// `level.toml` is last.
    pub files: Vec<File>,
    /// The files that were read.
    pub sources: Vec<PathBuf>,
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
    /// Whether a land cover sets how steep that is. Otherwise it is the same everywhere.
    pub has_cover: bool,
    /// The x and z of the jeep.
    pub start: [f64; 2],
    /// The x and z of the flag.
    pub goal: Option<[f64; 2]>,
    /// The way there, if there is one.
    pub route: Option<RouteMeasures>,
}

/// The route from the start to the flag.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RouteMeasures {
    /// In metres, on the level.
    pub length: f64,
    /// The steepest ground under it.
    pub steepest_degrees: f64,
}

/// The names of the files that [`import`] makes of any source.
#[doc(hidden)]
pub const FILE_NAMES: &[&str] = &[level::MAP, level::SOURCE];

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
    let (ground, wishes) = read_ground(path, settings, &mut notes, progress)?;
    let terrain = &ground.terrain;
    let widest = terrain.cell[0]
        .max(terrain.cell[1])
        .max(terrain.source_cell);
    if widest > COARSE_CELL && ground.mesh.is_none() {
        notes.push(format!(
            "cells of {widest:.0} m are too coarse to judge a slope: a bank or a ditch that is narrower does not show, \
             and the real ground is steeper than the map says"
        ));
    }

    let real = Slopes::of(terrain, progress);
    let felt = real.felt(terrain);
    let slopes = felt.as_ref().unwrap_or(&real);
    progress("planning a route", 0.0);
    let plan = Plan::make(terrain, [slopes, &real], wishes, &mut notes);
    progress("drawing the map", 0.0);
    let map = map::draw(terrain, slopes, &plan).map_err(blame)?;
    let too_steep = slopes.share_too_steep(terrain);
    drop((real, felt));
    let source = level::source(path, settings, &ground, &plan, &notes);
    let own = ground
        .mesh
        .iter()
        .flat_map(|mesh| mesh.sources.iter().cloned());
    let layers = settings.photo.iter().chain(&settings.cover).cloned();
    let mut imported = Imported {
        files: Vec::new(),
        sources: own.chain(layers).chain([path.to_owned()]).collect(),
        notes,
        samples: terrain.size,
        cell: terrain.cell,
        heights: terrain.heights,
        too_steep,
        has_cover: terrain.land.is_some(),
        start: plan.start,
        goal: plan.goal,
        route: plan.measures,
    };
    imported.files = files_of(ground, progress).map_err(blame)?;
    imported.files.extend([
        (level::MAP.into(), map),
        (level::SOURCE.into(), source.into_bytes()),
    ]);
    check_names(&imported).map_err(blame)?;
    Ok(imported)
}

/// Some disks take two names as one if only their letter case differs.
fn check_names(imported: &Imported) -> Outcome<()> {
    let lower = |path: &Path| path.to_string_lossy().to_lowercase();
    let mut names = BTreeSet::new();
    let Some((name, _)) = imported
        .files
        .iter()
        .find(|file| !names.insert(lower(&file.0)))
    else {
        return Ok(());
    };
    let sources = imported
        .sources
        .iter()
        .filter(|source| lower(source).ends_with(&lower(name)));
    let sources: Vec<_> = sources.map(|source| source.display().to_string()).collect();
    Err(format!(
        "the level would have two files called {}: rename {}",
        name.display(),
        sources.join(" or ")
    ))
}

fn read_ground(
    path: &Path,
    settings: &Settings,
    notes: &mut Vec<String>,
    progress: Progress<'_>,
) -> Result<(Ground, Wishes), BakeError> {
    let (mut terrain, wishes, mesh, detail, frame);
    if SourceKind::of(path) == Some(SourceKind::Mesh) {
        let (top, own) = mesh::read(path, settings, notes, progress)?;
        ((terrain, wishes), mesh, detail, frame) = (top, Some(own), None, None);
    } else {
        let survey = Survey::read(path, &settings.reading, progress)?;
        let made = elevation::from_survey(survey, settings, notes, progress);
        let made = made.map_err(|cause| BakeError::in_file(path, cause))?;
        (terrain, wishes, mesh, detail, frame) = (
            made.terrain,
            made.wishes,
            None,
            made.detail,
            Some(made.frame),
        );
    }
    if let Some((cover, frame)) = settings.cover.as_ref().zip(frame.as_ref()) {
        let cells = terrain.size.map(|count| count - 1);
        let land = Land::read(cover, &settings.legend, (frame, cells), notes, progress);
        terrain.land = Some(land.map_err(|cause| BakeError::in_file(cover, cause))?);
    }
    let read_photo = |photo: &PathBuf| {
        photo::read(photo, frame.as_ref(), notes, progress)
            .map_err(|cause| BakeError::in_file(photo, cause))
    };
    let photo = settings.photo.as_ref().map(read_photo).transpose()?;
    Ok((
        Ground {
            terrain,
            mesh,
            detail,
            photo,
        },
        wishes,
    ))
}

fn files_of(ground: Ground, progress: Progress<'_>) -> Outcome<Vec<File>> {
    let mut files = match ground.mesh {
        Some(mesh) => mesh.files,
        None => vec![(
            level::HEIGHT_MAP.into(),
            encode::height_map(ground.terrain.size, &ground.terrain.samples, progress)?,
        )],
    };
    if let Some(detail) = &ground.detail {
        files.push((
            level::DETAIL.into(),
            encode::height_map(detail.size, &detail.samples, progress)?,
        ));
    }
    if let Some(land) = &ground.terrain.land {
        files.push((level::COVER.into(), land.to_png()?));
    }
    files.extend(ground.photo.map(|photo| (level::PHOTO.into(), photo.bytes)));
    Ok(files)
}
