//! `shape = { ... }`, wherever it stands.

mod compound;
#[cfg(feature = "decomposition")]
mod decomposition;
mod distance_field;
mod pieces;
mod surface;

use std::collections::BTreeMap;
use std::rc::Rc;

use truestep::{Error, Figure, Geometry, MassProperties, Real, Shape, math};
use truestep_game::{GeometryDef, Level};

use super::material::Materials;
use super::models::Models;
use super::{engine, most};
use crate::error::Result;
use crate::model::Model;
use crate::source::{Table, Value};
use crate::work;
pub(super) use pieces::Pieces;

/// A shape that is in no level yet.
pub(super) enum Built {
    Primitive(Shape),
    /// As one of the engine's builders made them.
    Geometry(Vec<u8>),
}

type Reader = fn(&Table<'_>, &mut Shapes<'_>) -> Result<Built>;

/// Each type's keys, and how to make it from them.
const TYPES: &[(&str, (&[&str], Reader))] = &[
    (
        "sphere",
        (&["radius"], |table, _| {
            primitive(table, Shape::sphere(table.require("radius")?.to()?))
        }),
    ),
    (
        "box",
        (&["size", "rounding"], |table, _| {
            primitive(table, Shape::cuboid(table.require("size")?.to()?))
        }),
    ),
    (
        "capsule",
        (&["radius", "length"], |table, _| {
            round(table, "length", Shape::capsule)
        }),
    ),
    (
        "cylinder",
        (&["radius", "height", "rounding"], |table, _| {
            round(table, "height", Shape::cylinder)
        }),
    ),
    (
        "cone",
        (&["radius", "height", "rounding"], |table, _| {
            round(table, "height", Shape::cone)
        }),
    ),
    (
        "wheel",
        (&["radius", "width"], |table, _| {
            round(table, "width", Shape::wheel)
        }),
    ),
    ("point", (&[], |table, _| primitive(table, Shape::point()))),
    ("plane", (&[], |table, _| primitive(table, Shape::plane()))),
    ("hull", (surface::HULL_KEYS, surface::hull)),
    ("mesh", (surface::MESH_KEYS, surface::mesh)),
    ("decomposition", (DECOMPOSITION_KEYS, decompose)),
    ("compound", (compound::KEYS, compound::read)),
    (
        "distance_field",
        (distance_field::KEYS, distance_field::read),
    ),
];

const DECOMPOSITION_KEYS: &[&str] = &[
    "file",
    "object",
    "origin",
    "scale",
    "up",
    "max_pieces",
    "max_vertices",
    "user_data",
];

#[cfg(feature = "decomposition")]
use decomposition::read as decompose;

#[cfg(not(feature = "decomposition"))]
fn decompose(table: &Table<'_>, _: &mut Shapes<'_>) -> Result<Built> {
    Err(table.error(crate::needs_feature("a decomposition", "decomposition")))
}

enum Entry {
    Baked { bytes: Rc<[u8]>, user_data: u64 },
    Copy { original: u32 },
}

/// The geometry of a level, and what it is made from.
pub(super) struct Shapes<'a> {
    pub materials: Materials<'a>,
    pub models: Models,
    /// The points of each piece, by the model and the budget.
    #[cfg(feature = "decomposition")]
    decompositions: BTreeMap<(super::models::Key, u32), Vec<Vec<truestep::Vec3>>>,
    /// Multiplies every length that is read.
    size: Real,
    entries: Vec<Entry>,
    /// So that bodies of one shape share it.
    indices: BTreeMap<(Rc<[u8]>, u64), u32>,
    /// So that a geometry with no formula is built once: by its place in the file, its size, and how many materials
    /// there were to choose from.
    plain: BTreeMap<(usize, Real, usize), Shape>,
}

impl<'a> Shapes<'a> {
    pub(super) fn new(materials: Materials<'a>) -> Self {
        Self {
            materials,
            entries: Vec::new(),
            indices: BTreeMap::new(),
            plain: BTreeMap::new(),
            models: Models::default(),
            #[cfg(feature = "decomposition")]
            decompositions: BTreeMap::new(),
            size: Real::ONE,
        }
    }

