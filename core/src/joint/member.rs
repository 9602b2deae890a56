//! A body as its joints see it, for one step.
//!
//! Tension is a spring against turning: pulled at both ends, a link swings back into line at the
//! angular frequency √(tension × arm / inertia). Where that is too fast for a substep, a chain shakes
//! itself apart. So such a link turns as if it had the inertia tension × arm × substep², some of it
//! damped. This follows Andrews, Teichmann and Kry, "Geometric Stiffness for Real-time Constrained
//! Multibody Dynamics", 2017.

use bytemuck::{Pod, Zeroable};

use super::knot::Bearing;
use super::scale::{Long, Scale};
use super::tuning::{
    JERK, LONGEST_LEVER, LONGEST_LOOSE_LEVER, MOST_GYRATION, SLIGHT_CHANGE_OF_TURN, STEADINESS,
    TENSION_DAMPING, WIDEST_ARC,
};
use crate::dynamics::{BodyIx, BodyState, Frame, Locks, Motion};
use crate::math::{Axes, Fx, Guard, Length, Point, Rotation, Speed, Unit, V3, Wide, per_axis};
use crate::shape::Symmetry;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Member {
    /// What the rows add to `motion`. Theirs are summed before it is rounded, because they can be
    /// huge and nearly cancel.
    pub(super) change: [Long; 6],
    /// The square of the radius of gyration that tension calls for, about each axis.
    pub(super) strain: [Long; 3],
    /// Zero unless it is dynamic.
    pub(super) inverse_mass: Scale,
    /// As a [`Motion`], but with `gyration`.
    pub(super) motion: [Speed; 8],
    pub(super) bearing: Bearing,
    /// Its turn in the last substep.
    pub(super) turn: V3<24>,
    /// A round or slender body turns about its axle, and then swings that. This is the first turn cross the second.
    pub(super) skew: V3<24>,
    /// Only a kinematic body's is kept here. A dynamic one is turned in place.
    rotation: Rotation,
    /// The radii of gyration that it turns with, the least that they can be, and its own over them.
    gyration: V3<20>,
    least_gyration: V3<20>,
    lightness: V3<30>,
    /// The share of its spin that each substep leaves.
    kept: V3<30>,
    /// Its angular motion as the rest of the solver last had it from here.
    given: V3<20>,
    /// [`BodyIx::NONE`] if it stays still.
    pub body: BodyIx,
    /// The first row of its block that acts on it.
    pub(super) first_row: u32,
    /// A bit for each axis of the world along which it cannot move.
    pub(super) locked: u8,
    pub(super) is_changed: u8,
    is_heavier: u8,
    joints: u8,
    longest_arm: Length,
    /// Whether its frame never turns, so that `turning` need not follow it.
    is_ball: u8,
    /// Whether its last two turns were alike, so that the next can be foreseen.
    pub(super) is_steady: u8,
    /// A bit for each colour that one of its pins has, while pins are being picked.
    pub colours: u16,
}

impl Member {
    /// `None` is anything that stays still.
    pub fn new(body: Option<(BodyIx, &BodyState)>) -> Self {
        let mut member = Self {
            body: BodyIx::NONE,
            first_row: u32::MAX,
            ..Self::zeroed()
        };
        member.bearing.axes = Axes::IDENTITY;
        if let Some((index, body)) = body {
            member.is_ball = (body.symmetry() == Symmetry::Ball).into();
            (member.body, member.rotation) = (index, body.rotation);
            member.bearing.axes = body.rotation.axes();
            member.inverse_mass = Scale::ONE.over(body.mass.into());
        }
        member
    }

    #[inline(always)]
    pub fn is_dynamic(&self) -> bool {
        !self.inverse_mass.is_zero()
    }

    #[inline(always)]
    pub(super) fn moves(&self) -> bool {
        self.body != BodyIx::NONE
    }

    /// Makes room for one joint's arm.
    pub(super) fn reach(&mut self, arm: Point) {
        self.joints = self.joints.saturating_add(1);
        self.stretch(arm);
    }

