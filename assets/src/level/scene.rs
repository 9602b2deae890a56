//! Everything that is in a level's world at step 0.

use std::collections::BTreeMap;

use truestep::{
    BodyDef, BodyKind, ForceField, Geometry, HeightField, JointDef, Real, Shape, WorldDef,
};
use truestep_game::{CharacterDef, ContactRule, Expiry, LevelDef};

use super::deformable::{self, Deformables, Thing};
use super::material::Materials;
use super::most;
use super::names::Names;
use super::shape::{Pieces, Shapes};
use super::terrain::Terrain;
use super::vehicle::Vehicle;
use super::{body, character, common, field, joint, scatter};
use crate::error::Result;
use crate::source::{Table, Value};

/// So many bodies in one place are a slip.
const CROWD: u32 = 256;

pub(super) struct Scene<'a> {
    pub world: WorldDef,
    pub shapes: Shapes<'a>,
    pub terrain: Option<Terrain>,
    /// By slot: the terrain, the bodies, those that are scattered, the characters and the decks. Plain terrain has a plane for its shape.
    pub bodies: Vec<BodyDef>,
    /// For each slot that may have a `look`: how many times as large it is as its table says.
    pub sizes: BTreeMap<u32, Real>,
    pub vehicles: Vec<Vehicle>,
    pub characters: Vec<CharacterDef>,
    pub contact_rules: Vec<ContactRule>,
    pub expiries: Vec<Expiry>,
    pub joints: Vec<JointDef>,
    pub fields: Vec<ForceField>,
    pub deformables: Deformables<'a>,
    pub slots: Names<'a>,
    pub joint_names: Names<'a>,
    pub field_names: Names<'a>,
}

impl<'a> Scene<'a> {
    pub(super) fn read(root: &Table<'a>, world: WorldDef) -> Result<Self> {
        let mut scene = Self {
            world,
            shapes: Shapes::new(Materials::read(root)?),
            terrain: None,
            bodies: Vec::new(),
            sizes: BTreeMap::new(),
            vehicles: Vec::new(),
            characters: Vec::new(),
            contact_rules: Vec::new(),
            expiries: Vec::new(),
            joints: Vec::new(),
            fields: Vec::new(),
            deformables: Deformables::new(),
            slots: Names::new("body", most::BODIES),
            joint_names: Names::new("joint", most::JOINTS),
            field_names: Names::new("field", most::FIELDS),
        };
        let breakables = scene.fill_slots(root)?;
        for table in root.tables("joint", most::JOINTS)? {
            scene.joints.push(joint::read(&table, &scene)?);
            scene.joint_names.add(&table, 1)?;
        }
        for table in root.tables("field", most::FIELDS)? {
            scene.fields.push(field::read(&table, &scene)?);
            scene.field_names.add(&table, 1)?;
        }
        deformable::read(root, &mut scene)?;
        for (slot, pieces) in breakables {
            let table = scene.slots.table(slot);
            scene
                .deformables
                .add(&table, Thing::Breakable(slot, pieces))?;
        }
        Ok(scene)
    }

