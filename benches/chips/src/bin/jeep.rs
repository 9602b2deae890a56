//! Measures `jeep`: a frozen winning drive of `minnesota`, with the game's rules.

#![no_std]
#![no_main]

use bench_chips::{Meter, drive};
use truestep_game::Outcome;

#[truestep_board::entry]
fn main() -> ! {
    let (replay, mut game) = drive::start();
    // Only the inputs are used, so that the scene outlives a change of rounding.
    let mut meter = Meter::start();
    for step in replay.iter() {
        meter.step(|| game.step(step.inputs));
        meter.hash(|| game.hash());
    }
    if game.outcome() != Outcome::Won {
        defmt::warn!("The inputs of `jeep` no longer win: `cargo xtask bench freeze` renews them.");
    }
    meter.finish(game.world().capacity().bytes())
}
