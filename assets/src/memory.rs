//! Allocations whose size a file decides. Too little memory is then an error, and not an abort.

use std::fmt::Display;

use crate::Outcome;

/// How that error starts.
pub(crate) const LACK: &str = "no memory for";

/// An empty list with room for `count` items, which are `what`.
pub(crate) fn room<T>(count: usize, what: impl Display) -> Outcome<Vec<T>> {
    let mut items = Vec::new();
    match items.try_reserve_exact(count) {
        Ok(()) => Ok(items),
        Err(_) => {
            let mebibytes = count.saturating_mul(size_of::<T>()) >> 20;
            Err(format!("{LACK} {what} ({mebibytes} MiB)"))
        }
    }
}

/// The same for a picture's columns and rows.
pub(crate) fn for_pixels<T>([columns, rows]: [usize; 2]) -> Outcome<Vec<T>> {
    room(
        columns * rows,
        format_args!("its {columns} x {rows} pixels"),
    )
}

pub(crate) fn zeros<T: Clone + Default>(count: usize, what: impl Display) -> Outcome<Vec<T>> {
    let mut items = room(count, what)?;
    items.resize(count, T::default());
    Ok(items)
}

pub(crate) fn for_world(capacity: truestep::Capacity) -> Outcome<Vec<u64>> {
    zeros(capacity.words(), "its pools")
}
