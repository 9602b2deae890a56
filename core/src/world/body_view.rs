//! A body, to read.

use core::fmt;

use super::store::View;
use crate::dynamics::{BodyIx, BodyState, Trait};
use crate::slots::BitSet;
use crate::{
    BodyId, BodyKind, Error, Filter, Locks, Material, Pose, Quat, Real, Shape, Vec3, VehicleId,
};

/// A body, to read.
#[derive(Clone, Copy)]
pub struct Body<'a> {
    pub(super) index: BodyIx,
    pub(super) state: &'a BodyState,
    pub(super) vehicle: Option<VehicleId>,
    pub(super) is_awake: bool,
}

impl<'a> View<'a> {
    pub fn find_body(&self, id: BodyId) -> Result<BodyIx, Error> {
        let slot = self.header.bodies.used(self.bodies).get(id.index as usize);
        slot.filter(|body| body.is_alive() && body.generation == id.generation)
            .map(|_| BodyIx(id.index))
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

    /// The origin of its shape, in metres.
    #[must_use]
    pub fn position(&self) -> Vec3 {
        self.state.origin()
    }

    /// The turn from its own axes to the world's.
    #[must_use]
    pub fn rotation(&self) -> Quat {
        self.state.rotation.to_quat()
    }

    /// Of its centre of mass, in metres a second.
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

    /// Its moments of inertia about [`inertia_axes`](Self::inertia_axes), over its mass, in square metres.
    /// Zero unless it is dynamic and can turn.
    #[must_use]
    pub fn inertia_per_mass(&self) -> Vec3 {
        if !self.state.is_dynamic() {
            return Vec3::ZERO;
        }
        self.state
            .frame
            .gyration
            .to_vec3()
            .map(|radius| crate::math::mul(radius, radius))
    }

    /// The turn from its principal axes of inertia to its own.
    #[must_use]
    pub fn inertia_axes(&self) -> Quat {
        self.state.ballast.principal.to_quat()
    }

    /// In the world. That of a body that is not dynamic is its origin.
    #[must_use]
    pub fn centre_of_mass(&self) -> Vec3 {
        self.state.position
    }

    /// The velocity of the point of it that is at `point` in the world.
    #[must_use]
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.state.velocity_at_far(point)
    }

    /// Its own friction, restitution and rolling resistance.
    #[must_use]
    pub fn material(&self) -> Material {
        self.state.finish.material()
    }

    /// Which bodies it meets.
    #[must_use]
    pub fn filter(&self) -> Filter {
        self.state.filter
    }

    /// The ways in which it may not move while it is dynamic.
    #[must_use]
    pub fn locks(&self) -> Locks {
        self.state.own_locks()
    }

    /// What it takes of gravity.
    #[must_use]
    pub fn gravity_scale(&self) -> Real {
        self.state.gravity_scale.to_real()
    }

    /// How fast its velocity fades, per second.
    #[must_use]
    pub fn damping(&self) -> Real {
        self.state.damping[0].to_real()
    }

    /// How fast its spin fades, per second.
    #[must_use]
    pub fn spin_damping(&self) -> Real {
        self.state.damping[1].to_real()
    }

    /// Its coefficient of drag in air.
    #[must_use]
    pub fn drag(&self) -> Real {
        self.state.drag.to_real()
    }

    /// The speed under which it may sleep.
    #[must_use]
    pub fn sleep_speed(&self) -> Real {
        self.state.sleep_speed.to_real()
    }

    /// How fast a body must meet it to wake it.
    #[must_use]
    pub fn wake_speed(&self) -> Real {
        self.state.wake_speed.to_real()
    }

    /// Its user data.
    #[must_use]
    pub fn user_data(&self) -> u64 {
        self.state.user_data
    }

    /// Whether it is a sensor.
    #[must_use]
    pub fn is_sensor(&self) -> bool {
        self.state.is_sensor()
    }

    /// Whether it is swept against moving bodies.
    #[must_use]
    pub fn is_ccd(&self) -> bool {
        self.state.is(Trait::Ccd)
    }

    /// Whether its contacts are reported as events.
    #[must_use]
    pub fn reports_contacts(&self) -> bool {
        self.state.is(Trait::ReportsContacts)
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
