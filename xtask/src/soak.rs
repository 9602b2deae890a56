//! `cargo xtask soak`: the soak test, for longer than `cargo test` runs it.

use anyhow::Result;

use crate::shell::{Run, cargo};

/// About 20 seconds on two cores.
const SHORT_STEPS: u32 = 20_000;
/// About 3 minutes on two cores.
const FULL_STEPS: u32 = 200_000;

pub fn run(short: bool) -> Result<()> {
    let steps = if short { SHORT_STEPS } else { FULL_STEPS };
    // No package is named, so that this reuses what a plain `cargo test` built.
    cargo()
        .args(["test", "--test", "soak"])
        .env("TRUESTEP_SOAK_STEPS", steps.to_string())
        .run()
}
