//! The questions that collision asks of a convex shape.

use super::facet::{self, Facet, Form};
use super::round::{Capsule, Cone, Cylinder};
use super::{Hull, polygon};
use crate::features::{SHAPES, TERRAIN, VEHICLES};
use crate::math::{Direction, Fx, Length, Point, Unit, V3, per_axis};

pub(super) const HAS_WHEELS: bool = SHAPES || VEHICLES;

const MAX_OUTLINE: usize = 8;

/// The corners of a face, the ends of a line, or one point, in order around the shape.
pub(crate) type Outline = heapless::Vec<Point, MAX_OUTLINE>;

/// A convex shape near the origin: all points within its rounding of its core.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Convex<'a> {
    /// Of no radius, it is a point.
    Sphere(Length),
    /// Half-extents.
    Box(Point),
    RoundedBox {
        core: Point,
        rounding: Length,
    },
    Capsule(Capsule),
    Cylinder(Cylinder),
    /// A cylinder that weighs as much as if it were not rounded.
    Wheel(Cylinder),
    Cone(Cone),
    Hull(Hull<'a>),
    /// Flat, with two sides.
    Triangle(&'a [Point; 3]),
}

/// The turns about its origin that leave a shape as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symmetry {
    None,
    /// Any about y.
    Axle,
    /// Any.
    Ball,
}

