//! Writes the level's source and its height map.

use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;

use png::{BitDepth, Compression, Encoder};

use super::mesh::Mesh;
use super::plan::Plan;
use super::search::distance;
use super::terrain::Terrain;
use super::{Outcome, Progress, Settings};

pub(super) const SOURCE: &str = "level.toml";
pub(super) const HEIGHT_MAP: &str = "height.png";
pub(super) const MESH: &str = "terrain.obj";
pub(super) const MAP: &str = "map.png";

/// The ground's measures are written to a micrometre.
pub(super) const FINE_DECIMALS: i32 = 6;
const LONGEST_NAME: usize = 200;
/// Half the jeep's wheelbase, in metres: the ground under it is what sets its tilt.
const STANCE: f64 = 1.25;
/// A mesh's heights are only known from samples, so the jeep starts this many metres above them.
const DROP_ON_MESH: f64 = 0.1;

/// The test driver's speeds, in metres a second: on a straight of at least `LONG_LEG` metres, on a shorter one, and for
/// the last `BRAKING` metres before a turn of over `SHARP_TURN` degrees.
const CRUISE: f64 = 8.0;
const AMBLE: f64 = 5.0;
const CREEP: f64 = 3.0;
const LONG_LEG: f64 = 60.0;
const BRAKING: f64 = 20.0;
const SHARP_TURN: f64 = 30.0;

