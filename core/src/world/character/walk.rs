//! Walking: along slopes and walls, up steps, and down to the ground again.

use super::footing::Ground;
use super::mover::{Mover, STANDING, advance};
use super::slide::{MAX_SLIDES, Normals, UPRIGHT, allowed, along_floor, as_wall, is_like};
use super::surroundings::Touch;
use crate::math::{Length, Point, Unit, V3, far, fx};
use crate::{Real, Vec3};

/// A climb must get this far past the obstacle, in metres, or half as far as it tried to. A wall that
/// leans away a little is then no step.
const FOOTHOLD: Length = fx!(0.001);
/// A dynamic body is kicked aside, not stepped on, unless this many of it outweigh the character.
const KICKED: i64 = 10;

/// What came of trying to step over an obstacle.
enum Climb {
    /// With the share of the motion that is left.
    Done(Ground, Unit),
    /// Something stands right behind it.
    Blocked(Touch),
    Refused,
}

impl Mover<'_> {
    /// Walks by a level motion, and returns the ground where it ends.
    pub(super) fn walk(&mut self, ground: Ground, motion: Point) -> Option<Ground> {
        let (start, hop) = (self.position, self.hop);
        let last = self.follow_floor(ground, motion);
        let end = self.keep_to_ground(&last, start, motion.length())?;
        let gained = far::along(
            self.position - start,
            motion.direction().unwrap_or(V3::ZERO),
        );
        if self.obstacle.is_none() || gained > 0 {
            return Some(end);
        }
        // Every move gets it farther or leaves it be, so no corner can shake it to and fro.
        (self.position, self.hop) = (start, hop);
        self.keep_to_ground(&ground, start, Length::ZERO)
    }

    /// Slides along what is in the way, or climbs it. Returns the last ground that it climbed to.
    fn follow_floor(&mut self, mut ground: Ground, mut motion: Point) -> Ground {
        let up = self.up;
        // Downhill it goes level and then drops, so that it does not dive off a ledge's rounded brink.
        let is_uphill = motion.along(ground.floor).is_negative();
        let mut floor = if is_uphill { ground.floor } else { up };
        let mut obstacles = Normals::new();
        for _ in 0..MAX_SLIDES {
            let walls: Normals = obstacles
                .iter()
                .filter_map(|&n| as_wall(n, floor, up))
                .collect();
            let level = allowed(motion, &walls);
            let Some((mut touch, left)) =
                self.advance(along_floor(level, floor, up), self.def.skin)
            else {
                break;
            };
            motion = motion.scaled(left);
            if self.is_walkable(touch.normal) && !self.is_kicked(&touch) {
                floor = touch.normal;
                continue;
            }
            if touch.normal.along(up) < -UPRIGHT {
                // The roof of a tunnel that leads down is no wall.
                floor = if floor == up { ground.floor } else { floor };
            } else {
                match self.climb(&touch, level.scaled(left), &ground) {
                    Climb::Done(top, left) => {
                        (ground, floor, motion) = (top, up, motion.scaled(left));
                        continue;
                    }
                    Climb::Blocked(wall)
                        if !obstacles.iter().any(|&old| is_like(old, wall.normal)) =>
                    {
                        touch = wall
                    }
                    Climb::Blocked(_) | Climb::Refused => {}
                }
            }
            self.bump(touch);
            obstacles.push(touch.normal).ok();
        }
        ground
    }

    fn is_kicked(&self, touch: &Touch) -> bool {
        let mass = self.around.world.bodies[touch.body].mass;
        !self.around.is_firm(touch.body) && mass < self.def.mass / KICKED
    }

    /// Goes up by a step's height, on by `level`, and down.
    fn climb(&mut self, touch: &Touch, level: Point, ground: &Ground) -> Climb {
        let base = self.higher_of_feet_and(ground.touch.point);
        let tallest = self.def.step_height + STANDING;
        let is_too_high = |point| self.around.height(point, base) > tallest;
        if self.def.step_height == 0 || self.is_kicked(touch) {
            return Climb::Refused;
        }
        let mut position = self.raised(tallest);
        let rise = self.around.height(position, self.position);
        let stop = advance(&self.around, &mut position, level, self.def.skin);
        let inward = (-touch.normal)
            .across(self.up)
            .direction()
            .unwrap_or(V3::ZERO);
        let enough = level.along(inward).half().min(FOOTHOLD).to_real();
        let has_passed = |position: Vec3| far::along(position - self.position, inward) > enough;
        if !has_passed(position) {
            let wall = stop.filter(|(wall, _)| !self.is_walkable(wall.normal));
            return wall.map_or(Climb::Refused, |(wall, _)| Climb::Blocked(wall));
        }
        match self.descend(position, rise + STANDING) {
            Some((position, top)) if has_passed(position) && !is_too_high(top.touch.point) => {
                let gained = self.around.height(position, self.position);
                self.hop += far::reach(self.up, gained);
                self.position = position;
                Climb::Done(top, stop.map_or(Unit::ZERO, |(_, left)| left))
            }
            _ => Climb::Refused,
        }
    }

    fn higher_of_feet_and(&self, point: Vec3) -> Vec3 {
        let feet = self.position - far::reach(self.up, self.half_height + self.def.skin);
        if self.around.height(point, feet) > 0 {
            point
        } else {
            feet
        }
    }

    /// Where it is after rising by `height`, or until something other than an upright wall is in the way.
    fn raised(&self, height: Real) -> Vec3 {
        let (mut position, mut walls) = (self.position, Normals::new());
        let mut motion = self.up.reach(Length::from_real(height));
        while let Some((touch, left)) = advance(
            &self.around,
            &mut position,
            allowed(motion, &walls),
            self.def.skin,
        ) && touch.normal.along(self.up) >= -UPRIGHT
            && walls.push(touch.normal).is_ok()
        {
            motion = motion.scaled(left);
        }
        position
    }

    /// Where it comes to stand within `depth` under a position, sliding off all that is too steep.
    fn descend(&self, mut position: Vec3, depth: Real) -> Option<(Vec3, Ground)> {
        let (mut motion, mut sides) = (self.up.reach(-Length::from_real(depth)), Normals::new());
        loop {
            let way = allowed(motion, &sides);
            let (touch, left) = advance(&self.around, &mut position, way, self.def.skin)?;
            if let Some(ground) = self.ground_at(position) {
                return Some((position, ground));
            }
            sides.push(touch.normal).ok()?;
            motion = motion.scaled(left);
        }
    }

    /// Drops to the ground, if that is no lower than a step and the steepest slope can have taken it.
    fn keep_to_ground(&mut self, before: &Ground, start: Vec3, walked: Length) -> Option<Ground> {
        let cosine = self.least_upright;
        let sine = (Unit::ONE * Unit::ONE - cosine * cosine).root();
        let deepest =
            self.def.step_down + far::over(walked.scaled(sine).to_real(), cosine) + STANDING;
        let climbed = self.around.height(self.position, start).max(Real::ZERO);
        let (position, ground) = self.descend(self.position, deepest + climbed + STANDING)?;
        let drop = self.around.height(before.touch.point, ground.touch.point);
        if drop > deepest && position != self.position {
            return None;
        }
        self.position = position;
        Some(ground)
    }
}
