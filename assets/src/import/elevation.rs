//! An elevation file as the ground of a level, within the engine's ranges.

use std::ops::RangeInclusive;

use truestep::{Real, limits};

use super::grid::Grid;
use super::holes::{self, Marks};
use super::overlay::Frame;
use super::plan::Wishes;
use super::settings::refuse_any;
use super::terrain::{Cover, Terrain};
use super::{Outcome, Place, Progress, Settings, Survey};
use crate::heightmap::MAX_SAMPLES;

/// With no word from the user, a picture's white is this share of its shorter side above its black.
const PICTURE_RELIEF: f64 = 0.1;
/// Ground at a height of exactly 0 is taken as sea if it is this share of the whole.
const LEAST_SEA: f64 = 0.02;
/// The steps in which heights are stored are worth a note if one makes a steeper slope than this.
const STEEPEST_UNNOTICED_STEP: f64 = 0.02;
/// And so is a cell whose true width is off by more than this share, at the north or the south edge.
const MOST_UNNOTICED_STRETCH: f64 = 0.02;

/// What is made of an elevation file.
pub(super) struct Surveyed {
    pub terrain: Terrain,
    /// The same ground at the file's own resolution.
    pub detail: Option<Terrain>,
    pub wishes: Wishes,
    pub frame: Frame,
}

pub(super) fn from_survey(
    mut survey: Survey,
    settings: &Settings,
    notes: &mut Vec<String>,
    progress: Progress<'_>,
) -> Outcome<Surveyed> {
    refuse_any(&[("--up", settings.up.is_some())], "an elevation file")?;
    if survey.is_doubtful_colour {
        return Err("it is in colour, and does not say how that holds heights: give --encoding terrarium or terrain-rgb, \
                    with --tile Z/X/Y or --cell; or --encoding brightness"
            .into());
    }
    notes.append(&mut survey.notes);
    let (whole, placing) = (survey.size(), survey.placing);
    let (first, shares) = crop(&mut survey, settings)?;
    let frame = Frame {
        size: whole,
        placing,
        kept: [
            first,
            [0, 1].map(|axis| first[axis] + survey.size()[axis] - 1),
        ],
    };
    let has_sea = find_sea(&survey, notes);
    let [across, up] = settings.factors();
    let own_cell = settle_scale(&mut survey, notes)?;
    let cell = own_cell.map(|metres| metres * across);
    let mut grid = survey.grid;
    let (count, missing) = (grid.values.len(), grid.holes());
    if missing == count {
        return Err("it has no data: every sample is a hole".into());
    }
    let extent = [0, 1].map(|axis| (grid.size[axis] - 1) as f64 * cell[axis]);
    let size = size_for(extent, grid.size, settings.resample, notes)?;

    progress("filling holes", 0.0);
    let mut holes = holes::fill(&mut grid);
    if missing > 0 {
        notes.push(format!(
            "it has no data in {missing} of its {count} samples; holes are filled smoothly from their rims"
        ));
    }
    let detail = settings
        .detail
        .then(|| detail(&grid, size, up))
        .transpose()?;
    if size != grid.size {
        progress("resampling", 0.0);
        holes = resampled_marks(&holes, grid.size, size);
        grid = grid.resampled(size);
    }
    if up != 1.0 {
        grid.map(|height| height * up);
    }
    let mut terrain = Terrain::new(
        &grid,
        [0, 1].map(|axis| extent[axis] / (size[axis] - 1) as f64),
        holes,
        Cover::Filled,
    );
    terrain.source_cell = own_cell[0].max(own_cell[1]) * across.max(1.0);
    if has_sea {
        terrain.mark_sea();
    }
    check_heights(&terrain)?;
    if terrain.quantum() > STEEPEST_UNNOTICED_STEP * terrain.cell[0].min(terrain.cell[1]) {
        let step = 100.0 * terrain.quantum();
        notes.push(format!("heights are stored in steps of {step:.1} cm, which the jeep will feel; a --crop with less relief has finer ones"));
    }
    let [start, goal] = shares.map(|share| {
        share.map(|share| [0, 1].map(|axis| (share[axis] - 0.5) * terrain.extent()[axis]))
    });
    let wishes = Wishes { start, goal };
    Ok(Surveyed {
        terrain,
        detail,
        wishes,
        frame,
    })
}

