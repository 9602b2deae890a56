//! glTF 2.0 files, as JSON or GLB: the meshes of their scene, where their nodes put them.

mod data;
mod surfaces;
mod transform;

use std::path::Path;
use std::rc::Rc;

use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Mesh, Node, Root};
use truestep::limits;

use super::{Builder, Corner, Format, MAX_COORDINATE, Model, to_srgb};
use crate::error::{BakeError, Result};
use crate::source::text;
use crate::{Outcome, point};
use data::{Data, item};
use surfaces::Mapping;
use transform::Transform;

/// A file that requires any other would come out wrong. Those of materials and lights only lose some of its look.
const HARMLESS_EXTENSIONS: [&str; 5] = [
    "KHR_mesh_quantization",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_materials_",
    "KHR_lights_",
];

/// How deep nodes may be nested.
const MAX_DEPTH: usize = 256;
/// The most vertices, indices, normals and so on that are read, counted for each node that has them.
const MAX_ELEMENTS: u64 = 1 << 28;
/// What a primitive with no elements counts as.
const ELEMENTS_PER_PRIMITIVE: u64 = 16;

pub(super) fn read(path: &Path, bytes: &[u8]) -> Result<Model> {
    read_all(path, bytes).map_err(|cause| BakeError::in_file(path, cause))
}

fn read_all(path: &Path, bytes: &[u8]) -> Outcome<Model> {
    let (format, (json, binary)) = match bytes.starts_with(b"glTF") {
        true => (Format::Glb, data::chunks(bytes)?),
        false => (Format::Gltf, (bytes, None)),
    };
    let json =
        text::decode(json).unwrap_or_else(|| String::from_utf8_lossy(json).replace('\0', " "));
    let root = parse(&json)?;
    let mut builder = Builder::default();
    builder.model.format = format;
    let data = Data::load(&root, binary, path, &mut builder.model)?;
    let mappings = surfaces::read(&data, path, &mut builder.model)?;
    let mut reader = Reader {
        data,
        mappings,
        builder,
        is_visited: vec![false; root.nodes.len()],
        instances: Vec::new(),
    };
    for node in roots(&root)? {
        reader.node(node, Transform::IDENTITY, &[], 0)?;
    }
    reader.check_size()?;
    for instance in std::mem::take(&mut reader.instances) {
        reader.instance(&instance)?;
    }
    let mut model = reader.builder.model;
    if !root.skins.is_empty() {
        let path = path.display();
        model.notes.push(format!(
            "{path}: its bones are not read, so it keeps its rest pose"
        ));
    }
    match model.triangles.is_empty() {
        true => Err("its scene has no triangles".into()),
        false => Ok(model),
    }
}

fn parse(json: &str) -> Outcome<Root> {
    let mut tree: gltf_json::Value =
        gltf_json::deserialize::from_str(json).map_err(|error| match error.is_eof() {
            true => "the file is truncated".into(),
            false => format!("it is not a sound glTF file: {error}"),
        })?;
    let version = tree["asset"]["version"].as_str().unwrap_or_default();
    if !version.starts_with("2.") {
        return Err(format!(
            "its glTF version is {version:?}, and only 2 can be read"
        ));
    }
    let required = tree["extensionsRequired"].as_array().into_iter().flatten();
    let is_harmless = |name: &&str| {
        HARMLESS_EXTENSIONS
            .iter()
            .any(|known| name.starts_with(known))
    };
    if let Some(name) = required
        .filter_map(|name| name.as_str())
        .find(|name| !is_harmless(name))
    {
        return Err(format!(
            "it needs the extension {name:?}, which cannot be read: export it again without compression or instancing"
        ));
    }
    // The standard lets a scene have no nodes, and `gltf_json` does not.
    let scenes = tree
        .get_mut("scenes")
        .and_then(|scenes| scenes.as_array_mut());
    for scene in scenes
        .into_iter()
        .flatten()
        .filter_map(|scene| scene.as_object_mut())
    {
        scene
            .entry("nodes")
            .or_insert(gltf_json::Value::Array(Vec::new()));
    }
    // From text, because that reader is compiled already, and another takes long to build.
    Root::from_str(&tree.to_string()).map_err(|error| {
        let cause = error.to_string();
        let cause = cause.split(" at line ").next().unwrap_or_default();
        format!("it is not a sound glTF file: {cause}")
    })
}

