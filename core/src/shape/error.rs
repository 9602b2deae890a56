//! Why a convex hull was refused.

use core::fmt;

/// Why a convex hull was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HullError {}

impl fmt::Display for HullError {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

impl From<HullError> for crate::Error {
    fn from(error: HullError) -> Self {
        Self::Hull(error)
    }
}
