//! A body's way through one step: into the solver's units, through the substeps, and back.

use bytemuck::{Pod, Zeroable, must_cast};

use super::gyroscope::Gyroscope;
use super::{BodyState, Timing, Trait};
use crate::features;
use crate::math::lane::{lane_struct, rarely, unroll};
use crate::math::{Fx, Guard, Rotation, Speed, Unit, V3, fading, fx};
use crate::shape::Symmetry;

/// The most that a component of a body's motion may be between substeps. The solver's own sums
/// saturate at twice this.
const SPEED_LIMIT: Speed = fx!(512);
const SOLVER_LIMIT: Speed = fx!(1023);
/// A kick and a speed under this sum to less than [`SPEED_LIMIT`], and need no check.
const CALM: Speed = fx!(128);
/// The most that a component of a spin may be, in radians a second.
const SPIN_LIMIT: Speed = fx!(1024);
/// A turn of less than this, in radians about each axis, is as good as its tangent for telling an orbit.
const STRAIGHT_TURN: Fx<20> = fx!(0.125);

/// It has a fade or a gyroscope, or its kick is not calm.
const NEEDS_CARE: u32 = 1;
/// Only joints hold it. They start each substep by themselves, so nothing is given to it again.
const UNTOUCHED: u32 = 2;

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
///
/// It also starts each substep after the first. Rows are fixed for a step, so to apply all their impulses again is to
/// give each body again what they gave it in the last substep: its motion less `unborne`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Drive {
    /// What each substep adds to its linear and its angular motion.
    pub kick: [V3<20>; 2],
    /// Its motion as it would be without what contacts and vehicles have given it in this substep.
    unborne: [V3<20>; 2],
    /// Its angular motion when the step began.
    start: V3<20>,
    /// The share of its velocity that each substep takes away.
    fade: Unit,
    /// [`NEEDS_CARE`] and [`UNTOUCHED`].
    manner: u32,
    pub gyroscope: Gyroscope,
    /// Its rotation when the step began. Joints turn their bodies substep by substep.
    pub rotation: Rotation,
}

#[inline(always)]
fn limited(vector: V3<20>, limit: Speed, guard: &mut Guard) -> V3<20> {
    if vector[0].is_within(limit) && vector[1].is_within(limit) && vector[2].is_within(limit) {
        return vector;
    }
    rarely();
    guard.clamped = true;
    vector.within(limit)
}

impl Motion {
    /// `gravity` is the speed that it adds in one substep.
    #[inline]
    pub fn start(
        &mut self,
        drive: &mut Drive,
        body: &mut BodyState,
        gravity: V3<20>,
        timing: &Timing,
        guard: &mut Guard,
    ) {
        (drive.rotation, drive.kick, drive.fade, drive.manner) =
            (body.rotation, [V3::ZERO; 2], Fx::ZERO, 0);
        drive.gyroscope.turn_off();
        let [push, twist] = core::mem::replace(&mut body.pushed, [V3::ZERO; 2]);
        if body.is_dynamic() {
            drive.kick[0] = gravity.scaled(body.gravity_scale);
            if Fx::any_nonzero(&must_cast::<_, [Speed; 6]>([push, twist])) {
                drive.kick[0] += push.within(SPEED_LIMIT);
                drive.kick[1] = twist.within(SPEED_LIMIT);
            }
            if body.damping != [Fx::ZERO; 2] || body.locks().need_holding() {
                drive.restrain(body, timing);
            }
        }
        let spin = body.in_frame(body.spin).stretch(body.frame.gyration);
        // A large body can spin faster than the solver can hold. That only matters if it touches
        // something or is twisted, since otherwise its spin is kept as it is.
        let mut too_fast = Guard::default();
        let angular = limited(
            spin.round_guarded(&mut too_fast),
            SPEED_LIMIT,
            &mut too_fast,
        );
        let is_held = body.contacts > 0 || twist != V3::ZERO || body.is_joined();
        guard.clamped |= too_fast.clamped && (is_held || body.locks().steers_spin());
        (drive.start, drive.unborne) = (angular, [body.velocity, angular]);
        // A mounted wheel keeps its spin in world axes instead, and its joint passes the change on.
        if is_held && angular != V3::ZERO && body.is_uneven() && !body.is_mounted_wheel() {
            drive.gyroscope = Gyroscope::new(body, angular, timing);
        }
        let is_calm = Fx::all_under(&must_cast::<_, [Speed; 6]>(drive.kick), CALM);
        if !is_calm || drive.fade != Fx::ZERO || drive.gyroscope.is_on() {
            drive.manner = NEEDS_CARE;
        }
        if body.has_joints() && !body.is_touched() {
            drive.manner |= UNTOUCHED;
        }
        (self.linear, self.angular) = (body.velocity, angular);
    }

