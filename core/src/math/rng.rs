//! The seeded generator.

use bytemuck::{Pod, Zeroable};

use super::{PI, Quat, Real, Vec3, mul, sin_cos, sqrt};

/// A seeded generator that gives the same numbers on every target.
///
/// It is SplitMix64 (Steele, Lea and Flood, 2014): one word of plain state, so it rolls back with
/// whatever holds it, and every seed is a good one. It is not for secrets.
///
/// ```
/// use truestep::{Rng, real};
/// let mut rng = Rng::new(7);
/// let die = 1 + rng.below(6);
/// let height = rng.between(real!(2), real!(3));
/// assert!((1..=6).contains(&die) && (real!(2)..real!(3)).contains(&height));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rng(u64);

impl Rng {
    /// A generator that starts from `seed`.
    #[must_use]
    pub const fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The seed of a generator that goes on from here.
    #[must_use]
    pub const fn state(self) -> u64 {
        self.0
    }

    /// 64 random bits.
    pub const fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A whole number under `bound`, or 0 if `bound` is 0. The bias is under 2⁻³².
    pub const fn below(&mut self, bound: u32) -> u32 {
        self.share_of(bound as u64) as u32
    }

    /// A number from the smaller bound up to, but not including, the larger.
    pub fn between(&mut self, low: Real, high: Real) -> Real {
        let above = self.share_of(high.to_bits().abs_diff(low.to_bits()));
        Real::from_bits(low.min(high).to_bits().saturating_add_unsigned(above))
    }

    /// A vector of length 1. Every direction is as likely as any other.
    pub fn direction(&mut self) -> Vec3 {
        // Slices of a sphere that are equally thick have equal areas.
        let y = self.between(-Real::ONE, Real::ONE);
        let [x, z] = self.on_circle(Real::ONE - mul(y, y));
        Vec3::new(x, y, z)
    }

    /// A rotation. Every one is as likely as any other.
    ///
    /// ```
    /// use truestep::{BodyDef, Rng, Shape, real};
    ///
    /// let mut rng = Rng::new(7);
    /// let die = BodyDef::dynamic(Shape::cube(real!(0.02))).rotated(rng.rotation()).spin(rng.direction() * real!(20));
    /// assert!(die.spin.length().dist(real!(20)) < real!(0.000001));
    /// ```
    pub fn rotation(&mut self) -> Quat {
        // Shoemake's method: two circles, whose squared radii sum to 1.
        let share = self.between(Real::ZERO, Real::ONE);
        let ([x, y], [z, w]) = (self.on_circle(share), self.on_circle(Real::ONE - share));
        Quat::new(x, y, z, w)
    }

    fn on_circle(&mut self, squared_radius: Real) -> [Real; 2] {
        let radius = sqrt(squared_radius).unwrap_or_default();
        let (sin, cos) = sin_cos(self.between(-PI, PI));
        [mul(sin, radius), mul(cos, radius)]
    }

    const fn share_of(&mut self, whole: u64) -> u64 {
        ((self.next_u64() as u128 * whole as u128) >> 64) as u64
    }
}
