//! How a world names a geometry: by where its bytes are, and by a hash of them.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh64::xxh64;

use super::height_field::Grid;
use crate::features::{MESHES, SHAPES, TERRAIN};
use crate::slots::Slot;
use crate::{Compound, DistanceField, Geometry, HeightField, Hull, Mesh};

/// What an entry's bytes are.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Kind(u32);

impl Kind {
    pub const HULL: Self = Self(1);
    pub const MESH: Self = Self(2);
    pub const COMPOUND: Self = Self(3);
    pub const HEIGHT_FIELD: Self = Self(4);
    pub const DISTANCE_FIELD: Self = Self(5);
    /// Those of a height field whose grid is in the entry.
    const BARE_SAMPLES: Self = Self(6);
    /// No shape: the data of something deformable.
    pub const TABLE: Self = Self(7);

    pub fn of(geometry: &Geometry<'_>) -> Self {
        match geometry {
            Geometry::Hull(_) => Self::HULL,
            Geometry::Mesh(_) => Self::MESH,
            Geometry::Compound(_) => Self::COMPOUND,
            Geometry::HeightField(_) => Self::HEIGHT_FIELD,
            Geometry::DistanceField(_) => Self::DISTANCE_FIELD,
        }
    }
}

/// A free one is all zeros, but for its generation and its link.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct GeometryEntry {
    grid: Grid,
    pub content_hash: u64,
    pub user_data: u64,
    offset: u64,
    size: u64,
    /// Odd while the slot holds a geometry.
    pub generation: u32,
    next_free: u32,
    pub kind: Kind,
    is_baked: u32,
}

impl Slot for GeometryEntry {
    fn free_link(&mut self) -> &mut u32 {
        &mut self.next_free
    }
}

impl GeometryEntry {
    /// For `bytes` that were built or checked, and that start at `offset` of the arena or of the baked ones.
    pub fn new(kind: Kind, bytes: &[u8], offset: usize, is_baked: bool) -> Self {
        Self {
            content_hash: xxh64(bytes, 0),
            offset: offset as u64,
            size: bytes.len() as u64,
            kind,
            is_baked: is_baked.into(),
            ..Self::zeroed()
        }
    }

    pub fn of_samples(field: &HeightField<'_>, offset: usize) -> Self {
        Self {
            grid: field.grid,
            ..Self::new(Kind::BARE_SAMPLES, field.sample_bytes(), offset, true)
        }
    }

    #[inline]
    pub fn is_alive(&self) -> bool {
        self.generation % 2 == 1
    }

    /// Where it is in the arena, if that is where it is.
    pub fn in_arena(&self) -> Option<Range<usize>> {
        (self.is_alive() && self.is_baked == 0)
            .then(|| self.offset as usize..(self.offset + self.size) as usize)
    }

    /// Follows the arena as it closes over bytes that were removed.
    pub fn close_over(&mut self, gap: &Range<usize>) {
        if self.in_arena().is_some_and(|own| own.start >= gap.end) {
            self.offset -= gap.len() as u64;
        }
    }

    pub fn rehash(&mut self, bytes: &[u8]) {
        self.content_hash = xxh64(bytes, 0);
    }

    #[inline]
    fn bytes<'a>(&self, all: &'a [u8]) -> Option<&'a [u8]> {
        all.get(usize::try_from(self.offset).ok()?..)?
            .get(..usize::try_from(self.size).ok()?)
    }

    /// Whether it can be used with these read-only bytes.
    pub fn is_in(&self, baked: &[u8]) -> bool {
        self.is_baked == 0
            || self
                .bytes(baked)
                .is_some_and(|bytes| xxh64(bytes, 0) == self.content_hash)
    }

    /// What of it is state. Where its bytes lie is not.
    pub fn without_place(&self) -> Self {
        Self { offset: 0, ..*self }
    }

    /// Its bytes, if it is a table.
    pub fn table<'a>(&self, arena: &'a [u8], baked: &'a [u8]) -> Option<&'a [u8]> {
        let bytes = self.bytes(if self.is_baked == 0 { arena } else { baked });
        bytes.filter(|_| self.kind == Kind::TABLE)
    }

    /// `None` only if the read-only bytes have shrunk since it was added.
    #[inline]
    pub fn view<'a>(&self, arena: &'a [u8], baked: &'a [u8]) -> Option<Geometry<'a>> {
        let bytes = self.bytes(if self.is_baked == 0 { arena } else { baked })?;
        Some(match self.kind {
            Kind::BARE_SAMPLES if TERRAIN => HeightField::at(self.grid, 0, bytes)?.into(),
            Kind::HEIGHT_FIELD if TERRAIN => HeightField::trusted(bytes).into(),
            Kind::HULL if SHAPES => Hull::trusted(bytes).into(),
            Kind::MESH if MESHES => Mesh::trusted(bytes).into(),
            Kind::COMPOUND if MESHES => Compound::trusted(bytes).into(),
            Kind::DISTANCE_FIELD if MESHES => DistanceField::trusted(bytes).into(),
            _ => return None,
        })
    }
}
