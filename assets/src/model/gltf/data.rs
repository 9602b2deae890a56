//! The binary side of a glTF file. The `gltf` crate's own readers panic on a range that is out of bounds.

use std::borrow::Cow;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf_json::accessor::{ComponentType, GenericComponentType, IndexComponentType};
use gltf_json::buffer::View;
use gltf_json::validation::Checked::Valid;
use gltf_json::validation::USize64;
use gltf_json::{Accessor, Index, Root};
use percent_encoding::percent_decode_str;
use truestep::limits;

use crate::model::Model;
use crate::{Outcome, files};

/// An accessor with no data of its own is zeros. No real one has more of them than this.
const MOST_ZEROS: u64 = 1 << 20;

pub(super) fn item<'a, T>(all: &'a [T], index: Index<T>, noun: &str) -> Outcome<&'a T> {
    let missing = || format!("there is no {noun} {}: it has {}", index.value(), all.len());
    all.get(index.value()).ok_or_else(missing)
}

/// The JSON of a GLB file, and its buffer.
pub(super) fn chunks(file: &[u8]) -> Outcome<(&[u8], Option<&[u8]>)> {
    let word = |at: usize| Some(u32::from_le_bytes(*file.get(at..)?.first_chunk()?) as usize);
    let chunk = |at: usize| file.get(at + 8..)?.get(..word(at)?);
    let truncated = || format!("the file is truncated: it stops after {} bytes", file.len());
    let (version, length) = word(4).zip(word(8)).ok_or_else(truncated)?;
    if version != 2 {
        return Err(format!(
            "its glTF version is {version}, and only 2 can be read"
        ));
    }
    let json = chunk(12)
        .filter(|_| length <= file.len())
        .ok_or_else(truncated)?;
    let next = 20 + json.len();
    let has_buffer = file.get(next + 4..next + 8) == Some(b"BIN\0");
    let buffer = has_buffer.then(|| chunk(next).ok_or_else(truncated));
    Ok((json, buffer.transpose()?))
}

/// What a URI stands for. Nothing is fetched.
pub(super) enum Resource {
    Bytes(Vec<u8>),
    File(String),
}

impl Resource {
    pub fn of(uri: &str) -> Outcome<Self> {
        let Some(data) = uri.strip_prefix("data:") else {
            return Ok(Self::File(
                percent_decode_str(uri).decode_utf8_lossy().into_owned(),
            ));
        };
        let bytes = match data.split_once(";base64,") {
            Some((_, digits)) => STANDARD_NO_PAD.decode(digits.trim_end_matches('=')).ok(),
            None => None,
        };
        bytes
            .map(Self::Bytes)
            .ok_or("a `data:` address in it is not sound base 64".into())
    }
}

pub(super) struct Data<'a> {
    pub root: &'a Root,
    buffers: Vec<Cow<'a, [u8]>>,
}

/// Where the elements of an accessor lie.
struct Elements<'a> {
    bytes: &'a [u8],
    stride: usize,
    kind: ComponentType,
}

impl Elements<'_> {
    fn get(&self, index: usize, part: usize) -> f64 {
        let bytes = &self.bytes[index * self.stride + part * self.kind.size()..];
        let (two, four) = (
            || [bytes[0], bytes[1]],
            || [bytes[0], bytes[1], bytes[2], bytes[3]],
        );
        match self.kind {
            ComponentType::I8 => (bytes[0] as i8).into(),
            ComponentType::U8 => bytes[0].into(),
            ComponentType::I16 => i16::from_le_bytes(two()).into(),
            ComponentType::U16 => u16::from_le_bytes(two()).into(),
            ComponentType::U32 => u32::from_le_bytes(four()).into(),
            ComponentType::F32 => f32::from_le_bytes(four()).into(),
        }
    }
}

impl<'a> Data<'a> {
    pub fn load(
        root: &'a Root,
        binary: Option<&'a [u8]>,
        path: &Path,
        model: &mut Model,
    ) -> Outcome<Self> {
        let (mut buffers, mut total) = (Vec::new(), 0);
        for buffer in &root.buffers {
            let bytes = match buffer.uri.as_deref().map(Resource::of).transpose()? {
                None => Cow::from(binary.unwrap_or_default()),
                Some(Resource::Bytes(bytes)) => bytes.into(),
                Some(Resource::File(name)) => {
                    let (Ok(file) | Err(file)) = files::find_beside(path, &name);
                    let cannot =
                        |cause| format!("cannot read its buffer {}: {cause}", file.display());
                    let bytes = files::read(&file).map_err(cannot)?;
                    total += bytes.len() as u64;
                    files::check_length(total).map_err(cannot)?;
                    model.files.push(file);
                    bytes.into()
                }
            };
            let (index, has, claims) = (buffers.len(), bytes.len() as u64, buffer.byte_length.0);
            if has < claims {
                return Err(format!(
                    "its buffer {index} is truncated: it has {has} of {claims} bytes"
                ));
            }
            buffers.push(bytes);
        }
        Ok(Self { root, buffers })
    }

