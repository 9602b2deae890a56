//! A joint in the solver, for one step: its rows' way in and out, its tension, and its breaking.

use core::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::row::{Role, Row, Status};
use super::scale::{Long, Scale};
use super::stance::{Mount, Span};
use super::state::FIRST_MOTOR;
use super::tuning::{JERK, TURN_RADIUS};
use super::{JointIx, JointState, Member};
use crate::Vec3;
use crate::dynamics::{BodyState, Timing};
use crate::math::{Fx, Length, Point, Unit, V3, per_axis};

/// The most speed that an impulse may give to the lighter body, as a power of two: 2,000 km/s. The
/// impulses on a light link that holds a heavy load nearly cancel.
const MOST_KICK: i32 = 21;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Link {
    /// From the start of the first arm to that of the second, when the step began.
    pub(super) offset: [Long; 3],
    /// The most that a scaled impulse may be.
    pub(super) ceiling: Long,
    pub(super) mounts: [Mount; 2],
    /// How far each anchor is from each axis of its body's frame. Zero where the other end stays still:
    /// tension then swings the whole body, which is slow. Zero too where the joint itself stops all turning.
    levers: [Point; 2],
    /// The first arm's share of both, and the widest gap that they span: see [`Self::arms_to_meeting`].
    first_share: Unit,
    widest_gap: Length,
    /// Of the lighter member, and each member's over that.
    pub(super) inverse_mass: Scale,
    shares: [Unit; 2],
    /// The share of their response by which its rigid rows yield.
    pub(super) give: Scale,
    /// Of a distance: the speed that its tension gives to the lighter member in a substep, and the share
    /// of that member's mass with which its stays resist.
    pub(super) pull: Long,
    pub(super) stay: Scale,
    pub(super) length: Scale,
    pub joint: JointIx,
    pub members: [u32; 2],
    /// Where its rows are.
    pub(super) first_row: u32,
    pub(super) row_count: u32,
    /// The first row of its block that shares a member with it.
    pub(super) first_column: u32,
    pub closes_loop: u8,
    pub(super) is_broken: u8,
    pub(super) can_break: u8,
    unused: [u8; 5],
}

impl Link {
    #[inline(always)]
    pub(super) fn rows(&self) -> Range<usize> {
        self.first_row as usize..(self.first_row + self.row_count) as usize
    }

    /// Finds its mounts, and makes room for them in its members. `bodies` is `None` for the world.
    pub(super) fn mount(
        &mut self,
        joint: &JointState,
        bodies: [Option<&BodyState>; 2],
        members: &mut [Member],
    ) {
        let settings = &joint.settings;
        self.row_count = settings.row_count();
        let mut starts = [Vec3::ZERO; 2];
        for (side, body) in bodies.into_iter().enumerate() {
            let member = &mut members[self.members[side] as usize];
            starts[side] = match body {
                Some(body) if member.moves() => self.mounts[side].fit(settings, side, body),
                body => self.mounts[side].fit_still(settings, side, body),
            };
            member.reach(self.mounts[side].arm.convert());
        }
        let offset = (starts[1] - starts[0]).to_array();
        self.offset = per_axis!(i => Long::from_real(offset[i]));
        if settings.has_rails() {
            let arm = self.span(members).arm_to_second();
            members[self.members[0] as usize].stretch(arm);
        }
    }

