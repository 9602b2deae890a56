//! Writing a baked level.

use truestep::{BodyDef, VehicleDef, WorldDef};

use super::layout::Part;
use super::pools::PoolLimits;
use super::records::{Cue, Expiry, Look, StoredVehicle, TerrainDef, Waypoint, vehicle_slots};
use crate::container::{FileKind, Writer, append_to};
use crate::rules::Rules;
use crate::wire::{Sink, Wire, write_all};

/// The name and colour of one slot. Neither affects the simulation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Label<'a> {
    /// Empty for no name.
    pub name: &'a str,
    /// Red, green and blue; `None` leaves the choice to the renderer.
    pub colour: Option<[u8; 3]>,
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
    /// Gravity and sleep. The rate is always [`STEPS_PER_SECOND`](crate::STEPS_PER_SECOND).
    pub world: WorldDef,
    /// The ground, with its samples row by row, each two little-endian bytes.
    pub terrain: Option<(TerrainDef, &'a [u8])>,
    /// Bodies of any shape but a height field.
    pub bodies: &'a [BodyDef],
    /// The first is the player's.
    pub vehicles: &'a [VehicleDef<'a>],
    /// Scripted controls, in order of step.
    pub script: &'a [Cue],
    /// When bodies are removed, sorted.
    pub expiries: &'a [Expiry],
    /// How to win and to lose.
    pub rules: Rules,
    /// Pool sizes that replace the estimates.
    pub pools: PoolLimits,
    /// One for each slot, in the order that [`Level`](crate::Level) gives. May stop short.
    pub labels: &'a [Label<'a>],
    /// The test driver's way to the goal.
    pub route: &'a [Waypoint],
}

impl LevelDef<'_> {
    /// How many slots a vehicle fills: one for its chassis and one for each wheel.
    pub fn slots_of(vehicle: &VehicleDef<'_>) -> u32 {
        vehicle_slots(vehicle)
    }

    /// Appends the baked level to `output`, and hands it back.
    pub fn write<W: Extend<u8>>(&self, mut output: W) -> W {
        self.write_sections(&mut append_to(&mut output));
        output
    }

    fn write_sections(&self, sink: &mut Sink) {
        let mut writer = Writer::new(FileKind::Level, sink);
        let mut section =
            |part: Part, payload: &dyn Fn(&mut Sink)| writer.section(part.tag(), sink, payload);

        section(Part::World, &|sink| self.world.write(sink));
        if let Some((terrain, samples)) = self.terrain {
            section(Part::Terrain, &|sink| {
                terrain.write(sink);
                sink(samples);
            });
        }
        section(Part::Bodies, &|sink| write_all(self.bodies, sink));
        section(Part::Vehicles, &|sink| {
            for vehicle in self.vehicles {
                StoredVehicle::write_def(vehicle, sink);
            }
        });
        section(Part::Script, &|sink| write_all(self.script, sink));
        section(Part::Expiries, &|sink| write_all(self.expiries, sink));
        section(Part::Rules, &|sink| self.rules.write(sink));
        section(Part::Pools, &|sink| self.pools.write(sink));

        section(Part::Name, &|sink| sink(self.name.as_bytes()));
        section(Part::Description, &|sink| sink(self.description.as_bytes()));
        section(Part::Looks, &|sink| self.write_looks(sink));
        section(Part::Text, &|sink| {
            for label in self.labels {
                sink(label.name.as_bytes());
            }
        });
        section(Part::Route, &|sink| write_all(self.route, sink));
        writer.finish(sink);
    }

    fn write_looks(&self, sink: &mut Sink) {
        let mut name_start = 0;
        for &Label { name, colour } in self.labels {
            let name_length = u32::try_from(name.len()).unwrap_or(u32::MAX);
            let look = Look {
                name_start,
                name_length,
                colour,
            };
            look.write(sink);
            name_start = name_start.saturating_add(name_length);
        }
    }
}
