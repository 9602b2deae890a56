//! Things that bend, flow and break. docs/deformables.md has the models, and what they leave out.
//!
//! | folder | holds |
//! | --- | --- |
//! | `swarm` | nodes, and how they meet rigid bodies |
//! | `web` | nodes that are joined: rope, cloth, springs and soft bodies |
//! | `fluid` | nodes that are not |
//! | `structure` | trusses and solids, from a baked inverse of their stiffness |
//! | `breakable` | bonds between the children of a compound |

mod breakable;
mod cloth_loop;
mod flipbook;
pub(crate) mod fluid;
mod items;
mod lattice;
mod layout;
pub(crate) mod structure;
pub(crate) mod swarm;
pub(crate) mod tuning;
pub(crate) mod web;

pub(crate) use breakable::{Blow, BreakableMut, BreakableRef, Groups, Shard};
pub use breakable::{Bond, Breakable, BreakableDef};
pub(crate) use cloth_loop::LoopHead;
pub use cloth_loop::{ClothLoop, ClothLoopDef};
pub use flipbook::{Flipbook, FlipbookDef};
pub use fluid::{Emitter, Fluid, FluidDef};
pub use items::Items;
pub use lattice::Lattice;
pub(crate) use layout::{ENTRY_WORDS, Entry, Kind, Sizes};
pub use structure::{Flexibility, FlexibilityDef, Load, Structure, StructureDef, TrussMember};
pub use web::{Soft, SoftDef, SoftForm, SoftSpring};

use crate::Error;
use crate::slots::handle;

handle! {
    /// Names a rope, a cloth, a soft body, a fluid, a structure or a breakable thing of a world.
    DeformableId
}

/// Anything that [`World::add_deformable`](crate::World::add_deformable) takes. Each kind converts to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "there is no heap to box it in")]
pub enum DeformableDef<'a> {
    /// A rope, a cloth, a balloon, a network of springs or a soft body.
    Soft(SoftDef<'a>),
    /// A liquid.
    Fluid(FluidDef<'a>),
    /// A truss or an elastic solid.
    Structure(StructureDef<'a>),
    /// A cloth's recorded motion.
    Loop(ClothLoopDef<'a>),
    /// The bonds between the children of a compound.
    Breakable(BreakableDef<'a>),
}

impl DeformableDef<'_> {
    /// What it takes of [`Capacity::deformable_bytes`](crate::Capacity::deformable_bytes).
    #[must_use]
    pub const fn bytes_needed(&self) -> u32 {
        match self {
            Self::Soft(def) => def.bytes_needed(),
            Self::Fluid(def) => def.bytes_needed(),
            Self::Structure(def) => def.bytes_needed(),
            Self::Loop(def) => def.bytes_needed(),
            Self::Breakable(def) => def.bytes_needed(),
        }
    }

    /// Makes the checks that need no world.
    ///
    /// # Errors
    /// [`Error::OutOfRange`], [`Error::Deformable`] or [`Error::FeatureOff`].
    pub fn validate(&self) -> Result<(), Error> {
        match self {
            Self::Soft(def) => def.validate(),
            Self::Fluid(def) => def.validate(),
            Self::Structure(def) => def.validate(),
            Self::Loop(def) => def.validate(),
            Self::Breakable(def) => def.validate(),
        }
    }
}

macro_rules! from_defs {
    ($($variant:ident($def:ident)),*) => {$(
        impl<'a> From<$def<'a>> for DeformableDef<'a> {
            fn from(def: $def<'a>) -> Self {
                Self::$variant(def)
            }
        }
    )*};
}
from_defs!(
    Soft(SoftDef),
    Fluid(FluidDef),
    Structure(StructureDef),
    Loop(ClothLoopDef),
    Breakable(BreakableDef)
);

/// Any deformable thing, to read.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the view of that name")]
pub enum Deformable<'a> {
    Soft(Soft<'a>),
    Fluid(Fluid<'a>),
    Structure(Structure<'a>),
    Loop(ClothLoop<'a>),
    Breakable(Breakable<'a>),
}
