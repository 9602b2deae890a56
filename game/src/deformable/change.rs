//! What an action does to a deformable thing.

use truestep::{Emitter, Vec3};

use super::IS_BUILT;
use crate::wire::wire_enum;

/// What an [`Action`](crate::Action) does to a deformable thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeformableChange {
    /// A force on one node, or else on all of them together.
    Force(Vec3, Option<u32>),
    /// Holds a node where it is.
    Pin(u32),
    /// Frees a node of its pin, its anchor, and the links that start at it.
    Release(u32),
    /// Replaces one of a fluid's emitters.
    Emitter(u32, Emitter),
    /// Removes it.
    Remove,
    /// Replaces the force on a node of a structure.
    Load(u32, Vec3),
}

wire_enum!(DeformableChange, if IS_BUILT, {
    0 => Force(force, node),
    1 => Pin(node),
    2 => Release(node),
    3 => Emitter(index, emitter),
    4 => Remove,
    5 => Load(node, force),
});
