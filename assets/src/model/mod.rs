//! Triangles and their looks, from OBJ and glTF files.

mod fit;
#[cfg(feature = "gltf")]
mod gltf;
#[cfg(feature = "decomposition")]
mod islands;
mod obj;
mod polygon;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

pub(crate) use fit::Fit;
use truestep::{Mesh, Real, Vec3};
use truestep_game::art::Wrap;

use crate::error::{BakeError, Result};
use crate::files;
use crate::point::{self, Point};

/// The bound of a coordinate, which only keeps arithmetic on it exact. A shape's own is tighter.
const MAX_COORDINATE: f64 = 1e7;

/// A surface is matt from this roughness up.
const MATT_ROUGHNESS: f64 = 0.4;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "gltf"), allow(dead_code))]
pub(crate) enum Format {
    #[default]
    Obj,
    Gltf,
    Glb,
}

/// All the faces of a file.
#[derive(Clone, Default)]
pub(crate) struct Model {
    pub format: Format,
    /// No two are at the same place, so faces that meet share their corners.
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle. It may stop short where the rest say nothing.
    corners: Vec<[Corner; 3]>,
    /// Each triangle is in one, and they are in order.
    pub parts: Vec<Part>,
    pub surfaces: Vec<Surface>,
    /// The other files that it names, whether they exist or not.
    pub files: Vec<PathBuf>,
    /// What of its look is missing or not read.
    pub notes: Vec<String>,
}

/// What a file may say about a corner of a face, besides its place.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Corner {
    /// Across and down the texture.
    pub uv: Option<[f32; 2]>,
    /// Zero if it has none.
    pub normal: [f32; 3],
    pub colour: Option<[u8; 3]>,
}

/// Triangles of one object that have one surface.
#[derive(Clone)]
pub(crate) struct Part {
    /// The name of its object, and of each that the object is in.
    pub objects: Vec<Rc<str>>,
    pub surface: Option<usize>,
    pub triangles: Range<usize>,
}

/// A material of the file.
#[derive(Clone, Default)]
pub(crate) struct Surface {
    pub name: String,
    pub colour: Option<[u8; 3]>,
    pub shine: u8,
    pub image: Option<Image>,
    pub is_two_sided: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Image {
    /// Its own, or the model's if it has `bytes`.
    pub file: PathBuf,
    pub bytes: Option<Rc<[u8]>>,
    pub wrap: [Wrap; 2],
    /// Whether the surface has holes where it is clear.
    pub has_holes: bool,
}

impl Model {
    /// `path` names the file in errors, and the files that it names are looked for beside it.
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let is_gltf = ["gltf", "glb"]
            .iter()
            .any(|name| files::has_extension(path, name));
        match text.trim_ascii_start() {
            [] => Err(BakeError::in_file(path, "it is empty".into())),
            [b'g', b'l', b'T', b'F', ..] | [b'{', ..] => read_gltf(path, bytes),
            [b'B', b'L', b'E', b'N', b'D', b'E', b'R', ..] => Err(blend_file(path)),
            _ if files::has_extension(path, "blend") => Err(blend_file(path)),
            _ if is_gltf => read_gltf(path, bytes),
            _ => obj::read(path, bytes),
        }
    }

    /// Its shape alone.
    pub fn of_mesh(mesh: Mesh<'_>) -> Self {
        Self {
            vertices: mesh.vertices().collect(),
            triangles: (0..).map_while(|index| mesh.indices(index)).collect(),
            ..Self::default()
        }
    }

    /// If it has no texture coordinates: a copy with those of a picture that covers it, with its top toward -z.
    pub fn mapped_from_above(&self) -> Option<Self> {
        if self
            .corners
            .iter()
            .flatten()
            .any(|corner| corner.uv.is_some())
        {
            return None;
        }
        let [low, high] = point::bounds(self.vertices.iter().copied().map(point::from_fixed));
        let share = |at: Point, axis: usize| {
            (at[axis] - low[axis]) / (high[axis] - low[axis]).max(f64::MIN_POSITIVE)
        };
        let mapped = |index| {
            let (mut corners, points) = (self.corners(index), self.points(index));
            for (corner, at) in corners.iter_mut().zip(points) {
                corner.uv = Some([0, 2].map(|axis| share(at, axis) as f32));
            }
            corners
        };
        Some(Self {
            corners: (0..self.triangles.len()).map(mapped).collect(),
            ..self.clone()
        })
    }

