//! `cargo xtask features`: leaving a system out of the engine must change no bit of a scene without it.

use anyhow::{Result, ensure};

use crate::shell::{Run, cargo};

/// Each is built alone. Between them, every feature is both on and off.
const SETS: [&[&str]; 4] = [
    &[],
    &["fluids", "soft-bodies", "structures", "terrain"],
    &["cloth", "forces", "joints", "vehicles"],
    &["fracture", "meshes", "shapes"],
];

/// Four builds are quicker unoptimized.
const LEAN: [&str; 4] = [
    "--package=truestep",
    "--config=profile.dev.package.truestep.opt-level=0",
    "--no-default-features",
    "--features",
];

pub fn run(is_short: bool) -> Result<()> {
    for systems in SETS.into_iter().step_by(if is_short { 2 } else { 1 }) {
        let features = systems.join(",");
        let lean = hash(systems, &[&LEAN[..], &[&features]].concat())?;
        // With no package named, this is what `cargo test` built.
        let full = hash(systems, &[])?;
        ensure!(
            lean == full,
            "with only [{features}] the hash is {lean}, but with every feature it is {full}"
        );
        println!("[{features}]: {full}, with and without the other features");
    }
    Ok(())
}

fn hash(systems: &[&str], options: &[&str]) -> Result<String> {
    let printed = cargo()
        .args(["run", "--quiet", "--example", "systems"])
        .args(options)
        .arg("--")
        .args(systems)
        .read()?;
    Ok(printed.trim().to_owned())
}
