//! `cargo xtask features`: leaving a system out of the engine must change no bit of a scene without it.

use anyhow::{Result, ensure};

use crate::shell::{Run, cargo};

/// Each is built alone. Between them, every feature is both on and off.
const SETS: [&[&str]; 4] = [
    &[],
    &["terrain"],
    &["forces", "joints", "vehicles"],
    &["meshes", "shapes"],
];

pub fn run() -> Result<()> {
    for systems in SETS {
        let features = systems.join(",");
        let lean = hash(systems, &["--no-default-features", "--features", &features])?;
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
        .args([
            "run",
            "--quiet",
            "--package",
            "truestep",
            "--example",
            "systems",
        ])
        // Five builds are quicker unoptimized.
        .args(["--config", "profile.dev.package.truestep.opt-level=0"])
        .args(options)
        .arg("--")
        .args(systems)
        .read()?;
    Ok(printed.trim().to_owned())
}
