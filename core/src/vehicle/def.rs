//! What a user says about a vehicle.

use crate::setters::setters;
use crate::{Pose, Real, Vec3, real, vec3};

/// A vehicle to be added: a box for a chassis, on one to four axles. It faces its own +x.
///
/// It starts with its springs bearing its weight and its wheels rolling at its velocity.
///
/// ```
/// use truestep::*;
///
/// const AXLES: [AxleDef; 2] =
///     [AxleDef::new(real!(1.25)).steering(math::radians(real!(30))), AxleDef::new(real!(-1.25))];
/// const ENGINE: [TorquePoint; 2] =
///     [TorquePoint::new(real!(0), real!(3000)), TorquePoint::new(real!(30), real!(0))];
///
/// let capacity = Capacity::new().vehicles(1);
/// let mut world = World::new(WorldDef::new(), capacity, vec![0; capacity.words()])?;
/// world.add_body(BodyDef::fixed(Shape::plane()))?;
/// let car = world.add_vehicle(VehicleDef::new(&AXLES, &ENGINE))?;
/// world.set_controls(car, Controls::new(real!(1), real!(0), real!(0)))?;
/// for _ in 0..120 {
///     world.step();
/// }
/// assert!(world.vehicle(car)?.speed() > real!(5));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VehicleDef<'a> {
    /// The point on the ground under the chassis's centre, and the way it faces.
    pub pose: Pose,
    /// In metres a second, in world axes.
    pub velocity: Vec3,
    /// The chassis's length, height and width, in metres. Default: 3.7, 0.6, 1.3.
    pub chassis_size: Vec3,
    /// In kilograms, without the wheels. Default: 1,340.
    pub chassis_mass: Real,
    /// The height of the chassis's centre, which is its centre of mass, in metres. Default: 0.62.
    /// Range: [`CENTRE_HEIGHT`](crate::limits::CENTRE_HEIGHT).
    pub centre_height: Real,
    /// The friction of the wheels. Default: 0.8.
    pub tyre_friction: Real,
    /// One to four, with two to eight wheels in all.
    pub axles: &'a [AxleDef],
    /// One to eight points, by rising speed. The torque is level before the first and after the last.
    pub torque_curve: &'a [TorquePoint],
    /// The top speed in reverse, in metres a second. Default: 8.
    pub reverse_speed: Real,
    /// Between each driven axle and the next. Default: open.
    pub centre_differential: Differential,
    /// How fast the wheels steer, in radians a second. Default: 2.5.
    /// Range: [`STEERING_SPEED`](crate::limits::STEERING_SPEED).
    pub steering_speed: Real,
    /// What slows the wheels with the throttle closed, in newton metres at all of them together.
    /// Default: 250.
    pub coast_torque: Real,
}

impl<'a> VehicleDef<'a> {
    /// A vehicle the size of a car, at rest at the origin.
    #[must_use]
    pub const fn new(axles: &'a [AxleDef], torque_curve: &'a [TorquePoint]) -> Self {
        Self {
            pose: Pose::IDENTITY,
            velocity: Vec3::ZERO,
            chassis_size: vec3!(3.7, 0.6, 1.3),
            chassis_mass: real!(1340),
            centre_height: real!(0.62),
            tyre_friction: real!(0.8),
            axles,
            torque_curve,
            reverse_speed: real!(8),
            centre_differential: Differential::Open,
            steering_speed: real!(2.5),
            coast_torque: real!(250),
        }
    }

    setters!(pose);

    setters! {
        pose: Pose,
        velocity: Vec3,
        chassis_size: Vec3,
        chassis_mass: Real,
        centre_height: Real,
        tyre_friction: Real,
        reverse_speed: Real,
        centre_differential: Differential,
        steering_speed: Real,
        coast_torque: Real,
    }
}

