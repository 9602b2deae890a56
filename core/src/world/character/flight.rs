//! Jumping and falling. The velocity in the air is the body's own, left from the step before.

use super::footing::Ground;
use super::mover::{Mover, STANDING};
use super::slide::{MAX_SLIDES, Normals, UPRIGHT, allowed, as_wall};
use super::surroundings::Touch;
use crate::math::{Fx, Point, Speed, Unit, V3, far, fx, mul};
use crate::{Real, Vec3};

/// Each component of a velocity in the air is kept under this, in metres a second.
const FASTEST: Speed = fx!(500);

impl Mover<'_> {
    /// What gravity adds to its velocity in one step.
    fn gravity(&self) -> Point {
        let gravity = self.around.world.header.stated_gravity * self.def.gravity_scale;
        Point::from_vec3(gravity.map(|part| far::scaled(part, self.step_time()))).within(FASTEST)
    }

    /// Its mean velocity over the step in which it jumps, so that it follows its parabola exactly.
    pub(super) fn launched(&self, carried: Vec3, wish: Point, jump: Real) -> Point {
        let own = wish + self.up.reach(Fx::from_real(jump)) + self.gravity().half();
        (Point::from_vec3(carried * self.rate()) + own).within(FASTEST)
    }

    /// Its mean velocity over this step in the air. With no wish it keeps its course, so a jump on a
    /// moving platform lands where it began.
    pub(super) fn steered(&self, wish: Point) -> Point {
        let velocity = self.around.world.bodies[self.around.own]
            .velocity
            .within(FASTEST);
        let (mut level, mut rise) = (velocity.across(self.up), velocity.along(self.up));
        if let Some(way) = wish.direction() {
            let most = Speed::from_real(mul(self.def.air_control, self.step_time().to_real()));
            // What a platform gave it is kept if it steers that way.
            let change = way.reach(wish.length().max(level.along(way))) - level;
            let change = change
                .direction()
                .map_or(V3::ZERO, |to| to.reach(change.length().min(most)));
            level += allowed(change, &self.steep_slopes());
        }
        let gravity = self.gravity();
        rise = (rise + gravity.along(self.up)).max(-Fx::from_real(self.def.fall_speed));
        (level + gravity.across(self.up) + self.up.reach(rise)).within(FASTEST)
    }

    /// The slopes that it slides down, as walls. Steering into one would hold it there.
    fn steep_slopes(&self) -> Normals {
        let is_slope = |touch: &Touch| touch.normal.along(self.up) > UPRIGHT;
        self.around
            .touches(self.position, self.def.skin + STANDING, &is_slope)
            .iter()
            .filter_map(|touch| as_wall(touch.normal, self.up, self.up))
            .take(MAX_SLIDES)
            .collect()
    }

    /// Moves through the air, and walks by what is left of `stride` if it lands.
    pub(super) fn fly(&mut self, motion: Point, stride: Point) -> Option<Ground> {
        let up = self.up;
        let is_rising = motion.along(up).is_positive();
        // On the way up it keeps too far off to stand, or the edge of a step would end a jump.
        let margin = self.def.skin + STANDING * if is_rising { 2 } else { 0 };
        let (mut normals, mut left) = (Normals::new(), Unit::ONE);
        for _ in 0..MAX_SLIDES {
            let way = self.airborne(motion.scaled(left), &normals);
            let Some((touch, share)) = self.advance(way, margin) else {
                break;
            };
            left = left.scaled(share);
            let ground = if is_rising {
                // Only ground that rises faster than the jump ends it.
                let floor = touch.normal;
                self.is_walkable(floor).then_some(Ground { touch, floor })
            } else {
                self.ground_at(self.position)
            };
            if let Some(ground) = ground {
                let carried = Point::from_vec3(self.carried_by(&ground.touch)).across(up);
                return self.walk(ground, (stride + carried).scaled(left));
            }
            self.bump(touch);
            normals.push(touch.normal).ok();
        }
        self.ground_at(self.position)
    }

    /// The part of a motion that some surfaces allow, if none may throw it upward.
    fn airborne(&self, motion: Point, normals: &Normals) -> Point {
        let slid = allowed(motion, normals);
        if slid.along(self.up) <= motion.along(self.up).max(Fx::ZERO) {
            return slid;
        }
        let walls: Normals = normals
            .iter()
            .filter_map(|&normal| as_wall(normal, self.up, self.up))
            .collect();
        allowed(allowed(motion, &walls), normals)
    }
}
