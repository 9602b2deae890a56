//! The contact solver. It is written once, for any lane type.
//!
//! Work is skipped only where it would change nothing, so that a lane gets the same bits whatever
//! its neighbours need.

use super::prepare::{IMPULSE_LIMIT, PointRow, Row, coupling_of};
use super::{Motion, Movement, Rows, Timing};
use crate::collide::MAX_POINTS;
use crate::math::lane::{self, Lane, unroll};
use crate::math::{Fine, Fx, Guard, Speed, Unit, V3, Wide, fx};
use crate::tuning::{BLOW_SWEEPS, PUSH_OUT, WARM_FRICTION};

/// What a pass over the contacts does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Pass {
    /// Applies the last substep's impulses again.
    WarmStart,
    /// Stops closing, and pushes overlaps apart, softly.
    Push,
    /// After the bodies have moved: takes back the speed that pushing left, and applies friction.
    /// Friction that answered that speed would make a parked body creep.
    Relax,
    /// After the last substep: gives impacts their rebound, with the friction that goes with it.
    Bounce,
}

/// Impulses at each point, or along each friction row.
type AtPoints<L> = [Speed<L>; MAX_POINTS];
type OfFriction<L> = [Speed<L>; 3];

#[inline(always)]
fn any_nonzero<L: Lane>(impulses: &[Speed<L>]) -> bool {
    let mut bits = L::splat(0);
    for impulse in impulses {
        bits = bits.or(impulse.0);
    }
    bits.any_nonzero()
}

impl<L: Lane> Rows<L> {
    /// Runs one pass. No two lanes may share a dynamic body.
    #[inline(always)]
    pub fn solve(&mut self, pass: Pass, motions: &mut [Motion], guard: &mut Guard) {
        let (slots, moves) = (self.slots, [self.moves(0), self.moves(1)]);
        lane::with_both(
            motions,
            &slots,
            moves,
            #[inline(always)]
            |mut bodies: [&mut Motion<L>; 2]| {
                let mut at_points = [Speed::zero(); MAX_POINTS];
                let mut of_friction = [Speed::zero(); 3];
                if pass == Pass::WarmStart {
                    unroll!(k in [0, 1, 2, 3] if k < self.count() => at_points[k] = self.points[k].row.impulse);
                    for (impulse, row) in of_friction.iter_mut().zip(&mut self.friction_rows) {
                        row.impulse = row.impulse.within(Fx::splat(WARM_FRICTION));
                        *impulse = row.impulse;
                    }
                    if any_nonzero(&at_points) || any_nonzero(&of_friction) {
                        self.apply(&mut bodies, Some(&at_points), Some(&of_friction), guard);
                    }
                    return;
                }
                self.solve_points(pass, [bodies[0], bodies[1]], &mut at_points, guard);
                if any_nonzero(&at_points) {
                    self.apply(&mut bodies, Some(&at_points), None, guard);
                }
                if pass != Pass::Push {
                    of_friction = self.solve_friction(pass, [bodies[0], bodies[1]], guard);
                    if any_nonzero(&of_friction) {
                        self.apply(&mut bodies, None, Some(&of_friction), guard);
                    }
                }
            },
        );
    }

    /// How fast the centres part along one of the directions.
    #[inline(always)]
    pub(super) fn parting(&self, direction: usize, [a, b]: [&Motion<L>; 2]) -> Wide<24, 20, L> {
        self.directions[direction].dot(b.linear - a.linear)
    }

    /// Adds what the bodies' turning gives to a row's speed.
    #[inline(always)]
    pub(super) fn with_turning(
        &self,
        mut speed: Wide<24, 20, L>,
        row: &Row<L>,
        bodies: [&Motion<L>; 2],
    ) -> Wide<24, 20, L> {
        unroll!(side in [0, 1] if self.moves(side) => speed = speed + row.levers[side].dot(bodies[side].angular));
        speed
    }

