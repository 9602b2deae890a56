//! Shapes: what users describe, and the narrow forms that collision works with.

mod collider;
mod convex;
mod facet;
mod hull;
mod mass;
mod placed;
pub(crate) mod polygon;
mod round;

pub(crate) use collider::Collider;
pub(crate) use convex::{Convex, Symmetry};
pub(crate) use facet::{Corners, Facet, Form};
pub use hull::{Hull, HullDef, HullFace};
pub use mass::MassProperties;
pub(crate) use mass::{MassRecord, MassSum};
pub(crate) use placed::Placed;
pub(crate) use round::radial;

use self::round::Cone;
use crate::limits::{MOVING_SIZE, ROUNDING, STATIC_SIZE, check, check_each};
use crate::{Error, GeometryId, Real, Vec3, features};

/// The shape of a body. A primitive is centred on the body's origin, and one that has an axis has it
/// along y.
///
/// ```
/// use truestep::*;
///
/// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
/// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
/// world.add_body(BodyDef::fixed(Shape::plane()))?;
/// let barrel = Shape::cylinder(real!(0.3), real!(0.9)).rounded(real!(0.02));
/// let barrel = world.add_body(BodyDef::dynamic(barrel).at(vec3!(0, 0.5, 0)))?;
/// let cone = Shape::cone(real!(0.2), real!(0.5));
/// let cone = world.add_body(BodyDef::dynamic(cone).at(vec3!(0, 1.3, 0)))?;
///
/// for _ in 0..120 {
///     world.step();
/// }
/// assert!(world.body(barrel)?.is_asleep());
/// assert!(world.body(cone)?.position().y.dist(real!(1.15)) < real!(0.002));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Shape {
    /// A point mass. It collides with every other shape, never turns, and weighs 1 kg unless it is given
    /// a mass.
    Point,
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
    /// A box with its edges and corners filed round.
    RoundedBox {
        /// From face to face, in metres.
        size: Vec3,
        /// The radius of its edges, in metres.
        rounding: Real,
    },
    /// All points within `radius` of a line.
    Capsule {
        /// In metres.
        radius: Real,
        /// Between the centres of its caps, in metres. It may be zero.
        length: Real,
    },
    /// A cylinder.
    Cylinder {
        /// In metres.
        radius: Real,
        /// From cap to cap, in metres.
        height: Real,
        /// The radius that its rims are filed to, in metres.
        rounding: Real,
    },
    /// A cone that points up. Its origin is halfway up, so its centre of mass is a quarter of its height
    /// under that.
    Cone {
        /// Of its base, in metres.
        radius: Real,
        /// In metres, before any rounding takes off the tip.
        height: Real,
        /// The radius that its rim and tip are filed to, in metres.
        rounding: Real,
    },
    /// A cylinder whose rims are rounded by a quarter of its width or of its diameter, whichever is
    /// less. It has the mass and inertia of a plain one.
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
    /// See [`Shape::Point`].
    #[must_use]
    pub const fn point() -> Self {
        Self::Point
    }

    /// See [`Shape::Sphere`].
    #[must_use]
    pub const fn sphere(radius: Real) -> Self {
        Self::Sphere { radius }
    }

    /// A [`Shape::Box`]. `size` is its full edges, not their halves.
    #[must_use]
    pub const fn cuboid(size: Vec3) -> Self {
        Self::Box { size }
    }

    /// A [`Shape::Box`] whose edges all have one length.
    ///
    /// ```
    /// use truestep::{Shape, real, vec3};
    /// assert_eq!(Shape::cube(real!(0.5)), Shape::cuboid(vec3!(0.5, 0.5, 0.5)));
    /// ```
    #[must_use]
    pub const fn cube(edge: Real) -> Self {
        Self::cuboid(Vec3::splat(edge))
    }

    /// See [`Shape::Capsule`].
    #[must_use]
    pub const fn capsule(radius: Real, length: Real) -> Self {
        Self::Capsule { radius, length }
    }

    /// A [`Shape::Cylinder`] with sharp rims.
    #[must_use]
    pub const fn cylinder(radius: Real, height: Real) -> Self {
        Self::Cylinder {
            radius,
            height,
            rounding: Real::ZERO,
        }
    }

    /// A [`Shape::Cone`] with a sharp rim and tip.
    #[must_use]
    pub const fn cone(radius: Real, height: Real) -> Self {
        Self::Cone {
            radius,
            height,
            rounding: Real::ZERO,
        }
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

    /// A box, a cylinder or a cone with its edges filed to a radius, which can be up to that of the
    /// largest ball inside it. Its faces stay where they are.
    ///
    /// Other shapes have no sharp edge and are returned as they are. A hull takes its rounding from
    /// [`HullDef`].
    #[must_use]
    pub const fn rounded(self, rounding: Real) -> Self {
        match self {
            Self::Box { size } | Self::RoundedBox { size, .. } if rounding.is_zero() => {
                Self::Box { size }
            }
            Self::Box { size } | Self::RoundedBox { size, .. } => {
                Self::RoundedBox { size, rounding }
            }
            Self::Cylinder { radius, height, .. } => Self::Cylinder {
                radius,
                height,
                rounding,
            },
            Self::Cone { radius, height, .. } => Self::Cone {
                radius,
                height,
                rounding,
            },
            _ => self,
        }
    }

    /// The volume, centre and inertia of a primitive.
    ///
    /// ```
    /// use truestep::{Shape, real};
    ///
    /// let cone = Shape::cone(real!(0.5), real!(2)).mass_properties()?;
    /// assert!(cone.litres.dist(real!(523.6)) < real!(0.1));
    /// assert_eq!(cone.centre.y, real!(-0.5));
    /// # Ok::<(), truestep::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::OutOfRange`] if it is not of a size that can move, [`Error::FeatureOff`], or
    /// [`Error::WrongShape`] for a plane or geometry.
    pub fn mass_properties(self) -> Result<MassProperties, Error> {
        self.validate(self != Self::Plane)?;
        let shape = Collider::new(self).convex();
        shape
            .map(Convex::mass_properties)
            .ok_or(Error::WrongShape("a primitive with a volume"))
    }

    pub(crate) fn validate(self, moves: bool) -> Result<(), Error> {
        let sizes = if moves { MOVING_SIZE } else { STATIC_SIZE };
        let require_shapes = || features::require(features::SHAPES, "shapes");
        match self {
            Self::Sphere { radius } => check_radius("radius", radius, moves),
            Self::Box { size } => check_each("size", size, sizes),
            Self::RoundedBox { size, rounding } => {
                require_shapes()?;
                check_each("size", size, sizes)?;
                check_rounding(rounding, size.x.min(size.y).min(size.z) / 2)
            }
            Self::Capsule { radius, length } => {
                require_shapes()?;
                check_radius("radius", radius, moves)?;
                check("length", length, Real::ZERO..=*sizes.end() - radius * 2)
            }
            Self::Cylinder {
                radius,
                height,
                rounding,
            }
            | Self::Cone {
                radius,
                height,
                rounding,
            } => {
                require_shapes()?;
                check_radius("radius", radius, moves)?;
                check("height", height, sizes)?;
                let inner_radius = match self {
                    Self::Cone { .. } => Cone::inner_radius(radius, height),
                    _ => radius.min(height / 2),
                };
                check_rounding(rounding, inner_radius)
            }
            Self::Wheel { radius, width } => {
                features::require(convex::HAS_WHEELS, "shapes")?;
                check_radius("radius", radius, true)?;
                check("width", width, MOVING_SIZE)
            }
            Self::Plane if moves => Err(Error::ShapeMustBeStatic),
            Self::Point | Self::Plane | Self::Geometry(_) => Ok(()),
        }
    }
}

pub(crate) fn check_radius(quantity: &'static str, radius: Real, moves: bool) -> Result<(), Error> {
    let (min, max) = if moves { MOVING_SIZE } else { STATIC_SIZE }.into_inner();
    check(quantity, radius, min / 2..=max / 2)
}

/// `inner_radius` is that of the largest ball in the shape. Halving it may have dropped a bit.
fn check_rounding(rounding: Real, inner_radius: Real) -> Result<(), Error> {
    let most = (inner_radius + Real::DELTA).min(*ROUNDING.end());
    check("rounding", rounding, *ROUNDING.start()..=most)
}
