//! The contact solver. It is written once, for any lane type.

use bytemuck::{Zeroable, must_cast_mut, must_cast_ref};

use super::prepare::{IMPULSE_LIMIT, PointRow, Row, coupling_of};
use super::{Motion, Movement, Rows, Timing};
use crate::collide::MAX_POINTS;
use crate::math::lane::{self, Lane};
use crate::math::{Fine, Fx, Guard, Speed, Unit, V3, Wide, WideV3, fx};
use crate::tuning::{BLOW_SWEEPS, PUSH_OUT};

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
    /// After the last substep: gives impacts their rebound.
    Bounce,
}

/// The two bodies of each lane.
pub(super) type Bodies<L> = [Motion<L>; 2];

/// A body's motion while impulses are summed into it.
struct Pushed<L: Lane> {
    linear: WideV3<20, 24, L>,
    angular: WideV3<20, 24, L>,
}

impl<L: Lane> Rows<L> {
    /// Runs one pass. No two lanes may share a dynamic body.
    #[inline(always)]
    pub fn solve(
        &mut self,
        pass: Pass,
        motions: &mut [Motion],
        timing: &Timing,
        guard: &mut Guard,
    ) {
        let mut bodies = self.gather(motions);
        if pass == Pass::WarmStart {
            let mut normal = [Speed::zero(); MAX_POINTS];
            for (impulse, point) in normal.iter_mut().zip(&self.points[..self.count()]) {
                *impulse = point.row.impulse;
            }
            let [first, second, twist] = &self.friction_rows;
            self.apply(
                &mut bodies,
                Some(&normal),
                Some(&[first.impulse, second.impulse, twist.impulse]),
                guard,
            );
        } else {
            let changes = self.solve_points(pass, &bodies, timing, guard);
            self.apply(&mut bodies, Some(&changes), None, guard);
        }
        if pass == Pass::Relax {
            let changes = self.solve_friction(&bodies, guard);
            self.apply(&mut bodies, None, Some(&changes), guard);
        }
        for (side, &body) in bodies.iter().enumerate() {
            if self.moves(side) {
                L::scatter(
                    *must_cast_ref(&body),
                    #[inline(always)]
                    |lane, block| *must_cast_mut(&mut motions[self.slot(side, lane)]) = block,
                );
            }
        }
    }

    #[inline(always)]
    pub fn slot(&self, side: usize, lane: usize) -> usize {
        self.slots[side].values()[lane] as usize
    }

    #[inline(always)]
    pub(super) fn gather(&self, motions: &[Motion]) -> Bodies<L> {
        let mut bodies = Bodies::zeroed();
        for (side, body) in bodies.iter_mut().enumerate() {
            if self.moves(side) {
                lane::gather::<L, _, _>(
                    body,
                    #[inline(always)]
                    |lane| &motions[self.slot(side, lane)],
                );
            }
        }
        bodies
    }

    /// How fast the centres part along one of the directions.
    #[inline(always)]
    pub(super) fn parting(&self, direction: usize, bodies: &Bodies<L>) -> Wide<24, 20, L> {
        self.directions[direction].dot(bodies[1].linear - bodies[0].linear)
    }

    /// Adds what the bodies' turning gives to a row's speed.
    #[inline(always)]
    pub(super) fn with_turning(
        &self,
        mut speed: Wide<24, 20, L>,
        row: &Row<L>,
        bodies: &Bodies<L>,
    ) -> Wide<24, 20, L> {
        for (side, body) in bodies.iter().enumerate() {
            if self.moves(side) {
                speed = speed + row.levers[side].dot(body.angular);
            }
        }
        speed
    }

