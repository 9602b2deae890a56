//! Runs some steps of a scene and prints the state's hash: `hash-truestep SCENE STEPS [scalar]`.

use std::env;
use std::process::ExitCode;

use bench_desktop::world;
use bench_scenes::Scene;
use truestep::Lanes;

fn main() -> ExitCode {
    let Some((scene, steps, lanes)) = arguments() else {
        eprintln!("usage: hash-truestep SCENE STEPS [scalar]");
        return ExitCode::from(2);
    };
    let (mut world, _) = world::build(scene, scene.capacity());
    world.set_lanes(lanes);
    for _ in 0..steps {
        world::step(&mut world);
    }
    println!("lanes={} state={:016x}", world.lanes().name(), world.hash());
    ExitCode::SUCCESS
}

fn arguments() -> Option<(Scene, u32, Lanes)> {
    let mut words = env::args().skip(1);
    let scene = Scene::named(&words.next()?)?;
    let steps = words.next()?.parse().ok()?;
    let lanes = match words.next().as_deref() {
        None => Lanes::widest(),
        Some("scalar") => Lanes::Scalar,
        Some(_) => return None,
    };
    Some((scene, steps, lanes))
}
