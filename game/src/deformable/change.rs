//! What an action does to a deformable thing.

use truestep::{Emitter, Error, Vec3};

use super::{FLUIDS, IS_BUILT, STRUCTURES, WEBS};
use crate::Game;
use crate::wire::wire_enum;

/// What an [`Action`](crate::Action) does to a deformable thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeformableChange {
    /// A force on one node, or else on all of them together.
    Force(Vec3, Option<u32>),
    /// Holds a node where it is.
    Pin(u32),
    /// Frees a node of its pin, its anchor, and the links that start at it.
    Release(u32),
    /// Replaces one of a fluid's emitters.
    Emitter(u32, Emitter),
    /// Removes it.
    Remove,
    /// Replaces the force on a node of a structure.
    Load(u32, Vec3),
}

wire_enum!(DeformableChange, if IS_BUILT, {
    0 => Force(force, node),
    1 => Pin(node),
    2 => Release(node),
    3 => Emitter(index, emitter),
    4 => Remove,
    5 => Load(node, force),
});

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    pub(crate) fn change_deformable(
        &mut self,
        index: u32,
        change: DeformableChange,
    ) -> Result<(), Error> {
        let (id, world) = (self.site.deformable(index), &mut self.world);
        match change {
            DeformableChange::Force(force, None) if WEBS => world.apply_soft_force(id, force),
            DeformableChange::Force(force, Some(node)) if WEBS => {
                world.apply_node_force(id, node, force)
            }
            DeformableChange::Pin(node) if WEBS => world.pin_node(id, node),
            DeformableChange::Release(node) if WEBS => world.release_node(id, node),
            DeformableChange::Emitter(index, mut emitter) if FLUIDS => {
                emitter.position += self.site.offset;
                world.set_emitter(id, index, emitter)
            }
            DeformableChange::Load(node, force) if STRUCTURES => world.set_load(id, node, force),
            DeformableChange::Remove if IS_BUILT => {
                // The baker made a structure's deck, so no action can name that.
                let structure = STRUCTURES.then(|| world.structure(id).ok()).flatten();
                if let Some(deck) = structure.and_then(|structure| structure.deck()) {
                    _ = world.remove_body(deck);
                }
                world.remove_deformable(id)
            }
            _ => Err(Error::FeatureOff("deformables")),
        }
    }
}