    /// Makes room for a longer arm of a joint that it has.
    pub(super) fn stretch(&mut self, arm: Point) {
        if arm.square() > self.longest_arm * self.longest_arm {
            self.longest_arm = arm.length();
        }
    }

    /// Finds its least radii of gyration, once all its arms are known.
    pub(super) fn settle(&mut self, body: &BodyState, is_loose: bool) {
        let lever = if is_loose && self.joints > 1 {
            LONGEST_LOOSE_LEVER
        } else {
            LONGEST_LEVER
        };
        let least = self.longest_arm.over(lever).min(MOST_GYRATION);
        self.least_gyration = V3(per_axis!(i => body.frame.gyration[i].convert().max(least)));
    }

    /// Takes up its body's motion, once its strain is known.
    pub(super) fn start(
        &mut self,
        body: &BodyState,
        motion: &Motion,
        substep: Unit,
        guard: &mut Guard,
    ) {
        self.turn = (body.spin * substep).round();
        self.note_turn(body, self.turn);
        self.gyration = self.gyration_for_strain();
        self.weigh(body, guard);
        self.given = motion.angular;
        for i in 0..3 {
            self.motion[i] = motion.linear[i];
            let scaled = match self.lightness[i] {
                Unit::ONE => motion.angular[i],
                lightness => motion.angular[i].ratio::<30, 20>(lightness),
            };
            self.motion[3 + i] = scaled.widen::<16>().round_guarded(guard);
        }
    }

    #[inline]
    fn note_turn(&mut self, body: &BodyState, turn: V3<24>) {
        let last = core::mem::replace(&mut self.turn, turn);
        let change = (turn.half() - last.half()).largest();
        self.is_steady = (change
            <= turn
                .largest()
                .over(2 * STEADINESS)
                .max(SLIGHT_CHANGE_OF_TURN))
        .into();
        let turn = turn.within(WIDEST_ARC);
        if let Some(swing) = body.swing_of(turn).filter(|_| self.is_dynamic()) {
            self.skew = turn.cross(swing).round();
        }
    }

    fn gyration_for_strain(&self) -> V3<20> {
        V3(per_axis!(i => {
            let (least, wanted) = (self.least_gyration[i], self.strain[i]);
            if wanted.0 <= (least * least).0 >> 10 {
                least
            } else {
                Wide::<20, 20>(wanted.shifted(10).0).root().min(MOST_GYRATION).max(least)
            }
        }))
    }

    /// Whether its strain is far more than it was weighed for.
    pub(super) fn is_jerked(&self) -> bool {
        (0..3).any(|i| {
            let radius = self.gyration[i];
            self.bearing.turning[i] != V3::ZERO
                && self.strain[i].0 > JERK * ((radius * radius).0 >> 10)
        })
    }

    /// Follows its strain and its body's axes. It keeps its momentum as it gets heavier and its spin
    /// as it gets lighter, so neither adds energy.
    pub(super) fn reweigh(&mut self, body: &BodyState, guard: &mut Guard) {
        let old = self.gyration;
        self.gyration = self.gyration_for_strain();
        if self.gyration != old {
            for i in 0..3 {
                let new = self.gyration[i];
                let kept: Unit = old[i].min(new).ratio(old[i].max(new));
                self.motion[3 + i] = self.motion[3 + i].scaled(kept);
            }
            self.weigh(body, guard);
        } else {
            self.follow_frame(body, guard);
        }
    }

    #[inline]
    pub(super) fn follow_frame(&mut self, body: &BodyState, guard: &mut Guard) {
        if self.is_ball == 0 {
            self.aim(body, guard);
        }
    }

    fn weigh(&mut self, body: &BodyState, guard: &mut Guard) {
        let own = body.frame.gyration;
        self.is_heavier = (self.gyration != own.convert() && body.can_turn()).into();
        (self.lightness, self.kept) = (V3::splat(Fx::ONE), V3::splat(Fx::ONE));
        for i in (0..3).filter(|_| self.is_heavier != 0) {
            self.lightness[i] = own[i].ratio::<20, 30>(self.gyration[i]).min(Fx::ONE);
            if self.gyration[i] != self.least_gyration[i] {
                let share: Unit = self.least_gyration[i].ratio(self.gyration[i]);
                self.kept[i] -= (Unit::ONE - share.scaled(share)).scaled(TENSION_DAMPING);
            }
        }
        self.aim(body, guard);
    }

