//! `[terrain]`.

use truestep::{BodyDef, HeightField, Material, Real, Shape, Vec3, real};
use truestep_game::TerrainDef;

use super::material::{self, Materials};
use super::most;
use super::plot::{self, Region};
use super::{body, common, engine, layers};
use crate::error::Result;
use crate::heightmap::HeightMap;
use crate::source::{Allowed, Table, Value};
use crate::work;

const KEYS: &[&str] = &[
    "heightmap",
    "cell",
    "height",
    "position",
    "patches",
    "name",
    "colour",
    "shine",
    "albedo",
    "tracks",
    "groups",
    "mask",
    "report_contacts",
    "user_data",
];

pub(super) const PATCH_KEYS: &[&str] = &["min", "max", "material", "hole"];

/// Dry earth.
const DEFAULT_FRICTION: Real = real!(0.8);

pub(super) struct Terrain {
    pub def: TerrainDef,
    pub samples: Vec<u8>,
    /// With a plane for its shape: a height field has no handle yet, and the ranges are the same.
    pub body: BodyDef,
    /// The number of each cell's material, under the patches.
    cover: Option<Vec<u8>>,
    patches: Vec<Patch>,
}

/// A rectangle of cells, and the byte that the engine has for each of them.
pub(super) struct Patch {
    pub first: [u32; 2],
    pub last: [u32; 2],
    pub cell: u8,
}

impl Terrain {
    pub(super) fn read(table: &Table<'_>, materials: &mut Materials<'_>) -> Result<Self> {
        table.allow(&[KEYS, layers::KEYS, material::KEYS].concat())?;
        common::check_position(table, table.get("position")?.unwrap_or(Vec3::ZERO))?;
        let cell = table.map("cell", cell)?.unwrap_or([Real::ONE; 2]);
        let position = table.get("position")?.unwrap_or(Vec3::ZERO);
        let (map, heights) = match table.require("heightmap")? {
            own if own.is_table() => {
                plot::heights(&own.to()?, position, cell, table.map("height", heights)?)?
            }
            file => (
                file.file("the height map", HeightMap::read)?,
                heights(&table.require("height")?)?,
            ),
        };
        let cover = layers::cover(
            table,
            [map.columns, map.rows].map(|count| count as usize - 1),
            materials,
        )?;
        let material = materials.over(Material::new().friction(DEFAULT_FRICTION), table)?;
        let mut def = TerrainDef::new(map.columns, map.rows);
        (def.cell, def.heights, def.position) = (cell, heights, position);
        (def.friction, def.restitution) = (material.friction, material.restitution);
        let mut terrain = Self {
            def,
            samples: map.samples,
            cover,
            body: plain_body(&def),
            patches: Vec::new(),
        };
        terrain.body.rolling_resistance = material.rolling_resistance;
        body::change_identity(&mut terrain.body, table)?;
        let checked = terrain.field().and_then(|_| terrain.body.validate());
        checked.map_err(|error| engine::blame(error, table, &[]))?;
        for patch in table.tables("patches", most::PATCHES)? {
            if patch.has("where") {
                terrain.cover_region(&patch, materials)?;
            } else {
                patch.allow(&[PATCH_KEYS, &["where"]].concat())?;
                let own = terrain.patch(&patch, materials)?;
                let [wide, tall] =
                    [0, 1].map(|axis| u64::from(own.last[axis] - own.first[axis] + 1));
                patch.spend(wide * tall / work::COPIED_BYTES + tall)?;
                terrain.patches.push(own);
            }
        }
        Ok(terrain)
    }

    fn cover_region(&mut self, table: &Table<'_>, materials: &mut Materials<'_>) -> Result<()> {
        table.allow(&["where", "material", "hole"])?;
        table.map("material", |name| materials.find_or_stock(name))?;
        let (region, cell) = (
            Region::read(&table.require("where")?)?,
            cell_of(table, materials)?,
        );
        let [columns, rows] = [self.def.columns - 1, self.def.rows - 1];
        table.spend(region.work((columns * rows) as usize))?;
        let mut cover = self
            .cover
            .take()
            .unwrap_or_else(|| vec![0; (columns * rows) as usize]);
        let field = self
            .field()
            .map_err(|error| engine::blame(error, table, &[]))?;
        for (own, index) in cover.iter_mut().zip(0..) {
            let (column, row) = (index % columns, index / columns);
            let corners = [[0, 0], [0, 1], [1, 1], [1, 0]];
            let corners = corners.map(|[across, down]| {
                field.vertex(column + across, row + down) + self.def.position
            });
            if region.has(corners, [column, row].map(Real::from_num)) {
                *own = cell;
            }
        }
        self.cover = Some(cover);
        Ok(())
    }

