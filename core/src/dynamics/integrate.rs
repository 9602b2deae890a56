//! A body's way through one step: into the solver's units, through the substeps, and back.

use bytemuck::{Pod, Zeroable};

use super::{BodyState, Frame, Timing};
use crate::math::lane::lane_struct;
use crate::math::{Fx, Guard, Speed, Unit, V3, fx};

/// The most that a component of a body's motion may be between substeps. The solver's own sums
/// saturate at twice this.
const SPEED_LIMIT: Speed = fx!(512);
/// The most that a component of a spin may be, in radians a second.
const SPIN_LIMIT: Speed = fx!(1024);

lane_struct! {
    /// A body's velocity, as the solver sees it.
    struct Motion {
        /// In world axes.
        linear: V3<20, L>,
        /// In its frame, times the radius of gyration about each axis.
        angular: V3<20, L>,
        unused: [L; 2],
    }
}

lane_struct! {
    /// The integral of a body's [`Motion`] since the step began. The extra fraction bits keep slow
    /// motion from rounding to nothing.
    struct Movement {
        linear: V3<25, L>,
        angular: V3<25, L>,
        unused: [L; 2],
    }
}

/// What moves a body apart from its contacts and joints.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Drive {
    /// What each substep adds to its linear and its angular motion.
    pub kick: [V3<20>; 2],
    /// Its angular motion when the step began.
    start: V3<20>,
}

#[inline(always)]
fn limited(vector: V3<20>, limit: Speed, guard: &mut Guard) -> V3<20> {
    if vector.0.iter().all(|part| part.is_within(limit)) {
        return vector;
    }
    guard.clamped = true;
    vector.within(limit)
}

impl Motion {
    /// `gravity` is the speed that it adds in one substep.
    pub fn start(body: &mut BodyState, gravity: V3<20>, guard: &mut Guard) -> (Self, Drive) {
        let spin = body
            .frame
            .axes
            .inner_of(body.spin)
            .stretch(body.frame.gyration);
        // A large body can spin faster than the solver can hold. That only matters if it touches
        // something or is twisted, since otherwise its spin is kept as it is.
        let mut too_fast = Guard::default();
        let angular = limited(
            spin.round_guarded(&mut too_fast),
            SPEED_LIMIT,
            &mut too_fast,
        );
        let [push, twist] = core::mem::replace(&mut body.pushed, [V3::ZERO; 2]);
        guard.clamped |= too_fast.clamped
            && (body.contacts > 0 || twist != V3::ZERO || body.vehicle().is_some());
        let kick = if body.is_dynamic() {
            [gravity + push, twist]
        } else {
            [V3::ZERO; 2]
        };
        (
            Self {
                linear: body.velocity,
                angular,
                unused: [0; 2],
            },
            Drive {
                kick,
                start: angular,
            },
        )
    }

    #[inline(always)]
    pub fn kick(&mut self, drive: &Drive, guard: &mut Guard) {
        self.linear = limited(self.linear + drive.kick[0], SPEED_LIMIT, guard);
        self.angular = limited(self.angular + drive.kick[1], SPEED_LIMIT, guard);
    }
}

impl Movement {
    #[inline(always)]
    pub fn drift(&mut self, motion: &Motion, substep: Unit) {
        self.linear += (motion.linear * substep).round();
        self.angular += (motion.angular * substep).round();
    }
}

impl BodyState {
    /// Takes the step's result from the solver, and returns whether the body was slow enough to sleep.
    ///
    /// `may_fly` is false if a joint ties it to a body that touched something.
    pub fn finish_step(
        &mut self,
        (motion, movement, drive): (&Motion, &Movement, &Drive),
        may_fly: bool,
        timing: &Timing,
        guard: &mut Guard,
    ) -> bool {
        let fall = drive.kick[0];
        let is_flying = may_fly
            && (self.vehicle().is_some()
                || motion.linear - self.velocity == fall.times(timing.substeps));
        let mut shift = movement.linear;
        if is_flying {
            // Substeps that kick and then drift run ahead of the parabola by half a kick each.
            shift -= (fall * timing.step.half()).round();
        }
        self.is_flying = is_flying.into();
        self.position += shift.to_vec3();
        self.velocity = limited(motion.linear, SPEED_LIMIT, guard);

        self.finish_turn(motion, movement, drive, timing, guard);

        // Being pushed out of an overlap moves a body but leaves it no velocity.
        let limit = self.sleep_speed;
        let is_slow = |speed: V3<20>| speed.largest() < limit && speed.square() < limit * limit;
        is_slow(self.velocity)
            && shift.largest() < (limit * timing.step).round()
            && is_slow((self.spin * self.frame.radius).round_saturating())
    }

    fn finish_turn(
        &mut self,
        motion: &Motion,
        movement: &Movement,
        drive: &Drive,
        timing: &Timing,
        guard: &mut Guard,
    ) {
        let free_turn: V3<25> = (drive.start * timing.substep).round();
        if motion.angular == drive.start && movement.angular == free_turn.times(timing.substeps) {
            return self.turn((self.spin * timing.step).round());
        }
        let Frame {
            axes,
            inverse_gyration: inverse,
            ..
        } = self.frame;
        self.turn(axes.outer_of(movement.angular.stretch(inverse).round_guarded(guard)));
        // A stick's fast spin about its length must turn with it. Left in world axes, part of it would
        // become spin about a heavy axis, with many times the energy. A cube has no heavy axis, and a
        // mounted wheel must pass the change on to its chassis.
        let is_even = inverse[0] == inverse[1] && inverse[1] == inverse[2];
        let axes = if is_even || self.is_mounted_wheel() {
            &axes
        } else {
            &self.frame.axes
        };
        let spin = axes.outer_of(motion.angular.stretch(inverse).round_guarded(guard));
        self.spin = limited(spin, SPIN_LIMIT, guard);
    }

    fn turn(&mut self, turn: V3<24>) {
        if turn == V3::ZERO {
            return;
        }
        let swing = self.frame_turn(turn);
        self.rotation = if self.is_mounted_wheel() {
            // The axle must end where the joint left it. One turn about both at once would miss that,
            // by more the faster the wheel spins.
            self.rotation.turned(turn - swing).turned(swing)
        } else {
            self.rotation.turned(turn)
        };
        if swing != V3::ZERO {
            let travel = self.frame.radius.scaled(swing.taxicab().min(Fx::ONE));
            self.turned = self.turned.wrapping_add(travel + Fx::DELTA);
            self.follow_rotation();
        }
    }
}
