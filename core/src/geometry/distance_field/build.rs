//! Builds a distance field from a function or from a closed mesh.

use super::{Cells, DistanceField, HEADER, Lattice, encode, nodes};
use crate::geometry::bytes::{self, write};
use crate::geometry::measures::Measures;
use crate::limits::{self, SAMPLED_VERTEX, VOXEL, VOXEL_POINT, VOXELS};
use crate::math::{Length, Point, V3, div, mul};
use crate::shape::{Convex, MassSum};
use crate::{Error, GeometryError, MassProperties, Mesh, Pose, Quat, Real, Vec3, real};

/// Cells between a mesh and the border of the grid that [`DistanceFieldDef::around`] lays over it.
const PADDING: u32 = 2;

/// The grid of a [`DistanceField`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct DistanceFieldDef {
    /// Samples along x, y and z.
    pub counts: [u32; 3],
    /// Metres between samples.
    pub cell: Real,
    /// The middle of the grid, in the frame of its body. Default: the origin.
    pub centre: Vec3,
}

impl DistanceFieldDef {
    /// A grid around the origin.
    #[must_use]
    pub const fn new(counts: [u32; 3], cell: Real) -> Self {
        Self {
            counts,
            cell,
            centre: Vec3::ZERO,
        }
    }

    /// A grid that holds a mesh, with two cells to spare all round.
    #[must_use]
    pub fn around(mesh: &Mesh<'_>, cell: Real) -> Self {
        let [low, high] = mesh.box_corners();
        let cells = |edge| {
            div(edge, cell)
                .unwrap_or_default()
                .saturating_ceil()
                .saturating_to_num::<u32>()
        };
        let counts = (high - low)
            .to_array()
            .map(|edge| cells(edge).saturating_add(2 * PADDING + 1));
        Self::new(counts, cell).centre((low + high) * real!(0.5))
    }

    /// Sets the middle of the grid.
    #[must_use]
    pub const fn centre(mut self, centre: Vec3) -> Self {
        self.centre = centre;
        self
    }

    /// [`DistanceField::bytes_for`] its counts.
    #[must_use]
    pub const fn bytes_needed(&self) -> usize {
        DistanceField::bytes_for(self.counts)
    }

    /// Checks it against [`limits`].
    ///
    /// # Errors
    /// [`Error::OutOfRange`].
    pub fn validate(&self) -> Result<(), Error> {
        self.lattice().map(|_| ())
    }

    fn lattice(&self) -> Result<Lattice, Error> {
        limits::check("cell", self.cell, VOXEL)?;
        let cell = Length::from_real(self.cell);
        let origin = check_grid(self.counts, cell.to_real(), |size| {
            Point::from_vec3(self.centre - size * real!(0.5)).to_vec3()
        })?;
        Ok(Lattice {
            tag: DistanceField::TAG,
            counts: self.counts,
            cell,
            origin: Point::from_vec3(origin),
        })
    }
}

/// Returns the place of the first sample, which `origin` works out from the grid's size.
pub(super) fn check_grid(
    counts: [u32; 3],
    cell: Real,
    origin: impl Fn(Vec3) -> Vec3,
) -> Result<Vec3, Error> {
    limits::check("cell", cell, VOXEL)?;
    counts
        .iter()
        .try_for_each(|&count| limits::check_count("counts", count as usize, VOXELS))?;
    let size = Vec3::from(counts.map(|count| cell * i64::from(count - 1)));
    let origin = origin(size);
    limits::check_each("corner of the grid", origin, VOXEL_POINT)?;
    limits::check_each("corner of the grid", origin + size, VOXEL_POINT)?;
    Ok(origin)
}

impl<'a> DistanceField<'a> {
    /// The bytes of a field with so many samples along each axis.
    #[must_use]
    pub const fn bytes_for([x, y, z]: [u32; 3]) -> usize {
        let samples = (x as usize)
            .saturating_mul(y as usize)
            .saturating_mul(z as usize);
        HEADER.saturating_add(samples.saturating_mul(size_of::<i16>()))
    }

    /// Samples `distance` into the start of `out`, which has [`DistanceFieldDef::bytes_needed`]. It gives
    /// the metres from a point to the surface, negative inside. Away from the surface it may understate.
    ///
    /// # Errors
    /// [`Error::OutOfRange`], [`Error::BufferTooSmall`], or [`GeometryError::Empty`].
    pub fn build(
        def: DistanceFieldDef,
        mut distance: impl FnMut(Vec3) -> Real,
        out: &'a mut [u8],
    ) -> Result<Self, Error> {
        Self::fill(def, &mut distance, out)
    }

