//! A world in the caller's memory.

use core::ffi::{c_char, c_void};
use core::fmt::{self, Write};

use truestep::{Capacity, Error, Flags, World, WorldDef};

use crate::maths::{TsReal, TsVec3, real};
use crate::pointers::{check, items, place, put, read, zeroed};
use crate::status::{Fault, Result, TsStatus, status_of};

/// Mixed with a world's own address, so that a copy of its memory is not taken for one.
const SEAL: u64 = u64::from_le_bytes(*b"TRUESTEP");

pub(crate) type Engine = World<&'static mut [u64], &'static [u8]>;

/// A world. It lies in the memory that `ts_world_init` was given, and needs no freeing.
pub struct TsWorld {
    engine: Engine,
    last_error: Option<Fault>,
}

/// What lies at the start of that memory. The engine's block follows.
#[repr(C, align(8))]
struct Head {
    seal: u64,
    world: TsWorld,
}

fn seal_of(head: *const Head) -> u64 {
    SEAL ^ head.addr() as u64
}

unsafe fn head_of(world: *const TsWorld) -> Result<*mut Head> {
    let head = world.cast::<Head>().cast_mut();
    check(head, 1)?;
    match head.cast::<u64>().read() == seal_of(head) {
        true => Ok(head),
        false => Err(Fault::Argument(
            TsStatus::TsNotAWorld,
            "this is not a world",
        )),
    }
}

pub(crate) unsafe fn reading(
    world: *const TsWorld,
    call: impl FnOnce(&Engine) -> Result,
) -> TsStatus {
    status_of(|| call(&(*head_of(world)?).world.engine))
}

pub(crate) unsafe fn changing(
    world: *mut TsWorld,
    call: impl FnOnce(&mut Engine) -> Result,
) -> TsStatus {
    status_of(|| {
        let world = &mut (*head_of(world)?).world;
        call(&mut world.engine).inspect_err(|&fault| world.last_error = Some(fault))
    })
}

/// The same for a call that gives a handle, whose place is checked before anything is made.
pub(crate) unsafe fn adding(
    world: *mut TsWorld,
    handle: *mut u64,
    call: impl FnOnce(&mut Engine) -> Result<u64>,
) -> TsStatus {
    changing(world, |engine| {
        let handle = place(handle)?;
        call(engine).map(|bits| _ = handle.write(bits))
    })
}

/// A world's settings, and the room in each of its pools. Start from `ts_world_def`.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct TsWorldDef {
    /// Default: 9.81 m/s² down.
    pub gravity: TsVec3,
    /// The least speed of an impact that is a `TS_EVENT_HIT`.
    pub hit_speed: TsReal,
    /// Steps a second, from 30 to 480. Default: 60.
    pub rate: u32,
    /// In each step. Default: 4.
    pub substeps: u32,
    /// Whether bodies at rest fall asleep. Default: 1.
    pub sleep: u32,
    /// A vehicle takes one for its chassis and one for each wheel. Default: 16.
    pub bodies: u32,
    /// Zero is four for each body.
    pub contacts: u32,
    /// Of bodies that are near each other. Zero is two for each contact.
    pub pairs: u32,
    /// Of one step. Zero is one for each body.
    pub events: u32,
    /// A vehicle takes none.
    pub joints: u32,
    /// Default: none, as for joints and geometry.
    pub vehicles: u32,
    /// Hulls, meshes, compounds and height fields.
    pub geometries: u32,
    /// The bytes of all of those but height fields.
    pub geometry_bytes: u32,
    /// Read-only bytes that hold the samples of height fields, or null. They must outlast the world, and may be in flash.
    pub baked: *const c_void,
    /// How many there are.
    pub baked_size: usize,
}

impl TsWorldDef {
    fn capacity(&self) -> Result<Capacity> {
        let mut capacity = (Capacity::new().bodies(self.bodies))
            .joints(self.joints)
            .vehicles(self.vehicles)
            .geometries(self.geometries)
            .geometry_bytes(self.geometry_bytes);
        let setters = [Capacity::contacts, Capacity::pairs, Capacity::events];
        for (set, count) in setters
            .into_iter()
            .zip([self.contacts, self.pairs, self.events])
        {
            capacity = if count > 0 {
                set(capacity, count)
            } else {
                capacity
            };
        }
        Ok(capacity.validate().map(|()| capacity)?)
    }
}

/// What a step did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct TsStepReport {
    /// What went wrong, as bits from `TS_PAIRS_FULL` on. Later versions may have more. The world stays usable.
    pub flags: u32,
    /// How much of this pool and of the next three was in use.
    pub bodies: u32,
    /// See `bodies`.
    pub pairs: u32,
    /// See `bodies`.
    pub contacts: u32,
    /// See `bodies`.
    pub events: u32,
}

/// Bodies that came near each other were not paired, and may pass through each other.
pub const TS_PAIRS_FULL: u32 = 1;
/// Bodies that touch got no contact, likewise.
pub const TS_CONTACTS_FULL: u32 = 2;
/// A speed, a spin or an impulse left its range and was cut back.
pub const TS_CLAMPED: u32 = 4;
/// A body reached 4,000 km from the origin, and was stopped.
pub const TS_OUT_OF_WORLD: u32 = 8;
/// A body covered too many cells of a height field, so samples were skipped.
pub const TS_TERRAIN_COARSENED: u32 = 16;
/// Some events are lost. The simulation is not affected.
pub const TS_EVENTS_FULL: u32 = 32;

