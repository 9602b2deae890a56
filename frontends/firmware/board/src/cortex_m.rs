//! Start-up and faults on a Cortex-M.

// For its critical section.
use cortex_m as _;
use cortex_m_rt::{ExceptionFrame, exception};
pub use cortex_m_rt::{STACK_PAINT_VALUE, entry, heap_start};

#[exception]
unsafe fn HardFault(frame: &ExceptionFrame) -> ! {
    defmt::error!("hard fault at {=u32:#010x}", frame.pc());
    crate::exit(false)
}
