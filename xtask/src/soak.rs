//! `cargo xtask soak`: the soak test, the deformables' extremes and the tests of levels and matches, for longer than `cargo test` runs them, and then in full
//! each check that CI runs with `--short`.

use std::process::Command;

use anyhow::Result;

use crate::shell::{Run, all_of, cargo, root};

/// `cargo test` has already run more.
const SHORT_STEPS: u32 = 1000;
const FULL_STEPS: u32 = 60_000;

const FULL_CHECKS: [&[&str]; 12] = [
    &["features"],
    &["cross"],
    &["c"],
    &["bench", "rollback"],
    &["bench", "check"],
    &["bench", "desktop", "--rounds=1"],
    &["bench", "scale", "--rounds=1"],
    &["bench", "import"],
    &["bench", "draw"],
    &["bench", "levels"],
    &["windows"],
    &["web", "--test"],
];

pub fn run(short: bool) -> Result<()> {
    let steps = if short { SHORT_STEPS } else { FULL_STEPS };
    // No package is named, so that this reuses what a plain `cargo test` built.
    cargo()
        .args(["test", "--test", "soak"])
        .env("TRUESTEP_SOAK_STEPS", steps.to_string())
        .run()?;
    if short {
        return Ok(());
    }
    cargo()
        .args(["test", "--test", "deformables", "extremes"])
        .env("TRUESTEP_SOAK_STEPS", steps.to_string())
        .run()?;
    cargo()
        .args([
            "test", "--test", "goldens", "--test", "game", "--test", "driving", "--test", "matches",
        ])
        .env("TRUESTEP_SOAK_LEVELS", "1")
        .run()?;
    let checks = FULL_CHECKS.map(|task| cargo().arg("xtask").args(task).run());
    let packages = Command::new("bash").arg(root().join(".ci/packages")).run();
    all_of(checks.into_iter().chain([packages]))
}
