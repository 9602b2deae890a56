//! Adding a level's deformable things to its world, and changing them.

use bytemuck::Zeroable;
use truestep::query::Bounds;
use truestep::{Deformable, DeformableDef, DeformableId, Emitter, Error, FluidDef, Items, limits};

use super::{Game, GameError, Item, Site};
use crate::deformable::{DeformableChange, FLUIDS, IS_BUILT, STRUCTURES, Tie, WEBS};
use crate::level::Level;
use crate::wire::Place;

const OUTLETS: usize = *limits::OUTLETS.end() as usize;

impl Site {
    fn place_deformable<'a>(&self, mut def: DeformableDef<'a>) -> DeformableDef<'a> {
        match &mut def {
            DeformableDef::Soft(soft) => soft.pose.position += self.offset,
            DeformableDef::Structure(structure) if STRUCTURES => {
                structure.pose.position += self.offset;
                structure.deck = structure.deck.map(|deck| self.body(deck.index()));
            }
            DeformableDef::Loop(cloth) => cloth.position += self.offset,
            DeformableDef::Breakable(whole) => whole.body = self.body(whole.body.index()),
            _ => {}
        }
        def
    }
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    /// One of the level's deformable things, unless it has been removed. [`Level`](crate::Level) has its name.
    pub fn deformable(&self, index: u32) -> Option<Deformable<'_>> {
        IS_BUILT.then(|| self.world.deformable(self.site.deformable(index)).ok())?
    }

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

    /// Not inlined, as a definition takes much of a chip's stack.
    #[inline(never)]
    pub(crate) fn spawn_deformables(&mut self) -> Result<(), GameError> {
        let (site, layout) = (self.site, self.level().layout());
        for index in 0..self.level().deformable_count() {
            let is_moved = FLUIDS && site.offset != truestep::Vec3::ZERO;
            let added = is_moved.then(|| self.add_moved_fluid(index)).flatten();
            let id = added.unwrap_or_else(|| {
                self.world.add_baked_deformable(|baked| {
                    let def = Level::from_layout(baked, layout).deformable(index)?;
                    Some(site.place_deformable(def))
                })
            });
            let id = id.map_err(GameError::of(Item::Deformable(index)))?;
            self.site.deformables = id.to_bits() - u64::from(index);
        }
        Ok(())
    }

    /// `None` if it is no fluid, or one that the engine will refuse anywhere. Its lists are in the world's coordinates,
    /// so they are copied: a level that is not moved is spared that stack.
    #[inline(never)]
    fn add_moved_fluid(&mut self, index: u32) -> Option<Result<DeformableId, Error>> {
        let DeformableDef::Fluid(stored) = self.level().deformable(index)? else {
            return None;
        };
        let (mut emitters, mut drains) =
            ([Emitter::zeroed(); OUTLETS], [Bounds::zeroed(); OUTLETS]);
        let emitters = emitters.get_mut(..stored.emitters.len())?;
        let drains = drains.get_mut(..stored.drains.len())?;
        let offset = self.site.offset;
        for (room, emitter) in emitters.iter_mut().zip(stored.emitters.iter()) {
            *room = emitter;
            room.position += offset;
        }
        for (room, drain) in drains.iter_mut().zip(stored.drains.iter()) {
            *room = drain.moved_by(offset);
        }
        let mut def = without_lists(&stored);
        def.fill = def.fill.map(|fill| fill.moved_by(offset));
        (def.emitters, def.drains) = (Items::new(emitters), Items::new(drains));
        Some(self.world.add_deformable(def))
    }

    #[inline(never)]
    pub(crate) fn spawn_ties(&mut self) -> Result<(), GameError> {
        let (site, mut place) = (self.site, Place::START);
        for index in 0.. {
            let Some(tie) = WEBS.then(|| self.level().ties().next(&mut place)).flatten() else {
                break;
            };
            let tied = match tie {
                Tie::Anchor {
                    deformable,
                    node,
                    slot,
                    collide,
                } => (self.world).anchor_node(
                    site.deformable(deformable),
                    node,
                    site.body(slot),
                    collide,
                ),
                Tie::Link {
                    deformables,
                    nodes,
                    length,
                } => {
                    let end = |side: usize| (site.deformable(deformables[side]), nodes[side]);
                    self.world.link_nodes(end(0), end(1), length)
                }
            };
            tied.map_err(GameError::of(Item::Tie(index)))?;
        }
        Ok(())
    }
}

/// A copy that borrows nothing from the level, which the world holds.
fn without_lists<'a>(stored: &FluidDef<'_>) -> FluidDef<'a> {
    let mut def = FluidDef::new(stored.spacing);
    (def.fill, def.velocity, def.particles) = (stored.fill, stored.velocity, stored.particles);
    (def.density, def.viscosity, def.damping) = (stored.density, stored.viscosity, stored.damping);
    (def.gravity_scale, def.filter, def.user_data) =
        (stored.gravity_scale, stored.filter, stored.user_data);
    (def.divisions, def.contacts) = (stored.divisions, stored.contacts);
    def
}
