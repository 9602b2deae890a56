//! What baking costs, so that a level which would take hours is refused before it has taken them.
//!
//! Each cost is about the nanoseconds of an optimized build on a desktop. They are constants and no
//! clock is read, so every host refuses the same levels.

pub(crate) const SECOND: u64 = 1_000_000_000;
/// All the work of one bake.
pub(crate) const BUDGET: u64 = 120 * SECOND;

/// Reading a table, an item of a list, and a letter of a formula.
pub(crate) const TABLE: u64 = 1500;
pub(crate) const ITEM: u64 = 300;
pub(crate) const LETTER: u64 = 170;
/// One operator or value of a formula, each time that it is worked out.
pub(crate) const OP: u64 = 14;
/// Trying a name against a pattern.
pub(crate) const NAME: u64 = 60;
/// Trying a node against a box, or a place against another.
pub(crate) const MATCH: u64 = 20;

/// Reading a pixel of a picture.
pub(crate) const PIXEL: u64 = 10;
/// Finding the middle and the slope of a cell, for a `where`.
pub(crate) const CELL: u64 = 200;
/// A sample of a `surface`.
pub(crate) const SURFACE_SAMPLE: u64 = 3000;
/// Going over a triangle of a model, and building it into a mesh.
pub(crate) const TRIANGLE: u64 = 200;
pub(crate) const MESH_TRIANGLE: u64 = 4000;
/// A point that a hull is built around.
pub(crate) const HULL_POINT: u64 = 4000;
/// A child of a compound.
pub(crate) const CHILD: u64 = 2000;
/// Asking how far a point is from a primitive, and from a shape that has data.
pub(crate) const DISTANCE: u64 = 500;
pub(crate) const DISTANCE_TO_GEOMETRY: u64 = 3000;
/// Cutting a model into convex pieces, besides its triangles.
#[cfg(feature = "decomposition")]
pub(crate) const DECOMPOSITION: u64 = SECOND / 5;
/// A piece of a fracture, and each other piece that it is cut against.
pub(crate) const PIECE: u64 = 250_000;
pub(crate) const PIECE_PAIR: u64 = 2500;
/// Trying a wave on a byte of a geometry.
pub(crate) const RESHAPED_BYTE: u64 = 5;
/// Finding a place for a scattered body.
pub(crate) const SPOT: u64 = 2000;

/// Building a byte of a deformable thing.
pub(crate) const DEFORMABLE_BYTE: u64 = 3;
/// Making a node of a soft body, or a triangle of its skin.
pub(crate) const SOFT_PART: u64 = 5000;
/// One step of a node or a body, while a loop is recorded.
pub(crate) const STEP: u64 = 800;
/// So many products of a structure's solver, or bytes that are copied, take a nanosecond.
pub(crate) const PRODUCTS: u64 = 2;
pub(crate) const COPIED_BYTES: u64 = 8;

/// That of `count` things at `each`.
pub(crate) fn of(count: usize, each: u64) -> u64 {
    (count as u64).saturating_mul(each)
}
