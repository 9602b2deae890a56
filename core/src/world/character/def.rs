//! What a user says about a character, and what a move reports.

use core::ops::RangeInclusive;

use crate::limits::{self, MASS};
use crate::setters::setters;
use crate::{BodyId, Error, Real, Vec3, real};

/// The speeds of walking, jumping and falling, in metres a second.
const SPEED: RangeInclusive<Real> = real!(0)..=real!(200);
/// The height of a step, up or down, in metres.
const STEP: RangeInclusive<Real> = real!(0)..=real!(20);

/// How a character moves. It holds no state: the character is its body, a kinematic capsule whose own
/// y is up. See [`World::move_character`](crate::World::move_character).
///
/// ```
/// use truestep::{Character, math::radians, real};
///
/// let goat = Character::new().max_slope(radians(real!(70))).step_height(real!(0.6));
/// assert!(goat.validate().is_ok());
/// assert!(goat.max_slope(radians(real!(90))).validate().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Character {
    /// The steepest ground that it can stand on, in radians, up to 1.4 (80°). Default: 0.8 (46°).
    pub max_slope: Real,
    /// The highest step that it walks up, in metres, up to 20. Default: 0.35.
    pub step_height: Real,
    /// The deepest drop that it walks down without leaving the ground, in metres, up to 20.
    /// Default: 0.35.
    pub step_down: Real,
    /// The gap that it keeps around its capsule, from 2 mm to 0.5 m. Default: 0.01.
    pub skin: Real,
    /// What it weighs on a dynamic body, in kilograms. Default: 70.
    pub mass: Real,
    /// The most that it pushes a dynamic body with, in newtons. Default: 500, which slides about 100 kg at
    /// the default friction. A cube of 1 m weighs 1,000 kg unless it is given a mass.
    pub push_force: Real,
    /// How fast it can change its course in the air, in metres a second squared, up to 1,000.
    /// Default: 10.
    pub air_control: Real,
    /// The share of the world's gravity that pulls it, up to 100. Default: 1.
    pub gravity_scale: Real,
    /// The fastest that it falls, in metres a second, up to 200. Default: 55.
    pub fall_speed: Real,
}

impl Character {
    /// The defaults, which suit a person.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            max_slope: real!(0.8),
            step_height: real!(0.35),
            step_down: real!(0.35),
            skin: real!(0.01),
            mass: real!(70),
            push_force: real!(500),
            air_control: real!(10),
            gravity_scale: Real::ONE,
            fall_speed: real!(55),
        }
    }

    setters!(max_slope: Real, step_height: Real, step_down: Real, skin: Real, mass: Real, push_force: Real, air_control: Real, gravity_scale: Real, fall_speed: Real);

    /// Checks each field against its range.
    ///
    /// # Errors
    /// [`Error::OutOfRange`].
    pub fn validate(&self) -> Result<(), Error> {
        let up_to = |most| Real::ZERO..=most;
        limits::check("max_slope", self.max_slope, up_to(real!(1.4)))?;
        limits::check("step_height", self.step_height, STEP)?;
        limits::check("step_down", self.step_down, STEP)?;
        limits::check("skin", self.skin, real!(0.002)..=real!(0.5))?;
        limits::check("mass", self.mass, MASS)?;
        limits::check("push_force", self.push_force, up_to(real!(1e9)))?;
        limits::check("air_control", self.air_control, up_to(real!(1000)))?;
        limits::check("gravity_scale", self.gravity_scale, up_to(real!(100)))?;
        limits::check("fall_speed", self.fall_speed, SPEED)
    }
}

impl Default for Character {
    fn default() -> Self {
        Self::new()
    }
}

/// What a character tries to do in one step. The default is to stand still.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Stride {
    /// Its velocity over the ground, up to 200 m/s. Any part along its up is ignored.
    pub velocity: Vec3,
    /// The speed at which it leaves the ground, up to 200 m/s. Ignored in the air.
    pub jump: Real,
}

impl Stride {
    /// Standing still.
    pub const STAND: Self = Self::walk(Vec3::ZERO);

    /// Walking, or steering in the air.
    #[must_use]
    pub const fn walk(velocity: Vec3) -> Self {
        Self {
            velocity,
            jump: Real::ZERO,
        }
    }

    setters!(jump: Real);

    /// Checks each field against its range.
    ///
    /// # Errors
    /// [`Error::OutOfRange`].
    pub fn validate(&self) -> Result<(), Error> {
        limits::check_length("velocity", self.velocity, SPEED)?;
        limits::check("jump", self.jump, SPEED)
    }
}

/// Where a character meets a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CharacterContact {
    /// The other body.
    pub body: BodyId,
    /// Its child, triangle or cell.
    pub part: u32,
    /// On its surface.
    pub point: Vec3,
    /// Out of its surface. At the edge of a step, the normal of the tread.
    pub normal: Vec3,
}

/// What a character will have done once the world has stepped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct CharacterMove {
    /// The centre of its capsule.
    pub position: Vec3,
    /// What it stands on, or `None` in the air and on a slope that is too steep.
    pub ground: Option<CharacterContact>,
    /// The first wall, ceiling or steep slope that turned it aside.
    pub obstacle: Option<CharacterContact>,
    /// Whether it left the ground by a jump.
    pub jumped: bool,
    /// How far the ground turns about the character's up in this step, in radians. Add it to the way
    /// that the character faces.
    pub turn: Real,
    /// Whether it is caught between bodies that leave it no room.
    pub is_crushed: bool,
}
