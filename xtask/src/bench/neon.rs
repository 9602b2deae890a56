//! Counts the instructions of a step on aarch64 under QEMU, on NEON and on the scalar lane.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{desktop, folder, verdict};
use crate::figures::field;
use crate::shell::{Run, cargo, target_dir};
use crate::table::{markdown, thousands};
use crate::target::{AARCH64, rustc_fact};

/// Enough for the bodies of every scene to land.
pub const STEPS: u32 = 150;

const WATER: &str = "dam-break";
const PARTICLES: u64 = 4096;
/// Instructions a particle and step.
const PARTICLE_GOAL: u64 = 12_000;

pub fn run(steps: u32) -> Result<()> {
    let plugin = build_plugin()?;
    let program = desktop::build(
        AARCH64.cargo("build")?,
        "hash-truestep",
        "truestep",
        "release",
        "",
    )?;
    let mut rows = Vec::new();
    let mut water = String::new();
    // Chains are solved whole, on no lanes.
    let scenes = desktop::SCENES.into_iter().map(|(scene, _)| scene);
    for scene in scenes.filter(|&scene| scene != "chains").chain([WATER]) {
        let count = |lanes, steps| count(&plugin, &program, scene, lanes, steps);
        let (building, _) = count("scalar", 0)?;
        let (scalar, scalar_state) = count("scalar", steps)?;
        let (neon, neon_state) = count("neon", steps)?;
        ensure!(
            neon_state == scalar_state,
            "`{scene}` ends with the hash {neon_state} on NEON, and {scalar_state} on the scalar lane"
        );
        let [scalar, neon] =
            [scalar, neon].map(|all| all.saturating_sub(building) / u64::from(steps));
        if scene == WATER {
            let each = neon / PARTICLES;
            water = format!(
                "`{WATER}` takes {} a particle on NEON (goal {}, {}).",
                thousands(each),
                thousands(PARTICLE_GOAL),
                verdict(each <= PARTICLE_GOAL)
            );
        }
        rows.push([
            format!("`{scene}`"),
            thousands(scalar),
            thousands(neon),
            format!("{:.2}", neon as f64 / scalar as f64),
        ]);
    }
    println!(
        "\n{}",
        markdown(["scene", "scalar", "NEON", "ratio"], &rows)
    );
    let rust = rustc_fact("release")?;
    println!("Mean instructions of the first {steps} steps, with Rust {rust}.\n{water}");
    Ok(())
}

fn build_plugin() -> Result<PathBuf> {
    cargo()
        .current_dir(folder())
        .args(["build", "--release", "--package", "bench-tally"])
        .run()?;
    Ok(target_dir().join("release/libbench_tally.so"))
}

/// The instructions of a whole run, and its last hash.
fn count(
    plugin: &Path,
    program: &Path,
    scene: &str,
    lanes: &str,
    steps: u32,
) -> Result<(u64, String)> {
    let output = AARCH64
        .emulator()
        .arg("-plugin")
        .args([plugin, program])
        .args([scene, &steps.to_string()])
        .args((lanes == "scalar").then_some(lanes))
        .read()?;
    let used: String = field(&output, "lanes")?;
    ensure!(used == lanes, "`{scene}` ran on {used} lanes, not {lanes}");
    Ok((field(&output, "instructions")?, field(&output, "state")?))
}
