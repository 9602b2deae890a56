//! Vehicles: a chassis, and wheels that are bodies too.

use truestep::{AxleDef, Controls, Differential, Real, TorquePoint, VehicleDef, VehicleId};

use crate::bodies::TsBody;
use crate::handles::Handle;
use crate::maths::{TsPose, TsReal, TsVec3, real};
use crate::pointers::{items, put, read};
use crate::status::{Fault, Result, TsStatus};
use crate::world::{TsWorld, adding, changing, reading};

/// Names a vehicle.
pub type TsVehicle = u64;

/// As the torque of a differential's limited slip: no slip at all. Zero is an open one.
pub const TS_LOCKED_DIFFERENTIAL: TsReal = -1;

/// An axle. Start from `ts_axle`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct TsAxle {
    /// How far it is ahead of the chassis's centre.
    pub offset: TsReal,
    /// Between its wheels, or 0 for a single one. Default: 1.6.
    pub track: TsReal,
    /// Default: 0.4.
    pub wheel_radius: TsReal,
    /// Default: 0.28.
    pub wheel_width: TsReal,
    /// Of each. Default: 40.
    pub wheel_mass: TsReal,
    /// Of each spring. Default: 30,000.
    pub stiffness: TsReal,
    /// Of each damper. Default: 3,000.
    pub damping: TsReal,
    /// How far a wheel can rise from where it rests. Default: 0.22.
    pub bump_travel: TsReal,
    /// How far it can drop. Default: 0.18.
    pub droop_travel: TsReal,
    /// Newtons at each wheel for a metre that it is above the other. Default: 0.
    pub anti_roll: TsReal,
    /// The angle at full right. Default: 0.
    pub steering: TsReal,
    /// Its part of the engine's torque, against the other axles'. Default: 1.
    pub drive: TsReal,
    /// At each wheel. Default: 2,500.
    pub brake_torque: TsReal,
    /// The torque of the limited slip between its wheels. Default: 0.
    pub differential: TsReal,
}

/// A point of an engine's curve, with the gears folded in.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct TsTorquePoint {
    /// Of the driven tyres.
    pub speed: TsReal,
    /// At full throttle, at all wheels together.
    pub torque: TsReal,
}

/// A vehicle to add. It faces its own +x. Start from `ts_vehicle_def`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct TsVehicleDef {
    /// The point on the ground under its centre, and the way that it faces.
    pub pose: TsPose,
    /// Its wheels roll to match.
    pub velocity: TsVec3,
    /// Length, height and width. Default: 3.7, 0.6, 1.3.
    pub chassis_size: TsVec3,
    /// Without the wheels. Default: 1,340.
    pub chassis_mass: TsReal,
    /// Of the chassis's centre of mass. Default: 0.62.
    pub centre_height: TsReal,
    /// Default: 0.8.
    pub tyre_friction: TsReal,
    /// The top speed in reverse. Default: 8.
    pub reverse_speed: TsReal,
    /// Radians a second. Default: 2.5.
    pub steering_speed: TsReal,
    /// What slows the wheels with the throttle closed. Default: 250.
    pub coast_torque: TsReal,
    /// The torque of the limited slip between each driven axle and the next. Default: 0.
    pub centre_differential: TsReal,
    /// They are copied.
    pub axles: *const TsAxle,
    /// One to four, with two to eight wheels in all.
    pub axle_count: usize,
    /// By rising speed. They are copied.
    pub torque_curve: *const TsTorquePoint,
    /// One to eight.
    pub torque_count: usize,
}

/// A vehicle as it stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct TsVehicleState {
    /// Forward, in metres a second.
    pub speed: TsReal,
    /// Read it, push it or move it as any body.
    pub chassis: TsBody,
    /// Axle by axle. The rest are zero.
    pub wheels: [TsBody; 8],
}

fn differential(torque: TsReal) -> Differential {
    match torque {
        0 => Differential::Open,
        TS_LOCKED_DIFFERENTIAL => Differential::Locked,
        _ => Differential::LimitedSlip(real(torque)),
    }
}

impl TsAxle {
    fn def(&self) -> AxleDef {
        let mut def = AxleDef::new(real(self.offset));
        def.track = real(self.track);
        def.wheel_radius = real(self.wheel_radius);
        def.wheel_width = real(self.wheel_width);
        def.wheel_mass = real(self.wheel_mass);
        def.stiffness = real(self.stiffness);
        def.damping = real(self.damping);
        def.bump_travel = real(self.bump_travel);
        def.droop_travel = real(self.droop_travel);
        def.anti_roll = real(self.anti_roll);
        def.steering = real(self.steering);
        def.drive = real(self.drive);
        def.brake_torque = real(self.brake_torque);
        def.differential = differential(self.differential);
        def
    }
}

