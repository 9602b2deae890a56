//! Wavefront OBJ files.

mod library;
mod statements;

use std::path::Path;

use tobj::{LoadError, LoadOptions};

use super::{Builder, Corner, MAX_COORDINATE, Model, Surface, polygon, to_byte};
use crate::error::{BakeError, Result};
use crate::point;
use crate::source::text;
use statements::{Fault, Statements};

pub(super) fn read(path: &Path, bytes: &[u8]) -> Result<Model> {
    let refuse = |cause: &str| BakeError::in_file(path, cause.into());
    let text = text::decode_exported(bytes)
        .ok_or_else(|| refuse("this is not OBJ text, nor a glTF file"))?;
    let blame = |fault: Option<Fault>| match fault {
        Some((offset, cause)) => BakeError::at(path, &text, offset, cause),
        None => refuse("it is not a sound OBJ file"),
    };
    let statements = Statements::of(&text).map_err(|fault| blame(Some(fault)))?;

    let names = statements.material_names();
    let library = |_: &Path| {
        let materials = vec![tobj::Material::default(); names.len()];
        Ok((materials, names.iter().cloned().zip(0..).collect()))
    };
    let options = LoadOptions {
        ignore_points: true,
        ignore_lines: true,
        ..LoadOptions::default()
    };
    let mut unread = statements.bytes();
    let loaded = tobj::load_obj_buf(&mut unread, &options, library);
    let (objects, _) = loaded.map_err(|error| blame(explain(error, &statements, unread)))?;

    let mut builder = Builder::default();
    for object in &objects {
        add(&mut builder, &object.mesh)
            .ok_or_else(|| blame(statements.wild_coordinate(MAX_COORDINATE)))?;
        let name = Some(object.name.as_str()).filter(|&name| name != "#");
        builder.end_part(
            name.into_iter().map(Into::into).collect(),
            object.mesh.material_id,
        );
    }
    let mut model = builder.model;
    if model.triangles.is_empty() {
        return Err(refuse("it has no faces: no line such as f 1 2 3"));
    }
    let surface = |name| Surface {
        name,
        ..Surface::default()
    };
    model.surfaces = names.into_iter().map(surface).collect();
    for written in &statements.libraries {
        library::read(&mut model, path, written)?;
    }
    Ok(model)
}

fn explain(error: LoadError, statements: &Statements, unread: &[u8]) -> Option<Fault> {
    let (offset, statement) = statements.last_before(unread);
    let cause = match error {
        LoadError::PositionParseError => "a vertex needs three numbers, as in v 1 0.5 2",
        LoadError::TexcoordParseError => "a texture coordinate is numbers, as in vt 0.5 1",
        LoadError::FaceParseError => "a face lists vertex numbers, as in f 1 2 3",
        _ => return statements.missing_vertex(),
    };
    let hint = match statement.contains(',') {
        true => "; if that is a decimal comma, write a point",
        false => "",
    };
    Some((offset, format!("{cause}{hint}")))
}

/// `None` if a coordinate is out of range.
fn add(builder: &mut Builder, mesh: &tobj::Mesh) -> Option<()> {
    let places = mesh.positions.as_chunks().0.iter();
    let numbers =
        places.map(|&place| Some(builder.vertex(point::to_fixed(place, MAX_COORDINATE)?)));
    let numbers: Vec<u32> = numbers.collect::<Option<_>>()?;

    // A mesh of triangles alone lists no sizes.
    let mut sizes = mesh.face_arities.iter().chain(std::iter::repeat(&3));
    let (mut first, mut face) = (0, Vec::new());
    while first < mesh.indices.len() {
        let indices = mesh.indices.get(first..first + *sizes.next()? as usize)?;
        face.clear();
        face.extend(indices.iter().map(|&index| numbers[index as usize]));
        for ear in polygon::triangulate(&face, &builder.model.vertices) {
            let corners = ear.map(|index| corner(mesh, first + index));
            builder.triangle(ear.map(|index| face[index]), corners);
        }
        first += indices.len();
    }
    Some(())
}

fn corner(mesh: &tobj::Mesh, index: usize) -> Corner {
    fn get<const N: usize>(values: &[f64], indices: &[u32], index: usize) -> Option<[f64; N]> {
        let value = values.as_chunks().0.get(*indices.get(index)? as usize);
        value
            .copied()
            .filter(|parts: &[f64; N]| parts.iter().all(|part| part.is_finite()))
    }
    let normal = get(&mesh.normals, &mesh.normal_indices, index);
    let colour = get::<3>(&mesh.vertex_color, &mesh.indices, index).map(|colour| {
        // Scanners write them from 0 to 255.
        let white = if colour.iter().any(|&part| part > 1.0) {
            255.0
        } else {
            1.0
        };
        colour.map(|part| to_byte(part / white))
    });
    Corner {
        // Here v runs up.
        uv: get(&mesh.texcoords, &mesh.texcoord_indices, index)
            .map(|[u, v]| [u as f32, (1.0 - v) as f32]),
        normal: normal.unwrap_or_default().map(|part| part as f32),
        colour,
    }
}

#[cfg(test)]
mod tests;
