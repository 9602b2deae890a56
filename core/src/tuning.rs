//! The constants that set how the engine behaves. A change to one moves every hash.

use crate::math::{Fx, Gain, Length, Speed, Unit, fx};
use crate::{Real, real};

/// The distance, in metres, that collision treats as no distance. Other tolerances derive from it.
pub const SLOP: Length = fx!(0.005);
/// A small shape's slop is its least half-extent over this.
pub const SLOP_PER_SIZE: i32 = 20;
/// How far ahead of a surface contacts are made, in metres, besides the step's travel. It covers
/// what gravity and neighbours add to that travel during the step.
pub const CONTACT_MARGIN: Length = SLOP.times(4);
/// A manifold is reused until its pair has moved by its slop over this.
pub const REUSE_PER_SLOP: i32 = 4;
/// The most that a box in the tree is fattened at rest, in metres. More means fewer updates of the
/// tree, but more pairs.
pub const FAT_MARGIN: Length = fx!(0.1);

/// The natural period of a contact between moving bodies, in substeps: 30 Hz by default. A stiffer one
/// makes stacks ring. It is halved against a body that cannot yield, so that stacks are not pressed into
/// the ground.
pub const SUBSTEPS_PER_CONTACT_PERIOD: i64 = 8;
/// The damping ratio of such a contact, halved with its period. It is high so that
/// overlap is undone without a bounce.
pub const CONTACT_DAMPING: Real = real!(10);
/// No point of a body is more than this many radii of gyration from an axis, which bounds the solver's sums. In a solid
/// convex shape none is more than √15.
pub const LONGEST_LEVER: i32 = 6;
pub const LEVER_LIMIT: Gain = Gain::ONE.times(LONGEST_LEVER);
/// Two contacts hold a pair from the same side if their normals agree to this cosine.
pub const SAME_SIDE: Unit = fx!(0.9);
/// The fastest that overlap is undone, in metres a second.
pub const PUSH_OUT: Speed = fx!(3);
/// A change of impulse above this, in metres a second, is a blow: the points of its contact are
/// solved again, up to `BLOW_SWEEPS` times in all.
pub const BLOW: Speed = fx!(0.125);
pub const BLOW_SWEEPS: u32 = 6;
/// The most friction, in metres a second, that a substep starts from: 50 times a body's weight. The
/// friction of a crash would act again until the bodies had moved, and throw them apart.
pub const WARM_FRICTION: Speed = fx!(2);
/// Slower impacts, in metres a second, do not bounce. Without a floor nothing would come to rest.
pub const BOUNCE_THRESHOLD: Speed = fx!(0.2);
/// Passes over the contacts in a step with a bounce: a blow needs several to reach the ground through a stack.
pub const BOUNCE_PASSES: u32 = 8;

/// Colours of contacts. A body in a dense pile touches about 12 others, and greedy colouring needs
/// up to twice that. It must stay under 32.
pub const COLOURS: usize = 24;

/// A wheel whose joint changes its speed by more than this in one pass, in metres a second, has hit
/// something. It is solved again, because a light wheel passes a blow to a heavy chassis slowly.
pub const WHEEL_JOLT: Speed = fx!(0.25);
/// The most extra passes for such a wheel.
pub const WHEEL_JOLT_PASSES: u32 = 8;
/// A wheel that closes on an obstacle by more than its radius over this in a step rides over it on a
/// ramp, as a soft tyre would.
pub const WHEEL_STRIKE_PER_RADIUS: i32 = 8;
/// It does so only up to this share of its radius. Anything higher is a wall.
pub const WHEEL_CLIMB: Unit = fx!(0.75);

/// The most that the gyroscopic term turns a held body's spin in a substep, in radians. A top that spins
/// faster precesses as one at this rate would.
pub const GYRO_TURN: Fx<27> = fx!(4);
/// A free body tumbles in turns of at most this many radians.
pub const TUMBLE_TURN: Length = fx!(0.125);

/// Stopping a `ccd` body can put it in another's way. After this many rounds of that, those that are
/// still in each other's way stay where they began.
pub const SWEEP_ROUNDS: u32 = 4;
/// The default speed, in metres a second, from which an impact is a hit.
pub const HIT_SPEED: Real = real!(1);

/// The default speed, in metres a second, under which a body may sleep.
pub const SLEEP_SPEED: Real = real!(0.05);
/// How long an island must be that slow, in milliseconds.
pub const SLEEP_MILLISECONDS: u32 = 500;

/// The default density, in kilograms a cubic metre: water's.
pub const DENSITY: Real = real!(1000);
