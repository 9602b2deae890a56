//! Stops bodies that the solver would have carried through something.
//!
//! Contacts look ahead along the velocity that a body has when the step begins, and to first order in its
//! turn. That misses a body that is struck or deflected within the step, one that a far heavier body
//! presses on, and one that pivots at speed. The path that such a body really took is collided again, and
//! it ends the step where it would have met something. Its velocity stays, and the next step's contact
//! answers it.

use bytemuck::Zeroable;

use super::hooks::MaybeHooks;
use super::joints::JoinedTo;
use super::meeting::Meeting;
use super::pairs::{PairsOf, find_pair, in_order, sort};
use super::store::Store;
use crate::collide::{Aabb, Manifold, Manifolds, Reach, Visitor};
use crate::dynamics::{BodyIx, BodyState, ContactData, ContactState, Trait};
use crate::geometry::Surface;
use crate::math::{Axes, Direction, Fx, Length, Point, Speed, Unit, V3, fx};
use crate::shape::{Convex, Symmetry};
use crate::slots::{BitSet, Cursor};
use crate::tuning::{CONTACT_MARGIN, SWEEP_ROUNDS};
use crate::{Real, features};

/// A manifold is one that the solver had if their normals agree to this cosine.
const SAME_SIDE: Unit = fx!(0.9);

/// Turns in a step, in radians. Beyond the first, contacts can let a body creep into a wall. Beyond the second,
/// they can let a part of it pass through.
const WHIRL: Length = fx!(0.25);
const WILD_WHIRL: Length = fx!(1);

/// The first thing in a body's way.
#[derive(Clone, Copy)]
struct Obstacle {
    body: BodyIx,
    /// The share of the step after which they meet.
    time: Unit,
    /// From the obstacle, if it is the body's core that meets it. The contacts have then failed, and
    /// would fail again.
    core_normal: Option<Direction>,
}

