//! A joint as the world stores it.

use bytemuck::{Pod, Zeroable};

use super::pin::Load;
use super::scale::Scale;
use super::stance::Twist;
use super::{Freedom, Gains, JointDef, JointKind, Motor};
use crate::dynamics::{BodyIx, BodyState, Timing};
use crate::math::{Fx, Length, Rotation, Speed, per_axis};
use crate::slots::{Slot, index_type};
use crate::{BodyId, Pose, Real, Vec3};

index_type!(JointIx for JointState);

/// The rows that a joint can have: a lock or a limit for each axis, a motor for each, and a cone.
pub(super) const FIRST_MOTOR: usize = 6;
pub(super) const CONE: usize = 12;
const SOURCES: usize = 13;

/// How `None` is stored. No cap, strength or cone is negative.
const UNSET: Real = Real::NEG_ONE;

fn if_set(value: Real) -> Option<Real> {
    (value != UNSET).then_some(value)
}

/// A [`Freedom`] and a [`Motor`].
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct AxisRule {
    gains: [Real; 2],
    max_force: Real,
    pub stops: [Length; 2],
    target: Length,
    speed: Speed,
    freedom: u32,
    motor: u32,
}

impl AxisRule {
    fn new(freedom: Freedom, motor: Option<Motor>) -> Self {
        let mut rule = Self::zeroed();
        (rule.freedom, rule.stops) = match freedom {
            Freedom::Locked => (0, [Fx::ZERO; 2]),
            Freedom::Limited { min, max } => (1, [min, max].map(Fx::from_real)),
            Freedom::Free => (2, [Fx::ZERO; 2]),
        };
        if let Some(motor) = motor {
            (rule.motor, rule.gains) = match motor.gains {
                Gains::Velocity => (1, [Real::ZERO; 2]),
                Gains::Spring { stiffness, damping } => (2, [stiffness, damping]),
                Gains::Tuned {
                    hertz,
                    damping_ratio,
                } => (3, [hertz, damping_ratio]),
            };
            (rule.target, rule.speed) = (Fx::from_real(motor.target), Fx::from_real(motor.speed));
            rule.max_force = motor.max_force.unwrap_or(UNSET);
        }
        rule
    }

    #[inline]
    pub fn freedom(&self) -> Freedom {
        match self.freedom {
            0 => Freedom::Locked,
            1 => Freedom::between(self.stops[0].to_real(), self.stops[1].to_real()),
            _ => Freedom::Free,
        }
    }

    #[inline]
    pub fn motor(&self) -> Option<Motor> {
        let [first, second] = self.gains;
        let gains = match self.motor {
            0 => return None,
            1 => Gains::Velocity,
            2 => Gains::Spring {
                stiffness: first,
                damping: second,
            },
            _ => Gains::Tuned {
                hertz: first,
                damping_ratio: second,
            },
        };
        Some(Motor {
            target: self.target.to_real(),
            speed: self.speed.to_real(),
            gains,
            max_force: if_set(self.max_force),
        })
    }

    /// Whether it is locked, at zero or between equal stops.
    #[inline]
    pub fn is_fixed(&self) -> bool {
        self.freedom != 2 && self.stops[0] == self.stops[1]
    }
}

/// What the user has set.
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Settings {
    /// A bit for each row that it has.
    pub(super) sources: u16,
    kind: u8,
    pub(super) twist_axis: u8,
    /// Whether all three linear axes are locked. Their rows then lie along the world's axes.
    pub(super) is_pinned: u8,
    /// Whether it counts whole turns. With two free swings, a twist is only defined within one.
    pub(super) counts_turns: u8,
    collide_connected: u8,
    unused: u8,
    /// The force and the torque that break it.
    strengths: [Real; 2],
    /// From each body's origin, in its axes.
    pub(super) anchors: [Vec3; 2],
    pub(super) rotations: [Rotation; 2],
    cone: Real,
    pub(super) axes: [AxisRule; 6],
}

impl Settings {
    /// `def` is valid, and its frames are local and of length 1.
    pub fn new(def: &JointDef) -> Self {
        let axes: [AxisRule; 6] =
            core::array::from_fn(|axis| AxisRule::new(def.freedoms[axis], def.motors[axis]));
        let mut sources = u16::from(def.cone.is_some()) << CONE;
        for (axis, rule) in axes.iter().enumerate() {
            sources |= u16::from(rule.freedom() != Freedom::Free) << axis;
            sources |= u16::from(rule.motor != 0 && !rule.is_fixed()) << (FIRST_MOTOR + axis);
        }
        if def.kind.is_radial() {
            // The rows of y and z are its stays.
            sources |= 0b110;
        }
        let twist_axis = def.twist_axis();
        let is_swing_fixed = |step: usize| axes[3 + (twist_axis + step) % 3].is_fixed();
        Self {
            anchors: def.frames.map(|frame| frame.position),
            rotations: def.frames.map(|frame| Rotation::from_quat(frame.rotation)),
            axes,
            cone: def.cone.unwrap_or(UNSET),
            strengths: [def.break_force, def.break_torque].map(|most| most.unwrap_or(UNSET)),
            sources,
            kind: def.kind as u8,
            twist_axis: twist_axis as u8,
            is_pinned: (def.freedoms[..3] == [Freedom::Locked; 3]).into(),
            counts_turns: (is_swing_fixed(1) || is_swing_fixed(2)).into(),
            collide_connected: def.collide_connected.into(),
            unused: 0,
        }
    }

    #[inline]
    pub fn kind(&self) -> JointKind {
        JointKind::ALL[usize::from(self.kind) % JointKind::ALL.len()]
    }

