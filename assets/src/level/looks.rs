//! `look`, and the textures and render meshes that a level ends up with.

use std::collections::BTreeMap;
use std::path::PathBuf;

use truestep::{Real, limits};
use truestep_game::art::{ArtDef, Outfit, RenderMeshDef, Texture, Wrap};

use super::models::{self, Key};
use super::shape::{self, Shapes};
use crate::art::{Mipmaps, Paint, RenderMesh, TextureShape};
use crate::error::{BakeError, Result};
use crate::model::{Image, Model, Part};
use crate::picture::Picture;
use crate::source::{Allowed, Log, Table, Value};
use crate::{Outcome, memory, work};

pub(crate) const DEFAULT_MAX_TEXTURE: u32 = 2048;

/// What shows where a texture is clear and its surface has no holes.
const BACKING: [u8; 3] = [0x80; 3];

pub(super) struct Looks {
    max_texture: u32,
    textures: Vec<Mipmaps>,
    /// `None` for one that cannot be read.
    texture_indices: BTreeMap<Image, Option<u32>>,
    /// Those that the level itself names, by their file and their backing.
    picture_indices: BTreeMap<(PathBuf, Wrap, [u8; 3]), u32>,
    meshes: Vec<RenderMesh>,
    /// By the model, and the texture that replaces its own.
    mesh_indices: BTreeMap<(Key, Option<PathBuf>), u32>,
    outfits: Vec<Option<Outfit>>,
}

