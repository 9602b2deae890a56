//! Joints. Each is made in one of six kinds, and any of its axes can then be freed, limited or driven.

use truestep::{Axis, BodyId, Freedom, JointDef, JointId, Motor, Vec3};

use crate::bodies::TsBody;
use crate::handles::Handle;
use crate::maths::{TsReal, TsVec3, real, unless_zero};
use crate::pointers::{put, read};
use crate::status::{Fault, Result, TsStatus};
use crate::world::{Engine, TsWorld, adding, changing, reading};

/// Names a joint.
pub type TsJoint = u64;

/// It turns every way about its anchor.
pub const TS_JOINT_BALL: u32 = 1;
/// It turns about its axis.
pub const TS_JOINT_HINGE: u32 = 2;
/// It slides along its axis.
pub const TS_JOINT_SLIDER: u32 = 3;
/// It holds fast.
pub const TS_JOINT_WELD: u32 = 4;
/// A rod between two anchors. Limits from zero make it a rope.
pub const TS_JOINT_DISTANCE: u32 = 5;
/// A spring between two anchors.
pub const TS_JOINT_SPRING: u32 = 6;

/// A joint's axes are 0 to 2 along its own x, y and z, and 3 to 5 about them; x is its definition's `axis`. This one stands
/// for what its kind is about: a hinge's turn, a slider's travel or a rod's length.
pub const TS_MAIN_AXIS: u32 = 6;

/// A joint to add. Zeros are the defaults, and points and directions are in the world.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct TsJointDef {
    /// From `TS_JOINT_BALL` to `TS_JOINT_SPRING`.
    pub kind: u32,
    /// Whether its two bodies still collide with each other.
    pub collide_connected: u32,
    /// Its positions are those of the second against the first. Zero is the world.
    pub bodies: [TsBody; 2],
    /// Where they are joined, or the first end of a rod or a spring.
    pub anchor: TsVec3,
    /// The second end.
    pub other_anchor: TsVec3,
    /// Of a hinge or a slider, or of a ball's cone.
    pub axis: TsVec3,
    /// The most that a ball may swing from its axis. Zero is no limit.
    pub cone: TsReal,
    /// Of a spring.
    pub rest_length: TsReal,
    /// Of a spring.
    pub stiffness: TsReal,
    /// Of a spring.
    pub damping: TsReal,
    /// It breaks rather than give more force. Zero is never.
    pub break_force: TsReal,
    /// The same for torque.
    pub break_torque: TsReal,
    /// Yours to use.
    pub user_data: u64,
}

/// What drives an axis. With neither stiffness nor damping it keeps its speed as hard as it may.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct TsMotor {
    /// The position that it seeks.
    pub target: TsReal,
    /// The speed that it seeks.
    pub speed: TsReal,
    /// For each metre or radian from its target.
    pub stiffness: TsReal,
    /// For each unit of speed that it lacks.
    pub damping: TsReal,
    /// The most force or torque that it gives. Zero is no cap.
    pub max_force: TsReal,
}

/// A joint as it stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct TsJointState {
    /// Of the axis that was asked for.
    pub position: TsReal,
    /// Likewise.
    pub speed: TsReal,
    /// What the whole joint gave in the last step.
    pub force: TsVec3,
    /// Likewise.
    pub torque: TsVec3,
    /// As it was given.
    pub user_data: u64,
    /// A broken joint holds nothing, and keeps its handle until it is removed.
    pub is_broken: u32,
}

/// A joint of that kind between two bodies, with the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn ts_joint_def(kind: u32, first: TsBody, second: TsBody) -> TsJointDef {
    TsJointDef {
        kind,
        bodies: [first, second],
        ..TsJointDef::default()
    }
}

