//! Counts instructions under QEMU's `-icount`, where a chip's clock advances with each instruction.

#[cfg_attr(target_arch = "arm", path = "systick.rs")]
#[cfg_attr(target_arch = "riscv32", path = "minstret.rs")]
mod clock;

/// Long enough that one tick of error is 3 parts in 100,000.
const CALIBRATION_INSTRUCTIONS: u32 = 2_000_000;

/// Measures code in instructions, to within one tick: 40 on `mps2-an386`, 62.5 on `microbit` and
/// 1 on `virt`.
///
/// On a real Cortex-M a tick is a cycle, and the result is not a count of instructions.
pub struct InstructionCounter {
    calibration_ticks: u32,
}

impl InstructionCounter {
    /// Starts the clock and times a loop of known length.
    pub fn start() -> Self {
        clock::start();
        let (calibration_ticks, ()) = ticks(|| clock::spin(CALIBRATION_INSTRUCTIONS));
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
    let before = clock::now();
    let result = fenced(work);
    (clock::since(before), result)
}

/// Keeps the compiler from moving work out from between the two readings, or dropping it.
#[inline(never)]
fn fenced<T>(work: impl FnOnce() -> T) -> T {
    core::hint::black_box(core::hint::black_box(work)())
}
