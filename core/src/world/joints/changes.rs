//! Changes to a joint at run time.

use crate::world::World;
use crate::world::store::Store;
use crate::{Axis, Error, Freedom, JointDef, JointError, JointId, Motor, Pose, Real};

/// A change that makes a difference wakes the joint's bodies.
impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// Locks, limits or frees one axis of a joint.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`JointError::Broken`], or those of [`JointDef::validate`].
    pub fn set_joint_freedom(
        &mut self,
        id: JointId,
        axis: Axis,
        freedom: Freedom,
    ) -> Result<(), Error> {
        self.store()
            .change_joint(id, &|def| def.freedoms[axis as usize] = freedom)
    }

    /// Locks one axis of a joint where it is now.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let capacity = Capacity::new().joints(1);
    /// let mut world = World::new(WorldDef::new(), capacity, vec![0; capacity.words()])?;
    /// let lift = world.add_body(BodyDef::dynamic(Shape::cuboid(vec3!(2, 0.2, 2))))?;
    /// let rail = world.add_joint(JointDef::slider(None, lift, Vec3::ZERO, Vec3::Y))?;
    /// world.set_joint_motor(rail, Axis::X, Motor::velocity(real!(1), real!(1_000_000)))?;
    /// for step in 0..120 {
    ///     if step == 60 {
    ///         world.lock_joint(rail, Axis::X)?;
    ///     }
    ///     world.step();
    /// }
    /// assert!(world.body(lift)?.position().y.dist(real!(1)) < real!(0.001));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`JointError::Broken`], or those of [`JointDef::validate`].
    pub fn lock_joint(&mut self, id: JointId, axis: Axis) -> Result<(), Error> {
        self.store().lock_joint(id, axis)
    }

    /// Gives one axis of a joint a motor, or takes it away.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`JointError::Broken`], or those of [`JointDef::validate`].
    pub fn set_joint_motor(
        &mut self,
        id: JointId,
        axis: Axis,
        motor: impl Into<Option<Motor>>,
    ) -> Result<(), Error> {
        let motor = motor.into();
        self.store()
            .change_joint(id, &|def| def.motors[axis as usize] = motor)
    }

    /// Sets or removes a joint's [cone](JointDef::cone).
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`JointError::Broken`], or those of [`JointDef::validate`].
    pub fn set_joint_cone(
        &mut self,
        id: JointId,
        half_angle: impl Into<Option<Real>>,
    ) -> Result<(), Error> {
        let half_angle = half_angle.into();
        self.store().change_joint(id, &|def| def.cone = half_angle)
    }

    /// Moves a joint's frames. Each is from its body's origin and axes, or in the world if it has no
    /// body: a spring to the world can so drag a body after the pointer.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`JointError::Broken`], or those of [`add_joint`](Self::add_joint).
    pub fn set_joint_frames(&mut self, id: JointId, frames: [Pose; 2]) -> Result<(), Error> {
        self.store().change_joint(id, &|def| def.frames = frames)
    }

    /// Sets the force and the torque at which a joint breaks.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`JointError::Broken`], or those of [`JointDef::validate`].
    pub fn set_joint_strength(
        &mut self,
        id: JointId,
        force: impl Into<Option<Real>>,
        torque: impl Into<Option<Real>>,
    ) -> Result<(), Error> {
        let (force, torque) = (force.into(), torque.into());
        self.store().change_joint(id, &|def| {
            (def.break_force, def.break_torque) = (force, torque)
        })
    }

    /// Sets whether a joint's two bodies collide with each other.
    ///
    /// # Errors
    /// [`Error::StaleHandle`] or [`JointError::Broken`].
    pub fn set_joint_collide_connected(&mut self, id: JointId, collide: bool) -> Result<(), Error> {
        self.store()
            .change_joint(id, &|def| def.collide_connected = collide)
    }

    /// Sets a joint's user data, even if it is broken. It wakes nothing.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn set_joint_user_data(&mut self, id: JointId, user_data: u64) -> Result<(), Error> {
        let store = self.store();
        let index = store.view().find_joint(id)?;
        store.joints[index].user_data = user_data;
        Ok(())
    }
}

impl Store<'_> {
    fn lock_joint(&mut self, id: JointId, axis: Axis) -> Result<(), Error> {
        let view = self.view();
        let index = view.find_joint(id)?;
        let joint = view.joint(index);
        if joint.def().freedoms[axis as usize] == Freedom::Locked {
            return self.change_joint(id, &|_| {});
        }
        let whole = joint.position(axis);
        // A wheel may have made more turns than a limit can name. It then counts from zero again.
        let is_wound =
            self.joints[index].twists_about(axis) && !crate::limits::JOINT_TRAVEL.contains(&whole);
        let turns = if is_wound {
            whole - whole % (crate::math::PI * 2)
        } else {
            Real::ZERO
        };
        let at = whole - turns;
        self.change_joint(id, &|def| {
            def.freedoms[axis as usize] = Freedom::between(at, at)
        })?;
        self.joints[index].unwind(turns);
        Ok(())
    }

    fn change_joint(&mut self, id: JointId, change: &dyn Fn(&mut JointDef)) -> Result<(), Error> {
        let view = self.view();
        let index = view.find_joint(id)?;
        let joint = &view.joints[index];
        if joint.is_broken != 0 {
            return Err(JointError::Broken.into());
        }
        let mut def = view.joint(index).def();
        let frames = def.frames;
        change(&mut def);
        let (bodies, old) = (joint.bodies, &joint.settings);
        let mut settings = view.settings_for(&def, bodies, old.row_count())?;
        if def.frames == frames {
            settings.keep_frames_of(old);
        }
        if settings == *old {
            return Ok(());
        }
        let collides_anew = settings.collide_connected() != old.collide_connected();
        // A motor that is set in every step leaves the plan alone.
        let keeps_plan =
            settings.row_count() == old.row_count() && !settings.is_plain() && !old.is_plain();
        self.header.joints.rows = self.header.joints.rows - old.row_count() + settings.row_count();
        self.joints[index].configure(&settings, &self.header.timing);
        if !keeps_plan {
            self.forget_plan();
        }
        self.disturb_ends(bodies);
        if collides_anew {
            self.pair_again(bodies);
        }
        Ok(())
    }
}
