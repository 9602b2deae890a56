//! Plain data in bytes that have no alignment.

use bytemuck::{Pod, bytes_of, pod_read_unaligned};

use crate::{Error, GeometryError};

/// Item `index` of an array that starts at the first byte.
#[inline]
pub(crate) fn read<T: Pod>(bytes: &[u8], index: u32) -> T {
    let start = index as usize * size_of::<T>();
    pod_read_unaligned(&bytes[start..start + size_of::<T>()])
}

#[inline]
pub(crate) fn write<T: Pod>(bytes: &mut [u8], index: u32, value: &T) {
    let start = index as usize * size_of::<T>();
    bytes[start..start + size_of::<T>()].copy_from_slice(bytes_of(value));
}

/// The first `needed` bytes of geometry that is being checked.
pub(crate) fn prefix(bytes: &[u8], needed: u64) -> Result<&[u8], Error> {
    let found = usize::try_from(needed)
        .ok()
        .and_then(|end| bytes.get(..end));
    found.ok_or(Error::GeometryTooShort {
        needed,
        given: bytes.len(),
    })
}

/// The header of geometry that is being checked.
pub(crate) fn header<T: Pod>(bytes: &[u8], tag: [u8; 4]) -> Result<T, Error> {
    require(prefix(bytes, 4)? == tag, "tag")?;
    Ok(read(prefix(bytes, size_of::<T>() as u64)?, 0))
}

/// The first `needed` bytes of a builder's buffer.
pub(crate) fn room(out: &mut [u8], needed: usize) -> Result<&mut [u8], Error> {
    let given = out.len();
    out.get_mut(..needed)
        .ok_or(Error::BufferTooSmall { needed, given })
}

/// Refuses bytes whose `part` no builder would have written.
pub(crate) fn require(is_sound: bool, part: &'static str) -> Result<(), Error> {
    if is_sound {
        Ok(())
    } else {
        Err(GeometryError::Malformed(part).into())
    }
}

pub(crate) fn check_count(
    quantity: &'static str,
    given: usize,
    expected: usize,
) -> Result<(), Error> {
    if given == expected {
        Ok(())
    } else {
        Err(GeometryError::WrongCount {
            quantity,
            given,
            expected,
        }
        .into())
    }
}
