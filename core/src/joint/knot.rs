//! A body as its pins see it.
//!
//! Joints that are solved one by one would only spin a small body on long arms, and tension would make it shake (see
//! [`super::member`]). So for the length of a step, a knot's body is lent larger radii of gyration. Contacts then see
//! the same inertia as pins do, and both work on the same [`Motion`].

use bytemuck::{Pod, Zeroable};

use super::tuning::{LONGEST_LOOSE_LEVER, MOST_GYRATION, TENSION_DAMPING};
use crate::dynamics::{BodyIx, BodyState, Frame, Motion, Movement};
use crate::math::lane::{self, Lane, lane_struct, unroll};
use crate::math::{Axes, Fine, Fx, Gain, Guard, Length, Rotation, Unit, V3, fx, per_axis};
use crate::shape::Symmetry;
use crate::{Real, Vec3};

/// The longest arm that a pin's formats hold, in metres and in radii of gyration.
const LONGEST_ARM: Length = fx!(30);
const LONGEST_PIN_LEVER: i32 = 8;

lane_struct! {
    /// How a body stands.
    struct Bearing {
        axes: Axes<L>,
        /// What a torque about each axis of the world does to each part of the angular motion.
        turning: [V3<22, L>; 3],
        /// How far it has moved in this step.
        shift: V3<25, L>,
        unused: [L; 3],
    }
}

lane_struct! {
    /// Where a knot is when a step begins, and how hard it is pulled.
    struct Place {
        metres: V3<0, L>,
        fraction: V3<24, L>,
        /// The square of the radius of gyration that tension calls for, over that of its longest arm.
        strain: Fx<20, L>,
        unused: L,
    }
}

impl Place {
    #[inline]
    pub fn new(position: Vec3) -> Self {
        let parts = position.to_array();
        Self {
            metres: V3(per_axis!(i => Fx(parts[i].to_num()))),
            fraction: V3(per_axis!(i => Fx::from_real_wrapping(Real::frac(parts[i])))),
            ..Self::zeroed()
        }
    }
}

/// Radii of gyration, and their reciprocals.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Inertia(V3<24>, V3<22>);

impl Inertia {
    fn of(frame: &Frame) -> Self {
        Self(frame.gyration, frame.inverse_gyration)
    }

    fn between_joints(self, longest_arm: Length) -> Self {
        self.at_least(
            longest_arm
                .over(LONGEST_LOOSE_LEVER)
                .min(MOST_GYRATION)
                .convert(),
        )
    }

    /// Its radii, each raised to `least`.
    fn at_least(mut self, least: Fine) -> Self {
        let inverse = Gain::ONE.ratio(least);
        for i in 0..3 {
            if self.0[i] < least && self.0[i].is_positive() {
                (self.0[i], self.1[i]) = (least, inverse);
            }
        }
        self
    }

