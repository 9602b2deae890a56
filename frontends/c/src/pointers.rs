//! From C's pointers to references. All that can be checked of a pointer is checked here.

use core::mem::MaybeUninit;
use core::slice;

use crate::status::{Fault, Result, TsStatus};

pub(crate) fn check<T>(pointer: *const T, count: usize) -> Result {
    let bytes = count
        .checked_mul(size_of::<T>())
        .filter(|&bytes| isize::try_from(bytes).is_ok());
    Err(
        match bytes.and_then(|bytes| pointer.addr().checked_add(bytes)) {
            _ if pointer.is_null() => Fault::Argument(TsStatus::TsNull, "a pointer is null"),
            _ if !pointer.is_aligned() => Fault::Argument(
                TsStatus::TsMisaligned,
                "a pointer is not aligned for its type",
            ),
            None => Fault::Argument(
                TsStatus::TsOutOfRange,
                "a count is more than memory can hold",
            ),
            Some(_) => return Ok(()),
        },
    )
}

/// Every type that crosses is made of integers and pointers, so any bits are a value of it.
pub(crate) unsafe fn read<T: Copy>(pointer: *const T) -> Result<T> {
    check(pointer, 1).map(|()| pointer.read())
}

/// Take it before anything is changed, so that a wrong one changes nothing.
pub(crate) unsafe fn place<'a, T>(pointer: *mut T) -> Result<&'a mut MaybeUninit<T>> {
    Ok(&mut places(pointer, 1)?[0])
}

pub(crate) unsafe fn put<T>(pointer: *mut T, value: T) -> Result {
    place(pointer).map(|place| _ = place.write(value))
}

/// With a count of zero, the pointer may be anything.
pub(crate) unsafe fn items<'a, T>(pointer: *const T, count: usize) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        _ => check(pointer, count).map(|()| slice::from_raw_parts(pointer, count)),
    }
}

/// Likewise.
pub(crate) unsafe fn places<'a, T>(
    pointer: *mut T,
    count: usize,
) -> Result<&'a mut [MaybeUninit<T>]> {
    match count {
        0 => Ok(&mut []),
        _ => check(pointer, count).map(|()| slice::from_raw_parts_mut(pointer.cast(), count)),
    }
}

/// C's memory may be uninitialized, which no reference may see.
pub(crate) unsafe fn zeroed<'a, T: bytemuck::Pod>(
    pointer: *mut T,
    count: usize,
) -> Result<&'a mut [T]> {
    let start = places(pointer, count)?.as_mut_ptr().cast::<T>();
    start.write_bytes(0, count);
    Ok(slice::from_raw_parts_mut(start, count))
}

/// Writes as many as there is `room` for, and how many there are in all.
pub(crate) unsafe fn list<T>(
    all: impl Iterator<Item = T>,
    first: *mut T,
    room: usize,
    count: *mut usize,
) -> Result {
    let (mut places, count) = (places(first, room)?.iter_mut(), place(count)?);
    let total = all
        .map(|item| places.next().map(|place| place.write(item)))
        .fold(0, |total, _| total + 1);
    count.write(total);
    match total <= room {
        true => Ok(()),
        false => Err(Fault::Argument(
            TsStatus::TsTooSmall,
            "there are more than there is room for",
        )),
    }
}
