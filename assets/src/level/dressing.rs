//! Gives a finished scene its art.

use std::collections::BTreeSet;

use truestep::Shape;
use truestep_game::art::{Finish, Outfit, SoftSkin, Trim, Weather};
use truestep_game::{Action, BodyChange, LevelDef, Reshape};

use super::layers::Drawn;
use super::looks::Looks;
use super::{Scene, Timeline, trim};
use crate::error::Result;
use crate::source::Table;

pub(super) struct Dressing {
    looks: Looks,
    ground: Drawn,
    finishes: Vec<Finish>,
    trims: Vec<Trim>,
    weather: Weather,
}

impl Dressing {
    pub(super) fn read(
        root: &Table<'_>,
        scene: &mut Scene<'_>,
        timelines: [&Timeline<'_>; 2],
    ) -> Result<Self> {
        let (mut looks, changing) = (Looks::new(root)?, changing_slots(scene, timelines));
        let mut trims = Vec::new();
        for (slot, scale) in std::mem::take(&mut scene.sizes) {
            let table = scene.slots.table(slot);
            let mut own = Trim::default();
            own.prop = trim::prop(&table)?;
            own.ground = scene.shapes.materials.finish_of(&table)?.ground;
            if own != Trim::default() {
                trims.resize(slot as usize, Trim::default());
                trims.push(own);
            }
            if let Some(mesh) = looks.mesh(&table, changing.contains(&slot), &mut scene.shapes)? {
                let mut outfit = Outfit::new(mesh);
                outfit.scale = scale;
                looks.dress(slot, outfit);
            }
        }
        let (mut ground, mut finishes) = (Drawn::default(), Vec::new());
        if let Some(terrain) = &scene.terrain {
            let (table, materials) = (scene.slots.table(0), &scene.shapes.materials);
            if let Some(detail) = table.value("detail").filter(|_| changing.contains(&0)) {
                return Err(detail.refuse(
                    "an action changes the terrain's shape, which these heights would hide",
                ));
            }
            let own = materials.finish_of(&table)?;
            ground = Drawn::read(&table, terrain, own.colour, &mut looks)?;
            finishes = [&[own], materials.finishes()].concat();
            let needed = finishes
                .iter()
                .rposition(|&finish| finish != Finish::default());
            finishes.truncate(needed.map_or(0, |last| last + 1));
        }
        Ok(Self {
            looks,
            ground,
            finishes,
            trims,
            weather: trim::weather(root)?,
        })
    }

    /// The baked file.
    pub(super) fn write(&self, level: LevelDef<'_>, skins: &[SoftSkin<'_>]) -> Vec<u8> {
        self.looks.with_art(|art| {
            let mut level = level;
            level.art = art;
            (level.art.finishes, level.art.soft_skins) = (&self.finishes, skins);
            (level.art.photo, level.art.relief) = (self.ground.photo, self.ground.relief());
            (level.art.trims, level.art.weather) = (&self.trims, self.weather);
            level.art.shine_map = self.ground.shine_map;
            level.write(Vec::new())
        })
    }
}

/// Those whose shape an action replaces or bends.
fn changing_slots(scene: &Scene<'_>, timelines: [&Timeline<'_>; 2]) -> BTreeSet<u32> {
    let (mut slots, mut geometries) = (BTreeSet::new(), BTreeSet::new());
    for timed in timelines.iter().flat_map(|timeline| &timeline.actions) {
        match timed.action {
            Action::Body(slot, BodyChange::Shape(_)) => slots.insert(slot),
            Action::Geometry(_, Reshape::Cells { .. }) => false,
            Action::Geometry(index, _) => geometries.insert(index),
            _ => false,
        };
    }
    let is_bent = |shape| matches!(shape, Shape::Geometry(id) if geometries.contains(&id.index()));
    let bent = scene
        .bodies
        .iter()
        .zip(0..)
        .filter(|(body, _)| is_bent(body.shape));
    slots.extend(bent.map(|(_, slot)| slot));
    slots
}
