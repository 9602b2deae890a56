//! A node, and the length of a tick.

use bytemuck::{Pod, Zeroable};

use crate::dynamics::Timing;
use crate::math::lane::{Lane, lane_struct, rarely};
use crate::math::{Direction, Fx, Guard, Scaled, Unit, V3, per_axis};
use crate::soft::tuning::MOST_TICKS;

/// Metres, in steps of 0.12 µm.
pub(crate) type Span<L = i32> = Fx<23, L>;
/// Where a node is, from its thing's origin, or how far it is moved.
pub(crate) type Place<L = i32> = V3<23, L>;

/// A place is within 64 m, and a velocity within 512 m/s: a quarter of their formats. So two can be subtracted,
/// that can be squared, and any guarded rounding can be added to one.
pub(crate) const LIMIT: i32 = 1 << 29;

lane_struct! {
    struct Node {
        place: Place<L>,
        /// The unit of mass over its own, or zero while something holds it still.
        weight: Unit<L>,
        velocity: V3<20, L>,
        /// Its weight when it is free. Negated while it is pinned.
        own_weight: Unit<L>,
    }
}

#[inline(always)]
pub(super) fn clamped<const F: u32, L: Lane>(vector: V3<F, L>) -> V3<F, L> {
    let (least, most) = (Fx::splat(Fx(-LIMIT)), Fx::splat(Fx(LIMIT - 1)));
    V3(per_axis!(i => vector[i].at_least(least).at_most(most)))
}

/// A place or a velocity, held to its limit.
#[inline(always)]
pub(crate) fn held<const F: u32, L: Lane>(vector: V3<F, L>, guard: &mut Guard) -> V3<F, L> {
    if Fx::all_under(&vector.0, Fx(LIMIT)) {
        return vector;
    }
    rarely();
    guard.clamped = true;
    clamped(vector)
}

/// A length that may be too long for a [`Span`], saturated at 128 m.
#[inline]
pub(crate) fn span_of(length: Fx<20>) -> Span {
    length.within(Fx::ONE.times(128)).convert()
}

impl Node {
    pub fn new(place: Place, velocity: V3<20>) -> Self {
        Self {
            place,
            weight: Unit::ONE,
            velocity,
            own_weight: Unit::ONE,
        }
    }

    /// A tick of free flight. `kick` is guarded.
    #[inline(always)]
    pub fn advance(&mut self, kick: V3<20>, fade: Unit, pace: &Pace, guard: &mut Guard) {
        if fade != Fx::ZERO {
            self.velocity -= self.velocity.scaled(fade);
        }
        self.velocity = held(self.velocity + kick, guard);
        self.place = held(self.place + pace.travel(self.velocity), guard);
    }

    /// Moves it by a guarded amount, as if it had gone that way for the whole tick.
    #[inline(always)]
    pub fn nudge(&mut self, shift: Place, rate: i32, guard: &mut Guard) {
        self.place = held(self.place + shift, guard);
        self.speed_up(shift, rate, guard);
    }

    /// Ends a path from `start` a `radius` before it meets a surface, after some way in a direction.
    pub fn stop_at(
        &mut self,
        start: Place,
        (direction, way): (Direction, Span),
        radius: Fx<20>,
        normal: Direction,
    ) {
        self.place = clamped(start + direction.reach((way - radius.convert()).max(Fx::ZERO)));
        let inward = self.velocity.along(normal).min(Fx::ZERO);
        self.velocity = clamped(self.velocity - normal.reach(inward));
    }

    /// Gives it the velocity that makes a move in a tick.
    #[inline(always)]
    pub fn speed_up(&mut self, shift: Place, rate: i32, guard: &mut Guard) {
        let change = (shift * Fx::<0>(rate)).round_guarded(guard);
        self.velocity = held(self.velocity + change, guard);
    }
}

/// How a thing divides a substep.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Pace {
    /// A power of two, so that the ticks of two things end together.
    pub ticks: i32,
    /// Ticks a second.
    pub rate: i32,
    /// Seconds.
    pub tick: Fx<35>,
}

impl Pace {
    pub fn new(ticks: i32, timing: &Timing) -> Self {
        let rate = timing.rate as i32 * timing.substeps * ticks;
        Self {
            ticks,
            rate,
            tick: (Scaled::ONE / rate).narrow(),
        }
    }

    /// The `stated` ticks, or else the fewest whose rate, squared, is at least `need`.
    pub fn for_need(stated: Option<u32>, need: Scaled, timing: &Timing) -> Self {
        let mut pace = Self::new(stated.map_or(1, u32::next_power_of_two) as i32, timing);
        while stated.is_none() && pace.ticks < MOST_TICKS && need * pace.square() > Scaled::ONE {
            pace = Self::new(2 * pace.ticks, timing);
        }
        pace
    }

    /// The tick, squared.
    pub fn square(&self) -> Scaled {
        Scaled::from(self.tick).square()
    }

    #[inline(always)]
    pub fn travel(&self, velocity: V3<20>) -> Place {
        (velocity * self.tick).round()
    }
}
