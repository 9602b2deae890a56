//! Slender bodies that are not round: rods, planks and beams.
//!
//! A graze can spin a rod about its length by many radians in a step. In a frame that turned with it, its other
//! spin would race round, no contact could follow, and it would gain energy. But the two large moments of such a
//! body differ by no more than its small one, so it is nearly round. Within a step, its frame therefore follows
//! only its *spindle*, as a wheel's follows its axle. The frame catches up when the step ends.

use super::BodyState;
use crate::math::{Axes, Rotation, V3};
use crate::shape::Symmetry;

/// A body is slender if one radius of gyration is less than the others over this.
const SLENDERNESS: i32 = 2;

impl BodyState {
    pub(super) fn find_spindle(&self) -> Option<usize> {
        let radii = self.frame.gyration;
        let may_be =
            self.is_dynamic() && self.symmetry() == Symmetry::None && !self.locks().steers_spin();
        (0..3).find(|&i| {
            may_be && radii[i] < radii[(i + 1) % 3].min(radii[(i + 2) % 3]).over(SLENDERNESS)
        })
    }

    /// The part of a turn that its frame follows within a step, if that is only a swing.
    #[inline]
    pub fn swing_of(&self, turn: V3<24>) -> Option<V3<24>> {
        let axle = (self.symmetry() == Symmetry::Axle && !self.locks().steers_spin()).then_some(1);
        Some(turn.across(self.frame.axes.0[self.spindle().or(axle)?]))
    }

    /// A turn within a step. [`catch_up`](Self::catch_up) must follow before the step ends.
    #[inline]
    pub fn turn_in_step(&mut self, turn: V3<24>) {
        match self.spindle() {
            None => self.turn(turn),
            Some(spindle) => self.turn_about_spindle(turn, spindle),
        }
    }

    /// The same for turns that have been worked out already. Their sum is `turned`, and they end with this rotation
    /// and these axes of its frame.
    #[inline]
    pub fn take_turns(&mut self, turned: V3<24>, rotation: Rotation, axes: Axes) {
        self.rotation = rotation;
        if self.note_turn(turned) {
            self.frame.axes = axes;
            if self.spindle().is_none() {
                self.follow_rotation();
            }
        }
    }

    #[inline(never)]
    fn turn_about_spindle(&mut self, turn: V3<24>, spindle: usize) {
        let swing = turn.across(self.frame.axes.0[spindle]);
        self.rotation = self.rotation.turned(turn - swing).turned(swing);
        let swung = Rotation::IDENTITY.turned(swing).axes();
        self.frame.axes.0 = self.frame.axes.0.map(|axis| swung.outer_of(axis));
        self.note_turn(turn);
    }

    /// Brings its frame up to its rotation, and returns its angular motion in that. The energy stays.
    #[inline(never)]
    pub(super) fn catch_up(&mut self, angular: V3<20>) -> V3<20> {
        let in_world = self.frame.axes.outer_of(angular);
        self.follow_rotation();
        self.frame.axes.inner_of(in_world)
    }
}
