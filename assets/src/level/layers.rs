//! What lies over the heights of `[terrain]`: a land cover, a photo, a shine map, and finer heights to draw.

use truestep::{Real, limits};
use truestep_game::art::{Relief, Wrap};

use super::looks::Looks;
use super::material::Materials;
use super::most;
use super::terrain::{self, Terrain};
use crate::error::Result;
use crate::heightmap::HeightMap;
use crate::picture::Picture;
use crate::source::{Allowed, Table, text};
use crate::work;
use crate::{legend, stock};

pub(super) const KEYS: &[&str] = &[
    "cover",
    "legend",
    "photo",
    "shine_map",
    "detail",
    "detail_height",
];

/// What shows where the photo is clear, on terrain with no colour of its own.
const GRASS: [u8; 3] = stock::ALL[1].colour;

/// The number of each cell's material, row by row, if the terrain has a `cover`.
pub(super) fn cover(
    table: &Table<'_>,
    cells: [usize; 2],
    materials: &mut Materials<'_>,
) -> Result<Option<Vec<u8>>> {
    let Some(file) = table.value("cover") else {
        return needs(table, "legend", "cover").map(|()| None);
    };
    let legend: Table<'_> = table.require("legend")?.to()?;
    legend.check(most::LEGEND, legend.entries().count())?;
    let mut entries = Vec::new();
    for (key, name) in legend.entries() {
        let not_a_colour = || {
            name.error(format_args!(
                "the key `{}` is no colour, such as \"#e0452f\"",
                key.escape_debug()
            ))
        };
        entries.push((
            text::colour(key).ok_or_else(not_a_colour)?,
            materials.find_or_stock(&name)?,
        ));
    }
    // So that the letter case of a key settles no tie.
    entries.sort_unstable();
    let picture = file.file("the land cover", Picture::read)?;
    let runs = picture.pixels.chunk_by(|one, other| one == other).count();
    legend.spend(work::of(runs, entries.len() as u64))?;
    let numbers = legend::classify(&picture, &entries, 0).map_err(|colours| {
        legend.error(format_args!(
            "the land cover has colours that `legend` lacks: {colours}"
        ))
    })?;
    let middle = |index: usize, axis: usize| (index as f64 + 0.5) / cells[axis] as f64;
    let number =
        |index: usize| *numbers.at([middle(index % cells[0], 0), middle(index / cells[0], 1)]);
    Ok(Some((0..cells[0] * cells[1]).map(number).collect()))
}

fn needs(table: &Table<'_>, key: &str, other: &str) -> Result<()> {
    match table.value(key) {
        Some(value) => Err(value.error(format_args!(
            "`{key}` goes with `{other}`, and the terrain has none"
        ))),
        None => Ok(()),
    }
}

/// The layers that are only drawn.
#[derive(Default)]
pub(super) struct Drawn {
    pub photo: Option<u32>,
    pub shine_map: Option<u32>,
    detail: Option<(HeightMap, [Real; 2])>,
}

impl Drawn {
    pub(super) fn read(
        table: &Table<'_>,
        terrain: &Terrain,
        colour: Option<[u8; 3]>,
        looks: &mut Looks,
    ) -> Result<Self> {
        let photo = table.map("photo", |file| {
            looks.picture(file, "the photo", Wrap::Clamp, colour.unwrap_or(GRASS))
        })?;
        let shine_map = table.map("shine_map", |file| {
            looks.picture(file, "the shine map", Wrap::Clamp, [0; 3])
        })?;
        let map = table.map("detail", |file| {
            file.file("the height map", HeightMap::read)
        })?;
        let heights = table.map("detail_height", |value| {
            value.list("2 numbers", |height| {
                height.within(Allowed(limits::HEIGHT, "m"))
            })?;
            terrain::heights(value)
        })?;
        if map.is_none() {
            needs(table, "detail_height", "detail")?;
        }
        let detail = map.map(|map| (map, heights.unwrap_or(terrain.def.heights)));
        Ok(Self {
            photo,
            shine_map,
            detail,
        })
    }

    pub(super) fn relief(&self) -> Option<Relief<'_>> {
        let (map, heights) = self.detail.as_ref()?;
        Relief::new([map.columns, map.rows], *heights, &map.samples)
    }
}
