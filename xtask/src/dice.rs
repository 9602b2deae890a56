//! `cargo xtask dice`: the firmware of examples/dice must roll under QEMU what the desktop does.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::shell::{Run, cargo, root};
use crate::target::CORTEX_M0;

pub fn folder() -> PathBuf {
    root().join("examples/dice")
}

pub fn run() -> Result<()> {
    let desktop = cargo()
        .current_dir(folder())
        .args(["run", "--locked", "--bin", "desktop"])
        .read()?;
    let chip = (CORTEX_M0.cargo("run")?.current_dir(folder()))
        .args([
            "--locked",
            "--release",
            "--features",
            "firmware",
            "--bin",
            "firmware",
        ])
        .read()?;
    ensure!(
        chip.contains("hash") && chip == desktop,
        "the chip rolls\n{chip}but the desktop\n{desktop}"
    );
    print!("{chip}");
    Ok(())
}
