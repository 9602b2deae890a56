//! What a user says about a force field.

use super::{Air, Radial, Water};
use crate::limits::{self, POSITION};
use crate::setters::setters;
use crate::{Bounds, Error, Vec3};

/// What a [`ForceField`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Effect {
    /// Drag and wind.
    Air(Air),
    /// Buoyancy and drag.
    Water(Water),
    /// A pull toward a point, or a push from it.
    Radial(Radial),
}

/// Something that acts on dynamic bodies at every step.
///
/// ```
/// use truestep::{Air, ForceField, vec3};
///
/// const LEAVES: u32 = 4;
/// let fan = ForceField::air(Air::new().wind(vec3!(0, 12, 0)))
///     .within(vec3!(-1, 0, -1), vec3!(1, 5, 1))
///     .mask(LEAVES);
/// assert!(fan.validate().is_ok());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ForceField {
    /// What it does.
    pub effect: Effect,
    /// The box that a body's centre of mass must be in. For water it has no top, since a float's centre
    /// can be above the surface. Default: everywhere.
    pub region: Option<Bounds>,
    /// It acts on the bodies that are in one of these groups. Default: all.
    pub mask: u32,
}

impl ForceField {
    /// A field that acts everywhere, on every dynamic body.
    #[must_use]
    pub const fn new(effect: Effect) -> Self {
        Self {
            effect,
            region: None,
            mask: u32::MAX,
        }
    }

    /// See [`Air`].
    #[must_use]
    pub const fn air(air: Air) -> Self {
        Self::new(Effect::Air(air))
    }

    /// See [`Water`].
    #[must_use]
    pub const fn water(water: Water) -> Self {
        Self::new(Effect::Water(water))
    }

    /// See [`Radial`].
    #[must_use]
    pub const fn radial(radial: Radial) -> Self {
        Self::new(Effect::Radial(radial))
    }

    /// Sets the region.
    #[must_use]
    pub const fn within(mut self, low: Vec3, high: Vec3) -> Self {
        self.region = Some(Bounds { low, high });
        self
    }

    setters!(mask: u32);

    /// Makes the checks of [`World::add_force_field`](crate::World::add_force_field) that need no world.
    ///
    /// # Errors
    /// [`Error::OutOfRange`]: see [`limits`].
    pub fn validate(&self) -> Result<(), Error> {
        if let Some(Bounds { low, high }) = self.region {
            limits::check_each("region", low, POSITION)?;
            for (low, high) in low.to_array().into_iter().zip(high.to_array()) {
                limits::check("region", high, low..=*POSITION.end())?;
            }
        }
        match self.effect {
            Effect::Air(air) => air.validate(),
            Effect::Water(water) => water.validate(),
            Effect::Radial(radial) => radial.validate(),
        }
    }

    /// Whether it can act on a body in these groups, whose centre of mass is at `position`.
    #[inline]
    pub(crate) fn covers(&self, groups: u32, position: Vec3) -> bool {
        let has_top = !matches!(self.effect, Effect::Water(_));
        let is_inside = |Bounds { low, high }| {
            (low.x..=high.x).contains(&position.x)
                && (low.z..=high.z).contains(&position.z)
                && position.y >= low.y
                && (position.y <= high.y || !has_top)
        };
        groups & self.mask != 0 && self.region.is_none_or(is_inside)
    }
}
