//! The ranges of force fields and blasts.

use core::ops::RangeInclusive;

use crate::{Real, real};

/// The density of air or of water, in kilograms a cubic metre.
pub const MEDIUM_DENSITY: RangeInclusive<Real> = real!(0)..=real!(100_000);
/// The coefficient of drag of air or of water.
pub const MEDIUM_DRAG: RangeInclusive<Real> = real!(0)..=real!(100);
/// The damping of water, per second.
pub const MEDIUM_DAMPING: RangeInclusive<Real> = real!(0)..=real!(1000);
/// The radius or the core of a radial field or of a blast, in metres.
pub const FIELD_RADIUS: RangeInclusive<Real> = real!(0.001)..=real!(4_000_000);
/// The strength of a radial field, or the impulse of a blast, in the units that its
/// [`Per`](crate::Per) gives it.
pub const FIELD_STRENGTH: RangeInclusive<Real> = real!(-1_000_000_000)..=real!(1_000_000_000);
/// Each coordinate of the centre of a radial field on the body that carries it, in metres.
pub const FIELD_OFFSET: RangeInclusive<Real> = real!(-1000)..=real!(1000);
