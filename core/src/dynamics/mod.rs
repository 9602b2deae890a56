//! Bodies, contacts, and the soft-step solver (Erin Catto, "Solver2D", 2024).
//!
//! Two changes of unit take mass and size out of the solver's numbers:
//!
//! - An impulse is divided by the pair's reduced mass, so it is a speed. Each body takes its *share*
//!   of it, and the two shares sum to 1.
//! - A spin is taken in the body's own axes and multiplied by the radius of gyration about each, so it
//!   is a speed too, and inertia is the identity. One vector then both measures a row's speed and
//!   applies its impulse.
//!
//! 8 g and 64 t therefore use the same bits. docs/numbers.md bounds every sum.

mod apply;
mod body;
mod body_def;
mod bounce;
mod contact;
mod gears;
mod gyroscope;
mod integrate;
mod locks;
mod mass;
mod pose;
mod prepare;
mod rolling;
mod solve;
mod spindle;
mod timing;

pub(crate) use body::{BodyIx, BodyState, Frame, Trait, states};
pub use body_def::{BodyDef, BodyKind};
pub(crate) use contact::{ContactData, ContactIx, ContactState, KeptPoint, Outcome, SERIAL};
pub(crate) use gears::{GENTLE, Gear, Gentle, Hard, add_gently};
pub(crate) use integrate::{Drive, Motion, Movement};
pub use locks::Locks;
pub(crate) use mass::Ballast;
pub use mass::MassDef;
pub(crate) use prepare::Rows;
pub(crate) use solve::Pass;
pub(crate) use timing::Timing;
