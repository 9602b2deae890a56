//! Rolls the dice on a Cortex-M0, and reports through semihosting.

#![no_std]
#![no_main]

use cortex_m as _; // Links the critical section that `hprintln` needs.
use cortex_m_rt::entry;
use cortex_m_semihosting::{debug, hprintln};
use dice::Tray;

#[entry]
fn main() -> ! {
    // `entry` makes this a safe `&'static mut`. As it is a static, the linker checks that it fits.
    static mut TRAY: Tray = Tray::new();

    for seed in 1..=3 {
        hprintln!("{}", dice::roll(seed, TRAY).expect("the scene is valid"));
    }
    exit(debug::EXIT_SUCCESS)
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    hprintln!("{}", info);
    exit(debug::EXIT_FAILURE)
}

fn exit(status: debug::ExitStatus) -> ! {
    // A debugger may let the program go on.
    loop {
        debug::exit(status);
    }
}
