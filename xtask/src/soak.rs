//! `cargo xtask soak`: the soak test, for longer than `cargo test` runs it.

use anyhow::Result;

use crate::shell::{Run, cargo};

const SHORT_STEPS: u32 = 6000;
const FULL_STEPS: u32 = 60_000;

pub fn run(short: bool) -> Result<()> {
    let steps = if short { SHORT_STEPS } else { FULL_STEPS };
    // No package is named, so that this reuses what a plain `cargo test` built.
    cargo()
        .args(["test", "--test", "soak"])
        .env("TRUESTEP_SOAK_STEPS", steps.to_string())
        .run()
}
