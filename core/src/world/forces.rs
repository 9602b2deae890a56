//! Velocities, forces and impulses that the user gives.

use bytemuck::Zeroable;

use super::World;
use super::store::Store;
use crate::dynamics::{BodyIx, BodyState, Motion, Trait};
use crate::limits::{self, SPEED, SPIN};
use crate::math::{Guard, V3, atan2, div, mul};
use crate::{BodyId, BodyKind, Error, Pose, Quat, Real, Vec3};

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// Sets the velocity of a dynamic or kinematic body. A chassis takes its wheels along.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::WrongBodyKind`] or [`Error::OutOfRange`].
    pub fn set_velocity(&mut self, id: BodyId, velocity: Vec3) -> Result<(), Error> {
        self.store().set_velocity(id, velocity)
    }

    /// Sets the spin of a dynamic or kinematic body, as far as its locks allow.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::WrongBodyKind`] or [`Error::OutOfRange`].
    pub fn set_spin(&mut self, id: BodyId, spin: Vec3) -> Result<(), Error> {
        self.store().set_spin(id, spin)
    }

    /// Gives a kinematic body the velocity and spin that take it to `target` in the next step, so that it
    /// pushes and carries what it touches. It stops there unless it is given another.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
    /// let lift = world.add_body(BodyDef::kinematic(Shape::cuboid(vec3!(2, 0.2, 2))))?;
    /// world.move_kinematic(lift, Pose::new(vec3!(0, 0.05, 0), Quat::IDENTITY))?;
    /// world.step();
    /// world.step();
    /// assert!(world.body(lift)?.position().y.dist(real!(0.05)) < real!(0.000001));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::WrongBodyKind`], or [`Error::OutOfRange`] if that is too fast.
    pub fn move_kinematic(&mut self, id: BodyId, target: Pose) -> Result<(), Error> {
        self.store().move_kinematic(id, target)
    }

    /// Pushes a dynamic body's centre for the whole of the next step, in newtons. Forces add up.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::WrongBodyKind`], or [`Error::OutOfRange`] if one step of it
    /// would give more than [`limits::SPEED`].
    pub fn apply_force(&mut self, id: BodyId, force: Vec3) -> Result<(), Error> {
        self.store().push(id, force, Vec3::ZERO)
    }

    /// The same at a point of the world, which also twists it.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
    /// let boat = world.add_body(BodyDef::dynamic(Shape::cuboid(vec3!(4, 1, 2))))?;
    /// world.apply_force_at(boat, vec3!(5000, 0, 0), vec3!(-2, 0, 1))?;
    /// world.step();
    /// assert!(world.body(boat)?.velocity().x > 0 && world.body(boat)?.spin().y > 0);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`apply_force`](Self::apply_force).
    pub fn apply_force_at(&mut self, id: BodyId, force: Vec3, point: Vec3) -> Result<(), Error> {
        let arm = point - self.body(id)?.centre_of_mass();
        self.store().push(id, force, arm.cross(force))
    }

    /// Twists a dynamic body for the whole of the next step, in newton metres about the world's axes.
    ///
    /// # Errors
    /// As [`apply_force`](Self::apply_force).
    pub fn apply_torque(&mut self, id: BodyId, torque: Vec3) -> Result<(), Error> {
        self.store().push(id, Vec3::ZERO, torque)
    }

    /// Strikes a dynamic body's centre at once, in newton seconds.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::WrongBodyKind`], or [`Error::OutOfRange`] if the new velocity
    /// or spin would be.
    pub fn apply_impulse(&mut self, id: BodyId, impulse: Vec3) -> Result<(), Error> {
        self.store().strike(id, impulse, Vec3::ZERO)
    }

    /// Strikes a dynamic body at a point of the world, which also spins it.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
    /// let ball = world.add_body(BodyDef::dynamic(Shape::sphere(real!(0.5))).mass(real!(2)))?;
    /// // Struck at 2/5 of its radius above the centre, a ball starts out rolling.
    /// world.apply_impulse_at(ball, vec3!(6, 0, 0), vec3!(0, 0.2, 0))?;
    /// assert_eq!(world.body(ball)?.velocity(), vec3!(3, 0, 0));
    /// assert!(world.body(ball)?.spin().z.dist(real!(-6)) < real!(0.0001));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`apply_impulse`](Self::apply_impulse).
    pub fn apply_impulse_at(
        &mut self,
        id: BodyId,
        impulse: Vec3,
        point: Vec3,
    ) -> Result<(), Error> {
        let arm = point - self.body(id)?.centre_of_mass();
        self.store().strike(id, impulse, arm.cross(impulse))
    }

    /// Changes a dynamic body's angular momentum at once, in newton metre seconds about the world's axes.
    ///
    /// # Errors
    /// As [`apply_impulse`](Self::apply_impulse).
    pub fn apply_angular_impulse(&mut self, id: BodyId, impulse: Vec3) -> Result<(), Error> {
        self.store().strike(id, Vec3::ZERO, impulse)
    }
}

impl BodyState {
    fn per_mass(&self, vector: Vec3) -> Vec3 {
        vector.map(|part| {
            div(part, self.mass).unwrap_or(if part < 0 { Real::MIN } else { Real::MAX })
        })
    }

    /// What its locks leave of a change of its angular [`Motion`].
    fn free_twist(&self, angular: Vec3) -> Vec3 {
        if !self.locks().steers_spin() || angular.length() > *SPEED.end() {
            return angular;
        }
        let mut motion = Motion {
            angular: V3::from_vec3(angular),
            ..Motion::zeroed()
        };
        self.locks()
            .hold(&mut motion, &self.frame, &mut Guard::default());
        motion.angular.to_vec3()
    }

