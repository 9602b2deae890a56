//! The stock jeep: about 1,500 kg, with four driven wheels.

use truestep::{AxleDef, Differential, TorquePoint, VehicleDef, real, vec3};

const fn axle(offset: truestep::Real) -> AxleDef {
    AxleDef::new(offset)
        .track(real!(1.6))
        .wheel_radius(real!(0.4))
        .wheel_width(real!(0.28))
        .wheel_mass(real!(40))
        .stiffness(real!(30000))
        .damping(real!(3000))
        .bump_travel(real!(0.22))
        .droop_travel(real!(0.18))
        .anti_roll(real!(10000))
        .brake_torque(real!(2500))
        .differential(Differential::LimitedSlip(real!(600)))
}

const FRONT: AxleDef = axle(real!(1.25))
    .steering(real!(0.5235987756)) // 30 degrees
    .drive(real!(0.45));

const REAR: AxleDef = axle(real!(-1.25)).steering(real!(0)).drive(real!(0.55));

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
pub const JEEP: VehicleDef<'static> = VehicleDef::new(&[FRONT, REAR], &TORQUE_CURVE)
    .chassis_size(vec3!(3.7, 0.6, 1.3))
    .chassis_mass(real!(1340))
    .centre_height(real!(0.62))
    .tyre_friction(real!(0.8))
    .reverse_speed(real!(8))
    .centre_differential(Differential::LimitedSlip(real!(1500)))
    .steering_speed(real!(2.5))
    .coast_torque(real!(250));
