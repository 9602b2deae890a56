//! The systems that a build can leave out.
//!
//! All code is always compiled. A step tests these constants before it calls a system, so the linker
//! drops those that are off, and no layout or result can depend on them.

use crate::Error;

pub const CLOTH: bool = cfg!(feature = "cloth");
pub const FLUIDS: bool = cfg!(feature = "fluids");
pub const FORCES: bool = cfg!(feature = "forces");
pub const FRACTURE: bool = cfg!(feature = "fracture");
pub const JOINTS: bool = cfg!(feature = "joints");
pub const MESHES: bool = cfg!(feature = "meshes");
pub const SHAPES: bool = cfg!(feature = "shapes");
pub const SOFT_BODIES: bool = cfg!(feature = "soft-bodies");
pub const STRUCTURES: bool = cfg!(feature = "structures");
pub const TERRAIN: bool = cfg!(feature = "terrain");
pub const VEHICLES: bool = cfg!(feature = "vehicles");

pub const WEBS: bool = CLOTH || SOFT_BODIES;
pub const DEFORMABLES: bool = WEBS || FLUIDS || STRUCTURES || FRACTURE;

/// Refuses what the build has left out.
#[inline]
pub fn require(is_on: bool, name: &'static str) -> Result<(), Error> {
    if is_on {
        Ok(())
    } else {
        Err(Error::FeatureOff(name))
    }
}
