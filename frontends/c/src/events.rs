//! What happened in the last step.

use truestep::{BodyId, Event, Impact, Party};

use crate::bodies::TsBody;
use crate::handles::Handle;
use crate::joints::TsJoint;
use crate::maths::{TsReal, TsVec3};
use crate::pointers::list;
use crate::status::TsStatus;
use crate::world::{TsWorld, reading};

/// Two bodies began to touch, and one has `TS_REPORT_CONTACTS`.
pub const TS_EVENT_BEGIN: u32 = 1;
/// They struck each other at the world's `hit_speed` or more.
pub const TS_EVENT_HIT: u32 = 2;
/// They ceased to touch.
pub const TS_EVENT_END: u32 = 3;
/// The second body entered the first, which is a sensor.
pub const TS_EVENT_ENTER: u32 = 4;
/// It left.
pub const TS_EVENT_LEAVE: u32 = 5;
/// A joint broke. Both `user_data` are the joint's.
pub const TS_EVENT_JOINT_BROKEN: u32 = 6;

/// An event. What its kind does not have is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct TsEvent {
    /// From `TS_EVENT_BEGIN` on. Later versions may have more.
    pub kind: u32,
    /// Either may have been removed since.
    pub bodies: [TsBody; 2],
    /// Theirs.
    pub user_data: [u64; 2],
    /// The one that broke.
    pub joint: TsJoint,
    /// Where they met.
    pub point: TsVec3,
    /// From the first to the second.
    pub normal: TsVec3,
    /// How fast they were closing.
    pub speed: TsReal,
    /// What they gave each other in the whole step.
    pub impulse: TsReal,
}

fn between(kind: u32, parties: [Party; 2]) -> TsEvent {
    TsEvent {
        kind,
        bodies: parties.map(|party| party.body.to_bits()),
        user_data: parties.map(|party| party.user_data),
        ..TsEvent::default()
    }
}

fn meeting(kind: u32, impact: Impact) -> TsEvent {
    TsEvent {
        point: impact.point.into(),
        normal: impact.normal.into(),
        speed: impact.speed.to_bits(),
        impulse: impact.impulse.to_bits(),
        ..between(kind, impact.parties)
    }
}

fn event_of(event: Event) -> Option<TsEvent> {
    Some(match event {
        Event::Begin(impact) => meeting(TS_EVENT_BEGIN, impact),
        Event::Hit(impact) => meeting(TS_EVENT_HIT, impact),
        Event::End { parties, .. } => between(TS_EVENT_END, parties),
        Event::Enter {
            sensor, visitor, ..
        } => between(TS_EVENT_ENTER, [sensor, visitor]),
        Event::Leave {
            sensor, visitor, ..
        } => between(TS_EVENT_LEAVE, [sensor, visitor]),
        Event::JointBroken {
            joint,
            user_data,
            bodies,
            ..
        } => TsEvent {
            kind: TS_EVENT_JOINT_BROKEN,
            bodies: bodies.map(|body| body.map_or(0, BodyId::to_bits)),
            user_data: [user_data; 2],
            joint: joint.to_c(),
            ..TsEvent::default()
        },
        _ => return None,
    })
}

/// Lists the events of the last step, as `ts_bodies` does. Their order is the same on every target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_events(
    world: *const TsWorld,
    events: *mut TsEvent,
    room: usize,
    count: *mut usize,
) -> TsStatus {
    reading(world, |engine| {
        list(engine.events().filter_map(event_of), events, room, count)
    })
}