    /// Readies it to be solved by rows.
    pub(super) fn weigh(
        &mut self,
        joint: &JointState,
        bodies: [Option<&BodyState>; 2],
        members: &[Member],
        is_whole: bool,
    ) {
        let settings = &joint.settings;
        self.can_break = (settings.strengths() != [None; 2]).into();
        self.note_length(joint, members);
        let [a, b] = self
            .members
            .map(|member| members[member as usize].inverse_mass);
        self.inverse_mass = if a.exceeds(b) { a } else { b };
        self.ceiling = Long(1).shifted((30 + MOST_KICK - self.inverse_mass.exponent / 2).min(56));
        let span = self.span(members);
        let is_floating = !(a.is_zero() || b.is_zero() || (is_whole && settings.locks_turning()));
        let mut arms = span.arms;
        let [first, second] = arms.map(|arm| arm.largest());
        (self.first_share, self.widest_gap) =
            (first.ratio(first + second), (first + second).over(4));
        if settings.has_rails() {
            arms[0] = span.arm_to_second();
        }
        for (side, own) in [a, b].into_iter().enumerate() {
            if let Some(body) = bodies[side].filter(|_| is_floating) {
                let arm = body.frame.axes.inner_of(arms[side]).abs();
                self.levers[side] = V3(per_axis!(i => {
                    let [j, k] = [arm[(i + 1) % 3], arm[(i + 2) % 3]];
                    j.max(k).saturating_add(j.min(k).over(3))
                }));
                self.shares[side] = match own == self.inverse_mass {
                    true => Fx::ONE,
                    false => own.over(self.inverse_mass).to_unit(),
                };
            }
        }
    }

    /// The arms to one point between the anchors. A whirling pair drifts apart in each substep, and opposite
    /// impulses at two points would take its angular momentum. Each arm spans its share of the gap, so a still
    /// anchor, which has no arm, stays the pivot.
    #[inline]
    pub(super) fn arms_to_meeting(&self, span: &Span) -> [Point; 2] {
        let gap: Point = V3(span.gap.map(Long::narrow)).within(self.widest_gap);
        let first = gap.scaled(self.first_share);
        [span.arms[0] + first, span.arms[1] + first - gap]
    }

    /// Sets up its rows with the impulses that the last step left. They are not yet measured.
    pub(super) fn recall(&self, joint: &JointState, rows: &mut [Row]) {
        let (memory, mut sources) = (&joint.memory, joint.settings.sources);
        for row in rows {
            let source = sources.trailing_zeros() as usize;
            sources &= sources - 1;
            *row = Row {
                members: self.members,
                source: source as u8,
                // Near what it will be, so that no bits are lost on the way.
                exponent: self.inverse_mass.exponent / 2,
                status: Status::IDLE,
                ..Row::zeroed()
            };
            if memory.known >> source & 1 != 0 {
                row.impulse = row.scaled(memory.impulses[source]);
                row.is_high = (row.impulse < Long::ZERO).into();
                row.status = match memory.held >> source & 1 {
                    0 => Status::FREE,
                    _ => Status::HELD,
                };
                if let Some(&carry) = memory.carries.get(source.wrapping_sub(FIRST_MOTOR)) {
                    row.carry = row.scaled(carry);
                }
            }
        }
    }

    /// Keeps what the next step needs, and returns whether a motor is running.
    pub(super) fn remember(&self, joint: &mut JointState, rows: &[Row], timing: &Timing) -> bool {
        let mut is_running = false;
        let memory = &mut joint.memory;
        (memory.known, memory.held) = (0, 0);
        for row in rows {
            let source = usize::from(row.source);
            memory.impulses[source] = row.unscaled(row.impulse);
            memory.known |= u16::from(row.status != Status::IDLE) << source;
            memory.held |= u16::from(row.status == Status::HELD) << source;
            let axis = source.wrapping_sub(FIRST_MOTOR);
            if let Some(carry) = memory.carries.get_mut(axis) {
                *carry = row.unscaled(row.carry);
                let motor = joint.settings.axes[axis].motor();
                is_running |=
                    row.status == Status::FREE && motor.is_some_and(|motor| motor.speed != 0);
            }
        }
        let rate = Scale::new(timing.rate.into(), 0);
        joint.reaction = wrench(rows, |row| row.total)
            .map(|parts| Vec3::from(parts.map(|part| (part * rate).to_real())));
        is_running
    }

