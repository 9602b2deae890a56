//! From a vehicle's definition to its bodies and its state.

use bytemuck::Zeroable;

use super::state::{Clutch, CurvePoint, Wheel};
use super::{AxleDef, Differential, VehicleDef, VehicleState};
use crate::dynamics::Timing;
use crate::math::{Direction, Fx, Speed, Unit, V3, div, mul, mul_div};
use crate::{BodyDef, Pose, Quat, Real, Shape, Vec3, real};

/// Takes a wheel's own y, its axle, to the vehicle's left, so that it spins forward when positive.
const AXLE_TO_LEFT: Quat = Quat::new(
    real!(-0.7071067812),
    Real::ZERO,
    Real::ZERO,
    real!(0.7071067812),
);

fn part_of(value: Real, whole: Real) -> Real {
    div(value, whole).unwrap_or_default()
}

impl VehicleDef<'_> {
    /// Each wheel's axle, and its distance to the right.
    fn wheels(&self) -> impl Iterator<Item = (&AxleDef, Real)> {
        self.axles
            .iter()
            .flat_map(|axle| axle.sides().map(move |side| (axle, side)))
    }

    pub(crate) fn wheel_count(&self) -> usize {
        self.wheels().count()
    }

    /// The mass that the vehicle's impulses are divided by.
    pub(super) fn unit_mass(&self) -> Real {
        self.axles
            .iter()
            .map(|axle| axle.wheel_mass)
            .min()
            .unwrap_or(Real::ONE)
    }

    pub(super) fn least_radius(&self) -> Real {
        self.axles
            .iter()
            .map(|axle| axle.wheel_radius)
            .min()
            .unwrap_or(Real::ONE)
    }

    /// The chassis, then the wheels.
    pub(crate) fn parts(&self) -> impl Iterator<Item = BodyDef> {
        let pose = Pose::new(
            self.pose.position,
            self.pose.rotation.normalized().unwrap_or_default(),
        );
        let chassis = BodyDef::dynamic(Shape::cuboid(self.chassis_size))
            .at(pose.transform(Vec3::Y * self.centre_height))
            .rotated(pose.rotation)
            .velocity(self.velocity)
            .mass(self.chassis_mass);
        let speed = self.velocity.dot(pose.rotation.rotate(Vec3::X));
        let wheels = self.wheels().map(move |(axle, side)| {
            BodyDef::dynamic(Shape::wheel(axle.wheel_radius, axle.wheel_width))
                .at(pose.transform(Vec3::new(axle.offset, axle.wheel_radius, side)))
                .rotated(pose.rotation * AXLE_TO_LEFT)
                .velocity(self.velocity)
                .spin(pose.rotation.rotate(-Vec3::Z) * part_of(speed, axle.wheel_radius))
                .mass(axle.wheel_mass)
                .friction(self.tyre_friction)
        });
        core::iter::once(chassis).chain(wheels)
    }

    /// The part of the chassis's weight that one wheel of `axle` bears.
    ///
    /// A rigid chassis sinks by a + b x along its length. The sums of the springs' forces and moments
    /// settle a and b.
    fn weight_share(&self, axle: &AxleDef) -> Real {
        let stiffest = self
            .axles
            .iter()
            .map(|axle| axle.stiffness)
            .max()
            .unwrap_or_default();
        let sum = |term: &dyn Fn(Real) -> Real| -> Real {
            self.wheels()
                .map(|(axle, _)| mul(part_of(axle.stiffness, stiffest), term(axle.offset)))
                .sum()
        };
        let total = sum(&|_| Real::ONE);
        let middle = part_of(sum(&|x| x), total);
        let spread = part_of(sum(&|x| mul(x - middle, x - middle)), total);
        let lean = if spread > real!(0.000001) {
            part_of(mul(middle, axle.offset - middle), spread)
        } else {
            Real::ZERO
        };
        mul(
            part_of(part_of(axle.stiffness, stiffest), total),
            Real::ONE - lean,
        )
        .clamp(real!(-1), real!(1))
    }

    /// The offset of the line that the vehicle turns about.
    fn pivot(&self) -> Real {
        let unsteered = || self.axles.iter().filter(|axle| axle.steering == 0);
        part_of(
            unsteered().map(|axle| axle.offset).sum(),
            Real::from_num(unsteered().count()),
        )
    }
}

/// Turns forces into a vehicle's impulses.
struct Units<'a> {
    mass: Real,
    timing: &'a Timing,
}

impl Units<'_> {
    fn force(&self, force: Real) -> Speed {
        Fx::from_real(self.timing.per_substep(part_of(force, self.mass)))
    }

    fn torque(&self, torque: Real, radius: Real) -> Speed {
        Fx::from_real(
            self.timing
                .per_substep(part_of(part_of(torque, self.mass), radius)),
        )
    }
}

