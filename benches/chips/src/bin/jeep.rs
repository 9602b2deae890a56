//! Measures `jeep`: a frozen winning drive of `minnesota`, with the game's rules.

#![no_std]
#![no_main]

use bench_chips::{Meter, block};
use truestep::Capacity;
use truestep_game::{Game, Outcome, Replay, ReplayLevel};

static DRIVE: &[u8] = include_bytes!("../../jeep.replay");

const PAIRS: u32 = 13;
const CONTACTS: u32 = 13;

/// Not inlined, so that the stack that loading needs is free again before the first step.
#[inline(never)]
fn start(level: &'static [u8], capacity: Capacity) -> Game<&'static mut [u64], &'static [u8]> {
    let Ok(game) = Game::new(level, capacity, block(capacity)) else {
        defmt::panic!("the engine refused the level");
    };
    game
}

#[truestep_board::entry]
fn main() -> ! {
    let Ok(replay) = Replay::parse(DRIVE) else {
        defmt::panic!("jeep.replay does not open: run `cargo xtask bench freeze`");
    };
    let ReplayLevel::Embedded(level) = replay.level() else {
        defmt::panic!("jeep.replay does not hold its level");
    };
    // As in the other scenes, the smallest pools that the drive never fills.
    let capacity = level.capacity().pairs(PAIRS).contacts(CONTACTS);
    let mut game = start(level.bytes(), capacity);

    // Only the inputs are used, so that the scene outlives a change of rounding.
    let mut meter = Meter::start();
    for step in replay.steps() {
        meter.step(|| game.step(step.input));
        meter.hash(|| game.hash());
    }
    if game.outcome() != Outcome::Won {
        defmt::warn!("The inputs of `jeep` no longer win: `cargo xtask bench freeze` renews them.");
    }
    meter.finish(capacity)
}
