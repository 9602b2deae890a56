//! A point of a rigid body, as nodes see it during a substep.
//!
//! A body keeps one velocity for a whole substep. So an impulse in a late tick also moves it as if it had come
//! in the first, and a body counts as that much lighter when a constraint is shared out.

use bytemuck::{Pod, Zeroable};

use super::{Pace, Place};
use crate::dynamics::{BodyIx, BodyState, Motion, Movement};
use crate::math::{Direction, Fx, Gain, Guard, Point, Scaled, Unit, V3, fx, per_axis};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Grip {
    /// The body's place in the solver's arrays, or zero if it stays still in this step.
    pub slot: u32,
    /// From its centre of mass, in its frame.
    arm: Point,
}

impl Grip {
    pub const STILL: Self = Self {
        slot: 0,
        arm: V3::ZERO,
    };

    /// `arm` is in the world's axes.
    pub fn new(index: BodyIx, body: &BodyState, arm: Point) -> Self {
        Self {
            slot: index.slot() as u32,
            arm: body.frame.axes.inner_of(arm.within(fx!(256))),
        }
    }

    pub fn body(&self) -> Option<BodyIx> {
        self.slot.checked_sub(1).map(BodyIx)
    }

    /// One over the mass of its body, or zero if that does not yield.
    pub fn inverse_mass(&self, bodies: &[BodyState]) -> Scaled {
        match self.body().map(|index| &bodies[index]) {
            Some(body) if body.is_dynamic() => Scaled::ONE / body.mass,
            _ => Scaled::ZERO,
        }
    }

    /// How many times more easily it moves than the body's centre does: along a direction, or at most.
    pub fn ease(&self, bodies: &[BodyState], along: Option<Direction>) -> Scaled {
        let Some(frame) = self.body().map(|index| &bodies[index].frame) else {
            return Scaled::ONE;
        };
        let square = |arm: Point| {
            let lever: V3<16> = arm.stretch(frame.inverse_gyration).round_saturating();
            lever.square()
        };
        let [x, y, z] = self.arm.0;
        Scaled::ONE
            + match along {
                Some(direction) => square(self.arm.cross(frame.axes.inner_of(direction)).round()),
                None => square(V3([y, z, x])) + square(V3([z, x, y])),
            }
    }

    /// Its body's part of a constraint's inverse mass, in the weights of nodes of `unit_mass`.
    pub fn weight(&self, bodies: &[BodyState], unit_mass: Scaled, pace: &Pace) -> Scaled {
        self.inverse_mass(bodies) * unit_mass * pace.ticks
    }
}

/// The solver's bodies, at the end of a tick.
pub(crate) struct Rigids<'a> {
    pub bodies: &'a [BodyState],
    pub motions: &'a mut [Motion],
    pub movements: &'a [Movement],
    /// Seconds since the substep began.
    pub elapsed: Unit,
    pub guard: &'a mut Guard,
}

impl Rigids<'_> {
    /// How far a point has moved since the step began. A point that is `carried` follows the arc of a turn, and
    /// any other its tangent, as a contact on a rolling wheel should.
    #[inline(never)]
    pub fn travel(&self, grip: &Grip, is_carried: bool) -> Place {
        let slot = grip.slot as usize;
        let (motion, movement) = (&self.motions[slot], &self.movements[slot]);
        let frame = &self.bodies[slot - 1].frame;
        let linear = movement.linear + (motion.linear * self.elapsed).round();
        let angular = movement.angular + (motion.angular * self.elapsed).round();
        let mut turn: V3<24> = angular.stretch(frame.inverse_gyration).round_saturating();
        let mut arm = grip.arm;
        if is_carried {
            turn = turn.within(Fx::ONE);
            arm += turn.half().cross(arm).round();
        }
        let swing: Place = turn.cross(arm).round_to(fx!(32));
        linear.convert::<23>().within(fx!(64)) + frame.axes.outer_of(swing)
    }

    /// Each component is within 1,024 m/s.
    #[inline(never)]
    pub fn velocity(&self, grip: &Grip) -> V3<20> {
        let motion = &self.motions[grip.slot as usize];
        let frame = &self.bodies[grip.slot as usize - 1].frame;
        let spin: V3<20> = (motion.angular.stretch(frame.inverse_gyration)).round_saturating();
        let swing: V3<20> = frame.axes.outer_of(spin.cross(grip.arm).round_saturating());
        (motion.linear.widen::<16>() + swing.widen::<16>()).round_saturating()
    }

    /// Strikes a body at a point, with an impulse that changes its velocity by a guarded amount.
    #[inline(never)]
    pub fn strike(&mut self, grip: &Grip, change: V3<20>) {
        let motion = &mut self.motions[grip.slot as usize];
        let body = &self.bodies[grip.slot as usize - 1];
        let (inner, inverse) = (body.in_frame(change), body.frame.inverse_gyration);
        motion.angular = V3(per_axis!(i => {
            let lever = |axis: usize| -> Gain { (grip.arm[axis % 3] * inverse[i]).round_saturating() };
            let twist = lever(i + 1) * inner[(i + 2) % 3] - lever(i + 2) * inner[(i + 1) % 3];
            (twist + motion.angular[i].widen::<24>()).round_guarded(self.guard)
        }));
        let shove = body.locks().free_move(change).widen::<16>();
        motion.linear = (shove + motion.linear.widen::<16>()).round_guarded(self.guard);
    }

    /// Gives a body its share of what moved nodes by `shift` in a tick.
    #[inline]
    pub fn recoil(&mut self, grip: &Grip, shift: Place, gain: Unit, rate: i32) {
        if gain != Fx::ZERO {
            let change: V3<20> = (shift * Fx::<0>(rate)).round_guarded(self.guard);
            self.strike(grip, -change.scaled(gain));
        }
    }
}
