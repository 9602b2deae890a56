//! `[[fluid]]`.

use truestep::query::Bounds;
use truestep::{Emitter, FluidDef, Items, Real, limits};

use super::{Thing, blame, note_shortfall, place, try_alone};
use crate::error::Result;
use crate::level::{Scene, common, most};
use crate::source::{Allowed, Table};

const KEYS: &[&str] = &[
    "name",
    "colour",
    "spacing",
    "min",
    "max",
    "velocity",
    "particles",
    "density",
    "viscosity",
    "damping",
    "gravity_scale",
    "emitters",
    "drains",
    "groups",
    "mask",
    "divisions",
    "contacts",
    "user_data",
];

pub(in crate::level) struct Fluid {
    /// All but its lists.
    settings: FluidDef<'static>,
    pub emitters: Vec<Emitter>,
    drains: Vec<Bounds>,
    /// The most that it has at once.
    pub(super) particles: usize,
}

pub(super) fn read(table: &Table<'_>, scene: &mut Scene<'_>) -> Result<Thing> {
    table.allow(KEYS)?;
    let mut fluid = Fluid {
        settings: settings(table)?,
        emitters: Vec::new(),
        drains: Vec::new(),
        particles: 0,
    };
    for table in table.tables("emitters", most::EMITTERS)? {
        table.allow(Fluid::EMITTER_KEYS)?;
        let mut emitter = Emitter {
            position: place(&table.require("position")?)?,
            velocity: table.require("velocity")?.to()?,
            radius: Real::ZERO,
        };
        fluid.change_emitter(&mut emitter, &table)?;
        fluid.emitters.push(emitter);
    }
    for table in table.tables("drains", most::DRAINS)? {
        table.allow(&["min", "max"])?;
        fluid.drains.push(bounds(&table)?);
    }
    match (fluid.settings.fill, fluid.emitters.is_empty()) {
        (None, true) => {
            return Err(
                table.error("`fluid` needs a box to fill, as `min` and `max`, or `emitters`")
            );
        }
        (None, false) => _ = table.require("particles")?,
        _ => {}
    }
    let (world, id) = try_alone(fluid.def().into(), scene.world, table)?;
    let built = world.fluid(id).map_err(|error| blame(error, table))?;
    let most = fluid.settings.particles;
    fluid.particles = most.map_or(built.positions().len(), |most| most as usize);
    let words = ["`viscosity`", "its `spacing`"];
    note_shortfall(table, built.viscosity_reached(), words, built.divisions());
    Ok(Thing::Fluid(fluid))
}

fn settings(table: &Table<'_>) -> Result<FluidDef<'static>> {
    let mut def = FluidDef::new(
        table
            .require("spacing")?
            .within(Allowed(limits::SPACING, "m"))?,
    );
    if table.has("min") || table.has("max") {
        def.fill = Some(bounds(table)?);
    }
    table.set("velocity", &mut def.velocity)?;
    table.set("density", &mut def.density)?;
    table.set("viscosity", &mut def.viscosity)?;
    table.set("damping", &mut def.damping)?;
    table.set("gravity_scale", &mut def.gravity_scale)?;
    table.set_with("groups", &mut def.filter.groups, common::groups)?;
    table.set_with("mask", &mut def.filter.mask, common::groups)?;
    table.set("user_data", &mut def.user_data)?;
    let count = |key, range| table.map(key, |value| value.count(Allowed(range, "")));
    def.particles = count("particles", limits::NODES)?;
    def.divisions = count("divisions", limits::DIVISIONS)?;
    def.contacts = count("contacts", limits::TOUCHES)?;
    Ok(def)
}

fn bounds(table: &Table<'_>) -> Result<Bounds> {
    let (low, max) = (place(&table.require("min")?)?, table.require("max")?);
    let high = place(&max)?;
    match (high - low).to_array().iter().all(|&size| size > 0) {
        true => Ok(Bounds { low, high }),
        false => Err(max.refuse("it must be above `min` along each axis")),
    }
}

impl Fluid {
    pub const EMITTER_KEYS: &[&str] = &["position", "velocity", "radius"];

    pub(super) fn def(&self) -> FluidDef<'_> {
        let mut def: FluidDef<'_> = self.settings;
        (def.emitters, def.drains) = (Items::new(&self.emitters), Items::new(&self.drains));
        def
    }

    /// Replaces all that a table has a key for.
    pub fn change_emitter(&self, emitter: &mut Emitter, table: &Table<'_>) -> Result<()> {
        table.set_with("position", &mut emitter.position, place)?;
        table.set("velocity", &mut emitter.velocity)?;
        table.set("radius", &mut emitter.radius)?;
        let alone = FluidDef::new(self.settings.spacing).particles(1);
        let checked = alone.emitters(std::slice::from_ref(emitter)).validate();
        checked.map_err(|error| blame(error, table))
    }
}
