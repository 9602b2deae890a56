//! The joint between a wheel and its chassis: it slides up and down, steers, and spins.

use bytemuck::{Pod, Zeroable};

use super::VehicleState;
use super::row::{Link, Row, Spring};
use super::state::{MAX_WHEELS, Wheel};
use crate::dynamics::{BodyState, Motion, Movement, Timing};
use crate::math::{Fx, Guard, Length, Point, Speed, Unit, V3, fx, narrow_sin_cos};

/// A wheel is never farther than this from its chassis, in metres, unless a step was flagged.
const FARTHEST: Length = fx!(120);

/// A wheel's joint, for one step.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct WheelRows {
    /// Hold its centre fore and aft, and sideways.
    hub: [Row; 2],
    /// Hold the direction of its axle.
    axle: [Row; 2],
    /// Its error is how far the wheel has risen.
    strut: Row,
    spring: Spring,
    /// Its speed is that of the tyre's tread.
    pub spin: Row,
    /// The engine's impulse and the most that the brake gives, in each substep.
    pub drive: Speed,
    pub grip: Speed,
}

/// A vehicle's joints, for one step.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct VehicleRows {
    pub(super) wheels: [WheelRows; MAX_WHEELS],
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
    fn new(
        wheel: &Wheel,
        [chassis, body]: [&BodyState; 2],
        shares: [Unit; 2],
        guard: &mut Guard,
    ) -> Self {
        let frame = &chassis.frame;
        let arm = frame
            .axes
            .inner_of(Point::from_vec3(body.position - chassis.position).within(FARTHEST));
        let astray: V3<24> = (arm - wheel.mount).widen::<16>().round_guarded(guard);
        let mut lever = |moment: Point, body: &BodyState| {
            moment
                .stretch(body.frame.inverse_gyration)
                .round_guarded(guard)
        };
        let mut slide = |axis: usize| {
            let (next, last) = ((axis + 1) % 3, (axis + 2) % 3);
            let moment = V3::on_axis(last, arm[next]) - V3::on_axis(next, arm[last]);
            Row::new(
                frame.axes.0[axis].convert(),
                [lever(moment, chassis), V3::ZERO],
                shares,
                astray[axis],
            )
        };
        let (hub, strut) = ([slide(0), slide(2)], slide(1));

        // Turns are measured at the rim, and about the wheel's own axes: about any others, its fast
        // spin would leak into them.
        let own_axes = frame.axes.relative(&body.frame.axes);
        let askew: V3<30> = wheel.aim.cross(own_axes.0[1]).round();
        let mut turn = |axis: usize| {
            let about = own_axes.0[axis];
            let levers = [
                lever(about.reach(-wheel.radius), chassis),
                lever(V3::on_axis(axis, wheel.radius), body),
            ];
            Row::new(
                V3::ZERO,
                levers,
                shares,
                (askew.along(about) * wheel.radius).round(),
            )
        };
        let (axle, spin) = ([turn(0), turn(2)], turn(1));
        Self {
            hub,
            axle,
            strut,
            spring: Spring::new(&strut, wheel.drag),
            spin,
            drive: Fx::ZERO,
            grip: Fx::ZERO,
        }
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
        for (rows, wheel) in self.rows.wheels.iter_mut().zip(self.state.wheels()) {
            let parts = [&self.bodies[self.state.chassis], &self.bodies[wheel.body]];
            *rows = WheelRows::new(
                wheel,
                parts,
                [self.state.chassis_share, wheel.share],
                self.guard,
            );
        }
        self.apply_controls();
    }

    /// Calls `work` with one wheel's joint.
    #[inline]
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
        let mut link = Link {
            bodies,
            shares: [self.state.chassis_share, wheel.share],
            guard: self.guard,
        };
        work(wheel, &self.rows.wheels[index], &mut link)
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
                let all = [
                    (&rows.hub[0], impulses.hub[0]),
                    (&rows.hub[1], impulses.hub[1]),
                    (&rows.strut, impulses.spring + impulses.stop),
                    (&rows.axle[0], impulses.axle[0]),
                    (&rows.axle[1], impulses.axle[1]),
                    (
                        &rows.spin,
                        (rows.drive + impulses.brake).saturating_add(from_clutches),
                    ),
                ];
                for (row, impulse) in all {
                    row.push(link, impulse);
                }
            });
        }
    }

    /// Solves the springs and anti-roll bars, once in each substep.
    pub fn solve_springs(&mut self) {
        for index in 0..self.state.wheel_count.into() {
            let partner_rise = self.rows.wheels[self.state.wheels[index].partner as usize]
                .strut
                .error;
            self.with_wheel(index, |wheel, rows, link| {
                let rise = rows.strut.error;
                let load =
                    wheel.preload.widen::<24>() + wheel.stiffness * rise + wheel.anti_roll * rise
                        - wheel.anti_roll * partner_rise;
                let load = load.round_guarded(link.guard);
                rows.spring
                    .solve(&rows.strut, link, &mut wheel.impulses.spring, load);
            });
        }
    }

    /// Solves the rest of one wheel's joint, and returns the most that this changed its speed.
    pub fn solve_wheel(&mut self, index: usize, correcting: bool) -> Speed {
        let timing = self.timing;
        self.with_wheel(
            index,
            |Wheel {
                 impulses, travel, ..
             },
             rows,
             link| {
                rows.spin.brake(link, &mut impulses.brake, rows.grip);
                let mut jolt = rows
                    .strut
                    .limit(link, &mut impulses.stop, *travel, correcting, timing)
                    .abs();
                for i in 0..2 {
                    rows.axle[i].lock(link, &mut impulses.axle[i], correcting, timing);
                    jolt = jolt.max(
                        rows.hub[i]
                            .lock(link, &mut impulses.hub[i], correcting, timing)
                            .abs(),
                    );
                }
                jolt
            },
        )
    }

    /// Brings the joints' errors up to date after the bodies have moved.
    pub fn follow(&mut self) {
        for (rows, wheel) in self.rows.wheels.iter_mut().zip(self.state.wheels()) {
            let moved = [
                &self.movements[self.state.chassis.slot()],
                &self.movements[wheel.body.slot()],
            ];
            for row in rows
                .hub
                .iter_mut()
                .chain(&mut rows.axle)
                .chain([&mut rows.strut])
            {
                row.follow(moved, self.guard);
            }
        }
    }
}
