//! The engine, the brakes and the differentials.

use core::ops::Range;

use super::row::IMPULSE_LIMIT;
use super::state::{Clutch, MAX_WHEELS};
use super::{Rig, VehicleState};
use crate::math::{Fx, Gain, Speed, Unit};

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
    /// Each wheel, and its weight in the difference between the groups' mean speeds.
    fn wheels(self) -> impl Iterator<Item = (usize, Unit)> {
        let group = move |side: usize| {
            let [first, count] = self.groups[side].map(usize::from);
            let weight = if count == 1 {
                Unit::ONE
            } else {
                Unit::ONE.half()
            };
            Range {
                start: first,
                end: first + count,
            }
            .map(move |wheel| (wheel, weight.negated_if(side == 1)))
        };
        group(0).chain(group(1))
    }
}

impl Rig<'_> {
    fn tread_speed(&mut self, wheel: usize) -> Speed {
        self.with_wheel(wheel, |_, rows, link| rows.spin.speed(link))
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
            for (wheel, weight) in clutch.wheels() {
                impulses[wheel] = impulses[wheel].saturating_add(clutch.impulse.scaled(weight));
            }
        }
        impulses
    }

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
            let (mut slip, mut response) = (Gain::ZERO.widen::<26>(), Fx::<16>::ZERO);
            for (wheel, weight) in clutch.wheels() {
                slip = slip + self.tread_speed(wheel) * weight;
                response += self.rows.wheels[wheel]
                    .spin
                    .response
                    .scaled(weight)
                    .scaled(weight);
            }
            let wanted = clutch
                .impulse
                .saturating_sub(slip.ratio(response.widen::<0>()));
            self.guard.clamped |= grip == IMPULSE_LIMIT && !wanted.is_within(grip);
            let change = wanted.within(grip) - clutch.impulse;
            self.state.clutches[index].impulse += change;
            for (wheel, weight) in clutch.wheels() {
                self.with_wheel(wheel, |_, rows, link| {
                    rows.spin.push(link, change.scaled(weight))
                });
            }
        }
    }
}
