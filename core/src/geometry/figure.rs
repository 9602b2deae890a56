//! The public forms of any shape with data, and of any shape at all.

use super::bytes;
use super::surface::Surface;
use crate::features::{self, MESHES, SHAPES, TERRAIN};
use crate::shape::{Collider, Convex};
use crate::{
    Bounds, Compound, DistanceField, Error, GeometryError, HeightField, Hull, MassProperties, Mesh,
    Shape,
};

/// A view of a shape that has data of its own.
///
/// ```
/// use truestep::{Child, Compound, Geometry, Shape, real};
///
/// let mut bytes = [0; Compound::bytes_for(1, 0)];
/// Compound::build(&[Child::new(Shape::sphere(real!(1)))], &mut bytes)?;
/// assert!(matches!(Geometry::new(&bytes)?, Geometry::Compound(_)));
/// # Ok::<(), truestep::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Geometry<'a> {
    /// A convex hull.
    Hull(Hull<'a>),
    /// A triangle mesh.
    Mesh(Mesh<'a>),
    /// Several convex pieces.
    Compound(Compound<'a>),
    /// A grid of heights, solid below. Static only.
    HeightField(HeightField<'a>),
    /// A grid of signed distances.
    DistanceField(DistanceField<'a>),
}

impl<'a> Geometry<'a> {
    /// Checks bytes that start with what any builder wrote. They need no alignment.
    ///
    /// # Errors
    /// [`Error::GeometryTooShort`], [`Error::Geometry`], [`Error::OutOfRange`], or
    /// [`Error::FeatureOff`] for a kind that the build has left out.
    pub fn new(bytes: &'a [u8]) -> Result<Self, Error> {
        let off = |name| Err(Error::FeatureOff(name));
        match &bytes::read::<[u8; 4]>(bytes::prefix(bytes, 4)?, 0) {
            b"HULL" if SHAPES => Hull::new(bytes).map(Self::Hull),
            b"HULL" => off("shapes"),
            &HeightField::TAG if TERRAIN => HeightField::checked(bytes).map(Self::HeightField),
            &HeightField::TAG => off("terrain"),
            &Mesh::TAG if MESHES => Mesh::new(bytes).map(Self::Mesh),
            &Compound::TAG if MESHES => Compound::new(bytes).map(Self::Compound),
            &DistanceField::TAG if MESHES => DistanceField::new(bytes).map(Self::DistanceField),
            &(Mesh::TAG | Compound::TAG | DistanceField::TAG) => off("meshes"),
            _ => Err(GeometryError::Malformed("tag").into()),
        }
    }

    /// The length of its bytes.
    #[must_use]
    pub fn size(&self) -> usize {
        match self {
            Self::HeightField(field) => field.stored_size(),
            _ => self.own_bytes().len(),
        }
    }

    /// Writes its bytes to the start of `out`, for [`new`](Self::new) to read, and returns them.
    ///
    /// # Errors
    /// [`Error::BufferTooSmall`].
    pub fn write_to<'b>(&self, out: &'b mut [u8]) -> Result<&'b [u8], Error> {
        let out = bytes::room(out, self.size())?;
        match self {
            Self::HeightField(field) => field.store(out),
            _ => out.copy_from_slice(self.own_bytes()),
        }
        Ok(out)
    }

    /// A box around it.
    #[must_use]
    pub fn bounds(&self) -> Bounds {
        match self {
            Self::Hull(hull) => hull.bounds(),
            Self::Mesh(mesh) => mesh.bounds(),
            Self::Compound(compound) => compound.bounds(),
            Self::HeightField(field) => field.bounds(),
            Self::DistanceField(field) => field.bounds(),
        }
    }

    /// Its volume, centre and inertia. `None` if it cannot move.
    #[must_use]
    pub fn mass_properties(&self) -> Option<MassProperties> {
        self.surface().mass_properties()
    }

    /// None of a height field's, whose view may be of bare samples.
    fn own_bytes(&self) -> &'a [u8] {
        match self {
            Self::Hull(hull) => hull.as_bytes(),
            Self::Mesh(mesh) => mesh.as_bytes(),
            Self::Compound(compound) => compound.as_bytes(),
            Self::HeightField(_) => &[],
            Self::DistanceField(field) => field.as_bytes(),
        }
    }

    pub(crate) fn require_feature(&self) -> Result<(), Error> {
        match self {
            Self::Hull(_) => features::require(SHAPES, "shapes"),
            Self::HeightField(_) => features::require(TERRAIN, "terrain"),
            _ => features::require(MESHES, "meshes"),
        }
    }

    #[inline]
    pub(crate) fn surface(self) -> Surface<'a> {
        match self {
            Self::Hull(hull) => Surface::Convex(Convex::Hull(hull)),
            Self::Mesh(mesh) => Surface::Mesh(mesh),
            Self::Compound(compound) => Surface::Compound(compound),
            Self::HeightField(field) => Surface::HeightField(field),
            Self::DistanceField(field) => Surface::DistanceField(field),
        }
    }
}

