//! `cargo xtask lint`: rustfmt, clippy and shellcheck, with every warning an error.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::shell::{Run, all_of, cargo, root};
use crate::target::{AARCH64, CORTEX_M0, RISCV32};
use crate::{bench, firmware};

pub fn run() -> Result<()> {
    let (firmware, benches) = (&firmware::folder(), &bench::folder());
    let chip = || CORTEX_M0.cargo("clippy");
    all_of([
        Command::new("shellcheck").arg(root().join(".ci/run")).run(),
        rustfmt(root()),
        rustfmt(firmware),
        rustfmt(benches),
        clippy(host(), root(), "--workspace"),
        clippy(
            host(),
            benches,
            "-p bench-scenes -p bench-desktop -p bench-tally",
        ),
        // The host never compiles the NEON lanes.
        clippy(AARCH64.cargo("clippy")?, root(), "-p truestep"),
        // The smallest target shows that the renderer, like the firmware, needs no std.
        clippy(chip()?, root(), "-p truestep-render"),
        // In the profiles of their images, so that both share build scripts, and the levels are baked once.
        clippy(chip()?, firmware, "--release --workspace"),
        clippy(chip()?, benches, "--profile=chip -p bench-chips"),
        // Only these two have code of their own for RISC-V.
        clippy(
            RISCV32.cargo("clippy")?,
            firmware,
            "--release -p truestep-board",
        ),
        clippy(
            RISCV32.cargo("clippy")?,
            benches,
            "--profile=chip -p bench-chips",
        ),
    ])
}

fn host() -> Command {
    let mut command = cargo();
    command.args(["clippy", "--all-targets"]);
    command
}

fn rustfmt(workspace: &Path) -> Result<()> {
    let mut command = cargo();
    command.current_dir(workspace);
    command.args(["fmt", "--all", "--check"]).run()
}

fn clippy(mut command: Command, workspace: &Path, packages: &str) -> Result<()> {
    command
        .current_dir(workspace)
        .args(packages.split(' '))
        .args(["--all-features", "--locked", "--", "--deny", "warnings"])
        .run()
}