    pub fn corners(&self, triangle: usize) -> [Corner; 3] {
        self.corners.get(triangle).copied().unwrap_or_default()
    }

    pub fn points(&self, triangle: usize) -> [Point; 3] {
        self.triangles[triangle].map(|vertex| point::from_fixed(self.vertices[vertex as usize]))
    }

    pub fn surfaces_by_face(&self) -> impl Iterator<Item = Option<&Surface>> {
        self.parts.iter().flat_map(|part| {
            let surface = part.surface.map(|index| &self.surfaces[index]);
            std::iter::repeat_n(surface, part.triangles.len())
        })
    }

    /// Whether each edge is run along as often one way as the other.
    pub fn is_closed(&self) -> bool {
        let mut edges = [Vec::new(), Vec::new()];
        for &[a, b, c] in &self.triangles {
            for [from, to] in [[a, b], [b, c], [c, a]] {
                if from != to {
                    edges[usize::from(from < to)].push([from.min(to), from.max(to)]);
                }
            }
        }
        edges.iter_mut().for_each(|edges| edges.sort_unstable());
        edges[0] == edges[1]
    }

    /// What it encloses above its lowest point. It is negative if its faces are turned in, or down.
    pub fn signed_volume(&self) -> f64 {
        let lowest = self.vertices.iter().map(|vertex| vertex.y).min();
        let floor: f64 = lowest.unwrap_or_default().to_num();
        let prism = |index| {
            let corners @ [a, b, c] = self.points(index);
            point::normal(corners)[1] / 2.0 * ((a[1] + b[1] + c[1]) / 3.0 - floor)
        };
        (0..self.triangles.len()).map(prism).sum()
    }

    /// The path of a file that it names. One that is missing gets a note, in which `lack` says what is lost.
    fn find(&mut self, owner: &Path, written: &str, lack: &str) -> Option<PathBuf> {
        let found = files::find_beside(owner, written);
        let (Ok(path) | Err(path)) = &found;
        if !self.files.contains(path) {
            self.files.push(path.clone());
            if found.is_err() {
                let (owner, path) = (owner.display(), path.display().to_string());
                let path = path.replace(char::is_control, " ");
                self.notes
                    .push(format!("{owner}: {path} is missing, so {lack}"));
            }
        }
        found.ok()
    }
}

#[cfg(feature = "gltf")]
use gltf::read as read_gltf;

#[cfg(not(feature = "gltf"))]
fn read_gltf(path: &Path, _: &[u8]) -> Result<Model> {
    Err(BakeError::in_file(
        path,
        crate::needs_feature("a glTF file", "gltf"),
    ))
}

fn blend_file(path: &Path) -> BakeError {
    let cause = "this is Blender's own file: in Blender, choose File > Export > glTF 2.0";
    BakeError::in_file(path, cause.into())
}

/// Puts a model together.
#[derive(Default)]
struct Builder {
    model: Model,
    numbers: BTreeMap<[Real; 3], u32>,
}

impl Builder {
    fn vertex(&mut self, place: Vec3) -> u32 {
        *self.numbers.entry(place.to_array()).or_insert_with(|| {
            self.model.vertices.push(place);
            self.model.vertices.len() as u32 - 1
        })
    }

    fn triangle(&mut self, vertices: [u32; 3], corners: [Corner; 3]) {
        let model = &mut self.model;
        if corners != <[Corner; 3]>::default() {
            model
                .corners
                .resize(model.triangles.len(), Default::default());
            model.corners.push(corners);
        }
        model.triangles.push(vertices);
    }

    /// Makes a part of the triangles since the last one.
    fn end_part(&mut self, objects: Vec<Rc<str>>, surface: Option<usize>) {
        let start = self.model.parts.last().map_or(0, |part| part.triangles.end);
        let triangles = start..self.model.triangles.len();
        if !triangles.is_empty() {
            self.model.parts.push(Part {
                objects,
                surface,
                triangles,
            });
        }
    }
}

fn to_byte(share: f64) -> u8 {
    (255.0 * share + 0.5) as u8
}

/// From a share of light to the level that a display shows (IEC 61966-2-1).
fn to_srgb(linear: f64) -> u8 {
    to_byte(match linear {
        ..0.003_130_8 => 12.92 * linear,
        _ => 1.055 * libm::pow(linear, 1.0 / 2.4) - 0.055,
    })
}

fn shine_of(roughness: f64) -> u8 {
    to_byte(1.0 - roughness / MATT_ROUGHNESS)
}
