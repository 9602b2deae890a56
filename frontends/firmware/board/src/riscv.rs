//! Start-up and faults on a 32-bit RISC-V.

use riscv::register::{mcause, mepc};
use riscv_rt::TrapFrame;
pub use riscv_rt::{entry, heap_start};

/// What a word of the stack holds until it is used.
pub const STACK_PAINT_VALUE: u32 = 0xcccc_cccc;

// riscv-rt calls this before anything is on the stack.
core::arch::global_asm!(
    ".section .text.__pre_init, \"ax\"",
    ".global __pre_init",
    "__pre_init:",
    "la t0, _stack_end",
    "li t1, {paint}",
    "1: sw t1, 0(t0)",
    "addi t0, t0, 4",
    "bltu t0, sp, 1b",
    "ret",
    paint = const STACK_PAINT_VALUE,
);

// SAFETY: riscv-rt leaves this name to the program, and calls it with this argument.
#[unsafe(export_name = "ExceptionHandler")]
extern "C" fn exception(_: &TrapFrame) -> ! {
    let (cause, place) = (mcause::read().code(), mepc::read());
    defmt::error!("exception {=usize} at {=usize:#010x}", cause, place);
    crate::exit(false)
}