/// The defaults.
#[unsafe(no_mangle)]
pub extern "C" fn ts_world_def() -> TsWorldDef {
    let def = WorldDef::new();
    TsWorldDef {
        gravity: def.gravity.into(),
        hit_speed: def.hit_speed.to_bits(),
        rate: def.rate,
        substeps: def.substeps,
        sleep: def.sleep.into(),
        bodies: Capacity::new().max_bodies(),
        contacts: 0,
        pairs: 0,
        events: 0,
        joints: 0,
        vehicles: 0,
        geometries: 0,
        geometry_bytes: 0,
        baked: core::ptr::null(),
        baked_size: 0,
    }
}

/// The bytes that such a world needs on this target.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_world_size(def: *const TsWorldDef, size: *mut usize) -> TsStatus {
    status_of(|| put(size, size_of::<Head>() + read(def)?.capacity()?.bytes()))
}

/// Makes an empty world in memory that is aligned to 8 bytes. That must stay where it is, and be left alone, for as long as
/// the world is used.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_world_init(
    def: *const TsWorldDef,
    memory: *mut c_void,
    size: usize,
    world: *mut *mut TsWorld,
) -> TsStatus {
    status_of(|| {
        let (def, head) = (read(def)?, memory.cast::<Head>());
        let (capacity, baked) = (def.capacity()?, items(def.baked.cast(), def.baked_size)?);
        let settings = (WorldDef::new().gravity(def.gravity.into()))
            .sleep(def.sleep != 0)
            .rate(def.rate)
            .substeps(def.substeps)
            .hit_speed(real(def.hit_speed));
        settings.validate()?;
        check(world, 1).and(check(head, 1))?;
        let needed = size_of::<Head>() + capacity.bytes();
        if size < needed {
            return Err(Error::MemoryTooSmall {
                needed,
                given: size,
            }
            .into());
        }
        let block = zeroed(head.add(1).cast(), capacity.words())?;
        head.write(Head {
            seal: seal_of(head),
            world: TsWorld {
                engine: World::with_baked(settings, capacity, block, baked)?,
                last_error: None,
            },
        });
        put(world, head.cast())
    })
}

/// Whether bytes lie within a world's own memory, where they could not be both read and written.
pub(crate) fn overlaps(
    world: *const TsWorld,
    engine: &Engine,
    bytes: *const u8,
    size: usize,
) -> bool {
    let end = world.addr() + size_of::<Head>() + engine.capacity().bytes();
    bytes.addr() < end && world.addr() < bytes.addr().saturating_add(size)
}

/// Takes one step. `report` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_step(world: *mut TsWorld, report: *mut TsStepReport) -> TsStatus {
    const FLAGS: [(Flags, u32); 6] = [
        (Flags::PAIRS_FULL, TS_PAIRS_FULL),
        (Flags::CONTACTS_FULL, TS_CONTACTS_FULL),
        (Flags::CLAMPED, TS_CLAMPED),
        (Flags::OUT_OF_WORLD, TS_OUT_OF_WORLD),
        (Flags::TERRAIN_COARSENED, TS_TERRAIN_COARSENED),
        (Flags::EVENTS_FULL, TS_EVENTS_FULL),
    ];
    changing(world, |engine| {
        let report = (!report.is_null()).then(|| place(report)).transpose()?;
        let step = engine.step();
        if let Some(report) = report {
            report.write(TsStepReport {
                flags: FLAGS
                    .iter()
                    .filter(|flag| step.flags.contains(flag.0))
                    .map(|flag| flag.1)
                    .sum(),
                bodies: step.bodies,
                pairs: step.pairs,
                contacts: step.contacts,
                events: step.events,
            });
        }
        Ok(())
    })
}

/// How many steps have run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_steps(world: *const TsWorld, steps: *mut u64) -> TsStatus {
    reading(world, |engine| put(steps, engine.steps()))
}

/// Changes gravity, and wakes every body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_set_gravity(world: *mut TsWorld, gravity: TsVec3) -> TsStatus {
    changing(world, |engine| Ok(engine.set_gravity(gravity.into())?))
}

/// The last refusal of a call that would have changed the world, as a sentence that ends in a zero. If it does not fit, as
/// much as does is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_last_error(
    world: *const TsWorld,
    text: *mut c_char,
    size: usize,
) -> TsStatus {
    struct Cut<'a>(core::slice::IterMut<'a, u8>);

    impl Write for Cut<'_> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            (text.bytes())
                .try_for_each(|byte| self.0.next().map(|place| *place = byte).ok_or(fmt::Error))
        }
    }

    status_of(|| {
        let too_small = Fault::Argument(TsStatus::TsTooSmall, "");
        let fault = (*head_of(world)?).world.last_error;
        let (_zero, room) = zeroed(text.cast::<u8>(), size)?
            .split_last_mut()
            .ok_or(too_small)?;
        fault.map_or(Ok(()), |fault| {
            write!(Cut(room.iter_mut()), "{fault}").or(Err(too_small))
        })
    })
}
