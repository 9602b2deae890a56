//! The world as a character feels it.

use super::slide::is_like;
use crate::dynamics::{BodyIx, BodyState, Trait};
use crate::math::{Direction, Point, Unit, V3, far, fx};
use crate::query::{Beam, Hit, Posed, Ray, Sweep};
use crate::shape::Convex;
use crate::world::QueryFilter;
use crate::world::store::View;
use crate::{PairRule, Real, Vec3, real};

/// The tree holds bodies where they are. One that goes this far in a step, in metres, is still found
/// where it will be.
const FORESIGHT: Real = real!(0.5);

/// Distances that differ by no more than this, in metres, are equal but for rounding.
const AS_NEAR: Real = real!(0.000004);

/// A place where a body is near the capsule.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub body: BodyIx,
    pub part: u32,
    pub point: Vec3,
    /// Toward the capsule.
    pub normal: Direction,
    /// Or for a cast, how far it went.
    pub distance: Real,
}

impl Touch {
    fn rank(&self) -> (Real, BodyIx, u32) {
        (self.distance, self.body, self.part)
    }

    /// Whether it says more than another touch of the same surface. An inner edge of a floor can round
    /// to be as near as the floor, but is never as level.
    fn hides(&self, other: &Self, up: Direction) -> bool {
        if self.distance.dist(other.distance) <= AS_NEAR {
            self.normal.dot(up) >= other.normal.dot(up)
        } else {
            self.distance < other.distance
        }
    }
}

/// The nearest few, in order.
pub(super) type Touches = heapless::Vec<Touch, 12>;

fn keep_nearest(touches: &mut Touches, touch: Touch) {
    let place = touches.partition_point(|old| old.rank() <= touch.rank());
    if place < touches.capacity() {
        touches.truncate(touches.capacity() - 1);
        let inserted = touches.insert(place, touch);
        debug_assert!(inserted.is_ok());
    }
}

/// The body that the character stands on, and how far that takes it in this step.
#[derive(Clone, Copy)]
pub(super) struct Ride {
    pub body: BodyIx,
    pub travel: Point,
}

#[derive(Clone, Copy)]
pub(super) struct Surroundings<'a> {
    pub world: &'a View<'a>,
    pub filter: &'a QueryFilter<'a>,
    pub own: BodyIx,
    pub capsule: &'a Posed<'a>,
    /// Whether bodies are taken where they will be after the step.
    pub is_ahead: bool,
    pub ride: Option<Ride>,
    /// Whether to leave out bodies that may push the character.
    pub ignores_pushers: bool,
}

impl BodyState {
    /// The body after `time` at its present velocity and spin.
    pub(super) fn after_time(&self, time: Unit) -> Self {
        let mut later = *self;
        later.position += (self.velocity * time).round::<26>().to_vec3();
        later.rotation = self.rotation.turned((self.spin * time).round());
        later.follow_rotation();
        later
    }

    /// One that has come to its target keeps its velocity only until the step begins.
    pub(super) fn is_in_motion(&self) -> bool {
        (self.velocity, self.spin) != (V3::ZERO, V3::ZERO) && !self.is(Trait::Arrived)
    }
}

impl<'a> Surroundings<'a> {
    pub fn up(&self) -> Direction {
        self.capsule.axes.0[1]
    }

    pub fn is_ridden(&self, index: BodyIx) -> bool {
        self.ride.is_some_and(|ride| ride.body == index)
    }

    /// Whether the character must make way for a body. Other dynamic bodies make way for it.
    pub fn is_firm(&self, index: BodyIx) -> bool {
        !self.world.bodies[index].is_dynamic() || self.is_ridden(index)
    }

    /// Another character's velocity may be left from the last step, so it says nothing of this one.
    fn is_like_a_character(&self, body: &BodyState) -> bool {
        let axis = body.shape_frame().1.0[1];
        matches!(body.collider.convex(), Some(Convex::Capsule { .. }))
            && axis.along(self.up()) > fx!(0.99)
            && body.spin.across(axis).largest() < fx!(0.001)
    }

    /// Whether a body is taken to keep its velocity through the step.
    pub fn is_foreseen(&self, index: BodyIx) -> bool {
        let body = &self.world.bodies[index];
        body.is_in_motion()
            && (self.is_ridden(index) || !(body.is_dynamic() || self.is_like_a_character(body)))
    }

