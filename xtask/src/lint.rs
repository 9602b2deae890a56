//! `cargo xtask lint`: rustfmt, clippy, shellcheck, ESLint and TypeScript, with every warning an error,
//! and the check for circles of modules.

use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::shell::{Run, all_of, cargo, root};
use crate::target::{AARCH64, CORTEX_M0, RISCV32, wasm_cargo};
use crate::{bench, circles, dice, firmware, fuzz, web};

const LANES: &str = "-p truestep --no-default-features";

pub fn run() -> Result<()> {
    let (firmware, benches) = (&firmware::folder(), &bench::folder());
    let dice = &dice::folder();
    let chip = || CORTEX_M0.cargo("clippy");
    all_of([
        circles::run(),
        Command::new("shellcheck")
            .args([".ci/run", ".ci/packages"].map(|script| root().join(script)))
            .run(),
        Command::new("npm")
            .args(["run", "--silent", "lint"])
            .current_dir(web::folder())
            .run(),
        rustfmt(root()),
        rustfmt(firmware),
        rustfmt(benches),
        rustfmt(dice),
        rustfmt(&fuzz::folder()),
        clippy(host(), dice, "-p dice"),
        clippy(
            chip()?,
            dice,
            "--release --features=firmware --bin=firmware",
        ),
        clippy(host(), root(), "--workspace --all-features"),
        clippy(
            host(),
            benches,
            "-p bench-scenes -p bench-desktop -p bench-tally --all-features",
        ),
        // The host never compiles the NEON lanes, nor those of WebAssembly. No feature changes them.
        clippy(AARCH64.cargo("clippy")?, root(), LANES),
        clippy(wasm_cargo("clippy")?, root(), LANES),
        // In the profiles of their images, so that both share build scripts, and the levels are baked once.
        clippy(chip()?, firmware, "--release --workspace --all-features"),
        clippy(
            chip()?,
            benches,
            "--profile=chip -p bench-chips --all-features",
        ),
        // Only these two have code of their own for RISC-V.
        clippy(
            RISCV32.cargo("clippy")?,
            firmware,
            "--release -p truestep-board --all-features",
        ),
        clippy(
            RISCV32.cargo("clippy")?,
            benches,
            "--profile=chip -p bench-chips --lib --features=profile",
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

fn clippy(mut command: Command, workspace: &Path, options: &str) -> Result<()> {
    command
        .current_dir(workspace)
        .args(options.split(' '))
        .args(["--locked", "--", "--deny", "warnings"])
        .run()
}
