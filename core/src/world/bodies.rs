//! Adding, finding, moving and removing bodies.

use super::store::Store;
use super::{Body, World};
use crate::dynamics::{Ballast, BodyIx, BodyState, Trait};
use crate::geometry::Surface;
use crate::limits;
use crate::math::V3;
use crate::shape::Collider;
use crate::slots::{BitSet, Cursor};
use crate::{BodyDef, BodyId, BodyKind, Deformable, Error, MassDef, Pool, Shape, features};

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// Adds a body, between any two steps.
    ///
    /// # Errors
    /// Those of [`BodyDef::validate`], [`Error::Full`], or [`Error::StaleHandle`] for another world's
    /// geometry.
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
        let index = store.find_loose(id)?;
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

    /// The bodies that the last step may have moved, by rising [`BodyId::index`]: all that were awake in
    /// it. Only their poses need to be copied to a renderer.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
    /// let ball = BodyDef::dynamic(Shape::sphere(real!(1)));
    /// world.add_body(ball.asleep(true))?;
    /// let falling = world.add_body(ball.at(vec3!(5, 0, 0)))?;
    /// world.step();
    /// assert!(world.moved_bodies().map(|body| body.id()).eq([falling]));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn moved_bodies(&self) -> impl Iterator<Item = Body<'_>> {
        let view = self.view();
        let mut stepped = Cursor::over(view.header.bodies);
        core::iter::from_fn(move || Some(view.body(BodyIx(stepped.next(view.stepped)?))))
    }

    /// Whether every dynamic body, rope, cloth, soft body and fluid sleeps, and no kinematic body moves.
    /// Nothing sleeps in a world whose [`WorldDef`](crate::WorldDef) turns that off.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
    /// world.add_body(BodyDef::fixed(Shape::plane()))?;
    /// let die = world.add_body(BodyDef::dynamic(Shape::cube(real!(0.5))).at(vec3!(0, 1, 0)))?;
    /// while !world.is_at_rest() && world.seconds() < 5 {
    ///     world.step();
    /// }
    /// assert!(world.is_at_rest() && world.body(die)?.position().y.dist(real!(0.25)) < real!(0.002));
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    pub fn is_at_rest(&self) -> bool {
        let view = self.view();
        Cursor::over(view.header.bodies).next(view.awake).is_none()
            && !view.has_deformable(|thing| match thing {
                Deformable::Soft(soft) => !soft.is_asleep(),
                Deformable::Fluid(fluid) => !fluid.is_asleep(),
                _ => false,
            })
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
        let def = BodyDef {
            pose: limits::check_pose(def.pose)?,
            ..*def
        };
        let (collider, surface, ballast) = self.resolve(def.shape, def.kind, &def.mass_def())?;
        let mut body = BodyState::new(&def, collider, ballast, &surface);
        let index = BodyIx(
            self.header
                .bodies
                .take(self.bodies)
                .ok_or(Error::Full(Pool::Bodies))?,
        );
        body.generation = self.bodies[index].generation.wrapping_add(1);
        let sleeps = def.asleep && body.is_dynamic() && self.header.may_sleep != 0;
        if sleeps {
            body.set(Trait::PlacedAsleep, true);
            body.set_motion(V3::ZERO, V3::ZERO);
            body.slow_steps = self.header.timing.steps_to_sleep;
        }
        self.bodies[index] = body;
        self.header.count_in(&body);
        self.enter_tree(index);
        if !sleeps {
            self.disturb(index);
        }
        Ok(index)
    }

    /// Checks a shape for a body of `kind`, and weighs it if it could ever be dynamic.
    pub(super) fn resolve(
        &self,
        shape: Shape,
        kind: BodyKind,
        mass: &MassDef,
    ) -> Result<(Collider, Surface<'_>, Ballast), Error> {
        let shapes = self.shapes();
        let collider_if = |moves: bool| {
            shape
                .validate(moves)
                .and_then(|()| shapes.collider_for(shape, moves))
        };
        let moving = collider_if(true);
        let collider = if kind == BodyKind::Static {
            collider_if(false)?
        } else {
            moving?
        };
        let surface = shapes.surface(collider).ok_or(Error::StaleHandle)?;
        let ballast = match moving.and_then(|_| Ballast::new(mass, &surface)) {
            Err(_) if kind != BodyKind::Dynamic => Ballast::none(),
            ballast => ballast?,
        };
        Ok((collider, surface, ballast))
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
        for set in [
            &mut self.awake,
            &mut self.moved,
            &mut self.prodded,
            &mut self.stepped,
        ] {
            set.remove(index.0);
        }
        let body = &mut self.bodies[index];
        self.header.count_out(body);
        body.generation = body.generation.wrapping_add(1);
        self.header.bodies.release(self.bodies, index.0);
    }
}
