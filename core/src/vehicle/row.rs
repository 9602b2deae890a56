//! The parts that a wheel's joint is built from: six rows, and the ways of holding one.
//!
//! Rows use the units of [`crate::dynamics`], and are fixed for a step: a wheel is close to its
//! chassis and of like mass, so it needs little of what [`crate::joint`] does.

use core::ops::Index;

use bytemuck::{Pod, Zeroable};

use crate::dynamics::{GENTLE, Gear, Gentle, Hard, Motion, Timing, add_gently};
use crate::math::lane::{rarely, unroll};
use crate::math::{Fine, Fx, Gain, Guard, Speed, Unit, V3, Wide, fx};

/// One substep undoes a row's error over this. More overshoots under warm starting.
const SUBSTEPS_TO_CORRECT: i32 = 4;
/// The fastest that an error is undone, in metres a second.
const PULL_IN: Speed = fx!(10);
/// The most that a joint's impulse may be.
pub(super) const IMPULSE_LIMIT: Speed = fx!(1000);

/// One of the six ways in which a wheel can move against its chassis. It is a constant wherever it is used, so each
/// use is compiled to the few products that it needs.
#[derive(Clone, Copy)]
pub(super) enum Way {
    /// Its centre moves along an axis of the chassis.
    Along(usize),
    /// It turns about an axis of its own.
    About(usize),
}

/// Fore and aft, and sideways.
pub(super) const HUB: [Way; 2] = [Way::Along(0), Way::Along(2)];
/// The direction of its axle.
pub(super) const AXLE: [Way; 2] = [Way::About(0), Way::About(2)];
/// The error of this row is how far the wheel has risen.
pub(super) const STRUT: Way = Way::Along(1);
/// The speed of this one is that of the tyre's tread.
pub(super) const SPIN: Way = Way::About(1);

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Row {
    /// What the chassis's angular motion adds to the row's speed, within ±64.
    lever: V3<24>,
    /// The speed that an impulse of 1 gives, and about its reciprocal.
    pub response: Fx<16>,
    mass: Gain,
    /// How far the row is from where it should be: when the step began, and now.
    first_error: Fine,
    pub error: Fine,
}

impl Row {
    /// `own` is the response that the chassis's turning does not give.
    #[inline(never)]
    pub fn new(lever: V3<24>, chassis_share: Unit, own: Fx<16>, error: Fine) -> Self {
        let response = own + lever.square().round::<16>().scaled(chassis_share);
        Self {
            lever,
            response,
            mass: response.coarse_reciprocal(),
            first_error: error,
            error,
        }
    }
}

/// The six rows of one wheel.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Rows {
    pub along: [Row; 3],
    pub about: [Row; 3],
    /// What the wheel's angular motion about each axis adds to the speed of that row.
    pub rims: V3<24>,
}

impl Index<Way> for Rows {
    type Output = Row;

    #[inline(always)]
    fn index(&self, way: Way) -> &Row {
        match way {
            Way::Along(axis) => &self.along[axis],
            Way::About(axis) => &self.about[axis],
        }
    }
}

impl Rows {
    /// What the two bodies' turning adds to a row. A turn about an axis moves nothing along that.
    #[inline(always)]
    fn turning<const F: u32>(&self, way: Way, chassis: V3<F>, wheel: &V3<F>) -> Wide<24, F> {
        let lever = self[way].lever;
        match way {
            Way::Along(axis) => {
                let (j, k) = ((axis + 1) % 3, (axis + 2) % 3);
                lever[j] * chassis[j] + lever[k] * chassis[k]
            }
            Way::About(axis) => lever.dot(chassis) + self.rims[axis] * wheel[axis],
        }
    }

    /// Gives the two bodies the turn that an impulse along a row causes.
    #[inline(always)]
    fn turn(
        &self,
        way: Way,
        impulse: Speed,
        [chassis, wheel]: &mut [&mut Motion; 2],
        shares: &[Unit; 2],
        guard: &mut Guard,
    ) {
        let lever = &self[way].lever;
        // It is one impulse where a contact has four, and with a lever of up to 64 it changes a motion by at most 256.
        if Fx::all_under(&[impulse], GENTLE.times(4)) {
            let turn = Gentle::times(*lever, Gentle::share(impulse, shares[0]));
            Gentle::add(&mut chassis.angular, turn, guard);
            if let Way::About(axis) = way {
                wheel.angular[axis] +=
                    (self.rims[axis] * Gentle::share(impulse, shares[1])).round();
                if !Fx::all_under(&[wheel.angular[axis]], fx!(1024)) {
                    rarely();
                    wheel.angular = wheel.angular.guarded(guard);
                }
            }
            return;
        }
        rarely();
        turn_hard(
            &mut chassis.angular,
            lever,
            impulse.scaled(shares[0]),
            guard,
        );
        if let Way::About(axis) = way {
            let rim = V3::on_axis(axis, self.rims[axis]);
            turn_hard(&mut wheel.angular, &rim, impulse.scaled(shares[1]), guard);
        }
    }

