//! Why something deformable was refused.

use core::fmt;

/// Why something deformable could not be made or changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeformableError {
    /// The handle names another kind of thing than the call takes. The text says which it does.
    WrongKind(&'static str),
    /// A setting, named here, means nothing for this form.
    NotForThisForm(&'static str),
    /// A spring, a triangle, a cell or a bond names one node or piece twice.
    Repeated,
    /// Pressure needs a sheet in which two triangles meet at every edge.
    NotClosed,
    /// A cell has no volume, or its corners are in the wrong order.
    FlatCell,
    /// No cell of that spacing lies inside the shape.
    NoCells,
    /// All of [`SoftDef::ties`](crate::SoftDef::ties) are in use.
    TiesFull,
    /// The structure's table has no column for that node.
    NotLoadable,
    /// That body cannot be the structure's [`deck`](crate::StructureDef::deck).
    NotADeck,
}

impl fmt::Display for DeformableError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::WrongKind(wanted) => write!(f, "the handle must name {wanted}"),
            Self::NotForThisForm(setting) => write!(f, "{setting} means nothing for this form"),
            Self::Repeated => f.write_str("a spring, triangle, cell or bond has one end twice"),
            Self::NotClosed => f.write_str("pressure needs two triangles to meet at every edge"),
            Self::FlatCell => f.write_str("a cell is flat or inside out"),
            Self::NoCells => f.write_str("the shape is too thin for cells of that spacing"),
            Self::TiesFull => f.write_str("there is no room for more anchors and links"),
            Self::NotLoadable => f.write_str("the structure was not baked to be loaded there"),
            Self::NotADeck => f.write_str(
                "a deck is a static mesh at its structure's pose, with a vertex for each deck node",
            ),
        }
    }
}

impl core::error::Error for DeformableError {}
