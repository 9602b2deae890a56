//! Writing a baked level.

use truestep::{BodyDef, DeformableDef, ForceField, JointDef, VehicleDef, WorldDef};

use super::geometry::GeometryDef;
use super::pools::PoolLimits;
use super::records::{Cue, Expiry, Look, StoredVehicle, TerrainDef, Waypoint, vehicle_slots};
use crate::art::ArtDef;
use crate::container::{FileKind, Writer, append_to};
use crate::deformable::{self, Tie};
use crate::layout::Part;
use crate::logic::LogicDef;
use crate::rules::Rules;
use crate::wire::{Sink, Wire, narrow, write_all, write_blobs, write_records};
use crate::{CharacterDef, ContactRule, Probe, Timed};

/// The name and colour of a slot, a joint, a probe or a deformable thing. Neither affects the simulation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label<'a> {
    /// Empty for no name.
    pub name: &'a str,
    /// Red, green and blue; `None` leaves the choice to the renderer.
    pub colour: Option<[u8; 3]>,
}

impl<'a> Label<'a> {
    /// With no colour of its own.
    pub const fn new(name: &'a str) -> Self {
        Self { name, colour: None }
    }
}

/// Everything in a level, ready to be written as a baked file. The default is an empty level.
///
/// Writing checks nothing: [`Level::parse`](crate::Level::parse) and
/// [`Game::new`](crate::Game::new) do.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct LevelDef<'a> {
    /// What the level is called.
    pub name: &'a str,
    /// A sentence about it.
    pub description: &'a str,
    /// Gravity, sleep, the rate and the like.
    pub world: WorldDef,
    /// The ground, with its samples row by row, each two little-endian bytes.
    pub terrain: Option<(TerrainDef, &'a [u8])>,
    /// The shapes that have data.
    pub geometries: &'a [GeometryDef<'a>],
    /// Bodies, whose shapes name geometry by [`Level::geometry_handle`](crate::Level::geometry_handle).
    pub bodies: &'a [BodyDef],
    /// The first is the player's.
    pub vehicles: &'a [VehicleDef<'a>],
    /// Joints, which name bodies by [`Level::body_handle`](crate::Level::body_handle).
    pub joints: &'a [JointDef],
    /// Air, water and radial fields, which name bodies likewise.
    pub fields: &'a [ForceField],
    /// Ropes, cloth, soft bodies, fluids and the like, which name bodies likewise.
    pub deformables: &'a [DeformableDef<'a>],
    /// What holds their nodes to bodies, and to each other.
    pub ties: &'a [Tie],
    /// Teams, one-way platforms and conveyors, in order of slot.
    pub contact_rules: &'a [ContactRule],
    /// With no vehicle, the first is the player's.
    pub characters: &'a [CharacterDef],
    /// What is done to the world, and when.
    pub timeline: &'a [Timed],
    /// What is asked of the world after every step.
    pub probes: &'a [Probe],
    /// Scripted controls, in order of step.
    pub script: &'a [Cue],
    /// When bodies are removed, sorted.
    pub expiries: &'a [Expiry],
    /// Variables, triggers, spawners and checkpoints.
    pub logic: LogicDef<'a>,
    /// How to win and to lose.
    pub rules: Rules,
    /// Pool sizes that replace the estimates.
    pub pools: PoolLimits,
    /// One for each slot, in the order that [`Level`](crate::Level) gives. May stop short.
    pub labels: &'a [Label<'a>],
    /// One for each joint. May stop short.
    pub joint_labels: &'a [Label<'a>],
    /// One for each probe. May stop short.
    pub probe_labels: &'a [Label<'a>],
    /// One for each deformable thing. May stop short.
    pub deformable_labels: &'a [Label<'a>],
    /// The test driver's ways through the level.
    pub route: &'a [Waypoint],
    /// Textures, render meshes and the ground's layers.
    pub art: ArtDef<'a>,
}

