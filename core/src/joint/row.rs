//! One equation of a joint.
//!
//! A row's speed is its Jacobian times its members' motions. Its *response* is the speed that an
//! impulse of 1 N s gives it. Each row is scaled by the power of two that brings its response, with
//! its give, to between ¼ and 1: its speed is divided by that, and its impulse multiplied. Both are then
//! roots of an energy, which the same 64 bits hold for a gram and for a million tonnes.

use bytemuck::{Pod, Zeroable};

use super::Member;
use super::scale::{Long, Scale};
use super::tuning::LEAST_GIVE;
use crate::math::{Fx, Unit, V3, Wide};

/// What a member's linear and angular motion add to a row's speed. No part is over 256.
pub(super) type Jacobian = [Fx<22>; 6];

#[inline(always)]
pub(super) fn dot<const F: u32, const N: usize>(
    first: &Jacobian,
    second: &[Fx<F>; N],
) -> Wide<22, F> {
    let term = |i: usize| first[i] * second[i];
    term(0) + term(1) + term(2) + term(3) + term(4) + term(5)
}

/// What a row is for.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Role(u8);

impl Role {
    /// Its first aim is the speed that undoes its error and follows its arc. The second is the arc's part.
    pub const LOCK: Self = Self(0);
    /// Its aims are the least and the most speed that its stops allow.
    pub const LIMIT: Self = Self(1);
    /// Its aim is a speed.
    pub const MOTOR: Self = Self(2);
    /// Its first aim is the speed at which it would give no impulse. While errors are left alone, it
    /// keeps the speed that it has, which is its second.
    pub const SPRING: Self = Self(3);
}

/// Which speeds a solve seeks.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Aim {
    /// Those that undo the errors.
    Correct,
    /// Those that would leave the errors as they are after a substep.
    Arc,
    /// Those that leave them as they are now.
    Tangent,
}

/// Whether a row is among the unknowns.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Status(u8);

impl Status {
    pub const FREE: Self = Self(0);
    /// Its impulse is kept as it is, mostly at a bound, until it wants to leave.
    pub const HELD: Self = Self(1);
    /// It can do nothing.
    pub const IDLE: Self = Self(2);
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Row {
    /// Scaled: its impulse in this substep, the most that this may be, and the sum over the step.
    pub(super) impulse: Long,
    pub(super) cap: Long,
    pub(super) total: Long,
    /// Scaled: what a spring gives at its aim. See [`super::spring`].
    pub(super) carry: Long,
    /// Scaled: its residual, and then the change of its impulse.
    pub(super) work: Long,
    /// In metres a second. See [`Role`].
    pub(super) aims: [Long; 2],
    pub(super) jacobians: [Jacobian; 2],
    /// The direction of the force or torque on the second body.
    pub(super) axis: V3<22>,
    pub(super) members: [u32; 2],
    /// It is scaled by two to this power.
    pub(super) exponent: i32,
    /// Scaled: the speed by which it yields to an impulse of 1, and that plus its response.
    pub(super) give: Unit,
    pub(super) diagonal: Unit,
    /// Of a spring: the share of a substep's impulse that is left for the next.
    pub(super) deferred: Unit,
    /// Its part of the factor: the first column in it, where that is stored, and one over its diagonal.
    pub(super) first: u32,
    pub(super) start: u32,
    pub(super) inverse_pivot: Scale,
    pub(super) role: Role,
    pub(super) status: Status,
    /// Which of its joint's rows it is.
    pub(super) source: u8,
    /// Whether a limit acts at its high stop.
    pub(super) is_high: u8,
}

impl Row {
    /// Whether it is about a linear axis.
    #[inline]
    pub(super) fn slides(&self) -> bool {
        matches!(self.source, 0..3 | 6..9)
    }

    #[inline(always)]
    pub(super) fn speed(&self, members: &[Member]) -> Long {
        let part = |side: usize| {
            dot(
                &self.jacobians[side],
                &members[self.members[side] as usize].motion,
            )
        };
        Long((part(0) + part(1)).0 >> 12)
    }

