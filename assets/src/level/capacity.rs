//! `[capacity]`.

use truestep::limits;
use truestep_game::{GeometryDef, LevelDef, PoolLimits};

use super::most;
use crate::error::Result;
use crate::source::{Allowed, Table, Value};

pub(super) fn read(root: &Table<'_>, level: &LevelDef<'_>) -> Result<PoolLimits> {
    let mut pools = PoolLimits::default();
    let Some(table) = root.get::<Table<'_>>("capacity")? else {
        return Ok(pools);
    };
    let geometries = level.geometries.len() + usize::from(level.terrain.is_some()) + level.tables();
    let bodies = level.labels.len() - level.logic.spawners.len();
    let deformable_bytes = level
        .deformables
        .iter()
        .map(|def| def.bytes_needed() as usize)
        .sum();
    let usual = *limits::POOL.end();
    // With what the level needs of each, and the most that the engine allows.
    let sizes = [
        ("bodies", &mut pools.bodies, bodies, usual),
        ("pairs", &mut pools.pairs, 0, usual),
        ("contacts", &mut pools.contacts, 0, usual),
        (
            "vehicles",
            &mut pools.vehicles,
            level.vehicles.len(),
            most::SMALL_POOL,
        ),
        (
            "joints",
            &mut pools.joints,
            level.joints.len(),
            most::JOINT_POOL,
        ),
        ("events", &mut pools.events, 0, usual),
        (
            "fields",
            &mut pools.fields,
            level.fields.len(),
            most::SMALL_POOL,
        ),
        (
            "geometries",
            &mut pools.geometries,
            geometries,
            most::SMALL_POOL,
        ),
        (
            "geometry_bytes",
            &mut pools.geometry_bytes,
            copied_bytes(level.geometries),
            *limits::GEOMETRY_BYTES.end(),
        ),
        (
            "deformable_bytes",
            &mut pools.deformable_bytes,
            deformable_bytes,
            *limits::DEFORMABLE_BYTES.end(),
        ),
    ];
    table.allow(&sizes.each_ref().map(|size| size.0))?;
    for (key, size, needed, most) in sizes {
        *size = table.map(key, |value| pool_size(value, needed, most))?;
    }
    Ok(pools)
}

fn copied_bytes(geometries: &[GeometryDef<'_>]) -> usize {
    let originals = geometries.iter().filter_map(|geometry| match geometry {
        GeometryDef::Copy { original } => geometries.get(*original as usize),
        _ => None,
    });
    let sizes = originals.map(|original| match original {
        GeometryDef::Baked { bytes, .. } => bytes.len(),
        _ => 0,
    });
    sizes.sum()
}

fn pool_size(value: &Value<'_>, needed: usize, most: u32) -> Result<u32> {
    let size = value.count(Allowed(0..=most, ""))?;
    if (size as usize) < needed {
        let allowed = Allowed(needed..=most as usize, "");
        return Err(value.refuse(format_args!(
            "{allowed}, or that pool would be full before step 0"
        )));
    }
    Ok(size)
}
