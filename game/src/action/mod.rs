//! What a level does to its world, and when.
//!
//! An [`Action`] says nothing of its cause, and keeps no state of its own.

mod reshape;

use truestep::{
    Axis, Blast, BodyKind, Filter, ForceField, Freedom, Locks, MassDef, Material, Motor, PairRule,
    Quat, Real, Shape, Stride, Vec3,
};

pub use reshape::Reshape;

use crate::DeformableChange;
use crate::wire::{Sink, Wire, read, wire_enum, wire_struct};

/// Something that is done to the world just before a step.
///
/// Bodies are named by slot, and all else by its index in the [`LevelDef`](crate::LevelDef). An
/// action on something that has been removed or has broken does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Changes the body in a slot.
    Body(u32, BodyChange),
    /// Changes a joint.
    Joint(u32, JointChange),
    /// Replaces a force field, or with `None` removes it.
    Field(u32, Option<ForceField>),
    /// Changes a [`GeometryDef::Copy`](crate::GeometryDef::Copy).
    Geometry(u32, Reshape),
    /// Says whether the bodies in two slots collide.
    Pair([u32; 2], PairRule),
    /// Sets off a blast.
    Blast(Blast),
    /// Sets the world's gravity.
    Gravity(Vec3),
    /// Steers the character in a slot, unless its player does.
    Walk(u32, Stride),
    /// Changes a rope, a cloth, a soft body, a fluid or the like.
    Deformable(u32, DeformableChange),
}

/// What an [`Action`] does to a body. Most call the `World` method of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the engine's setter of that name")]
pub enum BodyChange {
    /// A force in the world's axes, at a point of the body's own frame or else at its centre of mass.
    Force(Vec3, Option<Vec3>),
    /// An impulse, likewise.
    Impulse(Vec3, Option<Vec3>),
    Torque(Vec3),
    AngularImpulse(Vec3),
    /// Takes a kinematic body evenly to where it should be when the action ends.
    MoveTo(Option<Vec3>, Option<Quat>),
    /// Puts it somewhere at once.
    Place(Option<Vec3>, Option<Quat>),
    Velocity(Vec3),
    Spin(Vec3),
    Kind(BodyKind),
    Shape(Shape),
    Mass(MassDef),
    Material(Material),
    Filter(Filter),
    Locks(Locks),
    Sensor(bool),
    Ccd(bool),
    ReportContacts(bool),
    GravityScale(Real),
    /// Of its velocity, and of its spin.
    Damping(Real, Real),
    Drag(Real),
    SleepSpeed(Real),
    WakeSpeed(Real),
    UserData(u64),
    Wake,
    Remove,
}

/// What an [`Action`] does to a joint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum JointChange {
    /// Locks, limits or frees an axis.
    Freedom(Axis, Freedom),
    /// Locks an axis where it is.
    Lock(Axis),
    /// Replaces or removes the motor of an axis.
    Motor(Axis, Option<Motor>),
    /// Replaces or removes its cone.
    Cone(Option<Real>),
    /// The force and the torque that break it.
    Strength(Option<Real>, Option<Real>),
    /// Whether its bodies collide.
    CollideConnected(bool),
    /// Removes it.
    Remove,
}

/// The steps before which an action is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Schedule {
    /// How many steps have run when it is first done.
    pub start: u32,
    /// How many steps in a row it is done for. [`u32::MAX`] is for ever.
    pub steps: u32,
    /// The steps from one start to the next. With zero there is only one.
    pub period: u32,
}

/// How far an action is through its steps in a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Phase {
    pub done: u64,
    /// At least 1.
    pub total: u32,
}

impl Phase {
    pub const SINGLE: Self = Self { done: 0, total: 1 };
}

impl Schedule {
    /// One step only, once `start` have run.
    pub const fn once(start: u32) -> Self {
        Self {
            start,
            steps: 1,
            period: 0,
        }
    }

    /// `None` unless the action is due once `steps` have run.
    pub(crate) fn phase(&self, steps: u64) -> Option<Phase> {
        let since = steps.checked_sub(self.start.into())?;
        let done = since.checked_rem(self.period.into()).unwrap_or(since);
        let total = self.steps;
        (total == u32::MAX || done < u64::from(total)).then_some(Phase { done, total })
    }
}

/// An action on a level's timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timed {
    /// When it is done. Actions that fall on one step are done in the level's order.
    pub schedule: Schedule,
    /// What is done.
    pub action: Action,
}

impl Timed {
    /// An entry from its parts.
    pub const fn new(schedule: Schedule, action: Action) -> Self {
        Self { schedule, action }
    }
}

wire_struct!(Schedule {
    start: u32,
    steps: u32,
    period: u32
});

/// The schedule comes first, so that an action that is not due need not be read.
impl Wire for Timed {
    fn read(bytes: &mut &[u8]) -> Option<Self> {
        let (schedule, action) = (read(bytes)?, read(bytes)?);
        Some(Self { schedule, action })
    }

    fn write(&self, sink: &mut Sink) {
        self.schedule.write(sink);
        self.action.write(sink);
    }
}

wire_enum!(Action {
    0 => Body(slot, change),
    1 => Joint(index, change),
    2 => Field(index, field),
    3 => Geometry(index, change),
    4 => Pair(slots, rule),
    5 => Blast(blast),
    6 => Gravity(gravity),
    7 => Walk(slot, stride),
    8 => Deformable(index, change),
});
wire_enum!(BodyChange {
    0 => Force(force, point),
    1 => Impulse(impulse, point),
    2 => Torque(torque),
    3 => AngularImpulse(impulse),
    4 => MoveTo(position, rotation),
    5 => Place(position, rotation),
    6 => Velocity(velocity),
    7 => Spin(spin),
    8 => Kind(kind),
    9 => Shape(shape),
    10 => Mass(mass),
    11 => Material(material),
    12 => Filter(filter),
    13 => Locks(locks),
    14 => Sensor(sensor),
    15 => Ccd(ccd),
    16 => ReportContacts(report),
    17 => GravityScale(scale),
    18 => Damping(damping, spin_damping),
    19 => Drag(drag),
    20 => SleepSpeed(speed),
    21 => WakeSpeed(speed),
    22 => UserData(user_data),
    23 => Wake,
    24 => Remove,
});
wire_enum!(JointChange {
    0 => Freedom(axis, freedom),
    1 => Lock(axis),
    2 => Motor(axis, motor),
    3 => Cone(angle),
    4 => Strength(force, torque),
    5 => CollideConnected(collide),
    6 => Remove,
});
