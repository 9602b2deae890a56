//! Triangle meshes.
//!
//! The bytes are a header, the materials, the vertices, the triangles and the tree.

mod build;
mod edges;
mod links;
mod solid;

use bytemuck::{Pod, Zeroable};

pub use build::MeshDef;
pub(crate) use edges::{Bend, Edge};

use super::bvh::{self, Bvh, GridBox};
use super::bytes::{self, read, require};
use super::measures::{Extents, Measures};
use super::palette::Palette;
use crate::limits::{self, MATERIALS, TRIANGLES, VERTEX};
use crate::material::Finish;
use crate::math::{Direction, V3};
use crate::{Bounds, Error, MassProperties, Material, Real, Vec3};

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
struct Counts {
    tag: [u8; 4],
    materials: u32,
    vertices: u32,
    triangles: u32,
    nodes: u32,
    is_closed: u32,
}

const HEADER: usize = size_of::<Counts>() + size_of::<Measures>();

impl Counts {
    /// Where the vertices, the triangles and the tree start, and where the tree ends.
    #[inline]
    fn offsets(&self) -> [usize; 4] {
        let vertices = HEADER + Palette::bytes_for(self.materials as usize);
        let triangles = vertices + self.vertices as usize * size_of::<Vec3>();
        let tree = triangles + self.triangles as usize * size_of::<Triangle>();
        [
            vertices,
            triangles,
            tree,
            tree + Bvh::bytes_for(self.triangles as usize, self.nodes as usize),
        ]
    }
}

/// Edge `i` runs from corner `i` to the next.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Triangle {
    corners: [u32; 3],
    /// The triangle across each edge. It is one of the mesh unless the edge is [`Bend::Open`].
    pub neighbours: [u32; 3],
    /// Zero if it has no area.
    pub normal: Direction,
    pub edges: [Edge; 3],
    material: u8,
}

impl Triangle {
    #[inline]
    pub fn has_area(&self) -> bool {
        self.normal != V3::ZERO
    }
}

/// The vertices and triangles of a mesh that may still be in the making.
#[derive(Clone, Copy)]
pub(crate) struct Soup<'a> {
    vertices: &'a [u8],
    triangles: &'a [u8],
}

impl Soup<'_> {
    #[inline]
    fn len(&self) -> u32 {
        (self.triangles.len() / size_of::<Triangle>()) as u32
    }

    #[inline]
    pub fn triangle(&self, index: u32) -> Triangle {
        read(self.triangles, index)
    }

    #[inline]
    pub fn corners(&self, triangle: &Triangle) -> [Vec3; 3] {
        triangle.corners.map(|vertex| read(self.vertices, vertex))
    }

    fn with_area(&self) -> impl Iterator<Item = Triangle> {
        (0..self.len())
            .map(|index| self.triangle(index))
            .filter(Triangle::has_area)
    }

    fn bounds(&self, index: u32) -> GridBox {
        let [a, b, c] = self.corners(&self.triangle(index));
        GridBox::new([a.least(b).least(c), a.most(b).most(c)])
    }

    /// `centre` is the centre of mass. A vertex that no triangle names does not count.
    fn extents(&self, centre: Vec3) -> Extents {
        let mut extents = Extents::NOTHING;
        for corner in (0..self.len()).flat_map(|index| self.corners(&self.triangle(index))) {
            extents.include_box([corner; 2]);
            extents.include_ball(corner, Real::ZERO, centre);
        }
        extents
    }
}

