//! The clock of a Cortex-M.

use cortex_m::Peripherals;
use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;

/// SysTick counts down through 24 bits.
const TICK_MASK: u32 = (1 << 24) - 1;

pub fn start() {
    let mut systick = defmt::unwrap!(Peripherals::take()).SYST;
    systick.set_clock_source(SystClkSource::Core);
    systick.set_reload(TICK_MASK);
    systick.clear_current();
    systick.enable_counter();
}

pub fn now() -> u32 {
    SYST::get_current()
}

pub fn since(before: u32) -> u32 {
    before.wrapping_sub(now()) & TICK_MASK
}

#[allow(unsafe_code, reason = "only assembly has a known length")]
pub fn spin(instructions: u32) {
    // SAFETY: The loop changes one register and the flags, and touches no memory.
    unsafe {
        core::arch::asm!(
            "2: subs {turns}, #1",
            "bne 2b",
            turns = inout(reg) instructions / 2 => _,
            options(nostack),
        );
    }
}