/// Any shape with its data at hand, for a [`query`](crate::query) that needs no world.
///
/// It is made from a primitive [`Shape`], from any view of geometry, or by
/// [`World::figure`](crate::World::figure).
///
/// ```
/// use truestep::{Bounds, Figure, Shape, real, vec3};
///
/// let ball = Figure::new(Shape::sphere(real!(2)))?;
/// assert_eq!(ball.bounds(), Some(Bounds::new(vec3!(-2, -2, -2), vec3!(2, 2, 2))));
/// # Ok::<(), truestep::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Figure<'a>(pub(crate) Surface<'a>);

impl<'a> Figure<'a> {
    /// A primitive or a plane, of any size that a static body can have.
    ///
    /// # Errors
    /// [`Error::OutOfRange`], [`Error::FeatureOff`], or [`Error::WrongShape`] for [`Shape::Geometry`].
    pub fn new(shape: Shape) -> Result<Self, Error> {
        if let Shape::Geometry(_) = shape {
            return Err(Error::WrongShape("a primitive or a plane"));
        }
        shape.validate(false)?;
        Ok(Self(
            Collider::new(shape)
                .convex()
                .map_or(Surface::Plane, Surface::Convex),
        ))
    }

    /// A box around it. `None` for a plane.
    #[must_use]
    pub fn bounds(&self) -> Option<Bounds> {
        self.0.bounds().map(Bounds::of)
    }

    /// Its volume, centre and inertia. `None` if it cannot move.
    #[must_use]
    pub fn mass_properties(&self) -> Option<MassProperties> {
        self.0.mass_properties()
    }
}

impl core::fmt::Debug for Figure<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        let inner: &dyn core::fmt::Debug = match &self.0 {
            Surface::Convex(shape) => shape,
            Surface::Plane => &Shape::Plane,
            Surface::HeightField(field) => field,
            Surface::Mesh(mesh) => mesh,
            Surface::Compound(compound) => compound,
            Surface::DistanceField(field) => field,
        };
        f.debug_tuple("Figure").field(inner).finish()
    }
}

impl TryFrom<Shape> for Figure<'_> {
    type Error = Error;
    fn try_from(shape: Shape) -> Result<Self, Error> {
        Self::new(shape)
    }
}

impl<'a> From<Geometry<'a>> for Figure<'a> {
    fn from(geometry: Geometry<'a>) -> Self {
        Self(geometry.surface())
    }
}

macro_rules! from_views {
    ($($view:ident),*) => {$(
        impl<'a> From<$view<'a>> for Geometry<'a> {
            fn from(view: $view<'a>) -> Self {
                Self::$view(view)
            }
        }

        impl<'a> From<$view<'a>> for Figure<'a> {
            fn from(view: $view<'a>) -> Self {
                Geometry::$view(view).into()
            }
        }
    )*};
}
from_views!(Hull, Mesh, Compound, HeightField, DistanceField);
