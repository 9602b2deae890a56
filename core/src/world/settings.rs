//! The settings of a world.

use super::World;
use super::store::Store;
use crate::dynamics::BodyIx;
use crate::limits::{self, GRAVITY, RATE, SPEED, SUBSTEP_RATE, SUBSTEPS};
use crate::math::V3;
use crate::setters::setters;
use crate::tuning::HIT_SPEED;
use crate::{Error, Real, Vec3, vec3};

/// The settings of a new world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct WorldDef {
    /// In metres a second squared. Default: 9.81 along -y.
    pub gravity: Vec3,
    /// Whether bodies that come to rest sleep. Default: true.
    pub sleep: bool,
    /// Steps a second. Default: 60.
    pub rate: u32,
    /// Substeps of the solver in each step. More hold taller stacks and heavier loads, and cost in
    /// proportion. Default: 4.
    pub substeps: u32,
    /// The least speed of an impact that is an [`Event::Hit`](crate::Event::Hit), in metres a second.
    /// Default: 1.
    pub hit_speed: Real,
}

impl WorldDef {
    /// The defaults.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            gravity: vec3!(0, -9.81, 0),
            sleep: true,
            rate: 60,
            substeps: 4,
            hit_speed: HIT_SPEED,
        }
    }

    setters!(gravity: Vec3, sleep: bool, rate: u32, substeps: u32, hit_speed: Real);

    /// Checks the settings against [`limits`].
    ///
    /// # Errors
    /// [`Error::OutOfRange`].
    pub fn validate(&self) -> Result<(), Error> {
        limits::check_length("gravity", self.gravity, GRAVITY)?;
        limits::check("hit_speed", self.hit_speed, SPEED)?;
        limits::check_count("rate", self.rate as usize, RATE)?;
        limits::check_count("substeps", self.substeps as usize, SUBSTEPS)?;
        limits::check_count(
            "rate times substeps",
            (self.rate * self.substeps) as usize,
            SUBSTEP_RATE,
        )
    }
}

impl Default for WorldDef {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// Steps a second.
    #[must_use]
    pub fn rate(&self) -> u32 {
        self.view().header.timing.rate
    }

    /// Substeps in a step.
    #[must_use]
    pub fn substeps(&self) -> u32 {
        self.view().header.timing.substeps as u32
    }

    /// See [`WorldDef::sleep`](WorldDef#structfield.sleep).
    #[must_use]
    pub fn allows_sleep(&self) -> bool {
        self.view().header.may_sleep != 0
    }

    /// See [`WorldDef::hit_speed`](WorldDef#structfield.hit_speed). It is kept to a micrometre a second.
    #[must_use]
    pub fn hit_speed(&self) -> Real {
        self.view().header.hit_speed.to_real()
    }

    /// In metres a second squared.
    #[must_use]
    pub fn gravity(&self) -> Vec3 {
        self.view().header.stated_gravity
    }

    /// Changes gravity. A change wakes every body. A vehicle's springs stay set for the gravity that it
    /// was added in.
    ///
    /// # Errors
    /// [`Error::OutOfRange`].
    pub fn set_gravity(&mut self, gravity: Vec3) -> Result<(), Error> {
        limits::check_length("gravity", gravity, GRAVITY)?;
        self.store().set_gravity(gravity);
        Ok(())
    }
}

impl Store<'_> {
    pub(super) fn set_gravity(&mut self, gravity: Vec3) {
        if core::mem::replace(&mut self.header.stated_gravity, gravity) == gravity {
            return;
        }
        self.header.gravity_strength = gravity.length();
        self.header.gravity =
            V3::from_vec3(gravity.map(|part| self.header.timing.per_substep(part)));
        for index in (0..self.header.bodies.reached).map(BodyIx) {
            if self.bodies[index].is_alive() {
                self.disturb(index);
            }
        }
    }
}
