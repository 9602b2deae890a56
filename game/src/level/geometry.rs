//! A level's hulls, meshes, compounds, height fields and distance fields.

use crate::wire::{Sink, narrow, wire_enum, write_records};

/// A geometry of a level. [`Level::geometry_handle`](crate::Level::geometry_handle) names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GeometryDef<'a> {
    /// One that is read in place.
    Baked {
        /// As one of the engine's builders made them.
        bytes: &'a [u8],
        /// Anything that you like.
        user_data: u64,
    },
    /// A copy of an earlier one in the world's own memory, where a [`Reshape`](crate::Reshape) can
    /// change it.
    Copy {
        /// The index of the baked one.
        original: u32,
    },
}

/// A [`GeometryDef`] as it is stored, with its bytes in a section of their own.
#[derive(Clone, Copy)]
pub(crate) enum StoredGeometry {
    Baked {
        start: u32,
        length: u32,
        user_data: u64,
    },
    Copy {
        original: u32,
    },
}

wire_enum!(StoredGeometry {
    0 => Baked { start, length, user_data },
    1 => Copy { original },
});

impl GeometryDef<'_> {
    pub(super) fn write_index(all: &[Self], sink: &mut Sink) {
        let mut end = 0_u32;
        for &def in all {
            let stored = match def {
                Self::Baked { bytes, user_data } => {
                    let (start, length) = (end, narrow(bytes.len()));
                    end = end.saturating_add(length);
                    StoredGeometry::Baked {
                        start,
                        length,
                        user_data,
                    }
                }
                Self::Copy { original } => StoredGeometry::Copy { original },
            };
            write_records(&[stored], sink);
        }
    }

    pub(super) fn write_bytes(all: &[Self], sink: &mut Sink) {
        for def in all {
            if let Self::Baked { bytes, .. } = def {
                sink(bytes);
            }
        }
    }
}
