//! What a compound is built from.

use crate::limits::{self, CHILD_DENSITY, VERTEX};
use crate::setters::setters;
use crate::tuning::DENSITY;
use crate::{Error, Hull, Material, Pose, Real, Shape, features};

/// The shape of a [`Child`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Piece<'a> {
    /// Any shape but a point, a plane or geometry.
    Primitive(Shape),
    /// The compound keeps a copy of it.
    Hull(Hull<'a>),
}

impl From<Shape> for Piece<'_> {
    fn from(shape: Shape) -> Self {
        Self::Primitive(shape)
    }
}

impl<'a> From<Hull<'a>> for Piece<'a> {
    fn from(hull: Hull<'a>) -> Self {
        Self::Hull(hull)
    }
}

/// One convex piece of a [`Compound`](crate::Compound).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Child<'a> {
    /// Its shape.
    pub piece: Piece<'a>,
    /// Where it is in the compound's frame.
    pub pose: Pose,
    /// Default: `None`, for its body's.
    pub material: Option<Material>,
    /// In kilograms a cubic metre. A body with a mass of its own keeps the proportions. Default: 1,000.
    pub density: Real,
    /// Yours. Default: 0.
    pub user_data: u64,
}

impl<'a> Child<'a> {
    /// A [`Shape`] or a [`Hull`], at the compound's origin.
    #[must_use]
    pub fn new(piece: impl Into<Piece<'a>>) -> Self {
        Self {
            piece: piece.into(),
            pose: Pose::IDENTITY,
            material: None,
            density: DENSITY,
            user_data: 0,
        }
    }

    setters!(pose);

    setters!(density: Real, user_data: u64);
    setters!(some material: Material);

    /// Checks it against [`limits`].
    ///
    /// # Errors
    /// [`Error::OutOfRange`], [`Error::WrongShape`] or [`Error::FeatureOff`].
    pub fn validate(&self) -> Result<(), Error> {
        match self.piece {
            Piece::Primitive(Shape::Point | Shape::Plane | Shape::Geometry(_)) => {
                return Err(Error::WrongShape("a hull or a primitive with a volume"));
            }
            Piece::Primitive(shape) => shape.validate(false)?,
            Piece::Hull(_) => features::require(features::SHAPES, "shapes")?,
        }
        limits::check_each("position", self.pose.position, VERTEX)?;
        limits::check_pose(self.pose)?;
        limits::check("density", self.density, CHILD_DENSITY)?;
        self.material.as_ref().map_or(Ok(()), Material::validate)
    }
}
