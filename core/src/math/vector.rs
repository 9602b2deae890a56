//! Vectors of narrow numbers.
//!
//! Vector lanes need all of this inlined. A microcontroller has none, and little flash, so there the
//! compiler decides about the longer functions.

use core::ops::{Add, AddAssign, Index, IndexMut, Mul, Neg, Sub, SubAssign};

use bytemuck::{Pod, Zeroable};

use super::lane::{Lane, WITHIN};
use super::{Fx, Guard, Unit, Vec3, Wide, roots};

/// Three numbers with `F` fraction bits.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct V3<const F: u32, L = i32>(pub [Fx<F, L>; 3]);

/// A place or an offset near a body, in metres.
pub(crate) type Point<L = i32> = V3<20, L>;
/// A vector of length 1.
pub(crate) type Direction<L = i32> = V3<30, L>;

/// Three sums of products.
#[derive(Clone, Copy)]
pub(crate) struct WideV3<const A: u32, const B: u32, L: Lane = i32>(pub [Wide<A, B, L>; 3]);

/// An array of `$body` for each axis. Unlike a closure, it is always compiled in place.
macro_rules! per_axis {
    ($i:ident => $body:expr) => {
        [
            {
                let $i = 0;
                $body
            },
            {
                let $i = 1;
                $body
            },
            {
                let $i = 2;
                $body
            },
        ]
    };
}
pub(crate) use per_axis;

impl<const F: u32, L: Lane> V3<F, L> {
    #[inline(always)]
    pub fn dot<const G: u32>(self, other: V3<G, L>) -> Wide<F, G, L> {
        self[0] * other[0] + self[1] * other[1] + self[2] * other[2]
    }

    #[inline(always)]
    pub fn cross<const G: u32>(self, other: V3<G, L>) -> WideV3<F, G, L> {
        WideV3(per_axis!(i => {
            let (j, k) = ((i + 1) % 3, (i + 2) % 3);
            self[j] * other[k] - self[k] * other[j]
        }))
    }

    #[inline(always)]
    pub fn lane(&self, lane: usize) -> V3<F> {
        V3(per_axis!(i => self[i].lane(lane)))
    }

    /// The product, axis by axis.
    #[inline(always)]
    pub fn stretch<const G: u32>(self, other: V3<G, L>) -> WideV3<F, G, L> {
        WideV3(per_axis!(i => self[i] * other[i]))
    }

    /// The component along a direction.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline)]
    pub fn along(self, direction: Direction<L>) -> Fx<F, L> {
        self.dot(direction).round()
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline)]
    pub fn scaled<const G: u32>(self, factor: Fx<G, L>) -> Self {
        (self * factor).round()
    }

    #[inline(always)]
    pub fn widen<const G: u32>(self) -> WideV3<F, G, L> {
        WideV3(per_axis!(i => self[i].widen()))
    }

    #[inline(always)]
    pub fn convert<const G: u32>(self) -> V3<G, L> {
        V3(per_axis!(i => self[i].convert()))
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        Self(per_axis!(i => self[i].abs()))
    }

    /// Clamps each component to `-limit..=limit`.
    #[inline(always)]
    pub fn within(self, limit: Fx<F, L>) -> Self {
        Self(per_axis!(i => self[i].within(limit)))
    }

    /// Whether a guarded rounding could have given it.
    #[inline(always)]
    pub fn is_guarded(self) -> bool {
        let raised = per_axis!(i => self[i].0.wrapping_plus(L::splat(WITHIN + 1)));
        !raised[0].or(raised[1]).or(raised[2]).has_any(i32::MIN)
    }

    /// Saturates as a guarded rounding does.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn guarded(self, guard: &mut Guard) -> Self {
        self.widen::<16>().round_guarded(guard)
    }

    /// The size of the largest component.
    #[inline(always)]
    pub fn largest(self) -> Fx<F, L> {
        self[0]
            .abs()
            .at_least(self[1].abs())
            .at_least(self[2].abs())
    }
}

impl<const F: u32> V3<F> {
    pub const ZERO: Self = Self([Fx::ZERO; 3]);

