//! A level's ropes, cloth, soft bodies, fluids and the like: how they are stored, and what can be done to them.

mod change;
mod record;

use truestep::{DeformableDef, Real};

pub use change::DeformableChange;
pub(crate) use record::{read, write};

use crate::wire::wire_enum;

const CLOTH: bool = cfg!(feature = "cloth");
pub(crate) const WEBS: bool = CLOTH || cfg!(feature = "soft-bodies");
pub(crate) const FRACTURE: bool = cfg!(feature = "fracture");
pub(crate) const FLUIDS: bool = cfg!(feature = "fluids");
pub(crate) const STRUCTURES: bool = cfg!(feature = "structures");

/// Whether this build has any kind. Every way into this module tests it, so that the linker can drop the rest.
pub(crate) const IS_BUILT: bool = WEBS || FLUIDS || STRUCTURES || FRACTURE;

/// Holds a node from step 0. Deformable things are named by their index in the [`LevelDef`](crate::LevelDef).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tie {
    /// To the point of a body at which it starts. See [`World::anchor_node`](truestep::World::anchor_node).
    Anchor {
        /// Whose node it is.
        deformable: u32,
        /// Its number.
        node: u32,
        /// The body's.
        slot: u32,
        /// Whether the body meets the other nodes.
        collide: bool,
    },
    /// To another node. See [`World::link_nodes`](truestep::World::link_nodes).
    Link {
        /// Whose nodes they are.
        deformables: [u32; 2],
        /// Their numbers.
        nodes: [u32; 2],
        /// The farthest that they may part, in metres.
        length: Real,
    },
}

wire_enum!(Tie {
    0 => Anchor { deformable, node, slot, collide },
    1 => Link { deformables, nodes, length },
});

impl Tie {
    /// The thing that needs room for it in its [`ties`](truestep::SoftDef::ties).
    #[doc(hidden)]
    pub const fn owner(&self) -> u32 {
        match *self {
            Self::Anchor { deformable, .. }
            | Self::Link {
                deformables: [deformable, _],
                ..
            } => deformable,
        }
    }
}

/// The geometry slots that its baked tables take.
pub(crate) fn tables(def: &DeformableDef<'_>) -> u32 {
    match def {
        DeformableDef::Loop(..) | DeformableDef::Structure(_) => 1,
        _ => 0,
    }
}
