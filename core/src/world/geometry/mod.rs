//! The table of a world's geometry, and the arena that holds what is not baked.
//!
//! The arena has no gaps: what follows a removed geometry moves down.

mod adding;
mod editing;

use bytemuck::{Pod, Zeroable, bytes_of};

use super::World;
use super::store::{Store, View};
use crate::features::{MESHES, SHAPES};
use crate::geometry::{GeometryEntry, Surface};
use crate::limits::{self, MOVING_SIZE};
use crate::math::{Fx, Length};
use crate::shape::Collider;
use crate::slots::Slots;
use crate::{Error, Figure, Geometry, GeometryId, HeightField, Shape};

/// The part of the world's header that is about geometry. All zeros is an empty table.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct GeometryHeader {
    slots: Slots,
    /// How much of the arena is in use, from its start.
    bytes: u32,
}

impl GeometryHeader {
    /// The entries that a snapshot must hold.
    pub fn used_entries(&self) -> u32 {
        self.slots.reached
    }

    /// The bytes of the arena that a snapshot must hold.
    pub fn used_bytes(&self) -> u32 {
        self.bytes
    }
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// A geometry, to read.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn geometry(&self, id: GeometryId) -> Result<Geometry<'_>, Error> {
        self.view().shapes().geometry(id)
    }

    /// The same, for one that is known to be a height field.
    ///
    /// # Errors
    /// [`Error::StaleHandle`] or [`Error::WrongShape`].
    pub fn height_field(&self, id: GeometryId) -> Result<HeightField<'_>, Error> {
        self.view().shapes().height_field(id)
    }

    /// Any shape of this world, for a [`query`](crate::query).
    ///
    /// # Errors
    /// [`Error::StaleHandle`], or those of [`Figure::new`].
    pub fn figure(&self, shape: Shape) -> Result<Figure<'_>, Error> {
        match shape {
            Shape::Geometry(id) => self.geometry(id).map(Figure::from),
            _ => Figure::new(shape),
        }
    }

    /// Every geometry, by rising [`GeometryId::index`].
    pub fn geometries(&self) -> impl Iterator<Item = (GeometryId, Geometry<'_>)> {
        let shapes = self.view().shapes();
        (0..).zip(shapes.used()).filter_map(move |(index, entry)| {
            let id = GeometryId {
                index,
                generation: entry.generation,
            };
            Some((id, shapes.geometry(id).ok()?))
        })
    }

    /// The bytes of [`Capacity::geometry_bytes`](crate::Capacity::geometry_bytes) that are in use.
    #[must_use]
    pub fn geometry_bytes_used(&self) -> u32 {
        self.view().header.geometry.bytes
    }

    /// What [`set_geometry_user_data`](Self::set_geometry_user_data) stored, or 0.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn geometry_user_data(&self, id: GeometryId) -> Result<u64, Error> {
        Ok(self.view().shapes().entry(id)?.user_data)
    }

    /// Stores 64 bits of your own with a geometry. They are part of the state.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn set_geometry_user_data(&mut self, id: GeometryId, user_data: u64) -> Result<(), Error> {
        let store = self.store();
        store.shapes().entry(id)?;
        store.geometries[id.index as usize].user_data = user_data;
        Ok(())
    }
}

/// All that it takes to resolve a collider. It borrows only the geometry, so bodies can change beside it.
#[derive(Clone, Copy)]
pub(super) struct Shapes<'a> {
    pub header: &'a GeometryHeader,
    pub entries: &'a [GeometryEntry],
    pub arena: &'a [u8],
    pub baked: &'a [u8],
}

impl<'a> Shapes<'a> {
    #[inline]
    fn used(self) -> &'a [GeometryEntry] {
        self.header.slots.used(self.entries)
    }

    #[inline]
    fn entry(self, id: GeometryId) -> Result<&'a GeometryEntry, Error> {
        let entry = self.used().get(id.index as usize);
        entry
            .filter(|entry| entry.is_alive() && entry.generation == id.generation)
            .ok_or(Error::StaleHandle)
    }

    #[inline]
    pub fn geometry(self, id: GeometryId) -> Result<Geometry<'a>, Error> {
        self.entry(id)?
            .view(self.arena, self.baked)
            .ok_or(Error::StaleHandle)
    }

    pub fn table(self, id: GeometryId) -> Option<&'a [u8]> {
        self.entry(id).ok()?.table(self.arena, self.baked)
    }

    /// Zero for a stale handle.
    pub fn content_hash(self, id: GeometryId) -> u64 {
        self.entry(id).map_or(0, |entry| entry.content_hash)
    }

    fn height_field(self, id: GeometryId) -> Result<HeightField<'a>, Error> {
        match self.geometry(id)? {
            Geometry::HeightField(field) => Ok(field),
            _ => Err(Error::WrongShape("a height field")),
        }
    }

    /// Makes the checks of a body's shape that need the world.
    pub fn collider_for(self, shape: Shape, moves: bool) -> Result<Collider, Error> {
        let Shape::Geometry(id) = shape else {
            return Ok(Collider::new(shape));
        };
        let geometry = self.geometry(id)?;
        let surface = geometry.surface();
        match (geometry, surface.measures()) {
            (Geometry::Hull(hull), _) if SHAPES => {
                let [low, high] = hull.box_corners();
                if moves {
                    limits::check("size", (high - low).largest(), MOVING_SIZE)?;
                }
                Ok(Collider::for_geometry(
                    id,
                    Length::from_real(low.largest().max(high.largest())),
                    true,
                ))
            }
            (_, Some(measures)) if MESHES => {
                if moves {
                    measures.check_can_move()?;
                }
                // One that is too large to move goes first in any pair, as the second shape must be small.
                let size = measures.radius().map_or(Fx::MAX, |radius| radius.half());
                Ok(Collider::for_geometry(id, size, false))
            }
            _ if moves => Err(Error::ShapeMustBeStatic),
            _ => Ok(Collider::for_geometry(id, Fx::MAX, false)),
        }
    }

    /// `None` only if the read-only bytes have shrunk since the geometry was added.
    #[inline]
    pub fn surface(self, collider: Collider) -> Option<Surface<'a>> {
        match (collider.convex(), collider.geometry()) {
            (Some(shape), _) => Some(Surface::Convex(shape)),
            (_, Some(id)) => self.geometry(id).ok().map(Geometry::surface),
            _ => Some(Surface::Plane),
        }
    }

    /// Feeds the table to the state hash. Each entry has a hash of its bytes.
    pub fn hash(self, mut feed: impl FnMut(&[u8])) {
        for entry in self.used() {
            feed(bytes_of(&entry.without_place()));
        }
    }
}

impl<'a> View<'a> {
    #[inline]
    pub(super) fn shapes(&self) -> Shapes<'a> {
        Shapes {
            header: &self.header.geometry,
            entries: self.geometries,
            arena: self.arena,
            baked: self.baked,
        }
    }
}

impl Store<'_> {
    #[inline]
    pub(super) fn shapes(&self) -> Shapes<'_> {
        Shapes {
            header: &self.header.geometry,
            entries: self.geometries,
            arena: self.arena,
            baked: self.baked,
        }
    }
}
