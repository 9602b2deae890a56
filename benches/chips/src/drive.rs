//! A frozen winning drive of `minnesota`.

use truestep_game::{Game, Replay, ReplayLevel};

static DRIVE: &[u8] = include_bytes!("../jeep.replay");

const PAIRS: u32 = 13;
const CONTACTS: u32 = 13;

/// The drive, and its game at step 0. Not inlined, so that the stack that loading needs is free again before that.
#[inline(never)]
pub fn start() -> (Replay<'static>, Game<&'static mut [u64], &'static [u8]>) {
    let Ok(replay) = Replay::parse(DRIVE) else {
        defmt::panic!("jeep.replay does not open: run `cargo xtask bench freeze`");
    };
    let ReplayLevel::Embedded(level) = replay.level() else {
        defmt::panic!("jeep.replay does not hold its level");
    };
    // As in the other scenes, the smallest pools that the drive never fills.
    let capacity = level.capacity().pairs(PAIRS).contacts(CONTACTS);
    let Ok(game) = Game::new(level.as_bytes(), capacity, crate::block(capacity)) else {
        defmt::panic!("the engine refused the level");
    };
    (replay, game)
}