/// A surface of triangles, static or moving, that collides on both sides.
///
/// It may be any soup: vertices need not be shared, windings need not agree, and triangles may meet in
/// T-junctions or pass through each other. Triangles with no area are ignored.
///
/// ```
/// use truestep::{Mesh, MeshDef, real, vec3};
///
/// let corners = [vec3!(0, 0, 0), vec3!(1, 0, 0), vec3!(0, 1, 0), vec3!(0, 0, 1)];
/// let def = MeshDef::new(&corners, &[[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]]);
/// let mut bytes = [0; Mesh::bytes_for(4, 4, 0)];
/// let mesh = Mesh::build(def, &mut bytes)?;
/// assert!(mesh.is_closed());
/// assert!(mesh.mass_properties().unwrap().litres.dist(real!(166.667)) < real!(0.001));
///
/// // The bytes can be stored, and read where they lie.
/// assert_eq!(Mesh::new(mesh.as_bytes())?.triangle_count(), 4);
/// # Ok::<(), truestep::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mesh<'a> {
    bytes: &'a [u8],
    counts: Counts,
}

impl<'a> Mesh<'a> {
    pub(super) const TAG: [u8; 4] = *b"MESH";

    /// Checks bytes that start with what [`build`](Self::build) wrote.
    ///
    /// # Errors
    /// [`Error::GeometryTooShort`], [`Error::Geometry`] or [`Error::OutOfRange`].
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let counts: Counts = bytes::header(bytes, Self::TAG)?;
        require(
            MATERIALS.contains(&counts.materials)
                && TRIANGLES.contains(&counts.vertices)
                && TRIANGLES.contains(&counts.triangles)
                && counts.nodes <= 2 * counts.triangles,
            "header",
        )?;
        let mesh = Self::trusted(bytes::prefix(bytes, counts.offsets()[3] as u64)?);
        let soup = mesh.soup();
        mesh.palette().check()?;
        mesh.vertices()
            .try_for_each(|vertex| limits::check_each("vertices", vertex, VERTEX))?;
        for index in 0..counts.triangles {
            let triangle = soup.triangle(index);
            build::check_corners(index, triangle.corners, counts.vertices as usize)?;
            Palette::check_number(triangle.material, counts.materials as usize)?;
            require(
                triangle.normal == edges::normal_of(soup.corners(&triangle)),
                "normals",
            )?;
        }
        require(
            (0..counts.triangles).all(|index| soup.triangle(index).edges == soup.edges_of(index)),
            "edges",
        )?;
        mesh.bvh().check(&|index| soup.bounds(index))?;
        let measures = mesh.measures();
        measures.check(&soup.extents(measures.centre()))?;
        Ok(mesh)
    }

    /// A view of exactly the bytes of a mesh that was built or checked.
    #[inline]
    pub(crate) fn trusted(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            counts: read(bytes, 0),
        }
    }

    /// What [`new`](Self::new) reads.
    #[must_use]
    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// How many vertices it was given.
    #[must_use]
    pub fn vertex_count(&self) -> u32 {
        self.counts.vertices
    }

    /// How many triangles it was given. Each keeps its number, which is its *part* in hits and contacts.
    #[must_use]
    pub fn triangle_count(&self) -> u32 {
        self.counts.triangles
    }

    /// Its vertices, as they were given.
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = Vec3> + use<'a> {
        let vertices = self.soup().vertices;
        (0..self.counts.vertices).map(move |index| read(vertices, index))
    }

    /// One of its [`vertices`](Self::vertices).
    #[must_use]
    pub fn vertex(&self, index: u32) -> Option<Vec3> {
        (index < self.counts.vertices).then(|| read(self.soup().vertices, index))
    }

    /// The numbers of a triangle's vertices. They are rewound to agree with its neighbours', and in a
    /// closed mesh to run anticlockwise from outside.
    #[must_use]
    pub fn indices(&self, triangle: u32) -> Option<[u32; 3]> {
        Some(self.record(triangle)?.corners)
    }

    /// A triangle's corners, in the order of [`indices`](Self::indices). `None` if it has no area.
    #[must_use]
    #[inline]
    pub fn triangle(&self, triangle: u32) -> Option<[Vec3; 3]> {
        Some(
            self.soup()
                .corners(&self.record(triangle).filter(Triangle::has_area)?),
        )
    }

    /// The normal on the side from which a triangle runs anticlockwise. `None` if it has no area.
    #[must_use]
    pub fn normal(&self, triangle: u32) -> Option<Vec3> {
        Some(
            self.record(triangle)
                .filter(Triangle::has_area)?
                .normal
                .to_vec3(),
        )
    }

    /// A triangle's material, if it has one of its own.
    #[must_use]
    pub fn material(&self, triangle: u32) -> Option<Material> {
        self.finish(triangle).map(Finish::material)
    }

    /// Whether it enclosed a volume when it was built.
    #[must_use]
    pub fn is_closed(&self) -> bool {
        self.counts.is_closed != 0
    }

    /// The box around it.
    #[must_use]
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.box_corners())
    }

    pub(crate) fn box_corners(&self) -> [Vec3; 2] {
        self.measures().extents.bounds
    }

    /// Those of the solid inside it or, if it is not closed, of a shell that is a hundredth of its size
    /// thick and at most 1 cm. `None` if it is too large to move.
    #[must_use]
    pub fn mass_properties(&self) -> Option<MassProperties> {
        self.measures().mass()
    }

    #[inline]
    fn record(&self, triangle: u32) -> Option<Triangle> {
        (triangle < self.counts.triangles).then(|| self.soup().triangle(triangle))
    }

    pub(crate) fn finish(&self, triangle: u32) -> Option<Finish> {
        self.palette().get(self.record(triangle)?.material)
    }

    fn palette(&self) -> Palette<'a> {
        Palette(&self.bytes[HEADER..self.counts.offsets()[0]])
    }

    #[inline]
    pub(crate) fn measures(&self) -> Measures {
        read(&self.bytes[size_of::<Counts>()..], 0)
    }

    #[inline]
    pub(crate) fn soup(&self) -> Soup<'a> {
        let [vertices, triangles, tree, _] = self.counts.offsets();
        Soup {
            vertices: &self.bytes[vertices..triangles],
            triangles: &self.bytes[triangles..tree],
        }
    }

    #[inline]
    pub(crate) fn bvh(&self) -> Bvh<'a> {
        Bvh::new(
            &self.bytes[self.counts.offsets()[2]..],
            self.counts.triangles,
        )
    }

    /// Moves each vertex of the mesh in `bytes` to a `place` that is in range. Its mass stays as it was.
    pub(crate) fn move_vertices(bytes: &mut [u8], place: &dyn Fn(u32, Vec3) -> Vec3) {
        let (counts, mut measures) = (read::<Counts>(bytes, 0), Mesh::trusted(bytes).measures());
        let [vertices, triangles, tree] = sections(bytes, &counts);
        for index in 0..counts.vertices {
            bytes::write(vertices, index, &place(index, read(vertices, index)));
        }
        edges::find_normals(vertices, triangles);
        edges::classify(vertices, triangles);
        let soup = Soup {
            vertices,
            triangles,
        };
        bvh::refit(tree, counts.triangles, &|index| soup.bounds(index));
        measures.extents = soup.extents(measures.centre());
        store_measures(bytes, &measures);
    }
}

/// The last step of making the mesh in `bytes`.
fn store_measures(bytes: &mut [u8], measures: &Measures) {
    bytes::write(&mut bytes[size_of::<Counts>()..], 0, measures);
    let measures = Mesh::trusted(bytes).measures_with_core();
    bytes::write(&mut bytes[size_of::<Counts>()..], 0, &measures);
}

/// The vertices, the triangles and all that follows them.
fn sections<'a>(bytes: &'a mut [u8], counts: &Counts) -> [&'a mut [u8]; 3] {
    let [vertices, triangles, tree, _] = counts.offsets();
    let (before, tree) = bytes.split_at_mut(tree);
    let (before, triangles) = before.split_at_mut(triangles);
    [&mut before[vertices..], triangles, tree]
}

impl core::fmt::Debug for Mesh<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Mesh")
            .field("vertices", &self.counts.vertices)
            .field("triangles", &self.counts.triangles)
            .field("is_closed", &self.is_closed())
            .finish_non_exhaustive()
    }
}