    /// Brings the separations up to date. To first order, they change by the rows' own levers.
    #[inline(always)]
    pub fn follow(&mut self, movements: &[Movement], guard: &mut Guard) {
        let count = self.count();
        let mut changes = [Fine::<L>::zero().widen::<25>(); MAX_POINTS];
        for side in 0..2 {
            if self.moves(side) {
                let mut moved = Movement::<L>::zeroed();
                lane::gather::<L, _, _>(
                    &mut moved,
                    #[inline(always)]
                    |lane| &movements[self.slot(side, lane)],
                );
                let shift = if side == 0 {
                    -self.directions[0]
                } else {
                    self.directions[0]
                }
                .dot(moved.linear);
                for (change, point) in changes.iter_mut().zip(&self.points[..count]) {
                    *change = *change + shift + point.row.levers[side].dot(moved.angular);
                }
            }
        }
        for (change, point) in changes.iter().zip(&mut self.points[..count]) {
            point.separation =
                point.first_separation + change.round_guarded_where(point.row.mass, guard);
        }
    }

    /// Solves the points in turn, and returns how much each one's impulse changed.
    ///
    /// One sweep does for a contact that is only borne on. After a blow, it would leave a box that
    /// landed flat spinning, so lanes whose impulses still move are swept again.
    #[inline(always)]
    fn solve_points(
        &mut self,
        pass: Pass,
        bodies: &Bodies<L>,
        timing: &Timing,
        guard: &mut Guard,
    ) -> [Speed<L>; MAX_POINTS] {
        let count = self.count();
        let parting = self.parting(0, bodies);
        let mut changes = [Speed::zero(); MAX_POINTS];
        let mut unsettled = Speed::splat(Fx::ONE);
        for sweep in 0..BLOW_SWEEPS {
            let (mut largest, mut largest_change) = (Speed::zero(), Speed::zero());
            for k in 0..count {
                let point = &self.points[k];
                let mut speed = self.with_turning(parting, &point.row, bodies);
                for (other, &change) in changes[..if sweep == 0 { k } else { count }]
                    .iter()
                    .enumerate()
                {
                    speed = speed + self.coupling[coupling_of(k, other)] * change;
                }
                let mass = unsettled.if_positive(point.row.mass, Fx::zero());
                let speed: Speed<L> = speed.round_guarded_where(mass, guard);
                let mut wanted =
                    point.row.impulse - (speed + self.bias(point, pass, timing)).scaled(mass);
                if pass == Pass::Push {
                    let softened = point
                        .separation
                        .if_positive(wanted, wanted.scaled(self.soft_scale));
                    wanted = unsettled.if_positive(softened, wanted);
                }
                let impulse = wanted.at_least(Fx::zero()).at_most(self.impulse_limit);
                let change = impulse - point.row.impulse;
                (largest, largest_change) = (
                    largest.at_least(wanted),
                    largest_change.at_least(change.abs()),
                );
                changes[k] += change;
                self.points[k].row.impulse = impulse;
            }
            guard.clamped |= largest.any_above(self.impulse_limit);
            unsettled = largest_change - self.blow;
            if !unsettled.any_above(Fx::zero()) {
                break;
            }
        }
        changes
    }

    /// How fast a point may close. Where it is negative, the point must part.
    #[inline(always)]
    fn bias(&self, point: &PointRow<L>, pass: Pass, timing: &Timing) -> Speed<L> {
        if pass == Pass::Bounce {
            return point.rebound;
        }
        // An open point may close by its gap in a substep, and no more.
        let (widest, open_rate) = (
            Fine::splat(timing.widest_gap),
            Fx::splat(timing.substep_rate),
        );
        if pass == Pass::Push {
            let gap = point.separation.within(widest);
            return (gap * gap.if_positive(open_rate, self.soft_rate))
                .round()
                .at_least(Fx::splat(-PUSH_OUT));
        }
        // One that has not pushed yet is left alone. After the last substep, braking it would be
        // braking for the next step, in which the pair may not meet at all.
        let unreached = point
            .row
            .impulse
            .if_positive(point.separation.at_most(widest), widest);
        let gap = point.separation.if_positive(unreached, Fx::zero());
        (gap * open_rate).round()
    }