    /// The ranges of a primitive depend on what it is for, so they are left to the caller.
    pub(super) fn read(&mut self, value: &Value<'_>) -> Result<Shape> {
        let key = (value.offset(), self.size, self.materials.all().len());
        if let Some(&shape) = self.plain.get(&key) {
            return Ok(shape);
        }
        let is_plain = value.once().is_plain();
        let (built, table) = self.build(&if is_plain { value.once() } else { *value })?;
        let shape = match built {
            Built::Primitive(shape) => shape,
            Built::Geometry(bytes) => {
                self.add(bytes, table.get("user_data")?.unwrap_or(0), &table)?
            }
        };
        if is_plain {
            self.plain.insert(key, shape);
        }
        Ok(shape)
    }

    pub(super) fn build<'v>(&mut self, value: &Value<'v>) -> Result<(Built, Table<'v>)> {
        let not_a_shape = |_| value.expected("a table such as { type = \"sphere\", radius = 1 }");
        let table: Table<'_> = value.to().map_err(not_a_shape)?;
        let (keys, make) = table.kind(TYPES)?;
        table.allow(&[&["type"], keys].concat())?;
        let built = match make(&table, self)? {
            Built::Primitive(shape) => Built::Primitive(enlarged(shape, self.size)),
            geometry => geometry,
        };
        Ok((built, table))
    }

    /// Of a shape that does not become part of the level.
    pub(super) fn mass_properties(&mut self, value: &Value<'_>) -> Result<MassProperties> {
        let (built, table) = self.build(value)?;
        if self
            .model_of(&table, "mesh")?
            .is_some_and(|model| !model.is_closed())
        {
            let file = table.require("file")?.path()?;
            let file = file.display();
            table.log().note(format!(
                "{file}: it may not be closed, and an open `mesh` weighs as a thin shell"
            ));
        }
        let solid = built.figure(&table)?.mass_properties();
        solid.ok_or_else(|| value.refuse("it is too large to move"))
    }

    /// The litres of the closed model that a decomposition stands in for. Its pieces overlap, and fill hollows.
    pub(super) fn true_volume(&mut self, shape: &Table<'_>) -> Result<Option<Real>> {
        let model = self
            .model_of(shape, "decomposition")?
            .filter(|model| model.is_closed());
        let litres =
            model.map(|model| Real::saturating_from_num(1000.0 * model.signed_volume().abs()));
        Ok(litres.filter(|&litres| litres > 0))
    }

    /// That of a shape, if it is of this type and has a file.
    fn model_of(&mut self, shape: &Table<'_>, kind: &str) -> Result<Option<Rc<Model>>> {
        match shape.get("type")? == Some(kind) && shape.has("file") {
            true => {
                let (_, model) = self.models.read(shape, self.size)?;
                shape.spend(work::of(model.triangles.len(), work::TRIANGLE))?;
                Ok(Some(model))
            }
            false => Ok(None),
        }
    }

    /// A hull has no faces of the file's, to give a material to.
    fn note_unused_materials(&self, table: &Table<'_>, model: &Model) {
        let mut names = model.surfaces.iter().map(|surface| &surface.name);
        if let Some(name) = names.find(|name| self.materials.number(name).is_some()) {
            table.log().note(format!(
                "a hull or a decomposition takes only its look from the material {name:?} of its file; \
                 the body's own `material` gives it friction"
            ));
        }
    }

    /// Makes the shapes that `read` reads so many times as large.
    pub(super) fn at_size<T>(&mut self, size: Real, read: impl FnOnce(&mut Self) -> T) -> T {
        let usual = std::mem::replace(&mut self.size, size);
        let result = read(self);
        self.size = usual;
        result
    }

    /// Of a compound's child, or of a cut.
    fn inner_pose(&self, table: &Table<'_>) -> Result<truestep::Pose> {
        let mut pose = super::common::pose(table, None)?;
        pose.position = pose.position * self.size;
        Ok(pose)
    }

    pub(super) fn add(
        &mut self,
        bytes: Vec<u8>,
        user_data: u64,
        table: &Table<'_>,
    ) -> Result<Shape> {
        let key = (Rc::<[u8]>::from(bytes), user_data);
        let index = match self.indices.get(&key) {
            Some(&index) => index,
            None => {
                let bytes = key.0.clone();
                table.store(bytes.len())?;
                let index = self.push(Entry::Baked { bytes, user_data }, table)?;
                self.indices.insert(key, index);
                index
            }
        };
        Ok(Shape::Geometry(Level::geometry_handle(index)))
    }

    /// The index of a geometry that can change: this one if it can, or else a new copy.
    pub(super) fn editable(&mut self, index: u32, table: &Table<'_>) -> Result<u32> {
        match self.entries[index as usize] {
            Entry::Copy { .. } => Ok(index),
            Entry::Baked { .. } => self.push(Entry::Copy { original: index }, table),
        }
    }

    fn push(&mut self, entry: Entry, table: &Table<'_>) -> Result<u32> {
        table.check(most::GEOMETRIES, self.entries.len() + 1)?;
        self.entries.push(entry);
        Ok(self.entries.len() as u32 - 1)
    }

    /// A geometry as it is at step 0.
    pub(super) fn geometry(&self, shape: Shape) -> Option<Geometry<'_>> {
        let Shape::Geometry(id) = shape else {
            return None;
        };
        let mut entry = &self.entries[id.index() as usize];
        loop {
            match entry {
                Entry::Baked { bytes, .. } => return Geometry::new(bytes).ok(),
                Entry::Copy { original } => entry = &self.entries[*original as usize],
            }
        }
    }

    pub(super) fn figure(&self, shape: Shape) -> Option<Figure<'_>> {
        let geometry = self.geometry(shape).map(Figure::from);
        geometry.or_else(|| Figure::new(shape).ok())
    }

    pub(super) fn geometries(&self) -> Vec<GeometryDef<'_>> {
        let defs = self.entries.iter().map(|entry| match *entry {
            Entry::Baked {
                ref bytes,
                user_data,
            } => GeometryDef::Baked { bytes, user_data },
            Entry::Copy { original } => GeometryDef::Copy { original },
        });
        defs.collect()
    }
}

