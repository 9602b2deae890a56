//! The constants that set how joints behave. A change to one moves every hash.

use super::scale::{Long, Scale};
use crate::math::{Fine, Length, Unit, fx};
use crate::real;

/// The share of a joint's error that one substep undoes, where its assembly is solved whole.
pub const CORRECTION: Unit = fx!(0.75);
/// The same where joints are solved one by one. More overshoots under warm starting.
pub const LOOSE_CORRECTION: Unit = fx!(0.25);
/// The fastest that an error is undone, in metres a second.
pub const PULL_IN: Long = Long::from_real(real!(10));
/// A slower correction, in metres a second, carries too little energy to be worth taking back.
pub const SLIGHT_CORRECTION: Long = Long::from_real(real!(0.005));
/// An anchor's arc is foreseen up to this turn in a substep, in radians about each axis.
pub const WIDEST_ARC: Fine = fx!(0.5);
/// And only while each body's turn changes by less than itself over the first of these in a substep, or by less than
/// twice the second. A chain that shakes would gain energy from a stale arc.
pub const STEADINESS: i32 = 8;
pub const SLIGHT_CHANGE_OF_TURN: Fine = fx!(0.001);

/// Every row yields by this share of its response, which is 16 times the rounding of the factor. It
/// only shows at mass ratios of a million.
pub const LEAST_GIVE: Scale = Scale::power_of_two(-23);
/// A joint that closes a loop may repeat what others say, and disagree by a rounding. It yields by this
/// share: a micrometre then costs a fifth of a body's weight.
pub const LOOP_GIVE: Scale = Scale::power_of_two(-9);
/// Joints that are solved one by one give back this share of their impulse in each substep. That damps
/// the warm start, which would otherwise set a taut net ringing.
pub const LOOSE_SLACK: Unit = fx!(0.04);
/// They are relaxed this many extra times. With fewer, they would need more slack.
pub const LOOSE_SWEEPS: u32 = 2;

/// An assembly is solved whole if its factor has at most this many entries for each row. The work for
/// a row grows with the square of that.
pub const WIDEST_MEAN_BAND: usize = 48;
/// Nor may any row have more than this many, which bounds the sums over them.
pub const WIDEST_BAND: usize = 255;
/// A net of plain ball joints goes to pins from this many, as one of 5 × 5 does. Whole, one of 8 × 8 would cost more than
/// pins do for 32 × 32.
pub const WIDEST_EVEN_NET: usize = 16;
/// It counts as a net if one of this many joints closes a loop.
pub const JOINTS_PER_LOOP_OF_NET: usize = 4;
/// It stays whole if one of its bodies outweighs another by more than this, which would stretch pins.
pub const EVEN_MASS_RATIO: i64 = 4;
/// The most times that a pass solves a block again because a stop or a cap came into play.
pub const ROUNDS: u32 = 8;
/// A row that is held at its bound is let go once it is this far from its aim, in metres a second.
pub const RELEASE: Long = Long::from_real(real!(0.00002));
/// Those within this much of being let go are tried along with it. Otherwise a rope would go taut by
/// one link in each round.
pub const NEAR_RELEASE: Long = Long::from_real(real!(0.001));

/// A turn is measured by the travel of a point this far from its axis, in metres. That keeps the
/// levers of the smallest body in range.
pub const TURN_RADIUS: Scale = Scale::power_of_two(-TURN_SHIFT);
pub const TURN_SHIFT: i32 = 4;
/// A body turns as if its radius of gyration were at least its longest arm over this. That adds 0.006%
/// to its inertia about the far end of the arm.
pub const LONGEST_LEVER: i32 = 128;
/// The same between joints that are solved one by one. Each would otherwise only spin the body.
pub const LONGEST_LOOSE_LEVER: i32 = 2;
/// The most that tension or an arm makes of a radius of gyration, in metres.
pub const MOST_GYRATION: Length = fx!(120);
/// The share of the spin of the inertia that tension adds which each substep takes away.
pub const TENSION_DAMPING: Unit = fx!(0.25);
/// A substep is solved again if its tension calls for this many times the inertia that it assumed, at
/// most `JERK_PASSES` times.
pub const JERK: i64 = 4;
pub const JERK_PASSES: u32 = 3;
