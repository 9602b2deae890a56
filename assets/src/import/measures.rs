//! What a model's file holds.

use std::path::Path;

use truestep::{MassProperties, Mesh, MeshDef};

use crate::model::{Format, Model};
use crate::point::{self, from_fixed};
use crate::{BakeError, files};

/// The size of the shape in an OBJ or glTF file, in its own units and axes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeshMeasures {
    /// The name of its format.
    pub format: &'static str,
    /// A face of n corners makes n − 2.
    pub triangles: usize,
    /// The corners of the box around it.
    pub bounds: [[f64; 3]; 2],
    /// Of all its faces.
    pub area: f64,
    /// What it encloses, if it is closed: if each edge is run along as often one way as the other.
    pub volume: Option<f64>,
    /// Of that volume, if it is small enough to move.
    pub mass: Option<MassProperties>,
    /// The names that a level's `object` can pick.
    pub objects: Vec<String>,
    /// The names that a level's materials can match.
    pub materials: Vec<String>,
    /// What of its look is missing.
    pub notes: Vec<String>,
}

pub(super) fn open(path: &Path) -> Result<(Model, Vec<u8>), BakeError> {
    let bytes = files::read(path).map_err(|cause| BakeError::unreadable(path, &cause))?;
    Ok((Model::parse(path, &bytes)?, bytes))
}

impl MeshMeasures {
    /// Reads an OBJ, glTF or GLB file.
    ///
    /// # Errors
    ///
    /// If it cannot be read or holds anything wrong. The error gives the cause, and the line if there is one.
    pub fn read(path: &Path) -> Result<Self, BakeError> {
        let (model, _) = open(path)?;
        let area = |index| point::length(point::normal(model.points(index))) / 2.0;
        let volume = model.is_closed().then(|| model.signed_volume().abs());
        let named = model
            .surfaces
            .iter()
            .filter(|surface| !surface.name.is_empty());
        Ok(Self {
            format: match model.format {
                Format::Obj => "OBJ",
                Format::Gltf => "glTF",
                Format::Glb => "GLB",
            },
            triangles: model.triangles.len(),
            bounds: point::bounds(model.vertices.iter().copied().map(from_fixed)),
            area: (0..model.triangles.len()).map(area).sum(),
            volume,
            mass: volume.and_then(|_| weigh(&model)),
            objects: model.objects().into_iter().map(String::from).collect(),
            materials: named.map(|surface| surface.name.clone()).collect(),
            notes: model.notes,
        })
    }
}

fn weigh(model: &Model) -> Option<MassProperties> {
    let def = MeshDef::new(&model.vertices, &model.triangles);
    def.validate().ok()?;
    Mesh::build(def, &mut vec![0; def.bytes_needed()])
        .ok()?
        .mass_properties()
}