    pub(super) fn patch(&self, table: &Table<'_>, materials: &Materials<'_>) -> Result<Patch> {
        let corner = |key, least: [u32; 2]| {
            let value = table.require(key)?;
            let [column, row] = value.items().unwrap_or_default()[..] else {
                return Err(value.expected("the [column, row] of a cell"));
            };
            Ok([
                column.count(Allowed(least[0]..=self.def.columns - 2, ""))?,
                row.count(Allowed(least[1]..=self.def.rows - 2, ""))?,
            ])
        };
        let first = corner("min", [0; 2])?;
        let last = if table.has("max") {
            corner("max", first)?
        } else {
            first
        };
        let cell = cell_of(table, materials)?;
        Ok(Patch { first, last, cell })
    }

    /// Whether its [`TerrainDef`] says all that there is to it.
    pub(super) fn is_plain(&self) -> bool {
        self.cover.is_none() && self.patches.is_empty() && self.body == plain_body(&self.def)
    }

    /// Its bytes as a geometry, with every material of the level, for actions to use.
    pub(super) fn build(&self, materials: &Materials<'_>, table: &Table<'_>) -> Result<Vec<u8>> {
        let TerrainDef { columns, rows, .. } = self.def;
        let width = columns as usize - 1;
        let mut cells = self
            .cover
            .clone()
            .unwrap_or_else(|| vec![0; width * (rows as usize - 1)]);
        for &Patch { first, last, cell } in &self.patches {
            for row in cells
                .chunks_mut(width)
                .take(last[1] as usize + 1)
                .skip(first[1] as usize)
            {
                row[first[0] as usize..=last[0] as usize].fill(cell);
            }
        }
        let mut bytes = vec![0; HeightField::bytes_for(columns, rows, materials.all().len())];
        let built = self
            .field()
            .and_then(|bare| bare.build_with(&cells, materials.all(), &mut bytes));
        built.map_err(|error| engine::blame(error, table, &[]))?;
        Ok(bytes)
    }

    pub(super) fn field(&self) -> std::result::Result<HeightField<'_>, truestep::Error> {
        HeightField::new(self.def.height_field(0), &self.samples)
    }

    /// Adds the height of the ground to a point, which `value` gave.
    pub(super) fn raise(&self, point: Vec3, value: &Value<'_>) -> Result<Vec3> {
        let local = point - self.def.position;
        let height = self
            .field()
            .ok()
            .and_then(|field| field.height_at(local.x, local.z));
        let height = height.ok_or_else(|| value.refuse(self.extent()))?;
        Ok(point + Vec3::Y * (height + self.def.position.y))
    }

    fn extent(&self) -> String {
        let TerrainDef {
            columns,
            rows,
            cell,
            position,
            ..
        } = self.def;
        let span = |centre: Real, cell: Real, samples: u32| {
            let half = cell * i64::from(samples - 1) / 2;
            format!("{} to {}", centre - half, centre + half)
        };
        let (x, z) = (
            span(position.x, cell[0], columns),
            span(position.z, cell[1], rows),
        );
        format!("it is off the terrain, which spans x = {x} and z = {z}")
    }

    /// No point of the ground is lower than this.
    pub(super) fn bottom(&self) -> Real {
        self.def.position.y + self.def.heights[0]
    }
}

/// The byte of a patch's cells.
fn cell_of(table: &Table<'_>, materials: &Materials<'_>) -> Result<u8> {
    Ok(match (table.get("hole")?, table.value("material")) {
        (Some(true), Some(name)) => return Err(name.refuse("a hole has no material")),
        (Some(true), None) => HeightField::HOLE,
        (_, Some(name)) => materials.find_number(&name)?,
        (Some(false), None) => 0,
        (None, None) => return Err(table.error("a patch needs `material` or `hole`")),
    })
}

fn plain_body(def: &TerrainDef) -> BodyDef {
    BodyDef::fixed(Shape::plane())
        .at(def.position)
        .friction(def.friction)
        .restitution(def.restitution)
}

fn cell(value: &Value<'_>) -> Result<[Real; 2]> {
    match value.items() {
        Some(_) => value.to(),
        None => value.to::<Real>().map(|size| [size; 2]),
    }
}

pub(super) fn heights(value: &Value<'_>) -> Result<[Real; 2]> {
    match value.to::<[Real; 2]>()? {
        [black, white] if black <= white => Ok([black, white]),
        _ => {
            Err(value.refuse("the height of black comes first, and may not be above that of white"))
        }
    }
}
