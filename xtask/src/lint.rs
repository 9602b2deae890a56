//! `cargo xtask lint`: rustfmt, clippy and shellcheck, with every warning an error.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::shell::{Run, cargo, root};
use crate::target::{AARCH64, CORTEX_M0};
use crate::{bench, firmware};

pub fn run() -> Result<()> {
    let (firmware, benches) = (firmware::folder(), bench::folder());
    Command::new("shellcheck")
        .arg(root().join(".ci/run"))
        .run()?;
    for workspace in [root(), &firmware, &benches] {
        cargo()
            .current_dir(workspace)
            .args(["fmt", "--all", "--check"])
            .run()?;
    }

    let host = || {
        let mut command = cargo();
        command.args(["clippy", "--all-targets"]);
        command
    };
    clippy(host(), root(), "--workspace")?;
    clippy(
        host(),
        &benches,
        "--package bench-scenes --package bench-desktop",
    )?;
    // The host never compiles the NEON lanes.
    clippy(AARCH64.cargo("clippy")?, root(), "--package truestep")?;
    // The smallest target shows that the renderer, like the firmware, needs no std.
    clippy(
        CORTEX_M0.cargo("clippy")?,
        root(),
        "--package truestep-render",
    )?;
    clippy(CORTEX_M0.cargo("clippy")?, &firmware, "--workspace")?;
    clippy(
        CORTEX_M0.cargo("clippy")?,
        &benches,
        "--package bench-chips",
    )
}

fn clippy(mut command: Command, workspace: &Path, packages: &str) -> Result<()> {
    command
        .current_dir(workspace)
        .args(packages.split(' '))
        .args(["--all-features", "--locked", "--", "--deny", "warnings"])
        .run()
}
