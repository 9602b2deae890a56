//! Why a joint was refused.

use core::fmt;

/// Why a joint was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointError {
    /// An axis has no length, or a wheel's strut lies along its axle.
    NoDirection,
    /// A distance joint or a spring was given a rule for [`Axis::Y`](crate::Axis::Y) or
    /// [`Axis::Z`](crate::Axis::Z). Its only linear axis is its length.
    NoSuchAxis,
    /// The joint has broken. It can only be read or removed.
    Broken,
}

impl fmt::Display for JointError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::NoDirection => "the joint's axis is zero, or its two axes are parallel",
            Self::NoSuchAxis => "the only linear axis of a distance joint or a spring is x",
            Self::Broken => "the joint has broken",
        })
    }
}

impl core::error::Error for JointError {}
