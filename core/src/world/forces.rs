//! Velocities, forces and impulses that the user gives.

use super::store::Store;
use super::{BodyId, World};
use crate::dynamics::{BodyIx, BodyState};
use crate::limits::{self, SPEED, SPIN};
use crate::math::{V3, div, mul};
use crate::{Error, Real, Vec3};

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// Sets the velocity of a dynamic or kinematic body. A chassis takes its wheels along.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::WrongBodyKind`] or [`Error::OutOfRange`].
    pub fn set_velocity(&mut self, id: BodyId, velocity: Vec3) -> Result<(), Error> {
        self.store().set_velocity(id, velocity)
    }

    /// Sets the spin of a dynamic or kinematic body, unless its rotation is locked.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::WrongBodyKind`] or [`Error::OutOfRange`].
    pub fn set_spin(&mut self, id: BodyId, spin: Vec3) -> Result<(), Error> {
        self.store().set_spin(id, spin)
    }

    /// Pushes a dynamic body's centre for the whole of the next step, in newtons. Forces add up.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::WrongBodyKind`], or [`Error::OutOfRange`] if one step of it
    /// would give more than [`limits::SPEED`].
    pub fn apply_force(&mut self, id: BodyId, force: Vec3) -> Result<(), Error> {
        self.store().push(id, force, Vec3::ZERO)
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
        self.store().strike(id, impulse, None)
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
        self.store().strike(id, impulse, Some(point))
    }
}

impl BodyState {
    fn per_mass(&self, vector: Vec3) -> Vec3 {
        vector.map(|part| {
            div(part, self.mass).unwrap_or(if part < 0 { Real::MIN } else { Real::MAX })
        })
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
        self.bodies[index].velocity = velocity;
        if !self.bodies[index].is_mounted_wheel() {
            for part in self.vehicle_parts(index) {
                self.bodies[part].velocity = velocity;
            }
        }
        self.disturb(index);
        Ok(())
    }

    fn set_spin(&mut self, id: BodyId, spin: Vec3) -> Result<(), Error> {
        let index = self.find_of_kind(id, |body| !body.is_static())?;
        limits::check_length("spin", spin, SPIN)?;
        if self.bodies[index].can_turn() {
            self.bodies[index].spin = V3::from_vec3(spin);
        }
        self.disturb(index);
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

    fn strike(&mut self, id: BodyId, impulse: Vec3, point: Option<Vec3>) -> Result<(), Error> {
        let index = self.find_of_kind(id, BodyState::is_dynamic)?;
        let body = &self.bodies[index];
        let change = body.per_mass(impulse);
        let velocity = body.velocity.to_vec3() + change;
        limits::check_length("velocity", velocity, SPEED)?;
        let mut spin = body.spin.to_vec3();
        if let Some(point) = point {
            let moment = body
                .frame
                .axes
                .inner_of_far((point - body.position).cross(change));
            let inner = body.per_gyration(body.per_gyration(moment)).to_array();
            spin = (0..3).fold(spin, |spin, i| {
                spin + body.frame.axes.0[i].to_vec3() * inner[i]
            });
            limits::check_length("spin", spin, SPIN)?;
        }
        let body = &mut self.bodies[index];
        (body.velocity, body.spin) = (V3::from_vec3(velocity), V3::from_vec3(spin));
        self.disturb(index);
        Ok(())
    }
}