impl Looks {
    pub(super) fn new(root: &Table<'_>) -> Result<Self> {
        let mut max_texture = DEFAULT_MAX_TEXTURE;
        if let Some(table) = root.get::<Table<'_>>("art")? {
            table.allow(&["max_texture"])?;
            table.set_with("max_texture", &mut max_texture, |value| {
                match value.count(Allowed(1..=Texture::MAX_SIDE, "texels"))? {
                    side if side.is_power_of_two() => Ok(side),
                    _ => Err(value.expected("a power of two, such as 1024")),
                }
            })?;
        }
        Ok(Self {
            max_texture,
            textures: Vec::new(),
            texture_indices: BTreeMap::new(),
            picture_indices: BTreeMap::new(),
            meshes: Vec::new(),
            mesh_indices: BTreeMap::new(),
            outfits: Vec::new(),
        })
    }

    /// The render mesh that a body's table asks for.
    pub(super) fn mesh(
        &mut self,
        body: &Table<'_>,
        changes: bool,
        shapes: &mut Shapes<'_>,
    ) -> Result<Option<u32>> {
        let (table, texture) = model_and_texture(body, changes)?;
        let Some(table) = table else {
            return Ok(None);
        };
        let (key, model) = shapes.models.read(&table, Real::ONE)?;
        let key = (key, texture.as_ref().map(Value::path).transpose()?);
        if let Some(&index) = self.mesh_indices.get(&key) {
            return Ok(Some(index));
        }
        (table.once()).spend(work::of(model.triangles.len(), work::MESH_TRIANGLE))?;
        let reach = model.vertices.iter().flat_map(|vertex| vertex.to_array());
        if let Some(part) = reach
            .into_iter()
            .find(|part| !limits::VERTEX.contains(part))
        {
            let allowed = Allowed(limits::VERTEX, "m");
            return Err(table.error(format_args!(
                "it reaches {part:.0} m, and {allowed}; see `origin` and `scale`"
            )));
        }
        let draped = texture.and_then(|_| model.mapped_from_above());
        let wrap = if draped.is_some() {
            Wrap::Clamp
        } else {
            Wrap::Repeat
        };
        let texture = texture
            .map(|file| self.picture(&file, "the texture", wrap, BACKING))
            .transpose()?;
        let model = draped.as_ref().unwrap_or(&model);
        let paints: Vec<_> = (model.parts.iter())
            .map(|part| self.paint(model, part, texture, shapes, &table))
            .collect::<Result<_>>()?;
        body.log().progress("making a render mesh", 0.0);
        let mesh = RenderMesh::new(model, &paints);
        table.store(mesh.bytes())?;
        self.meshes.push(mesh);
        let index = self.meshes.len() as u32 - 1;
        self.mesh_indices.insert(key, index);
        Ok(Some(index))
    }

    /// A `[[material]]` of a surface's name outranks the file's own colour and shine.
    fn paint(
        &mut self,
        model: &Model,
        part: &Part,
        texture: Option<u32>,
        shapes: &Shapes<'_>,
        table: &Table<'_>,
    ) -> Result<Paint> {
        let mut paint = Paint::default();
        if let Some(surface) = part.surface.map(|index| &model.surfaces[index]) {
            let finish = shapes.materials.finish(&surface.name).unwrap_or_default();
            paint.colour = finish
                .colour
                .or(surface.colour)
                .filter(|_| texture.is_none());
            paint.shine = if finish.shine > 0 {
                finish.shine
            } else {
                surface.shine
            };
            paint.skin.is_two_sided = surface.is_two_sided;
            let image = surface.image.as_ref().filter(|_| texture.is_none());
            paint.skin.texture = image.map_or(Ok(None), |image| self.image(image, table))?;
        }
        paint.skin.texture = texture.or(paint.skin.texture);
        Ok(paint)
    }

    /// A model's own picture. One that cannot be read is no reason to refuse its shape.
    fn image(&mut self, image: &Image, table: &Table<'_>) -> Result<Option<u32>> {
        if let Some(&index) = self.texture_indices.get(image) {
            return Ok(index);
        }
        let log = table.log();
        let progress = &mut |share| log.progress("reading a texture", share);
        let picture = match &image.bytes {
            Some(bytes) => Picture::from_bytes(bytes, progress),
            None => Picture::read(&image.file, progress),
        };
        let index = match picture {
            Ok(mut picture) => {
                if !image.has_holes {
                    picture
                        .pixels
                        .iter_mut()
                        .for_each(|pixel| pixel[3] = u8::MAX);
                }
                let index = self.add(picture, image.wrap, None, log);
                Some(index.map_err(|cause| table.error(cause))?)
            }
            // Or the level would depend on the host that baked it.
            Err(cause) if cause.starts_with(memory::LACK) => {
                return Err(BakeError::in_file(&image.file, cause));
            }
            Err(cause) => {
                let cause = format!("a texture is left out: {cause}");
                log.note(BakeError::in_file(&image.file, cause).to_string());
                None
            }
        };
        self.texture_indices.insert(image.clone(), index);
        Ok(index)
    }

    /// A picture that the level itself names, as `what`.
    pub(super) fn picture(
        &mut self,
        file: &Value<'_>,
        what: &str,
        wrap: Wrap,
        backing: [u8; 3],
    ) -> Result<u32> {
        let key = (file.path()?, wrap, backing);
        if let Some(&index) = self.picture_indices.get(&key) {
            return Ok(index);
        }
        let picture = file.file(what, Picture::read)?;
        file.log().progress("making a texture", 0.0);
        let index = self.add(picture, [wrap; 2], Some(backing), file.log());
        let index = index.map_err(|cause| file.error(cause))?;
        self.picture_indices.insert(key, index);
        Ok(index)
    }

    fn add(
        &mut self,
        picture: Picture,
        wrap: [Wrap; 2],
        backing: Option<[u8; 3]>,
        log: &Log<'_>,
    ) -> Outcome<u32> {
        let shape = TextureShape {
            max_side: self.max_texture,
            wrap,
            backing,
        };
        log.spend(work::of(picture.pixels.len(), work::PIXEL), 1)?;
        let texture = Mipmaps::new(picture, shape);
        log.store(texture.bytes())?;
        self.textures.push(texture);
        Ok(self.textures.len() as u32 - 1)
    }

    pub(super) fn dress(&mut self, slot: u32, outfit: Outfit) {
        let slot = slot as usize;
        self.outfits.resize(self.outfits.len().max(slot + 1), None);
        self.outfits[slot] = Some(outfit);
    }

    /// Lends `write` the textures, the meshes and the outfits.
    pub(super) fn with_art<T>(&self, write: impl FnOnce(ArtDef<'_>) -> T) -> T {
        let textures: Vec<_> = self.textures.iter().map(Mipmaps::view).collect();
        let clusters: Vec<_> = self.meshes.iter().map(RenderMesh::clusters).collect();
        let meshes: Vec<_> = clusters
            .iter()
            .map(|clusters| RenderMeshDef::new(clusters))
            .collect();
        let mut art = ArtDef::default();
        (art.textures, art.meshes, art.outfits) = (&textures, &meshes, &self.outfits);
        write(art)
    }
}

/// The table of the model that a body is drawn as, and a texture in place of its own. With no `look`, that is the file
/// of its shape, unless the shape `changes`.
fn model_and_texture<'a>(
    body: &Table<'a>,
    changes: bool,
) -> Result<(Option<Table<'a>>, Option<Value<'a>>)> {
    let own = shape::with_file(&body.require("shape")?.to()?)?;
    Ok(match body.value("look") {
        None => (own.filter(|_| !changes), None),
        Some(look) if look.to() == Ok(false) || look.to::<&str>().is_ok() => (None, None),
        Some(look) => {
            let not_a_look = |_| {
                look.expected(
                    "false, a name such as \"rock\", or a table such as { file = \"rock.glb\" }",
                )
            };
            let look: Table<'_> = look.to().map_err(not_a_look)?;
            look.allow(&[models::KEYS, &["texture"]].concat())?;
            let is_own = !models::KEYS.iter().any(|key| look.has(key));
            if is_own && own.is_none() {
                return Err(look.error("only a model can have a texture, and this shape has no file: give `look` a `file`"));
            }
            (own.filter(|_| is_own).or(Some(look)), look.value("texture"))
        }
    })
}
