//! The joint between a wheel and its chassis: it slides up and down, steers, and spins.

use bytemuck::{Pod, Zeroable};

use super::VehicleState;
use super::row::{AXLE, HUB, Link, Row, Rows, SPIN, STRUT, Spring, correction_rate};
use super::state::{MAX_CLUTCHES, MAX_WHEELS, Wheel};
use crate::dynamics::{BodyState, Motion, Movement, Timing};
use crate::math::lane::unroll;
use crate::math::{Fx, Gain, Guard, Length, Point, Speed, Unit, V3, fx, narrow_sin_cos, per_axis};
use crate::tuning::WHEEL_JOLT;

/// A wheel is never farther than this from its chassis, in metres, unless a step was flagged.
const FARTHEST: Length = fx!(120);

/// A wheel's joint, for one step.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct WheelRows {
    pub rows: Rows,
    spring: Spring,
    /// The engine's impulse and the most that the brake gives, in each substep.
    pub drive: Speed,
    pub grip: Speed,
}

/// A vehicle's joints, for one step.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct VehicleRows {
    pub(super) wheels: [WheelRows; MAX_WHEELS],
    /// Those of the chassis.
    axes: [V3<24>; 3],
    /// The impulse that changes each clutch's slip by 1.
    pub(super) clutch_masses: [Gain; MAX_CLUTCHES],
}

/// A vehicle in the solver.
pub(crate) struct Rig<'a> {
    pub state: &'a mut VehicleState,
    pub rows: &'a mut VehicleRows,
    pub bodies: &'a [BodyState],
    /// By [`crate::dynamics::BodyIx::slot`].
    pub motions: &'a mut [Motion],
    pub movements: &'a [Movement],
    pub timing: &'a Timing,
    pub guard: &'a mut Guard,
}

impl WheelRows {
    /// Fills in all but the controls.
    fn prepare(
        &mut self,
        wheel: &Wheel,
        [chassis, body]: [&BodyState; 2],
        shares: [Unit; 2],
        guard: &mut Guard,
    ) {
        let frame = &chassis.frame;
        let arm = frame
            .axes
            .inner_of(Point::from_vec3(body.position - chassis.position).within(FARTHEST));
        let astray: V3<24> = (arm - wheel.mount).widen::<16>().round_guarded(guard);
        let mut levers = |moment: Point, body: &BodyState| -> V3<24> {
            moment
                .stretch(body.frame.inverse_gyration)
                .round_guarded(guard)
        };
        let ahead = levers(V3([arm[1], arm[2], arm[0]]), chassis);
        let behind = levers(V3([arm[2], arm[0], arm[1]]), chassis);
        let centres = shares[0].convert::<16>() + shares[1].convert();
        unroll!(axis in [0, 1, 2] => {
            let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
            let lever = V3::on_axis(last, behind[last]) - V3::on_axis(next, ahead[next]);
            self.rows.along[axis] = Row::new(lever, shares[0], centres, astray[axis]);
        });

        // Turns are measured at the rim, and about the wheel's own axes: about any others, its fast
        // spin would leak into them.
        let own_axes = frame.axes.relative(&body.frame.axes);
        let askew: V3<30> = wheel.aim.cross(own_axes.0[1]).round();
        let (at_rim, rims) = (
            levers(V3::splat(-wheel.radius), chassis),
            levers(V3::splat(wheel.radius), body),
        );
        unroll!(axis in [0, 1, 2] => {
            let about = own_axes.0[axis];
            let own = (rims[axis] * rims[axis]).round::<16>().scaled(shares[1]);
            let error = (askew.along(about) * wheel.radius).round();
            self.rows.about[axis] = Row::new(about.stretch(at_rim).round(), shares[0], own, error);
        });
        self.rows.rims = rims;
        self.spring = Spring::new(&self.rows[STRUT], wheel.drag);
    }
}

impl VehicleState {
    /// Turns the steering toward where the driver wants it.
    fn turn_steering(&mut self) {
        if self.steered == self.steer {
            return;
        }
        let (left, right) = (
            self.steered.saturating_sub(self.steering_step),
            self.steered.saturating_add(self.steering_step),
        );
        self.steered = self.steer.max(left).min(right);
        for wheel in self.wheels[..self.wheel_count.into()]
            .iter_mut()
            .filter(|wheel| wheel.steering != Fx::ZERO)
        {
            // For all wheels to circle one point, cot(own angle) = cot(axle's angle) - ackermann.
            let (sin, cos) = narrow_sin_cos(wheel.steering.scaled(self.steered));
            wheel.aim = V3([sin, Fx::ZERO, sin.scaled(wheel.ackermann) - cos])
                .direction()
                .unwrap_or(wheel.aim);
        }
    }
}

