//! Axes of the world along which a body does not move, or about which it does not turn.

use core::ops::{BitOr, BitOrAssign};

use super::{Frame, Motion};
use crate::math::{Direction, Fx, Guard, V3, per_axis};

/// Axes of the world along which a dynamic body never moves, or about which it never turns.
///
/// ```
/// use truestep::*;
///
/// let mut memory = Memory::<{ Capacity::new().bytes() }>::new();
/// let mut world = World::new(WorldDef::new(), Capacity::new(), &mut memory)?;
/// // A game in the xy plane.
/// let flat = Locks::MOVE_Z | Locks::TURN_X | Locks::TURN_Y;
/// let ball = world.add_body(BodyDef::dynamic(Shape::sphere(real!(1))).locks(flat))?;
/// world.apply_impulse(ball, vec3!(100, 0, 100))?;
/// world.step();
/// assert_eq!(world.body(ball)?.position().z, 0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Locks(u8);

impl Locks {
    /// Free in every way.
    pub const NONE: Self = Self(0);
    /// Its centre of mass keeps its x.
    pub const MOVE_X: Self = Self(1);
    /// Its centre of mass keeps its y.
    pub const MOVE_Y: Self = Self(1 << 1);
    /// Its centre of mass keeps its z.
    pub const MOVE_Z: Self = Self(1 << 2);
    /// It has no spin about x.
    pub const TURN_X: Self = Self(1 << 3);
    /// It has no spin about y.
    pub const TURN_Y: Self = Self(1 << 4);
    /// It has no spin about z.
    pub const TURN_Z: Self = Self(1 << 5);
    /// Its centre of mass stays where it is.
    pub const POSITION: Self = Self(0b111);
    /// It never turns.
    pub const ROTATION: Self = Self(0b111 << 3);

    /// Whether all of `other` are set.
    #[must_use]
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// These with `other` set or cleared.
    #[must_use]
    pub const fn with(self, other: Self, locked: bool) -> Self {
        Self(if locked {
            self.0 | other.0
        } else {
            self.0 & !other.0
        })
    }

    /// The locks as a number, to store or send.
    #[must_use]
    pub const fn to_bits(self) -> u8 {
        self.0
    }

    /// Undoes [`to_bits`](Self::to_bits). Bits that mean nothing are dropped.
    #[must_use]
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits & 0b11_1111)
    }

    /// Whether some turns are locked and others are not. With all locked, a body has no inertia instead.
    #[inline]
    pub(crate) fn steers_spin(self) -> bool {
        !matches!(self.0 >> 3, 0 | 0b111)
    }

    /// Whether the solver has to hold the body.
    #[inline]
    pub(crate) fn need_holding(self) -> bool {
        self != Self::NONE && self != Self::ROTATION
    }

    /// A velocity without its locked components.
    #[inline]
    pub(crate) fn free_move<const F: u32>(self, vector: V3<F>) -> V3<F> {
        V3(per_axis!(i => if self.0 >> i & 1 == 0 { vector[i] } else { Fx::ZERO }))
    }

    /// A spin without its locked components.
    #[inline]
    pub(crate) fn free_turn<const F: u32>(self, vector: V3<F>) -> V3<F> {
        Self(self.0 >> 3).free_move(vector)
    }

    /// Takes away the least energy that satisfies the locks, as a rigid guide would.
    pub(crate) fn hold(self, motion: &mut Motion, frame: &Frame, guard: &mut Guard) {
        motion.linear = self.free_move(motion.linear);
        if !self.steers_spin() {
            return;
        }
        let locked = self.0 >> 3;
        let own = |axes: u8| {
            frame
                .axes
                .inner_of(Direction::on_axis(axes.ilog2() as usize, Fx::ONE))
        };
        let (axis, is_kept) = match locked.count_ones() {
            1 => (
                own(locked).stretch(frame.inverse_gyration).direction(),
                false,
            ),
            _ => (
                own(!locked & 0b111).stretch(frame.gyration).direction(),
                true,
            ),
        };
        if let Some(axis) = axis {
            let part = axis * motion.angular.along(axis);
            let left = if is_kept {
                part.round_guarded(guard)
            } else {
                (motion.angular.widen::<30>() - part).round_guarded(guard)
            };
            motion.angular = left;
        }
    }
}

impl BitOr for Locks {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.with(other, true)
    }
}

impl BitOrAssign for Locks {
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
