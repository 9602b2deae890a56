//! Adding and removing geometry.

use bytemuck::Zeroable;

use crate::features::{self, MESHES, SHAPES, TERRAIN};
use crate::geometry::{GeometryEntry, Kind};
use crate::world::World;
use crate::world::store::Store;
use crate::{
    Child, Compound, DistanceField, DistanceFieldDef, Error, Geometry, GeometryError, GeometryId,
    HeightField, HeightFieldDef, Hull, HullDef, Mesh, MeshDef, Pool, Real, Vec3,
};

/// Writes geometry to the start of a buffer, and returns its length.
type Builder<'a> = &'a mut dyn FnMut(&mut [u8]) -> Result<usize, Error>;
/// The same, from a compound.
type Deriver<'a> = &'a dyn Fn(Compound<'_>, &mut [u8]) -> Result<usize, Error>;

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// Names geometry that starts at byte `offset` of the read-only bytes, for
    /// [`Shape::Geometry`](crate::Shape::Geometry). It takes none of the world's memory but its entry.
    ///
    /// ```
    /// use truestep::{BodyDef, Capacity, Mesh, MeshDef, Shape, World, WorldDef, vec3};
    ///
    /// // On a host, once.
    /// let corners = [vec3!(-9, 0, -9), vec3!(0, 0, 9), vec3!(9, 0, -9)];
    /// let def = MeshDef::new(&corners, &[[0, 1, 2]]);
    /// let flash = Mesh::build(def, &mut vec![0; def.bytes_needed()])?.as_bytes().to_vec();
    ///
    /// // On the device.
    /// let capacity = Capacity::new().geometries(1);
    /// let mut world = World::with_baked(WorldDef::new(), capacity, vec![0; capacity.words()], &flash[..])?;
    /// let floor = world.add_baked_geometry(0)?;
    /// world.add_body(BodyDef::fixed(Shape::geometry(floor)))?;
    /// # Ok::<(), truestep::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Geometry::new`], or [`Error::Full`].
    pub fn add_baked_geometry(&mut self, offset: usize) -> Result<GeometryId, Error> {
        let mut store = self.store();
        let bytes = store.baked.get(offset..).unwrap_or_default();
        let geometry = Geometry::new(bytes)?;
        store.add_entry(GeometryEntry::new(
            Kind::of(&geometry),
            &bytes[..geometry.size()],
            offset,
            true,
        ))
    }

    /// Names bare samples in the read-only bytes as a height field.
    ///
    /// # Errors
    /// Those of [`HeightField::new`], [`Error::Full`] or [`Error::FeatureOff`].
    pub fn add_height_field(&mut self, def: HeightFieldDef) -> Result<GeometryId, Error> {
        features::require(TERRAIN, "terrain")?;
        let mut store = self.store();
        let field = HeightField::new(def, store.baked)?;
        store.add_entry(GeometryEntry::of_samples(&field, def.offset))
    }

    /// Copies any view into the world's memory, where it can be changed and rolls back. That takes its
    /// [`Geometry::size`] of [`Capacity::geometry_bytes`](crate::Capacity::geometry_bytes).
    ///
    /// # Errors
    /// [`Error::Full`] or [`Error::FeatureOff`].
    pub fn add_geometry<'a>(
        &mut self,
        geometry: impl Into<Geometry<'a>>,
    ) -> Result<GeometryId, Error> {
        let geometry = geometry.into();
        geometry.require_feature()?;
        self.store()
            .build_geometry(Kind::of(&geometry), &mut |out| {
                Ok(geometry.write_to(out)?.len())
            })
    }

    /// The same for a geometry of this world, baked or not. The copy has no user data.
    ///
    /// # Errors
    /// [`Error::StaleHandle`] or [`Error::Full`].
    pub fn copy_geometry(&mut self, id: GeometryId) -> Result<GeometryId, Error> {
        let mut store = self.store();
        let entry = *store.shapes().entry(id)?;
        let (used, free) = store
            .arena
            .split_at_mut(store.header.geometry.bytes as usize);
        let geometry = entry.view(used, store.baked).ok_or(Error::StaleHandle)?;
        let (kind, written) = (
            Kind::of(&geometry),
            geometry.write_to(free).map(<[u8]>::len),
        );
        store.build_geometry(kind, &mut |_| written)
    }

    /// Builds the convex hull of some points in the world's memory. It takes a [`HullDef`], or the points
    /// alone as a slice or a reference to an array.
    ///
    /// # Errors
    /// Those of [`Hull::build`], or [`Error::Full`] without room for [`HullDef::bytes_needed`].
    pub fn add_hull<'a>(&mut self, def: impl Into<HullDef<'a>>) -> Result<GeometryId, Error> {
        features::require(SHAPES, "shapes")?;
        let def = def.into();
        self.store().build_geometry(Kind::HULL, &mut |out| {
            Ok(Hull::build(def, out)?.as_bytes().len())
        })
    }

    /// Builds a mesh in the world's memory.
    ///
    /// ```
    /// use truestep::{BodyDef, Capacity, MeshDef, Shape, World, WorldDef, real, vec3};
    ///
    /// let capacity = Capacity::new().geometries(1).geometry_bytes(1024);
    /// let mut world = World::new(WorldDef::new(), capacity, vec![0; capacity.words()])?;
    /// let corners = [vec3!(-9, 0, -9), vec3!(9, 0, -9), vec3!(9, 0, 9), vec3!(-9, 0, 9)];
    /// let floor = world.add_mesh(MeshDef::new(&corners, &[[0, 1, 2], [0, 2, 3]]))?;
    /// world.add_body(BodyDef::fixed(Shape::geometry(floor)))?;
    /// let ball = world.add_body(BodyDef::dynamic(Shape::sphere(real!(0.5))).at(vec3!(0, 2, 0)))?;
    /// for _ in 0..90 {
    ///     world.step();
    /// }
    /// assert!(world.body(ball)?.position().y.dist(real!(0.5)) < real!(0.001));
    /// # Ok::<(), truestep::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`MeshDef::validate`], or [`Error::Full`] without room for [`MeshDef::bytes_needed`].
    pub fn add_mesh(&mut self, def: MeshDef<'_>) -> Result<GeometryId, Error> {
        features::require(MESHES, "meshes")?;
        self.store().build_geometry(Kind::MESH, &mut |out| {
            Ok(Mesh::build(def, out)?.as_bytes().len())
        })
    }

    /// Builds a compound in the world's memory.
    ///
    /// # Errors
    /// Those of [`Child::validate`], or [`Error::Full`] without room for [`Compound::bytes_needed`].
    pub fn add_compound(&mut self, children: &[Child<'_>]) -> Result<GeometryId, Error> {
        features::require(MESHES, "meshes")?;
        self.store().build_geometry(Kind::COMPOUND, &mut |out| {
            Ok(Compound::build(children, out)?.as_bytes().len())
        })
    }

    /// Builds a distance field in the world's memory.
    ///
    /// # Errors
    /// Those of [`DistanceField::build`], or [`Error::Full`] without room for [`DistanceFieldDef::bytes_needed`].
    pub fn add_distance_field(
        &mut self,
        def: DistanceFieldDef,
        mut distance: impl FnMut(Vec3) -> Real,
    ) -> Result<GeometryId, Error> {
        features::require(MESHES, "meshes")?;
        self.store()
            .build_geometry(Kind::DISTANCE_FIELD, &mut |out| {
                Ok(DistanceField::build(def, &mut distance, out)?
                    .as_bytes()
                    .len())
            })
    }

    /// Removes a geometry that no body has, and frees its bytes.
    ///
    /// # Errors
    /// [`Error::StaleHandle`] or [`GeometryError::InUse`].
    pub fn remove_geometry(&mut self, id: GeometryId) -> Result<(), Error> {
        self.store().remove_geometry(id)
    }
}