impl VehicleState {
    /// `def` is valid, and `gravity` is a length. The bodies are still to be set.
    pub fn new(def: &VehicleDef<'_>, gravity: Real, timing: &Timing) -> Self {
        let units = Units {
            mass: def.unit_mass(),
            timing,
        };
        let widest = def
            .axles
            .iter()
            .map(|axle| axle.steering.abs())
            .max()
            .unwrap_or_default();
        let steering_step =
            div(def.steering_speed / i64::from(timing.rate), widest).unwrap_or(Real::ONE);
        let mut vehicle = Self {
            chassis_share: Unit::quotient(units.mass, def.chassis_mass),
            steering_step: Fx::from_real(steering_step.min(Real::ONE)),
            reverse_speed: Fx::from_real(def.reverse_speed),
            curve_count: def.torque_curve.len() as u8,
            ..Self::zeroed()
        };
        for (stored, point) in vehicle.curve.iter_mut().zip(def.torque_curve) {
            *stored = CurvePoint {
                speed: Fx::from_real(point.speed),
                force: units.torque(point.torque, def.least_radius()),
            };
        }
        let mut last_driven = None;
        for axle in def.axles {
            let (first, count) = (vehicle.wheel_count, axle.sides().count() as u8);
            for (side, end) in axle.sides().zip(0..) {
                let wheel = Wheel::new(def, axle, side, gravity, &units);
                vehicle.wheels[usize::from(first + end)] = Wheel {
                    partner: (first + count - 1 - end).into(),
                    ..wheel
                };
            }
            vehicle.wheel_count += count;
            if count == 2 {
                vehicle.add_clutch(
                    axle.differential,
                    [[first, 1], [first + 1, 1]],
                    axle.wheel_radius,
                    &units,
                );
            }
            if axle.drive > 0
                && let Some(ahead) = last_driven.replace([first, count])
            {
                vehicle.add_clutch(
                    def.centre_differential,
                    [ahead, [first, count]],
                    def.least_radius(),
                    &units,
                );
            }
        }
        vehicle
    }

    fn add_clutch(
        &mut self,
        differential: Differential,
        groups: [[u8; 2]; 2],
        radius: Real,
        units: &Units<'_>,
    ) {
        let grip = match differential {
            Differential::Open => return,
            Differential::LimitedSlip(torque) => units.torque(torque, radius),
            Differential::Locked => Fx::MAX,
        };
        self.clutches[usize::from(self.clutch_count)] = Clutch {
            groups,
            grip,
            impulse: Fx::ZERO,
        };
        self.clutch_count += 1;
    }
}

impl Wheel {
    fn new(
        def: &VehicleDef<'_>,
        axle: &AxleDef,
        side: Real,
        gravity: Real,
        units: &Units<'_>,
    ) -> Self {
        let fall = mul(units.timing.per_substep(gravity), def.weight_share(axle));
        let preload =
            Speed::from_real(mul_div(fall, def.chassis_mass, units.mass).unwrap_or(Real::MAX));
        let preload = preload.within(super::row::IMPULSE_LIMIT);
        let (stiffness, anti_roll) = (units.force(axle.stiffness), units.force(axle.anti_roll));
        let wheels = axle.sides().count() as i64;
        let drive_share =
            part_of(axle.drive, def.axles.iter().map(|axle| axle.drive).sum()) / wheels;
        let mut wheel = Self {
            share: Unit::quotient(units.mass, axle.wheel_mass),
            radius: Fx::from_real(axle.wheel_radius),
            mount: V3::from_vec3(Vec3::new(
                axle.offset,
                axle.wheel_radius - def.centre_height,
                side,
            )),
            travel: [-axle.droop_travel, axle.bump_travel].map(Fx::from_real),
            preload,
            stiffness,
            anti_roll,
            drag: units.force(axle.damping)
                + stiffness.scaled(units.timing.substep.half())
                + anti_roll.scaled(units.timing.substep),
            steering: Fx::from_real(axle.steering),
            ackermann: Fx::from_real(
                part_of(side, axle.offset - def.pivot()).clamp(real!(-0.5), real!(0.5)),
            ),
            aim: -Direction::Z,
            drive_share: Fx::from_real(drive_share),
            drive: Fx::from_real(mul(
                drive_share,
                part_of(def.least_radius(), axle.wheel_radius),
            )),
            brake: units.torque(axle.brake_torque, axle.wheel_radius),
            coast: units.torque(
                def.coast_torque / def.wheel_count() as i64,
                axle.wheel_radius,
            ),
            ..Self::zeroed()
        };
        wheel.impulses.spring = -preload;
        wheel
    }
}
