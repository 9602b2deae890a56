//! Shapes that have data of their own, and every shape as collision sees it.
//!
//! Such data is little-endian bytes with no alignment, that start with a tag. They are checked in full
//! once. After that, a view of them is made in constant time.

mod bvh;
pub(crate) mod bytes;
mod child;
mod compound;
mod distance_field;
mod figure;
mod height_field;
mod measures;
mod mesh;
mod palette;
mod surface;
mod table;

pub use child::{Child, Piece};
pub use compound::Compound;
pub use distance_field::{DistanceField, DistanceFieldDef};
pub use figure::{Figure, Geometry};
pub use height_field::{HeightField, HeightFieldDef};
pub use mesh::{Mesh, MeshDef};

pub(crate) use bvh::{Bvh, GridBox};
pub(crate) use compound::Part;
pub(crate) use measures::Measures;
pub(crate) use mesh::{Bend, Edge};
pub(crate) use surface::Surface;
pub(crate) use table::{GeometryEntry, Kind};

use crate::slots::handle;

handle! {
    /// Names a hull, a mesh, a compound, a height field or a distance field of a world.
    GeometryId
}
