//! What ropes, cloth, springs and soft bodies share.

use truestep::{Items, Lattice, Pose, SoftDef, SoftForm, SoftSpring, Vec3, limits};

use super::flipbook::Cycle;
use super::nodes::Nodes;
use super::skin::Skin;
use super::{Deformables, Thing, blame, note_shortfall, try_alone};
use crate::error::Result;
use crate::level::{Scene, common};
use crate::source::{Allowed, Table};

/// Those that every form has.
const KEYS: &[&str] = &[
    "name",
    "colour",
    "mass",
    "velocity",
    "pinned",
    "anchors",
    "damping",
    "friction",
    "radius",
    "gravity_scale",
    "drag",
    "lift",
    "turbulence",
    "groups",
    "mask",
    "soft_collision",
    "divisions",
    "ties",
    "contacts",
    "user_data",
];

/// Those of a rope, a cloth and a balloon.
pub(super) const THREAD_KEYS: &[&str] = &["bending", "tear", "self_collision"];

/// A [`SoftForm`] that owns its lists.
pub(super) enum Form {
    Rope(Vec<Vec3>, u32),
    Grid([Vec3; 2], [u32; 2]),
    Sheet(Vec<Vec3>, Vec<[u32; 3]>),
    Springs(Vec<Vec3>, Vec<SoftSpring>),
    Solid(Vec<Vec3>, Vec<[u32; 8]>, Vec<[u32; 3]>),
}

impl Form {
    fn view(&self) -> SoftForm<'_> {
        match *self {
            Self::Rope(ref points, segments) => SoftDef::rope(points, segments).form,
            Self::Grid(edges, nodes) => SoftForm::Grid { edges, nodes },
            Self::Sheet(ref vertices, ref triangles) => SoftDef::sheet(vertices, triangles).form,
            Self::Springs(ref nodes, ref springs) => SoftDef::springs(nodes, springs).form,
            Self::Solid(ref nodes, ref cells, ref faces) => {
                SoftForm::Solid(Lattice::new(nodes, cells, faces))
            }
        }
    }
}

pub(in crate::level) struct Web {
    /// All but its form and its pins.
    pub(super) settings: SoftDef<'static>,
    form: Form,
    pinned: Vec<u32>,
    pub nodes: Nodes,
    pub(super) skin: Skin,
    /// The part of its motion that is to take its place.
    pub(super) cycle: Option<Cycle>,
}

/// Refuses a key that is neither one of every web's nor in one of the lists.
pub(super) fn allow(table: &Table<'_>, own: &[&[&str]]) -> Result<()> {
    table.allow(&[&own.concat(), KEYS].concat())
}

impl Web {
    /// With the engine's defaults.
    pub(super) fn new(form: Form, pose: Pose) -> Self {
        let mut settings = SoftDef::rope(&[], 0);
        settings.pose = pose;
        Self {
            settings,
            form,
            pinned: Vec::new(),
            nodes: Nodes::default(),
            skin: Skin::default(),
            cycle: None,
        }
    }

    pub(super) fn def(&self) -> SoftDef<'_> {
        let mut def: SoftDef<'_> = self.settings;
        (def.form, def.pinned) = (self.form.view(), Items::new(&self.pinned));
        def
    }

    /// Takes the shared keys from its table, and has the engine check it.
    pub(super) fn finish(mut self, table: &Table<'_>, scene: &Scene<'_>) -> Result<Thing> {
        read_settings(&mut self.settings, table)?;
        let (world, id) = try_alone(self.def().into(), scene.world, table)?;
        let soft = world.soft(id).map_err(|error| blame(error, table))?;
        self.nodes.places = soft.positions().collect();
        self.nodes.stated = self.stated_places(table, scene)?;
        self.nodes.columns = soft.columns();
        let (key, remedy) = match table.has("young") {
            true => ("`young`", "its `spacing`"),
            false => ("stiffness", "the distance between its nodes"),
        };
        note_shortfall(
            table,
            soft.stiffness_reached(),
            [key, remedy],
            soft.divisions(),
        );
        table.set_with("pinned", &mut self.pinned, |list| self.nodes.find_all(list))?;
        Ok(Thing::Web(self))
    }

    /// The engine puts no node out of line that is pinned, nor any of a solid.
    fn stated_places(&self, table: &Table<'_>, scene: &Scene<'_>) -> Result<Vec<Vec3>> {
        if let Form::Solid(..) = self.form {
            return Ok(self.nodes.places.clone());
        }
        let all = Vec::from_iter(0..self.nodes.places.len() as u32);
        let mut def = self.def();
        def.pinned = Items::new(&all);
        let (world, id) = try_alone(def.into(), scene.world, table)?;
        let soft = world.soft(id).map_err(|error| blame(error, table))?;
        Ok(soft.positions().collect())
    }
}

fn read_settings(def: &mut SoftDef<'_>, table: &Table<'_>) -> Result<()> {
    table.set("velocity", &mut def.velocity)?;
    for (key, field) in [
        ("mass", &mut def.mass),
        ("stretch", &mut def.stretch),
        ("shear", &mut def.shear),
        ("tear", &mut def.tear),
        ("yield_stress", &mut def.yield_stress),
        ("radius", &mut def.radius),
    ] {
        table.set(key, field)?;
    }
    for (key, field) in [
        ("bending", &mut def.bending),
        ("pressure", &mut def.pressure),
        ("young", &mut def.young),
        ("poisson", &mut def.poisson),
        ("damping", &mut def.damping),
        ("friction", &mut def.friction),
        ("gravity_scale", &mut def.gravity_scale),
        ("drag", &mut def.drag),
        ("lift", &mut def.lift),
        ("turbulence", &mut def.turbulence),
    ] {
        table.set(key, field)?;
    }
    table.set_with("groups", &mut def.filter.groups, common::groups)?;
    table.set_with("mask", &mut def.filter.mask, common::groups)?;
    table.set("soft_collision", &mut def.soft_collision)?;
    table.set("self_collision", &mut def.self_collision)?;
    let count = |key, range| table.map(key, |value| value.count(Allowed(range, "")));
    def.divisions = count("divisions", limits::DIVISIONS)?;
    def.contacts = count("contacts", limits::TOUCHES)?;
    table.set("user_data", &mut def.user_data)
}

/// Gives each web only the room that its level uses, unless its table asks for more. `ties` counts those of each thing.
pub(super) fn economize(all: &mut Deformables<'_>, ties: &[u32]) -> Result<()> {
    let is_live = |thing: &&Thing| matches!(thing, Thing::Web(web) if web.cycle.is_none());
    let has_company = all.things.iter().filter(is_live).count() > 1;
    for (thing, index) in all.things.iter_mut().zip(0..) {
        let (Thing::Web(web), table) = (thing, all.names.table(index)) else {
            continue;
        };
        let def = &mut web.settings;
        if !table.has("soft_collision") {
            def.soft_collision = has_company && web.cycle.is_none();
        }
        let (used, most) = (ties[index as usize], *limits::TIES.end());
        def.ties =
            (table.map("ties", |ties| ties.count(Allowed(used..=most, "")))?).unwrap_or(used);
    }
    Ok(())
}
