//! Records that may be long, and that borrow their lists from the file.

use bytemuck::Pod;
use truestep::Items;

use super::{Sink, Wire, narrow, read};

/// A count, where each ends, and then the items: so any one is found at once.
pub(crate) fn write_blobs<T>(items: &[T], write: fn(&T, &mut Sink), sink: &mut Sink) {
    if items.is_empty() {
        return;
    }
    narrow(items.len()).write(sink);
    let mut end = 0_usize;
    for item in items {
        write(item, &mut |bytes| end = end.saturating_add(bytes.len()));
        narrow(end).write(sink);
    }
    items.iter().for_each(|item| write(item, sink));
}

/// Blobs that are each written in a way of their own.
pub(crate) fn write_parts(parts: &[&dyn Fn(&mut Sink)], sink: &mut Sink) {
    write_blobs(parts, |part, sink| part(sink), sink);
}

pub(crate) fn blob(mut section: &[u8], index: u32) -> Option<&[u8]> {
    let count = read::<u32>(&mut section)? as usize;
    let ends = section.split_off(..count.checked_mul(4)?)?.as_chunks().0;
    let end = |index: u32| Some(u32::from_le_bytes(*ends.get(index as usize)?) as usize);
    section.get(index.checked_sub(1).map_or(Some(0), end)?..end(index)?)
}

/// How many items [`write_blobs`] wrote.
pub(crate) fn blob_count(mut section: &[u8]) -> u32 {
    read(&mut section).unwrap_or(0)
}

/// Their length, and then the bytes.
pub(crate) fn write_bytes(bytes: &[u8], sink: &mut Sink) {
    write_sized(sink, &|sink| sink(bytes));
}

/// The same, of the bytes that `write` makes.
pub(crate) fn write_sized(sink: &mut Sink, write: &dyn Fn(&mut Sink)) {
    let mut length = 0_usize;
    write(&mut |bytes| length = length.saturating_add(bytes.len()));
    narrow(length).write(sink);
    write(sink);
}

pub(crate) fn read_bytes<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = read::<u32>(bytes)?;
    bytes.split_off(..length as usize)
}

/// Reads what [`write_bytes`] wrote, if it is whole items.
pub(crate) fn read_items<'a, T: Pod>(bytes: &mut &'a [u8]) -> Option<Items<'a, T>> {
    let own = read_bytes(bytes).filter(|own| own.len().is_multiple_of(size_of::<T>()));
    own.map(Items::from_bytes)
}
