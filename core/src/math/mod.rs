//! Scalars, vectors, rotations, trigonometry and a seeded generator, all in integers.
//!
//! The operators of [`Real`] come from the `fixed` crate: `*` rounds down, `/` panics on zero,
//! and an overflow wraps, or panics in a debug build. The functions here round to nearest, and
//! saturate or return `None`.

mod pose;
mod quat;
mod real;
mod rng;
mod tables;
mod trig;
mod vec3;

// The narrow formats that a step works in. They are private so that they can be tuned.
mod decay;
pub(crate) mod far;
mod frame;
mod fx;
pub(crate) mod lane;
mod roots;
mod scaled;
mod vector;

#[cfg(test)]
mod tests;

pub use lane::Lanes;
pub use pose::Pose;
pub use quat::Quat;
pub use real::{Real, div, inv_sqrt, mul, recip, sqrt};
pub use rng::Rng;
pub use trig::{PI, atan2, cos, radians, sin, sin_cos};
pub use vec3::Vec3;

pub(crate) use decay::fading;
pub(crate) use frame::{Axes, Rotation, narrow_sin_cos};
pub(crate) use fx::{Fine, Fx, Gain, Guard, Length, Speed, Unit, Wide, fx};
pub(crate) use real::mul_div;
pub(crate) use roots::{inverse_root, secant};
pub(crate) use scaled::{Scaled, scaled};
pub(crate) use vector::{Direction, Point, V3, WideV3, per_axis};