    fn is_solid(&self, index: BodyIx) -> bool {
        let [own, other] = [self.own, index].map(|index| self.world.bodies[index].filter);
        match self.world.rule_of([self.own, index]) {
            PairRule::Filtered => own.meets(other),
            rule => rule == PairRule::Always,
        }
    }

    fn posed(&self, index: BodyIx) -> Option<Posed<'a>> {
        let (body, step) = (&self.world.bodies[index], self.world.header.timing.step);
        let is_pusher = !body.is_static() && self.is_firm(index);
        if index == self.own || (self.ignores_pushers && is_pusher) || !self.is_solid(index) {
            return None;
        }
        if self.is_ahead && self.is_foreseen(index) {
            return self.world.posed(&body.after_time(step));
        }
        let mut posed = self.world.posed(body)?;
        if let Some(Ride { travel, .. }) = self.ride.filter(|_| self.is_ahead) {
            // A loose body may stop at any moment. All that is trusted is that it rides along too.
            let share: Unit = body
                .velocity
                .scaled(step)
                .dot(travel)
                .ratio(travel.square());
            posed.origin += travel.scaled(share.clamp(Unit::ZERO, Unit::ONE)).to_vec3();
        }
        Some(posed)
    }

    fn search(&self, beam: Beam, visit: &mut dyn FnMut(&mut Beam, BodyIx, &Posed<'_>)) {
        let ridden = self
            .ride
            .map_or(Real::ZERO, |ride| ride.travel.largest().to_real());
        let beam = beam.widened(FORESIGHT + ridden);
        self.world.search(beam, self.filter, &mut |beam, index| {
            if let Some(posed) = self.posed(index) {
                visit(beam, index, &posed);
            }
        });
    }

    fn capsule_at(&self, origin: Vec3) -> Posed<'a> {
        Posed {
            origin,
            ..*self.capsule
        }
    }

    /// The surfaces that are within `range` of the capsule and that `matters` accepts, nearest first.
    pub fn touches(
        &self,
        position: Vec3,
        range: Real,
        matters: &dyn Fn(&Touch) -> bool,
    ) -> Touches {
        let (capsule, mut all) = (self.capsule_at(position), Touches::new());
        self.search(
            Beam::around(&capsule.reach(), range),
            &mut |_, body, posed| {
                // A shape gives its parts in a fixed order, but the tree does not give bodies so. Only parts
                // of one body may be merged.
                let mut own = Touches::new();
                posed.gaps(&capsule, range, &mut |_, gap, [part, _]| {
                    let touch = Touch {
                        body,
                        part,
                        point: gap.points[0],
                        normal: gap.normal,
                        distance: gap.distance,
                    };
                    let is_twin = |old: &Touch| is_like(old.normal, touch.normal);
                    let is_hidden = own
                        .iter()
                        .any(|old| is_twin(old) && old.hides(&touch, self.up()));
                    if !is_hidden && matters(&touch) {
                        own.retain(|old| !is_twin(old));
                        keep_nearest(&mut own, touch);
                    }
                });
                own.into_iter()
                    .for_each(|touch| keep_nearest(&mut all, touch));
            },
        );
        all
    }

    /// The first thing that the capsule would come within `margin` of.
    pub fn cast(&self, position: Vec3, motion: Point, margin: Real) -> Option<Touch> {
        let sweep = Sweep::along(self.capsule_at(position), motion.to_vec3(), margin).leaving();
        self.first(sweep.beam(), &|posed, limit| {
            posed.sweep_within(&sweep, limit)
        })
    }

    /// The first thing straight under a point.
    pub fn plumb(&self, from: Vec3, depth: Real) -> Option<Touch> {
        let ray = Ray::along(from, -self.up(), depth);
        self.first(ray.beam(), &|posed, limit| {
            posed.cast_ray_within(&ray, limit)
        })
    }

    fn first(&self, beam: Beam, test: &dyn Fn(&Posed<'_>, Real) -> Option<Hit>) -> Option<Touch> {
        let mut best: Option<Touch> = None;
        self.search(beam, &mut |beam, body, posed| {
            if let Some(hit) = test(posed, beam.length())
                && best.is_none_or(|best| (hit.distance, body) < (best.distance, best.body))
            {
                beam.shorten(hit.distance);
                best = Some(Touch {
                    body,
                    part: hit.part,
                    point: hit.point,
                    normal: V3::from_vec3(hit.normal),
                    distance: hit.distance,
                });
            }
        });
        best
    }

    /// How far above `base` a point is.
    pub fn height(&self, point: Vec3, base: Vec3) -> Real {
        far::along(point - base, self.up())
    }
}