/// A TOML string.
fn quoted(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' => format!("\\{letter}"),
        // It stands for bytes of a file's name that are not UTF-8, and a level may not hold it.
        char::REPLACEMENT_CHARACTER => "?".into(),
        _ if letter.is_control() => format!("\\u{:04X}", u32::from(letter)),
        _ => letter.into(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

/// With at most so many decimals, and no minus before a zero.
pub(super) fn tidy(number: f64, decimals: i32) -> f64 {
    let scale = libm::exp10(decimals.into());
    (number * scale).round() / scale + 0.0
}

fn list(numbers: &[f64], decimals: i32) -> String {
    let numbers: Vec<_> = numbers
        .iter()
        .map(|&number| tidy(number, decimals).to_string())
        .collect();
    format!("[{}]", numbers.join(", "))
}

pub(super) fn source(
    path: &Path,
    settings: &Settings,
    terrain: &Terrain,
    mesh: Option<&Mesh>,
    plan: &Plan,
    notes: &[String],
) -> String {
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = file.rsplit_once('.').map_or(&*file, |(stem, _)| stem);
    let name = settings
        .name
        .as_deref()
        .unwrap_or(stem.trim_end_matches(".hgt"));
    let name: String = name.chars().take(LONGEST_NAME).collect();
    let mut text = format!(
        "name = {}\ndescription = {}\n\n",
        quoted(&name),
        quoted(&format!("Imported from {file}."))
    );
    for note in notes {
        _ = writeln!(text, "# Note: {note}.");
    }
    text += &match mesh {
        Some(mesh) => mesh_table(mesh),
        None => format!(
            "# North is -z, and east is +x.\n[terrain]\nheightmap = \"{HEIGHT_MAP}\"\ncell = {}\nheight = {}\n",
            list(&terrain.cell, FINE_DECIMALS),
            list(&terrain.heights, FINE_DECIMALS)
        ),
    };
    let position = |[x, z]: [f64; 2], lift: f64| match mesh {
        Some(_) => format!(
            "position = {}\n",
            list(&[x, terrain.height_at([x, z]) + lift, z], 2)
        ),
        None => format!("position = {}\non_terrain = true\n", list(&[x, 0.0, z], 2)),
    };
    _ = write!(
        text,
        "\n[[vehicle]]\nname = \"jeep\"\n{}rotation = {}\n",
        position(plan.start, DROP_ON_MESH),
        rotation(terrain, plan)
    );
    if let Some(goal) = plan.goal {
        _ = write!(text, "\n[goal]\n{}", position(goal, 0.0));
    }
    if !plan.route.is_empty() {
        text += "\n# What `truestep run --drive` follows.\n[driver]\nroute = [\n";
        for (at, speed) in waypoints(&plan.route) {
            _ = writeln!(text, "    {{ at = {}, speed = {speed} }},", list(&at, 2));
        }
        text += "]\n";
    }
    text
}

fn mesh_table(mesh: &Mesh) -> String {
    let scale = match mesh.scale {
        [1.0, 1.0, 1.0] => String::new(),
        scale => format!(", scale = {}", list(&scale, 9)),
    };
    let turn = if mesh.is_z_up {
        "rotation = { axis = [1, 0, 0], degrees = -90 }\n"
    } else {
        ""
    };
    format!(
        "[[body]]\nname = \"ground\"\nkind = \"static\"\nshape = {{ type = \"mesh\", file = \"{MESH}\"{scale} }}\n\
         position = {}\n{turn}friction = 0.8\n",
        list(&mesh.position, FINE_DECIMALS)
    )
}

/// Turns the jeep toward its route, and then lays it on the slope.
fn rotation(terrain: &Terrain, plan: &Plan) -> String {
    let ([x, z], ahead) = (plan.start, plan.route.get(1).copied().or(plan.goal));
    let heading = ahead.map_or(0.0, |ahead| {
        libm::atan2(z - ahead[1], ahead[0] - x).to_degrees()
    });
    let heading = format!("{{ axis = [0, 1, 0], degrees = {} }}", tidy(heading, 1));
    let [east, south] = terrain.gradient(plan.start, STANCE);
    let steepness = distance([0.0; 2], [east, south]);
    match tidy(libm::atan(steepness).to_degrees(), 1) {
        0.0 => heading,
        tilt => format!(
            "[{heading}, {{ axis = {}, degrees = {tilt} }}]",
            list(&[-south / steepness, 0.0, east / steepness], 3)
        ),
    }
}

fn waypoints(route: &[[f64; 2]]) -> Vec<([f64; 2], f64)> {
    let mut waypoints = Vec::new();
    for (index, (&from, &to)) in route.iter().zip(&route[1..]).enumerate() {
        let length = distance(from, to);
        let is_sharp = route.get(index + 2).is_none_or(|next| {
            let onward: f64 = (0..2)
                .map(|axis| (to[axis] - from[axis]) * (next[axis] - to[axis]))
                .sum();
            onward < length * distance(to, *next) * libm::cos(SHARP_TURN.to_radians())
        });
        let speed = if length >= LONG_LEG { CRUISE } else { AMBLE };
        if is_sharp && length > 1.5 * BRAKING {
            waypoints.push((
                [0, 1].map(|axis| to[axis] + (from[axis] - to[axis]) * BRAKING / length),
                speed,
            ));
        }
        waypoints.push((to, if is_sharp { CREEP } else { speed }));
    }
    waypoints
}

/// A grey PNG file of 16 bits.
pub(super) fn height_map(terrain: &Terrain, progress: Progress<'_>) -> Outcome<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut write = || {
        let mut encoder = Encoder::new(&mut bytes, terrain.size[0] as u32, terrain.size[1] as u32);
        encoder.set_depth(BitDepth::Sixteen);
        encoder.set_compression(Compression::Fast);
        let mut writer = encoder.write_header()?;
        let mut rows = writer.stream_writer_with_size(1 << 16)?;
        for (index, row) in terrain.samples.chunks(terrain.size[0]).enumerate() {
            progress(
                "writing the height map",
                index as f64 / terrain.size[1] as f64,
            );
            rows.write_all(
                &row.iter()
                    .flat_map(|sample| sample.to_be_bytes())
                    .collect::<Vec<_>>(),
            )?;
        }
        rows.finish()?;
        writer.finish()
    };
    write().map_err(|error| format!("cannot encode its height map: {error}"))?;
    Ok(bytes)
}
