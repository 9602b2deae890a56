//! The actions on ropes, cloth, soft bodies, fluids and structures.

use truestep_game::{Action, DeformableChange};

use super::{Script, allow};
use crate::error::Result;
use crate::level::deformable::{Fluid, Thing};
use crate::source::{Allowed, Table};

pub(super) fn push(script: &mut Script<'_, '_>, table: &Table<'_>) -> Result<Vec<Action>> {
    allow(table, &["deformable", "node", "force"])?;
    let (index, web) = script
        .scene
        .deformables
        .web(&table.require("deformable")?)?;
    let node = table.map("node", |node| web.nodes.find_one(node))?;
    let change = DeformableChange::Force(table.require("force")?.to()?, node);
    Ok(vec![Action::Deformable(index, change)])
}

/// Pins or releases what `node` names.
pub(super) fn each_node(
    script: &Script<'_, '_>,
    table: &Table<'_>,
    change: fn(u32) -> DeformableChange,
) -> Result<Vec<Action>> {
    allow(table, &["deformable", "node"])?;
    let (index, web) = script
        .scene
        .deformables
        .web(&table.require("deformable")?)?;
    let nodes = web.nodes.find(&table.require("node")?)?.into_iter();
    Ok(nodes
        .map(|node| Action::Deformable(index, change(node)))
        .collect())
}

pub(super) fn set_emitter(script: &mut Script<'_, '_>, table: &Table<'_>) -> Result<Vec<Action>> {
    allow(
        table,
        &[&["deformable", "emitter"], Fluid::EMITTER_KEYS].concat(),
    )?;
    let (all, name) = (&script.scene.deformables, table.require("deformable")?);
    let index = all.names.find(&name)?;
    let fluid = match &all.things[index as usize] {
        Thing::Fluid(fluid) if !fluid.emitters.is_empty() => fluid,
        _ => return Err(name.expected("a fluid that has `emitters`")),
    };
    let allowed = Allowed(0..=fluid.emitters.len() as u32 - 1, "");
    let number = table
        .map("emitter", |value| value.count(allowed))?
        .unwrap_or(0);
    let emitter =
        (script.emitters.entry([index, number])).or_insert(fluid.emitters[number as usize]);
    fluid.change_emitter(emitter, table)?;
    let is_changed = Fluid::EMITTER_KEYS.iter().any(|key| table.has(key));
    let action = Action::Deformable(index, DeformableChange::Emitter(number, *emitter));
    Ok(is_changed.then_some(action).into_iter().collect())
}

pub(super) fn load(script: &mut Script<'_, '_>, table: &Table<'_>) -> Result<Vec<Action>> {
    allow(table, &["deformable", "node", "force"])?;
    let (all, name) = (&script.scene.deformables, table.require("deformable")?);
    let index = all.names.find(&name)?;
    let Thing::Structure(structure) = &all.things[index as usize] else {
        return Err(name.expected("a truss or a solid"));
    };
    let load = structure.load(table)?;
    let change = DeformableChange::Load(load.node, load.force);
    Ok(vec![Action::Deformable(index, change)])
}
