//! The chip's RAM, as the linker script divides it: stack, statics, then the world's block.

use core::cell::Cell;
use core::slice;

use critical_section::Mutex;

use crate::chip::{STACK_PAINT_VALUE, heap_start};

unsafe extern "C" {
    static _stack_end: u32;
    static _stack_start: u32;
    static _statics_start: u8;
    static _block_end: u8;
}

/// All the RAM that neither the stack nor a static uses, zeroed. Only the first call gets it.
pub fn take_block() -> Option<&'static mut [u64]> {
    static TAKEN: Mutex<Cell<bool>> = Mutex::new(Cell::new(false));
    if critical_section::with(|section| TAKEN.borrow(section).replace(true)) {
        return None;
    }
    let start = heap_start().map_addr(|address| address.next_multiple_of(8));
    let start = start.cast::<u64>();
    let words = ((&raw const _block_end).addr() - start.addr()) / size_of::<u64>();
    // SAFETY: The linker script gives this aligned range to nothing else, `TAKEN` hands it
    // out once, and it is written before a reference to it exists.
    unsafe {
        start.write_bytes(0, words);
        Some(slice::from_raw_parts_mut(start, words))
    }
}

/// The bytes of RAM that statics use.
pub fn static_bytes() -> usize {
    heap_start().addr() - (&raw const _statics_start).addr()
}

/// The bytes of RAM that are set aside for the stack.
pub fn stack_bytes() -> usize {
    (&raw const _stack_start).addr() - (&raw const _stack_end).addr()
}

/// The most bytes of stack used since reset, found from the paint that start-up left on it.
pub fn stack_high_water() -> usize {
    let top = &raw const _stack_start;
    let mut word = &raw const _stack_end;
    // SAFETY: The words between the two symbols are RAM, and start-up painted all of them.
    while word < top && unsafe { word.read_volatile() } == STACK_PAINT_VALUE {
        word = word.wrapping_add(1);
    }
    top.addr() - word.addr()
}

/// Whether the stack has reached its last word, after which no result can be trusted.
pub(crate) fn stack_overflowed() -> bool {
    stack_high_water() == stack_bytes()
}
