//! Handles as C has them. All are the same type there, so each kind has a mark, and one of another kind is stale.

use truestep::{GeometryId, JointId, VehicleId};

pub(crate) trait Handle {
    fn from_c(bits: u64) -> Self;
    fn to_c(self) -> u64;
}

/// A body's has none. The mark flips high bits of the generation.
macro_rules! marked {
    ($($name:ty = $mark:literal),+) => {$(
        impl Handle for $name {
            fn from_c(bits: u64) -> Self {
                Self::from_bits(bits ^ ($mark << 62))
            }

            fn to_c(self) -> u64 {
                self.to_bits() ^ ($mark << 62)
            }
        }
    )+};
}

marked!(GeometryId = 1, JointId = 2, VehicleId = 3);
