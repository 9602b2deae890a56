//! The constants that set how deformable things behave. A change to one moves their hashes.

use crate::math::{Length, Scaled, Speed, Unit, fx, scaled};
use crate::{Real, real};

/// A thing divides a substep into at most this many ticks, unless it is told to. What is stiffer than those
/// can follow is made softer.
pub const MOST_TICKS: i32 = 16;
/// The gravity that ticks are chosen for, in metres a second squared.
pub const USUAL_GRAVITY: Scaled = scaled!(9.81);
/// The strain that its own weight may give the topmost thread of a rope, and of a cloth, before tethers. A rope's
/// sag shows every bit of it, and a rope is cheap.
pub const ROPE_STRAIN: Scaled = scaled!(0.003);
pub const CLOTH_STRAIN: Scaled = scaled!(0.03);
/// The same for the lowest layer of a fluid.
pub const FLUID_STRAIN: Scaled = scaled!(0.08);
/// Wind and a fluid's neighbours are found again after this many ticks, but at most once a substep.
pub const TICKS_PER_REFRESH: i32 = 4;

/// The speed at which waves of shear cross a cloth by default, squared: 8 m/s, as in a light cotton.
pub const WEAK_SHEAR: Scaled = scaled!(60);
/// Threads are made this many times as stiff as a stated shear, or their give would add to it.
pub const TAUT_PER_SHEAR: i32 = 40;
/// The default radius of a node, in metres, unless its neighbours are too near for that.
pub const CLOTH_RADIUS: Real = real!(0.01);
pub const SOLID_RADIUS: Real = real!(0.005);
/// Nodes start out of line by up to their spacing over this. A perfectly straight rope could stand on its end.
pub const CROOKEDNESS: i32 = 1024;
/// A web is tethered to a dynamic body that is this many times as heavy. A lighter one would be thrown about.
pub const HEAVY_BODY: i32 = 30;

/// How far ahead of a node contacts are made, in metres, besides its radius and its travel.
pub const TOUCH_MARGIN: Length = fx!(0.015);
/// An overlap is undone at once only if that takes less than this speed. The rest goes at `RECOVERY_RATE` times
/// its depth a second, up to `RECOVERY_SPEED`: to do it in one tick would fire the node away.
pub const SNAP_SPEED: Speed = fx!(0.1);
pub const RECOVERY_RATE: i32 = 20;
pub const RECOVERY_SPEED: Speed = fx!(1);
/// Two planes whose normals agree to this cosine, 4°, are one contact.
pub const SAME_PLANE: Unit = fx!(0.9975);

/// A thing may sleep when all its nodes are slower than this, in metres a second. It is a tenth of a body's
/// threshold, because a slack rope swings slowly, and would freeze on its way.
pub const SLEEP_SPEED: Speed = fx!(0.005);

/// A deck takes up a change of load so many times slower than a body's inertia allows, or as many times as there
/// are substeps if that is more: those stiffen contacts, and a box would rock from corner to corner.
pub const LEAST_DECK_LAG: i32 = 2;
/// What is left of a change is taken at once if it would move the deck by less than this, in metres.
pub const DECK_SNAP: Real = real!(0.00001);
/// A deck's mesh is moved when a vertex is this far from its node, in metres. A coarser step would throw a box's
/// weight from corner to corner.
pub const DECK_SLACK: Real = real!(0.00002);
/// What is on a deck is woken when a vertex is this far from where it last did that, in metres.
pub const DECK_WAKING: Real = real!(0.0002);
/// Once all on a deck sleep, it takes up the rest of their weight at once if that is under this share.
pub const DECK_SHORTFALL: Real = real!(0.05);
/// The farthest that a vertex follows its node along each axis, in metres, which keeps the mesh in range.
pub const DECK_REACH: Real = real!(500);
/// The fastest that a deck's mesh follows its nodes, in metres a second. In one jump it would pass what lies on it.
pub const DECK_SPEED: Real = real!(0.3);
