//! What a user says about radial fields and blasts.

use crate::limits::{self, FIELD_OFFSET, FIELD_RADIUS, FIELD_STRENGTH, POSITION};
use crate::setters::setters;
use crate::{BodyId, Error, Real, Vec3};

/// How a radial field or a blast weakens with the distance to a body's centre of mass. Beyond its radius
/// it does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Falloff {
    /// It does not.
    Constant,
    /// From all of it at the centre to none at the radius.
    Linear,
    /// All of it within the core, and a quarter at twice that distance.
    InverseSquare,
}

/// What the strength of a radial field or a blast is measured by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Per {
    /// Each kilogram gets that much, so all bodies move alike, as under gravity.
    Kilogram,
    /// Each body gets that much, so light ones move faster.
    Body,
    /// Each square metre that faces the centre gets that much, as under a pressure.
    SquareMetre,
}

/// A pull toward a point: a planet, or a magnet.
///
/// ```
/// use truestep::*;
///
/// const CAPACITY: Capacity = Capacity::new().force_fields(1);
/// let space = WorldDef::new().gravity(Vec3::ZERO);
/// let mut world = World::new(space, CAPACITY, vec![0; CAPACITY.words()])?;
/// let planet = Radial::new(Vec3::ZERO, real!(10), real!(1000)).falloff(Falloff::InverseSquare).core(real!(5));
/// world.add_force_field(ForceField::radial(planet))?;
/// let moon = BodyDef::dynamic(Shape::point()).at(vec3!(10, 0, 0)).velocity(vec3!(0, 0, 5));
/// let moon = world.add_body(moon)?;
///
/// for _ in 0..1000 {
///     world.step();
///     assert!(world.body(moon)?.position().length().dist(real!(10)) < real!(0.001));
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Radial {
    /// In the world, or in the frame of its carrier.
    pub centre: Vec3,
    /// The body that it moves with, which is pulled back as hard as it pulls. The field is removed with
    /// that body. Default: none.
    pub carrier: Option<BodyId>,
    /// In newtons, for each of what `per` names. A negative one pushes.
    pub strength: Real,
    /// How far it reaches, in metres.
    pub radius: Real,
    /// Default: [`Falloff::Linear`].
    pub falloff: Falloff,
    /// Where [`Falloff::InverseSquare`] begins, in metres. Default: 1.
    pub core: Real,
    /// Default: [`Per::Kilogram`].
    pub per: Per,
}

impl Radial {
    /// A field that stays where it is.
    #[must_use]
    pub const fn new(centre: Vec3, strength: Real, radius: Real) -> Self {
        Self {
            centre,
            carrier: None,
            strength,
            radius,
            falloff: Falloff::Linear,
            core: Real::ONE,
            per: Per::Kilogram,
        }
    }

    setters!(some carrier: BodyId);
    setters!(falloff: Falloff, core: Real, per: Per);

    pub(super) fn validate(&self) -> Result<(), Error> {
        let places = if self.carrier.is_some() {
            FIELD_OFFSET
        } else {
            POSITION
        };
        limits::check_each("centre", self.centre, places)?;
        limits::check("strength", self.strength, FIELD_STRENGTH)?;
        limits::check("radius", self.radius, FIELD_RADIUS)?;
        limits::check("core", self.core, FIELD_RADIUS)
    }
}

/// One blow, away from a point, to every dynamic body near it. See [`World::blast`](crate::World::blast).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Blast {
    /// In the world.
    pub centre: Vec3,
    /// In newton seconds, for each of what `per` names. A negative one pulls.
    pub impulse: Real,
    /// How far it reaches, in metres.
    pub radius: Real,
    /// Default: [`Falloff::Linear`].
    pub falloff: Falloff,
    /// Where [`Falloff::InverseSquare`] begins, in metres. Default: 1.
    pub core: Real,
    /// Default: [`Per::Body`].
    pub per: Per,
    /// It strikes the bodies that are in one of these groups. Default: all.
    pub mask: u32,
}

impl Blast {
    /// A blast that fades evenly to nothing at its radius.
    #[must_use]
    pub const fn new(centre: Vec3, impulse: Real, radius: Real) -> Self {
        Self {
            centre,
            impulse,
            radius,
            falloff: Falloff::Linear,
            core: Real::ONE,
            per: Per::Body,
            mask: u32::MAX,
        }
    }

    setters!(falloff: Falloff, core: Real, per: Per, mask: u32);

    /// Checks it against [`limits`].
    ///
    /// # Errors
    /// [`Error::OutOfRange`].
    pub fn validate(&self) -> Result<(), Error> {
        limits::check("impulse", self.impulse, FIELD_STRENGTH)?;
        self.for_one_second().validate()
    }

    /// The field that gives the same impulse in a second.
    pub(crate) fn for_one_second(&self) -> Radial {
        let radial = Radial::new(self.centre, self.impulse.saturating_neg(), self.radius);
        radial.falloff(self.falloff).core(self.core).per(self.per)
    }
}
