//! Measures `flag`.

#![no_std]
#![no_main]

use bench_chips::{Meter, block};
use bench_scenes::Scene;

#[truestep_board::entry]
fn main() -> ! {
    let capacity = const { Scene::Flag.capacity() };
    let built = Scene::Flag.build(block(capacity), []);
    let Ok(world) = built.and_then(|(mut world, _)| Scene::hoist(&mut world).map(|()| world))
    else {
        defmt::panic!("the engine refused the scene");
    };
    Meter::start().measure(world, Scene::Flag.steps(), |_| {})
}