    #[inline(always)]
    fn solve_friction(&mut self, bodies: &Bodies<L>, guard: &mut Guard) -> [Speed<L>; 3] {
        let mut load = Speed::zero();
        let count = self.count();
        for point in &mut self.points[..count] {
            load += point.row.impulse;
            point.peak = point.peak.at_least(point.row.impulse);
        }
        let limit = (load * self.friction)
            .round_saturating()
            .at_most(Fx::splat(IMPULSE_LIMIT));

        let mut impulses = [Speed::zero(); 3];
        for (i, row) in self.friction_rows.iter().enumerate() {
            let sliding = if i < 2 {
                self.parting(i + 1, bodies)
            } else {
                Fx::<24, L>::zero().widen()
            };
            let speed: Speed<L> = self
                .with_turning(sliding, row, bodies)
                .round_guarded_where(row.mass, guard);
            impulses[i] = row.impulse - (speed * row.mass).round_saturating();
        }
        [impulses[0], impulses[1]] = within_circle(impulses[0], impulses[1], limit);
        impulses[2] = impulses[2].within(limit);

        for (impulse, row) in impulses.iter_mut().zip(&mut self.friction_rows) {
            (*impulse, row.impulse) = (*impulse - row.impulse, *impulse);
        }
        impulses
    }

    /// Gives each body its share of impulses at the points and along the friction rows.
    #[inline(always)]
    fn apply(
        &self,
        bodies: &mut Bodies<L>,
        at_points: Option<&[Speed<L>; MAX_POINTS]>,
        friction: Option<&[Speed<L>; 3]>,
        guard: &mut Guard,
    ) {
        for (side, body) in bodies.iter_mut().enumerate() {
            if !self.moves(side) {
                continue;
            }
            let share = self.shares[side];
            let mut pushed = Pushed {
                linear: body.linear.widen(),
                angular: body.angular.widen(),
            };
            if let Some(impulses) = at_points {
                let mut total = Speed::zero();
                for (impulse, point) in impulses.iter().zip(&self.points[..self.count()]) {
                    total += pushed.turn(point.row.levers[side], *impulse, share);
                }
                pushed.shift(self.directions[0], total, side);
            }
            if let Some(impulses) = friction {
                for (i, row) in self.friction_rows.iter().enumerate() {
                    let own = pushed.turn(row.levers[side], impulses[i], share);
                    if i < 2 {
                        pushed.shift(self.directions[i + 1], own, side);
                    }
                }
            }
            body.linear = pushed.linear.round_guarded(guard);
            body.angular = pushed.angular.round_guarded(guard);
        }
    }
}

impl<L: Lane> Pushed<L> {
    /// Returns the body's share of the impulse.
    #[inline(always)]
    fn turn(&mut self, lever: V3<24, L>, impulse: Speed<L>, share: Unit<L>) -> Speed<L> {
        let own = impulse.scaled(share);
        self.angular = self.angular + lever * own;
        own
    }

    #[inline(always)]
    fn shift(&mut self, direction: V3<24, L>, own: Speed<L>, side: usize) {
        self.linear = self.linear + direction * if side == 0 { -own } else { own };
    }
}

/// Shortens `(x, y)` to at most `radius`.
#[inline(always)]
fn within_circle<L: Lane>(x: Speed<L>, y: Speed<L>, radius: Speed<L>) -> [Speed<L>; 2] {
    let (mut x, mut y) = (
        radius.if_positive(x, Fx::zero()),
        radius.if_positive(y, Fx::zero()),
    );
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
    let wanted = V3([x.half(), y.half(), Fx::ZERO]);
    if wanted.square() <= radius.half() * radius.half() {
        return [x, y];
    }
    let allowed = V3([x, y, Fx::ZERO])
        .direction()
        .map_or(V3::ZERO, |direction| direction.reach(radius));
    [allowed[0], allowed[1]]
}