impl Store<'_> {
    /// Called once the solver has found each body's movement, and before that is applied.
    pub(super) fn sweep(&mut self, hooks: &mut MaybeHooks<'_>) {
        let has_ccd = self.header.ccd_bodies > 0;
        let mut awake = Cursor::over(self.header.bodies);
        while has_ccd && let Some(index) = awake.next(self.awake).map(BodyIx) {
            // Two bodies that both left their boxes must still find each other.
            if self.has_strayed(index) {
                let wider = self.box_along_path(index).union(&self.bodies[index].fat);
                self.leave_tree(index);
                self.enter_tree_with(index, wider);
            }
        }
        // Each late round that goes on has brought a body to a stand, so the rounds end.
        let mut may_meet_scenery = true;
        for round in 0.. {
            let (mut any_stopped, mut any_carried) = (false, false);
            let mut awake = Cursor::over(self.header.bodies);
            while let Some(index) = awake.next(self.awake).map(BodyIx) {
                let is_fast = self.shift_of(index).largest() > self.bodies[index].leeway;
                if (((is_fast || has_ccd) && self.has_strayed(index)) || self.is_whirling(index))
                    && let Some(obstacle) = self.first_obstacle(index, may_meet_scenery, hooks)
                    && self.stop_at(index, obstacle, round >= SWEEP_ROUNDS)
                {
                    any_stopped = true;
                    any_carried |=
                        !self.bodies[obstacle.body].is_dynamic() && !self.is_scenery(obstacle.body);
                }
            }
            if !(any_stopped && has_ccd) {
                break;
            }
            // A path that was only shortened meets nothing new that stands still.
            may_meet_scenery = any_carried;
        }
    }

    /// Whether a body is static, or kinematic and at rest.
    fn is_scenery(&self, index: BodyIx) -> bool {
        !self.bodies[index].is_dynamic() && !self.awake.has(index.0)
    }

    /// Whether a body did something that its contacts did not foresee, or could not prevent.
    fn has_strayed(&self, index: BodyIx) -> bool {
        let body = &self.bodies[index];
        if !body.is_dynamic() || body.is_sensor() {
            return false;
        }
        let foreseen = body.velocity.scaled(self.header.timing.step);
        if (self.shift_of(index) - foreseen).largest() > CONTACT_MARGIN.half() {
            return true;
        }
        let mut pairs = PairsOf::new(index, self.bodies);
        core::iter::from_fn(|| pairs.next(self.pairs))
            .flat_map(|pair| self.pairs[pair].contacts(self.contacts))
            .any(|contact| has_sunk(contact, body.leeway))
    }

    /// Whether a body near something turns too far in a step for its contacts to follow.
    fn is_whirling(&self, index: BodyIx) -> bool {
        let body = &self.bodies[index];
        body.pairs > 0 && body.is_dynamic() && !body.is_sensor() && self.turn_of(index) > WHIRL
    }

    /// About how far a body's frame turns in this step, in radians: the more of what it began and ended with.
    fn turn_of(&self, index: BodyIx) -> Length {
        let (body, step) = (&self.bodies[index], self.header.timing.step);
        if body.symmetry() == Symmetry::Ball {
            return Fx::ZERO;
        }
        let mut last: V3<20> = self.motions[index.slot()]
            .angular
            .stretch(body.frame.inverse_gyration)
            .round_saturating();
        if body.symmetry() == Symmetry::Axle {
            last[1] = Fx::ZERO;
        }
        body.frame_turn(body.spin)
            .largest()
            .max(last.largest())
            .scaled(step)
    }

    fn box_along_path(&self, index: BodyIx) -> Aabb {
        let body = &self.bodies[index];
        self.box_around(body).map_or(body.fat, |(middle, extent)| {
            Aabb::swept(middle, extent + V3::splat(body.slop), self.shift_of(index))
        })
    }

    #[inline(never)]
    fn first_obstacle(
        &mut self,
        index: BodyIx,
        with_scenery: bool,
        hooks: &mut MaybeHooks<'_>,
    ) -> Option<Obstacle> {
        let (path, queue) = (self.box_along_path(index), core::mem::take(&mut self.queue));
        let mut count = 0;
        for moving in [false, true] {
            self.tree(moving).query(&path, |other| {
                queue[count] = other;
                count += 1;
            });
        }
        sort(&mut queue[..count]);
        let first = queue[..count]
            .iter()
            .filter(|&&other| with_scenery || !self.is_scenery(BodyIx(other)))
            .filter_map(|&other| self.obstacle([index, BodyIx(other)], hooks))
            .min_by_key(|obstacle| obstacle.time);
        self.queue = queue;
        first
    }

    /// The second body, if it is in the way of the first.
    fn obstacle(&self, both: [BodyIx; 2], hooks: &mut MaybeHooks<'_>) -> Option<Obstacle> {
        let ([body, other], view) = (both.map(|index| &self.bodies[index]), self.view());
        let travel = self.shift_of(both[0]) - self.shift_of(both[1]);
        let is_fast = travel.largest() > body.leeway;
        let is_swept = both[0] != both[1]
            && !other.is_sensor()
            && (self.is_scenery(both[1]) || body.is(Trait::Ccd) || other.is(Trait::Ccd))
            && (is_fast || self.is_whirling(both[0]))
            && view.may_meet(both, view.rule_of(both))
            && self.hooks_allow(hooks, both);
        if !is_swept {
            return None;
        }
        let slop = body.slop.min(other.slop);
        let reach = Reach {
            travel,
            margin: slop,
            slop,
        };
        // A wheel's ramp takes it through kerbs on purpose.
        let whole = (is_fast && !body.is_mounted_wheel())
            .then(|| self.sweep_whole(both, reach, hooks))
            .flatten();
        let whole = whole.map(|time| Obstacle {
            body: both[1],
            time,
            core_normal: None,
        });
        let core = self
            .core_of(body)
            .and_then(|core| self.sweep_ball(both, core, true, reach, hooks));
        // The centre of a dumbbell or a ring is in the open, and may pass things. But while the body whirls,
        // nothing else keeps it from straddling a wall.
        let is_wild = features::MESHES
            && body.collider.geometry().is_some()
            && self.turn_of(both[0]) > WILD_WHIRL;
        let centre = is_wild
            .then(|| self.sweep_ball(both, (V3::ZERO, body.leeway), false, reach, hooks))
            .flatten();
        [whole, core, centre]
            .into_iter()
            .flatten()
            .min_by_key(|obstacle| obstacle.time)
    }

    /// When the first body, not turning, meets the second where the solver did not hold it.
    fn sweep_whole(
        &self,
        both: [BodyIx; 2],
        mut reach: Reach,
        hooks: &mut MaybeHooks<'_>,
    ) -> Option<Unit> {
        let (leeway, ordered) = (self.bodies[both[0]].leeway, in_order(both, self.bodies));
        reach.travel = reach.travel.negated_if(ordered == both);
        let (meeting, _) = self.meet_in_the_open(ordered, reach);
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
                .then(|| gap.ratio(closing))
        };
        meeting.manifolds.iter().filter_map(time_of).min()
    }

    /// When a ball that the first body carries meets the second. No turn moves it out of the way. One that is
    /// not `solid` may already be inside, and then stops nothing.
    fn sweep_ball(
        &self,
        both: [BodyIx; 2],
        (arm, radius): (Point, Length),
        solid: bool,
        reach: Reach,
        hooks: &mut MaybeHooks<'_>,
    ) -> Option<Obstacle> {
        let [body, other] = both.map(|index| &self.bodies[index]);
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
                && (solid || separation > -radius)
                && self.hooks_keep(hooks, [both[1], both[0]], &meeting, manifold))
            .then(|| Obstacle {
                body: both[1],
                time: gap.ratio(closing),
                core_normal: Some(normal),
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
    fn hooks_keep(
        &self,
        hooks: &mut MaybeHooks<'_>,
        both: [BodyIx; 2],
        meeting: &Meeting,
        manifold: &Manifold,
    ) -> bool {
        hooks.as_mut().is_none_or(|hooks| {
            let bodies = both.map(|index| &self.bodies[index]);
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

    /// Returns whether that changed where either body goes.
    #[inline(never)]
    fn stop_at(&mut self, index: BodyIx, obstacle: Obstacle, at_once: bool) -> bool {
        let (other, before) = (
            obstacle.body,
            [index, obstacle.body].map(|body| self.shift_of(body)),
        );
        let yields = self.awake.has(other.0) && self.bodies[other].is_dynamic();
        let time = if at_once { Fx::ZERO } else { obstacle.time };
        // A kinematic body cannot be stopped, so it takes the other along.
        let carried = if yields || at_once {
            V3::ZERO
        } else {
            before[1].scaled(Unit::ONE - time)
        };
        self.stop_group(
            [index, if yields { other } else { index }],
            time,
            carried.convert(),
        );
        if let Some(normal) = obstacle.core_normal {
            self.strike_cores([index, other], normal, yields);
        }
        before != [index, other].map(|body| self.shift_of(body))
    }

    /// Takes away the speed at which the first body's centre closes on the second, as an impact would.
    fn strike_cores(&mut self, both: [BodyIx; 2], normal: Direction, second_yields: bool) {
        let mut contact = ContactData::zeroed();
        let [own, other] = both.map(|index| self.bodies[index].mass);
        contact.share_between([own, if second_yields { other } else { Real::ZERO }]);
        let along = |body: BodyIx| match self.awake.has(body.0) {
            true => self.motions[body.slot()].linear.dot(normal),
            false => Speed::ZERO.widen(),
        };
        let closing: Speed = (along(both[1]) - along(both[0]))
            .round_saturating()
            .max(Fx::ZERO);
        for (side, body) in both
            .into_iter()
            .enumerate()
            .take(1 + usize::from(second_yields))
        {
            let own = &mut self.motions[body.slot()].linear;
            let change = normal * closing.scaled(contact.shares[side]).negated_if(side == 1);
            *own = self.bodies[body]
                .locks()
                .free_move((change + own.widen::<30>()).round_saturating());
        }
    }

    /// Ends the step early for these bodies and all that is joined to them, so that their joints hold.
    fn stop_group(&mut self, seeds: [BodyIx; 2], time: Unit, carried: V3<25>) {
        let (mut count, mut visited) = (0, 0);
        let enlist = |world: &mut Self, index: BodyIx, count: &mut usize| {
            if world.bodies[index].is_dynamic()
                && world.awake.has(index.0)
                && !world.marks.has(index.0)
            {
                world.marks.insert(index.0);
                world.queue[*count] = index.0;
                *count += 1;
            }
        };
        for seed in seeds {
            enlist(self, seed, &mut count);
        }
        while visited < count {
            let index = BodyIx(self.queue[visited]);
            visited += 1;
            for part in self.vehicle_parts(index) {
                enlist(self, part, &mut count);
            }
            let mut joined = JoinedTo::new(index, self.bodies);
            while features::JOINTS
                && let Some(other) = joined.next(self.joints)
            {
                enlist(self, other, &mut count);
            }
        }
        for index in self.queue[..count].iter().copied().map(BodyIx) {
            self.marks.remove(index.0);
            let carried = self.bodies[index].locks().free_move(carried);
            self.movements[index.slot()].cut_short(time, carried);
            self.drives[index.slot()].cut_short(&mut self.bodies[index], time);
        }
    }
}

/// Whether a contact let its bodies go deeper into each other in this step by more than `leeway`.
fn has_sunk(contact: &ContactState, leeway: Length) -> bool {
    let [first, last] = contact.outcome.separation;
    last.saturating_add(leeway.convert()) < first.min(Fx::ZERO)
}
