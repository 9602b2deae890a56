//! A vehicle as the world stores it.
//!
//! A force is kept as the impulse that it gives in one substep, and a torque as the force at the rim.

use bytemuck::{Pod, Zeroable};

use super::Controls;
use crate::dynamics::BodyIx;
use crate::limits::{AXLES, TORQUE_POINTS, WHEELS};
use crate::math::{Direction, Fine, Fx, Length, Point, Speed, Unit};
use crate::slots::Slot;

pub(super) const MAX_AXLES: usize = *AXLES.end() as usize;
pub(super) const MAX_WHEELS: usize = *WHEELS.end() as usize;
pub(super) const MAX_TORQUE_POINTS: usize = *TORQUE_POINTS.end() as usize;
/// One for each axle, and one between each two.
pub(super) const MAX_CLUTCHES: usize = 2 * MAX_AXLES - 1;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Wheel {
    pub body: BodyIx,
    /// The wheel at the other end of its anti-roll bar, or itself.
    pub(super) partner: u32,
    pub(super) share: Unit,
    pub(super) radius: Length,
    /// Where its centre rests, in the chassis's frame.
    pub(super) mount: Point,
    /// How far it can drop (negative) and rise from there.
    pub(super) travel: [Fine; 2],

    /// The weight that its spring bears at rest.
    pub(super) preload: Speed,
    /// Per metre.
    pub(super) stiffness: Fx<20>,
    pub(super) anti_roll: Fx<20>,
    /// See [`super::row::Spring`].
    pub(super) drag: Fx<20>,

    /// Its axle's angle at full right.
    pub(super) steering: Fine,
    /// Its distance to the right of the middle, over its distance ahead of the unsteered axles.
    pub(super) ackermann: Unit,
    /// Where its axle should point, to the left, in the chassis's frame.
    pub(super) aim: Direction,

    /// Its part of the engine's torque, and what that is of the force at the smallest wheel's rim.
    pub(super) drive_share: Unit,
    pub(super) drive: Unit,
    pub(super) brake: Speed,
    pub(super) coast: Speed,

    pub(super) impulses: Impulses,
}

/// What a wheel's joint gave in the last substep.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Impulses {
    pub hub: [Speed; 2],
    pub axle: [Speed; 2],
    pub spring: Speed,
    pub stop: Speed,
    pub brake: Speed,
}

/// What ties the speeds of two groups of wheels in a differential.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Clutch {
    /// The first wheel and the number of wheels, of each group.
    pub groups: [[u8; 2]; 2],
    /// At full throttle, or `Fx::MAX` if it is locked.
    pub grip: Speed,
    pub impulse: Speed,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct CurvePoint {
    pub speed: Speed,
    /// At the smallest wheel's rim.
    pub force: Speed,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct VehicleState {
    /// Odd while the slot holds a vehicle.
    pub generation: u32,
    pub chassis: BodyIx,
    pub(super) chassis_share: Unit,
    pub(super) throttle: Unit,
    pub(super) brake: Unit,
    pub(super) steer: Unit,
    /// Where the steering is on its way to `steer`, and how far it moves in a step.
    pub(super) steered: Unit,
    pub(super) steering_step: Unit,
    pub(super) reverse_speed: Speed,
    pub(super) wheel_count: u8,
    pub(super) clutch_count: u8,
    pub(super) curve_count: u8,
    pub(super) unused: u8,
    pub(super) wheels: [Wheel; MAX_WHEELS],
    pub(super) clutches: [Clutch; MAX_CLUTCHES],
    pub(super) curve: [CurvePoint; MAX_TORQUE_POINTS],
}

impl Slot for VehicleState {
    fn free_link(&mut self) -> &mut u32 {
        &mut self.chassis.0
    }
}

impl VehicleState {
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.generation % 2 == 1
    }

    #[inline]
    pub fn wheels(&self) -> &[Wheel] {
        &self.wheels[..self.wheel_count.into()]
    }

    /// The chassis, then the wheels.
    pub fn parts(&self) -> impl Iterator<Item = BodyIx> + use<> {
        let (chassis, wheels) = (self.chassis, self.wheels.each_ref().map(|wheel| wheel.body));
        core::iter::once(chassis).chain(wheels.into_iter().take(self.wheel_count.into()))
    }

    /// Takes the bodies of [`VehicleDef::parts`](super::VehicleDef::parts).
    pub fn set_part(&mut self, part: usize, body: BodyIx) {
        match part.checked_sub(1) {
            Some(wheel) => self.wheels[wheel].body = body,
            None => self.chassis = body,
        }
    }

    pub fn controls(&self) -> Controls {
        Controls::new(
            self.throttle.to_real(),
            self.brake.to_real(),
            self.steer.to_real(),
        )
    }

    /// Returns whether they changed.
    pub fn set_controls(&mut self, controls: Controls) -> bool {
        let new = [controls.throttle, controls.brake, controls.steer].map(Unit::from_real);
        let changed = new != [self.throttle, self.brake, self.steer];
        [self.throttle, self.brake, self.steer] = new;
        changed
    }

    /// Whether the driver is doing something that must keep it awake.
    pub fn is_busy(&self) -> bool {
        self.throttle != Fx::ZERO || self.steered != self.steer
    }
}
