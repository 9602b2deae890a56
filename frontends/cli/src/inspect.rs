//! `truestep inspect`.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use truestep_assets::import::{MeshMeasures, Place, SourceKind, Survey};
use truestep_game::{Level, Replay, SavedGame};
use truestep_host::{Error, Opened};

use crate::{Result, console, progress, reading};

#[derive(clap::Args)]
pub struct Arguments {
    /// An elevation file, a height map, an OBJ or glTF file, a level, a replay or a saved game
    file: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also give the height at ROW,COL, or at coordinates such as 57.7N,11.9E. It may be repeated
    #[arg(long, value_name = "PLACE", allow_hyphen_values = true)]
    at: Vec<Place>,
    #[command(flatten)]
    reading: reading::Arguments,
}

pub fn run(arguments: &Arguments) -> Result {
    let (file, kind) = (&arguments.file, SourceKind::of(&arguments.file));
    if kind != Some(SourceKind::Elevation) {
        refuse_options_for_heights(arguments)?;
    }
    let facts = match kind {
        Some(SourceKind::Mesh) => of_mesh(MeshMeasures::read(file)?),
        Some(_) => of_survey(file, arguments)?,
        None => match progress::showing(|progress| Opened::open(file, progress))? {
            Opened::Level(level) => of_level(&level.parse()?),
            Opened::Replay(replay) => of_replay(&replay.parse()?),
            Opened::Save(bytes) => of_save(&SavedGame::parse(&bytes)?),
        },
    };
    match arguments.json {
        true => console::print(facts),
        false => {
            let facts = facts.as_object().into_iter().flatten();
            let shown = facts.filter(|(_, value)| **value != json!([]));
            console::print(console::table(
                shown.map(|(name, value)| (name.as_str(), to_text(value))),
            ))
        }
    }
}

fn refuse_options_for_heights(arguments: &Arguments) -> Result {
    let at = [("--at", !arguments.at.is_empty())];
    let mut options = at.into_iter().chain(arguments.reading.given());
    let Some((option, _)) = options.find(|&(_, is_given)| is_given) else {
        return Ok(());
    };
    let file = &arguments.file;
    // A name that is neither a file's nor built in is the greater mistake.
    if !file.exists() {
        Opened::open(file, &mut |_, _| {})?;
    }
    let cause = format!("{option} applies only to an elevation file or a height map");
    Err(Error::new(file, cause).into())
}

fn to_text(value: &Value) -> String {
    match value {
        Value::Null => "none".into(),
        Value::String(text) => text.replace(char::is_control, " "),
        Value::Array(items) => items.iter().map(to_text).collect::<Vec<_>>().join("  "),
        Value::Object(parts) => {
            let parts = parts
                .iter()
                .map(|(name, part)| format!("{} {name}", to_text(part)));
            parts.collect::<Vec<_>>().join(", ")
        }
        other => other.to_string().trim_end_matches(".0").into(),
    }
}

/// With the digits of an `f32`, and not the noise after them.
fn rounded(number: f64) -> f64 {
    (number as f32).to_string().parse().unwrap_or(number)
}

fn of_survey(file: &Path, arguments: &Arguments) -> Result<Value> {
    let survey =
        progress::showing(|progress| Survey::read(file, &arguments.reading.reading(), progress))?;
    let value = |&place: &Place| {
        let value = survey
            .value(place)
            .map_err(|cause| Error::new(file, format_args!("--at: {cause}")));
        value.map(|value| value.map(rounded))
    };
    let values = arguments
        .at
        .iter()
        .map(value)
        .collect::<std::result::Result<Vec<_>, _>>()?;
    for note in survey.notes() {
        console::tell("note", note);
    }
    let range = survey.range().map(|range| range.map(rounded));
    Ok(json!({
        "format": survey.format(),
        "width": survey.size()[0],
        "height": survey.size()[1],
        "cell": survey.cell().map(|cell| cell.map(rounded)),
        "corners": survey.corners().map(|corners| corners.map(|corner| corner.to_string())),
        "unit": if survey.is_in_metres() { "metres" } else { "fraction" },
        "min": range.map(|range| range[0]),
        "max": range.map(|range| range[1]),
        "nodata": survey.holes(),
        "values": values,
    }))
}

fn of_mesh(mesh: MeshMeasures) -> Value {
    let [min, max] = mesh
        .bounds
        .map(|corner| corner.map(|part| (part * 1e9).round() / 1e9 + 0.0));
    mesh.notes
        .iter()
        .for_each(|note| console::tell("note", note));
    let numbers = |vector: truestep::Vec3| vector.to_array().map(|part| part.to_num::<f64>());
    let tidy = |number: f64| rounded((number * 1e7).round() / 1e7) + 0.0;
    json!({
        "format": mesh.format,
        "triangles": mesh.triangles,
        "min": min,
        "max": max,
        "area": rounded(mesh.area),
        "volume": mesh.volume.map(rounded),
        "centre_of_mass": mesh.mass.map(|mass| numbers(mass.centre).map(tidy)),
        "inertia_per_mass": mesh.mass.map(|mass| numbers(mass.gyration).map(|radius| rounded(radius * radius))),
        "objects": mesh.objects,
        "materials": mesh.materials,
    })
}

fn of_level(level: &Level<'_>) -> Value {
    let capacity = level.capacity();
    json!({
        "format": "level",
        "name": level.name(),
        "description": level.description(),
        "id": console::hex(level.simulation_id()),
        "bytes": level.as_bytes().len(),
        "bodies": level.body_count(),
        "vehicles": level.vehicle_count(),
        "joints": level.joint_count(),
        "deformables": level.deformable_count(),
        "players": level.player_count(),
        "has_goal": level.can_be_won(),
        "waypoints": level.route().count(),
        "capacity": {
            "bodies": capacity.max_bodies(),
            "vehicles": capacity.max_vehicles(),
            "joints": capacity.max_joints(),
        },
    })
}

fn of_replay(replay: &Replay<'_>) -> Value {
    json!({
        "format": "replay",
        "id": console::hex(replay.simulation_id()),
        "revision": replay.revision(),
        "steps": replay.len(),
        "hash": console::hex(replay.final_hash()),
    })
}

fn of_save(saved: &SavedGame<'_>) -> Value {
    json!({
        "format": "save",
        "level": saved.level_name(),
        "id": console::hex(saved.simulation_id()),
        "steps": saved.steps(),
        "hash": console::hex(saved.hash()),
    })
}