    /// The speed of the tread.
    #[inline(always)]
    pub fn tread_speed(&self, [chassis, wheel]: [&Motion; 2], guard: &mut Guard) -> Speed {
        self.turning(SPIN, chassis.angular, &wheel.angular)
            .round_guarded(guard)
    }

    /// Brings the errors up to date, to first order. `shift` is how far the wheel's centre has moved against that of
    /// the chassis, along the axes of that.
    #[inline(always)]
    pub fn follow(&mut self, shift: [Wide<24, 25>; 3], turns: [&V3<25>; 2], guard: &mut Guard) {
        unroll!(axis in [0, 1, 2] => {
            let change = shift[axis] + self.turning(Way::Along(axis), *turns[0], turns[1]);
            self.along[axis].error = self.along[axis].first_error + change.round_guarded(guard);
        });
        unroll!(axis in [0, 2] => {
            let change = self.turning(Way::About(axis), *turns[0], turns[1]);
            self.about[axis].error = self.about[axis].first_error + change.round_guarded(guard);
        });
    }
}

/// A wheel and its chassis while their joint is solved.
///
/// The chassis's axes are at right angles, so an impulse along one does not change the centres' speed along another.
/// Such impulses are therefore given together, by [`close`](Self::close). Before that, a row that has been pushed
/// along must not be read or pushed again.
pub(super) struct Link<'a> {
    pub bodies: [&'a mut Motion; 2],
    pub shares: [Unit; 2],
    pub rows: &'a Rows,
    pub axes: &'a [V3<24>; 3],
    pub guard: &'a mut Guard,
    pub pushed: V3<20>,
}

impl Link<'_> {
    #[inline(always)]
    pub fn speed(&mut self, way: Way) -> Speed {
        let [chassis, wheel] = &self.bodies;
        let turning = self.rows.turning(way, chassis.angular, &wheel.angular);
        match way {
            Way::Along(axis) => turning + self.axes[axis].dot(wheel.linear - chassis.linear),
            Way::About(_) => turning,
        }
        .round_guarded(self.guard)
    }

    #[inline(always)]
    pub fn push(&mut self, way: Way, impulse: Speed) {
        self.rows
            .turn(way, impulse, &mut self.bodies, &self.shares, self.guard);
        if let Way::Along(axis) = way {
            self.pushed[axis] = impulse;
        }
    }

    #[inline(always)]
    pub fn close(&mut self) {
        if self.pushed != V3::ZERO {
            let [chassis, wheel] = &mut self.bodies;
            shove(
                [chassis, wheel],
                &self.shares,
                self.axes,
                &self.pushed,
                self.guard,
            );
        }
    }

    /// Moves `impulse` toward the value that takes `excess` off the row's speed, but keeps it within
    /// `low..=high`. Returns the change.
    #[inline(always)]
    fn solve(
        &mut self,
        way: Way,
        impulse: &mut Speed,
        excess: Speed,
        [low, high]: [Speed; 2],
    ) -> Speed {
        let mut wanted = *impulse - (excess * self.rows[way].mass).round_saturating();
        if !(low..=high).contains(&wanted) {
            wanted = wanted.max(low).min(high);
            self.guard.clamped |= wanted.abs() == IMPULSE_LIMIT;
        }
        let change = wanted - core::mem::replace(impulse, wanted);
        self.push(way, change);
        change
    }

    /// Holds a row still, and undoes its error at the rate `correcting`, if there is one.
    #[inline(always)]
    pub fn lock(&mut self, way: Way, impulse: &mut Speed, correcting: Option<Fx<20>>) -> Speed {
        let mut excess = self.speed(way);
        if let Some(rate) = correcting {
            excess += correction(self.rows[way].error, rate);
        }
        self.solve(way, impulse, excess, [-IMPULSE_LIMIT, IMPULSE_LIMIT])
    }

    /// Holds the spin with an impulse of at most `grip`.
    #[inline(always)]
    pub fn brake(&mut self, impulse: &mut Speed, grip: Speed) {
        if (grip, *impulse) != (Fx::ZERO, Fx::ZERO) {
            let speed = self.speed(SPIN);
            self.solve(SPIN, impulse, speed, [-grip, grip]);
        }
    }

    /// Keeps the strut within `ends`. The impulse is positive at the low end.
    #[inline(always)]
    pub fn limit(
        &mut self,
        impulse: &mut Speed,
        ends: [Fine; 2],
        correcting: Option<Fx<20>>,
        timing: &Timing,
    ) -> Speed {
        let (
            Row {
                error, response, ..
            },
            speed,
        ) = (self.rows[STRUT], self.speed(STRUT));
        let rooms = [error.saturating_sub(ends[0]), ends[1].saturating_sub(error)];
        // Mostly it is far from both ends, and slow.
        let spare = rooms[0].min(rooms[1]).widen::<26>() - speed.abs() * timing.substep;
        if *impulse == Fx::ZERO && spare.is_positive() {
            return Fx::ZERO;
        }
        // The end that matters is the one that it would reach if the stop let go.
        let is_high = speed >= (*impulse * response).round_saturating();
        let room = rooms[usize::from(is_high)];
        let bias = match room.is_positive() {
            true => (room.min(timing.widest_gap) * timing.substep_rate).round(),
            false => correcting.map_or(Fx::ZERO, |rate| correction(room, rate)),
        };
        let range = match is_high {
            true => [-IMPULSE_LIMIT, Fx::ZERO],
            false => [Fx::ZERO, IMPULSE_LIMIT],
        };
        self.solve(STRUT, impulse, speed + bias.negated_if(is_high), range)
    }
}

