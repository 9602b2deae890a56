//! What a character does to dynamic bodies: it pushes them with a limited force, and it weighs on them.

use super::Character;
use super::surroundings::Touch;
use crate::dynamics::{BodyIx, BodyState, Timing};
use crate::math::{Direction, Point, Speed, div, far, fx, mul};
use crate::slots::BitSet;
use crate::world::store::Store;
use crate::{Real, Vec3};

/// A body bears at most this many times its own mass. More would press it into the ground.
const BORNE: i64 = 10;
/// The most that a character adds to a body's motion in one substep, in metres a second.
const HARDEST: Speed = fx!(16);

impl BodyState {
    /// Pushes it at a point through the next step, with a force over its mass.
    fn accelerate_at(&mut self, point: Vec3, way: Direction, acceleration: Real, timing: &Timing) {
        let kick = timing.per_substep(acceleration);
        let kicks = [
            far::reach(way, kick),
            self.lever_at(point, way.to_vec3()) * kick,
        ];
        for (sum, kick) in self.pushed.iter_mut().zip(kicks) {
            // A sum that is already past the bound is left no larger.
            let bound = sum.largest().max(HARDEST);
            *sum = Point::from_vec3(sum.to_vec3() + kick).within(bound);
        }
    }
}

impl Store<'_> {
    /// Pushes a body that is in the way, no harder than brings it to the character's pace.
    pub(super) fn shove(&mut self, own: BodyIx, touch: &Touch, pace: Vec3, most_force: Real) {
        let (character, body) = (&self.bodies[own], &self.bodies[touch.body]);
        let up = character.rotation.axes().0[1];
        let Some(way) = (-touch.normal).across(up).direction() else {
            return;
        };
        // At the height of its centre, as far as the capsule reaches, so that a crate slides and does not tip.
        let reach = character.radius.to_real();
        let height = far::along(body.position - character.position, up).clamp(-reach, reach);
        let point = touch.point
            + far::reach(
                up,
                height - far::along(touch.point - character.position, up),
            );
        let lacking = far::along(pace - body.velocity_at_far(point), way);
        let lever = body.lever_at(point, way.to_vec3());
        let mobility = Real::ONE.saturating_add(lever.dot(lever));
        let wanted =
            div(lacking * i64::from(self.header.timing.rate), mobility).unwrap_or_default();
        let acceleration = wanted.min(div(most_force, body.mass).unwrap_or(Real::MAX));
        if acceleration > 0 {
            self.bodies[touch.body].accelerate_at(point, way, acceleration, &self.header.timing);
            self.disturb(touch.body);
        }
    }

    /// A character that stands still lets what it stands on fall asleep.
    pub(super) fn weigh_on(&mut self, touch: &Touch, character: &Character, is_restless: bool) {
        let body = &self.bodies[touch.body];
        let gravity = self.header.stated_gravity * character.gravity_scale;
        let Some(down) = far::direction_of(gravity).filter(|_| body.is_dynamic()) else {
            return;
        };
        let share = div(character.mass, body.mass).unwrap_or(Real::MAX);
        let acceleration = mul(gravity.length(), share.min(Real::from_num(BORNE)));
        if is_restless {
            self.disturb(touch.body);
        }
        if self.awake.has(touch.body.0) {
            self.bodies[touch.body].accelerate_at(
                touch.point,
                down,
                acceleration,
                &self.header.timing,
            );
        }
    }
}
