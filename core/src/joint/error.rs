//! Why a joint was refused.

use core::fmt;

/// Why a joint was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointError {}

impl fmt::Display for JointError {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

impl From<JointError> for crate::Error {
    fn from(error: JointError) -> Self {
        Self::Joint(error)
    }
}
