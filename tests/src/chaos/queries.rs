//! Random questions, and a character that walks at random.

use truestep::query::{Moving, Ray, Sweep};
use truestep::{BodyDef, BodyId, BodyKind, Character, Error, QueryFilter, Shape, Stride};

use super::{CROWD, Chaos};
use crate::r;

impl Chaos {
    /// Answers hold no place in the world, so that they agree wherever the scene is.
    pub(super) fn query(&mut self, id: BodyId) -> Result<(), Error> {
        if self.one_in(4) {
            return self.walk();
        }
        let (pose, travel, shape) = (self.pose(), self.vector(10.0, 1e6), self.shape(true));
        let (velocity, spin, range) = (
            self.vector(10.0, 500.0),
            self.vector(5.0, 1000.0),
            self.value([0.0, 5.0], [0.0, 1e6]),
        );
        let (world, all) = (&self.world, QueryFilter::new().sensors(true));
        let posed = || world.posed_shape(shape, pose);
        let brief =
            |(id, hit): (BodyId, truestep::query::Hit)| (id, hit.distance, hit.normal, hit.part);
        self.answers += &match self.rng.below(7) {
            0 | 1 => format!(
                "{:?}",
                world
                    .cast_ray(&Ray::between(pose.position, pose.position + travel)?, all)
                    .map(brief)
            ),
            2 => format!(
                "{:?}",
                world.sweep(&Sweep::new(posed()?, travel)?, all).map(brief)
            ),
            3 => format!("{:?}", world.overlaps(&posed()?, all).collect::<Vec<_>>()),
            4 => format!(
                "{:?}",
                world.nearest(pose.position, range, all)?.map(|(id, _)| id)
            ),
            5 => {
                let impact = Moving::new(posed()?, velocity, spin)?
                    .impact(&Moving::still(world.posed(id)?), r(0.1))?;
                format!("{:?}", impact.map(|impact| impact.time))
            }
            _ => {
                let brief = |contact: truestep::Contact<'_>| {
                    (
                        contact.impulse(),
                        contact.separation(),
                        contact.friction_force(),
                        contact.closing_speed(),
                    )
                };
                format!(
                    "{:?}",
                    world.contacts_of(id)?.map(brief).collect::<Vec<_>>()
                )
            }
        };
        Ok(())
    }

    fn walk(&mut self) -> Result<(), Error> {
        let is_walker = |body: &truestep::Body<'_>| {
            body.kind() == BodyKind::Kinematic && matches!(body.shape(), Shape::Capsule { .. })
        };
        let walker = self.world.bodies().find(is_walker).map(|body| body.id());
        let stride = Stride::walk(self.vector(4.0, 500.0));
        match walker {
            Some(id) => self
                .world
                .move_character(id, &Character::new(), stride)
                .map(drop),
            None if self.world.bodies().count() < CROWD => {
                let shape = Shape::capsule(
                    self.value([0.2, 0.5], [0.005, 25.0]),
                    self.value([0.5, 1.2], [0.0, 50.0]),
                );
                let def = BodyDef::kinematic(shape).at(self.pose().position);
                self.world.add_body(def).map(drop)
            }
            None => Ok(()),
        }
    }
}