    /// Returns the slots that have `fracture`, with their pieces.
    fn fill_slots(&mut self, root: &Table<'a>) -> Result<Vec<(u32, Pieces)>> {
        let mut breakables = Vec::new();
        if let Some(table) = root.get("terrain")? {
            let terrain = Terrain::read(&table, &mut self.shapes.materials)?;
            let (body, is_plain) = (terrain.body, terrain.is_plain());
            self.terrain = Some(terrain);
            self.add_body(&table, body, "")?;
            if !is_plain {
                self.bake_terrain()?;
            }
        }
        let bodies = root.tables("body", self.slots.room())?;
        let scatters = root.tables("scatter", most::SCATTERS)?;
        scatter::check_counts(&scatters, self.slots.room().beside(bodies.len()))?;
        for table in bodies {
            let (body, pieces) = body::read(&table, &mut self.shapes, self.terrain.as_ref())?;
            let slot = self.bodies.len() as u32;
            match pieces {
                Some(pieces) => breakables.push((slot, pieces)),
                None => _ = self.sizes.insert(slot, Real::ONE),
            }
            self.add_body(&table, body, "")?;
        }
        for (table, index) in scatters.iter().zip(0..) {
            for ((body, size), number) in scatter::read(table, index, root, self)?
                .into_iter()
                .zip(1..)
            {
                self.sizes.insert(self.bodies.len() as u32, size);
                self.add_body(table, body, &format!("-{number}"))?;
            }
        }
        for table in root.tables("character", most::CHARACTERS)? {
            let slot = self.bodies.len() as u32;
            let (body, def) = character::read(&table, slot, self.terrain.as_ref())?;
            self.add_body(&table, body, "")?;
            self.characters.push(def);
        }
        deformable::structure::read(root, self)?;
        for table in root.tables("vehicle", most::VEHICLES)? {
            let vehicle = Vehicle::read(&table, self.terrain.as_ref())?;
            self.slots.add(&table, LevelDef::slots_of(&vehicle.def()))?;
            self.vehicles.push(vehicle);
        }
        self.expiries.sort_unstable();
        self.note_crowd();
        Ok(breakables)
    }

    /// A `repeat` with no `position` makes a heap in which each body touches every other.
    fn note_crowd(&self) {
        let mut counts = BTreeMap::new();
        let dynamic =
            (self.bodies.iter().zip(0..)).filter(|(body, _)| body.kind == BodyKind::Dynamic);
        for (body, slot) in dynamic {
            let count = counts.entry(body.pose.position.to_array()).or_insert(0);
            *count += 1;
            if *count > CROWD {
                let table = self.slots.table(slot);
                let note = format!(
                    "over {CROWD} dynamic bodies start at one `position`, which makes steps very slow"
                );
                return table.log().note(table.error(note).to_string());
            }
        }
    }

    /// `suffix` follows its name.
    pub(super) fn add_body(
        &mut self,
        table: &Table<'a>,
        body: BodyDef,
        suffix: &str,
    ) -> Result<()> {
        let slot = self.slots.add_as(table, 1, suffix)?;
        self.slots
            .set_colour(slot, self.shapes.materials.finish_of(table)?.colour);
        let step = table.map("lifetime", |value| self.duration(value))?;
        self.expiries.extend(step.map(|step| Expiry { step, slot }));
        self.contact_rules.extend(body::contact_rule(table, slot)?);
        self.bodies.push(body);
        Ok(())
    }

    /// The terrain, if it is no more than bare samples, which take the least room.
    pub(super) fn plain_terrain(&self) -> Option<&Terrain> {
        (self.terrain.as_ref()).filter(|_| self.bodies[0].shape == Shape::Plane)
    }

    /// The terrain's surface, with its holes.
    pub(super) fn field(&self) -> Option<HeightField<'_>> {
        match self.shapes.geometry(self.bodies.first()?.shape) {
            Some(Geometry::HeightField(field)) => Some(field),
            _ => self.terrain.as_ref()?.field().ok(),
        }
    }

    /// Makes the terrain a geometry like any other.
    pub(super) fn bake_terrain(&mut self) -> Result<()> {
        if let Some(terrain) = self.plain_terrain() {
            let table = self.slots.table(0);
            let bytes = terrain.build(&self.shapes.materials, &table)?;
            self.bodies[0].shape = self.shapes.add(bytes, 0, &table)?;
        }
        Ok(())
    }

    /// Seconds, as the nearest whole number of steps, and at least one.
    pub(super) fn duration(&self, value: &Value<'_>) -> Result<u32> {
        common::duration(value, self.world.rate)
    }

    pub(super) fn is_character(&self, slot: u32) -> bool {
        (self.characters.binary_search_by_key(&slot, |own| own.slot)).is_ok()
    }

    /// Whether inputs have anything to move.
    pub(super) fn has_player(&self) -> bool {
        !self.vehicles.is_empty() || !self.characters.is_empty()
    }
}
