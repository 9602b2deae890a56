//! Why a call was refused.

use core::fmt;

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
    /// The geometry ends before the last sample of a height field.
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
    /// The call would take a vehicle apart. Move it by its chassis, and remove it whole.
    PartOfVehicle,
}

/// A pool that a call can find full.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Pool {
    /// Bodies, with the chassis and wheels of vehicles.
    Bodies,
    /// Vehicles.
    Vehicles,
    /// Height fields.
    HeightFields,
}

impl fmt::Display for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bodies => "bodies",
            Self::Vehicles => "vehicles",
            Self::HeightFields => "height fields",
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
            Self::Full(pool) => write!(f, "the world has no room for more {pool}"),
            Self::StaleHandle => f.write_str("the handle names nothing in this world"),
            Self::MemoryTooSmall { needed, given } => {
                write!(
                    f,
                    "the capacity needs {needed} bytes of memory, but got {given}"
                )
            }
            Self::GeometryTooShort { needed, given } => {
                write!(
                    f,
                    "the height field ends at byte {needed}, but the geometry has {given}"
                )
            }
            Self::ShapeMustBeStatic => f.write_str("a plane or a height field must be static"),
            Self::WrongBodyKind => f.write_str("a body of this kind cannot be moved that way"),
            Self::PartOfVehicle => f.write_str("the body is part of a vehicle"),
        }
    }
}

impl core::error::Error for Error {}