/// Each new sample has the mark of the nearest old one.
fn resampled_marks(marks: &Marks, old: [usize; 2], new: [usize; 2]) -> Marks {
    let nearest = |at: usize, axis: usize| (2 * at * (old[axis] - 1) / (new[axis] - 1)).div_ceil(2);
    let source = |index| nearest(index / new[0], 1) * old[0] + nearest(index % new[0], 0);
    Marks::of((0..new[0] * new[1]).map(|index| marks.has(source(index))))
}

/// For a level of `coarse` samples. Only its size and its heights mean anything.
fn detail(grid: &Grid, coarse: [usize; 2], up: f64) -> Outcome<Terrain> {
    if coarse[0] * coarse[1] >= grid.values.len() {
        return Err("--detail draws the file's own cells over coarser ones, so it needs a --resample to those".into());
    }
    let excess = (grid.values.len() as f64 / MAX_SAMPLES as f64)
        .sqrt()
        .max(1.0);
    let mut grid = grid.resampled(
        grid.size
            .map(|count| ((count as f64 / excess) as usize).max(2)),
    );
    grid.map(|height| height * up);
    Ok(Terrain::new(
        &grid,
        [1.0; 2],
        Marks::of(std::iter::empty()),
        Cover::Filled,
    ))
}

/// The first column and row that are kept, and how far across what is left the start and the goal are, from 0 to 1.
type Cropped = ([usize; 2], [Option<[f64; 2]>; 2]);

/// The rows of the start and the goal count in the whole file.
fn crop(survey: &mut Survey, settings: &Settings) -> Outcome<Cropped> {
    let locate = |option: &'static str, place: Option<Place>| {
        let found = place.map(|place| survey.locate(place).map(|at| (option, place, at)));
        found
            .transpose()
            .map_err(|cause| format!("{option}: {cause}"))
    };
    let places = [
        locate("--start", settings.start)?,
        locate("--goal", settings.goal)?,
    ];
    let first = settings
        .crop
        .map(|corners| survey.crop(corners))
        .transpose();
    let first = first
        .map_err(|cause| format!("--crop: {cause}"))?
        .unwrap_or_default();
    let [start, goal] = places.map(|found| {
        let Some((option, place, at)) = found else {
            return Ok(None);
        };
        let last = survey.size().map(|count| (count - 1) as f64);
        let at = [0, 1].map(|axis| at[axis] - first[axis] as f64);
        match (0..2).all(|axis| (-0.5..=last[axis] + 0.5).contains(&at[axis])) {
            true => Ok(Some(
                [0, 1].map(|axis| (at[axis] / last[axis]).clamp(0.0, 1.0)),
            )),
            false => Err(format!("{option}: {place} is outside what --crop keeps")),
        }
    });
    Ok((first, [start?, goal?]))
}

fn find_sea(survey: &Survey, notes: &mut Vec<String>) -> bool {
    let values = &survey.grid.values;
    let share = values.iter().filter(|&&value| value == 0.0).count() as f64 / values.len() as f64;
    let has_sea =
        survey.placing.is_some() && survey.is_in_metres && (LEAST_SEA..1.0).contains(&share);
    if has_sea {
        let share = 100.0 * share;
        notes.push(format!("{share:.0}% of it is at exactly 0 m, and is taken as sea: the route keeps off it, but the jeep can drive there"));
    }
    has_sea
}

