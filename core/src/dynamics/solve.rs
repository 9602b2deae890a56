//! The contact solver. It is written once, for any lane type.
//!
//! Work is skipped only where it would change nothing, so that a lane gets the same bits whatever
//! its neighbours need.

use super::apply::{AtPoints, OfFriction};
use super::prepare::{Has, IMPULSE_LIMIT, PointRow, Row, coupling_of};
use super::{Motion, Movement, Rows, Timing};
use crate::collide::MAX_POINTS;
use crate::math::lane::{self, Lane, rarely, unroll};
use crate::math::{Fine, Fx, Guard, Speed, V3, Wide, fx, per_axis};
use crate::tuning::{BLOW, BLOW_SWEEPS, WARM_FRICTION};

/// What a pass over the contacts does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pass {
    /// Applies the last substep's impulses again. Contacts need it once a step: see [`super::Drive`].
    WarmStart,
    /// Stops closing, and pushes overlaps apart, softly.
    Push,
    /// After the bodies have moved: takes back the speed that pushing left, and applies friction.
    /// Friction that answered that speed would make a parked body creep.
    Relax,
    /// After the last substep: gives impacts their rebound, with the friction that goes with it.
    Bounce,
}

impl<L: Lane> Rows<L> {
    /// Runs one pass. No two lanes may share a dynamic body.
    #[inline(always)]
    pub fn solve(&mut self, pass: Pass, motions: &mut [Motion], guard: &mut Guard) {
        if matches!(pass, Pass::WarmStart | Pass::Relax) && self.is_idle(pass) {
            return;
        }
        let (slots, moves) = (self.slots, [self.moves(0), self.moves(1)]);
        lane::with_both(
            motions,
            &slots,
            moves,
            #[inline(always)]
            |mut bodies: [&mut Motion<L>; 2]| {
                let mut at_points = [Speed::zero(); MAX_POINTS];
                if pass == Pass::WarmStart {
                    unroll!(k in [0, 1, 2, 3] if k < self.count() => at_points[k] = self.points[k].row.impulse);
                } else {
                    self.solve_points(pass, [bodies[0], bodies[1]], &mut at_points, guard);
                }
                self.push_points(&mut bodies, &at_points, guard);
                let of_friction = match pass {
                    Pass::Push => return,
                    Pass::WarmStart => per_axis!(i => self.friction_rows[i].impulse),
                    _ => self.solve_friction(pass, [bodies[0], bodies[1]], guard),
                };
                self.push_friction(&mut bodies, &of_friction, guard);
            },
        );
    }

    /// Whether it has no impulse, and no point that relaxing could give one.
    #[inline(always)]
    fn is_idle(&self, pass: Pass) -> bool {
        unroll!(k in [0, 1, 2, 3] if k < self.count() => {
            let PointRow { row, bias, .. } = &self.points[k];
            let is_shut = pass == Pass::Relax && bias.if_positive(Fx::zero(), row.mass).any_above(Fx::zero());
            if row.impulse.any_above(Fx::zero()) || is_shut {
                return false;
            }
        });
        !Fx::any_nonzero(&per_axis!(i => self.friction_rows[i].impulse))
    }

    /// Takes back the friction that is too much to start a substep from. The bodies have just been given it.
    #[inline(always)]
    pub fn cool_friction(&mut self, motions: &mut [Motion], guard: &mut Guard) {
        let mut excess = [Speed::zero(); 3];
        for (excess, row) in excess.iter_mut().zip(&mut self.friction_rows) {
            *excess = row.impulse.within(Fx::splat(WARM_FRICTION)) - row.impulse;
            row.impulse += *excess;
        }
        if Fx::any_nonzero(&excess) {
            let (slots, moves) = (self.slots, [self.moves(0), self.moves(1)]);
            lane::with_both(
                motions,
                &slots,
                moves,
                #[inline(always)]
                |mut bodies: [&mut Motion<L>; 2]| {
                    self.push_friction_hard(&mut bodies, &excess, guard)
                },
            );
        }
    }

