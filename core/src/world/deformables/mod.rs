//! Things that bend, flow and break, in a world: adding, finding and removing them.

mod arena;
mod changes;
mod fracture;
mod holds;
mod rest;
mod step;
mod structures;
mod surroundings;

pub(super) use self::arena::bytes_needed;
use self::arena::{Bench, Shelf};
use super::World;
use super::store::{Store, View};
use crate::carve::{take, take_mut};
use crate::features::{CLOTH, FLUIDS, FRACTURE, STRUCTURES, WEBS};
use crate::soft::fluid::FluidRef;
use crate::soft::web::WebRef;
use crate::soft::{BreakableRef, Entry, Kind, LoopHead, Sizes};
use crate::{
    Breakable, ClothLoop, Deformable, DeformableDef, DeformableError, DeformableId, Error,
    Flipbook, Fluid, GeometryError, GeometryId, Soft,
};

/// Builds a thing in the room that it is given.
type Build<'a, S> = &'a mut dyn FnMut(&mut S, &mut [u64]) -> Result<Sizes, Error>;

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// Adds something that bends, flows or breaks. [`SoftDef`](crate::SoftDef) and [`FluidDef`](crate::FluidDef) have
    /// examples.
    ///
    /// A table, such as a [`Flipbook`], takes one of [`Capacity::geometries`](crate::Capacity::geometries), and is
    /// copied to [`Capacity::geometry_bytes`](crate::Capacity::geometry_bytes).
    ///
    /// # Errors
    /// Those of [`DeformableDef::validate`], or [`Error::Full`].
    pub fn add_deformable<'a>(
        &mut self,
        def: impl Into<DeformableDef<'a>>,
    ) -> Result<DeformableId, Error> {
        self.store().add_deformable(&def.into())
    }

    /// The same for a definition that `read` finds in the world's read-only bytes. A table stays there.
    ///
    /// # Errors
    /// Those of [`add_deformable`](Self::add_deformable), or [`Error::Geometry`] if it finds none.
    pub fn add_baked_deformable(
        &mut self,
        read: impl for<'b> FnOnce(&'b [u8]) -> Option<DeformableDef<'b>>,
    ) -> Result<DeformableId, Error> {
        let mut store = self.store();
        let def = read(store.baked).ok_or(GeometryError::Malformed("definition"))?;
        store.add_deformable(&def)
    }

    /// Removes one, with its anchors and links, and wakes what was near it.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn remove_deformable(&mut self, id: DeformableId) -> Result<(), Error> {
        self.store().remove_deformable(id)
    }

    /// Any of them, to read.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn deformable(&self, id: DeformableId) -> Result<Deformable<'_>, Error> {
        let view = self.view();
        view.deformable(view.shelf().find(id)?)
            .ok_or(Error::StaleHandle)
    }

    /// All of them, by rising [`DeformableId::index`].
    pub fn deformables(&self) -> impl Iterator<Item = (DeformableId, Deformable<'_>)> {
        let view = self.view();
        (0..)
            .zip(view.shelf().entries)
            .filter_map(move |(index, entry)| {
                let generation = entry.generation;
                Some((DeformableId { index, generation }, view.deformable(entry)?))
            })
    }

    /// A rope, a cloth or a soft body, to read.
    ///
    /// # Errors
    /// [`Error::StaleHandle`] or [`DeformableError::WrongKind`].
    pub fn soft(&self, id: DeformableId) -> Result<Soft<'_>, Error> {
        self.view().web(id).map(Soft)
    }

    /// A fluid, to read.
    ///
    /// # Errors
    /// [`Error::StaleHandle`] or [`DeformableError::WrongKind`].
    pub fn fluid(&self, id: DeformableId) -> Result<Fluid<'_>, Error> {
        match self.deformable(id)? {
            Deformable::Fluid(fluid) => Ok(fluid),
            _ => Err(DeformableError::WrongKind("a fluid").into()),
        }
    }

    /// The `user_data` of its definition. A loop has none, and gives 0.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn deformable_user_data(&self, id: DeformableId) -> Result<u64, Error> {
        Ok(self.view().shelf().find(id)?.user_data)
    }

    /// The bytes of [`Capacity::deformable_bytes`](crate::Capacity::deformable_bytes) that are in use.
    #[must_use]
    pub fn deformable_bytes_used(&self) -> u32 {
        bytes_needed(bytemuck::must_cast_slice(self.view().deformable_state())) as u32
    }
}