    /// Brings the separations up to date. To first order, they change by the rows' own levers.
    #[inline(always)]
    pub fn follow(&mut self, movements: &[Movement], timing: &Timing, guard: &mut Guard) {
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
            unroll!(side in [0, 1] if self.moves(side) => change = change + row.levers[side].dot([a, b][side].angular));
            let change = change.round_guarded_where(row.mass, guard);
            self.set_separation(k, self.points[k].first_separation + change, timing);
        }
    }

    /// An open point may close by its gap in a substep. An overlap asks to be undone, softly.
    #[inline(always)]
    pub(super) fn set_separation(&mut self, k: usize, separation: Fine<L>, timing: &Timing) {
        let gap = separation.within(Fx::splat(timing.widest_gap));
        let rate = gap.if_positive(Fx::splat(timing.substep_rate), self.soft_rate);
        self.points[k].separation = separation;
        self.points[k].bias = (gap * rate).round().at_least(Fx::splat(-PUSH_OUT));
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
        let mut sweep = Sweep::new(Speed::splat(Fx::ONE));
        unroll!(k in [0, 1, 2, 3] if k < count => {
            let mut speed = self.with_turning(parting, &self.points[k].row, bodies);
            unroll!(other in [0, 1, 2] if other < k => speed = speed + self.coupling[coupling_of(k, other)] * changes[other]);
            changes[k] = self.solve_point(k, speed, pass, &mut sweep, guard);
        });
        for done in 1.. {
            guard.clamped |= sweep.largest.any_above(self.impulse_limit);
            if done == BLOW_SWEEPS || !sweep.largest_change.any_above(self.blow) {
                break;
            }
            sweep = Sweep::new(sweep.largest_change - self.blow);
            for k in 0..count {
                let mut speed = self.with_turning(parting, &self.points[k].row, bodies);
                for (other, &change) in changes[..count].iter().enumerate() {
                    speed = speed + self.coupling[coupling_of(k, other)] * change;
                }
                changes[k] += self.solve_point(k, speed, pass, &mut sweep, guard);
            }
        }
    }

    /// Returns how much the point's impulse changed.
    #[inline(always)]
    fn solve_point(
        &mut self,
        k: usize,
        speed: Wide<24, 20, L>,
        pass: Pass,
        sweep: &mut Sweep<L>,
        guard: &mut Guard,
    ) -> Speed<L> {
        let PointRow {
            row,
            bias,
            rebound,
            total,
            ..
        } = &mut self.points[k];
        let mass = sweep.lanes.if_positive(row.mass, Fx::zero());
        let speed: Speed<L> = speed.round_guarded_where(mass, guard);
        let may_close = match pass {
            // An open point that has not pushed yet is left alone. After the last substep, braking it
            // would be braking for the next step, in which the pair may not meet at all.
            Pass::Relax => bias.if_positive(
                row.impulse.if_positive(*bias, Fx::splat(IMPULSE_LIMIT)),
                Fx::zero(),
            ),
            // With the rebound, the excess below could leave its format.
            Pass::Bounce => bias.at_least(Fx::splat(-IMPULSE_LIMIT) - speed.at_most(Fx::zero())),
            _ => *bias,
        };
        let mut wanted = row.impulse - (speed + may_close).scaled(mass);
        if pass == Pass::Push {
            wanted = sweep.lanes.if_positive(
                bias.if_positive(wanted, wanted.scaled(self.soft_scale)),
                wanted,
            );
        }
        let impulse = match pass {
            Pass::Bounce => wanted.at_least(*rebound).at_most(*total),
            _ => wanted.at_least(Fx::zero()).at_most(self.impulse_limit),
        };
        let change = impulse - core::mem::replace(&mut row.impulse, impulse);
        sweep.largest = sweep.largest.at_least(wanted);
        sweep.largest_change = sweep.largest_change.at_least(change.abs());
        change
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
        for point in &mut self.points[..count] {
            load += point.row.impulse;
            if pass == Pass::Relax {
                point.total = (point.total + point.row.impulse).at_most(Fx::splat(IMPULSE_LIMIT));
            }
        }
        let limit = (load.at_least(Fx::zero()) * self.friction)
            .round_saturating()
            .at_most(Fx::splat(IMPULSE_LIMIT));

        // The twist goes first, and the tangents see its result. Solved side by side, they would fight
        // wherever the contact is off the body's centre.
        let twist = &self.friction_rows[2];
        let twisting = self
            .gripping(twist, Fx::<24, L>::zero().widen(), limit, bodies, guard)
            .within(limit);
        let mut impulses = [Speed::zero(), Speed::zero(), twisting];
        if limit.any_above(Fx::zero()) {
            unroll!(i in [0, 1] => {
                let sliding = self.parting(i + 1, bodies) - self.glide[i].widen::<24>()
                    + self.twist_coupling[i] * (twisting - twist.impulse);
                impulses[i] = self.gripping(&self.friction_rows[i], sliding, limit, bodies, guard);
            });
            [impulses[0], impulses[1]] = within_circle(impulses[0], impulses[1], limit);
        }
        // A limit that was cut can only have mattered to an impulse this large.
        guard.clamped |= V3(impulses).largest().any_above(Fx::splat(fx!(700)));

        for (impulse, row) in impulses.iter_mut().zip(&mut self.friction_rows) {
            (*impulse, row.impulse) = (*impulse - row.impulse, *impulse);
        }
        impulses
    }

    /// The impulse that would stop a friction row, or zero where there is no load.
    #[inline(always)]
    fn gripping(
        &self,
        row: &Row<L>,
        sliding: Wide<24, 20, L>,
        limit: Speed<L>,
        bodies: [&Motion<L>; 2],
        guard: &mut Guard,
    ) -> Speed<L> {
        let mass = limit.if_positive(row.mass, Fx::zero());
        if !mass.any_above(Fx::zero()) {
            return Fx::zero();
        }
        let speed: Speed<L> = self
            .with_turning(sliding, row, bodies)
            .round_guarded_where(mass, guard);
        mass.if_positive(row.impulse - (speed * mass).round_saturating(), Fx::zero())
    }

    /// Gives each body its share of impulses at the points and along the friction rows.
    #[inline(always)]
    fn apply(
        &self,
        bodies: &mut [&mut Motion<L>; 2],
        at_points: Option<&AtPoints<L>>,
        of_friction: Option<&OfFriction<L>>,
        guard: &mut Guard,
    ) {
        for (side, body) in bodies.iter_mut().enumerate() {
            if !self.moves(side) {
                continue;
            }
            // Each body's share of the impulse along each direction. Levers carry their own sign.
            let mut along = [Speed::zero(); 3];
            let mut angular = body.angular.widen::<24>();
            if let Some(impulses) = at_points {
                unroll!(k in [0, 1, 2, 3] if k < self.count() => {
                    let own = impulses[k].scaled(self.shares[side]);
                    angular = angular + self.points[k].row.levers[side] * own;
                    along[0] += own;
                });
            }
            if let Some(impulses) = of_friction {
                unroll!(i in [0, 1, 2] if i < 2 || any_nonzero(&impulses[2..]) => {
                    let own = impulses[i].scaled(self.shares[side]);
                    angular = angular + self.friction_rows[i].levers[side] * own;
                    if i < 2 {
                        along[i + 1] = own;
                    }
                });
            }
            body.angular = angular.round_guarded(guard);

            let mut linear = body.linear.widen::<24>();
            unroll!(i in [0, 1, 2] if if i == 0 { at_points.is_some() } else { of_friction.is_some() } => {
                linear = linear + self.directions[i] * if side == 0 { -along[i] } else { along[i] };
            });
            body.linear = linear.round_guarded(guard);
        }
    }
}