    /// How fast the centres part along one of the directions.
    #[inline(always)]
    pub(super) fn parting(&self, direction: usize, [a, b]: [&Motion<L>; 2]) -> Wide<24, 20, L> {
        self.directions[direction].dot(b.linear - a.linear)
    }

    /// Adds what the bodies' turning gives to a point's speed.
    #[inline(always)]
    pub(super) fn at_point(
        &self,
        mut speed: Wide<24, 20, L>,
        k: usize,
        bodies: [&Motion<L>; 2],
    ) -> Wide<24, 20, L> {
        let levers = &self.points[k].row.levers;
        unroll!(side in [0, 1] if self.points_turn(side) => speed = speed + levers[side].dot(bodies[side].angular));
        speed
    }

    /// The same for friction.
    #[inline(always)]
    fn with_turning(
        &self,
        mut speed: Wide<24, 20, L>,
        row: &Row<L>,
        bodies: [&Motion<L>; 2],
    ) -> Wide<24, 20, L> {
        unroll!(side in [0, 1] if self.moves(side) => speed = speed + row.levers[side].dot(bodies[side].angular));
        speed
    }

    /// Brings the separations up to date.
    #[inline(always)]
    pub fn follow(&mut self, movements: &[Movement], timing: &Timing, guard: &mut Guard) {
        let mut least = Fine::splat(Fx::MAX);
        self.with_separations(
            movements,
            guard,
            #[inline(always)]
            |rows, k, separation| {
                // A single lane has every point that it is asked about.
                least = least.at_most(match L::WIDTH {
                    1 => separation,
                    _ => rows.points[k].row.mass.if_positive(separation, least),
                });
                rows.set_separation(k, separation, timing);
            },
        );
        self.separation = least;
    }

    /// Calls `visit` with each point's present separation. To first order, it changes by the row's own levers.
    #[inline(always)]
    pub(super) fn with_separations(
        &mut self,
        movements: &[Movement],
        guard: &mut Guard,
        mut visit: impl FnMut(&mut Self, usize, Fine<L>),
    ) {
        let mut copies = [None, None];
        let [a, b]: [&Movement<L>; 2] = lane::view_both(
            movements,
            &self.slots,
            [self.moves(0), self.moves(1)],
            &mut copies,
        );
        let shift = self.directions[0].dot(b.linear) - self.directions[0].dot(a.linear);
        for k in 0..self.count() {
            let (row, mut change) = (&self.points[k].row, shift);
            unroll!(side in [0, 1] if self.points_turn(side) => change = change + row.levers[side].dot([a, b][side].angular));
            let change = change.round_guarded_where(row.mass, guard);
            visit(self, k, self.points[k].first_separation + change);
        }
    }

    /// An open point may close by its gap in a substep. An overlap asks to be undone, softly.
    #[inline(always)]
    pub(super) fn set_separation(&mut self, k: usize, separation: Fine<L>, timing: &Timing) {
        let gap = separation
            .at_most(Fx::splat(timing.widest_gap))
            .at_least(self.deepest);
        let rate = gap.if_positive(Fx::splat(timing.substep_rate), self.soft_rate);
        self.points[k].bias = (gap * rate).round();
    }