    /// The field of the solid inside a closed mesh.
    ///
    /// ```
    /// use truestep::{DistanceField, DistanceFieldDef, Mesh, MeshDef, real, vec3};
    ///
    /// let corners = [vec3!(0, 0, 0), vec3!(1, 0, 0), vec3!(0, 1, 0), vec3!(0, 0, 1)];
    /// let def = MeshDef::new(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]);
    /// let mut mesh_bytes = vec![0; def.bytes_needed()];
    /// let mesh = Mesh::build(def, &mut mesh_bytes)?;
    ///
    /// let grid = DistanceFieldDef::around(&mesh, real!(0.05));
    /// let mut bytes = vec![0; grid.bytes_needed()];
    /// let field = DistanceField::from_mesh(grid, &mesh, &mut bytes)?;
    /// assert!(field.distance(vec3!(0.3, 0.05, 0.3)).dist(real!(-0.05)) < real!(0.001));
    /// # Ok::<(), truestep::Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`build`](Self::build), or [`GeometryError::NotClosed`].
    pub fn from_mesh(
        def: DistanceFieldDef,
        mesh: &Mesh<'_>,
        out: &'a mut [u8],
    ) -> Result<Self, Error> {
        if !mesh.is_closed() {
            return Err(GeometryError::NotClosed.into());
        }
        mesh.box_corners()
            .iter()
            .try_for_each(|&corner| limits::check_each("vertices", corner, SAMPLED_VERTEX))?;
        let mut signed = |point| {
            mesh.distance_to(Point::from_vec3(point))
                .negated_if(mesh.contains(point))
                .to_real()
        };
        Self::fill(def, &mut signed, out)
    }

    fn fill(
        def: DistanceFieldDef,
        distance: &mut dyn FnMut(Vec3) -> Real,
        out: &'a mut [u8],
    ) -> Result<Self, Error> {
        let lattice = def.lattice()?;
        let out = bytes::room(out, def.bytes_needed())?;
        write(out, 0, &lattice);
        let last = lattice.last();
        for node in nodes([0; 3], last, 1) {
            let to_border = (0..3)
                .map(|i| node[i].min(last[i] - node[i]))
                .min()
                .unwrap_or(0);
            let cells = Cells::quotient(
                distance(lattice.point(node).to_vec3()),
                lattice.cell.to_real(),
            );
            let code = encode(cells.max(Cells::DELTA - Cells::ONE.times(to_border as i32)));
            write(&mut out[HEADER..], lattice.index(node), &code);
        }
        let measures = DistanceField::trusted(out).measure()?;
        write(&mut out[size_of::<Lattice>()..], 0, &measures);
        Ok(Self::trusted(out))
    }

    fn measure(&self) -> Result<Measures, Error> {
        let extents = self.extents(Vec3::ZERO)?;
        let deepest = nodes([0; 3], self.lattice.last(), 1)
            .min_by_key(|&node| self.cells_at(node))
            .unwrap_or_default();
        let depth = -self.metres(self.cells_at(deepest));
        if !extents.is_small() {
            return Ok(Measures::new(extents, None, depth));
        }
        let mass = self.weigh();
        let extents = self.extents(mass.map_or(Vec3::ZERO, |mass| mass.centre))?;
        let depth = extents.half_size().0.into_iter().fold(depth, Ord::min);
        Ok(Measures::new(extents, mass, depth).with_core(self.lattice.point(deepest), depth))
    }

    /// Each sample stands for a cube, filled as if the surface cut it square. Full ones in a row are
    /// added as one box.
    fn weigh(&self) -> Option<MassProperties> {
        let (lattice, last) = (&self.lattice, self.lattice.last());
        let half = lattice.cell.half();
        let cube = Convex::Box(V3::splat(half)).mass_properties();
        let mut sum = MassSum::default();
        let mut add = |solid: &MassProperties, centre: Point| {
            sum.add_part(solid, Pose::new(centre.to_vec3(), Quat::IDENTITY))
        };
        let mut run = 0;
        for node in nodes([0; 3], last, 1) {
            let fill = Cells::ONE.half() - self.cells_at(node);
            // No sample on the border is inside, so a run ends before its row does.
            if fill >= Cells::ONE {
                run += 1;
                continue;
            }
            let point = lattice.point(node);
            if run > 0 {
                let bar = Convex::Box(V3([half.times(run), half, half])).mass_properties();
                add(&bar, point - V3::on_axis(0, half.times(run + 1)));
                run = 0;
            }
            if fill.is_positive() {
                add(
                    &MassProperties {
                        litres: mul(cube.litres, fill.to_real()),
                        ..cube
                    },
                    point,
                );
            }
        }
        sum.finish()
    }
}
