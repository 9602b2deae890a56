//! Rigid bodies.

use truestep::{BodyDef, BodyId, BodyKind, Filter, Locks, Material, Shape};

use crate::maths::{TsPose, TsReal, TsVec3, real, unless_zero};
use crate::pointers::{list, put, read};
use crate::shapes::TsShape;
use crate::status::{Fault, Result, TsStatus};
use crate::world::{TsWorld, adding, changing, reading};

/// Names a body. Zero is never a handle, and one whose body is gone is refused. Its low 32 bits are a small index,
/// for an array of your own.
pub type TsBody = u64;

/// It never moves.
pub const TS_BODY_STATIC: u32 = 0;
/// It moves as it is told, whatever it meets.
pub const TS_BODY_KINEMATIC: u32 = 1;
/// Forces and contacts move it.
pub const TS_BODY_DYNAMIC: u32 = 2;

/// It pushes nothing, and reports what enters and leaves it.
pub const TS_SENSOR: u32 = 1;
/// It is swept against moving bodies too. No body passes through static ones.
pub const TS_CCD: u32 = 2;
/// Its contacts are events.
pub const TS_REPORT_CONTACTS: u32 = 4;
/// It starts asleep, or is so now.
pub const TS_ASLEEP: u32 = 8;

const KINDS: [BodyKind; 3] = [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic];

fn kind_of(kind: u32) -> Result<BodyKind> {
    KINDS
        .get(kind as usize)
        .copied()
        .ok_or(Fault::out_of_range("there is no such kind of body"))
}

/// A body to add. Start from `ts_body_def`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct TsBodyDef {
    /// `TS_BODY_STATIC`, `TS_BODY_KINEMATIC` or `TS_BODY_DYNAMIC`.
    pub kind: u32,
    /// Any of the bits from `TS_SENSOR` to `TS_ASLEEP`.
    pub traits: u32,
    /// It is solid, and of one density.
    pub shape: TsShape,
    /// Of its shape's origin.
    pub pose: TsPose,
    /// Of its centre of mass.
    pub velocity: TsVec3,
    /// About the world's axes.
    pub spin: TsVec3,
    /// Zero is its volume times `density`.
    pub mass: TsReal,
    /// Default: 1,000.
    pub density: TsReal,
    /// A pair uses the geometric mean of its two. Default: 0.5.
    pub friction: TsReal,
    /// A pair uses the larger. Default: 0.
    pub restitution: TsReal,
    /// From 0 to 1. Default: 0.
    pub rolling_resistance: TsReal,
    /// Default: 1.
    pub gravity_scale: TsReal,
    /// Its velocity fades as exp(-damping t). Default: 0.
    pub damping: TsReal,
    /// The same for its spin.
    pub spin_damping: TsReal,
    /// It may sleep while it is slower. Zero keeps it awake. Default: 0.05.
    pub sleep_speed: TsReal,
    /// Yours to use. Events have it.
    pub user_data: u64,
    /// Two bodies meet if each is in a group of the other's mask.
    pub groups: u32,
    /// Default: every group.
    pub mask: u32,
    /// The ways in which it may not move: bits 0 to 2 along x, y and z, and 3 to 5 about them.
    pub locks: u32,
}

/// The defaults, at the origin.
#[unsafe(no_mangle)]
pub extern "C" fn ts_body_def(kind: u32, shape: TsShape) -> TsBodyDef {
    let def = BodyDef::dynamic(Shape::plane());
    TsBodyDef {
        kind,
        traits: 0,
        shape,
        pose: def.pose.into(),
        velocity: def.velocity.into(),
        spin: def.spin.into(),
        mass: 0,
        density: def.density.to_bits(),
        friction: def.friction.to_bits(),
        restitution: def.restitution.to_bits(),
        rolling_resistance: def.rolling_resistance.to_bits(),
        gravity_scale: def.gravity_scale.to_bits(),
        damping: def.damping.to_bits(),
        spin_damping: def.spin_damping.to_bits(),
        sleep_speed: def.sleep_speed.to_bits(),
        user_data: def.user_data,
        groups: def.filter.groups,
        mask: def.filter.mask,
        locks: 0,
    }
}

