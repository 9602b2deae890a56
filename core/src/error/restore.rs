//! Why a snapshot or a save was refused.

use core::fmt;

use super::Pool;

/// Why a snapshot or a save could not be opened. The world is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestoreError {
    /// The bytes do not start as a snapshot, or as a save, does.
    WrongKind,
    /// They end too soon, or do not match their checksum.
    Damaged,
    /// The save is of a version that this build does not know.
    UnknownVersion {
        /// The save's.
        found: u32,
        /// The newest that this build opens.
        newest: u32,
    },
    /// A pool of this world is too small.
    NoRoom {
        /// Which.
        pool: Pool,
        /// How many items, or bytes, it needs room for.
        needed: u32,
    },
    /// It names baked geometry that this world's read-only bytes do not hold.
    OtherGeometry,
    /// It uses a system that this build has left out.
    FeatureOff(&'static str),
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongKind => {
                f.write_str("the bytes are not the snapshot or the save that was asked for")
            }
            Self::Damaged => f.write_str("the saved state is cut short or damaged"),
            Self::UnknownVersion { found, newest } => write!(
                f,
                "the save is of version {found}, but this build opens 1 to {newest}"
            ),
            Self::NoRoom { pool, needed } => {
                write!(f, "the saved state needs room for {needed} {pool}")
            }
            Self::OtherGeometry => {
                f.write_str("the saved state was made with other baked geometry")
            }
            Self::FeatureOff(name) => write!(f, "the saved state needs the feature `{name}`"),
        }
    }
}

impl core::error::Error for RestoreError {}
