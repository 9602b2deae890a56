//! The desktop programs, built for the host.

use std::path::PathBuf;

use anyhow::Result;

use crate::shell::{Run, cargo, target_dir};

/// Builds `truestep` as users get it, or with `is_short` as `cargo test` has already built it.
pub fn command_line(is_short: bool) -> Result<PathBuf> {
    if is_short {
        return Ok(as_tested(&[])?.join("truestep"));
    }
    cargo()
        .args(["build", "--release", "--package", "truestep-cli"])
        .executable()
}

/// Builds that and `truestep-sdl2` likewise, and returns their folder.
pub fn both(is_short: bool) -> Result<PathBuf> {
    if is_short {
        return as_tested(&["--workspace", "--exclude", "xtask"]);
    }
    // Together, so that they share every dependency with a plain `cargo build --release`.
    cargo()
        .args(["build", "--release"])
        .args(["-p", "truestep-cli", "-p", "truestep-sdl2"])
        .run()?;
    Ok(target_dir().join("release"))
}

/// Builds the programs of `packages`, or else of the default members, and returns their folder.
fn as_tested(packages: &[&str]) -> Result<PathBuf> {
    // With the examples, dependencies get the features that tests give them, and are not built again.
    cargo()
        .args(["build", "--bins", "--examples"])
        .args(packages)
        .run()?;
    Ok(target_dir().join("debug"))
}