    #[inline]
    pub fn collide_connected(&self) -> bool {
        self.collide_connected != 0
    }

    #[inline]
    pub fn row_count(&self) -> u32 {
        self.sources.count_ones()
    }

    /// Whether it is a ball joint with no other rule, whose frames' axes do not matter.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.sources == 0b111 && self.is_pinned != 0
    }

    #[inline]
    pub(super) fn locks_turning(&self) -> bool {
        self.axes[3..].iter().all(AxisRule::is_fixed)
    }

    /// Whether its linear rows lie along its first frame's axes.
    #[inline]
    pub(super) fn has_rails(&self) -> bool {
        self.is_pinned == 0 && !self.kind().is_radial()
    }

    pub fn frame(&self, side: usize) -> Pose {
        Pose::new(self.anchors[side], self.rotations[side].to_quat())
    }

    #[inline]
    pub(super) fn cone(&self) -> Option<Real> {
        if_set(self.cone)
    }

    #[inline]
    pub(super) fn strengths(&self) -> [Option<Real>; 2] {
        self.strengths.map(if_set)
    }

    /// Takes on the frames of `other`, bit for bit.
    pub fn keep_frames_of(&mut self, other: &Self) {
        (self.anchors, self.rotations) = (other.anchors, other.rotations);
    }
}

/// What one step leaves for the next.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Memory {
    /// A bit for each row that has been through a step, and for each that ended it at a bound.
    pub known: u16,
    pub held: u16,
    /// See [`super::Assembly`].
    pub was_shaking: u16,
    /// Whether its rows were solved one joint at a time.
    pub was_loose: u16,
    /// What each row gave in the last substep, in newton seconds.
    pub impulses: [Scale; SOURCES],
    /// What each spring still owes of that substep.
    pub carries: [Scale; 6],
    /// See [`super::Assembly`].
    pub credit: Scale,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct JointState {
    /// [`BodyIx::NONE`] is the world.
    pub bodies: [BodyIx; 2],
    /// The next in each body's list of joints.
    pub next: [JointIx; 2],
    /// Odd while the slot holds a joint.
    pub generation: u32,
    /// A broken joint stays in its bodies' lists, but joins nothing.
    pub is_broken: u32,
    pub(super) reaction: [Vec3; 2],
    /// Stands in for `reaction` and `memory`, if it was a pin in its last step.
    pub(super) load: Load,
    pub(super) memory: Memory,
    pub(super) twist: Twist,
    pub user_data: u64,
    pub settings: Settings,
}

impl Slot for JointState {
    fn free_link(&mut self) -> &mut u32 {
        &mut self.next[0].0
    }
}

impl JointState {
    #[inline]
    pub fn is_alive(&self) -> bool {
        self.generation % 2 == 1
    }

    #[inline]
    pub fn side_of(&self, body: BodyIx) -> usize {
        usize::from(self.bodies[1] == body)
    }

    /// Its bodies. `None` is the world.
    #[inline]
    pub fn ends<'a>(&self, bodies: &'a [BodyState]) -> [Option<&'a BodyState>; 2] {
        let end = |side: usize| self.bodies[side].some().map(|body| &bodies[body]);
        [end(0), end(1)]
    }

    /// Takes new settings, and forgets the impulses of rows that are gone or mean something else.
    pub fn configure(&mut self, settings: &Settings, timing: &Timing) {
        self.unpin(timing);
        let old = &self.settings;
        if old.twist_axis != settings.twist_axis {
            self.twist = Twist::zeroed();
        }
        let is_alike = (old.twist_axis, old.is_pinned) == (settings.twist_axis, settings.is_pinned);
        self.memory.known &= if is_alike { settings.sources } else { 0 };
        self.settings = *settings;
    }

    /// The mean force and torque on the second body in its last step.
    pub fn reaction(&self, timing: &Timing) -> [Vec3; 2] {
        if self.load.mass().is_zero() {
            return self.reaction;
        }
        let per_second = self.load.mass() * timing.substep_rate.into();
        let force = per_axis!(i => (per_second * self.load.mean[i].into()).to_real());
        [force.into(), Vec3::ZERO]
    }

    /// Puts what it bore as a pin, if it was one, into the form that rows read.
    #[inline]
    pub(super) fn unpin(&mut self, timing: &Timing) {
        let mass = self.load.mass();
        if !mass.is_zero() {
            self.reaction = self.reaction(timing);
            (self.memory.known, self.memory.held) = (0b111, 0);
            self.memory.impulses[..3]
                .copy_from_slice(&per_axis!(i => mass * self.load.impulse[i].into()));
            self.load = Load::zeroed();
        }
    }

    /// Whether it was a pin when it was last solved.
    pub fn was_pin(&self) -> bool {
        !self.load.mass().is_zero()
    }

    /// Whether it was that, or a part of another loose assembly.
    pub fn was_loose(&self) -> bool {
        self.was_pin() || self.memory.was_loose != 0
    }

    pub fn forget_impulses(&mut self, timing: &Timing) {
        self.unpin(timing);
        self.memory = Memory::zeroed();
    }

    /// Its definition, with local frames.
    pub fn def(&self, bodies: [Option<BodyId>; 2]) -> JointDef {
        let settings = &self.settings;
        let [break_force, break_torque] = settings.strengths();
        JointDef {
            kind: settings.kind(),
            bodies,
            frames: [settings.frame(0), settings.frame(1)],
            local_frames: true,
            freedoms: settings.axes.each_ref().map(AxisRule::freedom),
            motors: settings.axes.each_ref().map(AxisRule::motor),
            cone: settings.cone(),
            collide_connected: settings.collide_connected(),
            break_force,
            break_torque,
            user_data: self.user_data,
        }
    }
}
