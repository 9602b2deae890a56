//! Walking a level's characters.

use truestep::query::Bounds;
use truestep::{
    Body, BodyId, Controls, Error, Pose, Quat, QueryFilter, Real, Stride, Vec3, math, real,
};

use super::{Game, Item, Refusal};
use crate::wire::Place;
use crate::{Action, CharacterDef, ContactRule};

/// The most one-way platforms and team mates that a character can be passing through at once.
const MAX_PASSED: usize = 16;

impl CharacterDef {
    /// The throttle walks along the body's own x and the steering along its z. The brake jumps.
    fn stride(&self, body: &Body<'_>, controls: Controls) -> Stride {
        let aside = if self.turn == 0 {
            controls.steer
        } else {
            Real::ZERO
        };
        let way = Vec3::new(controls.throttle, Real::ZERO, aside);
        let unit = way.normalized().filter(|_| way.length() > 1);
        let stride = Stride::walk(body.rotation().rotate(unit.unwrap_or(way) * self.speed));
        match controls.brake > real!(0.5) {
            true => stride.jump(self.jump),
            false => stride,
        }
    }
}

impl<M: AsRef<[u64]> + AsMut<[u64]>, B: AsRef<[u8]>> Game<M, B> {
    /// Plans the next step of every character. `controls` are for the first.
    #[inline(never)]
    pub(crate) fn walk_characters(&mut self, mut controls: Option<Controls>) {
        let mut place = Place::START;
        for index in 0.. {
            let Some(def) = self.level().characters().next(&mut place) else {
                break;
            };
            match self.walk(&def, controls.take()) {
                Ok(()) | Err(Error::StaleHandle) => {}
                Err(error) => self.note(Refusal::new(Item::Character(index), error)),
            }
        }
    }

    fn walk(&mut self, def: &CharacterDef, controls: Option<Controls>) -> Result<(), Error> {
        let id = self.site.body(def.slot);
        let body = self.world.body(id)?;
        // An action has made a ragdoll or a statue of it.
        if body.kind() != truestep::BodyKind::Kinematic {
            return Ok(());
        }
        let angle = controls.map_or(Real::ZERO, |controls| math::mul(controls.steer, def.turn));
        if angle != 0 {
            let turn = Quat::from_axis_angle(
                body.rotation().rotate(Vec3::Y),
                angle / -i64::from(self.rate()),
            );
            let turned = turn.and_then(|turn| (turn * body.rotation()).normalized());
            let pose = Pose::new(body.position(), turned.unwrap_or(body.rotation()));
            self.world.set_pose(id, pose)?;
        }
        let body = self.world.body(id)?;
        let mut stride = match controls {
            Some(controls) => def.stride(&body, controls),
            None => self.scheduled_stride(def.slot),
        };
        let (rules, mut passed) = (self.level().contact_rules(), heapless::Vec::new());
        if rules.len() > 0 {
            passed = self.passed_by(&body, def, stride)?;
            if let Some(ground) = self.world.character_ground(id, &def.character)?
                && !passed.contains(&ground.body)
            {
                let ground = self.world.body(ground.body)?;
                stride.velocity +=
                    ContactRule::of(&ground, &rules, &self.site).surface_velocity(&ground);
            }
        }
        let is_solid = |other: Body<'_>| !passed.contains(&other.id());
        let moved = (self.world).move_character_among(id, &def.character, stride, &is_solid);
        moved.map(drop)
    }

    fn scheduled_stride(&self, slot: u32) -> Stride {
        let strides = self.due_actions().filter_map(|action| match action {
            Action::Walk(walker, stride) if walker == slot => Some(stride),
            _ => None,
        });
        strides.fold(Stride::STAND, |sum, one| {
            Stride::walk(sum.velocity + one.velocity).jump(sum.jump.max(one.jump))
        })
    }

    /// The bodies within a step's reach that the level's rules let a character through.
    #[inline(never)]
    fn passed_by(
        &self,
        walker: &Body<'_>,
        def: &CharacterDef,
        stride: Stride,
    ) -> Result<heapless::Vec<BodyId, MAX_PASSED>, Error> {
        let (rules, shape) = (self.level().contact_rules(), self.world.posed(walker.id())?);
        let own = ContactRule::of(walker, &rules, &self.site);
        let speed = (walker.velocity().length())
            .saturating_add(stride.velocity.length())
            .saturating_add(stride.jump);
        let reach = (speed / i64::from(self.rate()))
            .saturating_add(def.character.step_height)
            .saturating_add(def.character.step_down)
            .saturating_add(def.character.skin);
        let around = shape.bounds().unwrap_or(Bounds::at(walker.position()));
        let is_passed = |other: Body<'_>| {
            let rule = ContactRule::of(&other, &rules, &self.site);
            let gap = || self.world.posed(other.id()).ok()?.separation(&shape);
            rule.is_team_mate(&own)
                || rule.one_way.is_some()
                    && gap().is_some_and(|gap| rule.lets_through(&other, gap.normal, gap.distance))
        };
        let filter = QueryFilter::new().exclude(walker.id()).only(&is_passed);
        let near = around.widened(Vec3::new(reach, reach, reach));
        let passed = self.world.bodies_in(near, filter)?;
        Ok(passed.take(MAX_PASSED).collect())
    }
}
