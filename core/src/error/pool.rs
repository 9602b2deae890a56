//! The pools that can run out.

use core::fmt;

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
