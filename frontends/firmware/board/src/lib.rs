//! What a program needs on a bare Cortex-M or RISC-V: start-up, memory, a log and an exit status.
//!
//! The log and the exit status go through semihosting, so an emulator or a debug probe must be
//! attached.

#![no_std]

#[allow(unsafe_code, reason = "start-up code: the run-time calls it by name")]
#[cfg_attr(target_arch = "arm", path = "cortex_m.rs")]
#[cfg_attr(target_arch = "riscv32", path = "riscv.rs")]
mod chip;
#[allow(
    unsafe_code,
    reason = "start-up code: only the linker knows where things are"
)]
pub mod ram;

use core::panic::PanicInfo;

use defmt_semihosting as _;

pub use crate::chip::entry;

/// Stops the program, with status 0 for success and 1 for failure.
///
/// A stack that ran out is a failure too: not every chip faults on a write below its RAM.
pub fn exit(success: bool) -> ! {
    if ram::stack_overflowed() {
        defmt::error!("the stack overflowed");
        semihosting::process::exit(1)
    }
    semihosting::process::exit(i32::from(!success))
}

/// Logs the place only: formatting the message would put `core::fmt` in every image.
#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    if let Some(place) = info.location() {
        defmt::error!("panic at {=str}:{=u32}", place.file(), place.line());
    }
    exit(false)
}

/// Stops after `defmt::panic!`, which has logged its message already.
#[defmt::panic_handler]
fn defmt_panic() -> ! {
    exit(false)
}
