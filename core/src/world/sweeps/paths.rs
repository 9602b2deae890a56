//! When a body's path through the step meets another body.

use bytemuck::Zeroable;

use super::Obstacle;
use super::risks::has_sunk;
use crate::collide::{Manifold, Manifolds, Reach, Visitor};
use crate::dynamics::{BodyIx, BodyState, ContactState, Trait, states};
use crate::geometry::Surface;
use crate::math::{Axes, Direction, Fx, Length, Point, Unit, V3, fx};
use crate::shape::Convex;
use crate::tuning::SAME_SIDE;
use crate::world::hooks::MaybeHooks;
use crate::world::meeting::Meeting;
use crate::world::pairs::{find_pair, in_order};
use crate::world::reaches::FARTHEST;
use crate::world::store::Store;

impl Store<'_> {
    /// The second body, if it is in the way of the first.
    pub(super) fn obstacle(
        &mut self,
        both: [BodyIx; 2],
        hooks: &mut MaybeHooks<'_>,
    ) -> Option<Obstacle> {
        let ([body, other], view) = (states(self.bodies, both), self.view());
        let travel = self.shift_of(both[0]) - self.shift_of(both[1]);
        let is_fast = travel.largest() > body.leeway;
        let is_swept = both[0] != both[1]
            && !other.is_sensor()
            && (self.is_scenery(both[1]) || body.is(Trait::Ccd) || other.is(Trait::Ccd))
            && (is_fast || self.may_creep(both[0]))
            && view.may_meet(both, view.rule_of(both))
            && self.hooks_allow(hooks, both);
        if !is_swept {
            return None;
        }
        let pivot = (self.is_whirling(both[0]) && !body.is_mounted_wheel())
            .then(|| self.sweep_turn(both, hooks))
            .flatten()
            .map(|time| Obstacle {
                body: both[1],
                time,
                halt: None,
            });
        let last_axes = self.stopped_after(both[1], Unit::ONE).frame.axes;
        let present = self.look_back(both);
        // If the other turns, neither straight path is the true one, and each alone would raise false alarms.
        let straight = self.sweep_straight(both, travel, hooks).filter(|_| {
            let seen = self.seen_while_turning(both, travel, &last_axes);
            seen.is_none_or(|travel| self.sweep_straight(both, travel, hooks).is_some())
        });
        self.return_to(&present);
        [straight, pivot]
            .into_iter()
            .flatten()
            .min_by_key(|obstacle| obstacle.time)
    }

    /// The first body's travel as the second sees it, if that turns to end the step with `last_axes`.
    fn seen_while_turning(
        &self,
        both: [BodyIx; 2],
        travel: Point,
        last_axes: &Axes,
    ) -> Option<Point> {
        let [body, other] = states(self.bodies, both);
        (*last_axes != other.frame.axes).then(|| {
            let from = Point::from_vec3(body.position - other.position).within(FARTHEST);
            other.frame.axes.outer_of(last_axes.inner_of(from + travel)) - from
        })
    }

    /// The sweeps in which the first body does not turn.
    fn sweep_straight(
        &self,
        both: [BodyIx; 2],
        travel: Point,
        hooks: &mut MaybeHooks<'_>,
    ) -> Option<Obstacle> {
        let [body, other] = states(self.bodies, both);
        let slop = body.slop.min(other.slop);
        let reach = Reach {
            travel,
            margin: slop,
            slop,
        };
        // A wheel's ramp takes it through kerbs on purpose. A door's hinge stays, however far its centre moves.
        let is_whole = travel.largest() > body.leeway
            && !body.is_mounted_wheel()
            && !self.swings(both[0])
            && self.has_strayed(both[0]);
        let whole = is_whole
            .then(|| self.sweep_whole(both, reach, hooks))
            .flatten();
        // Stopped where it began, it would do the same in the next step, so it is treated as its core is.
        let whole = whole.map(|(time, normal)| Obstacle {
            body: both[1],
            time,
            halt: (time == Fx::ZERO).then_some(normal),
        });
        let core = self
            .core_of(body)
            .and_then(|ball| self.sweep_ball(both, ball, reach, hooks));
        let centre = self
            .is_of_pieces(body)
            .then(|| self.sweep_centre(both, reach, hooks))
            .flatten();
        [whole, core, centre]
            .into_iter()
            .flatten()
            .min_by_key(|obstacle| obstacle.time)
    }

    /// When the first body's centre of mass meets a wall. That of a dumbbell, a ring or a bowl is in the open, and
    /// may pass a pole. It cannot pass what also lies a whole radius to the side of it, both ways.
    fn sweep_centre(
        &self,
        both: [BodyIx; 2],
        reach: Reach,
        hooks: &mut MaybeHooks<'_>,
    ) -> Option<Obstacle> {
        let body = &self.bodies[both[0]];
        let radius = body.slop.times(2);
        let obstacle = self.sweep_ball(both, (V3::ZERO, radius), reach, hooks)?;
        let normal = obstacle.halt?;
        let across = normal.perpendicular();
        // Each probe goes straight in, from well in front to well behind.
        let (aside, depth) = (body.radius, body.radius.half().min(fx!(8)));
        let start = reach.travel.scaled(obstacle.time) + normal.reach(depth);
        let probe = Reach {
            travel: normal.reach(-depth.times(2)),
            ..reach
        };
        let mut is_walled = |side: Direction| {
            self.sweep_ball(both, (start + side.reach(aside), radius), probe, hooks)
                .is_some()
        };
        [across, normal.cross(across).round()]
            .into_iter()
            .all(|side| is_walled(side) || is_walled(-side))
            .then_some(obstacle)
    }

    /// When the first body, not turning, meets the second where the solver did not hold it, and the
    /// normal from the second.
    fn sweep_whole(
        &self,
        both: [BodyIx; 2],
        mut reach: Reach,
        hooks: &mut MaybeHooks<'_>,
    ) -> Option<(Unit, Direction)> {
        let (leeway, ordered) = (self.bodies[both[0]].leeway, in_order(both, self.bodies));
        reach.travel = reach.travel.negated_if(ordered == both);
        let mut meeting = Meeting::new();
        self.meet_in_the_open(ordered, reach, &mut meeting);
        let pair = find_pair(both, self.bodies, self.pairs).map(|pair| &self.pairs[pair]);
        let time_of = |manifold: &Manifold| {
            let normal = self.bodies[ordered[0]].frame.axes.outer_of(manifold.normal);
            let is_held = |contact: &ContactState| {
                contact.data.normal.along(normal) > SAME_SIDE && !has_sunk(contact, leeway)
            };
            let (gap, closing) = (
                manifold.least_separation().max(Fx::ZERO),
                reach.closing(normal),
            );
            let is_missed = closing > gap + leeway
                && !pair.is_some_and(|pair| pair.contacts(self.contacts).any(is_held));
            (is_missed && self.hooks_keep(hooks, ordered, &meeting, manifold))
                .then(|| (gap.ratio(closing), normal.negated_if(ordered == both)))
        };
        meeting
            .manifolds
            .iter()
            .filter_map(time_of)
            .min_by_key(|&(time, _)| time)
    }

    /// When a ball that the first body carries meets the second. No turn moves it out of the way.
    fn sweep_ball(
        &self,
        both: [BodyIx; 2],
        (arm, radius): (Point, Length),
        reach: Reach,
        hooks: &mut MaybeHooks<'_>,
    ) -> Option<Obstacle> {
        let [body, other] = states(self.bodies, both);
        let offset = body.position - other.position;
        let ball = Visitor {
            surface: Surface::Convex(Convex::Sphere(radius)),
            radius,
            centre: offset + arm.to_vec3(),
            axes: Axes::IDENTITY,
        };
        let axes = &other.frame.axes;
        let mut meeting = Meeting {
            manifolds: Manifolds::default(),
            b_axes: axes.relative(&body.frame.axes),
            offset: V3::from_vec3(axes.inner_of_far(offset)),
        };
        self.meet_shape(other, ball, arm, reach, &mut meeting.manifolds);
        let obstacle = |manifold: &Manifold| {
            let normal = axes.outer_of(manifold.normal);
            let (separation, closing) = (manifold.least_separation(), reach.closing(normal));
            let gap = separation.max(Fx::ZERO);
            (closing.is_positive()
                && closing > separation + radius.half()
                && self.hooks_keep(hooks, [both[1], both[0]], &meeting, manifold))
            .then(|| Obstacle {
                body: both[1],
                time: gap.ratio(closing),
                halt: Some(normal),
            })
        };
        meeting
            .manifolds
            .iter()
            .filter_map(obstacle)
            .min_by_key(|obstacle| obstacle.time)
    }

    /// A ball that lies well inside a body: its centre, from the centre of mass in world axes, and its radius.
    fn core_of(&self, body: &BodyState) -> Option<(Point, Length)> {
        let (middle, radius) = match self.shapes().surface(body.collider)? {
            Surface::Convex(Convex::Sphere(Length::ZERO)) => (V3::ZERO, body.slop),
            Surface::Convex(shape) => {
                let inside = |point: Point| (point, -shape.nearest(point).1);
                core::cmp::max_by_key(inside(V3::ZERO), inside(body.centre), |&(_, depth)| depth)
            }
            surface => surface.core()?,
        };
        let (origin, axes) = body.shape_frame();
        radius.is_positive().then(|| {
            (
                V3::from_vec3(origin - body.position) + axes.outer_of(middle),
                radius.half(),
            )
        })
    }

    /// Whether hooks would keep the contact that a manifold makes.
    pub(super) fn hooks_keep(
        &self,
        hooks: &mut MaybeHooks<'_>,
        both: [BodyIx; 2],
        meeting: &Meeting,
        manifold: &Manifold,
    ) -> bool {
        hooks.as_mut().is_none_or(|hooks| {
            let bodies = states(self.bodies, both);
            let mut contact = ContactState {
                parts: manifold.parts,
                ..ContactState::zeroed()
            };
            contact.data.share_between(bodies.map(|body| body.mass));
            contact.set_finish(self.finish_between(both, manifold.parts));
            meeting.renew(&mut contact.data, manifold, bodies);
            self.view()
                .edited(*hooks, both, &contact, Fx::ZERO)
                .is_some()
        })
    }
}
