//! Times one scene in one engine: `time-ENGINE SCENE [STEPS]`.
//!
//! Prints one JSON object, which `cargo xtask bench desktop` reads.

#[cfg(feature = "truestep")]
pub mod world;

use std::env;
use std::process::ExitCode;
use std::time::Instant;

use bench_scenes::Scene;

/// An engine with a scene in it.
pub trait Engine {
    /// Builds the scene.
    fn new(scene: Scene) -> Self;

    /// The engine's name and how it is set.
    fn describe(&self) -> String;

    /// Advances by 1/60 s.
    fn step(&mut self);

    /// Where the scene's last body is, in metres.
    fn last_position(&self) -> [f64; 3];

    /// The widest gap between the anchors of a joint, in metres. Zero if there is none.
    fn widest_gap(&self) -> f64;
}

/// Runs the scene that the command line names.
pub fn main<E: Engine>() -> ExitCode {
    let Some(scene) = env::args().nth(1).as_deref().and_then(Scene::named) else {
        eprintln!(
            "usage: time-ENGINE pyramid|pile|big-pile|avalanche|net|chains|mini-pyramid|mini-pit|tiny"
        );
        return ExitCode::from(2);
    };
    let steps = env::args().nth(2).map(|word| word.parse());
    let Ok(steps @ 1..) = steps.unwrap_or(Ok(scene.steps())) else {
        eprintln!("the word after the scene is a number of steps, 1 or more");
        return ExitCode::from(2);
    };
    let mut engine = E::new(scene);
    let start = engine.last_position();

    let clock = Instant::now();
    for _ in 0..steps {
        engine.step();
    }
    let step_ms = clock.elapsed().as_secs_f64() * 1e3 / f64::from(steps);

    let end = engine.last_position();
    let squares = (0..3).map(|axis| (end[axis] - start[axis]).powi(2));
    let moved_mm = squares.sum::<f64>().sqrt() * 1e3;
    let gap_mm = engine.widest_gap() * 1e3;
    let engine = engine.describe();
    println!(
        r#"{{"engine": "{engine}", "step_ms": {step_ms}, "moved_mm": {moved_mm}, "gap_mm": {gap_mm}}}"#
    );
    ExitCode::SUCCESS
}