    #[inline]
    pub(super) fn response(&self, ends: [&Member; 2]) -> Scale {
        let part = |side: usize| {
            let (own, mass) = (&self.jacobians[side], ends[side].inverse_mass);
            Scale::new(
                Long(dot(own, own).0).scaled(mass.mantissa).0,
                44 - mass.exponent,
            )
        };
        part(0) + part(1)
    }

    /// Scales it for a new response and give, which are in metres a second for a newton second.
    #[inline]
    pub(super) fn rescale(&mut self, response: Scale, give: Scale) {
        let whole = response + give;
        // The least give may take the diagonal just past a power of two.
        let whole = whole + whole.shifted(LEAST_GIVE.exponent - 1);
        let exponent = (whole.exponent + 1) >> 1;
        if exponent != self.exponent {
            for impulse in [&mut self.impulse, &mut self.total, &mut self.carry] {
                *impulse = impulse.shifted(exponent - self.exponent);
            }
            self.exponent = exponent;
        }
        self.diagonal = Fx(whole.mantissa.0 >> (2 * exponent - whole.exponent));
        self.give = give.shifted(-2 * exponent).to_unit();
    }

    /// A scaled impulse in newton seconds.
    #[inline]
    pub(super) fn unscaled(&self, impulse: Long) -> Scale {
        Scale::new(impulse.0, 30 + self.exponent)
    }

    #[inline]
    pub(super) fn scaled(&self, impulse: Scale) -> Long {
        impulse.shifted(self.exponent).to_long()
    }

    /// The least and the most that its impulse may be.
    #[inline(always)]
    pub(super) fn bounds(&self) -> [Long; 2] {
        match (self.role, self.is_high) {
            (Role::LIMIT, 0) => [Long::ZERO, self.cap],
            (Role::LIMIT, _) => [-self.cap, Long::ZERO],
            _ => [-self.cap, self.cap],
        }
    }

    /// The speed that it seeks.
    #[inline(always)]
    pub(super) fn aim(&self, aim: Aim) -> Long {
        let side = usize::from(self.is_high & 1);
        match self.role {
            _ if aim == Aim::Correct => self.aims[side],
            Role::LOCK if aim == Aim::Tangent => Long::ZERO,
            Role::LIMIT if side == 0 => self.aims[0].min(Long::ZERO),
            Role::LIMIT => self.aims[1].max(Long::ZERO),
            Role::MOTOR => self.aims[0],
            _ => self.aims[1],
        }
    }

    /// Scaled: how much slower it is than it should be.
    #[inline(always)]
    pub(super) fn residual(&self, speed: Long, aim: Aim) -> Long {
        let lack = (self.aim(aim) - speed).shifted(-self.exponent);
        if aim == Aim::Correct {
            lack - (self.impulse - self.carry).scaled(self.give)
        } else {
            lack
        }
    }

    /// The speed that a scaled impulse would give to a mass.
    #[inline(always)]
    pub(super) fn kick(&self, impulse: Long, inverse_mass: Scale) -> Long {
        impulse
            .scaled(inverse_mass.mantissa)
            .shifted(inverse_mass.exponent - self.exponent)
    }

    /// Adds a scaled impulse to what its members are about to take.
    #[inline(always)]
    pub(super) fn push(&self, impulse: Long, members: &mut [Member]) {
        for (jacobian, &member) in self.jacobians.iter().zip(&self.members) {
            let member = &mut members[member as usize];
            if !member.is_dynamic() {
                continue;
            }
            let kick = self.kick(impulse, member.inverse_mass);
            let changes = member.change.iter_mut().zip(jacobian);
            match i32::try_from(kick.0) {
                Ok(kick) => {
                    changes.for_each(|(sum, &part)| sum.0 += (Fx::<30>(kick) * part).0 >> 22)
                }
                Err(_) => changes.for_each(|(sum, &part)| *sum += kick.scaled(part)),
            }
            member.is_changed = 1;
        }
    }
}
