//! Shapes: what users describe, and the narrow forms that collision works with.

mod convex;
mod error;
pub(crate) mod limits;
mod mass;
mod polygon;

use bytemuck::{Pod, Zeroable};

pub(crate) use convex::{Convex, Placed};
pub use error::HullError;
pub(crate) use mass::{MassProperties, Symmetry};

use crate::limits::{MOVING_SIZE, STATIC_SIZE, check, check_each};
use crate::math::{Fx, Length, Point, V3, mul};
use crate::{Error, GeometryId, Real, Vec3, real};

/// The shape of a body, centred on the body's origin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// A ball.
    Sphere {
        /// In metres.
        radius: Real,
    },
    /// A box along the body's axes.
    Box {
        /// Its full edges, in metres.
        size: Vec3,
    },
    /// A cylinder about the y axis. Its rims are rounded by a quarter of its width or of its
    /// diameter, whichever is less.
    Wheel {
        /// In metres.
        radius: Real,
        /// Along the axis, in metres.
        width: Real,
    },
    /// The endless solid below the body's y = 0. Static only.
    Plane,
    /// A hull, a mesh, a compound, a height field or a distance field that was added to the world.
    Geometry(GeometryId),
}

impl Shape {
    /// See [`Shape::Sphere`].
    #[must_use]
    pub const fn sphere(radius: Real) -> Self {
        Self::Sphere { radius }
    }

    /// See [`Shape::Box`].
    #[must_use]
    pub const fn cuboid(size: Vec3) -> Self {
        Self::Box { size }
    }

    /// See [`Shape::Wheel`].
    #[must_use]
    pub const fn wheel(radius: Real, width: Real) -> Self {
        Self::Wheel { radius, width }
    }

    /// See [`Shape::Plane`].
    #[must_use]
    pub const fn plane() -> Self {
        Self::Plane
    }

    /// See [`Shape::Geometry`].
    #[must_use]
    pub const fn geometry(id: GeometryId) -> Self {
        Self::Geometry(id)
    }

    pub(crate) fn validate(self, moves: bool) -> Result<(), Error> {
        let sizes = if moves { MOVING_SIZE } else { STATIC_SIZE };
        match self {
            Self::Sphere { radius } => check_radius("radius", radius, moves),
            Self::Box { size } => check_each("size", size, sizes),
            Self::Wheel { radius, width } => {
                check_radius("radius", radius, true)?;
                check("width", width, MOVING_SIZE)
            }
            Self::Plane if moves => Err(Error::ShapeMustBeStatic),
            Self::Plane | Self::Geometry(_) => Ok(()),
        }
    }
}

pub(crate) fn check_radius(quantity: &'static str, radius: Real, moves: bool) -> Result<(), Error> {
    let (min, max) = if moves { MOVING_SIZE } else { STATIC_SIZE }.into_inner();
    check(quantity, radius, min / 2..=max / 2)
}

/// A [`Shape`] as a body stores it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Collider {
    /// Also a rank: of a pair, the shape with the lower kind comes first.
    kind: u32,
    /// Half-extents. Geometry keeps its size in the first, and its handle in the others.
    half: Point,
}

impl Collider {
    const HEIGHT_FIELD: u32 = 0;
    const PLANE: u32 = 1;
    const BOX: u32 = 2;
    const WHEEL: u32 = 3;
    const SPHERE: u32 = 4;

    pub fn new(shape: Shape) -> Self {
        let (kind, half) = match shape {
            Shape::Sphere { radius } => (Self::SPHERE, V3::splat(Fx::from_real(radius))),
            Shape::Box { size } => (Self::BOX, V3::from_vec3(size * real!(0.5))),
            Shape::Wheel { radius, width } => (
                Self::WHEEL,
                V3::from_vec3(Vec3::new(radius, mul(width, real!(0.5)), radius)),
            ),
            Shape::Plane => (Self::PLANE, V3::ZERO),
            Shape::Geometry(id) => (
                Self::HEIGHT_FIELD,
                V3([Fx::ZERO, Fx(id.index as i32), Fx(id.generation as i32)]),
            ),
        };
        Self { kind, half }
    }

    pub fn shape(self) -> Shape {
        let half = self.half.to_vec3();
        match self.kind {
            Self::SPHERE => Shape::sphere(half.x),
            Self::BOX => Shape::cuboid(half + half),
            Self::WHEEL => Shape::wheel(half.x, half.y * 2),
            _ => self.geometry().map_or(Shape::Plane, Shape::Geometry),
        }
    }

    #[inline]
    pub fn convex(self) -> Option<Convex<'static>> {
        match self.kind {
            Self::SPHERE => Some(Convex::Sphere(self.half[0])),
            Self::BOX => Some(Convex::Box(self.half)),
            Self::WHEEL => Some(Convex::wheel(self.half[0], self.half[1])),
            _ => None,
        }
    }

    #[inline]
    pub fn geometry(self) -> Option<GeometryId> {
        (self.kind == Self::HEIGHT_FIELD).then_some(GeometryId {
            index: self.half[1].0 as u32,
            generation: self.half[2].0 as u32,
        })
    }

    #[inline]
    pub fn is_plane(self) -> bool {
        self.kind == Self::PLANE
    }

    #[inline]
    pub fn is_box(self) -> bool {
        self.kind == Self::BOX
    }

    /// Whether this shape comes before `other` in a pair. Of two of a kind, the larger does.
    pub fn precedes(self, other: Self) -> bool {
        let size = |collider: Self| -> Length { collider.half.largest() };
        self.kind < other.kind || (self.kind == other.kind && size(self) > size(other))
    }
}