    #[inline(always)]
    pub fn kick(&mut self, drive: &mut Drive, guard: &mut Guard) {
        if features::JOINTS && drive.manner & UNTOUCHED != 0 {
            if drive.manner == UNTOUCHED && Fx::all_under(&self.parts(), CALM) {
                self.linear += drive.kick[0];
                self.angular += drive.kick[1];
                return;
            }
            drive.unborne = [self.linear, self.angular];
        }
        if drive.manner & NEEDS_CARE != 0 {
            return self.kick_with_care(drive, guard);
        }
        // Each part is written at once, so that a chip holds few of them. That is undone if one has passed the limit.
        let mut bits = 0;
        unroll!(part in [0, 1] => unroll!(i in [0, 1, 2] => {
            let now = if part == 0 { &mut self.linear[i] } else { &mut self.angular[i] };
            let kicked = *now + drive.kick[part][i];
            *now = now.wrapping_add(kicked).wrapping_sub(drive.unborne[part][i]);
            drive.unborne[part][i] = kicked;
            bits |= now.wrapping_add(SPEED_LIMIT).0 | kicked.wrapping_add(SPEED_LIMIT).0;
        }));
        if bits as u32 >= 2 * SPEED_LIMIT.0 as u32 {
            rarely();
            self.kick_again(drive, guard);
        }
    }

    #[inline(never)]
    fn kick_again(&mut self, drive: &mut Drive, guard: &mut Guard) {
        for (part, now) in [&mut self.linear, &mut self.angular]
            .into_iter()
            .enumerate()
        {
            for i in 0..3 {
                let kicked = drive.unborne[part][i];
                let before = kicked - drive.kick[part][i];
                drive.unborne[part][i] = before.wrapping_add(kicked).wrapping_sub(now[i]);
                now[i] = before;
            }
        }
        self.kick_with_care(drive, guard);
    }

    #[inline(always)]
    fn parts(&self) -> [Speed; 6] {
        must_cast([self.linear, self.angular])
    }

    #[inline(never)]
    fn kick_with_care(&mut self, drive: &mut Drive, guard: &mut Guard) {
        let borne = drive.borne(self);
        if drive.fade != Fx::ZERO {
            self.linear -= self.linear.scaled(drive.fade);
        }
        self.linear = limited(self.linear + drive.kick[0], SPEED_LIMIT, guard);
        if drive.gyroscope.is_on() {
            drive.gyroscope.begin(&mut self.angular, guard);
        }
        self.angular = limited(self.angular + drive.kick[1], SPEED_LIMIT, guard);
        drive.unborne = [self.linear, self.angular];
        self.linear = limited(self.linear.saturating_add(borne[0]), SOLVER_LIMIT, guard);
        self.angular = limited(self.angular.saturating_add(borne[1]), SOLVER_LIMIT, guard);
    }
}

impl Drive {
    #[inline(always)]
    fn borne(&self, motion: &Motion) -> [V3<20>; 2] {
        [
            motion.linear.saturating_sub(self.unborne[0]),
            motion.angular.saturating_sub(self.unborne[1]),
        ]
    }

    /// Called before and again after a change of motion that must not be given again. It swaps `unborne` with the rest.
    #[inline]
    pub fn set_aside(&mut self, motion: &Motion) {
        self.unborne = self.borne(motion);
    }

    /// The motion with which its body began the step.
    #[inline]
    pub fn first_motion(&self, body: &BodyState) -> Motion {
        Motion {
            linear: body.velocity,
            angular: self.start,
            unused: [0; 2],
        }
    }

    /// Ends the body's step after `share` of it, so that nothing moves it on from there.
    pub fn cut_short(&mut self, body: &mut BodyState, share: Unit) {
        self.kick[0] = V3::ZERO;
        if body.rotation != self.rotation {
            body.rotation = self.rotation.toward(body.rotation, share);
            body.follow_rotation();
        }
    }

    /// Sets up damping and locks. Spin fades once a step, so that a free body still tumbles exactly.
    fn restrain(&mut self, body: &mut BodyState, timing: &Timing) {
        let [moving, turning] = body.damping;
        self.fade = fading(moving, timing.substep);
        self.kick[0] = body.locks().free_move(self.kick[0]);
        body.set_motion(
            body.velocity,
            body.spin - body.spin.scaled(fading(turning, timing.step)),
        );
    }
}

