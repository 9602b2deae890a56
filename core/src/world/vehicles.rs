//! Adding, driving and removing vehicles.

use super::store::Store;
use super::{Vehicle, World};
use crate::dynamics::BodyIx;
use crate::vehicle::VehicleState;
use crate::{Controls, Error, Pool, VehicleDef, VehicleId};

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// Adds a vehicle: its chassis, then its wheels. Its parts do not collide with each other.
    ///
    /// # Errors
    /// Those of [`VehicleDef::validate`], or [`Error::Full`].
    pub fn add_vehicle(&mut self, def: VehicleDef<'_>) -> Result<VehicleId, Error> {
        self.store().add_vehicle(&def)
    }

    /// Removes a vehicle with its chassis and wheels.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn remove_vehicle(&mut self, id: VehicleId) -> Result<(), Error> {
        self.store().remove_vehicle(id)
    }

    /// Sets what the driver does from now on. A change wakes the vehicle.
    ///
    /// # Errors
    /// [`Error::StaleHandle`] or [`Error::OutOfRange`].
    pub fn set_controls(&mut self, id: VehicleId, controls: Controls) -> Result<(), Error> {
        let mut store = self.store();
        let index = store.view().find_vehicle(id)?;
        controls.validate()?;
        if store.vehicles[index].set_controls(controls) {
            store.disturb(store.vehicles[index].chassis);
        }
        Ok(())
    }

    /// A vehicle, to read.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn vehicle(&self, id: VehicleId) -> Result<Vehicle<'_>, Error> {
        let view = self.view();
        Ok(view.vehicle(view.find_vehicle(id)?))
    }

    /// Every vehicle, by rising [`VehicleId::index`].
    pub fn vehicles(&self) -> impl Iterator<Item = Vehicle<'_>> {
        let view = self.view();
        (0..view.header.vehicles.reached as usize)
            .filter(move |&index| view.vehicles[index].is_alive())
            .map(move |index| view.vehicle(index))
    }
}

impl Store<'_> {
    fn add_vehicle(&mut self, def: &VehicleDef<'_>) -> Result<VehicleId, Error> {
        crate::features::require(crate::features::VEHICLES, "vehicles")?;
        def.validate()?;
        if self.bodies.len() - self.header.bodies.live as usize <= def.wheel_count() {
            return Err(Error::Full(Pool::Bodies));
        }
        let index = self
            .header
            .vehicles
            .take(self.vehicles)
            .ok_or(Error::Full(Pool::Vehicles))?;
        let slot = index as usize;
        let generation = self.vehicles[slot].generation.wrapping_add(1);
        self.vehicles[slot] =
            VehicleState::new(def, self.header.gravity_strength, &self.header.timing);
        self.vehicles[slot].generation = generation;
        for (part, body_def) in def.parts().enumerate() {
            // This cannot fail: each part was validated, and there is room.
            let body = self.add_body(&body_def)?;
            self.bodies[body].join_vehicle(index, part > 0);
            self.vehicles[slot].set_part(part, body);
        }
        Ok(VehicleId { index, generation })
    }

    fn remove_vehicle(&mut self, id: VehicleId) -> Result<(), Error> {
        let index = self.view().find_vehicle(id)?;
        // Woken now, while it is whole, it is not woken later through a part that has gone.
        self.disturb(self.vehicles[index].chassis);
        for part in self.vehicles[index].parts() {
            self.remove_body(part);
        }
        self.vehicles[index].generation = id.generation.wrapping_add(1);
        self.header.vehicles.release(self.vehicles, id.index);
        Ok(())
    }

    /// The parts of the vehicle that a body belongs to, chassis first, or none.
    pub(super) fn vehicle_parts(&self, index: BodyIx) -> impl Iterator<Item = BodyIx> + use<> {
        self.bodies[index]
            .vehicle()
            .map(|vehicle| self.vehicles[vehicle as usize].parts())
            .into_iter()
            .flatten()
    }
}
