//! A pit whose bodies are added, removed, blasted and rolled back at random. It is light enough for a million steps under
//! an emulator. `cargo xtask churn` runs it on every type of lane.

use truestep::{
    Blast, BodyDef, Capacity, Error, Lanes, Rng, Shape, Vec3, World, WorldDef, real, vec3,
};

const WALLS: usize = 5;
const CROWD: usize = 18;
const CAPACITY: Capacity = Capacity::new().bodies(32).contacts(256).pairs(256);

type Pit = World<Vec<u64>>;

/// A digest of every sixteenth state.
///
/// # Panics
/// If this processor lacks the lanes, a rollback changes the state, or too little happens to fill the lanes.
pub fn churn(steps: u32, lanes: Lanes) -> Result<u64, Error> {
    let (mut world, mut rng) = (pit()?, Rng::new(1));
    world.set_lanes(lanes);
    assert_eq!(world.lanes(), lanes);
    let mut past = vec![0; CAPACITY.bytes()];
    world.snapshot(&mut past)?;
    let (mut past_hash, mut digest, mut busy_steps) = (world.hash(), 0_u64, 0);
    for step in 0..steps {
        match rng.below(200) {
            0..20 => add_or_remove(&mut world, &mut rng)?,
            20 => {
                _ = world.blast(Blast::new(
                    anywhere(&mut rng),
                    rng.between(real!(0), real!(8)),
                    real!(3),
                ))?
            }
            21..27 => past_hash = world.snapshot(&mut past).map(|_| world.hash())?,
            27..29 => {
                world.restore(&past)?;
                assert_eq!(world.hash(), past_hash);
            }
            _ => {}
        }
        busy_steps += u32::from(world.step().contacts > 16);
        if step % 16 == 15 {
            digest = digest.rotate_left(1) ^ world.hash();
        }
    }
    assert!(busy_steps > steps / 2, "only {busy_steps} steps were busy");
    Ok(digest ^ world.hash())
}

fn pit() -> Result<Pit, Error> {
    let mut world = World::new(WorldDef::new(), CAPACITY, vec![0; CAPACITY.words()])?;
    world.add_body(BodyDef::fixed(Shape::plane()))?;
    for side in [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z] {
        world.add_body(BodyDef::fixed(Shape::cuboid(vec3!(2.4, 60, 2.4))).at(side * real!(2.4)))?;
    }
    Ok(world)
}

fn anywhere(rng: &mut Rng) -> Vec3 {
    rng.direction() * real!(0.8) + vec3!(0, 1.2, 0)
}

fn add_or_remove(world: &mut Pit, rng: &mut Rng) -> Result<(), Error> {
    let leaving = world
        .bodies()
        .nth(WALLS + rng.below(CROWD as u32) as usize)
        .map(|body| body.id());
    if let Some(id) = leaving.filter(|_| world.bodies().count() == WALLS + CROWD) {
        return world.remove_body(id);
    }
    let size = rng.between(real!(0.2), real!(0.4));
    let shape = match rng.below(6) {
        0 | 1 => Shape::cube(size * 2),
        2 => Shape::capsule(size / 2, size),
        _ => Shape::sphere(size),
    };
    let body = BodyDef::dynamic(shape)
        .at(anywhere(rng))
        .rotated(rng.rotation());
    world
        .add_body(body.restitution(rng.between(real!(0), real!(0.5))))
        .map(drop)
}

/// For a module of WebAssembly, which has no arguments.
#[cfg(target_arch = "wasm32")]
#[allow(unsafe_code, reason = "the module has no other symbol of this name")]
#[unsafe(no_mangle)]
pub extern "C" fn churn_on_simd128(steps: u32) -> u64 {
    churn(steps, Lanes::Simd128).expect("every call is valid")
}
