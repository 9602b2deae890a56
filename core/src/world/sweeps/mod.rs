//! Stops bodies that the solver would have carried through something.
//!
//! Contacts look ahead along the velocity that a body has when the step begins, and to first order in its
//! turn. That misses a body that is struck or deflected within the step, one that a far heavier body
//! presses on, and one that pivots at speed. The path that such a body really took is collided again, and
//! it ends the step where it would have met something. Its velocity stays, and the next step's contact
//! answers it.

mod paths;
mod pivots;
mod risks;

use bytemuck::Zeroable;

use super::hooks::MaybeHooks;
use super::joints::JoinedTo;
use super::pairs::sort;
use super::store::Store;
use crate::collide::Aabb;
use crate::dynamics::{BodyIx, ContactData};
use crate::math::{Direction, Fx, Length, Speed, Unit, V3};
use crate::slots::{BitSet, Cursor};
use crate::tuning::SWEEP_ROUNDS;
use crate::{Real, features};

/// A corner has three sides.
const MOST_SLIDES: u32 = 3;

/// The first thing in a body's way.
#[derive(Clone, Copy)]
struct Obstacle {
    body: BodyIx,
    /// The share of the step after which they meet.
    time: Unit,
    /// The normal from the obstacle, if the contacts have failed and would fail again. The body's centre then loses its
    /// speed along that.
    halt: Option<Direction>,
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
                if !self.needs_sweep(index, has_ccd) {
                    continue;
                }
                // Cut short, a turn may leave another end of the body in something else.
                for trial in 0..=if self.is_whirling(index) {
                    SWEEP_ROUNDS
                } else {
                    0
                } {
                    let Some(obstacle) = self.slide_to_obstacle(index, may_meet_scenery, hooks)
                    else {
                        break;
                    };
                    if self.stop_at(index, obstacle, round.max(trial) >= SWEEP_ROUNDS) {
                        any_stopped = true;
                        any_carried |= !self.bodies[obstacle.body].is_dynamic()
                            && !self.is_scenery(obstacle.body);
                    }
                }
            }
            if !(any_stopped && has_ccd) {
                break;
            }
            // A straight path that was only shortened meets nothing new that stands still.
            may_meet_scenery = any_carried;
        }
    }

    /// Whether a body is static, or kinematic and at rest.
    fn is_scenery(&self, index: BodyIx) -> bool {
        !self.bodies[index].is_dynamic() && !self.awake.has(index.0)
    }

    /// The first obstacle, after the body has slid along any scenery that its core already lies against. To stop
    /// there at once, step after step, would freeze it.
    fn slide_to_obstacle(
        &mut self,
        index: BodyIx,
        with_scenery: bool,
        hooks: &mut MaybeHooks<'_>,
    ) -> Option<Obstacle> {
        for slides in 0.. {
            let obstacle = self.first_obstacle(index, with_scenery, hooks)?;
            let may_slide = slides < MOST_SLIDES
                && with_scenery
                && obstacle.time == Fx::ZERO
                && self.is_scenery(obstacle.body)
                && !self.bodies[index].is_joined();
            let Some(normal) = obstacle.halt.filter(|_| may_slide) else {
                return Some(obstacle);
            };
            self.strike_cores([index, obstacle.body], normal, false);
            let shift = &mut self.movements[index.slot()].linear;
            // A micrometre outward, so that rounding does not find the same obstacle again.
            let away = normal.reach(Length::DELTA.times(2).convert::<25>() - shift.along(normal));
            *shift = self.bodies[index]
                .locks()
                .free_move((shift.widen::<16>() + away.widen::<16>()).round_saturating());
            self.drives[index.slot()].cut_short(&mut self.bodies[index], Unit::ONE);
        }
        None
    }

    fn box_along_path(&self, index: BodyIx) -> Aabb {
        let body = &self.bodies[index];
        self.box_around(body).map_or(body.fat, |(middle, extent)| {
            let (middle, extent) = match self.is_whirling(index) {
                true => (body.position, V3::splat(body.radius)),
                false => (middle, extent),
            };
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
            .filter_map(|&other| {
                let is_wanted = with_scenery || !self.is_scenery(BodyIx(other));
                is_wanted.then(|| self.obstacle([index, BodyIx(other)], hooks))?
            })
            .min_by_key(|obstacle| obstacle.time);
        self.queue = queue;
        first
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
        if let Some(normal) = obstacle.halt {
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

    /// Ends the step early for these bodies and all that is joined to them, so that their joints hold. A net
    /// goes on, and its joints catch up: some knot of it would meet something in every step, and freeze it all.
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
                && let Some(other) = joined.next_held_whole(self.joints)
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
