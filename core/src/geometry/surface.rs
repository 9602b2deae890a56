//! Any shape, with its data at hand.

use super::Measures;
use crate::features::{MESHES, SHAPES, TERRAIN};
use crate::material::Finish;
use crate::math::{Fx, Length, Point};
use crate::shape::{Convex, MassProperties, Symmetry};
use crate::{Compound, DistanceField, HeightField, Mesh, Real, Vec3};

/// A shape in its own frame.
#[derive(Clone, Copy)]
pub(crate) enum Surface<'a> {
    Convex(Convex<'a>),
    Plane,
    HeightField(HeightField<'a>),
    Mesh(Mesh<'a>),
    Compound(Compound<'a>),
    DistanceField(DistanceField<'a>),
}

impl Surface<'_> {
    /// Those of a mesh, a compound or a distance field.
    pub fn measures(&self) -> Option<Measures> {
        match self {
            Self::Mesh(mesh) if MESHES => Some(mesh.measures()),
            Self::Compound(compound) if MESHES => Some(compound.measures()),
            Self::DistanceField(field) if MESHES => Some(field.measures()),
            _ => None,
        }
    }

    /// `None` for a shape that cannot move.
    pub fn mass_properties(&self) -> Option<MassProperties> {
        match self {
            Self::Convex(shape) => Some(shape.mass_properties()),
            _ => self.measures()?.mass(),
        }
    }

    /// The low and high corners of a box around all that can touch it. `None` if it has no end.
    pub fn bounds(&self) -> Option<[Vec3; 2]> {
        match self {
            // Its origin may lie anywhere, even far outside it.
            Self::Convex(Convex::Hull(hull)) if SHAPES => Some(hull.box_corners()),
            Self::Convex(shape) => {
                let half = shape.half_extents().to_vec3();
                Some([-half, half])
            }
            Self::HeightField(field) => {
                // A metre all round covers the margin, and the depth to which the ground is solid.
                let ([low, high], metre) = (field.box_corners(), Vec3::from([Real::ONE; 3]));
                Some([low - metre, high + metre])
            }
            _ => Some(self.measures()?.extents.bounds),
        }
    }

    /// The distance from its origin to its farthest point, if it is small enough to move. Else zero.
    pub fn radius(&self) -> Length {
        match self {
            Self::Convex(shape) => shape.radius(),
            _ => self
                .measures()
                .and_then(|measures| measures.radius())
                .unwrap_or(Fx::ZERO),
        }
    }

    /// Half of its least thickness, which sets its slop. `None` if it has no such measure.
    pub fn thinnest(&self) -> Option<Length> {
        match self {
            Self::Convex(shape) => Some(shape.thinnest()),
            _ => Some(self.measures()?.thinnest),
        }
    }

    /// The centre and radius of a ball inside geometry that can move, if one is known.
    pub fn core(&self) -> Option<(Point, Length)> {
        self.measures()?.core()
    }

    pub fn symmetry(&self) -> Symmetry {
        match self {
            Self::Convex(shape) => shape.symmetry(),
            _ => Symmetry::None,
        }
    }

    /// The material of a child, a triangle or a cell, if it has one of its own.
    #[inline]
    pub fn material(&self, part: u32) -> Option<Finish> {
        match self {
            Self::HeightField(field) if TERRAIN => field.finish(part),
            Self::Mesh(mesh) if MESHES => mesh.finish(part),
            Self::Compound(compound) if MESHES => compound.finish(part),
            _ => None,
        }
    }
}
