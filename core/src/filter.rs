//! Which bodies may meet.

use bytemuck::{Pod, Zeroable};

/// The groups that a body is in, and those that it meets. Two bodies collide if each meets a group
/// of the other.
///
/// ```
/// use truestep::Filter;
///
/// const SCENERY: u32 = 1;
/// const DEBRIS: u32 = 2;
/// let (wall, shard) = (Filter::new(SCENERY, u32::MAX), Filter::new(DEBRIS, SCENERY));
/// assert!(shard.meets(wall) && !shard.meets(shard));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Filter {
    /// A bit for each group that it is in.
    pub groups: u32,
    /// A bit for each group that it meets.
    pub mask: u32,
}

impl Filter {
    /// In the first group, and meets all.
    pub const DEFAULT: Self = Self::new(1, u32::MAX);

    /// A filter from its parts.
    #[must_use]
    pub const fn new(groups: u32, mask: u32) -> Self {
        Self { groups, mask }
    }

    /// Whether bodies with these filters collide.
    #[must_use]
    #[inline]
    pub const fn meets(self, other: Self) -> bool {
        self.groups & other.mask != 0 && other.groups & self.mask != 0
    }
}

impl Default for Filter {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// What holds for one pair of bodies. See [`World::set_pair_rule`](crate::World::set_pair_rule).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum PairRule {
    /// Their filters and joints decide.
    #[default]
    Filtered,
    /// They pass through each other.
    Never,
    /// They collide, whatever their filters and joints say.
    Always,
}
