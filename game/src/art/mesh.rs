//! Meshes that are only drawn. Their triangles come in small clusters, which a renderer culls and transforms whole,
//! with no heap.

use core::fmt;

use bytemuck::{Pod, Zeroable};

use super::{Texture, blob};
use crate::wire::{Fixed, Sink, Table, Wire, narrow, read, wire_struct};

/// A corner of some triangles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct MeshVertex {
    /// In its body's frame, in [`UNITS_PER_METRE`](Self::UNITS_PER_METRE).
    pub position: [i32; 3],
    /// Across and down its texture, in [`UNITS_PER_TEXTURE`](Self::UNITS_PER_TEXTURE).
    pub uv: [i32; 2],
    /// Of a length of about 127.
    pub normal: [i8; 3],
    /// From 0 for matt to 255 for a mirror.
    pub shine: u8,
    /// Red, green and blue, which multiply the texture's; then 255 if they multiply the body's colour too, or else 0.
    pub colour: [u8; 4],
}

impl MeshVertex {
    /// Steps of 61 µm reach past the largest mesh.
    pub const UNITS_PER_METRE: i32 = 1 << 14;
    /// From one edge to the other.
    pub const UNITS_PER_TEXTURE: i32 = 1 << 16;
}

/// What all triangles of a cluster share.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Skin {
    /// Which of the level's textures.
    pub texture: Option<u32>,
    /// Whether they show from behind too.
    pub is_two_sided: bool,
}

/// A cluster, ready to be written.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ClusterDef<'a> {
    /// Up to [`Cluster::MAX_VERTICES`].
    pub vertices: &'a [MeshVertex],
    /// Up to [`Cluster::MAX_TRIANGLES`], each anticlockwise from its front.
    pub triangles: &'a [[u8; 3]],
    /// Its texture and its sides.
    pub skin: Skin,
}

/// A render mesh, ready to be written.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct RenderMeshDef<'a> {
    /// Compact ones are culled best.
    pub clusters: &'a [ClusterDef<'a>],
}

type Bounds = [[i32; 3]; 2];

struct Record {
    bounds: Bounds,
    /// Where its vertices start, after the records. Its triangles follow them.
    start: u32,
    vertices: u8,
    triangles: u8,
    skin: Skin,
}

wire_struct!(Skin { texture: Option<u32>, is_two_sided: bool });
wire_struct!(Record {
    bounds: Bounds,
    start: u32,
    vertices: u8,
    triangles: u8,
    skin: Skin
});

fn bounds_of<'a>(vertices: impl Iterator<Item = &'a MeshVertex>) -> Bounds {
    let widen = |[low, high]: Bounds, [at, _]: Bounds| {
        [
            [0, 1, 2].map(|axis| low[axis].min(at[axis])),
            [0, 1, 2].map(|axis| high[axis].max(at[axis])),
        ]
    };
    let points = vertices.map(|vertex| [vertex.position; 2]);
    points.reduce(widen).unwrap_or_default()
}

impl<'a> ClusterDef<'a> {
    /// With no texture, and one side.
    pub const fn new(vertices: &'a [MeshVertex], triangles: &'a [[u8; 3]]) -> Self {
        let skin = Skin {
            texture: None,
            is_two_sided: false,
        };
        Self {
            vertices,
            triangles,
            skin,
        }
    }

    /// The bytes of its vertices and its triangles, less any past the limits.
    fn parts(&self) -> [&[u8]; 2] {
        let vertices = &self.vertices[..self.vertices.len().min(Cluster::MAX_VERTICES)];
        let triangles = &self.triangles[..self.triangles.len().min(Cluster::MAX_TRIANGLES)];
        [bytemuck::cast_slice(vertices), triangles.as_flattened()]
    }
}

impl<'a> RenderMeshDef<'a> {
    /// A mesh of these clusters.
    pub const fn new(clusters: &'a [ClusterDef<'a>]) -> Self {
        Self { clusters }
    }

    pub(super) fn write(&self, sink: &mut Sink) {
        bounds_of(self.clusters.iter().flat_map(|cluster| cluster.vertices)).write(sink);
        narrow(self.clusters.len()).write(sink);
        let mut start = 0_usize;
        for cluster in self.clusters {
            let [vertices, triangles] = cluster.parts().map(<[u8]>::len);
            let record = Record {
                bounds: bounds_of(cluster.vertices.iter()),
                start: narrow(start),
                vertices: (vertices / size_of::<MeshVertex>()) as u8,
                triangles: (triangles / 3) as u8,
                skin: cluster.skin,
            };
            record.write(sink);
            start = start.saturating_add(vertices + triangles);
        }
        let parts = self.clusters.iter().flat_map(ClusterDef::parts);
        parts.for_each(sink);
    }
}