/// An axle with a wheel at each end, or one in the middle. Each wheel has its own spring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct AxleDef {
    /// How far it is ahead of the chassis's centre, in metres.
    /// Range: [`AXLE_OFFSET`](crate::limits::AXLE_OFFSET).
    pub offset: Real,
    /// The distance between its wheels' centres, in metres, or 0 for a single wheel. Default: 1.6.
    /// Range: [`TRACK`](crate::limits::TRACK).
    pub track: Real,
    /// In metres. Default: 0.4.
    pub wheel_radius: Real,
    /// In metres. Default: 0.28.
    pub wheel_width: Real,
    /// Of each wheel, in kilograms. Default: 40.
    /// Range, against the other axles: [`WHEEL_MASS_RATIO`](crate::limits::WHEEL_MASS_RATIO).
    pub wheel_mass: Real,
    /// Of each spring, in newtons a metre. Default: 30,000.
    pub stiffness: Real,
    /// Of each damper, in newton seconds a metre. Default: 3,000.
    pub damping: Real,
    /// How far a wheel can rise from where it rests, in metres. Default: 0.22.
    /// Range: [`WHEEL_TRAVEL`](crate::limits::WHEEL_TRAVEL).
    pub bump_travel: Real,
    /// How far it can drop, in metres. Default: 0.18.
    /// Range: [`WHEEL_TRAVEL`](crate::limits::WHEEL_TRAVEL).
    pub droop_travel: Real,
    /// The force at each wheel per metre that it is above the other, in newtons. Default: 0.
    pub anti_roll: Real,
    /// The angle at full right, in radians. Negative for rear steering. The inner wheel turns more
    /// than the outer, so that both circle one point (Ackermann). Default: 0.
    /// Range: [`STEERING`](crate::limits::STEERING).
    pub steering: Real,
    /// Its part of the engine's torque, against the other axles' parts. Default: 1.
    /// Range: [`DRIVE`](crate::limits::DRIVE).
    pub drive: Real,
    /// At each wheel, just short of full brake, in newton metres. Default: 2,500.
    pub brake_torque: Real,
    /// Between its two wheels. Default: open.
    pub differential: Differential,
}

impl AxleDef {
    /// A driven, unsteered axle of a car, `offset` metres ahead of the centre.
    #[must_use]
    pub const fn new(offset: Real) -> Self {
        Self {
            offset,
            track: real!(1.6),
            wheel_radius: real!(0.4),
            wheel_width: real!(0.28),
            wheel_mass: real!(40),
            stiffness: real!(30_000),
            damping: real!(3000),
            bump_travel: real!(0.22),
            droop_travel: real!(0.18),
            anti_roll: Real::ZERO,
            steering: Real::ZERO,
            drive: Real::ONE,
            brake_torque: real!(2500),
            differential: Differential::Open,
        }
    }

    setters! {
        track: Real,
        wheel_radius: Real,
        wheel_width: Real,
        wheel_mass: Real,
        stiffness: Real,
        damping: Real,
        bump_travel: Real,
        droop_travel: Real,
        anti_roll: Real,
        steering: Real,
        drive: Real,
        brake_torque: Real,
        differential: Differential,
    }

    /// Each wheel's distance to the right of the middle.
    pub(super) fn sides(&self) -> impl Iterator<Item = Real> + use<> {
        let half = self.track / 2;
        [-half, half]
            .into_iter()
            .take(if self.track == 0 { 1 } else { 2 })
    }
}

/// A point of the engine's curve, with the gears folded in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TorquePoint {
    /// The speed of the driven tyres, in metres a second.
    pub speed: Real,
    /// At full throttle, in newton metres at all wheels together.
    pub torque: Real,
}

impl TorquePoint {
    /// A point from its parts.
    #[must_use]
    pub const fn new(speed: Real, torque: Real) -> Self {
        Self { speed, torque }
    }
}

/// How two wheels, or two axles, share their speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Differential {
    /// Each gets its torque and turns freely, so the one with the least grip spins.
    Open,
    /// A clutch passes torque from the faster to the slower: up to this many newton metres at full
    /// throttle, and less in proportion.
    LimitedSlip(Real),
    /// They turn together.
    Locked,
}

/// What the driver does. It holds until it is set again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Controls {
    /// From -1, full reverse, to 1.
    pub throttle: Real,
    /// From 0 to 1. Exactly 1 locks the wheels, whatever their brake torque.
    pub brake: Real,
    /// From -1, full left, to 1.
    pub steer: Real,
}

impl Controls {
    /// Controls from their parts.
    #[must_use]
    pub const fn new(throttle: Real, brake: Real, steer: Real) -> Self {
        Self {
            throttle,
            brake,
            steer,
        }
    }

    setters!(throttle: Real, brake: Real, steer: Real);
}