#[cold]
#[inline(never)]
fn turn_hard(angular: &mut V3<20>, lever: &V3<24>, share: Speed, guard: &mut Guard) {
    Hard::add(angular, Hard::times(*lever, share), guard);
}

#[inline(never)]
fn shove(
    [chassis, wheel]: [&mut Motion; 2],
    shares: &[Unit; 2],
    axes: &[V3<24>; 3],
    pushed: &V3<20>,
    guard: &mut Guard,
) {
    if Fx::all_under(&pushed.0, GENTLE.times(2)) {
        // Both sums end in the high words of their products.
        let own: V3<28> = pushed.convert();
        let impulse: V3<20> = (axes[0] * own[0] + axes[1] * own[1] + axes[2] * own[2]).round();
        let impulse = impulse.convert::<22>();
        add_gently(&mut chassis.linear, (impulse * -shares[0]).round(), guard);
        add_gently(&mut wheel.linear, (impulse * shares[1]).round(), guard);
        return;
    }
    for (body, share) in [(chassis, -shares[0]), (wheel, shares[1])] {
        let own = pushed.scaled(share);
        Hard::add(
            &mut body.linear,
            axes[0] * own[0] + axes[1] * own[1] + axes[2] * own[2],
            guard,
        );
    }
}

/// The share of an error that is undone in a second.
#[inline]
pub(super) fn correction_rate(timing: &Timing) -> Fx<20> {
    timing.substep_rate.over(SUBSTEPS_TO_CORRECT)
}

#[inline(always)]
fn correction(error: Fine, rate: Fx<20>) -> Speed {
    (error * rate).round_to(PULL_IN)
}

/// A spring and damper along a row, stepped by the implicit midpoint rule.
///
/// Over a substep h the impulse is λ = −h (F + k h v / 2 + c v), where F is the force at its start and
/// v the speed at its end. As v changes by `response` × Δλ, Δλ = −(λ + h F + d v) / (1 + d × response),
/// with d = h (c + k h / 2).
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Spring {
    /// 1 / (1 + d × response), and d times that.
    give: Unit,
    drag: Gain,
}

impl Spring {
    /// `drag` is d, in the row's units.
    pub fn new(row: &Row, drag: Fx<20>) -> Self {
        let one = Fx::<20>::ONE.widen::<16>();
        let whole = one + drag * row.response;
        Self {
            give: one.ratio(whole),
            drag: drag.widen::<16>().ratio(whole),
        }
    }

    /// `load` is h F: the impulse of a substep at the force with which it now resists.
    #[inline(always)]
    pub fn solve(&self, link: &mut Link<'_>, impulse: &mut Speed, load: Speed) {
        let drag: Speed = (link.speed(STRUT) * self.drag).round_guarded(link.guard);
        let wanted = (*impulse - (*impulse + load).scaled(self.give)).saturating_sub(drag);
        link.guard.clamped |= !wanted.is_within(IMPULSE_LIMIT);
        let change = wanted.within(IMPULSE_LIMIT) - *impulse;
        *impulse += change;
        link.push(STRUT, change);
    }
}
