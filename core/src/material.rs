//! How a surface grips, bounces and resists rolling.

use bytemuck::{Pod, Zeroable};

use crate::limits::{self, FRICTION, RESTITUTION, ROLLING_RESISTANCE};
use crate::math::{Fx, Gain, Unit};
use crate::setters::setters;
use crate::{Error, Real, real};

/// How a surface behaves. A body has one, and each child, triangle or cell of its shape may have its own.
///
/// ```
/// use truestep::{Material, real};
///
/// const ICE: Material = Material::new().friction(real!(0.02));
/// const SAND: Material = Material::new().friction(real!(0.6)).rolling_resistance(real!(0.2));
/// assert!(ICE.validate().and(SAND.validate()).is_ok());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Material {
    /// A pair uses the geometric mean of its two. Default: 0.5.
    pub friction: Real,
    /// The share of an impact's speed that comes back. A pair uses the larger. Default: 0.
    pub restitution: Real,
    /// The force that resists rolling, as a share of the load: the tangent of the steepest slope on
    /// which a ball stays put. A pair uses the larger. Default: 0.
    pub rolling_resistance: Real,
}

impl Material {
    /// The defaults.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            friction: real!(0.5),
            restitution: Real::ZERO,
            rolling_resistance: Real::ZERO,
        }
    }

    setters!(friction: Real, restitution: Real, rolling_resistance: Real);

    /// Checks it against [`limits`].
    ///
    /// # Errors
    /// [`Error::OutOfRange`].
    pub fn validate(&self) -> Result<(), Error> {
        limits::check("friction", self.friction, FRICTION)?;
        limits::check("restitution", self.restitution, RESTITUTION)?;
        limits::check(
            "rolling_resistance",
            self.rolling_resistance,
            ROLLING_RESISTANCE,
        )
    }
}

impl Default for Material {
    fn default() -> Self {
        Self::new()
    }
}

/// A [`Material`] as it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Finish {
    pub friction: Gain,
    pub restitution: Unit,
    pub rolling_resistance: Unit,
}

impl Finish {
    /// `material` is valid.
    pub fn new(material: Material) -> Self {
        Self {
            friction: Fx::from_real(material.friction),
            restitution: Fx::from_real(material.restitution),
            rolling_resistance: Fx::from_real(material.rolling_resistance),
        }
    }

    pub fn material(self) -> Material {
        Material {
            friction: self.friction.to_real(),
            restitution: self.restitution.to_real(),
            rolling_resistance: self.rolling_resistance.to_real(),
        }
    }

    /// That of a contact between the two.
    pub fn with(self, other: Self) -> Self {
        Self {
            friction: (self.friction * other.friction).root(),
            restitution: self.restitution.max(other.restitution),
            rolling_resistance: self.rolling_resistance.max(other.rolling_resistance),
        }
    }
}