    fn aim(&mut self, body: &BodyState, guard: &mut Guard) {
        let inverse_gyration: V3<22> = body.frame.inverse_gyration.stretch(self.lightness).round();
        self.bearing.turning = per_axis!(i => body.frame.axes.0[i].reach(inverse_gyration[i]));
        let locks = body.locks();
        self.locked = locks.to_bits() & Locks::POSITION.to_bits();
        if locks.steers_spin() {
            let frame = Frame {
                gyration: self.gyration.convert(),
                inverse_gyration,
                ..body.frame
            };
            self.lock_turning(locks, &frame, guard);
        }
    }

    /// Takes out of each torque's effect what the body's locks would.
    #[cold]
    fn lock_turning(&mut self, locks: Locks, frame: &Frame, guard: &mut Guard) {
        for about in 0..3 {
            let mut effect = Motion::zeroed();
            effect.angular = V3(per_axis!(i => self.bearing.turning[i][about].convert()));
            locks.hold(&mut effect, frame, guard);
            for i in 0..3 {
                self.bearing.turning[i][about] = effect.angular[i].convert();
            }
        }
    }

    /// Takes in what the rest of the solver has done to it.
    #[inline]
    pub(super) fn gather(&mut self, motion: &Motion, guard: &mut Guard) {
        for i in 0..3 {
            self.motion[i] = motion.linear[i];
            self.motion[3 + i] = if self.is_heavier == 0 {
                motion.angular[i]
            } else {
                let change =
                    motion.angular[i] * self.lightness[i] - self.given[i] * self.lightness[i];
                (self.motion[3 + i].widen::<30>() + change).round_guarded(guard)
            };
        }
    }

    #[inline]
    pub(super) fn scatter(&mut self, motion: &mut Motion) {
        motion.linear = V3(per_axis!(i => self.motion[i]));
        motion.angular = V3(per_axis!(i => self.motion[3 + i]));
        if self.is_heavier != 0 {
            motion.angular = motion.angular.stretch(self.lightness).round();
        }
        self.given = motion.angular;
    }

    /// Damps the spin of the inertia that tension has added, unless that is a steady whirl.
    #[inline]
    pub(super) fn damp(&mut self, is_steady: bool) {
        if self.is_heavier != 0
            && !(is_steady && self.turn.largest() > SLIGHT_CHANGE_OF_TURN.times(2 * STEADINESS))
        {
            for i in 0..3 {
                self.motion[3 + i] = self.motion[3 + i].scaled(self.kept[i]);
            }
        }
    }

    #[inline(always)]
    pub(super) fn take_change(&mut self, guard: &mut Guard) {
        for (motion, change) in self.motion.iter_mut().zip(&mut self.change) {
            let change = core::mem::replace(change, Long::ZERO);
            *motion = (motion.widen::<10>() + Wide::<20, 10>(change.0)).round_guarded(guard);
        }
        self.is_changed = 0;
    }

    /// Follows a substep's drift. `angular` is the motion that its body drifted with.
    pub(super) fn advance(
        &mut self,
        body: &mut BodyState,
        (angular, shift): (V3<20>, V3<25>),
        substep: Unit,
        guard: &mut Guard,
    ) {
        self.bearing.shift = shift;
        let spin = if self.is_dynamic() {
            let own = angular
                .stretch(body.frame.inverse_gyration)
                .round_guarded(guard);
            body.locks().free_turn(body.frame.axes.outer_of::<20>(own))
        } else {
            body.spin
        };
        let turn = (spin * substep).round();
        if turn != V3::ZERO {
            if self.is_dynamic() {
                body.turn_in_step(turn);
                self.rotation = body.rotation;
            } else {
                self.rotation = self.rotation.turned(turn);
            }
            self.bearing.axes = self.rotation.axes();
        }
        self.note_turn(body, turn);
    }
}
