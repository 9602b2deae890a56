//! Why geometry was refused.

use core::fmt;

/// Why geometry was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GeometryError {}

impl fmt::Display for GeometryError {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

impl From<GeometryError> for crate::Error {
    fn from(error: GeometryError) -> Self {
        Self::Geometry(error)
    }
}
