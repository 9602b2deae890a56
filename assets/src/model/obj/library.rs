//! MTL files. They are only looks, so what is missing or means nothing gets a note, and no error.

use std::path::Path;

use truestep_game::art::Wrap;

use super::statements;
use crate::error::{BakeError, Result};
use crate::files;
use crate::model::{Image, Model, shine_of, to_byte, to_srgb};
use crate::source::text;

/// Gives the surfaces of a model their looks, from the files of one `mtllib`.
pub(super) fn read(model: &mut Model, owner: &Path, written: &str) -> Result<()> {
    // By the standard, spaces part several names. Exporters write one name with its spaces.
    let are_several = written
        .split(' ')
        .all(|name| files::has_extension(name.as_ref(), "mtl"));
    for name in written.split(|letter| are_several && letter == ' ') {
        if let Some(path) = model.find(owner, name, "its faces have no colour of their own") {
            let bytes = files::read(&path).map_err(|cause| BakeError::unreadable(&path, &cause))?;
            apply(
                model,
                &path,
                &text::decode_exported(&bytes).unwrap_or_default(),
            );
        }
    }
    Ok(())
}

fn apply(model: &mut Model, path: &Path, text: &str) {
    let (plain, unread) = simplify(text);
    if let Some(offset) = unread {
        let line = text[..offset].matches('\n').count() + 1;
        let path = path.display();
        model.notes.push(format!(
            "{path}:{line}: this line's numbers cannot be read, so it is left out"
        ));
    }
    // Blender writes shares of light. Other programs write what a display shows.
    let is_linear = text.starts_with("# Blender");
    let (materials, indices) = tobj::load_mtl_buf(&mut plain.as_bytes()).unwrap_or_default();
    for index in 0..model.surfaces.len() {
        let Some(material) = indices
            .get(&model.surfaces[index].name)
            .map(|&at| &materials[at])
        else {
            continue;
        };
        let image = material.diffuse_texture.as_ref().and_then(|written| {
            let (
                name,
                Options {
                    wrap,
                    scale,
                    offset,
                },
            ) = without_options(written);
            model.move_texture(index, scale, offset);
            Some(Image {
                file: model.find(path, name, "its faces have no texture")?,
                bytes: None,
                wrap: [wrap; 2],
                has_holes: material.dissolve_texture.is_some(),
            })
        });
        let colour = material
            .diffuse
            .map(|kd| kd.map(if is_linear { to_srgb } else { to_byte }));
        let surface = &mut model.surfaces[index];
        // Exporters leave their default grey beside a texture.
        surface.colour = colour.filter(|_| image.is_none());
        surface.image = image;
        // As Blender turns a roughness into an exponent.
        surface.shine =
            shine_of(1.0 - (material.shininess.unwrap_or(0.0).max(0.0) / 1000.0).sqrt());
    }
}

/// The statements that are used, in a form that `tobj` cannot fail on, and the place of the first that has none.
fn simplify(text: &str) -> (String, Option<usize>) {
    let (mut plain, mut unread) = (String::new(), None);
    _ = statements::each(text, |offset, keyword, words| {
        let number = |word: &&str| word.replace(',', ".").parse::<f64>().ok();
        let numbers: Option<Vec<_>> = words.iter().map(number).collect();
        plain += &match (keyword, numbers.as_deref()) {
            ("newmtl" | "map_d", _) if !words.is_empty() => {
                format!("{keyword} {}\n", words.join(" "))
            }
            ("map_kd", _) if !words.is_empty() => format!("map_Kd {}\n", words.join(" ")),
            ("kd", Some([red, green, blue, ..])) => format!("Kd {red} {green} {blue}\n"),
            ("kd", Some([grey])) => format!("Kd {grey} {grey} {grey}\n"),
            ("ns", Some([exponent])) => format!("Ns {exponent}\n"),
            ("kd" | "ns", _) => {
                unread.get_or_insert(offset);
                String::new()
            }
            _ => String::new(),
        };
        Ok(())
    });
    (plain, unread)
}

struct Options {
    wrap: Wrap,
    scale: [f32; 2],
    offset: [f32; 2],
}

/// The file's name in `-s 1 1 1 -clamp on old wall.png`, and what comes before it.
fn without_options(mut written: &str) -> (&str, Options) {
    let (wrap, scale, offset) = (Wrap::Repeat, [1.0; 2], [0.0; 2]);
    let mut options = Options {
        wrap,
        scale,
        offset,
    };
    while let Some((option, rest)) = written.split_once(' ').filter(|_| written.starts_with('-')) {
        let numbers = rest.split(' ').map_while(|word| word.parse::<f32>().ok());
        let numbers: Vec<_> = numbers.take_while(|number| number.is_finite()).collect();
        let set = |parts: &mut [f32; 2]| {
            parts
                .iter_mut()
                .zip(&numbers)
                .for_each(|(part, &own)| *part = own)
        };
        match option {
            "-clamp" if rest.starts_with("on ") => options.wrap = Wrap::Clamp,
            "-s" => set(&mut options.scale),
            "-o" => set(&mut options.offset),
            _ => {}
        }
        // Each has one value, and some have more numbers.
        written = rest
            .splitn(numbers.len().max(1) + 1, ' ')
            .last()
            .unwrap_or(rest);
    }
    (written, options)
}

impl Model {
    /// In an OBJ file's own terms, where v runs up.
    fn move_texture(&mut self, surface: usize, [wide, tall]: [f32; 2], [left, bottom]: [f32; 2]) {
        let parts = self
            .parts
            .iter()
            .filter(|part| part.surface == Some(surface));
        for face in parts.flat_map(|part| part.triangles.clone()) {
            let corners = self.corners.get_mut(face).into_iter().flatten();
            for [u, v] in corners.filter_map(|corner| corner.uv.as_mut()) {
                [*u, *v] = [*u * wide + left, *v * tall + (1.0 - tall - bottom)];
            }
        }
    }
}
