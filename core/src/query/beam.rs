//! The region that a query still cares about. It shrinks as answers are found.

use super::Bounds;
use crate::math::{Axes, Direction, V3, far, per_axis};
use crate::{Real, Vec3, real};

/// A beam is this much wider than asked, in metres, so that no rounding loses a piece.
pub(super) const SLACK: Real = real!(0.001);
/// Boxes are compared on a grid of 2 mm, where products with a direction fit 64 bits.
const DROPPED_BITS: u32 = 23;

/// The fraction bits of such a direction.
const WAY_BITS: u32 = 26;

/// A beam on that grid. Lengths are doubled, so that the middle of a box is the sum of its corners.
#[derive(Clone, Copy, Default)]
struct Coarse {
    origin: [i64; 3],
    width: [i64; 3],
    way: [i64; 3],
}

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
    coarse: Coarse,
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
            coarse: Coarse::default(),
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

    /// The same motion seen along other axes, from a box that is in their frame.
    pub fn turned(&self, start: &Bounds, axes: &Axes) -> Self {
        Self::new(
            start,
            axes.inner_of(self.direction),
            self.length,
            self.margin,
        )
    }

    pub fn start(&self) -> Bounds {
        Bounds::at(self.origin).widened(self.half)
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
        // Three steps cover the rounding to the grid, and the rest the direction's, all along the beam.
        let slack =
            3 + ((self.length + self.width().largest()).to_bits() >> (DROPPED_BITS + WAY_BITS - 2));
        self.coarse = Coarse {
            origin: coarse(self.origin).map(|part| 2 * part),
            width: coarse(self.width()).map(|part| 2 * (part + slack)),
            way: per_axis!(i => i64::from(self.direction[i].0 >> (30 - WAY_BITS))),
        };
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
        self.half.largest() * 2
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
        if !self.bounds.overlaps(bounds) || self.is_stopped() {
            false
        } else if self.direction == V3::ZERO {
            self.margin == 0 || self.spare_square(bounds) >= 0
        } else {
            self.line_meets(bounds)
        }
    }

    /// How far a box is from the starting one along each axis, in steps of `Real`. Negative if they overlap.
    #[inline]
    fn gaps(&self, bounds: &Bounds) -> [i64; 3] {
        let [low, high, origin, half] = [bounds.low, bounds.high, self.origin, self.half].map(bits);
        per_axis!(i => (low[i] - origin[i]).max(origin[i] - high[i]) - half[i])
    }

    /// The margin squared, less the square of the distance between the starting box and another.
    #[inline]
    fn spare_square(&self, bounds: &Bounds) -> i128 {
        let square = |length: i64| i128::from(length.max(0)) * i128::from(length);
        let [x, y, z] = self.gaps(bounds);
        square((self.margin + SLACK).to_bits()) - square(x) - square(y) - square(z)
    }

    /// The separating axes across the direction and each axis of the box.
    #[inline]
    fn line_meets(&self, bounds: &Bounds) -> bool {
        let (low, high, Coarse { origin, width, way }) =
            (coarse(bounds.low), coarse(bounds.high), self.coarse);
        let offset = per_axis!(i => low[i] + high[i] - origin[i]);
        let size = per_axis!(i => high[i] - low[i] + width[i]);
        let [x, y, z] = per_axis!(i => {
            let j = (i + 1) % 3;
            (offset[i] * way[j] - offset[j] * way[i]).abs() <= size[i] * way[j].abs() + size[j] * way[i].abs()
        });
        x & y & z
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
        if self.direction == V3::ZERO {
            let [x, y, z] = self.gaps(bounds);
            return Real::from_bits(x.max(y).max(z)) - SLACK;
        }
        let (low, high, Coarse { origin, width, way }) =
            (coarse(bounds.low), coarse(bounds.high), self.coarse);
        let [x, y, z] = per_axis!(i => {
            let nearest = if way[i] < 0 { 2 * high[i] + width[i] } else { 2 * low[i] - width[i] };
            (nearest - origin[i]) * way[i]
        });
        Real::from_bits((x + y + z) >> (WAY_BITS + 1 - DROPPED_BITS))
    }
}

#[inline]
fn bits(vector: Vec3) -> [i64; 3] {
    [vector.x.to_bits(), vector.y.to_bits(), vector.z.to_bits()]
}

#[inline]
fn coarse(vector: Vec3) -> [i64; 3] {
    let exact = bits(vector);
    per_axis!(i => exact[i] >> DROPPED_BITS)
}