impl LevelDef<'_> {
    /// How many slots a vehicle fills: one for its chassis and one for each wheel.
    #[doc(hidden)]
    pub fn slots_of(vehicle: &VehicleDef<'_>) -> u32 {
        vehicle_slots(vehicle)
    }

    /// How many geometry slots the baked tables of its deformable things take.
    #[doc(hidden)]
    pub fn tables(&self) -> usize {
        (self.deformables.iter())
            .map(|def| deformable::tables(def) as usize)
            .sum()
    }

    /// Appends the baked level to `output`, and hands it back.
    pub fn write<W: Extend<u8>>(&self, mut output: W) -> W {
        self.write_sections(&mut append_to(&mut output));
        output
    }

    fn write_sections(&self, sink: &mut Sink) {
        let mut writer = Writer::new(FileKind::Level, sink);
        // An empty section means the same as none.
        let mut section = |part: Part, payload: &dyn Fn(&mut Sink)| {
            let mut is_empty = true;
            payload(&mut |bytes| is_empty &= bytes.is_empty());
            if !is_empty {
                writer.section(part.tag(), sink, payload);
            }
        };

        section(Part::World, &|sink| self.world.write(sink));
        if let Some((terrain, samples)) = self.terrain {
            section(Part::Terrain, &|sink| {
                terrain.write(sink);
                sink(samples);
            });
        }
        section(Part::GeometryBytes, &|sink| {
            GeometryDef::write_bytes(self.geometries, sink)
        });
        section(Part::Geometries, &|sink| {
            GeometryDef::write_index(self.geometries, sink)
        });
        section(Part::Bodies, &|sink| write_records(self.bodies, sink));
        section(Part::Vehicles, &|sink| {
            for vehicle in self.vehicles {
                StoredVehicle::write_def(vehicle, sink);
            }
        });
        section(Part::Joints, &|sink| write_records(self.joints, sink));
        section(Part::Fields, &|sink| write_records(self.fields, sink));
        section(Part::Deformables, &|sink| {
            write_blobs(self.deformables, deformable::write, sink)
        });
        section(Part::Ties, &|sink| write_records(self.ties, sink));
        section(Part::ContactRules, &|sink| {
            write_all(self.contact_rules, sink)
        });
        section(Part::Characters, &|sink| {
            write_records(self.characters, sink)
        });
        section(Part::Timeline, &|sink| write_records(self.timeline, sink));
        section(Part::Probes, &|sink| write_records(self.probes, sink));
        section(Part::Script, &|sink| write_all(self.script, sink));
        section(Part::Expiries, &|sink| write_all(self.expiries, sink));
        section(Part::Logic, &|sink| self.logic.write(sink));
        section(Part::Rules, &|sink| self.rules.write(sink));
        section(Part::Pools, &|sink| self.pools.write(sink));

        section(Part::Name, &|sink| sink(self.name.as_bytes()));
        section(Part::Description, &|sink| sink(self.description.as_bytes()));
        let labels = [
            self.labels,
            self.joint_labels,
            self.probe_labels,
            self.deformable_labels,
        ];
        let mut text_length = 0;
        for (part, labels) in [
            Part::Looks,
            Part::JointLooks,
            Part::ProbeLooks,
            Part::DeformableLooks,
        ]
        .into_iter()
        .zip(labels)
        {
            section(part, &|sink| _ = write_looks(labels, text_length, sink));
            text_length = write_looks(labels, text_length, &mut |_| {});
        }
        section(Part::Text, &|sink| {
            for label in labels.into_iter().flatten() {
                sink(label.name.as_bytes());
            }
        });
        section(Part::Show, &|sink| self.logic.show.write(sink));
        section(Part::Route, &|sink| write_all(self.route, sink));
        for part in Part::ART {
            section(part, &|sink| self.art.write(part, sink));
        }
        writer.finish(sink);
    }
}

/// Their names follow `name_start` bytes of text. Returns where they end.
fn write_looks(labels: &[Label<'_>], mut name_start: u32, sink: &mut Sink) -> u32 {
    for &Label { name, colour } in labels {
        let name_length = narrow(name.len());
        let look = Look {
            name_start,
            name_length,
            colour,
        };
        look.write(sink);
        name_start = name_start.saturating_add(name_length);
    }
    name_start
}