/// One turn over a contact's points.
struct Sweep<L> {
    /// Positive in the lanes that take part.
    lanes: Speed<L>,
    /// The largest impulse that was asked for, and the largest change that was made.
    largest: Speed<L>,
    largest_change: Speed<L>,
}

impl<L: Lane> Sweep<L> {
    #[inline(always)]
    fn new(lanes: Speed<L>) -> Self {
        Self {
            lanes,
            largest: Fx::zero(),
            largest_change: Fx::zero(),
        }
    }
}

/// Shortens `(x, y)` to at most `radius`.
#[inline(always)]
fn within_circle<L: Lane>(mut x: Speed<L>, mut y: Speed<L>, radius: Speed<L>) -> [Speed<L>; 2] {
    // Most contacts grip, and are inside the square that fits in the circle.
    let square = radius.scaled(Unit::splat(fx!(0.7)));
    let larger = x.abs().at_least(y.abs());
    if larger.any_above(square) {
        for lane in 0..L::WIDTH {
            if larger.lane(lane) > square.lane(lane) {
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
    if x * x + y * y <= radius * radius {
        return [x, y];
    }
    let allowed = V3([x, y, Fx::ZERO])
        .direction()
        .map_or(V3::ZERO, |direction| direction.reach(radius));
    [allowed[0], allowed[1]]
}