/// The table that has the `file` which a shape is wholly made from, if it is.
pub(super) fn with_file<'a>(shape: &Table<'a>) -> Result<Option<Table<'a>>> {
    match shape.get("solid")? {
        Some(solid) if !shape.has("cuts") => with_file(&solid),
        _ => Ok((shape.has("file") || shape.has("surface")).then_some(*shape)),
    }
}

fn enlarged(mut shape: Shape, factor: Real) -> Shape {
    let lengths = match &mut shape {
        Shape::Sphere { radius } => vec![radius],
        Shape::Box { size } => vec![&mut size.x, &mut size.y, &mut size.z],
        Shape::RoundedBox { size, rounding } => {
            vec![&mut size.x, &mut size.y, &mut size.z, rounding]
        }
        Shape::Capsule { radius, length }
        | Shape::Wheel {
            radius,
            width: length,
        } => vec![radius, length],
        Shape::Cylinder {
            radius,
            height,
            rounding,
        }
        | Shape::Cone {
            radius,
            height,
            rounding,
        } => vec![radius, height, rounding],
        _ => Vec::new(),
    };
    lengths
        .into_iter()
        .for_each(|length| *length = math::mul(*length, factor));
    shape
}

impl Built {
    /// Lets one of the engine's builders fill up to `room` bytes. It returns how many it used.
    fn with(
        table: &Table<'_>,
        room: usize,
        build: impl FnOnce(&mut [u8]) -> std::result::Result<usize, Error>,
    ) -> Result<Self> {
        let mut bytes = vec![0; room];
        let length = build(&mut bytes).map_err(|error| engine::blame(error, table, &[]))?;
        bytes.truncate(length);
        Ok(Self::Geometry(bytes))
    }

    pub(super) fn geometry(&self) -> Option<Geometry<'_>> {
        match self {
            Self::Primitive(_) => None,
            Self::Geometry(bytes) => Geometry::new(bytes).ok(),
        }
    }

    pub(super) fn figure(&self, table: &Table<'_>) -> Result<Figure<'_>> {
        let figure = match self {
            Self::Primitive(shape) => Figure::new(*shape),
            Self::Geometry(bytes) => Geometry::new(bytes).map(Figure::from),
        };
        figure.map_err(|error| engine::blame(error, table, &[]))
    }
}

fn primitive(table: &Table<'_>, shape: Shape) -> Result<Built> {
    let rounded = table
        .get("rounding")?
        .map(|rounding| shape.rounded(rounding));
    Ok(Built::Primitive(rounded.unwrap_or(shape)))
}

/// A shape with a radius, and a length under `key`.
fn round(
    table: &Table<'_>,
    key: &str,
    make: fn(truestep::Real, truestep::Real) -> Shape,
) -> Result<Built> {
    primitive(
        table,
        make(table.require("radius")?.to()?, table.require(key)?.to()?),
    )
}
