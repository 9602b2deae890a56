//! Shapes that have data of their own, and every shape as collision sees it.

mod error;
mod height_field;
pub(crate) mod limits;
mod surface;

pub use error::GeometryError;
pub(crate) use height_field::GeometryEntry;
pub use height_field::{HeightField, HeightFieldDef};
pub(crate) use surface::Surface;

use crate::slots::handle;

handle! {
    /// Names a hull, a mesh, a compound, a height field or a distance field of a world.
    GeometryId
}
