//! The table of a world's geometry.

use bytemuck::{Pod, Zeroable, bytes_of};

use super::World;
use super::store::{Store, View};
use crate::geometry::{GeometryEntry, Surface};
use crate::shape::Collider;
use crate::{Error, GeometryId, HeightField, HeightFieldDef, Pool, Shape, features};

/// The part of the world's header that is about geometry. All zeros is an empty table.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct GeometryHeader {
    /// No entry from here up was ever used.
    reached: u32,
    /// How much of the arena is in use, from its start.
    bytes: u32,
}

impl GeometryHeader {
    /// The entries that a snapshot must hold.
    pub fn used_entries(&self) -> u32 {
        self.reached
    }

    /// The bytes of the arena that a snapshot must hold.
    pub fn used_bytes(&self) -> u32 {
        self.bytes
    }
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// Names some of the read-only bytes as a height field, for [`Shape::Geometry`].
    ///
    /// # Errors
    /// Those of [`HeightField::new`], or [`Error::Full`].
    pub fn add_height_field(&mut self, def: HeightFieldDef) -> Result<GeometryId, Error> {
        features::require(features::TERRAIN, "terrain")?;
        let store = self.store();
        let index = store.header.geometry.reached;
        let entry = GeometryEntry::new(def, store.baked)?;
        *store
            .geometries
            .get_mut(index as usize)
            .ok_or(Error::Full(Pool::Geometries))? = entry;
        store.header.geometry.reached += 1;
        Ok(GeometryId {
            index,
            generation: 1,
        })
    }

    /// A height field, to read.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn height_field(&self, id: GeometryId) -> Result<HeightField<'_>, Error> {
        self.view()
            .shapes()
            .height_field(id)
            .ok_or(Error::StaleHandle)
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
    fn height_field(self, id: GeometryId) -> Option<HeightField<'a>> {
        self.entries[..self.header.reached as usize]
            .get(id.index as usize)?
            .view(self.baked)
    }

    /// Makes the checks of a body's shape that need the world.
    pub fn collider_for(self, shape: Shape, moves: bool) -> Result<Collider, Error> {
        if let Shape::Geometry(id) = shape {
            self.height_field(id).ok_or(Error::StaleHandle)?;
            if moves {
                return Err(Error::ShapeMustBeStatic);
            }
        }
        Ok(Collider::new(shape))
    }

    /// `None` only if the read-only bytes have shrunk since the geometry was added.
    #[inline]
    pub fn surface(self, collider: Collider) -> Option<Surface<'a>> {
        match (collider.convex(), collider.geometry()) {
            (Some(shape), _) => Some(Surface::Convex(shape)),
            (_, Some(id)) => self.height_field(id).map(Surface::HeightField),
            _ => Some(Surface::Plane),
        }
    }

    /// Feeds the table to the state hash. Where baked bytes lie is not state.
    pub fn hash(self, mut feed: impl FnMut(&[u8])) {
        for field in &self.entries[..self.header.reached as usize] {
            feed(bytes_of(&field.grid));
            feed(bytes_of(&field.content_hash));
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
