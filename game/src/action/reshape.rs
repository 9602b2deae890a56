//! Meshes and height fields that change as a game goes on.

use truestep::Real;

use crate::wire::wire_enum;

/// A change to a mesh or a height field, in its own frame. Its vertices only move along y, and
/// those of a height field stop at its lowest and highest samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reshape {
    /// Raises a smooth mound, evenly over the action's steps.
    Raise {
        /// Its x and z.
        centre: [Real; 2],
        /// In metres.
        radius: Real,
        /// At its centre, in metres. A negative one digs.
        height: Real,
    },
    /// Sends a sine wave across. It swells over its first period and dies away over its last.
    Wave {
        /// The x and z of its direction, over its wavelength.
        crests_per_metre: [Real; 2],
        /// In metres.
        amplitude: Real,
        /// In steps.
        period: u32,
    },
    /// Gives a rectangle of a height field's cells a material, or makes holes of them.
    Cells {
        /// The least column and row.
        first: [u32; 2],
        /// The greatest.
        last: [u32; 2],
        /// As for [`World::set_cell`](truestep::World::set_cell).
        cell: u8,
    },
}

wire_enum!(Reshape {
    0 => Raise { centre, radius, height },
    1 => Wave { crests_per_metre, amplitude, period },
    2 => Cells { first, last, cell },
});
