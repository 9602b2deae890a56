//! The region that a query still cares about. It shrinks as answers are found.

use super::{Bounds, far};
use crate::math::{Axes, Direction, Fx, V3, per_axis};
use crate::{Real, Vec3, real};

/// A beam is this much wider than asked, in metres, so that no rounding loses a piece.
pub(super) const SLACK: Real = real!(0.001);
/// Boxes are compared on a grid of 2 mm, where products with a direction fit 64 bits.
const DROPPED_BITS: u32 = 23;

/// All that is within `margin` of a box as it moves `length` along `direction`.
#[derive(Clone, Copy)]
pub(crate) struct Beam {
    origin: Vec3,
    half: Vec3,
    direction: Direction,
    length: Real,
    margin: Real,
    /// Around all of it.
    bounds: Bounds,
}

impl Beam {
    /// A margin that reaches from any place to any other.
    pub const WIDEST: Real = real!(15_000_000);

    pub fn new(start: &Bounds, direction: Direction, length: Real, margin: Real) -> Self {
        let mut beam = Self {
            origin: start.centre(),
            half: start.half(),
            direction,
            length,
            margin,
            bounds: *start,
        };
        beam.refit();
        beam
    }

    /// A beam that does not move.
    pub fn around(bounds: &Bounds, margin: Real) -> Self {
        Self::new(bounds, V3::ZERO, Real::ZERO, margin)
    }

    /// The opposite motion from another box: where things must be for this motion to bring them to it.
    pub fn toward(&self, end: &Bounds) -> Self {
        Self::new(end, -self.direction, self.length, self.margin)
    }

    /// The same beam in a frame with this origin and these axes.
    pub fn inner(&self, origin: Vec3, axes: &Axes) -> Self {
        let mut beam = Self {
            origin: axes.inner_of_far(self.origin - origin),
            half: far::extent(&axes.transposed(), self.half),
            direction: axes.inner_of(self.direction),
            ..*self
        };
        beam.refit();
        beam
    }

    /// The same beam from a box that is larger by `extra` each way.
    pub fn widened(mut self, extra: Real) -> Self {
        self.half = self.half.map(|half| half + extra);
        self.refit();
        self
    }

    fn refit(&mut self) {
        let end = self.origin + far::reach(self.direction, self.length);
        self.bounds = Bounds::new(self.origin, end).widened(self.width());
    }

    #[inline]
    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    #[inline]
    pub fn direction(&self) -> Direction {
        self.direction
    }

    #[inline]
    pub fn length(&self) -> Real {
        self.length
    }

    #[inline]
    pub fn margin(&self) -> Real {
        self.margin
    }

    #[inline]
    pub fn bounds(&self) -> &Bounds {
        &self.bounds
    }

    /// The longest edge of its starting box.
    pub fn breadth(&self) -> Real {
        far::largest(self.half) * 2
    }

    /// How far it reaches from its centre line along each axis.
    #[inline]
    pub fn width(&self) -> Vec3 {
        self.half.map(|half| half + self.margin + SLACK)
    }

    /// Gives up what is farther along than `length`.
    pub fn shorten(&mut self, length: Real) {
        if length < self.length {
            self.length = length;
            self.refit();
        }
    }

    /// Gives up what is farther away than `margin`. Overlaps are never given up.
    pub fn narrow(&mut self, margin: Real) {
        if margin.max(Real::ZERO) < self.margin {
            self.margin = margin.max(Real::ZERO);
            self.refit();
        }
    }

    /// How far a search with it still looks: along it if it moves, else around it.
    pub fn limit(&self) -> Real {
        if self.direction == V3::ZERO {
            self.margin
        } else {
            self.length
        }
    }

    /// Lowers that limit.
    pub fn limit_to(&mut self, distance: Real) {
        if self.direction == V3::ZERO {
            self.narrow(distance);
        } else {
            self.shorten(distance);
        }
    }

    /// Gives up everything.
    pub fn stop(&mut self) {
        self.length = -Real::DELTA;
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.length < 0
    }