    #[inline]
    pub const fn splat(value: Fx<F>) -> Self {
        Self([value; 3])
    }

    /// `value` on one axis and zero on the others.
    #[inline]
    pub const fn on_axis(axis: usize, value: Fx<F>) -> Self {
        let mut vector = Self::ZERO;
        vector.0[axis] = value;
        vector
    }

    /// The nearest vector, saturated.
    #[cfg_attr(not(target_os = "none"), inline)]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn from_vec3(vector: Vec3) -> Self {
        Self([
            Fx::from_real(vector.x),
            Fx::from_real(vector.y),
            Fx::from_real(vector.z),
        ])
    }

    #[inline]
    pub fn to_vec3(self) -> Vec3 {
        Vec3::new(self[0].to_real(), self[1].to_real(), self[2].to_real())
    }

    #[inline(always)]
    pub fn saturating_add(self, other: Self) -> Self {
        Self(per_axis!(i => self[i].saturating_add(other[i])))
    }

    #[inline(always)]
    pub fn saturating_sub(self, other: Self) -> Self {
        Self(per_axis!(i => self[i].saturating_sub(other[i])))
    }

    #[inline]
    pub fn half(self) -> Self {
        Self(per_axis!(i => self[i].half()))
    }

    #[inline]
    pub fn times(self, whole: i32) -> Self {
        Self(per_axis!(i => self[i].times(whole)))
    }

    #[inline]
    pub fn negated_if(self, flip: bool) -> Self {
        if flip { -self } else { self }
    }

    /// The point `share` of the way to `other`.
    #[inline]
    pub fn lerp(self, other: Self, share: Unit) -> Self {
        self + (other - self).scaled(share)
    }

    /// The axis of the most positive component, the first if several tie.
    #[inline]
    pub fn highest_axis(self) -> usize {
        let axis = usize::from(self[1] > self[0]);
        if self[2] > self[axis] { 2 } else { axis }
    }

    /// The axis of the largest component, the first if several tie.
    #[inline]
    pub fn major_axis(self) -> usize {
        self.abs().highest_axis()
    }

    /// The low and high corners of a box of these half-extents that moves from the origin by `travel`.
    #[inline]
    pub fn swept(self, travel: Self) -> [Self; 2] {
        [
            Self(per_axis!(i => travel[i].min(Fx::ZERO))) - self,
            Self(per_axis!(i => travel[i].max(Fx::ZERO))) + self,
        ]
    }

    /// The sum of the components' sizes, saturated: from 1 to √3 times the length.
    #[inline]
    pub fn taxicab(self) -> Fx<F> {
        self[0]
            .abs()
            .saturating_add(self[1].abs())
            .saturating_add(self[2].abs())
    }

    /// The square of the length, which must fit the format.
    #[inline]
    pub fn square(self) -> Wide<F, F> {
        self.dot(self)
    }

    #[inline]
    pub fn length(self) -> Fx<F> {
        self.square().root()
    }

    /// `None` for the zero vector.
    #[inline]
    pub fn direction(self) -> Option<Direction> {
        direction_of(self[0].0, self[1].0, self[2].0)
    }

    /// What is left after removing the component along `direction`.
    #[inline]
    pub fn across(self, direction: Direction) -> Self {
        self - direction.reach(self.along(direction))
    }
}

#[inline(never)]
fn direction_of(x: i32, y: i32, z: i32) -> Option<Direction> {
    // Raised until the largest has 30 bits, the square's top word is all that matters.
    let bits = x.unsigned_abs() | y.unsigned_abs() | z.unsigned_abs();
    let parts = match bits.leading_zeros() {
        32 => return None,
        spare @ 2.. => V3::<30>([
            Fx(x << (spare - 2)),
            Fx(y << (spare - 2)),
            Fx(z << (spare - 2)),
        ]),
        spare => V3([
            Fx(x >> (2 - spare)),
            Fx(y >> (2 - spare)),
            Fx(z >> (2 - spare)),
        ]),
    };
    Some(parts + parts.scaled(roots::inverse_root_less_one(parts.square())))
}

