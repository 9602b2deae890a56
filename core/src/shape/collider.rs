//! A shape as a body stores it.

use bytemuck::{Pod, Zeroable};

use super::round::{Capsule, Cone, Cylinder};
use super::{Convex, Shape};
use crate::features::SHAPES;
use crate::limits::MOVING_SIZE;
use crate::math::{Fx, Length, Point, V3, mul};
use crate::{GeometryId, Real, Vec3, real};

/// The bits of a collider's tag that hold its kind.
const KIND_BITS: u32 = 4;
/// No primitive that moves has a half-extent above this.
const LARGE: Length = Fx::from_real(*MOVING_SIZE.end()).half();

#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Collider {
    /// The kind, and above it the rounding.
    tag: u32,
    /// Half-extents, except that a capsule has half of its length for y and a cone its scale for z.
    /// Geometry keeps its size in the first, and its handle in the others.
    half: Point,
}

impl Collider {
    // A kind is also a rank: of a pair, the shape with the lower one comes first.
    const GEOMETRY: u32 = 0;
    const PLANE: u32 = 1;
    const BOX: u32 = 2;
    const ROUNDED_BOX: u32 = 3;
    const HULL: u32 = 4;
    const CONE: u32 = 5;
    const CYLINDER: u32 = 6;
    const WHEEL: u32 = 7;
    const CAPSULE: u32 = 8;
    /// A point is a sphere with no radius.
    const SPHERE: u32 = 9;

    /// `shape` is valid. Geometry is taken to be larger than anything else.
    pub fn new(shape: Shape) -> Self {
        let halved = |size: Vec3| V3::from_vec3(size * real!(0.5));
        let about_y =
            |radius, height| V3::from_vec3(Vec3::new(radius, mul(height, real!(0.5)), radius));
        let (kind, half, rounding) = match shape {
            Shape::Point => (Self::SPHERE, V3::ZERO, Real::ZERO),
            Shape::Sphere { radius } => {
                (Self::SPHERE, V3::splat(Fx::from_real(radius)), Real::ZERO)
            }
            Shape::Box { size } => (Self::BOX, halved(size), Real::ZERO),
            Shape::RoundedBox { size, rounding } => (Self::ROUNDED_BOX, halved(size), rounding),
            Shape::Capsule { radius, length } => {
                (Self::CAPSULE, about_y(radius, length), Real::ZERO)
            }
            Shape::Cylinder {
                radius,
                height,
                rounding,
            } => (Self::CYLINDER, about_y(radius, height), rounding),
            Shape::Cone {
                radius,
                height,
                rounding,
            } => {
                let mut half = about_y(radius, height);
                if SHAPES {
                    half[2] = Fx(Cone::core_scale(radius, height, rounding).0);
                }
                (Self::CONE, half, rounding)
            }
            Shape::Wheel { radius, width } => (Self::WHEEL, about_y(radius, width), Real::ZERO),
            Shape::Plane => (Self::PLANE, V3::ZERO, Real::ZERO),
            Shape::Geometry(id) => return Self::for_geometry(id, Fx::MAX, false),
        };
        let thinnest = half[0]
            .min(half[1])
            .min(if kind == Self::CONE { Fx::MAX } else { half[2] });
        let rounding = Length::from_real(rounding).min(thinnest);
        Self {
            tag: kind | (rounding.0 as u32) << KIND_BITS,
            half,
        }
    }

    /// A hull ranks among the primitives, and all other geometry before them. `size` is not negative.
    pub fn for_geometry(id: GeometryId, size: Length, is_hull: bool) -> Self {
        Self {
            tag: if is_hull { Self::HULL } else { Self::GEOMETRY },
            half: V3([size, Fx(id.index as i32), Fx(id.generation as i32)]),
        }
    }

    #[inline]
    fn kind(self) -> u32 {
        self.tag & ((1 << KIND_BITS) - 1)
    }

    #[inline]
    fn rounding(self) -> Length {
        Fx((self.tag >> KIND_BITS) as i32)
    }

    pub fn shape(self) -> Shape {
        let (half, rounding) = (self.half.to_vec3(), self.rounding().to_real());
        let (radius, height) = (half.x, half.y * 2);
        match self.kind() {
            Self::SPHERE if radius == 0 => Shape::Point,
            Self::SPHERE => Shape::sphere(radius),
            Self::BOX => Shape::cuboid(half + half),
            Self::ROUNDED_BOX => Shape::RoundedBox {
                size: half + half,
                rounding,
            },
            Self::CAPSULE => Shape::capsule(radius, height),
            Self::CYLINDER => Shape::cylinder(radius, height).rounded(rounding),
            Self::CONE => Shape::cone(radius, height).rounded(rounding),
            Self::WHEEL => Shape::wheel(radius, height),
            _ => self.geometry().map_or(Shape::Plane, Shape::Geometry),
        }
    }

    /// The shape, if it is a primitive with an end.
    #[inline]
    pub fn convex(self) -> Option<Convex<'static>> {
        let [radius, half, scale] = self.half.0;
        let rounding = self.rounding();
        Some(match self.kind() {
            Self::SPHERE => Convex::Sphere(radius),
            Self::BOX => Convex::Box(self.half),
            Self::WHEEL => Convex::wheel(radius, half),
            _ if !SHAPES => return None,
            Self::ROUNDED_BOX => Convex::RoundedBox {
                core: self.half - V3::splat(rounding),
                rounding,
            },
            Self::CAPSULE => Convex::Capsule(Capsule { radius, half }),
            Self::CYLINDER => Convex::Cylinder(Cylinder::new(radius, half, rounding)),
            Self::CONE => Convex::Cone(Cone {
                radius,
                half,
                rounding,
                scale: Fx(scale.0),
            }),
            _ => return None,
        })
    }

    #[inline]
    pub fn geometry(self) -> Option<GeometryId> {
        matches!(self.tag, Self::GEOMETRY | Self::HULL).then_some(GeometryId {
            index: self.half[1].0 as u32,
            generation: self.half[2].0 as u32,
        })
    }

    #[inline]
    pub fn is_plane(self) -> bool {
        self.tag == Self::PLANE
    }

    /// Whether this shape comes before `other` in a pair. A plane or a height field does, and then
    /// whatever is too large to move. Of two of a kind, the larger does.
    pub fn precedes(self, other: Self) -> bool {
        let rank = |collider: Self| {
            let size = match collider.kind() {
                Self::GEOMETRY | Self::HULL => collider.half[0],
                Self::PLANE => Fx::MAX,
                Self::CONE => collider.half[0].max(collider.half[1]),
                _ => collider.half.largest(),
            };
            (-size.max(LARGE), collider.kind(), -size)
        };
        rank(self) < rank(other)
    }
}
