//! Changing meshes and height fields between steps.

use crate::dynamics::BodyState;
use crate::limits::{self, MOVING_REACH, VERTEX};
use crate::world::World;
use crate::world::store::Store;
use crate::{Error, Geometry, GeometryError, GeometryId, HeightField, Mesh, Real, Vec3};

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// Puts each vertex of a mesh at `place(its number, where it is)`, and wakes what touches the mesh.
    ///
    /// `place` is called twice for each vertex: to check, then to move. The work grows with the whole
    /// mesh, so move all that must move in one call. Bodies keep their mass and inertia. The surface has
    /// no speed of its own: it pushes a body that it now overlaps, and passes one whose centre it jumps.
    ///
    /// ```
    /// use truestep::{Capacity, MeshDef, World, WorldDef, real, vec3};
    ///
    /// let capacity = Capacity::new().geometries(1).geometry_bytes(1024);
    /// let mut world = World::new(WorldDef::new(), capacity, vec![0; capacity.words()])?;
    /// let corners = [vec3!(-9, 0, -9), vec3!(0, 0, 9), vec3!(9, 0, -9)];
    /// let floor = world.add_mesh(MeshDef::new(&corners, &[[0, 1, 2]]))?;
    /// world.move_vertices(floor, |_, vertex| vertex + vec3!(0, 0.01, 0))?;
    /// assert_eq!(world.geometry(floor)?.bounds().low.y, real!(0.01));
    /// # Ok::<(), truestep::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::WrongShape`], [`Error::OutOfRange`] or [`GeometryError::ReadOnly`].
    pub fn move_vertices(
        &mut self,
        id: GeometryId,
        place: impl Fn(u32, Vec3) -> Vec3,
    ) -> Result<(), Error> {
        self.store().move_vertices(id, &place)
    }

    /// The same for a run of vertices, from number `first`.
    ///
    /// # Errors
    /// Those of [`move_vertices`](Self::move_vertices).
    pub fn set_vertices(
        &mut self,
        id: GeometryId,
        first: u32,
        vertices: &[Vec3],
    ) -> Result<(), Error> {
        let mut store = self.store();
        let end = vertices.len().saturating_add(first as usize);
        limits::check_count(
            "end of the vertices",
            end,
            0..=store.mesh(id)?.vertex_count(),
        )?;
        store.move_vertices(id, &|index, old| {
            *vertices
                .get(index.wrapping_sub(first) as usize)
                .unwrap_or(&old)
        })
    }

    /// Changes a rectangle of a height field's samples, and wakes what touches the field. `samples` are
    /// rows of `width`, and the first goes to the column and row `first`.
    ///
    /// ```
    /// use truestep::{Capacity, HeightField, HeightFieldDef, World, WorldDef, real};
    ///
    /// let capacity = Capacity::new().geometries(1).geometry_bytes(256);
    /// let mut world = World::new(WorldDef::new(), capacity, vec![0; capacity.words()])?;
    /// let ground = world.add_geometry(HeightField::new(HeightFieldDef::new(0, 3, 3), &[255; 18])?)?;
    /// world.set_heights(ground, [1, 1], 1, &[0])?;
    /// assert_eq!(world.height_field(ground)?.height_at(real!(0), real!(0)), Some(real!(0)));
    /// # Ok::<(), truestep::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::WrongShape`], [`Error::OutOfRange`] or [`Error::Geometry`].
    pub fn set_heights(
        &mut self,
        id: GeometryId,
        first: [u32; 2],
        width: u32,
        samples: &[u16],
    ) -> Result<(), Error> {
        self.store().edit_field(id, &|bytes| {
            HeightField::set_samples(bytes, first, width, samples)
        })
    }

    /// Makes the cell at a column and row a hole, or gives it a material: see [`HeightField::HOLE`].
    ///
    /// # Errors
    /// Those of [`set_heights`](Self::set_heights).
    pub fn set_cell(&mut self, id: GeometryId, place: [u32; 2], cell: u8) -> Result<(), Error> {
        self.store()
            .edit_field(id, &|bytes| HeightField::set_cell(bytes, place, cell))
    }
}

/// Changes a geometry's bytes, or refuses before it has changed any.
type Edit<'a> = &'a dyn Fn(&mut [u8]) -> Result<(), Error>;

impl Store<'_> {
    pub(super) fn users_of(&self, id: GeometryId) -> impl Iterator<Item = &BodyState> {
        let bodies = self.header.bodies.used(self.bodies).iter();
        bodies.filter(move |body| body.is_alive() && body.collider.geometry() == Some(id))
    }

    fn mesh(&self, id: GeometryId) -> Result<Mesh<'_>, Error> {
        match self.shapes().geometry(id)? {
            Geometry::Mesh(mesh) => Ok(mesh),
            _ => Err(Error::WrongShape("a mesh")),
        }
    }

    fn move_vertices(
        &mut self,
        id: GeometryId,
        place: &dyn Fn(u32, Vec3) -> Vec3,
    ) -> Result<(), Error> {
        let mesh = self.mesh(id)?;
        let moves = self.users_of(id).any(|body| !body.is_static());
        let centre = mesh.measures().centre();
        let checked = |index, old| {
            let vertex = place(index, old);
            limits::check_each("vertices", vertex, VERTEX)?;
            if moves && vertex != old {
                let reach = vertex.length().max((vertex - centre).length());
                limits::check(
                    "reach of moving geometry",
                    reach,
                    Real::ZERO..=*MOVING_REACH.end() - crate::real!(0.00001),
                )?;
            }
            Ok::<_, Error>(vertex)
        };
        (0..)
            .zip(mesh.vertices())
            .try_for_each(|(index, old)| checked(index, old).map(|_| ()))?;
        self.edit(id, &|bytes| {
            Mesh::move_vertices(bytes, &|index, old| checked(index, old).unwrap_or(old));
            Ok(())
        })
    }

    /// Moves the vertices of a mesh in the arena a little, to places that are in range. Unlike an edit, it
    /// leaves contacts their impulses, so what stands on the mesh goes on pressing.
    pub(in crate::world) fn bend_mesh(&mut self, id: GeometryId, vertices: &[Vec3], wakes: bool) {
        let entry = &mut self.geometries[id.index as usize];
        if let Some(place) = entry.in_arena() {
            let bytes = &mut self.arena[place];
            Mesh::move_vertices(bytes, &|index, _| vertices[index as usize]);
            entry.rehash(bytes);
            self.bend_users_of(id, wakes);
        }
    }

    fn edit_field(&mut self, id: GeometryId, edit: Edit<'_>) -> Result<(), Error> {
        self.shapes().height_field(id)?;
        self.edit(id, edit)
    }

    fn edit(&mut self, id: GeometryId, edit: Edit<'_>) -> Result<(), Error> {
        let entry = &mut self.geometries[id.index as usize];
        let bytes = &mut self.arena[entry.in_arena().ok_or(GeometryError::ReadOnly)?];
        edit(bytes)?;
        entry.rehash(bytes);
        self.reshape_users_of(id);
        Ok(())
    }
}