    /// The velocity of the point of it that is at `point` in the world, however far that is.
    pub(super) fn velocity_at_far(&self, point: Vec3) -> Vec3 {
        self.velocity.to_vec3() + self.spin.to_vec3().cross(point - self.position)
    }

    /// How a push along the unit vector `way` at `point` turns it, in the units of its [`Motion`].
    pub(super) fn lever_at(&self, point: Vec3, way: Vec3) -> Vec3 {
        let moment = (point - self.position).cross(way);
        self.per_gyration(self.frame.axes.inner_of_far(moment))
    }

    /// Divides each component by the radius of gyration about that axis of the body's frame.
    fn per_gyration(&self, inner: Vec3) -> Vec3 {
        let inverse = self.frame.inverse_gyration.to_vec3();
        Vec3::new(
            mul(inner.x, inverse.x),
            mul(inner.y, inverse.y),
            mul(inner.z, inverse.z),
        )
    }
}

impl Store<'_> {
    fn find_of_kind(&self, id: BodyId, is_right: fn(&BodyState) -> bool) -> Result<BodyIx, Error> {
        let index = self.view().find_body(id)?;
        if is_right(&self.bodies[index]) {
            Ok(index)
        } else {
            Err(Error::WrongBodyKind)
        }
    }

    fn set_velocity(&mut self, id: BodyId, velocity: Vec3) -> Result<(), Error> {
        let index = self.find_of_kind(id, |body| !body.is_static())?;
        limits::check_length("velocity", velocity, SPEED)?;
        let velocity = V3::from_vec3(velocity);
        self.set_motion(index, velocity, self.bodies[index].spin);
        if !self.bodies[index].is_mounted_wheel() {
            for part in self.vehicle_parts(index) {
                self.set_motion(part, velocity, self.bodies[part].spin);
            }
        }
        Ok(())
    }

    fn set_spin(&mut self, id: BodyId, spin: Vec3) -> Result<(), Error> {
        let index = self.find_of_kind(id, |body| !body.is_static())?;
        limits::check_length("spin", spin, SPIN)?;
        self.set_motion(index, self.bodies[index].velocity, V3::from_vec3(spin));
        Ok(())
    }

    /// Sets a velocity and a spin that last, and wakes the body.
    pub(super) fn set_motion(&mut self, index: BodyIx, velocity: V3<20>, spin: V3<20>) {
        let body = &mut self.bodies[index];
        body.set_motion(velocity, spin);
        body.set(Trait::Aimed, false);
        body.set(Trait::Arrived, false);
        self.disturb(index);
    }

    pub(super) fn move_kinematic(&mut self, id: BodyId, target: Pose) -> Result<(), Error> {
        let index = self.find_of_kind(id, |body| body.kind() == BodyKind::Kinematic)?;
        let (target, now) = (limits::check_pose(target)?, self.bodies[index].pose());
        let rate = Real::from_num(self.header.timing.rate);
        let velocity = (target.position - now.position) * rate;
        let Quat { x, y, z, w } = target.rotation * now.rotation.inverse();
        let axis = Vec3::new(x, y, z) * Real::from_num(if w < 0 { -1 } else { 1 });
        let angle = atan2(axis.length(), w.abs()) * 2;
        let spin = axis.normalized().unwrap_or_default() * mul(angle, rate);
        limits::check_length("velocity", velocity, SPEED)?;
        limits::check_length("spin", spin, SPIN)?;
        self.set_motion(index, V3::from_vec3(velocity), V3::from_vec3(spin));
        self.bodies[index].set(Trait::Aimed, true);
        Ok(())
    }

    fn push(&mut self, id: BodyId, force: Vec3, torque: Vec3) -> Result<(), Error> {
        let index = self.find_of_kind(id, BodyState::is_dynamic)?;
        let (body, timing) = (&self.bodies[index], &self.header.timing);
        let twist = body.per_gyration(body.frame.axes.inner_of_far(body.per_mass(torque)));
        let mut pushed = body.pushed;
        let names = ["speed from a step of force", "speed from a step of torque"];
        for ((sum, acceleration), name) in pushed
            .iter_mut()
            .zip([body.per_mass(force), twist])
            .zip(names)
        {
            let kick = sum.to_vec3() + acceleration.map(|part| timing.per_substep(part));
            limits::check_length(name, kick * Real::from_num(timing.substeps), SPEED)?;
            *sum = V3::from_vec3(kick);
        }
        self.bodies[index].pushed = pushed;
        if (force, torque) != (Vec3::ZERO, Vec3::ZERO) {
            self.disturb(index);
        }
        Ok(())
    }

    pub(super) fn strike(&mut self, id: BodyId, impulse: Vec3, angular: Vec3) -> Result<(), Error> {
        let index = self.find_of_kind(id, BodyState::is_dynamic)?;
        // With its own inertia, a bead would take a spin that its net then carried as that of a far larger body.
        let body = &self.view().as_joints_turn(index);
        let velocity = body.velocity.to_vec3() + body.per_mass(impulse);
        limits::check_length("velocity", velocity, SPEED)?;
        let moment = body.frame.axes.inner_of_far(body.per_mass(angular));
        let inner = body
            .per_gyration(body.free_twist(body.per_gyration(moment)))
            .to_array();
        let spin = (0..3).fold(body.spin.to_vec3(), |spin, i| {
            spin + body.frame.axes.0[i].to_vec3() * inner[i]
        });
        limits::check_length("spin", spin, SPIN)?;
        self.set_motion(index, V3::from_vec3(velocity), V3::from_vec3(spin));
        Ok(())
    }
}
