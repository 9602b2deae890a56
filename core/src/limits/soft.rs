//! The ranges of things that bend, flow and break.

use core::ops::RangeInclusive;

use crate::{Real, real};

/// The bytes that a world can hold of them.
pub const DEFORMABLE_BYTES: RangeInclusive<u32> = 0..=1 << 29;
/// The nodes of one cloth, network of springs or soft body, or the particles of one fluid.
pub const NODES: RangeInclusive<u32> = 1..=1 << 15;
/// The segments of a rope.
pub const SEGMENTS: RangeInclusive<u32> = 1..=4096;
/// The springs or the triangles of one thing.
pub const ELEMENTS: RangeInclusive<u32> = 1..=1 << 17;
/// The width of one thing along each axis, and the length of a rope, in metres.
pub const SOFT_SIZE: RangeInclusive<Real> = real!(0)..=real!(100);
/// The distance between two nodes that are joined, in metres.
pub const THREAD_LENGTH: RangeInclusive<Real> = real!(0.001)..=real!(100);
/// How far a node stays from what it touches, in metres.
pub const NODE_RADIUS: RangeInclusive<Real> = real!(0.0001)..=real!(1);
/// A stiffness against stretch or shear, or a tension that tears, in newtons or in newtons a metre.
pub const THREAD_STIFFNESS: RangeInclusive<Real> = real!(0.000001)..=real!(2_000_000_000);
/// A stiffness against bending, in newton square metres or in newton metres.
pub const BENDING: RangeInclusive<Real> = real!(0)..=real!(1_000_000);
/// Young's modulus of a soft body, or its yield stress, in pascals.
pub const MODULUS: RangeInclusive<Real> = real!(100)..=real!(2_000_000_000);
/// Poisson's ratio.
pub const POISSON: RangeInclusive<Real> = real!(0)..=real!(0.49);
/// The pressure in a balloon, in pascals.
pub const PRESSURE: RangeInclusive<Real> = real!(0)..=real!(10_000_000);
/// A cloth's coefficient of drag or of lift.
pub const AERODYNAMIC: RangeInclusive<Real> = real!(0)..=real!(4);
/// The parts into which one thing divides each of its world's substeps.
pub const DIVISIONS: RangeInclusive<u32> = 1..=32;
/// The anchors and links of one thing.
pub const TIES: RangeInclusive<u32> = 0..=1024;
/// The room for one thing's contacts with rigid bodies.
pub const TOUCHES: RangeInclusive<u32> = 0..=1 << 18;
/// The distance between the nodes of a soft body, or between particles, in metres.
pub const SPACING: RangeInclusive<Real> = real!(0.005)..=real!(10);
/// The points of the grid that a [`Lattice`](crate::Lattice) is cut from.
pub const LATTICE_POINTS: RangeInclusive<u32> = 8..=1 << 19;
/// Kinematic viscosity, in square metres a second.
pub const VISCOSITY: RangeInclusive<Real> = real!(0)..=real!(10);
/// The emitters of one fluid, or its drains.
pub const OUTLETS: RangeInclusive<u32> = 0..=64;
/// How far a fluid's emitters and the middle of its box are from each other along each axis, in metres.
pub const SOURCES_APART: RangeInclusive<Real> = real!(0)..=real!(80);
/// The speed of an emitter's stream, in metres a second.
pub const STREAM_SPEED: RangeInclusive<Real> = real!(0)..=real!(50);
/// The nodes of a structure.
pub const STRUCTURE_NODES: RangeInclusive<u32> = 2..=4096;
/// The bytes of the columns of a structure's K⁻¹: 36 for each node and each node that can be loaded.
pub const FLEXIBILITY_BYTES: RangeInclusive<u32> = 0..=1 << 24;
/// Each coordinate of a structure's node, in metres.
pub const STRUCTURE_POINT: RangeInclusive<Real> = real!(-500)..=real!(500);
/// The mass of a structure, in kilograms. Its weight fits a [`Real`] under any gravity.
pub const STRUCTURE_MASS: RangeInclusive<Real> = real!(0)..=real!(2_000_000);
/// Each component of a load on a structure, in newtons.
pub const LOAD: RangeInclusive<Real> = real!(-500_000_000)..=real!(500_000_000);
/// The pieces of a breakable thing.
pub const PIECES: RangeInclusive<u32> = 1..=256;
/// The width of a breakable thing along each axis, in metres, so that any group of its pieces can move.
pub const BREAKABLE_SIZE: RangeInclusive<Real> = real!(0)..=real!(50);
/// The bonds between them.
pub const BONDS: RangeInclusive<u32> = 0..=4096;
/// The impulse that breaks a bond, in newton seconds.
pub const BOND_STRENGTH: RangeInclusive<Real> = real!(0.000001)..=real!(100_000_000);
/// The frames of a [`Flipbook`](crate::Flipbook), and the steps from one to the next.
pub const FRAMES: RangeInclusive<u32> = 1..=1024;
