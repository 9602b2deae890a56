//! The engine, the brakes and the differentials.

use super::row::{IMPULSE_LIMIT, SPIN};
use super::state::{Clutch, MAX_WHEELS};
use super::{Rig, VehicleState};
use crate::math::{Fx, Speed, Unit};

/// In reverse, the torque fades over the last part of the top speed: this part.
const REVERSE_FADE: i32 = 4;

impl VehicleState {
    /// The engine's force at full throttle.
    fn force_at(&self, speed: Speed) -> Speed {
        let curve = &self.curve[..self.curve_count.into()];
        let above = curve.iter().position(|point| point.speed > speed);
        match above {
            Some(0) => curve[0].force,
            Some(i) => {
                let (low, high) = (curve[i - 1], curve[i]);
                let along: Unit = (speed - low.speed).ratio(high.speed - low.speed);
                low.force + (high.force - low.force).scaled(along)
            }
            None => curve.last().map_or(Fx::ZERO, |point| point.force),
        }
    }

    /// The engine's force when the driven tyres move forward at `speed`.
    fn drive_force(&self, speed: Speed) -> Speed {
        if !self.throttle.is_negative() {
            return self.force_at(speed).scaled(self.throttle);
        }
        let left: Unit = (self.reverse_speed + speed).ratio(self.reverse_speed.over(REVERSE_FADE));
        self.force_at(-speed)
            .scaled(left.clamp(Fx::ZERO, Fx::ONE))
            .scaled(self.throttle)
    }
}

impl Clutch {
    /// Calls `visit` with each wheel, and its weight in the difference between the groups' mean speeds.
    #[inline(always)]
    fn for_each_wheel(self, mut visit: impl FnMut(usize, Unit)) {
        let [[first, count], [second, others]] = self.groups;
        let (mut wheel, mut end) = (usize::from(first), usize::from(first + count));
        let weight_of = |count| {
            if count == 1 {
                Unit::ONE
            } else {
                Unit::ONE.half()
            }
        };
        let mut weight = weight_of(count);
        loop {
            visit(wheel % MAX_WHEELS, weight);
            wheel += 1;
            if wheel >= end {
                if weight.is_negative() {
                    return;
                }
                (wheel, end, weight) =
                    (second.into(), (second + others).into(), -weight_of(others));
            }
        }
    }
}

impl Rig<'_> {
    #[inline(always)]
    fn tread_speed(&mut self, wheel: usize) -> Speed {
        let slots = [
            self.state.chassis.slot(),
            self.state.wheels[wheel].body.slot(),
        ];
        let bodies = [&self.motions[slots[0]], &self.motions[slots[1]]];
        self.rows.wheels[wheel].rows.tread_speed(bodies, self.guard)
    }

    /// Sets each wheel's drive and brake for this step.
    pub(super) fn apply_controls(&mut self) {
        let mut mean_speed = Speed::ZERO;
        for wheel in 0..self.state.wheel_count.into() {
            mean_speed += self
                .tread_speed(wheel)
                .scaled(self.state.wheels[wheel].drive_share);
        }
        let state = &*self.state;
        let force = state.drive_force(mean_speed);
        let coasting = Unit::ONE - state.throttle.abs();
        for (rows, wheel) in self.rows.wheels.iter_mut().zip(state.wheels()) {
            rows.drive = force.scaled(wheel.drive);
            let grip = wheel.brake.scaled(state.brake) + wheel.coast.scaled(coasting);
            rows.grip = if state.brake == Unit::ONE {
                IMPULSE_LIMIT
            } else {
                grip.min(IMPULSE_LIMIT)
            };
        }
    }

    /// What the clutches gave each wheel in the last substep.
    pub(super) fn clutch_impulses(&self) -> [Speed; MAX_WHEELS] {
        let mut impulses = [Speed::ZERO; MAX_WHEELS];
        for clutch in &self.state.clutches[..self.state.clutch_count.into()] {
            clutch.for_each_wheel(|wheel, weight| {
                impulses[wheel] = impulses[wheel].saturating_add(clutch.impulse.scaled(weight));
            });
        }
        impulses
    }

    pub(super) fn weigh_clutches(&mut self) {
        let clutches = &self.state.clutches[..self.state.clutch_count.into()];
        for (clutch, mass) in clutches.iter().zip(&mut self.rows.clutch_masses) {
            let mut response = Fx::<16>::ZERO;
            clutch.for_each_wheel(|wheel, weight| {
                response += self.rows.wheels[wheel].rows[SPIN]
                    .response
                    .scaled(weight.scaled(weight));
            });
            *mass = response.coarse_reciprocal();
        }
    }

    #[inline(never)]
    pub fn solve_clutches(&mut self) {
        for index in 0..self.state.clutch_count.into() {
            let clutch = self.state.clutches[index];
            let grip = if clutch.grip == Fx::MAX {
                IMPULSE_LIMIT
            } else {
                clutch.grip.scaled(self.state.throttle.abs())
            };
            if grip == Fx::ZERO && clutch.impulse == Fx::ZERO {
                continue;
            }
            let mut slip = Speed::ZERO.widen::<30>();
            clutch.for_each_wheel(|wheel, weight| slip = slip + self.tread_speed(wheel) * weight);
            let slip: Speed = slip.round_saturating();
            let wanted =
                clutch.impulse - (slip * self.rows.clutch_masses[index]).round_saturating();
            self.guard.clamped |= grip == IMPULSE_LIMIT && !wanted.is_within(grip);
            let change = wanted.within(grip) - clutch.impulse;
            self.state.clutches[index].impulse += change;
            if change != Fx::ZERO {
                clutch.for_each_wheel(|wheel, weight| {
                    self.with_wheel(wheel, |_, _, link| link.push(SPIN, change.scaled(weight)));
                });
            }
        }
    }
}
