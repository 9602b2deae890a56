//! Builds a mesh in the caller's bytes. The room for its tree is scratch until the tree is built.

use bytemuck::Zeroable;

use super::{Counts, HEADER, Mesh, Soup, Triangle, edges, links, sections, store_measures};
use crate::geometry::bvh::{self, Bvh};
use crate::geometry::bytes::{self, write};
use crate::geometry::palette::Palette;
use crate::limits::{self, TRIANGLES, VERTEX};
use crate::{Error, GeometryError, Material, Vec3};

/// What a [`Mesh`] is built from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MeshDef<'a> {
    /// In metres, in the frame of its body.
    pub vertices: &'a [Vec3],
    /// Three numbers of vertices each, wound either way.
    pub triangles: &'a [[u32; 3]],
    /// Up to 254. Default: none.
    pub materials: &'a [Material],
    /// For each triangle, 0 for its body's material or `k` for `materials[k - 1]`. Default: empty, for all 0.
    pub triangle_materials: &'a [u8],
}

impl<'a> MeshDef<'a> {
    /// A mesh that has its body's material all over.
    #[must_use]
    pub const fn new(vertices: &'a [Vec3], triangles: &'a [[u32; 3]]) -> Self {
        Self {
            vertices,
            triangles,
            materials: &[],
            triangle_materials: &[],
        }
    }

    /// Sets the materials, and which of them each triangle has.
    #[must_use]
    pub const fn materials(
        mut self,
        materials: &'a [Material],
        triangle_materials: &'a [u8],
    ) -> Self {
        (self.materials, self.triangle_materials) = (materials, triangle_materials);
        self
    }

    /// [`Mesh::bytes_for`] its counts.
    #[must_use]
    pub const fn bytes_needed(&self) -> usize {
        Mesh::bytes_for(
            self.vertices.len(),
            self.triangles.len(),
            self.materials.len(),
        )
    }

    /// Checks it against [`limits`].
    ///
    /// # Errors
    /// [`Error::OutOfRange`] or [`Error::Geometry`].
    pub fn validate(&self) -> Result<(), Error> {
        limits::check_count("triangles", self.triangles.len(), TRIANGLES)?;
        limits::check_count("vertices", self.vertices.len(), TRIANGLES)?;
        self.vertices
            .iter()
            .try_for_each(|&vertex| limits::check_each("vertices", vertex, VERTEX))?;
        for (index, &corners) in (0..).zip(self.triangles) {
            check_corners(index, corners, self.vertices.len())?;
        }
        Palette::validate(self.materials)?;
        if !self.triangle_materials.is_empty() {
            bytes::check_count(
                "triangle_materials",
                self.triangle_materials.len(),
                self.triangles.len(),
            )?;
        }
        for &number in self.triangle_materials {
            Palette::check_number(number, self.materials.len())?;
        }
        let has_area = |corners: &[u32; 3]| {
            edges::normal_of(corners.map(|vertex| self.vertices[vertex as usize]))
                != Zeroable::zeroed()
        };
        if self.triangles.iter().any(has_area) {
            Ok(())
        } else {
            Err(GeometryError::Empty.into())
        }
    }
}

pub(super) fn check_corners(
    triangle: u32,
    corners: [u32; 3],
    vertices: usize,
) -> Result<(), Error> {
    match corners
        .into_iter()
        .find(|&vertex| vertex as usize >= vertices)
    {
        Some(vertex) => Err(GeometryError::NoSuchVertex { triangle, vertex }.into()),
        None => Ok(()),
    }
}

impl<'a> Mesh<'a> {
    /// Enough bytes to build a mesh in. The mesh itself takes about two thirds of them.
    #[must_use]
    pub const fn bytes_for(vertices: usize, triangles: usize, materials: usize) -> usize {
        HEADER
            .saturating_add(Palette::bytes_for(materials))
            .saturating_add(vertices.saturating_mul(size_of::<Vec3>()))
            .saturating_add(triangles.saturating_mul(size_of::<Triangle>()))
            .saturating_add(Bvh::most_bytes(triangles))
    }

    /// Builds a mesh at the start of `out`, which has [`MeshDef::bytes_needed`].
    ///
    /// # Errors
    /// Those of [`MeshDef::validate`], or [`Error::BufferTooSmall`].
    pub fn build(def: MeshDef<'_>, out: &'a mut [u8]) -> Result<Self, Error> {
        def.validate()?;
        let out = bytes::room(out, def.bytes_needed())?;
        let mut counts = Counts {
            tag: Self::TAG,
            materials: def.materials.len() as u32,
            vertices: def.vertices.len() as u32,
            triangles: def.triangles.len() as u32,
            ..Counts::zeroed()
        };
        Palette::write(def.materials, &mut out[HEADER..]);
        let [vertices, triangles, rest] = sections(out, &counts);
        vertices.copy_from_slice(bytemuck::must_cast_slice(def.vertices));
        for (index, &corners) in def.triangles.iter().enumerate() {
            let material = def.triangle_materials.get(index).copied().unwrap_or(0);
            let triangle = Triangle {
                corners,
                neighbours: [links::NONE; 3],
                material,
                ..Triangle::zeroed()
            };
            write(triangles, index as u32, &triangle);
        }
        edges::find_normals(vertices, triangles);
        links::join(vertices, triangles, rest);
        links::agree_on_winding(vertices, triangles, rest);
        let enclosure = Soup {
            vertices,
            triangles,
        }
        .enclosure();
        if enclosure.is_some_and(|enclosure| enclosure.is_inside_out) {
            (0..counts.triangles).for_each(|index| links::rewind(triangles, index));
        }
        edges::find_normals(vertices, triangles);
        edges::classify(vertices, triangles);

        let soup = Soup {
            vertices,
            triangles,
        };
        let measures = soup.measures(enclosure);
        counts.nodes = bvh::build(rest, counts.triangles, &|index| soup.bounds(index));
        counts.is_closed = enclosure.is_some().into();
        write(out, 0, &counts);
        let out = &mut out[..counts.offsets()[3]];
        store_measures(out, &measures);
        Ok(Self::trusted(out))
    }
}