    /// Gives up all that `other`, the same beam seen another way, has given up.
    pub fn follow(&mut self, other: &Self) {
        self.shorten(other.length);
        self.narrow(other.margin);
    }

    /// False only if nothing in the box is in the beam.
    #[inline]
    pub fn meets(&self, bounds: &Bounds) -> bool {
        if self.is_stopped() || !self.bounds.overlaps(bounds) {
            false
        } else if self.direction == V3::ZERO {
            self.margin == 0 || self.spare_square(bounds) >= 0
        } else {
            self.line_meets(bounds)
        }
    }

    /// The margin squared, less the square of the gap between the starting box and another.
    fn spare_square(&self, bounds: &Bounds) -> i128 {
        let square = |length: Real| i128::from(length.to_bits()).pow(2);
        let gap = (bounds.centre() - self.origin).map(Real::abs) - bounds.half() - self.half;
        let [x, y, z] = gap.to_array().map(|part| square(part.max(Real::ZERO)));
        square(self.margin + SLACK) - x - y - z
    }

    /// The separating axes across the direction and each axis of the box.
    #[inline]
    fn line_meets(&self, bounds: &Bounds) -> bool {
        let coarse = |vector: Vec3| vector.to_array().map(|part| part.to_bits() >> DROPPED_BITS);
        let (offset, half) = (
            coarse(bounds.centre() - self.origin),
            coarse(bounds.half() + self.width()),
        );
        // Two steps of the grid cover its rounding, and the rest the direction's three dropped bits.
        let slack = 2 + ((offset[0].abs() + offset[1].abs() + offset[2].abs()) >> 25);
        let way = per_axis!(i => i64::from(self.direction[i].0 >> 3));
        (0..3).all(|i| {
            let j = (i + 1) % 3;
            (offset[i] * way[j] - offset[j] * way[i]).abs()
                <= (half[i] + slack) * way[j].abs() + (half[j] + slack) * way[i].abs()
        })
    }

    /// How far along it first reaches a box, if it does.
    pub fn entry(&self, bounds: &Bounds) -> Option<Real> {
        let crossing = bounds
            .widened(self.width())
            .crossing(self.origin, self.direction)?;
        (crossing.enter <= self.length).then_some(crossing.enter.max(Real::ZERO))
    }

    /// A box around the part of it that is inside another.
    pub fn inside(&self, bounds: &Bounds) -> Option<Bounds> {
        if !self.meets(bounds) {
            return None;
        }
        if self.direction == V3::ZERO {
            // From far above, a wide margin covers only a small patch.
            let spare = self.spare_square(bounds).max(0).isqrt();
            let nearest = bounds.nearest(self.origin);
            let width = self
                .half
                .map(|half| half + Real::from_bits(spare as i64) + SLACK);
            return Some(Bounds::at(nearest).widened(width));
        }
        let crossing = bounds
            .widened(self.width())
            .crossing(self.origin, self.direction)?;
        let [from, to] = [crossing.enter, crossing.exit].map(|length| {
            self.origin + far::reach(self.direction, length.clamp(Real::ZERO, self.length))
        });
        Some(Bounds::new(from, to).widened(self.width()))
    }

    /// A box is no nearer than this, in the sense of [`limit`](Self::limit).
    #[inline]
    pub fn least_to(&self, bounds: &Bounds) -> Real {
        let (offset, half) = (bounds.centre() - self.origin, bounds.half());
        if self.direction == V3::ZERO {
            let gap = offset.map(Real::abs) - half - self.half;
            return gap.x.max(gap.y).max(gap.z) - SLACK;
        }
        far::along(offset, self.direction) - far::along(half + self.width(), self.direction.abs())
    }

    /// Whether it comes to the second box before the first. It only sets the order of a search.
    #[inline]
    pub fn prefers_second(&self, first: &Bounds, second: &Bounds) -> bool {
        if self.direction.0.iter().all(|&part| part == Fx::ZERO) {
            let away = |bounds: &Bounds| far::largest(bounds.centre() - self.origin);
            return away(second) < away(first);
        }
        far::along(second.centre() - first.centre(), self.direction) < 0
    }
}
