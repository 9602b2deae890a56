//! Air, water, radial fields and blasts in a world.

mod acting;

use bytemuck::{Pod, Zeroable};

use super::World;
use super::store::{Store, View};
use crate::dynamics::BodyIx;
use crate::force::FieldState;
use crate::slots::Slots;
use crate::{Blast, Effect, Error, ForceField, ForceFieldId, Pool, Radial, features};

/// The part of the world's header that is about forces. All zeros is how a new world starts.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ForceHeader {
    pub slots: Slots,
    unused: u32,
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// Adds a force field, and wakes the bodies in it. [`Air`](crate::Air), [`Water`](crate::Water) and
    /// [`Radial`] have examples.
    ///
    /// # Errors
    /// Those of [`ForceField::validate`], [`Error::Full`], [`Error::FeatureOff`], or
    /// [`Error::StaleHandle`] for its carrier.
    pub fn add_force_field(&mut self, field: ForceField) -> Result<ForceFieldId, Error> {
        self.store().add_force_field(&field)
    }

    /// Puts another field in the place of one, and wakes the bodies in both, unless they are the same.
    ///
    /// # Errors
    /// Those of [`ForceField::validate`], or [`Error::StaleHandle`].
    pub fn set_force_field(&mut self, id: ForceFieldId, field: ForceField) -> Result<(), Error> {
        self.store().set_force_field(id, &field)
    }

    /// Removes a force field, and wakes the bodies that were in it.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn remove_force_field(&mut self, id: ForceFieldId) -> Result<(), Error> {
        self.force_field(id)?;
        self.store().remove_force_field(id.index);
        Ok(())
    }

    /// A force field, as it was given.
    ///
    /// # Errors
    /// [`Error::StaleHandle`].
    pub fn force_field(&self, id: ForceFieldId) -> Result<ForceField, Error> {
        self.view().force_field(id)
    }

    /// Every force field, by rising [`ForceFieldId::index`].
    pub fn force_fields(&self) -> impl Iterator<Item = (ForceFieldId, ForceField)> {
        let view = self.view();
        (0..)
            .zip(view.header.forces.slots.used(view.force_fields))
            .filter(|(_, state)| state.is_alive())
            .map(|(index, state)| {
                (
                    ForceFieldId {
                        index,
                        generation: state.generation,
                    },
                    state.field(),
                )
            })
    }

    /// Strikes the centre of mass of every dynamic body in a blast's reach at once, and returns how many
    /// those are. Nothing gives shelter. No body is sped past [`limits::SPEED`](crate::limits::SPEED).
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
    /// let ball = BodyDef::dynamic(Shape::sphere(real!(0.2))).mass(real!(5));
    /// let [near, far] = [world.add_body(ball.at(vec3!(1, 0, 0)))?, world.add_body(ball.at(vec3!(0, 0, 3)))?];
    ///
    /// assert_eq!(world.blast(Blast::new(Vec3::ZERO, real!(100), real!(4)))?, 2);
    /// assert_eq!(world.body(near)?.velocity(), vec3!(15, 0, 0));
    /// assert_eq!(world.body(far)?.velocity(), vec3!(0, 0, 5));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// Those of [`Blast::validate`], or [`Error::FeatureOff`].
    pub fn blast(&mut self, blast: Blast) -> Result<u32, Error> {
        features::require(features::FORCES, "forces")?;
        blast.validate()?;
        Ok(self.store().blast(&blast))
    }
}

impl View<'_> {
    fn force_field(&self, id: ForceFieldId) -> Result<ForceField, Error> {
        let state = self
            .header
            .forces
            .slots
            .used(self.force_fields)
            .get(id.index as usize);
        let state = state.filter(|state| state.is_alive() && state.generation == id.generation);
        state.map(FieldState::field).ok_or(Error::StaleHandle)
    }
}

impl Store<'_> {
    fn check_force_field(&self, field: &ForceField) -> Result<(), Error> {
        features::require(features::FORCES, "forces")?;
        field.validate()?;
        if let Effect::Radial(Radial {
            carrier: Some(carrier),
            ..
        }) = field.effect
        {
            self.view().find_body(carrier)?;
        }
        Ok(())
    }

    fn add_force_field(&mut self, field: &ForceField) -> Result<ForceFieldId, Error> {
        self.check_force_field(field)?;
        let index = self
            .header
            .forces
            .slots
            .take(self.force_fields)
            .ok_or(Error::Full(Pool::ForceFields))?;
        let generation = self.force_fields[index as usize].generation.wrapping_add(1);
        self.put_field(index, field, generation);
        Ok(ForceFieldId { index, generation })
    }

    fn set_force_field(&mut self, id: ForceFieldId, field: &ForceField) -> Result<(), Error> {
        let old = self.view().force_field(id)?;
        self.check_force_field(field)?;
        if old != *field {
            self.wake_in_field(id.index);
            self.put_field(id.index, field, id.generation);
        }
        Ok(())
    }

    fn put_field(&mut self, index: u32, field: &ForceField, generation: u32) {
        let mut state = FieldState::new(field, generation);
        state.woke_at = self.centre_of(field);
        self.force_fields[index as usize] = state;
        self.wake_in_field(index);
    }

    fn remove_force_field(&mut self, index: u32) {
        self.wake_in_field(index);
        let state = &mut self.force_fields[index as usize];
        state.generation = state.generation.wrapping_add(1);
        self.header.forces.slots.release(self.force_fields, index);
    }

    /// Called before a body goes.
    pub(super) fn remove_fields_of(&mut self, body: BodyIx) {
        for index in 0..self.header.forces.slots.reached {
            let state = &self.force_fields[index as usize];
            if state.is_alive()
                && state
                    .carrier()
                    .is_some_and(|carrier| carrier.index() == body.0)
            {
                self.remove_force_field(index);
            }
        }
    }
}