    #[inline]
    fn give_to(self, frame: &mut Frame) {
        (frame.gyration, frame.inverse_gyration) = (self.0, self.1);
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Knot {
    pub body: BodyIx,
    own: Inertia,
    /// What it turns with under no tension, and the most strain that leaves it so.
    slack: Inertia,
    most_slack: Fx<20>,
    pub(super) longest_arm: Length,
    /// The share of its spin that each substep leaves.
    pub(super) kept: V3<30>,
    pub(super) yields: u8,
    /// Whether it also has joints that are solved by rows. Those then turn its body.
    pub(super) has_rows: u8,
    has_several_joints: u8,
    unused: u8,
}

impl BodyState {
    /// Takes the least inertia that it turns with between loose joints, the longest of whose arms is given.
    pub fn turn_as_knot(&mut self, longest_arm: Length) {
        Inertia::of(&self.frame)
            .between_joints(longest_arm)
            .give_to(&mut self.frame);
    }

    /// Whether it can be the knot at the end of such an arm.
    pub fn suits_pin(&self, arm: Length, has_several_joints: bool) -> bool {
        let is_short = |radius: &Fine| radius.convert().times(LONGEST_PIN_LEVER) >= arm;
        arm <= LONGEST_ARM
            && !self.locks().need_holding()
            && ((has_several_joints && self.is_dynamic())
                || !self.can_turn()
                || self.frame.gyration.0.iter().all(is_short))
    }
}

impl Knot {
    pub fn new(index: BodyIx, yields: bool, has_several_joints: bool, has_rows: bool) -> Self {
        Self {
            body: index,
            yields: yields.into(),
            has_rows: has_rows.into(),
            has_several_joints: has_several_joints.into(),
            ..Self::zeroed()
        }
    }

    /// Makes room for one pin's arm.
    pub fn reach(&mut self, arm: Length) {
        self.longest_arm = self.longest_arm.max(arm);
    }

    /// Finds its inertia, once all its arms are known.
    pub(super) fn settle(&mut self, body: &BodyState) {
        self.own = Inertia::of(&body.frame);
        self.slack = self.own;
        if self.has_several_joints != 0 && body.is_dynamic() {
            self.slack = self.own.between_joints(self.longest_arm);
        }
        let [x, y, z] = self.slack.0.0;
        let (least, arm) = (x.min(y).min(z), self.longest_arm);
        self.most_slack = match body.can_turn() {
            true => (least * least).ratio(arm * arm),
            false => Fx::MAX,
        };
    }

    /// Lends its body the inertia for this step. Returns whether some of that is to be damped.
    #[inline]
    pub(super) fn weigh(&mut self, body: &mut BodyState, strain: Fx<20>) -> bool {
        let is_taut = strain > self.most_slack;
        self.kept = V3::splat(Fx::ONE);
        let inertia = if is_taut {
            self.under_strain(strain)
        } else {
            self.slack
        };
        inertia.give_to(&mut body.frame);
        if body.pushed[1] != V3::ZERO {
            let lightness: V3<30> = V3(per_axis!(i => self.own.0[i].ratio(inertia.0[i])));
            body.pushed[1] = body.pushed[1].stretch(lightness).round();
        }
        is_taut
    }

    fn under_strain(&mut self, strain: Fx<20>) -> Inertia {
        let radius = self.longest_arm.scaled(strain.widen::<20>().root());
        let inertia = self.slack.at_least(radius.min(MOST_GYRATION).convert());
        for i in 0..3 {
            let share: Unit = self.slack.0[i].ratio(inertia.0[i]);
            self.kept[i] -= (Unit::ONE - share.scaled(share)).scaled(TENSION_DAMPING);
        }
        inertia
    }

    /// Takes back what [`weigh`](Self::weigh) lent.
    #[inline]
    pub(super) fn unweigh(&self, body: &mut BodyState) {
        self.own.give_to(&mut body.frame);
    }
}

impl Bearing {
    /// That of a body which something else has turned.
    pub(super) fn follow(&mut self, body: &BodyState) {
        self.axes = body.rotation.axes();
        self.turning = body.frame.turning();
    }
}

impl<L: Lane> Frame<L> {
    #[inline(always)]
    fn turning(&self) -> [V3<22, L>; 3] {
        per_axis!(i => (self.axes.0[i] * self.inverse_gyration[i]).round())
    }
}

lane_struct! {
    /// Knots on their way through a step, one in each lane.
    struct Turning {
        /// Zero for a knot at rest.
        slots: L,
        /// Positive for each axis of its frame, if a turn about that turns the frame: see [`BodyState::swing_of`].
        swings: V3<0, L>,
        rotation: Rotation<L>,
        frame: Frame<L>,
        /// The sum of its turns in this step, in world axes.
        turned: V3<24, L>,
        shift: V3<25, L>,
    }
}

impl Turning {
    pub(super) fn new(slot: usize, body: &BodyState) -> Self {
        let still = body
            .spindle()
            .or((body.symmetry() == Symmetry::Axle).then_some(1));
        let swings = |i| body.symmetry() != Symmetry::Ball && still != Some(i);
        Self {
            slots: slot as i32,
            swings: V3(per_axis!(i => Fx(swings(i).into()))),
            ..Self::zeroed()
        }
    }
}

impl<L: Lane> Turning<L> {
    /// Takes up the bodies as they stand.
    #[inline(always)]
    pub(super) fn start<'a>(&mut self, body_of_lane: impl Fn(usize) -> &'a BodyState) {
        let mut copy = None;
        self.frame = *lane::view::<L, _, _>(
            &mut copy,
            #[inline(always)]
            |lane| &body_of_lane(lane).frame,
        );
        for lane in 0..L::WIDTH {
            self.rotation.set_lane(lane, body_of_lane(lane).rotation);
        }
        (self.turned, self.shift) = Zeroable::zeroed();
    }

    /// Follows a substep's drift. A round body turns about its axle, and then swings that.
    #[inline(always)]
    pub(super) fn advance(
        &mut self,
        motions: &[Motion],
        movements: &[Movement],
        substep: Unit,
        guard: &mut Guard,
    ) {
        let (mut motion, mut movement) = (None, None);
        let motion: &Motion<L> = lane::view_slots(motions, &self.slots, &mut motion);
        let movement: &Movement<L> = lane::view_slots(movements, &self.slots, &mut movement);
        self.shift = movement.linear;
        let spin: V3<20, L> = motion
            .angular
            .stretch(self.frame.inverse_gyration)
            .round_guarded(guard);
        let turn: V3<24, L> = (spin * Unit::splat(substep)).round();
        let swing = V3(per_axis!(i => self.swings[i].if_positive(turn[i], Fx::zero())));
        let parts = [turn - swing, swing];
        unroll!(part in [0, 1] if Fx::any_nonzero(&parts[part].0) => {
            let angle = self.frame.axes.outer_of(parts[part]);
            let turn = Rotation::about_each(angle);
            self.rotation = turn.after_each(self.rotation);
            self.turned += angle;
            if part == 1 {
                let turn = turn.axes_of_each();
                self.frame.axes = Axes(per_axis!(i => turn.outer_of(self.frame.axes.0[i])));
            }
        });
    }

    #[inline(always)]
    pub(super) fn bearing(&self) -> Bearing<L> {
        Bearing {
            axes: self.rotation.axes_of_each(),
            turning: self.frame.turning(),
            shift: self.shift,
            unused: Zeroable::zeroed(),
        }
    }

    /// Gives one lane's body the turns of the step.
    #[inline(always)]
    pub(super) fn finish(&self, lane: usize, body: &mut BodyState) {
        let turned = self.turned.lane(lane);
        if turned != V3::ZERO {
            let axes = Axes(per_axis!(i => self.frame.axes.0[i].lane(lane)));
            body.take_turns(turned, self.rotation.lane(lane).tidied(), axes);
        }
    }
}
