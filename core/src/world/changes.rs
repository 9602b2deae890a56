//! Changes to a body between steps.

use super::World;
use super::store::Store;
use crate::dynamics::{BodyIx, BodyState, Trait};
use crate::limits::{self, DAMPING, DRAG, GRAVITY_SCALE, MASS, SPEED};
use crate::material::Finish;
use crate::math::{Fx, V3};
use crate::slots::BitSet;
use crate::{
    BodyId, BodyKind, Error, Filter, GeometryId, Locks, MassDef, Material, Pose, Real, Shape,
    features,
};

/// What has to follow a simple change.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Then {
    Nothing,
    Wake,
    Recollide,
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// Puts a body of any kind somewhere else at once, with the velocity that it has. A chassis takes
    /// its wheels along.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::OutOfRange`], or [`Error::PartOfVehicle`] for a wheel.
    pub fn set_pose(&mut self, id: BodyId, pose: Pose) -> Result<(), Error> {
        self.store().set_pose(id, pose)
    }

    /// Puts one body somewhere, even a wheel, and moves nothing with it. This is for a world that is only drawn, and
    /// gets its poses from another. A step would pull a wheel back to its chassis, perhaps violently.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::OutOfRange`].
    pub fn show_pose(&mut self, id: BodyId, pose: Pose) -> Result<(), Error> {
        let (index, pose) = (self.view().find_body(id)?, limits::check_pose(pose)?);
        self.store().teleport(index, pose);
        Ok(())
    }

    /// Makes a body static, kinematic or dynamic. It keeps its pose, its joints, and its mass for whenever
    /// it is dynamic. A static body loses its velocity.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
    /// let icicle = world.add_body(BodyDef::fixed(Shape::cuboid(vec3!(0.1, 1, 0.1))).mass(real!(3)))?;
    /// world.set_kind(icicle, BodyKind::Dynamic)?;
    /// world.step();
    /// assert!(world.body(icicle)?.mass() == 3 && world.body(icicle)?.velocity().y < 0);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::PartOfVehicle`], or why its shape cannot move.
    pub fn set_kind(&mut self, id: BodyId, kind: BodyKind) -> Result<(), Error> {
        self.store().set_kind(id, kind)
    }

    /// Gives a body another shape about the same origin. It keeps its mass, and takes the new shape's
    /// centre of mass and inertia.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::PartOfVehicle`], or what [`add_body`](Self::add_body) says of
    /// the shape.
    pub fn set_shape(&mut self, id: BodyId, shape: Shape) -> Result<(), Error> {
        self.store().reshape(id, Some(shape), None)
    }

    /// Sets a body's mass, spread as it was. Its velocity stays.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::PartOfVehicle`], [`Error::OutOfRange`], or why its shape cannot move.
    pub fn set_mass(&mut self, id: BodyId, mass: Real) -> Result<(), Error> {
        self.store().set_mass(id, mass)
    }

    /// Sets a body's mass, centre of mass and inertia. Each of its points keeps its place and its velocity.
    ///
    /// # Errors
    /// As [`set_mass`](Self::set_mass).
    pub fn set_mass_def(&mut self, id: BodyId, def: MassDef) -> Result<(), Error> {
        self.store().reshape(id, None, Some(def))
    }

    /// Sets the ways in which a body may not move, and stops it in those.
    ///
    /// # Errors
    /// [`Error::StaleHandle`] or [`Error::PartOfVehicle`].
    pub fn set_locks(&mut self, id: BodyId, locks: Locks) -> Result<(), Error> {
        let mut store = self.store();
        let index = store.find_loose(id)?;
        store.rebuild(index, &|body| body.set_locks(locks));
        Ok(())
    }

    /// Sets which bodies it meets.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn set_filter(&mut self, id: BodyId, filter: Filter) -> Result<(), Error> {
        self.store()
            .change(id, Then::Recollide, &|body| body.filter = filter)
    }

    /// Makes it a sensor, or solid.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn set_sensor(&mut self, id: BodyId, sensor: bool) -> Result<(), Error> {
        self.store()
            .change(id, Then::Recollide, &|body| body.set(Trait::Sensor, sensor))
    }

    /// Sets whether its contacts are reported as events.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn set_report_contacts(&mut self, id: BodyId, report: bool) -> Result<(), Error> {
        self.store().change(id, Then::Recollide, &|body| {
            body.set(Trait::ReportsContacts, report)
        })
    }

    /// Sets its friction, restitution and rolling resistance.
    ///
    /// # Errors
    /// [`Error::StaleHandle`] or [`Error::OutOfRange`].
    pub fn set_material(&mut self, id: BodyId, material: Material) -> Result<(), Error> {
        material.validate()?;
        self.store().change(id, Then::Recollide, &|body| {
            body.finish = Finish::new(material)
        })
    }

    /// Sets whether it is swept against moving bodies.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn set_ccd(&mut self, id: BodyId, ccd: bool) -> Result<(), Error> {
        self.store()
            .change(id, Then::Nothing, &|body| body.set(Trait::Ccd, ccd))
    }

    /// Sets what it takes of gravity.
    ///
    /// # Errors
    /// [`Error::StaleHandle`] or [`Error::OutOfRange`].
    pub fn set_gravity_scale(&mut self, id: BodyId, scale: Real) -> Result<(), Error> {
        limits::check("gravity_scale", scale, GRAVITY_SCALE)?;
        self.store().change(id, Then::Wake, &|body| {
            body.gravity_scale = Fx::from_real(scale)
        })
    }

    /// Sets how fast its velocity and its spin fade, per second.
    ///
    /// # Errors
    /// [`Error::StaleHandle`] or [`Error::OutOfRange`].
    pub fn set_damping(
        &mut self,
        id: BodyId,
        damping: Real,
        spin_damping: Real,
    ) -> Result<(), Error> {
        limits::check("damping", damping, DAMPING)?;
        limits::check("spin_damping", spin_damping, DAMPING)?;
        self.store().change(id, Then::Nothing, &|body| {
            body.damping = [damping, spin_damping].map(Fx::from_real)
        })
    }

    /// Sets its coefficient of drag in air.
    ///
    /// # Errors
    /// [`Error::StaleHandle`] or [`Error::OutOfRange`].
    pub fn set_drag(&mut self, id: BodyId, drag: Real) -> Result<(), Error> {
        limits::check("drag", drag, DRAG)?;
        self.store()
            .change(id, Then::Wake, &|body| body.drag = Fx::from_real(drag))
    }

    /// Sets the speed under which it may sleep.
    ///
    /// # Errors
    /// [`Error::StaleHandle`] or [`Error::OutOfRange`].
    pub fn set_sleep_speed(&mut self, id: BodyId, speed: Real) -> Result<(), Error> {
        limits::check("sleep_speed", speed, SPEED)?;
        self.store().change(id, Then::Wake, &|body| {
            body.sleep_speed = Fx::from_real(speed)
        })
    }

    /// Sets how fast a body must meet it to wake it.
    ///
    /// # Errors
    /// [`Error::StaleHandle`] or [`Error::OutOfRange`].
    pub fn set_wake_speed(&mut self, id: BodyId, speed: Real) -> Result<(), Error> {
        limits::check("wake_speed", speed, SPEED)?;
        self.store().change(id, Then::Nothing, &|body| {
            body.wake_speed = Fx::from_real(speed)
        })
    }

    /// Sets its user data.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn set_user_data(&mut self, id: BodyId, user_data: u64) -> Result<(), Error> {
        self.store()
            .change(id, Then::Nothing, &|body| body.user_data = user_data)
    }
}

