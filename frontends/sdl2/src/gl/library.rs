//! A level's render meshes and textures, which go to the GPU once.

use std::collections::{BTreeMap, HashMap};

use truestep_game::art::{self, MeshVertex, RenderMesh, Wrap};

use super::device::{Buffers, Device, Result, Sampling, Texture};
use super::soup::{Soup, Vertex};

/// The triangles of a mesh that share a texture and sides.
pub struct Piece {
    pub buffers: Buffers,
    pub texture: Option<Texture>,
    pub is_two_sided: bool,
}

/// Things are known by where they lie in their level's bytes.
#[derive(Default)]
pub struct Library {
    edition: u64,
    meshes: HashMap<usize, Vec<Piece>>,
    textures: HashMap<usize, Texture>,
}

impl Library {
    /// Drops all that it has, if that is of another level.
    pub fn turn_to(&mut self, device: &Device, edition: u64) {
        if std::mem::replace(&mut self.edition, edition) != edition {
            let pieces = self.meshes.drain().flat_map(|(_, pieces)| pieces);
            pieces.for_each(|piece| device.drop_buffers(piece.buffers));
            self.textures
                .drain()
                .for_each(|(_, texture)| device.drop_texture(texture));
        }
    }

    pub fn texture(&mut self, device: &Device, texture: art::Texture<'_>) -> Result<Texture> {
        let key = texture
            .mipmaps()
            .next()
            .map_or(0, |(_, texels)| texels.as_ptr().addr());
        if let Some(&known) = self.textures.get(&key) {
            return Ok(known);
        }
        let wrap = texture.wrap().map(|wrap| match wrap {
            Wrap::Repeat => glow::REPEAT,
            Wrap::Clamp => glow::CLAMP_TO_EDGE,
            Wrap::Mirror => glow::MIRRORED_REPEAT,
        });
        let mipmaps = texture
            .mipmaps()
            .map(|(size, texels)| (size, texels.as_flattened()));
        let made = device.texture(
            Sampling {
                wrap,
                ..Sampling::PLAIN
            },
            mipmaps,
        )?;
        Ok(*self.textures.entry(key).or_insert(made))
    }

    /// Returns the key of its [`pieces`](Self::pieces).
    pub fn mesh(&mut self, device: &Device, mesh: RenderMesh<'_>) -> Result<usize> {
        if self.meshes.contains_key(&mesh.address()) {
            return Ok(mesh.address());
        }
        let mut soups = BTreeMap::new();
        for cluster in mesh.clusters() {
            let (soup, _) = soups
                .entry(cluster.skin())
                .or_insert_with(|| (Soup::default(), cluster.texture()));
            soup.add(
                &cluster.vertices().map(vertex).collect::<Vec<_>>(),
                cluster.triangles(),
            );
        }
        let mut pieces = Vec::new();
        for (skin, (soup, texture)) in soups {
            let mut buffers = device.buffers()?;
            device.upload(&mut buffers, &soup, glow::STATIC_DRAW);
            let texture = texture
                .map(|texture| self.texture(device, texture))
                .transpose()?;
            pieces.push(Piece {
                buffers,
                texture,
                is_two_sided: skin.is_two_sided,
            });
        }
        self.meshes.insert(mesh.address(), pieces);
        Ok(mesh.address())
    }

    pub fn pieces(&self, key: usize) -> &[Piece] {
        self.meshes.get(&key).map_or(&[], Vec::as_slice)
    }
}

fn vertex(own: MeshVertex) -> Vertex {
    let normal = if own.normal == [0; 3] {
        [0, 1, 0]
    } else {
        own.normal
    };
    Vertex {
        position: own
            .position
            .map(|units| units as f32 / MeshVertex::UNITS_PER_METRE as f32),
        normal: normal.map(f32::from),
        colour: own.colour,
        uv: own
            .uv
            .map(|units| units as f32 / MeshVertex::UNITS_PER_TEXTURE as f32),
        finish: [own.shine, 0, 0, 0],
    }
}
