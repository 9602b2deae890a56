//! Shapes, and the geometry that some of them name.

use truestep::{Child, GeometryId, HeightFieldDef, HullDef, MeshDef, Pose, Shape};

use crate::handles::Handle;
use crate::maths::{TsPose, TsReal, TsVec3, real};
use crate::pointers::{items, read};
use crate::status::{Fault, Result, TsStatus};
use crate::world::{TsWorld, adding, changing};

/// Names a hull, a mesh, a compound or a height field. Zero is never a handle.
pub type TsGeometry = u64;

/// A shape, centred on its body's origin and with its axis along y. Make it with one of the functions from `ts_sphere` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct TsShape {
    /// One of the constants from `TS_SHAPE_SPHERE` on.
    pub kind: u32,
    /// A box's edges; or a radius in x, and a length or a height in y.
    pub size: TsVec3,
    /// The radius of the edges of a box, a cylinder or a cone. Default: 0.
    pub rounding: TsReal,
    /// Of a `TS_SHAPE_GEOMETRY`.
    pub geometry: TsGeometry,
}

/// See `ts_sphere`.
pub const TS_SHAPE_SPHERE: u32 = 1;
/// See `ts_box`.
pub const TS_SHAPE_BOX: u32 = 2;
/// See `ts_capsule`.
pub const TS_SHAPE_CAPSULE: u32 = 3;
/// See `ts_cylinder`.
pub const TS_SHAPE_CYLINDER: u32 = 4;
/// See `ts_cone`.
pub const TS_SHAPE_CONE: u32 = 5;
/// See `ts_plane`.
pub const TS_SHAPE_PLANE: u32 = 6;
/// See `ts_geometry`.
pub const TS_SHAPE_GEOMETRY: u32 = 7;

/// The most parts of a compound, which are gathered on the stack.
pub const TS_MAX_CHILDREN: usize = 32;

impl TsShape {
    fn new(kind: u32, [x, y, z]: [TsReal; 3]) -> Self {
        Self {
            kind,
            size: TsVec3 { x, y, z },
            rounding: 0,
            geometry: 0,
        }
    }

    pub(crate) fn shape(self) -> Result<Shape> {
        let (radius, height) = (real(self.size.x), real(self.size.y));
        let shape = match self.kind {
            TS_SHAPE_SPHERE => Shape::sphere(radius),
            TS_SHAPE_BOX => Shape::cuboid(self.size.into()),
            TS_SHAPE_CAPSULE => Shape::capsule(radius, height),
            TS_SHAPE_CYLINDER => Shape::cylinder(radius, height),
            TS_SHAPE_CONE => Shape::cone(radius, height),
            TS_SHAPE_PLANE => Shape::plane(),
            TS_SHAPE_GEOMETRY => Shape::geometry(GeometryId::from_c(self.geometry)),
            _ => return Err(Fault::out_of_range("there is no such kind of shape")),
        };
        Ok(if self.rounding == 0 {
            shape
        } else {
            shape.rounded(real(self.rounding))
        })
    }
}

/// A ball.
#[unsafe(no_mangle)]
pub extern "C" fn ts_sphere(radius: TsReal) -> TsShape {
    TsShape::new(TS_SHAPE_SPHERE, [radius, 0, 0])
}

/// A box of these whole edges.
#[unsafe(no_mangle)]
pub extern "C" fn ts_box(x: TsReal, y: TsReal, z: TsReal) -> TsShape {
    TsShape::new(TS_SHAPE_BOX, [x, y, z])
}

/// `length` is between the centres of its caps.
#[unsafe(no_mangle)]
pub extern "C" fn ts_capsule(radius: TsReal, length: TsReal) -> TsShape {
    TsShape::new(TS_SHAPE_CAPSULE, [radius, length, 0])
}

/// An upright drum.
#[unsafe(no_mangle)]
pub extern "C" fn ts_cylinder(radius: TsReal, height: TsReal) -> TsShape {
    TsShape::new(TS_SHAPE_CYLINDER, [radius, height, 0])
}

