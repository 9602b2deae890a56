//! Logs the program counter at a fixed interval of instructions.

use cortex_m::Peripherals;
use cortex_m::peripheral::SYST;
use cortex_m_rt::ExceptionFrame;

/// A prime, so that the samples do not keep time with a loop.
const INTERVAL_TICKS: u32 = 211;

/// Runs one step with sampling on, and marks its end in the log.
pub fn sample<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: The counter has set the timer up by now, and only reads it from then on.
    let mut systick = unsafe { Peripherals::steal() }.SYST;
    // The timer runs on between calls, so that the samples fall elsewhere in each step.
    if SYST::get_reload() != INTERVAL_TICKS - 1 {
        systick.set_reload(INTERVAL_TICKS - 1);
        systick.clear_current();
    }
    systick.enable_interrupt();
    let result = work();
    systick.disable_interrupt();
    defmt::info!("stepped");
    result
}

// SAFETY: cortex-m-rt leaves this name to the program. On entry to an exception the stack pointer
// is at the frame that the processor pushed, which `log` takes as its argument.
#[unsafe(no_mangle)]
#[unsafe(naked)]
extern "C" fn SysTick() {
    core::arch::naked_asm!("mov r0, sp", "push {{r4, lr}}", "bl {log}", "pop {{r4, pc}}", log = sym log);
}

extern "C" fn log(frame: &ExceptionFrame) {
    defmt::info!("pc={=u32}", frame.pc());
}
