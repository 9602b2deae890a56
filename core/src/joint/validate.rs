//! The checks on a [`JointDef`].

use core::ops::RangeInclusive;

use super::{Freedom, Gains, JointDef, Motor};
use crate::limits::{JOINT_DAMPING_RATIO, JOINT_HERTZ, JOINT_STRENGTH, JOINT_SWING, JOINT_TRAVEL};
use crate::limits::{SPEED, SPIN, check, check_each};
use crate::{Error, JointError, Real, real};

/// Room for the offset between any two positions.
const ANCHOR: RangeInclusive<Real> = real!(-16_000_000)..=real!(16_000_000);

fn check_strength(quantity: &'static str, value: Option<Real>) -> Result<(), Error> {
    value.map_or(Ok(()), |value| check(quantity, value, JOINT_STRENGTH))
}

impl Motor {
    fn validate(&self, travel: RangeInclusive<Real>, fastest: Real) -> Result<(), Error> {
        check("target", self.target, travel)?;
        check("speed", self.speed, -fastest..=fastest)?;
        check_strength("max_force", self.max_force)?;
        match self.gains {
            Gains::Velocity => Ok(()),
            Gains::Spring { stiffness, damping } => {
                check("stiffness", stiffness, JOINT_STRENGTH)?;
                check("damping", damping, JOINT_STRENGTH)
            }
            Gains::Tuned {
                hertz,
                damping_ratio,
            } => {
                check("hertz", hertz, JOINT_HERTZ)?;
                check("damping_ratio", damping_ratio, JOINT_DAMPING_RATIO)
            }
        }
    }
}

impl JointDef {
    /// Makes the checks of [`World::add_joint`](crate::World::add_joint) that need no world.
    ///
    /// # Errors
    /// [`Error::SameBody`], [`Error::Joint`], or [`Error::OutOfRange`] (see [`limits`](crate::limits)).
    pub fn validate(&self) -> Result<(), Error> {
        if self.bodies[0] == self.bodies[1] {
            return Err(Error::SameBody);
        }
        for frame in &self.frames {
            check_each("anchor", frame.position, ANCHOR)?;
            if frame.rotation.to_array() == [Real::ZERO; 4] {
                return Err(JointError::NoDirection.into());
            }
        }
        (0..6).try_for_each(|axis| self.validate_axis(axis))?;
        if let Some(cone) = self.cone {
            check("cone", cone, Real::ZERO..=*JOINT_SWING.end())?;
        }
        check_strength("break_force", self.break_force)?;
        check_strength("break_torque", self.break_torque)
    }

    fn validate_axis(&self, axis: usize) -> Result<(), Error> {
        let (freedom, motor) = (self.freedoms[axis], self.motors[axis]);
        let travel = match axis {
            0 if self.kind.is_radial() => Real::ZERO..=*JOINT_TRAVEL.end(),
            1 | 2 if self.kind.is_radial() && (freedom, motor) != (Freedom::Free, None) => {
                return Err(JointError::NoSuchAxis.into());
            }
            3.. if axis != 3 + self.twist_axis() && freedom != Freedom::Locked => JOINT_SWING,
            _ => JOINT_TRAVEL,
        };
        if let Freedom::Limited { min, max } = freedom {
            check("min", min, travel.clone())?;
            check("max", max, min..=*travel.end())?;
        }
        let fastest = *if axis < 3 { SPEED } else { SPIN }.end();
        motor.map_or(Ok(()), |motor| motor.validate(travel, fastest))
    }
}
