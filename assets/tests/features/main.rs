//! What a level's source can ask for, from its keys to what it does in play.

mod decks;
mod decomposition;
mod deformables;
mod formulas;
mod fracture;
mod layers;
mod limits;
mod looks;
mod mechanisms;
mod mistakes;
mod scatter;
mod shapes;
mod soft_bodies;
mod structures;
#[path = "../support/mod.rs"]
mod support;
mod triggers;
mod trims;

use support::{TestGame, assert_same_simulation, bake, start};
use truestep::{BodyDef, Geometry, Shape, real, vec3};
use truestep_game::{Input, Level};

/// Two named balls, 2 m apart.
const TWO: &str = "
[[body]]\nname = 'a'\nshape = { type = 'sphere', radius = 0.5 }
[[body]]\nname = 'b'\nshape = { type = 'sphere', radius = 0.5 }\nposition = [2, 0, 0]\n";
const BALLS: [BodyDef; 2] = [
    BodyDef::dynamic(Shape::sphere(real!(0.5))),
    BodyDef::dynamic(Shape::sphere(real!(0.5))).at(vec3!(2, 0, 0)),
];
const WEIGHTLESS: &str = "world = { gravity = [0, 0, 0] }\n";

fn play(source: &str, steps: u32) -> TestGame {
    let mut game = start(bake(source));
    (0..steps).for_each(|_| _ = game.step(Input::NONE));
    game
}

fn geometry(game: &TestGame) -> Geometry<'_> {
    game.world().geometries().next().unwrap().1
}
