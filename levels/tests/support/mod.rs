//! Playing a built-in level and finding its bodies.

#![allow(dead_code, reason = "each test program uses a part")]

use truestep::Body;
use truestep_game::{Game, Input};
use truestep_levels::BuiltIn;

pub type TestGame = Game<Vec<u64>, &'static [u8]>;

/// With the pools that a chip has.
pub fn start(level: &BuiltIn) -> TestGame {
    let capacity = level.level().capacity();
    Game::new(level.baked, capacity, vec![0; capacity.words()]).unwrap()
}

pub fn find<'a>(game: &'a TestGame, name: &str) -> Option<Body<'a>> {
    let is_named = |body: &Body<'_>| {
        game.slot_of(body.id())
            .and_then(|slot| game.level().body_name(slot))
            == Some(name)
    };
    game.world().bodies().find(is_named)
}

pub fn body<'a>(game: &'a TestGame, name: &str) -> Body<'a> {
    find(game, name).unwrap_or_else(|| panic!("no body is named {name}"))
}

/// Whether `cargo xtask soak` has asked for the long form of each test.
pub fn is_soak() -> bool {
    std::env::var_os("TRUESTEP_SOAK_LEVELS").is_some()
}

/// No step may raise a flag.
pub fn hold(game: &mut TestGame, input: Input, steps: u32) {
    for _ in 0..steps {
        let flags = game.step(input).flags;
        assert!(flags.is_empty(), "step {}: {flags:?}", game.steps());
    }
}

pub fn variable(game: &TestGame, name: &str) -> f64 {
    game.variable(name).unwrap().to_num()
}
