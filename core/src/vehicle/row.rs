//! The parts that a wheel's joint is built from: a row, and the ways of holding it.
//!
//! Rows use the units of [`crate::dynamics`], and are fixed for a step: a wheel is close to its
//! chassis and of like mass, so it needs little of what [`crate::joint`] does.

use bytemuck::{Pod, Zeroable};

use crate::dynamics::{GENTLE, Gear, Gentle, Hard, Motion, Movement, Timing};
use crate::math::{Fine, Fx, Gain, Guard, Speed, Unit, V3, fx};

/// One substep undoes a row's error over this. More overshoots under warm starting.
const SUBSTEPS_TO_CORRECT: i32 = 4;
/// The fastest that an error is undone, in metres a second.
const PULL_IN: Speed = fx!(10);
/// The most that a joint's impulse may be.
pub(super) const IMPULSE_LIMIT: Speed = fx!(1000);

/// The two bodies of a joint while it is solved.
pub(super) struct Link<'a> {
    pub bodies: [&'a mut Motion; 2],
    pub shares: [Unit; 2],
    pub guard: &'a mut Guard,
}

impl Link<'_> {
    #[inline(always)]
    fn push<G: Gear>(&mut self, row: &Row, impulse: Speed) {
        let [a, b] = &mut self.bodies;
        let first = G::share(impulse, self.shares[0]);
        G::add(&mut a.angular, G::times(row.lever, first), self.guard);
        if row.slides != 0 {
            G::add(&mut a.linear, G::times(row.direction, -first), self.guard);
            G::add(
                &mut b.linear,
                G::times(row.direction, G::share(impulse, self.shares[1])),
                self.guard,
            );
        } else {
            let part = &mut b.angular[row.axis()];
            *part = (part.widen::<24>() + row.rim * impulse.scaled(self.shares[1]))
                .round_guarded(self.guard);
        }
    }

    #[cold]
    #[inline(never)]
    fn push_hard(&mut self, row: &Row, impulse: Speed) {
        self.push::<Hard>(row, impulse);
    }
}

/// One direction in which a joint holds its bodies. It either turns the second body, or moves it by its
/// centre.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Row {
    slides: u32,
    /// The direction in which the second centre moves from the first. Zero for a row that turns.
    direction: V3<24>,
    /// What the first body's angular motion adds to the row's speed.
    lever: V3<24>,
    /// The axis of the second's that does, for a row that turns, and by how much.
    axis: u32,
    rim: Gain,
    /// The speed that an impulse of 1 gives, and its reciprocal.
    pub response: Fx<16>,
    mass: Gain,
    /// How far the row is from where it should be: when the step began, and now.
    first_error: Fine,
    pub error: Fine,
}

impl Row {
    /// `direction` has length 1 or 0. Levers are within ±64, and the second is along an axis.
    pub fn new(direction: V3<24>, levers: [V3<24>; 2], shares: [Unit; 2], error: Fine) -> Self {
        let (slides, axis) = (direction != V3::ZERO, levers[1].major_axis());
        let rim = levers[1][axis];
        let centre = if slides { Fx::<16>::ONE } else { Fx::ZERO };
        let own = [
            centre + levers[0].square().round(),
            centre + (rim * rim).round(),
        ];
        let response: Fx<16> = (own[0] * shares[0] + own[1] * shares[1]).round();
        let mass = Gain::ONE.ratio(response.max(fx!(0.02)));
        Self {
            slides: slides.into(),
            direction,
            lever: levers[0],
            axis: axis as u32,
            rim,
            response,
            mass,
            first_error: error,
            error,
        }
    }

    #[inline(always)]
    fn axis(&self) -> usize {
        (self.axis as usize).min(2)
    }

    #[inline]
    pub fn speed(&self, link: &mut Link<'_>) -> Speed {
        let [a, b] = &link.bodies;
        let other = if self.slides != 0 {
            self.direction.dot(b.linear - a.linear)
        } else {
            self.rim * b.angular[self.axis()]
        };
        (self.lever.dot(a.angular) + other).round_guarded(link.guard)
    }

    pub fn push(&self, link: &mut Link<'_>, impulse: Speed) {
        // Levers here are up to 64, which leaves room for one gentle impulse.
        if !Fx::all_under(&[impulse], GENTLE.times(4)) {
            link.push_hard(self, impulse);
        } else if impulse != Fx::ZERO {
            link.push::<Gentle>(self, impulse);
        }
    }

