//! A flipbook that is played in a world, with no simulation.

use bytemuck::{Pod, Zeroable};

use super::{Flipbook, Sizes};
use crate::carve::words_of;
use crate::limits::{self, POSITION};
use crate::{Bounds, Error, Real, Vec3, features};

/// A [`Flipbook`] to be played in a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClothLoopDef<'a> {
    /// The motion.
    pub flipbook: Flipbook<'a>,
    /// Of the flipbook's origin. Default: the world's.
    pub position: Vec3,
}

impl<'a> ClothLoopDef<'a> {
    /// One at the origin.
    #[must_use]
    pub const fn new(flipbook: Flipbook<'a>) -> Self {
        Self {
            flipbook,
            position: Vec3::ZERO,
        }
    }

    /// Sets the position.
    #[must_use]
    pub const fn at(mut self, position: Vec3) -> Self {
        self.position = position;
        self
    }

    /// What it takes of [`Capacity::deformable_bytes`](crate::Capacity::deformable_bytes).
    #[must_use]
    pub const fn bytes_needed(&self) -> u32 {
        LoopHead::SIZES.bytes()
    }

    /// Checks it against [`limits`].
    ///
    /// # Errors
    /// [`Error::OutOfRange`] or [`Error::FeatureOff`].
    pub fn validate(&self) -> Result<(), Error> {
        features::require(features::CLOTH, "cloth")?;
        limits::check_each("position", self.position, POSITION)
    }
}

/// All the state of a loop.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LoopHead {
    pub origin: Vec3,
    /// The bits of its table's handle.
    pub table: u64,
}

impl LoopHead {
    pub const SIZES: Sizes = Sizes {
        state: words_of::<Self>(1) as u32,
        scratch: 0,
    };
}

/// A [`Flipbook`] in a world, at that world's step. It costs a step nothing, and touches nothing.
#[derive(Clone, Copy, Debug)]
pub struct ClothLoop<'a> {
    book: Flipbook<'a>,
    origin: Vec3,
    step: u32,
    rate: u32,
}

impl<'a> ClothLoop<'a> {
    pub(crate) fn new(book: Flipbook<'a>, origin: Vec3, steps: u64, rate: u32) -> Self {
        Self {
            book,
            origin,
            step: (steps % u64::from(book.period())) as u32,
            rate,
        }
    }

    /// Its nodes and triangles.
    #[must_use]
    pub fn flipbook(&self) -> Flipbook<'a> {
        self.book
    }

    /// Where a node is.
    #[must_use]
    pub fn position(&self, node: u32) -> Option<Vec3> {
        Some(self.origin + self.book.point(self.step, node)?)
    }

    /// A node's velocity in the last step.
    #[must_use]
    pub fn velocity(&self, node: u32) -> Option<Vec3> {
        let before = self.book.point(self.step + self.book.period() - 1, node)?;
        Some((self.book.point(self.step, node)? - before) * Real::from_num(self.rate))
    }

    /// A box around its nodes.
    #[must_use]
    pub fn bounds(&self) -> Bounds {
        let first = Bounds::at(self.position(0).unwrap_or(self.origin));
        (0..)
            .map_while(|node| self.position(node))
            .fold(first, |bounds, point| bounds.including(point))
    }
}