impl Store<'_> {
    fn add_entry(&mut self, mut entry: GeometryEntry) -> Result<GeometryId, Error> {
        let index = self
            .header
            .geometry
            .slots
            .take(self.geometries)
            .ok_or(Error::Full(Pool::Geometries))?;
        let slot = &mut self.geometries[index as usize];
        entry.generation = slot.generation.wrapping_add(1);
        *slot = entry;
        Ok(GeometryId {
            index,
            generation: entry.generation,
        })
    }

    /// Keeps the data of something deformable: in place if it is among the read-only bytes, else as a copy.
    pub(in crate::world) fn add_table(&mut self, bytes: &[u8]) -> Result<GeometryId, Error> {
        let offset = bytes
            .as_ptr()
            .addr()
            .wrapping_sub(self.baked.as_ptr().addr());
        if offset < self.baked.len() && bytes.len() <= self.baked.len() - offset {
            return self.add_entry(GeometryEntry::new(Kind::TABLE, bytes, offset, true));
        }
        self.build_geometry(Kind::TABLE, &mut |out| {
            crate::geometry::bytes::room(out, bytes.len())?.copy_from_slice(bytes);
            Ok(bytes.len())
        })
    }

    /// Whether so many more geometries fit, with so many bytes in all.
    pub(in crate::world) fn has_room_for_geometry(&self, count: usize, bytes: usize) -> bool {
        let table = &self.header.geometry;
        table.slots.live as usize + count <= self.geometries.len()
            && bytes <= self.arena.len() - table.bytes as usize
    }

    /// Builds a geometry from a compound of this world.
    pub(in crate::world) fn derive_geometry(
        &mut self,
        from: GeometryId,
        kind: Kind,
        build: Deriver<'_>,
    ) -> Result<GeometryId, Error> {
        let entry = *self.shapes().entry(from)?;
        let (used, free) = self.arena.split_at_mut(self.header.geometry.bytes as usize);
        let Some(Geometry::Compound(compound)) = entry.view(used, self.baked) else {
            return Err(Error::WrongShape("a compound"));
        };
        let written = build(compound, free);
        self.build_geometry(kind, &mut |_| written)
    }

    /// The free part of the arena is not state, so a builder that fails there has changed nothing.
    fn build_geometry(&mut self, kind: Kind, build: Builder<'_>) -> Result<GeometryId, Error> {
        let offset = self.header.geometry.bytes as usize;
        let size = build(&mut self.arena[offset..]).map_err(|error| match error {
            Error::BufferTooSmall { .. } => Error::Full(Pool::GeometryBytes),
            error => error,
        })?;
        let id = self.add_entry(GeometryEntry::new(
            kind,
            &self.arena[offset..][..size],
            offset,
            false,
        ))?;
        self.header.geometry.bytes += size as u32;
        Ok(id)
    }

    pub(in crate::world) fn remove_geometry(&mut self, id: GeometryId) -> Result<(), Error> {
        let entry = *self.shapes().entry(id)?;
        if self.users_of(id).next().is_some() {
            return Err(GeometryError::InUse.into());
        }
        let table = &mut self.header.geometry;
        if let Some(gap) = entry.in_arena() {
            self.arena
                .copy_within(gap.end..table.bytes as usize, gap.start);
            table.bytes -= gap.len() as u32;
            for other in &mut self.geometries[..table.slots.reached as usize] {
                other.close_over(&gap);
            }
        }
        let slot = &mut self.geometries[id.index as usize];
        *slot = GeometryEntry::zeroed();
        slot.generation = entry.generation.wrapping_add(1);
        table.slots.release(self.geometries, id.index);
        Ok(())
    }
}