    pub fn view(&self, index: Index<View>) -> Outcome<&[u8]> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        item(&self.root.buffers, view.buffer, "buffer")?;
        let buffer = &self.buffers[view.buffer.value()];
        slice(
            buffer,
            view.byte_offset.unwrap_or_default(),
            view.byte_length.0,
        )
        .ok_or_else(|| format!("its buffer view {index} runs past the end of its buffer"))
    }

    /// `count` elements of `parts` numbers each.
    fn elements(
        &self,
        (view, offset): (Index<View>, USize64),
        kind: ComponentType,
        parts: usize,
        count: u64,
    ) -> Outcome<Elements<'_>> {
        let (bytes, size) = (self.view(view)?, kind.size() * parts);
        let stride = self.root.buffer_views[view.value()].byte_stride;
        let stride = stride.map_or(size, |stride| stride.0.max(size));
        let length = count.checked_sub(1).map_or(0, |last| {
            last.saturating_mul(stride as u64)
                .saturating_add(size as u64)
        });
        let bytes = slice(bytes, offset, length).ok_or_else(|| {
            format!("{count} elements run past the end of its buffer view {view}")
        })?;
        Ok(Elements {
            bytes,
            stride,
            kind,
        })
    }

    /// How many elements an accessor has. One that [`read`](Self::read) refuses for that has none.
    pub fn count(&self, index: Index<Accessor>) -> u64 {
        let accessor = self.root.accessors.get(index.value());
        let sound = accessor.filter(|own| own.count.0 <= most_elements(own));
        sound.map_or(0, |own| own.count.0)
    }

    /// The first `N` numbers of each element.
    pub fn read<const N: usize>(&self, index: Index<Accessor>) -> Outcome<Vec<[f64; N]>> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let (kind, parts) = match (accessor.component_type, accessor.type_) {
            (Valid(GenericComponentType(kind)), Valid(shape)) if shape.multiplicity() >= N => {
                (kind, shape.multiplicity())
            }
            _ => {
                return Err(format!(
                    "its accessor {index} does not hold {N} numbers an element"
                ));
            }
        };
        let (count, most) = (accessor.count.0, most_elements(accessor));
        if count > most {
            return Err(format!(
                "its accessor {index} claims {count} elements, and allowed is {most}"
            ));
        }
        let unit = match kind {
            _ if !accessor.normalized => None,
            ComponentType::I8 => Some(127.0),
            ComponentType::U8 => Some(255.0),
            ComponentType::I16 => Some(32_767.0),
            ComponentType::U16 => Some(65_535.0),
            _ => None,
        };
        let element = |elements: &Elements<'_>, index| {
            let scale = |number: f64| unit.map_or(number, |unit: f64| (number / unit).max(-1.0));
            std::array::from_fn(|part| scale(elements.get(index, part)))
        };
        let mut values = match accessor.buffer_view {
            None => vec![[0.0; N]; count as usize],
            Some(view) => {
                let all = self.elements(
                    (view, accessor.byte_offset.unwrap_or_default()),
                    kind,
                    parts,
                    count,
                )?;
                (0..count as usize)
                    .map(|index| element(&all, index))
                    .collect()
            }
        };
        if let Some(sparse) = &accessor.sparse {
            let Valid(IndexComponentType(index_kind)) = sparse.indices.component_type else {
                return Err(format!("its accessor {index} has indices of no known type"));
            };
            let (places, changes, count) = (&sparse.indices, &sparse.values, sparse.count.0);
            let places = self.elements(
                (places.buffer_view, places.byte_offset),
                index_kind,
                1,
                count,
            )?;
            let changes = self.elements(
                (changes.buffer_view, changes.byte_offset),
                kind,
                parts,
                count,
            )?;
            for change in 0..count as usize {
                let place = places.get(change, 0) as usize;
                let missing = || format!("its accessor {index} has no element {place}");
                *values.get_mut(place).ok_or_else(missing)? = element(&changes, change);
            }
        }
        Ok(values)
    }

    /// The same, or nothing with no accessor.
    pub fn read_any<const N: usize>(
        &self,
        index: Option<Index<Accessor>>,
    ) -> Outcome<Vec<[f64; N]>> {
        index.map_or(Ok(Vec::new()), |index| self.read(index))
    }
}

fn most_elements(accessor: &Accessor) -> u64 {
    (accessor.buffer_view).map_or(MOST_ZEROS, |_| 3 * u64::from(*limits::TRIANGLES.end()))
}

fn slice(bytes: &[u8], start: USize64, length: u64) -> Option<&[u8]> {
    let (start, length) = (
        usize::try_from(start.0).ok()?,
        usize::try_from(length).ok()?,
    );
    bytes.get(start..)?.get(..length)
}