impl Direction {
    pub const X: Self = Self::on_axis(0, Fx::ONE);
    pub const Y: Self = Self::on_axis(1, Fx::ONE);
    pub const Z: Self = Self::on_axis(2, Fx::ONE);

    /// The vector of this direction and the given length.
    #[inline]
    pub fn reach<const F: u32>(self, length: Fx<F>) -> V3<F> {
        (self * length).round()
    }

    /// Some direction at a right angle to this one.
    pub fn perpendicular(self) -> Self {
        let [x, y, z] = self.0;
        if (x, z) == (Fx::ZERO, Fx::ZERO) {
            return Self::X.negated_if(y.is_negative());
        }
        let aside = if z.abs() > Unit::ONE.half() {
            V3([Fx::ZERO, z, -y])
        } else {
            V3([y, -x, Fx::ZERO])
        };
        aside.direction().unwrap_or(Self::X)
    }
}

impl<const A: u32, const B: u32, L: Lane> WideV3<A, B, L> {
    #[inline(always)]
    pub fn round<const F: u32>(self) -> V3<F, L> {
        V3(per_axis!(i => self.0[i].round()))
    }

    #[inline(always)]
    pub fn round_to<const F: u32>(self, limit: Fx<F>) -> V3<F, L> {
        V3(per_axis!(i => self.0[i].round_to(limit)))
    }

    #[inline(always)]
    pub fn round_guarded<const F: u32>(self, guard: &mut Guard) -> V3<F, L> {
        V3(per_axis!(i => self.0[i].round_guarded(guard)))
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline)]
    pub fn round_saturating<const F: u32>(self) -> V3<F, L> {
        self.round_guarded(&mut Guard::default())
    }
}

impl<const A: u32, const B: u32> WideV3<A, B> {
    /// `None` for the zero vector. Keeps all precision, however short the vector is.
    pub fn direction(self) -> Option<Direction> {
        let bits = self
            .0
            .iter()
            .fold(0, |bits, part| bits | part.0.unsigned_abs());
        let excess = 34_u32.saturating_sub(bits.leading_zeros());
        V3::<0>(per_axis!(i => Fx((self.0[i].0 >> excess) as i32))).direction()
    }
}

impl<const F: u32> core::fmt::Debug for V3<F> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.0.fmt(f)
    }
}

impl<const F: u32, L> Index<usize> for V3<F, L> {
    type Output = Fx<F, L>;
    #[inline(always)]
    fn index(&self, axis: usize) -> &Fx<F, L> {
        &self.0[axis]
    }
}

impl<const F: u32, L> IndexMut<usize> for V3<F, L> {
    #[inline(always)]
    fn index_mut(&mut self, axis: usize) -> &mut Fx<F, L> {
        &mut self.0[axis]
    }
}

impl<const F: u32, const G: u32, L: Lane> Mul<Fx<G, L>> for V3<F, L> {
    type Output = WideV3<F, G, L>;
    #[inline(always)]
    fn mul(self, factor: Fx<G, L>) -> WideV3<F, G, L> {
        WideV3(per_axis!(i => self[i] * factor))
    }
}

impl<const F: u32, L: Lane> Neg for V3<F, L> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(per_axis!(i => -self[i]))
    }
}

macro_rules! by_axis {
    ($trait:ident $method:ident, $assign_trait:ident $assign:ident) => {
        impl<const F: u32, L: Lane> $trait for V3<F, L> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(per_axis!(i => self[i].$method(other[i])))
            }
        }

        impl<const F: u32, L: Lane> $assign_trait for V3<F, L> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }

        impl<const A: u32, const B: u32, const C: u32, const D: u32, L: Lane> $trait<WideV3<C, D, L>>
            for WideV3<A, B, L>
        {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: WideV3<C, D, L>) -> Self {
                Self(per_axis!(i => self.0[i].$method(other.0[i])))
            }
        }
    };
}
by_axis!(Add add, AddAssign add_assign);
by_axis!(Sub sub, SubAssign sub_assign);
