//! Which slot of its level a body has, or comes from if a break or a trigger made it.

use truestep::{Body, BodyId, Deformable};

use super::{Game, Site};
use crate::deformable::FRACTURE;
use crate::logic;

/// Whether a game can have bodies that its level does not start with.
pub(super) const MAKES_BODIES: bool = FRACTURE || logic::IS_BUILT;

impl Site {
    /// `None` for a fragment or what a trigger made, which may have the index of a body that was removed.
    pub(crate) fn slot_of(&self, id: BodyId) -> Option<u32> {
        let slot = id.index();
        (!MAKES_BODIES || slot < self.slots && id == self.body(slot)).then_some(slot)
    }
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    /// The body in a slot of the level, unless it has been removed.
    pub fn body(&self, slot: u32) -> Option<Body<'_>> {
        let id = self.site.body(slot);
        self.slot_of(id).and(self.world.body(id).ok())
    }

    /// A body's slot in the level, by which [`Level`](crate::Level) has its name. A fragment has none, nor has
    /// what a trigger made.
    pub fn slot_of(&self, id: BodyId) -> Option<u32> {
        self.site.slot_of(id)
    }

    /// The same, but for a fragment the slot of the body that it broke from, and for what a trigger made that of its
    /// spawner or its part of a vehicle.
    pub fn source_of(&self, id: BodyId) -> Option<u32> {
        self.slot_of(id).or_else(|| self.made_from(id)).or_else(|| {
            self.world.deformables().find_map(|(_, thing)| match thing {
                Deformable::Breakable(whole) if whole.bodies().any(|body| body == id) => {
                    self.slot_of(whole.body())
                }
                _ => None,
            })
        })
    }
}
