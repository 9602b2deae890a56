//! The clock of a RISC-V: its count of retired instructions.

use riscv::register::minstret;

/// It runs from reset.
pub fn start() {}

pub fn now() -> u32 {
    minstret::read() as u32
}

pub fn since(before: u32) -> u32 {
    now().wrapping_sub(before)
}

#[allow(unsafe_code, reason = "only assembly has a known length")]
pub fn spin(instructions: u32) {
    // SAFETY: The loop changes one register, and touches no memory.
    unsafe {
        core::arch::asm!(
            "2: addi {turns}, {turns}, -1",
            "bnez {turns}, 2b",
            turns = inout(reg) instructions / 2 => _,
            options(nostack),
        );
    }
}
