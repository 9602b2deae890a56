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
/// The fraction bits of a [`Point`].
const LENGTH_BITS: u32 = 20;

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Aabb {
    low: [i32; 3],
    high: [i32; 3],
}

impl PartialEq for Aabb {
    /// The derived one calls `memcmp`.
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        (0..3).all(|i| self.low[i] == other.low[i] && self.high[i] == other.high[i])
    }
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

    /// The box that reaches `extent` around `centre` all the way along `travel`. The centre is in the world's range.
    #[inline]
    pub fn swept(centre: Vec3, extent: Point, travel: Point) -> Self {
        let (centre, ends) = (centre.to_array(), extent.swept(travel));
        let end = |side: usize, i: usize| {
            let bits = centre[i].to_bits();
            let rest = (bits as i32 & ((1 << DROPPED_BITS) - 1)) >> (32 - LENGTH_BITS);
            (bits >> DROPPED_BITS) as i32
                + ((rest + ends[side][i].0) >> (DROPPED_BITS + LENGTH_BITS - 32))
        };
        Self {
            low: per_axis!(i => end(0, i)),
            high: per_axis!(i => end(1, i) + 1),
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::limits::POSITION;
    use crate::{Rng, real};

    #[test]
    fn a_swept_box_is_the_one_around_its_corners_anywhere_in_the_world() {
        let mut rng = Rng::new(4);
        for _ in 0..20_000 {
            let mut within = |low, high| Vec3::from([0; 3].map(|_| rng.between(low, high)));
            let centre = within(*POSITION.start(), *POSITION.end());
            let extent = Point::from_vec3(within(Real::ZERO, real!(1800)));
            let travel = Point::from_vec3(within(real!(-60), real!(60)));
            let [low, high] = extent.swept(travel).map(|end| centre + end.to_vec3());
            assert_eq!(Aabb::swept(centre, extent, travel), Aabb::new(low, high));
        }
    }
}
