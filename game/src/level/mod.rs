//! Baked levels: integers only, checked once and then read in place.

mod def;
mod layout;
mod pools;
mod records;

use core::fmt;
use core::ops::Range;

use truestep::{BodyDef, Capacity, Controls, HeightFieldDef, Real, WorldDef};

pub use def::{Label, LevelDef};
pub(crate) use layout::Layout;
pub use pools::PoolLimits;
pub use records::{Cue, Expiry, TerrainDef, Waypoint};

use crate::container::{self, FileKind, FormatError, Writer};
use crate::rules::{Goal, Rules};
use crate::wire::{Sink, Table, Wire, read, read_whole};
use layout::Part;
use pools::Census;
use records::{Look, StoredVehicle};

/// A checked view of a baked level.
///
/// Names and colours are looked up by slot, which is a body's index in the game's world. The
/// terrain takes the first slot, if there is one; then come the bodies, and then each vehicle's
/// chassis followed by its wheels.
#[derive(Clone, Copy)]
pub struct Level<'a> {
    bytes: &'a [u8],
    layout: Layout,
}

impl<'a> Level<'a> {
    /// Checks a baked level. The bytes may have any alignment.
    ///
    /// # Errors
    ///
    /// If they are foreign, truncated, damaged or from a newer format. The engine checks the
    /// ranges of the values later, when a game starts.
    pub fn parse(bytes: &'a [u8]) -> Result<Self, FormatError> {
        container::check(bytes, FileKind::Level)?;
        let level = Self::from_layout(bytes, Layout::of(bytes)?);
        level.check_parts()?;
        Ok(level)
    }

    fn check_parts(&self) -> Result<(), FormatError> {
        let require = |part: Part, sound: bool| match sound {
            true => Ok(()),
            false if self.payload(part).is_empty() => Err(FormatError::MissingSection(part.tag())),
            false => Err(FormatError::Malformed(part.tag())),
        };
        require(Part::World, self.record::<WorldDef>(Part::World).is_some())?;
        require(Part::Terrain, self.terrain_is_sound())?;
        require(Part::Bodies, self.bodies().is_valid())?;
        require(Part::Vehicles, self.vehicles().is_valid())?;
        require(Part::Script, self.script_is_sound())?;
        require(Part::Expiries, self.expiries_are_sound())?;
        require(Part::Rules, self.record::<Rules>(Part::Rules).is_some())?;
        require(
            Part::Pools,
            self.record::<PoolLimits>(Part::Pools).is_some(),
        )?;
        for part in [Part::Name, Part::Description, Part::Text] {
            require(part, str::from_utf8(self.payload(part)).is_ok())?;
        }
        require(Part::Looks, self.table::<Look>(Part::Looks).is_valid())?;
        require(Part::Route, self.table::<Waypoint>(Part::Route).is_valid())
    }

    fn terrain_is_sound(&self) -> bool {
        let mut payload = self.payload(Part::Terrain);
        payload.is_empty()
            || read::<TerrainDef>(&mut payload).is_some_and(|terrain| {
                let samples = u64::from(terrain.columns) * u64::from(terrain.rows);
                samples.checked_mul(2) == Some(payload.len() as u64)
            })
    }

    fn script_is_sound(&self) -> bool {
        let script = self.table::<Cue>(Part::Script);
        let signed = -Real::ONE..=Real::ONE;
        let in_range = |Cue { controls, .. }| {
            signed.contains(&controls.throttle)
                && signed.contains(&controls.steer)
                && (Real::ZERO..=Real::ONE).contains(&controls.brake)
        };
        script.is_valid()
            && script.iter().all(in_range)
            && script.iter().is_sorted_by_key(|cue| cue.step)
    }

    fn expiries_are_sound(&self) -> bool {
        let expiries = self.expiries();
        let before_vehicles = usize::from(self.terrain().is_some()) + self.bodies().len();
        let allowed = |Expiry { step, slot }| step > 0 && (slot as usize) < before_vehicles;
        expiries.is_valid() && expiries.iter().all(allowed) && expiries.iter().is_sorted()
    }

