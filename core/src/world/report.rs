//! What a step tells its caller.

use core::fmt;
use core::ops::{BitOr, BitOrAssign};

/// What went wrong in a step. The world stays usable, and every target raises the same flags.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Flags(u32);

impl Flags {
    /// No flag.
    pub const NONE: Self = Self(0);
    /// Bodies that came near each other were not paired, and may pass through each other.
    pub const PAIRS_FULL: Self = Self(1);
    /// Bodies that touch got no contact, and may pass through each other.
    pub const CONTACTS_FULL: Self = Self(1 << 1);
    /// A speed, a spin or an impulse left its range and was cut back.
    pub const CLAMPED: Self = Self(1 << 2);
    /// A body reached the end of [`limits::POSITION`](crate::limits::POSITION) and was stopped.
    pub const OUT_OF_WORLD: Self = Self(1 << 3);
    /// A body covered more than 512 cells of a height field along one axis, so samples were skipped.
    pub const TERRAIN_COARSENED: Self = Self(1 << 4);
    /// There was no room for some events, which are lost. The simulation is not affected.
    pub const EVENTS_FULL: Self = Self(1 << 5);
    /// A body stayed whole, for want of bodies, geometries or geometry bytes for its fragments.
    pub const FRAGMENTS_FULL: Self = Self(1 << 6);

    const NAMES: [(Self, &'static str); 7] = [
        (Self::PAIRS_FULL, "pairs_full"),
        (Self::CONTACTS_FULL, "contacts_full"),
        (Self::CLAMPED, "clamped"),
        (Self::OUT_OF_WORLD, "out_of_world"),
        (Self::TERRAIN_COARSENED, "terrain_coarsened"),
        (Self::EVENTS_FULL, "events_full"),
        (Self::FRAGMENTS_FULL, "fragments_full"),
    ];

    /// Whether no flag is raised.
    #[must_use]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether all of `other` are raised.
    #[must_use]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// The flags as a number, to store or send: a bit for each, from `PAIRS_FULL` in the order above.
    #[must_use]
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    /// The names of the raised flags, such as `"contacts_full"`.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        Self::NAMES
            .into_iter()
            .filter(move |&(flag, _)| self.contains(flag))
            .map(|(_, name)| name)
    }

    pub(super) const fn when(self, raised: bool) -> Self {
        if raised { self } else { Self::NONE }
    }
}

impl BitOr for Flags {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Flags {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl fmt::Debug for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.names()).finish()
    }
}

/// The result of [`World::step`](crate::World::step). The counts are the most that the step needed of
/// each pool, so their peaks say what [`Capacity`](crate::Capacity) a scene needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct StepReport {
    /// What went wrong, if anything.
    pub flags: Flags,
    /// Bodies.
    pub bodies: u32,
    /// Pairs of bodies that are near each other.
    pub pairs: u32,
    /// Contacts.
    pub contacts: u32,
    /// Vehicles.
    pub vehicles: u32,
    /// Joints.
    pub joints: u32,
    /// Events, with any that were lost.
    pub events: u32,
}
