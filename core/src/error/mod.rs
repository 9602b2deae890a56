//! Why a call was refused.

mod deformable;
mod geometry;
mod hull;
mod joint;
mod pool;
mod restore;

use core::fmt;

pub use deformable::DeformableError;
pub use geometry::GeometryError;
pub use hull::HullError;
pub use joint::JointError;
pub use pool::Pool;
pub use restore::RestoreError;

use crate::Real;

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A value is outside its range.
    OutOfRange {
        /// The name of the field or argument.
        quantity: &'static str,
        /// What was given, or what follows from it.
        value: Real,
        /// The least that is allowed.
        min: Real,
        /// The most that is allowed.
        max: Real,
    },
    /// A pool has no room. Remove something, or raise the [`Capacity`](crate::Capacity).
    Full(Pool),
    /// The handle names something that was removed, or that this world never had.
    StaleHandle,
    /// The block of memory is shorter than the capacity needs.
    MemoryTooSmall {
        /// Bytes needed.
        needed: usize,
        /// Bytes given.
        given: usize,
    },
    /// A buffer is too short for what was to be written into it.
    BufferTooSmall {
        /// Bytes needed.
        needed: usize,
        /// Bytes given.
        given: usize,
    },
    /// The call needs this cargo feature, which is off.
    FeatureOff(&'static str),
    /// A convex hull could not be built.
    Hull(HullError),
    /// Geometry could not be read or changed, or any but a hull could not be built.
    Geometry(GeometryError),
    /// A joint could not be made or changed.
    Joint(JointError),
    /// Something that bends, flows or breaks could not be made or changed.
    Deformable(DeformableError),
    /// A shape of a kind that this call cannot take. The text says which it can.
    WrongShape(&'static str),
    /// The bytes end before the geometry does.
    GeometryTooShort {
        /// Bytes needed.
        needed: u64,
        /// Bytes given.
        given: usize,
    },
    /// A plane or a height field was given to a body that is not static.
    ShapeMustBeStatic,
    /// A static body was given a velocity, or a body that is not dynamic a force or an impulse.
    WrongBodyKind,
    /// A call about two bodies named the same one twice, or a joint has the world at both ends.
    SameBody,
    /// A snapshot or a save could not be opened.
    Restore(RestoreError),
    /// The call would take a vehicle apart. Move it by its chassis, and remove it whole.
    PartOfVehicle,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OutOfRange {
                quantity,
                value,
                min,
                max,
            } => {
                write!(f, "{quantity} is {value}, but must be from {min} to {max}")
            }
            Self::Full(pool) => write!(f, "there is no room for more {pool}"),
            Self::StaleHandle => f.write_str("the handle names nothing in this world"),
            Self::MemoryTooSmall { needed, given } => {
                write!(
                    f,
                    "the capacity needs {needed} bytes of memory, but got {given}"
                )
            }
            Self::BufferTooSmall { needed, given } => {
                write!(f, "the buffer needs {needed} bytes, but has {given}")
            }
            Self::FeatureOff(name) => {
                write!(f, "this build of truestep lacks the feature `{name}`")
            }
            Self::Hull(error) => error.fmt(f),
            Self::Geometry(error) => error.fmt(f),
            Self::Joint(error) => error.fmt(f),
            Self::Deformable(error) => error.fmt(f),
            Self::WrongShape(wanted) => write!(f, "the shape must be {wanted}"),
            Self::GeometryTooShort { needed, given } => {
                write!(
                    f,
                    "the geometry ends at byte {needed}, but only {given} were given"
                )
            }
            Self::ShapeMustBeStatic => f.write_str("a plane or a height field must be static"),
            Self::WrongBodyKind => f.write_str("a body of this kind cannot be moved that way"),
            Self::SameBody => f.write_str("the two bodies are the same"),
            Self::Restore(error) => error.fmt(f),
            Self::PartOfVehicle => f.write_str("the body is part of a vehicle"),
        }
    }
}

impl core::error::Error for Error {}

impl From<RestoreError> for Error {
    fn from(error: RestoreError) -> Self {
        Self::Restore(error)
    }
}

impl From<HullError> for Error {
    fn from(error: HullError) -> Self {
        Self::Hull(error)
    }
}

impl From<GeometryError> for Error {
    fn from(error: GeometryError) -> Self {
        Self::Geometry(error)
    }
}

impl From<JointError> for Error {
    fn from(error: JointError) -> Self {
        Self::Joint(error)
    }
}

impl From<DeformableError> for Error {
    fn from(error: DeformableError) -> Self {
        Self::Deformable(error)
    }
}
