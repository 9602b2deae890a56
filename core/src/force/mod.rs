//! Air, water, radial fields and blasts.

pub(crate) mod limits;

use bytemuck::{Pod, Zeroable};

/// A force field as the world stores it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct FieldState {
    pub generation: u32,
}
