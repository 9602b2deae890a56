//! Writes the level's source, and names its files.

use std::fmt::Write;
use std::path::Path;

use super::mesh::Mesh;
use super::photo::Photo;
use super::plan::Plan;
use super::search::distance;
use super::terrain::{FINE_DECIMALS, Terrain, tidy};
use super::{Settings, slopes};
use crate::level::DEFAULT_MAX_TEXTURE;
use crate::source::MAX_NAME_LENGTH;
use crate::source::text::hex;

pub(super) const SOURCE: &str = "level.toml";
pub(super) const HEIGHT_MAP: &str = "height.png";
pub(super) const DETAIL: &str = "detail.png";
pub(super) const PHOTO: &str = "photo.png";
pub(super) const COVER: &str = "cover.png";
pub(super) const MAP: &str = "map.png";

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

fn list(numbers: &[f64], decimals: i32) -> String {
    let numbers: Vec<_> = numbers
        .iter()
        .map(|&number| tidy(number, decimals).to_string())
        .collect();
    format!("[{}]", numbers.join(", "))
}

/// All that the level's ground is made of.
pub(super) struct Ground {
    /// Of a mesh, its top.
    pub terrain: Terrain,
    pub mesh: Option<Mesh>,
    pub detail: Option<Terrain>,
    pub photo: Option<Photo>,
}

pub(super) fn source(
    path: &Path,
    settings: &Settings,
    ground: &Ground,
    plan: &Plan,
    notes: &[String],
) -> String {
    let Ground {
        terrain,
        mesh,
        photo,
        ..
    } = ground;
    let file = path.file_name().unwrap_or_default().to_string_lossy();
    let stem = file.rsplit_once('.').map_or(&*file, |(stem, _)| stem);
    let name = settings
        .name
        .as_deref()
        .unwrap_or(stem.trim_end_matches(".hgt"));
    let name: String = name.chars().take(MAX_NAME_LENGTH).collect();
    let mut text = format!(
        "name = {}\ndescription = {}\n\n",
        quoted(&name),
        quoted(&format!("Imported from {file}."))
    );
    for note in notes {
        _ = writeln!(text, "# Note: {}.", note.replace(char::is_control, " "));
    }
    text += &match mesh {
        Some(mesh) => mesh_table(mesh, photo.is_some()),
        None => terrain_tables(ground),
    };
    if let Some(side) = photo
        .as_ref()
        .map(|photo| photo.size[0].max(photo.size[1]).next_power_of_two())
    {
        _ = writeln!(
            text,
            "\n[art]\nmax_texture = {}",
            side.max(DEFAULT_MAX_TEXTURE as usize)
        );
    }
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

fn terrain_tables(
    Ground {
        terrain,
        detail,
        photo,
        ..
    }: &Ground,
) -> String {
    let mut text = format!(
        "# North is -z, and east is +x.\n[terrain]\nheightmap = \"{HEIGHT_MAP}\"\ncell = {}\nheight = {}\n",
        list(&terrain.cell, FINE_DECIMALS),
        list(&terrain.heights, FINE_DECIMALS)
    );
    if let Some(detail) = detail {
        _ = writeln!(
            text,
            "detail = \"{DETAIL}\"\ndetail_height = {}",
            list(&detail.heights, FINE_DECIMALS)
        );
    }
    if photo.is_some() {
        _ = writeln!(text, "photo = \"{PHOTO}\"");
    }
    if let Some(land) = &terrain.land {
        _ = writeln!(text, "cover = \"{COVER}\"\n\n[terrain.legend]");
        let materials = land.shares();
        for (stock, _) in &materials {
            _ = writeln!(text, "\"{}\" = \"{}\"", hex(stock.colour), stock.name);
        }
        for (stock, _) in materials {
            let [friction, rolling, shine] =
                [stock.friction, stock.rolling_resistance, stock.shine]
                    .map(|value| tidy(value.to_num(), 3));
            _ = writeln!(
                text,
                "\n# The jeep climbs {:.0} degrees on it.\n[[material]]\nname = \"{}\"\nfriction = {friction}\n\
                 rolling_resistance = {rolling}\nshine = {shine}\ncolour = \"{}\"",
                slopes::climb_degrees_on(stock),
                stock.name,
                hex(stock.colour)
            );
        }
    }
    text
}

fn mesh_table(mesh: &Mesh, has_photo: bool) -> String {
    let mut shape = format!("type = \"mesh\", file = \"{}\"", mesh.files[0].0.display());
    if mesh.origin != [0.0; 3] {
        _ = write!(shape, ", origin = {}", list(&mesh.origin, FINE_DECIMALS));
    }
    if mesh.scale != [1.0; 3] {
        _ = write!(shape, ", scale = {}", list(&mesh.scale, 9));
    }
    if mesh.is_z_up {
        shape += ", up = \"z\"";
    }
    let look = if has_photo {
        format!("look = {{ texture = \"{PHOTO}\" }}\n")
    } else {
        String::new()
    };
    format!(
        "[[body]]\nname = \"ground\"\nkind = \"static\"\nshape = {{ {shape} }}\n{look}friction = 0.8\n"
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
