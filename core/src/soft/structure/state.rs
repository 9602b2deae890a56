//! A structure as the world stores it.

use bytemuck::{Pod, Zeroable};

use super::{Flexibility, Load, StructureDef};
use crate::math::{Scaled, V3};
use crate::soft::layout::layout;
use crate::{BodyId, Error, GeometryId, Pose, Quat, Real, Vec3};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Counts {
    pub(super) nodes: u32,
    pub(super) loadable: u32,
    /// The loadable nodes if there is a deck, or else 0.
    pub(super) bearing: u32,
    /// The vertices of the deck, if there is one.
    pub(super) vertices: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Head {
    counts: Counts,
    table: u64,
    /// Zero for none.
    deck: u64,
    position: Vec3,
    rotation: [Real; 4],
    /// That under which the responses were found.
    pub(super) gravity: Vec3,
    /// A digest of the deck's contacts while they sleep and are borne in full. Zero otherwise.
    pub resting: u64,
    /// A response is scaled by 2 to this power, besides the table's own.
    pub(super) exponent: i32,
    /// 1 if the loads have changed since the responses were found, or the deck is still on its way.
    pub is_stale: u32,
}

layout! {
    StructureRef, StructureMut, StructureWork: Head, |counts: Counts|
    state {
        /// By column, in newtons in the world's frame: those that were set.
        loads: Vec3[counts.loadable],
        /// The same of what stands on the deck, smoothed.
        borne: Vec3[counts.bearing],
        /// By node and own axis: its displacement or, if it is held, its support's force.
        responses: [i32; 3][counts.nodes],
        /// By vertex of the deck: its displacement when the deck last woke what is on it.
        woken: V3<20>[counts.vertices],
    }
    scratch {
        /// By column, and one for the weight.
        forces: Vec3[counts.loadable + 1],
        /// Where the deck's are to go.
        vertices: Vec3[counts.vertices],
    }
}

impl Head {
    pub fn table(&self) -> GeometryId {
        GeometryId::from_bits(self.table)
    }

    pub fn deck(&self) -> Option<BodyId> {
        (self.deck != 0).then_some(BodyId::from_bits(self.deck))
    }

    pub fn pose(&self) -> Pose {
        let [x, y, z, w] = self.rotation;
        Pose::new(self.position, Quat::new(x, y, z, w))
    }
}

impl<'a> StructureMut<'a> {
    /// Fills `room` from a definition that was checked. `table` is where the world keeps its table.
    pub fn create(room: &'a mut [u64], def: &StructureDef<'_>, table: GeometryId) -> Self {
        let rotation = def.pose.rotation.normalized().unwrap_or(Quat::IDENTITY);
        let head = Head {
            counts: def.counts(),
            table: table.to_bits(),
            deck: def.deck.map_or(0, BodyId::to_bits),
            position: def.pose.position,
            rotation: rotation.to_array(),
            is_stale: 1,
            ..Head::zeroed()
        };
        let structure = Self::blank(room, &head);
        for load in def.loads.iter() {
            if let Some(column) = def.table.column_of(load.node) {
                structure.loads[column] += load.force;
            }
        }
        structure
    }

    pub fn as_ref(&self) -> StructureRef<'_> {
        StructureRef {
            head: self.head,
            loads: self.loads,
            borne: self.borne,
            responses: self.responses,
            woken: self.woken,
        }
    }

    pub fn set_load(&mut self, table: &Flexibility<'_>, load: Load) -> Result<(), Error> {
        let old = core::mem::replace(&mut self.loads[load.check(table)?], load.force);
        self.head.is_stale |= u32::from(old != load.force);
        Ok(())
    }
}

impl StructureRef<'_> {
    /// In metres, in the structure's own frame.
    pub fn displacement(&self, table: &Flexibility<'_>, node: u32) -> Vec3 {
        let in_metres = |part: i32| self.in_metres(table, part.into()).to_real();
        self.moved(table, node).map(in_metres).into()
    }

    /// The same as it is stored.
    pub(super) fn moved(&self, table: &Flexibility<'_>, node: u32) -> [i32; 3] {
        let (held, response) = (table.held(node), self.responses[node as usize]);
        core::array::from_fn(|axis| if held[axis] { 0 } else { response[axis] })
    }

    pub(super) fn in_metres(&self, table: &Flexibility<'_>, moved: i64) -> Scaled {
        Scaled::new(
            moved,
            self.head.exponent + table.header.displacement_exponent,
        )
    }

    /// All that is on the node of a column.
    pub(super) fn total(&self, column: usize) -> Vec3 {
        let set = self.loads[column];
        self.borne.get(column).map_or(set, |&borne| set + borne)
    }
}
