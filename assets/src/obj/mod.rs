//! Triangles from Wavefront OBJ files.

mod polygon;
mod statements;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use tobj::{LoadError, LoadOptions};
use truestep::{Real, Vec3};

use crate::error::{BakeError, Result};
use crate::source::text;
use statements::Statements;

/// Room for some five million triangles.
const MAX_BYTES: u64 = 256 << 20;

/// The bound of a coordinate, which only keeps arithmetic on it exact. A shape's own is tighter.
const MAX_COORDINATE: f64 = 1e7;

/// All the faces of a file, whatever its objects and groups.
#[derive(Default)]
pub(crate) struct Obj {
    /// No two are at the same place, so faces that meet share their corners.
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// For each triangle, which of `material_names` is in use there.
    pub materials: Vec<Option<usize>>,
    /// Every name that a `usemtl` gives, sorted.
    pub material_names: Vec<String>,
}

impl Obj {
    pub(crate) fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if File::open(path)?
            .take(MAX_BYTES + 1)
            .read_to_end(&mut bytes)? as u64
            > MAX_BYTES
        {
            let most = MAX_BYTES >> 20;
            return Err(io::Error::other(format!("it may be up to {most} MiB")));
        }
        Ok(bytes)
    }

    /// `path` only names the file in errors. No material library is opened.
    pub(crate) fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let refuse = |cause: &str| BakeError::in_file(path, cause.into());
        let text = text::decode(bytes).ok_or_else(|| refuse("this is not OBJ text"))?;
        let statements = Statements::of(&text);
        let blame = |fault: Option<(usize, String)>| match fault {
            Some((offset, cause)) => BakeError::at(path, &text, offset, cause),
            None => refuse("it is not a sound OBJ file"),
        };

        let mut obj = Self {
            material_names: statements.material_names(),
            ..Self::default()
        };
        let library = |_: &Path| {
            let names = obj.material_names.iter().cloned();
            let materials = vec![tobj::Material::default(); names.len()];
            Ok((materials, names.zip(0..).collect()))
        };
        let options = LoadOptions {
            ignore_points: true,
            ignore_lines: true,
            ..LoadOptions::default()
        };
        let mut unread = statements.bytes();
        let (models, _) = tobj::load_obj_buf(&mut unread, &options, library).map_err(|error| {
            let last_read = statements.offset_before(unread);
            blame(match error {
                LoadError::PositionParseError => Some((
                    last_read,
                    "a vertex needs three numbers, as in v 1 0.5 2".into(),
                )),
                LoadError::FaceParseError => Some((
                    last_read,
                    "a face lists vertex numbers, as in f 1 2 3".into(),
                )),
                _ => statements.missing_vertex(),
            })
        })?;

        let mut numbers = BTreeMap::new();
        for model in &models {
            let added = obj.add(&model.mesh, &mut numbers);
            added.ok_or_else(|| blame(statements.wild_coordinate(MAX_COORDINATE)))?;
        }
        match obj.triangles.is_empty() {
            true => Err(refuse("it has no faces: no line such as f 1 2 3")),
            false => Ok(obj),
        }
    }

    /// `numbers` finds each vertex by its place. `None` if a coordinate is out of range.
    fn add(&mut self, mesh: &tobj::Mesh, numbers: &mut BTreeMap<[Real; 3], u32>) -> Option<()> {
        let mut number = |&[x, y, z]: &[f64; 3]| {
            let place = [coordinate(x)?, coordinate(y)?, coordinate(z)?];
            Some(*numbers.entry(place).or_insert_with(|| {
                self.vertices.push(place.into());
                self.vertices.len() as u32 - 1
            }))
        };
        let places = mesh.positions.as_chunks().0;
        let renumbered: Vec<u32> = places.iter().map(&mut number).collect::<Option<_>>()?;

        let mut corners = mesh.indices.iter().map(|&index| renumbered[index as usize]);
        // A mesh of triangles alone lists no sizes.
        for &size in mesh.face_arities.iter().chain(std::iter::repeat(&3)) {
            let face: Vec<u32> = corners.by_ref().take(size as usize).collect();
            if face.is_empty() && size > 0 {
                break;
            }
            polygon::triangulate(&face, &self.vertices, &mut self.triangles);
        }
        self.materials
            .resize(self.triangles.len(), mesh.material_id);
        Some(())
    }
}

fn coordinate(number: f64) -> Option<Real> {
    (number.abs() <= MAX_COORDINATE).then(|| Real::from_num(number))
}

#[cfg(test)]
mod tests;