impl Convex<'_> {
    #[inline]
    pub fn wheel(radius: Length, half_width: Length) -> Self {
        Self::Wheel(Cylinder::new(
            radius,
            half_width,
            radius.min(half_width).half(),
        ))
    }

    /// Whether this build refuses such a shape. Asking first lets the linker drop its code.
    #[inline(always)]
    pub fn is_left_out(self) -> bool {
        match self {
            Self::Sphere(_) | Self::Box(_) => false,
            Self::Wheel(_) => !HAS_WHEELS,
            // The seams of a height field are found among its triangles.
            Self::Triangle(_) => !(SHAPES || TERRAIN),
            _ => !SHAPES,
        }
    }

    #[inline]
    pub fn symmetry(self) -> Symmetry {
        match self {
            Self::Sphere(_) => Symmetry::Ball,
            Self::Capsule(_) | Self::Cylinder(_) | Self::Wheel(_) | Self::Cone(_) => Symmetry::Axle,
            Self::Box(_) | Self::RoundedBox { .. } | Self::Hull(_) | Self::Triangle(_) => {
                Symmetry::None
            }
        }
    }

    /// Whether its core is curved. A search on such a shape finds the normal only roughly.
    #[inline]
    pub fn is_curved(self) -> bool {
        matches!(self, Self::Cylinder(_) | Self::Wheel(_) | Self::Cone(_))
    }

    #[inline]
    pub fn rounding(self) -> Length {
        match self {
            _ if self.is_left_out() => Fx::ZERO,
            Self::Box(_) | Self::Triangle(_) => Fx::ZERO,
            Self::Sphere(rounding)
            | Self::RoundedBox { rounding, .. }
            | Self::Capsule(Capsule {
                radius: rounding, ..
            })
            | Self::Cylinder(Cylinder { rounding, .. })
            | Self::Wheel(Cylinder { rounding, .. })
            | Self::Cone(Cone { rounding, .. }) => rounding,
            Self::Hull(hull) => hull.header().rounding,
        }
    }

    /// Of a box about the origin that holds it.
    #[inline]
    pub fn half_extents(self) -> Point {
        match self {
            _ if self.is_left_out() => V3::ZERO,
            Self::Sphere(radius) => V3::splat(radius),
            Self::Box(half) => half,
            Self::RoundedBox { core, rounding } => core + V3::splat(rounding),
            Self::Capsule(capsule) => capsule.end() + V3::splat(capsule.radius),
            Self::Cylinder(drum) | Self::Wheel(drum) => {
                V3([drum.core_radius, drum.core_half, drum.core_radius]) + V3::splat(drum.rounding)
            }
            Self::Cone(Cone { radius, half, .. }) => V3([radius, half, radius]),
            Self::Hull(hull) => hull.half_extents(),
            Self::Triangle([a, b, c]) => V3(per_axis!(i => V3([a[i], b[i], c[i]]).largest())),
        }
    }

    /// Half of its least thickness, or about that. Zero for a point or a triangle.
    pub fn thinnest(self) -> Length {
        match self {
            _ if self.is_left_out() => Fx::ZERO,
            Self::Hull(hull) => hull.header().thinnest,
            Self::Triangle(_) => Fx::ZERO,
            _ => {
                let [x, y, z] = self.half_extents().0;
                x.min(y).min(z)
            }
        }
    }

    /// No point of it is farther than this from the origin.
    pub fn radius(self) -> Length {
        match self {
            _ if self.is_left_out() => Fx::ZERO,
            Self::Cone(Cone { radius, half, .. }) => V3([radius, half, Fx::ZERO]).length(),
            Self::Hull(hull) => hull.header().radius,
            Self::Triangle(corners) => V3(corners.map(V3::length)).largest(),
            _ => self.core_support(Direction::X).length() + self.rounding(),
        }
    }

    /// The point of the core that is farthest toward `direction`.
    #[inline]
    pub fn core_support(self, direction: Direction) -> Point {
        match self {
            _ if self.is_left_out() => V3::ZERO,
            Self::Sphere(_) => V3::ZERO,
            Self::Box(core) | Self::RoundedBox { core, .. } => {
                V3(per_axis!(i => core[i].negated_if(direction[i].is_negative())))
            }
            Self::Capsule(capsule) => capsule.end().negated_if(direction[1].is_negative()),
            Self::Cylinder(cylinder) | Self::Wheel(cylinder) => cylinder.support(direction),
            Self::Cone(cone) => cone.support(direction),
            Self::Hull(hull) => hull.support(direction).1,
            Self::Triangle(corners) => polygon::farthest(corners.iter().copied(), direction).1,
        }
    }

    /// Whether a capsule or a cylinder faces `direction`, and its opposite, with a line along its side.
    #[inline]
    pub fn shows_line(self, direction: Direction) -> bool {
        match self {
            Self::Capsule(_) => true,
            Self::Cylinder(_) | Self::Wheel(_) => !Cylinder::shows_cap(direction),
            _ => false,
        }
    }

    /// The normal of the straight side of a shape that is round about y, in the xy plane.
    pub fn side_normal(self) -> Direction {
        match self {
            Self::Cone(cone) => cone.slant_normal(),
            _ => Direction::X,
        }
    }

    /// The part of the core that faces `direction`.
    #[inline(never)]
    pub fn facet(self, direction: Direction) -> Facet {
        let point = || Facet::new([V3::ZERO], Form::Line(Fx::ZERO));
        match self {
            _ if self.is_left_out() => point(),
            Self::Sphere(_) => point(),
            Self::Box(core) | Self::RoundedBox { core, .. } => Facet::of_box(core, direction),
            Self::Capsule(capsule) => {
                Facet::new([-capsule.end(), capsule.end()], Form::Line(Fx::ZERO))
            }
            Self::Cylinder(cylinder) | Self::Wheel(cylinder) => cylinder.facet(direction),
            Self::Cone(cone) => cone.facet(direction),
            Self::Hull(hull) => hull.facet(direction),
            Self::Triangle(corners) => Facet::of_triangle(corners, direction),
        }
    }

    /// The corners of [`facet`](Self::facet), or a few points on its rim.
    #[inline(never)]
    pub(super) fn core_facing(self, direction: Direction) -> Outline {
        if !(HAS_WHEELS || TERRAIN) {
            return Outline::new();
        }
        let Facet { corners, form } = self.facet(direction);
        if let Form::Disc(_, radius) = form {
            return Outline::from_array(
                Facet::feet(radius, direction).map(|foot| corners[0] + foot),
            );
        }
        (0..corners.len().min(MAX_OUTLINE))
            .map(|index| corners[facet::thinned(index, corners.len(), MAX_OUTLINE)])
            .collect()
    }

    /// The outward normal at the surface point nearest to `point`, and the distance, negative inside.
    pub fn nearest(self, point: Point) -> (Direction, Length) {
        let (normal, to_core) = match self {
            _ if self.is_left_out() => (Direction::Y, Fx::ZERO),
            Self::Sphere(_) => split(point, Direction::Y),
            Self::Box(core) | Self::RoundedBox { core, .. } => nearest_on_box(core, point),
            Self::Capsule(capsule) => split(point - capsule.foot(point), Direction::X),
            Self::Cylinder(cylinder) | Self::Wheel(cylinder) => cylinder.nearest(point),
            Self::Cone(cone) => cone.nearest(point),
            Self::Hull(hull) => hull.nearest(point),
            Self::Triangle(corners) => polygon::nearest_on_triangle(corners, point),
        };
        (normal, to_core - self.rounding())
    }

    /// Slides a point of the core around a round shape until it faces `direction`. `None` where the
    /// shape is flat.
    pub(super) fn roll_to(self, point: Point, direction: Direction) -> Option<Point> {
        match self {
            _ if self.is_left_out() => None,
            Self::Sphere(_) => Some(V3::ZERO),
            Self::Capsule(capsule) => Some(capsule.foot(point)),
            Self::Cylinder(cylinder) | Self::Wheel(cylinder) => cylinder.roll_to(point, direction),
            Self::Cone(cone) => cone.roll_to(point, direction),
            Self::Box(_) | Self::RoundedBox { .. } | Self::Hull(_) | Self::Triangle(_) => None,
        }
    }
}

/// The direction and the length of an offset.
#[inline]
fn split(offset: Point, if_zero: Direction) -> (Direction, Length) {
    (offset.direction().unwrap_or(if_zero), offset.length())
}

#[inline]
fn nearest_on_box(half: Point, point: Point) -> (Direction, Length) {
    let beyond = point.abs() - half;
    if beyond.0.iter().filter(|part| part.is_positive()).count() > 1 {
        return split(
            V3(per_axis!(i => point[i] - point[i].within(half[i]))),
            Direction::Y,
        );
    }
    let axis = beyond.highest_axis();
    (
        V3::on_axis(axis, Unit::ONE.negated_if(point[axis].is_negative())),
        beyond[axis],
    )
}
