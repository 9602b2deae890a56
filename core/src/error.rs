//! Why a call was refused.

use core::fmt;

use crate::{DeformableError, GeometryError, HullError, JointError, Real};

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

/// A pool of a [`Capacity`](crate::Capacity).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Pool {
    /// Bodies, with the chassis and wheels of vehicles.
    Bodies,
    /// Vehicles.
    Vehicles,
    /// Hulls, meshes, compounds, height fields and distance fields.
    Geometries,
    /// The bytes of those that the world holds in its own memory.
    GeometryBytes,
    /// Joints.
    Joints,
    /// Force fields.
    ForceFields,
    /// Pairs of bodies.
    Pairs,
    /// Contacts.
    Contacts,
    /// The events of one step.
    Events,
    /// The memory of things that bend, flow and break.
    DeformableBytes,
}

impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bodies => "bodies",
            Self::Vehicles => "vehicles",
            Self::Geometries => "geometries",
            Self::GeometryBytes => "bytes of geometry",
            Self::Joints => "joints",
            Self::ForceFields => "force fields",
            Self::Pairs => "pairs",
            Self::Contacts => "contacts",
            Self::Events => "events",
            Self::DeformableBytes => "bytes of deformable things",
        })
    }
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

impl From<RestoreError> for Error {
    fn from(error: RestoreError) -> Self {
        Self::Restore(error)
    }
}
