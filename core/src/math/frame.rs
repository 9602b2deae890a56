//! Narrow rotations: a quaternion to integrate, and three axes to turn vectors with.

use bytemuck::{Pod, Zeroable};

use super::lane::{Lane, lane_struct, unroll};
use super::real::rounded;
use super::{Direction, Fx, Quat, Real, Unit, V3, Vec3, Wide, fx, per_axis};

/// The series for a turn are exact to the last bit up to half a radian, or this much about each axis.
const SHORT_TURN: Fx<24> = fx!(0.28);

lane_struct! {
    /// A quaternion of length 1.
    #[derive(PartialEq, Eq)]
    struct Rotation {
        axis: V3<30, L>,
        w: Unit<L>,
    }
}

/// These are compiled in place, as lanes need. Other callers share the copies further down.
impl<L: Lane> Rotation<L> {
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Rotation {
        Rotation {
            axis: self.axis.lane(lane),
            w: self.w.lane(lane),
        }
    }

    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, value: Rotation) {
        for i in 0..3 {
            self.axis[i].set_lane(lane, value.axis[i]);
        }
        self.w.set_lane(lane, value.w);
    }

    /// The turn about `angle` by its length in radians.
    #[inline(always)]
    pub fn about_each(angle: V3<24, L>) -> Self {
        let is_long = angle.largest() - Fx::splat(SHORT_TURN);
        let mut turn = Self::about_short(V3(
            per_axis!(i => is_long.if_positive(Fx::zero(), angle[i])),
        ));
        if is_long.any_above(Fx::zero()) {
            for lane in (0..L::WIDTH).filter(|&lane| is_long.lane(lane).is_positive()) {
                turn.set_lane(lane, Rotation::about(angle.lane(lane)));
            }
        }
        turn
    }

    /// No component of `angle` is over [`SHORT_TURN`].
    #[inline(always)]
    fn about_short(angle: V3<24, L>) -> Self {
        #[inline(always)]
        fn series<L: Lane>(square: Unit<L>, [a, b, c]: [Unit; 3]) -> Unit<L> {
            let inner = Unit::splat(b) - square.scaled(Unit::splat(c));
            Unit::splat(Unit::ONE) - square.scaled(Unit::splat(a) - square.scaled(inner))
        }

        let half = V3::<30, L>(per_axis!(i => Fx(angle[i].convert::<29>().0)));
        let square: Unit<L> = half.dot(half).round();
        let sine = [fx!(0.1666666667), fx!(0.0083333333), fx!(0.0001984127)];
        Self {
            axis: half.scaled(series(square, sine)),
            w: series(square, [fx!(0.5), fx!(0.0416666667), fx!(0.0013888889)]),
        }
    }

    #[inline(always)]
    pub fn after_each(self, first: Self) -> Self {
        Self {
            axis: (first.axis * self.w + self.axis * first.w + self.axis.cross(first.axis)).round(),
            w: (self.w * first.w - self.axis.dot(first.axis)).round(),
        }
    }

    #[inline(always)]
    pub fn axes_of_each(self) -> Axes<L> {
        // A product with 29 fraction bits dropped, read as one with 30 left, is doubled.
        #[inline(always)]
        fn twice<L: Lane>(sum: Wide<30, 30, L>) -> Unit<L> {
            Fx(L::narrow(sum.0, 29))
        }

        let (v, w) = (self.axis, self.w);
        let half = Unit::splat(Unit::ONE.half()).widen::<30>();
        let mut axes = [v; 3];
        unroll!(i in [0, 1, 2] => {
            let (j, k) = ((i + 1) % 3, (i + 2) % 3);
            axes[i][i] = twice(half - v[j] * v[j] - v[k] * v[k]);
            axes[i][j] = twice(v[i] * v[j] + w * v[k]);
            axes[i][k] = twice(v[i] * v[k] - w * v[j]);
        });
        Axes(axes)
    }

    /// One Newton step toward length 1, which keeps rounding from adding up.
    #[inline(always)]
    pub fn tidied(self) -> Self {
        let (one, square) = (
            Unit::splat(Unit::ONE),
            self.axis.dot(self.axis) + self.w * self.w,
        );
        let scale = one + Fx((one - square.round()).0.halved(1));
        Self {
            axis: self.axis.scaled(scale),
            w: self.w.scaled(scale),
        }
    }
}

impl core::fmt::Debug for Rotation {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.to_quat().fmt(f)
    }
}

impl Rotation {
    pub const IDENTITY: Self = Self {
        axis: V3::ZERO,
        w: Unit::ONE,
    };

    /// `quat` has length 1.
    pub fn from_quat(quat: Quat) -> Self {
        Self {
            axis: V3::from_vec3(Vec3::new(quat.x, quat.y, quat.z)),
            w: Fx::from_real(quat.w),
        }
    }

    pub fn to_quat(self) -> Quat {
        let Vec3 { x, y, z } = self.axis.to_vec3();
        Quat::new(x, y, z, self.w.to_real())
    }

