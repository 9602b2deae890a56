//! Textures and render meshes, as a level stores them.

mod clusters;
mod mesh;
mod texture;

pub(crate) use mesh::{Normals, Paint, RenderMesh};
pub(crate) use texture::{Mipmaps, Shape as TextureShape};
