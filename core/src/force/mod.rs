//! Air, water, radial fields and blasts.

mod field;
mod fluids;
pub(crate) mod limits;
mod radial;
mod state;

pub use field::{Effect, ForceField};
pub use fluids::{Air, Water};
pub use radial::{Blast, Falloff, Per, Radial};
pub(crate) use state::FieldState;

use crate::slots::handle;

handle! {
    /// Names a force field of a world.
    ForceFieldId
}
