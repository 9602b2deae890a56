//! One move of a character, planned against a world that it does not change.

use super::footing::Ground;
use super::slide::{Normals, allowed};
use super::surroundings::{Ride, Surroundings, Touch};
use super::{Character, Stride};
use crate::limits::SPEED;
use crate::math::{Direction, Fx, Length, Point, Unit, V3, cos, far, fx};
use crate::shape::Convex;
use crate::{Real, Vec3, real};

/// The capsule stands on what is within its skin and this much more, in metres.
pub(super) const STANDING: Real = real!(0.0005);
/// It is moved out of what is this far inside its skin, in metres.
const INTRUDING: Real = real!(0.0002);
/// The most pushes out of overlaps in one move.
const MAX_PUSHES: u32 = 8;
/// The most dynamic bodies that are pushed in one move.
const MAX_SHOVED: usize = 4;
/// Lets ground of exactly the steepest slope through, whatever the rounding of its normal.
const SLOPE_LEEWAY: Unit = fx!(0.0001);
/// Dynamic ground that moves less than this in a step is at rest, and may then sleep: 16 µm.
const AT_REST: Length = Fx(16);

pub(super) struct Mover<'a> {
    pub around: Surroundings<'a>,
    pub def: &'a Character,
    pub up: Direction,
    pub radius: Real,
    pub half_height: Real,
    /// The cosine of the steepest slope.
    pub least_upright: Unit,
    /// Of the capsule's centre, so far.
    pub position: Vec3,
    /// The part of the move that is made at once, and is no part of the velocity: the rise of a step, and
    /// the way out of an overlap. If the ground then went, they would throw the character.
    pub hop: Vec3,
    pub obstacle: Option<Touch>,
    /// Dynamic bodies that were in the way.
    pub shoved: heapless::Vec<Touch, MAX_SHOVED>,
}

/// How a move ended.
pub(super) struct Outcome {
    /// As in [`Mover`].
    pub position: Vec3,
    pub hop: Vec3,
    pub obstacle: Option<Touch>,
    pub shoved: heapless::Vec<Touch, MAX_SHOVED>,
    pub ground: Option<Ground>,
    pub was_standing: bool,
    pub jumped: bool,
    pub is_crushed: bool,
    pub turn: Real,
    /// The velocity that it would have had with nothing in its way.
    pub pace: Vec3,
}

impl<'a> Mover<'a> {
    pub fn new(around: Surroundings<'a>, def: &'a Character, shape: Convex<'_>) -> Self {
        Self {
            around,
            def,
            up: around.up(),
            radius: shape.rounding().to_real(),
            half_height: shape.half_extents()[1].to_real(),
            least_upright: Unit::from_real(cos(def.max_slope)) - SLOPE_LEEWAY,
            position: around.capsule.origin,
            hop: Vec3::ZERO,
            obstacle: None,
            shoved: heapless::Vec::new(),
        }
    }

    pub fn step_time(&self) -> Unit {
        self.around.world.header.timing.step
    }

    pub fn rate(&self) -> Real {
        Real::from_num(self.around.world.header.timing.rate)
    }

    pub fn run(mut self, stride: &Stride) -> Outcome {
        let step = self.step_time();
        let wish = Point::from_vec3(stride.velocity).across(self.up);
        let ground = self.first_ground();
        let carried = ground.map_or(Vec3::ZERO, |ground| self.carried_by(&ground.touch));
        let jumped = ground.is_some() && stride.jump > 0;
        let airborne = match ground {
            None => Some(self.steered(wish)),
            Some(_) if jumped => Some(self.launched(carried, wish, stride.jump)),
            Some(_) => None,
        };
        self.around.is_ahead = true;
        self.around.ride = ground.map(|ground| Ride {
            body: ground.touch.body,
            travel: V3::from_vec3(carried),
        });
        if airborne.is_none() {
            self.ride(carried);
        }
        let shove = self.make_room();
        let velocity = airborne.unwrap_or(wish);
        let motion = less_shove(velocity.scaled(step), shove);
        let end = match ground.filter(|_| !jumped) {
            Some(mut ground) => {
                ground.touch.point += carried;
                self.walk(ground, motion.across(self.up))
            }
            None => {
                let free_end = self.position + motion.to_vec3();
                let end = self.fly(motion, wish.scaled(step));
                if self.position == free_end {
                    // The next velocity comes from this travel, so its rounding would add up.
                    let exact = velocity.to_vec3().map(|part| part / self.rate());
                    self.position += exact - velocity.scaled(step).to_vec3();
                }
                end
            }
        };
        let turn = |ground: Ground| {
            let body = &self.around.world.bodies[ground.touch.body];
            let spin = if body.is_in_motion() {
                body.spin
            } else {
                V3::ZERO
            };
            far::scaled(spin.along(self.up).to_real(), step)
        };
        Outcome {
            ground: end,
            was_standing: ground.is_some(),
            jumped,
            pace: airborne.map_or(wish.to_vec3() + carried * self.rate(), Point::to_vec3),
            is_crushed: shove.is_none(),
            turn: ground.map_or(Real::ZERO, turn),
            position: self.position,
            hop: self.hop,
            obstacle: self.obstacle,
            shoved: self.shoved,
        }
    }