    /// Adds the strain of its present tension to its members.
    #[inline]
    pub(super) fn strain(&mut self, rows: &[Row], members: &mut [Member], substep: Unit) {
        let (mut most, mut sum) = (Long::ZERO, Long::ZERO);
        for row in rows.iter().filter(|row| row.slides()) {
            let kick = row.kick(row.impulse.abs(), self.inverse_mass);
            (most, sum) = (most.max(kick), sum + kick);
        }
        if !self.length.is_zero() {
            let along = rows
                .iter()
                .filter(|row| matches!(row.source.into(), 0 | FIRST_MOTOR));
            let pulls = along.map(|row| -row.kick(row.impulse, self.inverse_mass));
            self.pull = pulls.fold(Long::ZERO, |sum, pull| sum + pull);
        }
        // Within a tenth of the length of the force, and under 2¹⁶ m.
        let travel = (most + Long((sum - most).0 >> 2))
            .scaled(substep)
            .min(Long(1 << 46));
        for (side, levers) in self.levers.iter().enumerate() {
            if *levers != V3::ZERO {
                let own = travel.scaled(self.shares[side]);
                let member = &mut members[self.members[side] as usize];
                for (strain, &lever) in member.strain.iter_mut().zip(&levers.0) {
                    *strain = (*strain + own.scaled(lever)).min(Long::MAX);
                }
            }
        }
    }

    /// What `stay` should be. Tension along a distance is a spring across it, of stiffness tension over
    /// length. The stays damp that, as far as it is too stiff for a substep.
    pub(super) fn stay_for_pull(&self, substep: Unit) -> Scale {
        let stiffness = Scale::from(self.pull.scaled(substep)).over(self.length);
        let excess = stiffness - Scale::power_of_two(-2);
        if excess.is_positive() {
            excess
        } else {
            Scale::ZERO
        }
    }

    /// Whether its stays are far too weak for its tension.
    pub(super) fn is_jerked(&self, substep: Unit) -> bool {
        let borne = (self.stay + Scale::power_of_two(-2)) * Scale::new(JERK, 0);
        self.pull > Long::ZERO && self.stay_for_pull(substep).exceeds(borne)
    }

    /// The share of this substep's load that it can bear, if that is less than all.
    pub(super) fn bearable_share(
        &self,
        joint: &JointState,
        rows: &[Row],
        substep: Unit,
    ) -> Option<Scale> {
        if self.can_break == 0 || self.is_broken != 0 {
            return None;
        }
        let mut least = Scale::ONE;
        for (parts, strength) in wrench(rows, |row| row.impulse)
            .iter()
            .zip(joint.settings.strengths())
        {
            let Some(most) = strength.map(|strength| Scale::from(strength) * substep.into()) else {
                continue;
            };
            let square = parts
                .iter()
                .fold(Scale::ZERO, |sum, &part| sum + part * part);
            if square.exceeds(most * most * least * least) {
                least = most.over(square.root());
            }
        }
        (least != Scale::ONE).then_some(least)
    }

    /// Breaks it, and leaves in each row's `work` what takes back all but `borne` of its impulse.
    pub(super) fn snap(&mut self, rows: &mut [Row], borne: Scale) {
        self.is_broken = 1;
        for row in rows {
            row.work = borne.of(row.impulse) - row.impulse;
            row.impulse += row.work;
            (row.status, row.role) = (Status::IDLE, Role::LOCK);
        }
    }
}

/// The linear and the angular impulse on the second body, in SI units.
fn wrench(rows: &[Row], impulse: impl Fn(&Row) -> Long) -> [[Scale; 3]; 2] {
    let mut sums = [[Scale::ZERO; 3]; 2];
    for row in rows {
        let (size, sum) = match row.slides() {
            true => (row.unscaled(impulse(row)), &mut sums[0]),
            false => (row.unscaled(impulse(row)) * TURN_RADIUS, &mut sums[1]),
        };
        for (sum, &part) in sum
            .iter_mut()
            .zip(&row.axis.0)
            .filter(|(_, part)| part.0 != 0)
        {
            *sum = *sum + size * part.into();
        }
    }
    sums
}