/// It points up.
#[unsafe(no_mangle)]
pub extern "C" fn ts_cone(radius: TsReal, height: TsReal) -> TsShape {
    TsShape::new(TS_SHAPE_CONE, [radius, height, 0])
}

/// Endless ground that faces up, for a static body.
#[unsafe(no_mangle)]
pub extern "C" fn ts_plane() -> TsShape {
    TsShape::new(TS_SHAPE_PLANE, [0; 3])
}

/// One that was added to the world. Many bodies may share it.
#[unsafe(no_mangle)]
pub extern "C" fn ts_geometry(geometry: TsGeometry) -> TsShape {
    TsShape {
        geometry,
        ..TsShape::new(TS_SHAPE_GEOMETRY, [0; 3])
    }
}

/// Builds the convex hull of some points in the world's memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_add_hull(
    world: *mut TsWorld,
    points: *const TsVec3,
    count: usize,
    hull: *mut TsGeometry,
) -> TsStatus {
    adding(world, hull, |engine| {
        Ok(engine
            .add_hull(HullDef::new(bytemuck::must_cast_slice(items(
                points, count,
            )?)))?
            .to_c())
    })
}

/// Builds a mesh there. `corners` has three indices for each triangle, anticlockwise as seen from outside.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_add_mesh(
    world: *mut TsWorld,
    vertices: *const TsVec3,
    vertex_count: usize,
    corners: *const u32,
    triangle_count: usize,
    mesh: *mut TsGeometry,
) -> TsStatus {
    adding(world, mesh, |engine| {
        let vertices = bytemuck::must_cast_slice(items(vertices, vertex_count)?);
        Ok(engine
            .add_mesh(MeshDef::new(
                vertices,
                items(corners.cast(), triangle_count)?,
            ))?
            .to_c())
    })
}

/// A part of a compound.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct TsChild {
    /// Neither a plane nor a geometry.
    pub shape: TsShape,
    /// From the body's origin.
    pub pose: TsPose,
}

/// Builds a compound of up to `TS_MAX_CHILDREN` there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_add_compound(
    world: *mut TsWorld,
    children: *const TsChild,
    count: usize,
    compound: *mut TsGeometry,
) -> TsStatus {
    adding(world, compound, |engine| {
        let mut all = heapless::Vec::<_, TS_MAX_CHILDREN>::new();
        for child in items(children, count)? {
            let Pose { position, rotation } = child.pose.into();
            let child = Child::new(child.shape.shape()?)
                .at(position)
                .rotated(rotation);
            all.push(child).or(Err(Fault::out_of_range(
                "a compound may have up to 32 children",
            )))?;
        }
        Ok(engine.add_compound(&all)?.to_c())
    })
}

/// Terrain, centred on its body. Columns run along x, and rows along z.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct TsHeightFieldDef {
    /// The byte of the world's `baked` at which its samples start: 16 bits each, little-endian, row by row.
    pub offset: usize,
    /// At least 2.
    pub columns: u32,
    /// At least 2.
    pub rows: u32,
    /// Metres between samples, along x and along z.
    pub cell: [TsReal; 2],
    /// Those of the samples 0 and 65,535.
    pub heights: [TsReal; 2],
}

/// Adds a height field, for a static body. Its samples are read in place.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_add_height_field(
    world: *mut TsWorld,
    def: *const TsHeightFieldDef,
    field: *mut TsGeometry,
) -> TsStatus {
    adding(world, field, |engine| {
        let own = read(def)?;
        let mut def = HeightFieldDef::new(own.offset, own.columns, own.rows);
        (def.cell, def.heights) = (own.cell.map(real), own.heights.map(real));
        Ok(engine.add_height_field(def)?.to_c())
    })
}

/// Removes one that no body has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_remove_geometry(world: *mut TsWorld, geometry: TsGeometry) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.remove_geometry(GeometryId::from_c(geometry))?)
    })
}