/// Gives a picture its heights, and returns the size of a cell.
fn settle_scale(survey: &mut Survey, notes: &mut Vec<String>) -> Outcome<[f64; 2]> {
    let cell = match survey.cell() {
        Some(cell) => cell,
        None if survey.is_picture() => {
            notes.push("a picture has no scale, so its pixels are taken as 1 m apart; --cell says otherwise".into());
            [1.0; 2]
        }
        None => {
            return Err(
                "it does not say how far apart its samples are: give --cell in metres".into(),
            );
        }
    };
    let [columns, rows] = survey.size().map(|count| (count - 1) as f64);
    if !survey.is_in_metres {
        let white = PICTURE_RELIEF * (columns * cell[0]).min(rows * cell[1]);
        notes.push(format!("a picture has no heights, so black is taken as 0 and white as {white:.1} m; --heights says otherwise"));
        survey.grid.map(|shade| shade * white);
    }
    if let Some(placing) = survey
        .placing
        .filter(|placing| placing.cell(survey.size()[1]) == cell)
    {
        let [north, south] =
            [0.0, rows].map(|row| (placing.cell_in_row(row)[0] / cell[0] - 1.0).abs());
        if north.max(south) > MOST_UNNOTICED_STRETCH {
            let stretch = 100.0 * north.max(south);
            notes.push(format!("widths are true at its middle latitude, and up to {stretch:.0}% off at its north and south edges"));
        }
    }
    Ok(cell)
}

/// The samples along each axis: the file's own if those fit, and unless the user wants another cell.
fn size_for(
    extent: [f64; 2],
    own: [usize; 2],
    wanted: Option<f64>,
    notes: &mut Vec<String>,
) -> Outcome<[usize; 2]> {
    let ([finest, coarsest], [least, most]) =
        (floats(limits::CELL), floats(limits::HEIGHT_FIELD_SIZE));
    if !extent.iter().all(|span| (least..=most).contains(span)) {
        return Err(format!(
            "it spans {:.3} by {:.3} m, and allowed is {least:.2} to {most}: see --crop and --scale",
            extent[0], extent[1]
        ));
    }
    let fit = |cells: [f64; 2]| {
        [0, 1].map(|axis| {
            let (fewest, most) = (
                (extent[axis] / coarsest).ceil(),
                (extent[axis] / finest + 0.001).floor(),
            );
            cells[axis].min(most).max(fewest) as usize + 1
        })
    };
    let asked = wanted.map_or(own.map(|count| (count - 1) as f64), |cell| {
        extent.map(|span| (span / cell).round())
    });
    let mut size = fit(asked);
    let excess = size[0] as f64 * size[1] as f64 / MAX_SAMPLES as f64;
    if excess > 1.0 {
        if let Some(cell) = wanted {
            return Err(format!(
                "--resample {cell} makes {} x {} samples, and allowed is {MAX_SAMPLES}: give a wider cell, or --crop",
                size[0], size[1]
            ));
        }
        size = fit(size.map(|count| (count as f64 / excess.sqrt()).floor() - 1.0));
    }
    if wanted.is_none() && size != own {
        notes.push(format!(
            "it is resampled from {} x {} to {} x {}: a level has up to {MAX_SAMPLES} samples, {finest:.2} to {coarsest} m apart",
            own[0], own[1], size[0], size[1]
        ));
    }
    Ok(size)
}

fn check_heights(terrain: &Terrain) -> Outcome<()> {
    const ADVICE: &str = "if a value marks holes, name it with --nodata; or else see --height-unit, --encoding and --scale";
    let ([low, high], [least, most]) = (terrain.heights, floats(limits::HEIGHT));
    if low < least || high > most {
        return Err(format!(
            "its heights run from {low:.0} to {high:.0} m, and allowed is {least} to {most}: {ADVICE}"
        ));
    }
    let (most, columns) = (floats(limits::CELL_RISE)[1], terrain.size[0]);
    if high - low < most {
        return Ok(());
    }
    for (index, cells) in terrain.samples.windows(columns + 2).enumerate() {
        let corners = [cells[0], cells[1], cells[columns], cells[columns + 1]];
        let rise = f64::from(
            corners.into_iter().fold(0, u16::max) - corners.into_iter().fold(u16::MAX, u16::min),
        );
        if rise * terrain.quantum() >= most && index % columns < columns - 1 {
            let (row, column, rise) = (index / columns, index % columns, rise * terrain.quantum());
            return Err(format!(
                "the cell in row {row}, column {column} of the level rises by {rise:.0} m, and allowed is {most}: {ADVICE}"
            ));
        }
    }
    Ok(())
}

fn floats(range: RangeInclusive<Real>) -> [f64; 2] {
    [range.start().to_num(), range.end().to_num()]
}