    /// Solves the points in turn, and sums how much each one's impulse changed.
    ///
    /// One sweep does for a contact that is only borne on. After a blow, it would leave a box that
    /// landed flat spinning, so lanes whose impulses still move are swept again.
    #[inline(always)]
    fn solve_points(
        &mut self,
        pass: Pass,
        bodies: [&Motion<L>; 2],
        changes: &mut AtPoints<L>,
        guard: &mut Guard,
    ) {
        let (count, parting) = (self.count(), self.parting(0, bodies));
        unroll!(k in [0, 1, 2, 3] if k == 0 || k < count => {
            let mut speed = self.at_point(parting, k, bodies);
            unroll!(other in [0, 1, 2] if other < k => speed = speed + self.coupling[coupling_of(k, other)] * changes[other]);
            changes[k] = self.solve_point(k, speed, pass, Speed::splat(Fx::ONE), guard);
        });
        if count > 1 && !Fx::all_under(changes, BLOW) {
            rarely();
            let mut swept = *changes;
            self.sweep_after_blow(pass, bodies, &mut swept, guard);
            *changes = swept;
        }
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    fn sweep_after_blow(
        &mut self,
        pass: Pass,
        bodies: [&Motion<L>; 2],
        changes: &mut AtPoints<L>,
        guard: &mut Guard,
    ) {
        let (count, parting) = (self.count(), self.parting(0, bodies));
        let mut largest = Speed::zero();
        for change in &changes[..count] {
            largest = largest.at_least(change.abs());
        }
        // A lane with one point, which has the higher limit, needs no second sweep.
        largest = (Fx::splat(IMPULSE_LIMIT) - self.impulse_limit).if_positive(largest, Fx::zero());
        for _ in 1..BLOW_SWEEPS {
            let lanes = core::mem::replace(&mut largest, Fx::zero()) - Fx::splat(BLOW);
            if !lanes.any_above(Fx::zero()) {
                break;
            }
            for k in 0..count {
                let mut speed = self.at_point(parting, k, bodies);
                for (other, &change) in changes[..count].iter().enumerate() {
                    if other != k {
                        speed = speed + self.coupling[coupling_of(k, other)] * change;
                    }
                }
                // It is solved as in the first sweep, from the impulse that it had then.
                let last = lanes.if_positive(changes[k], Fx::zero());
                self.points[k].row.impulse -= last;
                let change = self.solve_point(k, speed, pass, lanes, guard) - last;
                (changes[k], largest) = (changes[k] + change, largest.at_least(change.abs()));
            }
        }
    }

    /// Returns how much the point's impulse changed. Only the `lanes` that are positive take part.
    #[inline(always)]
    fn solve_point(
        &mut self,
        k: usize,
        speed: Wide<24, 20, L>,
        pass: Pass,
        lanes: Speed<L>,
        guard: &mut Guard,
    ) -> Speed<L> {
        let PointRow {
            row,
            bias,
            first_separation: Fx(least),
            total,
        } = &mut self.points[k];
        let mut mass = lanes.if_positive(row.mass, Fx::zero());
        if pass == Pass::Relax {
            // An open point that has not pushed yet is left alone. After the last substep, braking it
            // would be braking for the next step, in which the pair may not meet at all.
            mass = bias.if_positive(row.impulse.if_positive(mass, Fx::zero()), mass);
        }
        let speed: Speed<L> = speed.round_guarded_where(mass, guard);
        let may_close = match pass {
            Pass::Relax => bias.at_least(Fx::zero()),
            // With the rebound, the excess below could leave its format.
            Pass::Bounce => bias.at_least(Fx::splat(-IMPULSE_LIMIT) - speed.at_most(Fx::zero())),
            _ => *bias,
        };
        let mut wanted = row.impulse - (speed + may_close).scaled(mass);
        if pass == Pass::Push {
            wanted = lanes.if_positive(
                bias.if_positive(wanted, wanted.scaled(self.soft_scale)),
                wanted,
            );
        }
        if wanted.any_above(self.impulse_limit) {
            rarely();
            (wanted, guard.clamped) = (wanted.at_most(self.impulse_limit), true);
        }
        let impulse = match pass {
            Pass::Bounce => wanted.at_least(Fx(*least)).at_most(*total),
            _ => wanted.at_least(Fx::zero()),
        };
        impulse - core::mem::replace(&mut row.impulse, impulse)
    }

    /// Returns how much each row's impulse changed.
    #[inline(always)]
    fn solve_friction(
        &mut self,
        pass: Pass,
        bodies: [&Motion<L>; 2],
        guard: &mut Guard,
    ) -> OfFriction<L> {
        let (mut load, count) = (Speed::zero(), self.count());
        unroll!(k in [0, 1, 2, 3] if k == 0 || k < count => {
            let point = &mut self.points[k];
            load += point.row.impulse;
            if pass == Pass::Relax {
                point.total = (point.total + point.row.impulse).at_most(Fx::splat(IMPULSE_LIMIT));
            }
        });
        let limit = (load.at_least(Fx::zero()) * self.friction).round_to(IMPULSE_LIMIT);
        let mut impulses = [Speed::zero(); 3];
        if limit.any_above(Fx::zero()) {
            let mut sliding = [self.parting(1, bodies), self.parting(2, bodies)];
            if self.has(Has::Glide) {
                unroll!(i in [0, 1] => sliding[i] = sliding[i] - self.glide[i].widen::<24>());
            }
            // The twist goes first, and the tangents see its result. Solved side by side, they would fight
            // wherever the contact is off the body's centre.
            if self.twists() {
                let (twist, still) = (&self.friction_rows[2], Fx::<24, L>::zero().widen());
                let round = Wide::round_saturating;
                impulses[2] = self
                    .gripping(twist, still, limit, bodies, round, guard)
                    .within(limit);
                unroll!(i in [0, 1] => sliding[i] = sliding[i] + self.twist_coupling[i] * (impulses[2] - twist.impulse));
            }
            // A tangent's mass is at most 1, so its product fits.
            unroll!(i in [0, 1] => impulses[i] = self.gripping(&self.friction_rows[i], sliding[i], limit, bodies, Wide::round, guard));
            [impulses[0], impulses[1]] = within_circle(impulses[0], impulses[1], limit);
            if !Fx::all_under(&impulses, WARM_FRICTION) {
                rarely();
                guard.is_friction_hot = true;
                // A limit that was cut can only have mattered to an impulse this large.
                guard.clamped |= V3(impulses).largest().any_above(Fx::splat(fx!(700)));
            }
        }
        per_axis!(i => impulses[i] - core::mem::replace(&mut self.friction_rows[i].impulse, impulses[i]))
    }

    /// The impulse that would stop a friction row, or zero where there is no load.
    #[inline(always)]
    fn gripping(
        &self,
        row: &Row<L>,
        sliding: Wide<24, 20, L>,
        limit: Speed<L>,
        bodies: [&Motion<L>; 2],
        round: impl FnOnce(Wide<20, 24, L>) -> Speed<L>,
        guard: &mut Guard,
    ) -> Speed<L> {
        // The caller has seen to it that a single lane has a load.
        let mass = if L::WIDTH == 1 {
            row.mass
        } else {
            limit.if_positive(row.mass, Fx::zero())
        };
        let speed: Speed<L> = self
            .with_turning(sliding, row, bodies)
            .round_guarded_where(mass, guard);
        let wanted = row.impulse - round(speed * mass);
        if L::WIDTH == 1 {
            wanted
        } else {
            mass.if_positive(wanted, Fx::zero())
        }
    }
}

/// Shortens `(x, y)` to at most `radius`.
#[inline(always)]
fn within_circle<L: Lane>(mut x: Speed<L>, mut y: Speed<L>, radius: Speed<L>) -> [Speed<L>; 2] {
    // Most contacts grip, and are inside the diamond that fits in the circle.
    let (across, room) = (x.abs(), radius - y.abs());
    if across.any_above(room) {
        for lane in 0..L::WIDTH {
            if across.lane(lane) > room.lane(lane) {
                let [short_x, short_y] = shorten(x.lane(lane), y.lane(lane), radius.lane(lane));
                x.set_lane(lane, short_x);
                y.set_lane(lane, short_y);
            }
        }
    }
    [x, y]
}

#[inline(never)]
fn shorten(x: Speed, y: Speed, radius: Speed) -> [Speed; 2] {
    // Each is under 2,024, so the sum of their squares fits.
    let square = x * x + y * y;
    if square <= radius * radius {
        return [x, y];
    }
    let share = square.root_below(radius);
    [x.scaled(share), y.scaled(share)]
}
