//! Why a convex hull was refused.

use core::fmt;

/// Why a convex hull was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HullError {
    /// There are no points, or they are all in one place.
    Coincident,
    /// The points are all on one line.
    Collinear,
    /// The points are all in one plane.
    Coplanar,
}

impl fmt::Display for HullError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Coincident => "a hull needs a volume, but it has no two points that are apart",
            Self::Collinear => "a hull needs a volume, but its points are all on one line",
            Self::Coplanar => "a hull needs a volume, but its points are all in one plane",
        })
    }
}

impl core::error::Error for HullError {}
