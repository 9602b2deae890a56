//! The base colour of each material of a glTF file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gltf_json::material::AlphaMode;
use gltf_json::texture::{Info, WrappingMode};
use gltf_json::validation::Checked::{self, Valid};
use truestep_game::art::Wrap;

use super::data::{Data, Resource, item};
use crate::Outcome;
use crate::model::{Image, Model, Surface, shine_of, to_srgb};

/// Which texture coordinates a material uses, and how it changes them (`KHR_texture_transform`).
#[derive(Clone, Copy)]
pub(super) struct Mapping {
    pub set: u32,
    /// The shares of u, of v and of 1 in each new coordinate.
    rows: [[f64; 3]; 2],
}

impl Default for Mapping {
    fn default() -> Self {
        Self {
            set: 0,
            rows: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]],
        }
    }
}

impl Mapping {
    fn of(info: &Info) -> Self {
        let change = info
            .extensions
            .as_ref()
            .and_then(|all| all.texture_transform.clone());
        let change = change.unwrap_or_default();
        let (sin, cos) = libm::sincos(change.rotation.0.into());
        let ([wide, tall], [left, top]) = (
            change.scale.0.map(f64::from),
            change.offset.0.map(f64::from),
        );
        Self {
            set: change.tex_coord.unwrap_or(info.tex_coord),
            rows: [
                [cos * wide, sin * tall, left],
                [-sin * wide, cos * tall, top],
            ],
        }
    }

    pub fn apply(&self, [u, v]: [f64; 2]) -> Option<[f32; 2]> {
        let uv = self
            .rows
            .map(|[across, down, shift]| (across * u + down * v + shift) as f32);
        uv.iter().all(|part| part.is_finite()).then_some(uv)
    }
}

/// An image's file, and its bytes if it is inside the model's.
type Found = Option<(PathBuf, Option<Rc<[u8]>>)>;

/// Gives a model a surface for each material.
pub(super) fn read(data: &Data<'_>, path: &Path, model: &mut Model) -> Outcome<Vec<Mapping>> {
    let (root, mut mappings, mut images) = (data.root, Vec::new(), BTreeMap::new());
    for material in &root.materials {
        let base = &material.pbr_metallic_roughness;
        let (info, [red, green, blue, _]) =
            (base.base_color_texture.as_ref(), base.base_color_factor.0);
        let mut image = None;
        if let Some(info) = info {
            let texture = item(&root.textures, info.index, "texture")?;
            let sampler = texture
                .sampler
                .map(|index| item(&root.samplers, index, "sampler"));
            let wrap = sampler
                .transpose()?
                .map(|sampler| [sampler.wrap_s, sampler.wrap_t].map(wrap));
            let found = match images.get(&texture.source) {
                Some(found) => Found::clone(found),
                None => find(data, texture.source, path, model)?,
            };
            images.insert(texture.source, found.clone());
            image = found.map(|(file, bytes)| Image {
                file,
                bytes,
                wrap: wrap.unwrap_or_default(),
                has_holes: material.alpha_mode != Valid(AlphaMode::Opaque),
            });
        }
        model.surfaces.push(Surface {
            name: material.name.clone().unwrap_or_default(),
            colour: Some([red, green, blue].map(|part| to_srgb(part.into()))),
            shine: shine_of(base.roughness_factor.0.into()),
            image,
            is_two_sided: material.double_sided,
        });
        mappings.push(info.map(Mapping::of).unwrap_or_default());
    }
    Ok(mappings)
}

fn wrap(mode: Checked<WrappingMode>) -> Wrap {
    match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    }
}

fn find(
    data: &Data<'_>,
    index: gltf_json::Index<gltf_json::Image>,
    path: &Path,
    model: &mut Model,
) -> Outcome<Found> {
    const LACK: &str = "its faces have no texture";
    // The crate's mark for a texture whose image only an extension names.
    if index.value() == u32::MAX as usize {
        let path = path.display();
        model.notes.push(format!(
            "{path}: a picture in it is neither PNG nor JPEG, so {LACK}"
        ));
        return Ok(None);
    }
    let image = item(&data.root.images, index, "image")?;
    let bytes = match (
        image.uri.as_deref().map(Resource::of).transpose()?,
        image.buffer_view,
    ) {
        (Some(Resource::File(name)), _) => {
            return Ok(model.find(path, &name, LACK).map(|file| (file, None)));
        }
        (Some(Resource::Bytes(bytes)), _) => bytes.into(),
        (None, Some(view)) => data.view(view)?.into(),
        (None, None) => return Err(format!("its image {index} has no data")),
    };
    Ok(Some((path.to_owned(), Some(bytes))))
}