fn gather<T, U, const MOST: usize>(
    all: &[T],
    convert: impl Fn(&T) -> U,
) -> Result<heapless::Vec<U, MOST>> {
    match all.len() <= MOST {
        true => Ok(all.iter().map(convert).collect()),
        false => Err(Fault::out_of_range(
            "a vehicle may have up to 4 axles, and 8 points of torque",
        )),
    }
}

/// The defaults, for an axle that is so far ahead.
#[unsafe(no_mangle)]
pub extern "C" fn ts_axle(offset: TsReal) -> TsAxle {
    let def = AxleDef::new(real(offset));
    TsAxle {
        offset: def.offset.to_bits(),
        track: def.track.to_bits(),
        wheel_radius: def.wheel_radius.to_bits(),
        wheel_width: def.wheel_width.to_bits(),
        wheel_mass: def.wheel_mass.to_bits(),
        stiffness: def.stiffness.to_bits(),
        damping: def.damping.to_bits(),
        bump_travel: def.bump_travel.to_bits(),
        droop_travel: def.droop_travel.to_bits(),
        anti_roll: def.anti_roll.to_bits(),
        steering: def.steering.to_bits(),
        drive: def.drive.to_bits(),
        brake_torque: def.brake_torque.to_bits(),
        differential: 0,
    }
}

/// The defaults, at the origin.
#[unsafe(no_mangle)]
pub extern "C" fn ts_vehicle_def(
    axles: *const TsAxle,
    axle_count: usize,
    torque_curve: *const TsTorquePoint,
    torque_count: usize,
) -> TsVehicleDef {
    let def = VehicleDef::new(&[], &[]);
    TsVehicleDef {
        pose: def.pose.into(),
        velocity: def.velocity.into(),
        chassis_size: def.chassis_size.into(),
        chassis_mass: def.chassis_mass.to_bits(),
        centre_height: def.centre_height.to_bits(),
        tyre_friction: def.tyre_friction.to_bits(),
        reverse_speed: def.reverse_speed.to_bits(),
        steering_speed: def.steering_speed.to_bits(),
        coast_torque: def.coast_torque.to_bits(),
        centre_differential: 0,
        axles,
        axle_count,
        torque_curve,
        torque_count,
    }
}

/// Adds a vehicle, at rest on its springs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_add_vehicle(
    world: *mut TsWorld,
    def: *const TsVehicleDef,
    vehicle: *mut TsVehicle,
) -> TsStatus {
    adding(world, vehicle, |engine| {
        let own = read(def)?;
        let axles = gather::<_, _, 4>(items(own.axles, own.axle_count)?, TsAxle::def)?;
        let point = |point: &TsTorquePoint| TorquePoint::new(real(point.speed), real(point.torque));
        let curve = gather::<_, _, 8>(items(own.torque_curve, own.torque_count)?, point)?;
        let mut def = VehicleDef::new(&axles, &curve);
        (def.pose, def.velocity, def.chassis_size) = (
            own.pose.into(),
            own.velocity.into(),
            own.chassis_size.into(),
        );
        def.chassis_mass = real(own.chassis_mass);
        def.centre_height = real(own.centre_height);
        def.tyre_friction = real(own.tyre_friction);
        def.reverse_speed = real(own.reverse_speed);
        def.steering_speed = real(own.steering_speed);
        def.coast_torque = real(own.coast_torque);
        def.centre_differential = differential(own.centre_differential);
        Ok(engine.add_vehicle(def)?.to_c())
    })
}

/// Removes it, with its chassis and its wheels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_remove_vehicle(world: *mut TsWorld, vehicle: TsVehicle) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.remove_vehicle(VehicleId::from_c(vehicle))?)
    })
}

/// Sets its controls until the next call: `throttle` and `steer` from -1 to 1, where 1 is right, and `brake` from 0 to 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_set_controls(
    world: *mut TsWorld,
    vehicle: TsVehicle,
    throttle: TsReal,
    brake: TsReal,
    steer: TsReal,
) -> TsStatus {
    let controls = Controls::new(real(throttle), real(brake), real(steer));
    changing(world, |engine| {
        Ok(engine.set_controls(VehicleId::from_c(vehicle), controls)?)
    })
}

/// Reads a vehicle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_vehicle(
    world: *const TsWorld,
    vehicle: TsVehicle,
    state: *mut TsVehicleState,
) -> TsStatus {
    reading(world, |engine| {
        let vehicle = engine.vehicle(VehicleId::from_c(vehicle))?;
        let mut wheels = vehicle.wheels().map(|wheel| wheel.id().to_bits());
        let own = TsVehicleState {
            speed: Real::to_bits(vehicle.speed()),
            chassis: vehicle.chassis().id().to_bits(),
            wheels: core::array::from_fn(|_| wheels.next().unwrap_or(0)),
        };
        put(state, own)
    })
}
