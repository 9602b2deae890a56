//! Why geometry was refused.

use core::fmt;

/// Why geometry was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GeometryError {
    /// The bytes are not what a builder writes. The text names the part that is wrong.
    Malformed(&'static str),
    /// A triangle names a vertex that the mesh does not have.
    NoSuchVertex {
        /// The number of the triangle.
        triangle: u32,
        /// The number that it gives.
        vertex: u32,
    },
    /// A triangle or a cell names a material past the end of the list.
    NoSuchMaterial(u8),
    /// A list has the wrong length.
    WrongCount {
        /// The name of the list.
        quantity: &'static str,
        /// Its length.
        given: usize,
        /// The length that it must have.
        expected: usize,
    },
    /// No triangle of a mesh has an area, or no sample of a distance field is inside the solid.
    Empty,
    /// A distance field was asked of a mesh that encloses no volume.
    NotClosed,
    /// The geometry is in the world's read-only bytes. [`World::copy_geometry`](crate::World::copy_geometry)
    /// makes one that can change.
    ReadOnly,
    /// A body still has this geometry.
    InUse,
}

impl fmt::Display for GeometryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed(part) => write!(f, "the geometry is damaged in its {part}"),
            Self::NoSuchVertex { triangle, vertex } => {
                write!(
                    f,
                    "triangle {triangle} names vertex {vertex}, which the mesh lacks"
                )
            }
            Self::NoSuchMaterial(number) => write!(f, "the geometry has no material {number}"),
            Self::WrongCount {
                quantity,
                given,
                expected,
            } => {
                write!(f, "{quantity} has {given} items, but must have {expected}")
            }
            Self::Empty => f.write_str("the geometry has no surface"),
            Self::NotClosed => f.write_str("the mesh encloses no volume"),
            Self::ReadOnly => f.write_str("baked geometry cannot change, but a copy of it can"),
            Self::InUse => f.write_str("a body still has this geometry"),
        }
    }
}

impl core::error::Error for GeometryError {}
