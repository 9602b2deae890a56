//! Baked levels: integers only, checked once and then read in place.

mod check;
mod def;
mod geometry;
mod logic;
mod pools;
mod records;

use core::fmt;
use core::ops::Range;

use truestep::{
    BodyDef, BodyId, Capacity, Controls, DeformableDef, ForceField, GeometryId, HeightFieldDef,
    JointDef, WorldDef,
};

pub use def::{Label, LevelDef};
pub use geometry::GeometryDef;
pub(crate) use geometry::StoredGeometry;
pub use pools::PoolLimits;
pub use records::{Cue, Expiry, TerrainDef, Waypoint};

use crate::art::Art;
use crate::container::{self, FileKind, FormatError, Writer, append_to};
use crate::layout::{Layout, Part};
use crate::rules::{Goal, Rules};
use crate::wire::{Fixed, List, Sink, Table, Wire, blob, blob_count, read, read_whole};
use crate::{CharacterDef, ContactRule, Probe, Tie, Timed, deformable};
use pools::Census;
use records::{Look, StoredVehicle};

/// A checked view of a baked level.
///
/// Names and colours are looked up by slot, which is a body's index in the game's world. The
/// terrain takes the first slot, if there is one; then come the bodies, and then each vehicle's
/// chassis followed by its wheels. Each [`Spawner`](crate::logic::Spawner) has a slot after those.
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

    /// Stands for the body in `slot` in a [`LevelDef`]. No world accepts it.
    pub const fn body_handle(slot: u32) -> BodyId {
        BodyId::from_bits(slot as u64)
    }

    /// Stands for one of [`LevelDef::geometries`], likewise.
    pub const fn geometry_handle(index: u32) -> GeometryId {
        GeometryId::from_bits(index as u64)
    }

    /// The whole baked file.
    pub fn as_bytes(&self) -> &'a [u8] {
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
        Census::of(self).for_chip(self.pool_limits())
    }

    /// Pools with room for the densest pile, where memory is cheap.
    pub fn host_capacity(&self) -> Capacity {
        Census::of(self).for_host(self.pool_limits())
    }

    /// The [`capacity`](Self::capacity) without the spare room that its author asked for: enough to look at step 0.
    pub fn starting_capacity(&self) -> Capacity {
        Census::of(self).for_start(self.pool_limits())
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
        self.numbered_route(0)
    }

    /// That for 0, and for higher numbers the level's other routes.
    pub fn numbered_route(&self, number: u8) -> impl Iterator<Item = Waypoint> + use<'a> {
        let all = self.table::<Waypoint>(Part::Route).iter();
        all.filter(move |waypoint| waypoint.route == number)
    }

    /// How many bodies it starts with, besides its terrain and the parts of its vehicles.
    pub fn body_count(&self) -> u32 {
        self.bodies().len() as u32
    }

    /// How many vehicles it starts with.
    pub fn vehicle_count(&self) -> u32 {
        self.vehicles().len() as u32
    }

    /// How many joints it starts with.
    pub fn joint_count(&self) -> u32 {
        self.joints().len() as u32
    }

    /// The name of the body in `slot`. A chassis has its vehicle's.
    pub fn body_name(&self, slot: u32) -> Option<&'a str> {
        self.label(Part::Looks, slot)
    }

    /// The name of a joint, by its index in the level, which is also its index in the world.
    pub fn joint_name(&self, index: u32) -> Option<&'a str> {
        self.label(Part::JointLooks, index)
    }

    /// What is asked of the world after every step. [`Game::read`](crate::Game::read) answers.
    pub fn probes(&self) -> impl Iterator<Item = Probe> + use<'a> {
        self.list(Part::Probes).iter()
    }

    /// The name of one of [`probes`](Self::probes).
    pub fn probe_name(&self, index: u32) -> Option<&'a str> {
        self.label(Part::ProbeLooks, index)
    }

    /// How many ropes, cloths, soft bodies, fluids and the like it starts with.
    pub fn deformable_count(&self) -> u32 {
        match deformable::IS_BUILT {
            true => blob_count(self.payload(Part::Deformables)),
            false => 0,
        }
    }

    /// How one of them starts. Its index in the level is also its index in the world.
    pub fn deformable(&self, index: u32) -> Option<DeformableDef<'a>> {
        deformable::read(blob(self.payload(Part::Deformables), index)?)
    }

    /// The bytes that it takes of the level, without its skin.
    #[doc(hidden)]
    pub fn deformable_stored_bytes(&self, index: u32) -> usize {
        blob(self.payload(Part::Deformables), index).map_or(0, <[u8]>::len)
    }

    /// Its name.
    pub fn deformable_name(&self, index: u32) -> Option<&'a str> {
        self.label(Part::DeformableLooks, index)
    }

    /// Its red, green and blue, if the level chooses them.
    pub fn deformable_colour(&self, index: u32) -> Option<[u8; 3]> {
        self.table::<Look>(Part::DeformableLooks)
            .get(index as usize)?
            .colour
    }

    fn label(&self, part: Part, index: u32) -> Option<&'a str> {
        let look: Look = self.table(part).get(index as usize)?;
        let text = self.payload(Part::Text).get(look.name_start as usize..)?;
        let name = str::from_utf8(text.get(..look.name_length as usize)?).ok()?;
        (!name.is_empty()).then_some(name)
    }

    /// The red, green and blue of the body in `slot`, if the level chooses them.
    pub fn body_colour(&self, slot: u32) -> Option<[u8; 3]> {
        self.table::<Look>(Part::Looks).get(slot as usize)?.colour
    }

    /// The bytes that its terrain takes, if that is bare samples and not a geometry.
    #[doc(hidden)]
    pub fn terrain_bytes(&self) -> Option<usize> {
        self.terrain().map(|_| self.payload(Part::Terrain).len())
    }

    /// Its textures, render meshes and the ground's layers. The copy that a replay holds has none.
    pub fn art(&self) -> Art<'a> {
        Art::new(self.bytes, self.layout)
    }

    /// Appends the level without its [`art`](Self::art) to `output`, and hands it back. It simulates alike.
    pub fn write_bare<W: Extend<u8>>(&self, mut output: W) -> W {
        self.write_bare_without(&[], &mut append_to(&mut output));
        output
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

    pub(crate) fn geometries(&self) -> List<'a, StoredGeometry> {
        self.list(Part::Geometries)
    }

    pub(crate) fn geometry(&self, index: u32) -> Option<StoredGeometry> {
        self.geometries().iter().nth(index as usize)
    }

    /// Where in the file a geometry's bytes are.
    pub(crate) fn geometry_offset(&self, start: u32) -> usize {
        self.layout.start(Part::GeometryBytes) + start as usize
    }

    pub(crate) fn bodies(&self) -> List<'a, BodyDef> {
        self.list(Part::Bodies)
    }

    pub(crate) fn joints(&self) -> List<'a, JointDef> {
        self.list(Part::Joints)
    }

    pub(crate) fn fields(&self) -> List<'a, ForceField> {
        self.list(Part::Fields)
    }

    pub(crate) fn ties(&self) -> List<'a, Tie> {
        self.list(Part::Ties)
    }

    pub(crate) fn contact_rules(&self) -> Table<'a, ContactRule> {
        self.table(Part::ContactRules)
    }

    pub(crate) fn characters(&self) -> List<'a, CharacterDef> {
        self.list(Part::Characters)
    }

    pub(crate) fn timeline(&self) -> List<'a, Timed> {
        self.list(Part::Timeline)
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

    /// Writes the copy that a replay holds: one that simulates alike, but is small and cannot be taken
    /// for a built-in level.
    pub(crate) fn write_copy(&self, sink: &mut Sink) {
        self.write_bare_without(&[Part::Name, Part::Description, Part::Route], sink);
    }

    fn write_bare_without(&self, parts: &[Part], sink: &mut Sink) {
        let mut writer = Writer::new(FileKind::Level, sink);
        for section in container::sections(self.bytes) {
            let mut left_out = parts.iter().chain(&Part::ART);
            if !left_out.any(|part| part.tag() == section.tag) {
                writer.section(section.tag, sink, &|sink| sink(section.payload));
            }
        }
        writer.finish(sink);
    }

    fn pool_limits(&self) -> PoolLimits {
        self.record(Part::Pools).unwrap_or_default()
    }

    pub(crate) fn payload(&self, part: Part) -> &'a [u8] {
        self.layout.payload(part, self.bytes)
    }

    fn record<T: Wire>(&self, part: Part) -> Option<T> {
        read_whole(self.payload(part))
    }

    pub(crate) fn table<T: Fixed>(&self, part: Part) -> Table<'a, T> {
        Table::new(self.payload(part))
    }

    fn list<T: Wire>(&self, part: Part) -> List<'a, T> {
        List::new(self.payload(part))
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
