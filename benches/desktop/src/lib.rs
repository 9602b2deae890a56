//! Times one scene in one engine: `time-ENGINE SCENE [STEPS]`.
//!
//! Prints one JSON object, which `cargo xtask bench desktop` reads.

#[cfg(feature = "truestep")]
pub mod world;

use std::env;
use std::process::ExitCode;
use std::time::Instant;

use bench_scenes::{METRE, Scene, Sheet};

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

    /// Where the nodes of the scene's cloth or soft cube are, in metres. Those of a cloth go row by row.
    fn nodes(&self) -> Vec<[f64; 3]>;
}

/// Runs the scene that the command line names.
pub fn main<E: Engine>() -> ExitCode {
    let Some(scene) = env::args().nth(1).as_deref().and_then(Scene::named) else {
        eprintln!("usage: time-ENGINE SCENE, which docs/performance.md lists");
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
    let moved_mm = distance(start, end) * 1e3;
    let gap_mm = engine.widest_gap() * 1e3;
    let height_mm = height(&engine.nodes()) * 1e3;
    let stretch = scene
        .sheet()
        .map_or(0.0, |sheet| stretch(&engine.nodes(), sheet));
    let engine = engine.describe();
    println!(
        r#"{{"engine": "{engine}", "step_ms": {step_ms}, "moved_mm": {moved_mm}, "gap_mm": {gap_mm}, "height_mm": {height_mm}, "stretch": {stretch}}}"#
    );
    ExitCode::SUCCESS
}

fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    let squares = (0..3).map(|axis| (a[axis] - b[axis]).powi(2));
    squares.sum::<f64>().sqrt()
}

/// From the lowest node to the highest.
fn height(nodes: &[[f64; 3]]) -> f64 {
    let heights = || nodes.iter().map(|node| node[1]);
    let [low, high] = [f64::min, f64::max].map(|pick| heights().reduce(pick).unwrap_or(0.0));
    high - low
}

/// The greatest strain of a thread between two nodes.
fn stretch(nodes: &[[f64; 3]], sheet: Sheet) -> f64 {
    let side = sheet.nodes as usize;
    let rest = f64::from(sheet.side) / f64::from(METRE) / f64::from(sheet.nodes - 1);
    let along = (1..nodes.len()).filter(|node| node % side > 0);
    let threads = (along.map(|node| [node - 1, node]))
        .chain((side..nodes.len()).map(|node| [node - side, node]));
    let strains = threads.map(|[a, b]| distance(nodes[a], nodes[b]) / rest - 1.0);
    strains.fold(0.0, f64::max)
}