impl Store<'_> {
    /// A change that changes nothing wakes nothing.
    fn change(
        &mut self,
        id: BodyId,
        then: Then,
        apply: &dyn Fn(&mut BodyState),
    ) -> Result<(), Error> {
        let index = self.view().find_body(id)?;
        let (old, body) = (self.bodies[index], &mut self.bodies[index]);
        apply(body);
        self.header.count_in(body);
        self.header.count_out(&old);
        if then == Then::Nothing || bytemuck::bytes_of(&old) == bytemuck::bytes_of(body) {
            return Ok(());
        }
        self.disturb(index);
        if then == Then::Recollide {
            self.reconsider_pairs_of(index);
        }
        Ok(())
    }

    /// Refuses a part of a vehicle.
    pub(super) fn find_loose(&self, id: BodyId) -> Result<BodyIx, Error> {
        let index = self.view().find_body(id)?;
        self.bodies[index]
            .vehicle()
            .map_or(Ok(index), |_| Err(Error::PartOfVehicle))
    }

    pub(super) fn set_kind(&mut self, id: BodyId, kind: BodyKind) -> Result<(), Error> {
        let index = self.find_loose(id)?;
        let body = &self.bodies[index];
        if body.kind() != kind {
            let (.., fresh) = self.resolve(body.collider.shape(), kind, &MassDef::new())?;
            let ballast = if body.ballast.mass == 0 {
                fresh
            } else {
                body.ballast
            };
            self.rebuild(index, &|body| {
                body.set_kind(kind);
                body.ballast = ballast;
            });
        }
        Ok(())
    }

    fn set_mass(&mut self, id: BodyId, mass: Real) -> Result<(), Error> {
        let index = self.find_loose(id)?;
        limits::check("mass", mass, MASS)?;
        if self.bodies[index].ballast.mass == 0 {
            return self.reshape(id, None, Some(MassDef::new().mass(mass)));
        }
        self.rebuild(index, &|body| body.ballast.mass = mass);
        Ok(())
    }

    pub(super) fn reshape(
        &mut self,
        id: BodyId,
        shape: Option<Shape>,
        def: Option<MassDef>,
    ) -> Result<(), Error> {
        let index = self.find_loose(id)?;
        let body = &self.bodies[index];
        // Mass is only stated for a shape that could be dynamic.
        let kind = def.map_or(body.kind(), |_| BodyKind::Dynamic);
        let def = def.unwrap_or(MassDef {
            mass: Some(body.ballast.mass).filter(|&mass| mass > 0),
            ..MassDef::new()
        });
        def.validate()?;
        let (collider, _, ballast) =
            self.resolve(shape.unwrap_or(body.collider.shape()), kind, &def)?;
        self.rebuild(index, &|body| {
            (body.collider, body.ballast) = (collider, ballast)
        });
        Ok(())
    }

    /// Called when geometry was edited. Its bodies keep their mass, their centre of mass and their inertia.
    pub(super) fn reshape_users_of(&mut self, id: GeometryId) {
        for index in (0..self.header.bodies.reached).map(BodyIx) {
            let body = &self.bodies[index];
            if body.is_alive() && body.collider.geometry() == Some(id) {
                let collider = self
                    .shapes()
                    .collider_for(Shape::Geometry(id), false)
                    .unwrap_or(body.collider);
                self.rebuild(index, &|body| body.collider = collider);
            }
        }
    }

    /// The same when a mesh was only bent. Static bodies keep their pairs and contacts.
    pub(super) fn bend_users_of(&mut self, id: GeometryId, wakes: bool) {
        let Ok(collider) = self.shapes().collider_for(Shape::Geometry(id), false) else {
            return;
        };
        for index in (0..self.header.bodies.reached).map(BodyIx) {
            let body = &self.bodies[index];
            if !body.is_alive() || body.collider.geometry() != Some(id) {
                continue;
            }
            if body.is_static() {
                self.refit(index);
                self.unsettle_pairs_of(index, wakes);
            } else {
                self.rebuild(index, &|body| body.collider = collider);
            }
        }
    }

    /// Changes what a body's frame is made from, and brings all that depends on that up to date.
    fn rebuild(&mut self, index: BodyIx, apply: &dyn Fn(&mut BodyState)) {
        // Its island wakes while that is still whole.
        self.disturb(index);
        self.wake_joined(index);
        self.leave_tree(index);
        let (old, mut body) = (self.bodies[index], self.bodies[index]);
        apply(&mut body);
        if let Some(surface) = self.shapes().surface(body.collider) {
            body.fit(&surface);
        }
        let velocity = old.velocity_at(V3::from_vec3(body.position - old.position));
        body.set_motion(velocity.within(Fx::from_real(*SPEED.end())), body.spin);
        if body.mass != old.mass {
            body.pushed = [V3::ZERO; 2];
        }
        if body.kind() != old.kind() {
            body.set(Trait::Aimed, false);
            body.set(Trait::Arrived, false);
            self.awake.remove(index.0);
        }
        self.bodies[index] = body;
        self.enter_tree(index);
        self.reconsider_pairs_of(index);
        if features::JOINTS {
            self.refit_joints_of(index);
        }
        self.disturb(index);
    }

    fn set_pose(&mut self, id: BodyId, pose: Pose) -> Result<(), Error> {
        let index = self.view().find_body(id)?;
        let pose = limits::check_pose(pose)?;
        let body = self.bodies[index];
        if body.is_mounted_wheel() {
            return Err(Error::PartOfVehicle);
        }
        let turn = pose.rotation * body.pose().rotation.inverse();
        for wheel in self.vehicle_parts(index).skip(1) {
            let own = self.bodies[wheel].pose();
            self.teleport(
                wheel,
                Pose::new(
                    pose.position + turn.rotate(own.position - body.origin()),
                    turn * own.rotation,
                ),
            );
        }
        self.teleport(index, pose);
        Ok(())
    }

    fn teleport(&mut self, index: BodyIx, pose: Pose) {
        self.disturb(index);
        self.wake_joined(index);
        self.leave_tree(index);
        self.bodies[index].set_pose(pose);
        if self.bodies[index].has_joints() && self.bodies[index].is_static() {
            self.forget_plan();
        }
        self.enter_tree(index);
        self.reconsider_pairs_of(index);
    }
}