    /// Brings the error up to date, to first order.
    pub fn follow(&mut self, [a, b]: [&Movement; 2], guard: &mut Guard) {
        let other = if self.slides != 0 {
            self.direction.dot(b.linear) - self.direction.dot(a.linear)
        } else {
            self.rim * b.angular[self.axis()]
        };
        let change = self.lever.dot(a.angular) + other;
        self.error = self.first_error + change.round_guarded(guard);
    }

    /// Moves `impulse` toward the value that takes `excess` off the row's speed, but keeps it within
    /// `low..=high`. Returns the change.
    #[inline]
    fn solve(
        &self,
        link: &mut Link<'_>,
        impulse: &mut Speed,
        excess: Speed,
        [low, high]: [Speed; 2],
    ) -> Speed {
        let wanted = *impulse - (excess * self.mass).round_saturating();
        let allowed = wanted.max(low).min(high);
        link.guard.clamped |= allowed != wanted && allowed.abs() == IMPULSE_LIMIT;
        let change = allowed - *impulse;
        *impulse = allowed;
        self.push(link, change);
        change
    }

    /// Holds the row still, and undoes its error if `correcting`.
    pub fn lock(
        &self,
        link: &mut Link<'_>,
        impulse: &mut Speed,
        correcting: bool,
        timing: &Timing,
    ) -> Speed {
        let bias = if correcting {
            correction(self.error, timing)
        } else {
            Fx::ZERO
        };
        let excess = self.speed(link) + bias;
        self.solve(link, impulse, excess, [-IMPULSE_LIMIT, IMPULSE_LIMIT])
    }

    /// Holds the row still with an impulse of at most `grip`, as a brake does.
    pub fn brake(&self, link: &mut Link<'_>, impulse: &mut Speed, grip: Speed) {
        if (grip, *impulse) != (Fx::ZERO, Fx::ZERO) {
            let speed = self.speed(link);
            self.solve(link, impulse, speed, [-grip, grip]);
        }
    }

    /// Keeps the error within `ends`. The impulse is positive at the low end.
    pub fn limit(
        &self,
        link: &mut Link<'_>,
        impulse: &mut Speed,
        ends: [Fine; 2],
        correcting: bool,
        timing: &Timing,
    ) -> Speed {
        let bias = |room: Fine| match room.is_positive() {
            true => (room.min(timing.widest_gap) * timing.substep_rate).round(),
            false if correcting => correction(room, timing),
            false => Fx::ZERO,
        };
        let speed = self.speed(link);
        // Mostly it is far from both ends, and slow.
        let room = self
            .error
            .saturating_sub(ends[0])
            .min(ends[1].saturating_sub(self.error));
        if *impulse == Fx::ZERO && (room.widen::<26>() - speed.abs() * timing.substep).is_positive()
        {
            return Fx::ZERO;
        }
        // The end that matters is the one that it would reach if the stop let go.
        let held: Speed = (*impulse * self.response).round_saturating();
        let (excess, range) = if speed < held {
            (
                speed + bias(self.error.saturating_sub(ends[0])),
                [Fx::ZERO, IMPULSE_LIMIT],
            )
        } else {
            (
                speed - bias(ends[1].saturating_sub(self.error)),
                [-IMPULSE_LIMIT, Fx::ZERO],
            )
        };
        self.solve(link, impulse, excess, range)
    }
}

/// The speed that undoes a share of `error` in one substep.
fn correction(error: Fine, timing: &Timing) -> Speed {
    (error * timing.substep_rate.over(SUBSTEPS_TO_CORRECT))
        .round_saturating()
        .within(PULL_IN)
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
    pub fn solve(&self, row: &Row, link: &mut Link<'_>, impulse: &mut Speed, load: Speed) {
        let drag: Speed = (row.speed(link) * self.drag).round_guarded(link.guard);
        let wanted = (*impulse - (*impulse + load).scaled(self.give)).saturating_sub(drag);
        link.guard.clamped |= !wanted.is_within(IMPULSE_LIMIT);
        let change = wanted.within(IMPULSE_LIMIT) - *impulse;
        *impulse += change;
        row.push(link, change);
    }
}
