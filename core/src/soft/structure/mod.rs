//! Trusses and elastic solids: u = K⁻¹f, from a K⁻¹ that was baked. docs/structures.md has the model.

mod def;
mod respond;
mod state;
mod table;
mod view;

pub use def::{Load, StructureDef};
pub(crate) use state::{StructureMut, StructureRef};
pub use table::{Flexibility, FlexibilityDef, TrussMember};
pub use view::Structure;
