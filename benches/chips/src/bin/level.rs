//! Measures any level on a Cortex-M4, from a recording that QEMU has put in its memory. So one image serves them all.

#![no_std]
#![no_main]

use bench_chips::Meter;
use truestep_game::{Game, Replay, ReplayLevel};

/// Of the recording's length, which its bytes follow: the board's PSRAM, which no memory map here uses.
const RECORDING: usize = 0x2100_0000;

#[allow(unsafe_code, reason = "the recording is not part of the image")]
fn recording() -> &'static [u8] {
    let start = core::ptr::with_exposed_provenance::<u32>(RECORDING);
    // SAFETY: `cargo xtask bench levels` loads a length and so many bytes there, and nothing writes to them.
    unsafe { core::slice::from_raw_parts(start.add(1).cast(), start.read() as usize) }
}

#[truestep_board::entry]
fn main() -> ! {
    let Ok((replay, ReplayLevel::Embedded(level))) =
        Replay::parse(recording()).map(|replay| (replay, replay.level()))
    else {
        defmt::panic!("no recording that holds its level was loaded");
    };
    let capacity = level.capacity();
    let Ok(mut game) = Game::new(level.as_bytes(), capacity, bench_chips::block(capacity)) else {
        defmt::panic!("the engine refused the level");
    };
    let mut meter = Meter::start();
    for step in replay.iter() {
        meter.step(|| game.step(step.inputs));
    }
    defmt::assert!(
        game.hash() == replay.final_hash(),
        "it ends with another hash than the host"
    );
    meter.finish(capacity.bytes())
}
