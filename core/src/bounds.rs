//! Boxes along the axes of a frame.

use crate::limits::{self, POSITION};
use crate::math::{Axes, Direction, Fx, far};
use crate::{Error, Real, Vec3, real};

/// A box along the axes. It includes its faces.
///
/// ```
/// use truestep::{Bounds, vec3};
///
/// let room = Bounds::new(vec3!(4, 0, 0), vec3!(0, 3, 5));
/// assert!(room.overlaps(&Bounds::at(vec3!(4, 1, 1))));
/// assert_eq!((room.centre(), room.size()), (vec3!(2, 1.5, 2.5), vec3!(4, 3, 5)));
/// assert_eq!(room.moved_by(vec3!(1, 0, 0)).corners(), [vec3!(1, 0, 0), vec3!(5, 3, 5)]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Bounds {
    /// The least of each coordinate.
    pub low: Vec3,
    /// The most of each coordinate.
    pub high: Vec3,
}

/// How far along a line it enters and leaves a box.
pub(crate) struct Crossing {
    /// Negative if it starts inside.
    pub enter: Real,
    pub exit: Real,
    /// The axis of the face that it enters by.
    pub axis: usize,
}

impl Bounds {
    /// Around every place that a shape can be, as seen from any other.
    pub(crate) const ENDLESS: Self = {
        let (low, high) = (real!(-15_000_000), real!(15_000_000));
        Self {
            low: Vec3::new(low, low, low),
            high: Vec3::new(high, high, high),
        }
    };

    /// The box between two opposite corners.
    #[must_use]
    #[inline]
    pub fn new(a: Vec3, b: Vec3) -> Self {
        Self::at(a).including(b)
    }

    /// The corners are taken as they are, so that a check can refuse a box that is inside out.
    #[inline]
    pub(crate) const fn of([low, high]: [Vec3; 2]) -> Self {
        Self { low, high }
    }

    /// The box of one point.
    #[must_use]
    #[inline]
    pub const fn at(point: Vec3) -> Self {
        Self {
            low: point,
            high: point,
        }
    }

    /// The box that holds this one and a point.
    #[must_use]
    #[inline]
    pub fn including(&self, point: Vec3) -> Self {
        Self {
            low: self.low.least(point),
            high: self.high.most(point),
        }
    }

    /// The box that reaches `extra` farther each way along each axis.
    #[must_use]
    #[inline]
    pub fn widened(&self, extra: Vec3) -> Self {
        Self {
            low: self.low - extra,
            high: self.high + extra,
        }
    }

    /// The same box somewhere else.
    #[must_use]
    #[inline]
    pub fn moved_by(&self, offset: Vec3) -> Self {
        Self {
            low: self.low + offset,
            high: self.high + offset,
        }
    }

    /// Whether the two have a point in common.
    #[must_use]
    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        let below = |a: Vec3, b: Vec3| (a.x <= b.x) & (a.y <= b.y) & (a.z <= b.z);
        below(self.low, other.high) & below(other.low, self.high)
    }

    /// `[low, high]`.
    #[must_use]
    #[inline]
    pub const fn corners(&self) -> [Vec3; 2] {
        [self.low, self.high]
    }

    /// Its full edges.
    #[must_use]
    #[inline]
    pub fn size(&self) -> Vec3 {
        self.high - self.low
    }

    /// Its middle.
    #[must_use]
    #[inline]
    pub fn centre(&self) -> Vec3 {
        (self.low + self.high).map(|sum| sum >> 1)
    }

    #[inline]
    pub(crate) fn half(&self) -> Vec3 {
        (self.high - self.low).map(|size| size >> 1)
    }

    /// Its point that is nearest to another.
    pub(crate) fn nearest(&self, point: Vec3) -> Vec3 {
        point.least(self.high).most(self.low)
    }

    pub(crate) fn distance(&self, other: &Self) -> Real {
        let (ahead, behind) = (other.low - self.high, self.low - other.high);
        ahead.most(behind).most(Vec3::ZERO).length()
    }

    /// A box around this one, seen from outside the frame that it is in.
    pub(crate) fn outer(&self, origin: Vec3, axes: &Axes) -> Self {
        Self::at(origin + far::outer_of(axes, self.centre()))
            .widened(far::extent(axes, self.half()))
    }

    /// A box around this one, seen from a frame.
    pub(crate) fn inner(&self, origin: Vec3, axes: &Axes) -> Self {
        Self::at(axes.inner_of_far(self.centre() - origin))
            .widened(far::extent(&axes.transposed(), self.half()))
    }

    /// `None` if the line misses the box, or leaves it behind its origin.
    pub(crate) fn crossing(&self, origin: Vec3, direction: Direction) -> Option<Crossing> {
        let (low, high) = (
            (self.low - origin).to_array(),
            (self.high - origin).to_array(),
        );
        let mut crossing = Crossing {
            enter: Real::MIN,
            exit: Real::MAX,
            axis: 0,
        };
        for axis in 0..3 {
            let way = direction[axis];
            let (near, away) = if way.is_negative() {
                (-high[axis], -low[axis])
            } else {
                (low[axis], high[axis])
            };
            if away < 0 || (way == Fx::ZERO && near > 0) {
                return None;
            }
            if way != Fx::ZERO {
                let enter = far::over(near, way.abs());
                if enter > crossing.enter {
                    (crossing.enter, crossing.axis) = (enter, axis);
                }
                crossing.exit = crossing.exit.min(far::over(away, way.abs()));
            }
        }
        (crossing.enter <= crossing.exit).then_some(crossing)
    }

    pub(crate) fn validate(&self) -> Result<(), Error> {
        limits::check_each("low", self.low, POSITION)?;
        let (low, high) = (self.low.to_array(), self.high.to_array());
        (0..3).try_for_each(|i| limits::check("high", high[i], low[i]..=*POSITION.end()))
    }
}
