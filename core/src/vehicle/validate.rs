//! The checks of a vehicle's definition.

use super::{AxleDef, Controls, Differential, VehicleDef};
use crate::limits::{self, *};
use crate::math::{V3, mul};
use crate::shape::Convex;
use crate::{Error, Real, Vec3, real, shape};

/// The most that a force, stiffness or damping may be, per kilogram of the lightest wheel. In the
/// longest substep, that changes the wheel's speed by 1,000 m/s.
const FORCE_PER_MASS: Real = real!(60_000);
/// The farthest that a wheel's rim may be from the chassis's centre, in the chassis's least radius of
/// gyration. It keeps the levers of the joints within their format.
const REACH_PER_GYRATION: i64 = 48;
/// The same in metres, however large the chassis.
const MOST_REACH: Real = real!(100);

impl VehicleDef<'_> {
    /// Makes the checks of [`World::add_vehicle`](crate::World::add_vehicle) that need no world.
    ///
    /// # Errors
    /// [`Error::OutOfRange`]: see [`limits`]. Several ranges depend on other fields: the chassis must outweigh
    /// each wheel, and forces are limited in proportion to the lightest wheel's mass.
    pub fn validate(&self) -> Result<(), Error> {
        check_count("axles", self.axles.len(), AXLES)?;
        check_count("wheels", self.wheel_count(), WHEELS)?;
        check_count("torque_curve", self.torque_curve.len(), TORQUE_POINTS)?;
        limits::check_pose(self.pose)?;
        limits::check_length("velocity", self.velocity, SPEED)?;
        limits::check_each("chassis_size", self.chassis_size, MOVING_SIZE)?;
        check("centre_height", self.centre_height, CENTRE_HEIGHT)?;
        check("tyre_friction", self.tyre_friction, FRICTION)?;
        check("reverse_speed", self.reverse_speed, SPEED)?;
        check("steering_speed", self.steering_speed, STEERING_SPEED)?;
        for axle in self.axles {
            check("wheel_mass", axle.wheel_mass, MASS)?;
            shape::check_radius("wheel_radius", axle.wheel_radius, true)?;
        }
        for axle in self.axles {
            check(
                "chassis_mass",
                self.chassis_mass,
                axle.wheel_mass..=*MASS.end(),
            )?;
            self.validate_axle(axle)?;
        }
        self.validate_engine()?;
        self.parts().try_for_each(|part| part.validate())
    }

    fn validate_axle(&self, axle: &AxleDef) -> Result<(), Error> {
        let lightest = self.unit_mass();
        check(
            "wheel_mass",
            axle.wheel_mass,
            lightest..=lightest.saturating_mul_int(i64::from(*WHEEL_MASS_RATIO.end())),
        )?;
        check("wheel_width", axle.wheel_width, MOVING_SIZE)?;
        check("offset", axle.offset, AXLE_OFFSET)?;
        check("track", axle.track, TRACK)?;
        check("bump_travel", axle.bump_travel, WHEEL_TRAVEL)?;
        check("droop_travel", axle.droop_travel, WHEEL_TRAVEL)?;
        check("steering", axle.steering, STEERING)?;
        check("drive", axle.drive, DRIVE)?;
        let force = Real::ZERO..=mul(FORCE_PER_MASS, lightest);
        check("stiffness", axle.stiffness, force.clone())?;
        check("damping", axle.damping, force.clone())?;
        check("anti_roll", axle.anti_roll, force)?;
        self.check_torque("brake_torque", axle.brake_torque)?;
        self.check_differential("differential", axle.differential)?;

        let hub = Vec3::new(
            axle.offset,
            axle.wheel_radius - self.centre_height,
            axle.track / 2,
        );
        let reach = hub.length() + axle.bump_travel.max(axle.droop_travel) + axle.wheel_radius;
        let Vec3 { x, y, z } = Convex::Box(V3::from_vec3(self.chassis_size * real!(0.5)))
            .mass_properties()
            .gyration;
        let most = (x.min(y).min(z) * REACH_PER_GYRATION).min(MOST_REACH);
        check(
            "distance of a wheel from the chassis",
            reach,
            Real::ZERO..=most,
        )
    }

    fn validate_engine(&self) -> Result<(), Error> {
        let mut least_speed = Real::ZERO;
        for point in self.torque_curve {
            check(
                "torque_curve speed",
                point.speed,
                least_speed..=*SPEED.end(),
            )?;
            self.check_torque("torque_curve torque", point.torque)?;
            least_speed = point.speed + real!(0.001);
        }
        self.check_torque("coast_torque", self.coast_torque)?;
        self.check_differential("centre_differential", self.centre_differential)
    }

    fn check_differential(
        &self,
        quantity: &'static str,
        differential: Differential,
    ) -> Result<(), Error> {
        match differential {
            Differential::LimitedSlip(torque) => self.check_torque(quantity, torque),
            Differential::Open | Differential::Locked => Ok(()),
        }
    }

    fn check_torque(&self, quantity: &'static str, torque: Real) -> Result<(), Error> {
        let most = mul(mul(FORCE_PER_MASS, self.least_radius()), self.unit_mass());
        check(quantity, torque, Real::ZERO..=most)
    }
}

impl Controls {
    /// Checks each field against its range.
    ///
    /// # Errors
    /// [`Error::OutOfRange`].
    pub fn validate(&self) -> Result<(), Error> {
        check("throttle", self.throttle, real!(-1)..=real!(1))?;
        check("brake", self.brake, real!(0)..=real!(1))?;
        check("steer", self.steer, real!(-1)..=real!(1))
    }
}
