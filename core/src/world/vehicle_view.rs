//! A vehicle, to read.

use core::fmt;

use super::Body;
use super::store::View;
use crate::vehicle::VehicleState;
use crate::{Controls, Error, Real, VehicleId};

impl<'a> View<'a> {
    pub fn find_vehicle(&self, id: VehicleId) -> Result<usize, Error> {
        let slot = self
            .header
            .vehicles
            .used(self.vehicles)
            .get(id.index as usize);
        slot.filter(|vehicle| vehicle.is_alive() && vehicle.generation == id.generation)
            .map(|_| id.index as usize)
            .ok_or(Error::StaleHandle)
    }

    pub fn vehicle(&self, index: usize) -> Vehicle<'a> {
        Vehicle {
            index: index as u32,
            state: &self.vehicles[index],
            world: *self,
        }
    }
}

/// A vehicle, to read.
#[derive(Clone, Copy)]
pub struct Vehicle<'a> {
    index: u32,
    state: &'a VehicleState,
    world: View<'a>,
}

impl<'a> Vehicle<'a> {
    /// Its handle.
    #[must_use]
    pub fn id(&self) -> VehicleId {
        VehicleId {
            index: self.index,
            generation: self.state.generation,
        }
    }

    /// Its chassis.
    #[must_use]
    pub fn chassis(&self) -> Body<'a> {
        self.world.body(self.state.chassis)
    }

    /// Its wheels, axle by axle, left before right. A wheel's own y points to the vehicle's left.
    pub fn wheels(&self) -> impl Iterator<Item = Body<'a>> + use<'a> {
        let world = self.world;
        self.state
            .wheels()
            .iter()
            .map(move |wheel| world.body(wheel.body))
    }

    /// How fast the chassis moves the way it faces, in metres a second. Negative in reverse.
    #[must_use]
    pub fn speed(&self) -> Real {
        let chassis = &self.world.bodies[self.state.chassis];
        chassis.velocity.along(chassis.frame.axes.0[0]).to_real()
    }

    /// The controls as last set.
    #[must_use]
    pub fn controls(&self) -> Controls {
        self.state.controls()
    }
}

impl fmt::Debug for Vehicle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Vehicle")
            .field("id", &self.id())
            .field("chassis", &self.chassis())
            .finish_non_exhaustive()
    }
}
