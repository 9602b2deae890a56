//! A character controller.
//!
//! A character is a kinematic capsule and nothing more. Whether it stands is felt anew in each move, and
//! its velocity in the air is its body's, so it rolls back with the world.

mod def;
mod flight;
mod footing;
mod mover;
mod push;
mod slide;
mod surroundings;
mod walk;

pub use def::{Character, CharacterContact, CharacterMove, Stride};

use self::mover::Mover;
use self::surroundings::{Surroundings, Touch};
use super::store::{Store, View};
use super::{QueryFilter, World};
use crate::dynamics::BodyIx;
use crate::limits::{self, SPEED};
use crate::math::{Fx, V3, div};
use crate::query::Posed;
use crate::shape::Convex;
use crate::{Body, BodyId, BodyKind, Error, Real, Vec3};

impl<M: AsRef<[u64]> + AsMut<[u64]>, G: AsRef<[u8]>> World<M, G> {
    /// Plans one step of a character: a kinematic capsule or sphere whose own y is up. Call it once
    /// before each [`step`](Self::step), after setting the velocities of platforms.
    ///
    /// Its body's [`Filter`](crate::Filter) and pair rules say what stops it. Sensors never do.
    ///
    /// ```
    /// use truestep::*;
    ///
    /// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
    /// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
    /// world.add_body(BodyDef::fixed(Shape::plane()))?;
    /// let kerb = world.add_body(BodyDef::fixed(Shape::cuboid(vec3!(4, 0.4, 4))).at(vec3!(3, 0, 0)))?;
    /// let capsule = Shape::capsule(real!(0.3), real!(1.2));
    /// let hero = world.add_body(BodyDef::kinematic(capsule).at(vec3!(0, 0.9, 0)))?;
    ///
    /// let person = Character::new();
    /// for _ in 0..60 {
    ///     world.move_character(hero, &person, Stride::walk(vec3!(3, 0, 0)))?;
    ///     world.step();
    /// }
    /// assert_eq!(world.character_ground(hero, &person)?.unwrap().body, kerb);
    /// assert!(world.body(hero)?.position().x.dist(real!(3)) < real!(0.001));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::StaleHandle`], [`Error::WrongBodyKind`] unless it is kinematic, [`Error::WrongShape`],
    /// or [`Error::OutOfRange`].
    pub fn move_character(
        &mut self,
        id: BodyId,
        character: &Character,
        stride: Stride,
    ) -> Result<CharacterMove, Error> {
        self.store().move_character(id, character, &stride, None)
    }

    /// The same, stopped only by bodies for which `is_solid` is true, as for a platform that can be
    /// jumped through from below. It may be asked about any body, more than once, and in any order.
    ///
    /// # Errors
    /// As [`move_character`](Self::move_character).
    pub fn move_character_among(
        &mut self,
        id: BodyId,
        character: &Character,
        stride: Stride,
        is_solid: &dyn Fn(Body<'_>) -> bool,
    ) -> Result<CharacterMove, Error> {
        self.store()
            .move_character(id, character, &stride, Some(is_solid))
    }

    /// What a character stands on now. It can jump if there is something.
    ///
    /// # Errors
    /// As [`move_character`](Self::move_character).
    pub fn character_ground(
        &self,
        id: BodyId,
        character: &Character,
    ) -> Result<Option<CharacterContact>, Error> {
        let view = self.view();
        let ground = view.with_mover(id, character, None, |mover| mover.first_ground())?;
        Ok(ground.map(|ground| view.character_contact(&ground.touch)))
    }
}

type IsSolid<'a> = Option<&'a dyn Fn(Body<'_>) -> bool>;

impl View<'_> {
    fn with_mover<T>(
        &self,
        id: BodyId,
        character: &Character,
        is_solid: IsSolid<'_>,
        work: impl FnOnce(Mover<'_>) -> T,
    ) -> Result<T, Error> {
        character.validate()?;
        let own = self.find_body(id)?;
        let body = &self.bodies[own];
        if body.kind() != BodyKind::Kinematic {
            return Err(Error::WrongBodyKind);
        }
        let Some(shape @ (Convex::Capsule { .. } | Convex::Sphere(_))) = body.collider.convex()
        else {
            return Err(Error::WrongShape("a capsule or a sphere"));
        };
        let capsule = Posed::convex(shape, body.origin(), body.rotation.axes());
        let filter = QueryFilter::new();
        let around = Surroundings {
            world: self,
            filter: &is_solid.map_or(filter, |is_solid| filter.only(is_solid)),
            own,
            capsule: &capsule,
            is_ahead: false,
            ride: None,
            ignores_pushers: false,
        };
        Ok(work(Mover::new(around, character, shape)))
    }

    fn character_contact(&self, touch: &Touch) -> CharacterContact {
        CharacterContact {
            body: self.body(touch.body).id(),
            part: touch.part,
            point: touch.point,
            normal: touch.normal.to_vec3(),
        }
    }
}

impl Store<'_> {
    fn move_character(
        &mut self,
        id: BodyId,
        character: &Character,
        stride: &Stride,
        is_solid: IsSolid<'_>,
    ) -> Result<CharacterMove, Error> {
        stride.validate()?;
        let view = self.view();
        let own = view.find_body(id)?;
        let outcome = view.with_mover(id, character, is_solid, |mover| mover.run(stride))?;
        limits::check_each("position", outcome.position, limits::POSITION)?;
        let contact = |touch: Touch| view.character_contact(&touch);
        let report = CharacterMove {
            position: outcome.position,
            ground: outcome.ground.map(|ground| contact(ground.touch)),
            obstacle: outcome.obstacle.map(contact),
            jumped: outcome.jumped,
            turn: outcome.turn,
            is_crushed: outcome.is_crushed,
        };
        let travel = outcome.position - view.bodies[own].origin();
        self.send(own, outcome.hop, travel);
        for touch in &outcome.shoved {
            self.shove(own, touch, outcome.pace, character.push_force);
        }
        if let Some(ground) = outcome.ground {
            let is_restless = !outcome.was_standing || stride.velocity != Vec3::ZERO;
            self.weigh_on(&ground.touch, character, is_restless);
        }
        Ok(report)
    }

    /// Moves a body by `hop` now, and by the rest of `travel` in the next step.
    fn send(&mut self, index: BodyIx, mut hop: Vec3, travel: Vec3) {
        let rate = Real::from_num(self.header.timing.rate);
        let mut velocity = (travel - hop) * rate;
        if velocity.length() > *SPEED.end() {
            velocity = velocity * div(*SPEED.end(), velocity.length()).unwrap_or_default();
            hop = travel - velocity.map(|part| div(part, rate).unwrap_or_default());
        }
        let (mut velocity, spin) = (V3::from_vec3(velocity), self.bodies[index].spin);
        if hop != Vec3::ZERO {
            self.leave_tree(index);
            self.bodies[index].position += hop;
            self.enter_tree(index);
            if velocity == V3::ZERO {
                // Too slow to move it, but the step then counts it as moved and looks at its pairs.
                velocity[1] = Fx::DELTA;
            }
        }
        self.set_motion(index, velocity, spin);
    }
}