/// A view of a render mesh.
#[derive(Clone, Copy)]
pub struct RenderMesh<'a> {
    bounds: Bounds,
    records: &'a [u8],
    data: &'a [u8],
    textures: &'a [u8],
}

impl<'a> RenderMesh<'a> {
    pub(super) fn read(mut bytes: &'a [u8], textures: &'a [u8]) -> Option<Self> {
        let bounds = read(&mut bytes)?;
        let count = read::<u32>(&mut bytes)? as usize;
        Some(Self {
            bounds,
            records: bytes.split_off(..count.checked_mul(Record::SIZE)?)?,
            data: bytes,
            textures,
        })
    }

    /// The low and the high corner of the box around it, in a [vertex's](MeshVertex::position) units.
    pub fn bounds(&self) -> [[i32; 3]; 2] {
        self.bounds
    }

    /// Each of its triangles is in one.
    pub fn clusters(&self) -> impl Iterator<Item = Cluster<'a>> + use<'a> {
        let Self { data, textures, .. } = *self;
        Table::new(self.records)
            .iter()
            .map_while(move |record: Record| {
                let mut rest = data.get(record.start as usize..)?;
                let vertices = usize::from(record.vertices).min(Cluster::MAX_VERTICES);
                Some(Cluster {
                    bounds: record.bounds,
                    skin: record.skin,
                    vertices: rest.split_off(..vertices * size_of::<MeshVertex>())?,
                    triangles: rest.as_chunks().0.get(..record.triangles.into())?,
                    textures,
                })
            })
    }

    /// Where it lies in memory, which tells it from the other meshes of its level.
    #[doc(hidden)]
    pub fn address(&self) -> usize {
        self.records.as_ptr().addr()
    }

    /// The room that it takes in a level, without its textures.
    pub fn bytes(&self) -> usize {
        self.records.len() + self.data.len()
    }
}

impl fmt::Debug for RenderMesh<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("RenderMesh").field(&self.bytes()).finish()
    }
}

/// A few triangles that lie together.
#[derive(Clone, Copy)]
pub struct Cluster<'a> {
    bounds: Bounds,
    skin: Skin,
    vertices: &'a [u8],
    triangles: &'a [[u8; 3]],
    textures: &'a [u8],
}

impl<'a> Cluster<'a> {
    /// So that a renderer can keep them on its stack.
    pub const MAX_VERTICES: usize = 64;
    /// Enough for any surface on that many vertices.
    pub const MAX_TRIANGLES: usize = 128;

    /// As [`RenderMesh::bounds`].
    pub fn bounds(&self) -> [[i32; 3]; 2] {
        self.bounds
    }

    /// Its texture's index and its sides.
    pub fn skin(&self) -> Skin {
        self.skin
    }

    /// The texture that its skin names.
    pub fn texture(&self) -> Option<Texture<'a>> {
        Texture::read(blob(self.textures, self.skin.texture?)?)
    }

    /// No more than [`MAX_VERTICES`](Self::MAX_VERTICES).
    #[inline]
    pub fn vertices(&self) -> impl ExactSizeIterator<Item = MeshVertex> + use<'a> {
        let records = self.vertices.chunks_exact(size_of::<MeshVertex>());
        records.map(bytemuck::pod_read_unaligned)
    }

    /// One of them, or zeros past the last.
    #[inline]
    pub fn vertex(&self, index: usize) -> MeshVertex {
        let record = self
            .vertices
            .chunks_exact(size_of::<MeshVertex>())
            .nth(index);
        record.map(bytemuck::pod_read_unaligned).unwrap_or_default()
    }

    /// Indices that are within its [`vertices`](Self::vertices).
    #[inline]
    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> + use<'a> {
        let count = self.vertices().len();
        let all = self
            .triangles
            .iter()
            .map(|corners| corners.map(usize::from));
        all.filter(move |corners| corners.iter().all(|&corner| corner < count))
    }
}

impl fmt::Debug for Cluster<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cluster")
            .field("triangles", &self.triangles.len())
            .field("skin", &self.skin)
            .finish_non_exhaustive()
    }
}
