//! Handles, and the read-only views that they open.

use core::fmt;

use super::store::View;
use crate::dynamics::{BodyIx, BodyState};
use crate::slots::{BitSet, handle};
use crate::vehicle::VehicleState;
use crate::{BodyKind, Controls, Error, Pose, Quat, Real, Shape, Vec3};

handle! {
    /// Names a body of a world.
    BodyId
}

handle! {
    /// Names a vehicle of a world.
    VehicleId
}

impl<'a> View<'a> {
    pub fn find_body(&self, id: BodyId) -> Result<BodyIx, Error> {
        let slot = self.header.bodies.used(self.bodies).get(id.index as usize);
        slot.filter(|body| body.is_alive() && body.generation == id.generation)
            .map(|_| BodyIx(id.index))
            .ok_or(Error::StaleHandle)
    }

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

    pub fn body(&self, index: BodyIx) -> Body<'a> {
        let state = &self.bodies[index];
        let vehicle = state.vehicle().map(|index| VehicleId {
            index,
            generation: self.vehicles[index as usize].generation,
        });
        Body {
            index,
            state,
            vehicle,
            is_awake: self.awake.has(index.0),
        }
    }

    pub fn vehicle(&self, index: usize) -> Vehicle<'a> {
        Vehicle {
            index: index as u32,
            state: &self.vehicles[index],
            world: *self,
        }
    }
}

/// A body, to read.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    index: BodyIx,
    state: &'a BodyState,
    vehicle: Option<VehicleId>,
    is_awake: bool,
}

impl Body<'_> {
    /// Its handle.
    #[must_use]
    pub fn id(&self) -> BodyId {
        BodyId {
            index: self.index.0,
            generation: self.state.generation,
        }
    }

    /// What moves it.
    #[must_use]
    pub fn kind(&self) -> BodyKind {
        self.state.kind()
    }

    /// Its shape, with sizes rounded to about a micrometre.
    #[must_use]
    pub fn shape(&self) -> Shape {
        self.state.collider.shape()
    }

    /// Its position and rotation.
    #[must_use]
    pub fn pose(&self) -> Pose {
        self.state.pose()
    }

    /// Its origin, which is its centre of mass, in metres.
    #[must_use]
    pub fn position(&self) -> Vec3 {
        self.state.position
    }

    /// The turn from its own axes to the world's.
    #[must_use]
    pub fn rotation(&self) -> Quat {
        self.state.rotation.to_quat()
    }

    /// In metres a second.
    #[must_use]
    pub fn velocity(&self) -> Vec3 {
        self.state.velocity.to_vec3()
    }

    /// In radians a second, about the world's axes.
    #[must_use]
    pub fn spin(&self) -> Vec3 {
        self.state.spin.to_vec3()
    }

    /// In kilograms. Zero unless it is dynamic.
    #[must_use]
    pub fn mass(&self) -> Real {
        self.state.mass
    }

    /// Its moments of inertia about its own axes, over its mass, in square metres. Zero if it is
    /// static or its rotation is locked.
    #[must_use]
    pub fn inertia_per_mass(&self) -> Vec3 {
        self.state
            .frame
            .gyration
            .to_vec3()
            .map(|radius| crate::math::mul(radius, radius))
    }

    /// Whether it is a dynamic body that has come to rest, and costs nothing until it is disturbed.
    #[must_use]
    pub fn is_asleep(&self) -> bool {
        self.state.is_dynamic() && !self.is_awake
    }

    /// The vehicle whose chassis or wheel it is.
    #[must_use]
    pub fn vehicle(&self) -> Option<VehicleId> {
        self.vehicle
    }
}

impl fmt::Debug for Body<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Body")
            .field("id", &self.id())
            .field("shape", &self.shape())
            .field("pose", &self.pose())
            .finish_non_exhaustive()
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