/// Adds a body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_add_body(
    world: *mut TsWorld,
    def: *const TsBodyDef,
    body: *mut TsBody,
) -> TsStatus {
    adding(world, body, |engine| {
        let own = read(def)?;
        if own.traits >= 2 * TS_ASLEEP || own.locks >= 1 << 6 {
            return Err(Fault::out_of_range("there is no such trait or lock"));
        }
        let mut def = BodyDef::new(kind_of(own.kind)?, own.shape.shape()?)
            .velocity(own.velocity.into())
            .spin(own.spin.into())
            .density(real(own.density))
            .friction(real(own.friction))
            .restitution(real(own.restitution))
            .rolling_resistance(real(own.rolling_resistance))
            .gravity_scale(real(own.gravity_scale))
            .damping(real(own.damping))
            .spin_damping(real(own.spin_damping))
            .sleep_speed(real(own.sleep_speed))
            .user_data(own.user_data)
            .filter(Filter::new(own.groups, own.mask))
            .locks(Locks::from_bits(own.locks as u8));
        (def.pose, def.mass) = (own.pose.into(), unless_zero(own.mass));
        [def.sensor, def.ccd, def.report_contacts, def.asleep] =
            [TS_SENSOR, TS_CCD, TS_REPORT_CONTACTS, TS_ASLEEP].map(|bit| own.traits & bit != 0);
        Ok(engine.add_body(def)?.to_bits())
    })
}

/// A body as it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
pub struct TsBodyState {
    /// Of its shape's origin.
    pub pose: TsPose,
    /// Of its centre of mass.
    pub velocity: TsVec3,
    /// About the world's axes.
    pub spin: TsVec3,
    /// In the world.
    pub centre_of_mass: TsVec3,
    /// In kilograms.
    pub mass: TsReal,
    /// As it was given.
    pub user_data: u64,
    /// As in its definition.
    pub kind: u32,
    /// Likewise.
    pub traits: u32,
}

/// Reads a body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_body(
    world: *const TsWorld,
    body: TsBody,
    state: *mut TsBodyState,
) -> TsStatus {
    reading(world, |engine| {
        let body = engine.body(BodyId::from_bits(body))?;
        let traits = [
            (body.is_sensor(), TS_SENSOR),
            (body.is_ccd(), TS_CCD),
            (body.reports_contacts(), TS_REPORT_CONTACTS),
            (body.is_asleep(), TS_ASLEEP),
        ];
        let own = TsBodyState {
            pose: body.pose().into(),
            velocity: body.velocity().into(),
            spin: body.spin().into(),
            centre_of_mass: body.centre_of_mass().into(),
            mass: body.mass().to_bits(),
            user_data: body.user_data(),
            kind: KINDS
                .iter()
                .take_while(|&&kind| kind != body.kind())
                .count() as u32,
            traits: traits.iter().filter(|own| own.0).map(|own| own.1).sum(),
        };
        put(state, own)
    })
}

/// Lists every body. As in each list, `count` gets how many there are; if that is more than `room`, the first are written and
/// the status is `TS_TOO_SMALL`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_bodies(
    world: *const TsWorld,
    bodies: *mut TsBody,
    room: usize,
    count: *mut usize,
) -> TsStatus {
    reading(world, |engine| {
        list(
            engine.bodies().map(|body| body.id().to_bits()),
            bodies,
            room,
            count,
        )
    })
}

/// Lists those that the last step moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_moved_bodies(
    world: *const TsWorld,
    bodies: *mut TsBody,
    room: usize,
    count: *mut usize,
) -> TsStatus {
    reading(world, |engine| {
        list(
            engine.moved_bodies().map(|body| body.id().to_bits()),
            bodies,
            room,
            count,
        )
    })
}

