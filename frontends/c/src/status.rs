//! Why a call was refused.

use core::ffi::c_char;
use core::fmt;

use truestep::Error;

/// What came of a call. Later versions may have more: take any but `TS_OK` for a failure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum TsStatus {
    /// It was done.
    TsOk = 0,
    /// A pointer is null.
    TsNull = 1,
    /// A pointer is not aligned for its type, or a world's memory to 8 bytes.
    TsMisaligned = 2,
    /// The pointer is not one that `ts_world_init` gave, or the world's memory was moved.
    TsNotAWorld = 3,
    /// The handle names something that was removed, or that this world never had.
    TsStaleHandle = 4,
    /// A buffer or a world's memory is too short.
    TsTooSmall = 5,
    /// A pool has no room.
    TsFull = 6,
    /// A number is outside its range, or is none of the constants that it may be.
    TsOutOfRange = 7,
    /// The arguments do not go together, or the thing cannot do that.
    TsRefused = 8,
    /// A snapshot or a save is damaged, or does not fit this world.
    TsCannotRestore = 9,
}

/// A few words for a status, which last for ever. `ts_last_error` has more.
#[unsafe(no_mangle)]
pub extern "C" fn ts_status_name(status: u32) -> *const c_char {
    let names = [
        c"ok",
        c"null pointer",
        c"misaligned pointer",
        c"not a world",
        c"stale handle",
        c"too small",
        c"full",
        c"out of range",
        c"refused",
        c"cannot restore",
    ];
    names
        .get(status as usize)
        .unwrap_or(&c"unknown status")
        .as_ptr()
}

#[derive(Clone, Copy)]
pub(crate) enum Fault {
    Engine(Error),
    Argument(TsStatus, &'static str),
}

pub(crate) type Result<T = ()> = core::result::Result<T, Fault>;

impl Fault {
    pub fn out_of_range(cause: &'static str) -> Self {
        Self::Argument(TsStatus::TsOutOfRange, cause)
    }

    pub fn status(self) -> TsStatus {
        match self {
            Self::Argument(status, _) => status,
            Self::Engine(Error::StaleHandle) => TsStatus::TsStaleHandle,
            Self::Engine(Error::OutOfRange { .. }) => TsStatus::TsOutOfRange,
            Self::Engine(Error::Full(_)) => TsStatus::TsFull,
            Self::Engine(Error::Restore(_)) => TsStatus::TsCannotRestore,
            Self::Engine(
                Error::MemoryTooSmall { .. }
                | Error::BufferTooSmall { .. }
                | Error::GeometryTooShort { .. },
            ) => TsStatus::TsTooSmall,
            Self::Engine(_) => TsStatus::TsRefused,
        }
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Engine(error)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Engine(error) => error.fmt(f),
            Self::Argument(_, text) => f.write_str(text),
        }
    }
}

pub(crate) fn status_of(call: impl FnOnce() -> Result) -> TsStatus {
    call().map_or_else(Fault::status, |()| TsStatus::TsOk)
}
