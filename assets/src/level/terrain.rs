//! `[terrain]`.

use std::path::PathBuf;

use truestep::{BodyDef, HeightField, Real, Shape, Vec3, real};
use truestep_game::TerrainDef;

use super::engine;
use crate::error::Result;
use crate::heightmap::HeightMap;
use crate::source::{Table, Value};

const KEYS: &[&str] = &[
    "heightmap",
    "cell",
    "height",
    "position",
    "friction",
    "restitution",
    "colour",
];

/// Dry earth.
const DEFAULT_FRICTION: Real = real!(0.8);

pub(super) struct Terrain {
    pub def: TerrainDef,
    pub samples: Vec<u8>,
    pub file: PathBuf,
}

impl Terrain {
    pub(super) fn read(table: &Table<'_>) -> Result<Self> {
        table.allow(KEYS)?;
        let heightmap = table.require("heightmap")?;
        let file = heightmap.path()?;
        let map = HeightMap::read(&file).map_err(|cause| {
            heightmap.error(format_args!(
                "cannot read the height map {}: {cause}",
                file.display()
            ))
        })?;
        let def = TerrainDef {
            columns: map.columns,
            rows: map.rows,
            cell: table.map("cell", cell)?.unwrap_or([Real::ONE; 2]),
            heights: heights(&table.require("height")?)?,
            position: table.get("position")?.unwrap_or(Vec3::ZERO),
            friction: table.get("friction")?.unwrap_or(DEFAULT_FRICTION),
            restitution: table.get("restitution")?.unwrap_or(Real::ZERO),
        };
        let terrain = Self {
            def,
            samples: map.samples,
            file,
        };
        terrain
            .validate()
            .map_err(|error| engine::blame(error, table, &[]))?;
        Ok(terrain)
    }

    fn validate(&self) -> std::result::Result<(), truestep::Error> {
        self.field()?;
        // A height field has no handle outside a world. A plane's body has the same ranges.
        BodyDef::fixed(Shape::plane())
            .at(self.def.position)
            .friction(self.def.friction)
            .restitution(self.def.restitution)
            .validate()
    }

    fn field(&self) -> std::result::Result<HeightField<'_>, truestep::Error> {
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

fn cell(value: &Value<'_>) -> Result<[Real; 2]> {
    match value.items() {
        Some(_) => value.to(),
        None => value.to::<Real>().map(|size| [size; 2]),
    }
}

fn heights(value: &Value<'_>) -> Result<[Real; 2]> {
    match value.to::<[Real; 2]>()? {
        [black, white] if black <= white => Ok([black, white]),
        _ => {
            Err(value.refuse("the height of black comes first, and may not be above that of white"))
        }
    }
}
