//! Measures `slab`: a steel solid of 300 nodes, whose four loads change in every step.

#![no_std]
#![no_main]

use bench_chips::{Meter, block};
use truestep::{Real, World, WorldDef, vec3};
use truestep_game::Level;

static BAKED: &[u8] = include_bytes!("../../slab.level");

/// The nodes that slab.toml loads.
const LOADED: [u32; 4] = [152, 157, 290, 299];
const STEPS: u32 = 300;

#[truestep_board::entry]
fn main() -> ! {
    let Ok(level) = Level::parse(BAKED) else {
        defmt::panic!("slab.level does not open: run `cargo xtask bench freeze`");
    };
    let capacity = level.capacity();
    let world = World::with_baked(WorldDef::new(), capacity, block(capacity), BAKED);
    let built = world.and_then(|mut world| {
        let slab = world.add_baked_deformable(|baked| Level::parse(baked).ok()?.deformable(0))?;
        Ok((world, slab))
    });
    let Ok((world, slab)) = built else {
        defmt::panic!("the engine refused the slab");
    };
    Meter::start().measure(world, STEPS, |world| {
        let force = vec3!(1, -10, 1) * Real::from_num(100 + world.steps());
        for node in LOADED {
            defmt::assert!(world.set_load(slab, node, force).is_ok());
        }
    })
}
