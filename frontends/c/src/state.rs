//! The hash, snapshots and saves.

use core::ffi::c_void;

use truestep::Error;

use crate::pointers::{items, put, zeroed};
use crate::status::{Fault, Result, TsStatus};
use crate::world::{Engine, TsWorld, changing, overlaps, reading};

const INSIDE: Fault = Fault::Argument(
    TsStatus::TsRefused,
    "the buffer lies in the world's own memory",
);

/// A hash of all that can affect a later step. It is the same on every target, and in Rust.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_hash(world: *const TsWorld, hash: *mut u64) -> TsStatus {
    reading(world, |engine| put(hash, engine.hash()))
}

unsafe fn room<'a>(
    world: *const TsWorld,
    engine: &Engine,
    (buffer, given): (*mut c_void, usize),
    needed: usize,
) -> Result<&'a mut [u8]> {
    match given < needed {
        true => Err(Error::BufferTooSmall { needed, given }.into()),
        false if overlaps(world, engine, buffer.cast(), needed) => Err(INSIDE),
        false => zeroed(buffer.cast(), needed),
    }
}

unsafe fn source<'a>(
    world: *const TsWorld,
    engine: &Engine,
    bytes: *const c_void,
    size: usize,
) -> Result<&'a [u8]> {
    match overlaps(world, engine, bytes.cast(), size) {
        true => Err(INSIDE),
        false => items(bytes.cast(), size),
    }
}

/// Copies the state for a rollback in this build. `used` gets the bytes that it takes, also when the buffer is too small,
/// and they are never more than `ts_world_size`. The buffer may have any alignment.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_snapshot(
    world: *const TsWorld,
    buffer: *mut c_void,
    size: usize,
    used: *mut usize,
) -> TsStatus {
    reading(world, |engine| {
        let length = engine.snapshot_len();
        put(used, length)?;
        Ok(engine
            .snapshot(room(world, engine, (buffer, size), length)?)
            .map(drop)?)
    })
}

/// Goes back to a snapshot, of any world that fits this one. Later steps are the same as if it had never left. Only the
/// length of a snapshot is checked: give it nothing but what `ts_snapshot` wrote. A handle that was given out since is given
/// out again, perhaps for something else, so roll back whatever holds handles too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_restore(
    world: *mut TsWorld,
    snapshot: *const c_void,
    size: usize,
) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.restore(source(world, engine, snapshot, size)?)?)
    })
}

/// As `ts_snapshot`, with a version and a checksum: for a file, or for another device.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_save(
    world: *const TsWorld,
    buffer: *mut c_void,
    size: usize,
    used: *mut usize,
) -> TsStatus {
    reading(world, |engine| {
        put(used, engine.save_len())?;
        Ok(engine
            .save(room(world, engine, (buffer, size), engine.save_len())?)
            .map(drop)?)
    })
}

/// As `ts_restore`, from `ts_save`. The checksum finds damage, not forgery.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ts_load(
    world: *mut TsWorld,
    save: *const c_void,
    size: usize,
) -> TsStatus {
    changing(world, |engine| {
        Ok(engine.load(source(world, engine, save, size)?)?)
    })
}
