//! Air, water, radial fields and blasts in a world.

use bytemuck::{Pod, Zeroable};

use super::Flags;
use super::store::Store;
use crate::dynamics::BodyIx;
use crate::slots::Slots;

/// The part of the world's header that is about forces. All zeros is how a new world starts.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ForceHeader {
    pub slots: Slots,
    unused: u32,
}

impl Store<'_> {
    /// The first stage of a step: adds to each body's `pushed`.
    pub(super) fn apply_force_fields(&mut self) -> Flags {
        Flags::NONE
    }

    /// Called before a body goes.
    pub(super) fn remove_fields_of(&mut self, _body: BodyIx) {}
}
