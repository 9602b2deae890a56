//! Joints in a world.

use bytemuck::{Pod, Zeroable};

use super::store::{Store, View};
use crate::dynamics::{BodyIx, BodyState};
use crate::slots::Slots;

/// The part of the world's header that is about joints. All zeros is no joints.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct JointHeader {
    pub slots: Slots,
    unused: u32,
}

/// Walks the bodies at the other ends of a body's joints, without borrowing them.
pub(super) struct JoinedTo;

impl JoinedTo {
    #[inline]
    pub fn new(_body: BodyIx, _bodies: &[BodyState]) -> Self {
        Self
    }

    #[inline]
    pub fn next(&mut self, _joints: &[crate::joint::JointState]) -> Option<BodyIx> {
        None
    }
}

impl View<'_> {
    /// Whether a joint between the two keeps them from colliding.
    pub(super) fn are_joined_apart(&self, _both: [BodyIx; 2]) -> bool {
        false
    }
}

impl Store<'_> {
    /// Called before a body goes.
    pub(super) fn remove_joints_of(&mut self, _body: BodyIx) {}

    /// Called after a body's kind, mass or centre of mass has changed from that of `_old`.
    pub(super) fn refit_joints_of(&mut self, _body: BodyIx, _old: &BodyState) {}
}
