//! `cargo xtask soak`: the soak test, the deformables' extremes and the tests of levels and matches, for longer than `cargo test` runs them; the churn;
//! and then in full each check that CI runs with `--short`.

use std::process::Command;
use std::thread;

use anyhow::Result;

use crate::churn;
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
    if short {
        return tests(&["--test", "soak"], "TRUESTEP_SOAK_STEPS", SHORT_STEPS);
    }
    // Both keep only one core busy.
    thread::scope(|scope| {
        let churned = scope.spawn(|| churn::run(churn::STEPS));
        all_of([long_tests(), churned.join().expect("it does not panic")])
    })?;
    let checks = FULL_CHECKS.map(|task| cargo().arg("xtask").args(task).run());
    let packages = Command::new("bash").arg(root().join(".ci/packages")).run();
    all_of(checks.into_iter().chain([packages]))
}

fn long_tests() -> Result<()> {
    let levels = [
        "--test=goldens",
        "--test=game",
        "--test=driving",
        "--test=matches",
    ];
    tests(&["--test", "soak"], "TRUESTEP_SOAK_STEPS", FULL_STEPS)?;
    tests(
        &["--test", "deformables", "extremes"],
        "TRUESTEP_SOAK_STEPS",
        FULL_STEPS,
    )?;
    tests(&levels, "TRUESTEP_SOAK_LEVELS", 1)
}

/// No package is named, so that this reuses what a plain `cargo test` built.
fn tests(which: &[&str], variable: &str, value: u32) -> Result<()> {
    cargo()
        .arg("test")
        .args(which)
        .env(variable, value.to_string())
        .run()
}