/// Changes what it is made of.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_set_material(
    world: *mut TsWorld,
    body: TsBody,
    friction: TsReal,
    restitution: TsReal,
    rolling_resistance: TsReal,
) -> TsStatus {
    let material = (Material::new().friction(real(friction)))
        .restitution(real(restitution))
        .rolling_resistance(real(rolling_resistance));
    changing(world, |engine| {
        Ok(engine.set_material(BodyId::from_bits(body), material)?)
    })
}

/// Removes a body, and its joints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_remove_body(world: *mut TsWorld, body: TsBody) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.remove_body(BodyId::from_bits(body))?)
    })
}

/// Wakes it, and all that it touches.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_wake(world: *mut TsWorld, body: TsBody) -> TsStatus {
    changing(world, |engine| Ok(engine.wake(BodyId::from_bits(body))?))
}

/// Puts it somewhere else at once. A chassis takes its wheels along.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_set_pose(world: *mut TsWorld, body: TsBody, pose: TsPose) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.set_pose(BodyId::from_bits(body), pose.into())?)
    })
}

/// Has a kinematic body travel there in the next step, pushing what it meets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_move_kinematic(
    world: *mut TsWorld,
    body: TsBody,
    target: TsPose,
) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.move_kinematic(BodyId::from_bits(body), target.into())?)
    })
}

/// Sets the velocity of its centre of mass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_set_velocity(
    world: *mut TsWorld,
    body: TsBody,
    velocity: TsVec3,
) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.set_velocity(BodyId::from_bits(body), velocity.into())?)
    })
}

/// Sets its spin about the axes of the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_set_spin(world: *mut TsWorld, body: TsBody, spin: TsVec3) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.set_spin(BodyId::from_bits(body), spin.into())?)
    })
}

/// Makes it static, kinematic or dynamic.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_set_kind(world: *mut TsWorld, body: TsBody, kind: u32) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.set_kind(BodyId::from_bits(body), kind_of(kind)?)?)
    })
}

/// Gives it another shape. It keeps its mass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_set_shape(
    world: *mut TsWorld,
    body: TsBody,
    shape: TsShape,
) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.set_shape(BodyId::from_bits(body), shape.shape()?)?)
    })
}

/// Sets its mass, spread as it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_set_mass(world: *mut TsWorld, body: TsBody, mass: TsReal) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.set_mass(BodyId::from_bits(body), real(mass))?)
    })
}

/// Chooses what it meets.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_set_filter(
    world: *mut TsWorld,
    body: TsBody,
    groups: u32,
    mask: u32,
) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.set_filter(BodyId::from_bits(body), Filter::new(groups, mask))?)
    })
}

/// Pushes its centre of mass throughout the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_apply_force(
    world: *mut TsWorld,
    body: TsBody,
    force: TsVec3,
) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.apply_force(BodyId::from_bits(body), force.into())?)
    })
}

/// The same at a point of the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_apply_force_at(
    world: *mut TsWorld,
    body: TsBody,
    force: TsVec3,
    point: TsVec3,
) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.apply_force_at(BodyId::from_bits(body), force.into(), point.into())?)
    })
}

/// Turns it throughout the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_apply_torque(
    world: *mut TsWorld,
    body: TsBody,
    torque: TsVec3,
) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.apply_torque(BodyId::from_bits(body), torque.into())?)
    })
}

/// Strikes its centre of mass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_apply_impulse(
    world: *mut TsWorld,
    body: TsBody,
    impulse: TsVec3,
) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.apply_impulse(BodyId::from_bits(body), impulse.into())?)
    })
}

/// The same at a point of the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_apply_impulse_at(
    world: *mut TsWorld,
    body: TsBody,
    impulse: TsVec3,
    point: TsVec3,
) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.apply_impulse_at(BodyId::from_bits(body), impulse.into(), point.into())?)
    })
}

/// Changes its angular momentum.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_apply_angular_impulse(
    world: *mut TsWorld,
    body: TsBody,
    impulse: TsVec3,
) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.apply_angular_impulse(BodyId::from_bits(body), impulse.into())?)
    })
}
