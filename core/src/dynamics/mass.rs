//! A body's mass, centre of mass and inertia: from its shape, or as the user states them.

use bytemuck::{Pod, Zeroable};

use crate::geometry::Surface;
use crate::limits::{self, MASS, REACH};
use crate::math::{Axes, Fx, Length, Point, Rotation, V3, mul, mul_div, per_axis, sqrt};
use crate::setters::setters;
use crate::shape::Symmetry;
use crate::tuning::DENSITY;
use crate::tuning::LONGEST_LEVER;
use crate::{Error, Pose, Quat, Real, Vec3, real};

/// The range of a radius of gyration, in metres.
const LEAST_GYRATION: Real = real!(0.002);
const MOST_GYRATION: Real = real!(100);

/// How a body's mass is found and spread. What is left `None` comes from its shape, as a solid of one
/// density.
///
/// ```
/// use truestep::*;
///
/// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
/// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
/// let die = world.add_body(BodyDef::dynamic(Shape::cuboid(vec3!(1, 1, 1))))?;
/// assert_eq!(world.body(die)?.mass(), 1000);
///
/// let loaded = MassDef::new().density(real!(500)).centre_of_mass(vec3!(0, -0.25, 0));
/// world.set_mass_def(die, loaded)?;
/// assert_eq!(world.body(die)?.mass(), 500);
/// assert_eq!(world.body(die)?.centre_of_mass(), vec3!(0, -0.25, 0));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct MassDef {
    /// In kilograms.
    pub mass: Option<Real>,
    /// In kilograms a cubic metre, used if there is no `mass`. Default: 1,000.
    pub density: Real,
    /// In the body's own frame.
    pub centre_of_mass: Option<Vec3>,
    /// The principal moments of inertia about the centre of mass, over the mass, in square metres.
    /// The root of each is at least a sixth of the body's reach from that axis.
    pub inertia_per_mass: Option<Vec3>,
    /// The turn from the axes of `inertia_per_mass` to the body's.
    pub inertia_axes: Quat,
}

impl MassDef {
    /// All from the shape.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            mass: None,
            density: DENSITY,
            centre_of_mass: None,
            inertia_per_mass: None,
            inertia_axes: Quat::IDENTITY,
        }
    }

    setters!(some mass: Real, centre_of_mass: Vec3, inertia_per_mass: Vec3);
    setters!(density: Real, inertia_axes: Quat);

    /// Makes the checks that need no shape.
    ///
    /// # Errors
    /// [`Error::OutOfRange`].
    pub fn validate(&self) -> Result<(), Error> {
        if let Some(mass) = self.mass {
            limits::check("mass", mass, MASS)?;
        }
        limits::check("density", self.density, limits::DENSITY)?;
        if let Some(centre) = self.centre_of_mass {
            limits::check_length("centre_of_mass", centre, REACH)?;
        }
        if let Some(inertia) = self.inertia_per_mass {
            limits::check_each(
                "inertia_per_mass",
                inertia,
                square(LEAST_GYRATION)..=square(MOST_GYRATION),
            )?;
            limits::check_pose(Pose::new(Vec3::ZERO, self.inertia_axes))?;
        }
        Ok(())
    }
}

impl Default for MassDef {
    fn default() -> Self {
        Self::new()
    }
}

const fn square(value: Real) -> Real {
    mul(value, value)
}

/// What a body is like whenever it is dynamic. All zeros if it is too large to be.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Ballast {
    pub mass: Real,
    pub centre: Point,
    /// The turn from its principal axes to its own.
    pub principal: Rotation,
    /// About each principal axis. Zero for a point.
    pub gyration: V3<24>,
}

impl Ballast {
    /// `def` is valid, and `surface` is small enough to move.
    pub fn new(def: &MassDef, surface: &Surface<'_>) -> Result<Self, Error> {
        let solid = surface.mass_properties().ok_or(Error::ShapeMustBeStatic)?;
        let by_density = mul_div(solid.litres, def.density, real!(1000)).unwrap_or(Real::MAX);
        let mass = match def.mass {
            Some(mass) => mass,
            // A point has no volume, and gets that of a litre.
            None if solid.litres == 0 => def.density / 1000,
            None => by_density,
        };
        let (principal, gyration) = match def.inertia_per_mass {
            Some(inertia) => (
                def.inertia_axes.normalized().unwrap_or_default(),
                inertia.map(|part| sqrt(part).unwrap_or_default()),
            ),
            None => (solid.inertia_axes, solid.gyration),
        };
        let mut ballast = Self {
            mass: mass.clamp(*MASS.start(), *MASS.end()),
            centre: V3::from_vec3(def.centre_of_mass.unwrap_or(solid.centre)),
            principal: Rotation::from_quat(principal),
            gyration: V3::from_vec3(gyration),
        };
        let (extent, radius) = ballast.reach(surface);
        limits::check("reach from the centre of mass", radius.to_real(), REACH)?;
        if gyration != Vec3::ZERO {
            for (i, own) in ballast.gyration.0.iter_mut().enumerate() {
                let mut across = extent;
                across[i] = Fx::ZERO;
                let least = across
                    .length()
                    .min(radius)
                    .over(LONGEST_LEVER)
                    .to_real()
                    .max(LEAST_GYRATION);
                if let Some(stated) = def.inertia_per_mass {
                    limits::check(
                        "inertia_per_mass",
                        stated.to_array()[i],
                        square(least)..=square(MOST_GYRATION),
                    )?;
                }
                *own = (*own).max(Fx::from_real(least));
            }
        }
        Ok(ballast)
    }

    /// That of a body that is moved from outside, and so turns about its origin. Any inertia will do.
    pub fn driven(surface: &Surface<'_>) -> Self {
        let gyration = surface.radius().over(4).to_real().max(LEAST_GYRATION);
        Self {
            gyration: V3::splat(Fx::from_real(gyration)),
            ..Self::none()
        }
    }

    pub fn none() -> Self {
        Self {
            principal: Rotation::IDENTITY,
            ..Self::zeroed()
        }
    }

    pub fn is_skewed(&self) -> bool {
        self.principal != Rotation::IDENTITY
    }

    /// The half-extents of a box along the principal axes, and the radius of a ball, that are centred on
    /// the centre of mass and hold the shape.
    pub fn reach(&self, surface: &Surface<'_>) -> (Point, Length) {
        let Some([low, high]) = surface.bounds().map(|ends| ends.map(Point::from_vec3)) else {
            return (V3::ZERO, Fx::ZERO);
        };
        let own = V3(
            per_axis!(i => high[i].saturating_sub(self.centre[i]).max(self.centre[i].saturating_sub(low[i]))),
        );
        if self.centre == V3::ZERO && !self.is_skewed() {
            return (own, surface.radius());
        }
        let radius = own.length().min(surface.radius() + self.centre.length());
        let turned = Axes::transposed(&self.principal.axes()).extent(own);
        (turned.within(radius), radius)
    }

    /// The turns that change neither `shape` nor this.
    pub fn symmetry(&self, shape: Symmetry) -> Symmetry {
        let [x, y, z] = self.gyration.0;
        let is_on_axle = self.centre[0] == Fx::ZERO && self.centre[2] == Fx::ZERO;
        if shape == Symmetry::None || self.is_skewed() || !is_on_axle || x != z {
            Symmetry::None
        } else if x == y && self.centre[1] == Fx::ZERO {
            shape
        } else {
            Symmetry::Axle
        }
    }
}
