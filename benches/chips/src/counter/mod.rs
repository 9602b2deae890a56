//! Counts instructions under QEMU's `-icount`, where SysTick advances with each instruction.

use cortex_m::peripheral::SYST;
use cortex_m::peripheral::syst::SystClkSource;

/// SysTick counts down through 24 bits.
const TICK_MASK: u32 = (1 << 24) - 1;

/// Long enough that one tick of error is 3 parts in 100,000.
const CALIBRATION_INSTRUCTIONS: u32 = 2_000_000;

/// Measures code in instructions, to within one tick: 40 on `mps2-an386`, 62.5 on `microbit`.
///
/// On a real chip a tick is a cycle, and the result is not a count of instructions.
pub struct InstructionCounter {
    calibration_ticks: u32,
}

impl InstructionCounter {
    /// Starts SysTick and times a loop of known length.
    pub fn start(systick: &mut SYST) -> Self {
        systick.set_clock_source(SystClkSource::Core);
        systick.set_reload(TICK_MASK);
        systick.clear_current();
        systick.enable_counter();
        let (calibration_ticks, ()) = ticks(|| spin(CALIBRATION_INSTRUCTIONS));
        Self { calibration_ticks }
    }

    /// Runs `work`, which must take under 600 million instructions, and counts them.
    pub fn count<T>(&self, work: impl FnOnce() -> T) -> (u32, T) {
        let (ticks, result) = ticks(work);
        let scaled = u64::from(ticks) * u64::from(CALIBRATION_INSTRUCTIONS);
        ((scaled / u64::from(self.calibration_ticks)) as u32, result)
    }
}

fn ticks<T>(work: impl FnOnce() -> T) -> (u32, T) {
    let before = SYST::get_current();
    let result = fenced(work);
    let after = SYST::get_current();
    (before.wrapping_sub(after) & TICK_MASK, result)
}

/// Keeps the compiler from moving work out from between the two readings, or dropping it.
#[inline(never)]
fn fenced<T>(work: impl FnOnce() -> T) -> T {
    core::hint::black_box(core::hint::black_box(work)())
}

#[allow(unsafe_code, reason = "only assembly has a known length")]
fn spin(instructions: u32) {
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
