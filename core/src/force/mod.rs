//! Air, water, radial fields and blasts.

mod drag;
mod field;
mod flotation;
mod immersion;
mod media;
mod pull;
mod radial;
mod silhouette;
mod skin;
mod state;
mod subject;

pub use field::{Effect, ForceField};
pub use media::{Air, Water};
pub use radial::{Blast, Falloff, Per, Radial};
pub(crate) use state::FieldState;
pub(crate) use subject::{Change, Subject};

use crate::slots::handle;

handle! {
    /// Names a force field of a world.
    ForceFieldId
}