impl Rig<'_> {
    pub fn prepare(&mut self) {
        self.state.turn_steering();
        let axes = &self.bodies[self.state.chassis].frame.axes;
        self.rows.axes = per_axis!(i => axes.0[i].convert());
        for (rows, wheel) in self.rows.wheels.iter_mut().zip(self.state.wheels()) {
            let parts = [&self.bodies[self.state.chassis], &self.bodies[wheel.body]];
            rows.prepare(
                wheel,
                parts,
                [self.state.chassis_share, wheel.share],
                self.guard,
            );
        }
        self.apply_controls();
        self.weigh_clutches();
    }

    /// Calls `work` with one wheel's joint.
    #[inline(always)]
    pub(super) fn with_wheel<T>(
        &mut self,
        index: usize,
        work: impl FnOnce(&mut Wheel, &WheelRows, &mut Link<'_>) -> T,
    ) -> T
    where
        T: Default,
    {
        let wheel = &mut self.state.wheels[index];
        let Ok(bodies) = self
            .motions
            .get_disjoint_mut([self.state.chassis.slot(), wheel.body.slot()])
        else {
            return T::default();
        };
        let rows = &self.rows.wheels[index];
        let mut link = Link {
            bodies,
            shares: [self.state.chassis_share, wheel.share],
            rows: &rows.rows,
            axes: &self.rows.axes,
            guard: self.guard,
            pushed: V3::ZERO,
        };
        let result = work(wheel, rows, &mut link);
        link.close();
        result
    }

    /// Applies the engine, and the last step's impulses again.
    pub fn warm_start(&mut self) {
        let from_clutches = self.clutch_impulses();
        for (index, &from_clutches) in from_clutches
            .iter()
            .enumerate()
            .take(self.state.wheel_count.into())
        {
            self.with_wheel(index, |Wheel { impulses, .. }, rows, link| {
                unroll!(i in [0, 1] => {
                    link.push(HUB[i], impulses.hub[i]);
                    link.push(AXLE[i], impulses.axle[i]);
                });
                link.push(STRUT, impulses.spring + impulses.stop);
                link.push(
                    SPIN,
                    (rows.drive + impulses.brake).saturating_add(from_clutches),
                );
            });
        }
    }

    /// Solves the springs and anti-roll bars, once in each substep.
    pub fn solve_springs(&mut self) {
        for index in 0..self.state.wheel_count.into() {
            let partner_rise =
                self.rows.wheels[self.state.wheels[index].partner as usize].rows[STRUT].error;
            self.with_wheel(index, |wheel, rows, link| {
                let rise = rows.rows[STRUT].error;
                let load =
                    wheel.preload.widen::<24>() + wheel.stiffness * rise + wheel.anti_roll * rise
                        - wheel.anti_roll * partner_rise;
                let load = load.round_guarded(link.guard);
                rows.spring.solve(link, &mut wheel.impulses.spring, load);
            });
        }
    }

    /// Solves the rest of each wheel's joint, from wheel `first` on. It stops after one that has hit something, and
    /// returns that.
    #[inline(never)]
    pub fn solve_wheels(&mut self, first: usize, is_correcting: bool) -> Option<usize> {
        let timing = self.timing;
        let correcting = is_correcting.then(|| correction_rate(timing));
        (first..self.state.wheel_count.into()).find(|&index| {
            self.with_wheel(
                index,
                |Wheel {
                     impulses, travel, ..
                 },
                 rows,
                 link| {
                    link.brake(&mut impulses.brake, rows.grip);
                    let mut changes =
                        [link.limit(&mut impulses.stop, *travel, correcting, timing); 3];
                    unroll!(i in [0, 1] => {
                        link.lock(AXLE[i], &mut impulses.axle[i], correcting);
                        changes[i] = link.lock(HUB[i], &mut impulses.hub[i], correcting);
                    });
                    !Fx::all_under(&changes, WHEEL_JOLT)
                },
            )
        })
    }

    /// Brings the joints' errors up to date after the bodies have moved.
    pub fn follow(&mut self) {
        let VehicleRows { wheels, axes, .. } = &mut *self.rows;
        let chassis = &self.movements[self.state.chassis.slot()];
        let carried = per_axis!(i => axes[i].dot(chassis.linear));
        for (rows, wheel) in wheels.iter_mut().zip(self.state.wheels()) {
            let wheel = &self.movements[wheel.body.slot()];
            let shift = per_axis!(i => axes[i].dot(wheel.linear) - carried[i]);
            rows.rows
                .follow(shift, [&chassis.angular, &wheel.angular], self.guard);
        }
    }
}