    /// The whole baked file.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The level's name. It is empty in the copy that a replay holds.
    pub fn name(&self) -> &'a str {
        self.text(Part::Name)
    }

    /// A sentence about the level.
    pub fn description(&self) -> &'a str {
        self.text(Part::Description)
    }

    /// Identifies what is simulated. Levels that differ only in names, looks or capacity share it.
    pub fn simulation_id(&self) -> u64 {
        self.layout.simulation_id
    }

    /// Pools that are just large enough for ordinary play: what a chip should reserve.
    pub fn capacity(&self) -> Capacity {
        self.census().for_chip(self.pool_limits())
    }

    /// Pools with room for the densest pile, where memory is cheap.
    pub fn host_capacity(&self) -> Capacity {
        self.census().for_host(self.pool_limits())
    }

    /// The flag to drive to.
    pub fn goal(&self) -> Option<Goal> {
        self.rules().goal
    }

    /// The number of steps after which the game is lost.
    pub fn time_limit(&self) -> Option<u32> {
        self.rules().time_limit
    }

    /// The way to the goal that the test driver takes.
    pub fn route(&self) -> impl Iterator<Item = Waypoint> + use<'a> {
        self.table(Part::Route).iter()
    }

    /// The name of the body in `slot`. A chassis has its vehicle's.
    pub fn body_name(&self, slot: usize) -> Option<&'a str> {
        let look: Look = self.table(Part::Looks).get(slot)?;
        let text = self.payload(Part::Text).get(look.name_start as usize..)?;
        let name = str::from_utf8(text.get(..look.name_length as usize)?).ok()?;
        (!name.is_empty()).then_some(name)
    }

    /// The red, green and blue of the body in `slot`, if the level chooses them.
    pub fn colour(&self, slot: usize) -> Option<[u8; 3]> {
        self.table::<Look>(Part::Looks).get(slot)?.colour
    }

    pub(crate) fn from_layout(bytes: &'a [u8], layout: Layout) -> Self {
        Self { bytes, layout }
    }

    pub(crate) fn layout(&self) -> Layout {
        self.layout
    }

    pub(crate) fn world(&self) -> WorldDef {
        self.record(Part::World).unwrap_or_default()
    }

    pub(crate) fn rules(&self) -> Rules {
        self.record(Part::Rules).unwrap_or_default()
    }

    pub(crate) fn terrain(&self) -> Option<(HeightFieldDef, TerrainDef)> {
        let terrain: TerrainDef = read(&mut self.payload(Part::Terrain))?;
        let samples = self.layout.start(Part::Terrain) + TerrainDef::SIZE;
        Some((terrain.height_field(samples), terrain))
    }

    pub(crate) fn bodies(&self) -> Table<'a, BodyDef> {
        self.table(Part::Bodies)
    }

    pub(crate) fn vehicles(&self) -> Table<'a, StoredVehicle> {
        self.table(Part::Vehicles)
    }

    pub(crate) fn expiries(&self) -> Table<'a, Expiry> {
        self.table(Part::Expiries)
    }

    /// The entries of [`Self::expiries`] that fall on `step`.
    pub(crate) fn expiring(&self, step: u64) -> Range<usize> {
        let expiries = self.expiries();
        let first = expiries.partition_point(|expiry| u64::from(expiry.step) < step);
        first..expiries.partition_point(|expiry| u64::from(expiry.step) <= step)
    }

    /// What the script does once `steps` have run, if it has begun.
    pub(crate) fn scripted_controls(&self, steps: u64) -> Option<Controls> {
        let script = self.table::<Cue>(Part::Script);
        let begun = script.partition_point(|cue| u64::from(cue.step) <= steps);
        Some(script.get(begun.checked_sub(1)?)?.controls)
    }

    /// Writes the copy that a replay holds: one that simulates and looks alike, but cannot be taken
    /// for a built-in level.
    pub(crate) fn write_copy(&self, sink: &mut Sink) {
        let left_out = [Part::Name, Part::Description, Part::Route].map(Part::tag);
        let mut writer = Writer::new(FileKind::Level, sink);
        for section in container::sections(self.bytes) {
            if !left_out.contains(&section.tag) {
                writer.section(section.tag, sink, &|sink| sink(section.payload));
            }
        }
        writer.finish(sink);
    }

    fn census(&self) -> Census {
        let mut census = Census::default();
        if self.terrain().is_some() {
            census.count_terrain();
        }
        for body in self.bodies().iter() {
            census.count_body(&body);
        }
        for vehicle in self.vehicles().iter() {
            census.count_vehicle(&vehicle.def());
        }
        census
    }

    fn pool_limits(&self) -> PoolLimits {
        self.record(Part::Pools).unwrap_or_default()
    }

    fn payload(&self, part: Part) -> &'a [u8] {
        self.layout.payload(part, self.bytes)
    }

    fn record<T: Wire>(&self, part: Part) -> Option<T> {
        read_whole(self.payload(part))
    }

    fn table<T: Wire>(&self, part: Part) -> Table<'a, T> {
        Table::new(self.payload(part))
    }

    fn text(&self, part: Part) -> &'a str {
        str::from_utf8(self.payload(part)).unwrap_or_default()
    }
}

impl fmt::Debug for Level<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Level")
            .field("name", &self.name())
            .field("simulation_id", &self.simulation_id())
            .finish_non_exhaustive()
    }
}
