//! The ranges of geometry.

use core::ops::RangeInclusive;

use crate::{Real, real};

/// The distance between the samples of a height field, in metres.
pub const CELL: RangeInclusive<Real> = real!(0.01)..=real!(500);
/// The width or depth of a height field, in metres.
pub const HEIGHT_FIELD_SIZE: RangeInclusive<Real> = real!(0.01)..=real!(200_000);
/// A height in a height field, in metres.
pub const HEIGHT: RangeInclusive<Real> = real!(-12_000)..=real!(12_000);
/// The difference in height within one cell of a height field, in metres.
pub const CELL_RISE: RangeInclusive<Real> = real!(0)..=real!(1000);
/// Each coordinate of a vertex of a mesh, or of the position of a compound's child, in metres.
pub const VERTEX: RangeInclusive<Real> = real!(-100_000)..=real!(100_000);
/// The triangles of a mesh, and its vertices.
pub const TRIANGLES: RangeInclusive<u32> = 1..=1 << 23;
/// The children of a compound.
pub const CHILDREN: RangeInclusive<u32> = 1..=1 << 16;
/// The density of a compound's child, in kilograms a cubic metre.
pub const CHILD_DENSITY: RangeInclusive<Real> = real!(1)..=real!(100_000);
/// The materials of a mesh or of a height field.
pub const MATERIALS: RangeInclusive<u32> = 0..=254;
/// How far geometry that moves may reach from its origin, and from its centre of mass, in metres.
pub const MOVING_REACH: RangeInclusive<Real> = real!(0.005)..=real!(100);
/// The distance between the samples of a distance field, in metres.
pub const VOXEL: RangeInclusive<Real> = real!(0.001)..=real!(16);
/// The samples of a distance field along each axis.
pub const VOXELS: RangeInclusive<u32> = 3..=512;
/// Each coordinate of a sample of a distance field, in metres.
pub const VOXEL_POINT: RangeInclusive<Real> = real!(-500)..=real!(500);
/// Each coordinate of a mesh that a distance field is made from, in metres.
pub const SAMPLED_VERTEX: RangeInclusive<Real> = real!(-128)..=real!(128);
