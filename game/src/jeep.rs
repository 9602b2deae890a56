//! The stock jeep: about 1,500 kg, with four driven wheels.

use truestep::{AxleDef, Differential, TorquePoint, VehicleDef, real, vec3};

const fn axle(offset: truestep::Real) -> AxleDef {
    let mut axle = AxleDef::new(offset);
    axle.track = real!(1.6);
    axle.wheel_radius = real!(0.4);
    axle.wheel_width = real!(0.28);
    axle.wheel_mass = real!(40);
    axle.stiffness = real!(30000);
    axle.damping = real!(3000);
    axle.bump_travel = real!(0.22);
    axle.droop_travel = real!(0.18);
    axle.anti_roll = real!(10000);
    axle.brake_torque = real!(2500);
    axle.differential = Differential::LimitedSlip(real!(600));
    axle
}

const FRONT: AxleDef = {
    let mut axle = axle(real!(1.25));
    axle.steering = real!(0.5235987756); // 30 degrees
    axle.drive = real!(0.45);
    axle
};

const REAR: AxleDef = {
    let mut axle = axle(real!(-1.25));
    axle.steering = real!(0);
    axle.drive = real!(0.55);
    axle
};

const TORQUE_CURVE: [TorquePoint; 3] = [
    TorquePoint {
        speed: real!(8),
        torque: real!(3400),
    },
    TorquePoint {
        speed: real!(20),
        torque: real!(1700),
    },
    TorquePoint {
        speed: real!(32),
        torque: real!(0),
    },
];

/// The jeep, at rest on the origin and facing +x. A level's `[[vehicle]]` starts from this.
pub const JEEP: VehicleDef<'static> = {
    let mut jeep = VehicleDef::new(&[FRONT, REAR], &TORQUE_CURVE);
    jeep.chassis_size = vec3!(3.7, 0.6, 1.3);
    jeep.chassis_mass = real!(1340);
    jeep.centre_height = real!(0.62);
    jeep.tyre_friction = real!(0.8);
    jeep.reverse_speed = real!(8);
    jeep.centre_differential = Differential::LimitedSlip(real!(1500));
    jeep.steering_speed = real!(2.5);
    jeep.coast_torque = real!(250);
    jeep
};