/// Adds a joint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_add_joint(
    world: *mut TsWorld,
    def: *const TsJointDef,
    joint: *mut TsJoint,
) -> TsStatus {
    adding(world, joint, |engine| {
        let own = read(def)?;
        let [first, second] = own
            .bodies
            .map(|bits| (bits != 0).then(|| BodyId::from_bits(bits)));
        let [anchor, other, axis] = [own.anchor, own.other_anchor, own.axis].map(Vec3::from);
        let mut def = match own.kind {
            TS_JOINT_BALL if own.cone != 0 => JointDef::ball(first, second, anchor)
                .axis(axis)
                .cone(real(own.cone)),
            TS_JOINT_BALL => JointDef::ball(first, second, anchor),
            TS_JOINT_HINGE => JointDef::hinge(first, second, anchor, axis),
            TS_JOINT_SLIDER => JointDef::slider(first, second, anchor, axis),
            TS_JOINT_WELD => JointDef::weld(first, second, anchor),
            TS_JOINT_DISTANCE => JointDef::distance(first, second, [anchor, other]),
            TS_JOINT_SPRING => JointDef::spring(
                first,
                second,
                [anchor, other],
                real(own.rest_length),
                real(own.stiffness),
                real(own.damping),
            ),
            _ => return Err(Fault::out_of_range("there is no such kind of joint")),
        };
        (def.break_force, def.break_torque) =
            (unless_zero(own.break_force), unless_zero(own.break_torque));
        (def.collide_connected, def.user_data) = (own.collide_connected != 0, own.user_data);
        Ok(engine.add_joint(def)?.to_c())
    })
}

/// Removes a joint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_remove_joint(world: *mut TsWorld, joint: TsJoint) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.remove_joint(JointId::from_c(joint))?)
    })
}

fn axis_of(engine: &Engine, joint: TsJoint, axis: u32) -> Result<(JointId, Axis)> {
    let id = JointId::from_c(joint);
    match axis {
        TS_MAIN_AXIS => Ok((id, engine.joint(id)?.kind().main_axis())),
        _ => Ok((
            id,
            *Axis::ALL
                .get(axis as usize)
                .ok_or(Fault::out_of_range("there is no such axis"))?,
        )),
    }
}

/// Lets an axis move between two stops. If they are the same, it is held there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_limit_joint_axis(
    world: *mut TsWorld,
    joint: TsJoint,
    axis: u32,
    min: TsReal,
    max: TsReal,
) -> TsStatus {
    changing(world, |engine| {
        let (id, axis) = axis_of(engine, joint, axis)?;
        Ok(engine.set_joint_freedom(id, axis, Freedom::between(real(min), real(max)))?)
    })
}

/// Lets it move with no stops.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_free_joint_axis(
    world: *mut TsWorld,
    joint: TsJoint,
    axis: u32,
) -> TsStatus {
    changing(world, |engine| {
        let (id, axis) = axis_of(engine, joint, axis)?;
        Ok(engine.set_joint_freedom(id, axis, Freedom::Free)?)
    })
}

/// Drives an axis, or with a null `motor` no longer does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_set_joint_motor(
    world: *mut TsWorld,
    joint: TsJoint,
    axis: u32,
    motor: *const TsMotor,
) -> TsStatus {
    changing(world, |engine| {
        let (id, axis) = axis_of(engine, joint, axis)?;
        let motor = (!motor.is_null())
            .then(|| read(motor))
            .transpose()?
            .map(|own| {
                let mut motor = match (own.stiffness, own.damping) {
                    (0, 0) => Motor::velocity(real(own.speed), real(0)),
                    _ => Motor::position(real(own.target), real(own.stiffness), real(own.damping))
                        .speed(real(own.speed)),
                };
                motor.max_force = unless_zero(own.max_force);
                motor
            });
        Ok(engine.set_joint_motor(id, axis, motor)?)
    })
}

/// Reads a joint, and one of its axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_joint(
    world: *const TsWorld,
    joint: TsJoint,
    axis: u32,
    state: *mut TsJointState,
) -> TsStatus {
    reading(world, |engine| {
        let (id, axis) = axis_of(engine, joint, axis)?;
        let joint = engine.joint(id)?;
        let own = TsJointState {
            position: joint.position(axis).to_bits(),
            speed: joint.speed(axis).to_bits(),
            force: joint.force().into(),
            torque: joint.torque().into(),
            user_data: joint.user_data(),
            is_broken: joint.is_broken().into(),
        };
        put(state, own)
    })
}
