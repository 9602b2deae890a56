//! Articulated vehicles: a chassis, and wheels that are bodies of their own.
//!
//! A vehicle faces its own +x, with +z to its right. All its impulses are divided by one mass, that of
//! its lightest wheel, so that a differential can pass them from wheel to wheel.

mod build;
mod def;
mod drivetrain;
mod row;
mod state;
mod suspension;
mod validate;

pub use def::{AxleDef, Controls, Differential, TorquePoint, VehicleDef};
pub(crate) use state::VehicleState;
pub(crate) use suspension::{Rig, VehicleRows};

crate::slots::handle! {
    /// Names a vehicle of a world.
    VehicleId
}
