//! Any shape, with its data at hand.

use crate::material::Finish;
use crate::math::{Fx, Length};
use crate::shape::{Convex, MassProperties, Symmetry};
use crate::{HeightField, Real, Vec3};

/// A shape in its own frame.
#[derive(Clone, Copy)]
pub(crate) enum Surface<'a> {
    Convex(Convex<'a>),
    Plane,
    HeightField(HeightField<'a>),
}

impl Surface<'_> {
    /// `None` for a shape that cannot move.
    pub fn mass_properties(&self) -> Option<MassProperties> {
        match self {
            Self::Convex(shape) => Some(shape.mass_properties()),
            Self::Plane | Self::HeightField(_) => None,
        }
    }

    /// The low and high corners of a box around all that can touch it. `None` if it has no end.
    pub fn bounds(&self) -> Option<[Vec3; 2]> {
        match self {
            Self::Convex(shape) => {
                let half = shape.half_extents().to_vec3();
                Some([-half, half])
            }
            Self::Plane => None,
            Self::HeightField(field) => {
                // A metre all round covers the margin, and the depth to which the ground is solid.
                let [x, z] = [0, 1].map(|axis| field.grid.half_size(axis) + Real::ONE);
                let [low, high] = field.heights();
                Some([
                    Vec3::new(-x, low - Real::ONE, -z),
                    Vec3::new(x, high + Real::ONE, z),
                ])
            }
        }
    }

    /// The distance from its origin to its farthest point, if it is small enough to move.
    pub fn radius(&self) -> Length {
        match self {
            Self::Convex(shape) => shape.radius(),
            Self::Plane | Self::HeightField(_) => Fx::ZERO,
        }
    }

    /// Half of its least thickness, which sets its slop. `None` if it has no such measure.
    pub fn thinnest(&self) -> Option<Length> {
        match self {
            Self::Convex(shape) => shape.half_extents().0.into_iter().min(),
            Self::Plane | Self::HeightField(_) => None,
        }
    }

    pub fn symmetry(&self) -> Symmetry {
        match self {
            Self::Convex(shape) => shape.symmetry(),
            Self::Plane | Self::HeightField(_) => Symmetry::None,
        }
    }

    /// The material of a child, a triangle or a cell, if it has one of its own.
    pub fn material(&self, _part: u32) -> Option<Finish> {
        None
    }
}