/// Those of its scene or, with no scene, every node that is no child.
fn roots(root: &Root) -> Outcome<Vec<Index<Node>>> {
    if let Some(index) = root.scene.or(root.scenes.first().map(|_| Index::new(0))) {
        return Ok(item(&root.scenes, index, "scene")?.nodes.clone());
    }
    let mut all: Vec<_> = (0..root.nodes.len() as u32)
        .map(|index| Some(Index::new(index)))
        .collect();
    for child in root
        .nodes
        .iter()
        .flat_map(|node| node.children.iter().flatten())
    {
        all.get_mut(child.value()).map(Option::take);
    }
    Ok(all.into_iter().flatten().collect())
}

struct Reader<'a> {
    data: Data<'a>,
    /// One for each material.
    mappings: Vec<Mapping>,
    builder: Builder,
    is_visited: Vec<bool>,
    instances: Vec<Instance>,
}

/// A mesh where a node puts it.
struct Instance {
    mesh: Index<Mesh>,
    place: Transform,
    objects: Vec<Rc<str>>,
}

impl Reader<'_> {
    fn node(
        &mut self,
        index: Index<Node>,
        outer: Transform,
        owners: &[Rc<str>],
        depth: usize,
    ) -> Outcome<()> {
        let root = self.data.root;
        let node = item(&root.nodes, index, "node")?;
        if std::mem::replace(&mut self.is_visited[index.value()], true) {
            return Err(format!(
                "its node {index} is in its scene twice, or inside itself"
            ));
        }
        if depth > MAX_DEPTH {
            return Err(format!("its nodes may be nested up to {MAX_DEPTH} deep"));
        }
        let transform = outer.after(Transform::of(node));
        let name = node.name.as_deref().map(Rc::from);
        let objects: Vec<_> = owners.iter().cloned().chain(name).collect();
        if let Some(mesh) = node.mesh {
            // By the standard, only its bones place a mesh that has them.
            let place = if node.skin.is_some() {
                Transform::IDENTITY
            } else {
                transform
            };
            item(&root.meshes, mesh, "mesh")?;
            self.instances.push(Instance {
                mesh,
                place,
                objects: objects.clone(),
            });
        }
        let mut children = node.children.iter().flatten();
        children.try_for_each(|&child| self.node(child, transform, &objects, depth + 1))
    }

    /// Refuses too much by the counts that the file claims, before any is read.
    fn check_size(&self) -> Outcome<()> {
        let meshes = self.data.root.meshes.iter();
        let sizes: Vec<_> = meshes
            .map(|mesh| sum(mesh.primitives.iter().map(|one| self.size_of(one))))
            .collect();
        let [triangles, elements] = sum(self.instances.iter().map(|own| sizes[own.mesh.value()]));
        for (count, most, noun) in [
            (triangles, (*limits::TRIANGLES.end()).into(), "triangles"),
            (elements, MAX_ELEMENTS, "elements of accessors"),
        ] {
            if count > most {
                return Err(format!(
                    "its scene has {count} {noun}, and may have up to {most}"
                ));
            }
        }
        Ok(())
    }

    /// Its triangles, and the elements that are read for it.
    fn size_of(&self, primitive: &Primitive) -> [u64; 2] {
        let positions = primitive.attributes.get(&Valid(Semantic::Positions));
        let corners = positions.map(|&own| self.data.count(primitive.indices.unwrap_or(own)));
        let triangles = match (primitive.mode, corners) {
            (Valid(Mode::Triangles), Some(corners)) => corners / 3,
            (Valid(Mode::TriangleStrip | Mode::TriangleFan), Some(corners)) => {
                corners.saturating_sub(2)
            }
            _ => 0,
        };
        let accessors = primitive.attributes.values().chain(&primitive.indices);
        let elements: u64 = accessors.map(|&own| self.data.count(own)).sum();
        [triangles, elements + ELEMENTS_PER_PRIMITIVE]
    }

    fn instance(&mut self, instance: &Instance) -> Outcome<()> {
        let (root, mesh) = (self.data.root, instance.mesh);
        for primitive in &root.meshes[mesh.value()].primitives {
            self.primitive(primitive, instance.place)
                .map_err(|cause| format!("its mesh {mesh}: {cause}"))?;
            let surface = primitive.material.map(|material| material.value());
            self.builder.end_part(instance.objects.clone(), surface);
        }
        Ok(())
    }

    fn primitive(&mut self, primitive: &Primitive, transform: Transform) -> Outcome<()> {
        let attribute = |semantic| primitive.attributes.get(&Valid(semantic)).copied();
        let Some(positions) = attribute(Semantic::Positions) else {
            return Ok(());
        };
        let positions = self.data.read::<3>(positions)?;
        let mapping = match primitive.material {
            Some(index) => *item(&self.mappings, Index::new(index.value() as u32), "material")?,
            None => Mapping::default(),
        };
        let normals = self.data.read_any::<3>(attribute(Semantic::Normals))?;
        let uvs = self
            .data
            .read_any::<2>(attribute(Semantic::TexCoords(mapping.set)))?;
        let colours = self.data.read_any::<3>(attribute(Semantic::Colors(0)))?;
        let corner = |index: usize| Corner {
            uv: uvs.get(index).and_then(|&uv| mapping.apply(uv)),
            normal: transform.normal(normals.get(index).copied().unwrap_or_default()),
            colour: colours.get(index).map(|colour| colour.map(to_srgb)),
        };

        let mut made = vec![None; positions.len()];
        for mut triangle in self.triangles(primitive, positions.len())? {
            if transform.mirrors() {
                triangle.swap(1, 2);
            }
            let mut vertices = [(0, Corner::default()); 3];
            for (vertex, index) in vertices.iter_mut().zip(triangle) {
                *vertex = match made[index] {
                    Some(vertex) => vertex,
                    None => {
                        let place =
                            point::to_fixed(transform.point(positions[index]), MAX_COORDINATE);
                        let wild =
                            || format!("its vertex {index} is not within {MAX_COORDINATE} m of 0");
                        *made[index]
                            .insert((self.builder.vertex(place.ok_or_else(wild)?), corner(index)))
                    }
                };
            }
            self.builder
                .triangle(vertices.map(|both| both.0), vertices.map(|both| both.1));
        }
        Ok(())
    }

    /// Each corner is under `count`.
    fn triangles(&self, primitive: &Primitive, count: usize) -> Outcome<Vec<[usize; 3]>> {
        let indices: Vec<usize> = match primitive.indices {
            Some(accessor) => self
                .data
                .read(accessor)?
                .iter()
                .map(|&[index]| index as usize)
                .collect(),
            None => (0..count).collect(),
        };
        if let Some(index) = indices.iter().find(|&&index| index >= count) {
            return Err(format!("there is no vertex {index}: it has {count}"));
        }
        let rest = indices.windows(3);
        Ok(match primitive.mode {
            Valid(Mode::Triangles) => indices.as_chunks().0.to_vec(),
            Valid(Mode::TriangleStrip) => rest
                .enumerate()
                .map(|(at, three)| [three[0], three[1 + at % 2], three[2 - at % 2]])
                .collect(),
            Valid(Mode::TriangleFan) => {
                rest.map(|three| [three[1], three[2], indices[0]]).collect()
            }
            Valid(_) => Vec::new(),
            _ => return Err("its mode is none that the standard has".into()),
        })
    }
}

fn sum(sizes: impl Iterator<Item = [u64; 2]>) -> [u64; 2] {
    sizes.fold([0; 2], |sum, size| {
        [0, 1].map(|index| sum[index].saturating_add(size[index]))
    })
}

#[cfg(test)]
mod tests;
