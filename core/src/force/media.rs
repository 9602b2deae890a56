//! What a user says about air and water.

use crate::limits::{self, MEDIUM_DAMPING, MEDIUM_DENSITY, MEDIUM_DRAG, POSITION, SPEED};
use crate::setters::setters;
use crate::{Error, Real, Vec3, real};

/// Air, which drags a body toward the speed of its wind with the force ½ ρ C A v². A is the area that the
/// body shows to the flow.
///
/// ```
/// use truestep::*;
///
/// const CAPACITY: Capacity = Capacity::new().force_fields(1);
/// let mut world = World::new(WorldDef::new(), CAPACITY, vec![0; CAPACITY.words()])?;
/// world.add_force_field(ForceField::air(Air::new().wind(vec3!(2, 0, 0))))?;
/// let ball = BodyDef::dynamic(Shape::sphere(real!(0.02))).mass(real!(0.0027)).drag(real!(0.5));
/// let ball = world.add_body(ball)?;
///
/// for _ in 0..600 {
///     world.step();
/// }
/// // A table-tennis ball falls no faster than this, and goes with the wind.
/// assert!((world.body(ball)?.velocity() - vec3!(2, -8.3, 0)).length() < real!(0.01));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Air {
    /// In metres a second. Default: none.
    pub wind: Vec3,
    /// In kilograms a cubic metre. Default: 1.225.
    pub density: Real,
    /// The coefficient of drag of the bodies whose own is zero. Default: 1.
    pub drag: Real,
}

impl Air {
    /// Still air at sea level.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            wind: Vec3::ZERO,
            density: real!(1.225),
            drag: Real::ONE,
        }
    }

    setters!(wind: Vec3, density: Real, drag: Real);

    pub(super) fn validate(&self) -> Result<(), Error> {
        limits::check_length("wind", self.wind, SPEED)?;
        limits::check("density", self.density, MEDIUM_DENSITY)?;
        limits::check("drag", self.drag, MEDIUM_DRAG)
    }
}

impl Default for Air {
    fn default() -> Self {
        Self::new()
    }
}

/// Water under a level surface. It lifts a body by the weight that the body displaces, at the centre of
/// that volume, and drags the part that is under.
///
/// ```
/// use truestep::*;
///
/// const CAPACITY: Capacity = Capacity::new().force_fields(1);
/// let mut world = World::new(WorldDef::new(), CAPACITY, vec![0; CAPACITY.words()])?;
/// world.add_force_field(ForceField::water(Water::new(real!(0))))?;
/// let raft = BodyDef::dynamic(Shape::cuboid(vec3!(2, 0.4, 2))).mass(real!(400)).at(vec3!(0, 1, 0));
/// let raft = world.add_body(raft)?;
///
/// for _ in 0..600 {
///     world.step();
/// }
/// // It has a quarter of the water's density, so a quarter of it is under.
/// assert!(world.body(raft)?.position().y.dist(real!(0.1)) < real!(0.005));
/// assert!(world.body(raft)?.is_asleep());
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Water {
    /// The y of its surface.
    pub level: Real,
    /// In kilograms a cubic metre. Default: 1,000.
    pub density: Real,
    /// In metres a second. Default: none.
    pub current: Vec3,
    /// The coefficient of the drag that grows with the square of the speed. Default: 1.
    pub drag: Real,
    /// How fast the velocity and the spin of a floating body fade, per second. It stands for the waves
    /// that the body makes, and grows with the mass that it displaces. Default: 2.
    pub damping: Real,
}

impl Water {
    /// Still, fresh water up to a level.
    #[must_use]
    pub const fn new(level: Real) -> Self {
        Self {
            level,
            density: real!(1000),
            current: Vec3::ZERO,
            drag: Real::ONE,
            damping: real!(2),
        }
    }

    setters!(density: Real, current: Vec3, drag: Real, damping: Real);

    pub(super) fn validate(&self) -> Result<(), Error> {
        limits::check("level", self.level, POSITION)?;
        limits::check("density", self.density, MEDIUM_DENSITY)?;
        limits::check_length("current", self.current, SPEED)?;
        limits::check("drag", self.drag, MEDIUM_DRAG)?;
        limits::check("damping", self.damping, MEDIUM_DAMPING)
    }
}