impl<'a> View<'a> {
    fn deformable_state(&self) -> &'a [u64] {
        &self.deformables[..self.header.deformable_words() as usize]
    }

    fn shelf(&self) -> Shelf<'a> {
        Shelf::new(self.deformable_state())
    }

    /// Whether it has anything for which `is_counted` holds.
    pub(super) fn has_deformable(&self, is_counted: fn(&Deformable<'_>) -> bool) -> bool {
        self.shelf()
            .entries
            .iter()
            .filter_map(|entry| self.deformable(entry))
            .any(|thing| is_counted(&thing))
    }

    fn web(&self, id: DeformableId) -> Result<WebRef<'a>, Error> {
        match self.deformable(self.shelf().find(id)?) {
            Some(Deformable::Soft(Soft(web))) => Ok(web),
            _ => Err(DeformableError::WrongKind("a rope, a cloth or a soft body").into()),
        }
    }

    fn deformable(&self, entry: &Entry) -> Option<Deformable<'a>> {
        let mut state = self.shelf().state(entry);
        Some(match entry.kind {
            Kind::WEB if WEBS => Deformable::Soft(Soft(WebRef::new(state))),
            Kind::FLUID if FLUIDS => Deformable::Fluid(Fluid(FluidRef::new(state))),
            Kind::STRUCTURE if STRUCTURES => Deformable::Structure(self.structure(state)?),
            Kind::LOOP if CLOTH => {
                let head: LoopHead = take(&mut state, 1)[0];
                let book =
                    Flipbook::trusted(self.shapes().table(GeometryId::from_bits(head.table))?);
                Deformable::Loop(ClothLoop::new(
                    book,
                    head.origin,
                    self.header.steps,
                    self.header.timing.rate,
                ))
            }
            Kind::BREAKABLE if FRACTURE => {
                Deformable::Breakable(Breakable(BreakableRef::new(state)))
            }
            _ => return None,
        })
    }
}

impl Store<'_> {
    /// Lends the arena, which is not empty, beside the rest of the world.
    fn with_bench<T>(&mut self, work: impl FnOnce(&mut Self, &mut Bench<'_>) -> T) -> T {
        let arena = core::mem::take(&mut self.deformables);
        let result = work(self, &mut Bench::new(arena, self.header.deformable_words));
        self.deformables = arena;
        result
    }

    fn add_deformable(&mut self, def: &DeformableDef<'_>) -> Result<DeformableId, Error> {
        def.validate()?;
        let timing = &{ self.header.timing };
        match def {
            DeformableDef::Soft(def) if WEBS => self
                .add_thing((Kind::WEB, def.sizes(), def.user_data), &mut |_, room| {
                    def.build(timing, room)
                }),
            DeformableDef::Fluid(def) if FLUIDS => self
                .add_thing((Kind::FLUID, def.sizes(), def.user_data), &mut |_, room| {
                    Ok(def.build(timing, room))
                }),
            DeformableDef::Structure(def) if STRUCTURES => self.add_structure(def),
            DeformableDef::Loop(def) if CLOTH => {
                self.add_thing((Kind::LOOP, LoopHead::SIZES, 0), &mut |world, mut room| {
                    let table = world.add_table(def.flipbook.as_bytes())?.to_bits();
                    take_mut(&mut room, 1)[0] = LoopHead {
                        origin: def.position,
                        table,
                    };
                    Ok(LoopHead::SIZES)
                })
            }
            DeformableDef::Breakable(def) if FRACTURE => {
                let thing = (Kind::BREAKABLE, def.sizes(), def.user_data);
                self.add_thing(thing, &mut |world, room| world.build_breakable(def, room))
            }
            // Its own check has refused it.
            _ => Err(Error::FeatureOff("deformables")),
        }
    }

    /// See [`arena::add`]. Nothing fails after `build` has succeeded.
    fn add_thing(
        &mut self,
        thing: (Kind, Sizes, u64),
        build: Build<'_, Self>,
    ) -> Result<DeformableId, Error> {
        let (words, mut used) = (
            core::mem::take(&mut self.deformables),
            self.header.deformable_words,
        );
        let added = arena::add((words, &mut used), thing, &mut |room| build(self, room));
        (self.deformables, self.header.deformable_words) = (words, used);
        added
    }

    fn remove_deformable(&mut self, id: DeformableId) -> Result<(), Error> {
        let entry = *self.view().shelf().find(id)?;
        self.with_bench(|world, bench| {
            world.wake_around(bench, &entry);
            if STRUCTURES && entry.kind == Kind::STRUCTURE {
                world.forget_structure(bench, &entry);
            }
            if entry.kind == Kind::LOOP {
                let head: LoopHead = take(&mut bench.shelf().state(&entry), 1)[0];
                _ = world.remove_geometry(GeometryId::from_bits(head.table));
            }
        });
        arena::remove(
            (self.deformables, &mut self.header.deformable_words),
            id.index,
        );
        Ok(())
    }
}
