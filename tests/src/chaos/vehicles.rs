//! Random vehicles.

use truestep::{AxleDef, Controls, Differential, Error, Real, TorquePoint, VehicleDef, VehicleId};
use truestep_game::jeep::JEEP;

use super::Chaos;
use crate::r;

impl Chaos {
    pub(super) fn add_vehicle(&mut self) -> Result<(), Error> {
        let mut axles = JEEP.axles.to_vec();
        let mut def: VehicleDef<'_> = JEEP;
        let curve = [
            TorquePoint::new(Real::ZERO, self.value([0.0, 4000.0], [0.0, 9e5])),
            TorquePoint::new(self.value([5.0, 30.0], [0.001, 500.0]), r(100)),
        ];
        if self.one_in(2) {
            axles.resize(1 + self.rng.below(4) as usize, AxleDef::new(Real::ZERO));
            axles.iter_mut().for_each(|axle| self.vary(axle));
            def.chassis_mass = self.value([500.0, 3000.0], [40.0, 1e9]);
            def.chassis_size.y = self.value([0.4, 0.8], [0.01, 100.0]);
            def.centre_differential = Differential::Locked;
            (def.axles, def.torque_curve) = (&axles, &curve);
        }
        (def.pose, def.velocity) = (self.pose(), self.vector(10.0, 390.0));
        self.world.add_vehicle(def).map(drop)
    }

    /// Changes one thing, so that most definitions stay valid.
    fn vary(&mut self, axle: &mut AxleDef) {
        match self.rng.below(9) {
            0 => axle.offset = self.value([-2.0, 2.0], [-15.0, 15.0]),
            1 => axle.track = self.value([1.0, 2.0], [0.0, 30.0]),
            2 => axle.wheel_radius = self.value([0.3, 0.5], [0.005, 15.0]),
            3 => axle.wheel_width = self.value([0.1, 0.5], [0.01, 100.0]),
            4 => axle.wheel_mass = self.value([20.0, 60.0], [2.5, 640.0]),
            5 => {
                (axle.stiffness, axle.anti_roll) = (
                    self.value([2e4, 6e4], [0.0, 2.4e6]),
                    self.value([0.0, 2e4], [0.0, 2.4e6]),
                )
            }
            6 => axle.damping = self.value([1e3, 4e3], [0.0, 2.4e6]),
            7 => {
                (axle.bump_travel, axle.droop_travel) = (
                    self.value([0.1, 0.3], [0.0, 10.0]),
                    self.value([0.1, 0.3], [0.0, 10.0]),
                )
            }
            _ => {
                (axle.steering, axle.differential) = (
                    self.value([-0.5, 0.5], [-1.047, 1.047]),
                    Differential::Locked,
                )
            }
        }
    }

    pub(super) fn any_vehicle(&mut self) -> VehicleId {
        let pick = self.rng.below(2);
        self.world
            .vehicles()
            .nth(pick as usize)
            .map_or(VehicleId::from_bits(0), |vehicle| vehicle.id())
    }

    pub(super) fn drive(&mut self) -> Result<(), Error> {
        let brake = if self.one_in(4) {
            self.between(0.0, 2.0).min(Real::ONE)
        } else {
            Real::ZERO
        };
        let controls = Controls::new(self.between(-1.0, 1.0), brake, self.between(-1.0, 1.0));
        let vehicle = self.any_vehicle();
        self.world.set_controls(vehicle, controls)
    }
}
