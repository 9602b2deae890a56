//! Measures `jeep`: a frozen winning drive of `minnesota`, with the game's rules.

#![no_std]
#![no_main]

use bench_chips::{Meter, block};
use truestep_game::{Game, Outcome, Replay, ReplayLevel};

static DRIVE: &[u8] = include_bytes!("../../jeep.replay");

#[truestep_board::entry]
fn main() -> ! {
    let Ok(replay) = Replay::parse(DRIVE) else {
        defmt::panic!("jeep.replay does not open: run `cargo xtask bench freeze`");
    };
    let ReplayLevel::Embedded(level) = replay.level() else {
        defmt::panic!("jeep.replay does not hold its level");
    };
    let capacity = level.capacity();
    let Ok(mut game) = Game::new(level.bytes(), capacity, block(capacity)) else {
        defmt::panic!("the engine refused the level");
    };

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
