//! Playing a built-in level and finding its bodies.

#![allow(dead_code, reason = "each test program uses a part")]

use truestep::Body;
use truestep_game::Game;
use truestep_levels::BuiltIn;

pub type TestGame = Game<Vec<u64>, &'static [u8]>;

/// With the pools that a chip has.
pub fn start(level: &BuiltIn) -> TestGame {
    let capacity = level.level().capacity();
    Game::new(level.baked, capacity, vec![0; capacity.words()]).unwrap()
}

pub fn find<'a>(game: &'a TestGame, name: &str) -> Option<Body<'a>> {
    let is_named =
        |body: &Body<'_>| game.level().body_name(body.id().index() as usize) == Some(name);
    game.world().bodies().find(is_named)
}

pub fn body<'a>(game: &'a TestGame, name: &str) -> Body<'a> {
    find(game, name).unwrap_or_else(|| panic!("no body is named {name}"))
}