impl Movement {
    /// Keeps the first `share` of it, and adds `carried`.
    pub fn cut_short(&mut self, share: Unit, carried: V3<25>) {
        self.linear = (self.linear * share + carried.widen::<30>()).round_saturating();
        self.angular = self.angular.scaled(share);
    }

    #[inline(always)]
    pub fn drift(&mut self, motion: &Motion, substep: Unit) {
        // A motion is guarded and a substep at most 1/60 s. In these formats, the high words are the result.
        let substep: Fx<36> = substep.convert();
        self.linear += (motion.linear.convert::<21>() * substep).round();
        self.angular += (motion.angular.convert::<21>() * substep).round();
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
        let has_only_fallen = || {
            (0..3).all(|i| {
                i64::from((motion.linear[i] - self.velocity[i]).0)
                    == i64::from(fall[i].0) * i64::from(timing.substeps)
            })
        };
        let is_flying = may_fly && (self.vehicle().is_some() || has_only_fallen());
        let mut shift = movement.linear;
        if is_flying {
            // Substeps that kick and then drift run ahead of the parabola by half a kick each.
            shift -= (fall * timing.step.half()).round();
        }
        self.set(Trait::Flying, is_flying);
        self.set(Trait::Sunk, false);
        if self.has_joints() {
            self.note_orbit(motion.linear, timing);
        }
        self.position = (-shift).to_vec3().to(self.position);
        self.velocity = limited(motion.linear, SPEED_LIMIT, guard);

        self.finish_turn((motion, movement, drive), timing, guard);

        // Being pushed out of an overlap moves a body but leaves it no velocity.
        let limit = self.sleep_speed;
        let is_slow = |speed: V3<20>| speed.largest() < limit && speed.square() < limit * limit;
        is_slow(self.velocity)
            && shift.largest() < (limit * timing.step).round()
            && is_slow((self.spin * self.radius).round_saturating())
    }

    /// Notes whether its new velocity is much nearer to its old one turned than to that as it was.
    #[inline(never)]
    fn note_orbit(&mut self, velocity: V3<20>, timing: &Timing) {
        let turn = self.spin.scaled(timing.step);
        let turned = match turn.largest() < STRAIGHT_TURN {
            true => self.velocity + turn.cross(self.velocity).round(),
            false => self.velocity_turned(timing.step),
        };
        let miss = |guess: V3<20>| (velocity.half() - guess.half()).largest();
        self.set(Trait::Orbits, miss(turned) < miss(self.velocity).half());
    }

    /// Its velocity, turned by its spin for a time.
    pub fn velocity_turned(&self, time: Unit) -> V3<20> {
        let turn = Rotation::IDENTITY.turned((self.spin * time).round_saturating());
        turn.axes().outer_of(self.velocity)
    }

    fn finish_turn(
        &mut self,
        (motion, movement, drive): (&Motion, &Movement, &Drive),
        timing: &Timing,
        guard: &mut Guard,
    ) {
        let free_turn: V3<25> = (drive.start * timing.substep).round();
        let is_untouched =
            motion.angular == drive.start && movement.angular == free_turn.times(timing.substeps);
        let locks = self.locks();
        if is_untouched && !drive.gyroscope.is_on() {
            if self.spin == V3::ZERO {
                return;
            }
            if self.is_uneven() && !self.is_mounted_wheel() && !locks.steers_spin() {
                self.tumble(timing, guard);
                self.spin = limited(self.spin, SPIN_LIMIT, guard);
            } else {
                self.turn((self.spin * timing.step).round());
            }
            return;
        }
        let inverse = self.frame.inverse_gyration;
        if self.symmetry() == Symmetry::Ball {
            self.rotation = self
                .rotation
                .turned(locks.free_turn(movement.angular.stretch(inverse).round_guarded(guard)));
            let spin = motion.angular.stretch(inverse).round_guarded(guard);
            self.spin = limited(locks.free_turn(spin), SPIN_LIMIT, guard);
            return;
        }
        let axes = self.frame.axes;
        self.turn_in_step(
            locks.free_turn(axes.outer_of(movement.angular.stretch(inverse).round_guarded(guard))),
        );
        let angular = match self.spindle() {
            Some(_) => self.catch_up(motion.angular),
            None => motion.angular,
        };
        // Euler's equations are in the body's frame, so the spin turns with that. An even body has no
        // gyroscopic term, and keeps its spin in world axes, as a mounted wheel does.
        let stays = !self.is_uneven() || self.is_mounted_wheel();
        let axes = if stays { &axes } else { &self.frame.axes };
        let spin = axes.outer_of(angular.stretch(inverse).round_guarded(guard));
        self.spin = limited(locks.free_turn(spin), SPIN_LIMIT, guard);
    }
}
