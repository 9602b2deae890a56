//! Adding, finding, moving and removing bodies.

use super::store::Store;
use super::{Body, BodyId, World};
use crate::dynamics::{BodyIx, BodyState};
use crate::limits;
use crate::slots::BitSet;
use crate::{BodyDef, BodyKind, Error, Pool, Pose, features};

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// Adds a body, between any two steps.
    ///
    /// # Errors
    /// Those of [`BodyDef::validate`], [`Error::Full`], or [`Error::StaleHandle`] for another world's
    /// height field.
    pub fn add_body(&mut self, def: BodyDef) -> Result<BodyId, Error> {
        let mut store = self.store();
        let index = store.add_body(&def)?;
        Ok(store.view().body(index).id())
    }

    /// Removes a body, and wakes what it touched.
    ///
    /// # Errors
    /// [`Error::StaleHandle`] or [`Error::PartOfVehicle`].
    pub fn remove_body(&mut self, id: BodyId) -> Result<(), Error> {
        let mut store = self.store();
        let index = store.view().find_body(id)?;
        if store.bodies[index].vehicle().is_some() {
            return Err(Error::PartOfVehicle);
        }
        store.remove_body(index);
        Ok(())
    }

    /// A body, to read.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn body(&self, id: BodyId) -> Result<Body<'_>, Error> {
        let view = self.view();
        Ok(view.body(view.find_body(id)?))
    }

    /// Every body, by rising [`BodyId::index`].
    pub fn bodies(&self) -> impl Iterator<Item = Body<'_>> {
        let view = self.view();
        (0..view.header.bodies.reached)
            .map(BodyIx)
            .filter(move |&index| view.bodies[index].is_alive())
            .map(move |index| view.body(index))
    }

    /// Puts a body of any kind somewhere else at once, with the velocity that it has. A chassis takes
    /// its wheels along.
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::OutOfRange`], or [`Error::PartOfVehicle`] for a wheel.
    pub fn set_pose(&mut self, id: BodyId, pose: Pose) -> Result<(), Error> {
        self.store().set_pose(id, pose)
    }

    /// Wakes a body and all that rests on it or under it.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn wake(&mut self, id: BodyId) -> Result<(), Error> {
        let mut store = self.store();
        let index = store.view().find_body(id)?;
        store.disturb(index);
        Ok(())
    }
}

impl Store<'_> {
    pub(super) fn add_body(&mut self, def: &BodyDef) -> Result<BodyIx, Error> {
        def.validate()?;
        let collider = self
            .shapes()
            .collider_for(def.shape, def.kind != BodyKind::Static)?;
        let def = BodyDef {
            pose: limits::check_pose(def.pose)?,
            ..*def
        };
        let index = BodyIx(
            self.header
                .bodies
                .take(self.bodies)
                .ok_or(Error::Full(Pool::Bodies))?,
        );
        let generation = self.bodies[index].generation.wrapping_add(1);
        self.bodies[index] = BodyState::new(&def, collider);
        self.bodies[index].generation = generation;
        self.enter_tree(index);
        self.disturb(index);
        Ok(index)
    }

    pub(super) fn remove_body(&mut self, index: BodyIx) {
        if features::JOINTS {
            self.remove_joints_of(index);
        }
        if features::FORCES {
            self.remove_fields_of(index);
        }
        self.part_from_neighbours(index);
        self.leave_tree(index);
        self.awake.remove(index.0);
        self.moved.remove(index.0);
        let body = &mut self.bodies[index];
        body.generation = body.generation.wrapping_add(1);
        self.header.bodies.release(self.bodies, index.0);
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
                    pose.position + turn.rotate(own.position - body.position),
                    turn * own.rotation,
                ),
            );
        }
        self.teleport(index, pose);
        Ok(())
    }

    fn teleport(&mut self, index: BodyIx, pose: Pose) {
        self.part_from_neighbours(index);
        self.leave_tree(index);
        self.bodies[index].set_pose(pose);
        self.enter_tree(index);
        self.disturb(index);
    }
}