    /// How far the point under its feet goes in this step: along its arc, so a turntable does not
    /// throw it outward.
    pub fn carried_by(&self, touch: &Touch) -> Vec3 {
        let body = &self.around.world.bodies[touch.body];
        if !body.is_in_motion() {
            return Vec3::ZERO;
        }
        let later = body.after_time(self.step_time());
        let arm = body
            .rotation
            .axes()
            .inner_of_far(touch.point - body.position);
        let travel = later.position + far::outer_of(&later.rotation.axes(), arm) - touch.point;
        let is_at_rest = body.is_dynamic() && travel.largest() < AT_REST.to_real();
        if is_at_rest {
            return Vec3::ZERO;
        }
        let fastest = far::scaled(*SPEED.end(), self.step_time());
        travel.map(|part| part.clamp(-fastest, fastest))
    }

    fn ride(&mut self, carried: Vec3) {
        let motion = Point::from_vec3(carried);
        let fixed = Surroundings {
            ignores_pushers: true,
            ..self.around
        };
        if motion != V3::ZERO && fixed.cast(self.position, motion, self.def.skin).is_some() {
            self.position = glide(&fixed, self.position, motion, self.def.skin);
        } else {
            // Unrounded, so that it keeps its place on the platform.
            self.position += carried;
        }
    }

    /// Moves out of what it overlaps, or will after the step. Returns how far moving bodies pushed it, or
    /// `None` if there is no room.
    fn make_room(&mut self) -> Option<Point> {
        let (hop, shove) = [self.def.skin, Real::ZERO]
            .into_iter()
            .find_map(|margin| self.way_out(margin))?;
        self.position += hop + shove;
        self.hop += hop;
        Some(Point::from_vec3(shove).within(fx!(32)))
    }

    /// The way out of still bodies, and out of moving ones.
    fn way_out(&self, margin: Real) -> Option<(Vec3, Vec3)> {
        let fixed = Surroundings {
            ignores_pushers: true,
            ..self.around
        };
        let (mut hop, mut shove, mut last) = (Vec3::ZERO, Vec3::ZERO, None);
        let intrudes =
            |touch: &Touch| touch.distance < margin - INTRUDING && self.around.is_firm(touch.body);
        for _ in 0..=MAX_PUSHES {
            let position = self.position + hop + shove;
            let Some(&touch) = self.around.touches(position, margin, &intrudes).first() else {
                return Some((hop, shove));
            };
            let push = self.push_out(&touch, margin, last.replace(touch.normal));
            let moved = if self.around.world.bodies[touch.body].is_static() {
                push.to_vec3()
            } else {
                // However deep a moving body gets, it does not push the capsule through a wall.
                glide(&fixed, position, push, margin) - position
            };
            if self.around.is_foreseen(touch.body) {
                shove += moved;
            } else {
                hop += moved;
            }
        }
        None
    }

    /// Straight up from ground, so that it does not creep downhill, and along the last surface that
    /// pushed, so that a wedge is left at once.
    fn push_out(&self, touch: &Touch, margin: Real, last: Option<Direction>) -> Point {
        let mut way = if self.is_walkable(touch.normal) {
            self.up
        } else {
            touch.normal
        };
        if let Some(last) = last.filter(|&last| way.along(last).is_negative())
            && let Some(aside) = way.across(last).direction()
            && aside.along(touch.normal) > fx!(0.1)
        {
            way = aside;
        }
        let length = far::over(margin - touch.distance, way.along(touch.normal));
        way.reach(Length::from_real(length).within(fx!(128)))
    }

    /// Moves as far as it can. Returns what stopped it, and the share of the motion that is left.
    pub fn advance(&mut self, motion: Point, margin: Real) -> Option<(Touch, Unit)> {
        advance(&self.around, &mut self.position, motion, margin)
    }

    /// Notes something that turned it aside.
    pub fn bump(&mut self, touch: Touch) {
        self.obstacle.get_or_insert(touch);
        let is_new = self.shoved.iter().all(|old| old.body != touch.body);
        if is_new && !self.around.is_firm(touch.body) {
            // Any more are pushed in the next step.
            self.shoved.push(touch).ok();
        }
    }
}

pub(super) fn advance(
    around: &Surroundings<'_>,
    position: &mut Vec3,
    motion: Point,
    margin: Real,
) -> Option<(Touch, Unit)> {
    if motion == V3::ZERO {
        return None;
    }
    let Some(touch) = around.cast(*position, motion, margin) else {
        *position += motion.to_vec3();
        return None;
    };
    let done = Unit::quotient(touch.distance, motion.length().to_real()).min(Unit::ONE);
    *position += motion.scaled(done).to_vec3();
    Some((touch, Unit::ONE - done))
}

/// Where a motion ends that slides along all that it meets.
fn glide(around: &Surroundings<'_>, mut position: Vec3, mut motion: Point, margin: Real) -> Vec3 {
    let mut normals = Normals::new();
    while let Some((touch, left)) =
        advance(around, &mut position, allowed(motion, &normals), margin)
        && normals.push(touch.normal).is_ok()
    {
        motion = motion.scaled(left);
    }
    position
}

/// A push from behind is part of a motion that goes the same way, not more on top of it.
fn less_shove(motion: Point, shove: Option<Point>) -> Point {
    let Some((shove, way)) = shove.and_then(|shove| Some((shove, shove.direction()?))) else {
        return motion;
    };
    motion - way.reach(motion.along(way).clamp(Fx::ZERO, shove.length()))
}
