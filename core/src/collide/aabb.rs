//! Boxes along the world's axes, on a grid of 2 mm.
//!
//! A metre is a whole number of grid steps, so a scene that is moved by whole metres has the same
//! boxes, moved.

use bytemuck::{Pod, Zeroable};

use crate::math::lane::rarely;
use crate::math::{Point, per_axis};
use crate::{Real, Vec3};

/// Leaves 9 fraction bits, and a range of ±4,194 km.
const DROPPED_BITS: u32 = 23;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Aabb {
    low: [i32; 3],
    high: [i32; 3],
}

fn grid_below(value: Real) -> i32 {
    const HALF: i32 = 1 << (DROPPED_BITS - 1);
    let high = (value.to_bits() >> 32) as i32;
    if (-HALF..HALF - 1).contains(&high) {
        return (value.to_bits() >> DROPPED_BITS) as i32;
    }
    rarely();
    (value.to_bits() >> DROPPED_BITS).clamp(i32::MIN.into(), (i32::MAX - 1).into()) as i32
}

impl Aabb {
    pub const EVERYWHERE: Self = Self {
        low: [i32::MIN; 3],
        high: [i32::MAX; 3],
    };

    /// A box that holds both corners.
    #[inline]
    pub fn new(low: Vec3, high: Vec3) -> Self {
        Self {
            low: low.to_array().map(grid_below),
            high: high.to_array().map(|part| grid_below(part) + 1),
        }
    }

    /// The box that reaches `extent` around `centre` all the way along `travel`.
    #[inline]
    pub fn swept(centre: Vec3, extent: Point, travel: Point) -> Self {
        let centre = centre.to_array();
        let [low, high] = extent.swept(travel);
        Self {
            low: per_axis!(i => grid_below(centre[i] + low[i].to_real())),
            high: per_axis!(i => grid_below(centre[i] + high[i].to_real()) + 1),
        }
    }

    /// The corner that is farthest toward the axes where `positive` is true.
    #[inline]
    pub fn corner(&self, positive: [bool; 3]) -> Vec3 {
        let part = |i: usize| {
            if positive[i] {
                self.high[i]
            } else {
                self.low[i]
            }
        };
        Vec3::from(per_axis!(i => Real::from_bits(i64::from(part(i)) << DROPPED_BITS)))
    }

    /// Its low and high corners.
    #[inline]
    pub fn corners(&self) -> [Vec3; 2] {
        [self.corner([false; 3]), self.corner([true; 3])]
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        (0..3).fold(true, |all, i| {
            all & (self.low[i] <= other.high[i]) & (other.low[i] <= self.high[i])
        })
    }

    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        (0..3).all(|i| self.low[i] <= other.low[i] && other.high[i] <= self.high[i])
    }

    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self {
            low: per_axis!(i => self.low[i].min(other.low[i])),
            high: per_axis!(i => self.high[i].max(other.high[i])),
        }
    }

    /// The sum of its edges. It stands in for the surface area, which would overflow.
    #[inline]
    pub fn girth(&self) -> i64 {
        (0..3)
            .map(|i| i64::from(self.high[i].abs_diff(self.low[i])))
            .sum()
    }
}