    /// The turn about `angle` by its length in radians. Long ones are halved, and doubled again.
    #[inline(never)]
    fn about(mut angle: V3<24>) -> Self {
        let mut halvings = 0;
        while angle.largest() > SHORT_TURN {
            angle = angle.half();
            halvings += 1;
        }
        let mut turn = Self::about_short(angle);
        for _ in 0..halvings {
            turn = turn.after(turn);
        }
        turn
    }

    #[cfg_attr(not(target_os = "none"), inline)]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn after(self, first: Self) -> Self {
        self.after_each(first)
    }

    /// Turns further about `angle`, a vector in world axes whose length is in radians.
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn turned(self, angle: V3<24>) -> Self {
        if angle == V3::ZERO {
            return self;
        }
        Self::about(angle).after(self).tidied()
    }

    /// About `share` of the short way to `other`.
    pub fn toward(self, other: Self, share: Unit) -> Self {
        let rest = other.after(Self {
            axis: -self.axis,
            w: self.w,
        });
        // Twice the sine of half the angle, and the next term of the arcsine.
        let sine = rest.axis.negated_if(rest.w.is_negative());
        let angle = sine.convert::<24>().times(2);
        self.turned((angle + angle.scaled(sine.square().round::<30>().over(6))).scaled(share))
    }

    pub fn axes(self) -> Axes {
        self.axes_of_each()
    }
}

/// The x, y and z axes of an inner frame, as directions in an outer one.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Axes<L = i32>(pub [Direction<L>; 3]);

/// A microcontroller has no vector lanes, and little flash: there these are calls.
impl<L: Lane> Axes<L> {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn inner_of<const F: u32>(&self, outer: V3<F, L>) -> V3<F, L> {
        V3(per_axis!(i => outer.along(self.0[i])))
    }

    #[cfg_attr(not(target_os = "none"), inline(always))]
    #[cfg_attr(target_os = "none", inline(never))]
    pub fn outer_of<const F: u32>(&self, inner: V3<F, L>) -> V3<F, L> {
        (self.0[0] * inner[0] + self.0[1] * inner[1] + self.0[2] * inner[2]).round()
    }
}

impl Axes {
    pub const IDENTITY: Self = Self([Direction::X, Direction::Y, Direction::Z]);

    #[inline]
    pub fn is_identity(&self) -> bool {
        let [x, y, z] = &self.0;
        let stray = x[1].0 | x[2].0 | y[0].0 | y[2].0 | z[0].0 | z[1].0;
        stray == 0 && x[0].is_positive() && y[1].is_positive()
    }

    /// The axes with the given y, and an x as near to `x` as can be.
    pub fn with_y(y: Direction, x: Direction) -> Self {
        let x = x.across(y);
        let x = x
            .direction()
            .filter(|_| x.largest() > fx!(0.25))
            .unwrap_or_else(|| y.perpendicular());
        Self([x, y, x.cross(y).round()])
    }

    /// The outer axes, as directions in this frame.
    pub fn transposed(&self) -> Self {
        Self(per_axis!(i => V3(per_axis!(j => self.0[j][i]))))
    }

    /// `other`'s axes, as directions in this frame.
    pub fn relative(&self, other: &Self) -> Self {
        Self(per_axis!(i => self.inner_of(other.0[i])))
    }

    /// [`Self::inner_of`] for an offset of any size.
    pub fn inner_of_far(&self, outer: Vec3) -> Vec3 {
        if self.is_identity() {
            return outer;
        }
        // Each part is split into a high and a low word, so that all products are 32 by 32 bits.
        let bits = per_axis!(i => outer.to_array()[i].to_bits());
        if bits.iter().all(|bits| bits.unsigned_abs() < 1 << 60) {
            let high = V3::<0>(per_axis!(i => Fx((bits[i] >> 30) as i32)));
            let low = V3::<30>(per_axis!(i => Fx(bits[i] as i32 & ((1 << 30) - 1))));
            return Vec3::from(per_axis!(i => {
                Real::from_bits(high.dot(self.0[i]).0 + ((low.dot(self.0[i]).0 + (1 << 29)) >> 30))
            }));
        }
        self.inner_of_huge(outer)
    }

    #[cold]
    fn inner_of_huge(&self, outer: Vec3) -> Vec3 {
        let along = |axis: &Direction| {
            let term = |part: Real, i: usize| i128::from(part.to_bits()) * i128::from(axis[i].0);
            rounded(term(outer.x, 0) + term(outer.y, 1) + term(outer.z, 2), 30)
        };
        Vec3::from(self.0.each_ref().map(along))
    }

    /// How far a box with these axes and half-extents `half` reaches along each outer axis.
    pub fn extent<const F: u32>(&self, half: V3<F>) -> V3<F> {
        Self(per_axis!(i => self.0[i].abs())).outer_of(half)
    }
}

/// The sine and cosine of an angle within ±64 radians.
pub(crate) fn narrow_sin_cos(angle: Fx<24>) -> (Unit, Unit) {
    let turn = Rotation::about(V3::on_axis(0, angle.times(2)));
    (turn.axis[0], turn.w)
}
